"""Verdicts through the facade: labels, the adjudicated score, and what one process sees of another."""

import random
import shutil
from pathlib import Path

import pytest

from stemreview.errors import StemreviewError
from stemreview.review.forecast import Forecast, describe_shifts
from stemreview.review.review import Ruling
from stemreview.review.tally import Confusion
from stemreview.scorer import StageError
from tests.store.reviews import (
    ANNOTATIONS,
    BAD,
    LOG,
    NO,
    UNSURE,
    YES,
    adjudicated,
    at,
    judge,
    logged,
    marks,
    opened,
)
from tests.support import write_records

FAILING, PASSING, SHARED = 0, 1, 2


@pytest.fixture(autouse=True)
def _data():
    write_records(Path("data/a.jsonl"), [("cat", "dog"), ("cow", "Cow"), ("hen", "fox")])
    write_records(Path("data/b.jsonl"), [("cat", "cat"), ("cow", "ox"), ("hen", "fox")])


@pytest.fixture
def review():
    return opened("data")


@pytest.fixture
def other():
    return opened("data", reviewer="second")


@pytest.mark.parametrize(
    ("row", "verdict", "label", "score"),
    [
        (FAILING, None, "unreviewed", (3, 1, 2)),
        (FAILING, YES, "algorithm_error", (3, 2, 1)),
        (FAILING, NO, "model_error", (3, 1, 1)),
        (FAILING, UNSURE, "unsure", (3, 1, 2)),
        (FAILING, BAD, "bad_reference", (2, 1, 1)),
        (PASSING, YES, "confirmed_pass", (3, 1, 2)),
        (PASSING, NO, "false_pass", (3, 0, 2)),
        (PASSING, UNSURE, "unsure", (3, 1, 2)),
        (PASSING, BAD, "bad_reference", (2, 0, 2)),
    ],
)
def test_labels_and_the_adjudicated_score(review, row, verdict, label, score):
    review.results.finish()
    judge(review, row, verdict)
    for opened_review in (review, opened("data")):
        assert (opened_review.results.label(at(row)), adjudicated(opened_review)) == (label, score)
        assert (opened_review.results.tally(0).total, opened_review.results.tally(0).passed) == (3, 1)


def test_a_toggle_changes_the_label_and_not_the_verdict(review):
    judge(review, PASSING, YES)
    review.set_pipeline(review.pipeline.toggled("lower"))
    assert (review.results.label(at(PASSING)), adjudicated(review)) == ("algorithm_error", (3, 1, 2))


def test_one_verdict_covers_an_identical_output_and_tests_the_scorer_once(review):
    review.judge([Ruling(at(SHARED, number), YES) for number in (0, 1)], "bulk")
    assert marks(review, 0) == marks(review, 1) == ["none", "none", "acceptable"]
    assert len(logged()[0]["subjects"]) == 1
    assert review.results.finish().confusion() == Confusion(false_fail=1)


def test_a_bad_reference_is_for_every_contestant_and_wins(review, other):
    judge(review, FAILING, YES)
    judge(other, FAILING, BAD)
    judge(review, FAILING, NO)
    assert marks(review, 0) == marks(review, 1) == ["bad_reference", "none", "none"]
    assert adjudicated(review, 1) == (2, 0, 2)
    assert review.results.confusion().total == 0


@pytest.mark.parametrize("verdict", [YES, NO, UNSURE, None])
@pytest.mark.parametrize("only_changes", [False, True])
def test_any_other_verdict_withdraws_a_bad_reference_in_the_same_event(review, verdict, only_changes):
    judge(review, FAILING, NO)
    judge(review, at(FAILING, 1), BAD, "a typo")
    event = judge(review, FAILING, verdict, only_changes=only_changes)
    assert (marks(review, 0)[0], marks(review, 1)[0]) == (verdict or "none", "none")
    assert [event["verdict"] for event in logged()] == [NO, BAD, verdict]
    assert review.marks.standing(at(FAILING)).note == ""
    review.undo(event.id)
    assert marks(review, 0)[0] == marks(review, 1)[0] == "bad_reference"


