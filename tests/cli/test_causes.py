from collections import Counter
from pathlib import Path

from tests.cli.running import exported, run, run_json
from tests.support import SAMPLE, acceptance, write_records


def test_the_json_shape_on_the_exam():
    _, _, chat, gemma, _ = run_json("causes", acceptance("exam/dataset"))["contestants"]
    assert chat["name"] == "3_llama_chat"
    assert chat["causes"] == {"extra-after": 56, "extra-both": 8, "truncated": 1, "edited": 1, "unrelated": 4}
    assert gemma["extra_text"] == {"extra-before": {"the item number": 1}}


def test_under_all_fields_each_failing_row_counts_once():
    contestants = run_json("causes", SAMPLE, "--field", "all")["contestants"]
    counts = {
        (contestant["name"], cause): count
        for contestant in contestants
        for cause, count in contestant["causes"].items()
    }
    rows = exported(SAMPLE, "--field", "all", "--only", "fails")
    assert counts == Counter((row["contestant"], row["cause"]) for row in rows)


def test_the_table_names_extra_text_and_sums_the_fails():
    lines = [" ".join(line.split()) for line in run("causes", SAMPLE).stdout.splitlines()]
    assert "the item number 2 20 0 0 1" in lines
    assert lines[-1] == "all fails 8 24 31 17 37"


def test_with_stages_off_the_commonest_edits_show_the_missing_stage():
    data = write_records(Path("run.jsonl"), [("甲,乙", "甲，乙"), ("丙,丁", "丙，丁"), ("abcd", "abxd")])
    [found] = run_json("causes", data, "--stages", "none", "--edits")["contestants"]
    [(commonest, count), _] = found["edits"].items()
    assert ("，" in commonest, count) == (True, 2)
    assert commonest in run("causes", data, "--stages", "none", "--edits").stdout.splitlines()[2]


def test_sentences_count_every_word_confusion_commonest_first():
    rows = [
        ("put the kettle on mr lee", "put the cattle on mister lee"),
        ("ask Mr. Lee and Mr. Day", "ask mister lee and mister day"),
        ("it rains to day", "it rains today"),
        ("nothing was heard", None),
    ]
    [found] = run_json("causes", write_records(Path("run.jsonl"), rows), "--edits")["contestants"]
    counts = [("mr→mister", 3), ("kettle→cattle", 1), ("to day→today", 1), ("missing", 1)]
    assert list(found["edits"].items()) == counts


def test_hundreds_of_confusions_fit_on_a_screen():
    rows = [(f"it is a{number}", f"it is {'b' * 200}") for number in range(300)]
    lines = run("causes", write_records(Path("run.jsonl"), rows), "--edits").stdout.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "280 rarer confusions" in lines[-2]
