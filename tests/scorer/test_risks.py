import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer
from stemreview.scorer import MappingStage, Pipeline, RegexStage, Row, find_risk
from stemreview.scorer.risks import examine
from tests.scorer.risk_pairs import HARMLESS, RISKY, pairs, pipeline, risky_many
from tests.support import acceptance, cases

DEFAULT = Pipeline()


def judged(name, reference, prediction, **row):
    row = Row((reference,), prediction, **row)
    assert pipeline(name).passes(row)
    return find_risk(pipeline(name), row)


def read_closely(chosen, reference, prediction):
    return examine(chosen.running, chosen.rule, chosen.steps(Row((reference,), prediction)))


@pytest.mark.parametrize("case", cases("score"))
def test_cases(case):
    found = find_risk(Pipeline(case["stages"]), Row((case["reference"],), case["prediction"]))
    assert bool(found) == case.get("risky_pass", False)


@pytest.mark.parametrize(("name", "stage", "reference", "prediction"), list(pairs(RISKY)))
def test_a_change_of_meaning_is_flagged_with_the_stage_that_hid_it(name, stage, reference, prediction):
    assert judged(name, reference, prediction).passed_by == stage
    if pipeline(name).match == "exact" and "last-number" not in name:
        assert judged(name, prediction, reference).passed_by == stage


@pytest.mark.parametrize(("name", "reference", "prediction"), list(pairs(HARMLESS)))
def test_a_harmless_difference_is_not(name, reference, prediction):
    assert judged(name, reference, prediction) is None
    assert read_closely(pipeline(name), reference, prediction) is None


@pytest.mark.parametrize(
    ("reference", "prediction", "said"),
    [
        ("2.5公斤", "25公斤", "a decimal point differs: 2.5公斤 against 25公斤 (passed by punct)"),
        (
            "It fell to -8 at night",
            "it fell to 8 at night",
            "a minus sign differs: -8 against 8 (passed by punct)",
        ),
        ("10³", "103", "an exponent differs: 10³ against 103 (passed by nfkc)"),
        ("5%\x1b", "5\x1b", "a percent sign differs: 5%\x1b against 5\x1b (passed by punct)"),
    ],
)
def test_the_sentence(reference, prediction, said):
    assert str(judged("default", reference, prediction)) == said


@pytest.mark.parametrize("row", [Row(("2.5",), "26"), Row(("?",), None), Row(("2.5",), "25", unparsed=True)])
def test_a_failing_row_has_no_risk(row):
    assert find_risk(DEFAULT, row) is None


def test_a_prediction_equal_to_any_reference_is_safe():
    assert find_risk(DEFAULT, Row(("2.5", "25"), "25")) is None


@pytest.mark.parametrize(("item", "label"), [("28", "28. "), ("3.2", "3.2、"), ("7", "7. (B) ")])
def test_a_removed_label_is_harmless_and_hides_no_other_risk(item, label):
    name = "default+item-number+field-label"
    assert judged(name, "48歲", f"{label}48歲", item=item, field="B") is None
    assert judged(name, "4.8歲", f"{label}48歲", item=item, field="B").passed_by == "punct"


@pytest.mark.parametrize(
    ("item", "reference", "prediction"), [("3", "14", "3.14"), ("2", "5", "2.5"), ("10", "30", "10:30")]
)
def test_a_label_that_may_be_part_of_a_number_is_flagged(item, reference, prediction):
    score = Scorer(stages="item-number,nfkc,punct")(prediction, reference, item=item)
    assert score.risk == (
        f"the label may be part of a number: {reference} against {prediction} (passed by item-number)"
    )


def test_a_number_before_a_question_is_a_label():
    question = "48歲男性頭痛，何者正確？"
    score = Scorer(stages="item-number")(f"28.{question}", question, item="28")
    assert (score.passed, score.risk) == (True, None)


@pytest.mark.parametrize(
    ("stage", "reference", "prediction", "passed_by"),
    [
        (RegexStage("mine", r"(?s).*#### "), "3 * 1.5 #### 4.5", "4.5", None),
        (RegexStage("mine", r"(?s).*#### "), "3 * 1.5 #### 4.5", "45", "punct"),
        (RegexStage("mine", r"\d"), "room 12", "room 13", "mine"),
        (RegexStage("mine", r"[a-z]"), "yes", "no", "mine"),
        (RegexStage("mine", r"[-.]"), "-5", "5", "mine"),
        (RegexStage("mine", r"[-.]"), "2.5", "25", "mine"),
        (RegexStage("mine", r"[-.]|Answer: "), "2.5", "Answer: 25", "mine"),
        (MappingStage("mine", (("-", ""), (".", ""))), "-5", "5", "mine"),
        (MappingStage("mine", (("三", "3"),)), "3天", "三天", None),
    ],
)
def test_the_users_own_stage_is_trusted_unless_it_erases_the_answer_or_changes_a_number(
    stage, reference, prediction, passed_by
):
    custom = Pipeline(("mine", *DEFAULT.stages), custom=(stage,))
    row = Row((reference,), prediction)
    assert custom.passes(row)
    assert getattr(find_risk(custom, row), "passed_by", None) == passed_by


