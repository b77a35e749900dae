"""The rows of transcripts that pair by utterance id."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from stemreview.data import Contestant, Former, Items
from stemreview.readers.reader import LoadState, make_items
from stemreview.readers.utterance_ids import Transcript, Utterance
from stemreview.readers.values import as_references
from stemreview.scorer import TEXT_FIELD, Texts

_RELEASED_ID = re.compile(r"(?a)(?=\S*\d)(?:[A-Za-z][\w.-]*|\d+[-_]\w+[-_][\w.-]+)(?!\S)")
"""The first release paired lines by such a first word, and all others by position."""

_Key = tuple[str, int]
"""An id, and how often it has come before."""


def _keyed(transcript: Transcript, fold: Callable[[str], str]) -> dict[_Key, Utterance]:
    found: dict[_Key, Utterance] = {}
    seen: dict[str, int] = {}
    for utterance in transcript.with_ids():
        item = fold(utterance.id)
        seen[item] = turn = seen.get(item, -1) + 1
        found[item, turn] = utterance
    return found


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
        texts: list[Texts | None] = [
            # An empty transcript is a reference too: nothing was said.
            as_references([*dict.fromkeys(map(text, row))] if row[1:] else text(row[0]), separator) or ""
            for row in lines.values()
        ]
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
        predictions.leave_out(extra, why)
    if missing := outputs.count(None):
        source.note(f"no output for {missing:,} of {len(outputs):,} items, which count as missing")
    earlier = Former(references.former, {TEXT_FIELD: tuple(former)}, is_same_text=True)
    return Contestant(source.name(), source.path, references.items, {TEXT_FIELD: outputs}, former=earlier)
