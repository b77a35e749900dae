"""Two contestants side by side, over a grid of items by contestants and fields."""

from functools import partial
from itertools import product

from stemreview.analysis import PairScore, compare_pair, compare_words, failed_by_all, grid_row
from stemreview.data import Position
from stemreview.diff import fit, one_line
from stemreview.errors import StemreviewError
from stemreview.figures import percent, percent_range
from stemreview.review import CHANGE_FILTERS, FIXED, Changes
from stemreview.tui.background import Steps, advance, in_thread
from stemreview.tui.lines import Line, bar, cells, clip, joined, pad
from stemreview.tui.screens.filter_menu import FILTER_KEYS, rivals_of
from stemreview.tui.screens.surface import ListDialog
from stemreview.tui.session import Session
from stemreview.tui.views.answers import answer_line, reading_of, short_answer, short_reference
from stemreview.tui.views.names import short_name, widest_name
from stemreview.tui.views.words import outcome_sign
from stemreview.tui.widgets import Band, Listing

_SCOPES = ("items where they differ", "failed by all: possible bad references", "every item")
_HINTS = {
    "g": "regressed", "x": "fixed", "s": "swap", "l": "rival", "d": "after review", "enter": "go to",
    "tab": "other items",
}  # fmt: skip
_CHANGE_KEYS = {FILTER_KEYS[name]: name for name in CHANGE_FILTERS}
_NAME_CELLS = 14
_ROOM_FOR_REASON = 60


