"""Read the notation in two texts (numbers, operators, brackets, names, units) and say where it differs.

Every check takes texts that went through `canonicalize`, and `partial` where the prediction may hold more
than the reference. Repeats in the patterns are bounded, so that long texts stay linear.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeAlias

from rapidfuzz.distance import Postfix, Prefix

from stemreview.scorer.patterns import pattern
from stemreview.scorer.risks.marks import CURRENCIES, HAN_NUMERALS, NEGATIONS, RELATIONS, UNITS
from stemreview.scorer.risks.spelling import LIST_BREAK
from stemreview.scorer.stage import Doubt

Check: TypeAlias = Callable[[str, str, bool], Doubt | None]


def against(wanted: str, given: str) -> str:
    return f"{wanted or 'nothing'} against {given or 'nothing'}"


def differs(what: str, wanted: str, given: str) -> Doubt:
    return Doubt(f"{what} differs", against(wanted, given))


_JOINER = pattern(r"([\d%]) ?(?:([:/^])|[-~〜—]|--) ?(?=-?\d)")
_SPACED_SIGN = pattern(r"([=<>(*/] ?-) (?=\d)")
_LONG_SIGN = pattern(r"—(?<![^\s=(:]—)(?=\d)")
# Any separator will do in a date or a telephone number.
_DATE_OR_PHONE = pattern(
    r"(?<![\d.])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4}|\d{1,4}(?:(-)\d{3,4}){2,3})(?!\d)"
)
_THOUSANDS = pattern(r"[1-9](?<![\d.].)\d{0,2}(?:(?:,\d\d){0,4}(?:[ ,'_]\d{3}|, 0\d\d){1,9})(?!\d)")
_SPACED = pattern(r"(?<=\d) ?([.,]) ?(?=\d)|(?<![\w)])(-) (?=\d)")
_NUMBER = pattern(
    rf"""(?=[-.\d]) (?: (?<![A-Za-z0-9)\]%-]) - [{CURRENCIES}]? )?
         (?: \d+ | (?<![\w.)]) \.\d+ )
         (?: %? (?:[-.:/_]|\^-?|[eE]-?) \d+ )*
         (?: \ ?[%‰‱] )?""",
    re.VERBOSE,
)
_FIRST_TO_LAST_DIGIT = pattern(r"\d(?:.*\d)?", re.DOTALL)
# No pattern here looks further than this from a digit.
_NUMBER_REACH = 8
_PADDING = pattern(rf"[ {CURRENCIES}]|(?<![\d.:])0+(?=[\d.])")
_DECIMAL = pattern(r"(-?\d*\.\d+)(\D?)")
_NUMBER_MARKS = (
    ("[%‰‱]", "a percent sign"),
    (r"\^|e", "an exponent"),
    (r"(?<![\d%])-\d*", "a minus sign"),
    ("_", "a subscript"),
)


def numbers(text: str, *, grouped: bool = True, spaced: bool = False) -> list[str]:
    """Each number, range, ratio or time in its shortest spelling, with its sign and its percent sign.

    Two things can be read either way: `100,200` as one number (`grouped`), and `2. 5` or `- 8` (`spaced`).
    """
    digits = _FIRST_TO_LAST_DIGIT.search(text)
    if digits is None:
        return []
    text = text[max(0, digits.start() - _NUMBER_REACH) : digits.end() + _NUMBER_REACH]
    if spaced:
        text = _SPACED.sub(r"\1\2", text)
    text = _JOINER.sub(
        lambda found: found[1] + (found[2] or "-"), _LONG_SIGN.sub("-", _SPACED_SIGN.sub(r"\1", text))
    )
    text = _DATE_OR_PHONE.sub(lambda found: found[0].replace(found[1] or found[2] or found[3], ";"), text)
    if grouped:
        text = _THOUSANDS.sub(
            lambda found: "".join(filter(str.isdigit, found[0])), text.replace(LIST_BREAK, "")
        )
    return [
        number if number.isdigit() and number[0] != "0" else _shortest(number)
        for number in _NUMBER.findall(text)
    ]


def _shortest(number: str) -> str:
    number = _PADDING.sub("", number.lower())
    if decimal := _DECIMAL.fullmatch(number):
        number = decimal[1].rstrip("0").rstrip(".") + decimal[2]
    return re.sub(r"(?<!\d)(?=\.)|\A(?=-?[%‰‱]?\Z)", "0", number, count=1)


def _numbers_differ(reference: str, prediction: str, partial: bool) -> Doubt | None:
    differences = []
    for grouped, spaced in product((True, False), (False, True)):
        wanted, given = (numbers(text, grouped=grouped, spaced=spaced) for text in (reference, prediction))
        found = _difference(wanted, given, partial)
        if found is None:
            return None
        differences.append(found)
    return differs(_number_change(*differences[0]), *differences[0])


def _number_change(wanted: str, given: str) -> str:
    if re.sub(r"\D", "", wanted).strip("0") != re.sub(r"\D", "", given).strip("0"):
        return "a number"
    for mark, name in _NUMBER_MARKS:
        if re.findall(mark, wanted) != re.findall(mark, given):
            return name
    if wanted.isdigit() and given.isdigit():
        return "a decimal point"
    return "a decimal point" if re.fullmatch(r"[-\d%]*(?:\.[-\d%]*){1,2}", wanted + given) else "a separator"


_LETTER = r"(?<![A-Za-z'.-])[A-Za-z]"
_SMALL = r"(?<![A-Za-z'.-])[a-zα-ω]"
_NEXT_LETTER = r"(?![aAI] [a-z]{2})[A-Za-zα-ω](?![A-Za-z'])"
_NEXT_SMALL = r"(?!a[ -][A-Za-z]{2})[a-zα-ω](?![A-Za-z'])"
_MEASURE = r"(?i:[kdcmμn]?(?:g|m|l|mol)|[shjnwk]|iu|min|hr|day)(?![A-Za-z])"
# One alternative to a line: relations; >5; a+b; x-y; 2/x; )/2; -x and !x; n!; |x|; A-C; 6' and 18+; f'(x);
# mg/kg; 0.33...
# A hyphen or slash counts only beside a single letter or a bracket, since words are full of both.
_OPERATOR = pattern(
    rf"""(?=[!-~α-ω{RELATIONS}]) (?:
         ( [!<>=]= | [{RELATIONS}] | && | \|\| )
       | (?<![-=>]) ([<>]) (?=\ ?[-{CURRENCIES}]?\.?\d)
       | (?:[\d)\]α-ω]|{_LETTER}) \ ? ([+=<>%|]|\*\*?) (?=\ ?(?:[-(\d\\]|{_NEXT_LETTER})) (?<!\d%)
       | (?!(?<=\d)e-) {_SMALL} \ ? ([-/]) (?=\ ?(?:[(\d]|{_NEXT_SMALL}))
       | \d \ ? ([-/]) (?=\ ?{_NEXT_SMALL}|\()
       | \) ([-/]) (?=[(\d]|{_NEXT_SMALL})
       | (?<![\w)!-]) ([-!]) (?=[(√∞\\]|{_NEXT_SMALL})
       | (?:(?<![\w.,])\d{{1,3}}|(?<![\w'])[kmnx]) (!) (?![!?=])
       | (?<![\w|]) (\|) (?=-?\w{{1,9}}\|)
       | (?<![\w-]) [A-Z] (-) (?=[A-Z](?![\w-]))
       | \d ([°"+]|''?) (?!\w)
       | {_LETTER} ('+) (?=\()
       | (?<![A-Za-z]) {_MEASURE} \ ? (/) (?=\ ?{_MEASURE})
       | \.\d{{1,20}} (\.\.\.) )""",
    re.VERBOSE,
)
_EXPONENT = pattern(r"\^(?:(?<=[^\W\d]\^|\)\^)-?[\w(]|(?<=\d\^)-?[a-z(])")
_SUBSCRIPT = pattern(rf"_(?<={_LETTER}_)(?:\d|{_NEXT_SMALL})")


def _operators(text: str) -> list[str]:
    return [found[found.lastindex or 0].replace("''", '"') for found in _OPERATOR.finditer(text)]


_BRACKET = pattern(r"[()\[\]{}]")
_END = r"-?(?:\d[\d./]{0,20}|[a-z]|∞|inf)"
_INTERVAL = pattern(rf"[(\[{{] ?{_END} ?, ?\+?{_END} ?[)\]}}]")
_SUM = pattern(r"[-+*/^×÷]")
_WORDY = pattern(r"[A-Za-z]{4}|[^\0-\u2fff]")
_TERM_BEFORE = pattern(r"(?:[A-Za-z\d)}√-]|[\w)] ?[-*/^×÷] ?)\Z")
_TERM_AFTER = pattern(r"[A-Za-z\d({!^]| ?[*/^×÷] ?[\w(]")
_PRODUCT = pattern(r"(?:(?<=sqrt)|(?<=[√/])).(?:\d{1,9}[a-zπ]|[a-z]{2})[)}]")
_LONGEST_GROUP = 80


def _groupings(text: str) -> Iterator[str]:
    """Brackets that change the order of a calculation, and intervals that are open at one end only."""
    opened: list[int] = []
    for found in _BRACKET.finditer(text):
        if found[0] in "([{":
            opened.append(found.start())
        elif opened and found.end() - (start := opened.pop()) <= _LONGEST_GROUP:
            group = text[start : found.end()]
            if group[0] + group[-1] in ("[)", "(]") and _INTERVAL.fullmatch(group):
                yield group.replace(" ", "")
            elif _PRODUCT.match(text, start) or (
                _SUM.search(group) and not _WORDY.search(group) and _is_term(text, start, found.end())
            ):
                yield f"({group[1:-1].replace(' ', '').lower()})"


def _is_term(text: str, start: int, end: int) -> bool:
    if re.fullmatch(r"\d{4}-\d{2,4}", text[start + 1 : end - 1]):
        return False
    return bool(_TERM_BEFORE.search(text, max(0, start - 4), start) or _TERM_AFTER.match(text, end))


def _intervals(text: str) -> list[str]:
    return [interval.replace(" ", "") for interval in _INTERVAL.findall(text)]


_NAME = pattern(
    r"(?<![a-z])(?:[a-z]{1,12}\+\+|[a-z]--(?! ?\w)|[a-z][#♯♭]|"
    r"(?:[a-z]|ab|rh|na|cl|oh|cd\d|her2)[-+*](?![-+*a-z\d(]| (?-i:[A-Z\d(]|[a-z]\b)))",
    re.IGNORECASE,
)


def names(text: str) -> list[str]:
    """Names that end in a mark: languages, notes, grades, blood groups and ions."""
    return [name.upper() for name in _NAME.findall(text)]


_CURRENCY = pattern(f"[{CURRENCIES}]")
_UNIT = pattern(r"(?:\d ?|\A\s{0,9}(?=[A-Za-zμΩ]{2,4}\W{0,9}\Z))([A-Za-zμΩ]{1,4})(?![A-Za-z])")


def _unit_key(unit: str) -> str:
    """Kilo and litre are written in either case."""
    return unit.replace("K", "k").removesuffix("l").removesuffix("L")


def _units_differ(reference: str, prediction: str, partial: bool) -> Doubt | None:
    wanted, given = (
        [unit for unit in _UNIT.findall(text) if unit in UNITS] for text in (reference, prediction)
    )
    if len(wanted) != len(given):
        wanted, given = sorted(set(wanted) - set(given)), sorted(set(given) - set(wanted))
    for wanted_unit, given_unit in zip(wanted, given, strict=False):
        if (
            wanted_unit.lower() == given_unit.lower()
            and _unit_key(wanted_unit) != _unit_key(given_unit)
            and {wanted_unit, given_unit} != {"ml", "ML"}
        ):
            return differs("a unit's case", wanted_unit, given_unit)
    return None


_HAN_PAUSE = pattern(
    rf"[{HAN_NUMERALS}]?[十百千][、./:-][{HAN_NUMERALS}]|[{HAN_NUMERALS}][、./:-][十百千]"
    rf"|(?<!\w)[{NEGATIONS}] ?[,、。!.;] ?[可能要是會会行用對对需必好准有]"
)


def _pauses_differ(reference: str, prediction: str, partial: bool) -> Doubt | None:
    """A pause that keeps two Chinese numerals apart, or a "no" from the verb that it would negate."""
    if reference.isascii():
        return None
    for text, other_text in ((reference, prediction), (prediction, reference)):
        for paused in set(_HAN_PAUSE.findall(text)):
            joined = "".join(filter(str.isalnum, paused))
            if other_text.count(joined) > text.count(joined):
                return differs("a pause", *((paused, joined) if text is reference else (joined, paused)))
    return None


def _difference(wanted: list[str], given: list[str], partial: bool) -> tuple[str, str] | None:
    """The first tokens of the reference and the prediction that differ. Either may be empty."""
    if partial:
        given_set, wanted_set = set(given), set(wanted)
        lost = next((token for token in wanted if token not in given_set), None)
        if lost is None:
            return None
        others = [token for token in given if token not in wanted_set]
        return lost, min(others, key=lambda token: lost not in token and token not in lost, default="")
    if wanted == given:
        return None
    start = Prefix.similarity(wanted, given)
    wanted, given = wanted[start:], given[start:]
    end = Postfix.similarity(wanted, given)
    return " ".join(wanted[: len(wanted) - end][:3]), " ".join(given[: len(given) - end][:3])


def _comparing(what: str, marks: str, read: Callable[[str], list[str]], *, on_both: bool = False) -> Check:
    """A check that compares what `read` finds, which is nothing in a text with none of the `marks`."""
    marked = re.compile(f"[{re.escape(marks)}]").search

    def check(reference: str, prediction: str, partial: bool) -> Doubt | None:
        if not (marked(reference) or marked(prediction)):
            return None
        wanted, given = read(reference), read(prediction)
        difference = None if on_both and not (wanted and given) else _difference(wanted, given, partial)
        # Case tells `k-12` from `K-12` only as a hint of what is a formula, and is no difference in itself.
        if difference and _difference(read(reference.lower()), read(prediction.lower()), partial):
            return differs(what, *difference)
        return None

    return check


CHECKS: tuple[Check, ...] = (
    _comparing("an interval", ",", _intervals, on_both=True),
    _comparing("a bracket", "([{", lambda text: list(_groupings(text))),
    _comparing("a name", "-+*#♯♭", names),
    _comparing("an exponent", "^", _EXPONENT.findall),
    _comparing("a subscript", "_", _SUBSCRIPT.findall),
    _comparing("an operator", f"-+*/=<>%&|!.°'\"{RELATIONS}", _operators),
    _numbers_differ,
    _comparing("a currency", CURRENCIES, _CURRENCY.findall, on_both=True),
    _units_differ,
    _pauses_differ,
)
