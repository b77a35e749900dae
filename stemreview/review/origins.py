"""Telling this data's verdicts from those on other data, where a verdict matches no row.

Unrelated data has the same ids, the same letters for references and even the same file names. So the verdicts
on one contestant of one file are weighed together, by how their texts compare with the rows of the same id.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from stemreview.data import Dataset, Position, row_versions
from stemreview.review.locate import FEW_ROWS, Locator
from stemreview.store import Statement, Subject, Verdict, question_of

_LABEL = re.compile(r"(?i)\W*(\w?|\d\d|yes|no|true|false|positive|negative|neutral)\W*")
_ENOUGH_LABELS = 8


class Evidence(Enum):
    """How a verdict's texts compare with the rows of its id. A label is a text as short as `B` or `yes`."""

    SAME_TEXT = auto()
    SAME_LABEL = auto()
    MENDED_REFERENCE = auto()
    OTHER_REFERENCES = auto()
    OTHER_REFERENCES_AND_OUTPUT = auto()
    OTHER_QUESTION = auto()
    NO_SUCH_ITEM = auto()


_UNRELATED = (Evidence.OTHER_REFERENCES_AND_OUTPUT, Evidence.OTHER_QUESTION, Evidence.NO_SUCH_ITEM)


@dataclass(eq=False)
class Origin:
    """One contestant of one file, as the logs name it. `is_same_file` is None if they name no file."""

    is_loaded: bool
    is_same_file: bool | None
    evidence: dict[str, Evidence] = field(default_factory=dict)
    counts: Counter[Evidence] = field(default_factory=Counter)
    matched: int = 0

    @property
    def is_this_data(self) -> bool:
        counts = self.counts
        compared = len(self.evidence) - counts[Evidence.NO_SUCH_ITEM]
        references = counts[Evidence.OTHER_REFERENCES] + counts[Evidence.OTHER_REFERENCES_AND_OUTPUT]
        questions = counts[Evidence.OTHER_QUESTION]
        if self.is_same_file:
            return questions <= max(1, compared / 3)
        if self.is_loaded and self.is_same_file is None:
            # Files of other data often have the same name, so the name alone shows nothing.
            has_related = sum(counts[kind] for kind in _UNRELATED) < len(self.evidence)
            return has_related and references + 2 * questions <= max(1, compared / 3)
        is_enough = counts[Evidence.SAME_TEXT] > 0 or counts[Evidence.SAME_LABEL] >= _ENOUGH_LABELS
        return is_enough and references + questions <= compared / 5

    @property
    def is_renamed(self) -> bool:
        return self.matched >= len(self.evidence) / 2

    def is_about_data(self, key: str) -> bool:
        return self.evidence[key] is Evidence.SAME_TEXT or self.is_this_data

    def should_have_row(self, key: str) -> bool:
        """A verdict on a run that is not loaded has no row to lose."""
        return self.is_loaded or (self.is_renamed and self.evidence[key] is Evidence.NO_SUCH_ITEM)


class Origins:
    """`files` holds each contestant's file, as a subject names it."""

    def __init__(
        self, dataset: Dataset, locator: Locator, names: Mapping[str, Sequence[int]], files: Sequence[str]
    ) -> None:
        self._dataset, self._locator, self._names, self._files = dataset, locator, names, set(files)
        self._origins: dict[tuple[str | None, str | None], Origin] = {}
        self._texts: dict[tuple[str, str], dict[tuple[str, object], Position]] = {}
        self._distinctive: dict[tuple[str, str, str | None], bool | None] = {}
        self._counts: dict[int, Counter[object]] = {}

    def of(self, subject: Subject) -> Origin:
        name, file = subject.contestant, subject.file or None
        if (name, file) not in self._origins:
            is_loaded = name is None or name in self._names
            self._origins[name, file] = Origin(is_loaded, None if file is None else file in self._files)
        return self._origins[name, file]

    def weigh(self, statement: Statement, has_row: bool) -> None:
        subject = statement.subject
        origin = self.of(subject)
        if subject.key in origin.evidence:
            return
        if has_row:
            is_distinctive = subject.context or not _are_labels(subject.references)
            evidence = Evidence.SAME_TEXT if is_distinctive else Evidence.SAME_LABEL
        else:
            evidence = self._evidence(statement)
        origin.evidence[subject.key] = evidence
        origin.counts[evidence] += 1
        origin.matched += has_row

    def _evidence(self, statement: Statement) -> Evidence:
        subject, contestants = statement.subject, self._dataset.contestants
        item, name, references, context = question_of(subject)
        texts = self._texts_of(item, name)
        if context and (("context", context) in texts or self._locator.has_derived(context)):
            return Evidence.SAME_TEXT
        if not texts:
            return Evidence.NO_SUCH_ITEM
        if at := texts.get(("references", references)):
            column = contestants[at.contestant].items.references[at.field]
            is_distinctive = not _are_labels(references) and self._is_unique(column, at)
            return Evidence.SAME_TEXT if is_distinctive else Evidence.SAME_LABEL
        if ("context", context) not in texts:
            return Evidence.OTHER_QUESTION
        # A bad reference is expected to change.
        is_bad = statement.verdict is Verdict.BAD_REFERENCE
        if (shares_prediction := self._shares_distinctive_prediction(subject)) is None:
            return Evidence.OTHER_REFERENCES if is_bad else Evidence.OTHER_REFERENCES_AND_OUTPUT
        if shares_prediction:
            return Evidence.SAME_TEXT
        return Evidence.MENDED_REFERENCE if is_bad else Evidence.OTHER_REFERENCES

    def _texts_of(self, item: str, name: str) -> dict[tuple[str, object], Position]:
        """Each context and set of references under an id, with a row that has it."""
        if (texts := self._texts.get((item, name))) is not None:
            return texts
        texts, rows = {}, self._locator.with_id(item, name)
        sides = {(self._dataset.contestants[at.contestant].items, at.item): at for at in rows}
        for at in sides.values():
            for row in row_versions(self._dataset, at):
                _, _, references, context = question_of(row)
                texts["context", context] = texts["references", references] = at
        if len(rows) > FEW_ROWS:
            self._texts[item, name] = texts
        return texts

    def _shares_distinctive_prediction(self, subject: Subject) -> bool | None:
        """Whether a row with the id has the same prediction beyond chance. None if none has it at all."""
        item, name, prediction = place = subject.item, subject.field, subject.prediction
        if place not in self._distinctive:
            rows, contestants = self._locator.with_id(item, name, (prediction,)), self._dataset.contestants
            unique = (self._is_unique(contestants[at.contestant].predictions[at.field], at) for at in rows)
            is_distinctive = not _are_labels([prediction or ""]) and any(unique)
            self._distinctive[place] = is_distinctive if rows else None
        return self._distinctive[place]

    def _is_unique(self, column: Sequence[object], at: Position) -> bool:
        if id(column) not in self._counts:
            self._counts[id(column)] = Counter(column)
        return self._counts[id(column)][column[at.item]] == 1


def _are_labels(texts: Iterable[str]) -> bool:
    """Whether unrelated items often share such texts by chance."""
    return all(len(text) < 16 and _LABEL.fullmatch(text) for text in texts)