@pytest.mark.parametrize("row", [FAILING, PASSING])
def test_a_conflict_decides_nothing_until_it_is_resolved(review, other, row):
    judge(review, row, YES)
    judge(other, row, NO)
    assert (marks(other)[row], adjudicated(other)) == ("conflict", (3, 1, 2))
    resolution = judge(review, row, YES, resolve=True)
    assert (resolution.op, marks(review)[row]) == ("resolve", "acceptable")
    review.undo(resolution.id)
    assert marks(review)[row] == "conflict"


def test_a_verdict_given_after_a_resolution_conflicts_again(review, other):
    judge(other, FAILING, NO)
    judge(review, FAILING, YES, resolve=True)
    judge(other, FAILING, NO)
    assert marks(other)[0] == "conflict"


def test_unsure_yields_and_a_clear_takes_back_only_ones_own(review, other):
    judge(review, FAILING, NO)
    judge(other, FAILING, UNSURE)
    assert marks(other)[0] == "unacceptable"
    judge(review, FAILING, None)
    assert marks(review)[0] == "unsure"
    assert judge(review, FAILING, None) is None


def test_a_note_stays_through_verdicts_and_goes_with_a_clear(review):
    notes = []
    for verdict, note in [(None, "備註"), (NO, None), (YES, None), (YES, ""), (YES, "again"), (None, None)]:
        judge(review, FAILING, verdict, note)
        notes.append(opened("data").marks.standing(at(FAILING)).note)
    assert notes == ["備註", "備註", "備註", "", "again", ""]


def test_several_notes_carry_their_reviewers_names(review, other):
    judge(review, FAILING, NO, "wrong animal")
    judge(other, FAILING, NO, "agreed")
    assert other.marks.standing(at(FAILING)).note == "second: agreed\ntester: wrong animal"


def test_changing_one_row_of_a_bulk_verdict_leaves_the_others(review):
    bulk = review.judge([Ruling(at(row), NO) for row in range(3)], "bulk")
    judge(review, PASSING, YES)
    assert marks(review) == ["unacceptable", "acceptable", "unacceptable"]
    review.undo(bulk.id)
    assert marks(review) == ["none", "acceptable", "none"]


def test_what_cannot_be_undone_is_refused(review, other):
    theirs, own = judge(other, FAILING, NO), judge(review, PASSING, NO)
    undo = review.undo(own.id[:8])
    refusals = {theirs.id: "is by 'second'", own.id: "undone already", undo.id: "cannot be undone"}
    for name, message in {**refusals, "zz": "No action", "": "No action"}.items():
        with pytest.raises(StemreviewError, match=message):
            review.undo(name)
    assert len(logged()) == 2


def test_a_second_window_replaces_the_first_ones_verdict_without_conflict(review):
    judge(opened("data"), FAILING, YES)
    judge(review, FAILING, NO)
    assert marks(opened("data"))[0] == "unacceptable"


def test_the_marks_follow_a_log_that_is_removed(review):
    judge(review, FAILING, YES)
    shutil.rmtree(ANNOTATIONS)
    assert review.refresh()
    assert adjudicated(review) == (3, 1, 2)


def test_the_marks_follow_a_line_that_is_edited(review):
    judge(review, FAILING, YES)
    LOG.write_bytes(LOG.read_bytes().replace(b'"acceptable"', b'"unacceptable"'))
    review.refresh()
    assert marks(review) == marks(opened("data"))


def test_the_folder_stays_put_when_the_current_one_changes(review, tmp_path, monkeypatch):
    monkeypatch.chdir("data")
    judge(review, FAILING, YES)
    assert review.save_pipeline() == tmp_path / "data" / "stemreview.toml"
    assert len(logged(tmp_path / LOG)) == 1


