"""The three stages that find an answer. Each has one function for references and one for responses.

A response is read for the kind of value that its references ask for, and never for their value.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from stemreview.scorer.answers.choice import choices, yes_no
from stemreview.scorer.answers.extraction import reasoning, stance
from stemreview.scorer.answers.extraction.number_mentions import (
    date_sought,
    number_mentions,
    number_sought,
    year_sought,
)
from stemreview.scorer.answers.extraction.passages import (
    Narrow,
    data_in,
    find_passage,
    formula_in,
    formulas_in,
    marked_passage,
    text_in,
    whole_in,
)
from stemreview.scorer.answers.extraction.prose import is_empty, moved, outer_sentences, prose_words
from stemreview.scorer.answers.extraction.run_on import end_of_turn
from stemreview.scorer.answers.extraction.values import find_value, nothing
from stemreview.scorer.answers.kinds import Kind, kind_of
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text import dates
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.row import Question, Row

_WIDEST_FIRST = (Kind.CHOICE, Kind.TEXT, Kind.DATA, Kind.MATHS, Kind.DATE, Kind.NUMBER, Kind.YES_NO)
"""Of references that differ in kind, the first here decides, since its answer holds those of the others."""
_SHORTEST_SOLUTION = 100
_LONGEST_SHORT_TEXT = 300
_SEVERAL_PARTS = pattern(r"[,;] |\band\b")


def reference_after_reasoning(text: str) -> slice:
    found = reasoning.after_reasoning(text)
    return slice(0, len(text)) if isinstance(found, NoAnswer) else found


def after_reasoning(text: str, row: Row) -> slice | NoAnswer:
    return reasoning.after_reasoning(text)


def before_run_on(text: str, row: Row) -> slice | NoAnswer:
    return slice(0, end_of_turn(text, row.question.text))


def reference_answer(text: str) -> slice:
    """The answer of a worked solution. Any other reference stays whole."""
    whole = slice(0, len(text))
    if len(text) < 6 or (len(text) < _SHORTEST_SOLUTION and "\n" not in text and not _may_be_marked(text)):
        return whole
    found = marked_passage(text, text_in)
    if not isinstance(found, slice):
        found = _worked_result(text)
    return whole if found is None or is_empty(found) else found


def _may_be_marked(text: str) -> bool:
    """A short reference such as "The Answer Is Blowing" is its own answer."""
    return any(mark in text for mark in ("box", "####", "<", "nswer:", "answer is", "ANSWER:", "答", "故选"))


def _worked_result(text: str) -> slice | None:
    """The number with which a calculation ends, as in "So she pays $12." """
    parts = outer_sentences(text, slice(0, len(text)))
    if len(parts) < 2 or not any(character.isdigit() for character in text[: parts[-1].start][-2000:]):
        return None
    last = text[parts[-1]]
    if not stance.CONCLUDES.match(last) and not ("=" in text and prose_words(text[-2000:]) > 8):
        return None
    numbers = list(number_mentions(last))
    if not numbers or prose_words(last[numbers[-1].stop :]) > 3:
        return None
    if not stance.CONCLUDES.match(last) and not last[: numbers[-1].start].rstrip(" $").endswith("="):
        return None
    found = find_value(last, number_sought(""))
    return moved(found, parts[-1].start) if isinstance(found, slice) else None


def final_answer(text: str, row: Row) -> slice | NoAnswer:
    if not text.strip():
        return NoAnswer("The response is empty")
    found = _finder(tuple(map(row.question.meant_by, row.references)), row.question)(text)
    if isinstance(found, slice) and is_empty(found):
        return NoAnswer("The response gives no answer")
    return found


def _narrow_for(kind: Kind, answers: list[str]) -> Narrow:
    if kind is Kind.DATA:
        return data_in
    if kind is Kind.MATHS:
        return formulas_in if any(map(_SEVERAL_PARTS.search, answers)) else formula_in
    return whole_in if any(len(answer) > _LONGEST_SHORT_TEXT for answer in answers) else text_in


def _letters_or_text(text: str, question: Question) -> slice | NoAnswer:
    found = find_value(text, choices.sought(question))
    return find_passage(text, question.text, text_in) if found == nothing("choice") else found


@lru_cache(maxsize=1024)
def _finder(references: tuple[str, ...], question: Question) -> Callable[[str], slice | NoAnswer]:
    answers = [reference[reference_after_reasoning(reference)] for reference in references]
    answers = [reference[reference_answer(reference)] for reference in answers]
    kind = min((kind_of(answer, question) for answer in answers), key=_WIDEST_FIRST.index, default=Kind.TEXT)
    match kind:
        case Kind.CHOICE if any(choices.may_be_word(answer, question) for answer in answers):
            return partial(_letters_or_text, question=question)
        case Kind.CHOICE:
            return partial(find_value, sought=choices.sought(question))
        case Kind.YES_NO:
            return partial(find_value, sought=yes_no.sought(question.text))
        case Kind.DATE:
            return partial(find_value, sought=date_sought(question.text))
        case Kind.NUMBER if all(map(dates.is_year, answers)):
            return partial(find_value, sought=year_sought(question.text))
        case Kind.NUMBER:
            return partial(find_value, sought=number_sought(question.text))
    may_abstain = kind is Kind.TEXT and any(map(stance.abstains, answers))
    return partial(
        find_passage, question=question.text, narrow=_narrow_for(kind, answers), may_abstain=may_abstain
    )
