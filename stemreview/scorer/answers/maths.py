"""Answers that are expressions, equations, intervals, tuples, sets or matrices."""

import re

from stemreview.scorer.answers import equivalence, latex, quantities, scalars, shapes, symbolic
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.judgement import Cause, Judgement

_SIGN_OF_MATHS = re.compile(
    r"\\(?!text|\$)[a-zA-Z{]|[\w)}|'] ?[=<>^+*] ?[-+\w({\\|]|\d!|\d_|[a-z]_|\w\(\w|\|\w+\|"
)
# Without such a sign, capitals make a name (B-52, H2O), and digits with hyphens a range, a score or a code.
_PLAIN_MATHS = re.compile(r"(?=.*[\d/])[-\d a-z/().,;:\[\]{}%°]+")
_NOT_MATHS = re.compile(
    r"[\d.,]+%?(?: ?- ?[\d.,]+)+(?: ?[a-z%°].*)?|\d\d?(?::[0-5]\d)+(?: ?[ap]\.?m)?|\d+(?:[./]\d+){2,}|\d*0s"
    r"|(?:\d*[A-Z][a-z]?(?:_\{?\d+\}?)?)+|[a-z]+\d+|\+?\(?\d+\)?(?:[ -]\d+)+"
)
_WORDS_BEFORE = re.compile(r"(?:(?:[^\W\d_]{2,}(?:'s)?|a|I)[,:]? +|[\u4e00-\u9fff]+[,:]? *)+")
DENIAL = re.compile(
    r"\b(?:not|never|neither|nor|cannot|except|than|least|most|over|under|above|below)\b|n['’]t\b|不|[大小]于|至[少多]",
    re.IGNORECASE,
)


def recognise(reference: str) -> bool:
    if len(reference) > latex.LONGEST:
        return False
    text = latex.unwrap_text(latex.clean(reference))
    parts = shapes.values_in(shapes.parse(reference))
    if not text or _NOT_MATHS.fullmatch(text) or not all(map(scalars.is_maths, parts)):
        return False
    numbers = [quantities.read(part) for part in parts]
    if any(number and number.label != number.label.lower() for number in numbers):
        return False
    if all(numbers) and re.search(r"\d", text):
        return True
    if all(_NOT_MATHS.fullmatch(part) for part in parts) and not re.search(r"[=<>\\]", text):
        return False
    return bool(
        _SIGN_OF_MATHS.search(text)
        or _PLAIN_MATHS.fullmatch(text)
        or re.fullmatch(r"-?[a-z](?: ?- ?[a-z])*", text)
        and "-" in text
    )


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if len(answer) > latex.LONGEST:
        return Judgement(False, "The answer is too long to read as maths")
    if scalars.spelling(latex.clean(reference)) == scalars.spelling(latex.clean(answer)):
        return Judgement(True, f"{_quoted(answer)} equals {_quoted(reference)}")
    return judge_shapes(reference, answer, read(answer) or shapes.parse(answer), matching)


def read(answer: str) -> shapes.Shape | None:
    """The shape of an answer that is maths, perhaps after a few words such as "The roots are"."""
    shape = shapes.parse(answer)
    text = latex.unwrap_text(latex.clean(answer))
    if (words := _WORDS_BEFORE.match(text)) and scalars.has_words(words[0] + "0"):
        if DENIAL.search(words[0]):
            return text if _is_maths(shape) else None
        if not _is_maths(shape):
            shape = shapes.parse(text[words.end() :])
    return shape if _is_maths(shape) else None


def _is_maths(shape: shapes.Shape) -> bool:
    return all(part and scalars.is_maths(part) for part in shapes.values_in(shape))


def judge_shapes(reference: str, answer: str, given: shapes.Shape, matching: Matching) -> Judgement:
    """Judges an answer whose shape is known, and gives every outcome its reason."""
    try:
        judgement = equivalence.compare(shapes.parse(reference), given, matching)
    except symbolic.TooCostlyError as error:
        costly = _quoted(error.expressions[0]) if len(error.expressions) == 1 else None
        reason = (
            f"{costly} is too costly to evaluate"
            if costly
            else f"{_quoted(answer)} is too costly to evaluate against {_quoted(reference)}"
        )
        return Judgement(False, reason, cause=Cause.UNRELATED)
    except symbolic.SkippedError:
        return Judgement(False, f"{_quoted(answer)} is not yet checked against {_quoted(reference)}")
    verb = (
        "is not" if not judgement.passed else "matches" if judgement.doubt or matching.tolerance else "equals"
    )
    return judgement._replace(reason=judgement.reason or f"{_quoted(answer)} {verb} {_quoted(reference)}")


def _quoted(text: str) -> str:
    return shown(latex.readable(latex.clean(text)))
