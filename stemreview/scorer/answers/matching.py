"""What every kind of answer is matched with, beside the two texts."""

from typing import NamedTuple

from stemreview.scorer.row import NO_QUESTION, Question

_LONGEST_QUOTED = 40


class Matching(NamedTuple):
    """`tolerance` is relative, and None means the rounding rule.

    With `quick`, no slow library is loaded or called, so a pair that needs one fails.
    """

    question: Question = NO_QUESTION
    tolerance: float | None = None
    quick: bool = False


def shown(text: str) -> str:
    """A text as a reason quotes it: on one line, and cut if it is long."""
    text = " ".join(text[: 4 * _LONGEST_QUOTED].split())
    return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 1] + "…"


def compared(answer: str, verb: str, reference: str) -> str:
    """A reason such as "3/8 equals 0.375". It never quotes the same text twice."""
    answer, reference = shown(answer), shown(reference).rstrip(".")
    return f"{answer} {verb} {'the reference' if answer == reference else reference}"


def doubted(doubt: str, reference: str, answer: str) -> str:
    """A doubt with its evidence, in the form of every other risk."""
    return f"{doubt}: {shown(reference)} against {shown(answer)}"
