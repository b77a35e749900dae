"""What the answering model is sent of each item: its context, question and choices, and no reference."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from stemreview.data import Contestant
from stemreview.llm.templates import fill, placeholders
from stemreview.readers import as_text, lookup, parse_json
from stemreview.scorer import TEXT_FIELD, Question, as_tuple, option_letter

_BREAK = "\n\n"
_NEARLY_ALL = 0.9
_WHOLE_INPUT = {"context", "question", "input"}
_ENDS_IN_REFERENCE = (
    "Nearly every item's input ends with its reference. If that gives the answer away, name another column "
    "with --context-key. --dry-run shows what is sent."
)

_Parts = dict[str | int, str]
"""An item's texts: those of its context by position, and those from guessed columns by name."""


class Input(NamedTuple):
    """`question` is the part of `text` that asks, if known. `choices` is empty where `text` lists them."""

    text: str
    question: str = ""
    choices: str = ""

    def __str__(self) -> str:
        return _joined(self.text, self.choices)

    def after(self, prompt: str) -> str:
        """The message: the input goes in the prompt's placeholders, or else after it."""
        places = placeholders(prompt)
        whole = self.text if "choices" in places else str(self)
        values = dict.fromkeys(_WHOLE_INPUT, whole) | {"choices": self.choices}
        rest = self.text.replace(self.question, "", 1).strip()
        if {"question", "context"} <= places and self.question and rest:
            values |= {"context": rest, "question": self.question + whole.removeprefix(self.text)}
        message = fill(prompt, {name: values[name] for name in values if name in places})
        return message if places & _WHOLE_INPUT else _joined(message, whole)


def inputs_of(source: Contestant) -> tuple[list[Input], list[str]]:
    """One for each item, and any warning. The text is empty where the item has nothing to ask."""
    indexes = range(len(source.items))
    columns = source.items.references.values()
    answers = [
        {text.strip() for column in columns for text in as_tuple(column[index] or ())} - {""}
        for index in indexes
    ]
    questions = [source.question(index) for index in indexes]
    parts = [_parts(source, index, questions[index].choices) for index in indexes]
    if source.items.fields == (TEXT_FIELD,):
        parts = _without_answer_columns(parts, answers)
    texts = _without_solved_items([_text(item) for item in parts], answers)
    inputs = [
        Input(text, question.text if question.text in text else "", _unlisted_choices(question, text))
        for text, question in zip(texts, questions, strict=True)
    ]
    endings = sum(text.rstrip().endswith(tuple(refs)) for text, refs in zip(texts, answers, strict=True))
    is_suspect = source.items.fields == (TEXT_FIELD,) and endings >= len(texts) * _NEARLY_ALL
    return inputs, [_ENDS_IN_REFERENCE] if is_suspect else []


def _joined(*texts: str) -> str:
    return _BREAK.join(filter(None, texts))


def _parts(source: Contestant, index: int, choices: Sequence[str]) -> _Parts:
    parts: _Parts = {}
    context = source.model_inputs[index] if source.model_inputs else None
    if context is None:
        context = source.items.contexts[index]
        parts.update(source.inputs_of(index).items())
        parts[""] = source.questions.texts[index] if source.questions.texts else ""
    # Options that stand in the context alone have no letters, so they are listed apart.
    texts = enumerate(map(_content, as_tuple(context)))
    parts.update((place, text) for place, text in texts if place == 0 or text not in choices)
    return {name: text for name, text in parts.items() if text.strip()}


def _content(text: str) -> str:
    """A table's context holds each message of a chat as JSON."""
    with suppress(ValueError):
        if text.startswith("{") and lookup(message := parse_json(text), "role"):
            return as_text(lookup(message, "content")) or text
    return text


def _without_answer_columns(parts: list[_Parts], answers: Sequence[set[str]]) -> list[_Parts]:
    """Drop the columns that give the answer away.

    Such a column nearly always equals the reference, or was guessed and nearly always ends in it. A task may
    be to copy its input, so a column stays if the items cannot be told apart without it, unless it was
    guessed and equals the reference.
    """
    for name, size in Counter(name for item in parts for name in item).items():
        pairs = [
            (item[name].strip(), refs) for item, refs in zip(parts, answers, strict=True) if name in item
        ]
        is_guessed = isinstance(name, str)
        is_copy = sum(text in refs for text, refs in pairs) >= size * _NEARLY_ALL
        endings = sum(text.endswith(tuple(refs)) for text, refs in pairs) if is_guessed else 0
        if is_copy or endings >= size * _NEARLY_ALL:
            rest = [{other: text for other, text in item.items() if other != name} for item in parts]
            is_spare = len(set(map(_text, rest))) > len(set(map(_text, parts))) / 2
            if is_spare or (is_copy and is_guessed):
                parts = rest
    return parts


def _text(parts: Mapping[str | int, str]) -> str:
    """Join the parts. The question goes last, unless they contain it, and replaces parts that it contains."""
    question = parts.get("", "")
    texts = [text for name, text in parts.items() if name != ""]
    if question in _joined(*texts):
        return _joined(*texts)
    return _joined(*(text for text in texts if text not in question), question)


def _without_solved_items(texts: list[str], answers: Sequence[set[str]]) -> list[str]:
    """Drop the examples of a few-shot prompt that are items too, since they show those items' references.

    Such an example starts as its item's last paragraph does. Its answer follows there or in the next one.
    """
    split = [text.strip().split(_BREAK) for text in texts]
    # An ending that different inputs share, such as "Answer:", stands for no item.
    uses = Counter(paragraphs[-1] for paragraphs in set(map(tuple, split)))
    answered = {last: refs for (*_, last), refs in zip(split, answers, strict=True) if uses[last] == 1}
    endings, cleaned = ["", *sorted(answered)], []
    for text, paragraphs in zip(texts, split, strict=True):
        solved: set[int] = set()
        for at, paragraph in enumerate(paragraphs[:-1]):
            ending = endings[bisect_right(endings, paragraph) - 1]
            if ending and paragraph.startswith(ending):
                is_answer_next = paragraph == ending and at + 2 < len(paragraphs)
                following = paragraphs[at + 1] if is_answer_next else paragraph.removeprefix(ending)
                if any(answer in following for answer in answered[ending]):
                    solved.update((at, at + 1) if is_answer_next else (at,))
        kept = (paragraph for at, paragraph in enumerate(paragraphs) if at not in solved)
        cleaned.append(_joined(*kept) if solved else text)
    return cleaned


def _unlisted_choices(question: Question, text: str) -> str:
    """The lettered choices, unless the text has each one after its letter."""

    def is_listed(index: int, choice: str) -> bool:
        befores = text.split(choice)[:-1] if choice else [option_letter(index) + "."]
        return any(re.search(rf"(?i)(?<![a-z]){option_letter(index)}\W+\Z", end[-8:]) for end in befores)

    return "" if all(is_listed(*pair) for pair in enumerate(question.choices)) else question.lettered_choices
