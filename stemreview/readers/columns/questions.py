"""Which columns hold each item's question and its choices. They are no part of a key, so this may change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from string import ascii_lowercase

from stemreview.readers import names
from stemreview.readers.choices import Choices, as_choices
from stemreview.readers.syntax import Batch, RawTable
from stemreview.readers.values import Json, content_text, dig, last_user_turn

_OPTION_COLUMN = re.compile(r"(|option|opt|op|choice|ending|sol|mcanswer|選項|选项|選択肢)([a-z]|[0-9]{1,2})")
_SEQUENCES = (tuple(ascii_lowercase), tuple(map(str, range(26))), tuple(map(str, range(1, 27))))
_TEXT_INSIDE = ("stem", "question", "text", "content")
_NO_VALUE = ("[]", "{}", "-", "None", "none", "null", "nan", "NaN", "NA", "N/A", "n/a")
_SURE_LETTERS = 4


@dataclass(frozen=True)
class QuestionKeys:
    """Where to read a question, which is the `instruction` and then the first of `texts` that is not blank.

    Each group of `choices` is one column of lists, or a column for each option. The first with any counts.
    """

    texts: tuple[str, ...] = ()
    instruction: tuple[str, ...] = ()
    choices: tuple[tuple[str, ...], ...] = ()
    guessed: bool = True

    @property
    def all(self) -> tuple[str, ...]:
        return (*self.instruction, *self.texts, *(key for group in self.choices for key in group))

    def read_texts(self, batch: Batch) -> list[str] | None:
        """Each record's question, or None if no record has one."""
        texts = None
        for key in self.texts:
            found = _question_texts(batch.column(key))
            texts = [first or second for first, second in zip(texts, found, strict=True)] if texts else found
        for key in self.instruction:
            texts = list(map(_after, _question_texts(batch.column(key)), texts or repeat("")))
        return texts if texts and any(texts) else None

    def read_choices(self, batch: Batch) -> list[Choices] | None:
        """Each record's options, or None if no record has any."""
        choices = None
        for group in self.choices:
            columns = [batch.column(key) for key in group]
            values = columns[0] if len(group) == 1 else list(map(list, zip(*columns, strict=True)))
            if any(values):
                found = [as_choices(value, guessed=self.guessed) for value in values]
                choices = [old or new for old, new in zip(choices, found, strict=True)] if choices else found
        return choices if choices and any(choices) else None


def _after(instruction: str, text: str) -> str:
    return f"{instruction}\n\n{text}" if instruction and text else instruction or text


def _question_texts(values: Sequence[Json]) -> list[str]:
    return list(values) if set(map(type, values)) == {str} else list(map(question_text, values))


def question_text(value: Json) -> str:
    """A question that is a text, a chat, a list of texts, or an object with its text inside."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        value = next((value[key] for key in _TEXT_INSIDE if key in value), None)
    elif isinstance(dig(value, 0, "role"), str):
        value = last_user_turn(value)
    if isinstance(value, list):
        return content_text(value) or ""
    return value if isinstance(value, str) else ""


def guess_questions(
    table: RawTable, reference: str | None, taken: Sequence[str], contexts: Sequence[str]
) -> QuestionKeys:
    """`taken` holds the keys of the id and the predictions, and `contexts` those that the user named.

    A column that is blank in some rows has the next in rank behind it, as where datasets were merged.
    """
    taken = [*taken, reference or ""]
    columns = [name for name in table.top if name not in taken]
    columns += [path for path in _nested(table, taken) if path not in taken]
    texts = []
    for key in _question_columns(columns, contexts):
        found = _question_texts(table.values(key))
        texts += [key] * any(found)
        if all(found):
            break
    groups: list[tuple[str, ...]] = [(key,) for key in _choices_columns(table, columns, taken)]
    groups += [run for run in _option_runs(tuple(columns)) if _are_options(table, run, reference)]
    return QuestionKeys(tuple(texts), tuple(names.among(columns, ["instruction"])[:1]), tuple(groups))


def _nested(table: RawTable, taken: Sequence[str]) -> dict[str, None]:
    """The paths one level down. The members of an answer that is an object are its fields, and stay out."""
    records = () if table.header else table.sample
    objects = (pair for record in records for pair in record.items() if isinstance(pair[1], dict))
    return {f"{name}.{key}": None for name, value in objects if name not in taken for key in value}


def _ranked(columns: Iterable[str], usual: Sequence[str]) -> list[str]:
    """The columns with a usual name at the end of their path, by rank, and the top-level ones first."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for column in columns:
        by_name[column.rpartition(".")[2]].append(column)
    found = [column for name in names.among(by_name, usual) for column in by_name[name]]
    return sorted(found, key=lambda column: "." in column)


