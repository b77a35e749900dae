import sys

import pytest

from stemreview.errors import StemreviewError
from stemreview.scorer.catalogue import CATALOGUE, PRESETS
from stemreview.scorer.custom import MappingStage, RegexStage, build_stage
from stemreview.scorer.extractors import strip_label
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.rewrites import opencc_converters
from tests.support import ROOT

BEHAVIOUR = {
    "boxed": {
        r"so \boxed{1} or \boxed {\frac{1}{2}}.": r"\frac{1}{2}",
        r"\boxed{\{1\}\\}": r"\{1\}\\",
        r"\boxed{\boxed{7}}": "7",
        r"\boxed{3} then \boxed{4": "3",
        r"} \boxed{}": "",
        "no box {1}": "no box {1}",
    },
    "nfkc": {"ＵＳＢ３，①": "USB3,1", "ｶﾞ": "ガ"},
    "invisible": {"a\u200b\ufeff\u00ad\u202e\ufe0f\U000e0100\u3164b": "ab", "a \0\u0301": "a \0\u0301"},
    "accents": {"Crème brûlée": "Creme brulee", "Vie\u0323\u0302t": "Viet", "दिन ガ 한 ≠ ø": "दिन ガ 한 ≠ ø"},
    "chinese-numerals": {
        "全长三百 六十 米": "全长360米",
        "二〇二四年两次，百分之三点五": "2024年2次，3.5%",
        "三四个，万一": "三四个，万一",
        "eighty four": "eighty four",
    },
    "whisper-english": {
        " They’re Mr. Grey's eighty-four [noise] colours. ": "they are mister gray is 84 colors",
        "你好， 世界。": "你好世界",
    },
    "last-number": {
        "3 boxes cost $1,250.50.": "1,250.50",
        "it fell to -8.": "-8",
        "答案是-8度": "-8",
        "pages 3-4": "4",
        "1,2,3": "3",
        "1,2345": "2345",
        "about .5": ".5",
        "so...5": "5",
        "take 3/4": "3/4",
        "near 1e-5": "1e-5",
        "none": "none",
    },
    "numbers": {
        "18.00 and 12,000.50": "18 and 12000.5",
        "100 or 100. or 0.0": "100 or 100. or 0",
        "−8 and .50": "-8 and 0.5",
        "007 1.10.0 1,20 0,500 1234,000": "007 1.10.0 1,20 0,500 1234,000",
    },
    "lower": {"ÀB ΟΣ ß": "àb ος ß"},
    "trim": {"\u3000 a  b\n": "a  b"},
    "punct": {"「a」-b_%$+`−": "ab$+`−"},
    "ascii-punct": {"「a」-b_%$+`−": "「a」b−"},
    "cmrc-punct": {"《a》，b-c。,.?‘…": "abc,.?‘…"},
    "basic-only": {"aZ9 é中\n，ア": "a9 中\n"},
    "articles": {"the banana, an The a": "  banana,   The  "},
    "collapse": {" a \t\n b\u3000": "a b"},
    "space": {" a\u00a0\u3000\r\nb\u200b": "ab\u200b"},
    "simplified": {"圖書館 x\n": "图书馆 x\n", "後\0後\ud800後": "后\0后\ud800后"},
}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [(name, *example) for name, examples in BEHAVIOUR.items() for example in examples.items()],
    ids=ascii,
)
def test_what_each_stage_does(name, text, expected):
    assert CATALOGUE[name].apply(text) == expected


def test_the_catalogue_keeps_its_order():
    assert list(CATALOGUE) == [
        "reasoning",
        "run-on",
        "item-number",
        "field-label",
        "final-answer",
        *BEHAVIOUR,
    ]
    for stages in PRESETS.values():
        assert Pipeline().with_stages(stages).stages == stages


def test_the_manual_lists_every_stage_and_preset():
    page = (ROOT / "docs" / "stages.md").read_text(encoding="utf-8")
    assert [name for name in (*CATALOGUE, *PRESETS) if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize(
    "text", ["28.甲", "28、甲", "\u3000\n２８． 甲", "(28) 甲", "【28】甲", "28 : 甲", "28). 甲"]
)
def test_a_label_goes_with_its_separator(text):
    assert strip_label(text, "28") == "甲"


@pytest.mark.parametrize(
    "text", ["28", "28 apples", "28歲", "280.甲", "128.甲", "2.甲", "28,000", "甲28.", ""]
)
def test_anything_else_is_no_label(text):
    assert strip_label(text, "28") == text


def test_labels_are_literal_and_go_once():
    assert strip_label("a. A. x", "A") == "A. x"
    assert strip_label("q+(1): x", "q+(1)") == "x"
    assert strip_label(". x", "") == ". x"


def test_simplified_without_opencc_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "opencc", None)
    opencc_converters.cache_clear()
    with pytest.raises(StemreviewError, match="pip install opencc"):
        Pipeline(("simplified",))
    assert set(Pipeline().available) - set(Pipeline().usable) == {"simplified"}


def test_a_regex_stage_may_use_its_groups():
    assert build_stage(RegexStage("flip", r"(\d)-(\d)", r"\2-\1")).apply("1-2 3-4") == "2-1 4-3"


def test_a_mapping_is_literal_and_takes_the_longest_in_one_pass():
    stage = build_stage(MappingStage("map", (("a", "b"), ("b", "a"), ("ab", r"\1"), (".", ""))))
    assert stage.apply("ab.bax") == r"\1abx"


def test_a_summary_is_one_line():
    assert build_stage(RegexStage("cut", "\n.*", side="reference")).summary == r"Drop /\n.*/ (reference only)"


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (RegexStage("x", "("), "'x' has a bad pattern"),
        (RegexStage("x", "a{99999999999999999999}"), "bad pattern"),
        (RegexStage("x", "a", r"\1"), "bad replacement"),
        (RegexStage("x", "a", r"\g<none>"), "bad replacement"),
        (RegexStage("lower", "a"), "is taken"),
        (RegexStage("none", "a"), "is taken"),
        (RegexStage("a,b", "a"), "no comma"),
        (MappingStage("x", ()), "empty mapping"),
        (MappingStage("x", (("", "a"),)), "empty mapping or key"),
    ],
)
def test_a_bad_stage_is_refused_even_while_off(definition, message):
    with pytest.raises(StemreviewError, match=message):
        Pipeline(custom=(definition,))
