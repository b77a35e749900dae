"""The catalogue of stages, the presets, and stages built from the user's own definitions."""

import re
import string
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from operator import methodcaller
from typing import Literal

from stemreview.errors import StemreviewError
from stemreview.scorer import rewrites
from stemreview.scorer.custom import CustomStage, MappingStage, RegexStage
from stemreview.scorer.row import Side

_CMRC_PUNCTUATION = frozenset("-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』")
_MOST_REMEMBERED = 2**14
_BASIC = re.compile(r"[0-9a-z\u4e00-\u9fff\s]")
# Variation selectors, the grapheme joiner and the Hangul fillers draw nothing, yet are not in category Cf.
_BLANK = re.compile(r"[\u034f\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


@dataclass(frozen=True, slots=True, eq=False)
class Stage:
    """One normalization step.

    `drops` is set where the stage only deletes single characters, and says which. `label` is set where it
    removes the row's own item id or field name, which `apply` cannot know; such a removal is optional, and
    a row passes with or without it. `joinable` promises that NUL-joined texts come out as they would singly.
    `depends_on_neighbours` is set where the stage works character by character, but for pieces it names.
    """

    name: str
    summary: str
    apply: Callable[[str], str] = str
    side: Side | Literal["both"] = "both"
    drops: Callable[[str], bool] | None = None
    label: Literal["item", "field"] | None = None
    joinable: bool = False
    depends_on_neighbours: Callable[[str], bool] | None = None

    def acts_on(self, side: Side) -> bool:
        return self.side in ("both", side)


class _Deletions(dict[int, int | None]):
    """A table for `str.translate` that fills itself, up to a size, as characters are met."""

    def __init__(self, drops: Callable[[str], bool]) -> None:
        self._drops = drops

    def __missing__(self, code: int) -> int | None:
        image = None if self._drops(chr(code)) else code
        if len(self) < _MOST_REMEMBERED:
            self[code] = image
        return image


def _dropping(name: str, summary: str, drops: Callable[[str], bool]) -> Stage:
    return Stage(name, summary, methodcaller("translate", _Deletions(drops)), drops=drops)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or _BLANK.match(character) is not None


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P"


def _may_combine(piece: str) -> bool:
    """Marks, Hangul vowels and finals, and a Kirat Rai vowel can join or swap with what precedes them."""
    first = unicodedata.normalize("NFKD", piece)[0]
    return unicodedata.category(first)[0] == "M" or "\u1160" <= first <= "\u11ff" or first == "\U00016d67"


def _has_sigma(piece: str) -> bool:
    """A capital sigma is lowered one way at the end of a word, and another way elsewhere."""
    return "Σ" in piece


_STAGES = (
    Stage("item-number", "Drop the item's own number from the start", side="prediction", label="item"),
    Stage("field-label", "Drop the field's own name from the start", side="prediction", label="field"),
    Stage("boxed", "Keep only the inside of the last \\boxed{}", rewrites.last_boxed),
    Stage(
        "nfkc",
        "Unify full-width and other variant forms",
        partial(unicodedata.normalize, "NFKC"),
        joinable=True,
        depends_on_neighbours=_may_combine,
    ),
    _dropping("invisible", "Drop zero-width and format characters", _is_invisible),
    Stage("accents", "Drop the accents from letters", rewrites.strip_accents, joinable=True),
    Stage("last-number", "Keep only the last number", rewrites.last_number),
    Stage("numbers", "Write 18.00 as 18, and 12,000 as 12000", rewrites.plain_numbers, joinable=True),
    Stage("lower", "Lower-case the letters", str.lower, joinable=True, depends_on_neighbours=_has_sigma),
    Stage("trim", "Drop whitespace at both ends", str.strip),
    _dropping("punct", "Drop all Unicode punctuation", _is_punctuation),
    _dropping(
        "ascii-punct", "Drop ASCII punctuation and symbols", frozenset(string.punctuation).__contains__
    ),
    _dropping("cmrc-punct", "Drop the marks that CMRC 2018 drops", _CMRC_PUNCTUATION.__contains__),
    _dropping("basic-only", "Keep only 0-9, a-z, Han and whitespace", lambda each: not _BASIC.match(each)),
    Stage("articles", "Drop the words a, an and the", rewrites.drop_articles, joinable=True),
    Stage("collapse", "Trim, and leave one space for each run", lambda text: " ".join(text.split())),
    _dropping("space", "Drop all whitespace", str.isspace),
    Stage("simplified", "Convert to Simplified Chinese (OpenCC)", rewrites.to_simplified),
)

CATALOGUE: Mapping[str, Stage] = {stage.name: stage for stage in _STAGES}

PRESETS: Mapping[str, tuple[str, ...]] = {
    "default": ("nfkc", "lower", "punct", "space"),
    "strict": (),
    "naive": ("lower", "basic-only", "collapse"),
    "squad": ("lower", "ascii-punct", "articles", "collapse"),
    "cmrc": ("lower", "trim", "cmrc-punct"),
}


def is_installed(name: str) -> bool:
    """Whether the stage can run here. Only `simplified` needs an optional package."""
    return name != "simplified" or find_spec("opencc") is not None


def custom_stage(definition: CustomStage) -> Stage:
    name, side = definition.name, definition.side
    if name in CATALOGUE or name == "none":
        raise StemreviewError(f"The name {name!r} is taken by stemreview. Give your stage another name.")
    if not name or "," in name or name != name.strip():
        raise StemreviewError(
            f"{name!r} cannot name a stage. Use a name with no comma and no space at either end."
        )
    if side not in ("both", "reference", "prediction"):
        raise StemreviewError(f"Stage {name!r} has the side {side!r}. Use both, reference or prediction.")
    summary, apply = _regex(definition) if isinstance(definition, RegexStage) else _mapping(definition)
    return Stage(name, summary if side == "both" else f"{summary} ({side} only)", apply, side)


def _regex(stage: RegexStage) -> tuple[str, Callable[[str], str]]:
    try:
        pattern = re.compile(stage.pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise StemreviewError(
            f"Stage {stage.name!r} has a bad pattern {stage.pattern!r}: {error}. "
            "Write it as a Python regular expression."
        ) from None
    try:
        pattern.sub(stage.replace, "")
    except (re.error, IndexError) as error:
        raise StemreviewError(
            f"Stage {stage.name!r} has a bad replacement {stage.replace!r}: {error}. "
            "Write \\1 or \\g<name> for a group of the pattern, and \\\\ for a backslash."
        ) from None
    shown = _one_line(stage.pattern)
    summary = f"Replace /{shown}/ with {_one_line(stage.replace)}" if stage.replace else f"Drop /{shown}/"
    return summary, partial(pattern.sub, stage.replace)


def _mapping(stage: MappingStage) -> tuple[str, Callable[[str], str]]:
    table = dict(stage.pairs)
    if not table or "" in table:
        raise StemreviewError(
            f'Stage {stage.name!r} has an empty mapping or key. Write it like mapping = {{colour = "color"}}.'
        )
    pattern = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    old, new = map(_one_line, stage.pairs[0])
    summary = f"Map {old}→{new}" + (f" and {len(table) - 1} more" if len(table) > 1 else "")
    return summary, partial(pattern.sub, lambda found: table[found[0]])


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
