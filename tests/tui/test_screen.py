import asyncio
import json
import tomllib

import pytest

from stemreview.diff.display import visible
from stemreview.errors import StemreviewError
from stemreview.tui.keys import BY_NAME, SECTIONS
from tests.support import CASES, SAMPLE, case, write_records
from tests.tui.driver import running

TEXT_CASES = [each for each in CASES if each["kind"] == "display" and "pass" in each]
SCREENS = ["p", "b", "o", "v", "A", "f", "F", "e", "!", "?", "n", "/"]


@pytest.mark.parametrize("shown", TEXT_CASES, ids=lambda each: each["id"])
async def test_users_text_stays_text_everywhere(tmp_path, shown):
    text = shown["prediction"]
    record = {"id": text, "reference": shown["reference"], "prediction": text, "question": text}
    files = [write_records(tmp_path / name, [record]) for name in ("[b]a.jsonl", "[i]b.jsonl")]
    async with running(*files, size=(160, 40), stages=(), reviewer=text) as app:
        assert all(line in app.screen for line in visible(text).split("\n"))
        assert "[b]a" in app.screen
        for keys in (["n", *text.replace("\n", ""), "enter", "m"], *(["escape", key] for key in SCREENS)):
            await app.press(*keys)
            assert {strip.cell_length for strip in app.strips} == {160}
            assert not set(app.screen) & set("\x1b\x00\x08\r\u200f\u202c")


async def test_the_diff_is_told_by_more_than_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    data = write_records(tmp_path / "run.jsonl", [("週三，開會", "週五開會")])
    async with running(data) as app:
        segments = [segment for strip in app.strips for segment in strip if segment.style]
        assert {"三", "五"} <= {each.text for each in segments if each.style.reverse}
        assert "，" in {each.text for each in segments if each.style.dim}


async def test_a_difference_at_the_end_of_a_huge_text_is_in_sight(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [("山川日月" * 25_000 + "甲", "山川日月" * 25_000 + "乙")])
    async with running(data) as app:
        assert all(text in app.screen for text in ("月甲", "月乙", "more›"))
        await app.press("c", "J")
        assert "more›" not in app.screen
        assert len(app.app.main.detail.lines) < 100


async def test_a_diff_that_is_cut_short_says_so(tmp_path):
    long = case("diff-long")
    data = write_records(
        tmp_path / "run.jsonl", [(long["reference"] * long["repeat"], long["prediction"] * long["repeat"])]
    )
    async with running(data, size=(100, 50)) as app:
        assert "this diff is cut short" in app.screen


async def test_the_normalized_view_shows_what_is_compared():
    async with running(SAMPLE) as app:
        await app.press("d")
        assert "1236名學生參加校外教學每9人" in app.screen


async def test_a_wide_screen_adds_intervals_effects_and_the_other_contestants():
    async with running(SAMPLE, size=(160, 40)) as app:
        assert "70.4–91.3%" in app.line("1_careful ")
        assert "item-number +2" in app.screen
        assert "other contestants" in app.screen
        assert "scorer vs verdicts" in app.screen


@pytest.mark.parametrize("key", ["j", *SCREENS])
async def test_every_screen_survives_a_tiny_terminal(key):
    async with running(SAMPLE) as app:
        await app.press(key)
        before = app.screen
        for size in ((20, 5), (200, 60), (80, 24)):
            await app.pilot.resize_terminal(*size)
            await app.rest()
        await app.rest()
        assert app.screen == before


async def test_search_narrows_the_queue_and_escape_ends_it():
    async with running(SAMPLE) as app:
        await app.press("/", *"北回歸線", "enter")
        assert (app.session.worklist.size, app.current) == (1, "7")
        await app.press("/", *"nothing", "enter", "m")
        assert "No row is listed" in app.status
        await app.press("escape")
        assert app.session.worklist.size == 8


async def test_the_mouse_picks_contestants_rows_stages_and_keys():
    async with running(SAMPLE) as app:
        await app.click("truncated")
        assert app.current == "28"
        await app.click("model error")
        assert app.judged == [("28", "unacceptable")]
        await app.click("3_chatty")
        assert app.contestant == "3_chatty"
        await app.click("lower")
        assert "lower" not in app.session.review.pipeline.stages


async def test_export_never_replaces_a_file_unasked(tmp_path):
    async with running(SAMPLE) as app:
        await app.press("m", "e", "1", "enter")
        rows = [json.loads(line) for line in (tmp_path / "labels.jsonl").read_text().splitlines()]
        assert [row["item"] for row in rows if row["label"] == "model_error"] == ["12"]
        await app.press("e", "1")
        assert "labels-2.jsonl" in app.screen
        (tmp_path / "mine").write_text("kept")
        await app.press("ctrl+u", *"mine", "enter")
        assert "mine exists" in app.screen
        assert (tmp_path / "mine").read_text() == "kept"
        await app.press("y")
        assert "Exported 240 rows to mine" in app.status


