"""Made-up runs of EvalScope, OpenCompass, HELM, DeepEval, Ragas and lighteval, as files by their path."""

from pathlib import Path

from tests.readers.tools import support as s


def save(files, folder="."):
    return [s.write(Path(folder, name), value) for name, value in files.items()]


def review(index, target, extracted, value, group=None, **more):
    score = {
        "value": value if isinstance(value, dict) else {"acc": value},
        "extracted_prediction": extracted,
        "prediction": f"I make it {extracted}.",
        **more,
    }
    return {
        "index": index,
        "input": f"**User**: \nQuestion {index if group is None else group}?",
        "target": target,
        "sample_score": {"score": score, "sample_id": index, "group_id": index if group is None else group},
    }


def old_review(index, gold, *replies):
    choices = [
        {
            "message": {"content": f"So {pred}."},
            "review": {"gold": gold, "pred": pred, "result": pred == gold},
        }
        for pred in replies
    ]
    given = {"question": f"Question {index}?", "choices": ["cat", "dog"]}
    return {
        "model": "small",
        "choices": choices,
        "answer_id": "a",
        "raw_input": given,
        "index": index,
        "reviewed": True,
    }


def evalscope_prediction(index, **metadata):
    output = {"choices": [{"message": {"role": "assistant", "content": "4"}}]}
    return {"index": index, "model": "small", "model_output": output, "messages": [], "metadata": metadata}


def report(score, **subsets):
    scores = [{"name": name, "score": value, "num": size} for name, (value, size) in subsets.items()]
    metric = {"name": "mean_acc", "score": score, "categories": [{"name": ["default"], "subsets": scores}]}
    return {"dataset_name": "my_sums", "model_name": "small", "metrics": [metric]}


EVALSCOPE = {
    "reviews/small/my_sums_easy.jsonl": [review(1, "6", "six", 0.0), review(0, "4", "4", 1.0)],
    "reviews/small/my_sums_very_hard.jsonl": [review(0, "9", "9", 1.0)],
    "predictions/small/my_sums_easy.jsonl": [evalscope_prediction(0)],
    "predictions/small/my_sums_very_hard.jsonl": [evalscope_prediction(0)],
    "reports/small/my_sums.json": report(0.6667, easy=(0.5, 2), very_hard=(1.0, 1)),
}


def compass(*pairs):
    """Predictions from pairs of the right answer and the response."""
    return {
        str(index): {
            "origin_prompt": [
                {"role": "HUMAN", "prompt": "An example"},
                {"role": "HUMAN", "prompt": f"Is it {gold}?"},
            ],
            "prediction": response,
            **({"gold": gold} if gold else {}),
        }
        for index, (gold, response) in enumerate(pairs)
    }


def detail(gold, extracted):
    return {"pred": extracted, "answer": gold, "correct": gold == extracted}


def keyed_details(*triples):
    """Details without outcomes, from the right answer, the response and what was extracted from it."""
    return {"type": "GEN"} | {
        str(index): {
            "prompt": f"Is it {gold}?",
            "origin_prediction": response,
            "predictions": extracted,
            "references": gold,
        }
        for index, (gold, response, extracted) in enumerate(triples)
    }


OPENCOMPASS = {
    "predictions/small/sums_0.json": compass(("4", "It is 4"), ("6", "It is six")),
    "predictions/small/sums_1.json": compass(("9", "It is 9")),
    "results/small/sums.json": {
        "accuracy": 200 / 3,
        "details": [detail("4", "4"), detail("6", "NULL"), detail("9", "9")],
    },
    "summary/summary_1.csv": "dataset,version,metric,mode,small\nsums,1d7fe4,accuracy,gen,66.67\n",
    "summary/summary_1.txt": "tabulate format\n^^^\n\ncsv format\n^^^\ndataset,version,metric,mode,small\n",
}


def instance(item, correct="dog", **more):
    references = [
        {"output": {"text": text}, "tags": ["correct"] * (text == correct)} for text in ("cat", "dog")
    ]
    return {
        "input": {"text": f"Question {item}?"},
        "references": references,
        "split": "test",
        "id": item,
        **more,
    }


def state(given, text, trial=0, **more):
    result = {"completions": [{"text": text, "logprob": 0}]}
    return {
        "instance": given,
        "train_trial_index": trial,
        "request": {"prompt": "p"},
        "result": result,
        **more,
    }


