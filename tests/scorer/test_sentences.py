import pytest

from stemreview.scorer.sentences import are_sentences, have_words

SEGMENTED = "今天 下午 我们 去 图书馆 看书"
UNSEGMENTED = SEGMENTED.replace(" ", "")


@pytest.mark.parametrize(
    ("reference", "prediction", "expected"),
    [
        ("stop", "top", True),
        ("오늘 날씨가 정말 좋네요", "오늘 날씨가 좋네요", True),
        ("the kettle is on", UNSEGMENTED, True),
        (UNSEGMENTED, UNSEGMENTED, False),
        ("北京", "北京", False),
        ("已知 x = 3 ，求 y 的值", "已知 x = 3 ，求 y 的值", False),
        ("วันนี้อากาศดีมาก เราไปเดินเล่นกัน", "วันนี้อากาศดีมาก เราไปเดินเล่นกัน", False),
        (SEGMENTED, SEGMENTED, True),
        (SEGMENTED, UNSEGMENTED, False),
        (UNSEGMENTED, SEGMENTED, False),
    ],
)
def test_words_are_counted_where_spaces_mark_them(reference, prediction, expected):
    assert have_words([reference], [prediction]) is expected


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (["turn it off"], True),
        (["yeah", "right", "mm hmm", "okay", "so we could move it to friday", "i do not see why not"], True),
        (["Paris", "in 1972", "the Bank of England", "Bobby Scott", "a very long answer " * 50], False),
        (["lights on", "stop"], False),
        ([], False),
    ],
)
def test_sentences_are_told_from_short_answers(references, expected):
    assert are_sentences(references) is expected
