"""The three stages that find an answer. Each has one function for references and one for responses."""

import re

from stemreview.scorer.extractors import last_box
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.row import Row

_PHRASE = re.compile(
    r"(?is).*(?:answer(?: is\b:?|\**:)|答案[是为：:]+|故选|(?<!#)####(?= *[-$\d]))[\s*]*([^\n]+)"
)


def reference_after_reasoning(text: str) -> slice:
    return slice(text.rfind("</think>") + 8 if "</think>" in text else 0, len(text))


def after_reasoning(text: str, row: Row) -> slice | NoAnswer:
    if text.rfind("<think>") > text.rfind("</think>"):
        return NoAnswer("The response ends inside its reasoning")
    return reference_after_reasoning(text)


def before_run_on(text: str, row: Row) -> slice | NoAnswer:
    return slice(0, len(text))


def reference_answer(text: str) -> slice:
    start, stop = 0, len(text)
    closing = text.rfind("</answer>")
    if closing > 0 and (opening := text.rfind("<answer>", 0, closing)) >= 0:
        start, stop = opening + len("<answer>"), closing
    if "\\boxed" in text[start:stop]:
        box = last_box(text[start:stop])
        start, stop = start + box.start, start + box.stop
    elif not start and (phrase := _PHRASE.match(text)):
        start, stop = phrase.span(1)
    kept = text[start:stop]
    return slice(stop - len(kept.lstrip(" \n*")), start + len(kept.rstrip(" \n*.。")))


def final_answer(text: str, row: Row) -> slice | NoAnswer:
    return reference_answer(text)
