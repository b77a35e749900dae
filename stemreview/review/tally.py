"""The counts for one contestant, before and after review."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stemreview.review.labels import Label, Mark, is_correct, is_decided, label_of
from stemreview.review.marks import MARK_OF_BYTE
from stemreview.review.outcomes import ABSENT, FAIL, PASS

Pattern = tuple[int, ...]
"""One item: the outcome byte of each field, then the mark byte of each field."""

FLIPPED = 4
"""Added to the outcome byte of a row that has the other outcome against its corrected references."""


@dataclass(frozen=True, slots=True)
class Confusion:
    """A scorer against the verdicts, counting distinct judged keys."""

    true_pass: int = 0
    false_pass: int = 0
    false_fail: int = 0
    true_fail: int = 0

    @classmethod
    def of(cls, counts: Counter[tuple[bool, bool]]) -> "Confusion":
        """From the count of each (passed, acceptable) pair."""
        return cls(counts[True, True], counts[True, False], counts[False, True], counts[False, False])

    @property
    def errors(self) -> int:
        return self.false_pass + self.false_fail

    @property
    def total(self) -> int:
        return self.true_pass + self.true_fail + self.errors


@dataclass(frozen=True, slots=True)
class Tally:
    """The first five count items, and the rest count rows. With one field they are the same thing.

    The true count lies between `correct` and `correct + open`, if the unchecked passes are right.
    """

    total: int = 0
    passed: int = 0
    adjudicated_total: int = 0
    correct: int = 0
    open: int = 0
    fails: int = 0
    judged_fails: int = 0
    passes: int = 0
    checked_passes: int = 0
    stale: int = 0
    conflicts: int = 0

    @property
    def rate(self) -> float:
        return self.passed / self.total if self.total else 0.0

    @property
    def adjudicated_rate(self) -> float:
        return self.correct / self.adjudicated_total if self.adjudicated_total else 0.0


def count_patterns(outcomes: Sequence[bytearray], marks: Sequence[bytearray]) -> Counter[Pattern]:
    if len(marks) == 1 and marks[0].count(Mark.NONE) == len(marks[0]):
        # One field and no verdict is by far the commonest block, and needs no tuple for each item.
        present = filter(outcomes[0].__contains__, (FAIL, PASS, ABSENT))
        return Counter({(outcome, Mark.NONE): outcomes[0].count(outcome) for outcome in present})
    return Counter(zip(*outcomes, *marks, strict=True))


def _rows(pattern: Pattern) -> list[tuple[bool, bool, int]]:
    """Whether each row of the item passes, raw and against any correction, with its mark byte."""
    half = len(pattern) // 2
    pairs = zip(pattern[:half], pattern[half:], strict=True)
    return [
        (outcome in (PASS, PASS + FLIPPED), outcome in (PASS, FAIL + FLIPPED), byte)
        for outcome, byte in pairs
        if outcome != ABSENT
    ]


def tally_of(patterns: Mapping[Pattern, int]) -> Tally:
    counts: Counter[str] = Counter()
    for pattern, times in patterns.items():
        rows = [(passed, corrected, MARK_OF_BYTE[byte]) for passed, corrected, byte in _rows(pattern)]
        if not rows:
            continue
        right = [is_correct(corrected, mark) for _, corrected, mark in rows]
        is_counted = None not in right
        is_rejected = any(mark is Mark.UNACCEPTABLE for *_, mark in rows)
        counts["total"] += times
        counts["passed"] += times * all(passed for passed, *_ in rows)
        counts["adjudicated_total"] += times * is_counted
        counts["correct"] += times * all(right)
        counts["open"] += times * (is_counted and not is_rejected and not all(right))
        for passed, corrected, mark in rows:
            if passed and mark is Mark.BAD_REFERENCE:
                continue
            counts["passes" if passed else "fails"] += times
            counts["checked_passes" if passed else "judged_fails"] += times * is_decided(
                passed, corrected, mark
            )
            counts["stale"] += times * (mark is Mark.STALE)
            counts["conflicts"] += times * (mark is Mark.CONFLICT)
    return Tally(**counts)


def confusion_of(patterns: Mapping[Pattern, int]) -> Confusion:
    counts: Counter[tuple[bool, bool]] = Counter()
    for pattern, times in patterns.items():
        for _, passed, byte in _rows(pattern):
            # A repeated key has another byte, so each key counts once.
            if byte in (Mark.ACCEPTABLE, Mark.UNACCEPTABLE):
                counts[passed, byte == Mark.ACCEPTABLE] += times
    return Confusion.of(counts)


def labels_of(patterns: Mapping[Pattern, int]) -> Counter[Label]:
    counts: Counter[Label] = Counter()
    for pattern, times in patterns.items():
        for _, passed, byte in _rows(pattern):
            counts[label_of(passed, MARK_OF_BYTE[byte])] += times
    return counts
