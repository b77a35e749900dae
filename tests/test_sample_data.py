"""The sample shows what its README says it shows."""

import json
import re
from itertools import pairwise

import pytest

from stemreview import Scorer
from stemreview.data.dataset import Position
from stemreview.readers import load
from stemreview.scorer import Cause
from stemreview.scorer.pipeline import Pipeline
from tests.support import SAMPLE

STAGES = ("nfkc", "lower", "punct", "space")
DEFAULT = Pipeline(STAGES)
NAMES = ["1_careful", "2_numbered", "3_chatty", "4_sloppy", "5_tiny"]
ITEMS = range(1, 49)
FIELDS = ("stem", "A", "B", "C", "D")


@pytest.fixture(scope="module")
def sample():
    return load([SAMPLE])


def cause(row):
    return Scorer()(row.prediction, row.references).cause


def row(sample, name, item, field="stem"):
    return sample.row(Position(NAMES.index(name), item - 1, field))


def scores(sample, pipeline):
    return [sum(pipeline.passes(row(sample, name, item)) for item in ITEMS) for name in NAMES]


def response(name, item):
    return json.loads((SAMPLE / f"{name}_evaluation_dataset.json").read_bytes())[item - 1]["response"]


def test_five_contestants_load_without_a_warning(sample):
    assert [contestant.name for contestant in sample.contestants] == NAMES
    assert all(
        list(contestant.items.ids) == [str(item) for item in ITEMS] for contestant in sample.contestants
    )
    assert sample.fields == FIELDS
    assert sample.warnings == ()


def test_forty_questions_are_in_chinese(sample):
    assert sum(not stem.isascii() for stem in sample.contestants[0].items.references["stem"]) == 40


def test_the_readme_states_the_scores(sample):
    readme = (SAMPLE / "README.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\| `(\w+)` \|.*\| (\d+) \| (\d+) \| (\d+) \|$", readme, re.MULTILINE)
    columns = [
        map(str, scores(sample, pipeline))
        for pipeline in (Pipeline(()), DEFAULT, DEFAULT.toggled("item-number"))
    ]
    assert stated == list(zip(NAMES, *columns, strict=True))


def test_every_cause_occurs(sample):
    rows = [row(sample, name, item) for name in NAMES for item in ITEMS]
    assert {cause(row) for row in rows if not DEFAULT.passes(row)} == set(Cause) - {
        Cause.NO_ANSWER,
        Cause.RECORDED,
    }


@pytest.mark.parametrize("stage", STAGES)
def test_turning_a_default_stage_off_lowers_the_first_score(sample, stage):
    assert scores(sample, DEFAULT.toggled(stage))[0] < scores(sample, DEFAULT)[0]


def test_the_first_score_climbs_at_each_stage(sample):
    climb = [scores(sample, Pipeline(STAGES[:count]))[0] for count in range(len(STAGES) + 1)]
    assert all(before < after for before, after in pairwise(climb))


def test_the_first_failure_shown_has_a_counted_and_a_forgiven_difference(sample):
    failing = [each for item in ITEMS if not DEFAULT.passes(each := row(sample, NAMES[0], item))]
    first = min(failing, key=lambda each: list(Cause).index(cause(each)))
    assert (first.item, cause(first)) == ("12", Cause.EXTRA_BEFORE)
    assert not Pipeline(("item-number",)).passes(first)


@pytest.mark.parametrize(
    ("name", "item", "field", "stage"),
    [
        ("1_careful", 12, "stem", "item-number"),
        ("1_careful", 30, "stem", "item-number"),
        ("1_careful", 21, "stem", "invisible"),
        ("2_numbered", 1, "A", "field-label"),
    ],
)
def test_one_more_stage_mends_each_algorithm_error(sample, name, item, field, stage):
    found = row(sample, name, item, field)
    assert not DEFAULT.passes(found)
    assert DEFAULT.toggled(stage).passes(found)


@pytest.mark.parametrize(
    ("name", "item", "expected", "in_reference", "in_prediction"),
    [
        ("1_careful", 7, Cause.EDITED, "臺灣", "台灣"),
        ("1_careful", 41, Cause.EDITED, "花圃", "花園"),
        ("1_careful", 25, Cause.EDITED, "物質不能", "物質能"),
        ("2_numbered", 18, Cause.EXTRA_AFTER, "幾度？", "幾度？（2分）"),
        ("3_chatty", 1, Cause.EXTRA_AFTER, "哪一座？", "哪一座？\nA.雪山\nB.玉山"),
        ("3_chatty", 9, Cause.EXTRA_BOTH, "1624", "題幹：「1624"),
        ("4_sloppy", 45, Cause.EDITED, "is NOT solid", "is solid"),
        ("4_sloppy", 11, Cause.EDITED, "過濾", "过滤"),
        ("4_sloppy", 10, Cause.EDITED, "capital", "c\N{CYRILLIC SMALL LETTER A}pital"),
        ("5_tiny", 9, Cause.TRUNCATED, "據點，隨後", "據點"),
        ("5_tiny", 15, Cause.UNRELATED, "是誰", "蔡倫"),
    ],
)
def test_each_listed_failure_is_there(sample, name, item, expected, in_reference, in_prediction):
    found = row(sample, name, item)
    assert not DEFAULT.passes(found)
    assert cause(found) == expected
    assert in_reference in found.references[0]
    assert in_prediction in found.prediction


def test_a_stem_goes_missing_in_three_ways(sample):
    assert response("5_tiny", 6) == ""
    assert "stem" not in response("5_tiny", 14)
    assert response("5_tiny", 41)["stem"] == ""
    assert {cause(row(sample, "5_tiny", item)) for item in (6, 14, 41)} == {Cause.MISSING}


@pytest.mark.parametrize(
    ("name", "item", "right", "wrong"),
    [
        ("4_sloppy", 5, "2.5", "25"),
        ("4_sloppy", 14, "是-8", "是8"),
        ("1_careful", 27, "10³", "103"),
        ("5_tiny", 32, "3/4", "34"),
    ],
)
def test_a_changed_number_passes_falsely(sample, name, item, right, wrong):
    found = row(sample, name, item)
    assert DEFAULT.passes(found)
    assert right in found.references[0]
    assert wrong in found.prediction


@pytest.mark.parametrize("fields", [("stem",), FIELDS], ids=["stem", "all"])
def test_only_the_item_with_a_typo_fails_everyone(sample, fields):
    def passes(name, item):
        return all(DEFAULT.passes(row(sample, name, item, field)) for field in fields)

    assert [item for item in ITEMS if not any(passes(name, item) for name in NAMES)] == [17]
    found = row(sample, "1_careful", 17)
    assert found.references[0].replace("光和", "光合") == found.prediction
    assert found.prediction in found.context[0]


def test_two_contestants_share_a_failing_output(sample):
    first, second = row(sample, "1_careful", 25), row(sample, "5_tiny", 25)
    assert first.prediction == second.prediction
    assert not DEFAULT.passes(first)


def test_a_wrong_qid_in_a_response_changes_nothing(sample):
    found = row(sample, "4_sloppy", 32)
    assert response("4_sloppy", 32)["qid"] == 23
    assert found.item == "32"
    assert DEFAULT.passes(found)
