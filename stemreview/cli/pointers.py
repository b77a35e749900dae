"""How commands list rows, and name the command to run next."""

import shlex
from itertools import chain

from stemreview.cli.output import say, show, warn
from stemreview.diff import diff_row, excerpt, one_line, plain_diff, width
from stemreview.export import Json
from stemreview.files import short
from stemreview.project import Request, reading_flags
from stemreview.review import Review, better_preset
from stemreview.scorer import SPEECH_PRESET, TEXT_FIELD, Pipeline, Row, Side, missing_extra

EXCERPT_CELLS = 36
_LONGEST_WHOLE = 300


def excerpts(entry: Json, pipeline: Pipeline) -> list[str]:
    """The references and the prediction as two cells of a table, around their first counted difference."""
    references, prediction = entry["references"], entry["prediction"]
    if pipeline.compares_answers:
        # The answer stands at the end of a long response, and of a worked solution.
        texts = " | ".join(references), prediction or ""
        diff = plain_diff(*texts, (len(texts[0]), len(texts[1])))
    else:
        diff = diff_row(pipeline, Row(tuple(references), prediction, entry["item"], entry["field"]))

    def cell(side: Side, after: str = "") -> str:
        # With no highlight, a mark for a space would read as a part of the text.
        pieces = excerpt(diff.side(side), EXCERPT_CELLS - len(after))
        return "".join(text for text, _ in pieces).replace("␣", " ") + after

    reference = one_line(" | ".join(references)[: EXCERPT_CELLS + 1])
    if width(reference) > EXCERPT_CELLS or len(reference) > EXCERPT_CELLS:
        others = 0 if pipeline.compares_answers else len(references) - 1
        reference = cell("reference", f" (+{others})" * (others > 0))
    return [reference, "(missing)" if prediction is None else cell("prediction")]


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


def say_saved(review: Review) -> None:
    say(f"Saved in {short(review.log.path)}")
    if review.new_folder_warning:
        warn(review.new_folder_warning)


def show_offer(review: Review) -> None:
    if (offer := better_preset(review)) is None:
        return
    if offer.preset == SPEECH_PRESET:
        needs = f" It needs `{command}`." if (command := missing_extra(offer.preset)) else ""
        does = f"suits transcripts like these: it unifies numbers, contractions and spellings.{needs}"
    else:
        does = f"finds the answer in each response, and would pass about {offer.share:.0%} of the rows."
    say(f"Note: --preset {offer.preset} {does}")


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
