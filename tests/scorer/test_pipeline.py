import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.errors import StemreviewError
from stemreview.scorer.batch import Comparison
from stemreview.scorer.custom import RegexStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.stage import Step
from tests.scorer import oracle
from tests.scorer.strategies import pipelines, rows
from tests.support import CASES, case

CUT = RegexStage("cut", r"\t.*", side="reference")


def case_row(example):
    repeat = example.get("repeat", 1)
    return Row((example["reference"] * repeat,), example["prediction"] * repeat)


@pytest.mark.parametrize(
    "example", [example for example in CASES if "pass" in example], ids=lambda example: example["id"]
)
def test_the_outcome_of_each_case(example):
    assert Pipeline(tuple(example["stages"])).passes(case_row(example)) is example["pass"]


@pytest.mark.parametrize("name", ["score-trad-simp", "score-opencc-merge", "score-opencc-context"])
def test_the_cases_that_pass_with_opencc(name):
    assert Pipeline().toggled("simplified").passes(case_row(case(name)))


@pytest.mark.parametrize("row", [Row(("",), None), Row((), ""), Row(("a",), "a", unparsed=True)])
def test_rows_that_always_fail(row):
    assert not Pipeline(match="contains").passes(row)
    assert not Pipeline(match="contains").compare(row).passed


def test_item_number_removes_only_the_items_own_id_from_the_prediction():
    pipeline = Pipeline().toggled("item-number")
    assert pipeline.passes(Row(("48歲",), "28.48歲", "28"))
    assert not pipeline.passes(Row(("48歲",), "28.48歲", "2"))
    assert not pipeline.passes(Row(("28.48歲",), "48歲", "28"))


def test_a_removal_that_would_do_harm_is_skipped():
    pipeline = Pipeline(("item-number", "field-label"))
    assert pipeline.compare(Row(("3.14",), "3.14", "3")) == Comparison(True, *["3.14"] * 3, ("item-number",))
    assert pipeline.compare(Row(("3.14",), "3.15", "3")).normal_prediction == "3.15"
    assert pipeline.passes(Row(("A. Lincoln",), "3. A. Lincoln", "3", "A"))
    assert pipeline.passes(Row(("Lincoln",), "3. A. Lincoln", "3", "A"))


@given(pipelines, rows(), st.sampled_from(["item-number", "field-label"]))
def test_removing_a_label_never_turns_a_pass_into_a_fail(pipeline, row, name):
    without = pipeline.toggled(name) if name in pipeline.stages else pipeline
    assert without.toggled(name).passes(row) >= without.passes(row)


@given(pipelines, rows())
def test_the_outcome_is_the_plain_definitions_and_the_steps_lead_to_it(pipeline, row):
    compared, (_, *steps) = pipeline.compare(row), pipeline.steps(row)
    assert compared.passed == oracle.passes(pipeline, row)
    assert tuple(step.stage for step in steps) == pipeline.stages
    last = pipeline.steps(row)[-1]
    assert (last.reference, last.prediction) == (compared.normal_reference, compared.normal_prediction)


def test_steps_show_the_text_after_each_stage():
    steps = Pipeline(("cut", "lower"), custom=(CUT,)).steps(Row(("A\tdb",), "B\tdb"))
    assert steps == [Step("", "A\tdb", "B\tdb"), Step("cut", "A", "B\tdb"), Step("lower", "a", "b\tdb")]


def test_the_closest_reference_is_a_match_then_the_nearest_then_equal_raw():
    assert Pipeline().compare(Row(("dog", "Cart"), "cat")) == Comparison(False, "Cart", "cart", "cat")
    assert Pipeline().compare(Row(("2.5", "25"), "25")).reference == "25"
    assert Pipeline(match="contains").compare(Row(("a big cot", "cat"), "a big cat")).reference == "cat"
    assert Pipeline().compare(Row((), None)) == Comparison(False, "", "", "")


def test_a_long_text_is_normalized_like_a_short_one():
    assert Pipeline().normalize("Ａ，乙 " * 25_000, "reference") == "a乙" * 25_000


def test_a_toggle_inserts_at_the_catalogues_place():
    pipeline = Pipeline(custom=(CUT,))
    assert pipeline.available[:2] == ("cut", "reasoning")
    assert pipeline.toggled("numbers").toggled("cut").stages == (
        "cut",
        "nfkc",
        "numbers",
        "lower",
        "punct",
        "space",
    )
    assert pipeline.toggled("lower").stages == ("nfkc", "punct", "space")
    assert {pipeline.toggled("lower").toggled("lower")} == {pipeline}
    assert Pipeline(("punct", "nfkc")).toggled("space").stages == ("punct", "nfkc", "space")


def test_with_stages_sorts_and_with_match_keeps_the_rest():
    pipeline = Pipeline(custom=(CUT,)).with_stages(["space", "cut", "nfkc", "space"]).with_match("prefix")
    assert pipeline == Pipeline(("cut", "nfkc", "space"), "prefix", (CUT,))


def test_a_used_pipeline_can_be_sent_to_another_process():
    pipeline = Pipeline(("cut", "punct"), "f1:0.5", (CUT,))
    assert pipeline.passes(Row(("a\tdb",), "a."))
    assert pickle.loads(pickle.dumps(pipeline)) == pipeline


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Pipeline(("lowr",)), "Did you mean 'lower'"),
        (lambda: Pipeline().toggled("zzz"), "The stages are: reasoning"),
        (lambda: Pipeline().with_stages(["squad"]), "It is a preset"),
        (lambda: Pipeline(("lower", "lower")), "listed twice"),
        (lambda: Pipeline(match="fuzzy"), "no match rule"),
        (lambda: Pipeline(custom=(CUT, CUT)), "Two stages are named 'cut'"),
    ],
)
def test_a_bad_pipeline_is_refused(build, message):
    with pytest.raises(StemreviewError, match=message):
        build()
