"""Replacing whole words. Each pair acts on what the earlier ones left, so a new pair never undoes another."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import heappop, heappush


class WordMapping:
    """A text meets only the pairs whose first word it has, so hundreds of pairs cost little more than one."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._pairs = pairs
        self._starting_with: dict[str, list[int]] = {}
        for number, (old, _) in enumerate(pairs):
            self._starting_with.setdefault(old.split()[0], []).append(number)

    def __call__(self, text: str) -> str:
        due, done = self._pairs_for(text), -1
        while due:
            if (number := heappop(due)) > done:
                done, (old, new) = number, self._pairs[number]
                text = _replacer(old, new)(text)
                for later in self._pairs_for(new):
                    heappush(due, later)
        return text

    def _pairs_for(self, text: str) -> list[int]:
        index = self._starting_with
        return sorted(number for word in index.keys() & text.split() for number in index[word])


@lru_cache(maxsize=2**14)
def _replacer(old: str, new: str) -> Callable[[str], str]:
    first, *rest = map(re.escape, old.split())
    # A pattern that starts with a literal is searched for much faster, so the look behind comes second.
    words = r"\s+".join([rf"{first}(?<!\S{first})", *rest]) + r"(?!\S)"
    pattern = re.compile(words if new else words + r"\s*")

    def replace(text: str) -> str:
        # A dropped word takes the space after it along or, as the last word, the space before it.
        replaced = pattern.sub(lambda _: new, text)
        return replaced if new or text[-1:].isspace() else replaced.rstrip()

    return replace
