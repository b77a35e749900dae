import gc
import weakref

import pytest

from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.review import Ruling
from stemreview.store import Verdict
from tests.support import SAMPLE, acceptance, case, write_case_file, write_records
from tests.tui.driver import running


@pytest.fixture
def five(tmp_path):
    return write_records(tmp_path / "run.jsonl", [(f"答案{n}甲", f"答案{n}乙") for n in range(5)])


async def test_it_opens_on_the_exam_with_its_scores():
    async with running(acceptance("exam/dataset")) as app:
        names = ["1_llama_en", "2_llama_zh", "3_llama_chat", "4_gemma", "5_json_gemma"]
        for name, passed in zip(names, [6, 29, 10, 79, 79], strict=True):
            assert f" {passed}/80 " in app.line(name)
        assert app.contestant == "1_llama_en"
        assert "FAIL" in app.screen
    assert not app.annotations.exists()


@pytest.mark.slow
async def test_all_197_exam_failures_are_judged_in_at_most_40_keys():
    pressed = 0
    async with running(acceptance("exam/dataset")) as app:
        results = app.session.results
        assert sum(results.tally(number).open for number in results.numbers) == 197
        while any(results.tally(number).open for number in results.numbers):
            at_open_row = app.session.worklist.is_waiting(app.session.worklist.current)
            keys = ("b", "tab", "m") if at_open_row else ("space",)
            await app.press(*keys)
            pressed += len(keys)
            assert pressed <= 40
        assert len({subject["key"] for event in app.log for subject in event["subjects"]}) == 189


@pytest.mark.slow
async def test_the_exam_can_be_judged_row_by_row_and_is_there_on_return():
    async with running(acceptance("exam/dataset")) as app:
        for _ in range(5):
            await app.press(*"m" * app.session.results.tally(app.session.worklist.contestant).open, "space")
        assert "No open row is left" in app.status
        assert len(app.log) == 189
    async with running(acceptance("exam/dataset")) as app:
        assert "70/70" in app.line("3_llama_chat")


async def test_each_key_of_a_burst_lands_on_its_own_row(five):
    async with running(five) as app:
        await app.press(*"masrm")
        verdicts = ["unacceptable", "acceptable", "unsure", "bad_reference", "unacceptable"]
        assert app.judged == list(zip("12345", verdicts, strict=True))
        assert "That was the last" in app.status


async def test_a_burst_holds_under_any_filter_or_order(tmp_path):
    async with running(write_case_file(tmp_path, case("store-fast-keys")["file"])) as app:
        for before in ("g", "g", "O", "fo", "fu"):
            await app.press(*before, "home", "m", "a", "u", "u")
        assert app.judged == [("a", "unacceptable"), ("b", "acceptable")] * 5


async def test_past_the_end_a_key_writes_only_a_changed_verdict(five):
    async with running(five) as app:
        await app.press(*"m" * 8)
        assert len(app.log) == 5
        await app.press("a")
        assert "in place of your model error" in app.status


async def test_a_failed_write_is_shown_and_the_cursor_stays(tmp_path):
    (tmp_path / "blocked").write_text("")
    data = write_case_file(tmp_path, case("store-durable")["file"])
    async with running(data, annotations=tmp_path / "blocked") as app:
        await app.press("m")
        assert app.current == "a"
        assert "Nothing was saved" in app.screen
        assert app.session.results.tally(0).judged_fails == 0
        await app.press("n", *"keep", "enter")
        assert app.app.screen.box.value == "keep"
        (tmp_path / "blocked").unlink()
        await app.press("enter", "m")
        assert [(event["verdict"], event["note"]) for event in app.log] == [
            (None, "keep"),
            ("unacceptable", "keep"),
        ]


