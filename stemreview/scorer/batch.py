"""The pass rule. Every outcome in the program is decided here, whether for one row or for a million.

A row passes when any reading of its prediction matches any of its references, once the stages have run on
both. A row with no prediction or no reference fails, and so does one whose response could not be parsed.
Under the rule `recorded`, an outcome that a tool wrote down replaces all of this.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import compress, count, filterfalse, groupby, product, repeat
from typing import NamedTuple, TypeAlias, cast

from stemreview.scorer.bulk import Normalizer, normalizer
from stemreview.scorer.extractors import strip_label
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.levenshtein import relative_distance
from stemreview.scorer.risks.transcripts import may_join_words
from stemreview.scorer.row import NO_QUESTION, Question, Row, Side, Texts, as_tuple
from stemreview.scorer.rules import Rule
from stemreview.scorer.stage import Stage, StageError

BATCH_ROWS = 250
"""A batch of this size is scored about as fast as a larger one, and takes only a millisecond or two."""

Runner: TypeAlias = Callable[[Normalizer, list[str]], list[str]]
"""Calls a normalizer on texts. A caller that scores the same texts again passes one that remembers."""


class Memo:
    """A `Runner` that normalizes each distinct text once. It never forgets, so do not keep it for long."""

    def __init__(self) -> None:
        self._results: defaultdict[Normalizer, dict[str, str]] = defaultdict(dict)

    def __call__(self, normalize: Normalizer, texts: list[str]) -> list[str]:
        known = self._results[normalize]
        new = list(dict.fromkeys(filterfalse(known.__contains__, texts) if known else texts))
        try:
            results = normalize(new) if new else []
        except StageError as error:
            error.index = texts.index(new[error.index])
            raise
        known.update(zip(new, results, strict=True))
        return results if len(new) == len(texts) else list(map(known.__getitem__, texts))


class Alternative(NamedTuple):
    """A further text of a row: another reference, or a reading of the prediction that keeps a label."""

    row: int
    skipped: tuple[str, ...] = ()


class Column(NamedTuple):
    """One side's texts: one for each row, and after those one for each alternative."""

    side: Side
    texts: list[str]
    alternatives: tuple[Alternative, ...] = ()


class Comparison(NamedTuple):
    """A row's outcome, with the raw reference that matched or came closest. A missing text is "".

    `skipped` names the stages that left their label in place, because the texts agree better with it.
    `judgement` is from a rule that gives its own reasons.
    """

    passed: bool
    reference: str
    normal_reference: str
    normal_prediction: str
    skipped: tuple[str, ...] = ()
    judgement: Judgement | None = None

    @property
    def judged_cause(self) -> Cause | None:
        """The cause that the rule gave, where it compared values and not characters."""
        return self.judgement.cause if self.judgement else None


