"""However a file is damaged, it gives whole contestants or a StemreviewError, and nothing else."""

import copy
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.errors import StemreviewError
from stemreview.scorer.pipeline import Pipeline
from tests.readers.tools import support as s

_SCORERS = {"match": {"location": "end", "numeric": True}, "pattern": {"pattern": "(a)"}, "answer": {}}
_HEADER = s.inspect_header(_SCORERS)
_PARTS = [{"type": "text", "text": "attachment://f"}]
_SAMPLES = [
    s.inspect_sample(1, ["a"], _PARTS, dict.fromkeys(_SCORERS, "C"), attachments={"f": "a"}),
    s.inspect_sample(2, "b", "c", {"match": "I"}, input=[{"content": "?"}], choices=["x"]),
]
_RESULTS = [s.promptfoo_result(0, "{{question}}", "a"), s.promptfoo_result(0, {"a": 1}, {"a": 2}, prompt=1)]
_OLD_RESULT = {"prompt": {"display": "p"}, "vars": {"question": "?"}, "error": "busy", "success": False}
_TABLE = {"body": [{"test": {"vars": {"question": "?"}, "assert": [{"type": "equals", "value": "a"}]}}]}
_OPTIONS = {"metric": "exact_match", "regexes_to_ignore": [",", "x"], "ignore_case": True}

FOLDERS = {
    "lm-eval": {
        f"samples_quiz_{s.TIME}.jsonl": [s.lm_sample(0, "['a']", "a", 1.0), s.lm_sample(0, "1", "b", 0.0)],
        f"results_{s.TIME}.json": s.lm_summary(
            "quiz", metric_list=[_OPTIONS], filter_list=[{"name": "f"}], doc_to_choice=["a", "b"]
        ),
    },
    "inspect-json": {"run.json": {**_HEADER, "samples": _SAMPLES}},
    "inspect-eval": {"run.eval": dict(s.inspect_members(_HEADER, _SAMPLES))},
    "promptfoo-json": {"out.json": s.promptfoo_output(*_RESULTS)},
    "promptfoo-old": {"out.json": {"version": 2, "results": [_OLD_RESULT], "table": _TABLE}},
    "promptfoo-jsonl": {"out.jsonl": _RESULTS},
    "openai-evals": {
        "run.jsonl": [
            s.evals_spec("Includes", ignore_case=True),
            s.evals_event(0, 0, "sampling", prompt=[{"role": "user", "content": "?"}], sampled=["a"]),
            s.evals_event(1, 0, "match", expected=["a"], correct=True),
        ]
    },
    "squad": {"dev.json": s.squad_data({"q1": ["a", "b"], "q2": []}), "model.json": {"q1": "a", "q2": ""}},
    "lines": {"gold.txt": "甲\n\nb\n", "pred.txt": "乙\n\nb\n"},
}
WRONG = [None, True, -1, 2.5, "", "x", "\ud800", [], [None], [[1, 2]], {}, {"x": {}}]
DROPPED = object()
SEEDED = st.integers(0, 2**32).map(Random)


def save(folder, files, compression=s.zipfile.ZIP_DEFLATED):
    return [
        s.write_archive(folder / name, value.items(), compression)
        if name.endswith(".eval")
        else s.write(folder / name, value)
        for name, value in files.items()
    ]


def loads_whole_or_is_refused(folder):
    contestants = ()
    with suppress(StemreviewError):
        contestants = s.read(folder).contestants
    for contestant in contestants:
        if contestant.items.fields != ("text",):
            continue
        for row in s.rows(contestant):
            assert all(isinstance(text, str) for text in (row.item, *row.references, *row.context))
            assert isinstance(row.prediction, str | None)
        for recorded in contestant.recorded:
            assert len(recorded.outcomes) == len(contestant.items)
            for recipe in recorded.recipes:
                assert Pipeline(recipe.stages, recipe.match, recipe.custom).stages == recipe.stages


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


def changed(files, path, value):
    parent = files = copy.deepcopy(files)
    for key in path[:-1]:
        parent = parent[key]
    if value is DROPPED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return files


@pytest.mark.parametrize("name", FOLDERS)
def test_the_undamaged_files_load(tmp_path, name):
    save(tmp_path, FOLDERS[name])
    assert all(len(contestant.items) for contestant in s.read(tmp_path).contestants)


@pytest.mark.medium
@pytest.mark.parametrize("name", [name for name in FOLDERS if name != "lines"])
@given(random=SEEDED)
def test_wrong_types_and_dropped_keys(name, random):
    files = FOLDERS[name]
    for _ in range(random.randint(1, 3)):
        if inner := [path for path in places(files) if len(path) > 1]:
            files = changed(files, random.choice(inner), random.choice([DROPPED, DROPPED, *WRONG]))
    with TemporaryDirectory() as folder:
        save(Path(folder), files)
        loads_whole_or_is_refused(Path(folder))


@pytest.mark.medium
@pytest.mark.parametrize("name", FOLDERS)
@given(random=SEEDED)
def test_cut_files_and_flipped_bytes(name, random):
    compression = random.choice([s.zipfile.ZIP_STORED, s.zipfile.ZIP_DEFLATED, s.zipfile.ZIP_ZSTANDARD])
    with TemporaryDirectory() as folder:
        path = random.choice(save(Path(folder), FOLDERS[name], compression))
        content = bytearray(path.read_bytes())
        for _ in range(random.randint(0, 3)):
            content[random.randrange(len(content))] ^= 1 << random.randrange(8)
        path.write_bytes(content[: random.choice([len(content), random.randrange(len(content))])])
        loads_whole_or_is_refused(Path(folder))
