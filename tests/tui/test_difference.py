"""The first difference is in sight when a row opens: in the detail, the queue and the group preview."""

import colorsys
from pathlib import Path

import pytest

from stemreview.data import ReadOptions
from stemreview.tui.themes import style
from tests.support import SAMPLE, acceptance, write_records
from tests.tui.driver import running
from tests.tui.sight import sides_out_of_sight

pytestmark = pytest.mark.medium

WORDS = " ".join(f"word{number}" for number in range(400))
LINES = WORDS.replace(" ", "\n")
QUESTION = "Which of the many things that were named in the passage above is the one that is meant? " * 9
HARD = {
    "long": (f"{WORDS} cat {WORDS}", f"{WORDS} dog {WORDS}"),
    "lines": (f"{LINES}\ncat\n{LINES}", f"{LINES}\ndog\n{LINES}"),
    "missing": (f"{WORDS} cat {WORDS}", f"{WORDS} {WORDS}"),
    "forgiven": (f"{WORDS} cat".upper(), f"{WORDS} dog".replace(" ", ", ")),
    "many": (WORDS, WORDS.replace("7", "x")),
    "references": ([f"{WORDS} cat", *(f"another answer {n}" for n in range(60))], f"{WORDS} dog"),
}
SHORT_ANSWERS = [("yes", "yes")] * 9
"""Among these, long texts are not read by word."""


def data(*pairs, **more):
    rows = [{"id": n, "reference": pair[0], "prediction": pair[1], **more} for n, pair in enumerate(pairs, 1)]
    return write_records(Path("run.jsonl"), rows)


def lines_of(app, panel):
    x, y, width, height = panel.scrollable_content_region
    return [strip.crop(x, x + width).text for strip in app.strips[y : y + height]]


def detail_text(app):
    return "\n".join(lines_of(app, app.app.main.detail))


def assert_in_sight(app):
    lines = lines_of(app, app.app.main.detail)
    assert not sides_out_of_sight(app.session.results, app.session.worklist.current, lines), app.screen


def marked(app, role, panel):
    x, y, width, height = panel.scrollable_content_region
    colour = style(app.app.theme, role).bgcolor
    strips = (strip.crop(x, x + width) for strip in app.strips[y : y + height])
    return [segment.text for strip in strips for segment in strip if segment.style.bgcolor == colour]


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "fails"), [("exam/dataset", 197), (None, 117)])
async def test_every_failure_opens_at_its_first_difference(folder, fails):
    seen = set()
    async with running(acceptance(folder) if folder else SAMPLE) as app:
        for _ in app.session.order:
            await app.press("home")
            for _ in range(app.session.worklist.size):
                assert_in_sight(app)
                seen.add(app.session.worklist.current)
                await app.press("j")
            await app.press("l")
    assert len(seen) == fails


async def test_the_exams_first_failure_shows_its_extra_text_and_no_question():
    async with running(acceptance("exam/raw")) as app:
        assert "A.1" in "".join(marked(app, "extra", app.app.main.detail))
        assert detail_text(app).startswith("reference")


@pytest.mark.parametrize("flags", [{}, {"stages": ("lower", "punct", "space", "boxed")}])
@pytest.mark.parametrize("size", [(80, 24), (80, 17)])
async def test_hard_rows_open_at_their_difference(size, flags):
    async with running(data(*HARD.values(), question=QUESTION), size=size, **flags) as app:
        for _ in HARD:
            assert_in_sight(app)
            assert "question Which" in app.screen
            await app.press("j")


async def test_the_difference_comes_back_after_a_resize_a_toggle_or_a_long_note():
    async with running(data(HARD["forgiven"], context=WORDS), size=(120, 40)) as app:
        await app.press("J", "J")
        await app.pilot.resize_terminal(80, 24)
        await app.rest()
        assert_in_sight(app)
        for keys in (["J", "2"], ["J", "2"], ["J", "d"], ["d", "n", *WORDS[:600], "enter"]):
            await app.press(*keys)
            assert_in_sight(app)
        assert "note by tester" in detail_text(app)


async def test_enter_zooms_and_judging_and_moving_go_on():
    async with running(SAMPLE) as app:
        before = app.screen
        for back in ("enter", "escape"):
            await app.press("enter")
            assert app.screen.startswith("╭─ 1_careful · fails 1/8 · #12 FAIL")
            assert app.app.main.detail.outer_size.width == 80
            await app.press(back)
            assert app.screen == before
        await app.press("enter", "m", "l")
        assert app.judged == [("12", "unacceptable")]
        assert app.screen.startswith("╭─ 2_numbered · fails ")
        assert_in_sight(app)


