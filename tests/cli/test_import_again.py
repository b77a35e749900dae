"""Importing a sheet again after its rows have changed elsewhere, and exporting over a sheet."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

import stemreview
from tests.cli.running import exported, mark, run, run_json, verdicts, write_csv
from tests.cli.sheets import FORMATS, NO, YES, edit, setting
from tests.support import write_records

pytestmark = pytest.mark.medium


@pytest.fixture
def data():
    return write_records(Path("results/one.jsonl"), [(text, "wrong") for text in "aceg"])


@pytest.fixture(params=FORMATS)
def export(request):
    path = Path(f"export.{request.param}")
    return lambda *args: run("export", *args, "-o", path) and path


@pytest.fixture(params=[*FORMATS, "other table"])
def sheet(request, data):
    if request.param == "other table":
        return write_csv("sheet.csv", ["id", "verdict", "note"], *([n, "", ""] for n in range(1, 5)))
    run("export", data, "-o", path := Path(f"sheet.{request.param}"))
    return path


def fill(sheet, data, *flags, **columns):
    edit(sheet, setting(**columns))
    return run_json("import", sheet, data, *flags)


def first_row(data):
    row = exported(data)[0]
    return row["verdict"], row["note"]


def last_action(data):
    return json.loads(Path(next(Path().rglob("tester.verdicts.jsonl"))).read_text().splitlines()[-1])["id"]


NEWER = {
    "mark": (lambda data: mark(data, 1, NO), (NO, "early")),
    "note": (lambda data: mark(data, 1, YES, "--note", "late"), (YES, "late")),
    "clear": (lambda data: mark(data, 1, "clear"), (None, None)),
    "bad reference": (lambda data: mark(data, 1, "bad_reference"), ("bad_reference", "early")),
    "undo": (lambda data: run("undo", last_action(data), data), (None, None)),
    "resolve": (lambda data: mark(data, 1, NO, "--resolve", "--reviewer", "second"), (NO, None)),
    "import": (lambda data: run("import", write_csv("b.csv", ["id", "ok"], [1, "no"]), data), (NO, "early")),
}


@pytest.mark.parametrize("is_renamed", [False, True])
@pytest.mark.parametrize("newer", NEWER)
def test_a_cell_that_was_left_reverts_nothing_unless_forced(sheet, data, newer, is_renamed):
    act, expected = NEWER[newer]
    fill(sheet, data, verdict={0: YES}, note={0: "early"})
    act(data)
    if is_renamed:
        sheet = sheet.rename(sheet.with_stem("renamed"))
    report = fill(sheet, data, verdict={0: "Yes", 1: NO})
    assert (report["changes"], len(report["kept"]), first_row(data)) == ({NO: 1}, 1, expected)
    assert "pass --force" in run("import", sheet, data).stderr
    assert first_row(data) == expected
    run("import", sheet, data, "--force", "--resolve")
    assert first_row(data) == (YES, "early")
    again = run_json("import", sheet, data)
    assert (again["id"], again["kept"]) == (None, [])


def test_a_cell_that_is_changed_again_is_imported_even_back_to_an_earlier_value(sheet, data):
    for word, note in [(YES, "one"), (NO, "two"), (YES, "one"), ("clear", "two"), (NO, "one")]:
        assert fill(sheet, data, verdict={0: word}, note={0: note})["kept"] == []
        assert first_row(data)[0] == (None if word == "clear" else word)
        assert word == "clear" or first_row(data)[1] == note
    mark(data, 1, "unsure")
    fill(sheet, data, verdict={0: YES})
    assert first_row(data) == (YES, "one")


def test_a_cell_that_is_emptied_and_filled_in_again_has_changed(sheet, data):
    fill(sheet, data, verdict={0: YES})
    mark(data, 1, NO)
    fill(sheet, data, verdict={0: None})
    fill(sheet, data, verdict={0: YES})
    assert first_row(data) == (YES, None)


def test_a_new_note_does_not_bring_back_the_old_verdict_beside_it(sheet, data):
    fill(sheet, data, verdict={0: YES})
    mark(data, 1, NO)
    fill(sheet, data, note={0: "why"})
    run("import", sheet, data)
    assert first_row(data) == (NO, "why")


def test_a_clear_with_a_note_is_imported_once(sheet, data):
    mark(data, 1, YES)
    fill(sheet, data, verdict={0: "clear"}, note={0: "look again"})
    again = run_json("import", sheet, data)
    assert (again["id"], again["kept"], first_row(data)) == (None, [], (None, "look again"))


def test_a_cell_that_agreed_when_it_was_imported_reverts_nothing_later(sheet, data):
    mark(data, 1, YES)
    assert fill(sheet, data, verdict={0: YES})["id"] is None
    assert len(run_json("log", data)["events"]) == 1
    mark(data, 1, NO)
    run("import", sheet, data)
    assert first_row(data) == (NO, None)


def test_a_first_import_may_repeat_a_verdict_that_was_marked_and_changed(sheet, data):
    mark(data, 1, YES)
    mark(data, 1, NO)
    fill(sheet, data, "--dry-run", verdict={0: YES})
    assert run_json("import", sheet, data)["changes"] == {YES: 1}


def test_importing_straight_after_the_undo_is_a_redo_of_the_rows_not_judged_since(sheet, data):
    run("undo", fill(sheet, data, verdict={0: YES, 1: YES})["id"], data)
    mark(data, 2, NO)
    run("import", sheet, data)
    assert verdicts(data) == [YES, NO, None, None]


def test_the_order_and_the_times_of_the_log_s_lines_do_not_matter(sheet, data):
    for word in (YES, NO, "unsure"):
        fill(sheet, data, verdict={0: word})
    mark(data, 1, NO)
    log = next(Path().rglob("tester.verdicts.jsonl"))
    write_records(log, [json.loads(line) | {"at": ""} for line in reversed(log.read_text().splitlines())])
    assert run_json("import", sheet, data)["id"] is None
    assert fill(sheet, data, verdict={0: YES})["changes"] == {YES: 1}


def test_a_sheet_exported_with_a_verdict_can_change_it_and_change_it_back(export, data):
    mark(data, 1, YES, "--note", "early")
    path = export(data)
    fill(path, data, verdict={0: NO}, note={0: "late"})
    fill(path, data, verdict={0: YES}, note={0: "early"})
    assert first_row(data) == (YES, "early")
    fill(path, data, verdict={0: NO})
    mark(data, 1, YES)
    run("import", path, data)
    assert first_row(data) == (YES, "early")


def test_a_fresh_export_at_the_same_path_is_another_sheet(export, data):
    fill(export(data), data, verdict={0: YES})
    mark(data, 1, NO)
    fill(export(data), data, verdict={0: YES})
    assert first_row(data) == (YES, None)
    mark(data, 1, NO)
    path = export(data)
    mark(data, 1, YES)
    run("import", path, data)
    assert first_row(data) == (YES, None)


def test_an_older_copy_reverts_nothing(sheet, data):
    fill(sheet, data, verdict={0: YES})
    copy = Path(shutil.copy(sheet, sheet.with_stem("copy")))
    fill(sheet, data, verdict={0: NO})
    fill(copy, data, verdict={1: NO})
    assert verdicts(data) == [NO, NO, None, None]


def test_deleting_columns_between_imports_changes_nothing(data):
    run("export", data, "-o", path := Path("sheet.csv"))
    fill(path, data, verdict={0: YES})
    mark(data, 1, NO)
    write_csv(path, ["key", "verdict"], *([row["key"], YES] for row in exported(data)[:2]))
    run("import", path, data)
    assert verdicts(data) == [NO, YES, None, None]


@pytest.mark.parametrize(
    "cells",
    [{"verdict": {1: YES}}, {"note": {1: "why"}}, {"verdict": {1: "so-so"}}, {"label": {1: "model error"}}],
)
def test_exporting_over_what_is_not_imported_takes_force(sheet, data, cells):
    if "label" in cells and sheet.read_bytes().startswith(b"id"):
        cells = {"verdict": {1: NO}}
    edit(sheet, setting(**cells))
    before = sheet.read_bytes()
    for flags in ((), ("--format", "html"), ("--only", "passes")):
        refusal = run("export", data, "-o", sheet, *flags, code=2).stderr
        assert "not imported, in 1 row" in refusal
        assert "--force" in refusal
    with pytest.raises(stemreview.StemreviewError, match="force=True"):
        stemreview.load(data).export(sheet)
    assert sheet.read_bytes() == before
    assert stemreview.load(data).export(sheet, force=True) == 4
    edit(sheet, setting(**cells))
    run("export", data, "-o", sheet, "--force")
    assert run_json("import", sheet, data)["blank"] == 4


def test_an_untouched_or_imported_sheet_is_replaced_freely(sheet, data):
    fill(sheet, data, "--reviewer", "second", verdict={0: YES, 1: "r"}, note={0: "=fine", 1: "wrong key"})
    mark(data, 1, NO, "--reviewer", "second", "--note", "late")
    mark(data, 1, NO, "--note", "mine")
    run("export", data, "-o", sheet)
    mark(data, 1, "clear")
    run("export", data, "-o", sheet)
    fill(sheet, data, verdict={2: NO, 3: "clear"})
    write_records(data, [("a", "new"), ("c", "new"), ("e", "new"), ("g", "new")])
    run("export", data, "-o", sheet)
    assert run_json("import", sheet, data)["id"] is None


def test_a_sheet_of_other_data_is_replaced_only_while_untouched(export, data):
    other = write_records(Path("other.jsonl"), [("x", "y")])
    mark(other, 1, YES, "--annotations", "elsewhere")
    export(other, "--annotations", "elsewhere")
    export(data)
    edit(path := export(other), setting(verdict={0: NO}))
    run("export", data, "-o", path, code=2)


@pytest.mark.parametrize("column", ["verdict", "human", "second reader"])
def test_a_false_in_any_column_of_verdicts_is_kept_until_it_is_imported(data, column):
    run("export", data, "-o", path := Path("sheet.jsonl"))
    edit(path, setting(**{column: {3: False}}))
    run("export", data, "-o", path, code=2)
    run("import", path, data, "--verdict-key", column)
    run("export", data, "-o", path)


def test_a_verdict_on_a_second_worksheet_is_kept(data):
    run("export", data, "-o", path := Path("sheet.xlsx"))
    book = openpyxl.load_workbook(path)
    copy = book.copy_worksheet(book.active)
    copy.cell(2, [cell.value for cell in copy[1]].index("verdict") + 1, YES)
    book.save(path)
    assert "not imported, in 1 row" in run("export", data, "-o", path, code=2).stderr


def test_kept_columns_and_row_numbers_are_no_verdicts():
    rows = [{"reference": text, "prediction": "x", "is_hard": "yes"} for text in "ac"]
    export = ("export", write_records(Path("two.jsonl"), rows), "--keep", "is_hard", "-o", "sheet.csv")
    run(*export)
    lines = Path("sheet.csv").read_text(encoding="utf-8-sig").splitlines()
    Path("sheet.csv").write_text("".join(map("{},{}\n".format, ["", 0, 1], lines)))
    assert run(*export).stderr.endswith("Wrote 2 rows to sheet.csv\n")


def test_a_cell_changed_back_is_not_imported_yet(export, data):
    mark(data, 1, YES)
    fill(path := export(data), data, verdict={0: NO})
    edit(path, setting(verdict={0: YES}))
    run("export", data, "-o", path, code=2)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("sheet.jsonl", b'"verdict":null', b'"verdict":yes'),
        ("sheet.csv", b",,unreviewed", b',"yes,unreviewed'),
        ("sheet.csv", b",,unreviewed", b",\xb9\xef,unreviewed"),
    ],
)
def test_a_sheet_that_an_edit_has_damaged_is_kept(data, name, old, new):
    run("export", data, "-o", path := Path(name))
    before, _, after = path.read_bytes().rpartition(old)
    path.write_bytes(before + new + after)
    assert "--force" in run("export", data, "-o", path, code=2).stderr


def test_a_workbook_that_cannot_be_read_is_kept(data):
    run("export", data, "-o", path := Path("sheet.xlsx"))
    path.write_bytes(path.read_bytes()[:-200])
    assert "cannot be read" in run("export", data, "-o", path, code=2).stderr


@pytest.mark.parametrize("suffix", [*FORMATS, "html", "md"])
def test_empty_exports_reports_and_other_files_are_replaced_freely(data, suffix):
    path = Path(f"out.{suffix}")
    path.write_bytes(b"\xff\0 junk")
    for only in ("stale", "all", "all"):
        assert run("export", data, "-o", path, "--only", only).stderr.startswith("Wrote")
