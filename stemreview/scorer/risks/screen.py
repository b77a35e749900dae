"""Pick out, from a batch of passing pairs, the few that are worth reading closely.

Plain whole numbers among words come through the stages unharmed, so a pair in which neither text holds
fragile notation is safe. One scan of the joined texts finds that notation.
"""

import operator
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, compress, count

from stemreview.scorer.patterns import pattern
from stemreview.scorer.risks import marks
from stemreview.scorer.risks.transcripts import may_join_words
from stemreview.scorer.sentences import is_spaced
from stemreview.scorer.stage import Stage

_SEPARATOR = "\0"
# The blocks that hold other forms of digits and ASCII marks: punctuation, super- and subscripts,
# number forms, operators, circled digits, squared units, and small and full-width forms.
_FORM_BLOCKS = (
    (0x21, 0x100),
    (0x2010, 0x2300),
    (0x2460, 0x2500),
    (0x3380, 0x33E0),
    (0xFE10, 0xFE70),
    (0xFF01, 0xFFE7),
)
_OTHER_DIGITS = "٠-٩۰-۹०-९০-৯๐-๙"
_HAN = r"[\u4e00-\u9fff]"


class Screen:
    """It remembers each text, since contestants share many. The rest of a batch never affects a pair."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._triggers = {stage.risk.trigger for stage in stages if stage.risk}
        if any(stage.for_speech for stage in stages):
            # Number words become notation that the raw texts do not show.
            self._triggers.add(operator.ne)
        self._joins_words = any(stage.for_words for stage in stages)
        self._is_spaced = cache(is_spaced)
        self._seen: set[str] = set()
        self._fragile: set[str] = set()
        self._simplest = cache(_simplest)

    def suspects(
        self,
        references: Sequence[str],
        predictions: Sequence[str],
        normal_references: Sequence[str],
        normal_predictions: Sequence[str],
        *,
        word_errors: Sequence[int] = (),
    ) -> list[int]:
        """The indexes of the passing pairs that may be risky. `word_errors`, if counted, saves time."""
        if not references:
            return []
        new = list({*references, *predictions} - self._seen)
        self._seen.update(new)
        self._fragile.update(map(new.__getitem__, _texts_matching(_fragile_notation(), _joined(new))))
        signs: list[Iterator[object]] = [
            map(self._fragile.__contains__, references),
            map(self._fragile.__contains__, predictions),
            map(operator.not_, map(str.strip, normal_references)),
            map(operator.ne, normal_references, normal_predictions),
            *(map(trigger, references, predictions) for trigger in self._triggers),
        ]
        worded = (word_errors or map(self._is_spaced, references)) if self._joins_words else ()
        joining = (at for at in compress(count(), worded) if may_join_words(references[at], predictions[at]))
        found = sorted(set(chain(joining, *(compress(count(), sign) for sign in signs))))
        simplest = self._simplest
        return [
            at
            for at in found
            if not _differ_in_case_alone(simplest(references[at]), simplest(predictions[at]))
        ]


def _joined(texts: Sequence[str]) -> str:
    """Each text after a separator, and one more separator at the end."""
    joined = _SEPARATOR.join(["", *texts, ""])
    if joined.count(_SEPARATOR) == len(texts) + 1:
        return joined
    return _joined([text.replace(_SEPARATOR, "\1") for text in texts])


def _texts_matching(notation: re.Pattern[str], joined: str) -> Iterator[int]:
    index, position = -1, 0
    while found := notation.search(joined, position):
        index += joined.count(_SEPARATOR, position, found.start() + 1)
        yield index
        position = joined.index(_SEPARATOR, found.start() + 1)


_UNIT_PLACE = pattern(r"(?:\d ?|\A\W*)[mMkKGTnNμpPcC][A-Za-zΩ]{0,3}(?![A-Za-z])")


def _differ_in_case_alone(reference: str, prediction: str) -> bool:
    """Whether two texts are equal, or differ only in letter case that names no other unit."""
    if reference == prediction:
        return True
    is_ascii = reference.isascii() and prediction.isascii()
    return (
        is_ascii
        and reference.lower() == prediction.lower()
        and _UNIT_PLACE.findall(reference) == _UNIT_PLACE.findall(prediction)
    )


# A pause between two words that are no numeral, negation or single letter is no part of any notation.
_WORD_HAN = rf"(?![{marks.HAN_NUMERALS}{marks.NEGATIONS}])[^\0-\u4dff\ua000-\U0010ffff]"
_HAN_PAUSE = pattern(rf"[ ,、。:;?](?<={_WORD_HAN}.)[ ,、。:;?]{{0,3}}(?={_WORD_HAN}|\Z)")
_LATIN_PAUSE = pattern(r"[,.:;?](?<=[A-Za-z]{2}.)(?= [A-Za-z]{2}|\Z)")
_CIRCLED_ITEM = pattern(rf" [①-⑨](?={_WORD_HAN})")


def _simplest(text: str) -> str:
    """The text with the commonest harmless differences evened out, which is quick to do."""
    text = " ".join(text.split())
    if not text.isascii():
        for wide, narrow in ("，,", "？?", "：:", "；;", "（(", "）)", "．.", '“"', '”"', "’'"):
            text = text.replace(wide, narrow)
        text = _HAN_PAUSE.sub(
            "", _CIRCLED_ITEM.sub(lambda item: unicodedata.normalize("NFKC", item[0]), text)
        )
    text = _LATIN_PAUSE.sub("", text)
    return text[:-1] if text.endswith((".", "。")) and text[-2:-1].isalnum() else text


@cache
def _fragile_notation() -> re.Pattern[str]:
    """The pattern starts with one class, which lets the engine skip all other characters at full speed."""
    digits = _forms("0123456789") + _OTHER_DIGITS
    dashes, stops, bangs, pauses = _forms("-—"), _forms("."), _forms("!"), _forms(",、。.;:!/-")
    always = _forms(f"+*/^=<>#_%‰‱|&[]{{}}°♯♭{marks.CURRENCIES}{marks.RELATIONS}") + re.escape(
        marks.SUPERSCRIPTS + marks.SUBSCRIPTS + marks.FRACTIONS
    )
    quotes, units = _forms("'\""), _forms("".join(unit[0] for unit in marks.UNITS)) + "μ㎀-㏟"
    letter = "A-Za-zＡ-Ｚａ-ｚ"
    unit = rf"[{units}][{letter}Ω]{{0,3}}"
    pause, numeral = rf"\ ?[{pauses}]\ ?", f"[{marks.HAN_NUMERALS}]"
    return re.compile(
        rf"""[\x00{digits}{dashes}{always}{stops}{bangs}{marks.NEGATIONS}十百千'’′＇(（]
        (?! {_HAN} (?<![{always}{dashes}{bangs}十百千].) )  # the commonest way out, tried first
        (?: (?<=\0) (?: [^\w\0]*+\0 | [^\w\0]{{0,9}} {unit} [^\w\0]{{0,9}}\0 )
          | (?<=[{digits}]) (?: [^\w\0]{{1,12}}[{digits}] | [{quotes}](?!\w) | [{bangs}]
                              | \s?{unit}(?![{letter}]) )
          | (?<=[{marks.NEGATIONS}]) (?<!\w.) {pause}
          | (?<=[十百千]) {pause}{numeral} | (?<={numeral}[{pauses}][十百千])
          | (?<=[{always}])
          | (?<=[{dashes}]) (?: (?<![{letter}]{{2}}.) | (?![{letter}]) )
          | (?<=[{stops}]) [{digits}]
          | (?<=[kmnx][{bangs}]) | (?<=[{bangs}]) (?<!\w.) [a-z(（]
          | (?<=['’′＇]) [(（]
          | (?<=[(（]) \ ?[a-z\d] \ ?[,，] )""",
        re.VERBOSE,
    )


def _forms(plain: str) -> str:
    """Every character whose canonical spelling is one of these, as the inside of a character class."""
    return re.escape(plain + "".join(form for form, canonical in _canonical_forms() if canonical in plain))


@cache
def _canonical_forms() -> list[tuple[str, str]]:
    forms = (chr(code) for block in _FORM_BLOCKS for code in range(*block))
    starts = ((form, unicodedata.normalize("NFKC", form)[0]) for form in forms)
    pairs = [(form, marks.VARIANTS.get(start, start)) for form, start in starts]
    return [(form, canonical) for form, canonical in (*pairs, *marks.VARIANTS.items()) if form != canonical]
