import socket
import sys
import threading
from pathlib import Path

import pytest

from stemreview.llm import Client, Failure, Reply, Server, SetupError, estimate_tokens
from stemreview.project import Config, LlmRequest
from tests.llm.server import STALL, TRICKLE, Http, ScriptedServer, completion, error

KEY = "sk-test-0123456789abcdef"


def client_of(url, **options):
    return Client(Server.find(LlmRequest("scripted", base_url=url, **options), Config()))


def ask(server, *prompts, **options):
    replies = {}
    client_of(server.url, **options).ask(prompts, replies.__setitem__)
    return [replies[index] for index in range(len(prompts))]


def in_turn(*replies):
    remaining = list(replies)
    return lambda request: remaining.pop(0)


def test_a_request_holds_nothing_that_a_reasoning_model_refuses(server):
    ask(server, "你好 \ud83d")
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == {"model": "scripted", "messages": [{"role": "user", "content": "你好 ?"}]}
    assert "authorization" not in request.headers


def test_the_key_comes_from_its_own_variable_alone(server, monkeypatch):
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "sk-admin-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer other")
    ask(server, "a")
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    ask(server, "a")
    assert [request.headers.get("authorization") for request in server.requests] == [None, f"Bearer {KEY}"]


def test_a_key_that_the_server_repeats_is_removed(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = in_turn(f"You sent {KEY}.", error(400, f"Bad request from {KEY}"))
    reply, failure = ask(server, "a", "b", concurrency=1)
    assert (reply.text, failure.reason) == ("You sent [key].", "HTTP 400: Bad request from [key]")
    assert KEY not in repr(client_of(server.url).server)


@pytest.mark.parametrize("key", ["EMPTY", "1234", "anything"])
def test_a_stand_in_for_a_key_changes_no_answer(server, monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    server.script = lambda request: f"It is {key}."
    assert ask(server, "a")[0].text == f"It is {key}."


@pytest.mark.medium
@pytest.mark.parametrize("first", [error(429), error(500), Http(200, completion("x").body, sent=20), STALL])
def test_a_passing_fault_is_tried_again(server, first):
    server.script = in_turn(first, "fine")
    assert ask(server, "a", timeout=2)[0].text == "fine"


def test_retry_after_sets_the_wait(server, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("anyio.sleep", sleep)
    server.script = in_turn(error(429, headers={"Retry-After": "7"}), "fine")
    assert ask(server, "a")[0].text == "fine"
    assert max(waits) == pytest.approx(7, abs=2)


@pytest.mark.medium
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (error(429, "Slow down."), "HTTP 429: Slow down"),
        (error(500), "HTTP 500: It went wrong"),
        (Http(502, "<html>Bad gateway</html>"), "HTTP 502"),
        (error(400, "This model's maximum context length is 8192 tokens"), "maximum context length"),
        (error(403, "Your input was flagged by moderation"), "flagged"),
        (STALL, "no reply within 2 s"),
        (TRICKLE, "no reply within 2 s"),
        (Http(200, completion("x").body, sent=20), "the connection broke off"),
        (Http(200, '{"choices": [{"mess'), "cut off"),
        (Http(200, {"choices": []}), "no choices"),
        (Http(200, {"error": {"message": "Overloaded"}}), "no choices: Overloaded"),
        (Http(200, {"choices": [{"message": None}]}), "not a chat completion"),
        (completion("half", "error"), "broke off the reply"),
    ],
)
def test_one_request_s_failure_does_not_stop_the_rest(server, fault, reason):
    server.script = lambda request: fault if request.prompt == "bad" else "fine"
    timeout = 2 if fault in (STALL, TRICKLE) else 120
    failure, reply = ask(server, "bad", "good", retries=0, timeout=timeout, concurrency=1)
    assert isinstance(failure, Failure)
    assert reason in failure.reason
    assert reply.text == "fine"


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (error(401, "Incorrect API key provided: sk-te***cdef"), "refused the key.*Check OPENAI_API_KEY"),
        (error(400, "API key not valid. Please pass a valid API key."), "refused the key"),
        (error(403, "Forbidden"), "refused access.*OPENAI_API_KEY"),
        (
            error(404, "The model `scripted` does not exist", "model_not_found"),
            "not serve the model 'scripted'",
        ),
        (error(400, "scripted is not a valid model ID"), "not serve the model.*/v1/models lists them"),
        (Http(400, {"detail": "Server is pinned to 'other'; requested 'scripted'"}), "not serve the model"),
        (Http(404, {"detail": "Not Found"}), "no such address.*ends in /v1"),
        (Http(405, "<html>No</html>"), "takes no chat requests"),
        (Http(200, "<html>Welcome</html>"), "does not answer as an OpenAI-compatible server"),
        (Http(200, {"error": "Unexpected endpoint or method."}), "does not answer as"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "lack of credit"),
        (error(400, "Unsupported value: 'temperature' does not support 0"), "parameter temperature.*--param"),
    ],
)
def test_a_fault_that_every_request_would_meet_stops_them_all(server, monkeypatch, refusal, message):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = lambda request: refusal
    with pytest.raises(SetupError, match=message) as raised:
        ask(server, *map(str, range(50)), retries=0, concurrency=2, parameters={"temperature": 0})
    assert len(server.requests) <= 2
    assert "sk-te" not in str(raised.value)


