"""lm-eval's multiple-choice samples: their options, and the one with the highest likelihood."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from stemreview.data import ReadOptions
from stemreview.readers.choices import Choices, as_choices
from stemreview.readers.columns import choices_in, question_in
from stemreview.readers.tools.samples import choices_of
from stemreview.readers.values import Json, as_list, as_object, as_text, dig, lookup

_LIKELIHOOD = re.compile(r"(?:-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?|-?inf|nan|None) (?:True|False)")
_LETTER = re.compile(r"\(?[A-Za-z][.)]?")
_INDEXES = re.compile(r"[0-9]{1,4}|\[[0-9]{1,4}(?:, [0-9]{1,4})*\]")


class Choice(NamedTuple):
    """A document's options, the position of the likeliest by `metric`, and the target as it is written."""

    options: list[str]
    picked: int
    target: str
    metric: str


Reading = Callable[[Choice], list[int]]
"""The positions of the right options."""


def is_likelihood(response: Json) -> bool:
    """A log-likelihood and whether it was the greedy choice, as values or as Python wrote them."""
    return isinstance(response, list) and bool(_LIKELIHOOD.fullmatch(" ".join(map(str, response))))


def choice_of(record: Json) -> Choice | None:
    """None unless the requests offer several continuations, each with its likelihood."""
    arguments, responses = dig(record, "arguments"), as_list(dig(record, "filtered_resps"))
    texts = [dig(request, 1) for request in as_list(arguments)]
    texts += [dig(request, "arg_1") for request in as_object(arguments).values()]
    options = [text.strip() for text in texts if isinstance(text, str)]
    if len(set(options)) < 2 or len(options) != len(responses) or not all(map(is_likelihood, responses)):
        return None
    if "acc_mutual_info" in record:
        # The second half asks for the same options with no question before them.
        options = options[: len(options) // 2]
    metric = "acc_norm" if "acc" not in record and "acc_norm" in record else "acc"
    lengths = [len(option) or 1 if metric == "acc_norm" else 1 for option in options]
    try:
        picked = max(range(len(options)), key=lambda at: float(responses[at][0]) / lengths[at])
    except (TypeError, ValueError):
        return None
    return Choice(options, picked, (as_text(record.get("target")) or "").strip(), metric)


def question_of(
    record: Json, config: dict[str, Json], options: ReadOptions, continuations: Sequence[str] = ()
) -> tuple[str, Choices]:
    """What the task offered counts before the document's choices, unless it offered only their letters."""
    document = as_object(record.get("doc"))
    text, choices = question_in(document), choices_in(document)
    offered = tuple(continuations) or _configured_choices(config, document)
    if offered and not all(map(_LETTER.fullmatch, offered)):
        choices = offered
    if choices and not text:
        known = (*choices, record.get("target"))
        text = "\n\n".join(
            value for value in document.values() if isinstance(value, str) and value not in known
        )
    return text, choices_of(record, options, choices)


def _configured_choices(config: dict[str, Json], document: dict[str, Json]) -> Choices:
    """`doc_to_choice` as a list, a field, `{{choices.text}}` or `{{[sol1, sol2]}}`. No template is run."""
    given = config.get("doc_to_choice")
    if not isinstance(given, str):
        return as_choices(given) if given else ()
    path = given.strip("{} \n")
    if path.startswith("["):
        members = [lookup(document, name.strip()) for name in path.strip("[]").split(",")]
        return () if None in members else as_choices(members)
    return as_choices(lookup(document, path))


def _by_index(choice: Choice) -> list[int]:
    numbers = re.findall("[0-9]+", choice.target) if _INDEXES.fullmatch(choice.target) else []
    return [at for at in map(int, numbers) if at < len(choice.options)]


def _by_text(choice: Choice) -> list[int]:
    return [choice.options.index(choice.target)] if choice.target in choice.options else []


def target_reading(records: Iterable[Json]) -> Reading | None:
    """A target such as `2` is an index or an option's text. The reading must give every recorded score."""
    readings: list[Reading] = [_by_index, _by_text]
    fitting: set[Reading] = set()
    for record in records:
        if (choice := choice_of(record)) is None:
            return None
        recorded = as_text(record.get(choice.metric))
        readings = [
            reading
            for reading in readings
            if recorded in (("1", "1.0") if choice.picked in reading(choice) else ("0", "0.0"))
        ]
        if not readings:
            return None
        fitting.update(reading for reading in readings if reading(choice))
    return next((reading for reading in readings if reading in fitting), None)
