"""Multi-factor analysis of variance, its residual checks, and Tukey's comparisons."""

import itertools
import math
from dataclasses import dataclass
from functools import cache
from typing import Optional, Sequence

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS

from analysis.stats.results import SEED, Study

ALPHA = 0.05
MOST_COEFFICIENTS = 2000
MOST_FOR_SHAPIRO = 5000  # its p-value is not known to hold for more
ROUNDING = 1e-12  # of the greatest response: residuals that small are zero

Term = tuple[str, ...]


class NoModel(Exception):
    """The runs allow no analysis of variance, for the reason given."""


@dataclass(frozen=True)
class Effect:
    term: Term
    sum_of_squares: float
    df: int
    f: float
    p: float


@dataclass(frozen=True)
class Check:
    assumption: str
    test: str
    statistic: float
    p: float


@dataclass(frozen=True)
class Means:
    """The model's means for each combination of a term's levels, with Tukey's HSD."""

    term: Term
    levels: list[tuple[str, ...]]
    values: np.ndarray
    covariance: np.ndarray
    q: float  # the studentised range that all pairs stay within, at 1 - ALPHA

    @property
    def half_widths(self) -> np.ndarray:
        """In a balanced design, two means differ just when these intervals do not overlap."""
        return self.q / 2 * np.sqrt(np.diag(self.covariance))

    def honest_difference(self, a: int, b: int) -> float:
        """Tukey and Kramer's, which is exact or conservative whatever the balance."""
        variance = self.covariance[a, a] + self.covariance[b, b] - 2 * self.covariance[a, b]
        return self.q * math.sqrt(variance / 2)

    def differ(self, a: int, b: int) -> bool:
        return bool(abs(self.values[a] - self.values[b]) > self.honest_difference(a, b))


@cache
def _studentised_range(means: int, df: int) -> float:
    return float(stats.studentized_range.ppf(1 - ALPHA, means, df))


def _coding(factors: pd.DataFrame, term: Term) -> np.ndarray:
    """Columns whose coefficients are effects that sum to zero over each factor's levels."""
    columns = np.ones((len(factors), 1))
    for name in term:
        levels = len(factors[name].cat.categories)
        own = np.vstack([np.eye(levels - 1), -np.ones(levels - 1)])[factors[name].cat.codes]
        columns = (columns[:, :, None] * own[:, None, :]).reshape(len(factors), -1)
    return columns


def _df(factors: pd.DataFrame, term: Term) -> int:
    return math.prod(len(factors[name].cat.categories) - 1 for name in term)


def term_name(term: Term) -> str:
    return " × ".join(term)


def _choose_terms(
    factors: pd.DataFrame, required: Sequence[Term], optional: Sequence[Term], notes: list[str]
) -> list[Term]:
    """Keeps the optional terms that the runs can tell from those before and from the error."""
    terms: list[Term] = []
    basis = np.ones((len(factors), 1)) / math.sqrt(len(factors))
    for term in [*required, *optional]:
        columns = basis.shape[1] + _df(factors, term)
        reason = None
        if columns >= len(factors):
            reason = "it would leave no runs to measure the error by; add seeds"
        elif columns > MOST_COEFFICIENTS:
            reason = f"the model would have over {MOST_COEFFICIENTS} coefficients; use --where"
        else:
            coding = _coding(factors, term)
            new, sizes, _ = np.linalg.svd(coding - basis @ (basis.T @ coding), full_matrices=False)
            if sizes.min() < 1e-7:
                reason = "the combinations that ran cannot tell it from the other terms"
        if reason is None:
            terms.append(term)
            basis = np.hstack([basis, new])
        elif term in required:
            raise NoModel(f"{term_name(term)} cannot be fitted, as {reason}")
        else:
            notes.append(f"{term_name(term)} is not in the model, as {reason}.")
    return terms


