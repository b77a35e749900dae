"""Read one passing pair closely: find the first doubt about it, and the stage that hid the difference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise, takewhile

from rapidfuzz.distance import Postfix, Prefix

from stemreview.diff import fit
from stemreview.scorer.pipeline import Pipeline, Step
from stemreview.scorer.rewrites import strip_label
from stemreview.scorer.risks.losses import STAGE_LOSSES, dropped_letter, loose_match
from stemreview.scorer.risks.notation import CHECKS, Check, Doubt, against, differs, numbers
from stemreview.scorer.risks.screen import loses_digits
from stemreview.scorer.risks.spelling import soften
from stemreview.scorer.row import Row
from stemreview.scorer.stages import CATALOGUE

_CONTEXT = 250
_QUOTED_WHOLE = 10
_EVIDENCE_CELLS = 50
_LABEL = re.compile(r"[\s(\[（［【]*+(\S{1,64}?)(?=\s*+[)\]）］】.:．：、。､｡])")
_MORE_LABEL = re.compile(r"[.:]\w+")


def examine(pipeline: Pipeline, reference: str, prediction: str) -> tuple[str, str] | None:
    """The reason to doubt a pass, and the stage or match rule that decided it."""
    for doubt, stage in _Pair(pipeline, reference, prediction).findings():
        if doubt:
            short = max(len(reference), len(prediction)) <= _QUOTED_WHOLE
            evidence = against(reference.strip(), prediction.strip()) if short else doubt.evidence
            return f"{doubt.claim}: {fit(evidence, _EVIDENCE_CELLS).rstrip()}", stage
    return None


def is_doubtful(pipeline: Pipeline, reference: str, prediction: str) -> bool:
    """Whether `examine` finds anything. That is quicker to tell than which stage is to blame."""
    return any(doubt for doubt, _ in _Pair(pipeline, reference, prediction).findings(blame=False))


@dataclass
class _Pair:
    """Most pairs are cleared on their raw texts, so the steps are worked out only when they are needed."""

    pipeline: Pipeline
    reference: str
    prediction: str

    @cached_property
    def steps(self) -> list[Step]:
        row = _row(self.pipeline, self.reference, self.prediction)
        return [Step("", self.reference, self.prediction), *self.pipeline.steps(row)]

    def findings(self, *, blame: bool = True) -> Iterator[tuple[Doubt | None, str]]:
        stages, match = self.pipeline.stages, self.pipeline.match
        if not self.pipeline.normalize(self.reference, "reference").strip():
            yield from _emptied(self.steps)
        if self.pipeline.custom:
            yield from _custom_losses(self.steps)
        # What the user's own extraction leaves is the answer, and what it cuts away is meant to go.
        start = len(list(takewhile(_extracts, stages)))
        answer = self.steps[start] if start else self
        blame = blame or any(stage == "last-number" or _extracts(stage) for stage in stages[start:])
        loose = match != "exact" and self.steps[-1].reference != self.steps[-1].prediction
        reference, prediction = _softened(answer.reference, answer.prediction, loose)
        for check in CHECKS if reference != prediction else ():
            if doubt := check(reference, prediction, loose):
                stage = (blame and _hiding_stage(check, self.steps[start + 1 :], loose)) or match
                # `last-number` drops the other numbers on purpose, and has a check of its own.
                if stage != "last-number" and not (stage in stages and _extracts(stage)):
                    yield doubt, stage
        for index, stage in enumerate(stages):
            if stage in STAGE_LOSSES:
                yield STAGE_LOSSES[stage](self.steps[index].reference, self.steps[index].prediction), stage
        if loose:
            yield loose_match(reference, prediction, self.steps[-1].reference), match
        elif "articles" in stages:
            yield dropped_letter(reference, prediction), "articles"


def _softened(reference: str, prediction: str, loose: bool) -> tuple[str, str]:
    """Both texts, less what they share far from their differences. A loose rule needs them whole."""
    if loose:
        return soften(reference), soften(prediction)
    # Softening evens out differences of width, after which far more of two long texts may be shared.
    return _near_differences(*map(soften, _near_differences(reference, prediction)))


def _near_differences(reference: str, prediction: str) -> tuple[str, str]:
    start = max(0, Prefix.similarity(reference, prediction) - _CONTEXT)
    reference, prediction = reference[start:], prediction[start:]
    if (end := Postfix.similarity(reference, prediction) - 2 * _CONTEXT) > 0:
        return reference[:-end], prediction[:-end]
    return reference, prediction


def _extracts(stage: str) -> bool:
    return stage not in CATALOGUE or stage in ("item-number", "field-label", "boxed")


def _emptied(steps: list[Step]) -> Iterator[tuple[Doubt, str]]:
    ours, theirs = (soften(text).strip() for text in (steps[0].reference, steps[0].prediction))
    left = list(dropwhile(lambda step: step.reference.strip() or step.prediction.strip(), steps))
    same = (ours.lower().removesuffix(".") or ours) == (theirs.lower().removesuffix(".") or theirs)
    if left and not same:
        yield Doubt("both sides were emptied", against(ours[:12], theirs[:12])), left[0].stage


def _custom_losses(steps: list[Step]) -> Iterator[tuple[Doubt, str]]:
    for before, after in pairwise(steps):
        erased = loses_digits(before.reference, after.reference)
        if after.stage not in CATALOGUE and erased and loses_digits(before.prediction, after.prediction):
            ours, theirs = (numbers(soften(text)) for text in (before.reference, before.prediction))
            if ours != theirs:
                yield differs("a number", " ".join(ours[:3]), " ".join(theirs[:3])), after.stage


def _hiding_stage(check: Check, steps: list[Step], loose: bool) -> str | None:
    """The first stage after which the check finds nothing. None where only the match rule overlooks it."""
    for step in steps:
        if not check(*_softened(step.reference, step.prediction, loose), loose):
            return step.stage
    return None


def _row(pipeline: Pipeline, reference: str, prediction: str) -> Row:
    """A row for a pair that is known to pass, with any id and field name read from the prediction's start."""
    row = Row((reference,), prediction, field="")
    if not any(stage.label for stage in pipeline.running) or _is_exact(pipeline, row):
        return row
    rows = [
        Row((reference,), prediction, item, field)
        for item in _labels(prediction)
        for field in _labels(strip_label(prediction, item))
    ]
    best = next((each for each in rows if _is_exact(pipeline, each)), None)
    return best or next(filter(pipeline.passes, rows), row)


def _is_exact(pipeline: Pipeline, row: Row) -> bool:
    compared = pipeline.compare(row)
    return compared.normal_reference == compared.normal_prediction


def _labels(text: str) -> Iterator[str]:
    yield ""
    if found := _LABEL.match(text):
        label, end = found[1], found.end()
        yield label
        for _ in range(3):
            if not (more := _MORE_LABEL.match(text, end)):
                return
            label, end = label + more[0], more.end()
            yield label
