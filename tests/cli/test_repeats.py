"""Tables in which a question was asked several times."""

from pathlib import Path

import pytest

from tests.cli.running import run, run_json
from tests.support import write_records


def write_run(name, items):
    """Each item is a string of answers, of which `a` is right."""
    rows = (
        {"id": item, "question": f"Question {item}?", "reference": "a", "prediction": answer}
        for item, answers in enumerate(items)
        for answer in answers
    )
    return write_records(Path(f"data/{name}.jsonl"), list(rows))


def test_30_items_of_8_equal_samples():
    write_run("run", ["a" * 8, "x" * 8] * 15)
    board = run_json("score", "data")
    [score] = board["contestants"]
    assert board["warnings"] == []
    assert (score["passed"], score["total"], score["interval"]) == (120, 240, [0.3315, 0.6685])
    assert score["repeats"] == {
        "items": 30,
        "samples": 8,
        "pass_at": [{"k": k, "rate": 0.5, "items": 30} for k in (1, 2, 4, 5, 8)],
        "majority": {"passed": 15, "rate": 0.5, "by": "answer"},
    }
    run("export", "data", "-o", "out.md")
    run("export", "data", "-o", "out.html")
    for text in (
        run("score", "data").stdout,
        *(Path(name).read_text("utf-8") for name in ("out.md", "out.html")),
    ):
        assert all(figure in text for figure in ("33.2–66.", "pass@8", "majority vote"))
        assert "43.7" not in text


@pytest.mark.parametrize(
    ("columns", "rows", "items"),
    [
        ("id reference", ["1 a", "1 a", "2 a", "2 a"], 2),
        ("question reference", ["p a", "p a", "q a", "q a"], 2),
        ("prompt reference", ["p a", "p a", "q a", "q a"], 2),
        ("id question reference", ["1 p a", "1 q a", "1 p b"], None),
        ("reference", ["yes", "no", "yes", "yes"], None),
        ("text reference", ["p yes", "q yes", "r no"], None),
        ("id reference", ["1 a", "2 b", "3 c", "1 a", "2 c", "3 d"], None),
    ],
)
def test_which_rows_are_samples_of_one_item(columns, rows, items):
    records = [dict(zip(columns.split(), row.split(), strict=True), prediction="a") for row in rows]
    [score] = run_json("score", write_records(Path("run.jsonl"), records))["contestants"]
    assert score.get("repeats", {}).get("items") == items


def test_compare_counts_by_item_and_shows_a_wrong_sample():
    write_run("one", ["aaaa", "aaaa", "aaax", "xxxx"])
    write_run("two", ["xxxx", "aaay", "xaaa", "xxxx"])
    [pair] = run_json("compare", "data")["pairs"]
    assert [pair[key] for key in ("shared", "both", "neither", "only_first", "p")] == [4, 1, 1, 2, 0.5]
    assert pair["only_first_items"] == ["0@1", "1@4"]
    lines = [line.split() for line in run("compare", "data").stdout.splitlines()]
    assert ["one", "11/16", "68.8%", "2"] in lines
    assert ["1@4", "text", "a", "y"] in lines


def test_the_wrong_sample_is_found_where_the_other_has_only_one():
    write_run("one", ["a"])
    write_run("two", ["aay"])
    shown = run("compare", "data", "--contestant", "one", "--contestant", "two").stdout
    assert ["0@3", "text", "a", "y"] in [line.split() for line in shown.splitlines()]
