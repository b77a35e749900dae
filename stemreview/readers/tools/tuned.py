"""The file that `tune` writes: each item as it was read from another file, with the model's whole reply.

Nothing in it is guessed or split again, so its rows keep their keys under any flags and config.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from stemreview.data import GROUP_COLUMN, Contestant, Questions, Run
from stemreview.figures import counted
from stemreview.readers.columns import NULL, Answers, split_responses, whole_answers
from stemreview.readers.generic import whole_pair
from stemreview.readers.reader import LoadState, Reader, make_items
from stemreview.readers.syntax import TUNE_WRITER, Batch, Source
from stemreview.readers.values import Json
from stemreview.scorer import TEXT_FIELD, Meanings, Texts, as_tuple


class _Record(msgspec.Struct, omit_defaults=True):
    """`input` is what followed the prompt, where that is not the context. `error` says why no reply came."""

    written_by: str
    id: str
    reference: Texts | dict[str, Texts]
    context: Texts
    prediction: str | None
    model: str = ""
    error: str = ""
    id_is_derived: bool = False
    input: str | None = None
    question: str = ""
    choices: tuple[str, ...] = ()
    meanings: Meanings = ()
    kept: dict[str, str | None] = {}


def tuned_record(
    source: Contestant,
    index: int,
    kept: Sequence[str],
    model_input: str,
    *,
    model: str,
    prediction: str | None,
    error: str,
) -> dict[str, object]:
    """The record for one of the source's items."""
    items, question = source.items, source.question(index)
    context = items.contexts[index]
    fields = {
        name: texts for name, column in items.references.items() if (texts := column[index]) is not None
    }
    references = {text for texts in fields.values() for text in as_tuple(texts)}
    record = _Record(
        TUNE_WRITER,
        items.ids[index],
        fields.get(TEXT_FIELD, ()) if items.fields == (TEXT_FIELD,) else fields,
        context,
        prediction,
        model,
        error,
        id_is_derived=index in items.derived,
        input=None if model_input == context else model_input,
        question="" if question.text == "\n\n".join(as_tuple(context)) else question.text,
        choices=question.choices,
        meanings=tuple(pair for pair in question.meanings if pair[0] in references),
        kept={name: source.extras[name][index] for name in kept if name in source.extras},
    )
    return dict(msgspec.to_builtins(record))


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    records = [_record(source, place, value) for place, value in source.records()]
    if load.references:
        load.claim(load.references)
    objects = [
        record.reference if isinstance(record.reference, dict) else {TEXT_FIELD: record.reference}
        for record in records
    ]
    fields = dict.fromkeys(name for members in objects for name in members) or [TEXT_FIELD]
    references = {name: [members.get(name) for members in objects] for name in fields}
    replies = [record.prediction for record in records]
    is_plain = list(fields) == [TEXT_FIELD]
    answers = Answers({TEXT_FIELD: replies}) if is_plain else _split(replies, references)
    items = make_items([record.id for record in records], references, [record.context for record in records])
    failed = [index for index, record in enumerate(records) if record.error and record.prediction is None]
    if failed:
        source.warn(
            f"the total leaves out {counted(len(failed), 'item')} whose request failed. "
            "Run the same `stemreview tune` command to ask again."
        )
    options = load.options
    kept = {name: name for name in options.extra_keys if name not in options.opinion_keys}
    if options.group_key is not None:
        kept[GROUP_COLUMN] = options.group_key
        load.columns.update({name: None for record in records for name in record.kept})
    questions = zip(*((record.question, record.choices, record.meanings) for record in records), strict=True)
    contestant = Contestant(
        source.name(),
        source.path,
        replace(items, derived=frozenset(at for at, record in enumerate(records) if record.id_is_derived)),
        answers.predictions,
        frozenset(answers.unparsed),
        extras={name: [record.kept.get(key) for record in records] for name, key in kept.items()},
        questions=Questions(*(column if any(column) else None for column in questions)),
        run=Run(is_tuned=True),
        left_out=frozenset(failed),
        model_inputs=[record.input for record in records],
    )
    return [contestant]


def _record(source: Source, place: str, value: Json) -> _Record:
    try:
        return msgspec.convert(value, _Record)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem = f"this is not a record as {TUNE_WRITER} writes it ({error})"
        raise source.error(problem, "Mend or remove it.", place) from None


def _split(replies: list[str | None], references: dict[str, list[Texts | None]]) -> Answers:
    """A null or a list that was taken whole is written as text. Comparing it may respell the reference."""
    batch = Batch([{"reply": reply} for reply in replies], ())
    answers = split_responses(batch, "reply", references, references)
    wholes = {name: list(map(_whole, column)) for name, column in references.items()}
    for name, given in whole_answers(replies, wholes, references).items():
        for row, reference in enumerate(wholes[name]):
            if reference:
                references[name][row], answers.predictions[name][row] = whole_pair(reference, given[row])
    return answers


def _whole(texts: Texts | None) -> str | None:
    return texts if isinstance(texts, str) and (texts == NULL or texts[:1] + texts[-1:] == "[]") else None


READER = Reader(lambda source, _: source.first_record.get("written_by") == TUNE_WRITER, _read)
