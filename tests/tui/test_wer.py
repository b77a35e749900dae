"""The word error rate on the board and in the message about a change."""

import re
from pathlib import Path

import pytest

from tests.support import write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

PAIRS = [("The kettle is on", "the cattle is on"), ("shut the garden gate", "shut the garden gate")]


async def test_the_board_follows_each_verdict_at_80_columns():
    async with running(write_records(Path("run.jsonl"), PAIRS), size=(80, 24)) as app:
        assert re.search("score +95% interval +WER", app.line("contestant"))
        assert "12.50%" in app.line("▸")
        await app.press("a")
        assert "12.50% → 0.00%" in app.line("▸")
        await app.press("u")
        assert "→" not in app.line("▸")


@pytest.mark.parametrize("copies", [1, 3000])
async def test_a_toggle_says_what_it_did_to_the_rate(copies):
    async with running(write_records(Path("run.jsonl"), PAIRS * copies), size=(80, 24)) as app:
        await app.press("2")
        assert "WER 12.50% → 25.00%" in app.line("lower off")
        await app.press("4")
        assert "WER stays 25.00%" in app.line("space off")


async def test_short_answers_have_none():
    async with running(write_records(Path("run.jsonl"), [("Paris", "paris"), ("Rome", "Oslo")])) as app:
        await app.press("2")
        assert "WER" not in app.screen


async def test_contestants_can_be_ordered_by_wer_and_show_their_errors_in_brief():
    (first, _), (second, _) = PAIRS
    paths = (
        write_records(Path("lapses.jsonl"), [(first, first), (second, "open a door")]),
        write_records(Path("slips.jsonl"), [PAIRS[0], (second, "shut the garden gates")]),
    )
    async with running(*paths) as app:
        assert "gate→gates" in app.line("✗ slips")
        for name, order in (("score", [0, 1]), ("WER", [1, 0]), ("name", [0, 1])):
            await app.press("O")
            assert app.status.startswith(f"Contestants by {name}")
            assert app.session.order == order
