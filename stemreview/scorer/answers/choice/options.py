"""The options of a multiple-choice question, from its column of choices or from its own text."""

import re
from functools import lru_cache
from string import ascii_uppercase

from stemreview.scorer.answers.extraction.prose import tight
from stemreview.scorer.patterns import pattern
from stemreview.scorer.row import Question

_SPACE = r"(?:[ ~]|\\[ ,;])*+"
_IN_LATEX = rf"\$?\\(?:text|math)\w{{0,2}} ?\{{ ?\(?(?P<latex>[A-Z])[.):]?{_SPACE}\}}{_SPACE}\$?"
_IN_BRACKETS = r"[(（\[](?P<bracketed>[A-Za-z])[)）\]](?<![A-Za-z\\]...)[.:]?"
_PLAIN = r"(?<![A-Za-z0-9\\(_^$∠])(?P<plain>[A-Za-z])(?:[.:)](?![a-z]\.)|[．：、）])"
_LABEL = pattern(rf"{_IN_LATEX}|\*{{0,2}}(?:{_IN_BRACKETS}|{_PLAIN})\*{{0,2}}")
_MAY_HAVE_OPTIONS = pattern(r"\bA[.:)．：、）\]}]|\ba[.)]|[^\x00-\x7f]A")
_AFTER_OPTION = pattern(r"(?:\\q?quad|\\\\|[\s,;，；$]|\bor\b)++$")
_LONGEST_QUESTION = 20_000
LONGEST_OPTION = 1000


@lru_cache(maxsize=256)
def options_of(question: Question) -> tuple[str, ...]:
    """The texts of the options A, B, C and so on. One that the question leaves out is empty."""
    if question.choices:
        return _without_labels(question.choices[:26])
    text = question.text[-_LONGEST_QUESTION:]
    labels = _last_run(text) if _MAY_HAVE_OPTIONS.search(text) else []
    if not labels:
        return ()
    options = [""] * (_index(labels[-1]) + 1)
    for label, following in zip(labels, [*labels[1:], None], strict=True):
        option = text[label.end() : following.start() if following else len(text)].strip()
        option = option.partition("\n")[0][:500]
        option = _AFTER_OPTION.sub("", option) if option.count("$") % 2 or "$" not in option else option
        options[_index(label)] = option[tight(option, slice(0, len(option)))].strip("$ ")
    return tuple(options)


def letters_of(options: tuple[str, ...]) -> str:
    """The letters on offer, or the usual ones if the options are unknown."""
    return ascii_uppercase[: len(options) or 10]


def text_of(letter: str, options: tuple[str, ...]) -> str:
    return dict(zip(ascii_uppercase, options, strict=False)).get(letter, "")


def _index(label: re.Match[str]) -> int:
    return ord(label[label.lastgroup or 0].upper()) - ord("A")


def _last_run(text: str) -> list[re.Match[str]]:
    """The last labels of one style that count up from A. Worked examples may come before the question."""
    runs: dict[tuple[str | None, bool], list[re.Match[str]]] = {}
    best: list[re.Match[str]] = []
    for label in _LABEL.finditer(text):
        style = label.lastgroup, label[label.lastgroup or 0].isupper()
        run = runs.get(style)
        if _index(label) == 0:
            run = runs[style] = [label]
        elif run and 1 <= _index(label) - _index(run[-1]) <= 1 + _opens_line(label):
            run.append(label)
        # "From A. To B." is no list of options.
        if run and len(run) >= (2 if label.lastgroup != "plain" or _opens_line(run[-1]) else 3):
            best = run
    return best


def _opens_line(label: re.Match[str]) -> bool:
    return label.string[max(0, label.start() - 6) : label.start()].rstrip(" \t-*").endswith("\n")


def _without_labels(choices: tuple[str, ...]) -> tuple[str, ...]:
    """Some data sets write each choice with its letter, as in "A. Rhine"."""
    labels = [_LABEL.match(choice.lstrip()) for choice in choices]
    if all(label and _index(label) == at for at, label in enumerate(labels)):
        return tuple(label.string[label.end() :].strip() for label in labels if label)
    return tuple(choice.strip() for choice in choices)
