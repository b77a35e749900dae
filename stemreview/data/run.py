"""What a file says about the run that wrote it: the model, the task, and the tool's own scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from stemreview.scorer import CustomStage


@dataclass(frozen=True, slots=True)
class Recipe:
    """A pipeline as plain data: stage names in running order, and the custom stages among them."""

    stages: tuple[str, ...]
    match: str = "exact"
    custom: tuple[CustomStage, ...] = ()


@dataclass(frozen=True, eq=False)
class Recorded:
    """The outcomes that another tool wrote down, one for each item, and the recipes likely to give them."""

    tool: str
    metric: str
    outcomes: Sequence[bool | None]
    recipes: tuple[Recipe, ...] = ()


@dataclass(frozen=True, slots=True)
class Headline:
    """The figure that a tool reports for a run. `value` is a share from 0 to 1, if the metric is one.

    `basis` says how the tool reached it, where that is not by counting the rows that pass. It completes
    "The figure is …", as in "the mean of graded scores" or "the max over each item's 3 epochs". A graded
    figure is shown as a number, and any other as a percentage.
    """

    metric: str
    value: float
    basis: str = ""
    is_graded: bool = False


@dataclass(frozen=True, slots=True)
class Run:
    """`tool` is None for a plain table. `recipe` is the tool's scorer, for a log that has no outcomes.

    `is_tuned` marks the output of `tune`, which answers another contestant's items without the examples.
    """

    tool: str | None = None
    model: str | None = None
    task: str | None = None
    headline: Headline | None = None
    recipe: Recipe | None = None
    is_tuned: bool = False
