"""Which columns of a table hold the id, the reference, the predictions and the context."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.fuzz import ratio

from stemreview.readers import names
from stemreview.readers.columns.replies import reply
from stemreview.readers.syntax import RawTable
from stemreview.readers.values import Json, as_prediction, as_references, as_text, dig
from stemreview.scorer import as_tuple

_TEXT_INSIDE = ("content", "text", "answer", "ans", "final_answer", "label")
_MOST_INPUTS = 2
_MOST_COMPARED = 50
_CHARS_COMPARED = 500
_NUMBER_OR_TRUTH = re.compile(r"(?i)[-+]?[\d.]+(?:e[-+]?\d+)?%?|true|false")


def candidates(table: RawTable, usual: Sequence[str]) -> list[str]:
    """The columns with one of the names; failing that, the nested keys with one."""
    if found := names.among(table.top, usual):
        return found
    return [leaf for leaf in table.leaves if "." in leaf and names.among([leaf.rpartition(".")[2]], usual)]


def guess_references(table: RawTable, predictions: Sequence[str]) -> list[str]:
    """The columns that could be the reference. Those that repeat another's values count once."""
    tiers = [names.REFERENCE_PROPER, names.REFERENCE]
    if predictions:
        tiers.append(names.REFERENCE_BESIDE_PREDICTION)
    free = [name for name in table.top if name not in predictions]
    texts = names.among(free, names.REFERENCE_BESIDE_TRANSCRIPT)
    if texts and (names.among(predictions, names.TRANSCRIPT) or _agree(table, [*texts, *predictions])):
        tiers.append(names.REFERENCE_BESIDE_TRANSCRIPT)
    found = next(filter(None, (names.among(free, tier) for tier in tiers)), None)
    if found is None:
        inside = tuple(f"{name}." for name in predictions)
        nested = candidates(table, names.REFERENCE)
        found = [name for name in nested if name not in predictions and not name.startswith(inside)]
        clear = [name for name in found if names.among([name.rpartition(".")[2]], names.REFERENCE_CLEAR)]
        found = clear or found or names.among(free, names.ALIASES)
    distinct: dict[str, list[Json]] = {}
    for name in found:
        if (values := table.values(name)) not in distinct.values():
            distinct[name] = values
    return list(distinct)


def guess_predictions(table: RawTable, reference: str | None = None) -> list[str]:
    """The columns of predictions, one for each contestant."""
    free = [name for name in table.top if name != reference]
    plain = names.among(free, names.PREDICTION)
    by_model = {name: names.model_word(name) for name in free}
    numeric = [name for name in free if by_model[name] and is_numeric(table, name)]
    if numeric and answers_are_words(table, plain, reference):
        # Where the answers are words, a numeric column such as `pred_prob` is a measure, not a contestant.
        by_model |= dict.fromkeys(numeric)
    if proper := names.among(free, [names.PREDICTION_PROPER]):
        return proper + [name for name in free if by_model[name] == names.PREDICTION_PROPER]
    others = [name for name in free if by_model[name] not in (None, "answer") and name not in plain]
    if plain or others:
        return plain + others
    clear = reference or names.among(free, names.REFERENCE_CLEAR)
    if clear and (found := names.among(free, names.PREDICTION_BESIDE_REFERENCE)):
        return found[:1]
    answers = [name for name in free if by_model[name] and names.words(name)[-1] == "answer"]
    if answers and (clear or names.among(free, names.REFERENCE)):
        return answers
    return [name for name in candidates(table, names.PREDICTION) if name != reference]


def without_new_names(table: RawTable, keys: list[str], usual: Sequence[str]) -> list[str]:
    """Usual columns that each answer other items are one column that was renamed. Its first name stands."""
    if len(keys) < 2 or len(names.among(keys, usual)) < len(keys):
        return keys
    item = guess_id(table)
    ids = list(map(str, table.values(item))) if item else list(map(str, range(len(table.sample))))
    filled = [[row for row, text in enumerate(predicted(table, key)) if text] for key in keys]
    answered = [{ids[row] for row in rows} for rows in filled]
    if not all(filled) or sum(map(len, answered)) > len(set().union(*answered)):
        return keys
    return [min(zip(filled, keys, strict=True))[1]]


