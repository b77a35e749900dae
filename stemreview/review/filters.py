"""The named sets of rows that the queue and the export can be narrowed to."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from stemreview.data import Position
from stemreview.errors import StemreviewError
from stemreview.review.labels import Label, Mark
from stemreview.review.opinion import ItemOpinion, Opinion
from stemreview.review.results import Results
from stemreview.review.tally import labels_of
from stemreview.scorer import Pipeline

Selector: TypeAlias = Callable[[Position], bool]
OpinionsOn: TypeAlias = Callable[[Position], Sequence[tuple[Opinion, ItemOpinion]]]

FILTERS: Mapping[str, str] = {
    "fails": "the scorer fails them",
    "open": "fails with no deciding verdict",
    "passes": "the scorer passes them",
    "risky": "passes whose meaning may have changed",
    "newly-passing": "unreviewed, and failed by the saved pipeline",
    "differs": "the file's own tool recorded otherwise",
    "disagrees": "the judge disagrees with the scorer",
    "stale": "the text has changed since its verdict",
    Label.UNREVIEWED.value: "passes and fails with no verdict",
    Label.MODEL_ERROR.value: "fails judged wrong",
    Label.ALGORITHM_ERROR.value: "fails judged right",
    Label.CONFIRMED_PASS.value: "passes judged right",
    Label.FALSE_PASS.value: "passes judged wrong",
    Label.UNSURE.value: "put off for later",
    Label.BAD_REFERENCE.value: "left out of the adjudicated scores, or corrected",
    Label.CONFLICT.value: "reviewers disagree",
    "all": "every row",
}


def filter_name(typed: str) -> str:
    """The filter that a user means, whether they type it with hyphens or underscores."""
    for name in FILTERS:
        if name.replace("_", "-") == typed.replace("_", "-"):
            return name
    raise StemreviewError(f"There is no filter {typed!r}. Choose one of: {', '.join(FILTERS)}.")


def build_selector(name: str, results: Results, saved: Pipeline, opinions_on: OpinionsOn | None) -> Selector:
    if name == "disagrees" and opinions_on is None:
        raise StemreviewError(
            "The filter `disagrees` needs another scorer. Run `stemreview judge`, or name one with --opinion."
        )
    passes, mark, under_saved = results.passes, results.mark, results.under(saved)

    def differs(at: Position) -> bool:
        scores = results.dataset.contestants[at.contestant].recorded
        return bool(scores) and scores[0].outcomes[at.item] not in (None, passes(at))

    def disagrees(at: Position) -> bool:
        """An opinion on whole items must differ from the outcome of the whole item, and of this row."""
        return opinions_on is not None and any(
            not opinion.is_on_whole_items or remark.passed != results.item_passes(at.contestant, at.item)
            for opinion, remark in opinions_on(at)
            if remark.passed not in (None, passes(at))
        )

    def newly_passing(at: Position) -> bool:
        return passes(at) and results.label(at) is Label.UNREVIEWED and not under_saved.passes(at)

    def bad_reference(at: Position) -> bool:
        """A corrected row stays listed once its output is judged, since its file still needs mending."""
        return mark(at) is Mark.BAD_REFERENCE or results.corrected_references(at) is not None

    selectors: dict[str, Selector] = {
        "fails": lambda at: not passes(at),
        "open": results.is_open,
        "passes": passes,
        "risky": results.is_risky,
        "newly-passing": newly_passing,
        "differs": differs,
        "disagrees": disagrees,
        "stale": lambda at: mark(at) is Mark.STALE,
        Label.BAD_REFERENCE.value: bad_reference,
        "all": lambda at: True,
    }
    return selectors.get(name) or (lambda at: results.label(at) == name)


def known_counts(results: Results, contestant: int, saved: Pipeline) -> dict[str, int]:
    """The size of each filter that the totals give, with no look at the rows."""
    counts = {"newly-passing": 0} if results.pipeline == saved else {}
    if results.is_scored:
        labels, tally = labels_of(results.patterns(contestant)), results.tally(contestant)
        counts |= {label.value: labels[label] for label in Label}
        counts |= {"all": labels.total(), "stale": tally.stale}
        if results.marks.all_rescored():
            del counts[Label.BAD_REFERENCE.value]
        if results.is_explained:
            counts["risky"] = results.risky_count(contestant)
    return counts


def searcher(query: str, results: Results) -> Selector:
    """Finds text in the id, references, prediction, context or notes."""
    wanted = search_form(query)

    def found(at: Position) -> bool:
        contestant, row = results.dataset.contestants[at.contestant], results.dataset.row(at)
        texts = [contestant.items.shown_id(at.item), *row.references, row.prediction or "", *row.context]
        texts += [*contestant.inputs_of(at.item).values(), results.marks.standing(at).note]
        texts += results.corrected_references(at) or ()
        return wanted in search_form("\0".join(texts))

    return found


def named_row(query: str, results: Results, contestant: int) -> Position | None:
    """The row that a query such as `#28` names, by id or by row number. A failing field comes first."""
    name = unicodedata.normalize("NFKC", query)
    if not name.startswith("#"):
        return None
    items, name = results.dataset.contestants[contestant].items, name[1:]
    indexes = items.find(query[1:]) or items.find(name)
    if not indexes and name.isdecimal() and len(name) < 12 and int(name) - 1 in items.derived:
        indexes = [int(name) - 1]
    rows = (at for index in indexes for at in results.item_rows(contestant, index))
    return min(rows, key=results.passes, default=None)


def search_form(text: str) -> str:
    """A search ignores case and width."""
    return unicodedata.normalize("NFKC", text).casefold()