async def test_warnings_are_in_sight_and_the_good_files_open(tmp_path):
    write_records(tmp_path / "runs" / "good.jsonl", [("a", "b")])
    (tmp_path / "runs" / "bad.json").write_text('[{"id": 1, "reference": "a", "prediction": oops}]')
    async with running(tmp_path / "runs") as app:
        assert "1 warning" in app.screen
        assert "bad.json" in app.status
        await app.press("j", "!")
        assert "annotations" in app.screen


async def test_nothing_to_open_ends_the_app_with_the_error(tmp_path):
    async with running(tmp_path / "absent") as app:
        pass
    assert isinstance(app.app.return_value, StemreviewError)
    assert "absent" in str(app.app.return_value)


async def test_ambiguous_columns_are_picked_and_saved(tmp_path):
    data = tmp_path / "table.csv"
    data.write_text("left,middle,right\n甲,甲,乙\n丙,丁,丙\n丁,丁,戊\n", encoding="utf-8")
    async with running(data) as app:
        await app.press("enter")
        assert "Mark one column with r" in app.screen
        await app.press("r", "j", "p", "j", "p", "w")
        assert " 2/3 " in app.line("middle")
    saved = tomllib.loads((tmp_path / "stemreview.toml").read_text())
    assert saved == {"reference_key": "left", "prediction_key": ["middle", "right"]}
    async with running(data) as app:
        assert " 1/3 " in app.line("right")


async def test_the_palette_runs_a_key_by_its_words():
    async with running(SAMPLE) as app:
        await app.press("ctrl+p")
        await app.pilot.press(*"Unsure")
        async with asyncio.timeout(60):
            while "Judge: s" not in app.screen or "Judge: m" in app.screen:
                await app.pilot.pause()
        await app.pilot.press("enter")
        await app.rest()
        assert app.judged == [("12", "unsure")]


async def test_the_help_lists_every_key_and_every_key_does_something():
    async with running(SAMPLE, size=(100, 70)) as app:
        assert all(callable(getattr(app.app.main, f"do_{key.action}")) for key in BY_NAME.values())
        await app.press("?")
        assert all(key.does in app.screen for section in SECTIONS.values() for key in section)


async def test_the_theme_key_changes_the_background():
    async with running(SAMPLE, launch={"theme": "light"}) as app:
        light = app.app.main.top.rich_style.bgcolor.get_truecolor()
        await app.press("t")
        assert sum(app.app.main.top.rich_style.bgcolor.get_truecolor()) < sum(light) / 4


async def test_long_names_are_told_apart_at_80_columns(tmp_path):
    names = ["samples_gsm8k_2026-01-01T10-00-00_strict", "samples_gsm8k_2026-01-01T10-00-00_flexible"]
    files = [write_records(tmp_path / f"{name}.jsonl", [("a", "b")]) for name in names]
    async with running(*files) as app:
        assert all("0/1" in app.line(ending) for ending in ("_strict ", "_flexible "))
        assert "judged" in app.line("contestant")


async def test_an_item_is_found_by_its_id_though_it_passes():
    async with running(SAMPLE) as app:
        await app.press("/", *"＃１", "enter")
        assert "#1 PASS" in app.screen


async def test_another_task_with_the_same_ids_is_not_shown_as_the_same_item(tmp_path):
    write_records(tmp_path / "runs" / "a.jsonl", [("Paris", "Lyon")])
    write_records(tmp_path / "runs" / "b.jsonl", [("seven", "eight")])
    write_records(tmp_path / "runs" / "c.jsonl", [("Paris", "Nice"), ("more", "more")])
    async with running(tmp_path / "runs", size=(160, 40)) as app:
        assert "Nice" in app.screen
        assert "eight" not in app.screen
        await app.press("v")
        assert "no item to compare" in app.screen


async def test_names_that_differ_in_folder_and_in_task_stay_apart(tmp_path):
    for model in ("alpha", "gamma"):
        (tmp_path / model).mkdir()
        for task in ("biology", "physics"):
            name = f"samples_mmlu_high_school_{task}_2025-01-02T03-04-05.678901.jsonl"
            write_records(tmp_path / model / name, [("a", "b")])
    async with running(tmp_path) as app:
        shown = [line[2:].split()[0] for line in app.screen.split("\n") if " 0/1 " in line]
    assert len(set(shown)) == 4
    assert all(("alpha" in name or "gamma" in name) and ("bio" in name or "phy" in name) for name in shown)
