"""The dialog that corrects an item's references, and shows what that does to each contestant."""

from collections.abc import Iterator
from itertools import islice

from stemreview.data import Position
from stemreview.diff import fit, one_line, width
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.tui import judging
from stemreview.tui.background import Steps, advance
from stemreview.tui.correcting import Effect, effects_of
from stemreview.tui.lines import Line, clip, hanging
from stemreview.tui.screens.dialogs import Form, TextBox
from stemreview.tui.session import Session
from stemreview.tui.widgets import Changed, Listing, border_title

_MOST_LISTED = 5
_MOST_TEXT_ROWS = 3
_BOX_ROWS = 3
_OTHER_ROWS = 13
"""On a short screen, the list leaves this many rows to the rest of the dialog."""


class CorrectionDialog(Form):
    """The box edits the reference under the cursor. The last entry is blank, for one more reference."""

    def __init__(self, session: Session, at: Position) -> None:
        session.review.refresh()
        session.follow_results()
        results, row = session.results, session.dataset.row(at)
        corrections = [statement for statement in results.standing(at).statements if statement.is_correction]
        texts = dict.fromkeys(text for old in corrections for text in old.corrected) or row.references
        self._session, self._at, self._original = session, at, row.references
        self._texts, self._cursor = [*texts, ""], 0
        self._answer = results.pipeline.answer(row, results.comparison(at)) or ""
        self._noun = "prediction" if self._answer == (row.prediction or "") else "answer"
        self._overruled = {statement.event.id: statement.reviewer for statement in corrections}
        self._effects: tuple[tuple[str, ...], list[Effect]] = (), []
        self._previewing: Steps = iter(())
        self.listing, self.box = Listing("list"), TextBox(self._texts[0])
        super().__init__("small", self.listing, self.box, fields=[self.box])

    @property
    def entries(self) -> list[str]:
        """The texts, with what the box holds now. Typing into the blank entry makes another."""
        self._texts[self._cursor] = self.box.text
        if self._texts[-1]:
            self._texts.append("")
        return self._texts

    @property
    def references(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(str.strip, self.entries)))

    @property
    def _resolves(self) -> bool:
        """Whether saving overrules others' corrections. It does not if one came after the dialog opened."""
        review = self._session.review
        statements = review.marks.standing(self._at).statements
        others = {old.event.id for old in statements if old.is_correction and old.reviewer != review.reviewer}
        return bool(others) and others <= self._overruled.keys()

    def press(self, name: str) -> None:
        self.error = ""
        if name in ("up", "down"):
            self._select((self._cursor + (1 if name == "down" else -1)) % len(self.entries))
        elif name.startswith("line:"):
            self._select(min(int(name.removeprefix("line:")), len(self.entries) - 1))
        elif name == "tab":
            self._toggle_answer()
        elif name == "ctrl+j":
            self.box.write("\n")
        elif name == "enter":
            self._session.review.refresh()
            judging.correct(self._session, self._at, self.references, resolve=self._resolves)
            self.close()
        else:
            super().press(name)

    def paste(self, text: str) -> None:
        self.box.write(text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n"))
        self.app.post_message(Changed())

    def _select(self, cursor: int) -> None:
        self._cursor, self.box.text = cursor, self._texts[cursor]

    def _toggle_answer(self) -> None:
        texts = [text for text in self.entries if text]
        if not self._answer.strip():
            raise StemreviewError(f"This row has no {self._noun} to accept.")
        if self._answer in texts:
            texts.remove(self._answer)
        else:
            texts.append(self._answer)
        self._texts = [*texts, ""]
        self._select(max(0, len(texts) - 1))

    def step(self) -> bool:
        """One preview runs at a time, so that fast typing does not pile up threads."""
        if advance(self._previewing):
            return True
        if is_due := self._effects[0] != self.references:
            self._previewing = self._preview(self.references)
        return is_due

    def _preview(self, references: tuple[str, ...]) -> Steps:
        self._effects, effects = (references, []), []
        if references:
            effects = yield from effects_of(
                self._session.review, self._at, references, resolve=self._resolves
            )
        self._effects = references, effects
        self.repaint()

    # Painting

    def paint(self) -> None:
        entries, room = self.entries, self.foot.size.width - 1
        listed = min(len(entries), _MOST_LISTED, max(1, self.size.height - _OTHER_ROWS)) + 2
        above = [*self._texts_in_full(room), *self._remarks()]
        spare_rows = self.size.height - listed - _BOX_ROWS - len(above) - 1
        is_added = self._answer in entries[:-1]
        captions = {"enter": "save", "tab": f"{'remove' if is_added else 'accept'} this {self._noun}"}
        self.show_hints(
            captions | {"↑↓": "select", "ctrl+j": "new line"}, [*above, *self._table(room, spare_rows)]
        )
        self.listing.styles.height = listed
        heading = f"Correct the references of {one_line(self._session.item(self._at))}"
        self.listing.caption([(heading, "bold")], [("for every contestant", "muted")])
        self.listing.show(len(entries), self._line, self._cursor)
        title = "type another" if self._cursor == len(entries) - 1 else "edit, or empty it to remove it"
        self.box.border_title = border_title(self, [(title, "muted")])

    def _line(self, number: int, room: int) -> Line:
        text = self._texts[number]
        if not text.strip():
            return [("  another reference…" if number == len(self._texts) - 1 else "  removed", "faint")]
        lead = ("= ", "faint") if text in self._original else ("+ ", "accent")
        return clip([lead, (one_line(text[: 4 * room]), "")], room)

    def _texts_in_full(self, room: int) -> Iterator[Line]:
        """The reference is repeated only where the box cannot show all of it."""
        text, most = self._texts[self._cursor], 2 * room * _MOST_TEXT_ROWS
        is_cut = text != self._answer and width(one_line(text[:most])) > self.box.content_size.width
        for name, shown in (*[("reference", text)] * is_cut, (self._noun, self._answer)):
            body = [(one_line(shown[:most]), "")] if shown.strip() else [("none", "faint")]
            lines = list(islice(hanging([(f" {name:11}", "muted")], body, room), _MOST_TEXT_ROWS + 1))
            if lines[_MOST_TEXT_ROWS:]:
                lines[_MOST_TEXT_ROWS - 1 :] = [[*clip(lines[_MOST_TEXT_ROWS - 1], room - 1), ("…", "faint")]]
            yield from lines

    def _remarks(self) -> list[Line]:
        others = sorted(set(self._overruled.values()) - {self._session.review.reviewer})
        replaces = f"Saving replaces the correction by {' and '.join(others)}." if others else ""
        return [*self.remark(replaces, "warn"), *self.remark(self.error, "fail")]

    def _table(self, room: int, rows: int) -> list[Line]:
        """A line for each contestant. Where they do not all fit, those whose score changes come first."""
        references, effects = self._effects
        if not self.references or not effects:
            return [[(" Scoring…" if self.references else " An item needs a reference.", "muted")]]
        rest: list[Line] = []
        if len(effects) > (rows := max(2, rows)):
            effects = sorted(effects, key=lambda effect: effect.before == effect.after)
            changed = sum(effect.before != effect.after for effect in effects[rows - 1 :])
            more = counted(len(effects) - rows + 1, "more contestant")
            effects, rest = effects[: rows - 1], [[(f" and {more}, changing {changed or 'none'}", "muted")]]
        names = [one_line(self._session.name(effect.contestant)) for effect in effects]
        widest = min(room // 2, max(map(width, names)))
        lines = [
            clip([(f" {fit(name, widest)}  ", ""), *_change(effect)], room)
            for name, effect in zip(names, effects, strict=True)
        ]
        is_current = references == self.references
        return [line if is_current else [(text, "faint") for text, _ in line] for line in lines] + rest


def _change(effect: Effect) -> Line:
    def words(right: int) -> str:
        return f"{right:,} of {effect.rows:,} right" if effect.rows > 1 else "right" if right else "wrong"

    sign = "✓" if effect.after else "✗"
    if effect.before == effect.after:
        return [(f"{sign} stays {words(effect.after)}", "muted")]
    was = "" if effect.before is None else f", was {words(effect.before)}"
    is_gain = effect.after > (effect.before or 0)
    return [(f"{sign} {words(effect.after)}", "bold pass" if is_gain else "bold fail"), (was, "muted")]