def answers_are_words(table: RawTable, predictions: Sequence[str], reference: str | None) -> bool:
    """Whether the answers are words: no prediction column is numeric, and most references are not."""
    if not predictions or any(is_numeric(table, name) for name in predictions):
        return False
    columns = [reference] if reference else guess_references(table, predictions)
    texts = [text for name in columns for text in _texts(table, name)]
    return sum(bool(_NUMBER_OR_TRUTH.fullmatch(text.strip("[]\"' "))) for text in texts) <= len(texts) / 2


def is_numeric(table: RawTable, key: str) -> bool:
    texts = list(_texts(table, key))
    return bool(texts) and all(map(_NUMBER_OR_TRUTH.fullmatch, texts))


def _texts(table: RawTable, key: str) -> Iterator[str]:
    """A column's sampled values as text, without the blank ones."""
    return filter(None, map(as_text, table.values(key)))


def predicted(table: RawTable, key: str) -> list[str | None]:
    """A column of the sample, read as predictions."""
    return [as_prediction(reply(value)) for value in table.values(key)]


def predictions_by_likeness(table: RawTable, reference: str) -> list[str]:
    """Columns such as `alpha_transcript` and `beta_transcript`, if any of them resembles the references."""
    found = [name for name in table.top if name != reference and names.is_written_by_model(name)]
    found = [name for name in found if any(predicted(table, name)) and not is_numeric(table, name)]
    likeness = [_likeness(table, reference, name) for name in found]
    return found if any(0.5 <= share < 1 for share in likeness) else []


def transcript_columns(table: RawTable, reference: str | None) -> tuple[str | None, list[str]]:
    """The last guess: a reference such as `text`, and columns such as `asr` that resemble it."""
    usual = names.TRUE_TRANSCRIPT + names.REFERENCE_BESIDE_TRANSCRIPT
    reference = reference or next(iter(names.among(table.top, usual)), None)
    if reference is None:
        return None, []
    free = (name for name in table.top if name != reference and not names.among([name], usual))
    found = [name for name in free if names.is_recognised(name) and not is_numeric(table, name)]
    return reference, found if any(0.5 <= _likeness(table, reference, name) < 1 for name in found) else []


def _likeness(table: RawTable, reference: str, key: str) -> float:
    """The share of the sample in which a column is close to a reference or ends with one. A copy has 1."""
    close = equal = 0
    for value, given in zip(table.values(reference), predicted(table, key), strict=True):
        text = (given or "")[-_CHARS_COMPARED:]
        wanted = [one[-_CHARS_COMPARED:] for one in as_tuple(as_references(value, lists_in_text=True)) if one]
        equal += text in wanted
        ending = re.findall(r"\w+", text.casefold())[-3:]
        close += any(
            one.casefold() in ending or ratio(one.casefold(), text.casefold()) > 60 for one in wanted
        )
    return 1 if equal == len(table.sample) else min(close / len(table.sample), 0.99)


def output_as_reference(table: RawTable, predictions: Sequence[str]) -> str | None:
    """Instruction data calls its right answer `output`, and some benchmarks list theirs under `outputs`."""
    name = next(iter(names.among(table.top, ("output", "outputs"))), None)
    if name is None or not set(predictions) - {name}:
        return None
    listed = {
        key for key in (name, *predictions) if any(isinstance(value, list) for value in table.values(key))
    }
    is_list_of_answers = listed == {name} and names.fold(name) == "outputs"
    return name if is_list_of_answers or names.among(table.top, ["instruction"]) else None


def guess_id(table: RawTable, reference: str | None = None) -> str | None:
    """Ids come from the reference side, since models get them wrong."""
    inner = [
        f"{reference}.{name}" for name in ("qid", "id") if reference and table.has(f"{reference}.{name}")
    ]
    if inner and inner[0].endswith(".qid"):
        return inner[0]
    return next(iter(names.among(table.top, names.ID) + inner), None)


def guess_contexts(table: RawTable, taken: Sequence[str | None]) -> list[str]:
    """The usual context names as this table spells them. Later rows may have those that the sample lacks."""
    spelled = (next(iter(names.among(table.top, [name])), name) for name in names.CONTEXT)
    return [name for name in spelled if name not in taken]


