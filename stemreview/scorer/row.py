"""What is scored: one prediction, its references, and what else is known of its item."""

from typing import Literal, NamedTuple, TypeAlias

TEXT_FIELD = "text"
"""The field of data whose references are plain texts, and not objects."""

Texts: TypeAlias = str | tuple[str, ...]
"""Exactly one text as a plain string, which is small and quick to compare; none or several as a tuple."""

Side: TypeAlias = Literal["reference", "prediction"]


def as_tuple(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


Meanings: TypeAlias = tuple[tuple[str, str], ...]
"""Raw references, each with what it stands for: an option's number its letter, a list's member the list."""


def option_letter(index: int) -> str:
    """Options past Z are numbered."""
    return chr(ord("A") + index) if index < 26 else str(index + 1)


class Question(NamedTuple):
    """What an item asks, and the texts of its options A, B, C and so on. None of it is part of a key."""

    text: str = ""
    choices: tuple[str, ...] = ()
    meanings: Meanings = ()

    def meant_by(self, reference: str) -> str:
        return dict(self.meanings).get(reference, reference)

    @property
    def lettered_choices(self) -> str:
        return "\n".join(f"{option_letter(index)}. {text}" for index, text in enumerate(self.choices))


NO_QUESTION = Question()


class Row(NamedTuple):
    """The raw texts of one contestant, item and field.

    `unparsed` says that the response could not be split into fields, so the row fails under any pipeline.
    `recorded` is the outcome that the row's own tool wrote down.
    `response` is the longer text from which a tool extracted the prediction. It is never scored.
    """

    references: tuple[str, ...]
    prediction: str | None
    item: str = ""
    field: str = TEXT_FIELD
    context: tuple[str, ...] = ()
    contestant: str = ""
    unparsed: bool = False
    question: Question = NO_QUESTION
    recorded: bool | None = None
    response: str | None = None
