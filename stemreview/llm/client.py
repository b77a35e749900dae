"""Many requests at a time, each handed over as its reply arrives."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from stemreview.llm.messages import Failure, Forecast, Reply, Usage, chat_messages, estimate_tokens
from stemreview.llm.server import Server

if TYPE_CHECKING:
    from stemreview.llm.connection import Connection


class Watcher:
    """Follows each batch of requests. This one shows nothing."""

    def start(self, total: int) -> None: ...

    def advance(self) -> None: ...

    def finish(self) -> None: ...


class Client:
    """Counts all that it has asked: `asked` includes the `failures`, which are counted by reason."""

    def __init__(self, server: Server, watcher: Watcher | None = None) -> None:
        self.server = server
        self.asked = 0
        self.usage = Usage()
        self.failures = Counter[str]()
        self._watcher = watcher or Watcher()
        self._have_replied: set[str] = set()
        self._is_stopped = False
        self._running: asyncio.Task[None] | None = None

    @property
    def answered(self) -> int:
        return self.asked - self.failures.total()

    def body(self, prompt: str) -> dict[str, object]:
        """The request for a prompt, as the server gets it."""
        server = self.server
        return {"model": server.model, "messages": chat_messages(prompt), **server.options.parameters}

    def forecast(self, prompts: Sequence[str]) -> Forecast:
        return Forecast(len(prompts), self.server.host, sum(map(estimate_tokens, prompts)))

    def ask(
        self,
        prompts: Sequence[str],
        receive: Callable[[int, Reply | Failure], None],
        model: str | None = None,
    ) -> None:
        """Calls `receive` with each prompt's index and its reply, and returns after the last.

        SetupError, an error from `receive`, Ctrl+C and `stop` each drop the requests that are under way.
        """
        if not prompts:
            return
        self.server.check_ready()
        self._watcher.start(len(prompts))
        try:
            asyncio.run(self._ask_all(prompts, receive, model or self.server.model))
        except asyncio.CancelledError:
            if not self._is_stopped:
                raise
        finally:
            self._watcher.finish()

    def stop(self) -> None:
        """Makes `ask` return, from any thread. The client then asks nothing more."""
        self._is_stopped = True
        if running := self._running:
            with suppress(RuntimeError):  # Its loop has just closed.
                running.get_loop().call_soon_threadsafe(running.cancel)

    async def _ask_all(
        self, prompts: Sequence[str], receive: Callable[[int, Reply | Failure], None], model: str
    ) -> None:
        from stemreview.llm.connection import Connection

        self._running = asyncio.current_task()
        connection, waiting = Connection(self.server, model, self._have_replied), iter(enumerate(prompts))
        workers = [
            asyncio.create_task(self._work(connection, waiting, receive))
            for _ in range(min(self.server.options.concurrency, len(prompts)))
        ]
        try:
            await asyncio.gather(*workers)
        finally:
            self._running = None
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await connection.close()

    async def _work(
        self,
        connection: "Connection",
        waiting: Iterator[tuple[int, str]],
        receive: Callable[[int, Reply | Failure], None],
    ) -> None:
        for index, prompt in waiting:
            if self._is_stopped:
                return
            reply = await connection.ask(prompt)
            self.asked += 1
            if isinstance(reply, Failure):
                self.failures[reply.reason] += 1
            else:
                self.usage = self.usage.plus(reply.usage)
            receive(index, reply)
            self._watcher.advance()
