"""How a table's columns become items and predictions: the user's keys, and guesses for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stemreview.data import DEFAULT_FIELD, ReadOptions
from stemreview.errors import ColumnsError
from stemreview.readers import doubts, guess, names
from stemreview.readers.fields import reference_fields
from stemreview.readers.sheet import KEY_COLUMN, Sheet
from stemreview.readers.values import Json, list_in_text
from stemreview.scorer import TEXT_FIELD

EXAM_REFERENCE, EXAM_CONTEXT = "reference_answer", "reference_context"
PUBLISHED_OUTCOME = "ispass"
_PUBLISHED = frozenset({"qid", PUBLISHED_OUTCOME, "label", "pred"})


class UnclearColumnsError(ColumnsError):
    """A table with no sign of holding results. In a folder, it matters only if nothing else loads."""


@dataclass(frozen=True)
class Layout:
    """The keys to read. `fields` are those of the sample's object references, and empty for plain text.

    `only` is the one of them that is wanted, if any. `text_field` names the field of plain references.
    """

    id: str
    reference: str
    contexts: tuple[str, ...]
    predictions: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    only: str | None = None
    skip_contexts: bool = False
    text_field: str = TEXT_FIELD
    separator: str | None = None
    lists_in_text: bool = False
    blank_is_absent: bool = False

    @property
    def inner_ids(self) -> tuple[str, ...]:
        """The members of an object reference that are not fields."""
        inner = self.id.removeprefix(f"{self.reference}.")
        return ("qid", inner) if inner != self.id else ("qid",)


def is_published(sheet: Sheet) -> bool:
    return _PUBLISHED.issubset(sheet.top) and "npred" in sheet.top


def find_key(sheet: Sheet, key: str) -> str | None:
    """A key of the user's as this table spells it."""
    return key if sheet.has(key) else next(iter(names.among(sheet.leaves + sheet.top, [key])), None)


def require_key(sheet: Sheet, key: str, flag: str) -> str:
    if found := find_key(sheet, key):
        return found
    raise columns_error(
        sheet,
        f"there is no column {key!r}",
        f"Pass one of them with {flag}.",
        named=flag != "--prediction-key",
    )


def prediction_keys(sheet: Sheet, options: ReadOptions) -> list[str]:
    if options.prediction_keys:
        return list(
            dict.fromkeys(require_key(sheet, key, "--prediction-key") for key in options.prediction_keys)
        )
    found = guess.guess_predictions(sheet, options.reference_key and find_key(sheet, options.reference_key))
    taken = {
        find_key(sheet, key) for key in (options.id_key, *options.context_keys, *options.extra_keys) if key
    }
    return [key for key in found if key not in taken] or found


def reference_key(sheet: Sheet, options: ReadOptions, predictions: Sequence[str]) -> str | None:
    """The reference column, or None if the table has none."""
    if options.reference_key:
        return find_key(sheet, options.reference_key)
    found = guess.guess_references(sheet, predictions)
    if len(found) > 1:
        problem = f"the reference could be {' or '.join(map(repr, found))}"
        raise columns_error(sheet, problem, "Pass one with --reference-key.")
    return guess.text_of_reference(sheet, found[0]) if found else None


