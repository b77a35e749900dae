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

from stemreview.scorer.bulk import batched
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.risks import marks

_JOINT = "\0"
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
_STAGE_SIGNS = {
    "accents": r"[\xc0-\u052f\u1e00-\u1fff]",
    "articles": r"[Aa](?<![A-Za-z].)(?![\w'-])(?:(?!\ [a-z])|(?<=\w\ A)|(?=\ (?:and|or|is|was|m|few|lit)))",
    "last-number": r"\d",
    "basic-only": r"[^\0-\x7f\u4e00-\u9fff\s，。、；：？！「」『』（）《》．]",
}


def suspects(pipeline: Pipeline, references: Sequence[str], predictions: Sequence[str]) -> list[int]:
    """The indexes of the pairs that may be risky. The rest of the batch never affects a pair."""
    stages = pipeline.stages
    signs = [sign for name, sign in _STAGE_SIGNS.items() if name in stages]
    drops_capitals = "basic-only" in stages and "lower" not in stages[: stages.index("basic-only")]
    patterns = [_fragile(), *map(re.compile, [*signs, "[A-Z]"] if drops_capitals else signs)]
    found = set(_by_normal_text(pipeline, references, predictions))
    texts = list(dict.fromkeys(chain(references, predictions)))
    joined = _joined(texts)
    fragile = {texts[index] for pattern in patterns for index in _holding(pattern, joined)}
    for side in (references, predictions):
        found.update(compress(count(), map(fragile.__contains__, side)))
    plain = cache(_plainest)
    return [each for each in sorted(found) if not _alike(plain(references[each]), plain(predictions[each]))]


def _joined(texts: Sequence[str]) -> str:
    """Each text after a joint, and one more joint at the end."""
    joined = _JOINT.join(["", *texts, ""])
    if joined.count(_JOINT) == len(texts) + 1:
        return joined
    return _joined([text.replace(_JOINT, "\1") for text in texts])


def _holding(pattern: re.Pattern[str], joined: str) -> Iterator[int]:
    index, position = -1, 0
    while found := pattern.search(joined, position):
        index += joined.count(_JOINT, position, found.start() + 1)
        yield index
        position = joined.index(_JOINT, found.start() + 1)


def _by_normal_text(
    pipeline: Pipeline, references: Sequence[str], predictions: Sequence[str]
) -> Iterator[int]:
    """Pairs that no sign in the raw text gives away: emptied, merged, or passed by a loose rule."""
    custom = any(each.name in pipeline.stages for each in pipeline.custom)
    stages = tuple(stage for stage in pipeline.running if stage.name != "simplified")
    merges = len(stages) < len(pipeline.running)
    if not (custom or merges or pipeline.match != "exact" or {"articles", "boxed"} & set(pipeline.stages)):
        return
    ours = batched(tuple(stage for stage in stages if stage.acts_on("reference")))(list(references))
    yield from compress(count(), map(operator.not_, map(str.strip, ours)))
    if custom:
        yield from compress(count(), map(loses_digits, references, ours))
    if merges or pipeline.match != "exact":
        theirs = batched(tuple(stage for stage in stages if stage.acts_on("prediction")))(list(predictions))
        yield from compress(count(), map(operator.ne, ours, theirs))


_DIGIT = re.compile(r"\d")


def loses_digits(before: str, after: str) -> bool:
    return bool(_DIGIT.search(before)) and not _DIGIT.search(after)


_UNIT_PLACE = re.compile(r"(?:\d ?|\A\W*)[mMkKGTnNμpPcC][A-Za-zΩ]{0,3}(?![A-Za-z])")


def _alike(ours: str, theirs: str) -> bool:
    """Whether two texts at their plainest differ in no more than harmless case."""
    if ours == theirs:
        return True
    is_ascii = ours.isascii() and theirs.isascii()
    return (
        is_ascii
        and ours.lower() == theirs.lower()
        and _UNIT_PLACE.findall(ours) == _UNIT_PLACE.findall(theirs)
    )


# A pause between two words that are no numeral, negation or single letter is no part of any notation.
_WORD_HAN = rf"(?![{marks.HAN_NUMERALS}{marks.NEGATIONS}])[^\0-\u4dff\ua000-\U0010ffff]"
_HAN_PAUSE = re.compile(rf"[ ,、。:;?](?<={_WORD_HAN}.)[ ,、。:;?]{{0,3}}(?={_WORD_HAN}|\Z)")
_LATIN_PAUSE = re.compile(r"[,.:;?](?<=[A-Za-z]{2}.)(?= [A-Za-z]{2}|\Z)")
_CIRCLED_ITEM = re.compile(rf" [①-⑨](?={_WORD_HAN})")


def _plainest(text: str) -> str:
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
def _fragile() -> re.Pattern[str]:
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
    """Every character that softens to one of these, as the inside of a class."""
    return re.escape(plain + "".join(form for form, soft in _soft_forms() if soft in plain))


@cache
def _soft_forms() -> list[tuple[str, str]]:
    forms = (chr(code) for block in _FORM_BLOCKS for code in range(*block))
    starts = ((form, unicodedata.normalize("NFKC", form)[0]) for form in forms)
    pairs = [(form, marks.VARIANTS.get(start, start)) for form, start in starts]
    return [(form, soft) for form, soft in (*pairs, *marks.VARIANTS.items()) if form != soft]
