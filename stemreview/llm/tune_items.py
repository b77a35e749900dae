"""Which items `tune` asks about, and which of them are its examples."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from stemreview.data import Contestant, first_samples
from stemreview.errors import StemreviewError
from stemreview.figures import counted, listed
from stemreview.llm.tune_inputs import Input, inputs_of
from stemreview.review import Results, chosen_rows
from stemreview.store import Verdict

DEFAULT_EXAMPLES = 8


@dataclass(frozen=True)
class TuneItems:
    """`examples` and `others` are indexes into the source's items, as `inputs` is."""

    source: Contestant
    inputs: Sequence[Input]
    examples: Sequence[int]
    others: Sequence[int]
    warnings: Sequence[str]


def choose_source(results: Results, name: str | None) -> int:
    """The contestant whose items are asked: the named one, or else the one with the most."""
    if name is not None:
        return results.numbers_of([name])[0]
    contestants = results.dataset.contestants
    numbers = [number for number in results.numbers if not contestants[number].run.is_tuned]
    numbers = numbers or list(results.numbers)
    numbers = [number for number in numbers if _has_context(contestants[number])] or numbers
    source = max(numbers, key=lambda number: len(set(contestants[number].items.ids)))
    sets = {contestants[number].items: results.shown_names[number] for number in [*numbers[::-1], source]}
    items = contestants[source].items
    if unrelated := [label for other, label in sets.items() if not other.is_mostly_in(items)]:
        raise StemreviewError(
            "The contestants answered different sets of items. Choose whose to use with --contestant: "
            f"{listed([sets[items], *unrelated], most=10, width=200)}."
        )
    return source


def _has_context(contestant: Contestant) -> bool:
    return any(contestant.items.contexts) or bool(contestant.inputs or contestant.questions.texts)


def split_items(
    results: Results, number: int, chosen: Sequence[str], count: int | None, seed: int, limit: int | None
) -> TuneItems:
    """Examples are drawn, after the chosen ones, up to `count`. Items with equal inputs are one example."""
    source, name = results.dataset.contestants[number], results.shown_names[number]
    inputs, warnings = inputs_of(source)
    firsts = sorted(set(first_samples(source) or range(len(inputs))))
    askable = [index for index in firsts if inputs[index].text]
    if not askable:
        raise StemreviewError(
            f"The items of {name} have no context or question to send to a model. Name its column with "
            "--context-key, or pass a file that has one."
        )
    examples = {inputs[index]: index for index in (_chosen(results, number, inputs, item) for item in chosen)}
    wanted = max(len(examples), count or len(examples) or DEFAULT_EXAMPLES)
    if wanted >= (size := len({inputs[index] for index in askable})):
        raise StemreviewError(
            f"{name} has {counted(size, 'different item')}, so {counted(wanted, 'example')} would leave none "
            "to test the prompt on. Pass fewer with --examples or --item, or a larger file."
        )
    for index in random.Random(seed).sample(askable, len(askable)):
        if len(examples) < wanted and _is_sound(results, number, index):
            examples.setdefault(inputs[index], index)
    if len(examples) < wanted:
        raise StemreviewError(
            f"{name} has {counted(len(examples), 'item')} with a usable reference, too few for "
            f"{counted(wanted, 'example')}. Check the references, or pass fewer with --examples."
        )
    others = [index for index in askable if inputs[index] not in examples]
    left_out = {
        "for lack of a context": len(firsts) - len(askable),
        "for having the same input as an example": len(askable) - len(others) - len(examples),
    }
    warnings += [f"Left out {counted(size, 'item')} {reason}." for reason, size in left_out.items() if size]
    return TuneItems(source, inputs, sorted(examples.values()), others[:limit], warnings)


def _chosen(results: Results, number: int, inputs: Sequence[Input], item: str) -> int:
    index = chosen_rows(results, [results.names[number]], item, None)[0].item
    if not inputs[index].text or not _has_references(results, number, index):
        lacking = "reference" if inputs[index].text else "context"
        raise StemreviewError(f"Item {item!r} has no {lacking}, so it cannot be an example. Choose another.")
    return index


def _has_references(results: Results, number: int, index: int) -> bool:
    rows = results.item_rows(number, index)
    return bool(rows) and all(results.dataset.row(at).references for at in rows)


def _is_sound(results: Results, number: int, index: int) -> bool:
    """A prompt that passes a bad reference has learnt the wrong thing."""
    standings = map(results.marks.standing, results.item_rows(number, index))
    verdicts = (statement.verdict for standing in standings for statement in standing.statements)
    return _has_references(results, number, index) and Verdict.BAD_REFERENCE not in verdicts
