"""Answers that choose among options: a letter in any formatting, several letters, or an option's text."""

import unicodedata
from functools import lru_cache, partial
from string import ascii_uppercase

from stemreview.scorer.answers.choice import yes_no
from stemreview.scorer.answers.choice.choice_mentions import ARTICLE, choice_mentions, stem
from stemreview.scorer.answers.choice.letters import letter_mentions, read_label, read_letters
from stemreview.scorer.answers.choice.options import LONGEST_OPTION, letters_of, options_of, text_of
from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.prose import tight
from stemreview.scorer.answers.extraction.values import find_value
from stemreview.scorer.answers.matching import Matching, doubted, shown
from stemreview.scorer.answers.maths import formulas, numbers
from stemreview.scorer.answers.text import dates, short_text
from stemreview.scorer.judgement import Cause, Judgement, NoAnswer
from stemreview.scorer.patterns import pattern
from stemreview.scorer.row import Question

_TEXT_COMMAND = pattern(r"\\(?:text\w*|mathrm)\s*\{([^{}]*)\}")
# A space between digits matters: 1 1/2 is not 11/2.
_FORMATTING = pattern(r"""\\(?:left|right|[,; ()])|\*\*|[$`"“”]|(?<!\d)\s+|\s++(?!\d)""")
_ANOTHER_LABEL = pattern(r"(?:\bor |或|\n)\(?[A-Z]\b")
_BRACKETED = pattern(r"(?:\\text\w*\{|\$)*\([A-J]\)[^(]*")
_ASKS_FOR_ORDER = pattern(r"(?i)\b(?:arrange|rearrange|reorder|sort|rank)\b|排序|排列")


def recognise(reference: str, question: Question) -> bool:
    return bool(_wanted(reference, question))


def may_be_word(reference: str, question: Question) -> bool:
    """Without options, ACE may be three letters or a word."""
    return len(reference) > 1 and reference.isalpha() and not options_of(question)


def sought(question: Question) -> Sought:
    def same(first: str, second: str) -> bool:
        return _given(first, options_of(question)) == _given(second, options_of(question)) != ""

    return Sought("choice", partial(choice_mentions, question), same, stem(question), is_choice=True)


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    question = matching.question
    if may_be_word(reference, question) and not answer.isupper():
        as_word = short_text.judge(reference, answer, matching)
        if as_word.passed:
            return as_word
    options, wanted = options_of(question), _wanted(reference, question)
    if not (given := _given(answer, options)):
        found = find_value(answer, sought(question))
        if isinstance(found, NoAnswer):
            return Judgement(False, found.reason, cause=Cause.NO_ANSWER)
        answer = answer[found]
        given = _given(answer, options) or _listed(answer, question)
    if not given:
        return _judge_by_value(reference, answer, matching)
    name = partial(_named, options)
    # Two options with the same text are one answer.
    is_twin = len(set(options)) > 1 and text_of(given, options) == text_of(wanted, options) != ""
    if set(given) == set(wanted) or is_twin:
        doubt = _doubt(wanted, given, answer, options)
        return Judgement(True, f"The answer is {name(wanted)}", doubt and doubted(doubt, reference, answer))
    if set(given) < set(wanted):
        missing = "".join(set(wanted) - set(given))
        return Judgement(False, f"The answer leaves out {name(missing)}", cause=Cause.TRUNCATED)
    if set(given) > set(wanted):
        surplus = "".join(set(given) - set(wanted))
        return Judgement(False, f"The answer also chooses {name(surplus)}", cause=Cause.EXTRA_AFTER)
    return Judgement(False, f"The answer is {name(given)}, not {name(wanted)}", cause=Cause.UNRELATED)


@lru_cache(maxsize=1024)
def _wanted(reference: str, question: Question) -> str:
    """The letters that a reference stands for, or nothing if it is no choice."""
    options, letters = options_of(question), read_letters(reference)
    in_order = list(letters) == sorted(letters)
    if not options:
        if _BRACKETED.fullmatch(reference):
            return _given(reference, options)
        # `e` is a number, BAD is a word and (A, B) is a pair.
        is_pair = reference.lstrip("$ ").startswith("(") and reference.count("(") < len(letters)
        is_choice = set(letters) <= set(letters_of(options)) or reference == f"({letters[:1]})"
        return letters.upper() if is_choice and in_order and not is_pair else ""
    if _letter_of_text(reference, options):
        return _given(reference, options)
    if not in_order and (len(letters) == len(options) or _ASKS_FOR_ORDER.search(question.text)):
        return ""
    if numbers.recognise(reference):
        equal = _options_equal_to(reference, Matching(question, tolerance=0, quick=True))
        return equal if len(equal) == 1 else ""
    given, label = _given(reference, options), read_label(reference)
    # "(a) 12" answers the first part of a question, unless 12 is the text of option A.
    is_part = label and given not in reference[:16] and _letter_of_text(label[1], options) != given
    is_offered = set(given) <= set(letters_of(options if question.choices else ()))
    return given if is_offered and not is_part else ""


