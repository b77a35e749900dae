"""`--recorded-key`: a column of passes and fails as the recorded outcomes."""

from collections.abc import Sequence
from dataclasses import replace

from stemreview.data import Contestant, Dataset, ReadOptions, Recorded
from stemreview.errors import InputError, StemreviewError
from stemreview.figures import counted, listed
from stemreview.readers import names
from stemreview.readers.outcome_words import canonical_word, parse_outcome
from stemreview.readers.syntax import RawTable
from stemreview.readers.values import as_text

_OUTCOME_WORDS = frozenset(
    """
    correct correctness iscorrect pass passed ispass success match matched em ok outcome grade judgement
    judgment verdict 是否正確 是否正确 正確 正确 對錯 对错
    """.split()  # noqa: SIM905
)
_SCORE_WORDS = frozenset({"score", "acc", "accuracy", "reward", "result", "得分"})


def note_likely_column(table: RawTable, options: ReadOptions, used: Sequence[str]) -> None:
    """`used` holds the columns that are read in another role."""
    free = (name for name in table.leaves if name not in (*used, *options.opinion_keys))
    if not options.recorded_key and (name := next((name for name in free if _is_likely(table, name)), None)):
        table.source.note(
            f"{name!r} holds passes and fails; to start from those, pass --recorded-key {name!r}"
        )


def _is_likely(table: RawTable, name: str) -> bool:
    """A column of scores counts only if it has both outcomes, since a column of 1s may be on any scale."""
    last = "".join(names.words(name)[-1:])
    if last not in _OUTCOME_WORDS and last not in _SCORE_WORDS:
        return False
    outcomes = set(map(parse_outcome, filter(canonical_word, map(as_text, table.values(name)))))
    return None not in outcomes and len(outcomes) > (last in _SCORE_WORDS)


def with_recorded_column(dataset: Dataset, key: str, *, is_required: bool) -> Dataset:
    """In a tool's log, the key may also name one of the scorers that it recorded."""
    _refuse_shared_column(dataset, key)
    contestants = tuple(_with_column(contestant, key) for contestant in dataset.contestants)
    is_required &= not all(contestant.run.is_tuned for contestant in contestants)
    if is_required and not any(run.recorded and run.recorded[0].metric == key for run in contestants):
        raise StemreviewError(
            f"No row has a value in a column {key!r}. Check the name given to --recorded-key. "
            "A dotted path reaches nested keys."
        )
    warnings = [
        f"{after.name}: the total leaves out {counted(blank, 'row')} with nothing in {key!r}."
        for before, after in zip(dataset.contestants, contestants, strict=True)
        if (blank := len(after.left_out - before.left_out))
    ]
    return replace(dataset, contestants=contestants, warnings=(*dataset.warnings, *warnings))


def _refuse_shared_column(dataset: Dataset, key: str) -> None:
    owners: dict[int, Contestant] = {}
    for contestant in (contestant for contestant in dataset.contestants if key in contestant.extras):
        first = owners.setdefault(id(contestant.extras[key]), contestant)
        if first is not contestant:
            problem = f"{key!r} cannot hold the outcomes of both {listed([first.name, contestant.name])}"
            raise InputError(contestant.path, problem, "Choose the one that it scores with --prediction-key.")


def _with_column(contestant: Contestant, key: str) -> Contestant:
    main = next((recorded for recorded in contestant.recorded if recorded.metric == key), None)
    if main is None:
        outcomes = _outcomes(contestant, key)
        if outcomes.count(None) == len(outcomes):
            return contestant
        main = Recorded(contestant.run.tool or "the file", key, outcomes)
    blank = (index for index, outcome in enumerate(main.outcomes) if outcome is None)
    others = (recorded for recorded in contestant.recorded if recorded is not main)
    run, usual = contestant.run, next(iter(contestant.recorded), main)
    if run.headline and not run.headline.basis and usual is not main:
        run = replace(run, headline=replace(run.headline, basis=f"that of {usual.metric}"))
    return replace(contestant, recorded=(main, *others), left_out=contestant.left_out.union(blank), run=run)


def _outcomes(contestant: Contestant, key: str) -> tuple[bool | None, ...]:
    cells = contestant.extras.get(key, ())
    outcomes = tuple(map(parse_outcome, cells))
    for index, (cell, outcome) in enumerate(zip(cells, outcomes, strict=True)):
        if outcome is None and canonical_word(cell):
            raise InputError(
                contestant.path,
                f"{key!r} holds {listed([repr(cell)], width=40)}, which is neither a pass nor a fail",
                "Write true or false there. For graded scores, use --opinion with --opinion-threshold.",
                f"item {contestant.items.shown_id(index)}",
            )
    return outcomes
