"""The answer of a response to a question that asks for text, a formula or data."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.boxes import boxed_answer, last_boxes
from stemreview.scorer.answers.extraction.marks import Mark, last_marks, last_tagged
from stemreview.scorer.answers.extraction.narrowing import (
    SHORT_PARAGRAPH,
    data_in,
    formula_in,
    text_in,
    with_earlier_parts,
)
from stemreview.scorer.answers.extraction.prose import (
    LONGEST_SENTENCE,
    overlap,
    prose_words,
    sentences,
    tight,
)
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

_COMMENT = pattern(
    r"(?i)not\b|based|correct|right\W*$|consistent|reasonable|valid\b|\w+ed (?:by|in|from|on)\b"
)
_ITEM = pattern(r"\s*(?:[-*•]|\(?(?:\d{1,2}|[a-h])[.)]) ")
_JSON_VALUE = pattern(r""""((?:[^"\\]|\\.)*+)"|'([^']*)'|([^,{}\[\n]+)""")
_BLOCKS = {"```": "```", "{\n": "\n}", "[\n": "\n]"}
_ANOTHER_GUESS = pattern(r"[.*$ ]{1,6}(?:Or,? (?:maybe|perhaps|possibly)|It (?:could|might) also be) ([^.]+)")
_SETS_OUT = pattern(r"(?i)\W*(?:to \w+ .*\bwe\b|let|we need|step 1)|.*step.by.step")
_STATES = pattern(r"(?i)(?<!that)(?<!this)(?: is|['’]s| be| meant?) |[:是为]|\. \w")


class Wanted(NamedTuple):
    """What is known of the answer, from the question and the kind of its reference."""

    narrow: Callable[[str, slice, bool], slice] = text_in
    """Gives the answer in a passage of the text. It is told whether a phrase announced the passage."""
    question: str = ""
    has_parts: bool = False
    may_abstain: bool = False
    """ "It cannot be determined" is an answer like any other."""


def find_passage(text: str, wanted: Wanted) -> slice | NoAnswer:
    span = slice(0, len(text))
    found = marked_passage(text, wanted)
    if not isinstance(found, NoAnswer) and not wanted.may_abstain and _only_refuses(text, found or span):
        return stance.REFUSES
    if found:
        return found
    is_long, is_maths = len(text) > SHORT_PARAGRAPH, wanted.narrow is formula_in
    is_working = is_long or (is_maths and prose_words(text) > 4)
    if is_working and wanted.narrow is not data_in and stance.is_cut_off(text):
        opening = _opening(text, wanted.question)
        return tight(text, opening) if opening else stance.CUT_OFF
    if wanted.narrow is text_in and (is_long or _works_step_by_step(text)):
        span = _conclusion(text, wanted.question)
    found = _narrowed(text, span, wanted, announced=False)
    if is_maths and stance.NEGATES.search(text, max(0, found.start - 40), found.start):
        return stance.only_rules_out(text[found])
    return _unless_taken_back(text, found, slice(found.start + 1, len(text)), wanted)


def marked_passage(text: str, wanted: Wanted) -> slice | NoAnswer | None:
    """What tags, a box or a phrase such as "the answer is" set apart."""
    tagged = last_tagged(text)
    span = tagged or slice(0, len(text))
    boxes = last_boxes(text, span, wanted.has_parts)
    found = boxed_answer(text, boxes) if boxes else tagged or _announced(text, span, wanted)
    return _unless_taken_back(text, found, slice(found.stop, span.stop), wanted) if found else None


def _unless_taken_back(text: str, found: slice, rest: slice, wanted: Wanted) -> slice | NoAnswer:
    if other := _ANOTHER_GUESS.match(text, found.stop, rest.stop):
        return stance.hedge(text[tight(text, found)], other[1])
    if correction := stance.correction(text, rest.start, rest.stop):
        return tight(text, correction)
    if thoughts := stance.second_thoughts(text, rest.start, rest.stop):
        if corrected := _announced(text, thoughts, wanted):
            found = corrected
        elif stance.admits_error(text, thoughts):
            if not _STATES.search(text, thoughts.start, rest.stop):
                return stance.TAKEN_BACK
            found = wanted.narrow(text, thoughts, False)
    return tight(text, found)


