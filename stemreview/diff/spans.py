"""The diff of a row: which parts of each text are equal, forgiven by the pipeline, or counted against it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, pairwise

from rapidfuzz.distance import Prefix

from stemreview.diff.display import split_graphemes, visible
from stemreview.scorer import Side, WordEdits

# The highlight already shows a single space between two words, and marks there make a sentence hard to read.
_BETWEEN_WORDS = re.compile(r"(?<=\S) (?=\S)")


class Tone(StrEnum):
    EQUAL = "equal"
    FORGIVEN = "forgiven"
    COUNTED = "counted"
    WORD = "word"
    """A word error."""
    LETTERS = "letters"
    """Inside a word error, what differs from the similar word of the other text."""

    @property
    def counts(self) -> bool:
        return self not in (Tone.EQUAL, Tone.FORGIVEN)


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    tone: Tone

    @property
    def shown(self) -> str:
        """The text made visible. Whitespace gets marks only where the texts differ."""
        if self.tone is Tone.EQUAL:
            return visible(self.text)
        return " ".join(visible(words, whitespace=True) for words in _BETWEEN_WORDS.split(self.text))


@dataclass(frozen=True, slots=True)
class Diff:
    """Each side's spans join back to its text. `cut_short` says that part of a long diff is coarse.

    `places` are pairs of offsets into the two texts, where each counted difference starts. They say where to
    look in a text that has no part in a difference, and in texts that are left unmarked.
    """

    reference: tuple[Span, ...]
    prediction: tuple[Span, ...]
    cut_short: bool = False
    remarks: tuple[str, ...] = ()
    places: tuple[tuple[int, int], ...] = ()
    word_edits: WordEdits | None = None
    """The counts, in a diff by word."""

    def side(self, side: Side) -> tuple[Span, ...]:
        """One side's spans, with an empty counted one at each place where it has no counted text."""
        spans, index = (self.reference, 0) if side == "reference" else (self.prediction, 1)
        places = sorted({place[index] for place in self.places}, reverse=True)
        marked: list[Span] = []
        end = 0
        for span in spans:
            start, end = end, end + len(span.text)
            cut = 0
            while places and places[-1] <= end:
                at = places.pop() - start
                if not span.tone.counts:
                    marked += Span(span.text[cut:at], span.tone), Span("", Tone.COUNTED)
                    cut = at
            marked.append(Span(span.text[cut:], span.tone))
        kept = [span for span in marked if span.text or span.tone is Tone.COUNTED]
        followed = pairwise((*kept, Span("", Tone.EQUAL)))
        return tuple(span for span, after in followed if span.text or not after.tone.counts)


def plain_diff(reference: str, prediction: str, first: tuple[int, int] | None = None) -> Diff:
    """Nothing is marked. The places are `first` and the texts' ends.

    Without `first`, that place is where the texts first differ in more than whitespace.
    """
    texts = reference, prediction
    if first is None:
        bare = ["".join(text.split()) for text in texts]
        same = 0 if bare[0] == bare[1] else Prefix.similarity(*bare)
        first = _last_shared(reference, same), _last_shared(prediction, same)
    sides = ((Span(text, Tone.EQUAL),) if text else () for text in texts)
    return Diff(next(sides), next(sides), places=(first, (len(reference), len(prediction))))


def _last_shared(text: str, shared: int) -> int:
    """Where the grapheme starts that holds the last of the first `shared` characters that are not spaces."""
    if not shared:
        return 0
    end = next(islice(re.finditer(r"\S", text), shared - 1, None)).end()
    return end - len(split_graphemes(text[:end])[-1])
