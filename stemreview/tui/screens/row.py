"""The panes of the main screen that show the current row: its detail, and the other contestants."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from stemreview.data import Position
from stemreview.diff import one_line
from stemreview.tui.lines import Line, cells, clip, joined
from stemreview.tui.session import Session
from stemreview.tui.views.detail import detail, detail_title, legend
from stemreview.tui.views.others import others
from stemreview.tui.views.queue import queue_footer, queue_title
from stemreview.tui.widgets import Pane

_WIDTH_FOR_OTHERS = 150
_DOT = " · "
_MARKS = ("found", *(side + part for side in ("missing", "extra") for part in ("", "-word", "-letters")))


class RowPanes:
    def __init__(self, session: Callable[[], Session]) -> None:
        """The session is asked for each time, since a reload replaces it."""
        self._current_session = session
        self.detail, self.others = Pane("detail"), Pane("others")
        self.zoomed = False
        self._painted: Position | None = None
        self._scrolled_back: tuple[Position | None, int] = (None, 0)

    @property
    def _session(self) -> Session:
        return self._current_session()

    def paint(self) -> None:
        session, pane, at = self._session, self.detail, self._session.worklist.current
        size, has_others = pane.screen.size, len(session.results.numbers) > 1
        self.others.display = has_others and size.width >= _WIDTH_FOR_OTHERS and not self.zoomed
        if at is None:
            is_final = session.worklist.complete and not session.results.pending_count
            pane.show(None, [[("No row matches." if is_final else "Looking…", "muted")]])
            pane.caption(
                self._breadcrumb(),
                legend(session, False, pane.caption_room, zoomed=True) if self.zoomed else [],
            )
            self.others.show(None, ())
            return
        lines = self._lines(at, self._lines_back(at))
        if self.others.display:
            self.others.caption([("other contestants", "bold")])
            self.others.show(at, others(session, at, self.others.room, full=True))
        else:
            lines = chain(lines, self._others_below(at))
        # A change of `view` may move a folded row's difference, so it resets the scroll position.
        view = None if session.expanded else (session.results.pipeline, session.normalized, self.zoomed, size)
        pane.show((at, view), lines)
        # Unfolding shows the current row from its top. Moving to another row scrolls to its difference.
        if session.expanded and at != self._painted:
            pane.scroll_to_first(_MARKS)
        self._painted = at
        place = self._breadcrumb()
        title = [*place, *detail_title(session, at, pane.room - cells(place))]
        pane.caption(title, legend(session, pane.has_more, pane.caption_room, zoomed=self.zoomed))

    def scroll(self, direction: int) -> None:
        """While the pane is at its top, scroll only the response. Once that cannot move, scroll the panes."""
        at = self._session.worklist.current
        if at and self._session.results.pipeline.compares_answers and not self.detail.scroll_offset.y:
            old, rows = self._lines_back(at), self.detail.rows
            new = max(0, old - direction * max(1, rows // 4))
            if list(islice(self._lines(at, new), 2 * rows)) != list(islice(self._lines(at, old), 2 * rows)):
                self._scrolled_back = at, new
                return
        for pane in (self.detail, self.others):
            pane.scroll_lines(direction * max(1, pane.rows // 2))

    def return_to_answer(self) -> None:
        self._scrolled_back = None, 0

    def _breadcrumb(self) -> Line:
        """The contestant and the position in the queue, for the title while zooming hides them."""
        if not self.zoomed:
            return []
        session = self._session
        name = clip([(one_line(session.name(session.worklist.contestant)), "")], self.detail.room // 4)
        narrowed = queue_footer(session, self.detail.room // 4)
        place = joined([name, queue_title(session, 0), narrowed], _DOT)
        return [*place, (_DOT * bool(session.worklist.current), "faint")]

    def _lines(self, at: Position, back: int) -> Iterator[Line]:
        return detail(self._session, at, self.detail.room, self.detail.rows, back)

    def _lines_back(self, at: Position) -> int:
        """How far K has taken this row's response back from its answer."""
        return self._scrolled_back[1] if self._scrolled_back[0] == at else 0

    def _others_below(self, at: Position) -> Iterator[Line]:
        """The other contestants, if the pane has room to spare: “more” always means more of this row."""
        pane = self.detail
        if 1 < len(self._session.results.numbers) < pane.rows - len(pane.lines):
            yield from ([], [("other contestants", "bold muted")])
            yield from others(self._session, at, pane.room, full=False)
