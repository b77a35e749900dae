"""`sample`: the true score, estimated from verdicts on rows in random order."""

from dataclasses import replace
from itertools import islice

from stemreview.analysis import SampleScore, SplitObstacle, sample_score, waiting_rows
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table
from stemreview.cli.pointers import command_line, excerpts
from stemreview.export import Json, heading, identity, provenance, row_entry
from stemreview.figures import counted, percent
from stemreview.project import Request
from stemreview.review import Results, Review
from stemreview.scorer import Pipeline

_OUTCOMES = {False: "fails", True: "passes"}


@options.command("sample", opinion=True)
@options.repeatable("--contestant", "names", "NAME", "Repeatable. Default: every one.")
@options.seed
@options.count("--limit", 5, "Next rows to list.")
def sample_command(request: Request, names: tuple[str, ...], seed: int, limit: int, as_json: bool) -> None:
    """Estimate the true score from a random sample.

    It lists the next rows to judge, passes too. Only the unbroken run of judged items from the start of
    the order counts, so skip none and keep to one seed. `review --sample` serves the same rows in the app.
    A stored judge, or --opinion, narrows the interval. The estimate still rests on the verdicts alone.

    \b
    Example:
      stemreview sample data/ --contestant 3_chatty --seed 7
    """
    review = options.open_review(request)
    results = review.results
    numbers = results.numbers_of(names) if names else results.numbers
    scores = {number: sample_score(results, number, seed, review.opinions) for number in numbers}
    samples = [_sample(results, number, score, seed, limit) for number, score in scores.items()]
    if as_json:
        show_json({**provenance(results), "seed": seed, "contestants": samples, "warnings": review.warnings})
        return
    show(f"{heading(results)} · seed {seed}")
    for sample, score in zip(samples, scores.values(), strict=True):
        show()
        _show_sample(sample, score, results.pipeline)
    obstacles = {score.obstacles.get(False) for score in scores.values()}
    if obstacles & {SplitObstacle.UNCOVERED, SplitObstacle.UNEVEN} and not review.opinions.imported:
        show()
        show("To cover the fails, run `judge` on this field and pipeline, without --only or --limit.")
    if first := next((row for sample in samples for row in sample["next"]), None):
        show()
        _show_mark(review, first)


def _sample(results: Results, number: int, score: SampleScore, seed: int, limit: int) -> Json:
    tally, estimate = results.tally(number), score.estimate
    return {
        **identity(results, number),
        "total": tally.total,
        "passed": tally.passed,
        "judged": score.judged,
        "unsure": score.unsure,
        "estimate": round(estimate.rate, 4) if score.judged else None,
        "interval": [round(estimate.low, 4), round(estimate.high, 4)] if score.judged else None,
        "opinion": score.opinion,
        "parted": [_OUTCOMES[passed] for passed, obstacle in score.obstacles.items() if not obstacle],
        "not_parted": {_OUTCOMES[passed]: why.value for passed, why in score.obstacles.items() if why},
        "next": [row_entry(results, at) for at in islice(waiting_rows(results, number, seed), limit)],
    }


def _show_sample(sample: Json, score: SampleScore, pipeline: Pipeline) -> None:
    if not sample["total"]:
        show(f"{sample['label']}: no row has this field")
        return
    show(f"{sample['label']}: scores {percent(sample['passed'] / sample['total'])}; {score}")
    if score.unsure:
        show(f"Left undecided, which widens the interval: {counted(score.unsure, 'item')}.")
    if sample["parted"]:
        show(f"The opinion {score.opinion} parts the {' and '.join(sample['parted'])} into strata.")
    for outcome, reason in sample["not_parted"].items():
        show(f"The opinion {score.opinion} does not part the {outcome}: {reason}.")
    if sample["next"]:
        rows = (
            [row["item"], row["field"], "pass" if row["passed"] else "fail", *excerpts(row, pipeline)]
            for row in sample["next"]
        )
        show_table(["next item", "field", "outcome", "reference", "prediction"], rows, left=range(5))


def _show_mark(review: Review, row: Json) -> None:
    request, field = review.request, review.results.field
    # Under `all`, `mark` would touch only the failing fields, and a sample needs the passing ones too.
    request = request if row["field"] == field else replace(request, field=row["field"])
    flags = ("--contestant", row["contestant"], "--item", row["item"], "--verdict", "VERDICT")
    # A column that is not named as the opinion may be taken for the reference or the prediction.
    is_column = review.opinions.imported and not review.opinions.files
    column = ("--opinion", request.opinion.source) if request.opinion and is_column else ()
    show("Judge them in order, with acceptable or unacceptable as the VERDICT:")
    show(f"  {command_line(request, 'mark', *column, *flags)}")
