"""The answer of a response to a question that asks for text, a formula or data."""

from collections.abc import Callable
from itertools import islice, pairwise
from typing import TypeAlias

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.boxes import last_boxes
from stemreview.scorer.answers.extraction.marks import Mark, last_tagged, marks_from_end
from stemreview.scorer.answers.extraction.prose import (
    LONGEST_SENTENCE,
    MATHS,
    echo,
    moved,
    outer_sentences,
    prose_words,
    sentences,
    tight,
)
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text import structured
from stemreview.scorer.judgement import NoAnswer

Narrow: TypeAlias = Callable[[str, slice, bool], slice]
"""Takes the text, a passage of it and whether a phrase announced it, and gives the answer in the passage."""

SHORT_PARAGRAPH = 1000
_MOST_MARKS = 12
_LONGEST_BLOCK = 50_000
_MATHS = pattern(MATHS)
_BETWEEN_FORMULAS = pattern(r"(?:[\s,;*，、]|and|or|for(?: all)?|where|和|或)*")
_COPULA = pattern(
    r"(?i)\b(?:is|are|be|equals|get|gives|obtain|(?:equal|simplifies|reduces) to)\b:?|:(?!\d)|[：为是得]"
)
_CUE = pattern(r"(?:Therefore|Thus|Hence|So),? ")
_EARLIER_PART = pattern(r"(?:\bis|\bare|[:=]) [^,;]{0,30}\d[^,;]{0,30}(?:[,;]| and )")
_REASON = pattern(r"(?i),? \(?(?:because|since|which|as (?:the|it|this|we|shown))\b|[，,]?因为")
_COMMENTS = pattern(
    r"(?i)(?:not\b|based|correct|right\W*$|consistent|reasonable|valid\b|that it depends"
    r"|(?:\w+ed|found|drawn) (?:by|in|from|on)\b)"
)
_ITEM = pattern(r"\s*(?:[-*•]|\(?(?:\d{1,2}|[a-h])[.)]) ")
_JSON_VALUE = pattern(r""" *(?:"((?:[^"\\]|\\.)*+)"|'([^']*)'|([^,{}\[\n]+))""")
_SETS_OUT = pattern(r"(?i)\W*(?:to \w+ .*\bwe\b|let|we need|step 1)|.*step.by.step")
_LEAD_IN = pattern(r"[^\n]*[:：][* ]*\n\s*")
_ALTERNATIVE = pattern(r",? \(?(?:or|and)\b")
_BOLD = pattern(r"\*\*([^*\n]{1,80})\*\*(?<!:\*\*)(?!:)")


def find_passage(text: str, question: str, narrow: Narrow, may_abstain: bool = False) -> slice | NoAnswer:
    """With `may_abstain`, "it cannot be determined" is an answer like any other."""
    found = marked_passage(text, narrow)
    if isinstance(found, NoAnswer):
        return found
    if not may_abstain and _only_refuses(text, found or slice(0, len(text))):
        return stance.REFUSES
    if found:
        return found
    is_maths = narrow in (formula_in, formulas_in)
    is_working = len(text) > SHORT_PARAGRAPH or (is_maths and prose_words(text) > 4)
    if is_working and narrow is not data_in and stance.is_cut_off(text):
        opening = _opening(text, question)
        return tight(text, opening.start, opening.stop) if opening else stance.CUT_OFF
    span = slice(0, len(text))
    if narrow is text_in and (len(text) > SHORT_PARAGRAPH or _works_step_by_step(text)):
        span = _concluding_paragraph(text, question)
    found = narrow(text, span, False)
    if is_maths and stance.NEGATES.search(text[max(0, found.start - 40) : found.start]):
        return stance.only_rules_out(text[found])
    return tight(text, found.start, found.stop)


def marked_passage(text: str, narrow: Narrow) -> slice | NoAnswer | None:
    """What tags, a box or a phrase such as "the answer is" set apart."""
    tagged = last_tagged(text)
    span = tagged or slice(0, len(text))
    found = None
    if boxes := last_boxes(text, span):
        first, last = boxes.members[0], boxes.members[-1]
        found = last.inside if first is last else slice(first.whole.start, last.whole.stop)
        after = last.whole.stop
    elif tagged:
        return tight(text, tagged.start, tagged.stop)
    elif found := _announced(text, span, narrow):
        after = found.stop
    if found is None:
        return None
    if (start := stance.retraction(text, after, span.stop)) is not None:
        rest = slice(start, span.stop)
        if corrected := _announced(text, rest, narrow):
            found = corrected
        elif stance.admits_error(text, start):
            if len(outer_sentences(text, rest)) < 2 and not _COPULA.search(text, start + 20, span.stop):
                return stance.TAKEN_BACK
            found = narrow(text, rest, False)
    return tight(text, found.start, found.stop)


