"""The words for verdicts, and whether a column of an imported table holds outcomes, verdicts or scores."""

from collections.abc import Callable, Iterable, Mapping

from stemreview.readers import FAIL_WORDS, PASS_WORDS, canonical_word, parse_outcome, parse_score
from stemreview.store import Verdict

_VERDICT_WORDS: Mapping[Verdict | None, str] = {
    Verdict.ACCEPTABLE: f"{PASS_WORDS} a algorithm_error false_fail confirmed_pass",
    Verdict.UNACCEPTABLE: f"{FAIL_WORDS} m model_error false_pass algorithm_error_false_pass",
    Verdict.UNSURE: "s unsure not_sure uncertain maybe ? 不確定 不确定",
    Verdict.BAD_REFERENCE: "r bad_reference bad_ref",
    None: "clear",
}
VERDICTS = {word: verdict for verdict, words in _VERDICT_WORDS.items() for word in words.split()}
"""The verdict for each word, in the spelling of `canonical_word`. None clears a verdict."""


def mostly_outcomes(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: parse_outcome(cell) is not None)


def mostly_numbers(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: parse_score(cell) is not None)


def mostly_verdicts(cells: Iterable[str | None]) -> bool:
    return _mostly(cells, lambda cell: canonical_word(cell) in VERDICTS)


def _mostly(cells: Iterable[str | None], test: Callable[[str], bool]) -> bool:
    """Whether more than half of the cells that are not blank pass the test."""
    return sum(1 if test(cell) else -1 for cell in cells if cell and canonical_word(cell)) > 0


def are_scores(cells: Iterable[str | None]) -> bool:
    """Whether a column holds scores. A column of only 0 and 1 does not: those stand for fail and pass."""
    distinct = set(cells)
    numbers = {value for value in map(parse_score, distinct) if value is not None}
    word_count = sum(parse_outcome(cell) is not None and parse_score(cell) is None for cell in distinct)
    return bool(numbers - {0, 1}) and len(numbers) >= word_count
