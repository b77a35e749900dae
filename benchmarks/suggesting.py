"""`suggest` beside `score`, on long reasoning responses of which a tenth are judged."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks import prose
from benchmarks.commands import stemreview
from benchmarks.figures import Figure, Plan, check_counts
from benchmarks.process import module, run

_RESPONSES = 5000
_CHARACTERS = 20_000
_ROWS_PER_VERDICT = 10
_RIGHT = 0.7
_CUT_OFF = 0.03
_ENDINGS = (
    "Therefore, the result is $\\boxed{{{}}}$.",
    "So we get\n\n$$\n\\boxed{{{}}}\n$$",
    "**Final answer:** ${}$",
    "The answer is ${}$. I checked it in 2 ways.",
)


def speed(plan: Plan) -> Iterator[Figure]:
    rows = min(_RESPONSES, plan.rows // 4)
    folder = plan.scratch.made(f"reasoning-{rows}", _write, rows)
    data, annotations = folder / "reasoning.jsonl", folder / "annotations"
    for name, flags in (("default pipeline", ()), ("`--preset answer`", ("--preset", "answer"))):
        scored, suggested = (
            run(stemreview(command, data, annotations, "--json", *flags), times=plan.repeat)
            for command in ("score", "suggest")
        )
        check_counts([json.loads(suggested.output)["judged"]], [rows // _ROWS_PER_VERDICT], "the generator")
        size = f"{rows:,} responses of {_CHARACTERS // 1000} KB"
        yield Figure(f"`suggest`, {name}", size, suggested.seconds, scored.seconds, "`score`", at_most=4)


def _write(folder: Path, rows: int) -> None:
    rng = random.Random("reasoning")
    writer = prose.English(rng)
    steps = [_step(rng, writer) for _ in range(5000)]
    count = _CHARACTERS * len(steps) // sum(map(len, steps))
    data, verdicts = folder / "reasoning.jsonl", folder / "verdicts.csv"
    with data.open("w", encoding="utf-8") as records, verdicts.open("w", encoding="utf-8") as table:
        table.write("id,verdict\n")
        for number in range(1, rows + 1):
            reference = _value(rng)
            given = reference if rng.random() < _RIGHT else _value(rng)
            response = "<think>\n" + "".join(rng.choices(steps, k=count))
            if is_whole := rng.random() > _CUT_OFF:
                response += f"</think>\n\n{rng.choice(steps)}{rng.choice(_ENDINGS).format(given)}"
            record = {"id": number, "question": writer.question(), "reference": reference}
            records.write(json.dumps({**record, "prediction": response}) + "\n")
            if number % _ROWS_PER_VERDICT == 0:
                table.write(
                    f"{number},{'acceptable' if is_whole and given == reference else 'unacceptable'}\n"
                )
    places = ("--annotations", folder / "annotations", "--reviewer", "first")
    run(module("stemreview", "import", verdicts, data, *places))


def _step(rng: random.Random, writer: prose.Prose) -> str:
    left, right = rng.randint(2, 99), rng.randint(2, 99)
    working = rng.choice((f"{left} × {right} = {left * right}", f"$x_{left} = \\frac{{{left}}}{{{right}}}$"))
    return f"{writer.phrase(6, 18).capitalize()}, so {working}." + rng.choice((" ", " ", "\n\n"))


def _value(rng: random.Random) -> str:
    small, large = rng.randint(2, 9), rng.randint(11, 999)
    forms = (f"{large}.{small}", f"\\frac{{{small}}}{{{large}}}", f"-{large}", f"{large}\\sqrt{{{small}}}")
    return rng.choice((str(small), *[str(large)] * 5, *forms))
