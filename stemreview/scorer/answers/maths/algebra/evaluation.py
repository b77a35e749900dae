"""Evaluates an expression from its leaves up, and checks the size of each step before it takes it."""

import math
from collections.abc import Mapping
from typing import Any

import sympy

DIGITS = 60
_MOST_DIGITS = 20_000
_LARGEST_ARGUMENT = 5000
_STEPS = (sympy.floor, sympy.ceiling, sympy.Mod)
PIECEWISE = (*_STEPS, sympy.Abs, sympy.Max, sympy.Min)
_EXACT = (sympy.Add, sympy.Mul, sympy.factorial, sympy.binomial, *PIECEWISE)
_CHEAP = (sympy.Add, sympy.Mul, sympy.log, sympy.atan, *PIECEWISE)


class TooLargeError(Exception):
    pass


def evaluate(tree: Any, point: Mapping[Any, Any]) -> Any:
    """The value where the variables are as in `point`, or None if it takes more than arithmetic."""
    rough = _evaluate(tree, point, DIGITS)
    if rough is None or rough.is_Rational or not rough.is_finite:
        return rough
    # What is left of a sum that cancels is noise, which changes with the precision.
    fine = _evaluate(tree, point, 2 * DIGITS)
    real, imaginary = (
        part if abs(part - rough_part) <= abs(part) / 1000 else sympy.S.Zero
        for part, rough_part in zip(fine.as_real_imag(), rough.as_real_imag(), strict=True)
    )
    return real + imaginary * sympy.I


def _evaluate(tree: Any, point: Mapping[Any, Any], digits: int) -> Any:
    if tree in point:
        return point[tree]
    if tree.is_Atom:
        return tree if tree.is_Rational else tree.evalf(digits) if getattr(tree, "is_number", False) else None
    if isinstance(tree, sympy.UnevaluatedExpr):
        return _evaluate(tree.args[0], point, digits)
    arguments = [_evaluate(argument, point, digits) for argument in tree.args]
    if None in arguments or not isinstance(tree, (sympy.Pow, sympy.Function, *_EXACT)):
        return None
    return _apply(tree.func, arguments, digits)


def _apply(function: Any, arguments: list[Any], digits: int) -> Any:
    if all(argument.is_finite for argument in arguments):
        if _digits_of(function, arguments) > _MOST_DIGITS:
            raise TooLargeError
        if function in _STEPS:
            arguments = [_whole_if_near(argument) for argument in arguments]
        elif function not in _EXACT and not (function is sympy.Pow and arguments[1].is_Integer):
            # An exact root would factorise its argument.
            arguments = [argument.evalf(digits) for argument in arguments]
    if function is sympy.Pow and _is_odd_root_of_negative(*arguments):
        return -((-arguments[0]) ** arguments[1])
    result = function(*arguments)
    return result if result.is_Rational or result.is_Float else sympy.expand(result.evalf(digits))


def _digits_of(function: Any, arguments: list[Any]) -> Any:
    """Roughly how many digits the result has."""
    if function is sympy.Pow:
        return _length(arguments[0]) * abs(arguments[1])
    if function is sympy.binomial:
        top, bottom = arguments
        return _length(top) * min(abs(bottom), abs(top - bottom))
    if function is sympy.Mul:
        return sum(map(_length, arguments))
    if function is sympy.Add:
        return sum(math.log10(argument.q) for argument in arguments if argument.is_Rational)
    return 0 if function in _CHEAP or max(map(abs, arguments)) <= _LARGEST_ARGUMENT else math.inf


def _length(number: Any) -> float:
    if number.is_Rational:
        return math.log10(max(abs(number.p), number.q))
    return 0 if number.is_zero else abs(float(sympy.log(abs(number.evalf(5))))) / math.log(10)


def _whole_if_near(number: Any) -> Any:
    """Keeps the floor of a logarithm that is 3 from being 2."""
    if number.is_Float and abs(number - (whole := sympy.floor(number + 0.5))) < 1e-40:
        return whole
    return number


def _is_odd_root_of_negative(base: Any, exponent: Any) -> bool:
    """The cube root of -8 is -2 in school maths, where SymPy takes a complex root."""
    if not (base.is_negative and exponent.is_Float and 0 < exponent < 1):
        return False
    degree = _whole_if_near(1 / exponent)
    return bool(degree.is_Integer and degree.is_odd)
