"""`judge --tune`: a better prompt for the judge, learned from the verdicts."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stemreview.analysis import mcnemar
from stemreview.cli import asking
from stemreview.cli.output import say, show, show_json
from stemreview.errors import StemreviewError
from stemreview.export import Json, refuse_protected
from stemreview.figures import counted, percent
from stemreview.files import atomic_write, short
from stemreview.llm import (
    CachedClient,
    Client,
    Judge,
    JudgedRow,
    JudgePrompt,
    JudgeTuning,
    prompts_for,
    split_verdicts,
    tune_judge,
    tuned_prompt_path,
)
from stemreview.review import Review
from stemreview.store import model_name


@dataclass(frozen=True, slots=True)
class TuneOptions:
    examples: int
    rounds: int
    seed: int
    writer_model: str | None
    output: Path | None


def run_tuning(
    review: Review,
    judge: Judge,
    judged: Sequence[JudgedRow],
    options: TuneOptions,
    *,
    limit: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    client, start, folder = judge.client, judge.prompt, review.workspace.annotations / ".replies"
    split = split_verdicts(judged, start, options.examples, limit, options.seed)
    if options.output:
        _check_output(review, options.output)
    cached = CachedClient(client, folder / f"{judge.id.name}.jsonl")
    examples, held_out = prompts_for(start, split.examples), prompts_for(start, split.held_out)
    forecast = client.forecast(_most_sent(examples, held_out, options.rounds))
    say(f"Learning from {counted(len(examples), 'verdict')}, and testing on {len(held_out):,} others.")
    asking.announce(client, f"at most {forecast}.", dry_run)
    if dry_run:
        report = {"judge": judge.id.name, **asking.counts(client, 0), "warnings": review.warnings}
        asking.show_dry_run(client, forecast, examples, report, as_json)
        return
    # The replies to trial prompts are of no use to others. If this fails, saving the first reply says why.
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
    writer = options.writer_model or client.server.model
    tuned = tune_judge(cached, writer, start, split, options.rounds, lambda round_: say(str(round_)))
    asking.say_reused(cached)
    kept, path = judge, None
    if tuned.is_better:
        kept = Judge(client, JudgePrompt(tuned.tuning.prompt), review.opinions.log)
        path = options.output or _default_output(review, kept)
        if start.path == path:
            _keep_old_prompt(
                path, tuned_prompt_path(review, f"{model_name(judge.id.model)}.{start.hash[:6]}")
            )
        tuned.save(path)
    if as_json:
        show_json({**_report(cached, kept, tuned, path), "warnings": review.warnings})
    else:
        _show_result(review, client, tuned, path)


def _given_prompt(review: Review) -> Path | None:
    return review.request.llm.prompt or review.workspace.config.prompt


def _check_output(review: Review, path: Path) -> None:
    given = _given_prompt(review)
    if os.path.isdir(path) or (given and os.path.realpath(given) == os.path.realpath(path)):  # noqa: PTH112
        raise StemreviewError(f"{path} is a folder or the starting prompt. Give -o the name of a new file.")
    refuse_protected(review, [path])


def _default_output(review: Review, judge: Judge) -> Path:
    """The model's own file, which `judge` then uses, unless the user has chosen a prompt in its place."""
    return tuned_prompt_path(review, judge.id.name if _given_prompt(review) else judge.id.model)


def _keep_old_prompt(path: Path, copy: Path) -> None:
    """The old prompt may have been edited by hand, and is needed to ask the same judge again."""
    with atomic_write(copy, "Make the folder writable, or pass -o.") as stream:
        stream.write(path.read_bytes())
    say(f"The old prompt is kept in {short(copy)}.")


def _most_sent(examples: list[str], held_out: list[str], rounds: int) -> list[str]:
    """Stand-ins for the most requests that tuning can send, to estimate its cost.

    Every prompt is taken to be as long as the first, and the writer to be shown every example.
    """
    to_writer = "".join(examples)
    return examples * rounds + [to_writer] * (rounds - 1) + held_out * min(2, rounds)


def _report(cached: CachedClient, kept: Judge, tuned: JudgeTuning, path: Path | None) -> Json:
    total = tuned.outcomes.total()
    return {
        "judge": kept.id.name,
        **asking.counts(cached.client, cached.cached),
        "no_opinion": tuned.no_opinion,
        "rounds": len(tuned.tuning.rounds),
        "examples": len(tuned.tuning.trial.outcomes),
        "examples_passed": tuned.tuning.trial.passed,
        "held_out": total,
        "before": round(tuned.before / total, 4) if total else None,
        "after": round(tuned.after / total, 4) if total else None,
        "improved": tuned.is_better,
        "prompt": kept.prompt.text,
        "output": path and str(short(path)),
    }


def _show_result(review: Review, client: Client, tuned: JudgeTuning, path: Path | None) -> None:
    total, gained, lost = tuned.outcomes.total(), tuned.outcomes[False, True], tuned.outcomes[True, False]
    show(f"Agreement on {counted(total, 'verdict')} that the writer did not see:")
    for label, agreed in (("before", tuned.before), ("after", tuned.after)) if total else ():
        show(f"  {label:6}  {agreed:,}/{total:,}  {percent(agreed / total)}")
    if tuned.tuning.best_round == 1:
        show("No round did better on the examples than the old prompt, which stays.")
        return
    show(f"The new prompt gains {gained:,} and loses {lost:,} (p = {mcnemar(gained, lost):.2g}).")
    if path is None:
        show("It is no better there, so the old prompt stays.")
    elif not _given_prompt(review) and path == tuned_prompt_path(review, client.server.model):
        show(f"Saved in {short(path)}, which `judge` now uses for this model.")
    else:
        show(f"Saved in {short(path)}. Pass it with --prompt, or name it as `prompt` in stemreview.toml.")
