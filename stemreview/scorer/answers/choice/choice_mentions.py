"""Where a sentence mentions an option, by its letter or by its text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_uppercase

from stemreview.scorer.answers.choice import yes_no
from stemreview.scorer.answers.choice.letters import letter_mentions, read_letters
from stemreview.scorer.answers.choice.options import options_of
from stemreview.scorer.answers.extraction.number_mentions import number_mentions
from stemreview.scorer.answers.maths import numbers
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.row import Question

USUAL_LETTERS = "ABCDEFGHIJ"
"""What counts as a letter when the options are unknown."""
LONGEST_OPTION = 1000
_BEFORE_TEXT = pattern(r"[*$]*[.:)．：、]?[ *$]*(?P<bracket>\()?")
_TEXT_BEFORE_OR = pattern(r"(?:[.:)]|(?<=\)))(?: [\w.]+){1,4}?(?=,? or \(?[A-Z][.:)])")
SPARE_OPENING = pattern(r"(?i)^(?:the|an?|(?:it|they) (?:would|will)) ")


def stem(question: Question) -> str:
    """The question without its options, whose words would otherwise count as given."""
    options = options_of(question)
    at = question.text.rfind(options[0]) if options and not question.choices else -1
    return question.text[:at] if at > 0 else question.text


def choice_mentions(question: Question, sentence: str) -> list[slice]:
    """A letter in brackets is surer than an option's text, and that is surer than a bare capital."""
    options = options_of(question)
    known = ascii_uppercase[: len(options)] or USUAL_LETTERS
    letters = [
        (_with_text(sentence, span, options), is_sure) for span, is_sure in letter_mentions(sentence, known)
    ]
    if any(is_sure or span.start < 4 or span.stop - span.start > 2 for span, is_sure in letters):
        return _with_alternatives(sentence, [span for span, _ in letters], question)
    texts = list(_text_mentions(sentence, question))
    bare = [span for span, _ in letters if not any(text.start <= span.start < text.stop for text in texts)]
    closing = [span for span in bare if not sentence[span.stop :].strip(" *$.。")]
    return sorted(texts + closing if texts else bare, key=lambda span: span.start)


def _with_alternatives(sentence: str, letters: list[slice], question: Question) -> list[slice]:
    """The letters, and any option that "or" offers by its text, as in "B or Tin"."""
    if " or " not in sentence:
        return letters
    texts = [
        span
        for span in _text_mentions(sentence, question)
        if any(sentence[letter.stop : span.start] == " or " for letter in letters)
    ]
    return sorted(letters + texts, key=lambda span: span.start)


def _with_text(sentence: str, span: slice, options: tuple[str, ...]) -> slice:
    """A letter together with its option's text, where that follows it."""
    letters = read_letters(sentence[span]) or ""
    option = options[ord(letters.upper()) - ord("A")] if len(letters) == 1 and options else ""
    if not options and (unknown := _TEXT_BEFORE_OR.match(sentence, span.stop)):
        return slice(span.start, unknown.end())
    gap = _BEFORE_TEXT.match(sentence, span.stop)
    if not option or gap is None or sentence[gap.end() : gap.end() + len(option)].lower() != option.lower():
        return span
    stop = gap.end() + len(option)
    if sentence[stop : stop + 1].isalnum() or "*" in gap[0]:
        return span
    return slice(span.start, stop + bool(gap["bracket"] and sentence.startswith(")", stop)))


def _text_mentions(sentence: str, question: Question) -> Iterator[slice]:
    options = options_of(question)
    if not options:
        return
    if are_yes_and_no(options):
        yield from yes_no.mentions(stem(question), sentence)
        return
    spans = [slice(*found.span()) for found in _text_pattern(options).finditer(sentence)]
    if any(numbers.recognise(option) for option in options):
        # A number that is no option is an answer too, and a wrong one.
        for number in number_mentions(sentence):
            if not any(span.start <= number.start and number.stop <= span.stop for span in spans):
                spans = [span for span in spans if span.stop <= number.start or span.start >= number.stop]
                spans.append(number)
    yield from sorted(spans, key=lambda span: span.start)


@lru_cache(maxsize=256)
def are_yes_and_no(options: tuple[str, ...]) -> bool:
    return {True, False} <= set(map(yes_no.meaning, options)) and len(options) < 4


@lru_cache(maxsize=256)
def _text_pattern(options: tuple[str, ...]) -> re.Pattern[str]:
    """Any option's text as whole words, the longest first."""
    texts = {option[:LONGEST_OPTION].rstrip(".") for option in options}
    texts = {text for text in texts if len(text) > 1 or (text and not (text.isascii() and text.isalpha()))}
    words = [SPARE_OPENING.sub("", text).split() for text in sorted(texts, key=lambda t: (-len(t), t))]
    either = "|".join(r"\s*".join(map(re.escape, option)) for option in words if option) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?<!\d\.)(?:{either})(?:e?s)?(?![A-Za-z0-9]|\.\d)", re.IGNORECASE)
