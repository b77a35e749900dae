import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.diff.characters import diff_row
from stemreview.diff.display import split_graphemes, visible
from stemreview.diff.spans import Span, Tone
from stemreview.scorer.catalogue import PRESETS
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from tests.diff.diff_rows import CUSTOM, pipelines, rows
from tests.support import case, cases

DEFAULT, STRICT, SQUAD = Pipeline(), Pipeline(()), Pipeline(PRESETS["squad"])
BRACKETS = {Tone.EQUAL: "{}", Tone.FORGIVEN: "<{}>", Tone.COUNTED: "[{}]"}


def drawn(diff):
    sides = (diff.reference, diff.prediction)
    return tuple("".join(BRACKETS[span.tone].format(span.text) for span in side) for side in sides)


def texts(spans, tone):
    return [span.text for span in spans if span.tone is tone]


def diff_case(name):
    example = case(name)
    repeat = example.get("repeat", 1)
    return diff_row(
        Pipeline(example["stages"]), Row((example["reference"] * repeat,), example["prediction"] * repeat)
    )


def with_stages(*names):
    return Pipeline(custom=CUSTOM).with_stages((*PRESETS["default"], *names))


COUNTED_IN_CASES = {
    "diff-one-han": (["三"], ["五"]),
    "diff-skin-tone": (["👋🏻"], ["👋🏿"]),
    "diff-zwj": (["👩‍🍳"], ["👩‍🔧"]),
    "diff-flags": (["🇨🇦"], ["🇨🇭"]),
    "diff-combining": (["e\u0301"], ["e"]),
    "diff-expansion": (["米"], ["麵"]),
    "diff-lower-length": (["甲"], ["乙"]),
    "diff-crlf": (["左"], ["右"]),
    "diff-astral": (["村"], ["中"]),
    "diff-homoglyph": (["o"], ["\u043e"]),
    "diff-variation": (["辻"], ["辻\U000e0100"]),
    "diff-repetitive": ([], ["甲", "乙"]),
}


@pytest.mark.parametrize("example", cases("diff"))
def test_cases(example):
    diff = diff_case(example["id"])
    counted = texts(diff.reference, Tone.COUNTED), texts(diff.prediction, Tone.COUNTED)
    assert diff.cut_short == ("repeat" in example)
    if diff.cut_short:
        assert (counted[0][:3], counted[1][:3]) == (["月"] * 3, ["火"] * 3)
    else:
        assert counted == COUNTED_IN_CASES[example["id"]]


@pytest.mark.parametrize(
    ("pipeline", "reference", "prediction"),
    [
        (DEFAULT, "32歲<,>男", "[73]<.>32歲<，>男"),
        (DEFAULT, "32歲[男]", "[73]32歲[女]"),
        (DEFAULT, "「甲」，[乙]。", "「甲」，[丙]。"),
        (DEFAULT, "甲，乙", "甲，< >乙<。>"),
        (DEFAULT, "哪個？", "哪個？<\n>[A. 甲 B. 乙]"),
        (DEFAULT, "<５㎏>的[米]", "<5kg>的[麵]"),
        (DEFAULT, "<ガ>", "<ｶﾞ>"),
        (DEFAULT, "<ΟΔΟΣ> [a]", "<οδος> [b]"),
        (DEFAULT, "the [quick] brown fox jumps", "the [slow] brown fox jumps"),
        (DEFAULT, "we saw [the] thin man", "we saw thin man"),
        (DEFAULT, "colo[u]r is red", "color is red"),
        (DEFAULT, "[A]", "[D]"),
        (STRICT, "yes", "yes[ ]"),
        (STRICT, "[ＵＳＢ３]", "[USB3]"),
        (SQUAD, "<The >theatre [opens]", "theatre [shuts]"),
        (SQUAD, "in the big, [red] barn", "in the big, [tan] barn"),
        (with_stages("item-number"), "7歲[男]孩", "<7. >7歲[女]孩"),
        (with_stages("boxed"), "1[2]", r"<So 13, \boxed{>1[3]<}>"),
        (with_stages("last-number"), "18", "<18 or so, say >18<.>"),
        (with_stages("numbers"), "18 [m]", "18<.00> [g]"),
        (with_stages("accents"), "caf<é> [1]", "caf<e> [2]"),
        (with_stages("simplified"), "<圖書館>[北]", "<图书馆>[南]"),
        (with_stages("answer"), "Pari[s]", "<Answer: >Pari[z]"),
        (with_stages("short"), "<US> and [A]", "<United States> and [B]"),
        (with_stages("short"), "to <U>[K]", "to [United States]"),
        (DEFAULT.with_match("contains"), "7", "<47 or >7< or so>"),
        (DEFAULT.with_match("suffix"), "no", "<no, >no"),
        (SQUAD.with_match("f1:0.5"), "<Barack >Obama", "Obama"),
    ],
)
def test_what_is_forgiven_and_what_is_counted(pipeline, reference, prediction):
    raw = [text.translate(dict.fromkeys(b"<>[]")) for text in (reference, prediction)]
    assert drawn(diff_row(pipeline, Row((raw[0],), raw[1], item="7"))) == (reference, prediction)