@pytest.mark.parametrize(
    "stages", [DEFAULT.stages, ("space", "lower", "punct"), ("accents", *DEFAULT.stages)]
)
def test_joined_words_are_named_and_counted(stages):
    reference, prediction = "He saw my well-paid therapist.", "he saw my well paid the rapist"
    found = find_risk(Pipeline(stages), Row((reference,), prediction))
    assert str(found) == "different words were joined: therapist against the rapist (passed by space)"
    assert risky_many(Pipeline(stages), [reference], [prediction]) == [0]


def test_words_that_the_users_own_stage_joins_are_trusted():
    custom = Pipeline(("mine", *DEFAULT.stages), custom=(MappingStage("mine", (("to day", "today"),)),))
    assert find_risk(custom, Row(("not to day",), "not today")) is None
    assert find_risk(custom, Row(("a part to day",), "apart today")).reason.endswith("a part against apart")


def test_a_change_deep_in_a_long_text_is_found():
    filler = "(1, '2' *3* [4 " * 5000
    assert "2.5 against 25" in judged("default", f"{filler}is 2.5 m", f"{filler}is 25 m").reason


def test_few_of_the_exams_passes_are_flagged():
    records = [
        record for path in acceptance("exam/published").iterdir() for record in json.loads(path.read_bytes())
    ]
    passes = [Row((record["label"],), record["pred"]) for record in records if record["ispass"]]
    assert len(passes) == 203
    assert sum(find_risk(DEFAULT, row) is not None for row in passes) <= 5


KEPT = ["1", "2", "50", "000", "x", "a", "mw", "F", "the", "度", "十", "三", "不", "可", "=", "+", "後"]
DROPPED = ["", "", "", " ", " ", *".,-/:%!*#()[]'\"_、，．－％（）–\n\0", ", "]
FORMS = {"2": "²₂２②", "mw": ["mW", "MW"], "a": "A", "x": "X", "後": "后"}
NAMES = ["default"] * 4 + ["squad", "naive", "cmrc", "default/contains", "squad/f1:0.5", "default+simplified"]


def passing_pairs(chosen, seed, count):
    """Pairs with the same words and digits, and different forms of them and marks between them."""
    generator = random.Random(seed)

    def written(words):
        forms = [generator.choice([word, word, *FORMS.get(word, ())]) for word in words]
        return "".join(form + generator.choice(DROPPED) for form in ["", *forms])

    drawn = (generator.choices(KEPT, k=generator.randint(0, 4)) for _ in range(count))
    found = [(written(words), written(words)) for words in drawn]
    return [pair for pair in found if pair[0] != pair[1] and chosen.passes(Row(pair[:1], pair[1]))]


@given(st.sampled_from(NAMES), st.integers())
def test_the_batch_agrees_with_each_row(name, seed):
    chosen = pipeline(name)
    found = passing_pairs(chosen, seed, 30)
    risks = [find_risk(chosen, Row((reference,), prediction)) for reference, prediction in found]
    flagged = risky_many(chosen, [pair[0] for pair in found], [pair[1] for pair in found])
    assert flagged == [index for index, risk in enumerate(risks) if risk]


@pytest.mark.parametrize("name", sorted(set(NAMES)))
def test_the_screen_hides_nothing_that_a_close_reading_finds(name):
    chosen = pipeline(name)
    found = passing_pairs(chosen, 1, 600)
    flagged = set(risky_many(chosen, *zip(*found, strict=True)))
    assert flagged
    assert [
        pair for index, pair in enumerate(found) if index not in flagged and read_closely(chosen, *pair)
    ] == []


@pytest.mark.parametrize("stage", ["boxed", "last-number"])
@pytest.mark.parametrize(
    ("response", "is_risky"),
    [
        (r"<think>Maybe \boxed{18}. No.</think> It is twenty.", True),
        (r"Maybe \boxed{18}. No.</think> It is twenty.", True),
        (r"<think>Maybe \boxed{18}, or", True),
        (r"<think>Maybe \boxed{20}. No.</think> It is \boxed{18}.", False),
    ],
)
def test_an_answer_inside_the_reasoning_is_risky(stage, response, is_risky):
    score = Scorer(stages=[stage])(response, "18")
    assert score.passed
    assert ("inside the reasoning" in (score.risk or "")) == is_risky