def guess_inputs(table: RawTable, taken: Sequence[str], *, has_context: bool) -> list[str]:
    """Columns to show beside the context or, where there is none, in its place."""
    if has_context:
        found = names.among(table.top, ["instruction"])
    else:
        nested = [leaf for leaf in table.leaves if names.among([leaf.rpartition(".")[2]], names.CONTEXT)]
        media = [name for name in table.top if _is_media(table, name)]
        found = names.among(table.top, names.INPUT) + nested + media
    free = (name for name in dict.fromkeys(found) if name not in taken and not table.holds_objects(name))
    return list(free)[:_MOST_INPUTS]


def _is_media(table: RawTable, key: str) -> bool:
    """Whether a column names the recordings or pictures that were transcribed."""
    first = table.sample[0].get(key) if table.sample else None
    return isinstance(first, str) and bool(names.MEDIA_FILE.fullmatch(first[-_CHARS_COMPARED:]))


def sole_text(table: RawTable) -> list[str]:
    """The one column that is neither an id nor a context, if there is just one."""
    others = [name for name in table.top if not names.among([name], names.ID + names.CONTEXT)]
    return others if len(others) == 1 else []


def clear_roles(table: RawTable) -> dict[str, str]:
    """The column for each role, where the names leave no doubt."""
    predictions = guess_predictions(table)
    references = guess_references(table, predictions)
    reference = references[0] if len(references) == 1 else None
    roles = {
        "id": guess_id(table, reference),
        "reference": reference,
        "prediction": predictions[0] if len(predictions) == 1 else None,
        "context": next(filter(table.has, guess_contexts(table, [])), None),
    }
    return {role: name for role, name in roles.items() if name}


def text_of_reference(table: RawTable, key: str) -> str:
    """The path to the texts, where a reference wraps them with their offsets or aliases."""
    for path in (f"{key}.text", f"{key}.answer"):
        if table.has(path) and (table.has(f"{key}.answer_start") or not table.holds_objects(key)):
            return path
    return f"{key}.aliases" if table.has(f"{key}.aliases") and table.has(f"{key}.value") else key


def texts_of_prediction(table: RawTable, key: str) -> list[str]:
    """The paths to the texts, where the prediction for a plain reference is an object. Empty if unclear."""
    values = [dig(value, 0) if isinstance(value, list) else value for value in map(reply, table.values(key))]
    objects = sum(isinstance(value, dict) for value in values)
    if objects <= sum(value not in (None, "", []) for value in values) / 2:
        return [key]
    leaves = [leaf for leaf in table.leaves if leaf.startswith(f"{key}.")]
    named = [leaf for leaf in leaves if names.among([leaf[len(key) + 1 :]], names.PREDICTION)]
    inside = [path for name in _TEXT_INSIDE if table.has(path := f"{key}.{name}")]
    return (named + inside)[:1] or (leaves if key.endswith("s") else [])


def looks_like_results(table: RawTable) -> bool:
    """Whether the columns have the usual names, or hold what looks like answers to one another.

    A reference beside an outcome counts, as does one beside a column that is like it. So do any two columns
    that are equal in some rows but not in all.
    """
    columns = table.leaves[:_MOST_COMPARED]
    predictions = guess_predictions(table)
    for reference in guess_references(table, predictions)[:1]:
        others = (name for name in columns if name != reference and not names.is_about_item(name))
        outcomes = [name for name in names.among(table.top, names.OUTCOME) if is_numeric(table, name)]
        if predictions or outcomes or any(0.5 <= _likeness(table, reference, name) < 1 for name in others):
            return True
    return any(len(table.sample) / 10 <= count < len(table.sample) for count in _agree(table, columns))


def _agree(table: RawTable, columns: Sequence[str]) -> list[int]:
    """For each pair of the columns that ever hold the same words, the number of rows where they do."""
    agreements: dict[tuple[str, str], int] = {}
    for values in zip(*map(table.values, columns), strict=True):
        holders: dict[str, str] = {}
        for name, value in zip(columns, values, strict=True):
            text = value.strip().lower() if isinstance(value, str) else ""
            if any(map(str.isalpha, text)) and (first := holders.setdefault(text, name)) != name:
                agreements[first, name] = agreements.get((first, name), 0) + 1
    return list(agreements.values())


def examples(table: RawTable) -> dict[str, str]:
    """Each column that could be chosen, with its first value."""
    columns = dict.fromkeys(table.leaves[:200] + table.top[:200])
    return {name: next(_texts(table, name), "")[:200] for name in columns}
