"""The filter menu, and those that it leads to: the values of the `--by` column, and the rivals."""

from functools import partial
from itertools import starmap

from stemreview.analysis import comparable_pairs
from stemreview.data import Value, in_order, value_name
from stemreview.diff import fit
from stemreview.errors import StemreviewError
from stemreview.figures import percent, percent_after_review
from stemreview.review import (
    CHANGE_FILTERS,
    FILTERS,
    FIXED,
    REGRESSED,
    SAMPLE,
    Changes,
    Tally,
    change_selector,
    known_counts,
)
from stemreview.tui.background import is_small
from stemreview.tui.keys import with_digits
from stemreview.tui.screens.dialogs import Choice, Menu
from stemreview.tui.session import Session

FILTER_KEYS = {
    "fails": "f", "open": "o", "passes": "p", "risky": "!", "all": "*", SAMPLE: "z", REGRESSED: "g",
    FIXED: "x", "stale": "t", "conflict": "c", "differs": "d", "disagrees": "i", "newly-passing": "n",
    "unreviewed": "u", "model_error": "m", "algorithm_error": "a", "false_pass": "M", "confirmed_pass": "A",
    "unsure": "s", "bad_reference": "r",
}  # fmt: skip
SUBSET_KEY = "b"
_ABOUT = {
    **FILTERS,
    SAMPLE: "random order, to estimate the true score",
    REGRESSED: "wrong here, and right in {}",
    FIXED: "right here, and wrong in {}",
}
_VALUE_CELLS = 36


def rivals_of(session: Session, contestant: int) -> list[int]:
    """The other contestants, from the next one on the scoreboard. Unrelated ones are a last resort."""
    others = session.others_after(contestant)
    alike = {number for pair in comparable_pairs(session.results) if contestant in pair for number in pair}
    return [number for number in others if number in alike] or others


class FilterMenu(Menu):
    """Lists only the filters that have rows. The keys of the hidden filters still work."""

    def __init__(self, session: Session) -> None:
        self._session = session
        worklist, breakdown = session.worklist, session.dataset.breakdown
        self._rivals = rivals_of(session, worklist.contestant)
        counts = self._counts()
        rival = session.name(self._rivals[0]) if len(self._rivals) == 1 else "another contestant"
        digits = len(f"{max(counts.values(), default=0):,}") if any(counts.values()) else 0

        def choice(name: str) -> Choice:
            size = f"{counts[name]:,}" if name in counts else ""
            about = f"{size:>{digits}}  " * bool(digits) + _ABOUT[name].format(rival)
            return Choice(FILTER_KEYS[name], name.replace("_", " "), about, partial(self._show, name))

        names = [name for name in FILTER_KEYS if counts.get(name) != 0 or name == worklist.filter]
        choices = list(map(choice, names))
        if breakdown:
            about = " " * (digits + 2) * bool(digits) + (worklist.subset_name or "keep to one of its values")
            name = fit(f"by {breakdown.column}", _VALUE_CELLS // 2).rstrip()
            choices.insert(0, Choice(SUBSET_KEY, name, about, self._choose_value))
        heading = " · ".join(
            filter(None, [f"Filter {session.name(worklist.contestant)}", worklist.subset_name])
        )
        super().__init__(heading, choices, names.index(worklist.filter) + bool(breakdown))

    def _counts(self) -> dict[str, int]:
        """The rows of each filter, as far as they can be counted at once."""
        review, worklist, results = self._session.review, self._session.worklist, self._session.results
        is_unused = {
            "differs": not review.dataset.has_recorded,
            "disagrees": not review.opinions,
            **dict.fromkeys(CHANGE_FILTERS, not self._rivals),
        }
        counts = {name: 0 for name, unused in is_unused.items() if unused}
        if not is_small(results) or results.pending_count + results.under(review.baseline).pending_count:
            known = known_counts(results, worklist.contestant, review.baseline)
            return counts | {name: 0 for name, count in known.items() if not count}
        rows = list(results.positions(worklist.contestant))
        counts[SAMPLE] = len(rows)
        rows = list(filter(worklist.in_subset, rows))
        for name in FILTER_KEYS.keys() - counts.keys():
            if name not in CHANGE_FILTERS:
                counts[name] = sum(map(review.selector(name), rows))
            elif len(self._rivals) == 1:
                changes = Changes(self._rivals[0], worklist.contestant)
                counts[name] = sum(map(change_selector(name, changes, results), rows))
        return counts

    def press(self, name: str) -> None:
        if name == SUBSET_KEY:
            self.close()
            self._choose_value()
        elif chosen := [filtered for filtered, key in FILTER_KEYS.items() if key == name]:
            self.close()
            self._show(chosen[0])
        else:
            super().press(name)

    def _show(self, name: str) -> None:
        session, worklist = self._session, self._session.worklist
        if name not in CHANGE_FILTERS:
            # Raises for a filter that cannot be used, before the queue is changed.
            worklist.selector(name)
            worklist.show(name)
            return
        if not self._rivals:
            raise StemreviewError("There is only one contestant. Open the old run and the new one together.")
        show = partial(session.show_changes, name)
        choices = [
            Choice(key, session.name(old), "", partial(show, Changes(old, worklist.contestant)))
            for key, old in with_digits(self._rivals)
        ]
        if len(choices) == 1:
            choices[0].action()
        else:
            self.app.push_screen(
                Menu(f"{name.capitalize()} in {session.name(worklist.contestant)} since", choices)
            )

    def _choose_value(self) -> None:
        self.app.push_screen(_value_menu(self._session))


def _value_menu(session: Session) -> Menu:
    """The values of the `--by` column. Their scores are blank until every row is scored."""
    results, worklist, breakdown = session.results, session.worklist, session.dataset.breakdown
    if breakdown is None:
        raise StemreviewError("To filter by a column, such as a subject, start with --by COLUMN.")
    column = breakdown.values[worklist.contestant]
    tallies = results.tallies_by(worklist.contestant, column) if results.is_scored else {}
    values = in_order({*column, *(worklist.subset or ())})
    whole = results.tally(worklist.contestant) if results.is_scored else Tally()
    is_reviewed = bool(whole.judged_fails or whole.checked_passes or whole.adjudicated_total != whole.total)

    def score(tally: Tally) -> str:
        if not tally.total:
            return ""
        raw = f"{percent(tally.rate):>6}  {tally.passed:,}/{tally.total:,}"
        after = percent_after_review(tally.correct, tally.adjudicated_total, tally.open)
        return f"{after:>7} after review, raw {raw}" if is_reviewed else raw

    def choice(key: str, value: Value) -> Choice:
        name = fit(value_name(value), _VALUE_CELLS).rstrip()
        return Choice(key, name, score(tallies.get(value, Tally())), partial(worklist.narrow, (value,)))

    every = Choice("*", "every value", score(whole), partial(worklist.narrow, None))
    choices = [every, *starmap(choice, with_digits(values))]
    cursor = values.index(worklist.subset[0]) + 1 if worklist.subset else 0
    return Menu(f"{session.name(worklist.contestant)} by {breakdown.column}", choices, cursor)
