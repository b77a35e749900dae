"""Read another scorer's results from a file or a folder, and assign each file to the contestant it judged."""

import dataclasses
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from stemreview.data import ALL_FIELDS, Dataset, ReadOptions
from stemreview.errors import InputError
from stemreview.figures import listed
from stemreview.importers.cell_values import are_scores, mostly_numbers, mostly_outcomes
from stemreview.importers.join_columns import (
    EXPORT_COLUMNS,
    ROW_NUMBERS,
    column_named,
    guess_join_columns,
    is_export,
    without_opinions,
)
from stemreview.importers.join_guess import checked_join
from stemreview.importers.table_join import JoinFailure, JoinScope, TableJoin
from stemreview.project import OpinionRequest
from stemreview.readers import Table, canonical_word, discover, names, read_table

FEEDBACK_NAMES = ("feedback", "reason", "reasoning", "explanation", "rationale", "critique", "comment")
_OUTCOME_NAMES = (
    *("ispass", "passed", "pass", "passing", "success", "acceptable", "correct", "is_correct"),
    *("judgement", "judgment", "verdict", "grade"),
)
_SCORE_WORDS = frozenset({"score", "similarity", "rating", "probability", "prob"})


class OpinionColumns(NamedTuple):
    """The cells about one contestant, parallel to its items. None where there is no such column."""

    outcomes: Sequence[str | None] | None
    scores: Sequence[str | None] | None
    feedback: Sequence[str | None] | None


@dataclass
class RawOpinion:
    """An opinion whose cells are not parsed yet. `columns` is keyed by the contestant's number."""

    name: str
    field: str | None
    columns: dict[int, OpinionColumns] = dataclasses.field(default_factory=dict)
    files: list[Path] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    warnings: list[str] = dataclasses.field(default_factory=list)


def read_opinion_files(dataset: Dataset, request: OpinionRequest, encoding: str | None) -> RawOpinion:
    """A file that cannot be used gives a warning. If no file can be used, the first error is raised."""
    root = Path(request.source)
    discovered = discover([root])
    opinion = RawOpinion(request.key or (root.resolve().name if root.is_dir() else root.stem), request.field)
    named = {path: _contestant_in_name(dataset, path.relative_to(root.parent)) for path in discovered.files}
    errors, unmatched = list(discovered.faults), []
    for path, contestant in named.items():
        try:
            file = _OpinionFile(dataset, request, path, read_table(path, encoding))
            if contestant is None and not file.join_columns.contestant and set(named.values()) != {None}:
                unmatched.append(path.name)
            else:
                file.add_to(opinion, contestant)
        except InputError as error:
            errors.append(error)
    if not opinion.files:
        raise errors[0] if errors else InputError(root, "there are no files here", "Check the path.")
    if unmatched:
        opinion.notes.append(f"{root}: passed over {listed(unmatched, 5)}, named for no loaded contestant")
    opinion.warnings += map(str, errors)
    return opinion


def _contestant_in_name(dataset: Dataset, path: Path) -> int | None:
    """The contestant whose name is in the file's name, or else in its path. The longest name wins."""
    for text in map(_spaced_words, (path.name, str(path))):
        lengths = {
            number: len(name)
            for number, contestant in enumerate(dataset.contestants)
            for name in map(_spaced_words, (contestant.name.rpartition(":")[2], contestant.name))
            if name in text
        }
        longest = [number for number, length in lengths.items() if length == max(lengths.values())]
        if len(longest) == 1:
            return longest[0]
    return None


def _spaced_words(name: str) -> str:
    """A space on both sides of each word, so that `in` matches whole words only."""
    return " " + " ".join(re.findall(r"[^\W_]+", name.casefold())) + " "


