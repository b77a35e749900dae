"""The preset `speech`. The pairs are model-written."""

import json
import pickle
import subprocess
import sys
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer
from stemreview.scorer.speech import chinese_numerals, english_normalizer, whisper_english
from tests.support import ROOT, acceptance

SAME = """
they are sure | They’re sure. ;; well yes | Well… yes ;; mister smith | Mr. Smith ;; colour | color
nineteen eighty four | 1984 ;; twenty first | 21st ;; covid nineteen | COVID-19 ;; archaeology | archeology
你好世界 | 你好，世界。 ;; 我 买 了 三百 六十 个 | 我买了360个
我用 iPhone 十五 打电话 | 我用iPhone15打电话。
两个人两次 | 2个人2次 ;; 二〇二四年 | 2024年 ;; 二零二四年三月五日 | ２０２４年3月5日 ;; 幺三八零零 | 13800
百分之三点五 | 3.5％ ;; 百分 之 百 | 100% ;; 三万五千 | 3.5 万 ;; 一点五亿 | 1.5亿 ;; 三万五千 | 3万5千
一 心 一 意 | 一心一意。 ;; 万一下雨 | 万一，下雨 ;; 三点十五分 | 3点15分 ;; 三點半 | 3點半 ;; 兩萬 | 20000
零下五摄氏度 | -5℃ ;; 三分之一 | 1/3 ;; 第一，我们 | 第1我们 ;; 零点零零零零一 | 0.00001 ;; 三,四 | 三、四
2万3 | 两万三 ;; 3万5000 | 三万五千 ;; 1亿2345万6789 | 123456789 ;; 3万一千 | 31000 ;; 3.5千米 | 三点五千米
二两酒 | 2两酒 ;; 十两银子 | 10两银子 ;; 一千两百 | 1200 ;; 一百零两个 | 102个 ;; 5百万 | 五百万
"""
DIFFERENT = """
to day | today ;; fifteen | 50 ;; -5 degrees | 5 degrees ;; 3.5 | 35 ;; five percent | 5 ;; 十五 | 五十
三四个 | 34个 ;; 一两个 | 十二个 ;; 三，四 | 三十四 ;; 三,四 | 三十四 ;; 负五度 | 五度 ;; 三点五 | 三十五
百分之五 | 五 ;; 一百二 | 102 ;; 二零二四年 | 2025年 ;; 3，4 | 34
2万3 | 200003 ;; 3两肉 | 32肉 ;; 十两银子 | 12银子 ;; 三五天 | 35天 ;; 10百分点 | 1000分点
"""
PIECES = [
    *"零〇一幺两三十百千万亿萬廿半点點负年月日个参參壹015.,-%$ ([<)]'’，\0\ud800\u0301٣",
    *(
        "分之",
        "摄氏度",
        "零下",
        " one",
        " twenty",
        " point",
        " double",
        " oh",
        " decillion",
        " and a half",
        " um",
    ),
]


def pairs(table):
    return [pair.split(" | ") for line in table.strip().split("\n") for pair in line.split(" ;; ")]


@pytest.fixture(scope="module")
def scorer():
    return Scorer(preset="speech")


def test_the_cases(scorer):
    cases = map(json.loads, acceptance("answers/cases.jsonl").read_bytes().splitlines())
    spoken = [case for case in cases if case.get("preset") == "speech"]
    scores = [scorer(case["prediction"], case["reference"]) for case in spoken]
    assert len(spoken) == 6
    assert [(score.passed, score.risk) for score in scores] == [(case["correct"], None) for case in spoken]


@pytest.mark.parametrize(("reference", "prediction"), pairs(SAME))
def test_other_spellings_pass_with_no_flag(scorer, reference, prediction):
    score = scorer(prediction, reference)
    assert (score.passed, score.risk, score.wer) == (True, None, 0)


@pytest.mark.parametrize(("reference", "prediction"), pairs(DIFFERENT))
def test_other_numbers_and_words_fail(scorer, reference, prediction):
    assert not scorer(prediction, reference)


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_raises_or_warns(text):
    with warnings.catch_warnings(action="error"):
        normal = whisper_english(chinese_numerals(text))
    assert normal == " ".join(normal.split())


@pytest.mark.parametrize(
    "piece", ["9", "(", "[", " ", "um ", "one ", "one one decillion ", "一", "十", "1万", "\u0f73"]
)
def test_a_long_run_is_scored_and_hides_no_difference(scorer, piece):
    run = piece * 20_000
    assert scorer(f"{run} cat", f"{run} Cat.")
    assert not scorer(f"{run} cat", f"{run} dog")


@pytest.mark.parametrize("text", ["两十〇", "万万三", "十十一", "点点", "负", "百分之万"])
def test_what_is_no_number_raises_no_warning(text):
    with warnings.catch_warnings(action="error"):
        assert chinese_numerals(text)


def test_a_long_transcript_comes_out_as_it_would_whole():
    text = " ".join(f"we{'e' * (n % 7)} sold two hundred and eighty four of Mr. Grey's" for n in range(500))
    assert whisper_english(text) == english_normalizer()(text)


def test_a_scorer_survives_pickling(scorer):
    assert pickle.loads(pickle.dumps(scorer))("84 cars", "eighty four cars")


SCRIPT = """
import sys, warnings
from stemreview import Scorer
Scorer()("to day", "today").risk
assert not {"cn2an", "whisper_normalizer"} & set(sys.modules)
scorer, filters, opened = Scorer(preset="speech"), list(warnings.filters), []
sys.addaudithook(lambda event, arguments: event in ("open", "socket.connect") and opened.append(arguments))
assert scorer("万一有 (no) 3.5万 colour", "万一有三万五千color").risk
assert not opened, opened
assert warnings.filters == filters
"""


def test_it_is_imported_when_built_and_then_reads_and_prints_nothing():
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
