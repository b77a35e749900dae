"""Find where two texts differ, as few contiguous changes, in bounded time."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Opcodes, Postfix, Prefix

from stemreview.diff.display import has_clusters, split_graphemes, width

LONG = 3000
"""Texts with more characters than this are aligned a window at a time."""

_WINDOW = 256
_TRUSTED = 192
_ANCHOR = 24
_MOST_ANCHORS = 20
_STRAY_CELLS = 4
_TOKEN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ӿ]+|.", re.DOTALL)


class Change(NamedTuple):
    """`ours[start:end]` stands where the other text has `theirs[their_start:their_end]`."""

    start: int
    end: int
    their_start: int
    their_end: int

    @property
    def size(self) -> int:
        return max(self.end - self.start, self.their_end - self.their_start)

    def moved(self, ours: int, theirs: int) -> "Change":
        return Change(self.start + ours, self.end + ours, self.their_start + theirs, self.their_end + theirs)

    def through(self, later: "Change") -> "Change":
        return Change(self.start, later.end, self.their_start, later.their_end)


def tokens(text: str) -> list[str]:
    """Words of the alphabets, and every other character singly."""
    return _TOKEN.findall(text)


def around(ours: str, theirs: str, at: int) -> list[Change]:
    """The changes when the shorter text stands whole in the longer one at `at`."""
    shared = min(len(ours), len(theirs))
    start, their_start = (at, 0) if len(ours) > len(theirs) else (0, at)
    before = Change(0, start, 0, their_start)
    after = Change(start + shared, len(ours), their_start + shared, len(theirs))
    return [change for change in (before, after) if change.size]


def rewrites(ours: Sequence[str], theirs: Sequence[str]) -> list[Change]:
    """The fewest edits between two sequences of tokens, as offsets into their joined texts."""
    return _changes(Levenshtein.opcodes(ours, theirs), ours, theirs)


def by_words(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[Change]:
    """Align the tokens, then the characters of changed words that are alike."""
    text, their_text = "".join(ours), "".join(theirs)
    for change in _changes(Indel.opcodes(ours, theirs), ours, theirs):
        old, new = text[change.start : change.end], their_text[change.their_start : change.their_end]
        if 2 * Levenshtein.distance(old, new) > change.size + (old in new or new in old) * 2:
            yield change
        else:
            yield from (each.moved(change.start, change.their_start) for each in rewrites(old, new))


def by_windows(ours: str, theirs: str, most: int) -> tuple[list[Change], bool]:
    """Align long texts from the start. True when the last change lumps together all that was not aligned."""
    tail = Postfix.similarity(ours, theirs)
    ours, theirs = ours[: len(ours) - tail], theirs[: len(theirs) - tail]
    changes: list[Change] = []
    here = there = 0
    while len(changes) < most:
        old, new = ours[here : here + _WINDOW], theirs[there : there + _WINDOW]
        if same := Prefix.similarity(old, new):
            here, there = here + same, there + same
            continue
        last = here + _WINDOW >= len(ours) and there + _WINDOW >= len(theirs)
        if last or not old or not new:
            rest = rewrites(ours[here:], theirs[there:])
            return _touching_merged([*changes, *(each.moved(here, there) for each in rest)]), False
        found = _in_window(old, new, here, there) or _to_anchor(ours, theirs, here, there)
        if not found:
            break
        changes += found
        here, there = changes[-1].end, changes[-1].their_end
    return _touching_merged([*changes, Change(here, len(ours), there, len(theirs))]), True


def _in_window(old: str, new: str, here: int, there: int) -> list[Change]:
    """The changes in the first part of a window that matches well. Its far edge is too ragged to trust."""
    if 2 * Levenshtein.distance(old, new) > min(len(old), len(new)):
        return []
    return [
        Change(here + start, here + end, there + their_start, there + their_end)
        for tag, start, end, their_start, their_end in Levenshtein.opcodes(old, new).as_list()
        if tag != "equal" and end <= _TRUSTED and their_end <= _TRUSTED
    ]


def _to_anchor(ours: str, theirs: str, here: int, there: int) -> list[Change]:
    """One change up to the nearest stretch that both texts hold, sought at doubling distances."""
    for skip in (0, *(_ANCHOR << power for power in range(_MOST_ANCHORS))):
        anchor, their_anchor = ours[here + skip :][:_ANCHOR], theirs[there + skip :][:_ANCHOR]
        found = []
        if len(anchor) == _ANCHOR and (at := theirs.find(anchor, there)) >= 0:
            found.append((skip, at - there))
        if len(their_anchor) == _ANCHOR and (at := ours.find(their_anchor, here)) >= 0:
            found.append((at - here, skip))
        if found:
            end, their_end = min(found, key=sum)
            same = Postfix.similarity(ours[here : here + end], theirs[there : there + their_end])
            return [Change(0, end - same, 0, their_end - same).moved(here, there)]
    return []


def _changes(opcodes: Opcodes, ours: Sequence[str], theirs: Sequence[str]) -> list[Change]:
    at, their_at = (list(accumulate(map(len, each), initial=0)) for each in (ours, theirs))
    return _touching_merged(
        Change(at[start], at[end], their_at[their_start], their_at[their_end])
        for tag, start, end, their_start, their_end in opcodes.as_list()
        if tag != "equal"
    )


def _touching_merged(changes: Iterable[Change]) -> list[Change]:
    merged: list[Change] = []
    for change in changes:
        merged.append(merged.pop().through(change) if merged and merged[-1].end >= change.start else change)
    return merged


def contiguous(ours: str, theirs: str, changes: Iterable[Change]) -> list[Change]:
    """Join changes that only a chance match keeps apart."""
    joined: list[Change] = []
    for change in changes:
        while joined and (both := _joined(ours, theirs, joined[-1], change)):
            joined.pop()
            change = both
        joined.append(change)
    return _touching_merged(joined)


def _joined(ours: str, theirs: str, first: Change, second: Change) -> Change | None:
    both, between = first.through(second), ours[first.end : second.start]
    size = len(between)
    old, new = slice(both.start, both.end), slice(both.their_start, both.their_end)
    # The same characters can often be matched at either edge instead, where they split nothing.
    if ours.startswith(between, old.start) and theirs.startswith(between, new.start):
        return both._replace(start=old.start + size, their_start=new.start + size)
    if ours.endswith(between, 0, old.stop) and theirs.endswith(between, 0, new.stop):
        return both._replace(end=old.stop - size, their_end=new.stop - size)
    stray = (size == 1 or size < min(first.size, second.size)) and width(between[:9]) <= _STRAY_CELLS
    return both if stray else None


def whole_graphemes(ours: str, theirs: str, changes: Iterable[Change]) -> list[Change]:
    """Widen each change on both sides until it splits no grapheme."""
    inside, their_inside = _inner_offsets(ours), _inner_offsets(theirs)
    widened: list[Change] = []
    changes = list(changes)
    for index, (start, end, their_start, their_end) in enumerate(changes):
        floor = widened[-1].end if widened else 0
        ceiling = changes[index + 1].start if index + 1 < len(changes) else len(ours)
        while start > floor and (start in inside or their_start in their_inside):
            start, their_start = start - 1, their_start - 1
        while end < ceiling and (end in inside or their_end in their_inside):
            end, their_end = end + 1, their_end + 1
        widened.append(Change(start, end, their_start, their_end))
    return _touching_merged(widened)


def _inner_offsets(text: str) -> Container[int]:
    if not has_clusters(text):
        return ()
    return set(range(len(text))).difference(accumulate(map(len, split_graphemes(text)), initial=0))
