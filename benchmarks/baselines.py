"""What people would use instead. `python -m benchmarks.baselines NAME FOLDER` prints each file's count."""

import json
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

STAGES = ("nfkc", "lower", "punct", "space")

Pair = tuple[str, str | None]


def read_pairs(path: Path) -> list[Pair]:
    with path.open(encoding="utf-8") as file:
        records = json.load(file)
    return [(row["reference_answer"]["stem"], (row["response"] or {}).get("stem")) for row in records]


def normalize(text: str, stages: Collection[str]) -> str:
    if "nfkc" in stages:
        text = unicodedata.normalize("NFKC", text)
    if "lower" in stages:
        text = text.lower()
    if "punct" in stages:
        text = "".join([char for char in text if unicodedata.category(char)[0] != "P"])
    if "space" in stages:
        text = re.sub(r"\s+", "", text)
    return text


def plain_loop(pairs: Iterable[Pair], stages: Collection[str] = STAGES) -> int:
    return sum(
        prediction is not None and normalize(reference, stages) == normalize(prediction, stages)
        for reference, prediction in pairs
    )


def plain_script(path: Path) -> int:
    return plain_loop(read_pairs(path))


def with_jiwer(path: Path) -> int:
    """Only jiwer's transforms run. Its alignment, which an exact match does not need, would add to this."""
    import jiwer

    punctuation = jiwer.RemovePunctuation()  # type: ignore[no-untyped-call, unused-ignore]
    transform = jiwer.Compose([jiwer.ToLowerCase(), punctuation, jiwer.SubstituteRegexes({r"\s+": ""})])
    answered = [pair for pair in read_pairs(path) if pair[1] is not None]
    references, predictions = (
        transform([unicodedata.normalize("NFKC", text or "") for text in side])
        for side in zip(*answered, strict=True)
    )
    return sum(map(str.__eq__, references, predictions))


def read_transcripts(path: Path) -> tuple[list[str], list[str]]:
    with path.open(encoding="utf-8") as file:
        records = list(map(json.loads, file))
    return [row["reference"] for row in records], [row["prediction"] for row in records]


def word_errors(references: list[str], predictions: list[str]) -> list[int]:
    import jiwer

    found = jiwer.process_words(references, predictions)
    return [found.substitutions, found.deletions, found.insertions, sum(map(len, found.references))]


def jiwer_script(path: Path) -> list[int]:
    return word_errors(*read_transcripts(path))


def parse_alone(path: Path) -> int:
    """The number of records, since nothing is scored."""
    import orjson

    return len(orjson.loads(path.read_bytes()))


if __name__ == "__main__":
    scripts = {"plain": plain_script, "jiwer": with_jiwer, "wer": jiwer_script, "orjson": parse_alone}
    count = scripts[sys.argv[1]]
    print(json.dumps([count(path) for path in sorted(Path(sys.argv[2]).iterdir())]))
