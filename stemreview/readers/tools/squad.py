"""SQuAD-format data, CMRC 2018 among it, and the files of predictions by question id that go with it."""

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from stemreview.data import Contestant, Former, Items, Questions
from stemreview.errors import InputError
from stemreview.figures import counted
from stemreview.readers.columns import file_roles, question_text
from stemreview.readers.reader import LoadState, NotResultsError, Reader, make_items
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import Extras, extra_columns, extras_of, merged_extras
from stemreview.readers.values import Json, as_id, as_list, as_object, as_text, as_texts, dig, numbered
from stemreview.scorer import TEXT_FIELD, Texts

_FLAT_KEYS = frozenset({"id", "title", "context", "question", "answers"})
_LISTED_KEYS = frozenset({"id", "prediction_text", "prediction", "no_answer_probability"})
_DATA_KEY = re.compile('"(?:paragraphs|qas|answers)"')
_CMRC_ID = re.compile(r"[A-Z]+_\d+_QUERY_\d+")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Data:
    """The questions of one file, each with its passage, and the preset that scores them officially.

    `former` holds the items as an earlier release read them, which took all data for SQuAD 2.0.
    """

    source: Source
    items: Items
    passages: dict[str, str]
    preset: str
    extras: Sequence[Extras]
    questions: Questions
    former: Items | None


def _is_data(source: Source, load: LoadState) -> bool:
    # Searching the head first avoids parsing every document in the folder.
    top = source.first_record if _DATA_KEY.search(source.head) else {}
    first = as_object(dig(top, "data", 0)) or top
    flat = first.keys() <= _FLAT_KEYS and "id" in first and "text" in as_object(first.get("answers"))
    return (
        flat or "qas" in first or {"qas", "context"} & as_object(dig(first, "paragraphs", 0)).keys() != set()
    )


def _read_data(source: Source, load: LoadState) -> Sequence[Contestant]:
    _data(source, load)
    raise NotResultsError(
        source.path,
        "this is SQuAD-format data, and no predictions were found for it",
        'Name a file of predictions as well: {"question id": "answer", ...}.',
    )


def _data(source: Source, load: LoadState) -> Data:
    return load.cached((_parse, source), lambda: _parse(source, load))


def _parse(source: Source, load: LoadState) -> Data:
    rows, passages, preset = [], {}, "squad"
    answered = False
    is_second_version = (as_text(source.first_record.get("version")) or "").lstrip("vV").startswith("2")
    for number, (passage, question, parents) in enumerate(_questions(source), 1):
        item = as_id(question.get("id", question.get("query_id")))
        answers = _answers(question)
        if item is None or answers is None:
            raise source.error(
                "a question needs an id and answers", "Mend or remove it.", f"question {number}"
            )
        if "query_id" in question or _CMRC_ID.fullmatch(item):
            item, preset = item.strip(), "cmrc"
        answered = answered or bool(answers) or "is_impossible" in question
        is_second_version = is_second_version or not answers or "is_impossible" in question
        asked = question.get("question", question.get("query_text"))
        extras = extras_of(parents | question, load)
        rows.append((item, answers, as_texts([asked, passage]), extras, question_text(asked)))
        passages[item] = passage or ""
    if not answered:
        raise source.error(
            "no question has an answer to compare with", "Use a split whose answers are public."
        )
    ids, given, contexts, kept, texts = map(list, zip(*rows, strict=True))
    items = make_items(ids, {TEXT_FIELD: [_references(answers, preset) for answers in given]}, contexts)
    former = None
    if not is_second_version and (whole := tuple(map(as_texts, given))) != items.references[TEXT_FIELD]:
        items, former = make_items(ids, {TEXT_FIELD: whole}, contexts), items
    return Data(source, items, passages, preset, kept, Questions(tuple(texts)), former)


def _questions(source: Source) -> Iterator[tuple[str | None, dict[str, Json], dict[str, Json]]]:
    """Each question with its passage, and the members of the article and paragraph that it is in, if any."""
    is_wrapped = "data" in source.first_record
    records = numbered("record", as_list(dig(source.document(), "data"))) if is_wrapped else source.records()
    for place, record in records:
        for paragraph in as_list(dig(record, "paragraphs")) or [record]:
            if not isinstance(paragraph, dict):
                raise source.error("an article or paragraph is not an object", "Mend or remove it.", place)
            passage = as_text(paragraph.get("context", paragraph.get("context_text")))
            if "paragraphs" not in paragraph:
                questions = paragraph.get("qas", paragraph)
                for question in questions if isinstance(questions, list) else [questions]:
                    yield passage, as_object(question), record | paragraph


