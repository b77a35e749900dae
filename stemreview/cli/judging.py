"""`judge`: an LLM's opinion on the failing rows."""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from stemreview.cli import asking, options
from stemreview.cli.judge_tuning import TuneOptions, run_tuning
from stemreview.cli.output import say, show, show_json, warn
from stemreview.cli.pointers import command_line, pipeline_flags
from stemreview.data import Position
from stemreview.export import Json
from stemreview.figures import counted
from stemreview.files import short
from stemreview.llm import Client, Judge, JudgedRow, Plan, choose_judge_prompt, row_to_judge
from stemreview.project import Request
from stemreview.review import FILTERS, Review


@options.command("judge", llm=True)
@click.option(
    "--only", metavar="FILTER", shell_complete=options.completing(FILTERS), help="Rows. Default: fails."
)
@options.repeatable("--contestant", "names", "NAME", "Repeatable. Default: every one.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Take only the first N outputs.")
@click.option("--ask-again", is_flag=True, help="Ask again where a reply held no opinion.")
@asking.dry_run
@click.option("--tune", is_flag=True, help="Rewrite the judge's prompt to agree with the verdicts.")
@options.count("--examples", 32, "With --tune: verdicts to learn from.", least=1)
@asking.rounds
@asking.writer_model
@options.seed
@click.option("-o", "--output", type=options.PATH, metavar="FILE", help="With --tune: where the prompt goes.")
def judge_command(
    request: Request,
    *,
    only: str | None,
    names: tuple[str, ...],
    limit: int | None,
    ask_again: bool,
    dry_run: bool,
    tune: bool,
    as_json: bool,
    **tuning: Any,
) -> None:
    """Ask an LLM whether the failing rows are right.

    Its opinions are saved under annotations/ as they arrive, and change no score. The key, if the server
    needs one, comes from OPENAI_API_KEY.

    \b
    Examples:
      stemreview judge data/ --model NAME --dry-run
      stemreview judge data/ --model NAME --base-url http://localhost:8000/v1
      stemreview judge data/ --model NAME --tune
    """
    source = click.get_current_context().get_parameter_source
    if not tune and (given := [name for name in tuning if source(name) is ParameterSource.COMMANDLINE]):
        raise click.UsageError(f"--{given[0].replace('_', '-')} has no effect without --tune.")
    review = options.open_review(request)
    results, only = review.results, only or ("all" if tune else "fails")
    numbers, is_chosen = results.numbers_of(names) if names else results.numbers, review.selector(only)
    with asking.open_client(review) as client:
        judge = _open_judge(review, client)
        if tune:
            judged = _judged_rows(review, lambda at: at.contestant in numbers and is_chosen(at))
            run_tuning(
                review, judge, judged, TuneOptions(**tuning), limit=limit, dry_run=dry_run, as_json=as_json
            )
            return
        chosen = (at for number in numbers for at in results.positions(number) if is_chosen(at))
        plan = judge.plan((row_to_judge(review.dataset, at) for at in chosen), limit, retry=ask_again)
        forecast = client.forecast(plan.prompts)
        if plan.prompts or dry_run:
            saved = f" Replies already saved: {plan.cached:,}." if plan.cached else ""
            asking.announce(client, f"{forecast}.{saved}", dry_run)
        if dry_run:
            asking.show_dry_run(client, forecast, plan.prompts, _report(review, judge, plan), as_json)
            return
        judge.run(plan)
    review.refresh()
    warn(*filter(None, [review.new_folder_warning]))
    report = _report(review, judge, plan)
    if as_json:
        show_json(report)
    else:
        _show_report(review, judge, report, "--limit 0" if limit == 0 else f"the filter {only}")
    if client.asked and not client.answered:
        sys.exit(1)


def _judged_rows(review: Review, is_wanted: Callable[[Position], bool]) -> list[JudgedRow]:
    """One for each verdict that covers a wanted row. The judge sees no correction, so those are left out."""
    results = review.results
    return [
        JudgedRow(row_to_judge(review.dataset, at), acceptable, review.marks.standing(at).note)
        for at, acceptable in results.judged()
        if any(map(is_wanted, review.marks.locator.covered(at))) and not results.corrected_references(at)
    ]


def _open_judge(review: Review, client: Client) -> Judge:
    prompt = choose_judge_prompt(review, client.server.model)
    if prompt.path and prompt.path != review.request.llm.prompt:
        say(f"Note: the prompt is from {short(prompt.path)}.")
    warn(*prompt.warnings)
    return Judge(client, prompt, review.opinions.log)


def _report(review: Review, judge: Judge, plan: Plan) -> Json:
    """The opinions are counted over all the chosen outputs, whichever run asked about them."""
    decisions = Counter(decision.passed for decision in map(judge.stored, plan.chosen) if decision)
    return {
        "judge": judge.id.name,
        **asking.counts(judge.client, plan.cached),
        "no_opinion": decisions[None],
        "correct": decisions[True],
        "wrong": decisions[False],
        "warnings": review.warnings,
    }


def _show_report(review: Review, judge: Judge, report: Json, selection: str) -> None:
    name, decided = judge.id.name, report["correct"] + report["wrong"]
    if not report["asked"] + report["cached"]:
        show(f"There is no row to ask about under {selection}.")
        return
    show(
        f"{name}: asked {report['asked']:,}, cached {report['cached']:,}, "
        f"no opinion {report['no_opinion']:,}, failed {report['failed']:,}."
    )
    if decided:
        log = short(review.opinions.log.path_of(judge.id))
        show(f"It calls {report['correct']:,} of {counted(decided, 'output')} correct. Saved in {log}.")
    if report["failed"]:
        say("The same command asks again for those that failed.")
    if report["no_opinion"]:
        say("Add --ask-again to repeat those with no opinion.")
    if decided:
        flags = pipeline_flags(review.request)
        queue = command_line(review.request, None, "--only", "disagrees", *flags)
        say(f"Read first where it disagrees: {queue}")
        say(f"Hold it to the verdicts: {command_line(review.request, 'agreement', *flags)}")
