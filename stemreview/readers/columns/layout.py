"""How a table's columns become items and predictions: the user's keys, and guesses for the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stemreview.data import DEFAULT_FIELD, GROUP_COLUMN, ReadOptions
from stemreview.errors import ColumnsError
from stemreview.readers import names
from stemreview.readers.columns import checks, guess
from stemreview.readers.columns.fields import reference_fields
from stemreview.readers.columns.questions import QuestionKeys, guess_questions
from stemreview.readers.group_column import nested_column
from stemreview.readers.syntax import KEY_COLUMN, SAMPLE_ROWS, RawTable
from stemreview.readers.values import Json, list_in_text
from stemreview.scorer import TEXT_FIELD

EXAM_REFERENCE, EXAM_CONTEXT = "reference_answer", "reference_context"
PUBLISHED_OUTCOME = "ispass"
_PUBLISHED = frozenset({"qid", PUBLISHED_OUTCOME, "label", "pred"})
_LIST_START = re.compile(r"""\[\s*+['"]""")
_ENDING = 1000
_STRAY_SHARE = 0.25


class UnclearColumnsError(ColumnsError):
    """A table with no sign of holding results. In a folder, it matters only if nothing else loads."""


@dataclass(frozen=True)
class Layout:
    """The keys to read. `fields` are those of the sample's object references, and empty for plain text.

    `text_field` names the field of plain references. With `lists_in_text` a text such as `['a', 'b']` is
    two references, and with `lists_are_answers` too the match rule `answer` still compares it whole.
    `inputs` and `responses` are among the `extras`. Of a chat, they are the user's and the model's turn.
    """

    id: str
    reference: str
    contexts: tuple[str, ...]
    predictions: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    responses: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    text_field: str = TEXT_FIELD
    separator: str | None = None
    lists_in_text: bool = False
    lists_are_answers: bool = False
    blank_is_absent: bool = False
    questions: QuestionKeys = QuestionKeys()  # noqa: RUF009 (frozen)

    @property
    def inner_ids(self) -> tuple[str, ...]:
        """The members of an object reference that are not fields."""
        inner = self.id.removeprefix(f"{self.reference}.")
        return ("qid", inner) if inner != self.id else ("qid",)


def is_published(table: RawTable) -> bool:
    return _PUBLISHED.issubset(table.top) and "npred" in table.top


def find_key(table: RawTable, key: str) -> str | None:
    """A key that the user gave, as this table spells it."""
    return key if table.has(key) else next(iter(names.among(table.leaves + table.top, [key])), None)


def late_key(table: RawTable, key: str) -> str | None:
    """The key, if the first records all lack it and a later one has it."""
    if table.header is not None or len(table.sample) < SAMPLE_ROWS:
        return None
    return key if any(value is not None for batch in table.batches() for value in batch.column(key)) else None


def require_key(table: RawTable, key: str, flag: str) -> str:
    if found := find_key(table, key) or late_key(table, key):
        return found
    raise columns_error(
        table,
        f"there is no column {key!r}",
        f"Pass one of them with {flag}.",
        serious=flag != "--prediction-key",
    )


def prediction_keys(table: RawTable, options: ReadOptions) -> list[str]:
    if options.prediction_keys:
        return list(
            dict.fromkeys(require_key(table, key, "--prediction-key") for key in options.prediction_keys)
        )
    found = guess.guess_predictions(table, options.reference_key and find_key(table, options.reference_key))
    found = [key for key in found if key not in named_keys(table, options)] or found
    return guess.without_new_names(table, found, names.PREDICTION)


def named_keys(table: RawTable, options: ReadOptions) -> list[str]:
    """The columns to which the user gave another role than reference or prediction."""
    named = (
        options.id_key,
        *options.context_keys,
        *options.opinion_keys,
        *options.choices_keys,
        options.recorded_key,
    )
    return [found for key in named if key and (found := find_key(table, key))]


def extra_keys(table: RawTable, options: ReadOptions) -> dict[str, str]:
    """The columns to carry along, each with its spelling here. One that the sample lacks may come later."""
    keys = {key: find_key(table, key) or key for key in options.kept_keys if key != GROUP_COLUMN}
    if (group := options.group_key) is not None:
        keys[GROUP_COLUMN] = find_key(table, group) or nested_column(table.leaves, group) or group
    return keys


def reference_key(table: RawTable, options: ReadOptions, predictions: Sequence[str]) -> str | None:
    """The reference column, or None if the table has none."""
    if options.reference_key:
        return find_key(table, options.reference_key)
    found = guess.guess_references(table, predictions)
    found = [key for key in found if key not in named_keys(table, options)] or found
    found = guess.without_new_names(table, found, names.REFERENCE)
    if len(found) > 1:
        problem = f"the reference could be {' or '.join(map(repr, found))}"
        raise columns_error(table, problem, "Pass one with --reference-key.")
    return guess.text_of_reference(table, found[0]) if found else None


def plan_items(
    table: RawTable, options: ReadOptions, reference: str, predictions: Sequence[str] = ()
) -> Layout:
    """The layout of a table whose reference column is known."""
    if options.id_key:
        item = require_key(table, options.id_key, "--id-key")
    else:
        item = guess.guess_id(table, reference) or KEY_COLUMN
    is_object = table.holds_objects(reference)
    if options.context_keys:
        contexts = [require_key(table, key, "--context-key") for key in options.context_keys]
    elif is_object and reference == EXAM_REFERENCE:
        contexts = [EXAM_CONTEXT]
    else:
        contexts = guess.guess_contexts(table, [item, reference, *predictions])
    layout = Layout(
        item,
        reference,
        tuple(contexts),
        separator=options.split_references,
        lists_in_text=options.split_references != "" and _lists_are_references(table, reference, predictions),
        blank_is_absent=table.header is not None,
        text_field=DEFAULT_FIELD if is_published(table) else TEXT_FIELD,
    )
    if is_object:
        objects = (value for value in table.values(reference) if isinstance(value, dict))
        fields = tuple(
            dict.fromkeys(name for value in objects for name in reference_fields(value, layout.inner_ids))
        )
        return replace(layout, fields=fields or (TEXT_FIELD,))
    checks.warn_if_both_are_lists(table, reference, predictions)
    if options.split_references is None:
        if layout.lists_in_text and _lists_are_answers(table, reference, predictions):
            table.source.note("the match rule answer compares each such list whole")
            layout = replace(layout, lists_are_answers=True)
        checks.hint_at_separator(table, reference, predictions)
    if layout.blank_is_absent and (blanks := table.values(reference).count("")) > len(table.sample) / 2:
        table.source.warn(f"{reference!r} is blank in {blanks} of the first {len(table.sample)} rows.")
    return layout


def plan_predictions(
    table: RawTable, options: ReadOptions, keys: Sequence[str], *, fielded: bool
) -> tuple[str, ...]:
    """The keys of the predictions' texts. For a guessed column of objects, the path to the text inside."""
    if fielded or options.prediction_keys:
        return tuple(keys)
    paths = []
    for key in keys:
        if not (found := guess.texts_of_prediction(table, key)):
            problem = f"{key!r} holds objects, but the reference is plain text"
            raise columns_error(table, problem, "Pass the path to the text with --prediction-key.")
        if found != [key] and any(isinstance(value, str) and value for value in table.values(key)):
            table.source.warn(f"{key!r} is plain text in some records, which lack {found[0]!r} and so fail.")
        paths += found
    return tuple(paths)


def plan_questions(
    table: RawTable,
    options: ReadOptions,
    reference: str | None,
    taken: Sequence[str],
    shown: Sequence[str] = (),
) -> QuestionKeys:
    """`taken` holds the id and the predictions, and `shown` the inputs and contexts that are read anyway."""
    keys = guess_questions(table, reference, taken, shown if options.context_keys else ())
    if options.choices_keys:
        named = [find_key(table, key) for key in options.choices_keys]
        # One column that the first records lack may come later.
        group = tuple(found or key for found, key in zip(named, options.choices_keys, strict=True) if key)
        keys = replace(
            keys, choices=(group,) if len(group) == 1 or (group and all(named)) else (), guessed=False
        )
    for group in keys.choices if keys.guessed else ():
        if len(group) > 1:
            table.source.note(f"choices from {', '.join(map(repr, group))}")
    is_shown = [*keys.instruction, *keys.texts] == list(filter(table.has, shown))
    if is_shown and all(isinstance(value, str | None) for key in keys.texts for value in table.values(key)):
        return replace(keys, texts=(), instruction=())
    return keys


def _lists_are_references(table: RawTable, reference: str, predictions: Sequence[str]) -> bool:
    """A text such as `['a', 'b']` is two references, unless the predictions are such lists too."""
    rows = [row for row, value in enumerate(table.values(reference)) if _is_list_text(value)]
    answers = [values[row] for values in map(table.values, predictions) for row in rows]
    if rows and sum(map(_is_list_text, answers)) > len(answers) / 2:
        table.source.note("references and predictions are both written as lists, so each is compared whole")
        checks.warn_if_first_members_match(table, reference, predictions)
        return False
    if rows:
        table.source.note(checks.LISTS_ARE_REFERENCES)
    return bool(rows)


def _lists_are_answers(table: RawTable, reference: str, predictions: Sequence[str]) -> bool:
    """Whether the responses end with lists too, or such texts are rare in JSON, which has real lists."""
    values = table.values(reference)
    rows = [row for row, value in enumerate(values) if _is_list_text(value)]
    if not all(values[row].lstrip().startswith("[") for row in rows):
        return False
    answers = [texts[row] for texts in map(table.values, predictions) for row in rows]
    listing = sum(isinstance(text, str) and bool(_LIST_START.search(text[-_ENDING:])) for text in answers)
    return listing > len(answers) / 2 or (table.header is None and len(rows) < len(values) * _STRAY_SHARE)


def _is_list_text(value: Json) -> bool:
    return isinstance(value, str) and list_in_text(value) is not None


def describe(table: RawTable, layout: Layout, options: ReadOptions) -> None:
    """Say which columns were guessed, unless they bear the standard names."""
    is_exam = (
        layout.fields and layout.reference == EXAM_REFERENCE and layout.predictions in ((), ("response",))
    )
    chosen = {
        "id": [] if options.id_key or not table.has(layout.id) else [layout.id],
        "reference": [] if options.reference_key else [layout.reference],
        "prediction": [] if options.prediction_keys else list(layout.predictions),
        "context": [] if options.context_keys else [key for key in layout.contexts if table.has(key)],
    }
    standard = {"id", "reference", "prediction", *names.CONTEXT}
    if not is_exam and not is_published(table) and any(set(keys) - standard for keys in chosen.values()):
        roles = (f"{role} from {', '.join(map(repr, keys))}" for role, keys in chosen.items() if keys)
        table.source.note("; ".join(roles))


def listed_columns(table: RawTable) -> str:
    listed = ", ".join(name[:60] for name in table.leaves[:30]) + (", …" if len(table.leaves) > 30 else "")
    return listed or "none"


def columns_error(table: RawTable, problem: str, remedy: str, *, serious: bool = False) -> ColumnsError:
    """An error that lists the columns.

    It is an UnclearColumnsError if the table shows no sign of results, unless `serious` is set.
    """
    is_results = serious or guess.looks_like_results(table)
    return (ColumnsError if is_results else UnclearColumnsError)(
        table.source.path,
        f"{problem}. The columns are: {listed_columns(table)}",
        remedy,
        guess.examples(table),
        guess.clear_roles(table),
    )