def _answers(question: dict[str, Json]) -> list[str] | None:
    given = question.get("answers", [] if question.get("is_impossible") else None)
    listed = given.get("text") if isinstance(given, dict) else given
    if not isinstance(listed, list):
        return None
    texts = [as_text(answer.get("text") if isinstance(answer, dict) else answer) for answer in listed]
    return None if None in texts else list(dict.fromkeys(cast(list[str], texts)))


def _references(answers: list[str], preset: str) -> Texts:
    """An unanswerable question's answer is "". SQuAD 2.0 drops answers such as `.`, which match ""."""
    if preset == "squad" and len(answers) > 1:
        answers = list(filter(_has_words, answers)) or answers
    return as_texts(answers or "")


def _has_words(answer: str) -> bool:
    return not set(answer.lower().translate(_NO_PUNCTUATION).split()) <= {"a", "an", "the"}


def _is_predictions(source: Source, load: LoadState) -> bool:
    first = source.first_record
    by_id = len(source.preview) == 1 and isinstance(source.preview[0], dict)
    if not _is_listed(first) and not (first and by_id):
        return False
    candidates = _candidates(source, load)
    if not candidates:
        return False
    if load.references is not None and source.explicit:
        return True
    answers = _records_by_id(source)
    return any(not data.passages.keys().isdisjoint(answers) for data in candidates)


def _is_listed(record: dict[str, Json]) -> bool:
    """A record with an id and an answer, such as Hugging Face's SQuAD metric takes."""
    return "id" in record and len(record) > 1 and record.keys() <= _LISTED_KEYS


def _candidates(source: Source, load: LoadState) -> list[Data]:
    """The data named by `--references`, else that among the paths, else that beside the predictions."""
    if references := load.references:
        return [_data(references, load)] if _is_data(references, load) else []
    given = load.cached(_sound_data, lambda: _sound_data(load.sources, load))
    return given or load.cached((_sound_data, source.folder), lambda: _sound_data(load.beside(source), load))


def _sound_data(sources: Iterable[Source], load: LoadState) -> list[Data]:
    found = []
    for source in sources:
        # Any fault is reported when the loader comes to that file itself.
        with suppress(InputError), source.borrowed():
            if source.suffix in (".json", ".jsonl") and _is_data(source, load):
                found.append(_data(source, load))
    return found


def _records_by_id(source: Source) -> dict[str, Json]:
    """For each id its record, or only its answer where the file is an object from ids to answers."""
    if _is_listed(source.first_record):
        return {as_id(dig(record, "id")) or "": record for _, record in source.records()}
    return as_object(source.document())


def _read_predictions(source: Source, load: LoadState) -> Sequence[Contestant]:
    answers = records = _records_by_id(source)
    if _is_listed(source.first_record):
        key = "prediction" if "prediction" in source.first_record else "prediction_text"
        answers = {item: dig(record, key) for item, record in records.items()}
    if not any(isinstance(answer, str) for answer in answers.values()):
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
    own = (extras_of(records.get(item), load) for item in items.ids)
    extras = extra_columns(load.options, list(map(merged_extras, own, data.extras)))
    columns = {TEXT_FIELD: predictions}
    former = None if data.former is None else Former(data.former, columns)
    found = Contestant(source.name(), source.path, items, columns, extras=extras, questions=data.questions)
    return [replace(found, former=former)]


def _paired(source: Source, answers: dict[str, Json], candidates: list[Data]) -> Data:
    """The data that is answered most fully. Translations share ids, and differ in the passages quoted."""

    def fit(data: Data) -> tuple[float, int, int, bool, int]:
        shared = data.passages.keys() & answers.keys()
        quoted = sum(
            isinstance(answers[item], str) and answers[item] in data.passages[item] for item in shared
        )
        together = data.source.path.parent == source.path.parent
        alike = len(file_roles.name_words(data.source) & file_roles.name_words(source))
        return len(shared) / len(data.passages), len(shared), quoted, together, alike

    fits = list(map(fit, candidates))
    best = [data for data, found in zip(candidates, fits, strict=True) if found == max(fits)]
    names = " and ".join(str(data.source.path) for data in best)
    if not max(fits)[0]:
        raise source.error(
            f"none of its ids is a question of {names}", "Pass its own data with --references."
        )
    if any(data.items.references != best[0].items.references for data in best):
        raise source.error(f"it fits {names} equally well", "Choose one with --references.")
    return best[0]


DATA = Reader(_is_data, _read_data)
PREDICTIONS = Reader(_is_predictions, _read_predictions)
