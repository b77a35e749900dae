"""The rows that the report shows one by one, with their diffs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from string import ascii_uppercase
from typing import NamedTuple

from stemreview.data import Position
from stemreview.diff import Span, Tone, diff_row, one_line
from stemreview.export.job import EVERY_ROW, Job
from stemreview.export.scoreboard import Json
from stemreview.figures import counted
from stemreview.review import Grouping, Mark, group_of
from stemreview.scorer import Cause, Pipeline, Row, reason_for, would_pass_with, would_pass_with_preset

MOST_LISTED = 1000
_LONGEST_RUN = 1200
_LONGEST_TEXT = 4000
_MOST_REFERENCES = 20
_QUIET_MARKS = (Mark.NONE, Mark.ACCEPTABLE)


class Piece(NamedTuple):
    """Visible text, and the name of its tone. A gap says how much of a long text is left out."""

    text: str
    tone: str


@dataclass(frozen=True, slots=True)
class Listing:
    """`total` counts the rows that would be listed without a cap. `only` is the user's filter, if any."""

    entries: list[Json]
    total: int
    only: str | None

    def has(self, contestant: int, cause: Cause) -> bool:
        return any(entry["contestant"] == contestant and entry["cause"] is cause for entry in self.entries)


def gather(job: Job) -> Listing:
    kinds: list[dict[tuple[str, Mark], list[Position]]] = [{} for _ in job.review.results.numbers]
    totals: Counter[tuple[int, tuple[str, Mark]]] = Counter()
    results = job.review.results
    for at in chain.from_iterable(job.blocks()):
        mark = results.marks.mark(at)
        if job.only != EVERY_ROW or mark not in _QUIET_MARKS or _in_doubt(job, at):
            kind = group_of(results, Grouping.CAUSE, at), mark
            totals[at.contestant, kind] += 1
            if totals[at.contestant, kind] <= MOST_LISTED:
                kinds[at.contestant].setdefault(kind, []).append(at)
    # Take rows from each contestant and each kind in turn, so that no rare kind is crowded out.
    chosen = _in_turns(_in_turns(rows.values()) for rows in kinds)
    chosen.sort(key=lambda at: (at.contestant, at.item, results.fields_of(at.contestant).index(at.field)))
    return Listing(
        [_entry(job, at) for at in chosen], totals.total(), None if job.only == EVERY_ROW else job.only
    )


def _in_doubt(job: Job, at: Position) -> bool:
    results = job.review.results
    return (
        not results.passes(at)
        or results.is_risky(at)
        or any(remark.passed is False for _, remark in job.review.opinions_on(at))
    )


def _in_turns(queues: Iterable[list[Position]]) -> list[Position]:
    taken = (row for turn in zip_longest(*queues) for row in turn if row is not None)
    return list(islice(taken, MOST_LISTED))


def _entry(job: Job, at: Position) -> Json:
    """What the template shows of a row. A missing `prediction` or `reference` is None."""
    job.tick()
    results = job.review.results
    pipeline, row, risk = results.pipeline, results.dataset.row(at), results.risk(at)
    contestant, closest = results.dataset.contestants[at.contestant], pipeline.compare(row).reference
    others = [reference for reference in row.references if reference != closest]
    return {
        "contestant": at.contestant,
        "name": results.shown_names[at.contestant],
        "item": contestant.items.shown_id(at.item),
        "field": row.field,
        "cause": results.cause(at),
        "group": str(group_of(results, Grouping.CAUSE, at)),
        "label": results.label(at),
        "standing": results.marks.standing(at),
        **(_answer if pipeline.compares_answers else _differences)(pipeline, row),
        "other_references": list(map(_plain, others[:_MOST_REFERENCES])),
        "references_left_out": len(others[_MOST_REFERENCES:]),
        "context": _plain("\n\n".join([*contestant.inputs_of(at.item).values(), *row.context])),
        "full_output": _plain(row.response or ""),
        "extra_text": results.extra_text(at),
        "risk": one_line(str(risk)) if risk else None,
        "unparsed": row.unparsed,
        "choices": [
            _plain(f"{letter}. {text}")
            for letter, text in zip(ascii_uppercase, row.question.choices, strict=False)
        ],
        "would_pass_with_preset": would_pass_with_preset(pipeline, row),
        "would_pass_with": [(name, name in pipeline.stages) for name in would_pass_with(pipeline, row)],
        "opinions": job.review.opinions_on(at),
    }


def _differences(pipeline: Pipeline, row: Row) -> Json:
    diff = diff_row(pipeline, row)
    return {
        "reference": _pieces(diff.reference) if row.references else None,
        "prediction": None if row.prediction is None else _pieces(diff.prediction),
        "reason": None,
        "remarks": diff.remarks,
        "cut_short": diff.cut_short,
    }


def _answer(pipeline: Pipeline, row: Row) -> Json:
    """The whole reference, the answer, and the response with the answer marked, if it holds more."""
    answer, response = pipeline.answer(row), row.prediction or ""
    if span := pipeline.answer_span(row):
        marked = [
            piece._replace(tone="found") if piece.tone == "equal" else piece
            for piece in _plain(response[span])
        ]
        pieces = [*_plain(response[: span.start]), *marked, *_plain(response[span.stop :])]
    else:
        pieces = _plain(response)
    return {
        "reference": _plain(pipeline.compare(row).reference) if row.references else None,
        "answer": None if answer is None else _plain(answer),
        "response": pieces if answer != response else [],
        "reason": reason_for(pipeline, row),
        "remarks": (),
        "cut_short": False,
    }


def _plain(text: str) -> list[Piece]:
    return _pieces([Span(text, Tone.EQUAL)] if text else [])


def _pieces(spans: Sequence[Span]) -> list[Piece]:
    """A long run keeps its two ends, which meet the differences. A text of very many runs keeps its start."""
    pieces: list[Piece] = []
    room = _LONGEST_TEXT
    for number, span in enumerate(spans):
        if room <= 0:
            return [*pieces, _gap(sum(len(rest.text) for rest in spans[number:]))]
        if len(span.text) <= _LONGEST_RUN:
            pieces.append(_painted(span))
        else:
            end = _LONGEST_RUN // 4
            head, tail = Span(span.text[:end], span.tone), Span(span.text[-end:], span.tone)
            pieces += _painted(head), _gap(len(span.text) - 2 * end), _painted(tail)
        room -= min(len(span.text), _LONGEST_RUN)
    return pieces


def _painted(span: Span) -> Piece:
    return Piece(span.shown, span.tone.name.lower())


def _gap(length: int) -> Piece:
    return Piece(f"{counted(length, 'character')} left out", "gap")
