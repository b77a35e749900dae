"""A HELM run's folder: `scenario_state.json` or the files for its web pages, with the statistics."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import TypeAlias

from stemreview.data import Contestant, Headline, Run
from stemreview.figures import counted
from stemreview.readers.columns import question_text
from stemreview.readers.discovery import discover
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, choices_of, extras_of
from stemreview.readers.tools.scores import is_number
from stemreview.readers.values import Json, as_id, as_list, as_object, as_text, as_texts, dig

_STATE, _DISPLAY = "scenario_state", "display_predictions"
_COMPANIONS = (
    "run_spec",
    "scenario",
    "stats",
    "per_instance_stats",
    "instances",
    "display_requests",
    _DISPLAY,
)
_SUMMARIES = (
    "run_specs",
    "runs",
    "runs_to_run_suites",
    "summary",
    "schema",
    "costs",
    "groups",
    "groups_metadata",
)
"""What `helm-summarize` writes beside the runs of a suite."""
_REMEDY = "Open the folder of a HELM run, with its scenario_state.json."
_NO_SCORE = re.compile(
    r"num_|finish_reason_|training_|inference_|batch_size|prompt_truncated|max_prob|logprob|predicted_index"
    r"|.*@|.*prefix_exact_match"
)
# A run does not say which metric its leaderboard shows. Those made for one scenario come first.
_MAIN_METRICS = (
    *("final_number_exact_match", "exact_match_indicator", "chain_of_thought_correctness"),
    *("math_equiv_chain_of_thought", "math_equiv", "omni_math_accuracy", "ifeval_strict_accuracy", "pass"),
    *("f1_set_match", "rouge_2", "f1_score", "exact_match", "quasi_exact_match"),
)
_SCENARIO_METRICS = {"wmt_14": "bleu_4"} | dict.fromkeys(
    """
    babi_qa bbq boolq civil_comments entity_data_imputation entity_matching imdb legal_support legalbench
    lsat_qa med_qa raft synthetic_reasoning wikifact
    """.split(),  # noqa: SIM905
    "quasi_exact_match",
)

_Trial: TypeAlias = tuple[str | None, str | None, str | None]
"""An instance's id, its perturbation, and the number of the draw of few-shot examples."""


def _recognise(source: Source, load: LoadState) -> bool:
    first = source.first_record.keys()
    is_display = {"instance_id", "train_trial_index", "predicted_text"} <= first
    is_run = is_display or {"adapter_spec", "request_states"} <= first or "scenario_spec" in first
    is_companion = (
        source.stem in _COMPANIONS and source.suffix == ".json" and _main_file(source, load) is not None
    )
    return (is_run or is_companion) and not runs.is_picked(source, load)


def _main_file(source: Source, load: LoadState) -> Source | None:
    files = runs.files_in(load, source.folder)
    return files.get(_STATE) or files.get(_DISPLAY)


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    """A contestant for the original instances, and one for each perturbation of them."""
    files, first, main = runs.files_in(load, source.folder), source.first_record, _main_file(source, load)
    if "request_states" not in first and ("predicted_text" not in first or main not in (source, None)):
        runs.open_instead(source, load, [main] if main and main is not source else [], _REMEDY)
    spec = runs.read_companion(load, files.get("run_spec"))
    adapter = as_object(first.get("adapter_spec") or dig(spec, "adapter_spec"))
    method = str(adapter.get("method"))
    stats = _stats(runs.read_companion(load, files.get("per_instance_stats")))
    if "request_states" in first:
        states = as_list(dig(source.document(), "request_states"))
    else:
        states = list(_displayed(source, runs.read_companion(load, files.get("instances")), method, stats))
    task = re.sub(r"[:,]model(?:_deployment)?=[^,]*", "", as_text(dig(spec, "name")) or "") or None
    totals = as_list(runs.read_companion(load, files.get("stats")))
    name = runs.folders_of(source)[-1] if source is main else source.name()
    contestants = []
    for part, samples in _samples(source, states, stats, method, load).items():
        whole = f"{name}:{part}" if part else name
        run = Run("HELM", as_text(adapter.get("model")), f"{task or name} ({part})" if part else task)
        metric = _main_metric(samples, task)
        reported = None if part else _total(totals, metric)
        # Every run's file has the same name, so its notes need the run's.
        found = runs.scored_contestant(source, load, samples, run, metric, reported, whole)
        contestants.append(replace(found, name=whole))
    return contestants


def _trial(item: Json, perturbation: Json, record: Json) -> _Trial:
    return as_id(item), as_text(perturbation), as_text(dig(record, "train_trial_index"))


def _stats(entries: Json) -> dict[_Trial, dict[str, Json]]:
    """Each of HELM's metric classes writes an entry of its own for an instance."""
    stats: dict[_Trial, dict[str, Json]] = {}
    for entry in as_list(entries):
        values = stats.setdefault(_trial(dig(entry, "instance_id"), dig(entry, "perturbation"), entry), {})
        values |= {str(dig(stat, "name", "name")): dig(stat, "mean") for stat in as_list(dig(entry, "stats"))}
    return stats


