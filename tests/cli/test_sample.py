import pytest

from tests.cli.running import invoke, invoke_json, printed_command, run, run_json, write_csv
from tests.support import SAMPLE, write_records


def state(*words):
    [only] = invoke_json("sample", *words)["contestants"]
    return only


@pytest.mark.parametrize("ids", [["a", "b", "c", "d"], ["7", "7", "7", "8"], [None] * 4], ids=str)
def test_a_sample_can_be_driven_with_mark_to_the_exact_score(tmp_path, ids):
    rows = [
        {"reference": reference, "prediction": prediction, **({"id": item} if item else {})}
        for item, reference, prediction in zip(ids, "wxyz", "wxyq", strict=True)
    ]
    data = write_records(tmp_path / "model.jsonl", rows)
    assert state(data)["estimate"] is None
    for done in range(4):
        now = state(data, "--seed", 3)
        assert (now["judged"], len(now["next"])) == (done, 4 - done)
        verdict = "acceptable" if now["next"][0]["passed"] else "unacceptable"
        invoke("mark", data, "--item", now["next"][0]["item"], "--verdict", verdict)
    final = state(data, "--seed", 3)
    assert (final["estimate"], final["interval"], final["next"]) == (0.75, [0.75, 0.75], [])
    assert "true score about 75.0%" in invoke("sample", data).stdout


def test_every_contestant_gets_the_seeds_order():
    def orders(seed):
        report = invoke_json("sample", SAMPLE, "--seed", seed)
        assert len(report["contestants"]) == 5
        return {tuple(row["item"] for row in contestant["next"]) for contestant in report["contestants"]}

    assert len(orders(1)) == 1
    assert orders(1) != orders(2)


def test_the_printed_command_judges_a_passing_field_under_all():
    chosen = (SAMPLE, "--contestant", "3_chatty", "--field", "all")
    before = state(*chosen)["next"]
    *command, _ = printed_command(invoke("sample", *chosen).stdout)
    assert before[0]["passed"]
    assert invoke(*command, "acceptable").exit_code == 0
    assert state(*chosen)["next"][0] == before[1]


def test_an_unknown_contestant_is_bad_usage():
    result = invoke("sample", SAMPLE, "--contestant", "nobody")
    assert result.exit_code == 2
    assert "1_careful" in result.stderr


def test_the_printed_command_keeps_an_empty_separator():
    write_csv("run.csv", ["id", "reference", "prediction"], ["1", "['a', 'b']", "a"])
    printed = printed_command(run("sample", "run.csv", "--split-references", "").stdout)
    run(*printed[:-1], "unacceptable")
    assert run_json("sample", "run.csv", "--split-references", "")["contestants"][0]["judged"] == 1
