"""Answers that are one number, perhaps with a unit."""

import re
from functools import lru_cache

from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.maths import formulas, latex, quantities, scalars, shapes, symbolic, units
from stemreview.scorer.answers.maths.quantities import find_all
from stemreview.scorer.answers.maths.stated_numbers import stated
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

__all__ = ["OUT_OF", "find_all", "has_label", "is_share", "judge", "recognise"]

OUT_OF = pattern(r"(?<![\d.])(\d{1,9}) (?:out of|in) (\d{1,3})(?![\d%]|[.,]\d)")
_SECOND_FORM = pattern(r"[\w%}] \(.*\d.*\)$|\bor\b")
_COUNT_OF_THINGS = pattern(r"[A-Za-z-]+(?<!st|nd|rd|th) [a-z]+s")
_EXPRESSION = pattern(r"\\(?!frac|text|\$|approx)|[+^]")


@lru_cache(maxsize=4096)
def _read(reference: str) -> quantities.Quantity | None:
    return quantities.read(latex.clean(reference)) if len(reference) <= latex.LONGEST else None


def recognise(reference: str) -> bool:
    quantity = _read(reference)
    if quantity is None or quantity.label != quantity.label.lower():
        return False
    if any(map(str.isdigit, reference)) or quantity.label in ("", *quantities.COUNTERS):
        return True
    # "Six apples" is a count, but "three blind mice", "third estate" and 四川 are names.
    return _COUNT_OF_THINGS.fullmatch(reference) is not None


def has_label(reference: str) -> bool:
    quantity = _read(reference)
    return bool(quantity and quantity.label)


def is_share(reference: str) -> bool:
    """Against a share, "3 out of 4" is a fraction. Against a count, it is 3."""
    quantity = _read(reference)
    return quantity is not None and (0 < quantity.value < 1 or quantity.unit == units.PERCENT)


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if len(answer) > latex.LONGEST:
        return Judgement(False, "The answer is too long to read as one number")
    text = latex.clean(answer)
    if (share := OUT_OF.fullmatch(text)) and is_share(reference):
        text = f"{share[1]}/{share[2]}"
    if re.search(r"\.\d|/|frac", reference):
        # Against a whole number, 2,5 is two numbers rather than a decimal.
        text = re.sub(r"^(-?\d+),(?=\d\d?\b[^,]*$)", r"\1.", text)
    if quantities.read(text):
        return formulas.judge_shapes(reference, answer, latex.clean(reference), text, matching)
    shape = formulas.read(answer)
    # "0.375 (3/8)" is no product, and "3/8 or 37.5%" is no list.
    is_wordy_list = isinstance(shape, shapes.Group) and scalars.has_words(latex.unwrap_text(text))
    if shape is None or is_wordy_list or (_SECOND_FORM.search(text) and not _EXPRESSION.search(text)):
        return _judge_prose(reference, answer, matching)
    # Against a list, 120,240 is two numbers.
    is_list = isinstance(shape, shapes.Group) and re.fullmatch(r"[\d,]+", reference)
    wanted = shapes.parse(reference.replace(",", ", ")) if is_list else latex.clean(reference)
    return formulas.judge_shapes(reference, answer, wanted, shape, matching)


def _judge_prose(reference: str, answer: str, matching: Matching) -> Judgement:
    numbers = stated(answer)
    if not numbers:
        return Judgement(False, f"{shown(answer)} states no number", cause=Cause.NO_ANSWER)
    try:
        judgements = [scalars.compare(latex.clean(reference), number, matching) for number in numbers]
        agree = all(judgement.passed for judgement in judgements) or all(
            scalars.compare(numbers[0], number, matching._replace(tolerance=None)).passed
            for number in numbers
        )
    except symbolic.SkippedError:
        return Judgement(False, f"{shown(answer)} is not yet checked against {shown(reference)}")
    if not agree:
        return Judgement(False, "The answer gives several different numbers", cause=Cause.NO_ANSWER)
    return min(judgements, key=lambda judgement: (not judgement.passed, bool(judgement.doubt)))
