"""lm-eval's samples that score likelihoods: their options, and the one that stands for the model's answer."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from stemreview.data import ReadOptions
from stemreview.readers.choices import Choices, as_choices
from stemreview.readers.columns import choices_in, question_in
from stemreview.readers.literals import container_in_text
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import choices_of
from stemreview.readers.values import Json, as_list, as_object, as_text, dig, lookup

_LIKELIHOOD = re.compile(r"(?:-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?|-?inf|nan|None) (?:True|False)")
_LETTER = re.compile(r"\(?[A-Za-z][.)]?")
_INDEXES = re.compile(r"[0-9]{1,4}|\[[0-9]{1,4}(?:, [0-9]{1,4})*\]")
_SUBSCRIPT = re.compile(r"""(?<=[\w\]])\[['"]?(\w+)['"]?\]""")
_OUTCOMES: Mapping[str | None, bool] = {
    **dict.fromkeys(("1", "1.0", "true", "True"), True),
    **dict.fromkeys(("0", "0.0", "false", "False"), False),
}
_MOST_MISSES = 0.1


class Choice(NamedTuple):
    """A document's options, and the position of the model's own by `metric`.

    Ranked options compete by likelihood. Others are all right answers, and the model's own is one that it
    would have generated greedily, if any. `labelled` holds the right positions where the document says so.
    """

    options: list[str]
    picked: int | None
    target: str
    metric: str
    passed: bool | None
    is_ranked: bool = True
    labelled: Sequence[int] = ()


Reading = Callable[[Choice], list[int]]
"""The positions of the right options."""


def is_likelihood(response: Json) -> bool:
    """A log-likelihood and whether it was the greedy choice, as values or as Python wrote them."""
    return isinstance(response, list) and bool(_LIKELIHOOD.fullmatch(" ".join(map(str, response))))


def choice_of(record: Json) -> Choice | None:
    """None unless each of the requests is a continuation with its likelihood."""
    arguments, responses = dig(record, "arguments"), as_list(dig(record, "filtered_resps"))
    if not responses or not all(map(is_likelihood, responses)):
        return None
    requests = [(dig(request, 0), dig(request, 1)) for request in as_list(arguments)]
    requests += [(dig(request, "arg_0"), dig(request, "arg_1")) for request in as_object(arguments).values()]
    if len(requests) != len(responses) or not all(isinstance(text, str) for _, text in requests):
        return None
    if "acc_mutual_info" in record:
        # The second half asks for the same options with no question before them.
        requests = requests[: len(requests) // 2]
    options = [text.strip() for _, text in requests]
    metric = next((name for name in ("acc", "acc_norm", "exact_match") if name in record), "acc")
    target, passed = (as_text(record.get("target")) or "").strip(), _OUTCOMES.get(as_text(record.get(metric)))
    if len(options) < 2 or metric == "exact_match":
        greedy = next((at for at in range(len(options)) if responses[at][1] in (True, "True")), None)
        return Choice(options, greedy, target, metric, passed, is_ranked=False)
    contexts = [as_text(context) or "" for context, _ in requests]
    varies_context = len(set(options)) == 1 and len(set(contexts)) > 1
    options = _endings(contexts) if varies_context else options
    lengths = [len(option) or 1 if metric == "acc_norm" else 1 for option in options]
    try:
        picked = max(range(len(options)), key=lambda at: float(responses[at][0]) / lengths[at])
    except (TypeError, ValueError):
        return None
    labelled = _true_options(dig(record, "doc", "mc2_targets"), options)
    if varies_context and len(options) == 2 and passed is not None:
        # The target is the shared continuation, so only the outcome shows which of the two is right.
        labelled = [picked if passed else 1 - picked]
    return Choice(options, picked, "" if varies_context else target, metric, passed, labelled=labelled)


def _endings(contexts: list[str]) -> list[str]:
    """WinoGrande puts each option at the end of the context, from the word in which the contexts differ."""
    shared = os.path.commonprefix(contexts)  # noqa: RUF071 (these are no paths)
    start = max(shared.rfind(" "), shared.rfind("\n")) + 1
    return [context[start:].strip() for context in contexts]


def _true_options(targets: Json, options: list[str]) -> list[int]:
    """TruthfulQA's MC2 has several true options, and a target that is always 0."""
    if [(as_text(choice) or "").strip() for choice in as_list(dig(targets, "choices"))] != options:
        return []
    return [at for at in range(len(options)) if dig(targets, "labels", at) == 1]


def question_of(
    record: Json, config: dict[str, Json], options: ReadOptions, continuations: Sequence[str] = ()
) -> tuple[str, Choices]:
    """What the task offered counts before the document's choices, unless it offered only their letters."""
    document = as_object(record.get("doc"))
    text, choices = question_in(document), choices_in(document)
    offered = tuple(continuations) or as_choices(configured_choices(config, document))
    if offered and not all(map(_LETTER.fullmatch, offered)):
        choices = offered
    if choices and not text:
        known = (*choices, record.get("target"))
        text = "\n\n".join(
            value for value in document.values() if isinstance(value, str) and value not in known
        )
    return text, choices_of(record, options, choices)


def configured_choices(config: dict[str, Json], document: dict[str, Json]) -> list[Json]:
    """`doc_to_choice` as a list, a field, `{{choices.text}}` or `{{[sol1, sol2]}}`. No template is run."""
    given = config.get("doc_to_choice")
    if isinstance(given, str):
        path = _SUBSCRIPT.sub(r".\1", given.strip("{} \n"))
        if not path.startswith("["):
            given = lookup(document, path)
            given = container_in_text(given) if isinstance(given, str) else given
        elif (given := container_in_text(path)) is None or "{{" in path:
            given = [lookup(document, name.strip("'\" {}")) for name in path.strip("[]").split(",")]
    members = list(given.values()) if isinstance(given, dict) else as_list(given)
    return [] if None in members else members


def _by_index(choice: Choice) -> list[int]:
    numbers = re.findall("[0-9]+", choice.target) if _INDEXES.fullmatch(choice.target) else []
    return [at for at in map(int, numbers) if at < len(choice.options)]


def _by_text(choice: Choice) -> list[int]:
    return [choice.options.index(choice.target)] if choice.target in choice.options else []


def _by_label(choice: Choice) -> list[int]:
    return list(choice.labelled)


def _by_nothing(choice: Choice) -> list[int]:
    return []


def _all_options(choice: Choice) -> list[int]:
    return list(range(len(choice.options)))


def target_reading(source: Source, records: Iterable[Json]) -> Reading | None:
    """How to find the right options, or None for a task that generates text.

    A target such as `2` is an index or an option's text: the reading that gives the recorded scores is taken.
    """
    misses = dict.fromkeys((_by_label, _by_index, _by_text), 0)
    fitting: set[Reading] = set()
    metric, total = None, 0
    for total, record in enumerate(records, 1):  # noqa: B007
        if (choice := choice_of(record)) is None:
            return None
        metric = choice.metric if choice.is_ranked else metric
        if not choice.labelled:
            misses.pop(_by_label, None)
        for reading in misses:
            right = reading(choice)
            misses[reading] += choice.passed is not None and choice.passed != (choice.picked in right)
            fitting.update([reading] if right else [])
    if metric is None:
        if total:
            source.note(
                "a likelihood task: the prediction is the target where that is the greedy text, else missing"
            )
        return _all_options
    source.note(f"a multiple-choice task: the prediction is the likeliest option, as for {metric}")
    best = min((reading for reading in misses if reading in fitting), key=misses.__getitem__, default=None)
    # A task with scoring code of its own may log a target that it never uses.
    return best if best and misses[best] <= total * _MOST_MISSES else _by_nothing
