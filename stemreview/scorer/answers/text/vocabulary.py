"""The closed classes of English and Chinese words that matching needs, and English word endings."""

from itertools import permutations

from stemreview.scorer.patterns import rewriter


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "Before", "outside" and the like are missing, since they change an answer.
LEADING_WORDS = _words(
    "a an in on at of to from by for with into during as about around approximately roughly circa nearly "
    "his her its their your our"
)
FUNCTION_WORDS = LEADING_WORDS | _words(
    "the and or but between through via upon onto within is are was were be been being am has have had do "
    "does did will would can could may might must shall should it he she they we you him them us me my "
    "this that these those there which who whom whose what when where why how because so if than then also "
    "such some any each both while very "
    "的 了 是 在 和 与 及 于 为 把 被 着 之 其 也 都 就 而 它 他 她 这 那"
)
# The nouns of "a kind of fish" and "an odd number of sides", which an answer may leave out.
EMPTY_NOUNS = _words("kind kinds type types sort form amount amounts number city town state")
NEGATIONS = _words("not no never cannot neither nor non without none 不 没 沒 非 未 无 無")
TITLES = _words(
    "mr mrs ms miss madame dr doctor prof professor sir dame lord lady president senator governor general "
    "captain justice judge king queen prince princess emperor pope saint st rev reverend mount mt"
)
# With one of these, a name is another name: Virginia is not West Virginia.
QUALIFIERS = _words(
    "north south east west northern southern eastern western central new old upper lower great little"
)
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
# A lone x is far more often a letter.
_ROMAN_NUMERALS = {"x" * (n // 10) + _ROMAN_UNITS[n % 10]: str(n) for n in range(1, 30) if n != 10}
_OPPOSITES = (
    "increase rise raise grow more higher greater larger high large maximum up above over"
    " / decrease fall reduce lower less fewer smaller low small minimum down below under",
    "before earlier early first / after later late last",
    "left / right",
    "north northern / south southern",
    "east eastern / west western",
    "inside inner internal / outside outer external",
    "positive / negative",
    "odd / even",
    "true / false",
    "yes / no",
    "win / lose",
    "same equal / different",
    "directly / inversely",
    "增 升 高 大 多 / 减 減 降 低 小 少",
)

# Applied in turn: a plural, British spellings, an inflection, and an ending that makes another word class.
_without_endings = rewriter([
    (r"(?<=..[^su])(?<!sis)s$", ""),
    (r"(?<=...)our(?=$|[aie])", "or"),
    (r"(?<=..[bt])re$", "er"),
    (r"(?<=...[iy])s(?=e$|ed$|ing$|ation$)", "z"),
    (r"[ao]e(?=[a-z]{3})", "e"),
    (r"(?<=..)([^sl])\1(?:ing|ed)$|(?<=...)(?:ing|ed|e)$", r"\1"),
    (r"y$", "i"),
    (r"(?<=....)(?:at(?:ion|or)?|ion|ical|ic|i?al|i?an|iv|it[iy]|li|ment|[ae]nc|[ae]nt|ur|a|i)$", ""),
])  # fmt: skip
_LONGEST_WORD = 40


def root_of(word: str) -> str:
    """What "cell" and "cells", or "aorta" and "aortic", have in common. It need not be a word."""
    if 3 < len(word) <= _LONGEST_WORD and word.isalpha():
        word = _without_endings(word)
    return _ROMAN_NUMERALS.get(word, word)


OPPOSITES = [
    (frozenset(map(root_of, one.split())), frozenset(map(root_of, other.split())))
    for pair in _OPPOSITES
    for one, other in permutations(pair.split("/"))
]
"""Pairs of sets of roots, in both orders."""
