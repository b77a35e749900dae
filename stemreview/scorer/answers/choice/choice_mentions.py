"""Where a sentence mentions an option, by its letter or by its text."""

import re
from functools import lru_cache

from stemreview.scorer.answers.choice import yes_no
from stemreview.scorer.answers.choice.letters import letter_mentions, read_letters
from stemreview.scorer.answers.choice.options import LONGEST_OPTION, letters_of, options_of, text_of
from stemreview.scorer.answers.extraction.number_mentions import number_mentions
from stemreview.scorer.answers.maths import numbers
from stemreview.scorer.patterns import pattern
from stemreview.scorer.row import Question

ARTICLE = pattern(r"(?i)^(?:the|an?) ")
_LETTERED = pattern(r"(?i)\b(?:vitamin|hepatitis|type|grade|plan|section|appendix) $")
_BEFORE_TEXT = pattern(r"\$*[.:)．：、]?[ $]*(?P<bracket>\()?")


def stem(question: Question) -> str:
    """The question without its options, whose words would otherwise count as given."""
    options = options_of(question)
    at = question.text.rfind(options[0]) if options and not question.choices else -1
    return question.text[:at] if at > 0 else question.text


def choice_mentions(question: Question, sentence: str) -> list[slice]:
    """A letter in brackets is surer than an option's text, and that is surer than a bare capital."""
    options = options_of(question)
    found = [
        (span, is_sure)
        for span, is_sure in letter_mentions(sentence, letters_of(options))
        if is_sure or not _is_in_name(sentence, span, options)
    ]
    letters = [_with_text(sentence, span, options) for span, _ in found]
    if not options:
        return letters
    if any(is_sure or span.start < 4 or span not in letters for span, is_sure in found):
        # "B or Tin" offers a second option by its text.
        texts = _text_mentions(sentence, question) if " or " in sentence else []
        after_or = {
            letter.stop + len(" or ") for letter in letters if sentence.startswith(" or ", letter.stop)
        }
        return _in_order(letters + [span for span in texts if span.start in after_or])
    texts = _text_mentions(sentence, question)
    closing = [span for span in letters if not sentence[span.stop :].strip(" *$.。")]
    return _in_order(texts + _outside(closing, texts)) if texts else letters


def _is_in_name(sentence: str, letter: slice, options: tuple[str, ...]) -> bool:
    """Without options, "It is vitamin C" may answer a question that asks which vitamin."""
    may_be_asked = not options and sentence[letter.stop :].strip(" *") in ("", ".")
    return not may_be_asked and bool(_LETTERED.search(sentence, max(0, letter.start - 12), letter.start))


def _in_order(spans: list[slice]) -> list[slice]:
    return sorted(spans, key=lambda span: span.start)


def _outside(spans: list[slice], others: list[slice]) -> list[slice]:
    return [
        span
        for span in spans
        if all(span.stop <= other.start or span.start >= other.stop for other in others)
    ]


def _with_text(sentence: str, span: slice, options: tuple[str, ...]) -> slice:
    """A letter together with its option's text, where that follows it."""
    option = text_of(read_letters(sentence[span]).upper(), options)
    gap = _BEFORE_TEXT.match(sentence, span.stop)
    if not option or not gap:
        return span
    stop = gap.end() + len(option)
    if sentence[gap.end() : stop].lower() != option.lower() or sentence[stop : stop + 1].isalnum():
        return span
    return slice(span.start, stop + bool(gap["bracket"] and sentence.startswith(")", stop)))


def _text_mentions(sentence: str, question: Question) -> list[slice]:
    options = options_of(question)
    if len(options) < 4 and {True, False} <= set(map(yes_no.meaning, options)):
        return yes_no.mentions(stem(question), sentence)
    texts = [slice(*found.span()) for found in _any_text(options).finditer(sentence)]
    if not any(map(numbers.recognise, options)):
        return texts
    # A number that is no option is an answer too, and a wrong one.
    others = [
        number
        for number in number_mentions(sentence)
        if not any(text.start <= number.start and number.stop <= text.stop for text in texts)
    ]
    return _in_order(_outside(texts, others) + others)


@lru_cache(maxsize=256)
def _any_text(options: tuple[str, ...]) -> re.Pattern[str]:
    """Any option's text as whole words, the longest first. A single letter would be taken for a label."""
    texts = [ARTICLE.sub("", option[:LONGEST_OPTION].rstrip(".")) for option in options]
    texts = [text for text in sorted(texts, key=len, reverse=True) if not re.fullmatch(r"[A-Za-z]?\s*", text)]
    either = "|".join(r"\s*".join(map(re.escape, text.split())) for text in texts) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?<!\d\.)(?:{either})(?:e?s)?(?![A-Za-z0-9]|\.\d)", re.IGNORECASE)
