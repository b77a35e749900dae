"""Read one passing pair closely: find the first doubt about it, and the stage that hid the difference."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, dropwhile, pairwise
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import Postfix, Prefix

from stemreview.scorer.rewrites import nfkc
from stemreview.scorer.risks.loose import loose_match
from stemreview.scorer.risks.notation import CHECKS, against
from stemreview.scorer.risks.spelling import canonicalize
from stemreview.scorer.risks.transcripts import joined_words
from stemreview.scorer.rules import Rule
from stemreview.scorer.stage import Doubt, Effect, Stage, Step

_Finding: TypeAlias = tuple[Doubt | None, Iterable[str]]
"""What a check found, and the stages or rule that let it pass, of which the first is named."""

_CONTEXT = 250
_QUOTED_WHOLE = 10
_EVIDENCE_WIDTH = 50


class Risk(NamedTuple):
    """Why a pass is in doubt, and the name of the stage or match rule that decided it."""

    reason: str
    passed_by: str

    def __str__(self) -> str:
        return f"{self.reason} (passed by {self.passed_by})"


def examine(stages: Sequence[Stage], rule: Rule, steps: Sequence[Step]) -> Risk | None:
    """`steps` holds the raw texts of a passing pair, and then the texts after each stage."""
    _, reference, prediction = steps[0]
    for doubt, deciders in _doubts(stages, rule, steps):
        if doubt:
            is_short = max(len(reference), len(prediction)) <= _QUOTED_WHOLE
            evidence = against(reference.strip(), prediction.strip()) if is_short else doubt.evidence
            return Risk(f"{doubt.claim}: {_shortened(evidence)}", next(iter(deciders)))
    return None


def is_risky(rule: Rule, stages: Sequence[Stage], steps: Sequence[Step]) -> bool:
    """Whether `examine` finds a risk. It is twice as quick, as it does not look for the stage to blame."""
    return any(doubt for doubt, _ in _doubts(stages, rule, steps))


def _doubts(stages: Sequence[Stage], rule: Rule, steps: Sequence[Step]) -> Iterator[_Finding]:
    yield from _emptied(steps)
    partial = rule.is_loose and steps[-1].reference != steps[-1].prediction
    effects = [(stage, *change) for stage, change in zip(stages, pairwise(steps), strict=True)]
    # What an extractor cuts away is meant to go, so the texts are read afresh after each cut.
    cuts = [index for index, effect in enumerate(effects, 1) if _discards_on_purpose(*effect)]
    for start, end in pairwise([0, *cuts, len(steps)]):
        is_last = end == len(steps)
        # A rule that judges by value names its own doubts, so only the stages are checked under it.
        is_checked = is_last and not rule.judge
        if is_last or end - start > 1:
            written = _canonical(steps[start], partial)
            yield from _hidden_notation(written, steps[start + 1 : end], partial, rule.name * is_checked)
    for stage, before, after in effects:
        if stage.risk:
            yield stage.risk.find(Effect(before, after, written, partial)), [stage.name]
    if partial and not rule.judge:
        yield loose_match(written.reference, written.prediction, steps[-1].reference), [rule.name]
    for index, stage in enumerate(stages, 1):
        if stage.for_words:
            yield joined_words(steps[:index]), [stage.name]


def _discards_on_purpose(stage: Stage, before: Step, after: Step) -> bool:
    """A custom stage that only drops marks or changes case is a normalizer like `punct`, and is checked."""
    if stage.is_custom:
        return _letters_and_digits(before) != _letters_and_digits(after)
    if stage.for_speech:
        # "Fifty percent" against "50%" is no difference in notation.
        return before[1:] != after[1:] and len(set(_letters_and_digits(before))) > 1
    return stage.extracts and before[1:] != after[1:]


def _letters_and_digits(step: Step) -> list[str]:
    folded = (nfkc(text).casefold() for text in step[1:])
    return ["".join(filter(str.isalnum, text)) for text in folded]


def _hidden_notation(written: Step, later: Sequence[Step], partial: bool, rule: str) -> Iterator[_Finding]:
    """Each difference in notation that a later stage hides, or else the rule, if one is given."""
    for check in CHECKS if written.reference != written.prediction else ():
        if doubt := check(written.reference, written.prediction, partial):
            hiding = (step.stage for step in later if not check(*_canonical(step, partial)[1:], partial))
            if deciders := chain(hiding, [rule]) if rule else list(hiding):
                yield doubt, deciders


def _canonical(step: Step, partial: bool) -> Step:
    """Both texts in canonical spelling. Unless a loose rule needs them whole, only near their differences."""
    if partial:
        return Step(step.stage, canonicalize(step.reference), canonicalize(step.prediction))
    # Canonical spelling evens out width, after which far more of two long texts may be shared.
    trimmed = _near_differences(step.reference, step.prediction)
    return Step(step.stage, *_near_differences(*map(canonicalize, trimmed)))


def _near_differences(reference: str, prediction: str) -> tuple[str, str]:
    start = max(0, Prefix.similarity(reference, prediction) - _CONTEXT)
    reference, prediction = reference[start:], prediction[start:]
    if (end := Postfix.similarity(reference, prediction) - 2 * _CONTEXT) > 0:
        return reference[:-end], prediction[:-end]
    return reference, prediction


def _emptied(steps: Sequence[Step]) -> Iterator[_Finding]:
    if steps[-1].reference.strip():
        return
    reference, prediction = (canonicalize(text).strip() for text in steps[0][1:])
    empty = list(dropwhile(lambda step: step.reference.strip() or step.prediction.strip(), steps))
    if empty and len({text.lower().removesuffix(".") or text for text in (reference, prediction)}) > 1:
        yield Doubt("both sides were emptied", against(reference[:12], prediction[:12])), [empty[0].stage]


def _shortened(evidence: str) -> str:
    """Cut to about a line of a narrow panel. A wide character, such as a Chinese one, counts twice."""
    start = evidence[: _EVIDENCE_WIDTH + 1]
    widths = list(accumulate(1 + (unicodedata.east_asian_width(character) in "WF") for character in start))
    if not widths or widths[-1] <= _EVIDENCE_WIDTH:
        return evidence.rstrip()
    return evidence[: sum(width < _EVIDENCE_WIDTH for width in widths)] + "…"
