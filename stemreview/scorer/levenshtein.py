"""Levenshtein distance in bounded time."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby, pairwise
from math import ceil
from typing import Any

from rapidfuzz.distance import Editops, Levenshtein, Opcodes

EXACT_LENGTH = 5000
"""Where either text is at most this long, the distance is always exact."""

EXACT_WORDS = 100_000
"""Where either text has at most this many words, their alignment has the fewest edits."""

_FEWEST_WORDS_HINTED = 2000
_EXACT_EDITS = 1000
_PIECE = 2000
_ANCHOR = 24


def distance(reference: str, prediction: str) -> int:
    """The edits between two texts. For two long texts with many edits it is an upper bound."""
    if len(reference) <= EXACT_LENGTH or len(prediction) <= EXACT_LENGTH:
        return Levenshtein.distance(reference, prediction)
    return _long_distance(*sorted((reference, prediction), key=len))


@lru_cache(maxsize=16)
def _long_distance(shorter: str, longer: str) -> int:
    """Scoring a row and showing it both ask, and so does each toggle that leaves its texts alone."""
    if shorter in longer:
        return len(longer) - len(shorter)
    edits = Levenshtein.distance(shorter, longer, score_cutoff=_EXACT_EDITS, score_hint=32)
    if edits <= _EXACT_EDITS:
        return edits
    edits = _by_pieces(shorter, longer, _PIECE)
    if len(longer) - len(shorter) < _PIECE // 10:
        return edits
    # What the shorter text lacks may be at its end, at its start, or spread all through it.
    spread = _PIECE * len(shorter) / len(longer)
    return min(edits, _by_pieces(shorter[::-1], longer[::-1], _PIECE), _by_pieces(shorter, longer, spread))


def _by_pieces(shorter: str, longer: str, size: float) -> int:
    """The edits between pieces of the longer text and pieces of about this size of the shorter.

    A cut goes where a piece's start is found once nearby, so that a skipped passage shifts no later piece.
    """
    pieces = [longer[start : start + _PIECE] for start in range(0, len(longer), _PIECE)]
    cuts, place = [0], 0.0
    for piece in pieces[1:]:
        place += size
        window = piece[:_ANCHOR], cuts[-1], ceil(place) + _PIECE
        if len(piece) >= _ANCHOR and 0 <= (found := shorter.find(*window)) == shorter.rfind(*window):
            place = found
        cuts.append(ceil(place))
    others = (shorter[start:end] for start, end in pairwise([*cuts, len(shorter)]))
    return sum(map(partial(Levenshtein.distance, score_hint=64), others, pieces))


def word_operations(reference: list[str], prediction: list[str]) -> Editops:
    """The edits between two lists of words. Two very long ones are aligned in equal numbers of parts."""
    if len(reference) < _FEWEST_WORDS_HINTED or len(prediction) < _FEWEST_WORDS_HINTED:
        return Levenshtein.editops(reference, prediction)
    parts, edits = ceil(min(len(reference), len(prediction)) / EXACT_WORDS), list[Any]()
    cuts = [(len(reference) * part // parts, len(prediction) * part // parts) for part in range(parts + 1)]
    for (start, other_start), (end, other_end) in pairwise(cuts):
        found = Levenshtein.editops(reference[start:end], prediction[other_start:other_end], score_hint=32)
        edits += [(edit.tag, start + edit.src_pos, other_start + edit.dest_pos) for edit in found]
    return Editops(edits, len(reference), len(prediction))


def changed_runs(opcodes: Opcodes) -> Iterator[tuple[slice, slice]]:
    """Each run of edits between two matches, as a slice of either side."""
    for equal, group in groupby(opcodes, lambda opcode: opcode.tag == "equal"):
        if not equal:
            run = list(group)
            yield slice(run[0].src_start, run[-1].src_end), slice(run[0].dest_start, run[-1].dest_end)


def relative_distance(reference: str, prediction: str) -> float:
    """The distance as a share of the longer text, from 0 to 1."""
    return distance(reference, prediction) / (max(len(reference), len(prediction)) or 1)
