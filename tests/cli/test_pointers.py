"""How the commands' tables cut long texts."""

from stemreview.cli.pointers import excerpts
from stemreview.scorer import Pipeline

WORDS = " ".join(f"word{number}" for number in range(40))


def cells(references, prediction, *stages):
    entry = {"item": "1", "field": "text", "references": references, "prediction": prediction}
    return excerpts(entry, Pipeline(stages))


def test_cells_show_the_first_counted_difference_in_the_closest_reference():
    reference, prediction = cells(["other", f"{WORDS} cat {WORDS}"], f"{WORDS} dog {WORDS}".upper(), "lower")
    assert reference.startswith("…word39 cat word0")
    assert reference.endswith("… (+1)")
    assert prediction.startswith("…WORD39 DOG WORD0")
    assert prediction.endswith("…")


def test_short_texts_are_whole():
    assert cells([r"2\sqrt{113}", "21.26"], r"2\sqrt{29}") == [r"2\sqrt{113} | 21.26", r"2\sqrt{29}"]
    assert cells(["yes"], None) == ["yes", "(missing)"]


def test_a_response_that_holds_an_answer_shows_its_end():
    _, prediction = cells(["12"], f"{WORDS} is 70", "last-number")
    assert prediction.startswith("…")
    assert prediction.endswith("word39 is 70")
