"""The loaded data. It is held as columns, never as an object per row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from stemreview.data.breakdown import Breakdown
from stemreview.data.items import Items
from stemreview.data.run import Recorded, Run
from stemreview.errors import StemreviewError
from stemreview.scorer import Meanings, Question, Row, Texts, as_tuple

DEFAULT_FIELD = "stem"
"""The field in view at the start, where the data has one of this name."""
ALL_FIELDS = "all"


class Questions(NamedTuple):
    """The parts of each item's `Question`, as columns. None of them tells two sets of items apart.

    A column that no item needs is None, as `texts` is where the context says it all.
    """

    texts: Sequence[str] | None = None
    choices: Sequence[tuple[str, ...]] | None = None
    meanings: Sequence[Meanings] | None = None


class Former(NamedTuple):
    """The same rows, index for index, as an earlier release read them. Its verdicts are attached to these.

    With `is_same_text`, they differ only in what is no part of the answer, such as an id in each line. Then a
    verdict on them holds whichever version of the program wrote it.
    """

    items: Items
    predictions: Mapping[str, Sequence[str | None]]
    is_same_text: bool = False


@dataclass(frozen=True, eq=False)
class Contestant:
    """One model and prompt's outputs. Every column runs parallel to `items`, with the same fields.

    `unparsed` holds the indexes whose response could not be split into fields: each field's prediction is
    then the raw response, and the row fails under any pipeline. `full_outputs` is the text from which a
    tool extracted the prediction. `extras` holds the columns asked for by `ReadOptions.extra_keys`, and
    those named in `inputs`, which are shown with the context but are no part of any key.

    `left_out` holds the indexes that the tool left out of its total, which have no rows. Where a question
    was sampled several times, `sample_of` is equal for all its samples. `model_inputs` holds what may be
    sent to a model in place of an item's context, where a log's context can give the answer away.
    """

    name: str
    path: Path
    items: Items
    predictions: Mapping[str, Sequence[str | None]]
    unparsed: frozenset[int] = frozenset()
    recorded: tuple[Recorded, ...] = ()
    full_outputs: Sequence[str | None] | None = None
    extras: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    questions: Questions = Questions()  # noqa: RUF009 (frozen)
    run: Run = Run()  # noqa: RUF009 (frozen)
    left_out: frozenset[int] = frozenset()
    sample_of: Sequence[str] | None = None
    model_inputs: Sequence[Texts | None] | None = None
    former: Former | None = None
    companion_former: Former | None = None
    """As `former`, where that release also made a contestant of a companion file that repeats the rows."""

    @property
    def formers(self) -> list[Former]:
        return [former for former in (self.former, self.companion_former) if former]

    def inputs_of(self, item: int) -> dict[str, str]:
        return {name: text for name in self.inputs if (text := self.extras[name][item])}

    def question(self, item: int) -> Question:
        """An item with no question of its own has its inputs and its context in that place."""
        texts, choices, meanings = self.questions
        text = texts[item] if texts else ""
        if not text:
            text = "\n\n".join([*self.inputs_of(item).values(), *as_tuple(self.items.contexts[item])])
        return Question(text, choices[item] if choices else (), meanings[item] if meanings else ())


class Position(NamedTuple):
    """Where a row stands in a dataset. It means nothing once the data is loaded again."""

    contestant: int
    item: int
    field: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Everything loaded, with contestants in name order.

    `files` lists each file read, references and side files too, and `refused` each that could not be.
    `warnings` are faults that the user should know of; `notes` say what was chosen, such as columns.
    `breakdown` is by the column that was asked for, and `read_by` reads the same data again by another.
    """

    contestants: tuple[Contestant, ...]
    files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    refused: tuple[Path, ...] = ()
    breakdown: Breakdown | None = None
    read_by: "Callable[[str], Dataset] | None" = None

    def breakdown_by(self, column: str) -> Breakdown:
        """Reads the data once more, since loading keeps only the columns that are in use."""
        again = self.read_by(column) if self.read_by else self
        now = {one.name: number for number, one in enumerate(again.contestants)}
        if again.breakdown is None or not all(
            one.name in now and _texts(one) == _texts(again.contestants[now[one.name]])
            for one in self.contestants
        ):
            raise StemreviewError("The data has changed since it was loaded. Load it again.")
        return Breakdown(column, [again.breakdown.values[now[one.name]] for one in self.contestants])

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(name for contestant in self.contestants for name in contestant.items.fields)
        )

    @property
    def has_recorded(self) -> bool:
        return any(contestant.recorded for contestant in self.contestants)

    @cached_property
    def sharing(self) -> Mapping[Items, Sequence[int]]:
        """The numbers of the contestants that share each reference side."""
        found: dict[Items, list[int]] = {}
        for number, contestant in enumerate(self.contestants):
            found.setdefault(contestant.items, []).append(number)
        return found

    def item_sets(self, field: str) -> Sequence[Sequence[int]]:
        """The contestants, grouped by their ids and references: in this field, or else in all they have."""
        if len(self.sharing) == 1:
            return list(self.sharing.values())
        if field not in self._item_sets:
            found: dict[tuple[int, int], list[int]] = {}
            for items, numbers in self.sharing.items():
                names = [field] if field in items.fields else sorted(items.fields)
                # A sum of hashes does not depend on the order of the items, and needs no copy of them.
                rows = zip(items.ids, *map(items.references.__getitem__, names), strict=True)
                found.setdefault((len(items), sum(map(hash, rows))), []).extend(numbers)
            self._item_sets[field] = [sorted(numbers) for numbers in found.values()]
        return self._item_sets[field]

    @cached_property
    def _item_sets(self) -> dict[str, list[list[int]]]:
        return {}

    def tuned_pairs(self) -> list[tuple[int, int]]:
        """Each tuned contestant, which lacks its examples, with each other one that has its items."""
        return [
            (first, second)
            for (first, one), (second, two) in combinations(enumerate(self.contestants), 2)
            if (one.run.is_tuned and one.items.is_mostly_in(two.items))
            or (two.run.is_tuned and two.items.is_mostly_in(one.items))
        ]

    def has_row(self, at: Position) -> bool:
        contestant = self.contestants[at.contestant]
        column = contestant.items.references.get(at.field)
        return column is not None and column[at.item] is not None and at.item not in contestant.left_out

    def row(self, at: Position) -> Row:
        contestant = self.contestants[at.contestant]
        items = contestant.items
        references = items.references[at.field][at.item]
        prediction = contestant.predictions[at.field][at.item]
        response = contestant.full_outputs[at.item] if contestant.full_outputs else None
        return Row(
            () if references is None else as_tuple(references),
            prediction,
            items.ids[at.item],
            at.field,
            as_tuple(items.contexts[at.item]),
            contestant.name,
            at.item in contestant.unparsed,
            contestant.question(at.item),
            recorded=contestant.recorded[0].outcomes[at.item] if contestant.recorded else None,
            response=None if response == prediction else response,
        )

    def counterpart(self, at: Position, contestant: int) -> Position | None:
        """The same item and field in another contestant."""
        index = self.contestants[at.contestant].items.partner(at.item, self.contestants[contestant].items)
        if index is None:
            return None
        found = Position(contestant, index, at.field)
        return found if self.has_row(found) else None


def _texts(contestant: Contestant) -> tuple[object, ...]:
    items = contestant.items
    return items.ids, items.references, items.contexts, contestant.predictions
