"""`import` with our own exports, edited as people and spreadsheets edit them."""

from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, verdicts, write_csv
from tests.cli.sheets import NO, YES, edit, setting
from tests.support import SAMPLE, write_records

pytestmark = pytest.mark.medium

AWKWARD = [
    "=3+4",
    "'-1",
    '一,"二"\r\n三\u2028',
    " 0042\n",
    "",
    None,
    "\x1b[0m\0",
    "\ud83d",
    "長" * 40_000,
    '["a"]',
]


@pytest.fixture(params=["jsonl", "csv", "xlsx"])
def export(request):
    def write(*args):
        path = Path(f"export.{request.param}")
        run("export", *args, "-o", path)
        return path

    return write


@pytest.fixture
def data():
    return write_records(Path("results/one.jsonl"), [("a", "b"), ("c", "d"), ("e", "f"), ("g", "g")])


@pytest.mark.parametrize("keyed", [True, False])
def test_awkward_texts_come_back(export, keyed):
    texts = AWKWARD if keyed else AWKWARD[:6]
    rows = [{"id": f"-{n}", "reference": text or "x", "prediction": text} for n, text in enumerate(texts)]
    data = write_records(Path("one.jsonl"), rows)
    path = export(data)
    edit(path, lambda _, row: row.update(verdict="m", key=row["key"] if keyed else None))
    assert run_json("import", path, data)["skipped"] == []
    assert verdicts(data) == [NO] * len(texts)


@pytest.mark.parametrize("reviewer", ["first", "second", "third"])
def test_an_unedited_export_writes_nothing(export, data, reviewer):
    mark(data, 1, YES, "--reviewer", "first", "--note", "-fine\r\nreally")
    mark(data, 2, YES, "--reviewer", "first", "--note", "close")
    mark(data, 2, NO, "--reviewer", "second", "--note", "far")
    mark(data, 3, "bad_reference", "--reviewer", "second")
    mark(data, 4, "unsure", "--reviewer", "first")
    mark(data, 4, NO, "--reviewer", "second")
    report = run_json("import", export(data), data, "--reviewer", reviewer)
    assert (report["id"], report["unchanged"], report["skipped"]) == (None, 4, [])


def test_an_old_export_reverts_nothing(export, data):
    mark(data, 1, YES, "--note", "early")
    mark(data, 2, YES)
    path = export(data)
    mark(data, 1, NO, "--note", "late")
    mark(data, 2, "clear")
    edit(path, setting(verdict={2: "unsure"}))
    assert run_json("import", path, data)["changes"] == {"unsure": 1}
    assert [(row["verdict"], row["note"]) for row in exported(data)[:2]] == [(NO, "late"), (None, None)]


def test_edits_change_verdicts_and_notes_but_an_emptied_cell_does_not(export, data):
    mark(data, 1, NO)
    for item in (1, 2, 3):
        mark(data, item, YES, "--note", "kept")
    path = export(data)
    edit(path, setting(verdict={0: NO, 2: None}, note={1: "新的", 2: None}))
    run("import", path, data)
    found = [(row["verdict"], row["note"]) for row in exported(data)]
    assert found == [(NO, "kept"), (YES, "新的"), (YES, "kept"), (None, None)]


def test_a_blind_export_brings_back_a_second_reviewer_who_agrees(export, data):
    mark(data, 1, YES, "--reviewer", "first")
    path = export(data, "--blind", "--reviewer", "second")
    edit(path, setting(verdict={0: YES}))
    run("import", path, data, "--reviewer", "second")
    assert exported(data)[0]["reviewers"] == ["first", "second"]


def test_logs_that_lack_a_verdict_take_it_back_only_from_its_own_reviewer(export, data):
    mark(data, 1, YES, "--note", "-fine")
    path, fresh = export(data), (data, "--annotations", "fresh")
    assert "is by tester" in run("import", path, *fresh, "--reviewer", "second").stderr
    assert verdicts(*fresh) == [None] * 4
    run("import", path, *fresh)
    assert exported(*fresh) == exported(data)


def test_edited_or_outdated_texts_do_not_join(export, data):
    path = export(data)
    edit(path, setting(verdict=dict.fromkeys(range(4), "a"), prediction={0: "a"}, references={1: '["d"]'}))
    write_records(data, [("a", "b"), ("c", "d"), ("e", "rerun"), ("g", "g")])
    assert [row["reason"] for row in run_json("import", path, data)["skipped"]] == [
        "the prediction is not the data's",
        "the references are not the data's",
        "the item's text has changed since the export",
    ]
    assert verdicts(data) == [None, None, None, YES]


def test_cells_that_a_spreadsheet_has_retyped_still_join(export):
    rows = [
        {"id": f"00{n}", "reference": "x", "prediction": p} for n, p in enumerate(["0042", "3-4", "0042"])
    ]
    data = write_records(Path("one.jsonl"), rows)
    path = export(data)
    retyped = {0: 42, 1: "4-Mar", 2: 43}
    edit(path, lambda n, row: row.update(item=n, prediction=retyped[n], verdict=False))
    run("import", path, data)
    assert verdicts(data) == [NO, NO, None]


def test_twin_rows_need_one_edit_and_may_not_contradict(export, data):
    Path("results/two.jsonl").write_bytes(data.read_bytes())
    mark("results", 1, YES, "--contestant", "one")
    path = export("results")
    edit(path, setting(verdict={4: NO, 1: YES, 5: NO}))
    assert len(run_json("import", path, "results")["skipped"]) == 2
    assert verdicts("results") == [NO, None, None, None] * 2


def test_rows_of_other_fields_import_after_the_file_is_renamed(export):
    data = Path("before.json")
    data.write_bytes(next(SAMPLE.glob("1_*.json")).read_bytes())
    path = export(data, "--field", "all")
    edit(path, setting(verdict={2: NO}))
    data = data.rename("after.json")
    run("import", path, data)
    assert verdicts(data, "--field", "B")[:2] == [NO, None]


def test_an_edited_label_is_pointed_out_and_can_be_used(export, data):
    mark(data, 2, YES, "--reviewer", "first")
    path = export(data)
    edit(path, setting(label={0: "model error"}))
    assert "--verdict-key label" in run("import", path, data).stderr
    assert run_json("import", path, data, "--verdict-key", "label")["changes"] == {NO: 1}


def test_the_key_and_the_verdict_are_enough(data):
    run("import", write_csv("t.csv", ["key", "verdict"], [exported(data)[1]["key"], "no"]), data)
    assert verdicts(data) == [None, NO, None, None]


def test_the_data_s_encoding_is_not_forced_on_its_export(export):
    data = (Path("one.csv"), "--encoding", "big5")
    data[0].write_text("id,reference,prediction\n1,首都位於臺北市,首都位於台北市\n", encoding="big5")
    path = export(*data)
    if path.suffix == ".jsonl":
        path.write_bytes(path.read_bytes().replace(b'"verdict":null', '"verdict":"對"'.encode()))
    else:
        edit(path, setting(verdict={0: "對"}))
    run("import", path, *data)
    assert verdicts(*data) == [YES]
