"""Word confusions: a row's word errors, as the pairs that people would name."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

from stemreview.scorer.words import WordAlignment

_LONGEST_SHOWN = 3
_LONGEST_STUDIED = 8
_ALIKE = 0.5


class WordConfusion(NamedTuple):
    """Words of the reference, and those that the prediction has in their place. One side may be empty."""

    reference: str
    prediction: str

    @property
    def is_passage(self) -> bool:
        """Whether it has too many words to be written out."""
        return any(words != _shortened(words) for words in self)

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
