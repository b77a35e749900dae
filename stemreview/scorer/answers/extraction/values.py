"""The answer of a response to a question that asks for one value: a number, a date, a choice, yes or no."""

from itertools import islice

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.boxes import Boxes, last_boxes
from stemreview.scorer.answers.extraction.conclusion import conclude, listed_options, rival
from stemreview.scorer.answers.extraction.marks import Mark, last_tagged, marks_from_end
from stemreview.scorer.answers.extraction.picking import Sought, hedge, pick
from stemreview.scorer.answers.extraction.prose import LONGEST_SENTENCE, moved, prose_words, sentences, tight
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import NoAnswer

_BEFORE_RESULT = pattern(r"(?:A: |(?:[-\d\s.+*×÷/^(){}]|\\(?:times|cdot|div|d?frac))++[=≈])++")
_MOST_MARKS = 12
_MOST_WORDS_IN_VALUE = 4


def find_value(text: str, sought: Sought) -> slice | NoAnswer:
    tagged = last_tagged(text)
    span = tagged or slice(0, len(text))
    bare = tight(text, span.start, span.stop)
    boxes = last_boxes(text, span)
    words = prose_words(text[bare]) if bare.stop - bare.start < 300 else None
    found: slice | NoAnswer | None
    if boxes:
        found = _boxed(text, span, boxes, sought)
    elif words == 0 and "\n" not in text[bare]:
        working = None if sought.may_be_several else _BEFORE_RESULT.match(text, bare.start, bare.stop)
        result = slice(working.end(), bare.stop) if working else bare
        found = _announced(text, span, sought) or result
    else:
        found = _announced(text, span, sought) or conclude(text, span, sought)
    if isinstance(found, slice):
        another = rival(text, found, span.stop, sought) if span.stop - found.stop > 8 else None
        return another or tight(text, found.start, found.stop)
    if found is None and stance.is_cut_off(text[span]):
        return stance.CUT_OFF
    # The match rule knows more spellings than prose is searched for, and says why a value is wrong.
    if found is None and words is not None and (tagged or words <= _MOST_WORDS_IN_VALUE):
        return bare
    return found or nothing(sought.noun)


def nothing(noun: str) -> NoAnswer:
    return NoAnswer(f"The response gives no {noun}")


def _boxed(text: str, span: slice, boxes: Boxes, sought: Sought) -> slice | NoAnswer:
    last = boxes.members[-1]
    if span.stop - last.whole.stop > 8:
        rest = slice(last.whole.stop, span.stop)
        for mark in islice(marks_from_end(text, rest), _MOST_MARKS):
            if mark.is_final and (found := _after_mark(text, mark, span.stop, sought, must_lead=True)):
                return found
        if found := _second_thoughts(text, rest, sought):
            return found
    values = [text[box.inside] for box in boxes.members]
    if all(sought.same(value, values[-1]) for value in values[:-1]):
        return last.inside
    return hedge(values) if boxes.either else slice(boxes.members[0].whole.start, last.whole.stop)


def _announced(text: str, span: slice, sought: Sought) -> slice | NoAnswer | None:
    """The value after the last phrase that announces one. "This answer is close to 5" announces none."""
    marks = []
    for mark in islice(marks_from_end(text, span), _MOST_MARKS):
        marks.append(mark)
        found = _after_mark(text, mark, span.stop, sought, must_lead=True)
        if found is None and mark.is_label and (mark.is_final or span.stop - mark.stop < 300):
            found = conclude(text, slice(mark.stop, span.stop), sought)
        if isinstance(found, slice):
            return _second_thoughts(text, slice(found.stop, span.stop), sought) or found
        if found:
            return found
    for mark in marks:
        if not mark.is_label and isinstance(found := _after_mark(text, mark, span.stop, sought), slice):
            return found
    return None


def _after_mark(
    text: str, mark: Mark, stop: int, sought: Sought, must_lead: bool = False
) -> slice | NoAnswer | None:
    block = slice(mark.stop, min(stop, mark.stop + LONGEST_SENTENCE))
    first = next(sentences(text, block.start, block.stop), None)
    if first is None:
        return None
    statement = text[first]
    may_list = sought.may_be_several and "\n" in text[mark.start : mark.stop]
    if may_list and (listed := listed_options(text, block)):
        return listed
    found = pick(statement, sought, announced=True)
    if found is None or (must_lead and not found.leads):
        declines = stance.ABSTENTION.match(statement) or stance.REFUSAL.match(statement)
        return stance.REFUSES if declines else None
    if mark.is_key and isinstance(found.found, slice):
        return moved(found.found, first.start)
    if statement.endswith(("?", "？")):
        return None
    # "Answer:" may open a worked solution whose first line happens to start with a number.
    if mark.is_label and not mark.is_final and _goes_on_working(text, first, stop, sought):
        return conclude(text, slice(mark.stop, stop), sought)
    return found.found if isinstance(found.found, NoAnswer) else moved(found.found, first.start)


def _goes_on_working(text: str, first: slice, stop: int, sought: Sought) -> bool:
    is_sentence = "=" in text[first] or prose_words(text[first]) > _MOST_WORDS_IN_VALUE
    return is_sentence and not sought.may_be_several and stop - first.stop > 8


def _second_thoughts(text: str, rest: slice, sought: Sought) -> slice | NoAnswer | None:
    """What replaces an answer that the rest of the response takes back."""
    start = stance.retraction(text, rest.start, rest.stop)
    if start is None:
        return None
    span = slice(start, rest.stop)
    for mark in islice(marks_from_end(text, span), _MOST_MARKS):
        if found := _after_mark(text, mark, span.stop, sought, must_lead=True):
            return found
    return conclude(text, span, sought) or (stance.TAKEN_BACK if stance.admits_error(text, start) else None)
