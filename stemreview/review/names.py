"""The label under which people see a contestant, and the contestant that a typed name means."""

import re
from collections import defaultdict
from collections.abc import Sequence

from stemreview.data import Contestant
from stemreview.errors import StemreviewError
from stemreview.figures import listed

LABEL_JOINT = " · "

_LONGEST_MODEL = 32
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d")
_SEGMENT = re.compile(r"[^/:]+")


def shown_names(contestants: Sequence[Contestant]) -> list[str]:
    """Each one's model and task, with as much of its name as keeps it distinct. With neither, its name."""
    models = _short_models({contestant.run.model or "" for contestant in contestants})
    alike = defaultdict(list)
    for contestant in contestants:
        alike[models[contestant.run.model or ""], contestant.run.task or ""].append(contestant.name)
    labels = {}
    for run, names in alike.items():
        for name, difference in zip(names, _differences(names), strict=True):
            labels[name] = LABEL_JOINT.join(filter(None, (*run, difference))) if any(run) else name
    # A name always means its own contestant, so no other may show it as a label.
    holders = defaultdict(set)
    for name, label in labels.items():
        holders[name].add(name)
        holders[label].add(name)
    return [
        label if label == name or len(holders[label]) == 1 else f"{label}{LABEL_JOINT}{name}"
        for name, label in ((contestant.name, labels[contestant.name]) for contestant in contestants)
    ]


def _short_models(models: set[str]) -> dict[str, str]:
    """A long path loses its first folders, as far as the models stay distinct."""
    for kept in (1, 2, 3):
        short = {
            model: "/".join(model.rstrip("/").split("/")[-kept:]) if len(model) > _LONGEST_MODEL else model
            for model in models
        }
        if len(set(short.values())) == len(models):
            return short
    return {model: model for model in models}


def _differences(names: list[str]) -> list[str]:
    """The briefest way to tell names apart: by folder, filter or prompt, then by time, then whole."""
    if len(names) == 1:
        return [""]
    segments = [_SEGMENT.findall(name) for name in names]
    common = set(segments[0]).intersection(*segments)
    own = [[part for part in parts if part not in common] for parts in segments]
    undated = [" ".join(part for part in parts if not _TIME.search(part)) for parts in own]
    dated = [" ".join(time[0] if (time := _TIME.search(part)) else part for part in parts) for parts in own]
    return next((texts for texts in (undated, dated) if len(set(texts)) == len(names)), names)


def contestant_meant(typed: str, names: Sequence[str], labels: Sequence[str]) -> int:
    """By a whole name or label, else by whole parts of a label, else by a piece of either, else by words.

    The app leaves out what all labels share, so the parts need not be next to each other.
    """
    for whole in (names, labels):
        if typed in whole:
            return whole.index(typed)
    parts, piece = set(typed.split(LABEL_JOINT)), _folded(typed).strip()
    texts = [_folded(f"{name}\n{label}") for name, label in zip(names, labels, strict=True)] if piece else []
    found = (
        [number for number, label in enumerate(labels) if parts <= set(label.split(LABEL_JOINT))]
        or [number for number, text in enumerate(texts) if piece in text]
        or [number for number, text in enumerate(texts) if all(word in text for word in piece.split())]
    )
    if len(found) == 1:
        return found[0]
    problem = f"{typed!r} fits several contestants" if found else f"No contestant is named {typed!r}"
    choices = listed((labels[number] for number in found or range(len(labels))), width=200)
    raise StemreviewError(f"{problem}. Choose one of: {choices}.")


def _folded(text: str) -> str:
    """A space stands for the separator, which is hard to type."""
    return text.replace(LABEL_JOINT, " ").casefold()
