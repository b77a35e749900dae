"""Readings that depend on a whole column: lists written as text, and the lists and nulls in objects.

Each goes through `Gathered.amended`, so that verdicts on the texts as they are written still count.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from stemreview.figures import listed
from stemreview.readers.columns import NULL, Layout, checks, reply
from stemreview.readers.generic.frame_values import with_frame_values
from stemreview.readers.generic.gather import Gathered
from stemreview.readers.literals import container_in_text, sequence_in_text
from stemreview.readers.syntax import RawTable
from stemreview.readers.values import as_prediction, as_references
from stemreview.scorer import Texts, as_tuple

_T = TypeVar("_T")
_OPENINGS = ("[", "(", "{", "array(")
_LISTING = re.compile(r"""[\[({]\s*+(?:['"]|-?[\d.]++\s*+[,\]])|\A(?:-?[\d.]++[\s,;]++)++-?[\d.]++\Z""")
_QUOTED_LIST = re.compile(r"""(?:\[|\((?=.*,))['"\u2018\u201c]""")
_STRING_OR_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|, ?')
_ENDING = 300
_NEARLY_ALL = 0.9
_FEWEST_LATE_LISTS = 5


def amend(gathered: Gathered, layout: Layout, references: RawTable, outputs: RawTable) -> Gathered:
    if layout.fields:
        return _with_whole_members(gathered)
    gathered = with_frame_values(gathered, layout, references, outputs)
    if layout.separator == "":
        return gathered
    gathered = _with_listed_references(gathered, layout, references)
    return _with_first_members(gathered, layout.text_field, outputs) if outputs.header else gathered


def _with_listed_references(gathered: Gathered, layout: Layout, table: RawTable) -> Gathered:
    """Tuples, NumPy's scalars, numbers, and lists that start below the sample, as several references."""
    field = layout.text_field
    column = gathered.items.references[field]
    texts = _bracketed(column)
    lists = {row: members for row, text in texts.items() if (members := sequence_in_text(text)) is not None}
    broken = [row for row in texts if row not in lists and _QUOTED_LIST.match(texts[row])]
    if broken and table.header and (layout.lists_in_text or len(lists) > len(broken)):
        items = listed(map(gathered.items.shown_id, broken), most=3)
        table.source.warn(
            f"a list of references is cut off or misquoted, and is compared whole (item {items})."
        )
    quoted = {row: members for row, members in lists.items() if {"'", '"'} & {*texts[row]}}
    # In JSON, which has real lists, or among other answers, `[2, 7]` is an interval or a vector.
    if not (table.header and (layout.lists_in_text or _fills(lists, column))):
        lists = quoted
    if not lists:
        return gathered
    columns = [answers.predictions[field] for answers in gathered.answers]
    answered = [(row, text) for given in columns for row in lists if (text := given[row])]
    as_members = sum(checks.is_match(lists[row], text) for row, text in answered)
    as_wholes = sum(checks.is_match([texts[row]], text) for row, text in answered)
    if as_members < as_wholes or _many_hold_lists([text for _, text in answered]):
        return gathered
    # Points and boxes all have one length, and a single member answers them only by chance.
    are_points = not quoted and len({*map(len, lists.values())}) == 1 and as_members <= len(answered) / 10
    if are_points or not (as_members or table.header or _fills(lists, column)):
        return gathered
    table.source.note(checks.LISTS_ARE_REFERENCES)
    references = {row: as_references(members, layout.separator) for row, members in lists.items()}
    return gathered.amended({field: _replaced(column, references)})


def _with_first_members(gathered: Gathered, field: str, table: RawTable) -> Gathered:
    """A column of lists of predictions, as a data frame writes it into cells, is read as it is in JSON."""
    references = gathered.items.references[field]
    changes = []
    for answers in gathered.answers:
        column = answers.predictions[field]
        firsts = _first_members(column, references)
        changes.append({field: _replaced(column, firsts)} if firsts else {})
    if not any(changes):
        return gathered
    table.source.note(checks.FIRST_MEMBER_COUNTS)
    return gathered.amended({}, changes)


def _first_members(column: Sequence[str | None], references: Sequence[Texts | None]) -> dict[int, str | None]:
    """By row, or none where the lists are the model's own answers."""
    if not _bracketed(column[-_ENDING:]):
        return {}
    cells = _bracketed(column)
    lists = {row: found for row, text in cells.items() if isinstance(found := container_in_text(text), list)}
    wanted = {row: as_tuple(references[row] or "") for row in lists}
    if not _fills(lists, column) or _many_hold_lists([texts[0] for texts in wanted.values()]):
        return {}
    firsts = {row: as_prediction(reply(members)) for row, members in lists.items()}
    whole = sum(checks.is_match(wanted[row], column[row]) for row in lists)
    return firsts if sum(checks.is_match(wanted[row], firsts[row]) for row in lists) >= whole else {}


def _bracketed(column: Sequence[Texts | None]) -> dict[int, str]:
    """The texts that start as a list does, by row."""
    # A column of texts with no bracket at all is common, and one search tells it in a tenth of the time.
    with suppress(TypeError):
        if not any(map("".join(column).__contains__, "[({")):  # type: ignore[arg-type]
            return {}
    return {
        row: text.strip()
        for row, text in enumerate(column)
        if type(text) is str and text.lstrip().startswith(_OPENINGS)
    }


def _many_hold_lists(texts: Sequence[str]) -> bool:
    return sum(bool(_LISTING.search(text[-_ENDING:])) for text in texts) > len(texts) / 4


def _fills(rows: Iterable[int], column: Sequence[Texts | None]) -> bool:
    """Whether the rows are nearly all that is not blank in the column, from some point to its end."""
    rows = list(rows)
    if not rows or (len(rows) < _FEWEST_LATE_LISTS and any(column[: rows[0]])):
        return False
    return len(rows) >= _NEARLY_ALL * sum(map(bool, column[rows[0] :]))


def _with_whole_members(gathered: Gathered) -> Gathered:
    """A null member must be answered with null, and a list with that list where predictions are lists.

    Where most predictions for a field are single values, its lists hold alternatives, such as aliases.
    """
    size = len(gathered.items)
    references: dict[str, list[Texts | None]] = {}
    changes: list[dict[str, list[str | None]]] = [{} for _ in gathered.answers]
    for name, wholes in gathered.wholes.items():
        rows = {row: text for row, text in enumerate(wholes) if text is not None}
        given = [answers.wholes.get(name) or [None] * size for answers in gathered.answers]
        are_lists = [
            text.startswith("[")
            for column in given
            for row in rows
            if rows[row] != NULL and (text := column[row]) and text != NULL
        ]
        if sum(are_lists) < len(are_lists) / 2:
            rows = {row: text for row, text in rows.items() if text in (NULL, "[]")}
        if not rows:
            continue
        barred = {row for column in given for row in rows if _only_commas_differ(rows[row], column[row])}
        rows |= {row: _with_bars(rows[row]) for row in barred}
        references[name] = _replaced(gathered.items.references.get(name) or [None] * size, rows)
        for change, answers, column in zip(changes, gathered.answers, given, strict=True):
            texts = {row: _whole_answer(reference, column[row]) for row, reference in rows.items()}
            texts |= {row: _with_bars(text) for row in barred if (text := texts[row])}
            change[name] = _replaced(answers.predictions.get(name) or [None] * size, texts)
    return gathered.amended(references, changes) if references else gathered


def whole_pair(reference: str, prediction: str | None) -> tuple[str, str | None]:
    """The texts to compare, for a member that an earlier reading took whole."""
    prediction = _whole_answer(reference, prediction)
    has_bars = " | " in _STRING_OR_COMMA.sub("", reference)
    if has_bars or _only_commas_differ(reference, prediction):
        return _with_bars(reference), prediction and _with_bars(prediction)
    return reference, prediction


def _only_commas_differ(reference: str, prediction: str | None) -> bool:
    """Whether two different lists, such as `[1, 23]` and `[12, 3]`, are equal without their punctuation."""
    if prediction is None or prediction == reference or "," not in reference + prediction:
        return False
    wanted, given = (
        [checks.letters_and_digits(member) for member in _with_bars(text).split("|")]
        for text in (reference, prediction)
    )
    return wanted != given and "".join(wanted) == "".join(given)


def _with_bars(text: str) -> str:
    """A list with bars between its members, since the stage `punct` drops commas and keeps bars."""
    return _STRING_OR_COMMA.sub(lambda found: found[1] or " | ", text) if text.startswith("[") else text


def _whole_answer(reference: str, prediction: str | None) -> str | None:
    """An empty value invents nothing, so it answers a null. A null answers nothing else."""
    if reference == NULL:
        return NULL if prediction in ("", "[]", "{}") else prediction
    return None if prediction == NULL else prediction


def _replaced(column: Sequence[_T], changes: Mapping[int, _T]) -> list[_T]:
    return [changes.get(row, value) for row, value in enumerate(column)]
