"""Results with verdicts on them, in memory and through a real review."""

import json
from pathlib import Path

from stemreview.data.dataset import Position
from stemreview.opening import open_review
from stemreview.project.request import Request
from stemreview.review.cache import OutcomeCache
from stemreview.review.marks import Marks
from stemreview.review.results import Results
from stemreview.review.review import Ruling
from stemreview.scorer import Cause
from stemreview.scorer.pipeline import Pipeline
from stemreview.store.actions import Action, Decision
from stemreview.store.events import Verdict
from stemreview.store.ledger import Ledger
from tests.support import acceptance

YES, NO = Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE
JOINED = "openqa/NQ301_joined.jsonl"


def judged(data, verdicts=(), pipeline=None, field="text"):
    """`verdicts` maps positions to verdicts, or lists those of the first contestant's items."""
    if not isinstance(verdicts, dict):
        verdicts = {Position(0, item, field): verdict for item, verdict in enumerate(verdicts) if verdict}
    action = Action("me", "bulk", (), "exact", False, False)
    decisions = [Decision(data.row(at), False, verdict, None) for at, verdict in verdicts.items()]
    ledger = Ledger([action.compose(Ledger([]), decisions)] if decisions else [])
    return Results(data, OutcomeCache(data), Marks(data, ledger), pipeline or Pipeline(), field)


def opened(path, **flags):
    """The verdicts go to `annotations` in the test's own folder."""
    return open_review(Request((path,), annotations=Path("annotations"), **flags))


def human_verdicts():
    lines = acceptance(JOINED).read_bytes().splitlines()
    return [YES if json.loads(line)["human"] == "Yes" else NO for line in lines]


def judge_as_the_humans():
    review = opened(acceptance(JOINED))
    review.judge(Ruling(Position(0, item, "text"), verdict) for item, verdict in enumerate(human_verdicts()))
    return review


def judge_fails(path):
    """Accept the fails with extra text before, and reject the other fails."""
    review = opened(path)
    results = review.results
    fails = [at for number in results.numbers for at in results.positions(number) if not results.passes(at)]
    review.judge(Ruling(at, YES if results.cause(at) is Cause.EXTRA_BEFORE else NO) for at in fails)
    return review
