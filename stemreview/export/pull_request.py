"""A comparison as Markdown for a pull request. It is kept short, since a comment has a size limit."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest

from rapidfuzz.distance import Prefix

from stemreview.analysis import WER_RULE, PairComparison
from stemreview.export.comparison import ADJUDICATED_RULE, REPEATS_RULE, Comparison, Pair, chance_note
from stemreview.export.markup import code, markdown_table, provenance_line
from stemreview.export.scoreboard import Json, Table, provenance
from stemreview.figures import counted, percent, percent_range

_MOST_GROUPS = 60
_MOST_OPEN_GROUPS = 15
_MOST_WARNINGS = 10
_CELL_CHARACTERS = 80
_LEAD_IN = 20


def comparison_markdown(comparison: Comparison, limit: int, obstacle: str | None = None) -> str:
    """`obstacle` is why the gate cannot pass, and takes the conclusion's place."""
    comparison.require_pairs()
    pairs = comparison.pairs
    lines = list(_one_pair(comparison, pairs[0], limit, obstacle) if len(pairs) == 1 else _pairs(comparison))
    lines += [WER_RULE] * any(pair.words for pair in pairs)
    lines += [REPEATS_RULE] * any(pair.accuracy.has_repeats for pair in pairs)
    lines += [f"After review. {ADJUDICATED_RULE}"] * comparison.adjudicated
    lines.append(provenance_line(provenance(comparison.results)))
    warnings = comparison.warnings
    lines += [f"\nWarning: {code(warning)}" for warning in warnings[:_MOST_WARNINGS]]
    if more := warnings[_MOST_WARNINGS:]:
        lines.append(f"\n{counted(len(more), 'more warning')} in the log.")
    return "\n".join([*lines, ""])


def _conclusion(accuracy: PairComparison) -> str:
    first, second = map(code, accuracy.names)
    if not accuracy.shared:
        return f"{second} has no item to compare with {first}"
    if not accuracy.is_significant:
        return f"No clear difference between {first} and {second}"
    return f"{second} is {'worse' if accuracy.is_worse else 'better'} than {first}"


def _one_pair(comparison: Comparison, pair: Pair, limit: int, obstacle: str | None) -> Iterator[str]:
    accuracy = pair.accuracy
    first, second = map(code, accuracy.names)
    if obstacle:
        yield f"### {second} cannot be checked against {first}\n\n{obstacle}\n"
    else:
        yield f"### {_conclusion(accuracy)}\n"
    titles = ("regressed", "fixed") if comparison.is_old_and_new else ("for the first", "for the second")
    if accuracy.shared:
        shared = counted(accuracy.shared, "shared item")
        yield (
            f"**{accuracy.difference_text}**, p {accuracy.p_text}. Of {shared}, "
            f"{len(accuracy.only_first):,} {titles[0]} and {len(accuracy.only_second):,} {titles[1]}.\n"
        )
        rows = [
            [name, f"{right:,}/{total:,}", percent(right / total), percent_range(*interval)]
            for name, (right, total, interval) in zip(accuracy.names, accuracy.scores, strict=True)
        ]
        yield from markdown_table(Table(["contestant", "right", "score", "95% interval"], rows), texts=(0,))
    if pair.words:
        yield f"{pair.words.sentence}.\n"
    if accuracy.left_out:
        yield f"Left out: {accuracy.left_out}.\n"
    yield from _groups(comparison, pair, fold=len(pair.groups) > _MOST_OPEN_GROUPS)
    sides = ((pair.second, accuracy.only_first), (pair.first, accuracy.only_second))
    for title, (loser, items) in zip(titles, sides, strict=True):
        if items and limit:
            yield from _folded(f"{len(items):,} {title}", _items(comparison, pair, loser, items, limit))


def _pairs(comparison: Comparison) -> Iterator[str]:
    pairs = comparison.pairs
    rows = [[*pair.accuracy.names, *comparison.figure_cells(pair.accuracy)] for pair in pairs]
    yield from markdown_table(Table(["first", "second", *comparison.figure_headings], rows), texts=(0, 1))
    yield f"The difference is the second's score less the first's. {chance_note(len(pairs), 'pair')}\n"
    if (words := comparison.words_table()).rows:
        yield from markdown_table(words, texts=(0, 1))
    for pair in pairs:
        if pair.groups:
            yield f"{_conclusion(pair.accuracy)}.\n"
            yield from _groups(comparison, pair, fold=True)


def _groups(comparison: Comparison, pair: Pair, *, fold: bool) -> list[str]:
    groups, count = pair.groups, len(pair.groups)
    if not groups:
        return []
    worst = set(
        nsmallest(_MOST_GROUPS, groups, key=lambda value: groups[value].difference * groups[value].shared)
    )
    shown = pair._replace(groups={value: part for value, part in groups.items() if value in worst})
    headings, rows = comparison.groups_table(shown)
    table = Table(headings, [[_cut(name), *cells] for name, *cells in rows])
    lines = markdown_table(table, texts=(0,), named=(0, 1, 2))
    lines += [f"These are the {len(worst)} groups where the second lost most."] * (len(worst) < count)
    lines += [chance_note(count, "group"), ""] * (count > 1)
    return _folded(counted(count, "group"), lines) if fold else lines


def _items(comparison: Comparison, pair: Pair, loser: int, items: Sequence[int], limit: int) -> list[str]:
    results = comparison.results
    has_fields = len(results.fields_of(loser)) > 1
    rows = [
        [
            _cut(row["item"]),
            *[_cut(row["field"])] * has_fields,
            *_texts(row, results.pipeline.compares_answers),
        ]
        for row in comparison.wrong_rows(pair, loser, items[:limit])
    ]
    headings = ["item", *["field"] * has_fields, "reference", results.shown_names[loser]]
    lines = markdown_table(Table(headings, rows), texts=range(len(headings)), named=(len(headings) - 1,))
    return lines + [f"And {len(items) - limit:,} more.", ""] * (len(items) > limit)


def _texts(row: Json, compares_answers: bool) -> list[str]:
    """The references and the wrong output, from a little before they first differ."""
    output = row["answer"] if compares_answers else row["prediction"]
    texts = [" | ".join(row["references"]), output or ("(missing)" if output is None else "(empty)")]
    if (same := Prefix.similarity(*texts)) > _CELL_CHARACTERS - _LEAD_IN:
        texts = ["…" + text[same - _LEAD_IN :] for text in texts]
    return list(map(_cut, texts))


def _cut(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 1] + "…"


def _folded(summary: str, lines: list[str]) -> list[str]:
    """The summary is HTML, where no code span works, so it never holds users' text."""
    return [f"<details><summary>{summary}</summary>", "", *lines, "</details>", ""]
