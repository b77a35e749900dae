import json
import shutil
import tomllib

import pytest

from stemreview.diff import visible
from stemreview.errors import StemreviewError
from stemreview.tui.keys import BY_NAME
from stemreview.tui.screens.filter_menu import FILTER_KEYS
from tests.support import CASES, SAMPLE, acceptance, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

TEXTS = [example["prediction"] for example in CASES if example["kind"] == "display" and "pass" in example]
SCREENS = ["p", "b", "o", "v", "A", "f", "F", "e", "!", "?", "n", "/"]


def assert_is_safe(app):
    assert {strip.cell_length for strip in app.strips} == {app.app.size.width}
    assert not set(app.screen) & set("\x1b\x00\x08\r\u200f\u202c")


async def test_users_text_stays_text_everywhere(tmp_path):
    everything = "".join(sorted(TEXTS, key=len))
    records = [
        {"id": text, "reference": "other", "prediction": text, "question": text}
        for text in (everything, *TEXTS)
    ]
    files = [write_records(tmp_path / name, records) for name in ("[b]a.jsonl", "[i]b.jsonl")]
    async with running(*files, size=(160, 30), stages=(), reviewer=everything) as app:
        assert "[b]a" in app.screen
        await app.press("g", "g", "home")
        for text in TEXTS:
            await app.press("j")
            assert all(line in app.screen for line in visible(text).split("\n"))
            assert_is_safe(app)
        await app.press("home", "n", *everything.replace("\n", ""), "enter", "m", "home")
        for key in SCREENS:
            await app.press("escape", key)
            assert_is_safe(app)


async def test_the_reason_for_a_risk_is_safe_to_show(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [("-5\x1b\u202c", "5\x1b\u202c")])
    async with running(data, launch={"filter": "risky"}) as app:
        assert "‹ESC›‹PDF›" in app.line("risky:")
        assert_is_safe(app)


async def test_the_diff_is_told_by_more_than_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    data = write_records(tmp_path / "run.jsonl", [("週三，開會", "週五開會")])
    async with running(data) as app:
        segments = [segment for strip in app.strips for segment in strip if segment.style]
        assert {segment.text for segment in segments if segment.style.underline} == {"三", "missing"}
        assert {"三", "五"} & {segment.text for segment in segments if segment.style.reverse} == {"五"}
        assert "，" in {segment.text for segment in segments if segment.style.dim}


async def test_a_difference_at_the_end_of_a_huge_text_is_in_sight(tmp_path):
    data = write_records(tmp_path / "run.jsonl", [("山川日月" * 25_000 + "甲", "山川日月" * 25_000 + "乙")])
    async with running(data) as app:
        assert all(text in app.screen for text in ("月甲", "月乙", "more›"))
        await app.press("c", "J")
        assert "more›" not in app.screen
        assert len(app.app.main.detail.lines) < 100


async def test_a_wide_screen_adds_intervals_effects_and_the_other_contestants():
    async with running(SAMPLE, size=(160, 40)) as app:
        assert "70.4–91.3%" in app.line("1_careful ")
        assert "item-number +2 if on" in app.screen
        assert "other contestants" in app.screen
        await app.press("a")
        assert "The scorer is wrong on 1 of 1 judged row: 1 false fail, 0 false passes" in app.screen


@pytest.mark.slow
async def test_every_screen_survives_a_tiny_terminal():
    async with running(SAMPLE) as app:
        for key in ("j", *SCREENS):
            await app.press("escape", key)
            before = app.screen
            for size in ((20, 5), (200, 60), (80, 24)):
                await app.pilot.resize_terminal(*size)
                await app.rest()
            assert app.screen == before


async def press_every_key(app, contestant):
    for key in (name for name in BY_NAME if name not in ("q",)):
        while app.contestant != contestant:
            await app.press("h")
        await app.press(key)
        if app.app.screen is not app.app.main and key not in "nFf/":
            for keys in (["j", "tab"], ["l", "s", "d"], ["space", "enter"]):
                await app.press(*keys)
        await app.press("escape", "escape")
        assert app.app.is_running
        assert app.app.screen is app.app.main


async def test_a_contestant_with_no_rows_in_view_is_listed_and_explained(tmp_path):
    for name, field in (("a", "city"), ("b", "name")):
        write_records(
            tmp_path / f"{name}.jsonl", [{"id": 1, "reference": {field: "x"}, "prediction": {field: "y"}}]
        )
    async with running(tmp_path, field="name") as app:
        assert " 0/0 " in app.line("▸ a")
        assert "for lack of the field 'name': a" in app.status
        await app.press("m")
        assert "No row is listed" in app.status
        await app.press("space", "m")
        assert (app.contestant, len(app.log)) == ("b", 1)


@pytest.mark.slow
@pytest.mark.parametrize(("with_sample", "size"), [(False, (170, 45)), (True, (80, 24))])
async def test_every_key_works_on_a_contestant_with_no_rows_in_view(tmp_path, with_sample, size):
    files = acceptance("faults/tables/other_fields")
    data = shutil.copytree(SAMPLE if with_sample else files, tmp_path / "data")
    shutil.copy(files / "a.jsonl", data)
    async with running(data, size=size, field="stem" if with_sample else "name") as app:
        await press_every_key(app, "a")
        assert " 0/0 " in app.line("▸ a")
        for key in FILTER_KEYS.values():
            await app.press("f", key, "escape")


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
        assert "tester.verdicts.jsonl" in "".join(line.strip("│ ") for line in app.screen.split("\n"))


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


async def test_the_theme_key_changes_the_background():
    async with running(SAMPLE, launch={"theme": "light"}) as app:
        light = app.app.main.top.rich_style.bgcolor.get_truecolor()
        await app.press("t")
        assert sum(app.app.main.top.rich_style.bgcolor.get_truecolor()) < sum(light) / 4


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


async def test_the_mouse_wheel_brings_more_of_the_queue_into_view():
    async with running(SAMPLE, launch={"filter": "all"}) as app:
        assert "│ 48 " not in app.screen
        app.app.main.queue.scroll_end(animate=False, immediate=True)
        await app.rest()
        await app.click(" 48 ")
        assert app.current == "48"