async def test_undo_returns_to_the_row_and_restores_what_was_there(five):
    async with running(five) as app:
        await app.press("m", "k", "a", "j", "j", "u")
        assert app.current == "1"
        assert "model error by tester" in app.screen
        await app.press("u", "u")
        assert "nothing of yours to undo" in app.status
        assert app.session.results.tally(0).judged_fails == 0


async def test_undoing_an_earlier_sitting_takes_a_second_key(five):
    async with running(five) as app:
        await app.press("m")
    async with running(five) as app:
        assert app.current == "2"
        await app.press("u", "enter")
        assert len(app.log) == 1
        await app.press("u", "y")
        assert app.log[-1]["undoes"] == app.log[0]["id"]
        assert app.current == "1"


async def test_a_note_from_an_input_method_is_stored_whole(five):
    note = case("display-ime-note")["note"]
    async with running(five) as app:
        await app.press("m", "k", "n", *note, *"，mq1x", "backspace", "enter", "j", "a")
        assert [(event["verdict"], event["note"]) for event in app.log] == [
            ("unacceptable", ""),
            ("unacceptable", note + "，mq1"),
            ("acceptable", ""),
        ]


async def test_clear_removes_the_verdict_and_says_when_there_is_none(five):
    async with running(five) as app:
        await app.press("m", "k", "x")
        assert app.session.results.tally(0).open == 5
        await app.press("x")
        assert "no verdict or note of yours" in app.status
        assert len(app.log) == 2


async def test_a_pass_can_be_judged_false():
    async with running(SAMPLE) as app:
        await app.press("f", "!")
        assert "risky:" in app.screen
        assert "m false pass" in app.screen
        await app.press("m")
        assert "algorithm error: false pass" in app.screen
        assert "39..47" in app.line("1_careful")


async def test_a_verdict_says_when_it_covers_another_contestant():
    async with running(SAMPLE) as app:
        await app.press("/", *"#25", "enter", "m")
        assert "also for the same output of 5_tiny" in app.status
        await app.press("k", "h")
        assert "same output of" in app.screen


@pytest.mark.medium
async def test_a_group_is_one_action_less_the_rows_left_out():
    async with running(acceptance("exam/dataset")) as app:
        await app.press("l", "l", "home", "b")
        assert "3_llama_chat 10 to 66, now above 2_llama_zh" in app.screen
        await app.press("space", "space", "a")
        [event] = app.log
        assert (event["via"], len(event["subjects"])) == ("bulk", 54)
        assert "64..80" in app.line("3_llama_chat")
        await app.press("u")
        assert "0/70" in app.line("3_llama_chat")


async def test_stale_verdicts_show_old_against_new_and_are_reconfirmed(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [("甲乙丙", f"甲乙{n}") for n in range(3)])
    async with running(data) as app:
        await app.press(*"ama")
        write_records(data, [("甲乙丙", f"甲乙{n}新") for n in range(3)])
        app.app.scheduler.poll()
        assert "R reloads" in app.status
        await app.press("R")
        await app.press("f", "t", "home")
        assert "stale: the prediction changed" in app.screen
        assert "甲乙0 " in app.screen
        assert app.session.results.tally(0).correct == 0
        await app.press("y", "b", "y")
        tally = app.session.results.tally(0)
        assert (tally.correct, tally.judged_fails, tally.stale) == (2, 3, 0)


def second_reviewer_accepts_first_row(path, annotations):
    review = open_review(Request((path,), annotations=annotations, reviewer="second"))
    review.judge([Ruling(next(review.results.positions(0)), Verdict.ACCEPTABLE, "close enough")])


async def test_another_process_changes_marks_and_nothing_moves(five):
    async with running(five) as app:
        second_reviewer_accepts_first_row(five, app.annotations)
        app.app.scheduler.poll()
        await app.rest()
        assert app.current == "1"
        assert "algorithm error by second" in app.screen


