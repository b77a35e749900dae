"""Real tables, each in a layout of its author's own."""

import pytest

from stemreview.data import Run
from tests.cli.running import invoke_json
from tests.readers.support import outcomes, read, rows, write
from tests.support import acceptance


def test_mmlu_pro_is_scored_by_its_extracted_letter():
    dataset = read(acceptance("tools/mmlu-pro"))
    (contestant,) = dataset.contestants
    assert (sum(outcomes(contestant)), len(contestant.items), dataset.warnings) == (71, 150, ())
    assert contestant.predictions["text"][0] in contestant.full_outputs[0][-10:]
    assert len(contestant.question(0).choices) == 10


def test_an_answer_that_is_the_models_is_not_the_reference():
    folder = acceptance("tools/own-format")
    (score,) = invoke_json("score", folder, "--recorded-key", "is_correct")["contestants"]
    assert (score["passed"], score["total"]) == (83, 100)
    (contestant,) = read(folder).contestants
    (at,) = contestant.items.find("2065")
    assert (contestant.items.references["text"][at], contestant.predictions["text"][at]) == ("65", "65")
    assert contestant.full_outputs[at].strip().endswith("65")


@pytest.mark.parametrize(("name", "ending"), [("gsm8k", "#### 18"), ("gsm8k_verl", "18")])
def test_parquet_datasets_give_references_and_questions(name, ending):
    pytest.importorskip("pyarrow")
    outputs = write("run.jsonl", [{"response": "18"}] * 50)
    dataset = read(outputs, references=acceptance(f"tools/parquet/{name}.parquet"))
    assert rows(dataset)[0][1].splitlines()[-1] == ending
    assert "ducks" in dataset.contestants[0].question(0).text
    assert dataset.contestants[0].run.task.endswith("gsm8k")


def test_verls_generations_show_their_prompt_as_text():
    parquet = pytest.importorskip("pyarrow.parquet")
    table = parquet.read_table(acceptance("tools/parquet/gsm8k_verl.parquet"))
    parquet.write_table(table.append_column("responses", [[["18", "7"]] * 50]), "run.parquet")
    dataset = read("run.parquet")
    (contestant,) = dataset.contestants
    assert (rows(dataset)[0][1:], contestant.run) == (("18", "18"), Run(task="openai/gsm8k"))
    assert contestant.inputs_of(0)["prompt"].startswith("Janet")
