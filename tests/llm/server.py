"""An OpenAI-compatible server on loopback, whose replies a test scripts."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def model(self):
        return self.body["model"]

    def block(self, name):
        """The text of one marked-off part of the prompt, or None."""
        found = re.search(rf"(?s)<({name}(?:-\w+)?)>\n(.*?)\n</\1>", self.prompt)
        return found and found[2]


@dataclass
class Http:
    """Any response. With `sent`, the connection closes after that many bytes of the body."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)
    sent: int | None = None


STALL = object()
"""No response until the server stops."""
TRICKLE = object()
"""A response of spaces, one at a time, until the server stops."""


def completion(content, finish_reason="stop"):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content},
        "finish_reason": finish_reason,
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return Http(200, {"id": "1", "object": "chat.completion", "choices": [choice], "usage": usage})


def error(status, message="It went wrong", code=None, headers=None):
    """The header keeps the SDK's wait between tries short."""
    body = {"error": {"message": message, "type": "error", "code": code}}
    return Http(status, body, headers or {"retry-after-ms": "1"})


def decision(correct, reason="Scripted."):
    return json.dumps({"reason": reason, "correct": correct}, ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.script(request)
        with suppress(ConnectionError):
            if reply is STALL:
                self.server.stopping.wait()
            elif reply is TRICKLE:
                self._start(200, {})
                while not self.server.stopping.wait(0.02):
                    self.wfile.write(b" ")
            else:
                self._send(reply if isinstance(reply, Http) else completion(reply))

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, reply):
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self._start(reply.status, {"Content-Length": str(len(content)), **reply.headers})
        self.wfile.write(content[: reply.sent])

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """`script` takes a `Received`, and returns the model's text, an `Http`, `STALL` or `TRICKLE`."""

    request_queue_size = 128

    def __init__(self, script=lambda request: decision(True)):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = []
        self.stopping = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.flags = ("--model", "scripted", "--base-url", self.url)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()
