from pathlib import Path

import pytest

from tests.cli.running import exported, mark, run, run_json, write_csv
from tests.support import acceptance, write_records

pytestmark = pytest.mark.medium

YES, NO = "acceptable", "unacceptable"
LOGS = ("--annotations", "logs")


def counts(part):
    return list(part.values())


def judge(data, reviewer, *said):
    table = write_csv("said.csv", ["id", "verdict"], *enumerate(said, 1))
    run("import", table, data, "--reviewer", reviewer)


@pytest.fixture
def data():
    pairs = [("a", "a", 0.95), ("b", "bee", 0.83), ("c", "sea", 0.61), ("d", "x", 0.2)]
    rows = [{"id": n, "reference": r, "prediction": p, "judge": s} for n, (r, p, s) in enumerate(pairs, 1)]
    return write_records(Path("results/one.jsonl"), rows)


def test_each_pair_has_its_own_figures(data):
    judge(data, "first", "y", "y", "n", "n")
    judge(data, "second", "y", "n", "n", "n")
    judge(data, "third", "y", "unsure", "bad_reference")
    assert [counts(pair) for pair in run_json("agreement", data)["pairs"]] == [
        ["first", "second", 4, 1, 0.75, 0.5, 0],
        ["first", "third", 1, 0, 1.0, None, 2],
        ["second", "third", 1, 0, 1.0, None, 2],
    ]
    shown = run("agreement", data).stdout
    assert "first and second 4 1 75.0% 0.5000 0" in " ".join(shown.split())
    assert "set aside" in shown


@pytest.mark.parametrize("ruling", [YES, "clear"])
def test_a_resolution_changes_the_verdict_but_not_the_agreement(data, ruling):
    judge(data, "first", "y", "y", "n")
    judge(data, "second", "y", "n", "n")
    before = run_json("agreement", data)["pairs"]
    mark(data, 2, ruling, "--resolve", "--reviewer", "second")
    assert exported(data, "--only", "conflict") == []
    assert run_json("agreement", data)["pairs"] == before
    assert before[0]["conflicts"] == 1


def test_an_output_that_contestants_share_counts_once(data):
    judge(data, "first", "y", "n")
    judge(data, "second", "y", "n")
    Path("results/two.jsonl").write_bytes(data.read_bytes())
    opinion = write_csv("two.csv", ["id", "pass"], [1, "yes"], [2, "yes"])
    found = run_json("agreement", "results", "--opinion", opinion)
    assert found["pairs"][0]["shared"] == 2
    assert [counts(scorer["confusion"]) for scorer in found["scorers"]] == [[1, 0, 0, 1], [1, 1, 0, 0]]


def test_the_best_threshold_can_be_typed_back(data):
    assert run_json("agreement", data, "--opinion", "judge")["opinion"]["best"]["against"] == "outcomes"
    judge(data, "me", "y", "y", "n", "n")
    found = run_json("agreement", data, "--opinion", "judge")
    assert found["reviewers"] == ["me"]
    assert counts(found["scorers"][1]["confusion"]) == [2, 1, 0, 1]
    assert counts(found["opinion"]["best"]) == [0.8, 0, 4, "verdicts"]
    assert "agrees best with the verdicts is 0.8:" in run("agreement", data, "--opinion", "judge").stdout
    again = run_json("agreement", data, "--opinion", "judge", "--opinion-threshold", 0.8)
    assert counts(again["scorers"][1]["confusion"]) == [2, 0, 0, 2]


def test_an_opinion_on_some_rows_is_set_beside_ours_on_the_same_rows(data):
    judge(data, "me", "y", "y", "n", "n")
    opinion = write_csv("judge.csv", ["id", "pass"], [2, "yes"])
    algorithm, other = run_json("agreement", data, "--opinion", opinion)["scorers"]
    assert [
        counts(confusion) for confusion in (algorithm["confusion"], other["confusion"], other["ours"])
    ] == [
        [1, 0, 1, 2],
        [1, 0, 0, 0],
        [0, 0, 1, 0],
    ]
    assert "ours on the same" in run("agreement", data, "--opinion", opinion).stdout