class Batch:
    """Rows as parallel columns. `unparsed` holds the indexes of the rows that could not be parsed.

    `question` gives the question at an index. It is called only for the stages and rules that read it.
    `recorded` has a tool's outcome for each row, or is empty.
    """

    __slots__ = (
        "_given", "failing", "fields", "items", "predictions", "question", "recorded", "references",
        "responses", "without_reference",
    )  # fmt: skip

    def __init__(
        self,
        references: Sequence[Texts],
        predictions: Sequence[str | None],
        items: Sequence[str],
        fields: Sequence[str],
        unparsed: Collection[int] = (),
        question: Callable[[int], Question] = lambda _: NO_QUESTION,
        recorded: Sequence[bool | None] = (),
    ) -> None:
        self._given, self.question, self.recorded = references, question, recorded
        self.items, self.fields, self.responses = items, fields, predictions
        self.failing = set(unparsed)
        """The rows that fail under any pipeline."""
        texts = list(predictions)
        for row in compress(count(), map(operator.is_, predictions, repeat(None))):
            texts[row] = ""
            self.failing.add(row)
        self.predictions = Column("prediction", cast("list[str]", texts))
        self.without_reference: set[int] = set()
        self.references = self._flatten(references)
        self.failing |= self.without_reference

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Batch":
        return cls(
            [row.references for row in rows],
            [row.prediction for row in rows],
            [row.item for row in rows],
            [row.field for row in rows],
            [index for index, row in enumerate(rows) if row.unparsed],
            lambda index: rows[index].question,
            [row.recorded for row in rows],
        )

    def __len__(self) -> int:
        return len(self.items)

    def row(self, index: int) -> Row:
        references, response = as_tuple(self._given[index]), self.responses[index]
        item, field, recorded = self.items[index], self.fields[index], self.recorded
        outcome = recorded[index] if recorded else None
        return Row(references, response, item, field, question=self.question(index), recorded=outcome)

    def _flatten(self, references: Sequence[Texts]) -> Column:
        texts = cast("list[str]", list(references))
        alternatives = []
        for row in compress(count(), map(isinstance, references, repeat(tuple))):
            texts[row], *others = as_tuple(references[row]) or [""]
            texts += others
            alternatives += [Alternative(row)] * len(others)
            if not references[row]:
                self.without_reference.add(row)
        return Column("reference", texts, tuple(alternatives))

    def compare(self, stages: tuple[Stage, ...], rule: Rule, run: Runner = operator.call) -> "Comparisons":
        references = self.normalize(self.references, stages, run)
        return Comparisons(self, rule, references, self.normalize(self.predictions, stages, run))

    def normalize(self, column: Column, stages: tuple[Stage, ...], run: Runner = operator.call) -> Column:
        for step in _plan(stages, column.side):
            if isinstance(step, Stage):
                column = self._remove_labels(column, step) if step.label else self._find_answers(column, step)
                continue
            try:
                column = Column(column.side, run(step, column.texts), column.alternatives)
            except StageError as error:
                error.index, error.side = self.rows_of(column)[error.index], column.side
                item = self.items[error.index]
                error.place = f"the {column.side} of item {item}" if item else f"the {column.side}"
                raise
        return column

    def rows_of(self, column: Column) -> list[int]:
        return [*range(len(self)), *(alternative.row for alternative in column.alternatives)]

    def _find_answers(self, column: Column, stage: Stage) -> Column:
        rows = map(self.row, self.rows_of(column))
        texts = [text[stage.span(text, row)] for text, row in zip(column.texts, rows, strict=True)]
        return column._replace(texts=texts)

    def _remove_labels(self, column: Column, stage: Stage) -> Column:
        """Each text loses its label, and stays as an alternative: the `3.` of `3.14` may be no label."""
        rows, labels = self.rows_of(column), self.items if stage.label == "item" else self.fields
        stripped = list(map(strip_label, column.texts, map(labels.__getitem__, rows)))
        changed = list(compress(count(), map(operator.ne, stripped, column.texts)))
        kept = [Alternative(rows[at], (*_skipped(column, at), stage.name)) for at in changed]
        texts = [*stripped, *map(column.texts.__getitem__, changed)]
        return Column(column.side, texts, (*column.alternatives, *kept))


@lru_cache(maxsize=512)
def _plan(stages: tuple[Stage, ...], side: Side) -> list[Stage | Normalizer]:
    """The stages that need the rows, and a normalizer for each run of other stages."""
    plan: list[Stage | Normalizer] = []
    acting = (stage for stage in stages if stage.acts_on(side))
    for needs_row, run in groupby(acting, lambda stage: stage.needs_row and side == "prediction"):
        members = tuple(run)
        plan += members if needs_row else [normalizer(members)]
    return plan


def _skipped(column: Column, at: int) -> tuple[str, ...]:
    rows = len(column.texts) - len(column.alternatives)
    return column.alternatives[at - rows].skipped if at >= rows else ()


