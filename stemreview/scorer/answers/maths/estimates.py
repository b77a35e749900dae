"""Estimates plain arithmetic in floats. Most wrong answers are far off, and so need no SymPy to fail."""

import math

from stemreview.scorer.patterns import pattern

RELATIVE_ERROR = 1e-6
"""An estimate is at least this near to the true value."""

_TOKEN = pattern(r"\d+(?:\.\d+)?|\\[a-zA-Z]+|\S")
_CLOSING = {"(": ")", "{": "}"}
_STARTS_FACTOR = ("(", r"\sqrt", r"\pi")
_LONGEST = 100
_LARGEST_EXPONENT = 20


def estimate(expression: str) -> float | None:
    """None for anything but sums, products, fractions, square roots and small powers of numbers and π."""
    if len(expression) > _LONGEST:
        return None
    tokens = ["", *reversed(_TOKEN.findall(expression))]
    try:
        value = _sum(tokens)
    except (ArithmeticError, IndexError, ValueError):
        return None
    return value if tokens == [""] and 1e-100 < abs(value) < 1e100 else None


def _sum(tokens: list[str]) -> float:
    terms = [] if tokens[-1] in ("+", "-") else [_product(tokens)]
    while tokens[-1] in ("+", "-"):
        sign = -1 if tokens.pop() == "-" else 1
        terms.append(sign * _product(tokens))
    if abs(total := sum(terms)) < max(map(abs, terms)) / 100:
        raise ArithmeticError("The terms cancel, which leaves too few sure digits")
    return total


def _product(tokens: list[str]) -> float:
    value = _power(tokens)
    while tokens[-1] in (r"\cdot", r"\times", *_STARTS_FACTOR):
        if tokens[-1] not in _STARTS_FACTOR:
            tokens.pop()
        value *= _power(tokens)
    if tokens[-1] == "/":
        tokens.pop()
        return value / _power(tokens)
    return value


def _power(tokens: list[str]) -> float:
    base = _atom(tokens)
    if tokens[-1] != "^":
        return base
    tokens.pop()
    if abs(exponent := _atom(tokens)) > _LARGEST_EXPONENT:
        raise OverflowError
    return math.pow(base, exponent)


def _atom(tokens: list[str]) -> float:
    token = tokens.pop()
    if token in _CLOSING:
        value = _sum(tokens)
        if tokens.pop() != _CLOSING[token]:
            raise ValueError(token)
        return value
    if token == r"\frac":
        return _atom(tokens) / _atom(tokens)
    if token == r"\sqrt":
        return math.sqrt(_atom(tokens))
    return math.pi if token == r"\pi" else float(token)
