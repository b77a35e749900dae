import gc
import gzip
import os
from pathlib import Path

import pytest

from stemreview.errors import ColumnsError
from stemreview.readers import load
from tests.readers.support import exam_record, names, read, record, refusal, rows, write

EXPORTED = "contestant,item,field,references,prediction,passed,label,label_source"
NOT_RESULTS = {
    "README.md": "id,reference,prediction\n1,a,a\n",
    "notes.txt": "Run on Monday.\nThe question, the answer, and all the rest.\nMore to come.\nBye.\n",
    "stemreview.toml": "[pipeline]\n",
    "annotations/me.verdicts.jsonl": [record()],
    ".cache/r.jsonl": [record()],
    "._r.jsonl": b"\x00\x05\x16\x07",
    "env/pyvenv.cfg": "",
    "env/lib/r.jsonl": [record()],
    "node_modules/r.jsonl": [record()],
    "summary.json": {"accuracy": 0.5, "total": 2},
    "scores.json": {"field": "text", "contestants": [{"name": "r", "total": 1, "passed": 1}]},
    "args.json": {"references": "gold.jsonl", "output": "out", "seed": 1},
    "config.json": {"data": {"target": "gold.jsonl", "output": "out"}, "seed": 1},
    "list.json": ["a", "b"],
    "metrics.csv": "model,task,accuracy\nr,qa,0.5\ns,qa,0.7\n",
    "questions.jsonl": [{"id": "q1", "question": "q", "answer": "a", "topic": "t"}],
    "train.log": '{"step": 1}\nTraceback\n',
    "plot.png": b"\x89PNG",
    "blob.dat": bytes(range(256)),
    "table.db": b"SQLite format 3",
    "report.html": "<html></html>",
    "labels.csv": f"\ufeff{EXPORTED}\nr,1,text,a,a,true,unreviewed,scorer\n",
    "labels.jsonl": [dict.fromkeys(EXPORTED.split(","), "x")],
}


