"""Levenshtein distance in bounded time."""

from functools import lru_cache
from itertools import pairwise
from math import ceil

from rapidfuzz.distance import Levenshtein

EXACT_LENGTH = 5000
"""Where either text is at most this long, the distance is always exact."""

_EXACT_EDITS = 1000
_PIECE = 2000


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
    """The edits between pieces of the longer text and pieces of this size of the shorter."""
    pieces = [longer[start : start + _PIECE] for start in range(0, len(longer), _PIECE)]
    cuts = [ceil(number * size) for number in range(len(pieces))]
    others = (shorter[start:end] for start, end in pairwise([*cuts, len(shorter)]))
    return sum(map(Levenshtein.distance, others, pieces))


def relative_distance(reference: str, prediction: str) -> float:
    """The distance as a share of the longer text, from 0 to 1."""
    return distance(reference, prediction) / (max(len(reference), len(prediction)) or 1)
