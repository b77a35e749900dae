"""Compares two single values, each a number or an expression, with rounding, tolerance and units."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from stemreview.scorer.answers.matching import Matching, compared, doubted
from stemreview.scorer.answers.maths import estimates, latex, quantities, symbolic, units
from stemreview.scorer.answers.maths.quantities import Quantity
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_FUNCTION = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?[a-z]?|log|exp|sqrt|max|min|gcd|lcm|inf(?:inity)?"
_COMMAND = r"\\[a-zA-Z]+|sqrt|sin|cos|tan|log|ln|exp|pi"
_LETTERS = pattern(
    rf"\\[a-zA-Z]+|_\{{[^{{}}]*(?:\{{[^{{}}]*\}})?\}}|(?:{_FUNCTION}|theta|alpha|beta|lambda|omega)\b|([^\W\d_]+)"
)
_SHORT_WORD = pattern(r"(?:a[mnst]|b[ey]|do|he|i[fnst]|my|no|o[fnr]|pm|so|to|u[ps]|we) \w", re.IGNORECASE)
# A few letters in the braces of a command, or before an exponent, are variables in any order.
_FACTORS = pattern(r"(?<=\{)(?<!\\text\{)[a-zA-Z]{3,4}(?=\})|(?<![\\a-zA-Z])[a-zA-Z]{3}(?=\^)")
_BASE = pattern(r"\(?([\dA-F.]+)\)?(?:_\{?(\d+)\}?|_\{? ?([a-z]{3,})\}?| \(?(?:in )?base[ -](\d+)\)?)")
_BEFORE_UNIT = pattern(r"(?<=[^-+*/^_({ ]) ?(?=\\text|[°%]|[\u4e00-\u9fff])|(?<=[^-+*/ ]) (?=[a-zA-Z])")
_VARIABLE_FACTOR = pattern(r"(?!m/s)[a-zA-Z](?:[ /^*].*)?|\\text\{[ie]\}")
_ANGLE_OF_FUNCTION = pattern(r"°|(?:sin|cos|tan|cot|sec|csc)[ \d]*$")
_ABBREVIATED = pattern(r"[\d.]{1,9}[kKMB]")
_INFINITY = pattern(r"\+?(?:\\infty|inf(?:inity|inite|initely many)?)$", re.IGNORECASE)
# Pint's constants and our π are rounded, so a converted value is equal if it is this near.
_CONVERSION_ERROR = Fraction(1, 10**12)
_LONGEST_UNIT = 60
_ROUNDS_TO, _IS_ROUNDED = "rounds to", "is a rounding of"


def _is_word(letters: str) -> bool:
    """Products of variables, such as abc and mgh, are in alphabetical order or have no vowel."""
    letters = letters.lower()
    if not letters.isascii() or letters in ("not", "for"):
        return True
    return len(letters) > 2 and bool(re.search("[aeiou]", letters)) and list(letters) != sorted(letters)


def has_words(text: str) -> bool:
    for found in _LETTERS.finditer(_FACTORS.sub("x", text)):
        if found[1] and (_is_word(found[1]) or _SHORT_WORD.match(found.string, found.start())):
            return True
    return False


def is_maths(text: str) -> bool:
    """Whether a clean text is a number or an expression, with at most a unit or a label after it."""
    return bool(quantities.read(text) or _base(text) or not has_words(_without_unit(text)[0]))


def variables(expression: str) -> set[str]:
    return set(re.findall("[a-zA-Z]", re.sub(_COMMAND, "", expression)))


def renamed(expression: str, old: str, new: str) -> str:
    """The expression with another letter for one of its variables."""
    return re.sub(f"({_COMMAND})|{old}", lambda found: found[1] or new, expression)


def spelling(text: str) -> str:
    """A clean text without the spaces and braces that mean nothing."""
    text = re.sub(r"(?<!\d) | (?!\d)|\\(?=gcd|lcm)", "", latex.unwrap_text(text))
    return _INFINITY.sub(r"\\infty", re.sub(r"(?<=[_^])\{(\w)\}(?!\d)", r"\1", text)).removeprefix("+")


def compare(reference: str, answer: str, matching: Matching) -> Judgement:
    """Both texts are clean. Raises the errors of `symbolic`."""
    if spelling(reference) == spelling(answer):
        return _verdict(True, reference, answer)
    if _base(reference) or _base(answer):
        return _compare_bases(reference, answer)
    wanted, given = quantities.read(reference), quantities.read(answer)
    if _abbreviates(answer, wanted) or _abbreviates(reference, given):
        doubt = doubted("a letter is read as thousands or more", reference, answer)
        return _verdict(True, reference, answer)._replace(doubt=doubt)
    if wanted and given:
        return _compare_quantities(wanted, given, (reference, answer), matching)
    if not (is_maths(reference) and is_maths(answer)) or r"\infty" in (spelling(reference), spelling(answer)):
        return _verdict(spelling(reference).casefold() == spelling(answer).casefold(), reference, answer)
    if _are_far_apart(reference, answer, matching):
        return _verdict(False, reference, answer)
    return _compare_expressions(reference, answer, matching)


def _abbreviates(text: str, number: Quantity | None) -> bool:
    """The k of 25k may also be a variable or a unit, so it is a thousand only against 25,000."""
    if not number or not _ABBREVIATED.fullmatch(text):
        return False
    as_money = quantities.read(f"${text}")
    return as_money is not None and as_money.value == number.value and number.unit in ((), as_money.unit)


def _are_far_apart(reference: str, answer: str, matching: Matching) -> bool:
    """Whether two constants differ by more than any rounding or the tolerance allows."""
    wanted, given = estimates.estimate(reference), estimates.estimate(answer)
    if wanted is None or given is None:
        return False
    places = [number.place for number in map(quantities.read, (reference, answer)) if number]
    allowed = abs(wanted) * ((matching.tolerance or 0) + estimates.RELATIVE_ERROR)
    return abs(wanted - given) > max([allowed, *map(float, places)])


def _compare_expressions(reference: str, answer: str, matching: Matching) -> Judgement:
    # A rounded factor of the same letter, as in 0.36c and 0.357c.
    multiples = re.fullmatch(r"(-?\d*\.\d+) ?([a-z]|\\[a-z]+);(-?\d*\.\d+) ?\2", f"{reference};{answer}")
    if multiples:
        return compare(multiples[1], multiples[3], matching)._replace(reason="")
    (old, old_unit), (new, new_unit) = _without_unit(reference), _without_unit(answer)
    wanted, given = quantities.read(reference), quantities.read(answer)
    if not wanted and not given:
        if spelling(old) == spelling(new) or symbolic.equal(old, _with_same_integer(old, new), matching):
            return _compare_quantities(old_unit, new_unit, (reference, answer), matching)
        if not matching.tolerance and old_unit.unit == new_unit.unit:
            return _verdict(False, reference, answer)
    wanted = wanted or _evaluated(old, old_unit, matching)
    given = wanted and (given or _evaluated(new, new_unit, matching))
    if wanted and given:
        return _compare_quantities(wanted, given, (reference, answer), matching)
    # One side has variables. They may cancel, and the m of 2m may be one of them.
    return _verdict(symbolic.equal(reference, answer, matching), reference, answer)


def _with_same_integer(reference: str, answer: str) -> str:
    """In a general solution, kπ and nπ are the same multiples of π."""
    wanted, given = variables(reference), variables(answer)
    if r"\pi" in reference and len(wanted) == len(given) == 1 and wanted | given == {"k", "n"}:
        return renamed(answer, min(given), min(wanted))
    return answer


def _evaluated(expression: str, unit: Quantity, matching: Matching) -> Quantity | None:
    value = symbolic.value(expression, matching)
    return None if value is None else unit._replace(value=value)


@lru_cache(maxsize=1024)
def _without_unit(text: str) -> tuple[str, Quantity]:
    """An expression, and the unit or label that follows it, as a quantity of 1."""
    text = text.removeprefix(r"\$")
    for gap in _BEFORE_UNIT.finditer(text, max(0, len(text) - _LONGEST_UNIT)):
        expression, rest = text[: gap.start()], text[gap.end() :]
        if _VARIABLE_FACTOR.fullmatch(rest) or _ANGLE_OF_FUNCTION.search(expression):
            continue
        if (unit := quantities.read(f"1 {rest}")) and unit.value == 1:
            return expression, unit
    return text, Quantity(Fraction(1))


def _base(text: str) -> tuple[str, str] | None:
    found = _BASE.fullmatch(latex.unwrap_text(text))
    if not found or not re.search(r"\d", found[1]):
        return None
    base = quantities.read(found[2] or found[3] or found[4])
    return (found[1].lstrip("0"), str(base.value)) if base else None


def _compare_bases(reference: str, answer: str) -> Judgement:
    """A question that is answered in a base asks for the digits, so 52_8 is not 42."""
    (wanted, old), (given, new) = (
        _base(text) or (spelling(text).lstrip("0"), "") for text in (reference, answer)
    )
    if wanted == given and not (old and new):
        doubt = doubted("only one side names its base", reference, answer)
        return _verdict(True, reference, answer)._replace(doubt=doubt)
    return _verdict((wanted, old) == (given, new), reference, answer)


def _compare_quantities(
    wanted: Quantity, given: Quantity, texts: tuple[str, str], matching: Matching
) -> Judgement:
    reference, answer = map(latex.readable, texts)
    if wanted.unit and given.unit and wanted.unit != given.unit:
        if matching.quick:
            raise symbolic.SkippedError
        readings = [_converted(given, *change) for change in units.conversions(given.unit, wanted.unit)]
    else:
        readings = [given, *_as_bare_number(wanted, given)]
    for reading in readings if _labels_agree(wanted, given) else ():
        if verb := _agreement(wanted, reading, matching.tolerance, converted=reading is not given):
            doubt = None
            if verb in (_ROUNDS_TO, _IS_ROUNDED):
                doubt = doubted("one side is rounded", reference, answer)
            elif reading is given and bool(wanted.unit) != bool(given.unit):
                doubt = doubted("only one side has a unit", reference, answer)
            return Judgement(True, compared(answer, verb, reference), doubt)
    near = abs(wanted.value) == abs(given.value) or any(
        abs(wanted.value - reading.value) <= abs(wanted.value) / 20 and (wanted.place or reading.place)
        for reading in readings
    )
    return Judgement(
        False, compared(answer, "is not", reference), cause=Cause.EDITED if near else Cause.UNRELATED
    )


def _converted(quantity: Quantity, factor: Fraction, offset: Fraction = Fraction(0)) -> Quantity:
    return quantity._replace(value=quantity.value * factor + offset, place=quantity.place * factor)


def _as_bare_number(wanted: Quantity, given: Quantity) -> list[Quantity]:
    """A percentage may be written as a bare fraction, and an angle as bare radians."""
    factor = {units.PERCENT: Fraction(1, 100), units.DEGREE: Fraction(math.pi) / 180}.get(
        wanted.unit or given.unit
    )
    if factor is None or wanted.unit == given.unit:
        return []
    return [_converted(given, factor if given.unit else 1 / factor)]


def _labels_agree(wanted: Quantity, given: Quantity) -> bool:
    """Five apples are not five pears. The first letters are compared, so plurals and abbreviations agree."""
    old, new = (
        {word[:3] for word in re.findall(r"\w+", quantity.label.lower())} - quantities.COUNTERS
        for quantity in (wanted, given)
    )
    return not old or not new or bool(old & new)


def _agreement(wanted: Quantity, given: Quantity, tolerance: float | None, *, converted: bool) -> str | None:
    """The verb of the reason, if the two values match."""
    gap = abs(wanted.value - given.value)
    is_whole = wanted.value.denominator == given.value.denominator == 1
    if not gap or (converted and not is_whole and gap <= abs(wanted.value) * _CONVERSION_ERROR):
        return "equals"
    if tolerance is not None:
        is_within = gap <= Fraction(str(tolerance)) * abs(wanted.value)
        return f"is within {tolerance * 100:g}% of" if is_within else None
    if _is_rounded(wanted, given):
        return _ROUNDS_TO
    return _IS_ROUNDED if _is_rounded(given, wanted) else None


def _is_rounded(decimal: Quantity, other: Quantity) -> bool:
    """Zero is no rounded form of a tiny number, nor 1.2e3 of the whole number 1234."""
    if not decimal.value or decimal.place <= other.place:
        return False
    if decimal.value.denominator == other.value.denominator == 1 and not other.place:
        return False
    return 2 * abs(decimal.value - other.value) <= decimal.place


def _verdict(same: bool, reference: str, answer: str) -> Judgement:
    reason = compared(latex.readable(answer), "equals" if same else "is not", latex.readable(reference))
    if same:
        return Judgement(True, reason)
    only_signs = re.sub("[-+]", "", spelling(reference)) == re.sub("[-+]", "", spelling(answer))
    return Judgement(False, reason, cause=Cause.EDITED if only_signs else Cause.UNRELATED)
