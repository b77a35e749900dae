"""One chat request through the `openai` package, which is imported with this module."""

import asyncio
import json
from typing import Any

import httpx2
import msgspec
import openai

from stemreview.llm import refusals
from stemreview.llm.messages import Failure, Reply, Usage, as_unicode, chat_messages
from stemreview.llm.server import Server, SetupError

_CONNECT_SECONDS = 5.0


class _Part(msgspec.Struct):
    type: str = ""
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    """What is needed of a reply. The SDK's own classes are not validated, and accept any shape."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class _HttpClient(openai.DefaultAsyncHttpxClient):
    """Limits the time of a whole try. httpx limits each read, which a server that trickles bytes evades."""

    def __init__(self, seconds: float) -> None:
        # A redirect would send the data to a host that the user was not told of.
        super().__init__(follow_redirects=False)
        self._seconds = seconds

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            async with asyncio.timeout(self._seconds):
                return await super().send(request, **options)
        except TimeoutError:
            raise httpx2.ReadTimeout("no whole reply in time", request=request) from None


class Connection:
    """Adds its model to `have_replied` at the first reply."""

    def __init__(self, server: Server, model: str, have_replied: set[str]) -> None:
        self._server, self._model, self._have_replied = server, model, have_replied
        options = server.options
        try:
            self._sdk = openai.AsyncOpenAI(
                api_key=server.key or "unused",
                base_url=server.url,
                max_retries=options.retries,
                timeout=httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, options.timeout / 2)),
                http_client=_HttpClient(options.timeout),
            )
        except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            raise SetupError(
                f"Cannot connect to {server.host} ({error}). Check the address, and the environment's proxy "
                "and certificate settings."
            ) from None

    @property
    def _has_replied(self) -> bool:
        return self._model in self._have_replied

    async def close(self) -> None:
        await self._sdk.close()

    async def ask(self, prompt: str) -> Reply | Failure:
        """Sends only the user's parameters, since reasoning models refuse `temperature` and `max_tokens`."""
        server = self._server
        try:
            response = await self._sdk.chat.completions.with_raw_response.create(
                model=self._model,
                messages=chat_messages(prompt),
                extra_body=dict(server.options.parameters),
                extra_headers={"Authorization": f"Bearer {server.key}" if server.key else openai.omit},
            )
        except openai.APIStatusError as error:
            return refusals.from_status(server, self._model, error.status_code, error.body, self._has_replied)
        except openai.APIConnectionError as error:
            return self._lost(error.__cause__)
        return self._reply(response.http_response)

    def _lost(self, cause: BaseException | None) -> Failure:
        server = self._server
        if isinstance(cause, httpx2.ConnectError | httpx2.ProxyError) or (
            isinstance(cause, httpx2.ConnectTimeout) and not self._has_replied
        ):
            raise refusals.unreachable(server, str(cause) or "timed out")
        if isinstance(cause, httpx2.TimeoutException):
            return Failure(f"no reply within {server.options.timeout:g} s (--timeout)")
        return Failure("the connection broke off")

    def _reply(self, response: httpx2.Response) -> Reply | Failure:
        server = self._server
        try:
            body = msgspec.convert(json.loads(response.text), _Completion)
        except (ValueError, RecursionError, msgspec.ValidationError):
            if not self._has_replied and not response.text.lstrip().startswith("{") and response.text.strip():
                raise refusals.not_an_api(server) from None
            return Failure("the reply is cut off, or is not a chat completion")
        if not body.choices:
            return refusals.without_choices(server, body.error, self._has_replied)
        self._have_replied.add(self._model)
        choice, usage = body.choices[0], body.usage or _Usage()
        if choice.finish_reason == "error":
            return Failure("the server broke off the reply")
        text = choice.message.content or ""
        if not isinstance(text, str):
            text = "".join(part.text for part in text if part.type == "text")
        return Reply(
            server.without_key(as_unicode(text)),
            choice.finish_reason in ("length", "content_filter"),
            Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0),
        )