def _displayed(
    source: Source, instances: Json, method: str, stats: dict[_Trial, dict[str, Json]]
) -> Iterator[Json]:
    """The files for the web pages, as request states. Their statistics are added to `stats`."""
    known = {_trial(dig(one, "id"), dig(one, "perturbation"), None): one for one in as_list(instances)}
    records = list(source.records())
    is_joint = "joint" in method or any(dig(record, "mapped_output") for _, record in records)
    for place, record in records:
        trial = _trial(dig(record, "instance_id"), dig(record, "perturbation"), record)
        if not isinstance(instance := known.get((*trial[:2], None)), dict):
            remedy = "Put the run's instances.json or scenario_state.json beside it."
            raise source.error("the instance of this HELM prediction is missing", remedy, place)
        stats.setdefault(trial, as_object(record.get("stats")))
        options = map(_reference_text, as_list(instance.get("references")))
        yield record | {
            "instance": instance,
            "output_mapping": dict(zip(ascii_uppercase, options, strict=False)) if is_joint else None,
            "result": {"completions": [{"text": record.get("predicted_text")}]},
        }


def _samples(
    source: Source, states: Sequence[Json], stats: Mapping[_Trial, Json], method: str, load: LoadState
) -> dict[str | None, list[Sample]]:
    """The samples by the name of their perturbation. The requests for an item's options make one sample."""
    trials: dict[_Trial, Json] = {}
    for number, state in enumerate(states, 1):
        trial = _trial(dig(state, "instance", "id"), dig(state, "instance", "perturbation"), state)
        if trial[0] is None:
            raise source.error("a HELM request needs an instance", "Mend or remove it.", f"request {number}")
        trials.setdefault(trial, state)
    parts: defaultdict[str | None, list[Sample]] = defaultdict(list)
    seen: Counter[tuple[str | None, str | None]] = Counter()
    for trial, state in trials.items():
        part, item = as_text(dig(state, "instance", "perturbation", "name")), trial[0]
        seen[part, item] += 1
        sample = _sample(state, stats.get(trial, {}), load)._replace(
            item=item if seen[part, item] == 1 else f"{item}#{seen[part, item]}",
            sample_of=item,
            is_left_out=bool(stats) and trial not in stats,
        )
        parts[part].append(sample)
    samples = [sample for found in parts.values() for sample in found]
    if method == "language_modeling" or not any(sample.references or sample.scores for sample in samples):
        raise source.error("no instance has a correct reference to compare", "Open a run that has answers.")
    if left_out := sum(sample.is_left_out for sample in samples):
        source.warn(f"{counted(left_out, 'instance')} with no statistics left out, as HELM leaves them out.")
    if "separate" in method and all(sample.prediction is None for sample in samples):
        source.warn(
            "no per_instance_stats.json says which option was chosen, so the predictions are missing."
        )
    return parts


def _reference_text(reference: Json) -> str:
    output = dig(reference, "output")
    return as_text(dig(output, "text") if isinstance(output, dict) else output) or ""


def _sample(state: dict[str, Json], stats: Mapping[str, Json], load: LoadState) -> Sample:
    instance, mapping = state["instance"], as_object(state.get("output_mapping"))
    given = as_list(instance.get("references"))
    correct = [_reference_text(one) for one in given if "correct" in as_list(dig(one, "tags"))]
    choices = tuple(as_text(text) or "" for text in mapping.values())
    completions = as_list(dig(state, "result", "completions"))
    best = max(completions, key=lambda one: lp if is_number(lp := dig(one, "logprob")) else 0, default=None)
    prediction = as_text(dig(best, "text"))
    scores = {name: value for name, value in stats.items() if is_number(value) and not _NO_SCORE.match(name)}
    if state.get("reference_index") is not None:
        # The model scored each option, and HELM shares the point among options that tie.
        choices, chosen = tuple(map(_reference_text, given)), stats.get("predicted_index")
        prediction = dig(list(choices), int(chosen)) if is_number(chosen) else None
        scores |= {"exact_match": scores["exact_match"] == 1} if "exact_match" in scores else {}
    asked = instance.get("input")
    return Sample(
        None,
        as_texts([label for label, text in mapping.items() if text in correct] or correct),
        prediction,
        question_text(asked) or question_text(dig(asked, "messages")) or (),
        scores,
        extras_of(state | {"stats": stats}, load),
        choices=choices_of(state, load.options, choices),
    )


def _main_metric(samples: Sequence[Sample], task: str | None) -> str | None:
    names = dict.fromkeys(name for sample in samples for name in sample.scores)
    preferred = [_SCENARIO_METRICS.get((task or "").partition(":")[0], ""), *_MAIN_METRICS, *names]
    return next((name for name in preferred if name in names), None)


def _total(totals: Sequence[Json], metric: str | None) -> Headline | None:
    """A metric's figure in `stats.json`, for the test split or else the validation split."""
    for split in ("test", "valid"):
        for stat in totals:
            if dig(stat, "name") == {"name": metric, "split": split} and is_number(stat.get("mean")):
                return Headline(str(metric), float(stat["mean"]), f"HELM's for the {split} split")
    return None


def _is_summary(source: Source, load: LoadState) -> bool:
    files = runs.files_in(load, source.folder) if source.stem in _SUMMARIES else {}
    return "run_specs" in files and files.get(source.stem) is source


def _read_summary(source: Source, load: LoadState) -> Sequence[Contestant]:
    paths = (path for path in discover([source.path.parent]).files if path.stem in (_STATE, _DISPLAY))
    runs.open_instead(source, load, map(load.open, paths), _REMEDY)


READERS = (Reader(_is_summary, _read_summary), Reader(_recognise, _read))
