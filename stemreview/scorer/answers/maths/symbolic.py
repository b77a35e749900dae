"""Asks a child process about expressions, and remembers what it says. This process never imports SymPy."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.patterns import pattern
from stemreview.scorer.waiting import before_waiting
from stemreview.scorer.worker import OutOfTimeError, Worker

_WORKER = Worker("checks maths", "from stemreview.scorer.answers.maths.algebra.requests import handle")
# A tower of four powers, such as 9^9^9^9, is far too large to evaluate.
_TOWER = pattern(r"(?:[2-9](?:\^|\*\*)\{?){3}[3-9]\}*$")


class TooCostlyError(Exception):
    """An expression is too large, or takes too long."""


class SkippedError(Exception):
    """Quick matching has met a pair that needs a slow library."""


def value(expression: str, matching: Matching) -> Fraction | None:
    """The value of a real constant: exact if it is rational, and else to 40 digits or more."""
    result: Fraction | None = _ask(matching, "value", expression)
    return result


def equal(reference: str, answer: str, matching: Matching) -> bool:
    return bool(_ask(matching, "equal", reference, answer))


def sign_of_ratio(reference: str, answer: str, matching: Matching) -> int:
    """1 or -1 if one expression is a constant multiple of the other, and else 0."""
    return int(_ask(matching, "sign_of_ratio", reference, answer) or 0)


def same_zeros(reference: str, answer: str, matching: Matching) -> bool:
    """Whether the two, each set equal to zero, are the same equation."""
    return bool(_ask(matching, "same_zeros", reference, answer))


def _ask(matching: Matching, question: str, *expressions: str) -> Any:
    # This spares the child's start-up. The child checks every other size.
    if any(map(_TOWER.match, expressions)):
        raise TooCostlyError
    if matching.quick:
        raise SkippedError
    result, costly = _reply(question, *expressions)
    if costly:
        raise TooCostlyError
    return result


@lru_cache(maxsize=100_000)
def _reply(question: str, *expressions: str) -> Any:
    before_waiting()
    try:
        return _WORKER.ask(question, *expressions)
    except OutOfTimeError:
        return None, True