@pytest.mark.parametrize(
    "row", [Row(("今天天氣很好",), "請問下列何者，正確"), Row(("a",), None), Row(("a",), ""), Row((), "a")]
)
def test_unrelated_and_missing_texts_are_plain(row):
    assert drawn(diff_row(DEFAULT, row)) == ("".join(row.references), row.prediction or "")


def test_the_closest_reference_is_drawn():
    assert drawn(diff_row(DEFAULT, Row(("Rome", "Paris"), "Pariz"))) == ("Pari[s]", "Pari[z]")


def test_the_normalized_view_shows_what_the_match_rule_saw():
    assert drawn(diff_row(DEFAULT, Row(("５㎏，米",), "5 KG 麵"), normalized=True)) == ("5kg[米]", "5kg[麵]")


@pytest.mark.parametrize(
    ("name", "remarks"),
    [
        ("diff-homoglyph", ("the prediction has о U+043E CYRILLIC SMALL LETTER O, not o U+006F",)),
        ("diff-variation", ("the prediction has ‹VS17› U+E0100 VARIATION SELECTOR-17",)),
        ("score-unicode-minus", ("the prediction has − U+2212 MINUS SIGN",)),
        ("score-zwsp", ("the prediction has ‹ZWSP› U+200B ZERO WIDTH SPACE",)),
        (
            "score-dotted-i",
            ("the reference has İ U+0130 LATIN CAPITAL LETTER I WITH DOT ABOVE, not i U+0069",),
        ),
        ("display-rtl", ("changed in the reference: 41", "changed in the prediction: 14")),
        ("diff-zwj", ()),
        ("diff-one-han", ()),
    ],
)
def test_remarks(name, remarks):
    assert diff_case(name).remarks == remarks


def test_what_a_stage_dropped_is_not_remarked_on():
    assert diff_row(DEFAULT, Row(("甲乙丙丁",), "甲乙丙丁戊\u3000己")).remarks == ()


def test_whitespace_is_marked_only_where_it_differs():
    spans = [Span("a b\n\x1b", Tone.EQUAL), Span(" \n", Tone.FORGIVEN), Span("c d  e\u3000", Tone.COUNTED)]
    assert [span.shown for span in spans] == ["a b\n‹ESC›", "␣↵\n", "c d␣␣e‹IDSP›"]


def long_text(seed):
    return "".join(random.Random(seed).choices([chr(0x4E00 + offset) for offset in range(2000)], k=100_000))


