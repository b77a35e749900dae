"""A pipeline: the stages in running order and a match rule, as the app edits them and a config saves them."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import chain, count

from stemreview.errors import StemreviewError
from stemreview.scorer.batch import Batch, Comparison
from stemreview.scorer.bulk import normalizer
from stemreview.scorer.catalogue import CATALOGUE, PRESET_RULES, PRESETS, preset_stages
from stemreview.scorer.custom import CustomStage, FunctionStage, MappingStage, build_stage
from stemreview.scorer.row import Row, Side
from stemreview.scorer.rules import ANSWER_RULE, DEFAULT_RULE, RECORDED_RULE, Rule, recorded_or, rule_named
from stemreview.scorer.stage import Stage, Step
from stemreview.scorer.steps import follow, locate_answer, raw_answer

BUILT_IN = "builtin:"
"""Goes before the name of a built-in stage where a user's stage has that name."""

_JOINS_WORDS = "space"


@dataclass(frozen=True)
class Pipeline:
    """`custom` and `functions` define stages, and `stages` says which ones run."""

    stages: tuple[str, ...] = PRESETS["default"]
    match: str = DEFAULT_RULE
    custom: tuple[CustomStage, ...] = ()
    functions: tuple[FunctionStage, ...] = ()
    tolerance: float | None = None
    """The relative tolerance of the rule `answer`, in place of its rounding rule."""
    disabled: frozenset[str] = field(default=frozenset(), compare=False)
    """The stages that have failed on some text, which hints and suggestions do not try again."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "custom", tuple(self.custom))
        rule_named(self.match)
        if self.tolerance is not None:
            object.__setattr__(self, "tolerance", _checked_tolerance(self.tolerance))
        if repeated := _repeated(tuple(definition.name for definition in self.custom)):
            raise StemreviewError(f"Two stages are named {repeated!r}. Give each its own name.")
        for definition in self.custom:
            build_stage(definition)
        object.__setattr__(self, "stages", self._in_order(self.stage(name).name for name in self.stages))
        if repeated := _repeated(self.stages):
            raise StemreviewError(f"The stage {repeated!r} is listed twice. List it once.")
        for stage in self.running:
            if stage.dependency:
                stage.dependency.load()

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[object, ...]]:
        # The cached stages hold closures, which do not pickle.
        return Pipeline, (self.stages, self.match, self.custom, self.functions, self.tolerance)

    @cached_property
    def _definitions(self) -> Mapping[str, Stage]:
        custom = {stage.name: stage for stage in map(build_stage, (*self.custom, *self.functions))}
        built_in = (_renamed(stage) if name in custom else stage for name, stage in CATALOGUE.items())
        stages = {**custom, **{stage.name: stage for stage in built_in}}
        return {name: stages[name] for name in self._in_order(stages)}

    @cached_property
    def word_mappings(self) -> Mapping[str, MappingStage]:
        """The custom stages that map whole words, on or off."""
        return {stage.name: stage for stage in self.custom if isinstance(stage, MappingStage) and stage.words}

    def _in_order(self, stages: Iterable[str]) -> tuple[str, ...]:
        """Word mappings need normalized words that are still apart, so they run as late as that allows."""
        names = list(stages)
        others = [name for name in names if name not in self.word_mappings]
        place = others.index(_JOINS_WORDS) if _JOINS_WORDS in others else len(others)
        return (*others[:place], *filter(self.word_mappings.__contains__, names), *others[place:])

    @cached_property
    def running(self) -> tuple[Stage, ...]:
        return tuple(map(self.stage, self.stages))

    @cached_property
    def word_stages(self) -> tuple[Stage, ...]:
        """The stages as they run where words are counted: none of them joins words."""
        return tuple(stage.for_words or stage for stage in self.running)

    @cached_property
    def rule(self) -> Rule:
        if self.match == RECORDED_RULE and self.finds_answers:
            return recorded_or(rule_named(ANSWER_RULE, self.tolerance))
        return rule_named(self.match, self.tolerance)

    @property
    def is_exact(self) -> bool:
        """Whether only equal texts match."""
        return self.match == DEFAULT_RULE

    @cached_property
    def finds_answers(self) -> bool:
        """Whether a stage looks for the answer, and so may find none."""
        return any(stage.find_answer for stage in self.running)

    @property
    def has_answer_parts(self) -> bool:
        """Whether a stage or the rule of the preset `answer` is on."""
        return self.finds_answers or self.rule.judge is not None

    @cached_property
    def compares_answers(self) -> bool:
        """Whether people need to see the answer and the reason, more than the response and its edits."""
        return bool(self.rule.judge) or any(stage.find or stage.find_answer for stage in self.running)

    @property
    def without_recorded(self) -> "Pipeline":
        """The pipeline that decides by the texts alone. Any change of the stages starts from it."""
        if not self.rule.is_recorded:
            return self
        return self.with_match(self.rule.fallback.name if self.rule.fallback else DEFAULT_RULE)

    def takes_recorded(self, row: Row) -> bool:
        return self.rule.is_recorded and row.recorded is not None

    @property
    def available(self) -> tuple[str, ...]:
        """All stages, in the order that `with_stages` gives. Custom ones are first, unless they map words."""
        return tuple(self._definitions)

    @property
    def usable(self) -> tuple[str, ...]:
        """The available stages, less any that is disabled or whose optional package is not installed."""
        installed = (name for name, stage in self._definitions.items() if stage.is_installed)
        return tuple(name for name in installed if name not in self.disabled)

    def stage(self, name: str) -> Stage:
        if found := self._definitions.get(name) or CATALOGUE.get(name.removeprefix(BUILT_IN)):
            return found
        raise StemreviewError(_unknown_stage(name, self.available))

    def summary(self, name: str) -> str:
        return self.stage(name).summary

    def toggled(self, name: str) -> "Pipeline":
        if name in self.stages:
            return self._running(other for other in self.stages if other != name)
        later = self.available[self._rank(name) :]
        place = next((index for index, other in enumerate(self.stages) if other in later), len(self.stages))
        return self._running((*self.stages[:place], name, *self.stages[place:]))

    def _running(self, stages: Iterable[str]) -> "Pipeline":
        return replace(self.without_recorded, stages=tuple(stages))

    def definition(self, name: str) -> CustomStage | None:
        return next((stage for stage in self.custom if stage.name == name), None)

    def defined_since(self, before: "Pipeline") -> list[CustomStage]:
        """The custom stages that an earlier pipeline lacks, or defines otherwise."""
        return [stage for stage in self.custom if stage not in before.custom]

    def with_definitions(self, stages: Iterable[CustomStage]) -> "Pipeline":
        """Each stage is added, off, or takes the place of the one with its name."""
        return replace(self, custom=tuple({stage.name: stage for stage in (*self.custom, *stages)}.values()))

    def without_definition(self, name: str) -> "Pipeline":
        custom = tuple(stage for stage in self.custom if stage.name != name)
        return replace(self, stages=tuple(other for other in self.stages if other != name), custom=custom)

    def with_custom(self, stage: CustomStage, in_place_of: str | None = None) -> "Pipeline":
        """With a new or edited stage turned on. Under a new name it runs where the old one did."""
        start, old = self.without_recorded, in_place_of or stage.name
        custom = {other.name: other for other in self.custom} | {old: stage}
        stages = tuple(stage.name if name == old else name for name in self.stages)
        defined = replace(start, stages=stages, custom=tuple(custom.values()), disabled=self.disabled - {old})
        return defined if stage.name in stages else defined.toggled(stage.name)

    def unused_name(self, wanted: str) -> str:
        names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
        return next(name for name in names if name not in self.available)

    def with_disabled(self, name: str) -> "Pipeline":
        stages = tuple(other for other in self.stages if other != name)
        return replace(self, stages=stages, disabled=self.disabled | {name})

    def with_stages(self, names: Iterable[str]) -> "Pipeline":
        """These stages, in the order of `available`."""
        return self._running(sorted(dict.fromkeys(names), key=self._rank))

    def with_preset(self, name: str) -> "Pipeline":
        """A preset's stages, and its match rule if it has one. Another preset's own rule is switched off.

        Word mappings stay on, since they follow whichever stages normalize the words.
        """
        own = {definition.name for definition in self.custom}
        stages = (BUILT_IN + stage if stage in own else stage for stage in preset_stages(name))
        kept = DEFAULT_RULE if self.match in (*PRESET_RULES.values(), RECORDED_RULE) else self.match
        mappings = filter(self.word_mappings.__contains__, self.stages)
        return self.with_stages((*stages, *mappings)).with_match(PRESET_RULES.get(name, kept))

    def with_match(self, rule: str) -> "Pipeline":
        return replace(self, match=rule)

    def _rank(self, name: str) -> int:
        return self.available.index(self.stage(name).name)

    def normalize(self, text: str, side: Side) -> str:
        """The text after every stage. With no row, a label stays and only a marked answer is found."""
        return normalizer(tuple(stage for stage in self.running if stage.acts_on(side)))([text])[0]

    def compare(self, row: Row) -> Comparison:
        return _compare(self, row)

    def passes(self, row: Row) -> bool:
        return self.compare(row).passed

    def answer(self, row: Row, compared: Comparison | None = None) -> str | None:
        """The raw text that is compared. With no extracting stage, the row need not be scored for it."""
        extracts = any(stage.extracts for stage in self.running)
        return raw_answer(self.running, row, compared or self.compare(row)) if extracts else row.prediction

    def answer_span(self, row: Row, compared: Comparison | None = None) -> slice | None:
        """Where the answer stands in the prediction. None if there is none, or it cannot be traced."""
        found = locate_answer(self.running, row, compared or self.compare(row))
        return found if isinstance(found, slice) else None

    def steps(self, row: Row, compared: Comparison | None = None) -> list[Step]:
        """The closest reference and the prediction as they are written, and then after each stage."""
        return follow(self.running, [(row, compared or self.compare(row))])[0]


@lru_cache(maxsize=16)
def _compare(pipeline: Pipeline, row: Row) -> Comparison:
    """The diff, the cause and the risk of the row on screen all ask for the same comparison."""
    return Batch.of([row]).compare(pipeline.running, pipeline.rule)[0]


@lru_cache
def _renamed(stage: Stage) -> Stage:
    return replace(stage, name=BUILT_IN + stage.name)


def _checked_tolerance(tolerance: object) -> float:
    most = sys.float_info.max
    if isinstance(tolerance, bool) or not isinstance(tolerance, int | float) or not 0 <= tolerance <= most:
        raise StemreviewError(
            f"The tolerance is {tolerance!r}. Give a number from 0 up, such as 0.01 for 1%."
        )
    return float(tolerance)


def _repeated(names: tuple[str, ...]) -> str | None:
    return next((name for index, name in enumerate(names) if name in names[:index]), None)


def _unknown_stage(name: str, available: tuple[str, ...]) -> str:
    if name in PRESETS:
        hint = " It is a preset: pass it to --preset."
    else:
        hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name.lower(), available, n=1))
    return f"There is no stage {name!r}.{hint} The stages are: {', '.join(available)}."
