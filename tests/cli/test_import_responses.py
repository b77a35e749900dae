"""Sheets of rows whose prediction a tool extracted. `tests/frozen/sheets` is the first release's work."""

import shutil
from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, verdicts, write_csv
from tests.cli.sheets import FORMATS, NO, YES, edit, setting
from tests.support import FILES, ROOT

pytestmark = pytest.mark.medium

MIX = FILES / "logs/lm_mix"
RELEASED = ROOT / "tests/frozen/sheets"
FIRST, SECOND = Path("runs/samples_gsm8k_first.jsonl"), Path("runs/samples_gsm8k_second.jsonl")
# Item 2 is `[invalid]` under both filters of both runs, whose responses differ.
ON_ITEM_2, NOWHERE = [None, None, YES] * 2, [None] * 6


@pytest.fixture(autouse=True)
def _runs():
    log = next(MIX.glob("samples_gsm8k*")).read_text()
    for folder in ("runs", "annotations"):
        Path(folder).mkdir()
    FIRST.write_text(log)
    SECOND.write_text(log.replace("no idea", "$999"))


@pytest.fixture
def released():
    return Path(shutil.copy(RELEASED / "gsm8k.csv", "."))


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_row_of_several_tasks_comes_back(suffix):
    data, sheet = (MIX, "--annotations", "annotations"), Path(f"sheet.{suffix}")
    run("export", *data, "-o", sheet)
    edit(sheet, lambda _, row: row.update(verdict="no"))
    assert run_json("import", sheet, *data)["skipped"] == []
    assert set(verdicts(*data)) == {NO}
    run("export", *data, "-o", sheet)


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_verdict_stays_with_its_response(suffix, keyed):
    run("export", FIRST, "-o", sheet := Path(f"sheet.{suffix}"))
    edit(sheet, setting(verdict={2: YES}, key={} if keyed else {2: None}))
    assert run_json("import", sheet, SECOND)["joined"] == 0
    run("import", sheet, "runs")
    assert verdicts("runs") == ON_ITEM_2 + NOWHERE
    shutil.copy(SECOND, FIRST)
    assert run_json("import", sheet, FIRST)["joined"] == 0
    assert verdicts(FIRST) == NOWHERE


def test_a_released_sheet_joins_for_the_contestant_that_it_names(released):
    assert "pass --contestant" in run("import", released, SECOND, code=2).stderr
    run("import", released, "runs")
    assert verdicts("runs") == ON_ITEM_2 + NOWHERE


def test_a_released_sheet_of_a_renamed_run_needs_the_new_name(released):
    FIRST.rename("runs/samples_gsm8k_best.jsonl")
    run("import", released, "runs", code=2)
    run("import", released, "runs", "--contestant", "samples_gsm8k_best:flexible-extract")
    assert verdicts("runs") == ON_ITEM_2 + NOWHERE


def test_a_released_key_alone_does_not_choose_between_runs(released):
    key = released.read_text().splitlines()[3].split(",")[-1]
    table = write_csv("keys.csv", ["key", "verdict"], [key, YES])
    assert "several different rows fit" in run("import", table, "runs", code=2).stderr


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"prediction": "[invalid]"}, NOWHERE + NOWHERE),
        ({"prediction": "[invalid]", "response": "$999"}, NOWHERE + ON_ITEM_2),
        ({"output": "no idea"}, ON_ITEM_2 + NOWHERE),
    ],
)
def test_another_table_has_to_tell_the_runs_apart(columns, expected):
    table = write_csv("table.csv", ["id", *columns, "verdict"], [2, *columns.values(), YES])
    said = run("import", table, "runs", code=0 if any(expected) else 2).stderr
    assert ("a column `contestant` or `response`" in said) is not any(expected)
    assert verdicts("runs") == expected


def test_what_the_first_release_imported_is_not_imported_again(released):
    shutil.copy(RELEASED / "tester.verdicts.jsonl", "annotations")
    assert run_json("import", released, FIRST)["id"] is None
    mark(FIRST, 2, NO, "--contestant", exported(FIRST)[0]["contestant"])
    edit(released, setting(verdict={1: YES}))
    assert len(run_json("import", released, FIRST)["kept"]) == 1
    assert verdicts(FIRST)[:3] == [None, YES, NO]
    run("export", FIRST, "-o", released)


def test_the_report_shows_each_response():
    run("export", "runs", "-o", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert all(response in page for response in ("no idea", "$999"))
