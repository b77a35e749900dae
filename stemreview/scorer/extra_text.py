"""Names the text around a reference in the item's own terms. Rows are grouped by these words."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate, pairwise

from stemreview.figures import joined_with_and
from stemreview.scorer.causes import EXTRA_CAUSES, diagnose, letters_and_digits
from stemreview.scorer.judgement import Cause
from stemreview.scorer.levenshtein import relative_distance
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row

_OTHER, _SPACES, _MARKS = "other text", "whitespace", "punctuation or symbols"
# A model that copies the other fields often slips on a few characters.
_NEAR = 0.25
# Anything shorter turns up in a longer text by chance.
_SHORTEST_RECOGNISED = 4


def describe_extra(pipeline: Pipeline, row: Row, other_fields: Mapping[str, tuple[str, ...]]) -> str | None:
    """What the extra text of a failure is, in the item's own terms; None where it is nothing of the item's.

    `other_fields` holds the references of the item's other fields, in the fields' order.
    """
    compared = pipeline.compare(row)
    reference, prediction = compared.normal_reference, compared.normal_prediction
    cause, _ = diagnose(reference, prediction)
    if compared.passed or compared.judgement or cause not in EXTRA_CAUSES:
        return None
    split = prediction.rpartition if cause is Cause.EXTRA_BEFORE else prediction.partition
    before, _, after = split(reference)
    extras = filter(None, (before, after))
    item_texts = _ItemTexts(pipeline, row, other_fields, reference)
    phrases = list(dict.fromkeys(phrase for extra in extras for phrase in item_texts.name(extra)))
    # Stray marks beside something else are not worth a group of their own.
    phrases = [phrase for phrase in phrases if phrase not in (_SPACES, _MARKS)] or phrases
    if _OTHER in phrases:
        phrases.remove(_OTHER)
        return joined_with_and([*phrases, _OTHER]) if phrases else None
    return joined_with_and(phrases)


class _ItemTexts:
    """The texts of an item that a model may have copied into its answer."""

    def __init__(
        self, pipeline: Pipeline, row: Row, other_fields: Mapping[str, tuple[str, ...]], reference: str
    ) -> None:
        self._pipeline, self._row, self._reference = pipeline, row, letters_and_digits(reference)
        self._other_fields = {
            name: texts[0] for name, texts in other_fields.items() if texts and name != row.field
        }
        self._labels = {self._key(row.field): "its field label", self._key(row.item): "the item number"}

    def name(self, extra: str) -> list[str]:
        text = letters_and_digits(extra)
        if not text:
            return [_SPACES if extra.isspace() else _MARKS]
        if phrase := self._name_if_equal(text):
            return [phrase]
        for label, labelled in self._labels.items():
            if label and text.startswith(label) and (phrase := self._name_if_near(text.removeprefix(label))):
                return [labelled, phrase]
        if phrase := self._name_if_near(text):
            return [phrase]
        held = [
            (len(key), names)
            for key, names in self._runs()
            if len(key) >= _SHORTEST_RECOGNISED and key in text
        ]
        return [_fields_phrase(max(held)[1]), _OTHER] if held else [_OTHER]

    def _name_if_equal(self, text: str) -> str | None:
        if text in self._labels:
            return self._labels[text]
        if not text.replace(self._reference, ""):
            return "the reference again"
        if len(self._row.references) > 1 and text in map(self._key, self._row.references):
            return "another reference"
        return "the context" if text == self._context else None

    def _name_if_near(self, text: str) -> str | None:
        if phrase := self._name_if_equal(text):
            return phrase
        alike = (run for run in self._runs() if abs(len(run[0]) - len(text)) <= _NEAR * len(text))
        gap, names = min(((relative_distance(key, text), names) for key, names in alike), default=(1, []))
        if gap <= _NEAR:
            return _fields_phrase(names)
        return "part of the context" if len(text) >= _SHORTEST_RECOGNISED and text in self._context else None

    def _runs(self) -> Iterator[tuple[str, list[str]]]:
        """The text and the names of each run of neighbouring fields, with their labels and without."""
        names = list(self._other_fields)
        for keys in self._field_keys:
            for first in range(len(names)):
                for end, key in enumerate(accumulate(keys[first:]), first + 1):
                    yield key, names[first:end]

    @cached_property
    def _field_keys(self) -> tuple[list[str], list[str]]:
        keys = list(map(self._key, self._other_fields.values()))
        labels = map(letters_and_digits, self._other_fields)
        return [label + key for label, key in zip(labels, keys, strict=True)], keys

    @cached_property
    def _context(self) -> str:
        return self._key("\n".join(self._row.context))

    def _key(self, text: str) -> str:
        return letters_and_digits(self._pipeline.normalize(text, "reference"))


def _fields_phrase(names: list[str]) -> str:
    if len(names) == 1:
        return f"its other field {names[0]}"
    letters = all(len(name) == 1 for name in names)
    if len(names) > 2 and letters and all(ord(name) + 1 == ord(after) for name, after in pairwise(names)):
        return f"its other fields {names[0]} to {names[-1]}"
    return f"its other fields {joined_with_and(names)}"
