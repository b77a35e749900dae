import json
from pathlib import Path

import pytest

import stemreview
from tests.cli.running import run, run_json
from tests.scorer.test_sentences import SEGMENTED, UNSEGMENTED
from tests.scorer.test_words import jiwers
from tests.support import acceptance, write_records

HERE = ("--annotations", "annotations")
KEYS = ("wer", "word_edits", "adjudicated_wer", "adjudicated_word_edits")
ROWS = [
    {"id": "1", "room": "in", "reference": "The kettle is on", "prediction": "the cattle is on"},
    {"id": "2", "room": "out", "reference": "shut the garden gate", "prediction": "shut garden gate"},
]


@pytest.fixture
def data():
    return write_records(Path("run.jsonl"), ROWS)


def scored(*words):
    return run_json("score", *words, *HERE)["contestants"][0]


def line(text, start):
    return next(found for found in text.splitlines() if found.startswith(start)).split()


def test_librispeech_has_the_errors_that_jiwer_finds():
    folder = acceptance("speech")
    records = list(map(json.loads, next(folder.glob("*.jsonl")).read_bytes().splitlines()))
    expected = jiwers([row["text"] for row in records], [row["pred_text"] for row in records])
    score = scored(folder, "--stages", "none")
    assert tuple(score["word_edits"].values()) == expected
    assert (sum(expected[:3]), expected[3], score["wer"]) == (1048, 53_027, 1048 / 53_027)


def test_json_and_python_give_the_same_counts(data):
    score = scored(data)
    assert score["word_edits"] == {"substitutions": 1, "deletions": 1, "insertions": 0, "reference_words": 8}
    assert score["wer"] == score["adjudicated_wer"] == 0.25
    assert stemreview.load(data, annotations="annotations").score()["contestants"] == [score]


@pytest.mark.parametrize(
    ("reference", "prediction", "options", "wer", "is_shown"),
    [
        ("we leave at noon", "we leave at", (), 0.25, True),
        ("lights on", "light on", (), 0.5, False),
        (SEGMENTED, SEGMENTED[3:], (), 1 / 6, True),
        (SEGMENTED, UNSEGMENTED, (), None, False),
        (UNSEGMENTED, UNSEGMENTED, (), None, False),
        ("we leave at noon", "we leave at", ("--preset", "answer"), None, False),
        ("two and two make 4", "5", ("--stages", "last-number"), 1, False),
    ],
)
def test_json_has_it_for_words_and_the_table_for_sentences(reference, prediction, options, wer, is_shown):
    data = write_records(Path("run.jsonl"), [(reference, prediction)])
    score = scored(data, *options)
    assert score["wer"] == wer
    assert [score[key] is None for key in KEYS] == [wer is None] * len(KEYS)
    assert ("WER" in run("score", data, *options, *HERE).stdout) is is_shown


def test_a_verdict_adds_the_rate_after_review_to_each_table(data):
    assert "WER after review" not in run("score", data, *HERE).stdout
    run("mark", data, "--item", "1", "--verdict", "acceptable", *HERE)
    assert scored(data)["adjudicated_wer"] == 0.125
    assert "| 25.00% | 12.50% |" in run("score", data, "--format", "markdown", *HERE).stdout
    groups = scored(data, "--by", "room")["groups"]
    assert [(group["wer"], group["adjudicated_wer"]) for group in groups] == [(0.25, 0), (0.25, 0.25)]
    assert line(run("score", data, "--by", "room", *HERE).stdout, "in ")[-2:] == ["25.00%", "0.00%"]
    run("export", data, "--output", "report.html", *HERE)
    report = Path("report.html").read_text(encoding="utf-8")
    assert all(text in report for text in (">WER 25.00%", "2 errors in 8 words", "adjudicated WER 12.50%"))


def test_stages_gives_the_rate_at_each_step(data):
    printed = run("stages", data, *HERE).stdout
    rates = [line(printed, start)[-1] for start in ("raw text", "+ lower", "lower off")]
    assert rates == ["37.50%", "25.00%", "37.50%"]
    found = run_json("stages", data, *HERE)["contestants"][0]
    assert [step["wer"] for step in found["climb"]] == [0.375, 0.375, 0.25, 0.25, 0.25]
    assert found["wer_if_toggled"]["lower"] == 0.375


def test_sorting_by_wer_may_differ_from_sorting_by_passes():
    references = "the kettle is on", "shut the garden gate"
    heard = {"a": ("the kettle is on", "no"), "b": ("the cattle is on", "shut garden gate")}
    paths = [
        write_records(Path(f"{name}.jsonl"), list(zip(references, texts, strict=True)))
        for name, texts in heard.items()
    ]
    boards = (run_json("score", *paths, "--sort", key, *HERE) for key in ("score", "wer"))
    assert [[score["name"] for score in board["contestants"]] for board in boards] == [["a", "b"], ["b", "a"]]
