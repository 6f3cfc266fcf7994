"""Writes notes and tables as Markdown or LaTeX. Names from the results stay plain text."""

import re
from typing import Iterable, Sequence

from analysis.stats.tables import Table

LATEX_SYMBOLS = str.maketrans(
    {
        **{symbol: "\\" + symbol for symbol in "#$%&_{}"},
        **{symbol: "{" + symbol + "}" for symbol in "[*"},  # which would extend a row's \\
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": "$<$",
        ">": "$>$",
        "±": r"$\pm$",
        "×": r"$\times$",
        "–": "--",
    }
)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _markdown_text(text: str) -> str:
    """An underscore within a word is no markup, and neither is < before a digit."""
    return re.sub(r"[\\`*|\[\]&~$]|<(?!\d)|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", _one_line(text))


def _markdown_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(map(_markdown_text, cells)) + " |"


def markdown(notes: Sequence[str], tables: Sequence[Table]) -> str:
    blocks = [[f"- {_markdown_text(note)}" for note in notes]] if notes else []
    for table in tables:
        rule = ("--:" if at in table.numeric else "---" for at in range(len(table.head)))
        blocks.append([f"## {_markdown_text(table.title)}"])
        blocks.append(list(map(_markdown_row, [table.head, rule, *table.rows])))
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _latex_text(text: str) -> str:
    return _one_line(text).translate(LATEX_SYMBOLS)


def _latex_row(cells: Iterable[str]) -> str:
    return "    " + " & ".join(map(_latex_text, cells)) + r" \\"


def latex(notes: Sequence[str], tables: Sequence[Table]) -> str:
    blocks = [[r"% Needs \usepackage{booktabs}.", *(f"% {_one_line(note)}" for note in notes)]]
    for table in tables:
        alignment = "".join("r" if at in table.numeric else "l" for at in range(len(table.head)))
        blocks.append(
            [
                r"\begin{table}",
                r"  \centering",
                rf"  \caption{{{_latex_text(table.title)}}}",
                rf"  \begin{{tabular}}{{{alignment}}}",
                r"    \toprule",
                _latex_row(table.head),
                r"    \midrule",
                *map(_latex_row, table.rows),
                r"    \bottomrule",
                r"  \end{tabular}",
                r"\end{table}",
            ]
        )
    return "\n\n".join(map("\n".join, blocks)) + "\n"
