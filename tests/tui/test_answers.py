"""How the app shows answers that are cut out of long responses, or compared by value."""

import tomllib
from pathlib import Path

import pytest

from tests.support import SAMPLE, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

STEPS = "We are given a sum.\n" + "".join(f"Step {number} of the working.\n\n" for number in range(200))


def record(item, reference, prediction, **more):
    return {"id": item, "reference": reference, "prediction": prediction, "question": "What is left?", **more}


def data(*records, name="run"):
    records = records or (
        record("1", "12", STEPS + r"So \boxed{70}." + "\nThat was a pleasure." * 40),
        record("2", "0.375", STEPS + r"So \boxed{3/8}"),
        record("3", "4", f"<think>{STEPS}and then we"),
        record("4", "6", STEPS + r"So \boxed{6}"),
    )
    return write_records(Path("runs") / f"{name}.jsonl", records)


def underlined(app):
    return {segment.text for strip in app.strips for segment in strip if segment.style.underline}


async def test_the_detail_shows_question_answer_reason_and_the_marked_span_at_once():
    async with running(data(), preset="answer") as app:
        shown = ["What is left?", "reference ▏12", "answer    ▏70", "✗ 70 is not 12", r"So \boxed{70}."]
        places = [app.screen.index(text) for text in shown]
        assert places == sorted(places)
        assert underlined(app) == {"70", "answer"}
        assert app.line("▌").split()[1:4] == ["70", "ref", "12"]
        assert "#1 FAIL unrelated" in app.screen
        assert "CER" not in app.screen


async def test_the_whole_response_is_within_reach():
    async with running(data(), preset="answer") as app:
        before = app.screen
        await app.press(*"K" * 80)
        assert all(text in app.screen for text in ("We are given", "answer    ▏70"))
        await app.press("j", "k")
        assert app.screen == before
        await app.press("c")
        assert "We are given" in app.screen


async def test_a_pass_by_value_has_its_reason_and_no_diff():
    async with running(data(), preset="answer", size=(170, 45), launch={"filter": "passes"}) as app:
        assert "3/8 equals 0.375" in app.line("▌").split("││")[0]
        assert underlined(app) == {"3/8", "answer"}


async def test_no_answer_shows_why_and_the_end():
    async with running(data(), preset="answer") as app:
        await app.press("end")
        assert all(text in app.screen for text in ("FAIL no-answer", "inside its reasoning", "and then we"))


@pytest.mark.parametrize("flags", [{"stages": ("boxed",)}, {"stages": ("last-number",)}, {}])
async def test_the_group_preview_has_whole_references(flags):
    async with running(data(record("1", r"2\sqrt{113}", STEPS + r"So \boxed{2\sqrt{29}}")), **flags) as app:
        await app.press("b")
        assert all(text in app.line("[x]") for text in ("29", r"ref 2\sqrt{113}"))


async def test_by_default_the_queue_shows_how_long_responses_end():
    async with running(data()) as app:
        queue = "\n".join(line.split("││")[0] for line in app.screen.split("\n") if "││" in line)
        assert r"\boxed{3/8}" in queue
        assert "We are given" not in queue


@pytest.mark.parametrize("flags", [{}, {"preset": "answer"}])
async def test_choices_are_lettered(flags):
    async with running(
        data(record("1", "B", "I pick (C).", choices=["red", "green", "blue"])), **flags
    ) as app:
        assert "A red  B green  C blue" in app.screen


async def test_many_long_choices_leave_room_for_the_answer():
    choices = [f"the option that is numbered {number}, " * 4 for number in range(10)]
    row = record(
        "1", "B", STEPS + "The answer is (C).", choices=choices, question="Read on. " * 90 + "Which?"
    )
    async with running(data(row), preset="answer") as app:
        assert all(text in app.screen for text in ("Read on.", "A the", "J the", "The answer is (C)."))


async def test_compare_shows_both_answers_and_their_reasons():
    data(record("1", "0.375", STEPS + r"\boxed{3/8}"), name="a")
    data(record("1", "0.375", STEPS + r"\boxed{9}"), name="b")
    async with running(Path("runs"), preset="answer") as app:
        await app.press("v")
        assert "3/8 vs 9  ref 0.375" in app.screen
        assert all(text in app.screen for text in ("3/8 equals 0.375", "9 is not 0.375"))


async def test_the_preset_is_offered_hinted_and_taken_on_one_key():
    async with running(data()) as app:
        assert "The preset answer would pass about 50% of these rows, not 0%" in app.screen
        await app.press("/", "#", "2", "enter")
        assert "would pass with: P preset answer" in app.screen
        await app.press("P")
        assert app.status == "preset answer: 2 rows now pass"
        assert "would pass about" not in app.screen


async def test_nothing_is_offered_for_a_chosen_pipeline_or_for_the_sample():
    for path, flags in ((data(), {"preset": "default"}), (SAMPLE, {})):
        async with running(path, **flags) as app:
            assert "would pass about" not in app.screen


async def test_the_preset_is_chosen_toggled_and_saved_with_its_tolerance():
    async with running(data(), tolerance=0.01) as app:
        await app.press("p", "tab", *"jjjjj", "space", "escape")
        assert all(text in app.screen for text in ("9 ● final-answer", "match answer ±1%", " 2/4 "))
        await app.press("8", "w")
        assert "8 ○ run-on" in app.screen
    saved = tomllib.loads(Path("runs/stemreview.toml").read_text())
    assert saved == {"stages": ["reasoning", "final-answer"], "match": "answer", "tolerance": 0.01}


async def test_a_worked_solution_is_shown_with_its_answer():
    row = record("1", "First add the parts. " * 10 + "\n#### 18", "I make it 19.\nThe answer is 19.")
    async with running(data(row), preset="answer") as app:
        assert all(text in app.screen for text in ("First add", "read as ▏18", "ref …18"))


@pytest.mark.parametrize("size", [(20, 5), (50, 12), (170, 45)])
async def test_any_text_is_safe_in_every_view(size):
    odd = "[b]\x1b\u202c\ud800山"
    rows = [
        record(odd, odd, f"{odd * 90} <answer>{odd}x</answer> {odd}", question=odd * 99, choices=[odd] * 30)
    ]
    rows += [record("2", "1", None), record("3", "1", " "), record("4", [], "x" * 30_000)]
    data(*rows, name="a")
    data(*rows, name="b")
    async with running(Path("runs"), size=size, preset="answer") as app:
        for keys in ("K", "c", "d", "cj", "j", "j", "b", "qo", "qp", "qv", ["tab", "tab"]):
            await app.press(*keys)
            assert {strip.cell_length for strip in app.strips} == {size[0]}
            assert not set(app.screen) & set("\x1b\u202c\ud800")
