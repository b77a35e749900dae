"""Forgiving a word confusion everywhere, by adding it to a mapping of whole words."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.review.confusions import confusions_in
from stemreview.review.outcomes import items_of
from stemreview.review.results import Results
from stemreview.scorer import Batch, MappingStage, Pipeline, Row, WordConfusion

_NAME = "map-words"
_BLOCKS_CHECKED = 24


class Forgiven(NamedTuple):
    """`along` holds the confusions that had to be forgiven too, so that their rows still pass."""

    stage: MappingStage
    along: list[WordConfusion]


def forgiving_stage(results: Results, confusion: WordConfusion) -> Forgiven:
    """The mapping with one more confusion, written in the direction that fails no passing row.

    Mapping `to` would fail `to day` against `today`, which passes once spaces are dropped.
    """
    if confusion.is_passage:
        raise StemreviewError(f"{confusion} is a passage, too long to forgive everywhere. Judge this row.")
    results = results.under(results.pipeline.without_recorded)
    pipeline, stage = results.pipeline, _stage_in_use(results.pipeline)
    if stage.pairs and stage.name not in pipeline.stages:
        alone = Pipeline((stage.name,), custom=(stage,))
        confusion = WordConfusion(*(alone.normalize(words, "reference") for words in confusion))
        if confusion.reference == confusion.prediction:
            return Forgiven(stage, [])
    tried, fragile = [], list(_fragile_rows(results))
    for pair in _directions(stage, confusion):
        grown = _with_pairs(stage, [pair])
        if not (broken := _failing(pipeline.with_custom(grown), fragile)):
            return Forgiven(grown, [])
        tried.append((broken, pair))
    if not tried:
        raise StemreviewError(f"The stage {stage.name} maps these words already. To edit it: p, then e.")
    broken, pair = min(tried, key=lambda found: len(found[0]))
    along = list(dict.fromkeys(found for row in broken for found in confusions_in(pipeline, row)))
    along = [found for found in along if {*pair[0].split()} & {*" ".join(found).split()}]
    # The words are joined, which leaves none of them for the new pair to find.
    return Forgiven(_with_pairs(stage, [*map(_joining, along), pair]), along)


def _stage_in_use(pipeline: Pipeline) -> MappingStage:
    """The last word mapping that runs, since a confusion is what that one left. Or else one to turn on."""
    mappings = pipeline.word_mappings
    for name in [name for name in pipeline.stages if name in mappings][-1:] or [_NAME]:
        if name in mappings and mappings[name].side == "both":
            return mappings[name]
    return MappingStage(pipeline.unused_name(_NAME), (), words=True)


def _directions(stage: MappingStage, confusion: WordConfusion) -> list[tuple[str, str]]:
    """A missing or an extra word has one direction: it is dropped. No words are mapped twice."""
    taken = {"", *dict(stage.pairs)}
    first = _joining(confusion)
    return [(old, new) for old, new in (first, first[::-1]) if old not in taken]


def _joining(confusion: WordConfusion) -> tuple[str, str]:
    """From more words to fewer, since splitting a word would double the errors on it elsewhere."""
    old, new = sorted(confusion, key=lambda words: -len(words.split()))
    return old, new


def _with_pairs(stage: MappingStage, pairs: Iterable[tuple[str, str]]) -> MappingStage:
    table = dict(stage.pairs)
    for old, new in pairs:
        table.setdefault(old, new)
    return replace(stage, pairs=tuple(table.items()))


def _fragile_rows(results: Results) -> Iterator[Row]:
    """The rows that pass with unequal words. Large data is searched in part, so that no key waits for it."""
    blocks = () if results.is_deferred else islice(results.unscored_blocks(), _BLOCKS_CHECKED)
    for contestant, block in blocks:
        for field in results.fields_of(contestant):
            counts = results.outcomes(field).word_edits(contestant, block)
            for item, edits in enumerate(counts, items_of(block).start):
                if edits.errors and results.passes(at := Position(contestant, item, field)):
                    yield results.dataset.row(at)


def _failing(pipeline: Pipeline, rows: list[Row]) -> list[Row]:
    passed = Batch.of(rows).compare(pipeline.running, pipeline.rule).passed if rows else b""
    return [row for row, passes in zip(rows, passed, strict=True) if not passes]
