"""Markdown in which users' text is inert."""

import re
from collections.abc import Callable, Container, Iterable

from stemreview.diff import one_line
from stemreview.export.scoreboard import Provenance, Table


def code(text: str) -> str:
    """Only a code span keeps GitHub or GitLab from making links and emoji of `#1`, `@name` and `:x:`."""
    text = one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip("` ") != text else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def cell(text: str) -> str:
    return code(text).replace("|", "\\|")


def markdown_table(
    table: Table, texts: Container[int], named: Container[int] = (), quote: Callable[[str], str] = cell
) -> list[str]:
    """The columns `texts` hold users' text, and the columns `named` have it as their heading."""

    def line(cells: Iterable[str], quoted: Container[int] = ()) -> str:
        return f"| {' | '.join(quote(text) if at in quoted else text for at, text in enumerate(cells))} |"

    rule = line(":--" if at in texts else "--:" for at in range(len(table.headings)))
    return [line(table.headings, named), rule, *(line(row, texts) for row in table.rows), ""]


def provenance_line(provenance: Provenance) -> str:
    stages = ", ".join(map(code, provenance["stages"])) or "none"
    tolerance = f", tolerance {provenance['tolerance']:g}" if "tolerance" in provenance else ""
    return (
        f"Field {code(provenance['field'])}, stages {stages}, match {code(provenance['match'])}{tolerance}. "
        f"stemreview {provenance['version']}, Unicode {provenance['unicode_version']}."
    )
