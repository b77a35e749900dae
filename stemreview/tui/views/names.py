"""Contestants' names in a narrow column. Long ones often differ only near their ends."""

import re
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Prefix

from stemreview.diff import fit, one_line, width
from stemreview.review import LABEL_JOINT
from stemreview.tui.session import Session

_STAMPED = re.compile(r"samples_(.+)_\d{4}-\d\d-\d\dT[\d.-]+")


def short_name(session: Session, contestant: int, room: int) -> str:
    """A label in exactly `room` cells, keeping the part that differs from the other labels."""
    return _shortened(own_parts(session), room)[contestant]


def widest_name(session: Session, most: int) -> int:
    return min(most, max(width(one_line(label)) for label in own_parts(session)))


def own_parts(session: Session) -> tuple[str, ...]:
    return _split(tuple(session.results.shown_names))[1]


def shared_part(session: Session) -> str:
    """The model or the task that all contestants have. It heads the board, and the columns leave it out."""
    shared, run = _split(tuple(session.results.shown_names))[0], session.dataset.contestants[0].run
    kind = {run.model: "model ", run.task: "task "}.get(shared, "")
    return one_line(kind + shared)


@lru_cache(maxsize=4)
def _split(labels: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    parts = [label.split(LABEL_JOINT) for label in labels]
    shared = [part for part in parts[0] if all(part in others for others in parts)]
    own = tuple(LABEL_JOINT.join(part for part in label if part not in shared) for label in parts)
    return (LABEL_JOINT.join(shared), own) if all(own) and len(set(own)) == len(own) else ("", labels)


@lru_cache(maxsize=32)
def _shortened(names: tuple[str, ...], room: int) -> list[str]:
    undated = tuple(_STAMPED.sub(r"\1", name) for name in names)
    if len(set(undated)) == len(names) and any(width(one_line(name)) > room for name in names):
        names = undated
    ranked = sorted(names)
    shared = dict.fromkeys(names, "")
    for pair in pairwise(ranked):
        start = pair[0][: Prefix.similarity(*pair)]
        for name in pair:
            shared[name] = max(shared[name], start, key=len)
    cut = [fit(_distinct_part(name, shared[name], room), room) for name in names]
    return [
        short if cut.count(short) == 1 else _both_ends(name, shared[name], room)
        for name, short in zip(names, cut, strict=True)
    ]


def _both_ends(name: str, shared: str, room: int) -> str:
    """Keep the start too, for names that differ twice: in a model's folder and then in the task."""
    head = fit(name, room // 2 + 1)[:-1].rstrip()
    return fit(head + _distinct_part(name, shared, room - width(head)), room)


def _distinct_part(name: str, shared: str, room: int) -> str:
    if width(one_line(name)) <= room or width(one_line(shared)) + 4 < room:
        return name
    word = re.search(r"[^\W_]*$", shared)
    start = len(shared) - min(len(word[0]) if word else 0, room // 3)
    return "…" + name[max(1, min(start, len(name) - room + 1)) :] if start else name
