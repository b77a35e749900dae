from pathlib import Path

import pytest

from stemreview.analysis.ablation import Rung, climb, if_toggled
from stemreview.data.dataset import Contestant, Dataset, Items
from stemreview.review.outcomes import Scorer
from stemreview.scorer.ablation import deciding_stages, would_pass_under, would_pass_with
from stemreview.scorer.custom import RegexStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row


@pytest.mark.parametrize(
    ("reference", "prediction", "stages"),
    [
        ("甲乙", "7.甲乙", ("item-number",)),
        ("café", "cafe", ("accents",)),
        ("18", "18.00", ("numbers",)),
        ("ls", "`ls`", ("ascii-punct", "cmrc-punct", "basic-only")),
        ("18", "so it is 18", ("last-number",)),
        ("Twice 9 is 18.\n#### 18", "it is 18", ("last-number",)),
        ("Apollo 13", "Friday the 13", ()),
        ("да", "нет", ()),
        ("да 甲", "нет 甲", ()),
        ("the", "an", ()),
        ("a", None, ()),
        ("a", "A", ()),
    ],
)
def test_would_pass_with(reference, prediction, stages):
    assert would_pass_with(Pipeline(), Row((reference,), prediction, "7")) == stages


def test_turning_a_stage_off_or_ones_own_on_can_help():
    pipeline = Pipeline(("nfkc", "punct"), custom=(RegexStage("bar", "‾"),))
    assert would_pass_with(pipeline, Row(("a",), "a‾"))[:2] == ("bar", "nfkc")


def test_would_pass_under():
    assert would_pass_under(Pipeline(), Row(("cat",), "Cats")) == ("contains", "prefix")
    assert would_pass_under(Pipeline(), Row(("cat",), "Cat")) == ()


def test_deciding_stages():
    assert deciding_stages(Pipeline(), Row(("now here",), "Nowhere")) == ("lower", "space")
    assert deciding_stages(Pipeline(), Row(("a",), "b")) == ()


@pytest.fixture
def scorer():
    items = Items(list("1234"), {"q": ["a", "a", "a", None], "r": ["b", "b", None, None]}, [()] * 4)
    predictions = {"q": ["a", "A", "a", None], "r": ["b", "b.", None, None]}
    return Scorer(Dataset(tuple(Contestant(name, Path(name), items, predictions) for name in "xy")))


def fields_of(contestant):
    return [("q", "r"), ("q",)][contestant]


def test_the_climb_counts_items_whose_rows_all_pass(scorer):
    rungs = climb(scorer, Pipeline(("lower", "punct")), fields_of)
    assert rungs == (Rung(None, (2, 2)), Rung("lower", (2, 3)), Rung("punct", (3, 3)))


def test_if_toggled_tries_each_stage_alone(scorer):
    scores = {rung.stage: rung.passed for rung in if_toggled(scorer, Pipeline(("lower",)), fields_of)}
    assert tuple(scores) == Pipeline().usable
    assert (scores["lower"], scores["punct"], scores["nfkc"]) == ((2, 2), (3, 3), (2, 3))
