import tomllib

import pytest

from stemreview.project import OpinionRequest
from stemreview.tui.views import bands
from tests.support import FILES, SAMPLE, acceptance, case, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium


async def test_a_toggle_changes_every_score_and_pins_the_row():
    async with running(acceptance("exam/dataset")) as app:
        await app.press("l", "l", "l")
        assert (app.contestant, app.current) == ("4_gemma", "28")
        assert "would pass with: 5 item-number" in app.screen
        await app.press("5")
        assert app.current == "28"
        assert "#28 PASS" in app.screen
        assert "item-number on: 4 rows now pass" in app.status
        assert " 31/80 " in app.line("2_llama_zh  ")
        await app.press("0", "1", "2", "3", "4")
        assert " 0/80 " in app.line("4_gemma  ")


async def test_a_verdict_survives_a_toggle_with_a_new_caption():
    async with running(SAMPLE) as app:
        await app.press("a", "k")
        assert "The scorer is wrong on 1 of 1 judged row" in app.screen
        await app.press("5")
        assert "confirmed pass by tester" in app.screen
        assert "The scorer is wrong on 0 of 1 judged row" in app.screen
        assert len(app.log) == 1


async def test_full_width_keys_act_like_ascii():
    toggle, help_key, search = case("display-fullwidth-keys")["keys"]
    async with running(SAMPLE) as app:
        await app.press(toggle, "ｍ")
        assert "nfkc" not in app.session.review.pipeline.stages
        assert len(app.log) == 1
        await app.press(help_key)
        assert "Help" in app.screen
        await app.press("escape", search)
        assert "Search this queue" in app.screen


async def test_the_pipeline_screen_shows_each_stage_and_saves(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [("Ａ b!", "1. a c")])
    async with running(data, size=(100, 40)) as app:
        await app.press("p")
        assert all(text in app.screen for text in ("raw text", "Ａ b!", "A b!", "a b!", "1ac"))
        await app.press("j", "j", "space", "tab", "tab", "j", "space", "w")
        assert "Pipeline saved" in app.screen
    saved = tomllib.loads((tmp_path / "stemreview.toml").read_text())
    assert saved == {"stages": ["item-number", "nfkc", "lower", "punct", "space"], "match": "contains"}
    async with running(data) as app:
        assert "match contains  saved" in app.screen


async def test_one_key_tries_a_suggestion_and_a_filter_lists_what_newly_passes(tmp_path):
    async with running(SAMPLE) as app:
        await app.press("S")
        assert "Judge some rows" in app.status
        await app.press("a", "a", "m", "S")
        assert "item-number" not in app.session.review.pipeline.stages
        assert "23 newly pass" in app.line("+item-number")
        assert "23 rows (20 unreviewed)" in " ".join(app.screen.split())
        await app.press("1", "l", "f", "n")
        assert "item-number" in app.session.review.pipeline.stages
        assert app.session.worklist.size == 19
    assert not (SAMPLE / "stemreview.toml").exists()


async def test_with_stages_off_grouping_by_edits_shows_the_missing_stage(tmp_path):
    data = write_records(
        tmp_path / "run.jsonl", [(f"第{n},題", f"第{n}，題") for n in range(4)] + [("甲", "乙")]
    )
    async with running(data, stages=()) as app:
        await app.press("g")
        assert app.line(",→，").split("│")[1].split() == [",→，", "4"]


async def test_all_fields_have_a_row_each():
    async with running(acceptance("exam/dataset")) as app:
        await app.press("F", "a", "l", "l", "l", "home")
        assert " 75/80 " in app.line("4_gemma  ")
        assert app.session.worklist.size == 17
        await app.press("F", "2")
        assert " 76/80 " in app.line("4_gemma  ")


async def test_a_tool_log_opens_on_its_own_number():
    async with running(acceptance("lm_eval/generated_nq"), size=(120, 30)) as app:
        assert "reproduces all 301" in app.status
        assert app.screen.count("97/301") == 2
        await app.press("p", "tab", "j", "j", "j", "space", "escape", "f", "d")
        assert "102/301" in app.screen
        assert app.session.worklist.size == 5
        assert "(differs)" in app.screen


async def test_an_opinion_stands_beside_the_outcome():
    data = acceptance("exam/dataset/2_llama_zh_evaluation_dataset.json")
    opinion = OpinionRequest(str(acceptance("exam/judges/correctness")))
    async with running(data, size=(120, 40), opinion=opinion) as app:
        await app.press("f", "i")
        assert app.session.worklist.size == 13
        assert "(disagrees)" in app.screen
        await app.press("F", "a")
        results, opinion = app.session.results, app.session.review.opinions.imported
        listed = {at.item for at in results.positions(0) if app.session.review.selector("disagrees")(at)}
        odd = {
            at.item for at in results.positions(0) if opinion.passes(at) != results.item_passes(0, at.item)
        }
        assert listed == odd != set()


async def test_compare_says_it_in_words_and_goes_to_an_item():
    async with running(acceptance("exam/dataset"), field="all") as app:
        await app.press("h", "v", "h")
        assert "4 to 0, not enough to tell" in app.screen
        await app.press("enter")
        assert app.contestant == "4_gemma"
        assert not app.session.results.passes(app.session.worklist.current)


async def test_compare_points_out_the_item_that_everyone_fails():
    async with running(SAMPLE) as app:
        await app.press("v", "tab", "enter")
        assert app.current == "17"


@pytest.mark.slow
async def test_many_rows_are_scored_between_keys(tmp_path):
    many = case("display-many-rows")
    data = write_records(
        tmp_path / "run.jsonl", [(many["reference"], many["prediction"])] * many["repeat_rows"]
    )
    async with running(data) as app:
        assert "0/50,000" in app.line("run ")
        worklist = app.session.worklist
        await app.press("end")
        app.app.main.press("1")
        assert (app.current, worklist.complete) == ("50000", False)
        assert app.session.results.progress < 0.1
        assert "scoring" in "".join(text for text, _ in bands.stages(app.session, 80))
        await app.press("m", "f", "o")
        assert app.judged == [("50000", "unacceptable")]
        assert (worklist.size, app.session.results.progress) == (49_999, 1)


async def test_a_toggle_moves_from_the_recorded_outcomes_to_our_scorer():
    async with running(FILES / "logs" / "lm_mix", size=(120, 30)) as app:
        assert "match recorded" in app.screen
        await app.press("2")
        assert "match recorded" not in app.screen
        assert "now fail" in app.status
        await app.press("0")
        assert "match recorded" in app.screen
        assert app.session.worklist.size == 6


async def test_the_tool_s_figure_stands_beside_the_score():
    async with running(FILES / "logs" / "inspect_f1_only.json", size=(80, 24)) as app:
        assert "0.557" in app.screen
        await app.press("!")
        assert "mean of graded scores" in app.screen
