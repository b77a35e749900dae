"""The three stages that find an answer. Each has one function for references and one for responses."""

from stemreview.scorer.extractors import last_box
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.row import Row


def reference_after_reasoning(text: str) -> slice:
    return slice(text.rfind("</think>") + 8 if "</think>" in text else 0, len(text))


def after_reasoning(text: str, row: Row) -> slice | NoAnswer:
    if text.rfind("<think>") > text.rfind("</think>"):
        return NoAnswer("The response ends inside its reasoning")
    return reference_after_reasoning(text)


def before_run_on(text: str, row: Row) -> slice | NoAnswer:
    return slice(0, len(text))


def reference_answer(text: str) -> slice:
    return last_box(text)


def final_answer(text: str, row: Row) -> slice | NoAnswer:
    return last_box(text)
