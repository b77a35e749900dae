"""`--by`: scores and comparisons broken down by a column."""

from pathlib import Path

import pytest

import stemreview
from stemreview.analysis import wilson
from stemreview.errors import StemreviewError
from stemreview.figures import percent_range
from tests.cli.running import invoke, invoke_json, write_csv
from tests.support import FILES, acceptance, write_records

LEVELS = [10, 2, 2, None, "Level 10", "Level 9", " ", 2.5, -1]


def records(wrong, **renamed):
    return [
        {
            "id": item,
            renamed.get("level", "level"): level,
            "meta": {"subject": "代數" if item < 4 else "geometry"},
            "reference": f"answer {item}",
            "prediction": "wrong" if item in wrong else f"answer {item}",
        }
        for item, level in enumerate(LEVELS)
    ]


@pytest.fixture
def runs():
    write_records(Path("runs/old.jsonl"), records({0, 1}))
    write_records(Path("runs/new.jsonl"), records({1, 2, 3, 8}))
    return "runs"


def groups(*args):
    scores = invoke_json("score", *args)["contestants"]
    return [[(group["value"], group["passed"], group["total"]) for group in one["groups"]] for one in scores]


def test_numbers_sort_as_numbers_and_missing_values_come_last(runs):
    assert groups(runs, "--by", "level")[0] == [
        ("-1", 0, 1),
        ("2", 0, 2),
        ("2.5", 1, 1),
        ("10", 1, 1),
        ("Level 9", 1, 1),
        ("Level 10", 1, 1),
        (None, 1, 2),
    ]
    lines = [line.split() for line in invoke("score", runs, "--by", "level").stdout.splitlines()]
    assert ["(no", "value)", "new", "1/2", "50.0%", "9.5–90.5%"] in lines


@pytest.mark.parametrize("column", ["level", "subject", "meta.subject", "id", "reference", "prediction"])
def test_groups_add_up_to_the_whole_before_and_after_review(runs, column):
    invoke("mark", runs, "--contestant", "new", "--item", 2, "--verdict", "acceptable")
    invoke("mark", runs, "--contestant", "new", "--item", 1, "--verdict", "bad_reference")
    for score in invoke_json("score", runs, "--by", column)["contestants"]:
        parts = score["groups"]
        assert [sum(part[key] for part in parts) for key in ("passed", "total")] == [score["passed"], 9]
        for key, count in score["adjudicated"].items():
            assert sum(part["adjudicated"][key] for part in parts) == count
    for flags in ([], ["--adjudicated"]):
        [pair] = invoke_json("compare", runs, "--by", column, *flags)["pairs"]
        for key in ("shared", "both", "neither", "fixed", "regressed"):
            assert sum(part[key] for part in pair["groups"]) == pair[key]


def test_a_corrected_item_stays_in_its_group_and_is_no_longer_a_suspect(runs):
    assert [row["item"] for row in invoke_json("compare", runs)["failed_by_all"]] == ["1"]
    invoke(
        "mark", runs, "--contestant", "new", "--item", 1, "--verdict", "bad_reference", "--reference", "wrong"
    )
    report = invoke_json("compare", runs, "--by", "level", "--adjudicated")
    part = report["pairs"][0]["groups"][1]
    assert (report["failed_by_all"], part["value"], part["shared"], part["both"]) == ([], "2", 2, 1)


def test_a_pairs_groups_have_its_figures(runs):
    command = ("compare", runs, "--contestant", "old", "--contestant", "new", "--by", "subject")
    [pair] = invoke_json(*command)["pairs"]
    geometry, algebra = pair["groups"]
    assert (geometry["name"], geometry["difference"], geometry["regressed_items"]) == (
        "geometry",
        -0.2,
        ["8"],
    )
    assert (algebra["name"], algebra["difference"], algebra["fixed_items"]) == ("代數", -0.25, ["0"])
    assert pair.keys() - algebra.keys() == {"groups", "left_out"}
    assert "Among 2 groups, a small one is likelier by chance" in invoke(*command).stdout


@pytest.mark.parametrize("column", ["question", "prediction", "subject"])
def test_it_changes_nothing_else(column):
    write_csv("run.csv", ["question", "subject", "reference", "prediction"], "qsaa", "rsbx", "stcc")
    invoke("mark", "run.csv", "--item", 2, "--verdict", "acceptable")
    board = invoke_json("score", "run.csv", "--by", column)
    del board["by"], board["contestants"][0]["groups"]
    assert board == invoke_json("score", "run.csv")


def test_the_reference_file_gives_the_group_of_a_missing_output():
    write_csv("gold.csv", ["id", "topic", "reference"], "1xa", "2xb", "3yc")
    write_csv("run.csv", ["id", "topic", "prediction"], "1xa", "2xz")
    assert groups("run.csv", "--references", "gold.csv", "--by", "topic") == [[("x", 1, 2), ("y", 0, 1)]]


