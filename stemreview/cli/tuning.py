"""`tune`: a model rewrites a prompt until some examples pass, and then answers the other items."""

from dataclasses import replace
from pathlib import Path

import click

from stemreview import opening
from stemreview.analysis import compare_pair
from stemreview.cli import asking, options
from stemreview.cli.output import say, show, show_json, show_table, warn
from stemreview.cli.pointers import command_line, pipeline_flags
from stemreview.data import ALL_FIELDS
from stemreview.errors import StemreviewError
from stemreview.export import Json, heading, pair_counts, refuse_protected, refuse_wrong_kind
from stemreview.figures import counted, percent
from stemreview.llm import (
    DEFAULT_EXAMPLES,
    CachedClient,
    Reply,
    Round,
    TuneFiles,
    Tuner,
    Tuning,
    choose_source,
    improve,
    read_prompt,
    split_items,
    tuned_prompt_path,
)
from stemreview.project import Request
from stemreview.review import Results, Review

_SIDES = ("first", "second")
_REASONING_WARNING = (
    "The model's <think> blocks are marked as part of its answers, which a prompt is unlikely to mend. "
    "Run again with --preset answer, or with the stage `reasoning` first in --stages."
)


@options.command("tune", llm=True)
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="FILE", help="The new .jsonl or .json file."
)
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    metavar="K",
    help=f"Items to tune on. Default: those of --item, else {DEFAULT_EXAMPLES}.",
)
@options.repeatable("--item", "items", "ID", "An item to tune on. Repeatable.")
@options.seed
@click.option("--contestant", "name", metavar="NAME", help="Whose items to use, where they differ.")
@asking.writer_model
@asking.rounds
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Answer only the first N other items.")
@asking.dry_run
def tune_command(
    request: Request,
    *,
    output: Path,
    examples: int | None,
    items: tuple[str, ...],
    seed: int,
    name: str | None,
    writer_model: str | None,
    rounds: int,
    limit: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Let a model rewrite a prompt until K examples pass, then run it on the other items.

    The answers go to FILE as a new contestant, and the prompt beside it. All fields are marked, unless
    --field names one. The key, if the server needs one, comes from OPENAI_API_KEY.

    \b
    Examples:
      stemreview tune data/ --model NAME -o data/tuned.jsonl --dry-run
      stemreview tune data/ --model NAME -o data/tuned.jsonl --prompt start.md --examples 12
    """
    review = options.open_review(replace(request, field=request.field or ALL_FIELDS))
    results = review.results
    with asking.open_client(review) as client:
        model = client.server.model
        files = _checked_files(review, output, model)
        source = choose_source(results, name)
        if source == files.contestant_in(review.dataset):
            raise StemreviewError(f"{output} is where the items come from. Give -o another path.")
        split = split_items(results, source, items, examples, seed, limit)
        cache, pipeline = CachedClient(client, files.replies), review.pipeline.without_recorded
        tuner = Tuner(cache, split, pipeline, results.fields_of(source), review.workspace.reading.extra_keys)
        start = read_prompt(request.llm.prompt) if request.llm.prompt else tuner.plain_prompt
        warnings = [*split.warnings, *_recorded_warning(results)]
        warn(*warnings)
        forecast = tuner.forecast(start, rounds)
        steps = (
            f"up to {counted(rounds, 'round')} on {counted(len(split.examples), 'example')}, "
            f"then {counted(len(split.others), 'other item')}"
        )
        asking.announce(client, f"at most {forecast}: {steps}.", dry_run)
        if dry_run:
            report = {**_report(tuner, files, start, None), "warnings": warnings}
            asking.show_dry_run(client, forecast, tuner.messages(start, split.examples), report, as_json)
            return

        def say_round(done: Round) -> None:
            say(str(done))
            if done.number == 1 and _fails_on_reasoning(review, done):
                warn(_REASONING_WARNING)
                warnings.append(_REASONING_WARNING)

        tuning = improve(cache, writer_model or model, tuner.task, start, rounds, say_round)
        ids = ", ".join(map(split.source.items.shown_id, split.examples))
        tuning.save(files.prompt, f"Model: {model}", f"Examples: {ids}", heading(results.under(pipeline)))
        warnings += _answer_others(tuner, files, tuning)
        asking.say_reused(cache)
    report = {**_report(tuner, files, tuning.prompt, tuning), "warnings": warnings}
    _show_outcome(review, tuner, files, report, as_json)


def _checked_files(review: Review, output: Path, model: str) -> TuneFiles:
    refuse_wrong_kind(output, ".jsonl")
    prompts = [review.request.llm.prompt, review.workspace.config.prompt, tuned_prompt_path(review, model)]
    files = TuneFiles.beside(output, prompts)
    refuse_wrong_kind(files.replies, ".jsonl")
    if files.contestant_in(review.dataset) is None:
        refuse_protected(review, [output], "tune")
    files.check_writable()
    return files


def _recorded_warning(results: Results) -> list[str]:
    if not results.pipeline.rule.is_recorded:
        return []
    scorer = heading(results.under(results.pipeline.without_recorded))
    return [
        f"The match rule {results.pipeline.match} cannot mark new answers, so all contestants are marked by "
        f"{scorer}. Pass --preset or --stages to choose another scorer."
    ]


def _fails_on_reasoning(review: Review, done: Round) -> bool:
    """The fields of a structured answer are found amid reasoning, whatever the stages."""
    if review.pipeline.finds_answers or len(review.results.dataset.fields) > 1 or not done.trial:
        return False
    return any("</think>" in text for failure in done.trial.failures for text in failure.values())


def _answer_others(tuner: Tuner, files: TuneFiles, tuning: Tuning) -> list[str]:
    """Write the output, and return the warnings about it."""
    cache, others = tuner.cache, tuner.split.others
    missing = cache.missing(tuner.messages(tuning.prompt, others))
    say(
        f"Running the prompt of round {tuning.best_round} on {counted(len(others), 'other item')}: "
        f"{cache.client.forecast(missing) if missing else 'every reply is saved already'}."
    )
    records, replies = tuner.answer(tuning.prompt, others)
    files.write(records)
    answered = [reply for reply in replies if isinstance(reply, Reply)]
    warnings = []
    if count := tuning.trial.unanswered:
        warnings.append(f"Examples with no reply: {count:,}. The same command asks again.")
    if count := len(replies) - len(answered):
        warnings.append(
            f"Items with no reply, which no score counts: {count:,}. The same command asks again."
        )
    if count := sum(reply.is_cut_off for reply in answered):
        warnings.append(
            f"Answers that the server cut off: {count:,}. Its limit on tokens can be raised with --param."
        )
    warn(*warnings)
    return warnings


def _report(tuner: Tuner, files: TuneFiles, prompt: str, tuning: Tuning | None) -> Json:
    """A dry run has no tuning."""
    split, rounds = tuner.split, tuning.rounds if tuning else ()
    return {
        "rounds": len(rounds),
        "examples": len(split.examples),
        "examples_passed": tuning.trial.passed if tuning else 0,
        "prompt": prompt,
        "output": str(files.output),
        "prompt_file": str(files.prompt),
        "example_items": list(map(split.source.items.shown_id, split.examples)),
        "round_scores": [done.trial and done.trial.passed for done in rounds],
        "best_round": tuning and tuning.best_round,
        "items": len(split.others),
        "comparison": None,
        **asking.counts(tuner.cache.client, tuner.cache.cached),
    }


def _show_outcome(review: Review, tuner: Tuner, files: TuneFiles, report: Json, as_json: bool) -> None:
    """The output is read back from the disk, so these are the figures that `compare` gives."""
    request = review.request
    is_among_paths = any(path in (files.output, *files.output.parents) for path in request.paths)
    paths = (*request.paths, files.output)
    results = opening.open_review(replace(request, paths=paths)).results.under(tuner.pipeline)
    tuned = files.contestant_in(results.dataset) or 0
    pair = _against_best(results, tuned)
    if as_json:
        show_json({**report, "comparison": pair})
        return
    show(
        f"The prompt of round {report['best_round']} passes {report['examples_passed']:,} of "
        f"{counted(report['examples'], 'example')}. It is in {files.prompt}."
    )
    show(f"Wrote {counted(report['items'], 'other item')} to {files.output}.")
    if pair:
        show(f"\nAgainst the best other contestant on those items · {heading(results)}")
        rows = (_score_row(results.shown_name(pair[side]), **pair[f"{side}_score"]) for side in _SIDES)
        show_table(["contestant", "right", "score"], rows)
        show(pair["sentence"])
    if review.pipeline.rule.is_recorded:
        request = replace(request, preset=None, stages=tuner.pipeline.stages, match=tuner.pipeline.match)
    field = request.field if len(results.dataset.fields) > 1 else None
    request = replace(request, paths=request.paths if is_among_paths else paths, field=field)
    say(f"Open it beside the others: {command_line(request, None, *pipeline_flags(request))}")


def _score_row(label: str, right: int, total: int) -> list[str]:
    return [label, f"{right:,}/{total:,}", percent(right / total)]


def _against_best(results: Results, tuned: int) -> Json | None:
    """The best contestant is the one that gets the most of the tuned file's items right."""
    pairs = {other: compare_pair(results, tuned, other) for other in results.numbers if other != tuned}
    right_items = {
        other: pair.shared * pair.scores[1].right / pair.scores[1].total
        for other, pair in pairs.items()
        if pair.shared
    }
    if not right_items:
        return None
    best = max(right_items, key=lambda other: (right_items[other], pairs[other].shared))
    pair = pairs[best]
    scores = zip(_SIDES, pair.scores, strict=True)
    return {
        **pair_counts(results, tuned, best, pair),
        **{f"{side}_score": {"right": right, "total": total} for side, (right, total, _) in scores},
        "p": pair.p,
        "sentence": pair.sentence,
    }