def test_after_a_reply_a_404_is_one_request_s_failure(server):
    server.script = in_turn("fine", error(404), "fine")
    assert [type(reply) for reply in ask(server, *"abc", concurrency=1)] == [Reply, Failure, Reply]


def test_a_redirect_is_not_followed(server):
    with ScriptedServer() as other:
        server.script = lambda request: Http(307, "", {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(SetupError, match="takes no chat requests"):
            ask(server, "a")
        assert not other.requests


def test_a_server_that_is_not_running():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(SetupError, match=f"Cannot reach {host}.*Start the server"):
            client_of(f"http://{host}/v1", retries=0).ask(["a"], print)


def test_as_many_requests_as_the_concurrency_run_at_once_and_no_more(server):
    together, running, most = threading.Barrier(3, timeout=60), set(), []

    def script(request):
        running.add(request.prompt)
        most.append(len(running))
        together.wait()
        running.discard(request.prompt)
        return request.prompt

    server.script = script
    assert [reply.text for reply in ask(server, *"abcdef", concurrency=3)] == list("abcdef")
    assert max(most) == 3


def test_stop_ends_a_stalled_batch_from_another_thread(server):
    client = client_of(server.url, concurrency=1)
    server.script = lambda request: client.stop() or STALL
    client.ask(["a", "b"], print)
    assert (client.asked, len(server.requests)) == (0, 1)


def test_content_in_parts_or_absent(server):
    parts = [
        {"type": "thinking", "thinking": []},
        {"type": "text", "text": "a"},
        {"type": "text", "text": "b"},
    ]
    server.script = in_turn(completion(parts), completion(None, "length"))
    replies = ask(server, "a", "b", concurrency=1)
    assert [(reply.text, reply.is_cut_off) for reply in replies] == [("ab", False), ("", True)]


@pytest.mark.parametrize(
    "url",
    [
        "localhost:8000",
        "",
        "ftp://h/v1",
        "http://h:port/v1",
        "http://me:secret@h/v1",
        "http://h/v1?key=secret",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(SetupError, match=r"^--base-url ") as raised:
        client_of(url)
    assert "secret" not in str(raised.value)


def test_the_address_may_come_from_the_environment_and_name_the_endpoint(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/chat/completions/")
    assert client_of(None).server.url == server.url


def test_what_is_known_to_fail_is_refused_before_sending(server, monkeypatch):
    with pytest.raises(SetupError, match=r"needs a key\. Set OPENAI_API_KEY"):
        client_of(None).server.check_ready()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-one\nsk-two")
    with pytest.raises(SetupError, match=r"^OPENAI_API_KEY holds a line break"):
        ask(server, "a")
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(SetupError, match="needs the extra `llm`"):
        ask(server, "a")
    assert not server.requests
    assert not list(Path().iterdir())


def test_chinese_costs_more_tokens_for_each_character():
    assert (estimate_tokens("abcdefgh"), estimate_tokens("臺灣最高的山")) == (2, 6)
