"""Matches a reference that is a time of day, on the 12-hour or the 24-hour clock."""

import re

from stemreview.scorer.answers.matching import Matching, compared, doubted
from stemreview.scorer.answers.maths import latex
from stemreview.scorer.answers.maths.number_words import to_digits
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_TIME = pattern(
    r"(?:(?P<morning>凌晨|早上|上午)|(?P<evening>中午|下午|晚上))?(?<![\d:.])(?P<hour>[01]?\d|2[0-3])"
    r"(?=:\d|[点點]|(?:\.\d\d)? ?[ap]\.?m\b)(?:[:.点點](?P<minute>[0-5]\d|半)分?(?::00)?|[点點])?(?!:?\d)"
    r"(?: ?(?:(?P<am>a)|(?P<pm>p))\.?m\b\.?)?",
    re.IGNORECASE,
)


def recognise(reference: str) -> bool:
    """7 pm is left to the kind Number, as it may be a length in picometres."""
    is_length = re.fullmatch(r"[\d.]+ ?pm", reference)
    return _TIME.fullmatch(reference.removeprefix("at ")) is not None and not is_length


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    wanted, text = _readings(next(_TIME.finditer(reference))), _plain(answer)
    agreeing = [time for time in _TIME.finditer(text) if _readings(time) & wanted]
    if not agreeing:
        return Judgement(False, compared(answer, "is not", reference), cause=Cause.UNRELATED)
    if denial := objection(text, (slice(*time.span()) for time in agreeing), matching.question.text):
        return denial
    given = agreeing[0]
    doubt = doubted("only one side tells morning from evening", reference, given[0])
    return Judgement(True, compared(given[0], "is", reference), doubt if _readings(given) != wanted else None)


def _plain(answer: str) -> str:
    text = to_digits(latex.unwrap_text(latex.clean(answer)) if len(answer) <= latex.LONGEST else answer)
    text = re.sub(r"(?i)\b(?:12 )?noon\b", "12 pm", re.sub(r"(?i) o['’]clock", ":00", text))
    return re.sub(r"(?<=\d) ?: ?(?=\d)", ":", text)


def _readings(time: re.Match[str]) -> set[tuple[int, int]]:
    """Each hour and minute that a time may mean. 7:30 has two, and 07:30 has one."""
    hour, minute = int(time["hour"]), 30 if time["minute"] == "半" else int(time["minute"] or 0)
    if hour > 12 or time["evening"] or time["pm"]:
        return {(hour % 12 + 12, minute)}
    if time["morning"] or time["am"] or time["hour"].startswith("0"):
        return {(hour % 12, minute)}
    return {(hour % 12, minute), (hour % 12 + 12, minute)}
