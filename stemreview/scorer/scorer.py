"""The public scorer."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal, TypeAlias

from stemreview.errors import StemreviewError
from stemreview.scorer.arguments import (
    as_choices,
    as_column,
    as_labels,
    as_references,
    as_stage_list,
    as_text,
)
from stemreview.scorer.batch import BATCH_ROWS, Batch, Memo
from stemreview.scorer.catalogue import CATALOGUE, NO_STAGES, parse_stages
from stemreview.scorer.custom import FunctionStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import NO_QUESTION, TEXT_FIELD, Question
from stemreview.scorer.rules import ANSWER_RULE
from stemreview.scorer.score import Score
from stemreview.scorer.stage import StageError

Value: TypeAlias = str | float | None
StageOrFunction: TypeAlias = str | Callable[[str], str]


@dataclass(frozen=True, init=False, repr=False)
class Scorer:
    """Scores predictions against references, exactly as the app and the commands do.

    It is immutable and picklable, and may be shared between threads.

    >>> Scorer(preset="squad")("The Hague.", ["hague", "Den Haag"]).passed
    True
    """

    _pipeline: Pipeline

    def __init__(
        self,
        *,
        stages: str | Iterable[StageOrFunction] | None = None,
        preset: str | None = None,
        match: str | None = None,
        tolerance: float | None = None,
    ) -> None:
        """A list of stages runs as written, and may hold functions. A text is read as `--stages` is.

        `tolerance` is relative, and replaces the rounding rule of the match rule `answer`.
        """
        for name, value in (("preset", preset), ("match", match)):
            if not isinstance(value, str | None):
                raise StemreviewError(f"`{name}` is of type {type(value).__name__}. Pass a name.")
        if stages is not None and preset is not None:
            raise StemreviewError("`stages` and `preset` both choose the stages. Pass only one.")
        pipeline = Pipeline()
        if preset is not None:
            pipeline = pipeline.with_preset(preset)
        elif isinstance(stages, str):
            pipeline = pipeline.with_stages(parse_stages(stages))
        elif stages is not None:
            pipeline = _as_written(stages)
        pipeline = replace(pipeline, match=match or pipeline.match, tolerance=tolerance)
        if tolerance is not None and pipeline.match != ANSWER_RULE:
            raise StemreviewError(
                f"The match rule {pipeline.match!r} has no tolerance. Pass preset='answer'."
            )
        object.__setattr__(self, "_pipeline", _portable(pipeline))

    @classmethod
    def from_config(cls, path: str | os.PathLike[str]) -> "Scorer":
        """The stages and match rule of a `stemreview.toml`. The file is read now, and never again."""
        # Imported here because configs are read a layer above, where files are handled.
        from stemreview.project import read_config

        if not isinstance(path, str | os.PathLike):
            raise StemreviewError(f"`path` is of type {type(path).__name__}. Pass the path of a config.")
        return scorer_for(read_config(Path(path)).pipeline())

    @property
    def stages(self) -> tuple[StageOrFunction, ...]:
        """The names and functions of the stages, in running order."""
        functions = {stage.name: stage.function for stage in self._pipeline.functions}
        return tuple(functions.get(name, name) for name in self._pipeline.stages)

    @property
    def match(self) -> str:
        return self._pipeline.match

    @property
    def tolerance(self) -> float | None:
        return self._pipeline.tolerance

    def __repr__(self) -> str:
        tolerance = "" if self.tolerance is None else f", tolerance={self.tolerance}"
        return f"Scorer(stages={list(self._pipeline.stages)}, match={self.match!r}{tolerance})"

    def __call__(
        self,
        prediction: Value,
        references: Value | Iterable[Value],
        *,
        item: Value = None,
        field: str | None = None,
        question: str | None = None,
        choices: Iterable[str] | None = None,
    ) -> Score:
        """Score one prediction against one reference or several. A missing prediction fails.

        `item` is the id that the stage `item-number` removes, and `field` the name that `field-label`
        removes. The preset `answer` reads `question`, and `choices`, the texts of the options in order.
        """
        asked = NO_QUESTION
        if question is not None or choices is not None:
            asked = Question(as_text(question) or "", as_choices(choices))
        batch = Batch(
            [as_references(references)],
            [as_text(prediction)],
            [as_text(item) or ""],
            [as_text(field) or TEXT_FIELD],
            (),
            lambda _: asked,
        )
        pipeline = self._pipeline
        return Score(pipeline, batch.compare(pipeline.running, pipeline.rule), 0)

    def many(
        self,
        predictions: Iterable[Any],
        references: Iterable[Any],
        *,
        item: Iterable[Any] | None = None,
        field: str | Iterable[Any] | None = None,
        question: Iterable[Any] | None = None,
        choices: Iterable[Any] | None = None,
    ) -> list[Score]:
        """Score columns, several times as fast as a call for each row. `field` may be one name for all."""
        answers = as_column(predictions, "predictions", as_text)
        size = len(answers)
        wanted = as_column(references, "references", as_references, size)
        items = as_labels(item, "item", size, "")
        fields = as_labels([field] * size if isinstance(field, str) else field, "field", size, TEXT_FIELD)
        questions = as_labels(question, "question", size, "")
        options = [()] * size if choices is None else as_column(choices, "choices", as_choices, size)

        pipeline, scores = self._pipeline, list[Score]()
        for start in range(0, size, BATCH_ROWS):
            rows = slice(start, start + BATCH_ROWS)
            asked = partial(_question_at, questions[rows], options[rows])
            batch = Batch(wanted[rows], answers[rows], items[rows], fields[rows], (), asked)
            try:
                compared = batch.compare(pipeline.running, pipeline.rule, Memo())
            except StageError as error:
                error.place += f" at index {start + error.index}"
                raise
            scores += [Score(pipeline, compared, index) for index in range(len(batch))]
        return scores

    def normalize(self, text: str, *, side: Literal["prediction", "reference"] = "prediction") -> str:
        """The text after the stages. `side` matters only to a stage that acts on one side."""
        if side not in ("prediction", "reference"):
            raise StemreviewError(f"There is no side {side!r}. Pass 'prediction' or 'reference'.")
        return self._pipeline.normalize(as_text(text) or "", side)


def scorer_for(pipeline: Pipeline) -> Scorer:
    scorer = object.__new__(Scorer)
    object.__setattr__(scorer, "_pipeline", _portable(pipeline))
    return scorer


def _portable(pipeline: Pipeline) -> Pipeline:
    if pipeline.rule.is_recorded:
        raise StemreviewError(
            f"The match rule {pipeline.match!r} repeats the outcomes in a tool's log, so it cannot score "
            "other texts. Choose stages or a preset, such as preset='answer'."
        )
    return pipeline


def _question_at(texts: Sequence[str], choices: Sequence[tuple[str, ...]], index: int) -> Question:
    return Question(texts[index], choices[index])


def _as_written(stages: Iterable[StageOrFunction]) -> Pipeline:
    names: list[str] = []
    functions = []
    for stage in as_stage_list(stages):
        if isinstance(stage, str):
            names += [stage] * (stage not in ("", NO_STAGES))
        else:
            names.append(_name_for(stage, taken=(*names, *CATALOGUE, NO_STAGES)))
            functions.append(FunctionStage(names[-1], stage))
    return Pipeline(tuple(names), functions=tuple(functions))


def _name_for(function: Callable[[str], str], taken: tuple[str, ...]) -> str:
    """What to call a function in messages: its own name, with a number where that is taken."""
    name = getattr(function, "__qualname__", type(function).__name__).rpartition("<locals>.")[2]
    numbered = (f"{name}-{number}" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name
