"""Reads a results.csv, and picks the runs and factors to analyse."""

import csv
import difflib
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Optional, Sequence

import pandas as pd

SEED = "seed"
STATUS = "status"
NOT_APPLICABLE = "n/a"


class InputError(Exception):
    """A fault in the file or the options, with its remedy."""


@dataclass(frozen=True)
class Study:
    """Runs that have a response, with the factors that vary among them."""

    response: str
    values: pd.Series
    seeds: pd.Series
    factors: pd.DataFrame  # a categorical column for each
    notes: list[str]


@dataclass(frozen=True)
class Results:
    path: Path
    cells: pd.DataFrame  # text, indexed by line
    decimal_mark: str

    @property
    def factor_names(self) -> list[str]:
        names = list(self.cells.columns)
        return names[: names.index(SEED)]


def find_name(wanted: str, names: Iterable[str], kind: str) -> str:
    known = list(names)
    by_lower_case = {name.lower(): name for name in known}
    if wanted in known or wanted.lower() in by_lower_case:
        return wanted if wanted in known else by_lower_case[wanted.lower()]
    close = difflib.get_close_matches(wanted, known, n=1)
    hint = f"did you mean '{close[0]}'?" if close else "choose from " + ", ".join(known)
    raise InputError(f"there is no {kind} '{wanted}'; {hint if known else 'the results have none'}")


def _find_header(lines: Sequence[str], path: Path) -> tuple[int, str]:
    """Its position, which is below any title, and the separator that it uses."""
    for position, line in enumerate(lines[:100]):
        for separator in ",;\t":
            names = next(csv.reader([line], delimiter=separator))
            if {SEED, STATUS} <= {name.strip().lower() for name in names}:
                return position, separator
    raise InputError(
        f"{path}: no line names the columns '{SEED}' and '{STATUS}'; give the results.csv of a "
        "sweep, with commas, semicolons or tabs between its cells"
    )


def _check_header(names: Sequence[str], origin: str) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{origin}: two columns are named '{name}'; rename one")
    if names.index(STATUS) != names.index(SEED) + 1:
        raise InputError(
            f"{origin}: the columns are out of order, so the factors are unknown; put the factors "
            f"first, then '{SEED}', then '{STATUS}'"
        )


def _parse(text: str, path: Path) -> Results:
    lines = io.StringIO(text).readlines()
    skipped, separator = _find_header(lines, path)
    reader = csv.reader(lines[skipped:], delimiter=separator)
    header = [name.strip() for name in next(reader)]
    header = [name.lower() if name.lower() in (SEED, STATUS) else name for name in header]
    named = [position for position, name in enumerate(header) if name]
    _check_header([header[at] for at in named], f"{path}:{skipped + 1}")
    rows = {}
    for row in reader:
        line, cells = skipped + reader.line_num, [cell.strip() for cell in row]
        if any(cells[len(header):]):
            raise InputError(f"{path}:{line}: the row has more cells than the header; remove some")
        if any(cells):
            cells += [""] * len(header)
            rows[line] = [cells[position] for position in named]
    table = pd.DataFrame(list(rows.values()), list(rows), [header[at] for at in named], dtype=str)
    return Results(path, table, "," if separator == ";" else ".")


