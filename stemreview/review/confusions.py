"""The word confusions of rows, and which of them recur."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache

from stemreview.data import Position
from stemreview.review.results import Results
from stemreview.scorer import (
    ConfusionKind,
    Pipeline,
    Row,
    WordConfusion,
    align_words,
    have_words,
    word_confusions,
)

CONFUSION_KINDS = tuple(ConfusionKind)

_BLOCKS_SAMPLED = 20
_ROWS_SAMPLED = 1000
_CHARACTERS_SAMPLED = 200_000


@lru_cache(maxsize=256)
def confusions_in(pipeline: Pipeline, row: Row) -> list[WordConfusion]:
    """A missing prediction has none, and neither has a row whose words cannot be told apart."""
    if not row.prediction or not have_words(row.references, [row.prediction]):
        return []
    return word_confusions(align_words(pipeline, row))


def confusions_of(results: Results, at: Position) -> list[WordConfusion]:
    if not results.has_sentences(at.contestant):
        return []
    return confusions_in(results.pipeline, results.dataset.row(at))


class CommonConfusions:
    """Those that recur among one contestant's fails. Large data is sampled, so that no key waits for it."""

    def __init__(self, results: Results, contestant: int) -> None:
        self.results, self.contestant = results, contestant

    @cached_property
    def _ranks(self) -> Mapping[WordConfusion, int]:
        results = self.results
        blocks = results.blocks(self.contestant)
        sampled = blocks[:: len(blocks) // (_BLOCKS_SAMPLED + 1) + 1]
        rows = (at for block in sampled for at in results.positions(self.contestant, block))
        fails = [at for at in rows if results.can_read(at) and not results.passes(at)]
        size = sum(len(results.dataset.row(at).prediction or "") for at in fails)
        step = max(len(fails) // _ROWS_SAMPLED, size // _CHARACTERS_SAMPLED) + 1
        counts = Counter(found for at in fails[::step] for found in confusions_of(results, at))
        return {found: rank for rank, (found, count) in enumerate(counts.most_common()) if count > 1}

    def group_of(self, confusions: list[WordConfusion]) -> str:
        """A row's commonest confusion. If none recurs, the kind of the gravest, which decides its verdict."""
        if common := list(filter(self._ranks.__contains__, confusions)):
            return str(min(common, key=self._ranks.__getitem__))
        return max((found.kind for found in confusions), key=CONFUSION_KINDS.index)
