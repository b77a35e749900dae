"""The fast path: stages applied to many texts at once, with exactly the result of `Stage.apply` on each.

Texts are joined with NULs, so that a stage costs a few calls into C for a whole batch. ASCII texts go
apart, since Python is far quicker on them.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial, reduce
from itertools import chain, compress, filterfalse, groupby
from typing import TypeAlias, cast

from stemreview.scorer.stages import Stage

Batch: TypeAlias = Callable[[list[str]], list[str]]
_Rewrite: TypeAlias = Callable[[str], str]

_JOINT = "\0"
_GAP = "\1"
_ASCII = 128
_PAGE = 256
_MOST_IMAGES = 2**14
_MOST_REPLACES = 128
_WORTH_PARTING = 8
_LONG_RUN = re.compile(r"[\W\uff9e\uff9f]{200,}")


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
    """A few ASCII texts among many others, such as empty answers, do not repay the parting."""
    is_ascii = list(map(str.isascii, texts))
    if not len(texts) // _WORTH_PARTING < is_ascii.count(True) < len(texts):
        return batch(texts)
    narrow = iter(batch(list(compress(texts, is_ascii))))
    wide = iter(batch(list(filterfalse(str.isascii, texts))))
    return [next(narrow) if each else next(wide) for each in is_ascii]


class _Joined:
    """Joinable stages over a joined batch. Neighbours that work character by character become one sweep."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._steps: list[_Rewrite] = []
        for sweeping, run in groupby(stages, lambda stage: bool(stage.drops or stage.depends_on_neighbours)):
            members = tuple(run)
            self._steps += [_sweep(members)] if sweeping else [stage.apply for stage in members]

    def __call__(self, texts: list[str]) -> list[str]:
        joined = _JOINT.join(texts)
        if _GAP not in joined:
            for step in self._steps:
                joined = step(joined)
            if len(results := joined.split(_JOINT)) == len(texts):
                return results
        return _singly(self._stages, texts)


class _Sweep:
    """Puts in each character's place what the stages make of it alone.

    ASCII takes one `bytes.translate`, and each other distinct character that changes one `str.replace`: both
    are several times as quick as `str.translate` or `re.sub`. Which characters to leave alone is learnt a
    page of code points at a time, as they are met, since testing them all would take longer than most runs.
    """

    def __init__(self, stages: tuple[Stage, ...]) -> None:
        self._stages = stages
        self._pages: set[int] = set()
        self._kept_run = re.compile(r"[\0-\x7f]*+")
        self._image = lru_cache(maxsize=_MOST_IMAGES)(self._find_image)
        images = _JOINT + "".join(self._alone(chr(code)) or _GAP for code in range(1, _ASCII))
        self._table = images.encode() + bytes(range(_ASCII, 256))
        self._dropped = bytes(code for code, image in enumerate(images) if image == _GAP)

    def __call__(self, text: str) -> str:
        swept = text if text.isascii() else self._beyond_ascii(text)
        if swept is None:
            return reduce(_in_context, self._stages, text)
        encoded = swept.encode("utf-8", "surrogatepass")
        return encoded.translate(self._table, self._dropped).decode("utf-8", "surrogatepass")

    def _beyond_ascii(self, text: str) -> str | None:
        """None where the text has a character that cannot be treated alone."""
        position = 0
        for _ in range(_MOST_REPLACES):
            # Matching the run of what is kept is twice as quick as searching for what is not.
            position = cast("re.Match[str]", self._kept_run.match(text, position)).end()
            if position == len(text):
                return text
            character = text[position]
            if ord(character) // _PAGE not in self._pages:
                self._learn({ord(each) // _PAGE for each in set(text)})
            elif (image := self._image(character)) is None:
                return None
            else:
                text = text.replace(character, image)
        images = {ord(each): self._image(each) for each in set(text) if not each.isascii()}
        return None if None in images.values() else text.translate(images)

    def _alone(self, text: str) -> str | None:
        for stage in self._stages:
            if stage.depends_on_neighbours and text and stage.depends_on_neighbours(text):
                return None
            text = stage.apply(text)
        return text

    def _find_image(self, character: str) -> str | None:
        """The sweep goes over an image again, so the stages must leave it as it is."""
        image = self._alone(character)
        if image is None or any(self._alone(each) != each for each in image):
            return None
        # A replacement of equal length is much quicker than a deletion, so the deleting is left to the end.
        return image or _GAP

    def _learn(self, pages: set[int]) -> None:
        self._pages |= pages
        kept = bytearray((max(self._pages) + 1) * _PAGE)
        for page in self._pages:
            kept[page * _PAGE : (page + 1) * _PAGE] = b"\1" * _PAGE
            for code in chain.from_iterable(_touched(stage, page) for stage in self._stages):
                kept[code] = False
        kept[:_ASCII] = b"\1" * _ASCII
        runs = (map(re.escape, (chr(run.start()), chr(run.end() - 1))) for run in re.finditer(b"\1+", kept))
        self._kept_run = re.compile(f"[{''.join(map('-'.join, runs))}]*+")


_sweep = lru_cache(maxsize=64)(_Sweep)


@cache
def _touched(stage: Stage, page: int) -> list[int]:
    """The code points of a page that the stage may change."""
    characters = "".join(map(chr, range(page * _PAGE, (page + 1) * _PAGE)))
    touched = list(filter(stage.drops or stage.depends_on_neighbours, characters))
    if not stage.drops and stage.apply(characters) != characters:
        touched += [each for each in characters if stage.apply(each) != each]
    return list(map(ord, touched))


def _in_context(text: str, stage: Stage) -> str:
    if stage.drops:
        return _sweep((stage,))(text)
    return stage.apply(_LONG_RUN.sub(_order_marks, text) if stage.name == "nfkc" else text)


def _order_marks(run: re.Match[str]) -> str:
    """NFKC puts combining marks in this order too, but takes quadratic time over it."""
    decomposed = "".join(unicodedata.normalize("NFKD", each) for each in run[0])
    groups = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join(each for _, group in groups for each in sorted(group, key=unicodedata.combining))