def plan_items(sheet: Sheet, options: ReadOptions, reference: str, predictions: Sequence[str] = ()) -> Layout:
    """The layout of a table whose reference column is known."""
    if options.id_key:
        item = require_key(sheet, options.id_key, "--id-key")
    else:
        item = guess.guess_id(sheet, reference) or KEY_COLUMN
    is_object = sheet.holds_objects(reference)
    if options.context_keys:
        contexts = [require_key(sheet, key, "--context-key") for key in options.context_keys]
    elif is_object and reference == EXAM_REFERENCE:
        contexts = [EXAM_CONTEXT]
    else:
        contexts = guess.guess_contexts(sheet, [item, reference, *predictions])
    layout = Layout(
        item,
        reference,
        tuple(contexts),
        separator=options.split_references,
        lists_in_text=options.split_references != "" and _lists_are_references(sheet, reference, predictions),
        blank_is_absent=sheet.header is not None,
        text_field=DEFAULT_FIELD if is_published(sheet) else TEXT_FIELD,
    )
    if is_object:
        objects = (value for value in sheet.values(reference) if isinstance(value, dict))
        fields = tuple(
            dict.fromkeys(name for each in objects for name in reference_fields(each, layout.inner_ids))
        )
        for name in fields:
            doubts.warn_of_sequences(sheet, f"{reference}.{name}", [f"{key}.{name}" for key in predictions])
        only = options.only_field if options.only_field in fields else None
        return replace(layout, fields=fields or (TEXT_FIELD,), only=only)
    doubts.warn_of_sequences(sheet, reference, predictions)
    if options.split_references is None:
        doubts.hint_at_separator(sheet, reference, predictions)
    if layout.blank_is_absent and (blanks := sheet.values(reference).count("")) > len(sheet.sample) / 2:
        sheet.source.warn(f"{reference!r} is blank in {blanks} of the first {len(sheet.sample)} rows.")
    return layout


def plan_predictions(
    sheet: Sheet, options: ReadOptions, keys: Sequence[str], *, fielded: bool
) -> tuple[str, ...]:
    """The keys of the predictions' texts. A guessed column of objects is looked into."""
    if fielded or options.prediction_keys:
        return tuple(keys)
    paths = []
    for key in keys:
        if not (found := guess.texts_of_prediction(sheet, key)):
            problem = f"{key!r} holds objects, but the reference is plain text"
            raise columns_error(sheet, problem, "Pass the path to the text with --prediction-key.")
        if found != [key] and any(isinstance(value, str) and value for value in sheet.values(key)):
            sheet.source.warn(f"{key!r} is plain text in some records, which lack {found[0]!r} and so fail.")
        paths += found
    return tuple(paths)


def _lists_are_references(sheet: Sheet, reference: str, predictions: Sequence[str]) -> bool:
    """A text such as `['a', 'b']` is two references, unless the predictions are such lists too."""
    rows = [row for row, value in enumerate(sheet.values(reference)) if _is_list_text(value)]
    answers = [values[row] for values in map(sheet.values, predictions) for row in rows]
    if rows and sum(map(_is_list_text, answers)) > len(answers) / 2:
        sheet.source.note("references and predictions are both written as lists, so each is compared whole")
        return False
    if rows:
        sheet.source.note("references written as lists, such as ['a', 'b'], count as several references")
    return bool(rows)


def _is_list_text(value: Json) -> bool:
    return isinstance(value, str) and list_in_text(value) is not None


def describe(sheet: Sheet, layout: Layout, options: ReadOptions) -> None:
    """Say which columns were guessed, unless they bear the standard names."""
    is_exam = (
        layout.fields and layout.reference == EXAM_REFERENCE and layout.predictions in ((), ("response",))
    )
    chosen = {
        "id": [] if options.id_key or not sheet.has(layout.id) else [layout.id],
        "reference": [] if options.reference_key else [layout.reference],
        "prediction": [] if options.prediction_keys else list(layout.predictions),
        "context": [] if options.context_keys else [key for key in layout.contexts if sheet.has(key)],
    }
    standard = {"id", "reference", "prediction", *names.CONTEXT}
    if not is_exam and not is_published(sheet) and any(set(keys) - standard for keys in chosen.values()):
        roles = (f"{role} from {', '.join(map(repr, keys))}" for role, keys in chosen.items() if keys)
        sheet.source.note("; ".join(roles))


def columns_error(sheet: Sheet, problem: str, remedy: str, *, named: bool = False) -> ColumnsError:
    """An error that lists the columns. Unless `named`, it is quiet for a table with no sign of results."""
    listed = ", ".join(name[:60] for name in sheet.leaves[:30]) + (", …" if len(sheet.leaves) > 30 else "")
    is_results = named or guess.looks_like_results(sheet)
    return (ColumnsError if is_results else UnclearColumnsError)(
        sheet.source.path,
        f"{problem}. The columns are: {listed or 'none'}",
        remedy,
        guess.examples(sheet),
        guess.clear_roles(sheet),
    )
