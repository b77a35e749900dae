"""SQuAD-format data, CMRC 2018 among it, and the files of predictions by question id that go with it."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from stemreview.data import Contestant, Items
from stemreview.errors import InputError
from stemreview.figures import counted
from stemreview.readers.file_names import words
from stemreview.readers.format import Format, Load, NotResultsError, Rows, make_items
from stemreview.readers.source import Source
from stemreview.readers.tools.samples import as_list, as_object, first_record
from stemreview.readers.values import Json, as_id, as_text, as_texts, dig
from stemreview.scorer import TEXT_FIELD, Texts

_FLAT_KEYS = frozenset({"id", "title", "context", "question", "answers"})
_LISTED_KEYS = frozenset({"id", "prediction_text", "prediction", "no_answer_probability"})
_CMRC_ID = re.compile(r"[A-Z]+_\d+_QUERY_\d+")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Data:
    """The questions of one file, each with its passage, and the preset that scores them officially."""

    source: Source
    items: Items
    passages: dict[str, str]
    preset: str


def _is_data(source: Source, load: Load) -> bool:
    top = first_record(source)
    first = as_object(dig(top, "data", 0)) or top
    flat = first.keys() <= _FLAT_KEYS and "id" in first and "text" in as_object(first.get("answers"))
    return (
        flat or "qas" in first or {"qas", "context"} & as_object(dig(first, "paragraphs", 0)).keys() != set()
    )


def _read_data(source: Source, load: Load) -> Sequence[Contestant]:
    _data(source, load)
    raise NotResultsError(
        source.path,
        "this is SQuAD-format data, and no predictions were found for it",
        'Name a file of predictions as well: {"question id": "answer", ...}.',
    )


def _data(source: Source, load: Load) -> Data:
    key = (DATA, source)
    if key not in load.memo:
        load.memo[key] = _parse(source)
    return cast(Data, load.memo[key])


def _parse(source: Source) -> Data:
    rows, passages, preset = Rows(), {}, "squad"
    answered = False
    for number, (passage, question) in enumerate(_questions(source), 1):
        item = as_id(question.get("id", question.get("query_id")))
        answers = _answers(question)
        if item is None or answers is None:
            raise source.error(
                "a question needs an id and answers", "Mend or remove it.", f"question {number}"
            )
        if "query_id" in question or _CMRC_ID.fullmatch(item):
            item, preset = item.strip(), "cmrc"
        answered = answered or bool(answers) or "is_impossible" in question
        asked = question.get("question", question.get("query_text"))
        rows.add(item, _references(answers, preset), None, as_texts([asked, passage]))
        passages[item] = passage or ""
    if not answered:
        raise source.error(
            "no question has an answer to compare with", "Use a split whose answers are public."
        )
    return Data(source, make_items(rows.ids, {TEXT_FIELD: rows.references}, rows.contexts), passages, preset)


def _questions(source: Source) -> Iterator[tuple[str | None, dict[str, Json]]]:
    """Each question and its passage, from articles, from bare paragraphs, or from a record for each."""
    for place, record in source.records("data") if "data" in first_record(source) else source.records():
        for paragraph in as_list(dig(record, "paragraphs")) or [record]:
            if not isinstance(paragraph, dict):
                raise source.error("an article or paragraph is not an object", "Mend or remove it.", place)
            passage = as_text(paragraph.get("context", paragraph.get("context_text")))
            if "paragraphs" not in paragraph:
                questions = paragraph.get("qas", paragraph)
                for question in questions if isinstance(questions, list) else [questions]:
                    yield passage, as_object(question)


def _answers(question: dict[str, Json]) -> list[str] | None:
    given = question.get("answers", [] if question.get("is_impossible") else None)
    listed = given.get("text") if isinstance(given, dict) else given
    if not isinstance(listed, list):
        return None
    texts = [as_text(each.get("text") if isinstance(each, dict) else each) for each in listed]
    return None if None in texts else list(dict.fromkeys(cast(list[str], texts)))


def _references(answers: list[str], preset: str) -> Texts:
    """An unanswerable question's answer is "". SQuAD drops answers such as `.`, which "" would match."""
    if preset == "squad" and len(answers) > 1:
        answers = [each for each in answers if _has_words(each)] or answers
    return as_texts(answers or "")


def _has_words(answer: str) -> bool:
    return not set(answer.lower().translate(_NO_PUNCTUATION).split()) <= {"a", "an", "the"}


