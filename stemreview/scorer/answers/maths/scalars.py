"""Compares two single values, each a number or an expression, with rounding, tolerance and units."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.maths import estimates, latex, quantities, symbolic, units
from stemreview.scorer.answers.maths.quantities import Quantity
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import Cause, Judgement

_FUNCTION = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?[a-z]?|log|exp|sqrt|max|min|gcd|lcm|inf(?:inity)?"
_LETTERS = pattern(
    rf"\\[a-zA-Z]+|_\{{[^{{}}]*(?:\{{[^{{}}]*\}})?\}}|(?:{_FUNCTION}|theta|alpha|beta|lambda|omega)\b|([^\W\d_]+)"
)
_SHORT_WORD = pattern(r"(?:a[mnst]|b[ey]|do|he|i[fnst]|my|no|o[fnr]|pm|so|to|u[ps]|we) \w", re.IGNORECASE)
# A few letters in the braces of a command, or before an exponent, are variables in any order.
_FACTORS = pattern(r"(?<=\{)(?<!\\text\{)[a-zA-Z]{3,4}(?=\})|(?<![\\a-zA-Z])[a-zA-Z]{3}(?=\^)")
_BASE = pattern(r"\(?([\dA-F.]+)\)?(?:_\{?(\d+)\}?|_\{? ?([a-z]{3,})\}?| \(?(?:in )?base[ -](\d+)\)?)")
_INFINITY = pattern(r"\+?(?:\\infty|inf(?:inity|inite|initely many)?)$", re.IGNORECASE)
_COUNTERS = frozenset("个名位只条件次张本种")
# Pint's constants and our π are rounded, so a converted value is equal if it is this near.
_CONVERSION_ERROR = Fraction(1, 10**12)
_LONGEST_UNIT = 60
_ONE_SIDED = "Only one side has a unit"


def is_word(letters: str) -> bool:
    """Products of variables, such as abc and mgh, are in alphabetical order or have no vowel."""
    letters = letters.lower()
    if not letters.isascii() or letters in ("not", "for"):
        return True
    return len(letters) > 2 and bool(re.search("[aeiou]", letters)) and list(letters) != sorted(letters)


def has_words(text: str) -> bool:
    for found in _LETTERS.finditer(_FACTORS.sub("x", text)):
        if found[1] and (is_word(found[1]) or _SHORT_WORD.match(found.string, found.start())):
            return True
    return False


def is_maths(text: str) -> bool:
    """Whether a clean text is a number or an expression, with at most a unit or a label after it."""
    return bool(quantities.read(text) or _base(text) or not has_words(_without_unit(text)[0]))


def spelling(text: str) -> str:
    """A clean text without the spaces and braces that mean nothing."""
    text = re.sub(r"(?<!\d) | (?!\d)", "", latex.unwrap_text(text))
    return _INFINITY.sub(r"\\infty", re.sub(r"(?<=[_^])\{(\w)\}(?!\d)", r"\1", text)).removeprefix("+")


def compare(reference: str, answer: str, matching: Matching) -> Judgement:
    """Both texts are clean. Raises the errors of `symbolic`."""
    if spelling(reference) == spelling(answer):
        return _verdict(True, reference, answer)
    if _base(reference) or _base(answer):
        return _compare_bases(reference, answer)
    wanted, given = quantities.read(reference), quantities.read(answer)
    if wanted and given:
        return compare_quantities(wanted, given, (reference, answer), matching)
    if not (is_maths(reference) and is_maths(answer)) or r"\infty" in (spelling(reference), spelling(answer)):
        return _verdict(spelling(reference).casefold() == spelling(answer).casefold(), reference, answer)
    if _are_far_apart(reference, answer, matching):
        return _verdict(False, reference, answer)
    return _compare_expressions(reference, answer, matching)


def _are_far_apart(reference: str, answer: str, matching: Matching) -> bool:
    """Whether two constants differ by more than any rounding or the tolerance allows."""
    wanted, given = estimates.estimate(reference), estimates.estimate(answer)
    if wanted is None or given is None:
        return False
    places = [number.place for number in map(quantities.read, (reference, answer)) if number]
    allowed = abs(wanted) * ((matching.tolerance or 0) + estimates.RELATIVE_ERROR)
    return abs(wanted - given) > max([allowed, *map(float, places)])


def _compare_expressions(reference: str, answer: str, matching: Matching) -> Judgement:
    multiples = [re.fullmatch(r"(-?\d*\.\d+) ?([a-z]|\\[a-z]+)", text) for text in (reference, answer)]
    if multiples[0] and multiples[1] and multiples[0][2] == multiples[1][2]:
        return compare(multiples[0][1], multiples[1][1], matching)._replace(reason="")
    (old, old_unit), (new, new_unit) = _without_unit(reference), _without_unit(answer)
    new = _with_same_counter(old, new)
    wanted, given = quantities.read(reference), quantities.read(answer)
    if wanted or given:
        # The m of 2m is a variable if the other side has it too.
        letter = (reference if wanted else answer)[-1]
        if letter.isalpha() and re.search(rf"(?<![a-zA-Z]){letter}(?![a-zA-Z])", new if wanted else old):
            return _verdict(symbolic.equal(reference, answer, matching), reference, answer)
    elif spelling(old) == spelling(new) or symbolic.equal(old, new, matching):
        return compare_quantities(old_unit, new_unit, (reference, answer), matching)
    elif not matching.tolerance and old_unit.unit == new_unit.unit:
        return _verdict(False, reference, answer)
    wanted = wanted or _evaluated(old, old_unit, matching)
    given = wanted and (given or _evaluated(new, new_unit, matching))
    if wanted and given:
        return compare_quantities(wanted, given, (reference, answer), matching)
    return _verdict(False, reference, answer)


def _with_same_counter(reference: str, answer: str) -> str:
    """In a general solution, kπ and nπ are the same multiples of π."""
    if r"\pi" not in reference:
        return answer
    wanted, given = (
        set(re.findall("[a-zA-Z]", re.sub(r"\\[a-zA-Z]+", "", text))) for text in (reference, answer)
    )
    if len(wanted) == len(given) == 1 and wanted | given == {"k", "n"}:
        return re.sub(r"(\\[a-zA-Z]+)|[kn]", lambda found: found[1] or min(wanted), answer)
    return answer


def _evaluated(expression: str, unit: Quantity, matching: Matching) -> Quantity | None:
    value = symbolic.value(expression, matching)
    return None if value is None else unit._replace(value=value)


@lru_cache(maxsize=1024)
def _without_unit(text: str) -> tuple[str, Quantity]:
    """An expression, and one of the unit or label that follows it."""
    text = text.removeprefix(r"\$")
    for found in re.finditer(
        r"(?<=[^-+*/^_({ ]) ?(?=\\text|[°%]|[\u4e00-\u9fff])|(?<=[^-+*/ ]) (?=[a-zA-Z])", text
    ):
        expression, rest = text[: found.start()], text[found.end() :]
        if len(rest) > _LONGEST_UNIT:
            continue
        is_variable = re.fullmatch(r"[a-zA-Z](?:[ /^*].*)?|\\text\{[ie]\}", rest) and rest not in (
            "m/s",
            "m/s^2",
        )
        if (
            not is_variable
            and not re.search(r"°|(?:sin|cos|tan|cot|sec|csc)[ \d]*$", expression)
            and (unit := quantities.read(f"1 {rest}"))
            and unit.value == 1
        ):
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
        return _verdict(True, reference, answer)._replace(doubt="Only one side names its base")
    return _verdict((wanted, old) == (given, new), reference, answer)


def compare_quantities(
    wanted: Quantity, given: Quantity, texts: tuple[str, str], matching: Matching
) -> Judgement:
    reference, answer = map(shown, map(latex.readable, texts))
    if wanted.unit and given.unit and wanted.unit != given.unit:
        if matching.quick:
            raise symbolic.SkippedError
        readings = [_converted(given, *change) for change in units.conversions(given.unit, wanted.unit)]
    else:
        readings = [given, *_without_sign_of_unit(wanted, given)]
    for reading in readings if _labels_agree(wanted, given) else ():
        if found := _nearness(wanted, reading, matching.tolerance, converted=reading is not given):
            reason, doubt = found
            if reading is given and bool(wanted.unit) != bool(given.unit):
                doubt = doubt or _ONE_SIDED
            return Judgement(True, reason.format(answer=answer, reference=reference), doubt)
    near = abs(wanted.value) == abs(given.value) or any(
        abs(wanted.value - reading.value) <= abs(wanted.value) / 20 and (wanted.place or reading.place)
        for reading in readings
    )
    return Judgement(False, f"{answer} is not {reference}", cause=Cause.EDITED if near else Cause.UNRELATED)


def _converted(quantity: Quantity, factor: Fraction, offset: Fraction = Fraction(0)) -> Quantity:
    return quantity._replace(value=quantity.value * factor + offset, place=quantity.place * factor)


def _without_sign_of_unit(wanted: Quantity, given: Quantity) -> list[Quantity]:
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
        {word[:3] for word in re.findall(r"\w+", quantity.label.lower())} - _COUNTERS
        for quantity in (wanted, given)
    )
    return not old or not new or bool(old & new)


def _nearness(
    wanted: Quantity, given: Quantity, tolerance: float | None, *, converted: bool
) -> tuple[str, str | None] | None:
    """The pattern of the reason and the doubt, if the two values match."""
    gap = abs(wanted.value - given.value)
    is_whole = wanted.value.denominator == given.value.denominator == 1
    if not gap or (converted and not is_whole and gap <= abs(wanted.value) * _CONVERSION_ERROR):
        return "{answer} equals {reference}", None
    if tolerance is not None:
        within = gap <= Fraction(str(tolerance)) * abs(wanted.value)
        return (f"{{answer}} is within {tolerance * 100:g}% of {{reference}}", None) if within else None
    if _is_rounded(wanted, given):
        return "{answer} rounds to {reference}", "The two are equal only after rounding"
    if _is_rounded(given, wanted):
        return "{answer} is {reference} rounded", "The two are equal only after rounding"
    return None


def _is_rounded(decimal: Quantity, other: Quantity) -> bool:
    """Zero is no rounded form of a tiny number, nor 1.2e3 of the whole number 1234."""
    if not decimal.value or decimal.place <= other.place:
        return False
    if decimal.value.denominator == other.value.denominator == 1 and not other.place:
        return False
    return 2 * abs(decimal.value - other.value) <= decimal.place


def _verdict(same: bool, reference: str, answer: str) -> Judgement:
    reason = (
        f"{shown(latex.readable(answer))} {'equals' if same else 'is not'} {shown(latex.readable(reference))}"
    )
    if same:
        return Judgement(True, reason)
    only_signs = re.sub("[-+]", "", spelling(reference)) == re.sub("[-+]", "", spelling(answer))
    return Judgement(False, reason, cause=Cause.EDITED if only_signs else Cause.UNRELATED)
