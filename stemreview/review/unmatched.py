"""The verdicts that match no row: stale for a row that has changed, lost, or about other data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from stemreview.data import Dataset, Position, row_versions
from stemreview.review.attached import Attached
from stemreview.review.locate import Locator
from stemreview.review.origins import Origin, Origins
from stemreview.store import (
    Ledger,
    Signature,
    Statement,
    Subject,
    Verdict,
    row_signatures,
    statement_signatures,
)

_MOST_ALIKE = 3


class Unmatched:
    """`stale` holds the verdicts on each row's earlier texts. `lost` holds this data's other keys."""

    def __init__(
        self, dataset: Dataset, ledger: Ledger, locator: Locator, attached: Attached, files: Sequence[str]
    ) -> None:
        self._dataset, self._ledger, self._locator, self._attached = dataset, ledger, locator, attached
        self._files = files
        self.stale: dict[Position, list[Statement]] = {}
        self.lost: set[str] = set()
        self._unweighed: list[str] = []
        self._keys: defaultdict[Origin, set[str]] = defaultdict(set)
        self._signatures: dict[str, set[Signature]] = {}
        self._signed: defaultdict[Signature, dict[str, list[Statement]]] = defaultdict(dict)
        self._on_rows: set[Signature] = set()

    @cached_property
    def _origins(self) -> Origins:
        return Origins(self._dataset, self._locator, self._attached.names, self._files)

    def is_about_data(self, subject: Subject) -> bool:
        return self._attached.has_row(subject) or self._origins.of(subject).is_about_data(subject.key)

    def update(self, keys: set[str]) -> set[Position]:
        """Take in keys that have changed in the ledger, once they are bound. Returns the rows affected."""
        self._unweighed += keys
        unbound = (key for key in keys if key not in self._attached.rows)
        changed = {key for key in unbound if not all(map(self._attached.has_row, self._subjects(key)))}
        if not changed and not self._keys:
            return set()
        changed |= self._weigh()
        places = {place for key in changed for place in self._sign(key)}
        ids = {(item, field) for item, field, _ in places}
        contexts = {(context, field) for _, field, context in places}
        rows = {at for item, field in ids for at in self._locator.with_id(item, field)}
        rows.update(at for context, field in contexts for at in self._locator.derived(context, field))
        self._find_stale(rows)
        self.lost -= changed
        self.lost.update(filter(self._is_lost, changed))
        return rows

    def _weigh(self) -> set[str]:
        """Returns the unmatched keys of the origins that the new statements put in another light."""
        before: dict[Origin, tuple[bool, bool]] = {}
        for key in self._unweighed:
            for statement in self._ledger.history(key):
                origin, has_row = (
                    self._origins.of(statement.subject),
                    self._attached.has_row(statement.subject),
                )
                if origin not in before:
                    before[origin] = origin.is_this_data, origin.is_renamed
                self._origins.weigh(statement, has_row)
                if not has_row:
                    self._keys[origin].add(key)
        self._unweighed = []
        turned = (origin for origin, was in before.items() if was != (origin.is_this_data, origin.is_renamed))
        return {key for origin in turned for key in self._keys.get(origin, ())}

    def _subjects(self, key: str) -> list[Subject]:
        return [statement.subject for statement in self._ledger.history(key)]

    def _verdicts(self, key: str) -> list[Statement]:
        """This data's standing verdicts on a key that have no row."""
        return [
            statement
            for statement in self._ledger.standing(key)
            if statement.verdict
            and not self._attached.has_row(statement.subject)
            and self.is_about_data(statement.subject)
        ]

    def _sign(self, key: str) -> set[tuple[str, str, str | None]]:
        """File a key's verdicts by signature. Returns the id, field and context of the rows to look at."""
        had = self._signatures.pop(key, set())
        for signature in had:
            del self._signed[signature][key]
        for statement in self._verdicts(key):
            for signature in statement_signatures(statement):
                self._signed[signature].setdefault(key, []).append(statement)
                self._signatures.setdefault(key, set()).add(signature)
        subjects = (subject for subject in self._subjects(key) if had or self.is_about_data(subject))
        return {(subject.item, subject.field, subject.context) for subject in subjects}

    def _find_stale(self, rows: Iterable[Position]) -> None:
        shown: dict[Signature, list[Statement]] = {}
        for at in rows:
            is_derived = at.item in self._dataset.contestants[at.contestant].items.derived
            found: dict[tuple[str, str], Statement] = {}
            for row in row_versions(self._dataset, at):
                for signature in filter(self._signed.get, row_signatures(row, is_derived=is_derived)):
                    if signature not in shown:
                        shown[signature] = _a_few(self._signed[signature])
                    found |= {(older.subject.key, older.event.id): older for older in shown[signature]}
            self.stale.pop(at, None)
            if found:
                self.stale[at] = [found[place] for place in sorted(found)]
        self._on_rows.update(shown)

    def _is_lost(self, key: str) -> bool:
        return self._on_rows.isdisjoint(self._signatures.get(key, ())) and any(
            self._origins.of(statement.subject).should_have_row(key) for statement in self._verdicts(key)
        )


def _a_few(by_key: dict[str, list[Statement]]) -> list[Statement]:
    """A few for each reviewer and verdict. Where an id repeats, thousands may be stale for each row."""
    alike: defaultdict[tuple[str, Verdict | None], list[Statement]] = defaultdict(list)
    for key in sorted(by_key):
        for statement in by_key[key]:
            alike[statement.reviewer, statement.verdict].append(statement)
    return [statement for statements in alike.values() for statement in statements[:_MOST_ALIKE]]
