"""Reading another scorer's results, from files or from a column of the data."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat

from stemreview.data import ALL_FIELDS, Dataset
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.importers import cell_values
from stemreview.importers.opinion_files import FEEDBACK_NAMES, Gathered, Said, gather_files
from stemreview.project import OpinionRequest
from stemreview.review import Opinion, Remark

_USUAL_THRESHOLDS = ((1.001, 0.5), (5, 4.0), (10, 7.0), (100, 50.0))
"""The top of a scale, and where it is usually cut. Rounding takes a cosine a little past 1."""


def opinion_columns(request: OpinionRequest) -> tuple[str, ...]:
    """The columns of the data that must be kept for this opinion."""
    return () if os.path.lexists(request.source) else (request.source, *_feedback_columns(request.source))


def _feedback_columns(column: str) -> list[str]:
    """Beside `judge_score`, such as `judge_reason`. A bare `reason` could as well be the contestant's."""
    head = column.rpartition("." if "." in column else "_")
    starts = [f"{column}_", head[0] + head[1]] if head[0] else [f"{column}_"]
    return [*(start + name for start in starts for name in FEEDBACK_NAMES), "feedback"]


def load_opinion(dataset: Dataset, request: OpinionRequest, encoding: str | None) -> Opinion:
    """Raises StemreviewError unless the opinion passes or fails at least one loaded row."""
    if request.field not in (None, ALL_FIELDS, *dataset.fields):
        raise StemreviewError(
            f"The data has no field {request.field!r} for --opinion-field. "
            f"Choose one of: {listed(dataset.fields)}."
        )
    if request.threshold is not None and not math.isfinite(request.threshold):
        raise StemreviewError(f"--opinion-threshold cannot be {request.threshold}. Pass a number.")
    is_path = os.path.lexists(request.source)
    found = gather_files(dataset, request, encoding) if is_path else _gather_column(dataset, request)
    spoken = Counter(
        cell for each in found.said.values() for cell in each.outcomes or () if cell_values.word(cell)
    )
    written = Counter(
        cell for each in found.said.values() for cell in each.scores or () if cell_values.word(cell)
    )
    threshold, notes = request.threshold, list(found.notes)
    scores = [score for score in map(cell_values.score, written) if score is not None]
    if threshold is None and scores and not spoken:
        threshold = _usual_threshold(min(scores), max(scores))
        notes.append(
            f"{found.name} has scores from {min(scores):g} to {max(scores):g}, and {threshold:g} or more "
            "passes. Choose with --opinion-threshold; `stemreview agreement` shows what agrees best."
        )
    used, read = (spoken, cell_values.outcome) if threshold is None else (written, cell_values.score)
    unread = {cell: count for cell, count in used.items() if read(cell) is None}
    if len(unread) == len(used):
        raise _nothing_to_use(request, [str(cell) for cell in used or spoken])
    warnings = (*found.warnings, *_unread_warning(found.name, unread))
    field = None if found.field == ALL_FIELDS else found.field
    remarks = {
        number: _remarks(said, len(dataset.contestants[number].items), threshold)
        for number, said in found.said.items()
    }
    return Opinion(found.name, remarks, field, threshold, tuple(found.files), tuple(notes), warnings)


def _remarks(said: Said, item_count: int, threshold: float | None) -> list[Remark | None]:
    @cache
    def remark(outcome_cell: str | None, score_cell: str | None, feedback: str | None) -> Remark | None:
        score = cell_values.score(score_cell)
        if threshold is None:
            passed = cell_values.outcome(outcome_cell)
        else:
            passed = None if score is None else score >= threshold
        found = Remark(passed, score, feedback or None)
        return None if found == Remark(None) else found

    return list(map(remark, *(column or repeat(None, item_count) for column in said)))


def _usual_threshold(low: float, high: float) -> float:
    usual = (threshold for top, threshold in _USUAL_THRESHOLDS if high <= top and low >= -1 and high > 0)
    return next(usual, low / 2 + high / 2)


def _nothing_to_use(request: OpinionRequest, cells: Sequence[str]) -> StemreviewError:
    holds = f"It holds {listed(map(repr, cells), most=3)}" if cells else "It is blank"
    if request.threshold is not None:
        return StemreviewError(
            f"{request.source}: the opinion has no scores. {holds}. Leave out --opinion-threshold."
        )
    return StemreviewError(
        f"{request.source}: the opinion neither passes nor fails any row. {holds}. "
        "Name a column of words such as pass and fail, or of scores."
    )


def _unread_warning(name: str, unread: Mapping[str | None, int]) -> Iterator[str]:
    if unread:
        yield (
            f"Opinions of {name} that could not be read and are not used: {sum(unread.values()):,} "
            f"({listed(map(repr, unread), most=5)})."
        )


def _gather_column(dataset: Dataset, request: OpinionRequest) -> Gathered:
    name = request.source
    holders = {number: each for number, each in enumerate(dataset.contestants) if name in each.extras}
    if not holders:
        raise StemreviewError(
            f"--opinion {name!r} is neither a file, a folder nor a column of the data. Check the spelling."
        )
    if request.key:
        raise StemreviewError(f"--opinion {name!r} is a column already. Leave out --opinion-key.")
    found = Gathered(name, request.field)
    cells = {cell for each in holders.values() for cell in each.extras[name]}
    worded = request.threshold is None and not cell_values.are_scores(cells)
    for number, each in holders.items():
        feedback = next(filter(None, map(each.extras.get, _feedback_columns(name))), None)
        column = each.extras[name]
        found.said[number] = Said(column, None, feedback) if worded else Said(None, column, feedback)
    if len({id(each.extras[name]) for each in holders.values()}) < len(holders):
        found.warnings.append(
            f"The column {name!r} stands beside several predictions, and is taken as an opinion on each. "
            "Choose the one that it judged with --prediction-key."
        )
    return found
