"""Word confusions: a row's word errors, as the pairs that people would name."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from stemreview.scorer.words import WordAlignment

_LONGEST_SHOWN = 3
_LONGEST_STUDIED = 8
_ALIKE = 0.5


class ConfusionKind(StrEnum):
    """From the likeliest to be the scorer's doing to the least."""

    SPACING = "joined or split"
    NUMBERS = "numbers"
    LETTER = "one letter"
    ENDINGS = "word endings"
    SIMILAR = "similar words"
    EXTRA = "extra words"
    MISSING = "missing words"
    DIFFERENT = "different words"
    PASSAGE = "passages"


class WordConfusion(NamedTuple):
    """Words of the reference, and those that the prediction has in their place. One side may be empty."""

    reference: str
    prediction: str

    @property
    def is_passage(self) -> bool:
        """Whether it has too many words to be written out."""
        return any(words != _shortened(words) for words in self)

    @property
    def kind(self) -> ConfusionKind:
        old, new = (words.replace(" ", "") for words in self)
        if old == new:
            return ConfusionKind.SPACING
        if self.is_passage:
            return ConfusionKind.PASSAGE
        if not (old and new):
            return ConfusionKind.MISSING if old else ConfusionKind.EXTRA
        if any(any(map(str.isdigit, side)) and not any(map(str.isalpha, side)) for side in (old, new)):
            return ConfusionKind.NUMBERS
        return _likeness(old, new)

    def belongs_to(self, group: str) -> bool:
        """Whether a group has the name of this confusion, or of its kind."""
        return group in (str(self), self.kind)

    def __str__(self) -> str:
        reference, prediction = map(_shortened, self)
        if reference and prediction:
            return f"{reference}→{prediction}"
        return f"-{reference}" if reference else f"+{prediction}"


def word_confusions(alignment: WordAlignment) -> list[WordConfusion]:
    """A row's errors in order: `kettle→cattle`, `-the`, `+now`, `to day→today`."""
    return [
        WordConfusion(" ".join(old), " ".join(new))
        for change in alignment.changes
        for old, new in _split(alignment.reference[change.reference], alignment.prediction[change.prediction])
    ]


def _likeness(old: str, new: str) -> ConfusionKind:
    if Levenshtein.normalized_similarity(old, new) < _ALIKE:
        return ConfusionKind.DIFFERENT
    if old.startswith(new) or new.startswith(old):
        return ConfusionKind.ENDINGS
    return ConfusionKind.LETTER if Levenshtein.distance(old, new) == 1 else ConfusionKind.SIMILAR


def _split(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """A run of errors word by word. Words that were joined or split stay together, and so does a passage."""
    longest = max(len(old), len(new))
    if not (old and new) and longest <= _LONGEST_SHOWN:
        yield from ((old[at : at + 1], new[at : at + 1]) for at in range(longest))
    elif len(old) == len(new) and not (1 < longest <= _LONGEST_STUDIED and _has_moved_space(old, new)):
        yield from (([word], [other]) for word, other in zip(old, new, strict=True))
    elif old and new and longest <= _LONGEST_STUDIED and (cut := _cut(old, new)):
        yield from _split(old[:cut], new[:cut])
        yield from _split(old[cut:], new[cut:])
    else:
        yield old, new


def _has_moved_space(old: list[str], new: list[str]) -> bool:
    """As in `a nice` and `an ice`, which are far closer as wholes than word by word."""
    return 2 * _distance(old, new) < sum(map(Indel.distance, old, new))


def _cut(old: list[str], new: list[str]) -> int | None:
    """Where to part the first or the last words from the rest, if they are plainly a pair of their own."""
    if _is_contraction(old, new) or _is_contraction(new, old):
        return None
    for cut, end in ((1, 0), (-1, -1)):
        apart = _distance(old[:cut], new[:cut]) + _distance(old[cut:], new[cut:])
        if apart <= _distance(old, new) and Indel.normalized_similarity(old[end], new[end]) >= _ALIKE:
            return cut
    return None


def _is_contraction(words: list[str], short: list[str]) -> bool:
    """As in `i will` and `ill`, where `will` alone is much like `ill`."""
    return len(short) == 1 and short[0].startswith(words[0]) and short[0].endswith(words[-1][-1])


def _distance(old: list[str], new: list[str]) -> int:
    return Indel.distance("".join(old), "".join(new))


def _shortened(words: str) -> str:
    count = words.count(" ") + 1
    return (
        words if count <= _LONGEST_SHOWN + 1 else f"{' '.join(words.split(' ', 2)[:2])} … ({count:,} words)"
    )