def _is_predictions(source: Source, load: Load) -> bool:
    first = first_record(source)
    by_id = len(source.preview) == 1 and isinstance(source.preview[0], dict)
    if not _is_listed(first) and not (first and by_id):
        return False
    candidates = _candidates(source, load)
    if not candidates:
        return False
    named = load.references is not None and source.explicit
    return named or any(
        not each.passages.keys().isdisjoint(_answers_by_id(source, load)) for each in candidates
    )


def _is_listed(record: dict[str, Json]) -> bool:
    """A record with an id and an answer, such as Hugging Face's SQuAD metric takes."""
    return "id" in record and len(record) > 1 and record.keys() <= _LISTED_KEYS


def _candidates(source: Source, load: Load) -> list[Data]:
    """The data named by `--references`, else that among the paths, else that beside the predictions."""
    if references := load.references:
        return [_data(references, load)] if _is_data(references, load) else []
    if DATA not in load.memo:
        load.memo[DATA] = list(_sound_data(load.sources, load))
    beside = (DATA, source.path.parent)
    if not load.memo[DATA] and beside not in load.memo:
        load.memo[beside] = list(_sound_data(load.beside(source), load))
    return cast(list[Data], load.memo[DATA] or load.memo[beside])


def _sound_data(sources: Iterable[Source], load: Load) -> Iterator[Data]:
    for source in sources:
        try:
            if source.suffix in (".json", ".jsonl") and _is_data(source, load):
                yield _data(source, load)
        except InputError:
            # The fault is reported when that file is read in its own right.
            continue


def _answers_by_id(source: Source, load: Load) -> dict[str, Json]:
    key = (PREDICTIONS, source)
    if key not in load.memo:
        if _is_listed(first := first_record(source)):
            name = "prediction" if "prediction" in first else "prediction_text"
            load.memo[key] = {as_id(dig(each, "id")): dig(each, name) for _, each in source.records()}
        else:
            # The head is enough to know a file of n-best lists, which is large and is not read.
            load.memo[key] = source.document() if _has_texts(first) else first
    return as_object(load.memo[key])


def _has_texts(answers: dict[str, Json]) -> bool:
    return any(isinstance(each, str) for each in answers.values())


def _read_predictions(source: Source, load: Load) -> Sequence[Contestant]:
    answers = _answers_by_id(source, load)
    if not _has_texts(answers):
        raise NotResultsError(
            source.path,
            "it has no answer texts, as in a file of n-best lists or no-answer odds",
            'Open the predictions: {"question id": "answer", ...}.',
        )
    data = _paired(source, answers, _candidates(source, load))
    load.claim(data.source)
    name, items = data.source.path.name, data.items
    predictions = [as_text(answers.get(item)) for item in items.ids]
    source.note(f"answers from {name}; --preset {data.preset} is its official exact match")
    if extra := len(answers.keys() - data.passages.keys()):
        source.note(f"left out {counted(extra, 'prediction')} for ids that {name} lacks")
    if missing := predictions.count(None):
        source.warn(
            f"no prediction for {missing:,} of the {len(items):,} questions in {name}; they count as missing."
        )
    return [Contestant(source.name(), source.path, items, {TEXT_FIELD: predictions})]


def _paired(source: Source, answers: dict[str, Json], candidates: list[Data]) -> Data:
    """The data that is answered most fully. Translations share ids, and differ in the passages quoted."""

    def fit(data: Data) -> tuple[float, int, int, bool, int]:
        shared = data.passages.keys() & answers.keys()
        quoted = sum(
            isinstance(answers[item], str) and answers[item] in data.passages[item] for item in shared
        )
        together = data.source.path.parent == source.path.parent
        alike = len(words(data.source) & words(source))
        return len(shared) / len(data.passages), len(shared), quoted, together, alike

    fits = [fit(each) for each in candidates]
    best = [data for data, each in zip(candidates, fits, strict=True) if each == max(fits)]
    names = " and ".join(str(each.source.path) for each in best)
    if not max(fits)[0]:
        raise source.error(
            f"none of its ids is a question of {names}", "Pass its own data with --references."
        )
    if any(each.items.references != best[0].items.references for each in best):
        raise source.error(f"it fits {names} equally well", "Choose one with --references.")
    return best[0]


DATA = Format("SQuAD data", _is_data, _read_data)
PREDICTIONS = Format("SQuAD predictions", _is_predictions, _read_predictions)
