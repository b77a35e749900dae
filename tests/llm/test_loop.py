from pathlib import Path

import pytest

from stemreview.llm import CachedClient, Failure
from stemreview.llm.loop import Task, Trial, fenced_prompt, improve
from stemreview.llm.templates import read_prompt
from tests.llm.server import completion, error
from tests.llm.test_client import client_of, in_turn


@pytest.mark.parametrize(
    ("reply", "prompt"),
    [
        ("Here:\n```\nBe brief.\n```\nGood luck!", "Be brief."),
        ("```text\r\nBe brief.\r\n```", "Be brief."),
        ("~~~\nBe brief.\n~~~", "Be brief."),
        ("Old:\n```\nAnswer.\n```\nNew:\n```\nBe brief.\n```", "Be brief."),
        ("````\nReply so:\n```\n{}\n```\nBe brief.\n````", "Reply so:\n```\n{}\n```\nBe brief."),
        ("```\nReply so:\n```json\n{}\n```\nBe brief.\n```", "Reply so:\n```json\n{}\n```\nBe brief."),
        ("<think>\n```\nDraft\n</think>\n```\nBe brief.\n```", "Be brief."),
        ("A draft:\n```\n</think>\n```\nBe brief.\n```", "Be brief."),
        ("```\nWrite no <think> or </think>.\n```", "Write no <think> or </think>."),
        ("```\nWrite no <think> tag.\n```", "Write no <think> tag."),
        ("Try this: ```\nBe brief.\n```", "Be brief."),
        ("```\nBe brief.```", "Be brief."),
        ("<think>\n```\nDraft\n```", ""),
        ("```\nBe bri", ""),
        ("Be brief.", ""),
    ],
)
def test_the_prompt_in_a_writer_s_reply(reply, prompt):
    assert fenced_prompt(reply) == prompt


def cached(server):
    return CachedClient(client_of(server.url, retries=0), Path("replies.jsonl"))


def tuned(server, rounds=10):
    """A prompt passes as many of 3 examples as it has stars."""

    def attempt(prompt):
        outcomes = [number < prompt.count("*") for number in range(3)]
        return Trial(outcomes, [{"input": "an example"}] * outcomes.count(False))

    return improve(cached(server), "writer", Task("stars", "Earn stars.", "", attempt), "*", rounds, print)


def test_it_stops_once_all_pass(server):
    server.script = in_turn("```\n**\n```", "```\n***\n```")
    tuning = tuned(server)
    assert ([round_.trial.passed for round_ in tuning.rounds], tuning.prompt) == ([1, 2, 3], "***")
    assert [(request.model, request.block("prompt")) for request in server.requests] == [
        ("writer", "*"),
        ("writer", "**"),
    ]


def test_it_keeps_the_best_through_rounds_that_come_to_nothing(server):
    cut_off = completion("```\n***\n```", "length")
    server.script = in_turn(
        "```\n**\n```", "```\nworse\n```", "No fence.", cut_off, error(500), "```\n* *\n```"
    )
    tuning = tuned(server, rounds=7)
    assert (tuning.prompt, tuning.best_round) == ("**", 2)
    assert "worse" in server.requests[2].block("last_attempt")
    tuning.save(Path("best.prompt.md"))
    assert read_prompt(Path("best.prompt.md")) == "**"
    assert Path("best.prompt.md").read_text().splitlines()[3:-1] == [
        "Round 1: 1 of 3 pass",
        "Round 2: 2 of 3 pass (this prompt)",
        "Round 3: 0 of 3 pass",
        "Round 4: the writer gave no fenced prompt",
        "Round 5: the writer's reply was cut off",
        "Round 6: the request to the writer failed (HTTP 500: It went wrong)",
        "Round 7: 2 of 3 pass",
    ]


def test_a_second_run_replays_the_first(server):
    server.script = in_turn("```\n**\n```", "```\n***\n```")
    assert tuned(server) == tuned(server)
    assert len(server.requests) == 2


def test_the_cache_keeps_replies_but_no_failure_and_survives_a_torn_line(server):
    server.script = lambda request: error(500) if request.prompt == "b" else request.prompt.upper()
    assert isinstance(cached(server).ask(["a", "b", "a"])[1], Failure)
    with Path("replies.jsonl").open("a") as stream:
        stream.write('{"request": "tor')
    server.script = lambda request: "again"
    client = cached(server)
    assert [reply.text for reply in client.ask(["a", "b"])] == ["A", "again"]
    assert (client.cached, len(server.requests), cached(server).missing(["a", "b", "c"])) == (1, 3, ["c"])
