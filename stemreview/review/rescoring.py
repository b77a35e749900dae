"""Scoring rows against corrected references. They are few, so each is scored alone and remembered."""

import json
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from typing import NamedTuple

from stemreview.review.standing import Standing, standing_of
from stemreview.scorer import Pipeline, Row, align_words, without_waiting
from stemreview.store import Statement


class Rescored(NamedTuple):
    """`passed` is the outcome against the correction, or None if no correction is in force."""

    standing: Standing
    passed: bool | None


def with_references(row: Row, references: tuple[str, ...]) -> Row:
    """A tool's recorded outcome is about the references in the file, so it does not carry over."""
    return row._replace(references=references, recorded=None)


def corrected(row: Row, references: tuple[str, ...]) -> Row:
    """Where the references are members of one answer, a list, taking out some of them changes that list."""
    question, kept = row.question, set(row.references) & set(references)
    lists = set(map(question.meant_by, row.references))
    if kept and kept != set(row.references) and len(lists) == 1 and lists.pop().lstrip().startswith("["):
        whole = json.dumps(references, ensure_ascii=False)
        row = row._replace(question=question._replace(meanings=tuple((text, whole) for text in references)))
    return with_references(row, references)


class Rescorer:
    """With `is_deferred`, the main thread gets WouldWaitError for a row that needs a slow library."""

    def __init__(self, pipeline: Pipeline, is_deferred: bool) -> None:
        self._pipeline, self._is_deferred = pipeline, is_deferred
        self._passes = cache(pipeline.passes)
        self.word_edits = cache(lambda row: align_words(pipeline, row).edits)

    @property
    def may_wait(self) -> bool:
        return not self._is_deferred or threading.current_thread() is not threading.main_thread()

    def rescore(self, row: Row, statements: Sequence[Statement]) -> Rescored:
        with nullcontext() if self.may_wait else without_waiting():
            standing = standing_of(statements, lambda added: self._passes(with_references(row, added)))
            correction = standing.correction
            return Rescored(standing, None if correction is None else self._outcome(row, correction))

    def _outcome(self, row: Row, correction: tuple[str, ...]) -> bool:
        """A recorded outcome still decides the file's references, if the correction keeps them all."""
        if self._pipeline.takes_recorded(row) and set(row.references) <= set(correction):
            added = tuple(text for text in correction if text not in row.references)
            return row.recorded or self._passes(with_references(row, added))
        return self._passes(corrected(row, correction))
