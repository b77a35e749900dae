import pytest

from stemreview import Scorer
from stemreview.scorer import Pipeline, Row, describe_extra, edit_set

STEM = "哪一種水果最甜?"
OPTIONS = {"A": ("西瓜",), "B": ("芒果",), "C": ("檸檬",), "D": ("葡萄柚",)}
LISTED = "\nA.西瓜\nB.芒果\nC.檸檬\nD.葡萄柚"
CONTEXT = ("請先閱讀短文再作答。", "夏天的市場很熱鬧。")


@pytest.mark.parametrize(
    ("references", "prediction", "expected"),
    [
        (("abcde",), "ABCDE!", None),
        (("abcde",), None, "missing"),
        (("abcde",), " ?", "missing"),
        (("",), None, "missing"),
        (("ab",), "abxab", "extra-after"),
        (("ab",), "xab", "extra-before"),
        (("ab",), "xabx", "extra-both"),
        (("abcde",), "c", "truncated"),
        (("abcde",), "abxyz", "edited"),
        (("abcde",), "awxyz", "unrelated"),
        (("vwxyz", "abcde"), "abcd", "truncated"),
        (("",), "a", "unrelated"),
        ((), "a", "unrelated"),
    ],
)
def test_causes(references, prediction, expected):
    assert Scorer()(prediction, references).cause == expected


def test_a_pair_of_very_long_texts():
    row = Row(("山川日月" * 25_000,), "山川日火" * 25_000)
    assert (Scorer()(row.prediction, row.references).cause, edit_set(Pipeline(), row)) == (
        "edited",
        "many edits",
    )


@pytest.mark.parametrize("pipeline", [Pipeline(), Pipeline(())], ids=["default", "strict"])
@pytest.mark.parametrize(
    ("prediction", "words"),
    [
        (f"１２．{STEM}", "the item number"),
        (f"Stem: {STEM}", "its field label"),
        (STEM + LISTED, "its other fields A to D"),
        (STEM + LISTED.replace("柚", "油"), "its other fields A to D"),
        (STEM + "西瓜、芒果、檸檬、葡萄柚", "its other fields A to D"),
        (STEM + "A.西瓜 B.芒果", "its other fields A and B"),
        (STEM + "芒果", "its other field B"),
        (f"12.{STEM}{LISTED}", "the item number and its other fields A to D"),
        (f"{STEM}{LISTED}\n以上就是我從題目裡找到的內容", "its other fields A to D and other text"),
        (f"12.{STEM}好的", "the item number and other text"),
        ("".join(CONTEXT) + STEM, "the context"),
        (f"12.{CONTEXT[0]}{STEM}", "the item number and part of the context"),
        (STEM * 3, "the reference again"),
        (f"`{STEM}`", "punctuation or symbols"),
        (f"13.{STEM}", None),
        (STEM, None),
        (STEM[:3], None),
        (None, None),
    ],
)
def test_extra_text_is_named_in_the_items_terms(pipeline, prediction, words):
    assert describe_extra(pipeline, Row((STEM,), prediction, "12", "stem", CONTEXT), OPTIONS) == words


def test_extra_text_may_be_another_reference_or_whitespace():
    assert describe_extra(Pipeline(), Row(("Mumbai", "Bombay"), "Mumbai (Bombay)"), {}) == "another reference"
    assert describe_extra(Pipeline(()), Row(("yes",), "yes\n"), {}) == "whitespace"


@pytest.mark.parametrize(
    ("reference", "prediction", "edits"),
    [
        ("甲,乙,丙?", "甲，乙，丙？", ",→， ?→？"),
        ("丁?戊,", "丁？戊，", ",→， ?→？"),
        ("a, b", "a，b", ",→， whitespace"),
        ("Paris", "PARIS.", "+. case"),
        ("ab c", "a bc", "whitespace"),
        ("「好」", "好", "-「 -」"),
        ("32歲", "73.32歲", "+73."),
        ("yes", "yes,indeed", "+text"),
        ("臺北", "台北", "臺→台"),
        ("north", "a wholly different answer", "many edits"),
        ("a", None, "missing"),
        ("a", "a", "no edits"),
    ],
)
def test_edit_sets(reference, prediction, edits):
    assert edit_set(Pipeline(()), Row((reference,), prediction)) == edits
