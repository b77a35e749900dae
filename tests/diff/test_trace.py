import pytest
from hypothesis import given

from stemreview.diff.trace import trace
from stemreview.scorer.custom import RegexStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from tests.diff.diff_rows import CUSTOM, pipelines, rows


def traced(text, *stages, custom=CUSTOM):
    pipeline, row = Pipeline(stages, custom=custom), Row((text,), text)
    return trace(pipeline, row, pipeline.compare(row), "prediction")


@pytest.mark.parametrize(
    ("text", "stages", "span", "source"),
    [
        ("５㎏米", ("nfkc",), (2, 3), "㎏"),
        ("İİ甲", ("lower",), (4, 5), "甲"),
        ("ｶﾞｽ", ("nfkc",), (0, 1), "ｶﾞ"),
        ("，a, b。", ("punct", "space"), (0, 2), "a, b"),
        ("the theatre", ("articles", "collapse"), (0, 4), "thea"),
        ("to United States", ("short", "lower"), (4, 5), "United States"),
        ("a, b", ("punct",), (1, 1), ""),
    ],
)
def test_a_normalized_span_leads_back_to_its_raw_text(text, stages, span, source):
    found = traced(text, *stages)
    assert "".join(found.raw[found.touching(*span)]) == source


def test_a_span_holds_the_dropped_units_at_its_edges_and_no_partial_unit():
    found = traced("（a）㎏", "nfkc", "punct")
    assert "".join(found.raw[found.within(0, 2)]) == "（a）"


def test_text_that_a_stage_adds_belongs_to_a_neighbour():
    found = traced("b", "wrap", custom=(RegexStage("wrap", r"\A|\Z", "!"),))
    assert (found.raw, found.normalized) == (["b"], ["!b!"])


def test_a_long_text_rewritten_in_too_many_places_is_coarse_but_whole():
    text = "see the cat " * 8000
    found = traced(text, "articles")
    assert found.coarse
    assert ("".join(found.raw), "".join(found.normalized)) == (text, text.replace("the", " "))


@given(pipelines, rows)
def test_units_join_to_the_raw_and_the_normalized_text(pipeline, row):
    compared = pipeline.compare(row)
    reference, prediction = (trace(pipeline, row, compared, side) for side in ("reference", "prediction"))
    assert ("".join(reference.raw), "".join(prediction.raw)) == (compared.reference, row.prediction)
    assert "".join(reference.normalized) == compared.normal_reference
    assert "".join(prediction.normalized) == compared.normal_prediction
