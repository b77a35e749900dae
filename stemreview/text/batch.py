"""The fast path: stages applied to many texts at once, with exactly the result of `Stage.apply` on each.

Texts are joined with NULs, so that a stage costs a few calls into C for a whole batch. ASCII texts go
apart, since Python is far quicker on them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import compress, filterfalse, groupby
from typing import TypeAlias

from stemreview.text.stages import Stage

Batch: TypeAlias = Callable[[list[str]], list[str]]
_Rewrite: TypeAlias = Callable[[str], str]
_Test: TypeAlias = Callable[[str], bool]

_JOINT = "\0"
_GAP = "\1"
_PAGE = 256
_MOST_REPLACES = 128
_LONG_RUN = re.compile(r"\W{200,}")


@lru_cache(maxsize=256)
def batched(stages: tuple[Stage, ...]) -> Batch:
    """A function that runs the stages, in order, on each text of a list."""
    batches: list[Batch] = []
    for joinable, run in groupby(stages, lambda stage: stage.joinable or stage.drops is not None):
        members = tuple(run)
        batches.append(partial(_ascii_apart, _Joined(members)) if joinable else partial(_singly, members))

    def run_all(texts: list[str]) -> list[str]:
        for batch in batches:
            texts = batch(texts)
        return texts

    return run_all


def _singly(stages: Iterable[Stage], texts: list[str]) -> list[str]:
    for stage in stages:
        texts = list(map(stage.apply, texts))
    return texts


def _ascii_apart(batch: Batch, texts: list[str]) -> list[str]:
    is_ascii = list(map(str.isascii, texts))
    if all(is_ascii) or not any(is_ascii):
        return batch(texts)
    narrow = iter(batch(list(compress(texts, is_ascii))))
    wide = iter(batch(list(filterfalse(str.isascii, texts))))
    return [next(narrow) if each else next(wide) for each in is_ascii]


class _Joined:
    """Joinable stages as one pass over a joined batch. Neighbouring stages that drop become one step."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._steps: list[_Rewrite] = []
        for dropping, run in groupby(stages, lambda stage: stage.drops is not None):
            if dropping:
                self._steps.append(_dropper(tuple(stage.drops for stage in run if stage.drops)))
            else:
                self._steps += [_nfkc if stage.name == "nfkc" else stage.apply for stage in run]

    def __call__(self, texts: list[str]) -> list[str]:
        joined = _JOINT.join(texts)
        if _GAP not in joined:
            for step in self._steps:
                joined = step(joined)
            if len(results := joined.split(_JOINT)) == len(texts):
                return results
        return _singly(self._stages, texts)


class _Replacer:
    """Replaces the characters that pass a test, with one `str.replace` for each distinct one.

    That is several times as quick as `str.translate` or `re.sub`. Which characters to leave alone is learnt
    a page of code points at a time, as they are met: testing them all would take longer than most runs.
    """

    _UNKNOWN, _KEPT, _REPLACED = range(3)

    def __init__(self, tests: Sequence[_Test], replacement: _Rewrite) -> None:
        self._tests = tests
        self._replacement = replacement
        self._kinds = bytearray()
        self._not_kept = re.compile(r"[^\0\1]")

    def __call__(self, text: str) -> str:
        position = 0
        for _ in range(_MOST_REPLACES):
            found = self._not_kept.search(text, position)
            if found is None:
                return text
            character, position = found[0], found.start()
            code = ord(character)
            if code < len(self._kinds) and self._kinds[code] == self._REPLACED:
                text = text.replace(character, self._replacement(character))
            else:
                self._learn({ord(each) // _PAGE for each in set(text)})
        replaced = {each for test in self._tests for each in filter(test, set(text) - {_JOINT})}
        return text.translate({ord(each): self._replacement(each) for each in replaced})

    def _learn(self, pages: set[int]) -> None:
        kinds = self._kinds.ljust((max(pages) + 1) * _PAGE, bytes([self._UNKNOWN]))
        for page in pages | {0}:
            kinds[page * _PAGE : (page + 1) * _PAGE] = [self._KEPT] * _PAGE
            for test in self._tests:
                for code in _passing(test, page):
                    kinds[code] = self._REPLACED
        kinds[ord(_JOINT)] = kinds[ord(_GAP)] = self._KEPT
        runs = re.finditer(b"%c+" % self._KEPT, kinds)
        kept = "".join(f"{re.escape(chr(run.start()))}-{re.escape(chr(run.end() - 1))}" for run in runs)
        self._kinds, self._not_kept = kinds, re.compile(f"[^{kept}]")


@cache
def _passing(test: _Test, page: int) -> tuple[int, ...]:
    return tuple(map(ord, filter(test, map(chr, range(page * _PAGE, (page + 1) * _PAGE)))))


@lru_cache(maxsize=64)
def _dropper(tests: tuple[_Test, ...]) -> _Rewrite:
    # A replacement of equal length is much quicker than a deletion, so the deleting is done once, at the end.
    mark_gaps = _Replacer(tests, lambda _: _GAP)
    in_ascii = dict.fromkeys(code for test in tests for code in _passing(test, 0) if code != ord(_JOINT))
    return lambda text: text.translate(in_ascii) if text.isascii() else mark_gaps(text).replace(_GAP, "")


_to_nfkc = partial(unicodedata.normalize, "NFKC")
_fold_singly = _Replacer([lambda character: _to_nfkc(character) != character], _to_nfkc)


def _nfkc(text: str) -> str:
    # NFKC is instant on normal text and slow on any other. Folding characters first never alters its result.
    if text.isascii() or unicodedata.is_normalized("NFKC", text := _fold_singly(text)):
        return text
    return _to_nfkc(_LONG_RUN.sub(_order_marks, text))


def _order_marks(run: re.Match[str]) -> str:
    """NFKC puts combining marks in this order too, but takes quadratic time over it."""
    groups = groupby(run[0], lambda character: unicodedata.combining(character) > 0)
    return "".join(each for _, group in groups for each in sorted(group, key=unicodedata.combining))