def test_scattered_changes_in_a_long_text_are_each_found():
    text = long_text(1)
    edited = f"{text[:10]}A{text[11:40_000]}{'B' * 5000}{text[40_000:70_000]}，"
    edited += text[70_000:99_000] + text[99_003:]
    diff = diff_row(DEFAULT, Row((text,), edited))
    assert not diff.cut_short
    assert texts(diff.reference, Tone.COUNTED) == [text[10], text[99_000:99_003]]
    assert texts(diff.prediction, Tone.COUNTED) == ["A", "B" * 5000]
    assert texts(diff.prediction, Tone.FORGIVEN) == ["，"]


def test_long_unrelated_texts_are_plain():
    diff = diff_row(DEFAULT, Row((long_text(1),), long_text(2)))
    assert [span.tone for span in diff.reference + diff.prediction] == [Tone.EQUAL] * 2


def test_a_long_pass_with_too_much_to_forgive_says_that_it_is_cut_short():
    diff = diff_row(DEFAULT, Row(("甲乙丙," * 25_000,), "甲乙丙，" * 25_000))
    assert diff.cut_short
    assert set(texts(diff.prediction, Tone.FORGIVEN)) == {"，"}


@given(pipelines, rows)
def test_spans_join_back_and_split_no_grapheme(pipeline, row):
    compared = pipeline.compare(row)
    raw, normal = diff_row(pipeline, row), diff_row(pipeline, row, normalized=True)
    for spans, text in (
        (raw.reference, compared.reference),
        (raw.prediction, row.prediction),
        (normal.reference, compared.normal_reference),
        (normal.prediction, compared.normal_prediction),
    ):
        assert [part for span in spans for part in split_graphemes(span.text)] == split_graphemes(text)
    assert all(visible(line) == line and "\n" not in line for line in raw.remarks + normal.remarks)


@given(pipelines, rows)
def test_something_is_counted_exactly_when_a_row_fails(pipeline, row):
    for diff in (diff_row(pipeline, row), diff_row(pipeline, row, normalized=True)):
        tones = {span.tone for span in diff.reference + diff.prediction}
        if pipeline.passes(row):
            assert Tone.COUNTED not in tones
        elif Tone.COUNTED not in tones:
            assert tones <= {Tone.EQUAL}


@given(rows)
def test_with_no_stages_nothing_is_forgiven_and_the_rest_is_equal(row):
    diff = diff_row(STRICT, row)
    assert not texts(diff.reference + diff.prediction, Tone.FORGIVEN)
    if texts(diff.reference + diff.prediction, Tone.COUNTED):
        assert "".join(texts(diff.reference, Tone.EQUAL)) == "".join(texts(diff.prediction, Tone.EQUAL))


@given(st.text("甲乙丙ab", min_size=4, max_size=30), st.data())
def test_one_inserted_character_is_the_only_thing_counted(text, data):
    at = data.draw(st.integers(0, len(text)))
    diff = diff_row(DEFAULT, Row((text,), f"{text[:at]}丁{text[at:]}。"))
    assert drawn(diff) == (text, f"{text[:at]}[丁]{text[at:]}<。>")


@pytest.mark.parametrize("seed", range(20))
def test_what_a_long_diff_leaves_equal_is_equal(seed):
    generator = random.Random(seed)
    alphabet = generator.choice(["ab", "abcdefgh \n", "甲乙丙丁戊己e\u0301"])
    text = edited = "".join(generator.choices(alphabet, k=6000))
    for _ in range(generator.choice([1, 10, 400])):
        at, gone, new = generator.randrange(6000), *generator.choices([0, 1, 3, 700], [9, 9, 9, 0.1], k=2)
        edited = edited[:at] + "".join(generator.choices(alphabet, k=new)) + edited[at + gone :]
    diff = diff_row(STRICT, Row((text,), f"!{edited}?"))
    assert "".join(span.text for span in diff.reference) == text
    if texts(diff.prediction, Tone.COUNTED):
        assert "".join(texts(diff.reference, Tone.EQUAL)) == "".join(texts(diff.prediction, Tone.EQUAL))
    assert not texts(diff.reference + diff.prediction, Tone.FORGIVEN)