class _OpinionFile:
    """One table of opinions. `_keys` names its columns of outcomes, scores and feedback, in that order."""

    def __init__(self, dataset: Dataset, request: OpinionRequest, path: Path, table: Table) -> None:
        table = without_opinions(table, request.key)
        self._dataset, self._request, self._path, self._table = dataset, request, path, table
        feedback = next(iter(_columns_ending_in(table.columns, FEEDBACK_NAMES)), None)
        self._keys = (*self._outcome_and_score_keys(), feedback)
        self.join_columns = guess_join_columns(dataset, path, table, self._keys, ReadOptions())

    def _outcome_and_score_keys(self) -> tuple[str | None, str | None]:
        """The names of the column of outcomes and the column of scores. One of them may be None."""
        request, columns = self._request, self._table.columns
        if request.key:
            key = column_named(self._path, self._table, request.key, "--opinion-key")
            holds_scores = request.threshold is not None or are_scores(columns[key])
            return (None, key) if holds_scores else (key, None)
        numeric, pass_fail = self._possible_opinions()
        outcomes = _columns_ending_in(pass_fail, _OUTCOME_NAMES)
        scores = _columns_ending_in(numeric, ["score"]) or [
            name for name in numeric if _SCORE_WORDS.intersection(names.words(name))
        ]
        choices = outcomes[:1] or scores or list(dict.fromkeys(pass_fail + numeric))
        if request.threshold is not None:
            choices = scores or numeric or choices
        if len(choices) != 1:
            problem = f"no column is clearly the opinion. The columns are: {listed(choices or columns)}"
            raise InputError(self._path, problem, "Pass one with --opinion-key.")
        [key] = choices
        if key not in pass_fail:
            return None, key
        if request.threshold is not None:
            return key, key
        return key, scores[0] if len(scores) == 1 else None

    def _possible_opinions(self) -> tuple[list[str], list[str]]:
        """The columns of numbers, and those of pass and fail, without any that stemreview exported."""
        table, columns = self._table, self._table.columns
        excluded = {table.roles.get("id"), table.roles.get("prediction"), *names.among(columns, names.ID)}
        free = [
            name
            for name in columns
            if name.partition(".")[0] not in excluded and not ROW_NUMBERS.fullmatch(name)
        ]
        numeric = [name for name in free if mostly_numbers(columns[name])]
        pass_fail = [
            name for name in free if mostly_outcomes(columns[name]) and not are_scores(columns[name])
        ]
        own = _stemreview_columns(table, numeric, pass_fail)
        added = [name for name in numeric if name not in own], [name for name in pass_fail if name not in own]
        if is_export(table) and not any(added):
            problem = "this is an export from stemreview, and no judge's column was added to it"
            remedy = "Add one, or pass --opinion-key passed to compare with the pipeline that exported it."
            raise InputError(self._path, problem, remedy)
        return added if any(added) else (numeric, pass_fail)

    def add_to(self, opinion: RawOpinion, contestant: int | None) -> None:
        """`contestant` is the one in the file's name, if there is one."""
        join = self._join(contestant)
        field = self._judged_field(join)
        if opinion.files and field != opinion.field:
            problem = "this is about another field than the files before it"
            raise InputError(self._path, problem, "Choose one with --opinion-field.")
        if field not in (None, ALL_FIELDS):
            join.scope = replace(join.scope, fields=[field])
        rows, unused = self._rows_by_item(join, field)
        if not rows:
            reason, places = next(iter(unused.items()), ("no row is on that field", [None]))
            remedy = "Check that these opinions are on these results."
            raise InputError(self._path, f"{reason}, and no other row joins", remedy, places[0])
        numbers = sorted({number for number, _ in rows})
        if taken := [number for number in numbers if number in opinion.columns]:
            problem = f"another file has opinions on {self._dataset.contestants[taken[0]].name} already"
            raise InputError(self._path, problem, "Pass the one to use with --opinion.")
        opinion.columns |= {number: self._columns_for(number, rows) for number in numbers}
        opinion.field = field
        opinion.files.append(self._path)
        keys = listed(map(repr, dict.fromkeys(filter(None, self._keys))))
        subject = "whole items" if field in (None, ALL_FIELDS) else f"field {field}"
        contestants = listed((self._dataset.contestants[number].name for number in numbers), most=5)
        opinion.notes.append(f"{self._path.name}: an opinion on {subject} of {contestants}, from {keys}")
        opinion.warnings += self._table.warnings
        opinion.warnings += [
            f"{self._path}: opinions not used because {reason}: {len(places):,} ({listed(places, most=5)})."
            for reason, places in unused.items()
        ]

    def _join(self, contestant: int | None) -> TableJoin:
        dataset, columns = self._dataset, self.join_columns
        numbers = (
            range(len(dataset.contestants)) if contestant is None or columns.contestant else [contestant]
        )
        scope = JoinScope(numbers, dataset.fields, whole_items=True)
        join = checked_join(dataset, self._path, self._table, columns, scope)
        if len(numbers) > 1 and not (join.columns.contestant or join.columns.prediction or join.columns.key):
            raise InputError(
                self._path,
                "nothing says whose outputs these opinions are on",
                "Put the contestant's name in the file's name, or in a column `contestant`.",
            )
        return join

    def _judged_field(self, join: TableJoin) -> str | None:
        """None means whole items. A table that shows the text of only one field is about that field."""
        if self._request.field or len(self._dataset.fields) == 1:
            return self._request.field
        if join.columns.field:
            named = set(filter(None, self._table.columns[join.columns.field]))
            if len(named) > 1:
                problem = f"there are opinions on several fields ({listed(sorted(named))})"
                raise InputError(self._path, problem, "Choose one with --opinion-field.")
            return named.pop()
        shown: Counter[str] = Counter()
        for row in join.sample if join.columns.prediction else ():
            answered = (at for at in join.candidates(row) if self._dataset.row(at).prediction)
            shown.update({at.field for at in answered if join.prediction_matches(row, at)})
        leading = [name for name, count in shown.items() if 2 * count > max(shown.values())]
        return leading[0] if len(leading) == 1 else None

    def _rows_by_item(
        self, join: TableJoin, field: str | None
    ) -> tuple[dict[tuple[int, int], int], dict[str, list[str]]]:
        """The table's row for each (contestant, item), and the places of the unused rows by reason."""
        columns = self._table.columns
        deciding = [columns[key] for key in self._keys[:2] if key]
        rows: dict[tuple[int, int], int] = {}
        unused: dict[str, list[str]] = {}
        disputed: set[tuple[int, int]] = set()
        for row, place in enumerate(self._table.places):
            if field and join.columns.field and columns[join.columns.field][row] != field:
                continue
            positions = join.positions(row)
            if isinstance(positions, JoinFailure):
                unused.setdefault(positions, []).append(place)
                continue
            for item in {(at.contestant, at.item) for at in positions}:
                first = rows.setdefault(item, row)
                if any(canonical_word(cells[first]) != canonical_word(cells[row]) for cells in deciding):
                    disputed.add(item)
                    unused.setdefault("another row says otherwise of the same output", []).append(place)
        return {item: row for item, row in rows.items() if item not in disputed}, unused

    def _columns_for(self, contestant: int, rows: dict[tuple[int, int], int]) -> OpinionColumns:
        """The table's cells, rearranged into the order of the contestant's items."""
        item_count = len(self._dataset.contestants[contestant].items)
        order = [rows.get((contestant, item)) for item in range(item_count)]

        def rearranged(key: str) -> list[str | None]:
            column = self._table.columns[key]
            return [None if row is None else column[row] for row in order]

        return OpinionColumns(*(None if key is None else rearranged(key) for key in self._keys))


