"""DeepEval's test runs: `.deepeval/.latest_test_run.json`, and the files of its results folder."""

from collections.abc import Sequence

from stemreview.data import Contestant, Headline, Run
from stemreview.figures import counted
from stemreview.readers.reader import LoadState, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools import runs
from stemreview.readers.tools.samples import Sample, choices_of, contestant, extras_of
from stemreview.readers.tools.scores import is_number, mean_of
from stemreview.readers.values import Json, as_list, as_object, as_prediction, as_text, as_texts, dig

_LISTS = ("testCases", "conversationalTestCases")


def _run_of(document: Json) -> dict[str, Json]:
    """The TypeScript library lists both kinds of test case under `cases`."""
    if isinstance(dig(document, "cases", 0, "entry"), dict):
        return as_object(document) | {"testCases": [dig(case, "entry") for case in document["cases"]]}
    return as_object(dig(document, "testRunData") or document)


def _recognise(source: Source, load: LoadState) -> bool:
    run = _run_of(dig(source.preview, 0))
    is_run = "testCases" in run and not run.keys().isdisjoint((_LISTS[1], "metricsScores", "runDuration"))
    return "testRunLink" in run or (is_run and not runs.is_picked(source, load, joins=True))


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    run = _run_of(source.document())
    if "testCases" not in run:
        full = runs.files_in(load, source.folder).get(".latest_run_full")
        remedy = "DeepEval kept only a link. Set DEEPEVAL_RESULTS_FOLDER, run it again and open that folder."
        runs.open_instead(source, load, filter(None, [full]), remedy)
    cases = [case for key in _LISTS for case in sorted(as_list(run.get(key)), key=_order)]
    if not all(isinstance(case, dict) for case in cases):
        raise source.error("a DeepEval test case is not an object", "Mend or remove it.")
    if not cases:
        raise source.empty_error()
    has_outcomes = any(case.get("success") is not None for case in cases)
    samples = [
        _sample(case, load)._replace(is_left_out=has_outcomes and case.get("success") is None)
        for case in cases
    ]
    if "cases" in run:
        # A plain table takes no context from nested keys.
        samples = [sample._replace(former=sample._replace(context=())) for sample in samples]
    if left_out := sum(sample.is_left_out for sample in samples):
        source.warn(
            f"{counted(left_out, 'test case')} with no outcome left out, as DeepEval leaves them out."
        )
    if not source.explicit:
        _drop_copy(
            source, load, hash((as_text(run.get("runDuration")), *(one.prediction for one in samples)))
        )
    scores: dict[str, list[Json]] = {}
    for metric in (metric for case in cases for metric in _metrics(case)):
        scores.setdefault(str(dig(metric, "name") or dig(metric, "metric")), []).append(dig(metric, "score"))
    passed, failed = run.get("testPassed"), run.get("testFailed")
    headline = None
    if is_number(passed) and is_number(failed) and passed + failed > 0:
        basis = f"the run's own count, {passed} of {counted(int(passed + failed), 'test case')}"
        headline = Headline("pass rate", passed / (passed + failed), basis)
    settings = {key.lower(): value for key, value in as_object(run.get("hyperparameters")).items()}
    model = as_text(settings.get("model") or run.get("model"))
    about = Run("DeepEval", model, as_text(run.get("datasetAlias") or run.get("testFile")), headline)
    return [
        contestant(source, load, samples, about, figures={name: mean_of(scores[name]) for name in scores})
    ]


def _drop_copy(source: Source, load: LoadState, fingerprint: int) -> None:
    """DeepEval saves its latest run up to three times. A copy in the results folder is the one to keep."""
    kept = load.cached(_drop_copy, dict[int, Source])
    other = kept.setdefault(fingerprint, source)
    if other is not source and other.path.name.startswith("."):
        load.claim(other)
        kept[fingerprint] = source
    elif other is not source and source.path.name.startswith("."):
        load.claim(source)


def _order(case: Json) -> float:
    return order if is_number(order := dig(case, "order")) else 0


def _metrics(case: dict[str, Json]) -> list[Json]:
    return as_list(case.get("metricsData") or case.get("metricsMetadata"))


def _sample(case: dict[str, Json], load: LoadState) -> Sample:
    """A conversation's prediction is all its turns, since its metrics judge them together."""
    turns = as_list(case.get("turns") or case.get("testCases"))
    response = "\n".join(map(_turn, turns)) if turns else as_prediction(case.get("actualOutput"))
    asked = as_text(case.get("input", case.get("scenario")))
    return Sample(
        None,
        runs.table_references(case.get("expectedOutput", case.get("expectedOutcome")), response, load),
        response,
        as_texts([asked, *as_list(case.get("context"))]),
        {"success": case.get("success")},
        extras_of(case, load),
        question=asked or "",
        choices=choices_of(case, load.options, ()),
    )


def _turn(turn: Json) -> str:
    """Earlier versions have a test case for each exchange."""
    if dig(turn, "role"):
        return f"{turn['role']}: {turn.get('content', '')}"
    return f"user: {dig(turn, 'input') or ''}\nassistant: {dig(turn, 'actualOutput') or ''}"


READER = Reader(_recognise, _read)