def _announced(text: str, span: slice, narrow: Narrow) -> slice | None:
    for mark in islice(marks_from_end(text, span), _MOST_MARKS):
        if mark.is_key:
            value = _JSON_VALUE.match(text, mark.stop, span.stop)
            if value and narrow is not data_in:
                return slice(*value.span(value.lastindex or 0))
            continue
        statement = _statement(text, mark, span.stop)
        refers_back = text[max(0, mark.start - 6) : mark.start].lower().endswith(("this ", "these ", "that "))
        comments = not mark.is_label and (refers_back or _COMMENTS.match(text, mark.stop))
        # A label at the top may stand over the whole working.
        is_heading = mark.is_label and not mark.is_final and stance.PLANS.match(text, mark.stop)
        if statement and not comments and not (is_heading and span.stop - statement.stop > 100):
            return narrow(text, statement, True)
    return None


def _statement(text: str, mark: Mark, stop: int) -> slice | None:
    """What follows a mark: a sentence, or after a label its line or block, with any list that it opens."""
    if text.startswith("```", mark.stop):
        end = text.find("```", mark.stop + 3, stop)
        return slice(mark.stop, stop if end < 0 else end + 3)
    block = text[mark.stop : min(stop, mark.stop + _LONGEST_BLOCK)]
    data = structured.find(block) if block.startswith(("{", "[")) else None
    if data and data.start == 0 and "\n" in text[moved(data, mark.stop)]:
        return moved(data, mark.stop)
    parts = list(sentences(text, mark.stop, min(stop, mark.stop + LONGEST_SENTENCE)))
    heads_block = mark.is_final and "\n" in text[mark.start : mark.stop]
    is_list = bool(_ITEM.match(text, mark.stop)) and text[mark.stop - 1].isspace()
    for part, following in pairwise(parts):
        said, gap = text[mark.stop : part.stop], text[part.stop : following.start]
        is_terse = "\n" not in gap and said.count(" ") < 4
        is_item = bool(_ITEM.match(gap))
        goes_on = (mark.is_label and not is_terse and gap.count("\n") <= heads_block) or (is_list and is_item)
        if not goes_on and not said.rstrip("*").endswith((":", "：", ",")):
            return slice(mark.stop, part.stop)
        is_list = is_list or is_item
    return slice(mark.stop, parts[-1].stop) if parts else None


def text_in(text: str, span: slice, announced: bool) -> slice:
    lead_in = _LEAD_IN.match(text, span.start, span.stop) if announced else None
    if lead_in and lead_in.end() < span.stop:
        span = slice(lead_in.end(), span.stop)
    bold = _BOLD.match(text, span.start, span.stop) if announced else None
    if bold and not _BOLD.search(text, bold.end(), span.stop) and not _ALTERNATIVE.match(text, bold.end()):
        return slice(*bold.span(1))
    return span


def data_in(text: str, span: slice, announced: bool) -> slice:
    found = structured.find(text[span])
    if found:
        return moved(found, span.start)
    return span if announced or span.stop - span.start < SHORT_PARAGRAPH else _concluding_paragraph(text, "")


def formula_in(text: str, span: slice, announced: bool) -> slice:
    """The last formula that the passage states, with any that are listed beside it."""
    passage = text[span]
    # A pair of numbers counts as maths, and may yet be answered in JSON.
    if "```json" in passage and (data := structured.find(passage)):
        return moved(data, span.start)
    is_one_line = len(passage) < SHORT_PARAGRAPH and "\n" not in passage.strip()
    if is_one_line and prose_words(passage) < 2 and not _REASON.search(passage):
        cue = _CUE.match(text, span.start, span.stop)
        return slice(cue.end(), span.stop) if cue else span
    parts = [part for part in outer_sentences(text, span) if not stance.COURTESY.match(text[part])]
    if not prose_words(passage[-SHORT_PARAGRAPH:]) and ("\\begin" in passage or announced):
        return span
    if announced and len(parts) > 2 and _ITEM.search(passage):
        return span
    stating = [part for part in parts if not stance.ASIDE.match(text[part])] or parts
    concluding = [part for part in stating[-3:] if stance.CONCLUDES.match(text[part])]
    for part in stating if announced else [*concluding[-1:], *reversed(stating[-6:])]:
        if not text[part].rstrip("*").endswith(":") and (found := _formula(text[part], announced)):
            return moved(found, part.start)
    return span