def _given(answer: str, options: tuple[str, ...]) -> str:
    """The letters that a short answer gives, alone, as a label, or by an option's text."""
    if len(answer) > LONGEST_OPTION:
        return ""
    letters = read_letters(answer)
    is_offered = not options or set(letters.upper()) <= set(letters_of(options))
    if len(letters) == 1 and letters.isupper() and is_offered:
        return letters
    if by_text := _letter_of_text(answer, options):
        return by_text
    if letters and (is_offered or len(letters) == 1):
        return letters.upper()
    letter, rest = read_label(_TEXT_COMMAND.sub(r"\1", answer)) or ("", "")
    others = letter_mentions(rest, ascii_uppercase.replace(letter, ""))
    names_another = _ANOTHER_LABEL.search(rest) or any(is_sure for _, is_sure in others)
    return letter if not names_another or _letter_of_text(rest, options) == letter else ""


def _listed(answer: str, question: Question) -> str:
    """The letters of several options that are given with their texts, or by them."""
    spans = choice_mentions(question, answer[:LONGEST_OPTION])
    letters = [_given(answer[span], options_of(question)) for span in spans]
    return "".join(dict.fromkeys("".join(letters))) if len(letters) > 1 and all(letters) else ""


def _letter_of_text(answer: str, options: tuple[str, ...]) -> str:
    if not options or not answer.strip() or len(answer) > LONGEST_OPTION:
        return ""
    # Options may differ only in their case, as the genotypes Aa and AA do.
    if answer.strip() in options:
        return ascii_uppercase[options.index(answer.strip())]
    keys = [_key(option[:LONGEST_OPTION]) for option in options]
    return ascii_uppercase[keys.index(key)] if (key := _key(answer)) and key in keys else ""


@lru_cache(maxsize=1024)
def _key(option: str) -> str:
    option = _TEXT_COMMAND.sub(r"\1", option[tight(option, slice(0, len(option)))]).strip()
    # NFKC would turn 2³ into 23.
    option = "".join(unicodedata.normalize("NFC" if char.isnumeric() else "NFKC", char) for char in option)
    return _FORMATTING.sub("", ARTICLE.sub("", option).casefold()).removesuffix(".")


def _judge_by_value(reference: str, answer: str, matching: Matching) -> Judgement:
    """For an answer that names no option, and may be the right one's value in another form."""
    options, wanted = options_of(matching.question), _wanted(reference, matching.question)
    label = read_label(_TEXT_COMMAND.sub(r"\1", reference))
    option = text_of(wanted, options) or (label[1].strip("\\ $") if label else "")
    judgement = _judge_option(option, answer, matching)
    if judgement.passed and _options_equal_to(answer, matching._replace(quick=True)) in ("", wanted):
        return judgement._replace(reason=f"{shown(answer)} is {_named(options, wanted)}")
    return Judgement(False, f"{shown(answer)} is not {_named(options, wanted)}", cause=Cause.UNRELATED)


def _options_equal_to(answer: str, matching: Matching) -> str:
    """The letters of the options that have the answer's value. A sure match outranks a risky one."""
    options = zip(ascii_uppercase, options_of(matching.question), strict=False)
    judged = {letter: _judge_option(option, answer, matching) for letter, option in options}
    equal = [letter for letter, judgement in judged.items() if judgement.passed]
    return "".join([letter for letter in equal if not judged[letter].doubt] or equal)


def _judge_option(option: str, answer: str, matching: Matching) -> Judgement:
    if not option:
        return Judgement(False, "The option's text is unknown")
    kind = next((kind for kind in (yes_no, dates, numbers, formulas) if kind.recognise(option)), short_text)
    question = Question(stem(matching.question) if kind is yes_no else "")
    judgement: Judgement = kind.judge(option, answer, matching._replace(question=question))
    return judgement


def _doubt(wanted: str, given: str, answer: str, options: tuple[str, ...]) -> str | None:
    if not options and given != wanted:
        return "the letters are in another order, and no options are known"
    label = read_label(answer)
    other = _letter_of_text(label[1], options) if label else ""
    return f"the letter is {given}, but the text is that of {other}" if other not in given else None


def _named(options: tuple[str, ...], letters: str) -> str:
    if len(letters) > 1:
        return f"options {', '.join(sorted(letters))}"
    option = text_of(letters, options)
    return f"option {letters}" + (f" ({shown(option)})" if option and option != letters else "")