def test_under_all_fields_an_item_is_correct_when_all_its_rows_are():
    reference = {"stem": "q", "A": "x", "B": "y"}
    answers = [reference, reference | {"A": "?", "B": "?"}]
    records = [{"id": n, "reference": reference, "prediction": answer} for n, answer in enumerate(answers)]
    review = opened(write_records(Path("exam.jsonl"), records), field="all")
    assert adjudicated(review) == (2, 1, 1)
    for item, field, verdict, score in [
        (1, "A", YES, (2, 1, 1)),
        (1, "B", YES, (2, 2, 0)),
        (1, "A", NO, (2, 1, 0)),
        (0, "stem", NO, (2, 0, 0)),
        (1, "B", BAD, (1, 0, 0)),
    ]:
        judge(review, at(item, field=field), verdict)
        assert adjudicated(review) == score
    review.set_field("A")
    assert adjudicated(review) == (2, 1, 0)


def everything(review):
    results = review.results.finish()
    rows = [position for number in results.numbers for position in results.positions(number)]
    return (
        [(review.marks.mark(row), review.marks.standing(row)) for row in rows],
        {key: review.marks.rows(key) for key in review.marks.ledger.keys},
        [results.tally(number) for number in results.numbers],
        results.confusion(),
        review.warnings,
    )


@pytest.mark.medium
@pytest.mark.parametrize("seed", range(12))
def test_a_review_that_follows_the_log_equals_one_opened_afresh(seed):
    """One of the writers has other data, so that verdicts go stale and unmatched too."""
    rng = random.Random(seed)
    write_records(Path("older/a.jsonl"), [("cat", "pup"), ("calf", "Cow"), ("owl", "bat")])
    shutil.copy("data/b.jsonl", "older")
    writers = [opened("data"), opened("data", reviewer="second"), opened("older")]
    done = []
    for _ in range(25):
        writer = rng.choice(writers)
        if done and rng.random() < 0.25:
            writer, event = done.pop(rng.randrange(len(done)))
            writer.undo(event.id)
        else:
            verdict, note = rng.choice([YES, NO, UNSURE, BAD, None]), rng.choice([None, None, "x", "y"])
            rows = [at(rng.randrange(3), rng.randrange(2)) for _ in range(rng.randint(1, 3))]
            event = writer.judge([Ruling(row, verdict, note) for row in rows], resolve=rng.random() < 0.2)
            done += [(writer, event)] if event else []
        writers[0].refresh()
        assert everything(writers[0]) == everything(opened("data"))


@pytest.mark.parametrize(
    ("before", "verdict"),
    [
        *((NO, verdict) for verdict in (YES, NO, UNSURE, BAD)),
        (BAD, YES),
    ],
)
def test_a_forecast_is_what_the_verdict_then_does(review, other, before, verdict):
    judge(other, SHARED, NO)
    judge(review, FAILING, before)
    rows = [at(FAILING), at(SHARED)]
    forecast = Forecast(review.results.finish(), review.reviewer, verdict)
    forecast.add(rows)
    was, foretold = [review.results.tally(number) for number in (0, 1)], forecast.sentences()
    review.judge([Ruling(row, verdict) for row in rows], "bulk")
    assert foretold == describe_shifts(
        review.results, was, [review.results.tally(number) for number in (0, 1)]
    )


def test_a_stage_that_failed_is_off_in_every_pipeline_and_is_not_tried_again():
    Path("stemreview.toml").write_text('stages = ["mine", "lower"]\n[stage.mine]\npattern = "x"\n')
    review = opened(write_records(Path("run.jsonl"), [("a", "ax")]))
    review.disable_stage(StageError("mine", "it timed out", "Rewrite it."))
    assert review.pipeline.stages == review.saved.stages == ("lower",)
    assert "mine" not in review.pipeline.toggled("lower").usable
    assert (review.origin, review.results.tally(0).passed) == ("saved without mine", 0)
    assert review.warnings == [
        "Turned off mine. The stage 'mine' failed on a text: it timed out. Rewrite it."
    ]
