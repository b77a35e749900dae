import random
from pathlib import Path

import pytest

from stemreview.review import worklist as worklist_module
from stemreview.review.groups import Grouping
from stemreview.review.listing import Heading
from stemreview.review.worklist import SAMPLE, Worklist
from stemreview.scorer import BATCH_ROWS
from tests.store.reviews import NO, UNSURE, at, judge, opened
from tests.support import write_records

EXTRA, PASSING, CUT = ("the answer", "the answer is"), ("the answer", "The answer"), ("the answer", "the")
LONG = 5 * BATCH_ROWS + 7


def queue(rows, name="fails"):
    return Worklist(opened(write_records(Path("run.jsonl"), rows)), name)


def lines(worklist):
    return [worklist.line(number) for number in range(worklist.line_count)]


@pytest.fixture
def short():
    return queue([CUT, EXTRA, PASSING, CUT, EXTRA])


def test_failures_are_listed_by_cause_with_the_cursor_on_the_first(short):
    assert lines(short) == [Heading("extra-after", 2), at(1), at(4), Heading("truncated", 2), at(0), at(3)]
    assert (short.current, short.place, short.size) == (at(1), 1, 4)


def test_moving_steps_over_headings_and_stops_at_the_ends(short):
    visited = []
    for step in (-1, 1, 1, 1, 1, -1, -1, 99, -99):
        short.move(step)
        visited.append(short.current.item)
    assert visited == [1, 4, 0, 3, 3, 0, 4, 3, 1]


def test_advancing_wraps_round_and_passes_over_what_is_judged(short):
    judge(short.review, 4, NO)
    judge(short.review, 0, UNSURE)
    assert (short.advance(short.is_waiting), short.current) == (True, at(3))
    judge(short.review, 3, NO)
    assert (short.advance(short.is_waiting), short.current) == (True, at(1))
    assert (short.advance(short.is_waiting), short.current) == (False, at(1))
    assert (short.advance(short.is_open), short.current) == (True, at(0))


def test_it_opens_on_the_first_open_failure(short):
    judge(short.review, 1, NO)
    assert Worklist(opened("run.jsonl")).current == at(4)


def test_a_filter_keeps_the_item_or_takes_the_nearest(short):
    visited = []
    for name in ("all", "passes", "fails", "stale", "fails"):
        short.show(name)
        visited.append(short.current)
    assert visited == [at(1), at(2), at(3), None, at(0)]


def test_a_row_that_now_passes_is_pinned_until_the_next_rebuild(short):
    short.review.set_pipeline(short.review.pipeline.with_match("prefix"))
    short.rebuild(short.current, pin=True)
    assert (short.current, short.size) == (at(1), 3)
    short.rebuild(short.current)
    assert (short.current, short.size) == (at(0), 2)


def test_another_contestant_opens_on_the_same_item_wherever_it_stands():
    records = [{"id": name, "reference": "yes", "prediction": "no"} for name in "xyz"]
    paths = write_records(Path("a.jsonl"), records), write_records(Path("b.jsonl"), records[::-1])
    worklist = Worklist(opened(*paths))
    worklist.switch(1)
    assert worklist.current == at(2, 1)


def test_a_search_finds_text_ids_and_notes(short):
    judge(short.review, 3, NO, "Look Here")
    for query, found in [("ＩＳ", [1, 4]), ("look h", [3]), ("absent", [])]:
        short.search(query)
        assert [line.item for line in lines(short) if not isinstance(line, Heading)] == found
    short.search("#1")
    assert short.current.item == 0


@pytest.fixture(scope="module")
def long_data(tmp_path_factory):
    rng = random.Random(0)
    answers = ["the answer", "the answer", "the answer is", "the", "the answor", "so the answer", None]
    records = [
        {
            "id": number,
            "reference": {"stem": "the answer", "A": "the answer" if number % 9 else None},
            "prediction": {"stem": rng.choice(answers), "A": rng.choice(answers)},
        }
        for number in range(LONG)
    ]
    return write_records(tmp_path_factory.mktemp("long") / "run.jsonl", records)


def built_both_ways(worklist, anchor, monkeypatch):
    """What is listed and where the cursor is, when built in blocks and when built at once."""
    worklist.rebuild(anchor)
    first = worklist.current
    assert not worklist.complete
    while not worklist.complete:
        worklist.build_block()
        assert worklist.current == first == worklist.line(worklist.cursor_line)
    in_blocks = lines(worklist)
    monkeypatch.setattr(worklist_module, "_BLOCKS_BUILT_AT_ONCE", LONG)
    worklist.rebuild(None)
    assert worklist.complete
    return in_blocks, lines(worklist)


@pytest.mark.medium
@pytest.mark.parametrize("item", [0, 2 * BATCH_ROWS + 1, LONG - 1])
@pytest.mark.parametrize("field", ["stem", "all"])
@pytest.mark.parametrize("name", ["fails", "all", SAMPLE])
def test_a_queue_built_in_blocks_equals_one_built_at_once(long_data, monkeypatch, name, field, item):
    worklist = Worklist(opened(long_data, field=field), name)
    in_blocks, at_once = built_both_ways(worklist, at(item, field="stem"), monkeypatch)
    assert in_blocks == at_once
    results = worklist.review.results
    wanted = [
        position for position in results.positions(0) if name != "fails" or not results.passes(position)
    ]
    listed = [line for line in in_blocks if not isinstance(line, Heading)]
    assert sorted(listed) == sorted(wanted)


def test_groups_of_equal_size_keep_their_order_wherever_the_cursor_is(monkeypatch):
    worklist = queue([("abcdef", "abcdeX"), *[PASSING] * LONG, ("abcdef", "abcdeY")])
    worklist.grouping = Grouping.EDITS
    in_blocks, at_once = built_both_ways(worklist, at(LONG + 1), monkeypatch)
    assert in_blocks == at_once


def test_advancing_finds_an_open_row_in_a_block_that_is_not_built_yet():
    worklist = queue([CUT, *[PASSING] * LONG, CUT])
    assert not worklist.complete
    assert (worklist.advance(worklist.is_waiting), worklist.current) == (True, at(LONG + 1))
