"""Word errors: the one alignment behind the word error rate, the diff by word and the confusions."""

import operator
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from stemreview.scorer.batch import Comparison, Comparisons, Runner
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.steps import follow


class WordEdits(NamedTuple):
    """The word errors of one row or of many. A deletion is a reference word that the prediction lacks."""

    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0
    reference_words: int = 0

    @classmethod
    def total(cls, parts: Iterable["WordEdits"]) -> "WordEdits":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float | None:
        """The word error rate. None where the references have no words."""
        return self.errors / self.reference_words if self.reference_words else None


class WordChange(NamedTuple):
    """A run of word errors between words that match, as slices of the two lists of words."""

    reference: slice
    prediction: slice


class WordAlignment(NamedTuple):
    """The normalized words of a row, and where they differ."""

    reference: list[str]
    prediction: list[str]
    changes: list[WordChange]
    edits: WordEdits


def align_words(pipeline: Pipeline, row: Row, compared: Comparison | None = None) -> WordAlignment:
    """The prediction against the reference that the pipeline finds closest."""
    _, *texts = follow(pipeline.word_stages, [(row, compared or pipeline.compare(row))])[0][-1]
    reference, prediction = map(str.split, texts)
    changes = []
    for equal, group in groupby(Levenshtein.opcodes(reference, prediction), lambda step: step.tag == "equal"):
        if not equal:
            run = list(group)
            sides = slice(run[0].src_start, run[-1].src_end), slice(run[0].dest_start, run[-1].dest_end)
            changes.append(WordChange(*sides))
    return WordAlignment(reference, prediction, changes, _count(*texts))


def count_word_edits(
    pipeline: Pipeline, compared: Comparisons, run: Runner = operator.call
) -> list[WordEdits]:
    """For each row of a batch, the `edits` that `align_words` gives."""
    batch, stages = compared.batch, pipeline.word_stages
    if stages == pipeline.running:
        _, references, predictions = compared.columns()
    else:
        columns = (batch.normalize(column, stages, run) for column in (batch.references, batch.predictions))
        references, predictions = (column.texts[: len(batch)] for column in columns)
        rows = list(compared.irregular_rows)
        for row, steps in zip(rows, follow(stages, list(map(compared.closest, rows))), strict=True):
            _, references[row], predictions[row] = steps[-1]
    return list(map(_count, references, predictions))


def _count(reference: str, prediction: str) -> WordEdits:
    words = reference.split()
    if reference == prediction:
        return WordEdits(0, 0, 0, len(words))
    tags = [edit[0] for edit in Levenshtein.editops(words, prediction.split()).as_list()]
    return WordEdits(tags.count("replace"), tags.count("delete"), tags.count("insert"), len(words))
