"""The kind of answer that a reference asks for, and the match rule `answer`, which goes by that kind."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import lru_cache

from stemreview.scorer.answers.choice import choices, yes_no
from stemreview.scorer.answers.extraction.boxes import without_prose
from stemreview.scorer.answers.matching import Matching, compared, shown
from stemreview.scorer.answers.maths import formulas, numbers
from stemreview.scorer.answers.text import dates, short_text, structured, times
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.row import Question


class Kind(Enum):
    CHOICE = auto()
    YES_NO = auto()
    DATE = auto()
    NUMBER = auto()
    DATA = auto()
    MATHS = auto()
    TEXT = auto()


_RECOGNISERS: Mapping[Kind, Callable[[str], bool]] = {
    Kind.YES_NO: yes_no.recognise,
    Kind.DATE: dates.recognise,
    Kind.TEXT: times.recognise,
    Kind.NUMBER: numbers.recognise,
    Kind.DATA: structured.recognise,
    Kind.MATHS: formulas.recognise,
}
_JUDGES: Mapping[Kind, Callable[[str, str, Matching], Judgement]] = {
    Kind.CHOICE: choices.judge,
    Kind.YES_NO: yes_no.judge,
    Kind.DATE: dates.judge,
    Kind.NUMBER: numbers.judge,
    Kind.DATA: structured.judge,
    Kind.MATHS: formulas.judge,
    Kind.TEXT: short_text.judge,
}


@lru_cache(maxsize=1024)
def kind_of(reference: str, question: Question) -> Kind:
    return Kind.CHOICE if choices.recognise(reference, question) else _kind_by_form(reference)


@lru_cache(maxsize=4096)
def _kind_by_form(reference: str) -> Kind:
    return next((kind for kind, recognise in _RECOGNISERS.items() if recognise(reference)), Kind.TEXT)


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if reference == answer:
        return Judgement(True, f"{shown(answer) or 'An empty answer'} equals the reference")
    if not answer.strip() or not reference.strip():
        return Judgement(False, f"The {'reference' if answer.strip() else 'answer'} is empty")
    answer = without_prose(answer)
    if dates.is_year(reference):
        if dates.is_in_other_era(answer, matching.question.text):
            return Judgement(False, compared(answer, "is not", reference), cause=Cause.EDITED)
        answer = dates.as_year(answer)
    return _JUDGES[kind_of(reference, matching.question)](reference, answer, matching)
