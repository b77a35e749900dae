"""Whatever reviewers do, every figure agrees with the rows, and a forecast with what follows."""

import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.analysis.repeats import answers_of
from stemreview.project import Request
from stemreview.review import Forecast, Review, Ruling, describe_shifts
from stemreview.review.tally import labels_of
from stemreview.store import Verdict
from tests.store.reviews import BAD, at, opened
from tests.support import dataset, write_records

DATA = dataset(["a", ("a", "b")], one=["a", "c"], two=["B", "c"], three=["c", "b"])
ACTIONS = st.tuples(
    st.sampled_from(["first", "second"]),
    st.builds(at, st.integers(0, 1), st.integers(0, 2)),
    st.sampled_from([*Verdict, BAD, None]),
    st.lists(st.sampled_from("abc"), unique=True).map(tuple),
)


def review_of(data, folder, reviewer="first"):
    path = write_records(Path(folder) / "run.jsonl", [("a", "a")])
    workspace = opened(path, annotations=Path(folder) / "annotations", reviewer=reviewer).workspace
    return Review(Request((path,)), workspace, data)


def tallies(results):
    return [results.tally(number) for number in results.numbers]


@pytest.mark.medium
@given(st.lists(ACTIONS, max_size=6))
def test_totals_rows_and_forecasts_agree(actions):
    with tempfile.TemporaryDirectory() as folder:
        reviews = {name: review_of(DATA, folder, name) for name in ("first", "second")}
        for name, row, verdict, texts in actions:
            review, corrected = reviews[name], texts if verdict is BAD else None
            review.refresh()
            before, forecast = tallies(review.results), Forecast(review.results, name, verdict, corrected)
            forecast.add([row] if verdict else [])
            sentences = forecast.sentences()
            review.judge([Ruling(row, verdict, corrected=corrected)])
            assert not verdict or sentences == describe_shifts(
                review.results, before, tallies(review.results)
            )
        reviews["first"].refresh()
        results = reviews["first"].results
        assert tallies(results) == tallies(review_of(DATA, folder).results)
    for number, tally in enumerate(tallies(results)):
        right = [results.is_right(row, adjudicated=True) for row in results.positions(number)]
        answers = answers_of(results, number, adjudicated=True)
        assert (tally.correct, tally.adjudicated_total) == (right.count(True), 2 - right.count(None))
        assert tally.open == sum(map(results.is_open, results.positions(number)))
        assert tally.correct == len(answers.answered - answers.wrong - answers.bad_reference)
    rows = [row for number in results.numbers for row in results.positions(number)]
    patterns = sum(map(results.patterns, results.numbers), Counter())
    assert +labels_of(patterns) == Counter(map(results.label, rows))
    confusion = results.confusion()
    assert (confusion.total, confusion.errors) == (len(results.judged()), len(results.contradictions()))


def test_samples_with_ids_of_their_own_are_corrected_and_cleared_together(tmp_path):
    [run] = dataset(["3", "3", "3"], run=["4", "4", "4"]).contestants
    review = review_of(replace(DATA, contestants=(replace(run, sample_of=("x", "y", "x")),)), tmp_path)
    review.judge([Ruling(at(0), BAD, corrected=("4",))])
    assert [review.results.is_right(at(item), adjudicated=True) for item in range(3)] == [True, False, True]
    review.judge([Ruling(at(2), None)])
    assert review.results.tally(0).correct == 0
