"""The scoreboard on logs of several tasks, on repeated samples and on several fields."""

from pathlib import Path

from tests.support import FILES, SAMPLE, write_records
from tests.tui.driver import running


async def test_several_tasks_fit_80_columns_and_compare_starts_within_one():
    async with running(FILES / "logs/lm_mix") as app:
        assert "M · arc_easy" in app.line("stemreview")
        assert app.line("passed").split()[:2] == ["model", "M"]
        assert "2/3" in app.line("gsm8k · flexible-extract")
        await app.press("l", "l", "l", "R")
        assert app.contestant == "M · gsm8k · strict-match"
        await app.press("v")
        assert "alone right on 1" in app.line("gsm8k · flexible-extract")


async def test_a_label_stays_text():
    log = (FILES / "logs/inspect_strnum.json").read_text("utf-8")
    Path("log.json").write_text(log.replace("mockllm/model", "[/b]\\u001b[2J"), "utf-8")
    async with running(Path("log.json")) as app:
        assert "[/b]" in app.line("▸")
        assert "\x1b" not in app.screen


async def test_repeated_samples_count_by_item():
    rows = [{"id": item, "reference": "a", "prediction": "ax"[item % 2]} for item in range(30)] * 8
    async with running(write_records(Path("run.jsonl"), rows), size=(120, 30)) as app:
        assert app.line("passed").split()[-2:] == ["pass@8", "vote"]
        assert "33.2–66.8%" in app.line("▸")
        assert app.line("▸").split()[-2:] == ["50.0%", "50.0%"]


async def test_the_board_gives_the_figure_for_all_fields_or_for_each():
    async with running(SAMPLE) as app:
        assert app.line("contestant").endswith("all fields")
        assert app.line("▸").split()[-1] == "39"
    async with running(SAMPLE, field="all", size=(130, 30)) as app:
        assert app.line("contestant").split()[-5:] == ["✓stem", "✓A", "✓B", "✓C", "✓D"]
        assert app.line("▸").split()[-5] == "40"
