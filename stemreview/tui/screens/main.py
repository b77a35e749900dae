"""The main screen, and the controller: each key of the table is a `do_` method here."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from stemreview.errors import StemreviewError
from stemreview.files import short
from stemreview.review import SAMPLE, NotScoredError
from stemreview.store import Verdict
from stemreview.tui import judging, jumping
from stemreview.tui.arranging import next_grouping, next_order
from stemreview.tui.forgiving import Forgiving
from stemreview.tui.keys import BY_NAME
from stemreview.tui.lines import Line
from stemreview.tui.screens import ask, menus, suggestions
from stemreview.tui.screens.compare import CompareScreen
from stemreview.tui.screens.correct import CorrectionDialog
from stemreview.tui.screens.dialogs import Page, Prompt
from stemreview.tui.screens.filter_menu import FilterMenu
from stemreview.tui.screens.group import GroupPreview
from stemreview.tui.screens.palette import Palette
from stemreview.tui.screens.pipeline import PipelineScreen
from stemreview.tui.screens.row import RowPanes
from stemreview.tui.screens.stage import StageEditor
from stemreview.tui.screens.surface import Surface, active_screens
from stemreview.tui.session import Session
from stemreview.tui.views import bands, pages
from stemreview.tui.views.board import board
from stemreview.tui.views.footer import footer
from stemreview.tui.views.next_step import next_step
from stemreview.tui.views.queue import queue_footer, queue_line, queue_title
from stemreview.tui.widgets import Band, Listing

_WIDTH_FOR_QUEUE = 50
_WIDTH_FOR_WORDS = 80
"""From this width, the queue is widened to hold a pair of long words."""
_HEIGHT_FOR_GAPS = 32
_HEIGHT_FOR_BOARD = 16
_HEIGHT_FOR_HINTS = 8


class MainScreen(Surface):
    def __init__(self, session: Session, reload: Callable[[], None]) -> None:
        super().__init__()
        self.session = session
        self.do_reload = reload
        self.top, self.foot = Band("top"), Band("foot")
        self.queue, self.row = Listing("queue"), RowPanes(lambda: self.session)
        self.detail, self._forgiving = self.row.detail, Forgiving()

    def compose(self) -> ComposeResult:
        yield self.top
        yield Horizontal(self.queue, self.detail, self.row.others)
        yield self.foot

    def press(self, name: str) -> None:
        kind, _, target = name.partition(":")
        if kind == "contestant":
            self.session.worklist.switch(int(target))
        elif kind == "stage":
            self.session.toggle(target)
        elif kind == "edit":
            self.app.push_screen(StageEditor(self.session, target))
        elif kind == "line":
            self.session.status = None
            self.session.worklist.move_to_line(int(target))
        elif key := BY_NAME.get(name):
            self.session.status = None
            if key.action != "scroll":
                self.row.return_to_answer()
            argument = key.keys[name]
            getattr(self, f"do_{key.action}")(*(() if argument is None else (argument,)))

    def show_error(self, error: StemreviewError) -> None:
        self.session.report(error)

    def step(self) -> bool:
        session, before = self.session, self._visible_state()
        # These two screens list rows by their outcomes, which must not change under them.
        worked = session.step(may_change=not isinstance(self.app.screen, GroupPreview | CompareScreen))
        if before != self._visible_state():
            for screen in active_screens(self.app):
                screen.repaint()
        return worked

    def _visible_state(self) -> object:
        """What background work may change that must be painted at once."""
        session = self.session
        findings = session.hints.latest, session.offer, session.scoring.guide.findings
        return session.results, session.worklist.current, findings

    def poll(self) -> bool:
        return self.session.poll() or self.is_awaiting

    @property
    def is_awaiting(self) -> bool:
        return self.session.asking.progress is not None

    # Painting

    def paint(self) -> None:
        session, (room, height) = self.session, self.size
        worklist, is_tall = session.worklist, height >= _HEIGHT_FOR_GAPS
        top = [bands.title(session, room - 1)]
        if height >= _HEIGHT_FOR_BOARD:
            gap: list[Line] = [[]] if is_tall else []
            top += [*gap, *board(session, room - 1, max(1, (height - 14) // 2))]
            top += [bands.audit(session, room - 1), *gap] if is_tall else []
            top.append(bands.stages(session, room - 1))
        self.top.show(top)
        self.top.display = not self.row.zoomed
        status = list(bands.status(session.status or bands.prompt(session), room))
        if height >= _HEIGHT_FOR_BOARD:
            # A long status takes the place of an empty line, so that the panes keep their height.
            above = next_step(session, room - 1, with_audit=not is_tall)
            status[:0] = above if any(above) or len(status) == 1 else []
        self.foot.show([*status, footer(session, room)] if height >= _HEIGHT_FOR_HINTS else status[:1])
        self.queue.display = room >= _WIDTH_FOR_QUEUE and not self.row.zoomed
        self.queue.set_class(session.results.pipeline.compares_answers, "answers")
        has_words = room >= _WIDTH_FOR_WORDS and session.results.has_sentences(worklist.contestant)
        self.queue.set_class(has_words, "sentences")
        captions = (caption(session, self.queue.caption_room) for caption in (queue_title, queue_footer))
        self.queue.caption(*captions)
        self.queue.show(worklist.line_count, partial(queue_line, session), worklist.cursor_line)
        self.row.paint()

    # Judge

    def do_judge(self, verdict: str) -> None:
        judging.judge(self.session, Verdict(verdict))

    def do_correct(self) -> None:
        self.app.push_screen(CorrectionDialog(self.session, judging.current_row(self.session)))

    def do_reconfirm(self) -> None:
        judging.reconfirm(self.session)

    def do_clear(self) -> None:
        judging.clear(self.session)

    def do_group(self) -> None:
        judging.current_row(self.session)
        if self.session.worklist.filter == SAMPLE:
            raise StemreviewError("A sample is judged row by row. Escape goes back to the groups.")
        self.app.push_screen(GroupPreview(self.session, self.session.worklist.group or "", self.press))

    def do_note(self) -> None:
        self.app.push_screen(menus.note_prompt(self.session))

    def do_undo(self) -> None:
        if self._forgiving.undo(self.session):
            return
        if action := judging.last_action(self.session):
            judging.undo(self.session, action)
        else:
            self.app.push_screen(menus.earlier_undo_menu(self.session))

    # LLM judge

    def do_ask(self) -> None:
        ask.ask_about_row(self.app, self.session)

    def do_ask_group(self) -> None:
        ask.ask_about_group(self.app, self.session)

    def do_stop_asking(self) -> None:
        if not self.is_awaiting:
            raise StemreviewError("No judge is being asked.")
        self.session.asking.stop()

    def do_disagreements(self) -> None:
        jumping.show_disagreements(self.session)

    # Move

    def do_move(self, lines: int) -> None:
        self.session.worklist.move(lines)

    def do_page(self, pages: int) -> None:
        self.do_move(pages * self.detail.rows)

    def do_end(self, direction: int) -> None:
        self.do_move(direction * self.session.worklist.line_count)

    def do_step(self, step: int) -> None:
        order, worklist = self.session.order, self.session.worklist
        worklist.switch(order[(order.index(worklist.contestant) + step) % len(order)])

    def do_next_open(self) -> None:
        jumping.next_open(self.session)

    def do_scroll(self, direction: int) -> None:
        self.row.scroll(direction)

    # Score

    def do_toggle(self, slot: int) -> None:
        self.session.toggle(list(self.session.stage_keys)[slot])

    def do_reset(self) -> None:
        self.session.reset_pipeline()

    def do_new_stage(self) -> None:
        self.app.push_screen(StageEditor(self.session))

    def do_forgive(self) -> None:
        self._forgiving.start(self.app, self.session)

    def do_pipeline(self) -> None:
        self.app.push_screen(PipelineScreen(self.session, self.press))

    def do_answer_preset(self) -> None:
        self.session.set_preset(self.session.preset)

    def do_suggest(self) -> None:
        self.session.scoring.guide.stop_offering_repair()
        suggestions.open_suggestions(self.app, self.session)

    def do_save(self) -> None:
        session = self.session
        session.say(f"Pipeline saved in {short(session.review.save_pipeline(session.pipeline))}", "pass")

    # Look

    def do_filter(self) -> None:
        self.app.push_screen(FilterMenu(self.session))

    def do_search(self) -> None:
        worklist = self.session.worklist
        self.app.push_screen(Prompt("Search this queue", worklist.query, "search", worklist.search))

    def do_grouping(self) -> None:
        next_grouping(self.session)

    def do_field(self) -> None:
        self.app.push_screen(menus.field_menu(self.session))

    def do_normalized(self) -> None:
        self.session.normalized ^= True
        self.session.say("Normalized text, as it is compared" if self.session.normalized else "Raw text")

    def do_zoom(self) -> None:
        self.row.zoomed ^= True

    def do_expand(self) -> None:
        self.session.expanded ^= True
        self.session.say("Full texts: J and K scroll" if self.session.expanded else "Long texts folded")

    def do_others(self) -> None:
        at = judging.current_row(self.session)
        self._require_several_contestants()
        lines = partial(pages.item_page, self.session, at)
        self.app.push_screen(Page(f"{self.session.item(at)} in every contestant", lines, "o"))

    def do_compare(self) -> None:
        self._require_several_contestants()
        if self.session.results.progress < 1:
            raise NotScoredError
        self.app.push_screen(CompareScreen(self.session))

    def do_agreement(self) -> None:
        menus.open_agreement(self.app, self.session)

    def do_sort(self) -> None:
        next_order(self.session)

    def _require_several_contestants(self) -> None:
        if len(self.session.results.numbers) < 2:
            raise StemreviewError("There is only one contestant. Open several files to compare them.")

    # App

    def do_export(self) -> None:
        self.app.push_screen(menus.export_menu(self.app, self.session))

    def do_messages(self) -> None:
        lines = partial(pages.messages_page, self.session)
        self.app.push_screen(Page("Warnings, notes and paths", lines, "!"))

    def do_theme(self) -> None:
        if self.app.no_color:
            raise StemreviewError("NO_COLOR is set, so the terminal's own colours are used.")
        self.app.theme = "light" if self.app.current_theme.dark else "dark"

    def do_help(self) -> None:
        self.app.push_screen(Page("Help", pages.help_page, "?"))

    def do_palette(self) -> None:
        self.app.push_screen(Palette(self.session.pipeline, self.press))

    def do_back(self) -> None:
        if self.row.zoomed:
            self.do_zoom()
        else:
            self.session.worklist.back()

    def do_quit(self) -> None:
        self.app.exit()
