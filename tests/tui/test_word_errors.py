"""Sentences are reviewed by word: in the detail, the queue and the group preview."""

import pytest

from stemreview.tui.themes import style
from tests.tui.driver import running
from tests.tui.test_difference import data, detail_text, lines_of, marked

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
