"""Signs, in a table's first rows, that it is being read otherwise than its author meant."""

from collections.abc import Sequence

from stemreview.data import ReadOptions
from stemreview.readers import names
from stemreview.readers.replies import reply
from stemreview.readers.sheet import Sheet
from stemreview.readers.values import as_prediction, as_references
from stemreview.scorer import as_tuple

_SEPARATORS = (" | ", "||", "|", "<OR>", " ## ")
_ANY_REFERENCE = (
    *names.REFERENCE_PROPER,
    *names.REFERENCE,
    *names.REFERENCE_BESIDE_PREDICTION,
    *names.REFERENCE_BESIDE_TRANSCRIPT,
)


def warn_of_sequences(sheet: Sheet, reference: str, predictions: Sequence[str]) -> None:
    """Lists on both sides may be tags or sets of labels, which a right first member does not make right."""
    for key in predictions:
        pairs = zip(sheet.values(reference), sheet.values(key), strict=True)
        both = sum(all(isinstance(each, list) and len(each) > 1 for each in pair) for pair in pairs)
        if both > len(sheet.sample) / 4:
            sheet.source.warn(
                f"{reference!r} and {key!r} both hold lists, but references in a list are alternatives, and "
                "matching one is a pass. To compare the lists whole, save each as one text."
            )


def hint_at_separator(sheet: Sheet, reference: str, predictions: Sequence[str]) -> None:
    def share(key: str, separator: str) -> float:
        texts = [value for value in sheet.values(key) if isinstance(value, str)]
        return sum(separator in text for text in texts) / max(len(texts), 1)

    for separator in _SEPARATORS:
        found = share(reference, separator)
        if found >= 0.05 and all(share(key, separator) < found / 10 for key in predictions):
            sheet.source.warn(
                f"references hold {separator!r} and predictions do not. "
                f"If it joins several right answers, pass --split-references {separator!r}."
            )
            return


def warn_of_rivals(sheet: Sheet, options: ReadOptions, reference: str, predictions: Sequence[str]) -> None:
    """A column that was guessed by its name and never matches, beside another usual one that does."""
    free = [name for name in sheet.top if name != reference and name not in predictions]
    rivals: list[tuple[str, str, str, str]] = []
    if not options.reference_key:
        rivals += [("reference", name, name, predictions[0]) for name in names.among(free, _ANY_REFERENCE)]
    if not options.prediction_keys:
        rivals += [("prediction", name, reference, name) for name in names.among(free, names.PREDICTION)]
    if not rivals or any(_matches(sheet, reference, key) for key in predictions):
        return
    count, role, name = max((_matches(sheet, *pair), role, name) for role, name, *pair in rivals)
    if count >= len(sheet.sample) / 10:
        sheet.source.warn(
            f"{predictions[0]!r} equals {reference!r} in none of the first {len(sheet.sample)} rows, "
            f"but {count} match with {name!r} as the {role}. If it is that, pass --{role}-key {name!r}."
        )


def _matches(sheet: Sheet, reference: str, prediction: str) -> int:
    count = 0
    for wanted, given in zip(sheet.values(reference), sheet.values(prediction), strict=True):
        text = gist(as_prediction(reply(given)) or "")
        count += bool(text) and text in map(gist, as_tuple(as_references(wanted)))
    return count


def note_of_twins(sheet: Sheet, reference: str, inputs: Sequence[str]) -> None:
    """For a table with neither ids nor contexts, where equal references make one item."""
    if inputs and len(set(map(repr, sheet.values(reference)))) < len(sheet.sample):
        sheet.source.note(
            "with no id or context, rows with equal texts share their verdicts; "
            f"to judge them apart, pass --context-key {inputs[0]!r}"
        )


def gist(text: str) -> str:
    """The letters and digits, in one case."""
    return "".join(filter(str.isalnum, text.casefold()))
