"""The edits that would turn one row's prediction into its reference, and the stages that make such edits."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from stemreview.scorer import MappingStage, Pipeline, RegexStage, Row, normalizer

_LONGEST_TEXT = 2000
_LONGEST_AFFIX = 120
_MOST_SWAPS = 4
_MOST_SWAPPED_TOKENS = 4
# Thai, Han and kana are written without spaces, so each such character is a token.
_TOKEN = re.compile(r"\d+|[^\W\d_\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\S")
_LABEL = re.compile(r"[^\W\d_]{1,20}(?: [^\W\d_]{1,20})?[:：]")
_LATIN = re.compile("[a-zA-Z]")


class Affix(NamedTuple):
    """Text to drop from one end of a prediction."""

    end: Literal["prefix", "suffix"]
    pattern: str

    def touches(self, row: Row) -> bool:
        return re.search(_affix_pattern([self]), row.prediction or "") is not None


class Swap(NamedTuple):
    """Two spellings of one thing: the prediction's, and the reference's."""

    prediction: str
    reference: str

    def touches(self, row: Row) -> bool:
        """Whether the prediction has one of the spellings, and a reference the other."""
        return any(
            first in (row.prediction or "") and second in reference
            for first, second in (self, self[::-1])
            for reference in row.references
        )


class _Tokens:
    """The words, numbers and marks of a text, less those that the pipeline drops."""

    def __init__(self, pipeline: Pipeline, text: str) -> None:
        plain = tuple(stage for stage in pipeline.running if not (stage.extracts or stage.is_custom))
        tokens = list(_TOKEN.finditer(text))
        keys = [key.strip() for key in normalizer(plain)([token[0] for token in tokens])]
        self.text = text
        self.keys = [key.casefold() for key in keys if key]
        self._spans = [token.span() for token, key in zip(tokens, keys, strict=True) if key]

    def start(self, index: int) -> int:
        return self._spans[index][0]

    def end(self, index: int) -> int:
        return self._spans[index][1]

    def written(self, start: int, stop: int) -> str:
        return self.text[self.start(start) : self.end(stop - 1)]


def find_affixes(pipeline: Pipeline, row: Row) -> set[Affix]:
    """What the prediction has before and after a reference."""
    if not row.prediction or len(row.prediction) > _LONGEST_TEXT:
        return set()
    prediction, affixes = _Tokens(pipeline, row.prediction), set[Affix]()
    for reference in _references(pipeline, row):
        size = len(reference.keys)
        keys = prediction.keys
        starts = (at for at in range(len(keys) - size + 1) if keys[at : at + size] == reference.keys)
        if size and (start := next(starts, None)) is not None:
            affixes.update(_around(prediction, start, start + size))
    return affixes


def _around(prediction: _Tokens, start: int, stop: int) -> Iterator[Affix]:
    text = prediction.text
    if start:
        end = prediction.end(start - 1)
        prefix = text[: end + text.startswith((":", "："), end)].strip()
        if _can_be_dropped(prefix):
            yield Affix("prefix", _literal(prefix) + "(?![a-z])" * bool(_LATIN.match(prefix[-1])))
    if stop < len(prediction.keys):
        suffix = text[prediction.start(stop) :].strip()
        boundary = "(?<![a-z])" * bool(_LATIN.match(suffix))
        # What follows a label such as `Explanation:` differs from row to row.
        if label := _LABEL.match(suffix):
            yield Affix("suffix", f"{boundary}{_literal(label[0])}.*")
        elif _can_be_dropped(suffix):
            yield Affix("suffix", boundary + _literal(suffix))


def _can_be_dropped(affix: str) -> bool:
    """A number with no words beside it may be a part of the answer."""
    is_number = any(map(str.isdigit, affix)) and not any(map(str.isalpha, affix))
    return len(affix) <= _LONGEST_AFFIX and "".join(affix.split()).isprintable() and not is_number


def _literal(text: str) -> str:
    """A pattern for the text, in any letter case, with any spacing and any numbers."""
    words = (re.sub(r"\d+", r"\\d{1,9}", re.escape(word)) for word in text.split())
    return r"\s+".join(word.lower() if word.isascii() else word for word in words)


def affix_stage(affixes: Sequence[Affix]) -> RegexStage:
    ends = "-and-".join(sorted({affix.end for affix in affixes}))
    return RegexStage(f"drop-{ends}", _affix_pattern(affixes), side="prediction")


def _affix_pattern(affixes: Sequence[Affix]) -> str:
    parts = []
    # Whitespace before a suffix is bounded, as `\s*` there takes quadratic time.
    for end, frame in (("prefix", r"\A\s*{}\s*"), ("suffix", r"\s{{0,4}}{}\s*\Z")):
        patterns = sorted((affix.pattern for affix in affixes if affix.end == end), key=len, reverse=True)
        if patterns:
            parts.append(frame.format(f"(?:{'|'.join(patterns)})" if patterns[1:] else patterns[0]))
    return "(?is)" + "|".join(parts)


def find_swaps(pipeline: Pipeline, row: Row) -> set[Swap]:
    """The spellings in which the answer differs from a reference, where nothing else differs."""
    answer = pipeline.answer(row)
    if not answer or len(answer) > _LONGEST_TEXT:
        return set()
    prediction = _Tokens(pipeline, answer)
    by_reference = (_swaps(prediction, reference) for reference in _references(pipeline, row))
    return min((swaps for swaps in by_reference if 0 < len(swaps) <= _MOST_SWAPS), key=len, default=set())


def _swaps(prediction: _Tokens, reference: _Tokens) -> set[Swap]:
    swaps, left, right = set[Swap](), 0, 0
    for block in Indel.opcodes(prediction.keys, reference.keys).as_matching_blocks():
        sizes = block.a - left, block.b - right
        if max(sizes) > _MOST_SWAPPED_TOKENS or (0 in sizes and any(sizes)):
            return set()
        if sizes[0] == sizes[1]:
            pairs = zip(range(left, block.a), range(right, block.b), strict=True)
            swaps.update(
                Swap(prediction.written(old, old + 1), reference.written(new, new + 1)) for old, new in pairs
            )
        else:
            swaps.add(Swap(prediction.written(left, block.a), reference.written(right, block.b)))
        left, right = block.a + block.size, block.b + block.size
    return swaps if all(map(_can_be_mapped, swaps)) else set()


def _can_be_mapped(swap: Swap) -> bool:
    """Two numbers are never two spellings of one thing."""
    return all(map(str.isprintable, swap)) and not all(any(map(str.isdigit, text)) for text in swap)


def swap_stage(swaps: Sequence[Swap]) -> MappingStage:
    """The longer spelling becomes the shorter, since `St` to `Street` would also change `Street`."""
    table: dict[str, str] = {}
    for swap in swaps:
        old, new = sorted(swap, key=len, reverse=True)
        if old in table or old in table.values():
            old, new = new, old
        if old not in table and old not in table.values():
            table[old] = table.get(new, new)
    return MappingStage("map-variants", tuple(table.items()))


def _references(pipeline: Pipeline, row: Row) -> Iterator[_Tokens]:
    return (_Tokens(pipeline, text) for text in row.references if len(text) <= _LONGEST_TEXT)
