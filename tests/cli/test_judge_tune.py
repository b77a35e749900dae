from pathlib import Path

import pytest

from tests.cli.running import run, run_json, write_csv
from tests.llm.server import decision
from tests.support import write_records

pytestmark = pytest.mark.medium

TUNED = Path("annotations/scripted.prompt.md")
RULE = "Extra words are fine."


def judge_rows(count):
    """Even rows are right, with extra words, and odd ones are wrong."""
    rows = [(f"ref-{n:02}", f"it is ref-{n:02}" if n % 2 == 0 else f"wrong-{n:02}") for n in range(count)]
    write_records(Path("run.jsonl"), rows)
    verdicts = ([n + 1, "unacceptable" if n % 2 else "acceptable", f"note-{n:02}"] for n in range(count))
    run("import", write_csv("verdicts.csv", ["id", "verdict", "note"], *verdicts), "run.jsonl")


def strict_until_told(request):
    if request.model == "writer":
        return f"It is too strict.\n```\n{RULE}\n```"
    return decision(RULE in request.prompt and request.block("references") in request.block("response"))


@pytest.fixture
def tune(server):
    judge_rows(20)
    server.script = strict_until_told
    return ("judge", "run.jsonl", *server.flags, "--writer-model", "writer", "--tune")


def test_a_better_prompt_is_kept_and_used_from_then_on(server, tune):
    report = run_json(*tune)
    expected = {"rounds": 2, "examples": 10, "examples_passed": 10, "held_out": 10, "before": 0.5, "after": 1}
    assert report | expected | {"improved": True, "prompt": RULE, "output": str(TUNED)} == report
    assert not list(TUNED.parent.glob("*.opinions.jsonl"))
    later = run_json("judge", "run.jsonl", *server.flags)
    assert (later["judge"], later["correct"]) == (report["judge"], 10)


def test_the_writer_sees_failures_with_their_notes_and_no_held_out_row(server, tune):
    result = run(*tune, "--examples", 6)
    [writer] = [request for request in server.requests if request.model == "writer"]
    examples = {request.block("references") for request in server.requests[:6]}
    shown = {f"ref-{n:02}" for n in range(20) if f"ref-{n:02}" in writer.prompt}
    assert len(shown) == writer.prompt.count("reviewer's note: note-") == 3
    assert shown < examples
    assert not examples & {request.block("references") for request in server.requests[13:]}
    assert "before  7/14  50.0%\n  after   14/14  100.0%" in result.stdout


def test_a_prompt_that_only_memorizes_its_examples_is_dropped(server, tune):
    def script(request):
        if request.model == "writer":
            return f"````\nPass these:\n{request.block('failures')}\n````"
        return decision(request.prompt.count(request.block("response")) > 1)

    server.script = script
    report = run_json(*tune)
    assert (report["examples_passed"], report["before"], report["after"]) == (10, 0.5, 0.5)
    assert (report["improved"], report["output"], report["judge"], TUNED.exists()) == (
        False,
        None,
        "scripted",
        False,
    )


def test_a_tuned_prompt_is_never_tested_on_what_it_learned_from(server, tune):
    run(*tune, "--examples", 6)
    learned = {request.block("references") for request in server.requests[:6]}
    server.requests.clear()
    report = run_json(*tune, "--examples", 2, "--seed", 5)
    assert report["held_out"] == 14
    assert not learned & {request.block("references") for request in server.requests[2:]}


def test_the_user_s_own_prompt_is_never_replaced(server, tune):
    Path("mine.md").write_text("Be strict.")
    report = run_json(*tune, "--prompt", "mine.md")
    assert report["output"] == f"annotations/{report['judge']}.prompt.md" != str(TUNED)
    assert "the starting prompt" in run(*tune, "--prompt", "mine.md", "-o", "mine.md", code=2).stderr
    run(*tune, "-o", "run.jsonl", code=2)
    assert Path("mine.md").read_text() == "Be strict."
    assert run_json(*tune, "--prompt", "mine.md", "-o", "new.md")["asked"] == 0
    assert Path("new.md").read_text().startswith(RULE)


def test_the_model_s_earlier_prompt_is_kept_under_its_judge_s_name(tune):
    TUNED.write_text("Be strict.")
    old = run_json(*tune, "--dry-run")["judge"]
    run(*tune)
    assert TUNED.read_text().startswith(RULE)
    assert TUNED.with_name(f"{old}.prompt.md").read_text() == "Be strict."


def test_a_rewrite_that_drops_a_placeholder_is_not_tried(server, tune):
    server.script = lambda request: (
        "```\nJudge {response}\n```" if request.model == "writer" else decision(False)
    )
    assert "Round 2: the new prompt lacks {references}" in run(*tune, "--rounds", 2).stderr


def test_a_dry_run_gives_a_bound_that_holds(server, tune):
    bound = run_json(*tune, "--dry-run", "--rounds", 2)["requests"]
    assert (server.requests, (TUNED.parent / ".replies").exists()) == ([], False)
    assert run_json(*tune, "--rounds", 2)["asked"] == bound == 41


def test_too_few_verdicts(server):
    judge_rows(3)
    assert "These rows have 3 verdicts" in run("judge", "run.jsonl", *server.flags, "--tune", code=2).stderr
    assert not server.requests


def test_a_copy_of_an_example_under_another_id_is_not_held_out(server):
    write_records(Path("run.jsonl"), [(f"ref-{n % 6}", f"it is ref-{n % 6}") for n in range(12)])
    verdicts = ([n + 1, "acceptable"] for n in range(12))
    run("import", write_csv("verdicts.csv", ["id", "verdict"], *verdicts), "run.jsonl")
    report = run_json("judge", "run.jsonl", *server.flags, "--tune", "--examples", 1)
    assert (report["examples"], report["held_out"]) == (1, 10)


def test_a_run_from_saved_replies_says_how_to_ask_afresh(server, tune):
    assert "reused" not in run(*tune, "--rounds", 1).stderr
    said = f"Replies reused from annotations/.replies/scripted.jsonl: {len(server.requests)}. Delete it"
    assert said in run(*tune, "--rounds", 1).stderr
