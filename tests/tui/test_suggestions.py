import tomllib

from tests.cli.running import invoke_json
from tests.support import write_records
from tests.tui.driver import running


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
