"""Whether a contestant's rows have words to count, judged from a sample spread over its items."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from stemreview.data import Contestant
from stemreview.scorer import Pipeline, StageError, are_sentences, as_tuple, have_words, normalizer

_SAMPLED_ITEMS = 200


class Wording(NamedTuple):
    has_words: bool = False
    has_sentences: bool = False


def wording_of(owner: Contestant, fields: Sequence[str], pipeline: Pipeline) -> Wording:
    if not fields or (pipeline.rule.fallback or pipeline.rule).judge:
        return Wording()
    sample = slice(None, None, len(owner.items) // _SAMPLED_ITEMS + 1)
    references = [
        as_tuple(texts)[0] for name in fields for texts in owner.items.references[name][sample] if texts
    ]
    predictions = [text for name in fields for text in owner.predictions[name][sample] if text]
    if not have_words(references, predictions):
        return Wording()
    return Wording(True, are_sentences(references) and are_sentences(_kept_parts(references, pipeline)))


def _kept_parts(references: list[str], pipeline: Pipeline) -> list[str]:
    """A worked solution is no sentence if only its last number is compared."""
    cutting = (stage for stage in pipeline.running if stage.extracts or stage.is_custom)
    # Scoring reports a stage that fails, and knows the row.
    with suppress(StageError):
        return normalizer(tuple(stage for stage in cutting if stage.acts_on("reference")))(references)
    return references
