"""The benchmark's inputs, in the exam shape. Each is written once, into a scratch folder."""

import hashlib
import inspect
import random
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import prose
from benchmarks.process import apart
from stemreview.data import compact_json
from stemreview.data.dataset import Contestant
from stemreview.scorer import Cause
from stemreview.scorer.row import as_tuple
from stemreview.store.events import Verdict

CONTESTANTS = {"1_first": 0.45, "2_second": 0.35, "3_third": 0.25, "4_fourth": 0.12, "5_fifth": 0.08}
"""Each one's share of failing rows: a quarter in all."""

LONG_TEXT = 100_000
_FIELD = "stem"
_OPTIONS = "ABCD"

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Scratch:
    """Makes each input on first use, in a process of its own so that the benchmark stays small."""

    folder: Path

    def generated(self, language: str, rows: int) -> Path:
        return self.made(f"{language}-{rows}", _generate, language, rows)

    def tiled(self, source: Path, rows: int) -> Path:
        stamps = [(str(path), path.stat().st_mtime_ns) for path in sorted(source.resolve().rglob("*"))]
        return self.made(f"tiled-{_short_hash(repr(stamps).encode())}-{rows}", _tile, source, rows)

    def long_pairs(self) -> Path:
        return self.made("long-pairs", _write_long_pairs)

    def verdicts(self, data: Path, count: int) -> Path:
        """An annotations folder with this many verdicts on the data."""
        return self.made(f"verdicts-{count}-on-{data.name}", _judge, data, count)

    def made(self, name: str, make: Callable[..., None], *arguments: object) -> Path:
        """The folder that `make` fills. It is made anew when the code that makes it changes."""
        sources = dict.fromkeys((__file__, prose.__file__, inspect.getfile(make)))
        recipe = _short_hash(b"".join(Path(source).read_bytes() for source in sources))
        done = self.folder / recipe / name
        if not done.exists():
            draft = done.with_name(f"{name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            apart(make, draft, *arguments)
            draft.rename(done)
        return done


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:8]


def _record(number: int, references: Fields, context: Sequence[str], response: Fields | None) -> bytes:
    """One array element, as `json.dump(records, indent=1, ensure_ascii=False)` lays it out."""

    def members(fields: Mapping[str, Any]) -> bytes:
        lines = (b'   "%s": %s' % (name.encode(), compact_json(value)) for name, value in fields.items())
        return b"{\n%s\n  }" % b",\n".join(lines)

    return b' {\n  "reference_answer": %s,\n  "reference_context": [\n   %s\n  ],\n  "response": %s\n }' % (
        members({"qid": str(number), **references}),
        b",\n   ".join(map(compact_json, context)),
        members({"qid": number, **response}) if response else b'""',
    )


def _write(folder: Path, names: Iterable[str], items: Iterable[Sequence[bytes]]) -> None:
    """`items` gives each item's record for every contestant."""
    with ExitStack() as stack:
        paths = (folder / f"{name}_evaluation_dataset.json" for name in names)
        files = [stack.enter_context(path.open("wb")) for path in paths]
        for index, records in enumerate(items):
            for file, record in zip(files, records, strict=True):
                file.write((b",\n" if index else b"[\n") + record)
        for file in files:
            file.write(b"\n]")


def _generate(folder: Path, language: str, rows: int) -> None:
    rng = random.Random(language)
    writer = prose.LANGUAGES[language](rng)

    def item(number: int) -> Iterator[bytes]:
        question, options = writer.question(), {name: writer.phrase(1, 6) for name in _OPTIONS}
        listed = "\n".join(f"{name}.{text}" for name, text in options.items())
        context = [f"{number}.{writer.printed(question)}\n \n{listed}"]
        for failing in CONTESTANTS.values():
            fails = rng.random() < failing
            stem = writer.spoiled(question, number, listed) if fails else writer.restyled(question)
            given = {
                name: f"{name}.{text}" if rng.random() < failing / 2 else text
                for name, text in options.items()
            }
            response = None if stem is None else {_FIELD: stem, **given}
            yield _record(number, {_FIELD: question, **options}, context, response)

    _write(folder, CONTESTANTS, (list(item(number + 1)) for number in range(rows // len(CONTESTANTS))))


def _tile(folder: Path, source: Path, rows: int) -> None:
    """Repeat any data that stemreview reads, under new ids. Of several references, the first is kept."""
    from stemreview.readers import load

    contestants = load([source]).contestants

    def record(contestant: Contestant, number: int) -> bytes:
        items = contestant.items
        index = (number - 1) % len(items)
        names = {name: name for name in items.fields}
        if _FIELD not in names:
            names[items.fields[0]] = _FIELD
        references = {
            new: (*as_tuple(items.references[old][index] or ""), "")[0] for old, new in names.items()
        }
        given = {new: contestant.predictions[old][index] for old, new in names.items()}
        response = {name: text for name, text in given.items() if text is not None}
        return _record(number, references, as_tuple(items.contexts[index]), response)

    numbers = range(1, rows // len(contestants) + 1)
    names = [f"tiled_{place:03}" for place in range(len(contestants))]
    _write(folder, names, ([record(contestant, number) for contestant in contestants] for number in numbers))


def _write_long_pairs(folder: Path) -> None:
    """Long pairs of every kind: six that fail at the top, and more further on for scoring to run into."""
    rng = random.Random("long")
    writer = prose.Chinese(rng)

    def long_text() -> str:
        return "".join(writer.question() for _ in range(LONG_TEXT // 20))[:LONG_TEXT]

    def long_pair(kind: int) -> tuple[str, str]:
        text = long_text()
        copy = writer.printed(text)
        few, many = ("".join(char for char in copy if rng.random() > share) for share in (0.0005, 0.05))
        risky = f"{text}2.5", f"{copy}25"
        return ((text, few), (text, many), (text, f"1.{copy}"), (text, long_text()), risky)[kind]

    def item(index: int) -> list[bytes]:
        if index < 6:
            reference, prediction = long_pair(index % 4)
        elif index % 500 == 0:
            reference, prediction = long_pair(index // 500 % 5)
        else:
            reference = prediction = writer.question()
        return [_record(index + 1, {_FIELD: reference}, [], {_FIELD: prediction})]

    _write(folder, ["long"], map(item, range(6000)))


def _judge(folder: Path, data: Path, count: int) -> None:
    """One log line for each verdict, on failing rows drawn at random. A glued item number is forgiven."""
    from stemreview.opening import open_review
    from stemreview.project.request import Request
    from stemreview.review import Ruling
    from stemreview.store.events import encode

    review = open_review(Request((data,), annotations=folder, reviewer="first"))
    results = review.results.finish(explain=True)
    failing = [at for number in results.numbers for at in results.positions(number) if results.cause(at)]
    random.Random(0).shuffle(failing)
    lines = []
    for at in islice(failing, count):
        verdict = Verdict.ACCEPTABLE if results.cause(at) is Cause.EXTRA_BEFORE else Verdict.UNACCEPTABLE
        if event := review.compose([Ruling(at, verdict)], "single"):
            lines.append(encode(event))
    review.log.path.write_bytes(b"".join(lines))
