"""Did the new run get worse? The difference, the gate and its Markdown."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.cli.running import invoke, invoke_json
from tests.support import ROOT, write_records

pytestmark = pytest.mark.medium

NAMED = ("--contestant", "old", "--contestant", "new")
GATE = ("compare", "runs", *NAMED, "--fail-if-worse")


def write_run(name, right, items=range(100), reference="answer {}".format, **more):
    records = (
        {
            "id": item,
            "subject": "ab"[item % 2],
            "reference": reference(item),
            "prediction": reference(item) if item in right else "wrong",
            **more,
        }
        for item in items
    )
    write_records(Path(f"runs/{name}.jsonl"), records)


def test_the_difference_is_the_second_named_less_the_first():
    write_run("old", range(70))
    write_run("new", range(80))
    [pair] = invoke_json("compare", "runs", *NAMED)["pairs"]
    assert (pair["difference"], pair["fixed"], pair["regressed"], pair["worse"]) == (0.1, 10, 0, False)
    assert pair["difference_interval"] == pytest.approx([0.0552, 0.1744], abs=1e-4)
    assert pair["fixed_items"] == [str(item) for item in range(70, 80)]
    [swapped] = invoke_json("compare", "runs", *NAMED[2:], *NAMED[:2])["pairs"]
    assert (swapped["difference"], swapped["regressed"], swapped["worse"]) == (-0.1, 10, True)
    shown = invoke("compare", "runs", *NAMED).stdout
    assert "0 regressed, 10 fixed, +10.0 points (95% interval +5.5 to +17.4)" in shown
    assert "Fixed, right only in new:" in shown
    assert "fixed" not in invoke("compare", "runs").stdout.lower()


@pytest.mark.parametrize(
    "flags", [[], ["--json"], ["--adjudicated"], ["--by", "subject"], ["--format", "markdown"], ["--grid"]]
)
@pytest.mark.parametrize(("right", "code"), [(64, 1), (65, 0), (70, 0), (90, 0)])
def test_the_gate_fails_only_if_the_new_run_is_significantly_worse(flags, right, code):
    write_run("old", range(70))
    write_run("new", range(right))
    result = invoke(*GATE, *flags)
    assert result.exit_code == code
    assert result.stderr.startswith("Failed: new is worse than old" if code else "Passed: new is ")
    if flags == ["--json"]:
        assert json.loads(result.stdout)["ok"] == (not code)


def test_verdicts_can_open_the_gate():
    write_run("old", range(70))
    write_run("new", range(64))
    invoke("mark", "runs", "--contestant", "new", "--item", 64, "--verdict", "acceptable")
    assert (invoke(*GATE).exit_code, invoke(*GATE, "--adjudicated").exit_code) == (1, 0)


@pytest.mark.parametrize("names", [[], ["old"], ["old", "old"], ["old", "all"], ["old", "new", "third"]])
def test_the_gate_needs_two_names(names):
    for name in ("old", "new"):
        write_run(name, range(70))
    result = invoke("compare", "runs", "--fail-if-worse", *(f"--contestant={name}" for name in names))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--contestant OLD --contestant NEW" in result.stderr


@pytest.mark.parametrize(
    ("items", "code", "message"),
    [
        (range(3, 104), 0, "The new run lacks 3 items"),
        (range(79), 2, "lacks 21 of the old run's 100 items"),
        (range(200, 300), 2, "no item to compare"),
    ],
)
def test_the_gate_does_not_pass_a_run_that_is_not_there(items, code, message):
    write_run("old", range(70))
    write_run("new", range(70), items)
    result = invoke(*GATE, "--json")
    assert (result.exit_code, json.loads(result.stdout)["ok"]) == (code, not code)
    assert message in result.stderr
    assert ("cannot be checked" in invoke(*GATE, "--format", "markdown").stdout) == bool(code)


def test_a_closed_pipe_does_not_open_the_gate():
    write_run("old", range(70))
    write_run("new", range(10))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "stemreview", *GATE]
    assert subprocess.run(command, stdout=writer, stderr=subprocess.DEVNULL, check=False).returncode == 1
    os.close(writer)


@pytest.mark.parametrize("names", [(), NAMED, NAMED[:2]])
def test_a_few_unshared_items_are_left_out_and_counted(names):
    write_run("old", range(70))
    write_run("new", range(80), range(3, 102))
    [pair] = invoke_json("compare", "runs", *names)["pairs"]
    assert pair["shared"] == 97
    assert pair["left_out"][("first", "second")[pair["second"] == "old"]] == 3
    assert "left out: 5 items that only one answered" in invoke("compare", "runs", *names).stdout
    for printed in ("text", "markdown", "json"):
        assert "ranking" not in invoke("compare", "runs", *names, "--format", printed).output
    assert "not one ranking" in invoke("score", "runs").stderr


def test_unshared_items_at_even_steps_are_still_few():
    write_run("old", range(70), range(2000))
    write_run("new", range(70), [item for item in range(2000) if item % 10])
    assert [pair["shared"] for pair in invoke_json("compare", "runs")["pairs"]] == [1800]


@pytest.mark.parametrize(("count", "lacking", "code"), [(2, 1, 0), (6, 3, 0), (12, 5, 0), (5, 3, 2)])
def test_a_tiny_run_may_lack_half_of_its_items(count, lacking, code):
    write_run("old", range(70), range(count))
    write_run("new", range(70), range(lacking, count))
    assert invoke(*GATE).exit_code == code


def test_a_run_that_cannot_be_read_is_an_error_that_says_why():
    write_run("old", range(70))
    Path("runs/new.jsonl").write_text('{"id": 1, "reference": oops}\n' * 2, encoding="utf-8")
    result = invoke(*GATE)
    assert result.exit_code == 2
    assert "new.jsonl, line 1" in result.stderr


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("answer {}".format, "reply {}".format),
        (lambda item: "ABCD"[item % 4], lambda item: "ABCD"[item // 4 % 4]),
        (lambda item: "no" if item % 10 else "yes", lambda item: "no" if item % 11 else "yes"),
    ],
)
def test_unrelated_benchmarks_with_the_same_ids_are_not_paired(one, two):
    write_run("old", range(70), reference=one, context="Answer briefly.")
    write_run("new", range(70), range(98), reference=two, context="Answer briefly.")
    assert "There is no pair" in invoke("compare", "runs").stderr
    assert "not one ranking" in invoke("compare", "runs", *NAMED).stderr


def test_markdown_leads_with_the_verdict_and_folds_the_items():
    write_run("old", range(70))
    write_run("new", [*range(40), 99])
    text = invoke(*GATE, "--format", "markdown", "--by", "subject", "--limit", 5).stdout
    assert text.startswith("### `new` is worse than `old`\n\n**-29.0 points (95% interval ")
    assert "| `b` | 70.0% | 42.0% | 50 | 15 | 1 | -28.0 |" in text
    assert re.findall("<summary>(.*)</summary>", text) == ["30 regressed", "1 fixed"]
    assert "And 25 more." in text


@pytest.mark.parametrize(
    "text",
    ["@team #1 :x: https://example.org", "</details><img src=x>", "a|b\\|c\\", "`` ` [a](b)", "  a\n\n# b |"],
)
@pytest.mark.parametrize("command", ["compare", "score"])
def test_users_text_is_inert_in_markdown(command, text):
    for name, prediction in (("@old", "ok"), ("<b>new|`", text)):
        rows = [{"id": text, text: text, "reference": "ok", "prediction": prediction}]
        write_records(Path(f"runs/{name}.jsonl"), rows)
    tokens = (
        MarkdownIt().enable("table").parse(invoke(command, "runs", "--by", text, "--format=markdown").stdout)
    )
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} <= {
        "text",
        "code_inline",
        "softbreak",
        "strong_open",
        "strong_close",
    }
    assert not re.search(r"[@#<|`\\]|example", "".join(part.content for part in parts if part.type == "text"))
    assert any(part.content == text.replace("\n", "↵") for part in parts)
    for token in (token for token in tokens if token.type == "html_block"):
        assert re.fullmatch(r"<details><summary>[\w ]+</summary>\n|</details>\n", token.content)


def test_markdown_stays_within_the_size_of_a_comment():
    for name, right in (("old", range(1000)), ("new", range(1000, 3000))):
        write_run(name, right, range(3000), reference=lambda item: f"{item} " * 200)
    text = invoke("compare", "runs", *NAMED, "--by", "id", "--format", "markdown").stdout
    assert "These are the 60 groups where the second lost most." in text
    assert len(text) < 20_000


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(("right", "code", "verdict"), [(50, 1, "worse"), (90, 0, "better")])
def test_the_manuals_ci_job_runs(right, code, verdict):
    write_run("old", range(70))
    write_run("new", range(right))
    page = (ROOT / "docs/comparing.md").read_text(encoding="utf-8")
    [step] = re.findall(r"run: \|\n((?: {10}.*\n)+)", page)
    script = f'stemreview() {{ "{sys.executable}" -m stemreview "$@"; }}\n{step}'
    environment = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md"}
    assert subprocess.run(["bash", "-e", "-c", script], env=environment, check=False).returncode == code
    assert Path("summary.md").read_text(encoding="utf-8").startswith(f"### `new` is {verdict} than `old`")