def _stemreview_columns(table: Table, numeric: Sequence[str], pass_fail: Sequence[str]) -> set[str]:
    """The columns that stemreview wrote, in an export, a result file, or what is left of an export."""
    present = table.columns.keys()
    if {"ispass", "nlabel", "npred"} <= present:
        return {"ispass", "label", "pred", "nlabel", "npred"}
    # A judge's own table may have `item` and `passed` too, so it takes two further signs of an export.
    signs = len(present & {*EXPORT_COLUMNS} - {"item", "field", "passed"}) + (len(pass_fail) > 1)
    is_cut_down = {"item", "passed"} <= present and signs > 1
    return {*EXPORT_COLUMNS, *filter(_is_kept_input, numeric)} if is_export(table) or is_cut_down else set()


def _is_kept_input(name: str) -> bool:
    """Whether a column from `--keep` is one like `extra.level`, whose name does not speak of judging."""
    return name.startswith("extra.") and {*_SCORE_WORDS, *_OUTCOME_NAMES, "judge"}.isdisjoint(
        names.words(name)
    )


def _columns_ending_in(columns: Collection[str], usual_names: Sequence[str]) -> list[str]:
    """The columns with one of the names; if there are none, those that end in one, like `judge.reason`."""
    return names.among(columns, usual_names) or [
        name for name in columns if names.among(names.words(name)[-1:], usual_names)
    ]
