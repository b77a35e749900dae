"""Judges' opinions in the exports and in `agreement`, and exports with opinions when they come back."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stemreview
from stemreview.export import FORMATS
from stemreview.readers import read_table
from tests.cli import sheets
from tests.cli.running import exported, mark, run, run_json, verdicts, write_csv
from tests.export.reviews import judge, of_pairs, opened, opine

pytestmark = pytest.mark.medium

REASON = "=同義 <b>\x1b"
SAID = [{"org-m": {"passed": passed, "reason": reason}} for passed, reason in
        ((True, REASON), (False, None), (None, "cut off"), (False, "too loose"))]  # fmt: skip
LONG = "example-lab-Heron-3.1-70B-Instruct-Quick-Q4-INT4-2025-01-01"
sheet_formats = pytest.mark.parametrize("suffix", sheets.FORMATS)


@pytest.fixture(autouse=True)
def review():
    """Rows 1 to 3 fail, and 4 and 5 pass. The judge was not asked about 5."""
    review = of_pairs(*({"id": n, "reference": "a", "prediction": text} for n, text in enumerate("bcdAa", 1)))
    opine(review, "org/m", (0, 1, True, REASON), (0, 2, False, ""), (0, 3, None, "cut off"))
    opine(review, "org/m", (0, 4, False, "too loose"))
    return review


def written(suffix, *flags):
    run("export", "data", "-o", f"out.{suffix}", *flags)
    return Path(f"out.{suffix}")


def opinions_in(path):
    if path.suffix == ".jsonl":
        return [json.loads(line)["opinions"] for line in path.read_bytes().splitlines()]
    return list(map(json.loads, read_table(path).columns["opinions"]))


def words(*args):
    return " ".join(run(*args).stdout.split())


@pytest.mark.parametrize("suffix", [*sheets.FORMATS, "arrow"])
def test_rows_carry_the_opinions_except_where_a_blind_review_hides_them(suffix, review):
    assert opinions_in(written(suffix)) == [*SAID, {}]
    judge(review, 0, 2, "unacceptable")
    assert opinions_in(written(suffix, "--blind", "--reviewer", "first")) == [{}, SAID[1], {}, {}, {}]
    assert opinions_in(written(suffix, "--blind", "--reviewer", "second")) == [{}] * 5


def test_the_api_sees_new_opinions(review):
    evaluation = stemreview.load("data")
    assert [row["opinions"] for row in evaluation.rows("disagrees")] == [SAID[0], SAID[3]]
    opine(review, "other", (0, 5, True, "equal"))
    assert list(evaluation.rows())[4]["opinions"] == {"other": {"passed": True, "reason": "equal"}}


@pytest.mark.parametrize(("stem", "name"), [("bem", "bem"), ("org-m", "org-m (--opinion)")])
def test_an_imported_opinion_has_a_name_of_its_own(stem, name):
    path = write_csv(f"{stem}.csv", ["id", "pass", "reason"], [1, "no", "differs"])
    [row, *_] = exported("data", "--opinion", path)
    assert row["opinions"] == {name: {"passed": False, "reason": "differs"}, **SAID[0]}
    found = run_json("agreement", "data", "--opinion", path)
    assert [opinion["name"] for opinion in found["opinions"]] == [name, "org-m"]
    assert found["opinion"] == found["opinions"][0]


def test_opinions_change_no_score_or_label(review):
    def everything():
        run("export", "data", "--format", "result", "-o", "results")
        rows = [{**row, "opinions": None} for row in exported("data")]
        return rows, run_json("score", "data"), Path("results/pairs_evaluation_result.json").read_bytes()

    judge(review, 0, 2, "acceptable")
    with_opinions = everything()
    Path("annotations/org-m.opinions.jsonl").unlink()
    assert everything() == with_opinions


def test_each_format_says_that_a_model_gave_them():
    book = openpyxl.load_workbook(written("xlsx"))
    notes = [
        book.properties.description,
        book.active["V1"].comment.text,
        pq.read_schema(written("parquet")).metadata[b"opinions"].decode(),
        pa.ipc.open_file(str(written("arrow"))).schema.metadata[b"opinions"].decode(),
        written("html").read_text("utf-8").replace("“", "").replace("”", ""),
        written("md").read_text("utf-8").replace("`", ""),
        *(run("export", "data", "-o", name).stderr for name in ("out.csv", "out.jsonl")),
        *(run("export", "data", "--format", name).stderr for name in ("csv", "jsonl")),
    ]
    for note in notes:
        assert "given by the model org/m, not by people. They are not verdicts" in note


def test_a_sheet_shows_chinese_as_it_is_and_cuts_a_reason_that_no_cell_holds(review):
    opine(review, "wordy", (0, 5, True, "長" * 40_000))
    assert "Cells cut" in run("export", "data", "-o", "out.xlsx").stderr
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")
    cells = read_table(Path("out.xlsx")).columns["opinions"]
    assert ("同義" in cells[0], len(cells[4])) == (True, 32_767)
    assert "同義" in written("csv").read_text("utf-8")


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("xlsx", "result")])
@pytest.mark.parametrize("only", ["all", "disagrees"])
def test_a_blind_export_is_the_same_whatever_the_judge_said(format, only, review):
    def blind():
        run("export", "data", "--blind", "--format", format, "--only", only, "-o", "out")
        # The report has the digest of the log.
        return [
            line for line in Path("out").read_bytes().splitlines() if not line.strip().startswith(b"<code>")
        ]

    before = blind()
    opine(review, "org/m", (0, 3, True, "after all"), (0, 5, False, "no"))
    assert blind() == before


def test_agreement_sets_the_judge_beside_the_scorer_on_the_same_rows(review):
    assert "The LLM judge org-m is untested: give verdicts" in words("agreement", "data")
    for item, verdict in ((1, "acceptable"), (2, "unacceptable"), (3, "acceptable"), (5, "acceptable")):
        judge(review, 0, item, verdict)
    sentence = (
        "The LLM judge org-m agrees with 2 of 2 verdicts (100.0%), and on the same rows the scorer "
        "agrees with 1 (50.0%)."
    )
    assert sentence in words("agreement", "data")
    assert sentence.replace("org-m", "`org-m`") in words("export", "data", "--format", "markdown")
    found = run_json("agreement", "data")
    ours, stored = found["scorers"]
    assert (stored["name"], stored["model"], found["opinion"]) == ("org-m", "org/m", None)
    counts = ours["confusion"], stored["confusion"], stored["ours"], found["opinions"][0]["overlap"]
    assert [list(count.values()) for count in counts] == [
        [1, 0, 2, 1],
        [1, 0, 0, 1],
        [0, 0, 1, 1],
        [0, 1, 1, 1],
    ]


def test_a_long_name_is_whole_and_fits_80_columns(review):
    judge(review, 0, 1, "acceptable")
    opine(review, LONG, (0, 1, True, ""))
    text = run("agreement", "data").stdout
    assert max(map(len, text.splitlines()[1:])) <= 80
    assert (text.count(LONG), "".join(text.split()).count(LONG)) == (1, 3)


@sheet_formats
def test_an_edited_sheet_is_guarded_and_imported_without_its_opinions(suffix):
    written(suffix)
    path = written(suffix)
    sheets.edit(path, sheets.setting(verdict={1: "acceptable"}))
    assert "not imported, in 1 row" in run("export", "data", "-o", path, code=2).stderr
    run("import", path, "data")
    assert [(row["verdict"], row["note"]) for row in exported("data", "--only", "fails")] == [
        (None, None), ("acceptable", None), (None, None)
    ]  # fmt: skip
    assert opinions_in(written(suffix)) == [*SAID, {}]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_opinions_are_not_imported_as_verdicts(suffix):
    path = written(suffix)
    key = "opinions.org-m.passed" if suffix == "jsonl" else "opinions"
    assert "never verdicts" in run("import", path, "data", "--verdict-key", key, code=2).stderr
    sheets.edit(path, lambda _, row: [row.pop(name) for name in ("verdict", "label")])
    assert "no column clearly holds verdicts" in run("import", path, "data", code=2).stderr
    assert verdicts("data") == [None] * 5


@sheet_formats
def test_an_export_is_neither_data_nor_an_opinion(suffix):
    path = written(suffix)
    assert "this is an export from stemreview" in run("score", path, code=2).stderr
    assert "no judge's column was added" in run("agreement", "data", "--opinion", path, code=2).stderr


def test_an_added_judge_is_not_mixed_with_the_exported_one():
    mark("data", 2, "acceptable")
    path = written("jsonl")
    sheets.edit(path, sheets.setting(mine=dict.fromkeys(range(5), "no")))
    assert exported("data", "--opinion", path)[0]["opinions"]["out"] == {"passed": False, "reason": None}
    key = "opinions.org-m.passed"
    assert exported("data", "--opinion", path, "--opinion-key", key)[0]["opinions"][key] == SAID[0]["org-m"]


@pytest.mark.parametrize(
    ("target", "kind"),
    [
        ("annotations/org-m.opinions.jsonl", "a log of opinions"),
        ("NEW.OPINIONS.JSONL", "a log of opinions"),
        ("linked.jsonl", "a log of opinions"),
        ("judge.md", "a judge's prompt"),
        ("annotations/org-m.prompt.md", "a judge's prompt"),
    ],
)
def test_logs_of_opinions_and_prompts_are_never_replaced(target, kind):
    Path("stemreview.toml").write_text('prompt = "judge.md"')
    for prompt in ("judge.md", "annotations/org-m.prompt.md"):
        Path(prompt).write_text("Be fair.")
    Path("linked.jsonl").hardlink_to("annotations/org-m.opinions.jsonl")
    assert f"is {kind}, which" in run("export", "data", "-o", target, "--force", code=2).stderr
    assert (Path("judge.md").read_text(), bool(opened("data").opinions)) == ("Be fair.", True)