async def test_a_conflict_shows_both_sides_and_is_resolved_under_its_filter(five, tmp_path):
    second_reviewer_accepts_first_row(five, tmp_path / "annotations")
    async with running(five) as app:
        await app.press("home", "m")
        assert "in conflict" in app.status
        await app.press("f", "c")
        assert all(text in app.screen for text in ("by second", "close enough", "model error by tester"))
        await app.press("m")
        assert [event["op"] for event in app.log if event["reviewer"] == "tester"] == ["judge", "resolve"]
        assert app.session.results.tally(0).conflicts == 0
        await app.press("A")
        assert "second and tester" in app.screen


async def test_blind_mode_hides_others_until_you_have_judged(five, tmp_path):
    second_reviewer_accepts_first_row(five, tmp_path / "annotations")
    async with running(five, blind=True) as app:
        assert app.current == "1"
        assert "second" not in app.screen
        assert "after review" not in app.screen
        await app.press("m", "k")
        assert "by second" in app.screen


async def test_sample_mode_estimates_from_the_judged_prefix(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [(f"r{n}", f"r{n}" if n % 2 else "no") for n in range(60)])
    async with running(data, launch={"sample": True, "seed": 3}) as app:
        assert "no estimate yet" in app.screen
        await app.press(*"a" * 10, "j", "m")
        assert "from the first 10 items" in app.screen
        assert {event["via"] for event in app.log} == {"sample"}
        assert [item for item, _ in app.judged] != [str(n) for n in range(1, 12)]


async def test_a_row_left_out_of_a_group_is_not_judged_through_its_twin():
    async with running(SAMPLE) as app:
        await app.press("b", "tab", "down", "space")
        assert "27 of 29" in app.screen
        await app.press("m")
        assert "30" not in {subject["item"] for subject in app.log[0]["subjects"]}


@pytest.mark.slow
async def test_a_burst_waits_for_a_large_group(tmp_path):
    rows = [("abc", f"abc{n}") if n % 2 else ("abc", f"{n}abc") for n in range(6000)]
    async with running(write_records(tmp_path / "run.jsonl", rows)) as app:
        await app.press(*"bmba")
        assert [(event["verdict"], len(event["subjects"])) for event in app.log] == [
            ("unacceptable", 3000),
            ("acceptable", 3000),
        ]


async def test_keys_after_a_reload_keep_their_meaning(five):
    async with running(five) as app:
        await app.press("m", "R", "m", "a", "u", "u", "u")
        assert [item for item, _ in app.judged] == ["1", "2", "3"]
        assert app.session.results.tally(0).judged_fails == 0


async def test_a_reload_frees_the_old_data(five):
    async with running(five) as app:
        await app.press("m", "b", "escape", "p", "escape")
        old = weakref.ref(app.session.dataset.contestants[0].items)
        gc.disable()
        try:
            await app.press("R")
            assert (app.status, old()) == ("Reloaded.", None)
        finally:
            gc.enable()


async def test_undo_returns_to_the_field_of_its_row():
    async with running(SAMPLE) as app:
        await app.press("m", "F", "2", "u")
        assert (app.session.results.field, app.current) == ("stem", "12")


async def test_a_sample_is_never_judged_by_the_group(five):
    async with running(five, launch={"sample": True}) as app:
        await app.press("b")
        assert "row by row" in app.status


async def test_an_input_column_is_shown_and_a_verdict_on_equal_rows_says_so(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("text,label,prediction\nloved it,yes,no\nliked it,yes,no\n")
    async with running(path) as app:
        assert "text: loved it" in app.screen
        await app.press("m")
        assert "saved on 2 equal rows" in app.status


async def test_undo_names_a_verdict_as_the_screen_does(tmp_path):
    async with running(write_records(tmp_path / "run.jsonl", [("a", "x"), ("b", "y"), ("c", "c")])) as app:
        await app.press("b", "m", "u")
        assert app.status == "Undid model error on 2 rows: #1 #2"
        await app.press("f", "p", "m", "u")
        assert "false pass on run #3" in app.status
