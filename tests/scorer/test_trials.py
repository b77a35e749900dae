from hypothesis import given
from hypothesis import strategies as st

from stemreview.review.masks import indexes
from stemreview.review.outcomes import BLOCK
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.trials import Trials
from tests.scorer.strategies import pipelines, texts


@st.composite
def rows(draw):
    references = draw(st.lists(texts, max_size=3).map(tuple))
    labels = st.sampled_from(["", "1.", "text:", "1.text:"])
    near = st.builds(str.__add__, labels, st.sampled_from(references or ("",)))
    prediction = draw(st.one_of(near, texts, st.none()))
    return Row(references, prediction, item="1", unparsed=draw(st.integers(0, 9)) == 9)


@given(st.lists(rows(), max_size=8), st.lists(pipelines, min_size=1, max_size=4))
def test_trials_agree_with_the_plain_definition(some_rows, some_pipelines):
    trials = Trials(some_rows, lambda: None)
    for pipeline in some_pipelines:
        expected = [place for place, row in enumerate(some_rows) if pipeline.passes(row)]
        assert indexes(trials.passing(pipeline.running, pipeline.match)) == expected


def test_rows_keep_their_place_across_batches():
    many = [Row(("a",), "A" if place % 7 == 0 else "b") for place in range(2 * BLOCK + 3)]
    passing = Trials(many, lambda: None).passing(Pipeline().running, "exact")
    assert indexes(passing) == list(range(0, len(many), 7))
