"""Answers that choose among options: a letter in any dress, several letters, or an option's text."""

import unicodedata
from functools import lru_cache, partial
from string import ascii_uppercase

from stemreview.scorer.answers.choice import yes_no
from stemreview.scorer.answers.choice.choice_mentions import (
    LONGEST_OPTION,
    SPARE_OPENING,
    USUAL_LETTERS,
    are_yes_and_no,
    choice_mentions,
    stem,
)
from stemreview.scorer.answers.choice.letters import letter_mentions, read_label, read_letters
from stemreview.scorer.answers.choice.options import options_of
from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.prose import tight
from stemreview.scorer.answers.extraction.values import find_value
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.maths import formulas, numbers
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text import dates, short_text
from stemreview.scorer.judgement import Cause, Judgement, NoAnswer
from stemreview.scorer.row import Question

_TEXT_COMMAND = pattern(r"\\(?:text\w*|mathrm)\s*\{([^{}]*)\}")
# A space between digits matters: 1 1/2 is not 11/2.
_NOISE = pattern(r"""\\(?:left|right|[,; ()])|\*\*|[$`"“”]|(?<!\d)\s+|\s++(?!\d)""")
_OFFERS_ANOTHER = pattern(r"(?:\bor|或)[ (]*[A-Z]\b")
_SUPERSCRIPT = pattern("[²³¹⁰-⁹¼-¾]")
_BRACKETED = pattern(r"(?:\\text\w*\{|\$)*\([A-J]\)")
_ASKS_FOR_ORDER = pattern(r"(?i)\b(?:arrange|rearrange|reorder|sort|rank)\b|排序|排列")


def recognise(reference: str, question: Question) -> bool:
    return bool(_wanted(reference, question))


def may_be_word(reference: str, question: Question) -> bool:
    """Without options, ACE may be three letters or a word."""
    return len(reference) > 1 and reference.isalpha() and not options_of(question)


@lru_cache(maxsize=1024)
def _wanted(reference: str, question: Question) -> str:
    """The letters that a reference stands for, or nothing if it is no choice."""
    if len(reference) > LONGEST_OPTION:
        return ""
    options = options_of(question)
    letters = read_letters(reference) or ""
    is_offered = bool(letters) and set(letters.upper()) <= set(ascii_uppercase[: len(options)])
    if is_offered and len(letters) == 1 and letters.isupper():
        return letters
    if by_text := _letter_of_text(reference, options):
        return by_text
    in_order = list(letters) == sorted(letters)
    if is_offered:
        is_ordering = len(letters) == len(options) or _ASKS_FOR_ORDER.search(question.text)
        return letters.upper() if in_order or not is_ordering else ""
    if letters and not question.choices:
        # Without options, `e` is a number, BAD is a word and (A, B) is a pair.
        is_dressed = reference.strip() == f"({letters})"
        is_pair = len(letters) > 1 and reference.lstrip("$ ").startswith("(") and reference.count("(") == 1
        usual = set(letters.upper()) <= set(USUAL_LETTERS) or (is_dressed and len(letters) == 1)
        is_choice = usual and in_order and not is_pair and (letters.isupper() or is_dressed)
        return letters.upper() if is_choice else ""
    if options and numbers.recognise(reference):
        return _letter_of_value(reference, options, Matching(question, tolerance=0))
    return _letter_of_label(reference, options)


def _letter_of_label(reference: str, options: tuple[str, ...]) -> str:
    """The letter of a reference such as "(B) Danube". Without options, "B. B. King" has none."""
    letter, rest = read_label(_TEXT_COMMAND.sub(r"\1", reference)) or ("", "")
    if not letter or (_names_another(letter, rest) and _letter_of_text(rest, options) != letter):
        return ""
    if not options:
        return letter if _BRACKETED.match(reference) and "(" not in rest else ""
    by_text = _letter_of_text(rest, options)
    is_capital = letter in reference[:16]
    return letter if by_text == letter or (not by_text and is_capital and _option(options, letter)) else ""


