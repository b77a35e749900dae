"""Reviewing by word: groups of confusions, and the key that forgives one."""

from pathlib import Path

import pytest

from stemreview import Scorer
from stemreview.review import Heading
from tests.support import SAMPLE, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

ROWS = [
    ("Ask Mr. Brown now", "ask mister brown now"),
    ("MR SMITH IS IN", "mister smith is in"),
    ("mr jones put the kettle on", "mister jones put the cattle on"),
    ("the sky is grey", "the sky is gray"),
    ("a grey cat sat", "a gray cat sat"),
    ("mrs lee is out", "misters lee is out"),
    ("come here at once", "come uh here at once"),
    ("it rains to day", "it rains today"),
]


def transcripts(rows=ROWS):
    return write_records(Path("run.jsonl"), rows)


def headings(app):
    worklist = app.session.worklist
    return [line for line in map(worklist.line, range(worklist.line_count)) if isinstance(line, Heading)]


def failing(app):
    results = app.session.results
    return [at.item + 1 for at in results.positions(0) if not results.passes(at)]


def pairs(app):
    return dict(app.session.pipeline.definition("map-words").pairs)


async def go_to(app, item):
    await app.press("/", "#", str(item), "enter")


async def test_each_row_is_grouped_under_its_commonest_confusion():
    async with running(transcripts()) as app:
        assert "g by word" in app.screen
        await app.press("g")
        assert headings(app) == [
            ("mr→mister", 3),
            ("grey→gray", 2),
            ("extra words", 1),
            ("different words", 1),
        ]


async def test_grouping_starts_at_the_commonest_confusion_of_all_blocks():
    async with running(transcripts([*ROWS[3:5], *[ROWS[-1]] * 1500, *ROWS[:3]])) as app:
        await app.press("g")
        assert (app.session.worklist.group, app.session.worklist.place) == ("mr→mister", 1)


async def test_a_group_is_accepted_without_the_rows_that_have_other_errors():
    async with running(transcripts()) as app:
        await app.press("g", "b")
        assert "a skips 1 row with other word errors" in app.screen
        await app.press("a", "home", "b", "m")
        judged = [([row["item"] for row in event["subjects"]], event["verdict"]) for event in app.log]
        assert judged == [(["1", "2"], "acceptable"), (["3"], "unacceptable")]


async def test_one_key_forgives_a_group_and_goes_on_to_the_next():
    async with running(transcripts()) as app:
        await app.press("g", "M")
        assert app.status.startswith("mr→mister forgiven (u undoes): 2 rows now pass")
        await app.press("b", "M")
        assert (pairs(app), failing(app)) == ({"mr": "mister", "grey": "gray"}, [3, 6, 7])
        await app.press("w", "R")
        assert failing(app) == [3, 6, 7]
    assert Scorer.from_config("stemreview.toml")("Mister Gray", "Mr. Grey").passed


async def test_a_row_with_several_confusions_offers_a_choice_and_an_extra_word_is_dropped():
    async with running(transcripts()) as app:
        await go_to(app, 3)
        await app.press("M")
        assert "2 kettle→cattle" in app.screen
        await app.press("2")
        await go_to(app, 7)
        await app.press("M")
        assert "“uh” dropped on both sides" in app.status
        assert pairs(app) == {"kettle": "cattle", "uh": ""}


async def test_undo_takes_back_confusions_and_verdicts_in_turn():
    async with running(transcripts()) as app:
        start = app.session.pipeline
        await app.press("g", "M", "m", "M", "u")
        assert (pairs(app), len(app.log)) == ({"mr": "mister"}, 1)
        await app.press("u")
        assert (pairs(app), app.log[-1]["op"]) == ({"mr": "mister"}, "undo")
        await app.press("u")
        assert (app.session.pipeline, app.current) == (start, "1")


async def test_chains_and_reversed_pairs_stay_forgiven():
    confused = [("red", "read"), ("read", "reed"), ("reed", "red"), ("rid", "red")]
    async with running(transcripts([(f"it is {old}", f"it is {new}") for old, new in confused])) as app:
        for item, left in ((1, [2, 3, 4]), (2, [4]), (4, [])):
            await go_to(app, item)
            await app.press("M")
            assert failing(app) == left


async def test_a_stage_that_was_turned_off_comes_back_with_the_new_confusion():
    rows = [("ask mr lee", "ask mister lee"), ("ask mr lee", "ask master lee")]
    async with running(transcripts(rows)) as app:
        await app.press("M", "0")
        await go_to(app, 2)
        await app.press("M")
        assert failing(app) == []


async def test_a_row_that_passes_only_without_its_spaces_keeps_passing():
    rows = [("one or to of us", "one or two of us"), ("it rains to day", "it rains today")]
    async with running(transcripts(rows)) as app:
        await app.press("M")
        assert (pairs(app), failing(app)) == ({"two": "to"}, [])
    async with running(transcripts([*rows, ("it grew two fold", "it grew twofold")])) as app:
        await app.press("M")
        assert failing(app) == []
        assert app.status.startswith("to→two forgiven, and “to day” joined so as to keep passing")


async def test_a_verdict_against_the_mapping_shows_as_the_scorers_error():
    async with running(transcripts()) as app:
        await app.press("g", "m", "M")
        assert "wrong on 1 of 1" in app.screen
        assert "2 rows now pass, 1 against its verdict" in app.status
        await app.press("u")
        assert "against" not in app.status


async def test_the_editor_keeps_the_stage_to_whole_words():
    async with running(transcripts()) as app:
        await app.press("g", "M", "ctrl+p", *"edit stage", "enter")
        assert "● words" in app.screen
        await app.press("tab", "tab", *"grey", "tab", *"gray", "enter")
        assert (pairs(app), failing(app)) == ({"mr": "mister", "grey": "gray"}, [3, 6, 7])


async def test_a_refusal_says_why():
    rows = [("the very end", "the very end thank you all for watching"), ("it is fine", "it is fine")]
    async with running(transcripts(rows)) as app:
        await app.press("M")
        assert "too long to forgive" in app.status
        await go_to(app, 2)
        await app.press("M")
        assert "no confusion of words" in app.status
    async with running(SAMPLE) as app:
        await app.press("M")
        assert "where sentences are compared" in app.status
        assert "M forgive " not in app.screen
