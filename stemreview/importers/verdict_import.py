"""From a table of judgements to the verdicts that it adds, and a reason for each row that it cannot add."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from stemreview.data import Position, ReadOptions, output_key, reference_key
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers import cell_comparison, cell_values
from stemreview.importers.join_columns import find_roles
from stemreview.importers.table_join import Join, Miss, Scope
from stemreview.importers.verdict_columns import Judgements
from stemreview.readers import read_table
from stemreview.review import Results
from stemreview.scorer import Row
from stemreview.store import Statement, Verdict, settle


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """The table and its columns. What is unset is guessed. `contestant` says whose outputs were judged."""

    path: Path
    verdict_key: str | None = None
    note_key: str | None = None
    contestant: str | None = None


class Entry(NamedTuple):
    """What to record on one row. A verdict of None clears, and a note of None keeps the reviewer's."""

    at: Position
    verdict: Verdict | None
    note: str | None


class Skipped(NamedTuple):
    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class Import:
    """Each of the table's `rows` is `blank`, `joined` or `skipped`. Joined rows may be `unchanged`."""

    entries: tuple[Entry, ...]
    rows: int
    joined: int
    blank: int
    unchanged: int
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass
class _Claims:
    """What the table's rows say of one output key. `verdicts` is by row, and so is `notes`."""

    at: Position
    verdicts: dict[int, Verdict | None] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)


def plan_import(results: Results, reviewer: str, request: ImportRequest, reading: ReadOptions) -> Import:
    """Read and join the table, writing nothing. A table of which nothing can be used is an error."""
    table = read_table(request.path, reading.encoding)
    said = Judgements(request.path, table, request.verdict_key, request.note_key)
    roles = find_roles(results.dataset, request.path, table, (said.verdict_key, said.note_key), reading)
    numbers = results.numbers_of([request.contestant]) if request.contestant else results.numbers
    fields = list(dict.fromkeys(name for number in numbers for name in results.fields_of(number)))
    join = Join(results.dataset, request.path, table, roles, Scope(numbers, fields))
    _require_one_text(request, join)
    importer = _Importer(results, reviewer, said, join)
    speaking = [row for row in range(len(table.places)) if said.says_anything(row)]
    for row in speaking:
        importer.take(row)
    entries = tuple(importer.entries(table.places))
    skipped = tuple(Skipped(table.places[row], reason) for row, reason in sorted(importer.skipped.items()))
    if skipped and len(skipped) == len(speaking):
        _refuse_foreign(request.path, join, skipped)
    note = f"{request.path.name}: {said.chosen}; joined on {listed(map(repr, join.roles.joined_on))}"
    return Import(
        entries=entries,
        rows=len(table.places),
        joined=len(speaking) - len(skipped),
        blank=len(table.places) - len(speaking),
        unchanged=importer.unchanged,
        skipped=skipped,
        notes=(note,),
        warnings=table.warnings,
    )


def _require_one_text(request: ImportRequest, join: Join) -> None:
    """A table that does not show the prediction has to say whose it was, and on which field."""
    roles, scope = join.roles, join.scope
    if roles.prediction or roles.key:
        return
    if len(scope.contestants) > 1 and not roles.contestant and not request.contestant:
        problem = "no column shows the prediction or names the contestant"
        raise InputError(request.path, problem, "Say whose outputs were judged with --contestant.")
    if len(scope.fields) > 1 and not roles.field:
        problem = "no column shows the prediction or names the field"
        raise InputError(request.path, problem, "Say which field was judged with --field.")


def _refuse_foreign(path: Path, join: Join, skipped: Sequence[Skipped]) -> None:
    """A few bad rows are reported. A table with no row that joins is about other data."""
    if all(reason in list(Miss) for _, reason in skipped) and all(
        isinstance(join.rows(row), Miss) for row in join.sample
    ):
        place, reason = skipped[0]
        problem = f"{reason}, and no other row joins on {listed(map(repr, join.roles.joined_on))}"
        raise InputError(
            path, problem, "Check that the table is about these results and this --field.", place
        )


class _Importer:
    def __init__(self, results: Results, reviewer: str, said: Judgements, join: Join) -> None:
        self._dataset, self._marks, self._ledger = results.dataset, results.marks, results.marks.ledger
        self._reviewer, self._said, self._join = reviewer, said, join
        self._claims: dict[str, _Claims] = {}
        self.skipped: dict[int, str] = {}
        self.unchanged = 0

    def take(self, row: int) -> None:
        found = self._said.fault(row) or self._join.rows(row)
        if isinstance(found, str):
            self.skipped[row] = str(found)
            return
        changed = False
        for at in found:
            spoken, note = self._said.word(row), self._said.note(row)
            if self._join.roles.ours:
                spoken, note = self._edits(row, at, spoken, note)
            if spoken or note:
                changed = True
                claims = self._claims.setdefault(output_key(self._dataset.row(at)), _Claims(at))
                claims.verdicts |= {row: cell_values.VERDICTS[spoken]} if spoken else {}
                claims.notes |= {row: note} if note else {}
        self.unchanged += not changed and row not in self.skipped

    def _edits(self, row: int, at: Position, spoken: str, note: str) -> tuple[str, str]:
        """The verdict and the note of an exported row, each emptied unless someone has changed it.

        What the logs have ever held came from them. So an old export reverts nothing, and one reviewer's
        verdicts never pass for another's. Logs that lack it take it back from its own reviewer.
        """
        history = [each for key in _keys(self._dataset.row(at)) for each in self._ledger.history(key)]
        if _is_logged(note, history):
            note = ""
        if not spoken or not self._said.is_as_exported(row, self._marks.standing(at).verdict):
            return spoken, note
        if any(each.verdict is cell_values.VERDICTS[spoken] for each in history):
            return "", note
        authors = self._said.reviewers(row)
        if authors and self._reviewer not in authors:
            self.skipped[row] = (
                f"the verdict is by {listed(authors)} and is not in these logs; pass --reviewer to restore it"
            )
            return "", ""
        return spoken, note

    def entries(self, places: Sequence[str]) -> Iterator[Entry]:
        """Rows that contradict each other are skipped together, so their order decides nothing."""
        for claims in self._claims.values():
            verdicts = set(claims.verdicts.values())
            if len(verdicts) > 1:
                where = listed((places[row] for row in claims.verdicts), most=5)
                reason = f"the same output has different verdicts at {where}"
                self.skipped |= dict.fromkeys({*claims.verdicts, *claims.notes}, reason)
                continue
            verdict = verdicts.pop() if verdicts else self._own_verdict(claims.at)
            yield Entry(claims.at, verdict, "\n".join(sorted(set(claims.notes.values()))) or None)

    def _own_verdict(self, at: Position) -> Verdict | None:
        """A note on its own leaves the reviewer's verdict as it is."""
        standing = (each for key in _keys(self._dataset.row(at)) for each in self._ledger.standing(key))
        return settle([each.verdict for each in standing if each.reviewer == self._reviewer])[0]


def _keys(row: Row) -> tuple[str, str]:
    return output_key(row), reference_key(row)


def _is_logged(note: str, history: Sequence[Statement]) -> bool:
    """An export shows one note as it is, and several each after its reviewer's name."""
    if not note or any(cell_comparison.survived(note, each.note) for each in history):
        return True
    rest = cell_comparison.plain_lines(note)
    for each in sorted(history, key=lambda each: -len(each.note)):
        if each.note:
            rest = rest.replace(cell_comparison.plain_lines(f"{each.reviewer}: {each.note}").strip(), "", 1)
    return not rest.strip()
