"""What `compare` finds, as JSON and as the cells of tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from stemreview.analysis import (
    PairComparison,
    WordComparison,
    comparable_pairs,
    compare_groups,
    compare_pair,
    compare_words,
    failed_by_all,
    grid_row,
    paired_warnings,
    points,
    wrong_row,
)
from stemreview.data import Breakdown, Position, Value, in_order, value_name
from stemreview.errors import StemreviewError
from stemreview.export.reports import item_name, named_row, row_entry
from stemreview.export.scoreboard import Json, Table, identity, provenance
from stemreview.figures import percent
from stemreview.review import Results, Review

REPEATS_RULE = "Each item counts once, for the contestant that has the larger share of its samples right."
ADJUDICATED_RULE = "A row with no deciding verdict counts as its outcome says."


class Pair(NamedTuple):
    """`groups` is empty without a breakdown, and `words` is None unless the references are sentences."""

    first: int
    second: int
    accuracy: PairComparison
    groups: dict[Value, PairComparison]
    words: WordComparison | None


@dataclass(frozen=True)
class Comparison:
    """The named contestants in their order or, with no names, every pair that answered the same items."""

    review: Review
    names: Sequence[str]
    adjudicated: bool = False
    breakdown: Breakdown | None = None

    @property
    def results(self) -> Results:
        return self.review.results

    @cached_property
    def chosen(self) -> Sequence[int]:
        return self.results.numbers_of(self.names) if self.names else self.results.numbers

    @property
    def is_old_and_new(self) -> bool:
        """Whether two are named, which says that the second follows the first."""
        return len(self.names) == len(self.chosen) == 2 and self.chosen is not self.results.numbers

    @cached_property
    def pairs(self) -> list[Pair]:
        numbers = self._numbers()
        # Counting words gives the outcomes too, so it comes first.
        words = compare_words(self.results, numbers, adjudicated=self.adjudicated)
        return [self._pair(*pair, rates) for pair, rates in zip(numbers, words, strict=True)]

    def _numbers(self) -> list[tuple[int, int]]:
        """Unrelated contestants are paired only if both are named. One name alone gets all its pairs."""
        if self.chosen is self.results.numbers:
            return comparable_pairs(self.results)
        if len(self.chosen) > 1:
            return list(combinations(self.chosen, 2))
        [named] = self.chosen
        pairs = (pair for pair in comparable_pairs(self.results) if named in pair)
        return [(named, other) for pair in pairs for other in pair if other != named]

    def _pair(self, first: int, second: int, words: WordComparison | None) -> Pair:
        results, adjudicated, groups = self.results, self.adjudicated, {}
        if breakdown := self.breakdown:
            parts = compare_groups(results, first, second, breakdown.values[first], adjudicated=adjudicated)
            groups = {value: parts[value] for value in in_order(parts)}
        accuracy = compare_pair(results, first, second, adjudicated=adjudicated)
        return Pair(first, second, accuracy, groups, words)

    @property
    def warnings(self) -> list[str]:
        return paired_warnings(self.review, self.chosen)

    def require_pairs(self) -> None:
        if not self.pairs:
            raise StemreviewError(
                f"{self.results.shown_names[0]} is the only contestant. Pass the path of another one too."
                if len(self.results.names) == 1
                else "There is no pair that answered the same items, or nearly. To compare two on the ids "
                "that they share, name both with --contestant."
            )

    # JSON

    def report(self, *, grid: bool = False) -> Json:
        if not grid:
            self.require_pairs()
        results = self.results
        listed = set(self.chosen).union(*(pair[:2] for pair in self.pairs))
        return {
            **provenance(results),
            "adjudicated": self.adjudicated,
            **({"by": self.breakdown.column} if self.breakdown else {}),
            "contestants": [identity(results, number) for number in results.numbers if number in listed],
            "pairs": [self._pair_entry(pair) for pair in self.pairs],
            "failed_by_all": self.failed_by_all(),
            **({"grid": list(self.grid())} if grid else {}),
            "warnings": self.warnings,
        }

    def _pair_entry(self, pair: Pair) -> Json:
        results, items = self.results, self.results.dataset.contestants[pair.first].items

        def figures(accuracy: PairComparison) -> Json:
            regressed, fixed = (
                [item_name(items, index) for index in side]
                for side in (accuracy.only_first, accuracy.only_second)
            )
            return {
                **pair_counts(results, pair.first, pair.second, accuracy),
                "has_repeats": accuracy.has_repeats,
                "p": accuracy.p,
                "difference": accuracy.difference,
                "difference_interval": list(accuracy.difference_interval),
                "worse": accuracy.is_worse,
                "fixed": len(fixed),
                "regressed": len(regressed),
                "sentence": accuracy.sentence,
                "only_first_items": regressed,
                "only_second_items": fixed,
                "fixed_items": [*fixed],
                "regressed_items": [*regressed],
            }

        accuracy = pair.accuracy
        left_out = dict(zip(("first", "second"), accuracy.unshared, strict=True))
        groups = [
            {"name": value_name(value), "value": value, **figures(part)}
            for value, part in pair.groups.items()
        ]
        return {
            **figures(accuracy),
            **(_word_figures(pair.words) if pair.words else {}),
            "left_out": {**left_out, "bad_reference": accuracy.bad_references},
            **({"groups": groups} if self.breakdown else {}),
        }

    def failed_by_all(self) -> list[Json]:
        """The rows that every contestant fails, with each reference listed once."""
        results = self.results
        by_items = {results.dataset.contestants[number].items: number for number in self.chosen}
        by_reference: dict[object, Position] = {}
        for items, number in by_items.items():
            for at in failed_by_all(results, number):
                key = items.ids[at.item], at.field, items.references[at.field][at.item]
                by_reference.setdefault(key, at)
        return [named_row(results, at) for at in by_reference.values()]

    def grid(self) -> Iterator[Json]:
        results = self.results
        for item_set in results.item_sets:
            if numbers := [number for number in self.chosen if number in item_set]:
                items = results.dataset.contestants[numbers[0]].items
                for index in range(len(items)):
                    rows = grid_row(results, Position(numbers[0], index, ""))
                    cells = {
                        results.names[number]: {
                            field: at and results.is_right(at, adjudicated=self.adjudicated)
                            for field, at in zip(results.dataset.fields, rows[number], strict=True)
                        }
                        for number in numbers
                    }
                    yield {"item": item_name(items, index), "contestants": cells}

    def wrong_rows(self, pair: Pair, loser: int, items: Sequence[int]) -> Iterator[Json]:
        """For each of the items that go against the loser, a row that it has wrong."""
        for item in items:
            at = wrong_row(self.results, Position(pair.first, item, ""), loser, adjudicated=self.adjudicated)
            entry = row_entry(self.results, at, corrected=self.adjudicated)
            yield entry | {
                "references": (self.adjudicated and entry["corrected_references"]) or entry["references"]
            }

    # Tables

    def groups_table(self, pair: Pair) -> Table:
        """The first three headings and the first column are users' text."""
        column = self.breakdown.column if self.breakdown else ""
        rows = [
            [
                value_name(value),
                *(percent(score.right / score.total) for score in part.scores),
                *self.figure_cells(part),
            ]
            for value, part in pair.groups.items()
        ]
        return Table([column, *pair.accuracy.names, *self.figure_headings], rows)

    def words_table(self) -> Table:
        """The pairs that have a word error rate. The first two columns are users' text."""
        headings = ["first", "second", "first's WER", "second's WER", "difference", "95% interval"]
        rows = [[*pair.accuracy.names, *pair.words.cells] for pair in self.pairs if pair.words]
        return Table(headings, rows)

    @property
    def figure_headings(self) -> list[str]:
        sides = ["regressed", "fixed"] if self.is_old_and_new else ["only first", "only second"]
        return ["items", *sides, "difference", "95% interval", "p"]

    @staticmethod
    def figure_cells(pair: PairComparison) -> list[str]:
        counts = (f"{count:,}" for count in (pair.shared, len(pair.only_first), len(pair.only_second)))
        figures = [points(pair.difference), pair.interval_text, pair.p_text.removeprefix("= ")]
        return [*counts, *(figures if pair.shared else ["", "", ""])]


def _word_figures(words: WordComparison) -> Json:
    return {
        "first_wer": words.rates[0],
        "second_wer": words.rates[1],
        "wer_difference": words.difference,
        "wer_difference_interval": list(words.interval) if words.interval else None,
        "wer_interval_is_rough": words.is_rough,
    }


def chance_note(count: int, noun: str) -> str:
    return f"Each p is for one {noun} alone. Among {count:,} {noun}s, a small one is likelier by chance."


def pair_counts(results: Results, first: int, second: int, accuracy: PairComparison) -> Json:
    return {
        "first": results.names[first],
        "second": results.names[second],
        "shared": accuracy.shared,
        "both": accuracy.both,
        "neither": accuracy.neither,
        "only_first": len(accuracy.only_first),
        "only_second": len(accuracy.only_second),
    }
