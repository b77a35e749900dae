"""Telling the refusal of one request from a fault that every request would meet.

Servers differ in the status that they give for a wrong key or model, so their words are read too.
"""

import re
import textwrap

from stemreview.llm.messages import Failure, as_unicode
from stemreview.llm.server import Server, SetupError

_ADDRESS_REMEDY = "Check --base-url or OPENAI_BASE_URL, which usually ends in /v1."
_WRONG_KEY = re.compile(r"(?i)(invalid|incorrect|valid|missing) api.?key|api.?key (is )?(not valid|invalid)")
_NO_CREDIT = re.compile(r"(?i)insufficient.(quota|balance|credits)")
_WRONG_MODEL = re.compile(
    r"(?i)model.{0,120}(not.found|not exist|not supported|not available)|pinned to"
    r"|(invalid|unknown|unsupported|no such|not a valid|not a chat) model"
)
_REFUSED_PARAMETER = re.compile(
    r"(?i)unsupported|unknown|unrecognized|unexpected|not support|invalid (type|')"
)
_ABOUT_THE_TEXT = re.compile(r"(?i)moderat|flagged|content.(filter|policy)")


def from_status(server: Server, model: str, status: int, body: object, has_replied: bool) -> Failure:
    """Raises SetupError unless the fault is this request's alone.

    Once a model has replied, its name and the address are known to be right.
    """
    message, body_text = _message(server, body), str(body)[:2000]
    if status == 401 or (status in (400, 403) and not has_replied and _WRONG_KEY.search(body_text)):
        # The server's words are left out, since they often repeat a part of the key.
        if server.key:
            raise SetupError(f"{server.host} refused the key (HTTP {status}). Check OPENAI_API_KEY.")
        raise SetupError(f"{server.host} needs a key (HTTP {status}). Set OPENAI_API_KEY.")
    answer = f"HTTP {status}: {message}" if message else f"HTTP {status}"
    if status == 402 or (status == 429 and _NO_CREDIT.search(body_text)):
        raise SetupError(
            f"{server.host} refused for lack of credit ({answer}). Add some, and run this again."
        )
    if not has_replied and (fault := _setup_fault(server, model, status, body_text)):
        problem, remedy = fault
        raise SetupError(f"{server.host} {problem} ({answer}). {remedy}")
    return Failure(answer)


def _setup_fault(server: Server, model: str, status: int, body_text: str) -> tuple[str, str] | None:
    model_remedy = f"Check the model's name. {server.url}/models lists them."
    named = [name for name in server.options.parameters if name in body_text]
    if status in (400, 422) and named and _REFUSED_PARAMETER.search(body_text):
        return f"refused the parameter {named[0]}", "Change that --param, or leave it out."
    if status < 500 and status != 429 and _WRONG_MODEL.search(body_text):
        return f"does not serve the model {model!r}", model_remedy
    if status == 403 and not _ABOUT_THE_TEXT.search(body_text):
        return "refused access", f"Check OPENAI_API_KEY, and that it may use {model!r}."
    if status == 404:
        return f"knows no such address, or no model {model!r}", f"{_ADDRESS_REMEDY} {model_remedy}"
    if status in (405, 501) or 300 <= status < 400:
        return f"takes no chat requests at {server.url}", _ADDRESS_REMEDY
    return None


def without_choices(server: Server, error: object, has_replied: bool) -> Failure:
    """Some servers send an error with the status 200."""
    message = _message(server, error)
    if not has_replied and "unexpected endpoint" in message.lower():
        raise not_an_api(server)
    return Failure(f"the reply has no choices: {message}" if message else "the reply has no choices")


def not_an_api(server: Server) -> SetupError:
    return SetupError(f"{server.url} does not answer as an OpenAI-compatible server. {_ADDRESS_REMEDY}")


def unreachable(server: Server, why: str) -> SetupError:
    return SetupError(
        f"Cannot reach {server.host} ({server.without_key(why)}). Start the server, or check --base-url or "
        "OPENAI_BASE_URL."
    )


def _message(server: Server, body: object) -> str:
    if isinstance(body, dict):
        body = body.get("message") or body.get("detail") or body.get("error") or body
    text = server.without_key(as_unicode(str(body or "")))[:2000]
    return "" if text.lstrip().startswith("<") else textwrap.shorten(text, 240, placeholder=" …").rstrip(".")
