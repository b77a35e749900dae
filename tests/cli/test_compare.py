import pytest

from tests.cli.running import invoke, invoke_json
from tests.support import SAMPLE, acceptance, write_records


def pair(first, second):
    return "--contestant", first, "--contestant", second


@pytest.mark.parametrize(
    ("first", "second", "field", "sentence"),
    [
        ("2_llama_zh", "3_llama_chat", "stem", "23 to 4, 2_llama_zh is better (p = 0.00031)"),
        ("1_llama_en", "3_llama_chat", "stem", "4 to 8, not enough to tell (p = 0.388)"),
        ("4_gemma", "5_json_gemma", "all", "0 to 4, not enough to tell (p = 0.125)"),
    ],
)
def test_the_exam_duels(first, second, field, sentence):
    result = invoke("compare", acceptance("exam/dataset"), *pair(first, second), "--field", field)
    assert sentence in result.stdout.splitlines()


def test_every_pair_is_compared_and_the_bad_reference_pointed_out():
    report = invoke_json("compare", SAMPLE)
    assert len(report["pairs"]) == 10
    assert [entry["item"] for entry in report["failed_by_all"]] == ["17"]
    assert "Possible bad references" in invoke("compare", SAMPLE).stdout


def test_one_name_meets_each_of_the_others():
    pairs = invoke_json("compare", SAMPLE, "--contestant", "3_chatty")["pairs"]
    assert [pair["first"] for pair in pairs] == ["3_chatty"] * 4


def test_a_pair_lists_the_wrong_output_where_they_differ(tmp_path):
    write_records(tmp_path / "runs/first.jsonl", [("cat", "cat"), ("dog", "fog"), ("eel", "eel")])
    write_records(tmp_path / "runs/second.jsonl", [("cat", "bat"), ("dog", "dog"), ("eel", "eel")])
    lines = [line.split() for line in invoke("compare", "runs").stdout.splitlines()]
    assert ["1", "text", "cat", "bat"] in lines
    assert ["2", "text", "dog", "fog"] in lines
    [found] = invoke_json("compare", "runs")["pairs"]
    assert (found["both"], found["only_first_items"], found["only_second_items"]) == (1, ["1"], ["2"])


def test_adjudicated_follows_the_verdicts():
    invoke("mark", SAMPLE, "--contestant", "1_careful", "--item", 12, "--verdict", "acceptable")
    command = ("compare", SAMPLE, *pair("1_careful", "4_sloppy"))
    assert "12" in invoke_json(*command)["pairs"][0]["only_second_items"]
    assert "12" not in invoke_json(*command, "--adjudicated")["pairs"][0]["only_second_items"]
    assert "16 to 6" in invoke(*command, "--adjudicated").stdout
    assert invoke_json(*command, "--adjudicated", "--grid")["grid"][11]["contestants"]["1_careful"]["stem"]


def test_different_item_sets_meet_only_when_named(tmp_path):
    write_records(tmp_path / "runs/long.jsonl", [("a", "a"), ("b", "b")])
    write_records(tmp_path / "runs/short.jsonl", [("a", "x")])
    refused = invoke("compare", "runs")
    assert refused.exit_code == 2
    assert "name both with --contestant" in refused.stderr
    assert (
        "left out: 1 item that only one answered" in invoke("compare", "runs", *pair("short", "long")).stdout
    )


def test_a_lone_contestant_has_a_grid_and_no_duel():
    lone = SAMPLE / "1_careful_evaluation_dataset.json"
    assert "only contestant" in invoke("compare", lone).stderr
    assert len(invoke_json("compare", lone, "--grid")["grid"]) == 48


def test_the_grid_has_a_sign_for_each_field():
    lines = [
        line.split()
        for line in invoke("compare", SAMPLE, "--grid", *pair("1_careful", "3_chatty")).stdout.splitlines()
    ]
    assert lines[1:3] == [["item", "1_careful", "3_chatty"], ["1", "✓✓✓✓✓", "✗✓✓✓✓"]]
