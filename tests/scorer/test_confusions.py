"""How a row's word errors are named."""

import pytest

from stemreview.scorer import Pipeline, Row, align_words
from stemreview.scorer.confusions import WordConfusion, word_confusions


@pytest.mark.parametrize(
    ("reference", "prediction", "named"),
    [
        ("put the kettle on", "Put the kettle on.", []),
        ("put the kettle on it", "put cattle on it now", ["-the", "kettle→cattle", "+now"]),
        ("not to day sir", "not today sir", ["to day→today"]),
        ("is anyone in", "is any one in", ["anyone→any one"]),
        ("see mr grey go", "see mister gray go", ["mr→mister", "grey→gray"]),
        ("see mr to day", "see mister today", ["mr→mister", "to day→today"]),
        ("okay i will go", "OK, I'll go", ["okay→ok", "i will→ill"]),
        ("so it's late", "so it is late", ["its→it is"]),
        ("have a nice day", "have an ice day", ["a nice→an ice"]),
        ("in nineteen twenty or so", "in 1920 or so", ["nineteen twenty→1920"]),
        ("out of the way", "out way", ["-of", "-the"]),
        ("the end", "the end thank you all for watching", ["+thank you … (5 words)"]),
        ("one two three four five", "", ["-one two … (5 words)"]),
    ],
)
def test_errors_are_named_in_order(reference: str, prediction: str, named: list[str]) -> None:
    alignment = align_words(Pipeline(), Row(references=(reference,), prediction=prediction))
    assert list(map(str, word_confusions(alignment))) == named


@pytest.mark.parametrize(
    ("reference", "prediction", "kind"),
    [
        ("to day", "today", "joined or split"),
        ("twenty five", "25", "numbers"),
        ("150", "$150", "numbers"),
        ("world", "wor1d", "one letter"),
        ("lower", "lowered", "word endings"),
        ("kettle", "cattle", "similar words"),
        ("", "uh", "extra words"),
        ("the", "", "missing words"),
        ("beg", "make", "different words"),
        ("", "thank you all for watching", "passages"),
    ],
)
def test_each_confusion_has_a_kind(reference, prediction, kind):
    assert WordConfusion(reference, prediction).kind == kind