def test_a_run_without_the_column_takes_it_from_one_with_the_same_items():
    write_records(Path("runs/new.jsonl"), records({2}))
    write_records(Path("runs/old.jsonl"), records({2}, level="other")[::-1])
    write_records(Path("runs/unrelated.jsonl"), [("a", "a")])
    new, old, unrelated = groups("runs", "--by", "level")
    assert (old, unrelated) == (new, [(None, 1, 1)])
    assert "'level' has no values for unrelated" in invoke("score", "runs", "--by", "level").stderr


def test_repeated_samples_count_by_item():
    rows = [
        {"id": item, "part": item % 2, "reference": f"a{item}", "prediction": f"a{item}" * (item < 10)}
        for item in range(20)
        for _ in range(4)
    ]
    write_records(Path("runs/old.jsonl"), rows)
    write_records(Path("runs/new.jsonl"), [row | {"prediction": ""} for row in rows])
    part = invoke_json("score", "runs", "--by", "part")["contestants"][1]["groups"][0]
    assert (part["passed"], part["total"]) == (20, 40)
    assert part["interval"] == pytest.approx(wilson(5, 10), abs=1e-4)
    [pair] = invoke_json("compare", "runs", "--by", "part")["pairs"]
    assert [(part["shared"], part["difference"]) for part in pair["groups"]] == [(10, 0.5), (10, 0.5)]


@pytest.mark.parametrize(
    ("data", "listed"),
    [("runs", "id, level, reference, prediction, meta.subject."), (FILES / "logs/lm_math2", "doc.level")],
)
@pytest.mark.usefixtures("runs")
def test_an_unknown_column_lists_those_there_are(data, listed):
    result = invoke("score", data, "--by", "topic")
    assert result.exit_code == 2
    assert "no column 'topic'" in result.stderr
    assert listed in result.stderr


def test_a_tools_nested_column_is_found_by_its_path_or_its_name():
    log = FILES / "logs/lm_math2"
    [found] = groups(log, "--by", "doc.level")
    assert found[0][0] == "1"
    assert groups(log, "--by", "level") == [found]


@pytest.mark.parametrize(
    ("data", "column", "expected"),
    [
        ("tools/evalscope", "subset", [[("Level 5", 61, 64)], [("Level 5", 60, 64)]]),
        ("tools/mmlu-pro", "category", [[("engineering", 71, 150)]]),
        ("tools/helm/mmlu_philosophy_gpt2", "split", [[("test", 1, 9), ("valid", 0, 1)]]),
    ],
)
def test_real_files(data, column, expected):
    assert groups(acceptance(data), "--by", column) == expected


def test_the_api_gives_the_commands_json(runs):
    evaluation = stemreview.load(runs, annotations="annotations")
    assert evaluation.score(by="level") == invoke_json("score", runs, "--by", "level")
    assert evaluation.compare(by="subject") == invoke_json("compare", runs, "--by", "subject")
    assert "groups" not in evaluation.score()["contestants"][0]


@pytest.mark.parametrize("changed", [records({1})[1:], records({1, 2, 3, 4})], ids=["items", "outputs"])
def test_the_api_never_takes_the_groups_of_a_file_that_has_changed(runs, changed):
    evaluation = stemreview.load(runs)
    write_records(Path("runs/new.jsonl"), changed)
    with pytest.raises(StemreviewError, match="changed since it was loaded"):
        evaluation.score(by="level")


def test_a_file_that_has_joined_the_folder_since_does_not_matter(runs):
    evaluation, expected = stemreview.load(runs), stemreview.load(runs).score(by="level")
    write_records(Path("runs/another.jsonl"), records({1})[::-1])
    assert evaluation.score(by="level") == expected


def test_tables_in_memory_are_read_only_once():
    evaluation = stemreview.load({"old": iter(records({0})), "new": iter(records({8}))})
    [pair] = evaluation.compare("old", "new", by="subject")["pairs"]
    assert [(part["fixed"], part["regressed"]) for part in pair["groups"]] == [(0, 1), (1, 0)]


def test_an_interval_is_rounded_only_once():
    passed = next(
        count
        for count in range(200)
        if percent_range(*wilson(count, 200)) != percent_range(*(round(end, 4) for end in wilson(count, 200)))
    )
    write_records(Path("run.jsonl"), [("a", "a" if item < passed else "b") for item in range(200)])
    assert percent_range(*wilson(passed, 200)) in invoke("score", "run.jsonl").stdout


def test_one_value_written_in_several_ways_is_one_group():
    for name, levels in (("old", [2, " 2 ", "3.10", "4.0"]), ("new", [2.0, "2", "3.1", " "])):
        rows = [
            {"id": at, "level": level, "reference": "a", "prediction": "a"} for at, level in enumerate(levels)
        ]
        write_records(Path(f"both/{name}.jsonl"), rows)
    new, old = invoke_json("score", "both", "--by", "level")["contestants"]
    assert [(group["value"], group["total"]) for group in old["groups"]] == [
        ("2", 2),
        ("3.10", 1),
        ("4.0", 1),
    ]
    assert [(group["value"], group["total"]) for group in new["groups"]] == [("2", 2), ("3.1", 1), (None, 1)]
