"""Levenshtein distance in bounded time."""

from rapidfuzz.distance import Levenshtein

EXACT_LENGTH = 5000
"""Where either text is at most this long, the distance is always exact."""

_EXACT_EDITS = 1000
_PIECE = 2000


def distance(reference: str, prediction: str) -> int:
    """The edits between two texts. For two long texts with many edits it is an upper bound."""
    if len(reference) <= EXACT_LENGTH or len(prediction) <= EXACT_LENGTH:
        return Levenshtein.distance(reference, prediction)
    shorter, longer = sorted((reference, prediction), key=len)
    if shorter in longer:
        return len(longer) - len(shorter)
    edits = Levenshtein.distance(reference, prediction, score_cutoff=_EXACT_EDITS, score_hint=32)
    if edits <= _EXACT_EDITS:
        return edits
    return min(_by_pieces(shorter, longer), _by_pieces(shorter[::-1], longer[::-1]))


def _by_pieces(shorter: str, longer: str) -> int:
    pieces = (slice(start, start + _PIECE) for start in range(0, len(longer), _PIECE))
    return sum(Levenshtein.distance(shorter[piece], longer[piece]) for piece in pieces)


def relative_distance(reference: str, prediction: str) -> float:
    """The distance as a share of the longer text, from 0 to 1."""
    return distance(reference, prediction) / (max(len(reference), len(prediction)) or 1)
