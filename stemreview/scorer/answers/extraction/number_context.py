"""The number of a response, with what stands around it and changes its meaning."""

from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.values import find_value
from stemreview.scorer.answers.maths import numbers, quantities
from stemreview.scorer.answers.text.dates import BEFORE_ERA
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

_TUPLE = pattern(r"[(\[] ?-?[\d./]+(?:, ?-?[\d./]+)+ ?[)\]]")
_WORDS = pattern(r"(?: [a-z]+\b){1,3}")
_PLURAL = pattern(r"(?!(?:remain|seem|work|fit|sound|look|equal|make|give|mean)s)[a-z]{2,}[^isu]s")
_REACH = 60


def find_number(text: str, sought: Sought, references: list[str]) -> slice | NoAnswer:
    """The references tell only whether a share is wanted, or a count of named things such as "5 apples"."""
    found = find_value(text, sought)
    if isinstance(found, NoAnswer):
        return found
    for around in _TUPLE.finditer(text, max(0, found.start - _REACH), found.stop + _REACH):
        if around.start() < found.start < around.end() and "," not in text[found]:
            return slice(*around.span())
    if era := BEFORE_ERA.match(text, found.stop):
        return slice(found.start, era.end())
    if (share := numbers.OUT_OF.match(text, found.start)) and all(map(numbers.is_share, references)):
        return slice(*share.span())
    return _with_label(text, found) if any(map(numbers.has_label, references)) else found


def _with_label(text: str, number: slice) -> slice:
    """Only words with a plural among them say what is counted: "5 red pears", but not "5 left"."""
    following = _WORDS.match(text, number.stop, number.stop + _REACH)
    words: list[str] = []
    for word in following[0].split() if following else ():
        if word in FUNCTION_WORDS and word != "of":
            break
        words.append(word)
    labelled = slice(number.start, number.stop + sum(len(word) + 1 for word in words))
    quantity = quantities.read(text[labelled]) if any(map(_PLURAL.fullmatch, words)) else None
    return labelled if quantity and quantity.label else number
