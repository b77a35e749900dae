"""A tool's scores: those that pass or fail become outcomes, and graded ones become figures."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypeGuard

from stemreview.data import Headline
from stemreview.figures import listed
from stemreview.readers.values import Json

GRADED_MEAN = "the mean of graded scores"
_WHOLE_RUN = "the tool's own for the whole run, and not the mean of the scores in this file"


def is_number(value: Json) -> TypeGuard[float]:
    return isinstance(value, int | float) and abs(value) < 1e300


def outcomes_of(values: Sequence[Json]) -> list[bool | None] | None:
    """One scorer's values as outcomes, or None unless it only ever says pass or fail."""
    if all(value is None for value in values) or any(value not in (0, 1, None) for value in values):
        return None
    return [None if value is None else bool(value) for value in values]


def headline(metric: str, figure: Json, values: Sequence[Json], basis: str = "") -> Headline | None:
    """The tool's figure for one scorer's values. A graded scorer with no figure has their mean."""
    mean, is_graded = mean_of(values), outcomes_of(values) is None
    if not is_number(figure):
        return Headline(metric, mean, GRADED_MEAN, is_graded) if is_graded and mean is not None else None
    if not basis and (mean is None or not math.isclose(figure, mean, abs_tol=1e-6)):
        basis = _WHOLE_RUN
    basis = basis or (GRADED_MEAN if is_graded else "")
    return Headline(metric, float(figure), basis, is_graded or not 0 <= figure <= 1)


def graded_note(columns: Mapping[str, Sequence[Json]], figures: Mapping[str, Json]) -> str | None:
    """Names the scorers that give no outcomes, each with the tool's figure or else its mean."""
    parts = []
    for metric in dict.fromkeys([*columns, *figures]):
        values, figure = columns.get(metric, ()), figures.get(metric)
        if outcomes_of(values) is None and (is_number(figure) or any(value is not None for value in values)):
            figure = figure if is_number(figure) else mean_of(values)
            parts.append(metric if figure is None else f"{metric} {figure:.3f}")
    return f"other scores, which neither pass nor fail a row: {listed(parts, most=12)}" if parts else None


def mean_of(values: Sequence[Json]) -> float | None:
    given = [value for value in values if value is not None]
    return fmean(given) if given and all(map(is_number, given)) else None