class Anova:
    """Fits main effects, the seed as a block, and interactions of up to `order` factors."""

    def __init__(self, study: Study, order: int = 2, blocks: bool = True) -> None:
        names = list(study.factors.columns)
        if not names:
            raise NoModel("no factor has two levels")
        if study.values.nunique() == 1:
            raise NoModel(f"{study.response} is the same in every run")
        self.study = study
        self.notes: list[str] = []
        self._factors = study.factors.assign(**{SEED: study.seeds.astype("category")})
        optional: list[Term] = [(SEED,)] if blocks and study.seeds.nunique() > 1 else []
        for size in range(2, min(order, len(names)) + 1):
            optional += itertools.combinations(names, size)
        self.terms = _choose_terms(self._factors, [(name,) for name in names], optional, self.notes)

        codings = [_coding(self._factors, term) for term in [(), *self.terms]]
        ends = list(itertools.accumulate(coding.shape[1] for coding in codings))
        self._columns = dict(zip([(), *self.terms], map(slice, [0, *ends], ends)))
        fit = OLS(study.values.to_numpy(), np.hstack(codings)).fit(method="qr")
        self._rounding = ROUNDING * study.values.abs().max()
        if np.abs(fit.resid).max() <= self._rounding:
            raise NoModel("the factors explain every run exactly, which leaves no error to test by")
        self._coefficients, self._covariance = fit.params, fit.cov_params()
        self.residuals, self.fitted = fit.resid, fit.fittedvalues
        self.error_df, self.error_sum_of_squares = int(fit.df_resid), float(fit.ssr)
        self.total_sum_of_squares = float(fit.centered_tss)
        if (study.values.groupby([study.factors[name] for name in names]).nunique() <= 1).all():
            self.notes.append(
                "No two seeds give different results, so the error is only the model's lack of "
                "fit, and the p-values say nothing about chance."
            )

    def effect(self, term: Term) -> Effect:
        """Type III: what the term explains once all the others are in the model."""
        own, df = self._columns[term], _df(self._factors, term)
        estimates = self._coefficients[own]
        f = float(estimates @ np.linalg.solve(self._covariance[own, own], estimates)) / df
        sum_of_squares = f * df * self.error_sum_of_squares / self.error_df
        return Effect(term, sum_of_squares, df, f, float(stats.f.sf(f, df, self.error_df)))

    def means(self, term: Term) -> Means:
        """Other factors' levels weigh equally, however many of their runs are missing."""
        grid = pd.MultiIndex.from_product(
            [pd.CategoricalIndex(levels, levels) for levels in map(self.levels, term)], names=term
        )
        weights = np.zeros((len(grid), len(self._coefficients)))
        for part, columns in self._columns.items():
            if set(part) <= set(term):
                weights[:, columns] = _coding(grid.to_frame(), part)
        return Means(
            term,
            list(grid),
            weights @ self._coefficients,
            weights @ self._covariance @ weights.T,
            _studentised_range(len(grid), self.error_df),
        )

    def levels(self, name: str) -> list[str]:
        return list(self._factors[name].cat.categories)

    def _equal_spread(self, name: str) -> Optional[Check]:
        groups = [self.residuals[self._factors[name] == level] for level in self.levels(name)]
        # The test needs unlike distances from the median, which two runs never have.
        if all(np.ptp(np.abs(each - np.median(each))) <= self._rounding for each in groups):
            return None
        result = stats.levene(*groups, center="median")
        return Check(f"Equal spread over {name}", "Brown–Forsythe", *result)

    def checks(self) -> list[Check]:
        if len(self.residuals) <= MOST_FOR_SHAPIRO:
            normal = Check("Normality", "Shapiro–Wilk", *stats.shapiro(self.residuals))
        else:
            normal = Check("Normality", "D'Agostino–Pearson", *stats.normaltest(self.residuals))
        spreads = map(self._equal_spread, self.study.factors.columns)
        return [normal, *(check for check in spreads if check)]
