import pytest

from stemreview.scorer import Pipeline, RegexStage, Row, deciding_stages, would_pass_under, would_pass_with


@pytest.mark.parametrize(
    ("reference", "prediction", "stages"),
    [
        ("甲乙", "7.甲乙", ("item-number",)),
        ("café", "cafe", ("accents",)),
        ("18", "18.00", ("numbers",)),
        ("ls", "`ls`", ("ascii-punct", "cmrc-punct", "basic-only")),
        ("18", "so it is 18", ("last-number",)),
        ("Twice 9 is 18.\n#### 18", "it is 18", ("last-number",)),
        ("Apollo 13", "Friday the 13", ()),
        ("да", "нет", ()),
        ("да 甲", "нет 甲", ()),
        ("the", "an", ()),
        ("a", None, ()),
        ("a", "A", ()),
    ],
)
def test_would_pass_with(reference, prediction, stages):
    assert would_pass_with(Pipeline(), Row((reference,), prediction, "7")) == stages


def test_turning_a_stage_off_or_ones_own_on_can_help():
    pipeline = Pipeline(("nfkc", "punct"), custom=(RegexStage("bar", "‾"),))
    assert would_pass_with(pipeline, Row(("a",), "a‾"))[:2] == ("bar", "nfkc")


def test_would_pass_under():
    assert would_pass_under(Pipeline(), Row(("cat",), "Cats")) == ("contains", "prefix")
    assert would_pass_under(Pipeline(), Row(("cat",), "Cat")) == ()


def test_deciding_stages():
    assert deciding_stages(Pipeline(), Row(("now here",), "Nowhere")) == ("lower", "space")
    assert deciding_stages(Pipeline(), Row(("a",), "b")) == ()
