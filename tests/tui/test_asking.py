"""Asking a judge from the app, against the scripted server."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from stemreview.project import LlmRequest
from tests.llm.server import STALL, decision, error
from tests.support import write_records
from tests.tui.driver import running
from tests.tui.test_opinions import FAILS, store

pytestmark = pytest.mark.medium


@pytest.fixture
def data(tmp_path):
    return write_records(tmp_path / "run.jsonl", FAILS)


@pytest.fixture
def asking(data, server):
    def start(model="scripted", **flags):
        return running(data, size=(90, 24), llm=LlmRequest(model, base_url=server.url, retries=0), **flags)

    return start


@pytest.fixture
def gate(server):
    """The server replies once this is set."""
    opened = threading.Event()
    server.script = lambda request: opened.wait() and decision(True)
    yield opened
    opened.set()


def asked(server):
    return [request.block("references") for request in server.requests]


async def ended(app):
    await app.until(lambda: app.session.asking.progress is None)
    await app.rest()


async def test_the_first_request_is_confirmed_and_later_rows_go_at_once(asking, server):
    async with asking() as app:
        await app.press("i")
        assert f"This sends 1 request to {server.host}, about" in app.screen
        await app.press("enter", "i", "escape")
        assert app.session.asking.progress is None
        await app.press("i", "y")
        await ended(app)
        assert "LLM judge scripted says PASS (disagrees): Scripted." in app.screen
        assert app.status == "scripted answered 1 request: 1 pass. Used 100 input and 10 output tokens."
        await app.press("i")
        assert "already given its opinion on #1" in app.status
        await app.press("j", "i")
        await ended(app)
        assert asked(server) == ["Paris", "Rome"]
        assert app.judged == []


async def test_keys_work_while_a_group_waits_and_nothing_is_asked_twice(asking, server, gate):
    async with asking() as app:
        await app.press("j", "I")
        assert "This sends 3 requests" in app.screen
        await app.press("y", "i")
        assert "is already being asked about #2" in app.status
        await app.press("a", "end", "i", "R", "i", "k")
        assert app.judged == [("2", "acceptable")]
        assert " 0/4 " in app.line("Asking scripted")
        gate.set()
        await ended(app)
        assert sorted(asked(server)) == ["Bern", "Oslo", "Paris", "Rome"]
        assert (app.current, app.session.worklist.filter) == ("3", "fails")
        assert "the judge disagrees on 3 open rows" in app.screen
        assert "Used 400 input and 40 output tokens." in app.status


async def test_stopping_keeps_the_replies_and_drops_what_waits(asking, server):
    server.script = lambda request: decision(True) if request.block("references") == "Paris" else STALL
    async with asking() as app:
        await app.press("X")
        assert app.status == "No judge is being asked."
        await app.press("I", "y", "end", "i")
        await app.until(lambda: " 1/4  X stops" in app.screen and len(server.requests) == 3)
        await app.press("X")
        await ended(app)
        assert "answered 1 of 3 requests" in app.status
        assert "Bern" not in asked(server)
        await app.press("home", "I")
        assert "This sends 2 requests" in app.screen


async def test_quitting_does_not_wait_for_a_stalled_request(asking, server):
    server.script = lambda request: STALL
    async with asking() as app:
        await app.press("i", "y")
        await app.until(lambda: server.requests)
        await app.press("q")
    assert app.app.return_code == 0
    assert app.session.asking._runs[0].result(60) is None


async def test_a_reply_with_no_opinion_and_a_failure_can_be_asked_again(asking, server):
    replies = iter(["Hm.", error(500), decision(False, "No.")])
    server.script = lambda request: next(replies)
    async with asking() as app:
        await app.press("i", "y")
        await ended(app)
        assert "scripted has no opinion" in app.screen
        await app.press("i")
        await ended(app)
        assert "1 request failed: HTTP 500" in app.status
        await app.press("i")
        await ended(app)
        assert "scripted says FAIL: No." in app.screen
        assert "warning" not in app.screen


async def test_a_wrong_key_is_a_message_that_outlasts_the_next_key(asking, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    server.script = lambda request: error(401, "Bad key sk-not-a-real-key")
    async with asking() as app:
        await app.press("i", "y")
        await ended(app)
        assert app.status == f"{server.host} refused the key (HTTP 401). Check OPENAI_API_KEY."
        await app.press("j")
        assert "! 1 warning" in app.screen
        await app.press("!")
        assert "refused the key" in app.screen


async def test_a_missing_extra_is_a_message(asking, server, monkeypatch):
    monkeypatch.setattr("stemreview.llm.server.find_spec", lambda name: None)
    async with asking() as app:
        await app.press("i")
        assert "needs the extra `llm`" in app.status
        assert server.requests == []


async def test_a_model_is_named_in_a_box_and_can_be_corrected(asking, server, data):
    store(data, {"4": (False, "")}, "org/tiny")
    server.script = lambda request: (
        decision(True) if request.model == "org/tiny2" else error(404, "No such model")
    )
    async with asking(model=None) as app:
        await app.press("i")
        assert app.app.screen.box.value == "org/tiny"
        await app.press("ctrl+u", "enter")
        assert "Type the model's name" in app.screen
        await app.press(*"org/tin", "enter", "o", "y", "enter", "y")
        await ended(app)
        assert "does not serve the model 'org/tiny'" in app.status
        await app.press("i", "2", "enter", "y")
        await ended(app)
        await app.press("j", "i")
        await ended(app)
        assert [request.model for request in server.requests] == ["org/tiny", "org/tiny2", "org/tiny2"]


async def test_the_config_names_the_model_and_the_prompt(asking, server):
    Path("strict.md").write_text("Be strict.")
    Path("stemreview.toml").write_text('model = "configured"\nprompt = "strict.md"\n')
    async with asking(model=None) as app:
        await app.press("i", "y")
        await ended(app)
    [request] = server.requests
    assert (request.model, request.prompt[:10]) == ("configured", "Be strict.")


async def test_a_large_group_is_asked_about_from_the_cursor_on(tmp_path, server):
    data = write_records(tmp_path / "run.jsonl", [(f"{n}", f"{n} or so") for n in range(1200)])
    async with running(data, llm=LlmRequest("scripted", base_url=server.url)) as app:
        await app.press("I")
        assert "This sends 1,000 requests" in app.screen
        assert "`stemreview judge`" in app.screen


async def test_blind_keeps_the_reply_hidden_until_the_verdict(asking):
    async with asking(blind=True) as app:
        await app.press("I", "y")
        await ended(app)
        assert "--blind shows each opinion after your own verdict" in app.status
        assert [word for word in ("PASS", "3 pass", "Scripted.", "disagrees") if word in app.screen] == []
        await app.press("m", "k")
        assert "says PASS (disagrees): Scripted." in app.screen


def test_opening_the_app_does_not_import_openai():
    code = "import sys, stemreview.tui.opening, stemreview.tui.screens.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"openai", "stemreview.llm", "stemreview.tui.asking"}.intersection(modules) == {
        "stemreview.tui.asking"
    }
