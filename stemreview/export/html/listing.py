"""The rows as the page holds them: data for its script, and a few written out for a reader without one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from stemreview.data import ALL_FIELDS, Position
from stemreview.diff import one_line
from stemreview.export.html.cards import Cards, Line, question_and_context
from stemreview.export.html.choice import Choice, Kind, choose, item_id
from stemreview.export.html.labels import CAPTIONS
from stemreview.export.job import EVERY_ROW, Job
from stemreview.export.scoreboard import Json
from stemreview.review import Results

MOST_HINTED = 1000
"""A hint tries every stage and the preset `answer`, which takes many times as long as the rest of a row."""
MOST_PASSES_MARKED = 1000
"""Few readers look up the unlisted passes, whose diffs would take half the time of a large export."""
_MOST_WRITTEN_OUT = 200
_CHARACTERS_IN_PAGE = 30_000_000
_NEVER_SHORTENED = 600


class Card(NamedTuple):
    """`outcome` says why the row fails, and is empty for a pass."""

    kind: Kind
    item: str
    field: str
    outcome: str
    lines: list[Line]


@dataclass(frozen=True, slots=True)
class Listing:
    """`held` of the `total` listed rows are in the page. `longest` is None where every text is whole."""

    data: Json
    written_out: list[Card]
    names: list[str]
    kinds: list[Kind]
    held: int
    total: int
    passes_left_out: int
    has_every_hint: bool
    has_every_diff: bool
    longest: int | None
    only: str | None

    def has(self, **wanted: object) -> bool:
        return any(all(getattr(kind, name) == wanted[name] for name in wanted) for kind in self.kinds)


def gather(job: Job) -> Listing:
    results, choice = job.review.results, choose(job)
    longest = _longest_text(results, choice.rows)
    failing = [at for at in choice.rows if not results.passes(at)]
    hinted = set(failing[:MOST_HINTED])
    unmarked = set([at for at, kind in choice.rows.items() if not kind.is_listed][MOST_PASSES_MARKED:])

    def cards_of(rows: Iterable[Position], longest: int, hinted: set[Position]) -> Iterable[Card]:
        cards = Cards(job.review, longest)
        for at in sorted(rows, key=lambda at: (*at[:2], results.fields_of(at.contestant).index(at.field))):
            job.tick()
            field = one_line(at.field) if results.field == ALL_FIELDS else ""
            lines = list(cards.lines(at, with_hints=at in hinted, with_diff=at not in unmarked))
            yield Card(choice.rows[at], item_id(results, at), field, cards.outcome(at), lines)

    listed = [at for at, kind in choice.rows.items() if kind.is_listed]
    total = sum(count for kind, count in choice.kind_totals.items() if kind.is_listed)
    names = list(map(one_line, results.shown_names))
    return Listing(
        data=_data(choice, names, cards_of(choice.rows, longest or _CHARACTERS_IN_PAGE, hinted)),
        written_out=list(cards_of(islice(listed, _MOST_WRITTEN_OUT), _NEVER_SHORTENED, set())),
        names=names,
        kinds=list(choice.kind_totals),
        held=len(listed),
        total=total,
        passes_left_out=choice.kind_totals.total() - total - (len(choice.rows) - len(listed)),
        has_every_hint=len(failing) <= MOST_HINTED,
        has_every_diff=not unmarked or results.pipeline.compares_answers,
        longest=longest,
        only=None if job.only == EVERY_ROW else job.only,
    )


def _data(choice: Choice, names: list[str], cards: Iterable[Card]) -> Json:
    """Rows point into tables, since contestants share their items' texts and many remarks repeat."""
    kinds = {kind: number for number, kind in enumerate(choice.kind_totals)}
    items: dict[str, int] = {}
    outcomes: dict[str, int] = {}
    lines: dict[Line, int] = {}
    rows = [
        (
            kinds[card.kind],
            items.setdefault(card.item, len(items)),
            card.field,
            outcomes.setdefault(card.outcome, len(outcomes)),
            [lines.setdefault(line, len(lines)) for line in card.lines],
        )
        for card in cards
    ]
    held = Counter(choice.rows.values())
    return {
        "kinds": [
            {
                "contestant": names[kind.contestant],
                "cause": kind.group,
                "label": kind.label,
                "caption": CAPTIONS[kind.label],
                "listed": kind.is_listed,
                "leftOut": total - held[kind],
            }
            for kind, total in choice.kind_totals.items()
        ],
        "items": [(item, one_line(item), choice.item_totals[item]) for item in items],
        "outcomes": list(outcomes),
        "lines": list(lines),
        "rows": rows,
    }


def _longest_text(results: Results, rows: Iterable[Position]) -> int | None:
    """The length to cut texts to, so that all of them fit in the page. None if they fit whole."""
    lengths: list[int] = []
    contexts: dict[int, int] = {}
    for at in rows:
        row = results.dataset.row(at)
        lengths += map(len, (*row.references, row.prediction or "", row.response or ""))
        contexts.update((hash(text), len(text)) for text in question_and_context(results, at, row))
    lengths = sorted([*lengths, *contexts.values()])
    room = _CHARACTERS_IN_PAGE
    for number, length in enumerate(lengths):
        share = max(room // (len(lengths) - number), _NEVER_SHORTENED)
        if length > share:
            return share
        room -= length
    return None
