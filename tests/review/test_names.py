from pathlib import Path

import pytest

from stemreview.data import Contestant, Items, Run
from stemreview.errors import StemreviewError
from stemreview.review.names import contestant_meant, shown_names

MORNING, EVENING = "2026-01-02T08-00-00", "2026-01-02T20-00-00"


def labels(*runs):
    """From (name, model, task) triples."""
    items = Items([], {}, [])
    return shown_names(
        [Contestant(name, Path(name), items, {}, run=Run("tool", *run)) for name, *run in runs]
    )


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([("a", None, None), ("b:x", None, None)], ["a", "b:x"]),
        ([("a", "m", "t"), ("b", "m", None), ("c", None, "t")], ["m · t", "m", "t"]),
        (
            [(f"s_{MORNING}:strict", "m", "t"), (f"s_{MORNING}:loose", "m", "t")],
            ["m · t · strict", "m · t · loose"],
        ),
        (
            [(f"s_{MORNING}.1", "m", "t"), (f"s_{EVENING}.2", "m", "t")],
            [f"m · t · {MORNING}", f"m · t · {EVENING}"],
        ),
        ([(f"old/s_{MORNING}", "m", "t"), (f"new/s_{EVENING}", "m", "t")], ["m · t · old", "m · t · new"]),
        (
            [(f"{MORNING}_x", "m", None), (f"{MORNING}_y", "m", None)],
            [f"m · {MORNING}_x", f"m · {MORNING}_y"],
        ),
        (
            [("r:api:m:short", "api:m", None), ("r:api:m:long", "api:m", None)],
            ["api:m · short", "api:m · long"],
        ),
        ([("m", None, None), ("log", "m", None)], ["m", "m · log"]),
        ([("a", "b", None), ("b", "a", None)], ["b · a", "a · b"]),
        (
            [("a", f"/{'x' * 40}/one/last", None), ("b", f"/{'x' * 40}/two/last/", None)],
            ["one/last", "two/last"],
        ),
    ],
)
def test_a_label_is_the_model_and_task_and_what_else_it_takes(runs, expected):
    assert labels(*runs) == expected


NAMES = ["log_1", "log_10", "log_xy:strict", "log_xy:loose"]
LABELS = ["tiny · sums", "tiny-2 · sums", "big · facts · strict", "big · facts · loose"]


@pytest.mark.parametrize(
    ("typed", "number"),
    [("log_1", 0), ("_10", 1), ("tiny", 0), ("TINY-", 1), ("facts strict", 2), ("loo", 3), (LABELS[3], 3)],
)
def test_a_whole_name_wins_and_an_unambiguous_part_will_do(typed, number):
    assert contestant_meant(typed, NAMES, LABELS) == number


@pytest.mark.parametrize(("typed", "number"), [("big · loose", 3), ("big strict", 2), ("LOOSE big", 3)])
def test_the_parts_of_a_label_need_not_be_next_to_each_other(typed, number):
    assert contestant_meant(typed, NAMES, LABELS) == number


def test_an_ambiguous_part_lists_its_candidates():
    with pytest.raises(StemreviewError, match="'xy' fits several") as raised:
        contestant_meant("xy", NAMES, LABELS)
    assert [label in str(raised.value) for label in LABELS] == [False, False, True, True]


@pytest.mark.parametrize("typed", ["", " ", "huge", "tiny facts"])
def test_a_name_that_fits_nobody_is_refused(typed):
    with pytest.raises(StemreviewError, match="No contestant is named"):
        contestant_meant(typed, NAMES[:1], LABELS[:1])
