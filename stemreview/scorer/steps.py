"""The texts of a row after each stage, for showing and explaining an outcome that is already decided."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from stemreview.scorer.batch import Comparison
from stemreview.scorer.bulk import normalizer, one_by_one
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.row import Row
from stemreview.scorer.stage import Stage, Step


def follow(stages: Sequence[Stage], pairs: Sequence[tuple[Row, Comparison]]) -> list[list[Step]]:
    """For each row, a step with its raw texts and then a step for each stage."""
    references = [compared.reference for _, compared in pairs]
    predictions = [row.prediction or "" for row, _ in pairs]
    columns = [("", references, predictions)]
    for stage in stages:
        if stage.acts_on("reference"):
            references = one_by_one([stage], references)
        if stage.needs_row:
            predictions = [
                text if stage.name in compared.skipped else text[stage.span(text, row)]
                for text, (row, compared) in zip(predictions, pairs, strict=True)
            ]
        elif stage.acts_on("prediction"):
            predictions = one_by_one([stage], predictions)
        columns.append((stage.name, references, predictions))
    # A stage may make something of an empty text, but a missing one stays empty.
    return [
        [
            Step(
                name,
                references[index] if row.references else "",
                "" if row.prediction is None else texts[index],
            )
            for name, references, texts in columns
        ]
        for index, (row, _) in enumerate(pairs)
    ]


def raw_answer(stages: Sequence[Stage], row: Row, compared: Comparison) -> str | None:
    """The part of the prediction that the extractors kept, as it was written. None if they found nothing."""
    if row.prediction is None or not any(stage.extracts for stage in stages):
        return row.prediction
    found = locate_answer(stages, row, compared)
    if isinstance(found, NoAnswer):
        return None
    return row.prediction[found] if isinstance(found, slice) else found


def locate_answer(stages: Sequence[Stage], row: Row, compared: Comparison) -> slice | str | NoAnswer:
    """Where the answer stands in the prediction.

    Where it cannot be traced back through an earlier stage, it is given as the text that this stage left.
    """
    texts = [step.prediction for step in follow(stages, [(row, compared)])[0]]
    for stage, (before, after) in zip(stages, pairwise(texts), strict=True):
        if stage.find_answer and before and not after:
            found = stage.find_answer(before, row)
            return found if isinstance(found, NoAnswer) else NoAnswer("The response gives no answer")
    changing = [index for index in range(len(stages)) if texts[index] != texts[index + 1]]
    while changing and not stages[changing[-1]].extracts:
        changing.pop()
    if not changing:
        return slice(0, len(texts[0]))
    span = slice(0, len(texts[changing[-1] + 1]))
    for index in reversed(changing):
        stage, before, kept = stages[index], texts[index], texts[index + 1][span]
        if stage.extracts:
            offset = stage.span(before, row).start
            span = slice(span.start + offset, span.stop + offset)
        elif stage.is_custom or stage.apply(before[(span := _span_before(stage, before, span))]) != kept:
            return kept
    return span


def _span_before(stage: Stage, text: str, span: slice) -> slice:
    """The part of a text that becomes this span of the result, if the stage works from left to right."""

    def length_after(offset: int) -> int:
        return len(normalizer((stage,))([text[:offset]])[0])

    offsets = range(len(text) + 1)
    start, stop = (bisect_left(offsets, end, key=length_after) for end in (span.start + 1, span.stop))
    return slice(start - 1, stop)
