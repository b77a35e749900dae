"""Word errors: the one alignment behind the word error rate, the diff by word and the confusions."""

import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Editops

from stemreview.scorer.batch import Comparison, Comparisons, Runner
from stemreview.scorer.levenshtein import changed_runs, word_operations
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.stage import Stage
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
    compared, stages = compared or pipeline.compare(row), _stages_to_run(pipeline)
    texts = compared.normal_reference, compared.normal_prediction
    if stages is not None:
        texts = follow(stages, [(row, compared)])[0][-1][1:3]
    reference, prediction = map(str.split, texts)
    operations = word_operations(reference, prediction)
    changes = [WordChange(*sides) for sides in changed_runs(operations.as_opcodes())]
    return WordAlignment(reference, prediction, changes, _tally(operations))


def _count_pair(reference: str, prediction: str) -> WordEdits:
    words = reference.split()
    if reference == prediction or words == (given := prediction.split()):
        return _without_errors(len(words))
    return _tally(word_operations(words, given))


def count_word_edits(
    pipeline: Pipeline, compared: Comparisons, run: Runner = operator.call
) -> list[WordEdits]:
    """For each row of a batch, the `edits` that `align_words` gives."""
    batch, stages = compared.batch, _stages_to_run(pipeline)
    if stages is None:
        _, references, predictions = compared.columns()
    else:
        columns = (batch.normalize(column, stages, run) for column in (batch.references, batch.predictions))
        references, predictions = (column.texts[: len(batch)] for column in columns)
        rows = list(compared.irregular_rows)
        for row, steps in zip(rows, follow(stages, list(map(compared.closest, rows))), strict=True):
            _, references[row], predictions[row] = steps[-1]
    return list(map(_count_pair, references, predictions))


def _stages_to_run(pipeline: Pipeline) -> tuple[Stage, ...] | None:
    """None where the compared texts have their words. Splitting does the work of a last `collapse`."""
    if pipeline.word_stages == pipeline.running:
        return None
    return pipeline.word_stages[:-1] if pipeline.running[-1].for_words else pipeline.word_stages


@lru_cache(maxsize=256)
def _without_errors(words: int) -> WordEdits:
    """Most rows have none, and finding a named tuple is several times as quick as making one."""
    return WordEdits(reference_words=words)


def _tally(operations: Editops) -> WordEdits:
    """From the matches, which are few where a long response has thousands of insertions."""
    matched, errors = sum(block.size for block in operations.as_matching_blocks()), len(operations)
    insertions = errors - (operations.src_len - matched)
    deletions = errors - (operations.dest_len - matched)
    return WordEdits(errors - deletions - insertions, deletions, insertions, operations.src_len)
