"""All the opinions on the loaded data: the one from `--opinion`, and the stored judges'."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path

from stemreview.data import Dataset
from stemreview.review.opinion import ImportedOpinion, JudgeOpinion, Opinion
from stemreview.store import JudgeRecord, OpinionLog


class Opinions:
    """Iterates over the imported opinion, then the judges by name. `judge` leaves only the one so named."""

    def __init__(
        self,
        dataset: Dataset,
        log: OpinionLog,
        imported: ImportedOpinion | None = None,
        judge: str | None = None,
    ) -> None:
        self.log, self.imported = log, imported
        self._dataset, self._judge = dataset, judge
        self._judges: dict[JudgeRecord, JudgeOpinion] = {}
        self._unrelated: dict[JudgeRecord, int] = {}
        """The judges of other data, which are looked through again only once they have grown."""
        self._version: int | None = None

    @property
    def judges(self) -> list[JudgeOpinion]:
        """Those with an opinion on some loaded row."""
        if self._version != self.log.version:
            records = (
                record
                for record in self.log.records
                if self._judge in (None, record.judge.name) and self._unrelated.get(record) != len(record)
            )
            found = {record: JudgeOpinion(self._dataset, record) for record in records}
            self._judges = {
                record: opinion
                for record, opinion in found.items()
                if record in self._judges or opinion.has_loaded_row
            }
            self._unrelated |= {record: len(record) for record in found.keys() - self._judges.keys()}
            self._version = self.log.version
        return list(self._judges.values())

    def snapshot(self) -> "Opinions":
        """A copy whose judges and version stay as they are now, so that a thread can read it."""
        _ = self.judges
        frozen = copy(self)
        frozen.log = copy(self.log)
        return frozen

    def __iter__(self) -> Iterator[Opinion]:
        return iter([self.imported, *self.judges] if self.imported else self.judges)

    def __bool__(self) -> bool:
        return bool(self.imported or self.judges)

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the imported opinion was read from."""
        return self.imported.files if self.imported else ()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.imported.notes if self.imported else ()

    @property
    def warnings(self) -> list[str]:
        return [*(self.imported.warnings if self.imported else ()), *self.log.warnings]
