"""Answers that are one number, perhaps with a unit."""

import re
from itertools import islice

from stemreview.scorer.answers import latex, maths, quantities, scalars, shapes, symbolic
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.quantities import Quantity, find_all
from stemreview.scorer.judgement import Cause, Judgement

__all__ = ["find_all", "judge", "recognise"]

_MOST_NUMBERS = 50
# What makes a number a part of an expression, such as the 3 of \sqrt{3} or of 3x.
_BEFORE_PART = re.compile(
    r"(?:\\sqrt|\\frac|[\^_}])[{(]? ?$|(?:sqrt|sin|cos|tan|log|ln|root of|√) ?\(?$|\w ?[+*/] ?$"
)
_AFTER_PART = re.compile(
    r"[a-zA-Z]\b|[\^_√π²³]|!(?=\S)| ?(?:[+*/] ?\w|\\(?!text|\$)[a-zA-Z]|(?:pi|squared|cubed|factorial)\b)"
)


def recognise(reference: str) -> bool:
    quantity = quantities.read(latex.clean(reference)) if len(reference) <= latex.LONGEST else None
    if quantity is None or quantity.label != quantity.label.lower():
        return False
    # "Three blind mice" is a name.
    return " " not in quantity.label or any(map(str.isdigit, reference))


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if len(answer) > latex.LONGEST:
        return Judgement(False, "The answer is too long to read as one number")
    text = latex.clean(answer)
    shape = text if quantities.read(text) else maths.read(answer)
    if (
        isinstance(shape, shapes.Group)
        and shape.form is shapes.Form.LIST
        and re.fullmatch(r"[\d,]+", reference)
    ):
        # Against a list, 120,240 is two numbers.
        reference = reference.replace(",", ", ")
    if shape is not None and not _is_restated(text):
        return maths.judge_shapes(reference, answer, shape, matching)
    try:
        return _judge_prose(latex.clean(reference), latex.unwrap_text(text), matching)
    except symbolic.SkippedError:
        return Judgement(False, f"{shown(answer)} is not yet checked against {shown(reference)}")


def _is_restated(text: str) -> bool:
    """As in "0.375 (3/8)" and "3/8 or 37.5%", which are no product and no list."""
    return bool(re.search(r"[\w%}] \(.*\d.*\)$|\bor\b", text)) and not re.search(
        r"\\(?!frac|text|\$|approx)|[+^]", text
    )


def _judge_prose(reference: str, answer: str, matching: Matching) -> Judgement:
    wanted = quantities.read(reference)
    assert wanted
    stated = _stated(answer)
    if not stated:
        return Judgement(False, f"{shown(answer)} states no number", cause=Cause.NO_ANSWER)
    judgements = [
        scalars.compare_quantities(wanted, given, (reference, text), matching) for text, given in stated
    ]
    passes = [judgement for judgement in judgements if judgement.passed]
    first = stated[0][1]
    if len(passes) < len(stated) and not all(
        scalars.compare_quantities(first, given, ("", ""), matching._replace(tolerance=None)).passed
        for _, given in stated
    ):
        return Judgement(False, "The answer gives several different numbers", cause=Cause.NO_ANSWER)
    return min(passes, key=lambda judgement: bool(judgement.doubt), default=judgements[0])


def _stated(answer: str) -> list[tuple[str, Quantity]]:
    """The numbers that stand on their own and are not denied."""
    stated = []
    for span in islice(find_all(answer), _MOST_NUMBERS):
        before, text = answer[max(0, span.start - 20) : span.start], answer[span]
        quantity = quantities.read(latex.clean(text))
        if not quantity or _BEFORE_PART.search(before) or _AFTER_PART.match(answer, span.stop):
            continue
        if not maths.DENIAL.search(" ".join(re.split("[,;.:]", before)[-1].split()[-2:])):
            stated.append((text, quantity))
    # "One" and "first" are seldom meant as numbers beside a number in digits.
    return [number for number in stated if any(map(str.isdigit, number[0]))] or stated