async def test_escape_ends_the_zoom_before_the_filter():
    async with running(SAMPLE, launch={"filter": "all"}) as app:
        await app.press("enter", "escape")
        assert (app.session.worklist.filter, app.app.main.queue.display) == ("all", True)


@pytest.mark.parametrize(
    ("more", "first"),
    [
        ({"question": "who won in 1998"}, "question who won in 1998"),
        ({"context": ["A passage on France.", "Who won?"]}, "question Who won?"),
        ({"question": "The French national team, or Brazil?"}, "question The French"),
        ({"context": "7. The French national team\nA. yes\nB. no"}, "reference"),
    ],
)
async def test_the_question_is_first_unless_it_is_the_compared_text(more, first):
    async with running(data(("The French national team", "Brazil"), **more)) as app:
        assert detail_text(app).startswith(first)
        assert detail_text(app).count(first.removeprefix("question ")) == 1 + ("French" in first)


async def test_a_corrected_row_is_shown_against_its_correction():
    async with running(data(("the French national team", "the French national team won"))) as app:
        assert "would pass with" in app.screen
        await app.press("E", *" lost", "enter", "home")
        assert "corrected reference" in detail_text(app)
        assert marked(app, "missing-word", app.app.main.detail) == ["lost"]
        assert "would pass with" not in app.screen


async def test_the_queue_passes_over_forgiven_differences_in_long_texts():
    cut = (f"{WORDS} {'cat ' * 200}{WORDS}", f"{WORDS} {WORDS}")
    async with running(data(HARD["forgiven"], cut, *SHORT_ANSWERS)) as app:
        assert marked(app, "extra", app.app.main.queue) == ["dog"]
        assert "cat cat" in marked(app, "missing", app.app.main.queue)[0]


async def test_the_queue_names_the_column_value_and_the_older_run():
    for name, answer in (("old", "yes"), ("new", "no")):
        row = {"id": 1, "reference": "yes", "prediction": answer, "the_long_subject": "Algebra"}
        write_records(Path("runs") / f"{name}.jsonl", [row])
    async with running(
        Path("runs"), size=(120, 24), reading=ReadOptions(group_key="the_long_subject")
    ) as app:
        await app.press("f", "g", "f", "b", "1")
        assert "regressed since old 1/1" in app.screen
        await app.pilot.resize_terminal(80, 24)
        await app.rest()
        assert all(text in app.screen for text in ("regressed 1/1", "subject: Algebra ─"))


async def test_queue_rows_mark_the_difference_in_its_surroundings():
    async with running(data(HARD["long"], HARD["missing"], *SHORT_ANSWERS)) as app:
        queue = app.app.main.queue
        assert marked(app, "extra", queue) == ["dog"]
        assert [text.strip("␣") for text in marked(app, "missing", queue)] == ["cat"]
        assert any("9 dog word0" in line and line.count("…") == 2 for line in lines_of(app, queue))


@pytest.mark.parametrize(
    ("reference", "prediction", "shown"),
    [
        (r"2\sqrt{113}", r"2\sqrt{29}", r"ref 2\sqrt{113}"),
        ("March 113, 1990", "March 29, 1990", "ref March 113, 1990"),
        (["in 113 BC", "long ago"], "in 29 BC", "ref in 113 BC (+1)"),
        (f"{WORDS} 113 {WORDS}", f"{WORDS} 29 {WORDS}", "ref …word399 113 word0"),
    ],
    ids=["formula", "date", "several", "long"],
)
async def test_the_group_preview_shows_no_fragment_as_the_reference(reference, prediction, shown):
    async with running(data((reference, prediction))) as app:
        await app.press("b")
        assert shown in app.line("[x]")


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_missing_and_extra_text_have_two_warm_colours(theme):
    backgrounds = (style(theme, role).bgcolor.get_truecolor().normalized for role in ("missing", "extra"))
    missing, extra = (360 * colorsys.rgb_to_hsv(*colour)[0] for colour in backgrounds)
    assert 25 < missing < 50
    assert extra > 340


async def test_with_whole_texts_the_next_row_opens_at_its_difference():
    async with running(data(HARD["long"], (f"{WORDS} cow", f"{WORDS} hen"))) as app:
        await app.press("c")
        assert "word0 " in detail_text(app)
        await app.press("j")
        assert marked(app, "missing-word", app.app.main.detail) == ["cow"]
        await app.press(*"K" * 20)
        assert "word0 " in detail_text(app)
