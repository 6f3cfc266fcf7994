"""The tables of an analysis, as plain text cells."""

import math
from dataclasses import dataclass
from typing import Sequence

import pandas as pd
from scipy import stats

from analysis.stats.anova import ALPHA, Anova, term_name
from analysis.stats.results import Study

CONFIDENCE = f"{1 - ALPHA:.0%}"


@dataclass(frozen=True)
class Table:
    title: str
    head: list[str]
    rows: list[list[str]]
    numeric: range  # the columns that are set flush right


def decimals_for(values: Sequence[float]) -> int:
    """Enough to give the greatest four digits, and the least two."""
    sizes = [math.floor(math.log10(abs(value))) for value in values if abs(value) > 1e-300]
    most = max(sizes, default=0)
    return max(0, 3 - most, min(1 - min(sizes, default=0), 5 - most))


def _fixed(value: float, decimals: int) -> str:
    return f"{round(value, decimals) + 0.0:.{decimals}f}"  # the sum turns -0 into 0


def _p_value(p: float) -> str:
    return "<0.0001" if p < 0.0001 else f"{p:.4f}"


def _mean_and_interval(values: pd.Series, seeds: pd.Series) -> tuple[float, float]:
    """Runs that share a seed are not independent, so each seed counts once."""
    by_seed = values.groupby(seeds[values.index]).mean()
    if len(by_seed) < 2:
        return by_seed.mean(), math.nan
    return by_seed.mean(), stats.t.ppf(1 - ALPHA / 2, len(by_seed) - 1) * by_seed.sem()


def means_table(study: Study, rows: Sequence[str], columns: Sequence[str]) -> Table:
    """Factors that are in neither are averaged over."""
    positions: dict[tuple[tuple[int, ...], tuple[int, ...]], list[int]] = {}
    codes = [study.factors[name].cat.codes.tolist() for name in [*rows, *columns]]
    for position in range(len(study.values)):
        key = tuple(code[position] for code in codes)
        positions.setdefault((key[: len(rows)], key[len(rows):]), []).append(position)
    cells = {
        key: _mean_and_interval(study.values.iloc[runs], study.seeds)
        for key, runs in positions.items()
    }
    decimals = decimals_for([mean for mean, _ in cells.values()])
    most_runs = max(map(len, positions.values()))

    def text(row: tuple[int, ...], column: tuple[int, ...]) -> str:
        if (row, column) not in cells:
            return "–"
        (mean, half_width), runs = cells[row, column], len(positions[row, column])
        interval = "" if math.isnan(half_width) else f" ± {_fixed(half_width, decimals)}"
        return _fixed(mean, decimals) + interval + (f" (n={runs})" if runs < most_runs else "")

    def levels(names: Sequence[str], key: tuple[int, ...]) -> list[str]:
        return [study.factors[name].cat.categories[code] for name, code in zip(names, key)]

    row_keys, column_keys = (sorted(set(keys)) for keys in zip(*cells))
    across = f", by {term_name(tuple(columns))}" if columns else ""
    return Table(
        f"Mean {study.response}{across}, ± its {CONFIDENCE} interval over seeds",
        [*rows, *(", ".join(levels(columns, key)) or study.response for key in column_keys)],
        [[*levels(rows, row), *(text(row, column) for column in column_keys)] for row in row_keys],
        range(len(rows), len(rows) + len(column_keys)),
    )


def anova_table(anova: Anova) -> Table:
    def row(name: str, sum_of_squares: float, df: int, *test: str) -> list[str]:
        share = sum_of_squares / anova.total_sum_of_squares
        sum_of_squares = sum_of_squares if share > 1e-20 else 0  # the rest is rounding
        mean_square = sum_of_squares / df
        return [name, f"{sum_of_squares:.6g}", f"{share:.1%}", str(df), f"{mean_square:.6g}", *test]

    rows = [
        row(term_name(each.term), each.sum_of_squares, each.df, f"{each.f:.2f}", _p_value(each.p))
        for each in map(anova.effect, anova.terms)
    ]
    return Table(
        f"Analysis of variance of {anova.study.response} in {len(anova.residuals)} runs",
        ["Source", "Sum of squares", "Of total", "df", "Mean square", "F", "p"],
        [*rows, row("Residual", anova.error_sum_of_squares, anova.error_df, "", "")],
        range(1, 7),
    )


def checks_table(anova: Anova) -> Table:
    rows = [
        [
            check.assumption,
            check.test,
            f"{check.statistic:.4f}",
            _p_value(check.p),
            "rejected" if check.p < ALPHA else "not rejected",
        ]
        for check in anova.checks()
    ]
    head = ["Assumption", "Test", "Statistic", "p", "Verdict"]
    return Table("Residuals", head, rows, range(2, 4))


def tukey_table(anova: Anova, factor: str) -> Table:
    means = anova.means((factor,))
    names = [level for level, in means.levels]
    order = sorted(range(len(names)), key=lambda at: float(means.values[at]))
    decimals = decimals_for(list(means.values))
    rows = [
        [
            names[at],
            _fixed(means.values[at], decimals),
            _fixed(half_width, decimals),
            "; ".join(names[peer] for peer in order if peer != at and not means.differ(at, peer)),
        ]
        for at, half_width in zip(order, means.half_widths[order])
    ]
    return Table(
        f"Tukey HSD for {factor}, at {CONFIDENCE}",
        [factor, f"Mean {anova.study.response}", "±", "Not told apart from"],
        rows,
        range(1, 3),
    )