def test_an_opinion_on_whole_items_meets_whole_items_and_verdicts_stay_in_their_field():
    responses = [{"stem": "s", "A": "a"}, {"stem": "s", "A": "x"}, {"stem": "x", "A": "x"}]
    rows = [
        {"id": n, "reference": responses[0], "prediction": response}
        for n, response in enumerate(responses, 1)
    ]
    data = write_records(Path("one.jsonl"), rows)
    for item in (2, 3):
        mark(data, item, YES, "--field", "A")
    opinion = ("--opinion", write_csv("judge.csv", ["id", "pass"], [1, "yes"], [2, "yes"], [3, "no"]))
    found = run_json("agreement", data, *opinion, "--field", "all")
    assert (found["opinion"]["unit"], counts(found["opinion"]["overlap"])) == ("item", [1, 1, 0, 1])
    assert counts(found["scorers"][1]["confusion"]) == [1, 0, 0, 0]
    assert run_json("agreement", data)["reviewers"] == []
    assert "Pass --field A" in run("agreement", data, *opinion, "--opinion-field", "A").stdout


def test_a_tool_s_recorded_outcomes_are_tested_too():
    row = {"label": "a", "nlabel": "a", "npred": ""}
    rows = [
        {"qid": "1", "ispass": True, "pred": "b", **row},
        {"qid": "2", "ispass": False, "pred": "c", **row},
    ]
    data = write_records(Path("one_evaluation_result.jsonl"), rows)
    judge(data, "me", "y", "n")
    scorers = run_json("agreement", data, "--preset", "default")["scorers"]
    found = [(scorer["kind"], counts(scorer["confusion"])) for scorer in scorers]
    assert found == [("ours", [0, 0, 1, 1]), ("recorded", [1, 0, 0, 1])]


def test_the_published_annotators_as_two_reviewers():
    joined = acceptance("openqa/NQ301_joined.jsonl")
    for column in ("annotator1", "annotator2"):
        run("import", joined, joined, *LOGS, "--verdict-key", column, "--reviewer", column)
    [pair] = run_json("agreement", joined, *LOGS)["pairs"]
    assert (pair["shared"], pair["conflicts"], round(pair["kappa"], 4)) == (1483, 195, 0.7347)
    assert len(exported(joined, *LOGS, "--only", "conflict")) == 195


def test_bem_against_the_human_column():
    joined = acceptance("openqa/NQ301_joined.jsonl")
    run("import", joined, joined, *LOGS, "--verdict-key", "human")
    found = run_json("agreement", joined, *LOGS, "--opinion", "bem", "--preset", "squad")
    assert [counts(scorer["confusion"]) for scorer in found["scorers"]] == [
        [321, 20, 495, 654],
        [599, 72, 217, 602],
    ]


@pytest.mark.parametrize("shape", ["dataset", "published", "responses", "raw"])
def test_the_llm_judge_against_our_outcome(shape):
    args = (acceptance(f"exam/{shape}"), *LOGS, "--opinion", acceptance("exam/judges/correctness"))
    assert counts(run_json("agreement", *args)["opinion"]["overlap"]) == [23, 44, 6, 7]
    assert [row["contestant"] for row in exported(*args, "--only", "disagrees")] == ["2_llama_zh"] * 13


def test_the_similarity_scores_open_as_an_opinion_on_the_stem():
    opinion = ("--opinion", acceptance("exam/judges/similarity"))
    found = run_json("agreement", acceptance("exam/dataset"), *LOGS, *opinion)
    assert (found["opinion"]["field"], found["opinion"]["best"]["total"], found["warnings"]) == (
        "stem",
        80,
        [],
    )
