"""The command `tune`: its loop, its choice of items, its files and its failures."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.cli.running import mark, run, run_json
from tests.llm.server import STALL, completion, error
from tests.llm.tuning import (
    BETTER,
    files,
    is_to_writer,
    model,
    records,
    rewriting,
    riddle,
    riddles,
    tune,
    tune_json,
)
from tests.support import ROOT, SAMPLE, acceptance, write_records

pytestmark = pytest.mark.medium

_PLAIN = "Answer the following. Reply with the answer alone."


@pytest.fixture(autouse=True)
def _riddles(server, _isolated):
    server.script = model
    riddles()


def test_the_prompt_is_rewritten_until_the_examples_pass_and_then_answers_the_others(server):
    report = tune_json(server, "--writer-model", "writer")
    assert (report["rounds"], report["examples"], report["examples_passed"]) == (2, 8, 8)
    assert (report["prompt"], report["output"], report["round_scores"]) == (
        BETTER,
        "data/tuned.jsonl",
        [0, 8],
    )
    assert report["asked"] == len(server.requests) == 8 + 1 + 8 + 12
    assert [request.model for request in server.requests if is_to_writer(request)] == ["writer"]
    written = [record["id"] for record in records()]
    assert sorted(written + report["example_items"]) == sorted(f"r{number}" for number in range(20))
    saved = Path(report["prompt_file"]).read_text()
    assert saved.startswith(BETTER)
    assert "Round 1: 0 of 8 pass\nRound 2: 8 of 8 pass (this prompt)" in saved


def test_only_the_writer_sees_references_and_only_those_of_examples(server):
    examples = tune_json(server)["example_items"]
    [writing] = [request.prompt for request in server.requests if is_to_writer(request)]
    assert {f"r{number}" for number in range(20) if f"secret{number}x" in writing} == set(examples)
    assert "reason: The prediction has extra text before the reference." in writing
    assert "{+I think it is" in writing
    assert not any("secret" in request.prompt for request in server.requests if not is_to_writer(request))


def test_it_says_what_it_sends_and_compares_with_the_best_on_those_items(server):
    # The best over all items is the one that gets only the examples and one more right.
    for name, right in (("overall", range(5)), ("old", range(4, 7))):
        rows = (riddle(n, prediction=f"secret{n}x" if n in right else "no") for n in range(8))
        write_records(Path(f"data/{name}.jsonl"), rows)
    result = tune(server, *(f"--item=r{number}" for number in range(4)), "--rounds", 3, "--preset", "squad")
    assert f"Sending at most 18 requests to {server.host}" in result.stderr
    assert "Round 1: 0 of 4 pass\nRound 2: 4 of 4 pass\n" in result.stderr
    assert f"on 4 other items: 4 requests to {server.host}" in result.stderr
    assert [line.split() for line in result.stdout.splitlines()[-3:-1]] == [
        ["tuned", "4/4", "100.0%"],
        ["old", "3/4", "75.0%"],
    ]
    assert "1 to 0, not enough to tell" in result.stdout
    assert "stemreview data --preset squad\n" in result.stderr


def test_the_best_prompt_is_kept_when_later_ones_are_worse_or_absent(server):
    replies = iter([rewriting("Half."), "No fence.", rewriting("Worse.")])

    def script(request):
        if is_to_writer(request):
            return next(replies)
        return "secret1x" if request.prompt.startswith("Half.") else "no"

    server.script = script
    report = tune_json(server, "--item", "r1", "--item", "r2", "--rounds", 4)
    assert (report["round_scores"], report["prompt"], report["examples_passed"]) == (
        [0, 1, None, 0],
        "Half.",
        1,
    )
    assert server.requests[-1].prompt.startswith("Half.")


def test_the_draw_follows_the_seed_and_passes_over_bad_references(server):
    def drawn(*flags):
        return tune_json(server, "--dry-run", *flags)["example_items"]

    first = drawn()
    assert first == drawn() != drawn("--seed", 1)
    mark("data", first[0], "bad_reference")
    assert set(first) - set(drawn()) == {first[0]}
    assert len(filled := drawn("--item", first[0], "--examples", 3)) == 3
    assert first[0] in filled


def test_samples_are_one_item_and_a_copy_of_an_example_stays_out(server):
    rows = [*map(riddle, [0, 0, 1, 1, 2, 2]), riddle(0, id="copy"), riddle(1, id="twin")]
    write_records(Path("data/old.jsonl"), rows)
    report = tune_json(server, "--item", "r0")
    assert [record["id"] for record in records()] == ["r1", "r2", "twin"]
    assert report["asked"] == 1 + 1 + 1 + 2
    assert report["comparison"]["shared"] == 3


def test_items_that_share_an_id_with_an_example_still_pair(server):
    write_records(Path("data/old.jsonl"), [riddle(n, id=str(n % 3), reference="A") for n in range(6)])
    assert tune_json(server, "--item", "0@1", "--rounds", 1)["comparison"]["shared"] == 5
    assert run_json("compare", "data")["pairs"][0]["shared"] == 5


def test_a_dry_run_sends_and_writes_nothing(server):
    before = files()
    report = tune_json(server, "--dry-run", "--limit", 5, output="new/tuned.json")
    assert (report["requests"], report["host"]) == (10 * 8 + 9 + 5, server.host)
    assert report["first_request"]["messages"][0]["content"] in tune(server, "--dry-run").stdout
    assert (server.requests, files(), Path("new").exists()) == ([], before, False)


@pytest.mark.parametrize(
    ("flags", "output", "message"),
    [
        ((), "data/old.jsonl", "is an input, which tune never writes to"),
        ((), "link.jsonl", "is an input"),
        ((), "annotations/ann.verdicts.jsonl", "is a verdict log"),
        ((), "annotations/ann.opinions.jsonl", "never writes to"),
        ((), "tuned.csv", "ends in .jsonl or .json"),
        ((), "data", "is a folder"),
        ((), "data/old.jsonl/tuned.jsonl", "cannot write"),
        ((), "x" * 248 + ".jsonl", "cannot write"),
        (("--examples", 20), "tuned.jsonl", "has 20 different items, so 20 examples would leave none"),
        (("--prompt", "start.json"), "start.json", "is a prompt"),
        (("--item", "r99"), "tuned.jsonl", "has no item 'r99'"),
        (("--prompt", "absent.md"), "tuned.jsonl", "absent.md: no such file"),
    ],
)
def test_what_can_fail_does_so_before_any_request(server, flags, output, message):
    Path("link.jsonl").symlink_to("data/old.jsonl")
    before = files()
    assert message in tune(server, *flags, output=output, code=2).stderr
    assert (server.requests, files()) == ([], before)


def test_items_need_a_context(server):
    write_records(Path("data/old.jsonl"), [("a", "a")] * 12)
    assert "--context-key" in tune(server, code=2).stderr
    write_records(Path("data/old.jsonl"), [riddle(0), riddle(1), riddle(2, question=None)])
    assert tune_json(server, "--examples", 1)["warnings"] == ["Left out 1 item for lack of a context."]


def test_unrelated_tasks_need_a_choice_and_subsets_do_not(server):
    riddles("data/a_part.jsonl", 10)
    tune(server, output="data/earlier.jsonl")
    assert tune_json(server)["items"] == 12
    write_records(Path("data/other.jsonl"), [riddle(number) for number in range(50, 60)])
    assert "--contestant: old, other." in tune(server, code=2).stderr
    assert tune_json(server, "--contestant", "other")["comparison"]["second"] == "other"


def test_the_same_command_runs_again_from_the_saved_replies(server):
    first, before = tune_json(server), files()
    again = json.loads(
        run("tune", *Path("data").glob("[!.]*"), *server.flags, "-o", first["output"], "--json").stdout
    )
    assert (again["asked"], again["cached"], again["comparison"]) == (0, first["asked"], first["comparison"])
    assert files() == before
    assert "where the items come from" in tune(server, data=first["output"], code=2).stderr


def test_the_saved_prompt_can_start_a_run_and_is_then_left_alone(server):
    path = Path(tune_json(server)["prompt_file"])
    before = path.read_bytes()
    report = tune_json(server, "--prompt", path)
    assert (report["rounds"], report["prompt"], report["prompt_file"]) == (
        1,
        BETTER,
        "data/tuned.2.prompt.md",
    )
    assert path.read_bytes() == before
    path.write_text("My own notes.")
    assert tune_json(server)["prompt_file"] == "data/tuned.2.prompt.md"


def test_a_failed_request_is_no_wrong_answer_and_is_asked_again(server):
    def script(request):
        return (
            error(500) if "riddle 0?" in request.prompt or "riddle 5?" in request.prompt else model(request)
        )

    server.script, flags = script, ("--item", "r0", "--item", "r1", "--retries", 0)
    report = tune_json(server, *flags)
    assert (report["rounds"], report["examples_passed"], len(report["warnings"])) == (2, 1, 2)
    assert report["comparison"]["first_score"] == {"right": 17, "total": 17}
    assert "leaves out 1 item whose request failed" in run("score", "data").stderr
    server.script = model
    report = tune_json(server, *flags)
    assert (report["comparison"]["first_score"], report["warnings"]) == ({"right": 18, "total": 18}, [])
    assert sum("riddle 7?" in request.prompt for request in server.requests) == 1


@pytest.mark.parametrize("answered", [0, 17])
def test_no_output_is_written_if_every_request_fails(server, answered):
    server.script = lambda request: error(500) if len(server.requests) > answered else model(request)
    assert "Every request failed" in tune(server, "--retries", 0, code=2).stderr
    assert not Path("data/tuned.jsonl").exists()
    assert Path("data/tuned.prompt.md").exists() == bool(answered)


def test_cut_off_answers_are_counted(server):
    server.script = lambda request: completion("secr", "length")
    assert "cut off: 12." in tune(server, "--rounds", 1).stderr


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("answered", [11, 22])
def test_after_a_kill_only_the_rest_is_asked(server, ending, answered):
    stalled = threading.Event()

    def script(request):
        if len(server.requests) <= answered:
            return model(request)
        stalled.set()
        return STALL

    server.script = script
    command = [sys.executable, "-m", "stemreview", "tune", "data", *server.flags, "-o", "data/tuned.jsonl"]
    with subprocess.Popen(
        [*command, "--concurrency", "1"],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        has_stalled = stalled.wait(120)
        process.send_signal(ending)
    assert has_stalled
    assert not Path("data/tuned.jsonl").exists()
    server.script = model
    report = tune_json(server)
    assert (report["cached"], report["asked"], len(records())) == (answered, 29 - answered, 12)


def test_recorded_outcomes_give_way_to_the_texts_on_both_sides(server):
    write_records(Path("data/old.jsonl"), [riddle(n, prediction="no", ok=n > 0) for n in range(12)])
    result = tune(server, "--recorded-key", "ok")
    assert "The match rule recorded cannot mark new answers" in result.stderr
    assert "4 to 0" in result.stdout
    opening = shlex.split(result.stderr.rpartition("stemreview ")[2])
    assert run_json("compare", *opening)["pairs"][0]["only_second"] == 4
    assert "4/4" in run("score", "data/tuned.jsonl", "--recorded-key", "ok").stdout


@pytest.mark.parametrize(
    "folder", [lambda: SAMPLE, lambda: acceptance("exam/dataset")], ids=["sample", "exam"]
)
def test_every_field_of_an_exam_is_marked_unless_one_is_named(server, folder):
    shutil.copytree(folder(), "exam")
    items = json.loads(min(Path("exam").glob("*.json")).read_bytes())

    def script(request):
        if is_to_writer(request):
            return rewriting("Drop the letters.")
        [answer, *_] = (
            one["reference_answer"] for one in items if one["reference_context"][0] in request.prompt
        )
        answer = answer if "Drop" in request.prompt else {**answer, "B": f"B. {answer['B']}"}
        return f'<think>{{"stem": "?"}}</think>Sure:\n```json\n{json.dumps(answer)}\n```'

    server.script = script
    report = tune_json(server, data="exam", output="exam/tuned.json")
    assert 'keys "stem", "A", "B", "C", "D"' in server.requests[0].prompt
    assert "reason for B:" in server.requests[8].prompt
    assert report["round_scores"] == [0, 8]
    assert report["comparison"]["first_score"] == {"right": len(items) - 8, "total": len(items) - 8}
    pairs = run_json("compare", "exam", "--field", "all", "--contestant", "tuned")["pairs"]
    [best] = (pair for pair in pairs if pair["second"] == report["comparison"]["second"])
    assert best["sentence"] == report["comparison"]["sentence"]
    assert best["both"] == max(pair["both"] for pair in pairs)
    assert tune_json(server, "--field", "stem", data="exam", output="stem.jsonl")["rounds"] == 1


def test_asking_again_for_a_failed_request_leads_to_no_new_prompt(server):
    """A real writer never says the same twice, and a new prompt would have every item paid for again."""
    failing = [f"{_PLAIN}\n\nWhat solves riddle 0?", "riddle 5?"]

    def script(request):
        if is_to_writer(request):
            return rewriting(f"{BETTER} ({len(server.requests)})")
        return error(500) if any(text in request.prompt for text in failing) else model(request)

    server.script, flags = script, ("--item", "r0", "--item", "r1", "--retries", 0)
    first = tune_json(server, *flags)
    failing.clear()
    again = tune_json(server, *flags)
    assert (first["failed"], again["asked"], again["prompt"]) == (2, 2, first["prompt"])
    for change in (("--item", "r2"), ("--stages", "lower"), ("--model", "other")):
        assert tune_json(server, *flags, *change, "--limit", 1)["prompt"] != first["prompt"]


def test_a_prompt_does_not_win_by_the_other_s_failed_request(server):
    def script(request):
        if is_to_writer(request):
            return rewriting("No better.")
        is_first = "riddle 0?" in request.prompt
        return error(500) if is_first and request.prompt.startswith(_PLAIN) else "secret0x"

    server.script = script
    result = tune(server, "--item", "r0", "--item", "r1", "--retries", 0, "--rounds", 2)
    assert "The prompt of round 1 passes" in result.stdout
    assert "Round 1: 0 of 2 pass, 1 with no reply\n" in result.stderr


def test_a_run_from_saved_replies_says_how_to_ask_afresh(server):
    assert "reused" not in tune(server).stderr
    said = f"Replies reused from data/.tuned.jsonl.replies: {len(server.requests)}. Delete it"
    assert said in tune(server).stderr


def test_reasoning_that_is_marked_as_the_answer_gets_a_warning(server):
    server.script = lambda request: "<think>Let me see.</think> No idea."
    [warning] = tune_json(server, "--rounds", 2)["warnings"]
    assert "<think> blocks" in warning
    said = tune(server, "--rounds", 2).stderr
    assert said.index("Round 1") < said.index(warning) < said.index("Round 2")
    for remedy in (("--preset", "answer"), ("--stages", "reasoning,lower")):
        assert tune_json(server, "--rounds", 1, *remedy)["warnings"] == []
