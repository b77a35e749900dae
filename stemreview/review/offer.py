"""Whether a preset suits the data far better than a pipeline that the user did not choose."""

from random import Random
from typing import NamedTuple

from stemreview.review.results import Results
from stemreview.review.review import Review
from stemreview.review.transcripts import has_transcripts
from stemreview.scorer import ANSWER_PRESET, SPEECH_PRESET, TEXT_FIELD, Row, Trials

_SAMPLE_ITEMS = 400
_SAMPLE_CHARACTERS = 4_000_000
_LEAST_GAIN = 0.1
_LEAST_ROWS_GAINED = 2


class Offer(NamedTuple):
    """The shares of a sample's rows that pass under the preset, and under the pipeline in force.

    The preset for transcripts has no estimate: it keeps spaces, so it may rightly pass fewer rows.
    """

    preset: str
    share: float = 0
    current_share: float = 0


def better_preset(review: Review) -> Offer | None:
    """The estimate uses the quick form of the rule, so it starts no SymPy and may be a little low."""
    current = review.pipeline
    if review.origin in ("from flags", "saved") or current != review.saved:
        return None
    if TEXT_FIELD not in review.dataset.fields:
        return None  # The fields of a structured answer are cut out already.
    if has_transcripts(review.dataset):
        return Offer(SPEECH_PRESET)
    rows = _sample(review.results)
    trials = Trials(rows)
    needed = max(_LEAST_ROWS_GAINED, _LEAST_GAIN * len(rows))
    passed_now = trials.passed(current.running, current.rule.quickest).count(True)
    if len(rows) - passed_now < needed:
        return None
    preset = current.with_preset(ANSWER_PRESET)
    passed = trials.passed(preset.running, preset.rule.quickest).count(True)
    if passed - passed_now < needed:
        return None
    return Offer(ANSWER_PRESET, passed / len(rows), passed_now / len(rows))


def _sample(results: Results) -> list[Row]:
    """The rows of random items, as many from each contestant."""
    rows: list[Row] = []
    share = len(results.numbers)
    for number, contestant in enumerate(results.dataset.contestants):
        size, room = len(contestant.items), _SAMPLE_CHARACTERS // share
        for item in Random(number).sample(range(size), min(size, max(1, _SAMPLE_ITEMS // share))):
            found = list(map(results.dataset.row, results.item_rows(number, item)))
            rows += found
            if (room := room - sum(len(row.prediction or "") for row in found)) < 0:
                break
    return rows
