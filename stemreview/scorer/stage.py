"""What a stage is. Each stage declares all that the rest of the program needs to know about it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal, NamedTuple

from stemreview.errors import StemreviewError
from stemreview.scorer.extractors import after_label
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.row import Row, Side


class Step(NamedTuple):
    """Both texts after one stage."""

    stage: str
    reference: str
    prediction: str


class Doubt(NamedTuple):
    """Why a pass may be wrong: what may have changed, and the pieces of the texts that show it."""

    claim: str
    evidence: str


class Effect(NamedTuple):
    """What one stage did to a passing pair.

    `written` holds the answers before any normalization. `partial` says that a loose match rule passed them,
    so that the prediction may hold more than the reference.
    """

    before: Step
    after: Step
    written: Step
    partial: bool


class RiskCheck(NamedTuple):
    """How a stage can hide a difference in meaning.

    `trigger` is a quick test of the raw reference and prediction. Where it is false, the pair is safe.
    """

    find: Callable[[Effect], Doubt | None]
    trigger: Callable[[str, str], object]


class Dependency(NamedTuple):
    """An optional package. `load` reads all that the stage needs from disk, or raises StemreviewError."""

    module: str
    load: Callable[[], object]


@dataclass(frozen=True, slots=True, eq=False)
class Stage:
    """One step of a pipeline. It normalizes a text, or it is an extractor, which keeps one part of it."""

    name: str
    summary: str
    apply: Callable[[str], str] = str
    side: Side | Literal["both"] = "both"

    find: Callable[[str], slice] | None = None
    """For an extractor, the part of a text that `apply` keeps."""
    find_answer: Callable[[str, Row], slice | NoAnswer] | None = None
    """For an extractor that reads a prediction with its row, and may find nothing. `find` reads the rest."""
    label: Literal["item", "field"] | None = None
    """For an extractor that removes the row's own id or field name. A row passes with or without that."""
    suits: Callable[[Step, Step], bool] | None = None
    """For a lossy stage, whether it is sensible advice for a pair, from the texts before and after it."""
    for_words: "Stage | None" = None
    """For a stage that joins words, the stage that runs in its place where words are counted."""
    risk: RiskCheck | None = None
    dependency: Dependency | None = None
    for_speech: bool = False
    """Whether it respells numbers and words for transcripts. That is slow, so other data does not try it."""
    is_custom: bool = False

    # The rest only make `bulk.py` faster. A stage is correct without them.
    apply_many: Callable[[list[str]], list[str]] | None = None
    drops: Callable[[str], bool] | None = None
    """For a stage that only deletes single characters, whether it deletes this one."""
    joinable: bool = False
    """Whether texts joined by NULs come out as they would one by one."""
    needs_context: Callable[[str], bool] | None = None
    """For a stage that works character by character, whether this one's result depends on its neighbours."""

    @property
    def extracts(self) -> bool:
        return bool(self.find or self.needs_row)

    @property
    def needs_row(self) -> bool:
        """Whether it needs the row to read a prediction."""
        return bool(self.find_answer or self.label)

    @property
    def is_lossy(self) -> bool:
        """Whether it throws most of a text away, so that any other stage is preferred."""
        return self.suits is not None

    @property
    def is_installed(self) -> bool:
        return self.dependency is None or find_spec(self.dependency.module) is not None

    def acts_on(self, side: Side) -> bool:
        return self.side in ("both", side)

    def span(self, text: str, row: Row, side: Side = "prediction") -> slice:
        """The part of a text that this extractor keeps. It is empty where there is no answer."""
        if self.find_answer and side == "prediction":
            found = self.find_answer(text, row)
            return slice(0, 0) if isinstance(found, NoAnswer) else found
        if self.find:
            return self.find(text)
        return slice(after_label(text, row.item if self.label == "item" else row.field), len(text))


class StageError(StemreviewError):
    """A custom stage failed on one text. Each caller that knows more about that text fills in the place."""

    def __init__(self, stage: str, problem: str, remedy: str, index: int = 0) -> None:
        super().__init__(stage, problem, remedy, index)
        self.stage = stage
        self.index = index
        self.side: Side | None = None
        self.place = "a text"

    def __str__(self) -> str:
        stage, problem, remedy, _ = self.args
        return f"The stage {stage!r} failed on {self.place}: {problem}. {remedy}"
