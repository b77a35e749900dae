"""Answers the questions of `symbolic`.

Two expressions are first compared at fixed points. That refutes quickly, and it is sound for tiny numbers,
which math-verify rounds to zero. math-verify decides where points cannot.
"""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import sympy
from math_verify import verify
from sympy.core.function import AppliedUndef

from stemreview.scorer.answers.maths.algebra.evaluation import DIGITS, PIECEWISE, TooLargeError, evaluate
from stemreview.scorer.answers.maths.algebra.parsing import forbid_code, parse

# Parsing is slow only until the parser has warmed up. With the child's start-up, an answer that is costly to
# evaluate still fails within 2 s.
_SECONDS_TO_PARSE = 2
_SECONDS_TO_EVALUATE = 0.7
_NEAR = sympy.Rational(1, 10**DIGITS)
# The ranges from which the variables take their values, one for each point.
_RANGES = ((0.1, 0.9), (1.1, 2), (2, 4), (0.1, 3), (4, 7), (-3, -0.1), (-3, 3), (-3, 3))

forbid_code()


def handle(allow: Callable[[float], None], question: str, *expressions: str) -> tuple[object, bool]:
    """The answer to a question, and whether an expression is too costly to evaluate."""
    try:
        allow(_SECONDS_TO_PARSE)
        trees = [parse(expression) for expression in expressions]
        allow(_SECONDS_TO_EVALUATE)
        return None if None in trees else _QUESTIONS[question](*_with_common_names(trees)), False
    except (TooLargeError, MemoryError, RecursionError):
        return None, True
    except Exception:  # SymPy raises errors of many kinds on expressions that mean nothing.
        return None, False


def _with_common_names(trees: list[Any]) -> list[Any]:
    """Reads i as the imaginary unit, and ignores letter case unless one expression has both R and r."""
    symbols = [tree.atoms(sympy.Symbol) for tree in trees]
    keep_case = any(len({symbol.name.lower() for symbol in group}) < len(group) for group in symbols)
    names = {
        symbol: sympy.Symbol(symbol.name if keep_case else symbol.name.lower(), real=True)
        for symbol in set().union(*symbols)
    }
    if not any(tree.has(sympy.Sum, sympy.Product) for tree in trees):
        names |= {symbol: sympy.I for symbol in names if symbol.name == "i"}
    names |= {symbol: sympy.E for symbol in names if symbol.name == "e"}
    with sympy.evaluate(False):
        return [tree.xreplace(names) for tree in trees]


def _value(tree: Any) -> Fraction | None:
    if tree.free_symbols:
        return None
    if (number := evaluate(tree, {})) is None:
        number = evaluate(tree.doit(), {})
    if number is None or not (number.is_Rational or number.is_Float):
        return None
    exact = sympy.Rational(number)
    fraction = Fraction(exact.p, exact.q)
    simple = fraction.limit_denominator(10**20)
    return simple if _near(sympy.Rational(simple.numerator, simple.denominator), number) else fraction


def _equal(reference: Any, answer: Any) -> bool:
    sampled = False
    for wanted, given in _samples(reference, answer):
        if not _near(wanted, given):
            return False
        sampled = True
    constant = not (reference.free_symbols or answer.free_symbols)
    # Pieces such as min(x, 100) may part beyond the points.
    if sampled and (constant or not (reference.has(*PIECEWISE) or answer.has(*PIECEWISE))):
        return True
    return bool(verify(reference.doit(), answer.doit(), numeric_precision=DIGITS, timeout_seconds=None))


def _sign_of_ratio(reference: Any, answer: Any) -> int:
    samples = list(_samples(reference, answer))
    ratios = [sympy.expand(wanted / given) for wanted, given in samples if wanted != 0 and given != 0]
    if len(ratios) < max(3, len(samples)) or not all(_near(ratio, ratios[0]) for ratio in ratios):
        return 0
    return 1 if sympy.re(ratios[0]) > 0 else -1


def _same_zeros(reference: Any, answer: Any) -> bool:
    if _sign_of_ratio(reference, answer):
        return True
    return bool(
        _sign_of_ratio(*(sympy.together(tree.doit()).as_numer_denom()[0] for tree in (reference, answer)))
    )


def _samples(*trees: Any) -> Iterator[list[Any]]:
    """The values of the trees at each point where they can be compared."""
    unknowns = sorted(
        set().union(*(tree.free_symbols | tree.atoms(AppliedUndef) for tree in trees)), key=_name
    )
    ranges = _RANGES if unknowns else _RANGES[:1]
    generator = random.Random(0)
    too_large = 0
    for low, high in ranges:
        point = {
            unknown: sympy.Rational(round(generator.uniform(low, high) * 997), 997) for unknown in unknowns
        }
        try:
            values = [evaluate(tree, point) for tree in trees]
        except TooLargeError:
            too_large += 1
            continue
        # ln(x^2) and 2 ln(x) count as equal, so negative points count only where both values are real.
        if all(value is not None and (value.is_real if low < 0 else value.is_finite) for value in values):
            yield values
    if too_large > len(ranges) / 2:
        raise TooLargeError


def _name(unknown: Any) -> str:
    return str(sympy.srepr(unknown, order="none"))


def _near(first: Any, second: Any) -> bool:
    if first.is_Rational and second.is_Rational:
        return bool(first == second)
    return bool(abs(first - second) <= _NEAR * abs(first))


_QUESTIONS: dict[str, Callable[..., object]] = {
    "value": _value,
    "equal": _equal,
    "sign_of_ratio": _sign_of_ratio,
    "same_zeros": _same_zeros,
}
