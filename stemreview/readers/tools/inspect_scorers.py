"""Inspect's built-in scorers as recipes."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product

from stemreview.data import Recipe
from stemreview.readers.tools.samples import SQUAD_STAGES, is_pattern, recipe
from stemreview.readers.values import Json, as_list, as_object, as_text, dig
from stemreview.scorer import RegexStage

_RULES = {"begin": "prefix", "end": "suffix", "any": "contains", "exact": "exact"}

_PUNCTUATION = r"!-/:-@\[-`{-~"
_EDGE = rf"[\s{_PUNCTUATION}]"
_TRIM_PUNCT = RegexStage("trim-punct", rf"\A{_EDGE}+|(?<!{_EDGE}){_EDGE}++\Z")
_SPLIT_HYPHENS = RegexStage("split-hyphens", r"(?<=\S)-|-(?!\.?\d)", " ")
_DROP_WORD_PUNCT = RegexStage("drop-word-punct", rf"(?!(?<=\d)\.\d|(?<!\S)-\d)[{_PUNCTUATION}]")
_DROP_MARKS = RegexStage("drop-number-marks", r"\\?[$,£€*_]|\.(?!\d)")
_JOIN_LETTERS = RegexStage("join-letters", r"[\s,]+")
_NUMBER_WORD = r"""(?<!\S)[(\["'`]*+([-+]?\d*\.?\d++)[)\]"'`!?:;。]*+(?!\S)"""
_LETTERS = r"([a-z0-9]+(?:[ \t]*,[ \t]*[a-z0-9]+)*)"
_ANSWERS = {
    "letter": [r"([a-z])(?!\w)"],
    "word": [r"(\S+?)[.,;:!?]?[ \t]*(?:\n|\Z)"],
    "line": [r"([^\n]*)", r"([^\n]*+)\s*+\Z"],
    "choice": [_LETTERS, rf"(?:\$|\*\*|\()?\s*+{_LETTERS}"],
}
_FLAGS = re.compile(r"(?:\(\?[aimsux]+\))*")


def recipes(header: Json, metric: str) -> Iterator[Recipe]:
    """Recipes for one scorer, those of catalogue stages alone first. A custom scorer gets all recipes."""
    # A second use of a scorer in one task is logged as `match1`, or `match2`.
    kind = metric.rpartition("/")[2].rstrip("0123456789")
    options = _options(header, metric)
    for build in [_SCORERS[kind]] if kind in _SCORERS else [_plain, *_SCORERS.values()]:
        yield from build(options)


def _options(header: Json, metric: str) -> dict[str, Json]:
    for score in (*as_list(dig(header, "results", "scores")), dig(header, "results", "scorer")):
        if metric in (dig(score, "scorer"), dig(score, "name")):
            return as_object(score.get("params"))
    # A run with no results lists its scorers only by the names that they were registered under.
    listed = map(as_object, as_list(dig(header, "eval", "scorers")))
    same = [scorer for scorer in listed if scorer.get("name") == metric.rstrip("0123456789")]
    return as_object(dig(same, -1 if metric[-1:].isdigit() else 0, "options"))


def _case(options: dict[str, Json]) -> tuple[str, ...]:
    return ("lower",) if options.get("ignore_case", True) else ()


def _plain(options: dict[str, Json]) -> Iterator[Recipe]:
    yield recipe()
    yield recipe("lower", "trim")


def _exact(options: dict[str, Json]) -> Iterator[Recipe]:
    yield recipe(*SQUAD_STAGES)
    yield recipe(_SPLIT_HYPHENS, *SQUAD_STAGES)
    yield recipe(_SPLIT_HYPHENS, _DROP_WORD_PUNCT, "numbers", "lower", "articles", "collapse")


def _match(options: dict[str, Json]) -> Iterator[Recipe]:
    location = as_text(options.get("location")) or "end"
    case, rule = _case(options), _RULES.get(location, "suffix")
    if options.get("numeric"):
        yield from _numeric(location, case)
    yield recipe(*case, "trim", match=rule)
    yield recipe(_TRIM_PUNCT, *case, match=rule)


def _numeric(location: str, case: tuple[str, ...]) -> Iterator[Recipe]:
    if location == "end":
        yield recipe("last-number", "numbers", *case)
        yield recipe(_DROP_MARKS, _keep("last-number-word", _NUMBER_WORD, last=True), "numbers", *case)
    elif location == "begin":
        yield recipe(_DROP_MARKS, _keep("first-number-word", _NUMBER_WORD), "numbers", *case)
    else:
        rule = "contains-words" if location == "any" else "exact"
        yield recipe(_DROP_MARKS, "numbers", *case, "trim", match=rule)


def _keep(name: str, pattern: str, *, last: bool = False) -> RegexStage:
    return RegexStage(name, rf"(?s)\A.*{'' if last else '?'}{pattern}.*", r"\1")


def _includes(options: dict[str, Json]) -> Iterator[Recipe]:
    yield recipe(*_case(options), match="contains")


def _answer(options: dict[str, Json]) -> Iterator[Recipe]:
    kind = as_text(options.get("pattern") or options.get("type"))
    for shape in [kind] if kind in _ANSWERS else ["line", "word", "letter"]:
        for stage in _after_answer(shape):
            yield recipe(stage, "lower", "trim")


def _choice(options: dict[str, Json]) -> Iterator[Recipe]:
    for stage in _after_answer("choice"):
        yield recipe(stage, "lower", "trim")
        yield recipe(stage, _JOIN_LETTERS, "lower")


def _after_answer(kind: str) -> Iterator[RegexStage]:
    """Current versions take the last `ANSWER:`, and older ones the first."""
    for answer, skip in product(_ANSWERS[kind], (".*", ".*?")):
        yield from _extractors(f"answer-{kind}", rf"(?is)\A{skip}ANSWER\s*:\s*{answer}.*", 1)


def _pattern(options: dict[str, Json]) -> Iterator[Recipe]:
    pattern, case = options.get("pattern"), _case(options)
    if not is_pattern(pattern):
        return
    body = _FLAGS.sub("", pattern, count=1)
    flags = pattern.removesuffix(body) + ("(?i)" if case else "")
    groups = re.compile(pattern).groups
    whole = rf"{flags}\A(?s:.*?)({'?:' if groups else ''}{body})(?s:.*)"
    if is_pattern(whole):
        for group in range(1, max(groups, 1) + 1):
            yield from (recipe(stage, *case) for stage in _extractors("pattern", whole, group))


def _extractors(name: str, pattern: str, group: int) -> Iterator[RegexStage]:
    """Keep one group. An output with no match stays whole, which is easier to judge, or else is emptied."""
    for fallback in ("", r"|\A(?s:.+)"):
        yield RegexStage(name, pattern + fallback, rf"\g<{group}>", "prediction")


_SCORERS: Mapping[str, Callable[[dict[str, Json]], Iterator[Recipe]]] = {
    "exact": _exact,
    "match": _match,
    "includes": _includes,
    "answer": _answer,
    "choice": _choice,
    "pattern": _pattern,
}
