"""The rows of transcripts that pair by utterance id."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from stemreview.data import Contestant, Former, Items
from stemreview.figures import counted, listed
from stemreview.readers.reader import LoadState, make_items
from stemreview.readers.tools.utterance_ids import Transcript, Utterance
from stemreview.readers.values import as_references
from stemreview.scorer import TEXT_FIELD

_ALTERNATION = re.compile(r"\{[^{}/]*/[^{}]*\}")
_RELEASED_ID = re.compile(r"(?a)(?=\S*\d)(?:[A-Za-z][\w.-]*|\d+[-_]\w+[-_][\w.-]+)(?!\S)")
"""The first release paired lines by such a first word, and all others by position."""

_Key = tuple[str, int]
"""An id, and how often it has come before."""


def _keyed(transcript: Transcript, fold: Callable[[str], str]) -> dict[_Key, Utterance]:
    found, seen = {}, Counter[str]()
    for utterance in transcript.utterances:
        if item := fold(utterance.id):
            found[item, seen[item]] = utterance
            seen[item] += 1
    _leave_out(transcript, [one for one in transcript.utterances if not one.id], "with no (id) at the end")
    if transcript.is_trn and (lines := [one for one in found.values() if _ALTERNATION.search(one.text)]):
        transcript.source.warn(
            f"alternations such as {{ a / b }} are compared as plain text, on {counted(len(lines), 'line')}. "
            "Keep one alternative, or the word errors will be more than sclite's.",
            f"line {lines[0].number}",
        )
    return found


def _leave_out(transcript: Transcript, utterances: list[Utterance], why: str) -> None:
    if utterances:
        ids = listed((one.id for one in utterances if one.id), most=5, width=40)
        message = f"left out {counted(len(utterances), 'line')} {why}{f' ({ids})' if ids else ''}."
        transcript.source.warn(message, f"line {utterances[0].number}")


class _References(NamedTuple):
    """`fold` puts ids in lower case, unless some differ only by case."""

    fold: Callable[[str], str]
    lines: dict[_Key, list[Utterance]]
    items: Items
    former: Items


def _references(files: Sequence[Transcript], separator: str | None) -> _References:
    """An id that is in several files has several references."""
    ids = {utterance.id for file in files for utterance in file.utterances}
    fold = str.lower if len(set(map(str.lower, ids))) == len(ids) else str
    lines: dict[_Key, list[Utterance]] = {}
    for file in files:
        for key, utterance in _keyed(file, fold).items():
            lines.setdefault(key, []).append(utterance)

    def items(ids: Sequence[str | None], text: Callable[[Utterance], str]) -> Items:
        # An empty transcript is a reference too: nothing was said.
        texts = [as_references([*dict.fromkeys(map(text, row))], separator) or "" for row in lines.values()]
        return make_items(ids, {TEXT_FIELD: texts}, [()] * len(lines), files[0].source)

    own = items([row[0].id for row in lines.values()], lambda one: one.text)
    return _References(fold, lines, own, items([None] * len(lines), lambda one: one.line))


def contestant(predictions: Transcript, files: Sequence[Transcript], load: LoadState) -> Contestant:
    """A row for each utterance of the references, in their order.

    The former texts are the row's own two lines, whole. Where the first release paired other lines, its
    verdict matches only the former reference, and so is stale on that reference's row.
    """
    references = load.cached((_references, *files), lambda: _references(files, load.options.split_references))
    source, given = predictions.source, _keyed(predictions, references.fold)
    outputs: list[str | None] = []
    former: list[str | None] = []
    for key, row in references.lines.items():
        utterance = given.pop(key, None)
        outputs.append(utterance.text if utterance else None)
        former.append(utterance.line if utterance else None if _RELEASED_ID.match(row[0].line) else "")
    for is_known, why in ((False, "whose id has no reference"), (True, "whose id an earlier line has")):
        extra = [one for (item, _), one in given.items() if ((item, 0) in references.lines) == is_known]
        _leave_out(predictions, extra, why)
    if missing := outputs.count(None):
        source.note(f"no output for {missing:,} of {len(outputs):,} items, which count as missing")
    earlier = Former(references.former, {TEXT_FIELD: tuple(former)}, is_same_text=True)
    return Contestant(source.name(), source.path, references.items, {TEXT_FIELD: outputs}, former=earlier)
