from dataclasses import replace
from pathlib import Path

import pytest

from stemreview.analysis.compare import compare_pair, failed_by_all, grid_row
from stemreview.data.dataset import Contestant, Dataset, Items, Position
from stemreview.store.events import Verdict
from tests.analysis.judging import NO, YES, judged, opened
from tests.support import SAMPLE, dataset


def contestant(name, *rows):
    """From (id, reference, prediction) rows, with items of its own."""
    ids, references, predictions = zip(*rows, strict=True)
    return Contestant(
        name, Path(name), Items(ids, {"text": references}, [()] * len(ids)), {"text": predictions}
    )


def test_a_pair_splits_the_items_four_ways():
    found = compare_pair(judged(dataset("aaaaa", first="aaaxx", second="axxax")), 0, 1)
    assert (found.shared, found.both, found.neither) == (5, 1, 1)
    assert (found.only_first, found.only_second) == ([1, 2], [3])


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        ("aaaa", "xxxx", "4 to 0, not enough to tell (p = 0.125)"),
        ("xxxxxx", "aaaaaa", "0 to 6, second is better (p = 0.0312)"),
        ("a" * 30, "x" * 30, "30 to 0, first is better (p < 0.0001)"),
        ("ax", "ax", "0 to 0, no item tells them apart"),
    ],
)
def test_the_sentence_is_plain(first, second, sentence):
    assert (
        compare_pair(judged(dataset("a" * len(first), first=first, second=second)), 0, 1).sentence == sentence
    )


def test_items_pair_by_id_and_repeats_by_order():
    first = contestant(
        "first", ("1", "a", "a"), ("2", "b", "b"), ("2", "c", "x"), ("2", "d", "d"), ("3", "e", "e")
    )
    second = contestant("second", ("9", "z", "z"), ("2", "b", "x"), ("2", "c", "c"), ("1", "a", "a"))
    found = compare_pair(judged(Dataset((first, second))), 0, 1)
    assert (found.shared, found.both, found.only_first, found.only_second) == (3, 1, [1], [2])
    assert found.sentence.endswith("; left out: 3 items that only one answered")


def test_contestants_with_no_item_in_common_cannot_be_compared():
    data = Dataset((contestant("first", ("1", "a", "a")), contestant("second", ("2", "a", "a"))))
    assert compare_pair(judged(data), 0, 1).sentence.startswith("no item to compare")


def test_verdicts_count_only_when_adjudicated():
    results = judged(dataset("abcd", first="xbxx", second="abcd"), [YES, None, Verdict.BAD_REFERENCE, NO])
    assert compare_pair(results, 0, 1).only_second == [0, 2, 3]
    found = compare_pair(results, 0, 1, adjudicated=True)
    assert (found.shared, found.both, found.only_second) == (3, 2, [3])
    assert found.sentence.endswith("left out: 1 item with a bad reference")


def test_a_false_pass_is_wrong_when_adjudicated():
    results = judged(dataset(["2.5"], first=["25"], second=["2.5"]), [NO])
    assert compare_pair(results, 0, 1, adjudicated=True).only_second == [0]


def test_sharing_the_items_changes_no_answer():
    data = opened(SAMPLE).dataset
    apart = Dataset(
        tuple(replace(contestant, items=replace(contestant.items)) for contestant in data.contestants)
    )
    shared, unshared = judged(data, field="all"), judged(apart, field="all")
    found = compare_pair(shared, 0, 4)
    assert found == compare_pair(unshared, 0, 4)
    assert found.both + len(found.only_first) == shared.finish().tally(0).passed
    assert failed_by_all(shared, 2) == failed_by_all(unshared, 2) == [Position(2, 16, "stem")]


def test_a_row_that_all_fail_is_pointed_out_until_it_is_marked():
    data = dataset("abc", first="xxx", second="ybz")
    assert [at.item for at in failed_by_all(judged(data), 1)] == [0, 2]
    assert [at.item for at in failed_by_all(judged(data, [Verdict.BAD_REFERENCE]), 1)] == [2]


def test_it_takes_a_second_contestant_with_the_same_reference():
    assert failed_by_all(judged(dataset("a", only="x")), 0) == []
    first = contestant("first", ("1", "a", "x"), ("2", "b", "x"), ("3", "c", "x"))
    second = contestant("second", ("2", "other", "x"), ("1", "a", "x"))
    assert failed_by_all(judged(Dataset((first, second))), 0) == [Position(0, 0, "text")]


def test_a_grid_row_has_a_place_for_every_contestant_and_field():
    items = Items(["1", "2"], {"stem": ["a", "b"], "A": ["c", None]}, [(), ()])
    first = Contestant("first", Path("first"), items, {"stem": ["a", "b"], "A": ["c", None]})
    results = judged(Dataset((first, contestant("second", ("2", "b", "b")))), field="stem")
    assert grid_row(results, Position(0, 1, "stem")) == [
        [Position(0, 1, "stem"), None, None],
        [None, None, Position(1, 0, "text")],
    ]