def test_files_that_are_not_results_are_passed_over_in_silence():
    for name, content in NOT_RESULTS.items():
        write(f"data/{name}", content)
    path = write("data/deep/r.jsonl", [record()])
    dataset = read("data")
    assert (names(dataset), dataset.files, dataset.warnings, dataset.notes) == (["r"], (path,), (), ())


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("annotations/me.verdicts.jsonl", "log of verdicts"),
        ("labels.csv", "stemreview import"),
        ("labels.jsonl", "stemreview import"),
        ("report.html", "not a file of results"),
        ("table.db", "SQLite"),
        ("metrics.csv", "model, task, accuracy"),
        ("questions.jsonl", "--prediction-key"),
    ],
)
def test_a_named_file_that_is_not_results_is_an_error(name, said):
    assert said in refusal(write(name, NOT_RESULTS[name]))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("bad.json", '[{"reference": "a",\n "prediction": }]', "line 2: this is not valid JSON"),
        ("bad.json", '[{"reference": "a", "prediction": "a"}', "ends too soon"),
        ("bad.jsonl", "", "no records"),
        ("bad.xlsx", b"PK\x03\x04 cut", "damaged"),
        ("bad.csv", "left,right\nred,red\nblue,green\n", "--reference-key"),
        ("bad.csv", "gold,target,output\na,b,c\n", "'gold' or 'target'"),
        ("bad.jsonl", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_one_bad_file_is_named_and_the_others_load(name, content, said):
    write("good.jsonl", [record()])
    write(name, content)
    dataset = read(".")
    assert names(dataset) == ["good"]
    (warning,) = dataset.warnings
    assert warning.startswith(name)
    assert said in warning


def test_when_nothing_loads_every_fault_is_told():
    write("a.json", "[")
    write("b.json", "{")
    assert [line.split(",")[0] for line in refusal(".").splitlines()[1:]] == ["a.json", "b.json"]


def test_unclear_columns_are_the_error_when_nothing_else_loads():
    write("config.json", {"seed": 1})
    write("r.csv", "id,left,right\n1,a,b\n")
    with pytest.raises(ColumnsError) as caught:
        read(".")
    assert (caught.value.columns, caught.value.guesses) == (
        {"id": "1", "left": "a", "right": "b"},
        {"id": "id"},
    )


def test_bad_paths_and_options():
    good = write("good.jsonl", [record()])
    Path("empty").mkdir()
    os.mkfifo("pipe")
    assert "nowhere: no such file" in refusal(good, "nowhere")
    assert "empty: no result files" in refusal("empty")
    assert "pipe" in refusal("pipe")
    assert "nowhere: no such file" in refusal(good, references=Path("nowhere"))
    assert "is a folder" in refusal(good, references=Path("empty"))
    assert "Unknown encoding 'rot13'" in refusal(good, encoding="rot13")


def test_a_file_loads_once_however_it_is_reached():
    path = write("data/r.jsonl", [record()])
    Path("data/loop").symlink_to("..")
    Path("link.jsonl").symlink_to(path)
    assert names(read("data", path, path.resolve(), "link.jsonl")) == ["r"]


def test_names_lose_their_endings_and_are_sorted():
    for name in ["c_response.json", "a_evaluation_dataset.json", "b-1.5_evaluation_result.json"]:
        write(name, [record()])
    write("d.jsonl.gz", gzip.compress(b'{"reference": "a", "prediction": "a"}'))
    assert names(read(".")) == ["a", "b-1.5", "c", "d"]


def test_equal_names_are_told_apart_and_never_merged():
    for name in ["x/run/r.jsonl", "y/run/r.jsonl", "x/s.jsonl", "y/s.jsonl", "t.jsonl"]:
        write(f"data/{name}", [record()])
    write("data/t.csv", "reference,prediction\na,a\n")
    assert names(read("data")) == ["t.csv", "t.jsonl", "x/run/r", "x/s", "y/run/r", "y/s"]


def test_equal_items_are_shared_and_others_are_not():
    write("a.jsonl", [record("1", "first"), record("2", "second")])
    write("b.jsonl", [record("2", "second"), record("1", "first")])
    write("c.csv", "id,reference,prediction\n1,first,first\n2,second,x\n")
    a, b, c = read(".").contestants
    assert a.items is c.items
    assert b.items.ids == ("2", "1")
    assert c.predictions["text"][0] is c.items.references["text"][0]


def test_repeated_ids_keep_their_rows_and_warn_once():
    for name in "ab":
        write(f"{name}.jsonl", [record("1", "x"), record("1", "y")])
    dataset = read(".")
    assert rows(dataset) == [("1", "x", "a"), ("1", "y", "a")]
    assert [warning.split(". ")[0] for warning in dataset.warnings] == ["a.jsonl and b.jsonl: repeated id 1"]


def test_derived_ids_may_repeat_without_a_warning():
    dataset = read(write("r.jsonl", [record(None), record(""), record("3")]))
    items = dataset.contestants[0].items
    assert (items.ids[0] == items.ids[1], items.derived, dataset.warnings) == (True, {0, 1}, ())


def test_progress_rises_to_the_total_in_small_steps():
    files = [write(f"{name}.json", [exam_record(str(n)) for n in range(3000)]) for name in "ab"]
    calls = []
    load(files, progress=lambda *call: calls.append(call))
    total = sum(path.stat().st_size for path in files)
    done = [call[1] for call in calls]
    assert done == sorted(done)
    assert len(set(done)) >= 8
    assert calls[-1] == (files[1], total, total)


@pytest.mark.parametrize("signal", [KeyboardInterrupt, InterruptedError, ValueError])
def test_progress_may_cancel(signal):
    def cancel(*_):
        raise signal

    with pytest.raises(signal):
        load([write("r.jsonl", [record()])], progress=cancel)
    assert gc.isenabled()