def formulas_in(text: str, span: slice, announced: bool) -> slice:
    """For an answer of several parts. "The mean is 4 and the mode is 5" stays whole."""
    found = formula_in(text, span, announced)
    for part in outer_sentences(text, span):
        if part.start <= found.start < part.stop and _EARLIER_PART.search(text, part.start, found.start):
            return slice(part.start, found.stop)
    return found


def whole_in(text: str, span: slice, announced: bool) -> slice:
    """For a reference that is a paragraph itself, which no one sentence answers."""
    return span


def _formula(sentence: str, announced: bool) -> slice | None:
    reason = _REASON.search(sentence, 1)
    stop = reason.start() if reason else len(sentence)
    runs: list[slice] = []
    for found in _MATHS.finditer(sentence, 0, stop):
        joins = runs and _BETWEEN_FORMULAS.fullmatch(sentence, runs[-1].stop, found.start())
        runs.append(slice(runs.pop().start if joins else found.start(), found.end()))
    copulas = [
        found.end()
        for found in _COPULA.finditer(sentence, 0, stop)
        if not any(run.start < found.end() <= run.stop for run in runs)
        and prose_words(sentence[: found.end()])
    ]
    opens = announced and not prose_words(sentence[: runs[0].start if runs else 3])
    start = 0 if opens or not copulas else copulas[-1]
    if later := [run for run in runs if run.start >= start]:
        return later[0 if start or opens else -1]
    if not start and (cue := stance.CONCLUDES.match(sentence)):
        start = cue.end() + sentence.startswith((",", "，"), cue.end())
    has_formula = any(character.isdigit() or character in "\\=^+/<>π√" for character in sentence[start:stop])
    return slice(start, stop) if has_formula or (announced and start < stop) else (runs[-1] if runs else None)


def _works_step_by_step(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    return len(lines) > 3 and bool(_SETS_OUT.match(lines[0]) or stance.CONCLUDES.match(lines[-1]))


def _only_refuses(text: str, span: slice) -> bool:
    """Whether a refusal is the last word, with nothing offered before it or after it."""
    if not stance.REFUSAL.search(text[span][-SHORT_PARAGRAPH:]):
        return False
    said = [text[part] for part in outer_sentences(text, span) if not stance.COURTESY.match(text[part])]
    refusals = [stance.REFUSAL.search(sentence) for sentence in said]
    if said and refusals[-1] and stance.CONCLUDES.match(said[-1]):
        return True
    return all(found and " but " not in found.string[found.end() :] for found in refusals)


def _opening(text: str, question: str) -> slice | None:
    """The first paragraph, if it answers the question and does not only set out to."""
    start = len(text) - len(text.lstrip())
    end = text.find("\n\n", start, start + SHORT_PARAGRAPH)
    first = next(sentences(text, start, start + SHORT_PARAGRAPH), None)
    if first is None or stance.PLANS.match(text[first]) or text[first].endswith((":", "?")):
        return None
    if echo(text[first], question) < 0.5 and not _BOLD.search(text[first]):
        return None
    return first if end < 0 else slice(start, end)


def _concluding_paragraph(text: str, question: str) -> slice:
    """A worked answer ends with its conclusion, and a plain reply opens with it."""
    parts = [
        part
        for part in outer_sentences(text, slice(0, len(text)))
        if not stance.COURTESY.match(text[part]) and not stance.ASIDE.match(text[part])
    ]
    if not parts:
        return slice(max(0, len(text) - SHORT_PARAGRAPH), len(text))
    last = parts[-1]
    if len(parts) > 1 and text[parts[-2]].rstrip("*").endswith((":", "：")):
        return last
    if concluding := [part for part in parts[-4:] if stance.CONCLUDES.match(text[part])]:
        return slice(concluding[-1].start, last.stop)
    if prose_words(text[last]) > 4 and (opening := _opening(text, question)):
        return opening
    paragraph = text.rfind("\n\n", max(0, last.stop - SHORT_PARAGRAPH), last.start)
    return slice(paragraph if paragraph >= 0 else last.start, last.stop)
