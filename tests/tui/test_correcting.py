"""Correcting a reference in the app."""

from pathlib import Path

import pytest
from textual import events

from tests.cli.test_correct import column, correct, write_data
from tests.support import write_records
from tests.tui.driver import running
from tests.tui.test_slow_rule import sympy  # noqa: F401

pytestmark = pytest.mark.medium

DATA = Path("data")


def corrections(app):
    return [subject.get("corrected_references") for event in app.log for subject in event.get("subjects", ())]


async def test_the_dialog_shows_each_contestants_outcome_before_saving():
    write_data()
    async with running(DATA) as app:
        await app.press("E", "ctrl+u", *"Lyon")
        assert "✓ right, was wrong" in app.line(" a  ✓")
        assert "✗ wrong, was right" in app.line(" b  ✗")
        assert "✗ stays wrong" in app.line(" c  ✗")
        await app.press("escape")
        assert not app.log


async def test_a_burst_accepts_the_prediction_and_judges_the_next_row():
    write_records(DATA / "run.jsonl", [("台北", "臺北"), ("7", "8")])
    async with running(DATA) as app:
        first = app.current
        await app.press("E", "tab", "enter", "m")
        assert (first, app.judged) == ("1", [("1", "bad_reference"), ("2", "unacceptable")])
        assert corrections(app) == [["台北", "臺北"], None]
        await app.press("u", "u")
        assert (app.status, app.session.results.tally(0).correct) == ("Undid correction on #1", 0)


async def test_several_references_are_typed_and_pasted_as_they_are():
    write_data("one\ntwo\u200b")
    async with running(DATA) as app:
        app.post("E", *"!", "down", *"里昂　ｍ", "ctrl+j", *"q", "down")
        app.app.post_message(events.Paste("[b]x\r\ny\n"))
        await app.press("enter")
        assert corrections(app) == [["one\ntwo\u200b!", "里昂　ｍ\nq", "[b]x\ny"]]
        assert "reference corrected by" in app.screen


async def test_the_extracted_answer_is_what_is_accepted():
    write_records(DATA / "run.jsonl", [("7", r"Adding them gives \boxed{30}.")])
    async with running(DATA, preset="answer") as app:
        await app.press("E", "tab", "enter")
        assert corrections(app) == [["7", "30"]]
        assert app.session.results.tally(0).correct == 1


async def test_nothing_is_saved_without_a_reference_or_a_change():
    write_records(DATA / "run.jsonl", [("7", "")])
    async with running(DATA) as app:
        await app.press("E", "tab")
        assert "has no prediction to accept" in app.screen
        await app.press("ctrl+u", "enter")
        assert "cannot be empty" in app.screen
        await app.press("7", "enter")
        assert (app.status, app.log) == ("The references of #1 are unchanged.", [])


async def test_a_row_that_still_fails_is_judged_and_x_takes_back_one_thing_at_a_time():
    write_data()
    async with running(DATA) as app:
        await app.press("E", "ctrl+u", *"Nice", "enter")
        assert "This row fails it" in app.status
        await app.press("n", *"typo", "enter", "m")
        assert "in place of" not in app.status
        assert (column("label")[0], column("note")[1]) == ("model_error", "typo")
        await app.press("x")
        assert column("corrected_references") == [["Nice"]] * 3
        await app.press("x")
        assert "correction withdrawn" in app.status
        assert column("corrected_references") == [None] * 3


async def test_a_toggle_scores_the_correction_again():
    write_data()
    correct("LYON")
    async with running(DATA) as app:
        assert app.session.results.tally(0).correct == 2
        await app.press(app.session.stage_keys["lower"])
        assert app.session.results.tally(0).correct == 1


async def test_a_bad_reference_replaces_no_verdict_and_points_to_correcting():
    write_data()
    async with running(DATA) as app:
        await app.press("m", "r")
        assert "in place of" not in app.status
        assert "E corrects it" in app.status
        await app.press("E", "tab", "enter", "r")
        assert "in place of your correction" in app.status


async def test_space_finds_a_pass_that_fails_its_correction():
    write_data(predictions={"b": "Paris"})
    correct("Lyon")
    async with running(DATA) as app:
        await app.press("space", "m")
        assert column("label") == ["model_error"]


async def test_different_corrections_are_both_shown_and_settled_in_the_dialog():
    write_data()
    correct("Lyon", flags=["--reviewer", "first"])
    correct("Nice", flags=["--reviewer", "second"])
    async with running(DATA) as app:
        assert "corrected by first" in app.screen
        assert "corrected by second" in app.screen
        await app.press("E", "down", "ctrl+u")
        assert "Saving replaces the correction by first and second" in app.screen
        await app.press("enter")
        assert column("corrected_references") == [["Lyon"]] * 3


async def test_a_correction_made_while_the_dialog_is_open_is_not_overruled():
    write_data()
    async with running(DATA) as app:
        await app.press("E", "tab")
        correct("Nice", flags=["--reviewer", "other"])
        await app.press("enter")
        assert "corrected it differently" in app.status


async def test_a_stale_correction_is_reconfirmed_whole():
    write_data()
    correct("Lyon")
    write_data("Nice")
    async with running(DATA) as app:
        await app.press("y")
        assert column("corrected_references") == [["Lyon"]] * 3


async def test_no_key_waits_for_sympy_to_score_a_correction(sympy):  # noqa: F811
    write_records(DATA / "run.jsonl", [("(x+2)^2", r"\boxed{x^2+2x+1}")])
    sympy.opened.set()
    async with running(DATA, preset="answer") as app:
        sympy.opened.clear()
        app.post("E", "ctrl+u", *"(x+1)^2", "enter")
        await app.until_shown("the scores follow")
        app.post("?")
        await app.until_shown("Help")
        assert (corrections(app), app.session.results.tally(0).correct) == ([["(x+1)^2"]], 0)
        sympy.opened.set()
        await app.press("escape")
        assert app.session.results.tally(0).correct == 1


async def test_a_blind_verdict_that_reveals_a_correction_is_asked_for_again():
    write_data()
    correct("Nice", flags=["--reviewer", "other"])
    async with running(DATA, blind=True) as app:
        assert "Nice" not in app.screen
        await app.press("a")
        assert "look again" in app.status
        assert "Nice" in app.screen
        await app.press("m")
        assert column("label")[0] == "model_error"


async def test_a_corrected_answer_is_shown_against_its_correction(sympy):  # noqa: F811
    sympy.opened.set()
    write_records(DATA / "run.jsonl", [("7", r"Expanding gives \boxed{x^2+2x+1}")])
    async with running(DATA, preset="answer") as app:
        await app.press("E", "ctrl+u", *"(x+1)^2", "enter")
        assert "#1 FAIL → PASS as corrected" in app.screen
        assert "reference ▏(x+1)^2" in app.screen
        assert "✗" not in app.screen


async def test_the_other_contestants_signs_follow_the_correction():
    write_data()
    async with running(DATA, size=(100, 40)) as app:
        await app.press("E", "ctrl+u", *"Lyon", "enter", "/", "#", "1", "enter")
        assert "✗ b " in app.screen
