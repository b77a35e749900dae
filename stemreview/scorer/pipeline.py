"""A pipeline, and the plain definition of how it scores one row."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from stemreview.errors import StemreviewError
from stemreview.scorer.bulk import batched
from stemreview.scorer.custom import CustomStage
from stemreview.scorer.distance import relative_distance
from stemreview.scorer.rewrites import opencc_converter, strip_label
from stemreview.scorer.row import Row, Side
from stemreview.scorer.rules import Matcher, matcher
from stemreview.scorer.stages import CATALOGUE, PRESETS, Stage, custom_stage, is_installed

_LONG_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Comparison:
    """A row's outcome, with the raw reference that matched or came closest. What is missing is "".

    `skipped` names the stages whose optional removal was left out, because the texts agree better without it.
    """

    passed: bool
    reference: str
    normal_reference: str
    normal_prediction: str
    skipped: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """Both texts after one stage."""

    stage: str
    reference: str
    prediction: str


@dataclass(frozen=True)
class Pipeline:
    """Stages in running order, and a match rule. `custom` defines stages; `stages` says which ones run."""

    stages: tuple[str, ...] = PRESETS["default"]
    match: str = "exact"
    custom: tuple[CustomStage, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        object.__setattr__(self, "custom", tuple(self.custom))
        matcher(self.match)
        for name in (*self.stages, *self._definitions):
            self.stage(name)
        if repeated := _repeated(self.stages):
            raise StemreviewError(f"The stage {repeated!r} is listed twice. List it once.")
        if "simplified" in self.stages:
            opencc_converter()

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[object, ...]]:
        # The cached stages hold closures, which do not pickle.
        return Pipeline, (self.stages, self.match, self.custom)

    @cached_property
    def _definitions(self) -> Mapping[str, Stage]:
        if repeated := _repeated(tuple(each.name for each in self.custom)):
            raise StemreviewError(f"Two stages are named {repeated!r}. Give each its own name.")
        return {**{each.name: custom_stage(each) for each in self.custom}, **CATALOGUE}

    @cached_property
    def running(self) -> tuple[Stage, ...]:
        return tuple(map(self.stage, self.stages))

    @cached_property
    def matches(self) -> Matcher:
        return matcher(self.match)

    @property
    def available(self) -> tuple[str, ...]:
        return tuple(self._definitions)

    @property
    def usable(self) -> tuple[str, ...]:
        """The available stages, less any whose optional package is not installed."""
        return tuple(filter(is_installed, self._definitions))

    def stage(self, name: str) -> Stage:
        if name not in self._definitions:
            raise StemreviewError(_unknown_stage(name, self.available))
        return self._definitions[name]

    def summary(self, name: str) -> str:
        return self.stage(name).summary

    def toggled(self, name: str) -> "Pipeline":
        if name in self.stages:
            return replace(self, stages=tuple(each for each in self.stages if each != name))
        later = self.available[self._rank(name) :]
        place = next((index for index, each in enumerate(self.stages) if each in later), len(self.stages))
        return replace(self, stages=(*self.stages[:place], name, *self.stages[place:]))

    def with_stages(self, names: Iterable[str]) -> "Pipeline":
        return replace(self, stages=tuple(sorted(dict.fromkeys(names), key=self._rank)))

    def with_match(self, rule: str) -> "Pipeline":
        return replace(self, match=rule)

    def _rank(self, name: str) -> int:
        return self.available.index(self.stage(name).name)

    def normalize(self, text: str, side: Side) -> str:
        """The text after every stage, bar `item-number` and `field-label`, which need a row."""
        for stage in self.running:
            if stage.acts_on(side):
                text = _apply(stage, text)
        return text

    def passes(self, row: Row) -> bool:
        if row.prediction is None or row.unparsed:
            return False
        references = [self.normalize(each, "reference") for each in row.references]
        return any(self.matches(each, reading) for reading in self.readings(row) for each in references)

    def readings(self, row: Row) -> dict[str, tuple[str, ...]]:
        """The normalized prediction with and without each optional removal, and what each skips."""
        readings: dict[str, tuple[str, ...]] = {row.prediction or "": ()}
        for stage in self.running:
            after = {_prediction_after(stage, text, row): skipped for text, skipped in readings.items()}
            if stage.label:
                for text, skipped in readings.items():
                    after.setdefault(text, (*skipped, stage.name))
            readings = after
        return readings

    def compare(self, row: Row) -> Comparison:
        references = [(each, self.normalize(each, "reference")) for each in row.references]
        readings = self.readings(row)
        matches = None if row.prediction is None or row.unparsed else self.matches
        passed, raw, normal, reading = closest(references, readings, row.prediction, matches)
        return Comparison(passed, raw, normal, reading, readings[reading])

    def steps(self, row: Row) -> tuple[Step, ...]:
        comparison = self.compare(row)
        reference, prediction = comparison.reference, row.prediction or ""
        steps = []
        for stage in self.running:
            if row.references and stage.acts_on("reference"):
                reference = _apply(stage, reference)
            if stage.name not in comparison.skipped:
                prediction = _prediction_after(stage, prediction, row)
            steps.append(Step(stage.name, reference, prediction))
        return tuple(steps)


def closest(
    references: Sequence[tuple[str, str]],
    readings: Collection[str],
    prediction: str | None,
    matches: Matcher | None,
) -> tuple[bool, str, str, str]:
    """Whether any reading matches any (raw, normal) reference, then the best raw, normal and reading.

    The best is a match, then the nearest, then one that is equal raw. Without `matches` nothing matches.
    """
    pairs = [(raw, normal, reading) for raw, normal in references or [("", "")] for reading in readings]
    matching = [pair for pair in pairs if matches(pair[1], pair[2])] if matches and references else []
    pairs = matching or pairs
    if len(pairs) > 1:
        pairs.sort(key=lambda pair: (relative_distance(pair[1], pair[2]), pair[0] != prediction))
    return bool(matching), *pairs[0]


def _prediction_after(stage: Stage, text: str, row: Row) -> str:
    if row.prediction is None or not stage.acts_on("prediction"):
        return text
    if stage.label:
        return strip_label(text, row.item if stage.label == "item" else row.field)
    return _apply(stage, text)


def _apply(stage: Stage, text: str) -> str:
    return stage.apply(text) if len(text) < _LONG_TEXT else _apply_to_long(stage, text)


@lru_cache(maxsize=24)
def _apply_to_long(stage: Stage, text: str) -> str:
    """Showing one row runs many pipelines on it, which share most of their steps."""
    return batched((stage,))([text])[0]


def _repeated(names: tuple[str, ...]) -> str | None:
    return next((name for index, name in enumerate(names) if name in names[:index]), None)


def _unknown_stage(name: str, available: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    if name in PRESETS:
        hint = " It is a preset: pass it to --preset."
    else:
        hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name.lower(), available, n=1))
    return f"There is no stage {name!r}.{hint} The stages are: {', '.join(available)}."
