"""Normalizing each distinct text once. An answer is often the reference, or another contestant's answer."""

from collections import defaultdict
from itertools import filterfalse

from stemreview.scorer.bulk import Normalizer
from stemreview.scorer.stage import StageError


class Memo:
    """A `Runner` for batches that share texts. It never forgets, so keep it only as long as they do."""

    def __init__(self) -> None:
        self._results: defaultdict[Normalizer, dict[str, str]] = defaultdict(dict)

    def __call__(self, normalize: Normalizer, texts: list[str]) -> list[str]:
        known = self._results[normalize]
        if new := list(filterfalse(known.__contains__, texts)):
            try:
                known.update(zip(new, normalize(new), strict=True))
            except StageError as error:
                error.index = texts.index(new[error.index])
                raise
        return list(map(known.__getitem__, texts))