def _key(option: str) -> str:
    option = (
        _TEXT_COMMAND.sub(r"\1", option[tight(option, 0, len(option))])
        .removeprefix("}")
        .removeprefix("\\ ")
        .strip()
    )
    # NFKC would turn 2³ into 23.
    option = option if _SUPERSCRIPT.search(option) else unicodedata.normalize("NFKC", option)
    return _NOISE.sub("", SPARE_OPENING.sub("", option).casefold()).removesuffix(".")


@lru_cache(maxsize=256)
def _keys(options: tuple[str, ...]) -> list[str]:
    return [_key(option[:LONGEST_OPTION]) for option in options]


def _letter_of_text(answer: str, options: tuple[str, ...]) -> str:
    if not options or len(answer) > LONGEST_OPTION:
        return ""
    # Options may differ only in their case, as the genotypes Aa and AA do.
    if answer.strip() and answer.strip() in options:
        return ascii_uppercase[options.index(answer.strip())]
    key = _key(answer)
    return ascii_uppercase[_keys(options).index(key)] if key and key in _keys(options) else ""


def sought(question: Question) -> Sought:
    def same(first: str, second: str) -> bool:
        letters = [_given(answer, Matching(question, quick=True)) for answer in (first, second)]
        return bool(letters[0]) and letters[0] == letters[1]

    return Sought("choice", partial(choice_mentions, question), same, stem(question), may_be_several=True)


def _given(answer: str, matching: Matching) -> str:
    """The letters that a short answer stands for, or nothing."""
    options = options_of(matching.question)
    letters = read_letters(answer) or ""
    is_offered = set(letters.upper()) <= set(ascii_uppercase[: len(options)] or ascii_uppercase)
    if len(letters) == 1 and letters.isupper() and is_offered:
        return letters
    if by_text := _letter_of_text(answer, options):
        return by_text
    if letters and (is_offered or len(letters) == 1):
        return letters.upper()
    if len(answer) > LONGEST_OPTION:
        return ""
    label = read_label(_TEXT_COMMAND.sub(r"\1", answer))
    if label and (_letter_of_text(label[1], options) == label[0] or not _names_another(*label)):
        return label[0]
    return _letter_of_value(answer, options, matching)


def _names_another(letter: str, rest: str) -> bool:
    others = letter_mentions(rest, ascii_uppercase.replace(letter, ""))
    return any(is_sure for _, is_sure in others) or bool(_OFFERS_ANOTHER.search(rest))


def _letter_of_value(answer: str, options: tuple[str, ...], matching: Matching) -> str:
    """The one option that has the answer's value in another spelling."""
    if are_yes_and_no(options):
        said = yes_no.read(answer, stem(matching.question))
        meanings = [yes_no.meaning(option) for option in options]
        return "" if said is None else ascii_uppercase[meanings.index(said)]
    plain = Matching(tolerance=matching.tolerance, quick=True)
    sure, doubtful = "", ""
    for letter, option in zip(ascii_uppercase, options, strict=False):
        kind = next((kind for kind in (dates, numbers) if kind.recognise(option)), None)
        if kind and (judgement := kind.judge(option, answer, plain)).passed:
            sure, doubtful = (sure, doubtful + letter) if judgement.doubt else (sure + letter, doubtful)
        elif answer.lower() in (f"{option.lower()}s", f"{option.lower()}es"):
            sure += letter
    return letters if len(letters := sure or doubtful) == 1 else ""


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    wanted = _wanted(reference, matching.question)
    options = options_of(matching.question)
    given = _given(answer, matching)
    if may_be_word(reference, matching.question) and not answer.isupper():
        as_word = short_text.judge(reference, answer, matching)
        if as_word.passed:
            return as_word
    if not given:
        found = find_value(answer, sought(matching.question))
        if isinstance(found, NoAnswer):
            return Judgement(False, found.reason, cause=Cause.NO_ANSWER)
        answer = answer[found]
        given = _given(answer, matching) or _listed(answer, matching)
    if not given:
        return _judge_as_text(reference, wanted, answer, matching)
    name = partial(_named, options)
    if _texts(options, given) == _texts(options, wanted):
        return Judgement(True, f"The answer is {name(wanted)}", _doubt(wanted, given, answer, matching))
    if set(given) < set(wanted):
        missing = "".join(letter for letter in wanted if letter not in given)
        return Judgement(False, f"The answer leaves out {name(missing)}", cause=Cause.TRUNCATED)
    if set(given) > set(wanted):
        surplus = "".join(letter for letter in given if letter not in wanted)
        return Judgement(False, f"The answer also chooses {name(surplus)}", cause=Cause.EXTRA_AFTER)
    return Judgement(False, f"The answer is {name(given)}, not {name(wanted)}", cause=Cause.UNRELATED)


