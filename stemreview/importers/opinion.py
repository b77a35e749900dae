"""Load another scorer's results, from files or from a column of the data."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, repeat

from stemreview.data import ALL_FIELDS, Dataset
from stemreview.errors import StemreviewError
from stemreview.figures import listed
from stemreview.importers.cell_values import are_scores
from stemreview.importers.opinion_files import FEEDBACK_NAMES, OpinionColumns, RawOpinion, read_opinion_files
from stemreview.importers.opinion_threshold import guess_threshold, threshold_warning
from stemreview.project import OpinionRequest
from stemreview.readers import canonical_word, parse_outcome, parse_score
from stemreview.review import ImportedOpinion, ItemOpinion


def opinion_columns(request: OpinionRequest) -> tuple[str, ...]:
    """The columns of the data that must be kept for this opinion."""
    return () if os.path.lexists(request.source) else (request.source, *_feedback_columns(request.source))


def _feedback_columns(column: str) -> list[str]:
    """Names such as `judge_reason` for `judge_score`. A bare `reason` is left out: it may be the model's."""
    stem, separator, _ = column.rpartition("." if "." in column else "_")
    prefixes = [f"{column}_", stem + separator] if stem else [f"{column}_"]
    return [*(prefix + name for prefix in prefixes for name in FEEDBACK_NAMES), "feedback"]


def load_opinion(dataset: Dataset, request: OpinionRequest, encoding: str | None) -> ImportedOpinion:
    """Raises StemreviewError unless the opinion passes or fails at least one loaded row."""
    if request.field not in (None, ALL_FIELDS, *dataset.fields):
        raise StemreviewError(
            f"The data has no field {request.field!r} for --opinion-field. "
            f"Choose one of: {listed(dataset.fields)}."
        )
    if request.threshold is not None and not math.isfinite(request.threshold):
        raise StemreviewError(f"--opinion-threshold cannot be {request.threshold}. Pass a number.")
    is_path = os.path.lexists(request.source)
    raw = read_opinion_files(dataset, request, encoding) if is_path else _read_column(dataset, request)
    outcome_cells = _count_cells(columns.outcomes for columns in raw.columns.values())
    score_cells = _count_cells(columns.scores for columns in raw.columns.values())
    scores = {score for score in map(parse_score, score_cells) if score is not None}
    threshold = request.threshold
    if threshold is None and scores and not outcome_cells:
        threshold, note = guess_threshold(raw.name, scores)
        raw.notes.append(note)
    cells, parse = (outcome_cells, parse_outcome) if threshold is None else (score_cells, parse_score)
    unreadable = Counter({cell: count for cell, count in cells.items() if parse(cell) is None})
    if len(unreadable) == len(cells):
        raise _unusable_error(request, list(cells or outcome_cells))
    if unreadable:
        raw.warnings.append(
            f"Opinions of {raw.name} that could not be read and are not used: {unreadable.total():,} "
            f"({listed(map(repr, unreadable), most=5)})."
        )
    if threshold is not None and (warning := threshold_warning(raw.name, scores, threshold)):
        raw.warnings.append(warning)
    field = None if raw.field == ALL_FIELDS else raw.field
    remarks = {
        number: _parse_remarks(columns, len(dataset.contestants[number].items), threshold)
        for number, columns in raw.columns.items()
    }
    return ImportedOpinion(
        raw.name, remarks, field, threshold, tuple(raw.files), tuple(raw.notes), tuple(raw.warnings)
    )


def _count_cells(columns: Iterable[Sequence[str | None] | None]) -> Counter[str]:
    return Counter(cell for column in columns for cell in column or () if cell and canonical_word(cell))


def _parse_remarks(
    columns: OpinionColumns, item_count: int, threshold: float | None
) -> list[ItemOpinion | None]:
    @cache
    def parse(outcome_cell: str | None, score_cell: str | None, feedback: str | None) -> ItemOpinion | None:
        score = parse_score(score_cell)
        if threshold is None:
            passed = parse_outcome(outcome_cell)
        else:
            passed = None if score is None else score >= threshold
        remark = ItemOpinion(passed, score, feedback or None)
        return None if remark == ItemOpinion(None) else remark

    return list(map(parse, *(column or repeat(None, item_count) for column in columns)))


def _unusable_error(request: OpinionRequest, cells: Sequence[str]) -> StemreviewError:
    holds = f"It holds {listed(map(repr, cells), most=3)}" if cells else "It is blank"
    if request.threshold is not None:
        return StemreviewError(
            f"{request.source}: the opinion has no scores. {holds}. Leave out --opinion-threshold."
        )
    return StemreviewError(
        f"{request.source}: the opinion neither passes nor fails any row. {holds}. "
        "Name a column of words such as pass and fail, or of scores."
    )


def _read_column(dataset: Dataset, request: OpinionRequest) -> RawOpinion:
    name = request.source
    extras_by_contestant = {
        number: contestant.extras
        for number, contestant in enumerate(dataset.contestants)
        if name in contestant.extras
    }
    if not extras_by_contestant:
        raise StemreviewError(
            f"--opinion {name!r} is neither a file, a folder nor a column of the data, and no judge has "
            "that name. Check the spelling."
        )
    if request.key:
        raise StemreviewError(f"--opinion {name!r} is a column already. Leave out --opinion-key.")
    raw = RawOpinion(name, request.field)
    columns = [extras[name] for extras in extras_by_contestant.values()]
    holds_scores = request.threshold is not None or are_scores(chain.from_iterable(columns))
    for number, extras in extras_by_contestant.items():
        feedback = next(filter(None, map(extras.get, _feedback_columns(name))), None)
        outcomes, scores = (None, extras[name]) if holds_scores else (extras[name], None)
        raw.columns[number] = OpinionColumns(outcomes, scores, feedback)
    # Contestants that come from the same file share the very same column object.
    if len(set(map(id, columns))) < len(columns):
        raw.warnings.append(
            f"The column {name!r} stands beside several predictions, and is taken as an opinion on each. "
            "Choose the one that it judged with --prediction-key."
        )
    return raw