def read_results(path: Path) -> Results:
    """`path` is the file, or the sweep's folder."""
    path = path / "results.csv" if path.is_dir() else path
    try:
        return _parse(path.read_text(encoding="utf-8-sig"), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name a sweep's folder or its results.csv")
    except (UnicodeDecodeError, csv.Error):
        raise InputError(f"{path}: this is not CSV in UTF-8; save it as 'CSV UTF-8'")


def _number(text: str, decimal_mark: str) -> float:
    """NaN unless it is a finite number."""
    try:
        value = float(text.replace(decimal_mark, "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def _failed(cells: pd.DataFrame) -> pd.Series:
    return cells[STATUS].str.lower() == "failed"


def _figure(results: Results, wanted: str) -> pd.Series:
    """The column's numbers, with NaN where a run failed or the cell is empty."""
    name = find_name(wanted, results.cells.columns, "column")
    if name in (*results.factor_names, SEED):
        raise InputError(f"'{name}' is a factor; choose a column from after '{STATUS}'")
    cells = results.cells[name].mask(_failed(results.cells), "")
    values = cells.map(lambda text: _number(text, results.decimal_mark))
    for line, text in cells[values.isna() & (cells != "")].items():
        raise InputError(
            f"{results.path}:{line}: {cells.name} is '{text}', which is not a number; write it as "
            f"1234{results.decimal_mark}5, or choose another column"
        )
    return values.astype(float)


def _in_order(cells: pd.Series, decimal_mark: str) -> pd.Series:
    """Levels go by value if all are numbers, and otherwise as they first appear."""
    levels = list(cells.unique())
    if not any(math.isnan(_number(level, decimal_mark)) for level in levels):
        levels.sort(key=lambda level: _number(level, decimal_mark))
    return cells.astype(pd.CategoricalDtype(levels))


def _fold_nested(factors: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A parameter that only some schedulers or presets have joins the factor that names them."""
    factors = factors.copy()
    for name in list(factors):
        applies = factors[name] != ""
        owners = [
            other
            for other in factors.columns.drop(name)
            if (factors[other] != "").all()
            and (applies.groupby(factors[other]).nunique() == 1).all()
        ]
        if owners and not applies.all():
            factors.loc[applies, owners[0]] += f", {name}=" + factors.pop(name)[applies]
            notes.append(f"{name} applies to some levels of {owners[0]}, and is counted in it.")
    return factors.replace("", NOT_APPLICABLE)


def _condition(results: Results, option: str, condition: str) -> tuple[str, str]:
    name, equals, level = condition.partition("=")
    if not equals:
        raise InputError(f"{option} {condition}: write FACTOR=LEVEL")
    name = find_name(name, [*results.factor_names, SEED], "factor")
    levels = [level for level in results.cells[name].unique() if level]
    return name, find_name(level, levels, f"level of {name} called")


def _filter(results: Results, conditions: Sequence[str]) -> pd.DataFrame:
    cells = results.cells
    wanted: dict[str, list[str]] = {}
    for name, level in (_condition(results, "--where", each) for each in conditions):
        wanted.setdefault(name, [""]).append(level)
    for name, chosen in wanted.items():
        cells = cells[cells[name].isin(chosen)]
    return cells


def _ratio(values: pd.Series, divisors: pd.Series) -> pd.Series:
    return values / divisors.mask(divisors == 0)


def _savings(results: Results, values: pd.Series, factor: str, level: str) -> pd.Series:
    """In percent of each run's reference: the run with that level, and otherwise the same."""
    cells = results.cells
    is_reference = cells[factor] == level
    shared = [
        name
        for name in (*results.factor_names, SEED)
        if name != factor and (cells[name][is_reference] != "").any()
    ]
    keys = pd.Series([tuple(row) for row in cells[shared].to_numpy()], cells.index)
    by_key = dict(zip(keys[is_reference], values[is_reference]))
    references = keys.map(lambda key: by_key.get(key, math.nan))
    return 100 * _ratio(references - values, references.abs())


def _check_rows(results: Results) -> None:
    cells = results.cells
    for line, status in cells[STATUS][~cells[STATUS].str.lower().isin(["ok", "failed"])].items():
        raise InputError(
            f"{results.path}:{line}: status is '{status}', not ok or failed; remove the row if it "
            "is not a run"
        )
    for line in cells.index[cells.duplicated([*results.factor_names, SEED])]:
        raise InputError(
            f"{results.path}:{line}: an earlier row has the same factors and seed; remove one, or "
            f"put a column that tells them apart before '{SEED}'"
        )


def choose_study(
    results: Results,
    response: str,
    conditions: Sequence[str] = (),
    over: Optional[str] = None,
    against: Optional[str] = None,
) -> Study:
    """Each condition is FACTOR=LEVEL, and those on one factor are alternatives. The response is
    divided by the column `over`, and then becomes a saving on the runs that `against` names."""
    _check_rows(results)
    values = _figure(results, response)
    response = str(values.name)
    cells = _filter(results, conditions)
    if over:
        divisors = _figure(results, over)
        response, values = f"{response} / {divisors.name}", _ratio(values, divisors)
    if against:
        factor, level = _condition(results, "--against", against)
        response = f"saving in {response} against {level} (%)"
        values = _savings(results, values, factor, level)
        cells = cells[cells[factor] != level]
    failed = _failed(cells)
    empty = ~failed & values[cells.index].isna()
    notes = [
        f"Left out: {left.sum()} of {len(cells)} runs, which {reason}."
        for left, reason in ((failed, "failed"), (empty, f"have no {response}"))
        if left.any()
    ]
    if (failed | empty).all():
        raise InputError(
            f"{results.path}: no run has a value of {response} ({len(cells)} chosen, "
            f"{failed.sum()} failed); choose another --response, or other runs"
        )
    cells = cells[~failed & ~empty]
    names = [name for name in results.factor_names if cells[name].nunique() > 1]
    notes += [
        f"{name} is always {cells[name].iloc[0]}."
        for name in results.factor_names
        if name not in names and cells[name].iloc[0]
    ]
    factors = _fold_nested(cells[names], notes)
    for name in factors:
        factors[name] = _in_order(factors[name], results.decimal_mark)
    return Study(response, values[cells.index], cells[SEED], factors, notes)
