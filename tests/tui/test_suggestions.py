import tomllib
from pathlib import Path

import pytest

from tests.cli.running import invoke_json
from tests.support import write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium


async def test_a_new_stage_is_tried_with_a_key_and_saved(tmp_path):
    rows = [(city, f"[/b] Roger: {city}") for city in ("Oslo", "Lima", "Bern", "Riga")]
    data = write_records(tmp_path / "run.jsonl", rows)
    async with running(data, size=(80, 24)) as app:
        await app.press("a", "a", "a", "S")
        line = app.line("new: +drop-prefix")
        assert "0 errors, 4 newly pass, 0.0% by chance" in line
        assert "Every verdict says acceptable" in app.screen
        await app.press("end")
        assert "roger:" in app.screen
        await app.press("enter", "w")
    saved = tomllib.loads((tmp_path / "stemreview.toml").read_text(encoding="utf-8"))
    assert (saved["stages"][0], list(saved["stage"])) == ("drop-prefix", ["drop-prefix"])
    assert invoke_json("score", data)["contestants"][0]["passed"] == 4


@pytest.mark.parametrize("columns", [80, 100, 120, 200])
async def test_a_long_suggestion_is_whole_and_says_what_will_happen(columns):
    cities = ("Oslo", "Lima", "Bern", "Riga", "Rome", "Kyiv")
    rows = [(f"café of {city}", f"{n}. cafe\u200b$ of the {city}") for n, city in enumerate(cities, 1)]
    async with running(write_records(Path("run.jsonl"), rows), size=(columns, 24)) as app:
        await app.press("b", "a", "S")
        menu = app.app.screen
        listed = " ".join(text for line in menu.listing.lines for text, _ in line)
        longest = max(menu.entries, key=lambda choice: len(choice.name))
        assert len(longest.name) > 50
        assert all(word in app.screen for word in longest.name.split())
        assert "0 errors, 6 newly pass, 0.0% by chance" in app.screen
        assert "…" not in listed
        await app.press(longest.key)
        assert "6 rows now pass" in app.status


@pytest.mark.parametrize(
    ("key", "said"),
    [("m", "agrees with every verdict"), ("a", "wrong on 1 of 1 judged row, but no pipeline")],
)
async def test_the_pipeline_in_force_is_not_offered_as_a_choice(key, said):
    async with running(write_records(Path("run.jsonl"), [("Oslo", "Lima"), ("Bern", "Riga")])) as app:
        await app.press(key, "S")
        assert app.app.screen is app.app.main
        assert said in app.status
