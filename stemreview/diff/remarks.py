"""Say in words what highlighting cannot show: look-alikes, invisible characters and right-to-left changes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from stemreview.diff.display import fit, split_graphemes, visible

_MOST_REMARKS = 3
_MOST_CHANGES = 50
_LONGEST_DIFFERENCE = 200
_SHORT_DIFFERENCE = 3
_LISTED_CELLS = 50

# The characters that are mistaken for each key, apart from the variants that NFKC unifies.
_LOOKALIKES = {
    "-": "‐‑‒–—―−─ー一", "'": "‘’ʼ′`´", '"': "“”″", "·": "•・‧∙⋅", "/": "⁄∕", ":": "∶꞉", "~": "〜∼",
    "*": "∗", "°": "˚", "x": "х×χ", "a": "аɑ", "c": "сϲ", "d": "ԁ", "e": "е", "g": "ɡ", "h": "һ", "i": "іıİ",
    "j": "ј", "o": "оο", "p": "рρ", "s": "ѕ", "v": "ν", "y": "у", "A": "АΑ", "B": "ВΒ", "C": "С", "E": "ЕΕ",
    "H": "НΗ", "l": "IІΙ1|", "J": "Ј", "K": "КΚ", "M": "МΜ", "N": "Ν", "O": "ОΟ0〇○", "P": "РΡ", "S": "Ѕ",
    "T": "ТΤ", "X": "ХΧ", "Y": "Υ", "Z": "Ζ", "口": "ロ囗", "力": "カ", "二": "ニ", "工": "エ", "夕": "タ",
    "卜": "ト", "八": "ハ", "日": "曰", "へ": "ヘ", "ي": "ی", "ك": "ک",
}  # fmt: skip
_TO_PLAIN = {ord(variant): plain for plain, variants in _LOOKALIKES.items() for variant in variants}
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Difference(NamedTuple):
    """A difference that makes a row fail: the raw text of each side, and both sides' normalized text."""

    reference: str
    prediction: str
    normalized: str


def skeleton(text: str) -> str:
    """A form of the text that is the same for texts that look alike."""
    return unicodedata.normalize("NFKC", text).translate(_TO_PLAIN)


def remarks(differences: Iterable[Difference], texts: str) -> tuple[str, ...]:
    """A few lines, safe to display. `texts` is the whole reference and prediction, joined."""
    differences = [
        Difference(*(text[:_LONGEST_DIFFERENCE] for text in difference))
        for difference in islice(differences, _MOST_CHANGES)
    ]
    on_characters = dict.fromkeys(chain.from_iterable(map(_character_remarks, differences)))
    by_side = _changes_by_side(differences) if _RIGHT_TO_LEFT.search(texts) else ()
    return (*islice(on_characters, _MOST_REMARKS), *by_side)


def _character_remarks(difference: Difference) -> Iterator[str]:
    reference = dict.fromkeys(split_graphemes(difference.reference))
    prediction = dict.fromkeys(split_graphemes(difference.prediction))
    only_in = {
        "prediction": [grapheme for grapheme in prediction if grapheme not in reference],
        "reference": [grapheme for grapheme in reference if grapheme not in prediction],
    }
    short = max(len(reference), len(prediction)) <= _SHORT_DIFFERENCE
    if short or skeleton(difference.reference) == skeleton(difference.prediction):
        by_skeleton = {skeleton(grapheme): grapheme for grapheme in only_in["reference"]}
        for predicted in list(only_in["prediction"]):
            if expected := by_skeleton.pop(skeleton(predicted), None):
                only_in["prediction"].remove(predicted)
                only_in["reference"].remove(expected)
                yield _lookalike_remark(expected, predicted)
    for side, graphemes in only_in.items():
        for character in chain.from_iterable(_hard_to_see(grapheme, short) for grapheme in graphemes):
            if character in difference.normalized:
                yield f"the {side} has {_describe(character)}"


def _lookalike_remark(expected: str, predicted: str) -> str:
    """The less usual of the two graphemes gets its Unicode name."""
    side, unusual, usual = "prediction", predicted, expected
    if (len(expected), expected != skeleton(expected)) > (len(predicted), predicted != skeleton(predicted)):
        side, unusual, usual = "reference", expected, predicted
    return f"the {side} has {_describe(unusual)}, not {visible(usual, whitespace=True)} {_code_points(usual)}"


def _hard_to_see(grapheme: str, short: bool) -> Iterator[str]:
    """The invisible characters and, in a short difference, the signs that look like ASCII ones."""
    if grapheme in (" ", "\n"):
        return
    shown = visible(grapheme, whitespace=True)
    for character in grapheme:
        is_sign = unicodedata.category(character)[0] in "PS" and not character.isascii()
        if (character not in shown) or (short and is_sign and skeleton(character).isascii()):
            yield character


def _describe(grapheme: str) -> str:
    shown = visible(grapheme[:4], whitespace=True).rstrip("\n")
    name = unicodedata.name(grapheme[-1], "")
    return f"{'' if 'U+' in shown else shown} {_code_points(grapheme)} {name}".strip()


def _code_points(grapheme: str) -> str:
    return " ".join(f"U+{ord(character):04X}" for character in grapheme[:4])


def _changes_by_side(differences: Sequence[Difference]) -> Iterator[str]:
    """A terminal may reorder a right-to-left line, so each side's changes get a line of their own."""
    for side, texts in zip(("reference", "prediction"), zip(*differences, strict=True), strict=False):
        if any(texts):
            yield f"changed in the {side}: {fit(' | '.join(filter(None, texts)), _LISTED_CELLS).rstrip()}"
