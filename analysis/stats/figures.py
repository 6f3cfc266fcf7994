"""Means plots, interaction plots and residual plots, sized for a paper."""

import itertools
import re
from pathlib import Path
from typing import Iterator, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from analysis.stats.anova import Anova, Term
from analysis.stats.tables import CONFIDENCE

FILE_NAME = re.compile(r"(residuals|(means|interaction)-.*)\.(pdf|png)")
# Okabe and Ito's colours, which the colour-blind can tell apart. Markers serve in grey print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "os^DvPX*"
STYLE = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "0.9",
    "axes.axisbelow": True,
    "legend.frameon": False,
    "savefig.bbox": "tight",
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "text.parse_math": False,
}
INTERVALS = f"{CONFIDENCE} Tukey HSD intervals"


def _means_plot(anova: Anova, factor: str) -> Figure:
    """Levels run down the page, where long names fit."""
    means = anova.means((factor,))
    places = range(len(means.levels))
    figure = Figure((3.4, 0.6 + 0.3 * len(places)))
    axes = figure.subplots()
    axes.errorbar(
        means.values, places, xerr=means.half_widths, fmt="o", ms=4, capsize=3, color=COLOURS[0]
    )
    axes.set_yticks(places, anova.levels(factor))
    axes.set(xlabel=anova.study.response, ylabel=factor, ylim=(len(places) - 0.5, -0.5))
    axes.set_title(f"Means with {INTERVALS}")
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    return figure


def _label_levels(axes: Axes, levels: Sequence[str]) -> None:
    crowded = max(map(len, levels)) * len(levels) > 48
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(levels)), levels, **slant)


def _suits_an_axis(anova: Anova, factor: str) -> tuple[bool, bool, int]:
    """Amounts suit it best, and schedulers are best shown as lines."""
    levels = anova.levels(factor)
    return all(level[0].isdigit() for level in levels), factor != "scheduler", len(levels)


def _interaction_plot(anova: Anova, pair: Term) -> Figure:
    traced, along = sorted(pair, key=lambda factor: _suits_an_axis(anova, factor))
    names, places = anova.levels(traced), np.arange(len(anova.levels(along)))
    if pair in anova.terms:
        means = anova.means((traced, along))
        values, widths = means.values, means.half_widths
        title = f"Means with {INTERVALS}"
    else:
        by = [anova.study.factors[traced], anova.study.factors[along]]
        values = anova.study.values.groupby(by).mean().to_numpy()
        widths, title = np.full_like(values, np.nan), "Observed means"
    figure = Figure((max(3.8, 0.3 * len(places)), 2.8))
    axes = figure.subplots()
    step = min(0.04, 0.3 / len(names))  # keeps equal means and their intervals apart
    lines = [
        axes.errorbar(
            places + step * (at - (len(names) - 1) / 2),
            values.reshape(len(names), -1)[at],
            widths.reshape(len(names), -1)[at],
            color=COLOURS[at % len(COLOURS)],
            marker=MARKERS[at % len(MARKERS)],
            ms=4,
            lw=1,
            capsize=2,
        )[0]
        for at in range(len(names))
    ]
    _label_levels(axes, anova.levels(along))
    axes.set(xlabel=along, ylabel=anova.study.response, title=title)
    axes.grid(axis="y")
    labels = [f" {name}" for name in names]  # a legend drops labels that start with _
    axes.legend(lines, labels, title=traced, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def _residual_plots(anova: Anova) -> Figure:
    figure = Figure((7.2, 2.4), layout="constrained")
    normal, spread, order = figure.subplots(1, 3, sharey=True)
    count = len(anova.residuals)
    dots = {"ls": "", "marker": ".", "ms": 5 if count < 500 else 2, "color": COLOURS[0]}
    dots["rasterized"] = count > 2000
    (quantiles, ranked), (slope, intercept, _) = stats.probplot(anova.residuals)
    normal.plot(quantiles, slope * quantiles + intercept, color="0.5", lw=0.8)
    normal.plot(quantiles, ranked, **dots)
    normal.set(title="Normality", xlabel="normal quantile", ylabel="residual")
    spread.plot(anova.fitted, anova.residuals, **dots)
    spread.set(title="Equal spread", xlabel=f"fitted {anova.study.response}")
    order.plot(anova.study.values.index, anova.residuals, **dots)
    order.set(title="Independence", xlabel="line of the results")
    for axes in (spread, order):
        axes.axhline(0, color="0.5", lw=0.8)
        axes.locator_params(axis="x", nbins=4)
    return figure


def _figures(anova: Anova) -> Iterator[tuple[str, Figure]]:
    factors = list(anova.study.factors.columns)
    yield "residuals", _residual_plots(anova)
    for factor in factors:
        yield f"means-{factor}", _means_plot(anova, factor)
    for pair in itertools.combinations(factors, 2):
        yield "interaction-{}-{}".format(*pair), _interaction_plot(anova, pair)


def save_figures(anova: Anova, folder: Path) -> None:
    with matplotlib.rc_context(STYLE):
        for name, figure in _figures(anova):
            stem = re.sub(r"[^\w.-]", "_", name)[:100]
            while (folder / f"{stem}.pdf").exists():
                stem += "_"
            figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
            figure.savefig(folder / f"{stem}.png")
