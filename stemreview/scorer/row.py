"""What is scored: one prediction, its references, and what else is known of its item."""

from typing import Literal, NamedTuple, TypeAlias

TEXT_FIELD = "text"
"""The field of data whose references are plain texts, and not objects."""

Texts: TypeAlias = str | tuple[str, ...]
"""Exactly one text as a plain string, which is small and quick to compare; none or several as a tuple."""

Side: TypeAlias = Literal["reference", "prediction"]


def as_tuple(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


class Question(NamedTuple):
    """What an item asks, and the texts of its options A, B, C and so on. Neither is part of a key."""

    text: str = ""
    choices: tuple[str, ...] = ()


NO_QUESTION = Question()


class Row(NamedTuple):
    """The raw texts of one contestant, item and field.

    `unparsed` says that the response could not be split into fields, so the row fails under any pipeline.
    """

    references: tuple[str, ...]
    prediction: str | None
    item: str = ""
    field: str = TEXT_FIELD
    context: tuple[str, ...] = ()
    contestant: str = ""
    unparsed: bool = False
    question: Question = NO_QUESTION
