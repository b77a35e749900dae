"""Gathering another scorer's results from a file or a folder, each on the contestant that it judged."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from stemreview.data import ALL_FIELDS, Dataset, ReadOptions
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers import cell_values
from stemreview.importers.join_columns import column_named, find_roles
from stemreview.importers.table_join import Join, Miss, Scope
from stemreview.project import OpinionRequest
from stemreview.readers import Table, names, read_table
from stemreview.readers.discover import discover

FEEDBACK_NAMES = ("feedback", "reason", "reasoning", "explanation", "rationale", "critique", "comment")
_OUTCOME_NAMES = (
    *("ispass", "passed", "pass", "passing", "success", "acceptable", "correct", "is_correct"),
    *("judgement", "judgment", "verdict", "grade"),
)
_SCORE_WORDS = frozenset({"score", "similarity", "rating", "probability", "prob"})


class Said(NamedTuple):
    """The cells about one contestant, parallel to its items. None where there is no such column."""

    outcomes: Sequence[str | None] | None
    scores: Sequence[str | None] | None
    feedback: Sequence[str | None] | None


@dataclass
class Gathered:
    name: str
    field: str | None
    said: dict[int, Said] = dataclasses.field(default_factory=dict)
    files: list[Path] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    warnings: list[str] = dataclasses.field(default_factory=list)


def gather_files(dataset: Dataset, request: OpinionRequest, encoding: str | None) -> Gathered:
    """A file that cannot be used is a warning beside one that can, and otherwise the error."""
    top = Path(request.source)
    discovered = discover([top])
    found = Gathered(request.key or (top.resolve().name if top.is_dir() else top.stem), request.field)
    owners = {path: _owner(dataset, path.relative_to(top.parent)) for path in discovered.files}
    faults, strangers = list(discovered.faults), []
    for path, owner in owners.items():
        try:
            table = read_table(path, encoding)
            file = _File(dataset, request, path, table)
            if owner is None and not file.roles.contestant and set(owners.values()) != {None}:
                strangers.append(path.name)
            else:
                file.add_to(found, owner)
        except InputError as error:
            faults.append(error)
    if not found.files:
        raise faults[0] if faults else InputError(top, "there are no files here", "Check the path.")
    if strangers:
        found.notes.append(f"{top}: passed over {listed(strangers, most=5)}, named for no loaded contestant")
    found.warnings += map(str, faults)
    return found


def _owner(dataset: Dataset, path: Path) -> int | None:
    """The contestant with the longest name that stands whole in the file's name, or else in its folder's."""
    for place in (path.name, str(path)):
        spelled = _spelled(place)
        lengths = {
            number: len(name)
            for number, each in enumerate(dataset.contestants)
            for name in map(_spelled, (each.name.rpartition(":")[2], each.name))
            if name in spelled
        }
        longest = [number for number, length in lengths.items() if length == max(lengths.values())]
        if len(longest) == 1:
            return longest[0]
    return None


def _spelled(name: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "


class _File:
    """One table of opinions."""

    def __init__(self, dataset: Dataset, request: OpinionRequest, path: Path, table: Table) -> None:
        self._dataset, self._request, self._path, self._table = dataset, request, path, table
        feedback = next(iter(_ending_in(table.columns, FEEDBACK_NAMES)), None)
        self._keys = (*self._deciding_columns(), feedback)
        self.roles = find_roles(dataset, path, table, self._keys, ReadOptions())

    def _deciding_columns(self) -> tuple[str | None, str | None]:
        """The column of outcomes and the column of scores. One may be None."""
        request, columns = self._request, self._table.columns
        if request.key:
            key = column_named(self._path, self._table, request.key, "--opinion-key")
            scored = request.threshold is not None or cell_values.are_scores(columns[key])
            return (None, key) if scored else (key, None)
        roles = self._table.roles
        about_items = {roles.get("id"), roles.get("prediction"), *names.among(columns, names.ID)}
        free = [name for name in columns if name.partition(".")[0] not in about_items]
        numeric = [
            name
            for name in free
            if cell_values.mostly(columns[name], lambda c: cell_values.score(c) is not None)
        ]
        worded = [
            name
            for name in free
            if cell_values.mostly(columns[name], lambda cell: cell_values.outcome(cell) is not None)
            and not cell_values.are_scores(columns[name])
        ]
        outcomes = _ending_in(worded, _OUTCOME_NAMES)
        scores = _ending_in(numeric, ["score"]) or [n for n in numeric if _SCORE_WORDS & {*names.words(n)}]
        choices = outcomes[:1] or scores or list(dict.fromkeys(worded + numeric))
        if request.threshold is not None:
            choices = scores or numeric or choices
        if len(choices) != 1:
            problem = f"no column is clearly the opinion. The columns are: {listed(choices or columns)}"
            raise InputError(self._path, problem, "Pass one with --opinion-key.")
        [key] = choices
        if key not in worded:
            return None, key
        return key, key if request.threshold is not None else scores[0] if len(scores) == 1 else None

    def add_to(self, found: Gathered, owner: int | None) -> None:
        join = self._join(owner)
        field = self._field(join)
        if found.files and field != found.field:
            problem = "this is about another field than the files before it"
            raise InputError(self._path, problem, "Choose one with --opinion-field.")
        if field not in (None, ALL_FIELDS):
            join.scope = replace(join.scope, fields=[field])
        rows, misses = self._rows(join, field)
        if not rows:
            reason, places = next(iter(misses.items()), ("no row is on that field", [None]))
            remedy = "Check that these opinions are on these results."
            raise InputError(self._path, f"{reason}, and no other row joins", remedy, places[0])
        self._fill(found, rows)
        found.field = field
        found.files.append(self._path)
        used = listed(map(repr, dict.fromkeys(filter(None, self._keys))))
        on = "whole items" if field in (None, ALL_FIELDS) else f"field {field}"
        whose = listed((self._dataset.contestants[n].name for n in sorted({n for n, _ in rows})), most=5)
        found.notes.append(f"{self._path.name}: an opinion on {on} of {whose}, from {used}")
        found.warnings += self._table.warnings
        found.warnings += [
            f"{self._path}: opinions not used because {reason}: {len(places):,} ({listed(places, most=5)})."
            for reason, places in misses.items()
        ]

    def _join(self, owner: int | None) -> Join:
        dataset = self._dataset
        numbers = range(len(dataset.contestants)) if owner is None or self.roles.contestant else [owner]
        join = Join(dataset, self._path, self._table, self.roles, Scope(numbers, dataset.fields, whole=True))
        if len(numbers) > 1 and not (join.roles.contestant or join.roles.prediction or join.roles.key):
            raise InputError(
                self._path,
                "nothing says whose outputs these opinions are on",
                "Put the contestant's name in the file's name, or in a column `contestant`.",
            )
        return join

    def _field(self, join: Join) -> str | None:
        """The field that was judged. A table that shows one field's text alone is about that field."""
        if self._request.field or len(self._dataset.fields) == 1:
            return self._request.field
        if join.roles.field:
            named = set(filter(None, self._table.columns[join.roles.field]))
            if len(named) > 1:
                problem = f"there are opinions on several fields ({listed(sorted(named))})"
                raise InputError(self._path, problem, "Choose one with --opinion-field.")
            return named.pop()
        shown: Counter[str] = Counter()
        for row in join.sample if join.roles.prediction else ():
            texts = (at for at in join.candidates(row) if self._dataset.row(at).prediction)
            shown.update({at.field for at in texts if join.prediction_fits(row, at)})
        leading = [name for name, count in shown.items() if 2 * count > max(shown.values())]
        return leading[0] if len(leading) == 1 else None

    def _rows(self, join: Join, field: str | None) -> tuple[dict[tuple[int, int], int], dict[str, list[str]]]:
        """The table's row for each contestant and item, and the places of the rest by reason."""
        columns, places = self._table.columns, self._table.places
        deciding = [columns[key] for key in self._keys[:2] if key]
        rows: dict[tuple[int, int], int] = {}
        misses: dict[str, list[str]] = {}
        disputed: set[tuple[int, int]] = set()
        for row, place in enumerate(places):
            if field and join.roles.field and columns[join.roles.field][row] != field:
                continue
            found = join.rows(row)
            if isinstance(found, Miss):
                misses.setdefault(found, []).append(place)
                continue
            for item in {(at.contestant, at.item) for at in found}:
                first = rows.setdefault(item, row)
                if first != row and any(
                    cell_values.word(each[first]) != cell_values.word(each[row]) for each in deciding
                ):
                    disputed.add(item)
                    misses.setdefault("another row says otherwise of the same output", []).append(place)
        return {item: row for item, row in rows.items() if item not in disputed}, misses

    def _fill(self, found: Gathered, rows: dict[tuple[int, int], int]) -> None:
        numbers = {number for number, _ in rows}
        for number in numbers & found.said.keys():
            problem = f"another file has opinions on {self._dataset.contestants[number].name} already"
            raise InputError(self._path, problem, "Pass the one to use with --opinion.")
        for number in numbers:
            indexes = [rows.get((number, at)) for at in range(len(self._dataset.contestants[number].items))]
            found.said[number] = Said(*(self._picked(key, indexes) for key in self._keys))

    def _picked(self, key: str | None, rows: Sequence[int | None]) -> list[str | None] | None:
        if key is None:
            return None
        column = self._table.columns[key]
        return [None if row is None else column[row] for row in rows]


def _ending_in(columns: Iterable[str], usual: Sequence[str]) -> list[str]:
    """The columns that bear one of the names; failing that, those such as `judge.reason` that end in one."""
    columns = list(columns)
    return names.among(columns, usual) or [
        name for name in columns if names.among(names.words(name)[-1:], usual)
    ]