def _listed(answer: str, matching: Matching) -> str:
    """The letters of several options that are given with their texts, or by them."""
    spans = choice_mentions(matching.question, answer[:LONGEST_OPTION])
    letters = [_given(answer[span], matching) for span in spans]
    return "".join(dict.fromkeys("".join(letters))) if len(letters) > 1 and all(letters) else ""


def _texts(options: tuple[str, ...], letters: str) -> set[str]:
    """Two options with the same text are one answer."""
    texts = dict(zip(ascii_uppercase, options if len(set(options)) > 1 else (), strict=False))
    return {texts.get(letter) or letter for letter in letters}


def _judge_as_text(reference: str, wanted: str, answer: str, matching: Matching) -> Judgement:
    """For an answer that names no option: it may still be the right one's formula in another form."""
    options = options_of(matching.question)
    option = _option(options, wanted)
    if not options and (label := read_label(reference)):
        option = label[1].lstrip("}\\ $")
    plain = matching._replace(question=Question())
    if option and not numbers.recognise(option):
        kind = formulas if formulas.recognise(option) else short_text
        rivals = (other for other in options if other and other != option and kind is short_text)
        judgement: Judgement = kind.judge(option, answer, plain)
        if judgement.passed and not any(kind.judge(other, answer, plain).passed for other in rivals):
            return judgement._replace(reason=f"{shown(answer)} is {_named(options, wanted)}")
    elif option and not options and (judgement := numbers.judge(option, answer, plain)).passed:
        return judgement._replace(reason=f"{shown(answer)} is {_named(options, wanted)}")
    return Judgement(False, f"{shown(answer)} is not {_named(options, wanted)}", cause=Cause.UNRELATED)


def _doubt(wanted: str, given: str, answer: str, matching: Matching) -> str | None:
    options = options_of(matching.question)
    if not options:
        return "The letters are in another order, and no options are known" if given != wanted else None
    if len(wanted) > 1 or read_letters(answer) or _letter_of_text(answer, options):
        return None
    if label := read_label(answer):
        other = _letter_of_text(label[1], options)
        disagrees = other not in ("", wanted)
        return f"The letter is {wanted}, but the text is that of {other}" if disagrees else None
    option = _option(options, wanted)
    if yes_no.recognise(option):
        return yes_no.judge(option, answer, matching).doubt
    if numbers.recognise(option):
        return numbers.judge(option, answer, matching._replace(quick=True)).doubt
    return None


def _option(options: tuple[str, ...], letter: str) -> str:
    return dict(zip(ascii_uppercase, options, strict=False)).get(letter, "")


def _named(options: tuple[str, ...], letters: str) -> str:
    if len(letters) > 1:
        return f"options {', '.join(sorted(letters))}"
    option = _option(options, letters)
    return f"option {letters}" + (f" ({shown(option)})" if option and option != letters else "")
