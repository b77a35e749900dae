"""How commands list rows, and name the command to run next."""

import shlex
from itertools import chain

from rapidfuzz.distance import Prefix

from stemreview.cli.output import show
from stemreview.diff import fit, one_line, width
from stemreview.export import Json
from stemreview.project import Request, reading_flags
from stemreview.scorer import TEXT_FIELD

_EXCERPT_CELLS = 36
_LEAD_IN = 6
_LONGEST_WHOLE = 300


def excerpts(entry: Json) -> list[str]:
    """The references and the prediction as two cells of a table, which show where they first differ."""
    prediction = "(missing)" if entry["prediction"] is None else entry["prediction"]
    texts = [" | ".join(entry["references"]), prediction]
    same = prediction[: Prefix.similarity(*texts)]
    if texts[0] != prediction and width(same[:_EXCERPT_CELLS]) > _EXCERPT_CELLS - _LEAD_IN:
        texts = ["…" + text[len(same) - _LEAD_IN :] for text in texts]
    return list(map(excerpt, texts))


def excerpt(text: str) -> str:
    return fit(text, _EXCERPT_CELLS).rstrip()


def whole_references(entry: Json) -> str:
    """Only a text as long as a worked solution is cut. Its end is kept, since the answer stands there."""
    return " | ".join(map(_end_of, entry["references"]))


def _end_of(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST_WHOLE else "…" + text[-_LONGEST_WHOLE:])


def show_answer(title: str, entry: Json) -> None:
    """A row whose answer was found in a longer response, or compared by value."""
    field = "" if entry["field"] == TEXT_FIELD else f" {entry['field']}"
    show(one_line(f"{title}#{entry['item']}{field}: {entry['reason']}"))
    show(f"  reference  {whole_references(entry)}")
    show(f"  answer     {'(none)' if entry['answer'] is None else _end_of(entry['answer'])}")


def show_rest(count: int, limit: int) -> None:
    if count > limit:
        show(f"and {count - limit:,} more (--limit {count} lists them all)")


def command_line(request: Request, command: str | None, *flags: str) -> str:
    """A command on the same data, field and verdicts as this run. The pipeline's flags are left out."""
    names = ("field", "config", "annotations", "reviewer")
    shared = [(f"--{name}", str(value)) for name in names if (value := getattr(request, name))]
    words = chain(map(str, request.paths), *shared, *reading_flags(request.reading), flags)
    return shlex.join(["stemreview", *filter(None, [command]), *words])


def pipeline_flags(request: Request) -> list[str]:
    stages = None if request.stages is None else ",".join(request.stages) or "none"
    given = {
        "preset": request.preset,
        "stages": stages,
        "match": request.match,
        "tolerance": request.tolerance,
    }
    return [word for name, value in given.items() if value is not None for word in (f"--{name}", str(value))]
