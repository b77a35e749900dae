"""The verdicts that match no row: stale for a row that has changed, lost, or about other data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from stemreview.data import Dataset, Position, derived_id, row_versions
from stemreview.review.attached import Attached
from stemreview.review.locate import Locator
from stemreview.review.origins import Origin, Origins
from stemreview.scorer import Row
from stemreview.store import (
    Ledger,
    Signature,
    Statement,
    Subject,
    Verdict,
    row_signatures,
    statement_signatures,
)

_MOST_SHOWN = 3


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
        self._by_signature: defaultdict[Signature, dict[str, list[Statement]]] = defaultdict(dict)
        self._on_rows: set[Signature] = set()
        self._named: set[str] = set()

    @cached_property
    def _origins(self) -> Origins:
        return Origins(self._dataset, self._locator, self._attached.names, self._files)

    def is_about_data(self, subject: Subject) -> bool:
        return self._attached.has_row(subject) or self._origins.of(subject).is_about_data(subject.key)

    def update(self, keys: Sequence[str]) -> list[Position]:
        """Take in keys that have changed in the ledger, once they are bound. Returns the rows affected."""
        self._unweighed += keys
        unbound = (key for key in keys if key not in self._attached.rows)
        changed = [key for key in unbound if not all(map(self._attached.has_row, self._subjects(key)))]
        if not changed and not self._keys:
            return []
        verdicts = {key: self._verdicts(key) for key in chain(changed, self._weigh())}
        indexed = (self._index_by_signature(key, verdicts[key]) for key in verdicts)
        rows = self._rows_like(list(chain.from_iterable(indexed)))
        self._find_stale(rows)
        self.lost.difference_update(verdicts)
        self.lost.update(key for key in verdicts if self._is_lost(key, verdicts[key]))
        return rows

    def _weigh(self) -> set[str]:
        """Returns the unmatched keys of the origins that the new statements move to or from this data."""
        before: dict[Origin, tuple[bool, bool]] = {}
        for key in self._unweighed:
            for statement in self._ledger.history(key):
                origin = self._origins.of(statement.subject)
                has_row = self._attached.has_row(statement.subject)
                if origin not in before:
                    before[origin] = origin.is_this_data, origin.is_renamed
                self._origins.weigh(statement, has_row)
                if not has_row:
                    self._keys[origin].add(key)
        self._unweighed = []
        moved = (origin for origin, was in before.items() if was != (origin.is_this_data, origin.is_renamed))
        return {key for origin in moved for key in self._keys.get(origin, ())}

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

    def _index_by_signature(self, key: str, verdicts: list[Statement]) -> list[Statement]:
        """Returns the key's statements, unless they are on other data."""
        had = self._signatures.pop(key, set())
        for signature in had:
            del self._by_signature[signature][key]
        for statement in verdicts:
            self._named.add(statement.subject.contestant or "")
            for signature in statement_signatures(statement):
                self._by_signature[signature].setdefault(key, []).append(statement)
                self._signatures.setdefault(key, set()).add(signature)
        history = self._ledger.history(key)
        return [found for found in history if had or verdicts or self.is_about_data(found.subject)]

    def _rows_like(self, statements: list[Statement]) -> list[Position]:
        """The rows for which the statements could be stale. Each id is looked up once."""
        by_id: defaultdict[tuple[str, str], list[Statement]] = defaultdict(list)
        for statement in statements:
            by_id[statement.subject.item, statement.subject.field].append(statement)
        rows: list[Position] = []
        for (item, field), alike in by_id.items():
            is_bad = any(statement.verdict is Verdict.BAD_REFERENCE for statement in alike)
            names = {statement.subject.contestant or "" for statement in alike}
            named = {number for name in names for number in self._attached.names.get(name, ())}
            rows += [at for at in self._locator.with_id(item, field) if is_bad or at.contestant in named]
            rows += self._locator.with_id(item, field, {statement.subject.prediction for statement in alike})
        contexts = {(statement.subject.context, statement.subject.field) for statement in statements}
        rows += [at for context, field in contexts for at in self._locator.derived(context, field)]
        return list(dict.fromkeys(rows))

    def _find_stale(self, rows: Iterable[Position]) -> None:
        shown: dict[Signature, list[Statement]] = {}
        for at in rows:
            is_derived = at.item in self._dataset.contestants[at.contestant].items.derived
            found: dict[tuple[str, str], Statement] = {}
            for row in self._versions(at):
                for signature in filter(self._by_signature.get, row_signatures(row, is_derived=is_derived)):
                    if signature not in shown:
                        shown[signature] = _a_few(self._by_signature[signature])
                    found |= {(older.subject.key, older.event.id): older for older in shown[signature]}
            self.stale.pop(at, None)
            if found:
                self.stale[at] = [found[place] for place in sorted(found)]
        self._on_rows.update(shown)

    def _versions(self, at: Position) -> list[Row]:
        """Former texts may have been judged while the contestant's name had other folders."""
        versions = row_versions(self._dataset, at)
        if self._dataset.contestants[at.contestant].formers:
            names = (name for name in self._named if at.contestant in self._attached.names.get(name, ()))
            versions += [versions[-1]._replace(contestant=name) for name in names]
        return versions

    def _is_lost(self, key: str, verdicts: list[Statement]) -> bool:
        return self._on_rows.isdisjoint(self._signatures.get(key, ())) and any(
            self._origins.of(statement.subject).should_have_row(key) and not self._is_taken_up(statement)
            for statement in verdicts
        )

    def _is_taken_up(self, statement: Statement) -> bool:
        """Whether the data now has a correction's references, on an item that has no id or context."""
        item = derived_id(statement.corrected, ())
        return statement.is_correction and bool(self._locator.with_id(item, statement.subject.field))


def _a_few(by_key: dict[str, list[Statement]]) -> list[Statement]:
    """A few for each reviewer and verdict. Where an id repeats, thousands may be stale for each row."""
    alike: defaultdict[tuple[str, Verdict | None], list[Statement]] = defaultdict(list)
    for key in sorted(by_key):
        for statement in by_key[key]:
            alike[statement.reviewer, statement.verdict].append(statement)
    return [statement for statements in alike.values() for statement in statements[:_MOST_SHOWN]]
