"""Verdicts that were given against a correction, once the data has adopted the corrected references."""

from collections.abc import Callable, Collection, Iterable, Iterator

from msgspec import UNSET
from msgspec.structs import replace

from stemreview.data import Dataset, Position, id_from_digest, output_key
from stemreview.review.locate import Locator
from stemreview.store import Statement, Subject, Verdict


class Adopted:
    """Such a verdict is on exactly the texts of a row, though it is logged under that row's earlier key."""

    def __init__(self, dataset: Dataset, locator: Locator) -> None:
        self._dataset, self._locator = dataset, locator
        self._subjects: dict[Subject, Subject] = {}
        self._present: dict[str, set[str]] = {}
        self._logged: dict[str, set[str]] = {}

    def bind(self, statements: Iterable[Statement]) -> Iterator[tuple[str, Position]]:
        """Yields the present key and a row of each statement that the data has adopted."""
        for _, subject, verdict, _ in statements:
            corrected = subject.corrected_references
            if corrected and verdict is not Verdict.BAD_REFERENCE and (at := self._row(subject, corrected)):
                row = self._dataset.row(at)
                key = output_key(row)
                self._subjects[subject] = replace(
                    subject, key=key, item=row.item, references=row.references, corrected_references=UNSET
                )
                self._present.setdefault(subject.key, set()).add(key)
                self._logged.setdefault(key, set()).add(subject.key)
                yield key, at

    def _row(self, subject: Subject, corrected: tuple[str, ...]) -> Position | None:
        """An id that is derived changes with the references."""
        for item in (subject.item, id_from_digest(corrected, subject.context)):
            for at in self._locator.with_id(item, subject.field, (subject.prediction,)):
                row = self._dataset.row(at)
                earlier = row._replace(item=subject.item, references=subject.references)
                if set(row.references) == set(corrected) and output_key(earlier) == subject.key:
                    return at
        return None

    def __contains__(self, subject: Subject) -> bool:
        return subject.key in self._present and subject in self._subjects

    def present_keys(self, logged: str) -> Collection[str]:
        return self._present.get(logged, ())

    def bears_on(self, present: str) -> bool:
        return present in self._logged

    def statements(self, present: str, of_key: Callable[[str], Iterable[Statement]]) -> list[Statement]:
        """Those under the earlier keys that belong to a present key, as if they had been given on it."""
        return [
            statement._replace(subject=subject)
            for logged in sorted(self._logged.get(present, ()))
            for statement in of_key(logged)
            if (subject := self._subjects.get(statement.subject)) and subject.key == present
        ]