def _announced(text: str, span: slice, wanted: Wanted) -> slice | None:
    for mark in last_marks(text, span):
        if text[mark.start : mark.stop].rstrip().endswith(('":', "':")):
            value = _JSON_VALUE.match(text, mark.stop, span.stop)
            if value and wanted.narrow is not data_in:
                return slice(*value.span(value.lastindex or 0))
            continue
        statement = _statement(text, mark, span.stop)
        if statement and not _announces_nothing(text, mark, span.stop - statement.stop):
            return _narrowed(text, statement, wanted, announced=True)
    return None


def _announces_nothing(text: str, mark: Mark, length_after: int) -> bool:
    """A label may stand over the whole working, and a phrase may only comment: "This answer is exact"."""
    if mark.is_label:
        return not mark.is_final and length_after > 100 and bool(stance.PLANS.match(text, mark.stop))
    return text.endswith(("this ", "This "), 0, mark.start) or bool(_COMMENT.match(text, mark.stop))


def _narrowed(text: str, span: slice, wanted: Wanted, announced: bool) -> slice:
    found = wanted.narrow(text, span, announced)
    return (
        with_earlier_parts(text, span, found) if wanted.has_parts and wanted.narrow is formula_in else found
    )


def _statement(text: str, mark: Mark, stop: int) -> slice | None:
    """What follows a mark: a sentence, or after a label its line or block, with any list that it opens."""
    for opening, closing in _BLOCKS.items():
        if text.startswith(opening, mark.stop):
            end = text.find(closing, mark.stop + len(opening), stop)
            return slice(mark.stop, stop if end < 0 else end + len(closing))
    parts = list(sentences(text, mark.stop, min(stop, mark.stop + LONGEST_SENTENCE)))
    heads_block = mark.is_final and "\n" in text[mark.start : mark.stop]
    for part, following in pairwise(parts):
        said, gap = text[mark.stop : part.stop], text[part.stop : following.start]
        is_terse = "\n" not in gap and said.count(" ") < 4
        label_goes_on = mark.is_label and not is_terse and gap.count("\n") <= heads_block
        list_goes_on = _ITEM.match(gap) and _ITEM.search(text, mark.start, part.stop)
        if not (label_goes_on or list_goes_on or said.rstrip("*").endswith((":", "：", ","))):
            return slice(mark.stop, part.stop)
    return slice(mark.stop, parts[-1].stop) if parts else None


def _only_refuses(text: str, span: slice) -> bool:
    """Whether a refusal is the conclusion, or nothing is offered before it or after it."""
    if not stance.REFUSAL.search(text[span][-SHORT_PARAGRAPH:]):
        return False
    said = [text[part] for part in stance.statements(text, span)]
    refusals = [stance.REFUSAL.search(sentence) for sentence in said]
    if said and refusals[-1] and stance.CONCLUDES.match(said[-1]):
        return True
    return all(found and not stance.CONTRASTS.search(found.string, found.end()) for found in refusals)


def _works_step_by_step(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    return len(lines) > 3 and bool(_SETS_OUT.match(lines[0]) or stance.CONCLUDES.match(lines[-1]))


def _conclusion(text: str, question: str) -> slice:
    """A worked answer ends with its conclusion, and a plain reply opens with it."""
    whole = slice(0, len(text))
    parts = [part for part in stance.statements(text, whole) if not stance.ASIDE.match(text[part])]
    last = parts[-1] if parts else whole
    if len(parts) > 1 and text[parts[-2]].rstrip("*").endswith((":", "：")):
        return last
    if concluding := [part for part in parts[-4:] if stance.CONCLUDES.match(text[part])]:
        return slice(concluding[-1].start, last.stop)
    if prose_words(text[last]) > 4 and (opening := _opening(text, question)):
        return opening
    paragraph = text.rfind("\n\n", max(0, last.stop - SHORT_PARAGRAPH), last.start)
    return slice(paragraph if paragraph >= 0 else last.start, last.stop)


def _opening(text: str, question: str) -> slice | None:
    """The first paragraph, if it answers the question and does not only set out to."""
    start = len(text) - len(text.lstrip())
    first = next(sentences(text, start, start + SHORT_PARAGRAPH), None)
    if first is None or stance.PLANS.match(text[first]) or text[first].endswith((":", "?")):
        return None
    if overlap(text[first], question) < 0.5 and "**" not in text[first].strip("*:"):
        return None
    end = text.find("\n\n", start, start + SHORT_PARAGRAPH)
    return first if end < 0 else slice(start, end)
