"""Where requests go, and with which key. Only flags and the environment decide either."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from stemreview.errors import StemreviewError
from stemreview.project import Config, LlmRequest

_OPENAI = "https://api.openai.com/v1"
_SHORTEST_SECRET = 7
_LONGEST_WORD = 12


class SetupError(StemreviewError):
    """A fault that every request would meet, such as a wrong key, model or address."""


@dataclass(frozen=True, slots=True)
class Server:
    model: str
    url: str
    options: LlmRequest
    key: str = field(default="", repr=False)

    @classmethod
    def find(cls, options: LlmRequest, config: Config) -> "Server":
        model = (options.model or config.model or "").strip()
        if not model:
            raise SetupError(
                'No model is named. Pass --model NAME, or put model = "NAME" in stemreview.toml.'
            )
        url = options.base_url
        if url is None:
            url = os.environ.get("OPENAI_BASE_URL") or _OPENAI
        source = "OPENAI_BASE_URL" if options.base_url is None else "--base-url"
        return cls(model, _checked_url(url, source), options, os.environ.get("OPENAI_API_KEY", "").strip())

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def check_ready(self) -> None:
        """Raises SetupError for what is known to fail without sending anything."""
        if find_spec("openai") is None:
            raise SetupError(
                "Asking a model needs the extra `llm`. In stemreview's folder, run: pip install '.[llm]'"
            )
        if not self.key and self.host == urlsplit(_OPENAI).netloc:
            raise SetupError(
                f"{self.host} needs a key. Set OPENAI_API_KEY, or name another server with --base-url."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise SetupError("OPENAI_API_KEY holds a line break or a character outside ASCII. Set it again.")

    def without_key(self, text: str) -> str:
        """A server may repeat the key. A stand-in such as `anything` stays, as answers may use the word."""
        is_word = self.key.isalpha() and len(self.key) <= _LONGEST_WORD
        return text if is_word or len(self.key) < _SHORTEST_SECRET else text.replace(self.key, "[key]")


def _checked_url(url: str, source: str) -> str:
    """No message repeats the address, which might hold a secret."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise SetupError(f"{source} is no web address. Write it in full, as in http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SetupError(
            f"{source} holds a password or a query. Give the address alone, and any key in OPENAI_API_KEY."
        )
    return url