def _question_columns(columns: Sequence[str], contexts: Sequence[str]) -> list[str]:
    """A context that the user named is likelier to be the question than a column such as `text` is."""
    named = [key for key in contexts if not names.among([key], (*names.CHOICES, "instruction"))]
    found = _ranked(columns, names.QUESTION) + named + _ranked(columns, names.QUESTION_OR_OTHER_TEXT)
    return list(dict.fromkeys(found))


def _choices_columns(table: RawTable, columns: Sequence[str], taken: Sequence[str]) -> list[str]:
    """Those that hold choices or nothing so far, since the first records may all be open questions."""
    found = []
    for key in _ranked(columns, names.CHOICES):
        given = [value for value in table.values(key) if value and value not in _NO_VALUE]
        if not any(path.startswith(f"{key}.") for path in taken) and (
            not given or any(as_choices(value, guessed=True) for value in given)
        ):
            found.append(key)
    later = [key for key in ("choices", "options") if table.header is None and key not in table.top]
    return found + later


@lru_cache(maxsize=64)
def _option_runs(columns: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Each run of columns such as A, B, C or `option_1`, `option_2`."""
    families: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for column in columns:
        holder, _, name = column.rpartition(".")
        is_inside_choices = bool(names.among([holder], names.CHOICES))
        found = _OPTION_COLUMN.fullmatch(names.fold(name))
        if found and (found[1] or found[2].isalpha()) and not is_inside_choices:
            families[holder, found[1]].setdefault(found[2], column)
    runs = []
    for family in families.values():
        labels = next((labels for labels in _SEQUENCES if labels[0] in family), ())
        count = next((count for count, label in enumerate(labels) if label not in family), len(labels))
        runs += [tuple(family[label] for label in labels[:count])] * (count > 1)
    return runs


def _are_options(table: RawTable, run: Sequence[str], reference: str | None) -> bool:
    """Columns named only `a` and `b` may be operands, unless the references point at them."""
    if not _is_bare(run) or (len(run) >= _SURE_LETTERS and run[0].isupper()):
        return True
    letters = set(ascii_lowercase[: len(run)])
    pointing = 0
    for wanted, *options in zip(table.values(reference or ""), *map(table.values, run), strict=True):
        if isinstance(wanted, str) and (used := set(names.fold(wanted))):
            pointing += used <= letters or (wanted in options and any(map(str.isalpha, wanted)))
    return pointing > len(table.sample) / 2


def _is_bare(run: Sequence[str]) -> bool:
    return len(names.fold(run[0].rpartition(".")[2])) == 1


def question_in(record: dict[str, Json]) -> str:
    """The question in one record of a tool's log, such as a dataset's document. Only names decide."""
    keys, text = _keys_by_name(tuple(record)), ""
    for key in keys.texts:
        if text := question_text(record[key]):
            break
    for key in keys.instruction:
        text = _after(question_text(record[key]), text)
    return text


def choices_in(record: dict[str, Json]) -> Choices:
    keys = _keys_by_name(tuple(record))
    found = keys.read_choices(Batch([record], ())) if keys.choices else None
    return found[0] if found else ()


@lru_cache(maxsize=64)
def _keys_by_name(columns: tuple[str, ...]) -> QuestionKeys:
    runs = [run for run in _option_runs(columns) if run[0].isupper() or not _is_bare(run)]
    return QuestionKeys(
        tuple(_question_columns(columns, ())),
        tuple(names.among(columns, ["instruction"])[:1]),
        (*((key,) for key in _ranked(columns, names.CHOICES)), *runs),
    )
