"""Small files in each tool's format, and plain ways to look at what was loaded."""

import json
import sys

from stemreview.data.dataset import Dataset, Position
from stemreview.data.options import ReadOptions
from stemreview.readers import load
from stemreview.scorer.catalogue import PRESETS
from stemreview.scorer.pipeline import Pipeline

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

TIME = "2025-01-02T03-04-05.678901"


def read(*paths, **options):
    return load(list(paths), ReadOptions(**options))


def only(*paths, **options):
    (contestant,) = read(*paths, **options).contestants
    return contestant


def rows(contestant):
    dataset = Dataset((contestant,))
    return [dataset.row(Position(0, index, "text")) for index in range(len(contestant.items))]


def pairs(contestant):
    return [(row.references, row.prediction) for row in rows(contestant)]


def passed(contestant, preset):
    return sum(map(Pipeline(PRESETS[preset]).passes, rows(contestant)))


def outcomes(contestant):
    return {recorded.metric: list(recorded.outcomes) for recorded in contestant.recorded}


def reproducing(contestant, index=0):
    """The first recipe that gives every recorded outcome, or None. Each must survive `--stages` unchanged."""
    recorded = contestant.recorded[index]
    pipelines = [Pipeline(recipe.stages, recipe.match, recipe.custom) for recipe in recorded.recipes]
    assert all(pipeline.with_stages(pipeline.stages) == pipeline for pipeline in pipelines)
    known = [pair for pair in zip(rows(contestant), recorded.outcomes, strict=True) if pair[1] is not None]
    return next(
        (pipeline for pipeline in pipelines if all(pipeline.passes(row) == was for row, was in known)), None
    )


def write(path, value):
    """Write text as it is, a list to a .jsonl file as its lines, and anything else as one JSON document."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(value, str):
        value = "".join(json.dumps(line) + "\n" for line in (value if path.suffix == ".jsonl" else [value]))
    path.write_bytes(value.encode())
    return path


def lm_sample(doc_id, target, response, score=None, **more):
    return {
        "doc_id": doc_id,
        "doc": {"question": f"Question {doc_id}?"},
        "target": target,
        "arguments": {"gen_args_0": {"arg_0": "Two examples, then the question", "arg_1": {}}},
        "resps": [[response]],
        "filtered_resps": [response],
        "exact_match": score,
        **more,
    }


def lm_summary(task, **config):
    return {"results": {task: {"alias": task}}, "configs": {task: config}, "versions": {task: 1}}


def inspect_sample(item, target, content, scores=None, **more):
    choices = [] if content is None else [{"message": {"role": "assistant", "content": content}}]
    return {
        "id": item,
        "epoch": 1,
        "input": f"Question {item}?",
        "target": target,
        "output": {"choices": choices},
        "scores": {name: {"value": value} for name, value in (scores or {}).items()},
        **more,
    }


def inspect_header(scorers=None, status="success"):
    scores = [{"name": name, "scorer": name, "params": params} for name, params in (scorers or {}).items()]
    return {
        "version": 2,
        "status": status,
        "eval": {"run_id": "r", "task": "t"},
        "results": {"scores": scores},
    }


def write_archive(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, value in members:
            archive.writestr(zipfile.ZipInfo(name), json.dumps(value), compression)
    return path


def inspect_members(header, samples):
    return [("header.json", header), *((f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples)]


def promptfoo_result(test, expected, output, provider="first", prompt=0, variables=None, **more):
    assertion, success = {"type": "equals", "value": expected}, expected == output
    variables = variables or {"question": f"Question {test}?"}
    return {
        "provider": {"id": provider},
        "prompt": {"raw": "Be brief. A question?", "label": "Be brief. {{question}}"},
        "promptIdx": prompt,
        "testIdx": test,
        "testCase": {"vars": variables, "assert": [assertion]},
        "vars": variables,
        "response": {"output": output},
        "gradingResult": {"pass": success, "componentResults": [{"pass": success, "assertion": assertion}]},
        "success": success,
        "failureReason": 0 if success else 1,
        **more,
    }


def promptfoo_output(*results):
    return {"evalId": "e", "results": {"version": 3, "prompts": [], "results": list(results)}}


def evals_spec(name, run="r", **args):
    spec = {"cls": f"evals.elsuite.basic.x:{name}", "args": args}
    return {"spec": {"eval_name": "quiz.dev.v0", "run_id": run, "run_config": {"eval_spec": spec}}}


def evals_event(number, item, kind, run="r", **data):
    return {"run_id": run, "event_id": number, "sample_id": f"quiz.dev.{item}", "type": kind, "data": data}


def squad_data(answers, passage="A passage."):
    questions = [
        {"id": item, "question": f"Question {item}?", "answers": [{"text": text} for text in texts]}
        for item, texts in answers.items()
    ]
    return {"version": "2", "data": [{"title": "t", "paragraphs": [{"context": passage, "qas": questions}]}]}