class CompareScreen(ListDialog[int]):
    """The entries are the first contestant's items."""

    def __init__(self, session: Session) -> None:
        self._head, self.listing = Band("head"), Listing("list")
        super().__init__("full", self._head, self.listing)
        self._session = session
        self._first = session.worklist.contestant
        self._scope = 0
        self._adjudicated = False
        self._steps: Steps = iter(())
        self._second = rivals_of(session, self._first)[0]
        worklist = session.worklist
        if worklist.changes and worklist.filter in CHANGE_FILTERS:
            self._first, self._second, self._adjudicated = worklist.changes
        self._compare()

    def _change_second(self, step: int) -> None:
        order = self._session.order
        place = order.index(self._second) + step
        if order[place % len(order)] == self._first:
            place += step
        self._second = order[place % len(order)]
        self._compare()

    def _compare(self) -> None:
        results, first, second = self._session.results, self._first, self._second
        self._pair = compare_pair(results, first, second, adjudicated=self._adjudicated)
        self._columns = list(dict.fromkeys((first, second, *self._session.order)))
        self._items = results.dataset.contestants[first].items
        self._suspects = list(dict.fromkeys(at.item for at in failed_by_all(results, first)))
        self._is_wer_due = results.has_sentences(first) and results.has_sentences(second)
        self._wer = ("WER: counting…" if self._is_wer_due else "", "faint")
        self._list_items()

    def step(self) -> bool:
        """One pair's word errors at a time, so that quick keys do not pile up threads."""
        if advance(self._steps):
            return True
        if self._is_wer_due:
            self._is_wer_due, self._steps = False, self._compare_words()
            return True
        return False

    def _compare_words(self) -> Steps:
        results, pair, numbers = self._session.results, self._pair, (self._first, self._second)
        task = partial(compare_words, results, [numbers], adjudicated=self._adjudicated)
        for number in numbers:
            for field, block in product(results.fields_of(number), results.blocks(number)):
                results.outcomes(field).score(number, block, words=True)
                yield
        [words] = yield from in_thread(task)
        if pair is self._pair:
            self._wer = (words.sentence, ("", "fail", "pass")[words.direction]) if words else ("", "")
            self.repaint()

    def _list_items(self) -> None:
        differing = [*self._pair.only_first, *self._pair.only_second]
        self.entries = (differing, self._suspects, range(len(self._items)))[self._scope]
        self.cursor = 0

    def press(self, name: str) -> None:
        if name in ("h", "left", "l", "right"):
            self._change_second(1 if name in ("l", "right") else -1)
        elif name == "tab":
            self._scope = (self._scope + 1) % len(_SCOPES)
            self._list_items()
        elif name in ("d", "s"):
            self._adjudicated ^= name == "d"
            if name == "s":
                self._first, self._second = self._second, self._first
            self._compare()
        elif name in _CHANGE_KEYS:
            self._queue(_CHANGE_KEYS[name])
        elif name == "enter" and self.entries:
            self.pick()
        else:
            super().press("escape" if name == "v" else name)

    def _queue(self, name: str) -> None:
        """Show the regressed or the fixed items in the main screen's queue."""
        if not (self._pair.only_second if name == FIXED else self._pair.only_first):
            old, new = self._pair.names
            raise StemreviewError(f"No item {'was fixed' if name == FIXED else name} from {old} to {new}.")
        worklist = self._session.worklist
        worklist.query, worklist.subset = "", None
        self._session.show_changes(name, Changes(self._first, self._second, self._adjudicated))
        self.close()

    def pick(self) -> None:
        """Go to the item's failing row, in whichever of the two contestants fails it."""
        results = self._session.results
        grid = grid_row(results, self._first_row(self.entries[self.cursor]))
        if rows := [at for at in grid[self._first] + grid[self._second] if at and results.in_view(at)]:
            self._session.worklist.reveal(min(rows, key=results.passes))
            self.close()

    def _first_row(self, item: int) -> Position:
        fields = self._session.results.fields_of(self._first) or self._items.fields
        return Position(self._first, item, fields[0])

    def _column_width(self) -> int:
        quarters = 2 if self._session.results.pipeline.compares_answers else 3
        share = (self.listing.room * quarters // 4 - 8) // len(self._columns) - 2
        return max(len(self._session.dataset.fields), min(_NAME_CELLS, share))

    def line(self, entry: int, room: int) -> Line:
        results, first_row, size = self._session.results, self._first_row(entry), self._column_width()
        grid = grid_row(results, first_row)
        line = [(fit(self._items.shown_id(entry), 6, "right"), ""), ("  ", "")]
        for contestant in self._columns:
            for at in grid[contestant]:
                is_right = None
                if at and results.can_read(at):
                    is_right = results.is_right(at, adjudicated=self._adjudicated)
                sign, roles = ("·", "faint") if is_right is None else outcome_sign(is_right)
                line.append((sign, roles if at and results.in_view(at) else "faint"))
            line.append((" " * (size - len(grid[contestant]) + 2), ""))
        if results.pipeline.compares_answers and (rows := self._pair_rows(entry)):
            return clip([*line, *self._answers(rows, room - cells(line))], room)
        references = " | ".join(results.dataset.row(first_row).references)
        return clip([*line, (fit(references, room - cells(line)), "muted")], room)

    def _pair_rows(self, item: int) -> list[Position]:
        """The item's row in each of the two contestants, where they have one in view."""
        results, first = self._session.results, self._first_row(item)
        rows = (results.dataset.counterpart(first, number) for number in (self._first, self._second))
        return [at for at in rows if at and results.in_view(at)]

    def _answers(self, rows: list[Position], room: int) -> Line:
        """The two answers and the reference, and why the first failing one fails."""
        results = self._session.results
        answers = joined((clip([short_answer(results, at, room)], max(4, room // 4)) for at in rows), " vs ")
        line = [*answers, ("  ref ", "faint"), (short_reference(results, rows[0], room), "muted")]
        if room <= _ROOM_FOR_REASON:
            return line
        reason = one_line(reading_of(results, min(rows, key=results.passes)).reason)
        return [*pad(line, max(cells(line), room // 2)), (f"  {reason}", "faint")]

    def _answers_at_cursor(self) -> list[Line]:
        session, room = self._session, self.foot.size.width - 1
        if not (session.results.pipeline.compares_answers and self.entries):
            return []
        lines = []
        for at in self._pair_rows(self.entries[self.cursor]):
            name = short_name(session, at.contestant, widest_name(session, _NAME_CELLS))
            lead = [(" ", ""), outcome_sign(session.results.passes_corrected(at)), (f" {name}  ", "bold")]
            lines.append([*lead, *answer_line(session.results, at, max(8, room - cells(lead)))])
        return lines

    def paint(self) -> None:
        pair, fields = self._pair, self._session.dataset.fields
        after = " after review" if self._adjudicated else ""
        scores = [
            self._score(self._first, pair.scores[0], len(pair.only_first)),
            self._score(self._second, pair.scores[1], len(pair.only_second)),
        ]
        both = "equally often right" if pair.has_repeats else "both right"
        new = short_name(self._session, self._second, _NAME_CELLS).rstrip()
        changes = f"in {new}: regressed {len(pair.only_first):,} · fixed {len(pair.only_second):,}"
        shared = f"{both} {pair.both:,} · both wrong {pair.neither:,}{after} · {changes}"
        tone = "fail" if pair.is_worse else "pass" if pair.is_significant else ""
        difference = f"second less first: {pair.difference_text}" if pair.shared else ""
        remarks = (shared, "muted"), (pair.sentence, "bold"), (difference, tone), self._wer
        self._head.show([*scores, *(line for remark in remarks for line in self.remark(*remark))])
        names = joined(
            [(short_name(self._session, number, self._column_width()), "bold" if place < 2 else "muted")]
            for place, number in enumerate(self._columns)
        )
        scope = f"{_SCOPES[self._scope]}: {len(self.entries):,}"
        self.show_entries([("item   ", "faint"), *names], [(scope, "accent")])
        advice = [f"Each cell has the fields {' '.join(fields)}."] if len(fields) > 1 else []
        if self._suspects and self._scope != 1:
            advice.append(f"Failed by all, so maybe bad references: {len(self._suspects):,} (Tab).")
        self.show_hints(_HINTS, [*self._answers_at_cursor(), *self.remark(" ".join(advice), "muted")])

    def _score(self, contestant: int, score: PairScore, won: int) -> Line:
        room = self._head.size.width
        name_cells = max(_NAME_CELLS + 4, widest_name(self._session, room - 56))
        line = [(f" {short_name(self._session, contestant, name_cells)} ", "bold")]
        if score.total:
            line += bar(score.right / score.total, max(4, min(30, room - name_cells - 48)), "pass")
            line.append((f" {percent(score.right / score.total):>6}", ""))
            line.append((f"  {percent_range(*score.interval):>11}", "muted"))
            line.append((f"  {'ahead' if self._pair.has_repeats else 'alone right'} on {won:,}", ""))
        return clip(line, room)
