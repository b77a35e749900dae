"""One annotations folder that holds the verdicts on several sets of data."""

import json
import shutil
from pathlib import Path

import pytest

from stemreview.review import Ruling
from tests.cli.running import mark, run, run_json
from tests.store.reviews import BAD, LOG, NO, YES, at, judge, logged, marks, opened
from tests.support import write_records


def quiz(path, references, predictions, topic=None):
    rows = [
        {"id": n, "reference": reference, "prediction": prediction, "question": topic and f"{topic} {n}?"}
        for n, (reference, prediction) in enumerate(zip(references, predictions, strict=True), 1)
    ]
    return write_records(Path(path), [{name: text for name, text in row.items() if text} for row in rows])


def judge_all(path, verdict=NO):
    review = opened(path)
    review.judge([Ruling(row, verdict) for row in review.results.positions(0)])


def as_released():
    """The first release wrote neither the response nor the file."""
    events = logged()
    for subject in (subject for event in events for subject in event["subjects"]):
        del subject["response"], subject["file"]
    LOG.write_text("".join(json.dumps(event) + "\n" for event in events))


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("topics", [(None, None), ("birds", "rivers")])
@pytest.mark.parametrize("other", ["other.jsonl", "other/results.jsonl"])
@pytest.mark.parametrize("verdict", [NO, BAD])
def test_equal_ids_and_letters_make_no_verdict_stale(other, topics, is_released, verdict):
    judge_all(quiz(other, "ABCDA", "BCDAB", topics[0]), verdict)
    if is_released:
        as_released()
    # With no questions, an equal id and letter would be the very key of a bad reference.
    references = "BCBBD" if verdict is BAD and not topics[0] else "ACBBD"
    review = opened(quiz("this/results.jsonl", references, "CCADB", topics[1]))
    assert (set(marks(review)), review.warnings) == ({"none"}, [])


def test_released_bad_references_go_stale_once_they_are_mended():
    judge_all(quiz("run.jsonl", "ABC", "DDA"), BAD)
    as_released()
    assert marks(opened(quiz("run.jsonl", "DDA", "DDA"))) == ["stale"] * 3


@pytest.mark.parametrize("topic", [None, "birds"])
def test_one_verdict_on_a_file_of_the_same_name_is_not_stale(topic):
    judge(opened(quiz("other/results.jsonl", "AB", "BC", topic)), 0, NO)
    review = opened(quiz("this/results.jsonl", "AC", "BD" if topic else "CD", topic and "rivers"))
    assert (marks(review), review.warnings) == (["none", "none"], [])


@pytest.mark.parametrize("ids", [{"id": 1}, {"id": "birds-1"}, {}])
def test_a_released_verdict_that_shares_only_the_file_s_name_is_no_cause_for_a_warning(ids):
    other = write_records(Path("other/results.jsonl"), [{**ids, "reference": "wren", "prediction": "tit"}])
    judge_all(other)
    as_released()
    review = opened(quiz("this/results.jsonl", ["Nile"], ["Congo"]))
    assert (marks(review), review.warnings) == (["none"], [])


def test_a_released_verdict_whose_row_is_gone_is_still_counted_in_a_warning():
    judge_all(quiz("run.jsonl", "AB", "BC"))
    as_released()
    assert "match no loaded row: 1" in opened(quiz("run.jsonl", "A", "B")).warnings[0]


def test_verdicts_on_another_run_of_the_same_items_are_no_cause_for_a_warning():
    judge_all(quiz("large.jsonl", "ABCDA", "BCDAB", "birds"))
    review = opened(quiz("small.jsonl", "ABCD", "BAAB", "birds"))
    assert (marks(review), review.warnings) == (["unacceptable", "none", "none", "none"], [])


@pytest.mark.parametrize(("references", "predictions"), [("BCD", "DDA"), ("ABC", "CAB")])
def test_letters_go_stale_in_the_file_that_was_judged(references, predictions):
    judge_all(quiz("run.jsonl", "ABC", "DDA"))
    assert marks(opened(quiz("run.jsonl", references, predictions))) == ["stale"] * 3


def test_many_equal_letters_show_the_same_items_under_a_new_name():
    judge_all(quiz("old.jsonl", "ABCD" * 3, "BCDA" * 3, "birds"))
    assert marks(opened(quiz("new.jsonl", "ABCD" * 3, "BCDA" * 3, "Birds"))) == ["stale"] * 12


def test_a_lost_row_is_noticed_after_a_rename_too():
    judge_all(quiz("old.jsonl", "ABC", "BCD", "birds"))
    [warning] = opened(quiz("new.jsonl", "AB", "BC", "birds")).warnings
    assert "match no loaded row: 1" in warning


def test_a_file_that_is_used_for_other_data_keeps_the_new_verdicts_apart():
    judge_all(quiz("run.jsonl", "ABCDA", "BCDAB", "birds"))
    judge(opened(quiz("run.jsonl", "BCDAB", "CDABC", "rivers")), 0, YES)
    review = opened(quiz("run.jsonl", "BCDAB", "DDABC", "rivers"))
    assert (marks(review), len(review.warnings)) == (["stale", *["none"] * 4], 1)


def test_a_clone_knows_its_files(monkeypatch):
    judge_all(quiz("data/run.jsonl", "ABC", "DDA"))
    for folder in ("data", "annotations"):
        shutil.copytree(folder, Path("clone", folder))
    monkeypatch.chdir("clone")
    assert opened(quiz("data/run.jsonl", "ABC", "CDA")).marks.standing(at(0)).stale


def test_other_verdicts_and_their_authors_are_in_the_log_and_in_no_report():
    this, other = quiz("this.jsonl", "ABC", "BCD", "birds"), quiz("other.jsonl", "ABD", "BCA", "rivers")
    mark(this, 1, YES)
    mark(other, 1, NO, "--reviewer", "outsider")
    mark(other, 2, NO)
    for name in ("report.html", "report.md"):
        assert "Warning" not in run("export", this, "-o", name).stderr
        assert "outsider" not in Path(name).read_text(encoding="utf-8")
    assert "tester.verdicts.jsonl" in Path("report.html").read_text(encoding="utf-8")
    assert run_json("agreement", this)["reviewers"] == ["tester"]
    events = run_json("log", this)["events"]
    assert sorted((event["reviewer"], event["other_data"]) for event in events) == [
        ("outsider", True),
        ("tester", False),
        ("tester", True),
    ]
    assert run("log", this).stdout.count("(other data)") == 2
