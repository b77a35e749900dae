"""The named sets of rows that the queue and the export can be narrowed to."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import TypeAlias

from stemreview.analysis.labels import Mark, caption, is_open
from stemreview.analysis.opinion import Opinion
from stemreview.analysis.results import Results
from stemreview.errors import StemreviewError
from stemreview.model import Label, Position
from stemreview.text.pipeline import Pipeline

Selector: TypeAlias = Callable[[Position], bool]

FILTERS: Mapping[str, str] = {
    "fails": "rows that the scoring algorithm fails",
    "open": "fails with no deciding verdict",
    "passes": "rows that the scoring algorithm passes",
    "risky": "passes where normalization may have changed the meaning",
    "newly-passing": "unreviewed rows that pass now but fail under the saved pipeline",
    "differs": "rows where the tool that wrote the file recorded the other outcome",
    "disagrees": "rows where the scorer given by --opinion says otherwise",
    "stale": "rows whose text has changed since they were judged",
    **{label.value: f"rows labelled {caption(label)}" for label in Label},
    "all": "every row",
}


def filter_name(typed: str) -> str:
    """The filter that a user means, whether they part its words with hyphens or underscores."""
    for name in FILTERS:
        if name.replace("_", "-") == typed.replace("_", "-"):
            return name
    raise StemreviewError(f"There is no filter {typed!r}. Choose one of: {', '.join(FILTERS)}.")


def selector(name: str, results: Results, saved: Pipeline, opinion: Opinion | None) -> Selector:
    passes, mark = results.passes, results.marks.mark

    def differs(at: Position) -> bool:
        scores = results.dataset.contestants[at.contestant].recorded
        return bool(scores) and scores[0].outcomes[at.item] not in (None, passes(at))

    def disagrees(at: Position) -> bool:
        """An opinion on whole items is set against the whole item, of which it lists the rows at odds."""
        if opinion is None or (theirs := opinion.passes(at)) in (None, passes(at)):
            return False
        return opinion.field is not None or theirs != results.item_passes(at.contestant, at.item)

    def newly_passing(at: Position) -> bool:
        if not passes(at) or results.label(at) is not Label.UNREVIEWED:
            return False
        return not results.scorer.sheet(saved, at.field).passes(at.contestant, at.item)

    selectors: dict[str, Selector] = {
        "fails": lambda at: not passes(at),
        "open": lambda at: is_open(passes(at), mark(at)),
        "passes": passes,
        "risky": results.risky,
        "newly-passing": newly_passing,
        "differs": differs,
        "disagrees": disagrees,
        "stale": lambda at: mark(at) is Mark.STALE,
        "all": lambda at: True,
    }
    return selectors.get(name) or (lambda at: results.label(at) == name)


def searcher(query: str, results: Results) -> Selector:
    """Finds text in the id, references, prediction, context or notes. `#28` finds that item alone."""
    wanted = _folded(query)

    def found(at: Position) -> bool:
        item = results.dataset.contestants[at.contestant].items.shown_id(at.item)
        if wanted.startswith("#") and len(wanted) > 1:
            return _folded(item) == wanted[1:]
        row = results.dataset.row(at)
        texts = (item, *row.references, row.prediction or "", *row.context, results.marks.standing(at).note)
        return wanted in _folded("\0".join(texts))

    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
