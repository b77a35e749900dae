"""The fast path: stages applied to many texts at once, with exactly the result of `Stage.apply` on each.

Texts are joined with NULs, so that a stage costs a few calls into C for a whole batch. ASCII texts are
joined separately, since Python is far quicker on them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial, reduce
from itertools import chain, compress, filterfalse, groupby
from typing import TypeAlias, cast

from stemreview.scorer.stage import Stage

Normalizer: TypeAlias = Callable[[list[str]], list[str]]
_Rewrite: TypeAlias = Callable[[str], str]

_SEPARATOR = "\0"
_DELETED = "\1"
_ASCII = 128
_PAGE = 256
_MOST_REMEMBERED = 2**14
_MOST_REPLACES = 128
_ASCII_SHARE_TO_SPLIT = 8


@lru_cache(maxsize=256)
def normalizer(stages: tuple[Stage, ...]) -> Normalizer:
    """A function that runs the stages, in order, on each text of a list."""
    parts: list[Normalizer] = []
    for joinable, run in groupby(stages, lambda stage: stage.joinable or stage.drops is not None):
        members = tuple(run)
        parts.append(partial(_split_by_ascii, _Joined(members)) if joinable else partial(one_by_one, members))

    def run_all(texts: list[str]) -> list[str]:
        for part in parts:
            texts = part(texts)
        return texts

    return parts[0] if len(parts) == 1 else run_all


def one_by_one(stages: Iterable[Stage], texts: list[str]) -> list[str]:
    for stage in stages:
        texts = stage.apply_many(texts) if stage.apply_many else list(map(stage.apply, texts))
    return texts


def _split_by_ascii(normalize: Normalizer, texts: list[str]) -> list[str]:
    """Split off the ASCII texts, but only if they are over 1/8 of the batch."""
    is_ascii = list(map(str.isascii, texts))
    if not len(texts) // _ASCII_SHARE_TO_SPLIT < is_ascii.count(True) < len(texts):
        return normalize(texts)
    ascii_results = iter(normalize(list(compress(texts, is_ascii))))
    other_results = iter(normalize(list(filterfalse(str.isascii, texts))))
    return [next(ascii_results if flag else other_results) for flag in is_ascii]


class _Joined:
    """Joinable stages over a joined batch. Adjacent stages that work by character become one sweep."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._steps: list[_Rewrite] = []
        for sweeping, run in groupby(stages, lambda stage: bool(stage.drops or stage.needs_context)):
            members = tuple(run)
            self._steps += [_sweep(members)] if sweeping else [stage.apply for stage in members]

    def __call__(self, texts: list[str]) -> list[str]:
        joined = _SEPARATOR.join(texts)
        if _DELETED not in joined:
            for step in self._steps:
                joined = step(joined)
            if len(results := joined.split(_SEPARATOR)) == len(texts):
                return results
        return one_by_one(self._stages, texts)


class _Sweep:
    """Replaces each character by the result of the stages on that character alone.

    ASCII takes one `bytes.translate`, and each other distinct character that changes one `str.replace`: both
    are several times as quick as `str.translate` or `re.sub`. The unchanged characters are found a page
    of code points at a time, as they are met, since testing them all would take longer than most runs.
    """

    def __init__(self, stages: tuple[Stage, ...]) -> None:
        self._stages = stages
        # One attribute holds the pages and their pattern, so that no thread sees one without the other.
        self._known = frozenset[int](), re.compile(r"[\0-\x7f]*+")
        self._replacement = lru_cache(maxsize=_MOST_REMEMBERED)(self._find_replacement)
        replacements = _SEPARATOR + "".join(self._alone(chr(code)) or _DELETED for code in range(1, _ASCII))
        self._table = replacements.encode() + bytes(range(_ASCII, 256))
        self._keeps_ascii = self._table == bytes(range(256))
        self._dropped = bytes(
            code for code, replacement in enumerate(replacements) if replacement == _DELETED
        )

    def __call__(self, text: str) -> str:
        swept = text if text.isascii() else self._beyond_ascii(text)
        if swept is None:
            return reduce(_apply_in_context, self._stages, text)
        if self._keeps_ascii and _DELETED not in swept:
            return swept
        encoded = swept.encode("utf-8", "surrogatepass")
        return encoded.translate(self._table, self._dropped).decode("utf-8", "surrogatepass")

    def _beyond_ascii(self, text: str) -> str | None:
        """None where the text has a character that cannot be treated alone."""
        position = 0
        for _ in range(_MOST_REPLACES):
            pages, kept_run = self._known
            # Matching a run of unchanged characters is twice as quick as searching for a changed one.
            position = cast("re.Match[str]", kept_run.match(text, position)).end()
            if position == len(text):
                return text
            character = text[position]
            if ord(character) // _PAGE not in pages:
                self._learn(pages | {code // _PAGE for code in map(ord, set(text))})
            elif (replacement := self._replacement(character)) is None:
                return None
            else:
                text = text.replace(character, replacement)
        replacements = {ord(other): self._replacement(other) for other in set(text) if not other.isascii()}
        return None if None in replacements.values() else text.translate(replacements)

    def _alone(self, text: str) -> str | None:
        for stage in self._stages:
            if stage.needs_context and text and stage.needs_context(text):
                return None
            text = stage.apply(text)
        return text

    def _find_replacement(self, character: str) -> str | None:
        """The sweep goes over a replacement again, so the stages must leave that unchanged."""
        replacement = self._alone(character)
        if replacement is None or any(self._alone(part) != part for part in replacement):
            return None
        # A replacement of equal length is much quicker than a deletion, so the deleting is left to the end.
        return replacement or _DELETED

    def _learn(self, pages: frozenset[int]) -> None:
        kept = bytearray((max(pages) + 1) * _PAGE)
        for page in pages:
            kept[page * _PAGE : (page + 1) * _PAGE] = b"\1" * _PAGE
            for code in chain.from_iterable(_touched(stage, page) for stage in self._stages):
                kept[code] = False
        kept[:_ASCII] = b"\1" * _ASCII
        runs = (map(re.escape, (chr(run.start()), chr(run.end() - 1))) for run in re.finditer(b"\1+", kept))
        self._known = pages, re.compile(f"[{''.join(map('-'.join, runs))}]*+")


_sweep = lru_cache(maxsize=64)(_Sweep)


@cache
def _touched(stage: Stage, page: int) -> list[int]:
    """The code points of a page that the stage may change."""
    characters = "".join(map(chr, range(page * _PAGE, (page + 1) * _PAGE)))
    touched = list(filter(stage.drops or stage.needs_context, characters))
    if not stage.drops and stage.apply(characters) != characters:
        touched += [character for character in characters if stage.apply(character) != character]
    return list(map(ord, touched))


def _apply_in_context(text: str, stage: Stage) -> str:
    return _sweep((stage,))(text) if stage.drops else stage.apply(text)
