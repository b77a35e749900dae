from collections import Counter

import pytest

from stemreview.readers import read_table
from tests.readers.support import names, outcomes, read
from tests.support import acceptance

EXAM = ["1_llama_en", "2_llama_zh", "3_llama_chat", "4_gemma", "5_json_gemma"]


@pytest.mark.parametrize("shape", ["dataset", "published", "responses", "raw"])
def test_each_exam_shape_gives_the_published_scores(shape):
    dataset = read(acceptance(f"exam/{shape}"))
    assert names(dataset) == EXAM
    assert [sum(outcomes(contestant, field="stem")) for contestant in dataset.contestants] == [
        6,
        29,
        10,
        79,
        79,
    ]
    assert {len(contestant.items) for contestant in dataset.contestants} == {80}
    assert len({id(contestant.items) for contestant in dataset.contestants}) == 1
    assert dataset.warnings == ()


@pytest.mark.parametrize("shape", ["dataset", "responses", "raw"])
def test_exam_options(shape):
    dataset = read(acceptance(f"exam/{shape}"))
    assert dataset.fields == ("stem", "A", "B", "C", "D")
    assert [sum(outcomes(contestant, field="A")) for contestant in dataset.contestants] == [
        15,
        28,
        64,
        76,
        80,
    ]
    assert [sum(outcomes(contestant, field="D")) for contestant in dataset.contestants] == [
        13,
        27,
        64,
        76,
        80,
    ]


@pytest.mark.parametrize("shape", ["responses", "raw"])
def test_verdicts_can_carry_between_the_exam_shapes(shape):
    both = read(acceptance("exam/dataset"), acceptance(f"exam/{shape}"))
    assert len({id(contestant.items) for contestant in both.contestants}) == 1
    by_name = {contestant.name: contestant.predictions for contestant in both.contestants}
    assert all(by_name[f"dataset/{name}"] == by_name[f"{shape}/{name}"] for name in EXAM)


def test_published_outcomes_are_kept():
    for contestant in read(acceptance("exam/published")).contestants:
        assert list(contestant.recorded[0].outcomes) == outcomes(contestant, field="stem")


def test_one_file_of_outputs_with_references_from_elsewhere():
    references = acceptance("exam/responses/structured_output_dataset.json")
    dataset = read(acceptance("exam/raw/2_llama_zh.json"), references=references)
    assert sum(outcomes(dataset.contestants[0], field="stem")) == 29
    assert references in dataset.files


@pytest.mark.medium
@pytest.mark.parametrize(
    ("name", "total", "strict", "squad"),
    [
        ("openqa/NQ301_text-davinci-003_zeroshot.jsonl", 301, 2, 38),
        ("openqa/NQ301_text-davinci-003_fewshot-n64.jsonl", 301, 88, 102),
        ("openqa/NQ_DPR.jsonl", 3610, 306, 1477),
        ("openqa/NQ_EMDR2.jsonl", 3610, 429, 1858),
        ("openqa/NQ301_BEM.tsv", 1490, 183, 341),
        ("speech", 2620, 2030, 2055),
        ("table/wer_results.csv", 248, 0, 164),
        ("table/converted_wer_results.xlsx", 248, 0, 164),
    ],
)
def test_tables_need_no_mapping(name, total, strict, squad):
    dataset = read(acceptance(name), split_references=" | " if "BEM" in name else None)
    (contestant,) = dataset.contestants
    found = len(contestant.items), sum(outcomes(contestant, "strict")), sum(outcomes(contestant, "squad"))
    assert found == (total, strict, squad)
    assert dataset.warnings == ()


def test_the_joined_table_against_its_human_column():
    (contestant,) = read(acceptance("openqa/NQ301_joined.jsonl"), extra_keys=("human",)).contestants
    counts = Counter(zip(outcomes(contestant, "squad"), contestant.extras["human"], strict=True))
    assert counts == {(True, "Yes"): 321, (True, "No"): 20, (False, "Yes"): 495, (False, "No"): 654}


def test_judges_and_judgements_open_as_tables():
    judge = read_table(acceptance("exam/judges/correctness/2_llama_zh.json"))
    assert judge.columns["ispass"].count("true") == 30
    assert len(set(judge.columns["id"])) == 80
    human = read_table(acceptance("openqa/NQ301_human.tsv"))
    assert (len(human.places), human.roles.get("context"), human.roles.get("prediction")) == (
        1490,
        "Question",
        "Model answer",
    )
