import pytest

from tests.analysis.judging import JOINED, judge_as_the_humans
from tests.cli.running import invoke, invoke_json
from tests.support import SAMPLE, acceptance, write_records

COUNTS = ("true_pass", "false_pass", "false_fail", "true_fail")


def mark(path, contestant, item, verdict, *flags):
    assert (
        invoke(
            "mark", path, "--contestant", contestant, "--item", item, "--verdict", verdict, *flags
        ).exit_code
        == 0
    )


def test_no_verdict_fails_the_check_and_says_what_to_do():
    result = invoke("check", SAMPLE, "--max-errors", 5)
    assert result.exit_code == 1
    assert "no verdict to check against" in result.stdout
    assert "`mark`" in result.stderr


def test_verdicts_on_other_data_do_not_pass_the_check(tmp_path):
    mark(SAMPLE, "1_careful", 1, "acceptable")
    assert invoke("check", SAMPLE).exit_code == 0
    assert invoke("check", write_records(tmp_path / "other.jsonl", [("a", "a")])).exit_code == 1


def test_the_check_fails_above_the_allowed_errors_and_lists_them():
    mark(SAMPLE, "1_careful", 12, "acceptable")
    mark(SAMPLE, "4_sloppy", 5, "unacceptable")
    assert [invoke("check", SAMPLE, "--max-errors", most).exit_code for most in (0, 1, 2)] == [1, 1, 0]
    listed = [
        line.split()[:4] for line in invoke("check", SAMPLE).stdout.splitlines() if line.startswith("false")
    ]
    assert listed == [["false", "pass", "4_sloppy", "5"], ["false", "fail", "1_careful", "12"]]
    assert "and 1 more" in invoke("check", SAMPLE, "--limit", 1).stdout


def test_the_saved_pipeline_is_the_one_checked(tmp_path):
    data = write_records(tmp_path / "model.jsonl", [("cat", "1. cat")])
    mark(data, "model", 1, "acceptable")
    assert invoke("check", data, "--json").exit_code == 1
    (tmp_path / "stemreview.toml").write_text('stages = ["item-number"]\n')
    report = invoke_json("check", data)
    assert (report["ok"], report["true_pass"], report["stages"]) == (True, 1, ["item-number"])


def test_an_output_that_two_contestants_gave_counts_once():
    mark(SAMPLE, "1_careful", 25, "unacceptable")
    assert [invoke_json("check", SAMPLE)[name] for name in COUNTS] == [0, 0, 0, 1]


def test_verdicts_on_another_field_are_not_passed_over_in_silence():
    mark(SAMPLE, "2_numbered", 1, "acceptable", "--field", "A")
    report = invoke_json("check", SAMPLE)
    assert not report["ok"]
    assert "--field all" in report["warnings"][0]
    assert invoke_json("check", SAMPLE, "--field", "all")["false_fail"] == 1


def test_a_listed_row_shows_where_it_differs_and_cannot_steer_the_terminal(tmp_path):
    data = write_records(tmp_path / "model.jsonl", [("word " * 30 + "left", "word " * 30 + "\x1b[2Jright")])
    mark(data, "model", 1, "acceptable")
    output = invoke("check", data).stdout
    assert "left" in output
    assert "[2Jright" in output
    assert "\x1b" not in output


@pytest.mark.medium
@pytest.mark.parametrize(
    ("rule", "counts"),
    [
        ("exact", [321, 20, 495, 654]),
        ("contains", [475, 32, 341, 642]),
        ("contains-words", [466, 30, 350, 644]),
        ("f1:0.5", [463, 66, 353, 608]),
    ],
)
def test_squad_against_the_human_judgements(rule, counts):
    judge_as_the_humans()
    report = invoke_json("check", acceptance(JOINED), "--preset", "squad", "--match", rule)
    assert [report[name] for name in COUNTS] == counts
