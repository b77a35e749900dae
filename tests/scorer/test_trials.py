import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.scorer import BATCH_ROWS, Pipeline, Row, Trials
from tests.scorer import oracle
from tests.scorer.strategies import pipelines, rows, texts


@pytest.mark.medium
@given(st.lists(rows(), max_size=8), st.lists(pipelines, min_size=1, max_size=4))
def test_trials_agree_with_the_plain_definition(some_rows, some_pipelines):
    trials = Trials(some_rows)
    for pipeline in some_pipelines:
        expected = [oracle.passes(pipeline, row) for row in some_rows]
        assert list(trials.passed(pipeline.running, pipeline.rule)) == expected
        assert list(trials.estimate(pipeline.running, pipeline.rule)) == expected


def test_an_estimate_reads_the_ends_the_extracted_answer_and_a_plain_mention():
    filler = " and so on" * 500
    responses = [
        "Cat" + filler,
        filler + " Cat",
        f"{filler} Cat{filler}",
        f"{filler}\\boxed{{Cat}}{filler}",
        filler,
    ]
    trials = Trials([Row(("cat",), response) for response in responses])
    for pipeline in (
        *(Pipeline(match=rule) for rule in ("prefix", "suffix", "contains")),
        Pipeline().toggled("boxed"),
    ):
        passed = trials.passed(pipeline.running, pipeline.rule)
        assert any(passed)
        assert trials.estimate(pipeline.running, pipeline.rule) == passed


def test_rows_keep_their_place_across_batches():
    expected = [place % 7 == 0 for place in range(2 * BATCH_ROWS + 3)]
    trials = Trials([Row(("a",), "A" if passes else "b") for passes in expected])
    assert list(trials.passed(Pipeline().running, Pipeline().rule)) == expected


@given(
    st.lists(
        st.tuples(texts, texts, st.sampled_from([" ", " .", " x", "x", " Σ"]), texts), min_size=1, max_size=3
    ),
    st.lists(st.sampled_from(["nfkc", "lower", "punct", "space", "trim"]), unique=True).map(tuple),
    st.sampled_from(["exact", "prefix", "suffix"]),
)
def test_long_predictions_get_the_outcome_of_their_whole_text(parts, stages, rule):
    pipeline = Pipeline(stages, rule)
    some_rows = [
        Row((start, end, start + end, other), start + filler * 1100 + end)
        for start, end, filler, other in parts
    ]
    expected = [oracle.passes(pipeline, row) for row in some_rows]
    assert list(Trials(some_rows).passed(pipeline.running, pipeline.rule)) == expected
