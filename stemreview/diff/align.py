"""Find where a text and another text differ, as a few contiguous changes, in bounded time."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Opcodes, Postfix, Prefix

from stemreview.diff.display import has_clusters, split_graphemes, width

LONG_TEXT = 3000
"""Texts with more characters than this are aligned a window at a time."""

_WINDOW = 256
_RELIABLE_PREFIX = 192
_ANCHOR_LENGTH = 24
_MOST_ANCHORS = 20
_COINCIDENCE_CELLS = 4
_TOKEN = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ӿ]+|.", re.DOTALL)


class Change(NamedTuple):
    """`text[start:end]` corresponds to `other[other_start:other_end]`."""

    start: int
    end: int
    other_start: int
    other_end: int

    @property
    def size(self) -> int:
        return max(self.end - self.start, self.other_end - self.other_start)

    def moved(self, by: int, other_by: int) -> "Change":
        return Change(self.start + by, self.end + by, self.other_start + other_by, self.other_end + other_by)

    def through(self, later: "Change") -> "Change":
        return Change(self.start, later.end, self.other_start, later.other_end)


def tokens(text: str) -> list[str]:
    """Split into words of Latin, Greek or Cyrillic letters and digits, and single other characters."""
    return _TOKEN.findall(text)


def outer_changes(text: str, other: str, at: int) -> list[Change]:
    """The changes before and after the shorter text, which the longer one contains at offset `at`."""
    shared = min(len(text), len(other))
    start, other_start = (at, 0) if len(text) > len(other) else (0, at)
    before = Change(0, start, 0, other_start)
    after = Change(start + shared, len(text), other_start + shared, len(other))
    return [change for change in (before, after) if change.size]


def fewest_edits(text: Sequence[str], other: Sequence[str]) -> list[Change]:
    """The fewest edits between two sequences of tokens, as offsets into their joined texts."""
    return _changes(Levenshtein.opcodes(text, other), text, other)


def by_words(words: Sequence[str], other_words: Sequence[str]) -> Iterator[Change]:
    """Align the tokens, then the characters of changed words that are similar."""
    text, other = "".join(words), "".join(other_words)
    for change in _changes(Indel.opcodes(words, other_words), words, other_words):
        old, new = text[change.start : change.end], other[change.other_start : change.other_end]
        if 2 * Levenshtein.distance(old, new) > change.size + (old in new or new in old) * 2:
            yield change
        else:
            yield from (edit.moved(change.start, change.other_start) for edit in fewest_edits(old, new))


def by_windows(text: str, other: str, most: int) -> tuple[list[Change], bool]:
    """Align long texts up to `most` changes. The flag is True if the last change is an unaligned rest."""
    tail = Postfix.similarity(text, other)
    text, other = text[: len(text) - tail], other[: len(other) - tail]
    changes: list[Change] = []
    offset = other_offset = 0
    while len(changes) < most:
        old, new = text[offset : offset + _WINDOW], other[other_offset : other_offset + _WINDOW]
        if same := Prefix.similarity(old, new):
            offset, other_offset = offset + same, other_offset + same
            continue
        last = offset + _WINDOW >= len(text) and other_offset + _WINDOW >= len(other)
        if last or not old or not new:
            rest = fewest_edits(text[offset:], other[other_offset:])
            return _merge_touching([*changes, *(edit.moved(offset, other_offset) for edit in rest)]), False
        next_changes = _in_window(old, new) or _to_anchor(text[offset:], other[other_offset:])
        if not next_changes:
            break
        changes += (change.moved(offset, other_offset) for change in next_changes)
        offset, other_offset = changes[-1].end, changes[-1].other_end
    return _merge_touching([*changes, Change(offset, len(text), other_offset, len(other))]), True


def _in_window(old: str, new: str) -> list[Change]:
    """The changes in a window that matches well, except near its end, where the cut distorts them."""
    if 2 * Levenshtein.distance(old, new) > min(len(old), len(new)):
        return []
    edits = (Change(*edit[1:]) for edit in Levenshtein.opcodes(old, new).as_list() if edit[0] != "equal")
    return [edit for edit in edits if max(edit.end, edit.other_end) <= _RELIABLE_PREFIX]


def _to_anchor(text: str, other: str) -> list[Change]:
    """One change that reaches to the next substring of both texts, which is sought at doubling distances."""
    for skip in (0, *(_ANCHOR_LENGTH << power for power in range(_MOST_ANCHORS))):
        anchor, other_anchor = text[skip : skip + _ANCHOR_LENGTH], other[skip : skip + _ANCHOR_LENGTH]
        offsets = []
        if len(anchor) == _ANCHOR_LENGTH and (at := other.find(anchor)) >= 0:
            offsets.append((skip, at))
        if len(other_anchor) == _ANCHOR_LENGTH and (at := text.find(other_anchor)) >= 0:
            offsets.append((at, skip))
        if offsets:
            end, other_end = min(offsets, key=sum)
            same = Postfix.similarity(text[:end], other[:other_end])
            return [Change(0, end - same, 0, other_end - same)]
    return []


def _changes(opcodes: Opcodes, text: Sequence[str], other: Sequence[str]) -> list[Change]:
    at, other_at = (list(accumulate(map(len, side), initial=0)) for side in (text, other))
    return _merge_touching(
        Change(at[start], at[end], other_at[other_start], other_at[other_end])
        for tag, start, end, other_start, other_end in opcodes.as_list()
        if tag != "equal"
    )


def _merge_touching(changes: Iterable[Change]) -> list[Change]:
    merged: list[Change] = []
    for change in changes:
        merged.append(merged.pop().through(change) if merged and merged[-1].end >= change.start else change)
    return merged


def contiguous(text: str, other: str, changes: Iterable[Change]) -> list[Change]:
    """Join changes that are separated only by a short match, which is likely to be a coincidence."""
    joined: list[Change] = []
    for change in changes:
        while joined and (both := _joined(text, other, joined[-1], change)):
            joined.pop()
            change = both
        joined.append(change)
    return _merge_touching(joined)


def _joined(text: str, other: str, first: Change, second: Change) -> Change | None:
    """The two changes as one, or None if the match between them is worth showing."""
    both, between = first.through(second), text[first.end : second.start]
    size = len(between)
    old, new = slice(both.start, both.end), slice(both.other_start, both.other_end)
    # If the matched characters also occur at an edge of the joined change, match them there instead.
    if text.startswith(between, old.start) and other.startswith(between, new.start):
        return both._replace(start=old.start + size, other_start=new.start + size)
    if text.endswith(between, 0, old.stop) and other.endswith(between, 0, new.stop):
        return both._replace(end=old.stop - size, other_end=new.stop - size)
    is_short = size == 1 or size < min(first.size, second.size)
    return both if is_short and width(between[:9]) <= _COINCIDENCE_CELLS else None


def whole_graphemes(text: str, other: str, changes: Iterable[Change]) -> list[Change]:
    """Widen each change on both sides until it splits no grapheme."""
    inside, other_inside = _inner_offsets(text), _inner_offsets(other)
    widened: list[Change] = []
    changes = list(changes)
    for index, (start, end, other_start, other_end) in enumerate(changes):
        floor = widened[-1].end if widened else 0
        ceiling = changes[index + 1].start if index + 1 < len(changes) else len(text)
        while start > floor and (start in inside or other_start in other_inside):
            start, other_start = start - 1, other_start - 1
        while end < ceiling and (end in inside or other_end in other_inside):
            end, other_end = end + 1, other_end + 1
        widened.append(Change(start, end, other_start, other_end))
    return _merge_touching(widened)


def _inner_offsets(text: str) -> Container[int]:
    """The offsets that fall inside a grapheme."""
    if not has_clusters(text):
        return ()
    return set(range(len(text))).difference(accumulate(map(len, split_graphemes(text)), initial=0))
