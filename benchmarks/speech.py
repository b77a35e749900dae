"""The word error rate beside jiwer's: whole processes, and a library call."""

import json
import random
import timeit
from collections.abc import Iterator
from pathlib import Path

from benchmarks import prose
from benchmarks.baselines import read_transcripts, word_errors
from benchmarks.commands import stemreview
from benchmarks.figures import Figure, Plan, check_counts
from benchmarks.process import apart, module, run

_TEST_SET = 2620
"""The utterances of LibriSpeech's test-clean."""
_WORDS_AN_HOUR = 10_000
_WRONG_WORDS = 0.02
_ROWS_AN_HOUR = 10_000
"""With a million rows, that makes a hundred recordings."""


def speed(plan: Plan) -> Iterator[Figure]:
    hours = max(1, plan.rows // _ROWS_AN_HOUR)
    sizes = {f"{rows:,} utterances": (rows, 4, 36) for rows in (_TEST_SET, plan.rows // 10)}
    sizes[f"{hours:,} of 10,000 words"] = hours, _WORDS_AN_HOUR, _WORDS_AN_HOUR
    for name, size in sizes.items():
        data = plan.scratch.made("transcripts-{}-{}-{}".format(*size), _generate, *size)
        command = stemreview("score", data, data.with_name("no-verdicts"), "--json", "--stages", "none")
        measured = run(command, times=plan.repeat)
        baseline = run(module("benchmarks.baselines", "wer", data), times=plan.repeat)
        edits = json.loads(measured.output)["contestants"][0]["word_edits"]
        check_counts(list(edits.values()), json.loads(baseline.output)[0], "jiwer")
        yield Figure("`score`, with WER", name, measured.seconds, baseline.seconds, "jiwer", at_least=1)
        yield apart(_library, data / "run.jsonl", name)


def _library(path: Path, name: str) -> Figure:
    from stemreview import Scorer

    references, predictions = read_transcripts(path)

    def ours() -> list[int]:
        scores = Scorer(stages=[]).many(predictions, references)
        return list(map(sum, zip(*(score.word_edits for score in scores), strict=True)))

    def jiwers() -> list[int]:
        return word_errors(references, predictions)

    check_counts(ours(), jiwers(), "jiwer")
    measured, baseline = (
        min(timeit.repeat(count, "gc.enable()", number=1, repeat=3)) for count in (ours, jiwers)
    )
    return Figure("`Scorer.many` and `word_edits`", name, measured, baseline, "jiwer", at_least=1)


def _generate(folder: Path, rows: int, fewest_words: int, most_words: int) -> None:
    """A wrong word is dropped, replaced, or heard as two."""
    rng = random.Random("speech")
    writer = prose.English(rng)

    def heard(word: str) -> list[str]:
        if rng.random() >= _WRONG_WORDS:
            return [word]
        return rng.choice([[], [word + "s"], [writer.phrase(1, 1)], [word, writer.phrase(1, 1)]])

    with (folder / "run.jsonl").open("w", encoding="utf-8") as file:
        for number in range(rows):
            text = writer.phrase(fewest_words, most_words)
            prediction = " ".join(part for word in text.split() for part in heard(word))
            print(json.dumps({"id": f"u{number}", "reference": text, "prediction": prediction}), file=file)
