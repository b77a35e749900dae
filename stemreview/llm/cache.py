"""Replies kept in a file as they arrive, so that a run which is started again pays for none of them twice."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from stemreview.data import digest
from stemreview.errors import InputError, WriteError
from stemreview.files import short
from stemreview.llm.client import Client
from stemreview.llm.messages import Failure, Reply
from stemreview.store import append_line


class _Line(msgspec.Struct):
    request: str
    text: str
    is_cut_off: bool = False


class CachedClient:
    """`cached` counts the requests that an earlier run had answered."""

    def __init__(self, client: Client, path: Path) -> None:
        self.client, self.path = client, path
        self._replies = self._read()
        self._unused = set(self._replies)
        self.cached = 0

    def _read(self) -> dict[str, Reply]:
        replies = {}
        try:
            with self.path.open("rb") as stream:
                for text in stream:
                    # A line that a crash cut short is asked for again.
                    with suppress(ValueError, RecursionError, msgspec.DecodeError):
                        line = msgspec.json.decode(text, type=_Line)
                        replies[line.request] = Reply(line.text, line.is_cut_off)
        except FileNotFoundError:
            pass
        except OSError as error:
            problem = f"cannot read the saved replies ({error.strerror})"
            raise InputError(short(self.path), problem, "Check the path and its permissions.") from error
        return replies

    def _key(self, request: object, model: str) -> str:
        return digest([model, request, sorted(self.client.server.options.parameters.items())])

    def missing(self, prompts: Sequence[str]) -> list[str]:
        """The prompts that `ask` would send. Equal ones are sent once."""
        model = self.client.server.model
        return [prompt for prompt in dict.fromkeys(prompts) if self._key(prompt, model) not in self._replies]

    def ask(self, prompts: Sequence[str]) -> list[Reply | Failure]:
        """A reply for each prompt, in order. A failure is not kept, so the next call asks again."""
        model = self.client.server.model
        keys = [self._key(prompt, model) for prompt in prompts]
        replies = self._ask(dict(zip(keys, prompts, strict=True)), model)
        return [replies[key] for key in keys]

    def ask_as(self, name: object, prompt: str, model: str) -> Reply | Failure:
        """The reply is cached under `name`, so later runs reuse it even if their prompt differs."""
        key = self._key(name, model)
        return self._ask({key: prompt}, model)[key]

    def _ask(self, prompts: Mapping[str, str], model: str) -> dict[str, Reply | Failure]:
        replies: dict[str, Reply | Failure] = {
            key: self._replies[key] for key in prompts if key in self._replies
        }
        missing = [key for key in prompts if key not in replies]

        def receive(index: int, reply: Reply | Failure) -> None:
            replies[missing[index]] = reply
            if isinstance(reply, Reply):
                self._save(missing[index], reply)

        self.client.ask([prompts[key] for key in missing], receive, model)
        self.cached += len(self._unused.intersection(prompts))
        self._unused.difference_update(prompts)
        return replies

    def _save(self, key: str, reply: Reply) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            append_line(self.path, msgspec.json.encode(_Line(key, reply.text, reply.is_cut_off)) + b"\n")
        except OSError as error:
            raise WriteError(
                f"{short(self.path)}: cannot save the replies ({error.strerror or error}). "
                "Make the folder writable, or free some space."
            ) from error
        self._replies[key] = reply
