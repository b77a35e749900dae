"""The labels as the report names and counts them. A corrected reference stands apart from one left out."""

from collections import Counter
from typing import NamedTuple

from stemreview.data import Position
from stemreview.review import Label, Mark, Results, caption

CORRECTED = "corrected_reference"

_MEANINGS = {
    Label.MODEL_ERROR: "The scorer fails it, and people reject it too",
    Label.ALGORITHM_ERROR: "The scorer fails it, but people accept it",
    Label.FALSE_PASS: "The scorer passes it, but people reject it",
    Label.CONFIRMED_PASS: "The scorer passes it, and people accept it too",
    CORRECTED: "The adjudicated score compares it with a corrected reference",
    Label.BAD_REFERENCE: "The reference is wrong, so the adjudicated score leaves the item out",
    Label.CONFLICT: "The reviewers disagree, which settles nothing",
    Label.UNSURE: "A reviewer could not decide",
    Label.UNREVIEWED: "No verdict yet",
}
CAPTIONS = {name: caption(name) if isinstance(name, Label) else "corrected reference" for name in _MEANINGS}


class LabelCount(NamedTuple):
    """The rows of one label, by their outcome against the references in the data. Some may be `open`."""

    meaning: str
    failed: int
    passed: int
    open: int

    @property
    def total(self) -> int:
        return self.failed + self.passed


def label_of(results: Results, at: Position) -> str:
    return CORRECTED if results.mark(at) is Mark.CORRECTED else results.label(at)


def count_labels(results: Results) -> dict[str, LabelCount]:
    """Every row in view is counted exactly once."""
    rows = (at for number in results.numbers for at in results.positions(number))
    counts, still_open = Counter[tuple[str, bool]](), Counter[str]()
    for at in rows:
        label = label_of(results, at)
        counts[label, results.passes(at)] += 1
        still_open[label] += results.is_open(at)
    return {
        name: LabelCount(meaning, counts[name, False], counts[name, True], still_open[name])
        for name, meaning in _MEANINGS.items()
    }
