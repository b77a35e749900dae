"""References that are the number of an option, as MMLU's `answer: 2` is.

One row cannot tell whether 2 is the third option, the second, or an option's text. A whole column can.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from string import ascii_uppercase

from stemreview.data import Contestant
from stemreview.readers.syntax import Source
from stemreview.scorer import TEXT_FIELD, Meanings, Texts, as_tuple

# pandas writes 2.0 in a column that has blanks.
_NUMBERS = {f"{number}{end}": number for number in range(len(ascii_uppercase) + 1) for end in ("", ".0")}


def with_option_numbers(contestant: Contestant, source: Source) -> Contestant:
    """The contestant, with each such reference meaning its option's letter. The references do not change."""
    choices, references = contestant.questions.choices, contestant.items.references.get(TEXT_FIELD)
    if contestant.run.is_tuned:
        # It has the meanings that the whole column gave. A part of the column may suggest others.
        return contestant
    if not choices or not references or (first := _first_number(references, choices)) is None:
        return contestant
    answers = [
        answer.strip(" \n.()") in _NUMBERS and answer.strip(" \n.()") not in options
        for answer, options in zip(contestant.predictions[TEXT_FIELD], choices, strict=True)
        if answer and options
    ]
    if sum(answers) > len(answers) / 2:
        # The model answers with numbers too.
        return contestant
    source.note(f"the match rule answer takes the references for the options' numbers, where {first} is A")
    earlier = contestant.questions.meanings or [()] * len(choices)
    rows = zip(choices, earlier, strict=True)
    meanings = tuple(_letters(first, len(options)) if options else other for options, other in rows)
    return replace(contestant, questions=contestant.questions._replace(meanings=meanings))


def _first_number(references: Sequence[Texts | None], choices: Sequence[tuple[str, ...]]) -> int | None:
    """The number of option A, or None if the references are not the options' numbers. Some may be letters."""
    firsts, are_texts = [0, 1], True
    for texts, options in zip(references, choices, strict=True):
        for text in as_tuple(texts) if options and texts else ():
            if (number := _NUMBERS.get(text)) is not None:
                firsts = [first for first in firsts if 0 <= number - first < len(options)]
                are_texts = are_texts and any(option.startswith(str(number)) for option in options)
            elif len(text) > 1 or text not in ascii_uppercase:
                return None
    return None if are_texts or not firsts else firsts[0]


@cache
def _letters(first: int, count: int) -> Meanings:
    letters = dict(enumerate(ascii_uppercase[:count], first))
    return tuple((text, letters[number]) for text, number in _NUMBERS.items() if number in letters)
