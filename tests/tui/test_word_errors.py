"""Sentences are reviewed by word: in the detail, the queue and the group preview."""

import json
from pathlib import Path

import pytest

from stemreview.tui.themes import style
from tests.tui.driver import running
from tests.tui.test_difference import data, detail_text, lines_of, marked

pytestmark = pytest.mark.medium

KETTLE = "Put the kettle on the fire for tea now.", "put the cattle on fire for tea now"


def queue(app):
    return [line.strip() for line in lines_of(app, app.app.main.queue) if line.strip()]


async def test_the_detail_marks_words_and_counts_them():
    async with running(data(KETTLE)) as app:
        detail = app.app.main.detail
        assert marked(app, "missing-letters", detail) == ["ke"]
        assert marked(app, "missing-word", detail) == ["ttle", "the"]
        assert marked(app, "extra-letters", detail) == ["ca"]
        assert "2 word errors in 9: 1 substituted, 1 deleted" in detail_text(app)
        await app.press("d")
        assert "put the kettle on the fire for tea now" in detail_text(app)
        await app.press("b")
        assert marked(app, "extra-letters", app.app.screen)[0] == "ca"


async def test_a_pass_shows_its_word_errors():
    async with running(data(("come here to day", "come here today")), launch={"filter": "all"}) as app:
        assert all(text in app.screen for text in ("PASS", "to␣day", "to day→today", "2 word errors in 4"))


@pytest.mark.parametrize(
    ("pair", "line"),
    [
        (KETTLE, "kettle→cattle  -the"),
        (("come to day or go", "come today or so"), "go→so  to day→today"),
        (("a b c d e f g h i j k", "v b w d x f y h z j u"), "a→v  c→w  e→x  g→y …"),
        (("it is internationalise", "it is internationalize"), "…ationalise→…ationalize"),
        (("that is all", "that is all" + " thanks everyone" * 40), "+80 words"),
        (("that is all", "that is \x1b[1m"), "all→‹ESC›1m"),
        (("that is all", ""), "(empty)"),
        (("return f(x) + 1", "return f(y) + 1"), "return f(y) + 1"),
    ],
)
async def test_the_queue_shows_the_errors_themselves(pair, line):
    async with running(data(pair)) as app:
        assert queue(app)[1].partition("1 ")[2] == line


async def test_a_row_leads_with_the_error_that_names_its_group():
    async with running(data(("a cat met mr x", "a dog met mister x"), ("ask mr y", "ask mister y"))) as app:
        await app.press("g")
        assert "1 mr→mister  cat→dog" in app.screen


@pytest.mark.parametrize("theme", ["dark", "light", "plain"])
@pytest.mark.parametrize("side", ["missing", "extra"])
def test_words_and_letters_differ_without_colour(theme, side):
    roles = "", f"{side}-word", f"{side}-letters"
    assert len({style(theme, role).without_color for role in roles}) == 3


async def test_a_row_of_rare_errors_is_grouped_under_the_gravest_and_leads_with_it():
    rows = ("the grey cat sat down", "the gray cat sat up"), ("she has two dogs", "she has 2 dogs")
    async with running(data(*rows)) as app:
        await app.press("g")
        lines = [" ".join(line.split()) for line in queue(app)]
        assert lines == ["numbers 1", "▌2 two→2", "different words 1", "1 down→up grey→gray"]
        await app.press("j", "b")
        assert "a skips 1 row" in app.screen
        assert "M forgive" not in app.screen


async def test_the_preview_lines_up_the_groups_confusion_in_its_context():
    far = "a cat" + " walked on and on" * 9 + " to meet {} lee at noon"
    rows = (far.format("mr"), "the" + far[1:].format("mister")), ("ask mr y now", "ask mister y now")
    async with running(data(*rows)) as app:
        await app.press("g", "b")
        columns = app.line("to meet mr→mister lee at noon"), app.line("ask mr→mister y now")
        assert len({line.index("→") for line in columns}) == 1


async def test_the_preview_lists_the_errors_of_long_transcripts():
    talk = " and so on" * 1000
    async with running(data((f"a cat{talk} grey", f"a dog{talk} gray"))) as app:
        await app.press("b")
        assert "cat→dog  grey→gray" in app.line("[x]")


async def test_the_title_tells_extra_letters_from_extra_words():
    rows = ("it was king louis", "it was king louise"), ("it was the king", "it was the king too")
    async with running(data(*rows)) as app:
        assert "FAIL extra-after: letters" in app.screen
        await app.press("j")
        assert "FAIL extra-after ─" in app.screen


async def test_counts_that_need_two_lines_break_after_the_total():
    async with running(data(KETTLE, ("a b c d e f g", "x b d e f g h"))) as app:
        await app.press("j")
        assert "│ 1 substituted, 1 deleted, 1 inserted" in app.screen


async def test_a_long_id_is_cut_at_a_separator():
    rows = [
        json.dumps({"id": f"sample_{n}", "reference": KETTLE[0], "prediction": KETTLE[1]}) for n in (4, 876)
    ]
    Path("run.jsonl").write_text("\n".join(rows))
    async with running(Path("run.jsonl")) as app:
        assert all(f" …{number} kettle" in app.screen for number in (4, 876))
