"""What Inspect recorded: each sample's scores as numbers, and the figures in the log's header."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from stemreview.data import Headline
from stemreview.readers.syntax import Source
from stemreview.readers.tools.samples import Sample
from stemreview.readers.tools.scores import headline, is_number, outcomes_of
from stemreview.readers.values import Json, as_list, as_object, as_text, dig

_LETTERS = {"C": 1, "I": 0, "N": 0}
_WORDS = {"yes": 1, "true": 1, "no": 0, "false": 0}
_PARTIAL = "P"
_MEANS = ("accuracy", "mean")
_SPREADS = ("stderr", "bootstrap_stderr", "bootstrap_std", "std", "var")


def scores_of(sample: dict[str, Json], header: Json) -> dict[str, Json]:
    """Each scorer's value. A scorer with several values gives `scorer.key` for each."""
    # The first log version has one scorer, named only in the header.
    scores = as_object(sample.get("scores")) or {
        as_text(dig(header, "results", "scorer", "name")) or "score": sample.get("score")
    }
    values: dict[str, Json] = {}
    for name, score in scores.items():
        value = dig(score, "value")
        parts = {f"{name}.{key}": part for key, part in as_object(value).items()} or {name: value}
        values |= {metric: _number(part) for metric, part in parts.items() if part is not None}
    return values


def _number(value: Json) -> Json:
    """A text as the number that Inspect takes it for. Partial credit and unknown texts stay as they are."""
    if not isinstance(value, str):
        return value
    if (number := _LETTERS.get(value, _WORDS.get(value.lower()))) is not None:
        return number
    with suppress(ValueError):
        return float(value) if is_number(float(value)) else value
    return value


def _results(header: Json) -> Iterator[tuple[str, dict[str, Json]]]:
    """Each scorer's results under the name that `scores_of` gives it, the log's headline first."""
    chosen = as_object(dig(header, "results", "headline"))
    wanted = (chosen.get("scorer"), chosen.get("score", chosen.get("scorer")), chosen.get("reducer"))
    scores = map(as_object, as_list(dig(header, "results", "scores")) or [dig(header, "results", "scorer")])
    for score in sorted(
        scores, key=lambda it: (it.get("scorer"), it.get("name"), it.get("reducer")) != wanted
    ):
        if name := as_text(score.get("name")):
            scorer = score.get("scorer") or name
            metrics = score.get("metrics") or dig(header, "results", "metrics")
            yield name if scorer == name else f"{scorer}.{name}", score | {"metrics": as_object(metrics)}


def _figure(results: dict[str, Json], wanted: Json = None) -> tuple[str, Json]:
    metrics = as_object(results.get("metrics"))
    name = min(metrics, key=lambda name: (name in _SPREADS, name != wanted), default="mean")
    return name, dig(metrics, name, "value")


def figures(header: Json) -> dict[str, Json]:
    return {name: _figure(results)[1] for name, results in reversed(list(_results(header)))}


def main_scorer(header: Json, samples: Sequence[Sample]) -> str | None:
    """The log's headline, or else its first scorer. None for a run that was not scored."""
    names = dict.fromkeys(name for sample in samples for name in sample.scores)
    wanted = [name for name, _ in _results(header)] or [dig(header, "results", "headline", "scorer")]
    found = (name for one in wanted for name in names if one in (name, name.rpartition(".")[0]))
    return next(found, next(iter(names), None))


def headline_of(
    header: Json, main: str, logged: Sequence[Sample], samples: Sequence[Sample]
) -> Headline | None:
    """`samples` are the `logged` ones once they are `settled`."""
    results = dict(reversed(list(_results(header)))).get(main, {})
    metric, figure = _figure(results, dig(header, "results", "headline", "metric"))
    scored = [sample for sample in samples if not sample.is_left_out]
    given = [sample.scores[main] for sample in scored]
    epochs, reducer = dig(header, "eval", "config", "epochs"), as_text(results.get("reducer")) or "mean"
    items = len({sample.sample_of for sample in scored})
    basis = ""
    # The mean over epochs is a plain count of rows unless an item has lost some of its epochs.
    if isinstance(epochs, int) and epochs > 1 and (reducer != "mean" or len(given) != items * epochs):
        basis = f"the {reducer} over each item's {epochs} epochs"
    elif metric not in _MEANS:
        basis = f"the task's own metric {metric}"
    elif outcomes_of(given) and any(sample.scores.get(main) == _PARTIAL for sample in logged):
        basis = "a mean in which partial credit counts as half"
    return headline(f"mean {main}" if metric == "mean" else f"{main} {metric}", figure, given, basis)


def settled(source: Source, header: Json, main: str | None, samples: Sequence[Sample]) -> list[Sample]:
    """The samples with the main scorer first, and left out where it gave no score.

    Partial credit is no pass. Inspect counts a value that it cannot read as 0, but a scorer with only such
    values and a figure above 0 has a reading of its own, which the log does not hold.
    """
    readable = {name for name, figure in figures(header).items() if figure == 0}
    for sample in samples:
        readable.update(
            name for name, value in sample.scores.items() if is_number(value) or value == _PARTIAL
        )
    graded = {
        name
        for sample in samples
        for name, value in sample.scores.items()
        if is_number(value) and value not in (0, 1)
    }
    found = []
    for sample in samples:
        scores: dict[str, Json] = {main: None} if main else {}
        for name, value in sample.scores.items():
            is_unknown = name in readable and not is_number(value) and value != _PARTIAL
            if is_unknown:
                source.warn(f"the scorer {name} gave values that Inspect cannot read, which it counts as 0.")
            scores[name] = 0 if is_unknown else (name in graded) / 2 if value == _PARTIAL else value
        found.append(sample._replace(scores=scores, is_left_out=bool(main) and main not in sample.scores))
    return found