def stats(item, trial=0, perturbation=None, **means):
    values = [{"name": {"name": name, "split": "test"}, "mean": mean} for name, mean in means.items()]
    more = {"perturbation": perturbation} if perturbation else {}
    return {"instance_id": item, "train_trial_index": trial, "stats": values, **more}


def helm(states, entries, method="generation", name="pets"):
    adapter = {"method": method, "model": "org/small"}
    return {
        "run/run_spec.json": {
            "name": f"{name}:model=org_small",
            "scenario_spec": {},
            "adapter_spec": adapter,
        },
        "run/scenario_state.json": {"adapter_spec": adapter, "request_states": states},
        "run/per_instance_stats.json": entries,
    }


_LETTERS = {"A": "cat", "B": "dog"}
HELM = helm(
    [
        state(instance("id1"), " B", output_mapping=_LETTERS),
        state(instance("id2"), " dog", output_mapping=_LETTERS),
    ],
    [stats("id1", num_references=2), stats("id1", exact_match=1), stats("id2", exact_match=0, batch_size=1)],
    "multiple_choice_joint",
) | {
    "run/stats.json": [{"name": {"name": "exact_match", "split": "test"}, "mean": 0.5}],
    "run/instances.json": [instance("id1"), instance("id2")],
    "run/display_predictions.json": [
        {"instance_id": "id1", "train_trial_index": 0, "predicted_text": " B", "stats": {"exact_match": 1}},
        {"instance_id": "id2", "train_trial_index": 0, "predicted_text": " dog", "stats": {"exact_match": 0}},
    ],
}


def case(order, expected, output, success, **more):
    return {
        "name": f"test_case_{order}",
        "input": f"Question {order}?",
        "actualOutput": output,
        **({"expectedOutput": expected} if expected else {}),
        "success": success,
        "metricsData": [{"name": "Correctness", "success": success, "score": 0.75 if success else 0.25}],
        "order": order,
        **more,
    }


def deepeval(*cases, **more):
    return {"testCases": list(cases), "conversationalTestCases": [], "runDuration": 1.5, **more}


DEEPEVAL_RUN = deepeval(
    case(1, "6", "It is five", False, context=["A note", "Another"]),
    case(0, "4", "It is four", True),
    testPassed=1,
    testFailed=1,
    hyperparameters={"Model": "small"},
    datasetAlias="sums",
)
DEEPEVAL = {".deepeval/.latest_test_run.json": {"testRunData": DEEPEVAL_RUN}}

RAGAS_ROWS = [
    {
        "user_input": "Question 0?",
        "retrieved_contexts": ["A note"],
        "response": "It is 4",
        "reference": "4",
        "faithfulness": 1.0,
        "answer_correctness": 0.75,
    },
    {
        "user_input": "Question 1?",
        "retrieved_contexts": ["A note"],
        "response": "It is 5",
        "reference": "6",
        "faithfulness": 0.0,
        "answer_correctness": 0.25,
    },
]
OLD_RAGAS_ROWS = [
    {
        "question": row["user_input"],
        "answer": row["response"],
        "contexts": ["A note"],
        "ground_truth": row["reference"],
        "answer_correctness": row["answer_correctness"],
    }
    for row in RAGAS_ROWS
]

LIGHTEVAL_DETAILS = f"details/org/small/{s.TIME}/details_suite|sums|0_{s.TIME}"


def lighteval_row(item, choices, gold, metric, **response):
    doc = {"query": f"Question {item}?", "choices": choices, "gold_index": gold, "id": str(item)}
    return {"doc": doc, "metric": metric, "model_response": response}


def old_lighteval_row(item, predictions, metrics, gold=(), choices=(), gold_index=()):
    cells = {"gold": list(gold), "choices": list(choices), "gold_index": list(gold_index)}
    return cells | {
        "example": f"Question {item}?",
        "full_prompt": "p",
        "predictions": predictions,
        "metrics": metrics,
    }


def lighteval_result(**figures):
    result = {
        "config_general": {"model_name": "org/small"},
        "results": {"suite|sums|0": figures, "all": figures},
    }
    return {f"results/org/small/results_{s.TIME}.json": result}


LIGHTEVAL_ROWS = [
    lighteval_row(0, ["4"], 0, {"em": 1, "f1": 1.0}, text=["4"], text_post_processed=["4"]),
    lighteval_row(
        1, ["6"], 0, {"em": 0, "f1": 0.0}, text=["<think>5?</think>six"], text_post_processed=["six"]
    ),
]
