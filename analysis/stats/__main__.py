"""Analysis of variance, Tukey HSD plots and tables from the results.csv of a sweep."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Optional, Sequence

from analysis.stats.anova import Anova, NoModel
from analysis.stats.figures import FILE_NAME, save_figures
from analysis.stats.markup import latex, markdown
from analysis.stats.results import InputError, Study, choose_study, find_name, read_results
from analysis.stats.tables import anova_table, checks_table, means_table, tukey_table

FORMATS = {"markdown": (markdown, "tables.md"), "latex": (latex, "tables.tex")}


def _parse(arguments: Optional[Sequence[str]]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/analyse", description=__doc__)
    add = parser.add_argument
    add("results", type=Path, help="a sweep's folder, or its results.csv")
    add("-o", "--output", type=Path, metavar="DIR", help="also write the tables and figures there")
    add("--force", action="store_true", help="replace an earlier analysis in DIR")
    add("-r", "--response", default="rdi", metavar="COLUMN", help="default: rdi")
    add("--over", metavar="COLUMN", help="divide the response by that column")
    add("--against", metavar="FACTOR=LEVEL", help="take the percentage saved on that level's run")
    add("--where", action="append", default=[], metavar="FACTOR=LEVEL", help="keep only those runs")
    add("--rows", action="append", metavar="FACTOR", help="of the table; default: all the others")
    add("--columns", action="append", metavar="FACTOR", help="default: scheduler, or the last")
    add("--order", type=int, default=2, metavar="N", help="factors in an interaction; default: 2")
    add("--no-blocks", action="store_true", help="leave the seed's effect in the error")
    add("--format", choices=FORMATS, type=str.lower, default="markdown", help="of the tables")
    options = parser.parse_args(arguments)
    if options.order < 1:
        parser.error("--order must be 1 or more")
    return options


def _layout(study: Study, options: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The factors down and across the table of means."""
    names = list(study.factors.columns)
    rows, columns = (
        [find_name(name, names, "factor with several levels called") for name in given or ()]
        for given in (options.rows, options.columns)
    )
    if len({*rows, *columns}) < len(rows) + len(columns):
        raise InputError("--rows and --columns name a factor twice; name each once")
    spare = [name for name in names if name not in rows + columns]
    if not columns and len(names) > 1:
        columns = [name for name in spare if name.lower() == "scheduler"] or spare[-1:]
    return rows or [name for name in spare if name not in columns], columns


def _earlier_files(folder: Path) -> list[Path]:
    tables = [name for _, name in FORMATS.values()]
    files = folder.iterdir() if folder.exists() else ()
    return [file for file in files if file.name in tables or FILE_NAME.fullmatch(file.name)]


def _write(folder: Path, name: str, text: str, anova: Optional[Anova]) -> None:
    """Other files in the folder stay, so it may be the sweep's own."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".analysis-", dir=folder) as staging:
        Path(staging, name).write_text(text, encoding="utf-8")
        if anova:
            save_figures(anova, Path(staging))
        for file in _earlier_files(folder):
            file.unlink()
        for file in Path(staging).iterdir():
            file.rename(folder / file.name)


def _analyse(options: argparse.Namespace) -> str:
    if options.output and not options.force and _earlier_files(options.output):
        raise InputError(f"{options.output} holds an analysis; add --force to replace it")
    results = read_results(options.results)
    study = choose_study(results, options.response, options.where, options.over, options.against)
    notes, tables = list(study.notes), [means_table(study, *_layout(study, options))]
    anova = None
    try:
        anova = Anova(study, options.order, not options.no_blocks)
        notes += anova.notes
        tables += [anova_table(anova), checks_table(anova)]
        tables += [tukey_table(anova, factor) for factor in study.factors.columns]
    except NoModel as reason:
        notes.append(f"There is no analysis of variance, and no figure: {reason}.")
    render, name = FORMATS[options.format]
    text = render(notes, tables)
    if options.output:
        _write(options.output, name, text, anova)
    return text


def main(arguments: Optional[Sequence[str]] = None) -> int:
    try:
        print(_analyse(_parse(arguments)), end="")
    except (InputError, OSError) as error:
        print(f"analyse: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
