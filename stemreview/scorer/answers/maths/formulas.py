"""Answers that are expressions, equations, intervals, tuples, sets or matrices."""

import re

from stemreview.scorer.answers.matching import Matching, compared, shown
from stemreview.scorer.answers.maths import equivalence, latex, quantities, scalars, shapes, symbolic
from stemreview.scorer.answers.maths.shapes import Form, Group, Shape
from stemreview.scorer.answers.maths.stated_numbers import DENIAL, stated
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_SIGN_OF_MATHS = pattern(
    r"\\(?!text|\$)[a-zA-Z{]|[\w)}|'] ?[=<>^+*] ?[-+]?[\w({\\|.]|\d!|\b[a-z]\)?!|[\da-z]_|\w\(\w|\|.+\|"
    r"|[a-z] - [a-z]|^[a-zA-Z] - [a-zA-Z]$|^-[a-z]$|^[a-z]-[a-z]$|^[A-Z]/\d+$|^(?:sin|cos|tan|ln|log) ?[x\d]"
)
# Without such a sign, capitals make a name (B-52, H2O), and digits with hyphens a range, a score or a code.
_PLAIN_MATHS = pattern(r"(?=.*[\d/])[-\d a-z/().,;:\[\]{}%°]+|\([a-z](?:, ?-?[a-z])+\)")
_NOT_MATHS = pattern(
    r"[\d.,]*\d%?(?: ?- ?[\d.]+)+(?:%?| [a-z°]{2}.*)|\d\d?(?::[0-5]\d)+|\d[\d:.]* ?[ap]\.?m\b.*"
    r"|\d+(?:[./]\d+){2,}|\d*0s"
    r"|\d*(?:[A-Z][a-z]?(?:_\{?\d+\}?)?)+|[a-z]+\d+|\+?\(?\d+\)?(?:[ -]\d+)+"
)
_TERM = r"\(?(?:\d{1,9}+[A-Za-z]{0,2}|[A-Za-z]{1,2})\b\)?"
_SHORT_FORMULA = pattern(rf"(?<!\w)-?{_TERM}(?: ?[-+*/^] ?{_TERM})*+")
_OPERATOR = pattern(r"[\w)] ?[-+*/^] ?[\w({\\]|^-\w|^\d+[a-z]|\\(?!text)[a-z]")
_PHRASE = pattern(r"[a-z] (?:the|for|from|to) [a-z]{3}")
_WORDS_BEFORE = pattern(r"(?:(?:[^\W\d_]{2,}+(?:'s)?|a|I)[,:]? +|[\u4e00-\u9fff]++[,:]? *)++")
_OPERATION = pattern(
    r"\b(?:negative|minus|plus|times|twice|half|root of|square of|or)\b|[负倍或]", re.IGNORECASE
)


def recognise(reference: str) -> bool:
    if len(reference) > latex.LONGEST:
        return False
    text = latex.unwrap_text(latex.clean(reference))
    shape = shapes.parse(reference)
    if not text or _NOT_MATHS.fullmatch(text) or not _is_maths(shape):
        return False
    parts = shapes.values_in(shape)
    numbers = [quantities.read(part) for part in parts]
    if any(number and number.label != number.label.lower() for number in numbers):
        return False
    if parts and all(numbers):
        return bool(re.search(r"\d", text)) and not any(map(_PHRASE.search, parts))
    if all(map(_NOT_MATHS.fullmatch, parts)) and not re.search(r"[=<>\\]", text):
        return False
    return bool(_SIGN_OF_MATHS.search(text) or _PLAIN_MATHS.fullmatch(text))


def may_be_formula(reference: str) -> bool:
    """Whether a text that may be a name, such as 2R, N-1 or abc, may as well be a formula."""
    if re.fullmatch("[a-z]{3}", reference):
        return not scalars.has_words(reference)
    return bool(_SHORT_FORMULA.fullmatch(reference) and re.search("[A-Za-z]", reference))


def is_operation(answer: str) -> bool:
    """Whether an answer is a formula with an operator, and has no words."""
    text = latex.clean(answer) if len(answer) <= latex.LONGEST else ""
    return bool(_OPERATOR.search(text)) and not scalars.has_words(text)


def without_other_formulas(prose: str, reference: str) -> str:
    """Leaves a gap for each formula but the reference, so that 2R is not found in "It is 2R + 1"."""
    wanted = reference.replace(" ", "").casefold()

    def kept(found: re.Match[str]) -> str:
        formula = found[0].strip("()").replace(" ", "").casefold()
        return found[0] if formula.isalpha() or formula.isdigit() or formula == wanted else "…"

    return _SHORT_FORMULA.sub(kept, prose)


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if max(len(reference), len(answer)) > latex.LONGEST:
        return Judgement(False, "The answer is too long to read as maths")
    if scalars.spelling(latex.clean(reference)) == scalars.spelling(latex.clean(answer)):
        return Judgement(True, compared(_quoted(answer), "equals", _quoted(reference)))
    wanted, given = shapes.parse(reference), read(answer)
    if given is None and all(map(quantities.read, shapes.values_in(wanted))) and (numbers := stated(answer)):
        given = Group(Form.LIST, tuple(numbers))
    return judge_shapes(reference, answer, wanted, given or shapes.parse(answer), matching)


def read(answer: str) -> Shape | None:
    """The shape of an answer that is maths, perhaps after a few words such as "The roots are"."""
    shape = shapes.parse(answer)
    text = latex.unwrap_text(latex.clean(answer))
    words = _WORDS_BEFORE.match(text)
    if words and scalars.has_words(words[0] + "0"):
        if DENIAL.search(words[0]):
            return None
        if not _is_maths(shape) and not _OPERATION.search(words[0]):
            shape = shapes.parse(text[words.end() :])
    return shape if _is_maths(shape) else None


def _is_maths(shape: Shape) -> bool:
    return all(part and scalars.is_maths(part) for part in shapes.values_in(shape))


def judge_shapes(reference: str, answer: str, wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    """Compares the shapes of two texts, and gives every outcome its reason."""
    try:
        judgement = equivalence.compare(wanted, given, matching)
    except symbolic.TooCostlyError:
        reason = compared(_quoted(answer), "is too costly to evaluate against", _quoted(reference))
        return Judgement(False, reason, cause=Cause.UNRELATED)
    except symbolic.SkippedError:
        return Judgement(False, f"{_quoted(answer)} is not yet checked against {_quoted(reference)}")
    if judgement.reason:
        return judgement
    verb = "matches" if judgement.doubt or matching.tolerance else "equals"
    reason = compared(_quoted(answer), verb if judgement.passed else "is not", _quoted(reference))
    return judgement._replace(reason=reason)


def _quoted(text: str) -> str:
    return shown(latex.readable(latex.clean(text)))
