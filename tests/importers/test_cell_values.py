import pytest

from stemreview.importers.cell_values import VERDICTS
from stemreview.readers import canonical_word, parse_outcome, parse_score
from stemreview.review.labels import Label, caption
from stemreview.store.events import Verdict


@pytest.mark.parametrize(
    ("verdict", "cells"),
    [
        (Verdict.ACCEPTABLE, ["Yes.", " TRUE ", "1", "1.0", "ａ", "是", "對", "✔️", "Algorithm error"]),
        (
            Verdict.UNACCEPTABLE,
            ["n", "0", "Incorrect", "not acceptable", "錯", "M", caption(Label.FALSE_PASS)],
        ),
        (Verdict.UNSURE, ["s", "？", "not sure"]),
        (Verdict.BAD_REFERENCE, ["r", "bad-reference", "Bad reference"]),
        (None, ["Clear"]),
    ],
)
def test_the_words_for_each_verdict(verdict, cells):
    assert [VERDICTS[canonical_word(cell)] for cell in cells] == [verdict] * len(cells)


@pytest.mark.parametrize("cell", ["x", "-1", "2", "0.5", "1%", "yes?", "yes and no", "-", "nope"])
def test_other_words_are_neither_guessed_nor_blank(cell):
    assert canonical_word(cell) not in ("", *VERDICTS)
    assert parse_outcome(cell) is None


def test_cells_that_say_nothing():
    assert {canonical_word(cell) for cell in (None, " \u3000", "NaN", "N/A", "unreviewed", "conflict")} == {
        ""
    }


def test_scores():
    assert [parse_score(cell) for cell in ("4", " 0,85", "85 %", "-1e-2", "0,125")] == [
        4,
        0.85,
        0.85,
        -0.01,
        0.125,
    ]
    assert {parse_score(cell) for cell in (None, "nan", "1e999", "1,234", "1_0", "4/5", "四")} == {None}
