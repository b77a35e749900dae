"""The output of `tune` opens beside the data that it came from, with the same keys and outcomes."""

import json
import shutil
from pathlib import Path

import pytest

from stemreview.llm.tune_inputs import inputs_of
from stemreview.readers import load
from tests.cli.running import exported, run, run_json
from tests.llm.tuning import model, records, riddle, riddles, tune, tune_json
from tests.support import FILES, acceptance, write_records

pytestmark = pytest.mark.medium


def jsonl(make):
    return "".join(json.dumps(make(number)) + "\n" for number in range(5)).encode()


def csv(header, line, encoding):
    return "\n".join([header, *(line.format(number) for number in range(5))]).encode(encoding)


_KEYS = ("--id-key", "n", "--reference-key", "a", "--prediction-key", "b", "--context-key", "c")
_OBJECT = {"name": {"first": "Ada"}, "tags": ["x"], "pair": [1, 23], "none": None}
CASES = {
    "keys": (
        {"old.csv": csv("n,a,b,c,topic", "{0},yes|y{0},yes,q{0},t{0}", "utf-8")},
        "yes",
        (*_KEYS, "--split-references", "|", "--keep", "topic"),
    ),
    "big5": ({"old.csv": csv("n,a,b,c", "{0},山,山,q{0}", "big5")}, "山", (*_KEYS, "--encoding", "big5")),
    "utf-16": (
        {"old.csv": csv("n,a,b,c", "{0},y,y,q{0}", "utf-16-le")},
        "y",
        (*_KEYS, "--encoding", "utf-16-le"),
    ),
    "config": (
        {
            "old.csv": csv("n,a,b,c", "{0},y,y,q{0}", "utf-8"),
            "stemreview.toml": b'reference_key = "a"\nprediction_key = ["b"]\ncontext_key = ["c"]\n',
        },
        "y",
        (),
    ),
    "references": (
        {
            "old.jsonl": jsonl(lambda n: {"id": n, "output": "y"}),
            "gold.jsonl": jsonl(lambda n: {"id": n, "answer": ["y", "z"], "question": f"q{n}"}),
        },
        "y",
        ("--references", "data/gold.jsonl"),
    ),
    "derived ids": (
        {"old.jsonl": jsonl(lambda n: {"prompt": f"q{n}", "gold": f"{n % 2}", "output": "1"})},
        "1",
        (),
    ),
    "lists as text": (
        {"old.jsonl": jsonl(lambda n: {"input": f"q{n}", "gold": "['a', 'b']", "output": "['a', 'b']"})},
        "['a', 'b']",
        (),
    ),
    "option numbers": (
        {
            "old.jsonl": jsonl(
                lambda n: {"question": f"q{n}", "choices": ["x", "y"], "answer": 1 if n else 2, "output": "A"}
            )
        },
        "A",
        ("--preset", "answer"),
    ),
    "fields": (
        {"old.jsonl": jsonl(lambda n: {"input": f"q{n}", "gold": _OBJECT, "output": _OBJECT})},
        f"Here: {json.dumps(_OBJECT)}",
        ("--field", "all"),
    ),
    "commas": (
        {"old.jsonl": jsonl(lambda n: {"input": f"q{n}", "gold": {"p": [1, 23]}, "output": {"p": [12, 3]}})},
        '{"p": [12, 3]}',
        (),
    ),
    "no object": (
        {"old.jsonl": jsonl(lambda n: {"input": f"q{n}", "gold": {"a": "x", "b": "x"}, "output": "x"})},
        "x",
        ("--field", "all"),
    ),
    "surrogate": (
        {"old.jsonl": jsonl(lambda n: {"input": f"q{n}\ud83d", "gold": "y\ud83d", "output": "y"})},
        "y",
        (),
    ),
}


def outcomes(rows, name):
    return sorted(
        (row["key"], row["passed"], str(row.get("extra"))) for row in rows if row["contestant"] == name
    )


@pytest.mark.parametrize("suffix", [".jsonl", ".json"])
@pytest.mark.parametrize("case", CASES)
def test_equal_outputs_have_equal_keys_and_outcomes_under_the_same_flags(server, case, suffix):
    contents, answer, flags = CASES[case]
    Path("data").mkdir()
    for name, content in contents.items():
        Path("data", name).write_bytes(content)
    server.script, output = lambda request: answer, f"data/tuned{suffix}"
    first = "0" if "--id-key" in flags or case == "references" else "1"
    report = tune_json(server, "--item", first, "--rounds", 2, *flags, output=output)
    rows = exported("data", *flags)
    tuned = outcomes(rows, "tuned")
    assert len(tuned) == len(outcomes(rows, "old")) * 4 / 5
    assert set(tuned) <= set(outcomes(rows, "old"))
    assert outcomes(exported(output, *flags), "tuned") == tuned
    assert run_json("score", output, *flags)["warnings"] == []
    [pair] = run_json("compare", "data", *flags)["pairs"]
    assert (pair["shared"], pair["only_first"], pair["only_second"]) == (4, 0, 0)
    assert report["comparison"]["shared"] == 4


@pytest.mark.parametrize(
    "name",
    [
        "inspect_choice_c2.json",
        "inspect_epochs_max.eval",
        "inspect_f1_only.json",
        "promptfoo_basic.json",
        "evals_fuzzy.jsonl",
        "lm_drop",
        "lm_piqa_same",
        "squad_v1",
        "shared:exam/responses",
        "shared:tools/ragas",
        "shared:tools/deepeval",
        "shared:tools/evalscope",
        "shared:tools/helm",
        "shared:tools/opencompass",
    ],
)
def test_it_lies_among_a_tools_files_and_leaves_their_scores_alone(server, name):
    path = acceptance(name.removeprefix("shared:")) if ":" in name else FILES / "logs" / name
    Path("data").mkdir()
    (shutil.copytree if path.is_dir() else shutil.copy)(path, Path("data", path.name))
    folder = Path("data", path.name) if path.is_dir() else Path("data")
    before, source = exported(folder), load([folder]).contestants[0]
    flags = ("--examples", 1, "--rounds", 1, "--limit", 2, "--contestant", source.name)
    report = tune_json(server, *flags, data=folder, output=folder / "tuned.jsonl")
    assert report["comparison"]["shared"] == report["items"]
    assert [row for row in exported(folder) if row["contestant"] != "tuned"] == before
    [tuned] = load([folder / "tuned.jsonl"]).contestants
    assert set(map(str, inputs_of(tuned)[0])) <= set(map(str, inputs_of(source)[0]))


def test_a_damaged_record_is_named(server):
    server.script = model
    riddles()
    tune(server)
    write_records(Path("data/tuned.jsonl"), [records()[0], riddle(1)])
    assert "tuned.jsonl, line 2: this is not a record as" in run("score", "data/tuned.jsonl", code=2).stderr
