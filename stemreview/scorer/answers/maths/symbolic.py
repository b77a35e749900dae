"""Asks a child process about expressions, and remembers what it says. This process never imports SymPy."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.waiting import before_waiting
from stemreview.scorer.worker import OutOfTimeError, Worker

_WORKER = Worker("checks maths", "from stemreview.scorer.answers.maths.algebra.requests import handle")
_HUGE = 100_000
_TOWER = pattern(r"(?<![\d._])\d{1,30}(?:\^\{?\d{1,30})++\}*")
_FACTORIAL = pattern(r"(?<![\d._])(\d{1,30})!")


class TooCostlyError(Exception):
    """`expressions` are those of the request, of which at least one is too large or too slow."""

    def __init__(self, expressions: tuple[str, ...]) -> None:
        self.expressions = expressions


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
    if large := tuple(filter(_is_plainly_huge, expressions)):
        raise TooCostlyError(large)
    if matching.quick:
        raise SkippedError
    result, costly = _reply(question, *expressions)
    if costly:
        raise TooCostlyError(expressions)
    return result


def _is_plainly_huge(expression: str) -> bool:
    """Spares the child's start-up for a tower of powers or a factorial. The child checks every other size."""
    for tower in _TOWER.finditer(expression.replace("**", "^")):
        if tower[0].count("{") > tower[0].count("}"):
            continue
        exponent = 1
        for base in reversed(re.findall(r"\d+", tower[0])):
            if exponent > _HUGE and int(base) > 1:
                return True
            exponent = min(int(base) ** min(exponent, 20), _HUGE + 1)
    return any(int(digits) > _HUGE for digits in _FACTORIAL.findall(expression))


@lru_cache(maxsize=100_000)
def _reply(question: str, *expressions: str) -> Any:
    before_waiting()
    try:
        return _WORKER.ask(question, *expressions)
    except OutOfTimeError:
        return None, True
