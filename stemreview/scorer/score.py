"""The result of scoring one prediction."""

from functools import cached_property
from weakref import WeakKeyDictionary

from stemreview.scorer.batch import Comparison, Comparisons
from stemreview.scorer.causes import cause_of
from stemreview.scorer.findings import find_risk
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.reasons import reason_for
from stemreview.scorer.row import Row
from stemreview.scorer.steps import raw_answer
from stemreview.scorer.words import WordEdits, count_word_edits

_LONGEST_PRINTED = 60
_ATTRIBUTES = ("passed", "answer", "reference", "reason", "cause", "risk", "word_edits")
_WORD_EDITS = WeakKeyDictionary[Comparisons, list[WordEdits]]()
"""The scores of a batch share one count, which is several times as quick as one for each."""


class Score:
    """Whether a prediction passed, and why. It is true, and 1.0 as a float, if it passed.

    Only a `Scorer` makes these. Each attribute but `passed` is worked out when it is first read.
    """

    passed: bool
    _pipeline: Pipeline
    _comparisons: Comparisons
    _index: int

    def __init__(self, pipeline: Pipeline, comparisons: Comparisons, index: int) -> None:
        passed = bool(comparisons.passed[index])
        vars(self).update(passed=passed, _pipeline=pipeline, _comparisons=comparisons, _index=index)

    @cached_property
    def _closest(self) -> tuple[Row, Comparison]:
        return self._comparisons.closest(self._index)

    @cached_property
    def answer(self) -> str | None:
        """The raw text that was compared: the part of the prediction that the stages kept, if any."""
        return raw_answer(self._pipeline.running, *self._closest)

    @cached_property
    def reference(self) -> str | None:
        """The reference that matched or came closest, as it was given."""
        row, compared = self._closest
        return compared.reference if row.references else None

    @cached_property
    def reason(self) -> str:
        """One sentence for people to read. Its wording may change."""
        return reason_for(self._pipeline, *self._closest)

    @cached_property
    def cause(self) -> str | None:
        """The kind of failure, such as `extra-after`. None for a pass."""
        return None if self else cause_of(self._pipeline, *self._closest).value

    @cached_property
    def risk(self) -> str | None:
        """Why a pass may be wrong. None for a pass that raises no doubt, and for a failure."""
        risk = find_risk(self._pipeline, *self._closest)
        return str(risk) if risk else None

    @cached_property
    def word_edits(self) -> WordEdits:
        """The `substitutions`, `deletions`, `insertions` and `reference_words` of the normalized texts."""
        if (counted := _WORD_EDITS.get(self._comparisons)) is None:
            counted = _WORD_EDITS[self._comparisons] = count_word_edits(self._pipeline, self._comparisons)
        return counted[self._index]

    @property
    def wer(self) -> float | None:
        """The word errors for each word of the reference. None where the reference has no words."""
        return self.word_edits.rate

    def __bool__(self) -> bool:
        return self.passed

    def __float__(self) -> float:
        return float(self.passed)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("A Score cannot be changed.")

    __delattr__ = __setattr__

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in _ATTRIBUTES}

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if isinstance(other, Score) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.passed, self.answer, self.reference))

    def __str__(self) -> str:
        outcome = f"fail ({self.cause})" if self.cause else "pass"
        risk = f" Risky: {repr(self.risk)[1:-1]}." if self.risk else ""
        return f"{outcome}: {_quoted(self.answer)} against {_quoted(self.reference)}. {self.reason}{risk}"

    def __repr__(self) -> str:
        return f"<Score {self}>"


def _quoted(text: str | None) -> str:
    return repr(text if text is None or len(text) <= _LONGEST_PRINTED else text[:_LONGEST_PRINTED] + "…")
