"""The opinion logs: what each LLM judge said of each output, in one file for each judge."""

import re
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from stemreview.data import compact_json, digest, output_key
from stemreview.files import OPINIONS_SUFFIX
from stemreview.scorer import Row
from stemreview.store.folder import LogFolder, LogKind, safe_name
from stemreview.store.lines import line_decoder, timestamp

_LONGEST_NAME = 60


def model_name(model: str) -> str:
    """A model's name as a part of a file name, such as `org-model` for `org/model`."""
    return re.sub(r"[^\w.-]+", "-", model)[-_LONGEST_NAME:].strip(".-") or "judge"


class JudgeId(NamedTuple):
    """A model and the hash of its prompt. `name` stands for both, and is safe as a file name."""

    name: str
    model: str
    prompt: str


class StoredOpinion(msgspec.Struct, frozen=True, gc=False, kw_only=True):
    """One line of a log. `passed` is None if the reply held no opinion, and `reason` then says why."""

    v: Literal[1]
    at: str = ""
    judge: str
    model: str
    prompt: str
    key: str
    item: str
    field: str
    passed: bool | None
    reason: str = ""

    @property
    def precedence(self) -> tuple[bool, str, bool, str]:
        """Of two opinions on one output, the greater wins, in whatever order git merged their lines."""
        return self.passed is not None, self.at, not self.passed, self.reason


_OPINIONS = LogKind(
    OPINIONS_SUFFIX, "opinions", line_decoder(StoredOpinion, 1, "an opinion"), attrgetter("judge")
)


class JudgeRecord:
    """All that one judge has said."""

    def __init__(self, judge: JudgeId) -> None:
        self.judge = judge
        self.items: set[str] = set()
        self._by_key: dict[str, StoredOpinion] = {}

    def __len__(self) -> int:
        return len(self._by_key)

    def add(self, opinion: StoredOpinion) -> None:
        known = self._by_key.get(opinion.key)
        if known is None or opinion.precedence > known.precedence:
            self._by_key[opinion.key] = opinion
        self.items.add(opinion.item)

    def on(self, row: Row) -> StoredOpinion | None:
        return self._by_key.get(output_key(row))


class OpinionLog(LogFolder[StoredOpinion]):
    """`version` rises whenever `refresh` finds a change."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, _OPINIONS)
        self.version = 0
        self._records: dict[tuple[str, str], JudgeRecord] = {}
        self.refresh()

    @property
    def records(self) -> list[JudgeRecord]:
        return sorted(self._records.values(), key=attrgetter("judge"))

    @property
    def warnings(self) -> list[str]:
        """The verdict logs already report a folder that cannot be read."""
        return [] if self.folder in self._unreadable else super().warnings

    def refresh(self) -> bool:
        """Read what any process has written. Returns whether there was anything."""
        opinions, restart = self.read()
        if restart:
            self._records = {}
        for opinion in opinions:
            if (identity := (opinion.model, opinion.prompt)) not in self._records:
                self._records[identity] = JudgeRecord(self._unique(JudgeId(opinion.judge, *identity)))
            self._records[identity].add(opinion)
        self.version += bool(opinions or restart)
        return bool(opinions or restart)

    def identify(self, model: str, prompt: str, *, is_built_in: bool) -> JudgeId:
        """A new judge is named for its model, and for its prompt unless that is the built-in one."""
        if (record := self._records.get((model, prompt))) is not None:
            return record.judge
        name = model_name(model) if is_built_in else f"{model_name(model)}.{prompt[:6]}"
        return self._unique(JudgeId(name, model, prompt))

    def find(self, judge: JudgeId, row: Row) -> StoredOpinion | None:
        record = self._records.get((judge.model, judge.prompt))
        return None if record is None else record.on(row)

    def _unique(self, judge: JudgeId) -> JudgeId:
        name = safe_name(judge.name, 2 * _LONGEST_NAME)
        if any(record.judge.name == name for record in self._records.values()):
            name += f".{digest([judge.model, judge.prompt])[:6]}"
        return judge._replace(name=name)

    def path_of(self, judge: JudgeId) -> Path:
        return self.folder / f"{judge.name}{OPINIONS_SUFFIX}"

    def append(self, judge: JudgeId, row: Row, passed: bool | None, reason: str) -> None:
        """Return only once the opinion is on disk. Any thread may call this, and `refresh` then finds it."""
        opinion = StoredOpinion(
            v=1,
            at=timestamp(),
            judge=judge.name,
            model=judge.model,
            prompt=judge.prompt,
            key=output_key(row),
            item=row.item,
            field=row.field,
            passed=passed,
            reason=reason,
        )
        self.write(self.path_of(judge), compact_json(msgspec.to_builtins(opinion)) + b"\n")
