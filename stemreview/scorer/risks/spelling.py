"""Even out the spellings that mean the same, and keep apart those that NFKC would merge."""

import re
import unicodedata

from stemreview.scorer.patterns import pattern
from stemreview.scorer.risks.marks import FRACTIONS, SUBSCRIPTS, SUPERSCRIPTS, VARIANTS

_VARIANT = pattern(f"[{''.join(VARIANTS)}]")
# Circled digits in a row are a list, which people also type as one run of digits.
_CIRCLED = pattern("[①-⑳](?=[①-⑳])")
LIST_BREAK = "\u2063"
_RAISED = pattern(f"[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+|[{FRACTIONS}]")
# Plain digits are the usual way to type an area, a volume or a chemical formula.
_FLAT = pattern(r"\^(?<=(?<![A-Za-z])m\^)(?=[23]\b)|\^(?<=(?:[cdkm]m|ft)\^)(?=[23]\b)")
_FORMULA = pattern(r"(?:[A-Z][a-z]?|\))\Z")
_WRAPPED = pattern(
    r"""([*_"'$](?<![A-Za-z0-9)*].)(?:(?<=\*)\*{1,2}|(?<=_)_)?)(?=[^\s*])(.{1,200}?)(?<!\s)\1(?![A-Za-z0-9])"""
)
_MARKUP = pattern(r"</?[a-z]{1,12}/?>|\\(?=[%$()\[\],])|^\s{0,8}[*>] (?=\D)")
# After words, a last exclamation mark ends a sentence and is no factorial.
_EXCLAIMED = pattern(r"([^\W\d]{2} ?\d{1,3})!\W{0,9}\Z")
_BRACED = pattern(r"(?<=[\^_])\{(-?\w{1,9})\}")


def canonicalize(text: str) -> str:
    """The text with width, quotes and markup evened out, and exponents and fractions spelled in ASCII."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub(_spell, _CIRCLED.sub(rf"\g<0>{LIST_BREAK}", text)))
        text = _VARIANT.sub(lambda found: VARIANTS[found[0]], text)
    text = _WRAPPED.sub(r"\2", _MARKUP.sub("", text))
    if "!" in text:
        text = _EXCLAIMED.sub(r"\1", text)
    return _FLAT.sub("", _BRACED.sub(r"\1", text)) if "^" in text or "_" in text else text


def _spell(found: re.Match[str]) -> str:
    if found[0] in FRACTIONS:
        return f" {found[0]}" if found.string[found.start() - 1 : found.start()].isdecimal() else found[0]
    gap = " " if found.string[found.end() : found.end() + 1].isdecimal() else ""
    if found[0][0] in SUPERSCRIPTS:
        return found[0] if found[0][-1] in "⁺⁻" else f"^{found[0]}{gap}"
    in_formula = _FORMULA.search(found.string, max(0, found.start() - 2), found.start())
    return found[0] if in_formula else f"_{found[0]}{gap}"
