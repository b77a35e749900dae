"""Regular expressions that compile on first use. Compiling them all would take longer than most runs."""

import re
from collections.abc import Callable, Iterable
from typing import Any, cast


class _OnFirstUse:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _OnFirstUse(source, flags))


def rewriter(rules: Iterable[tuple[str, str]], flags: int = 0) -> Callable[[str], str]:
    """A function that applies each pattern's replacement in turn."""
    compiled = [(pattern(source, flags), replacement) for source, replacement in rules]

    def rewrite(text: str) -> str:
        for found, replacement in compiled:
            text = found.sub(replacement, text)
        return text

    return rewrite
