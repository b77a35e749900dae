import pytest

from stemreview.scorer import (
    Pipeline,
    RegexStage,
    Row,
    deciding_stages,
    would_pass_under,
    would_pass_with,
    would_pass_with_preset,
)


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


@pytest.mark.parametrize(
    ("reference", "prediction"),
    [
        ("I", "I am sorry, but I cannot answer that."),
        ("3", "There are 3 groups of 4, so the answer is 12."),
        ("Paris", "It is not Paris; it is Lyon."),
        ("ant", "An elephant."),
    ],
)
def test_a_loose_rule_is_not_advised_for_a_match_by_chance(reference, prediction):
    row = Row((reference,), prediction)
    assert Pipeline(match="contains").passes(row)
    assert would_pass_under(Pipeline(), row) == ()
    assert would_pass_with_preset(Pipeline(), row) is None


def test_a_field_that_is_cut_out_already_gets_no_advice_of_the_preset():
    assert would_pass_with_preset(Pipeline(), Row(("3/8",), "0.375", field="stem")) is None


def test_the_other_parts_of_the_preset_are_advised_once_one_is_on():
    row = Row(("3/8",), "The answer is 0.375.")
    assert would_pass_under(Pipeline(("final-answer",)), row) == ("answer",)
    assert "final-answer" in would_pass_with(Pipeline(("reasoning",)), row._replace(references=("0.375",)))


def test_the_preset_is_advised_until_it_is_on():
    row = Row(("3/8",), "Three of the eight are red, so the answer is 0.375.")
    assert would_pass_with_preset(Pipeline(), row) == "answer"
    assert would_pass_with_preset(Pipeline().with_preset("answer"), row) is None


@pytest.mark.parametrize(
    ("reference", "answer"), [("3.5", "35"), ("3", r"3\pi"), ("-8", "8"), ("2", "12"), ("(1, 4]", "[1, 4]")]
)
def test_nothing_is_advised_that_would_pass_another_value(reference, answer):
    pipeline, row = Pipeline().with_preset("answer"), Row((reference,), rf"So \boxed{{{answer}}}.")
    assert (would_pass_with(pipeline, row), would_pass_under(pipeline, row)) == ((), ())
