"""Ordering a multiple-choice item's options. The first is A, and a blank stands for an unused letter."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import TypeVar

T = TypeVar("T")


def in_label_order(options: Mapping[str, T]) -> list[T | str] | None:
    """Each option at the place of its capital letter, or in order of its number. None for other labels."""
    if all(map(str.isdecimal, options)):
        return [options[number] for number in sorted(options, key=int)]
    if options.keys() <= set(ascii_uppercase):
        return [options.get(letter, "") for letter in ascii_uppercase]
    return None


def without_trailing_blanks(texts: Sequence[str]) -> tuple[str, ...]:
    end = len(texts)
    while end and not texts[end - 1].strip():
        end -= 1
    return tuple(texts[:end])
