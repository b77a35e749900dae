import itertools
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from stemreview.diff.display import fit, graphemes, one_line, visible, width, wrap
from tests.support import ROOT, case

AWKWARD = [
    *"ab 中文，（\n\t\r\x1b\x00\u200b\u200d\ufe0f\u0301\u202e\ud800\u3000ｱ❤🏻🇨",
    "👩‍🍳",
    "❤️",
    "👋🏿",
    "1️⃣",
    "word",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=40).map("".join)


def lines(text, cells):
    return ["".join(piece for piece, _ in line) for line in wrap([(text, None)], cells)]


@pytest.mark.parametrize(
    "name", ["closing-tag", "swallowed-tag", "open-bracket", "backslash", "rtl", "widths"]
)
def test_printable_text_is_left_as_it_is(name):
    text = case(f"display-{name}")["prediction"]
    assert visible(text) == one_line(text) == fit(text, 60).rstrip() == text


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("display-ansi", "‹ESC›[32m好‹ESC›[0m‹NUL›"),
        ("display-stripped-control", "好‹BS›‹CR›"),
        ("display-leading-newline", "↵↵不好"),
        ("display-bidi-mark", "‹RLM›好‹PDF›"),
        ("diff-variation", "辻‹VS17›"),
        ("score-zwsp", "紅‹ZWSP›豆"),
    ],
)
def test_hidden_characters_get_marks(name, shown):
    assert one_line(case(name)["prediction"]) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\tb\nc", "a⇥b\nc"),
        ("\ud83d", "‹U+D83D›"),
        ("a\u200db\ufe0f", "a‹ZWJ›b‹VS16›"),
        ("👩\u200d", "👩‹ZWJ›"),
        ("\u3164", "‹U+3164›"),
        ("\u0301e\u0301\n\u0301", "◌\u0301e\u0301\n◌\u0301"),
        ("🏴\U000e0068\U000e0069", "🏴‹U+E0068›‹U+E0069›"),
    ],
)
def test_strays_get_marks(text, shown):
    assert visible(text) == shown


@pytest.mark.parametrize(
    "emoji",
    ["👨‍👩‍👧‍👦", "🏳️‍🌈", "🏃🏽‍♀️", "#️⃣", "🇨🇦", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"],
)
def test_emoji_sequences_stay_whole(emoji):
    assert visible(emoji, whitespace=True) == emoji


def test_no_control_or_format_character_survives():
    everything = " ".join(map(chr, range(0x20000)))
    left = {unicodedata.category(char) for char in one_line(everything)}
    assert not left & {"Cc", "Cf", "Cs", "Zl", "Zp"}


def test_every_kind_of_space_is_told_apart():
    spaces = [char for char in map(chr, range(0x3001)) if char.isspace()]
    marks = [visible(space, whitespace=True) for space in spaces]
    assert len({mark.strip() for mark in marks} - {""}) == len(spaces)
    assert visible("a \nb", whitespace=True) == "a␣↵\nb"


@given(texts)
def test_marking_twice_changes_nothing(text):
    assert visible(visible(text)) == visible(text)


def test_width_is_by_grapheme():
    text = case("display-widths")["prediction"]
    assert [width(grapheme) for grapheme in graphemes(text)] == [1, 2, 2, 2, 1]
    assert fit(text, 10) == text + "  "


@pytest.mark.parametrize(
    ("text", "cells", "align", "fitted"),
    [
        ("abc", 3, "left", "abc"),
        ("abcd", 3, "left", "ab…"),
        ("中文字", 4, "left", "中… "),
        ("中", 4, "right", "  中"),
        ("👩‍🍳👩‍🍳", 3, "left", "👩‍🍳…"),
        ("中", 1, "left", "…"),
        ("中", 0, "left", ""),
    ],
)
def test_fit(text, cells, align, fitted):
    assert fit(text, cells, align) == fitted


def test_fit_says_so_when_endless_combining_marks_hide_the_rest():
    assert fit("e" + "\u0301" * 100_000 + "nd", 5).rstrip().endswith("…")


@given(texts, st.integers(0, 30))
def test_fit_fills_exactly_the_cells(text, cells):
    assert cell_len(fit(text, cells)) == cells


@pytest.mark.parametrize("cells", range(10, 41))
def test_wrapping_mixed_text_loses_nothing_and_strands_nothing(cells):
    text = case("display-wrap")["prediction"]
    wrapped = lines(text, cells)
    assert "".join(wrapped) == text
    assert all(cells - 2 <= width(line) <= cells for line in wrapped[:-1])


@pytest.mark.parametrize(
    ("text", "cells", "wrapped"),
    [
        ("the quick brown fox", 11, ["the quick ", "brown fox"]),
        ("一二三，四五", 6, ["一二", "三，四", "五"]),
        ("一二「三」", 6, ["一二", "「三」"]),
        ("中文word", 6, ["中文", "word"]),
        ("abcdefgh", 3, ["abc", "def", "gh"]),
        ("abc‹ESC›", 6, ["abc", "‹ESC›"]),
        ("a\n\nb\n", 5, ["a", "", "b", ""]),
        ("", 5, [""]),
    ],
)
def test_where_lines_break(text, cells, wrapped):
    assert lines(text, cells) == wrapped


def test_a_word_in_two_styles_moves_down_whole():
    assert list(wrap([("one tw", 1), ("o", 2)], 6)) == [[("one ", 1)], [("tw", 1), ("o", 2)]]


def test_wrapping_is_lazy():
    assert next(wrap(itertools.repeat(("中文", 0)), 4)) == [("中文", 0)]


@given(texts, st.integers(1, 20))
def test_wrapping_keeps_every_grapheme_within_the_width(text, cells):
    shown = visible(text)
    wrapped = [list(graphemes(line)) for line in lines(shown, cells)]
    assert list(itertools.chain(*wrapped)) == [grapheme for grapheme in graphemes(shown) if grapheme != "\n"]
    assert all(cell_len("".join(line)) <= cells or sum(map(bool, map(width, line))) == 1 for line in wrapped)


def test_plain_text_needs_no_heavy_import():
    script = "import sys, stemreview.diff.display as d; d.fit('name', 8); print('rich' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "False"
