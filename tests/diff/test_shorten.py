"""Folding a side of a diff to some lines, and cutting it to one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.diff import Span, Tone, diff_row, excerpt, fold, plain_diff, width
from stemreview.scorer import Pipeline, Row

WORDS = " ".join(f"word{number}" for number in range(300))
FOLD = re.compile(r" ?‹(?:[\d,]+ diffs? in )?([\d,]+) more› ?")
TEXTS = st.lists(
    st.sampled_from(["a", "word ", "山", "\n", "e\u0301", "\x1b", "👩‍👩‍👧", "x" * 90]), max_size=40
).map("".join)


def text_of(*lines):
    return "".join(text for line in lines for text, _ in line)


def around(before, difference, after):
    return [Span(before, Tone.EQUAL), Span(difference, Tone.COUNTED), Span(after, Tone.EQUAL)]


def test_a_text_that_fits_is_whole_and_line_breaks_go_before_any_text():
    spans = around("one\ntwo\n", "three", "\nfour")
    assert [text_of(line) for line in fold(spans, 20, 4)] == ["one", "two", "three", "four"]
    assert [text_of(line) for line in fold(spans, 20, 3)] == ["one↵two↵three↵four"]


def test_the_marks_count_exactly_what_is_hidden():
    shown = text_of(*fold(around("山" * 5000, "甲", "川" * 700), 40, 3))
    before, after = (int(count.replace(",", "")) for count in FOLD.findall(shown))
    assert (before + shown.count("山"), after + shown.count("川")) == (5000, 700)


def test_a_fold_says_how_many_differences_it_hides():
    shown = text_of(*fold(around(WORDS, "#", "") * 9, 50, 2))
    assert f"‹{9 - shown.count('#')} diffs in " in shown


@pytest.mark.parametrize("cells", range(30, 60))
def test_no_word_and_no_mark_is_broken(cells):
    lines = [text_of(line) for line in fold(around(f"{WORDS} ", "#", f" {WORDS}"), cells, 4)]
    assert set(FOLD.sub(" ", " ".join(lines)).split()) <= {"#", *WORDS.split()}
    assert sum(len(FOLD.findall(line)) for line in lines) == 2


@pytest.mark.parametrize(
    ("spans", "shown"),
    [
        (around(r"2\sqrt{", "113", "}"), r"2\sqrt{113}"),
        (around("a" * 30, "#", "b" * 30), "…aaaa#bbbbbbbbb…"),
        (around("a" * 30, "#", ""), "…aaaaaaaaaaaaaa#"),
        (around("", "The year was surely", "1938"), "…was surely1938"),
        ([Span("山" * 30, Tone.EQUAL)], "山山山山山山山…"),
    ],
)
def test_an_excerpt_has_an_ellipsis_wherever_it_is_cut(spans, shown):
    assert text_of(excerpt(spans, 16)) == shown


def test_the_side_that_has_no_part_in_a_difference_is_shown_at_that_place():
    """Every character differs in case, so no equal text could line the two sides up."""
    reference, prediction = WORDS.upper(), WORDS.replace("word150 ", "word150 extra ")
    diff = diff_row(Pipeline(("lower",)), Row((reference,), prediction))
    assert "WORD150 WORD151" in text_of(*fold(diff.side("reference"), 50, 2))


def test_unmarked_texts_are_shown_where_they_first_differ():
    diff = plain_diff(f"{WORDS} = 12 {WORDS}", f"  {WORDS} = 70 {WORDS}")
    assert "= 12" in text_of(*fold(diff.side("reference"), 50, 2))
    assert "= 70" in text_of(excerpt(diff.side("prediction"), 20))


def test_unrelated_texts_are_shown_where_their_shared_opening_ends():
    row = Row((f"{WORDS[:400]} cat {'a' * 4000}",), f"{WORDS[:400].upper()} dog {'z' * 4000}")
    diff = diff_row(Pipeline(("lower",)), row)
    assert {span.tone for span in diff.prediction} == {Tone.EQUAL}
    assert " dog " in text_of(*fold(diff.side("prediction"), 50, 2))


@given(TEXTS, TEXTS, st.integers(8, 60), st.integers(1, 5))
def test_any_text_fits_and_keeps_its_difference(before, after, cells, rows):
    spans = around(before, "#", after)
    lines, line = fold(spans, cells, rows), excerpt(spans, cells)
    assert len(lines) <= rows
    assert all(width(text_of(shown)) <= cells for shown in (*lines, line))
    assert "#" in text_of(*lines)
    assert "#" in text_of(line)


@given(TEXTS, TEXTS)
def test_a_side_joins_back_to_its_text(reference, prediction):
    diff = diff_row(Pipeline(("space",)), Row((reference,), prediction))
    for side, text in (("reference", reference), ("prediction", prediction)):
        assert "".join(span.text for span in diff.side(side)) == text