class Comparisons:
    """The outcome of each row of a batch, in `passed`. Indexing gives the texts behind an outcome."""

    __slots__ = (
        "__weakref__", "_alternatives", "_judgements", "_predictions", "_references", "_rule", "batch",
        "passed",
    )  # fmt: skip

    def __init__(self, batch: Batch, rule: Rule, references: Column, predictions: Column) -> None:
        self.batch, self._rule, self._references, self._predictions = batch, rule, references, predictions
        size = len(batch.items)
        self._judgements: dict[tuple[int, int], Judgement] = {}
        if rule.judge or rule.fallback:
            self.passed = bytearray(self._matches(row, (row, row)) for row in range(size))
        else:
            self.passed = bytearray(map(rule.matches, references.texts[:size], predictions.texts))
        # For each row that has alternatives: where its references and its readings stand in their columns.
        self._alternatives: dict[int, tuple[list[int], list[int]]] = {}
        for side, column in enumerate((references, predictions)):
            for at, (row, _) in enumerate(column.alternatives, size):
                self._alternatives.setdefault(row, ([row], [row]))[side].append(at)
        for row, places in self._alternatives.items():
            self.passed[row] = self.passed[row] or any(map(self._matches, repeat(row), product(*places)))
        for row in batch.failing:
            self.passed[row] = False
        for row, outcome in enumerate(batch.recorded if rule.is_recorded else ()):
            if outcome is not None:
                self.passed[row] = outcome

    def _judgement(self, row: int, pair: tuple[int, int]) -> Judgement | None:
        rule, recorded = self._rule, self.batch.recorded
        if rule.fallback and not (recorded and recorded[row] is not None):
            rule = rule.fallback
        if rule.judge and pair not in self._judgements:
            question, raw = self.batch.question(row), self.batch.references.texts[pair[0]]
            reference = dict(question.meanings).get(raw, self._references.texts[pair[0]])
            self._judgements[pair] = rule.judge(reference, self._predictions.texts[pair[1]], question)
        return self._judgements.get(pair)

    def _matches(self, row: int, pair: tuple[int, int]) -> bool:
        if judgement := self._judgement(row, pair):
            return judgement.passed
        return self._rule.matches(self._references.texts[pair[0]], self._predictions.texts[pair[1]])

    def __getitem__(self, row: int) -> Comparison:
        """The best of several pairs is a match, then one beyond doubt, then the nearest.

        A tie goes to a reference that is equal raw, and then to a match that needs no words joined.
        """
        pairs = list(product(*self._alternatives.get(row, ([row], [row]))))
        if len(pairs) == 1:
            return self._comparison(row, *pairs[0])
        response = self.batch.responses[row]
        matching = [pair for pair in pairs if self.passed[row] and self._matches(row, pair)]
        return min(
            (self._comparison(row, *pair) for pair in matching or pairs),
            key=lambda found: (
                bool(found.judgement and found.judgement.doubt),
                relative_distance(found.normal_reference, found.normal_prediction),
                found.reference != response,
                found.passed and may_join_words(found.reference, response or ""),
            ),
        )

    def _comparison(self, row: int, reference_at: int, prediction_at: int) -> Comparison:
        batch = self.batch
        return Comparison(
            bool(self.passed[row]),
            batch.references.texts[reference_at],
            "" if row in batch.without_reference else self._references.texts[reference_at],
            "" if batch.responses[row] is None else self._predictions.texts[prediction_at],
            _skipped(self._predictions, prediction_at),
            self._judgement(row, (reference_at, prediction_at)),
        )

    def closest(self, index: int) -> tuple[Row, Comparison]:
        """The row, and the comparison with its closest reference."""
        return self.batch.row(index), self[index]

    def columns(self) -> tuple[list[str], list[str], list[str]]:
        """The `reference`, `normal_reference` and `normal_prediction` of all rows at once."""
        size = len(self.passed)
        references, normal_references, normal_predictions = (
            column.texts[:size] for column in (self.batch.references, self._references, self._predictions)
        )
        for row in self.irregular_rows:
            references[row], normal_references[row], normal_predictions[row] = self[row][1:4]
        return references, normal_references, normal_predictions

    @property
    def irregular_rows(self) -> set[int]:
        """The rows that are not simply one prediction against one reference."""
        return self._alternatives.keys() | self.batch.failing
