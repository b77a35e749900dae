"""What goes to a model, what comes back, and what it costs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from stemreview.figures import counted

_ASCII_CHARACTERS_PER_TOKEN = 4


class Usage(NamedTuple):
    """Tokens, as the server counts them."""

    input: int = 0
    output: int = 0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(self.input + other.input, self.output + other.output)

    def __str__(self) -> str:
        if not any(self):
            return "The server did not say how many tokens were used."
        return f"Used {self.input:,} input and {self.output:,} output tokens."


class Forecast(NamedTuple):
    """What would be sent, and where."""

    requests: int
    host: str
    estimated_tokens: int

    def __str__(self) -> str:
        requests = counted(self.requests, "request")
        return f"{requests} to {self.host}, about {self.estimated_tokens:,} input tokens"


@dataclass(frozen=True, slots=True)
class Reply:
    """`is_cut_off` says that the server stopped the model, at its limit of tokens or by a content filter."""

    text: str
    is_cut_off: bool = False
    usage: Usage = Usage()  # noqa: RUF009 (immutable)


@dataclass(frozen=True, slots=True)
class Failure:
    """One request that got no reply, even after its retries. The others go on."""

    reason: str


def estimate_tokens(text: str) -> int:
    """A rough count for any tokenizer: a token for 4 ASCII characters, and one for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // _ASCII_CHARACTERS_PER_TOKEN) + len(text) - plain


def chat_messages(prompt: str) -> list[Any]:
    """One user message, since some models refuse a system message."""
    return [{"role": "user", "content": as_unicode(prompt)}]


def as_unicode(text: str) -> str:
    """JSON data can hold half a surrogate pair, which cannot be sent or printed as UTF-8."""
    return text.encode("utf-8", "replace").decode()
