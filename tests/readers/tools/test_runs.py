"""What holds for each tool of `runs`: real files, the release's verdicts, key options and damage."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given

from stemreview import load
from tests.readers.tools import runs as r
from tests.readers.tools import support as s
from tests.readers.tools import test_damage as damage
from tests.support import FILES, acceptance


@pytest.mark.parametrize(
    ("path", "scores"),
    [
        ("evalscope", [(61, 64), (60, 64)]),
        ("evalscope/reviews", [(61, 64), (60, 64)]),
        ("evalscope/predictions", [(60, 64)]),
        ("evalscope/reports", [(60, 64)]),
        ("opencompass", [(70, 100), (10, 30)]),
        ("opencompass/results", [(70, 100), (10, 30)]),
        ("opencompass/predictions/mistral-7b-16bit/commonsense_qa.json", [(70, 100)]),
        ("helm", [(1, 10), (0, 5)]),
        ("helm/mmlu_philosophy_gpt2/per_instance_stats.json", [(1, 10)]),
        ("deepeval", [(3, 5)]),
    ],
)
def test_real_runs_have_the_tools_own_score(path, scores):
    path = acceptance(f"tools/{path}")
    assert not s.read(path).warnings
    found = load(path, annotations="annotations").score()["contestants"]
    assert [(one["passed"], one["total"]) for one in found] == scores


def test_real_headlines():
    runs = [one.run for one in s.read(*map(acceptance, ["tools/evalscope", "tools/opencompass"])).contestants]
    figures = {(run.model, run.task): run.headline and round(run.headline.value, 4) for run in runs}
    assert figures == {
        ("deepseek-reasoner-v3.2", "math_500"): None,
        ("doubao-seed-1-6-251015", "math_500"): 0.9375,
        ("mistral-7b-16bit", "commonsense_qa"): 0.7052,
        ("mistral-7b-16bit", "lukaemon_mmlu_abstract_algebra"): 0.3,
    }


def test_a_real_ragas_table_has_questions_and_graded_scores_only():
    path = acceptance("tools/ragas")
    found = s.only(path)
    assert (len(found.items), found.recorded, found.run.headline.is_graded) == (10, (), True)
    assert found.question(0).text.startswith("What projects")
    assert load(path, annotations="annotations").scorer.match == "answer"


_CHAT_REVIEW = {key: value for key, value in r.review(0, ["7"], "seven", 0).items() if key != "input"}
RELEASED = {
    "evalscope": (r.EVALSCOPE, ".", "six"),
    "evalscope-chat": (
        {"a.jsonl": [_CHAT_REVIEW | {"messages": [{"role": "user", "content": "?"}]}]},
        ".",
        "seven",
    ),
    "opencompass": (
        r.OPENCOMPASS | {"predictions/small/sums_1.json": r.compass(("9", "It is nine"))},
        ".",
        "It is nine",
    ),
    "opencompass-details": (
        {
            "predictions/small/sums.json": r.compass(("4", "It is 4"), ("6", "It is VI")),
            "results/small/sums.json": {
                "details": r.keyed_details(("4", "It is 4", "4"), ("6", "It is VI", "VI"))
            },
        },
        ".",
        "It is VI",
    ),
    "deepeval": (r.DEEPEVAL, ".deepeval/.latest_test_run.json", "It is five"),
    "deepeval-typescript": (
        {"run.json": {"runDuration": 1, "cases": [{"entry": r.case(0, "8", "It is eight", False)}]}},
        ".",
        "It is eight",
    ),
    "opencompass-own-keys": (
        {
            "run.json": {
                "0": {"origin_prompt": "?", "question": "Which?", "prediction": "ten", "answer": "10"}
            }
        },
        ".",
        "ten",
    ),
    "ragas": ({"run.jsonl": r.RAGAS_ROWS}, ".", "It is 5"),
    "ragas-old": ({"run.jsonl": r.OLD_RAGAS_ROWS}, ".", "It is 5"),
    "lighteval": ({"run.jsonl": [r.old_lighteval_row(0, ["IV"], {"qem": 0}, ["4"])]}, ".", "IV"),
}
"""The first release read each of these as a plain table, and its log has one verdict on each."""


@pytest.mark.parametrize("name", RELEASED)
def test_a_verdict_of_the_first_release_keeps_its_row(name):
    files, path, prediction = RELEASED[name]
    r.save(files, "run")
    shutil.copytree(FILES / "table-verdicts", "annotations")
    assert s.read(Path("run", path)).contestants[0].run.tool
    rows = load(Path("run", path), annotations="annotations").rows()
    assert [row["prediction"] for row in rows if row["label_source"] == "human"] == [prediction]


@pytest.mark.parametrize(
    ("files", "reference", "prediction", "pair"),
    [
        (r.EVALSCOPE, "target", "sample_score.score.prediction", (("6",), "I make it six.")),
        (r.OPENCOMPASS, "gold", "prediction", (("4",), "It is 4")),
        (r.HELM, "output_mapping.B", "result.completions.0.text", (("dog",), " B")),
        (r.DEEPEVAL, "expectedOutput", "name", (("6",), "test_case_1")),
        ({"run.jsonl": r.RAGAS_ROWS}, "retrieved_contexts", "response", (("A note",), "It is 4")),
    ],
)
def test_key_options_still_choose_the_columns(files, reference, prediction, pair):
    r.save(files)
    dataset = s.read(".", reference_key=reference, prediction_keys=(prediction,))
    assert s.pairs(dataset.contestants[0])[0] == pair
    assert not dataset.warnings


@pytest.mark.parametrize(
    "columns",
    [
        {"doc": "A text", "model_response": "4", "metric": "em"},
        {"example": "?", "full_prompt": "?", "predictions": "4", "metrics": "em"},
        {"reviewed": True, "raw_input": "?", "prediction": "4"},
        {"sample_score": {"score": 1}, "prediction": "4"},
        {"index": 0, "model": "small", "model_output": "4", "messages": []},
    ],
)
def test_a_table_that_only_shares_a_tool_s_column_names_is_a_plain_table(columns):
    found = s.only(*r.save({"run.jsonl": [{"reference": "4", **columns}]}))
    assert (found.run.tool, s.pairs(found)) == (None, [(("4",), "4")])


def test_a_sample_that_lacks_the_main_metric_is_left_out():
    reviews = [r.review(0, "4", "4", 1.0), r.review(1, "6", "6", {"length": 3})]
    dataset = s.read(*r.save({"reviews/small/sums_all.jsonl": reviews}))
    assert dataset.contestants[0].left_out == {1}
    assert "left out 1 sample with no acc, as EvalScope does" in dataset.warnings[0]


def test_key_options_for_other_files_leave_a_run_as_it_is():
    r.save(r.EVALSCOPE)
    assert s.only(".", reference_key="truth", prediction_keys=("guess",)).run.tool == "EvalScope"


FOLDERS = {
    "evalscope": r.EVALSCOPE,
    "evalscope-old": {"a.jsonl": [r.old_review(0, "A", "A", "B"), r.old_review(1, "B", "B")]},
    "opencompass": r.OPENCOMPASS,
    "opencompass-details": RELEASED["opencompass-details"][0],
    "helm": r.HELM,
    "helm-pages": {name: value for name, value in r.HELM.items() if "scenario_state" not in name},
    "deepeval": r.DEEPEVAL,
    "ragas": {"run.jsonl": r.RAGAS_ROWS},
    "lighteval": {f"{r.LIGHTEVAL_DETAILS}.jsonl": r.LIGHTEVAL_ROWS} | r.lighteval_result(em=0.5),
    "lighteval-old": {"run.jsonl": [r.old_lighteval_row(0, [-2, -1], {"acc": 0}, [], "AB", [0])] * 2},
}


@pytest.mark.medium
@pytest.mark.parametrize("name", FOLDERS)
@given(random=damage.SEEDED)
def test_wrong_types_and_dropped_keys(name, random):
    files = FOLDERS[name]
    for _ in range(random.randint(1, 3)):
        if inner := [path for path in damage.places(files) if len(path) > 1]:
            value = random.choice([damage.DROPPED, damage.DROPPED, *damage.WRONG])
            files = damage.changed(files, random.choice(inner), value)
    with TemporaryDirectory() as folder:
        r.save(files, folder)
        damage.loads_whole_or_is_refused(Path(folder))
