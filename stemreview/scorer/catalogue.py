"""The built-in stages, in the order in which they run, and the presets."""

import re
import string
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from operator import methodcaller
from typing import Any

from stemreview.errors import StemreviewError
from stemreview.scorer import extractors, rewrites, speech
from stemreview.scorer.risks import stage_checks, transcripts
from stemreview.scorer.stage import Dependency, RiskCheck, Stage, Step

_CMRC_PUNCTUATION = frozenset("-:_*^/\\~`+=，。：？！“”；’《》·、「」（）－～『』")
_MOST_REMEMBERED = 2**14
# Variation selectors, the grapheme joiner and the Hangul fillers draw nothing, yet are not in category Cf.
_BLANK = re.compile(r"[\u034f\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


class _Deletions(dict[int, int | None]):
    """A table for `str.translate` that fills itself, up to a size, as characters are met."""

    def __init__(self, drops: Callable[[str], bool]) -> None:
        self._drops = drops

    def __missing__(self, code: int) -> int | None:
        result = None if self._drops(chr(code)) else code
        if len(self) < _MOST_REMEMBERED:
            self[code] = result
        return result


def _dropping(name: str, summary: str, drops: Callable[[str], bool]) -> Stage:
    return Stage(name, summary, methodcaller("translate", _Deletions(drops)), drops=drops)


def _extractor(
    name: str,
    summary: str,
    find: Callable[[str], slice],
    suits: Callable[[Step, Step], bool] | None = None,
    risk: RiskCheck | None = None,
) -> Stage:
    return Stage(name, summary, lambda text: text[find(text)], find=find, suits=suits, risk=risk)


def _on_first_use(name: str) -> Callable[..., Any]:
    """A function of `answers.extract`, which is slow to import and which most runs do not need."""
    return lambda *arguments: getattr(import_module("stemreview.scorer.answers.extract"), name)(*arguments)


def _answer_stage(name: str, summary: str, in_response: str, in_reference: str | None = None) -> Stage:
    if in_reference is None:
        return Stage(name, summary, side="prediction", find_answer=_on_first_use(in_response))
    stage = _extractor(name, summary, _on_first_use(in_reference))
    return replace(stage, find_answer=_on_first_use(in_response))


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


def _reference_is_a_number(before: Step, _after: Step) -> bool:
    """A number, or a worked solution that ends in one. Two sentences may end on one number and differ."""
    return not any(map(str.isalpha, before.reference.strip().rpartition("\n")[2]))


def _keeps_letters_and_digits(before: Step, after: Step) -> bool:
    old, new = (sum(map(str.isalnum, step.reference + step.prediction)) for step in (before, after))
    return old == new


_COLLAPSE = Stage("collapse", "Trim, and leave one space for each run", lambda text: " ".join(text.split()))

_STAGES = (
    _answer_stage(
        "reasoning", "Set aside the reasoning in <think>", "after_reasoning", "reference_after_reasoning"
    ),
    _answer_stage("run-on", "Cut off a run-on into a new question", "before_run_on"),
    Stage(
        "item-number",
        "Drop the item's own number from the start",
        side="prediction",
        label="item",
        risk=stage_checks.SPLIT_NUMBER,
    ),
    Stage(
        "field-label",
        "Drop the field's own name from the start",
        side="prediction",
        label="field",
        risk=stage_checks.SPLIT_NUMBER,
    ),
    _answer_stage(
        "final-answer", "Keep only the answer that it commits to", "final_answer", "reference_answer"
    ),
    _extractor(
        "boxed",
        "Keep only the inside of the last \\boxed{}",
        extractors.last_box,
        risk=stage_checks.BOX_IN_REASONING,
    ),
    Stage(
        "nfkc",
        "Unify full-width and other variant forms",
        rewrites.nfkc,
        joinable=True,
        needs_context=_may_combine,
    ),
    _dropping("invisible", "Drop zero-width and format characters", _is_invisible),
    Stage(
        "accents",
        "Drop the accents from letters",
        rewrites.strip_accents,
        risk=stage_checks.CHANGED_ACCENT,
        joinable=True,
    ),
    Stage(
        "chinese-numerals",
        "Write 三百六十 as 360 (cn2an)",
        speech.chinese_numerals,
        dependency=Dependency("cn2an", speech.numeral_converter),
        for_speech=True,
    ),
    Stage(
        "whisper-english",
        "Unify spoken English, as Whisper does",
        speech.whisper_english,
        risk=transcripts.LEFT_OUT,
        dependency=Dependency("whisper_normalizer", speech.english_normalizer),
        for_speech=True,
    ),
    _extractor(
        "last-number",
        "Keep only the last number",
        extractors.last_number,
        suits=_reference_is_a_number,
        risk=stage_checks.BEYOND_LAST_NUMBER,
    ),
    Stage("numbers", "Write 18.00 as 18, and 12,000 as 12000", rewrites.plain_numbers, joinable=True),
    Stage("lower", "Lower-case the letters", str.lower, joinable=True, needs_context=_has_sigma),
    Stage("trim", "Drop whitespace at both ends", str.strip),
    _dropping("punct", "Drop all Unicode punctuation", _is_punctuation),
    _dropping(
        "ascii-punct", "Drop ASCII punctuation and symbols", frozenset(string.punctuation).__contains__
    ),
    _dropping("cmrc-punct", "Drop the marks that CMRC 2018 drops", _CMRC_PUNCTUATION.__contains__),
    replace(
        _dropping(
            "basic-only",
            "Keep only 0-9, a-z, Han and whitespace",
            lambda character: not rewrites.is_basic(character),
        ),
        suits=_keeps_letters_and_digits,
        risk=stage_checks.DROPPED_TEXT,
    ),
    Stage(
        "articles",
        "Drop the words a, an and the",
        rewrites.drop_articles,
        risk=stage_checks.DROPPED_LETTER_A,
        joinable=True,
    ),
    _COLLAPSE,
    replace(_dropping("space", "Drop all whitespace", str.isspace), for_words=_COLLAPSE),
    Stage(
        "simplified",
        "Convert to Simplified Chinese (OpenCC)",
        rewrites.to_simplified,
        risk=stage_checks.MERGED_CHARACTERS,
        dependency=Dependency("opencc", rewrites.opencc_converters),
    ),
)

CATALOGUE: Mapping[str, Stage] = {stage.name: stage for stage in _STAGES}

ANSWER_PRESET = "answer"
SPEECH_PRESET = "speech"

PRESETS: Mapping[str, tuple[str, ...]] = {
    "default": ("nfkc", "lower", "punct", "space"),
    "strict": (),
    "naive": ("lower", "basic-only", "collapse"),
    "squad": ("lower", "ascii-punct", "articles", "collapse"),
    "cmrc": ("lower", "trim", "cmrc-punct"),
    ANSWER_PRESET: ("reasoning", "run-on", "final-answer"),
    SPEECH_PRESET: ("chinese-numerals", "whisper-english"),
}

PRESET_RULES: Mapping[str, str] = {ANSWER_PRESET: "answer"}
"""The presets that bring a match rule of their own."""

RESERVED_NAMES = frozenset({
    "item-number", "field-label", "boxed", "nfkc", "invisible", "accents", "last-number", "numbers", "lower",
    "trim", "punct", "ascii-punct", "cmrc-punct", "basic-only", "articles", "collapse", "space", "simplified",
})  # fmt: skip
"""The first release's stages. A user's stage may have any later name, which a saved config may hold."""

COMMON_STAGES = (*PRESETS["default"], "item-number", "field-label", "invisible", "numbers", "accents")
"""The stages that are toggled most often, the default ones first."""

WORD_STAGES = PRESETS["squad"]
"""Stages that keep words apart, as the match rules that count words need."""

NO_STAGES = "none"


def preset_stages(name: str) -> tuple[str, ...]:
    if name not in PRESETS:
        raise StemreviewError(f"Unknown preset {name!r}. Choose one of: {', '.join(PRESETS)}.")
    return PRESETS[name]


def missing_extra(preset: str) -> str | None:
    """The command that installs what a preset needs. None if nothing is missing."""
    return None if all(CATALOGUE[name].is_installed for name in PRESETS[preset]) else speech.INSTALL_SPEECH


def parse_stages(text: str) -> tuple[str, ...]:
    """The names in a text such as `nfkc,lower`. The word `none` names no stage."""
    return tuple(name for name in map(str.strip, text.split(",")) if name not in ("", NO_STAGES))
