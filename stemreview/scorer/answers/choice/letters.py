"""The letters of options, as an answer gives them alone and as prose mentions them."""

import unicodedata
from collections.abc import Iterator

from stemreview.scorer.patterns import pattern

_AROUND_LETTERS = pattern(
    r"""(?xi) \\(?:boxed|text\w*|math\w+|bf|rm|q?quad|left|right|[,; ])
    | \b(?:options?|choices?|letters?|both|and)\b | 选项 | [项和与及]
    | [\s*`$"'“”‘’()\[\]{}<>【】「」\\.。:,、;&] | \b_+ | _+\b"""
)
_AFTER_LABEL = r"[.:)](?![A-Za-z]\.)|[．：、）]| [-–—] (?=\w\w)|(?= \()"
_LABEL = pattern(
    r"(?:[\s*$]|\\(?:text|math)\w*\{|(?i:option|choice) |选项)*+"
    rf"(?:[(（\[]([A-Za-z])[)）\]]|([a-z])\)|([A-Z])[*}}]*+(?:{_AFTER_LABEL}))"
)
_NAMED = r"(?:\b(?i:option|choice|letter)s?|选项|選項)[ *:$]{0,4}|\n(?=[A-Z][.):])"
_BRACKETED = r"[(（\[【](?<![A-Za-z0-9\\]\()(?P<bracketed>[A-Za-zＡ-Ｚ])[)）\]】]"
_IN_WORD = r"A-Za-zÀ-ɏ\u0300-\u036f0-9_^'’"
# A small letter counts only after "option", or where it opens the text.
_BARE = (
    rf"(?<![{_IN_WORD}\\∠△⊙°-])(?P<bare>[A-ZＡ-Ｚ]{{1,8}}|(?(named)[b-z]|^[a-z](?=[.,)]|$)))"
    rf"(?![{_IN_WORD}+]|-\w|\.[A-Za-z]\.)"
)
_MENTION = pattern(rf"(?P<named>{_NAMED})?(?:{_BRACKETED}|{_BARE})")
# These follow the letter A or I, and never the article or the pronoun.
_AFTER_LETTER = pattern(
    r""" +(?:is|and|or|because|since|as|seems|appears|fits|matches|but)\b|[*$]| *(?:[^\sA-Za-z\d"“$*]|$)"""
)
_NAMES_A_THING = pattern(
    r"(?i:\b(?:points?|angles?|vert(?:ex|ices)|sides?|lines?|segment|triangle|square|circle|set"
    r"|matrix|figure|arc|part|step)|\\angle|\\triangle|[=+×∠]|\d°?|点|角|形|线段?)[ $]*$"
)
_IS_OPERAND = pattern(r"[ $]*(?:[=+×<>⊥∥]|点)")


def read_letters(answer: str) -> str:
    """The letters, in order and in their own case, of an answer such as "**(b)**" or "A, C and D"."""
    if len(answer) > 200:
        return ""
    pieces = _AROUND_LETTERS.sub(" ", unicodedata.normalize("NFKC", answer)).split()
    letters = "".join(pieces)
    if not (letters.isascii() and letters.isalpha()) or len(set(letters)) < len(letters):
        return ""
    return letters if len(letters) == len(pieces) or (len(pieces) == 1 and letters.isupper()) else ""


def read_label(answer: str) -> tuple[str, str] | None:
    """The letter and the rest of an answer such as "B. Danube"."""
    found = _LABEL.match(answer)
    return (found[found.lastindex or 0].upper(), answer[found.end() :]) if found else None


def letter_mentions(sentence: str, known: str) -> Iterator[tuple[slice, bool]]:
    """Each `known` letter that stands for an option, and whether its wording makes that sure."""
    for found in _MENTION.finditer(sentence):
        letters = unicodedata.normalize("NFKC", found["bracketed"] or found["bare"]).upper()
        if not set(letters) <= set(known) or len(set(letters)) < len(letters):
            continue
        start, stop = found.end("named") if found["named"] else found.start(), found.end()
        is_sure = bool(found["named"] or found["bracketed"])
        if is_sure or _is_letter(sentence, start, stop, letters):
            yield slice(start, stop), is_sure


def _is_letter(sentence: str, start: int, stop: int, letters: str) -> bool:
    before = sentence[max(0, start - 14) : start]
    if _NAMES_A_THING.search(before) or _IS_OPERAND.match(sentence, stop):
        return False
    if len(letters) > 1:
        # In the middle of a sentence, AB is more often a line and BAD a word.
        return not sentence[stop:].strip(" *$.。)") and (list(letters) == sorted(letters) or start < 3)
    is_word = letters == "I" or (letters == "A" and not before.rstrip(" *(")[-1:].isalnum())
    return not is_word or bool(_AFTER_LETTER.match(sentence, stop))
