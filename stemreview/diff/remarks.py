"""Say in words what highlighting cannot show: look-alikes, invisible characters and right-to-left changes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from stemreview.diff.display import fit, split_graphemes, visible

_MOST_REMARKS = 3
_MOST_CHANGES = 50
_READ = 200
_SHORT = 3
_LISTED_CELLS = 50

# What each key is mistaken for, beyond the variants that NFKC unifies.
_TWINS = {
    "-": "‐‑‒–—―−─ー一", "'": "‘’ʼ′`´", '"': "“”″", "·": "•・‧∙⋅", "/": "⁄∕", ":": "∶꞉", "~": "〜∼",
    "*": "∗", "°": "˚", "x": "х×χ", "a": "аɑ", "c": "сϲ", "d": "ԁ", "e": "е", "g": "ɡ", "h": "һ", "i": "іıİ",
    "j": "ј", "o": "оο", "p": "рρ", "s": "ѕ", "v": "ν", "y": "у", "A": "АΑ", "B": "ВΒ", "C": "С", "E": "ЕΕ",
    "H": "НΗ", "l": "IІΙ1|", "J": "Ј", "K": "КΚ", "M": "МΜ", "N": "Ν", "O": "ОΟ0〇○", "P": "РΡ", "S": "Ѕ",
    "T": "ТΤ", "X": "ХΧ", "Y": "Υ", "Z": "Ζ", "口": "ロ囗", "力": "カ", "二": "ニ", "工": "エ", "夕": "タ",
    "卜": "ト", "八": "ハ", "日": "曰", "へ": "ヘ", "ي": "ی", "ك": "ک",
}  # fmt: skip
_LOOKS = {ord(twin): plain for plain, twins in _TWINS.items() for twin in twins}
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Counted(NamedTuple):
    """One counted difference: both texts as they are shown, and the normalized characters of both."""

    reference: str
    prediction: str
    normal: str


def look(text: str) -> str:
    """Equal for texts that are easily taken for each other."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKS)


def remarks(differences: Sequence[Counted], texts: str) -> tuple[str, ...]:
    """A few lines, safe to display. `texts` is all the text in which the differences stand."""
    differences = [Counted(*(text[:_READ] for text in each)) for each in differences[:_MOST_CHANGES]]
    named = dict.fromkeys(chain.from_iterable(map(_named, differences)))
    listed = _changes_by_side(differences) if _RIGHT_TO_LEFT.search(texts) else ()
    return (*islice(named, _MOST_REMARKS), *listed)


def _named(counted: Counted) -> Iterator[str]:
    ours, theirs = (dict.fromkeys(split_graphemes(text)) for text in (counted.reference, counted.prediction))
    only = {
        "prediction": [each for each in theirs if each not in ours],
        "reference": [each for each in ours if each not in theirs],
    }
    short = max(len(ours), len(theirs)) <= _SHORT
    if short or look(counted.reference) == look(counted.prediction):
        twins = {look(each): each for each in only["reference"]}
        for given in list(only["prediction"]):
            if wanted := twins.pop(look(given), None):
                only["prediction"].remove(given)
                only["reference"].remove(wanted)
                yield _twins(wanted, given)
    for side, graphemes in only.items():
        for character in chain.from_iterable(_unseen(each, short) for each in graphemes):
            if character in counted.normal:
                yield f"the {side} has {_name(character)}"


def _twins(wanted: str, given: str) -> str:
    """The odder of the two gets its full name."""
    side, odd, plain = "prediction", given, wanted
    if (len(wanted), wanted != look(wanted)) > (len(given), given != look(given)):
        side, odd, plain = "reference", wanted, given
    return f"the {side} has {_name(odd)}, not {visible(plain, whitespace=True)} {_points(plain)}"


def _unseen(grapheme: str, short: bool) -> Iterator[str]:
    """The characters that draw nothing, and in a short difference the signs that pass for ASCII ones."""
    if grapheme in (" ", "\n"):
        return
    shown = visible(grapheme, whitespace=True)
    for character in grapheme:
        is_sign = unicodedata.category(character)[0] in "PS" and not character.isascii()
        if (character not in shown) or (short and is_sign and look(character).isascii()):
            yield character


def _name(grapheme: str) -> str:
    shown = visible(grapheme[:4], whitespace=True).rstrip("\n")
    name = unicodedata.name(grapheme[-1], "")
    return f"{'' if 'U+' in shown else shown} {_points(grapheme)} {name}".strip()


def _points(grapheme: str) -> str:
    return " ".join(f"U+{ord(each):04X}" for each in grapheme[:4])


def _changes_by_side(differences: Sequence[Counted]) -> Iterator[str]:
    """A terminal may reorder a right-to-left line, so each side's changes get a line of their own."""
    for side, texts in zip(("reference", "prediction"), zip(*differences, strict=True), strict=False):
        if any(texts):
            yield f"changed in the {side}: {fit(' | '.join(filter(None, texts)), _LISTED_CELLS).rstrip()}"
