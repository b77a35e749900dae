"""The three stages that find an answer. Each has one function for references and one for responses.

A response is read for the kind and form of its references, and never for their value.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from stemreview.scorer.answers.choice import choices, yes_no
from stemreview.scorer.answers.extraction import narrowing, reasoning, stance
from stemreview.scorer.answers.extraction.number_context import find_number
from stemreview.scorer.answers.extraction.number_mentions import date_sought, number_mentions, number_sought
from stemreview.scorer.answers.extraction.passages import Wanted, find_passage, marked_passage
from stemreview.scorer.answers.extraction.prose import moved, outer_sentences, prose_words
from stemreview.scorer.answers.extraction.run_on import end_of_turn
from stemreview.scorer.answers.extraction.values import find_value, nothing
from stemreview.scorer.answers.kinds import Kind, kind_of
from stemreview.scorer.answers.text import dates
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern
from stemreview.scorer.row import Question, Row

_WIDEST_FIRST = (Kind.CHOICE, Kind.TEXT, Kind.DATA, Kind.MATHS, Kind.DATE, Kind.NUMBER, Kind.YES_NO)
"""Of references that differ in kind, the first here decides, since its answer holds those of the others."""
_LONGEST_SHORT_TEXT = 300
_MAY_BE_SOLUTION = pattern(r"\n|box|####|<|nswer:|answer is|ANSWER:|答|故选|^.{100}")
"""Any other reference, such as "The Answer Is Never", is its own answer."""
_SEVERAL_PARTS = pattern(r"[,;] |\band\b")
_UNIT = pattern(r"\d\W*(?!e[-+\d]|\b(?:frac|times|cdot))[^\W\d]|°")


def reference_after_reasoning(text: str) -> slice:
    found = reasoning.after_reasoning(text)
    return slice(0, len(text)) if isinstance(found, NoAnswer) else found


def after_reasoning(text: str, row: Row) -> slice | NoAnswer:
    return reasoning.after_reasoning(text)


def before_run_on(text: str, row: Row) -> slice | NoAnswer:
    return slice(0, end_of_turn(text, row.question.text))


def reference_answer(text: str) -> slice:
    """The answer of a worked solution. Any other reference stays whole."""
    found = (
        (marked_passage(text, Wanted()) or _worked_result(text)) if _MAY_BE_SOLUTION.search(text) else None
    )
    return found if isinstance(found, slice) and text[found] else slice(0, len(text))


def _worked_result(text: str) -> slice | None:
    """The number with which a calculation ends, as in "So she pays $12." """
    parts = outer_sentences(text, slice(0, len(text)))
    if len(parts) < 2 or not any(map(str.isdigit, text[: parts[-1].start][-2000:])):
        return None
    last = text[parts[-1]]
    mentions = list(number_mentions(last))
    if not mentions or prose_words(last[mentions[-1].stop :]) > 3:
        return None
    is_result = last[: mentions[-1].start].rstrip(" $").endswith("=") and prose_words(text[-2000:]) > 8
    found = find_value(last, number_sought("")) if is_result or stance.CONCLUDES.match(last) else None
    return moved(found, parts[-1].start) if isinstance(found, slice) else None


def final_answer(text: str, row: Row) -> slice | NoAnswer:
    if not text.strip():
        return NoAnswer("The response is empty")
    found = _finder(tuple(map(row.question.meant_by, row.references)), row.question)(text)
    return nothing("answer") if isinstance(found, slice) and not text[found] else found


@lru_cache(maxsize=1024)
def _finder(references: tuple[str, ...], question: Question) -> Callable[[str], slice | NoAnswer]:
    answers = [reference[reference_after_reasoning(reference)] for reference in references]
    answers = [reference[reference_answer(reference)] for reference in answers]
    wanted = Wanted(question=question.text, has_parts=any(map(_SEVERAL_PARTS.search, answers)))
    match min((kind_of(answer, question) for answer in answers), key=_WIDEST_FIRST.index, default=Kind.TEXT):
        case Kind.CHOICE if any(choices.may_be_word(answer, question) for answer in answers):
            return partial(_letters_or_text, question=question)
        case Kind.CHOICE:
            return partial(find_value, sought=choices.sought(question))
        case Kind.YES_NO:
            return partial(find_value, sought=yes_no.sought(question.text))
        case Kind.DATE:
            return partial(find_value, sought=date_sought(question.text))
        case Kind.NUMBER:
            may_be_year, has_unit = all(map(dates.is_year, answers)), any(map(_UNIT.search, answers))
            sought = number_sought(question.text, may_be_year, has_unit)
            return partial(find_number, sought=sought, references=answers)
        case Kind.DATA:
            return partial(find_passage, wanted=wanted._replace(narrow=narrowing.data_in))
        case Kind.MATHS:
            return partial(find_passage, wanted=wanted._replace(narrow=narrowing.formula_in))
    if any(len(answer) > _LONGEST_SHORT_TEXT for answer in answers):
        wanted = wanted._replace(narrow=narrowing.whole_in)
    abstains = any(stance.UNKNOWN.match(answer) or stance.REFUSAL.search(answer[:200]) for answer in answers)
    return partial(find_passage, wanted=wanted._replace(may_abstain=abstains))


def _letters_or_text(text: str, question: Question) -> slice | NoAnswer:
    found = find_value(text, choices.sought(question))
    return find_passage(text, Wanted(question=question.text)) if found == nothing("choice") else found
