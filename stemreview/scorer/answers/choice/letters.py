"""The letters of options, as an answer gives them alone and as prose mentions them."""

import unicodedata
from collections.abc import Iterator

from stemreview.scorer.answers.patterns import pattern

_DRESS = pattern(
    r"""(?xi) \\(?:boxed|text\w*|math\w+|bf|rm|q?quad|left|right|[,; ])
    | \b(?:options?|choices?|letters?|both|and)\b | 选项 | [项和与及]
    | [\s*`$"'“”‘’()\[\]{}<>【】「」\\.。:,、;&] | \b_+ | _+\b"""
)
_LABELLED = pattern(
    r"""(?x) (?:[\s*$]|\\(?:text|math)\w*\{|(?i:option|choice)[ ]|选项)*+
    (?: [(（\[] ([A-Za-z]) [)）\]] | ([a-z]) \)
      | ([A-Z]) [*}]*+ (?: [.:)](?![A-Za-z]\.) | [．：、）] | [ ][-–—][ ](?=\w\w) | (?=[ ]\() ) )"""
)
_MENTION = pattern(
    r"""(?x) (?P<named> (?:\b(?i:option|choice|letter)s?|选项|選項)[ *:$]{0,4} )?
    (?: [(（\[【] (?<![A-Za-z0-9\\]\() (?P<bracketed>[A-Za-zＡ-Ｚ]) [)）\]】]
      | (?<![A-Za-z0-9\\∠△⊙°_^'’-]) (?P<bare> [A-ZＡ-Ｚ]{1,8} | (?(named)[b-z]|^[a-z](?=[.,)]|$)) )
        (?![A-Za-z0-9_^'’+]|-\w|\.[A-Za-z]\.) )"""
)
# These follow the letter A or I, and never the article or the pronoun.
_AFTER_LETTER = pattern(
    r"""(?x) [ ]+(?:is|and|or|because|since|as|seems|appears|fits|matches|has[ ]to|but)\b
    | [*$] | [ ]*(?:[^\sA-Za-z\d"“$*]|$)"""
)
_NAMES_A_THING = pattern(
    r"(?i:\b(?:points?|angles?|vert(?:ex|ices)|sides?|lines?|segment|triangle|square|circle|set|matrix|figure|arc"
    r"|part|step)|\\angle|\\triangle|[=+×∠]|\d°?|点|角|形|线段?)[ $]*$"
)
_IS_OPERAND = pattern(r"[ $]*(?:[=+×<>⊥∥]|点)")


def read_letters(answer: str) -> str | None:
    """The letters, in order and in their own case, of an answer such as "**(b)**" or "A, C and D"."""
    if len(answer) > 200:
        return None
    pieces = _DRESS.sub(" ", unicodedata.normalize("NFKC", answer)).split()
    letters = "".join(pieces)
    if not (letters.isascii() and letters.isalpha()) or len(set(letters)) < len(letters):
        return None
    return letters if len(letters) == len(pieces) or (len(pieces) == 1 and letters.isupper()) else None


def read_label(answer: str) -> tuple[str, str] | None:
    """The letter and the rest of an answer such as "B. Danube"."""
    found = _LABELLED.match(answer)
    return (found[found.lastindex or 0].upper(), answer[found.end() :]) if found else None


def letter_mentions(sentence: str, known: str) -> Iterator[tuple[slice, bool]]:
    """Each of the `known` letters that stands for an option, and whether its dress makes that sure."""
    for found in _MENTION.finditer(sentence):
        letters = unicodedata.normalize("NFKC", found["bracketed"] or found["bare"]).upper()
        if not set(letters) <= set(known) or len(set(letters)) < len(letters):
            continue
        start, stop = found.end("named") if found["named"] else found.start(), found.end()
        opens_line = sentence[start - 1 : start] == "\n" and sentence[stop : stop + 1] in (".", ")", ":")
        if found["named"] or found["bracketed"] or opens_line:
            yield slice(start, stop), True
        elif _is_letter(sentence, start, stop, letters):
            yield slice(start, stop), False


def _is_letter(sentence: str, start: int, stop: int, letters: str) -> bool:
    before = sentence[max(0, start - 14) : start]
    if _NAMES_A_THING.search(before) or _IS_OPERAND.match(sentence, stop):
        return False
    if len(letters) > 1:
        # In the middle of a sentence, AB is more often a line and BAD a word.
        return not sentence[stop:].strip(" *$.。)") and (list(letters) == sorted(letters) or start < 3)
    is_word = letters == "I" or (letters == "A" and not before.rstrip(" *(")[-1:].isalnum())
    return not is_word or bool(_AFTER_LETTER.match(sentence, stop))
