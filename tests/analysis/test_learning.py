from string import ascii_lowercase

import pytest

from stemreview.analysis import suggest
from stemreview.data import Position
from stemreview.scorer import MappingStage, Pipeline, RegexStage, Row
from tests.analysis.judging import NO, YES, judged
from tests.analysis.test_suggest import advise
from tests.support import dataset

ANIMALS = ("cat", "dog", "eel", "fox", "gnu", "hen")


def accepted(prediction, reference="{}"):
    return [(reference.format(name), prediction.format(name), YES) for name in ANIMALS]


def rejected_loosely():
    """Rows that hold the loose rules back."""
    return [(name, f"{name} or not {name}", NO) for name in ("ant", "bee", "cod", "doe")]


@pytest.mark.medium
@pytest.mark.parametrize(
    ("rows", "name", "passing", "failing"),
    [
        (accepted("Roger that: {}"), "drop-prefix", ("owl", "roger  THAT: owl"), ("owl", "Not so: owl")),
        (accepted("Sure {}"), "drop-prefix", ("owl", "Sure owl"), ("ly", "Surely")),
        (accepted("Q12 (v1): {}"), "drop-prefix", ("owl", "Q7 (v2): owl"), ("owl", "Q (v): owl")),
        (accepted("{} over"), "drop-suffix", ("owl", "owl over\n"), ("cl", "clover")),
        (
            accepted("{0}\nWhy: {0} fits"),
            "drop-suffix",
            ("owl", "owl\nWhy: it\nhoots"),
            ("it", "owl\nWhy: it"),
        ),
        (accepted("好的{}謝謝"), "drop-prefix-and-suffix", ("貓", "好的貓謝謝"), ("貓", "好的狗謝謝")),
        (accepted("臺{}", "台{}"), "map-variants", ("臺南", "台南"), ("台南", "臺北")),
        (accepted("{} St", "{} Street"), "map-variants", ("Elm Street", "Elm St"), ("Elm Road", "Elm St")),
        (accepted("UK {}", "United Kingdom {}"), "map-variants", ("United Kingdom", "UK"), ("United", "UK")),
    ],
)
def test_a_recurring_edit_becomes_a_stage_that_holds_on_new_rows(rows, name, passing, failing):
    [new] = advise(*rows, *rejected_loosely()).new_stages
    pipeline = new.suggestion.pipeline
    assert (new.stage.name, new.suggestion.changes) == (name, f"+{name}")
    assert (new.suggestion.false_pass, new.suggestion.false_fail, new.cross_validated.errors) == (0, 0, 0)
    assert pipeline.passes(Row(passing[:1], passing[1]))
    assert not pipeline.passes(Row(failing[:1], failing[1]))


def test_a_mapping_lists_each_recurring_pair_once():
    rows = [
        *accepted("臺{}", "台{}"),
        *accepted("台{}x", "臺{}x")[:2],
        *accepted("{}裏", "{}裡")[:3],
        ("峰", "峯", YES),
    ]
    [new] = advise(*rows, pipeline=Pipeline().with_disabled("simplified")).new_stages
    assert new.stage == MappingStage("map-variants", (("臺", "台"), ("裏", "裡")))


@pytest.mark.medium
@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(accepted("Roger: {}")[:1] + rejected_loosely(), id="one item"),
        pytest.param([*accepted("Maybe {}"), ("owl", "Maybe owl", NO)], id="a rejected prefix"),
        pytest.param([*accepted("臺{}", "台{}"), ("台灣", "臺灣", NO)], id="a rejected mapping"),
        pytest.param([*accepted("No {}"), ("no way", "No way", YES)], id="it breaks an accepted pass"),
        pytest.param(accepted("{} 12", "{} 13"), id="two numbers"),
        pytest.param(accepted("\ud800x\x1b {}"), id="text that a config cannot hold"),
    ],
)
def test_no_stage_is_learned_without_good_evidence(rows):
    assert advise(*rows).new_stages == ()


def test_several_contestants_on_one_item_are_one_item():
    data = dataset(["cat", "dog"], first=["Roger: cat", "x"], second=["Roger:  cat", "y"])
    verdicts = {Position(number, item, "text"): NO if item else YES for number in (0, 1) for item in (0, 1)}
    assert suggest(judged(data, verdicts)).new_stages == ()


def test_a_rejected_edit_leaves_the_others():
    rows = [*accepted("Roger: {}"), *accepted("Maybe {}")[:3], ("owl", "Maybe owl", NO), *rejected_loosely()]
    [new] = advise(*rows).new_stages
    assert (new.suggestion.false_pass, new.suggestion.false_fail) == (0, 3)


def test_each_fold_learns_without_its_own_rows():
    [new] = advise(*accepted("Roger: {}")[:2], *rejected_loosely()[:3]).new_stages
    assert (new.suggestion.false_fail, new.cross_validated.false_fail) == (0, 2)


def test_a_new_stage_builds_on_the_best_suggestion():
    rows = [*accepted("Roger {}"), *accepted("{}s 12", "{}s 13"), *rejected_loosely()]
    [new] = advise(*rows, pipeline=Pipeline(custom=(RegexStage("digits", r"\d"),))).new_stages
    assert (new.suggestion.changes, new.suggestion.false_fail) == ("+digits, +drop-prefix", 0)


def test_a_name_in_use_is_not_taken():
    pipeline = Pipeline(custom=(RegexStage("drop-prefix", "zzz"),))
    [new] = advise(*accepted("Roger: {}"), pipeline=pipeline).new_stages
    assert new.stage.name == "drop-prefix-2"


def test_stages_of_both_kinds_are_listed_side_by_side():
    rows = [*accepted("Roger {}"), *accepted("臺{}", "台{}")[:3], *rejected_loosely()]
    assert {new.stage.name for new in advise(*rows).new_stages} == {"drop-prefix", "map-variants"}


def test_a_stage_that_mends_little_is_not_listed_beside_a_better_suggestion():
    rows = [(f"w{letter}", f"{letter * 3} w{letter}", YES) for letter in ascii_lowercase]
    assert advise(*rows, *accepted("Roger {}")[:2]).new_stages == ()
