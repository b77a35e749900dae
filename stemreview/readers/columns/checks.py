"""Warnings for a table whose first rows suggest that its columns are being misread."""

from collections.abc import Sequence

from stemreview.readers import names
from stemreview.readers.columns import guess
from stemreview.readers.syntax import RawTable
from stemreview.readers.values import as_references, as_text, list_in_text
from stemreview.scorer import as_tuple

LISTS_ARE_REFERENCES = "references written as lists, such as ['a', 'b'], count as several references"
FIRST_MEMBER_COUNTS = "where a prediction is a list, its first member counts"
_SEPARATORS = (" | ", "||", "|", "<OR>", " ## ")
_ANY_REFERENCE = (
    names.REFERENCE + names.REFERENCE_BESIDE_PREDICTION + names.REFERENCE_BESIDE_TRANSCRIPT + names.ALIASES
)

_NOT_ALNUM = bytes(code for code in range(128) if not chr(code).isalnum())


def warn_if_both_are_lists(table: RawTable, reference: str, predictions: Sequence[str]) -> None:
    """Lists on both sides may be tags or sets of labels, where one matching member should not be a pass."""
    for key in predictions:
        pairs = zip(table.values(reference), table.values(key), strict=True)
        both = sum(all(isinstance(value, list) and len(value) > 1 for value in pair) for pair in pairs)
        if both > len(table.sample) / 4:
            table.source.warn(
                f"{reference!r} and {key!r} both hold lists, but references in a list are alternatives, and "
                "matching one is a pass. To compare the lists whole, save each as one text."
            )


def warn_if_first_members_match(table: RawTable, reference: str, predictions: Sequence[str]) -> None:
    """Lists written as text on both sides are compared whole, though they may be aliases and candidates."""
    for key in predictions:
        wanted, given = (
            [list_in_text(as_text(cell) or "") for cell in table.values(k)] for k in (reference, key)
        )
        pairs = [(texts, members) for texts, members in zip(wanted, given, strict=True) if texts and members]
        count = sum(is_match(texts, members[0]) for texts, members in pairs)
        if count > len(table.sample) / 4 and not any(texts == members for texts, members in pairs):
            table.source.warn(
                f"no list in {key!r} equals its reference, but {count} start with one of its members. "
                "If the lists hold alternatives, save the table as JSON or Parquet, which have real lists."
            )


def hint_at_separator(table: RawTable, reference: str, predictions: Sequence[str]) -> None:
    def share(key: str, separator: str) -> float:
        texts = [value for value in table.values(key) if isinstance(value, str)]
        return sum(separator in text for text in texts) / max(len(texts), 1)

    for separator in _SEPARATORS:
        found = share(reference, separator)
        if found >= 0.05 and all(share(key, separator) < found / 10 for key in predictions):
            table.source.warn(
                f"references hold {separator!r} and predictions do not. "
                f"If it joins several right answers, pass --split-references {separator!r}."
            )
            return


def warn_if_other_reference_matches(table: RawTable, reference: str, predictions: Sequence[str]) -> None:
    """Warn if a reference that was guessed by its name never matches, while another usual column does."""
    free = [name for name in table.top if name != reference and name not in predictions]
    others = names.among(free, _ANY_REFERENCE)
    if not others or any(matches(table, reference, key) for key in predictions):
        return
    count, name = max((matches(table, name, predictions[0]), name) for name in others)
    if count >= len(table.sample) / 10:
        table.source.warn(
            f"{predictions[0]!r} equals {reference!r} in none of the first {len(table.sample)} rows, "
            f"but {count} match with {name!r} as the reference. If it is that, pass --reference-key {name!r}."
        )


def matches(table: RawTable, reference: str, prediction: str) -> int:
    """In how many rows of the sample the two columns match."""
    wanted = (as_tuple(as_references(value, lists_in_text=True)) for value in table.values(reference))
    return sum(map(is_match, wanted, guess.predicted(table, prediction)))


def is_match(references: Sequence[str], prediction: str | None) -> bool:
    """A rough test, for choosing how to read columns. It ignores case, spaces and punctuation."""
    if not prediction or len(prediction) > 2 * max(map(len, references), default=0) + 20:
        return False
    return (text := letters_and_digits(prediction)) != "" and text in map(letters_and_digits, references)


def note_duplicate_rows(table: RawTable, reference: str, inputs: Sequence[str]) -> None:
    """In a table with neither ids nor contexts, rows with equal references are one item."""
    if inputs and len(set(map(repr, table.values(reference)))) < len(table.sample):
        table.source.note(
            "with no id or context, rows with equal texts share their verdicts; "
            f"to judge them apart, pass --context-key {inputs[0]!r}"
        )


def letters_and_digits(text: str) -> str:
    """The text in one case, without spaces or punctuation."""
    if text.isascii():
        return text.encode().lower().translate(None, _NOT_ALNUM).decode()
    return "".join(filter(str.isalnum, text.casefold()))
