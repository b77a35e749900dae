"""The options that commands share, and the way from them to an open review."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click
import orjson

from stemreview.cli.output import loading, say, warn
from stemreview.data import ReadOptions
from stemreview.project import READING_FLAGS, LlmRequest, OpinionRequest, Request
from stemreview.scorer import CATALOGUE, MATCH_RULES, PRESETS, parse_stages

if TYPE_CHECKING:
    from stemreview.review import Review

Handler: TypeAlias = Callable[..., None]
Decorator: TypeAlias = Callable[[Handler], Handler]

PATH = click.Path(path_type=Path, readable=False)


def completing(words: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion for a value that may be a list with commas."""

    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        before, comma, last = typed.rpartition(",")
        return [before + comma + word for word in words if word.startswith(last)]

    return complete


def repeatable(flag: str, name: str, metavar: str, help: str) -> Decorator:
    return click.option(flag, name, metavar=metavar, multiple=True, help=help)


def count(flag: str, default: int, help: str, least: int = 0) -> Decorator:
    kind = click.IntRange(min=least)
    return click.option(flag, type=kind, default=default, metavar="N", help=f"{help} Default: {default}.")


seed: Decorator = click.option("--seed", default=0, metavar="N", help="Seed of the sample's random order.")
blind: Decorator = click.option(
    "--blind", is_flag=True, help="Hide others' verdicts and opinions until you judge."
)
by: Decorator = click.option(
    "--by", "group_key", metavar="COLUMN", help="Column to break the scores down by."
)
printed_format: Decorator = click.option(
    "--format",
    "printed",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="Markdown suits a pull request.",
)


def one_format(printed: str, as_json: bool) -> str:
    if as_json and printed == "markdown":
        raise click.UsageError("--json and --format markdown both choose the output. Pass only one.")
    return "json" if as_json else printed


_JSON = (click.option("--json", "as_json", is_flag=True, help="Print JSON."),)
_SCORING = (
    click.option("--field", metavar="NAME|all", help="Field to compare. Default: stem, else the first."),
    click.option(
        "--stages", metavar="A,B|none", shell_complete=completing(CATALOGUE), help="Normalization stages."
    ),
    click.option("--preset", type=click.Choice(list(PRESETS)), metavar="NAME", help=f"{', '.join(PRESETS)}."),
    click.option(
        "--match", metavar="RULE", shell_complete=completing(MATCH_RULES), help=f"{', '.join(MATCH_RULES)}."
    ),
    click.option(
        "--tolerance", type=float, metavar="X", help="Relative tolerance of the rule answer. 0 is exact."
    ),
    click.option("--config", type=PATH, help="Default: the nearest stemreview.toml above the data."),
    click.option(
        "--annotations", type=PATH, help="Folder of verdict logs. Default: the nearest annotations/."
    ),
    click.option(
        "--reviewer", metavar="NAME", help="Default: $STEMREVIEW_REVIEWER, git's user.name, the login."
    ),
)
_READING = (
    click.option("--references", type=PATH, help="File of references, where the outputs lack them."),
    click.option("--id-key", metavar="KEY", help="Column of ids. A dotted path reaches nested keys."),
    click.option("--reference-key", metavar="KEY", help="Column of references."),
    repeatable("--prediction-key", "prediction_keys", "KEY", "Column of a contestant. Repeatable."),
    repeatable("--context-key", "context_keys", "KEY", "Column of context. Repeatable."),
    repeatable("--choices-key", "choices_keys", "KEY", "Column of choices. Repeatable, one for each option."),
    click.option("--recorded-key", metavar="KEY", help="Column of the file's own passes and fails."),
    repeatable("--keep", "extra_keys", "COLUMN", "Column to carry into exported rows. Repeatable."),
    click.option("--split-references", metavar="SEP", help="Separator between references in one cell."),
    click.option("--encoding", metavar="NAME", help="Text encoding of the data, such as big5 or gbk."),
)
_OPINION = (
    click.option("--opinion", type=click.Path(), metavar="SOURCE", help="File, column or stored judge."),
    click.option("--opinion-key", metavar="KEY", help="Column of that file to use."),
    click.option("--opinion-threshold", type=float, metavar="X", help="Lowest score that is a pass."),
    click.option("--opinion-field", metavar="NAME", help="Field that it judged. Default: the whole item."),
)


def _parameters(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> dict[str, object]:
    parameters: dict[str, object] = {}
    for name, equals, value in (text.partition("=") for text in given):
        if not name or not equals:
            raise click.BadParameter("Write NAME=VALUE, such as temperature=0.")
        if name in ("model", "messages", "stream"):
            raise click.BadParameter(f"stemreview sets {name} itself. Leave it out.")
        try:
            parameters[name] = orjson.loads(value)
        except orjson.JSONDecodeError:
            parameters[name] = value
    return parameters


_DEFAULTS = LlmRequest()
_LLM = (
    click.option("--model", metavar="NAME", help="Model to ask. Default: the config's."),
    click.option("--prompt", type=PATH, metavar="FILE", help="Prompt to use in place of ours."),
    click.option("--base-url", metavar="URL", help="The server. Default: $OPENAI_BASE_URL, else OpenAI."),
    count("--concurrency", _DEFAULTS.concurrency, "Requests at a time.", least=1),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        default=_DEFAULTS.timeout,
        metavar="SECONDS",
        help=f"Wait for each reply. Default: {_DEFAULTS.timeout:g}.",
    ),
    count("--retries", _DEFAULTS.retries, "Further tries of a request that fails."),
    click.option(
        "--param",
        "parameters",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_parameters,
        help="Request parameter, such as temperature=0. Repeatable.",
    ),
)


def command(
    name: str, *, opinion: bool = False, llm: bool = False, needs_paths: bool = True, json: bool = True
) -> Callable[[Handler], click.Command]:
    """A command with PATH... and the shared options after its own. Its handler gets them as a `Request`."""
    metavar = "PATH..." if needs_paths else "[PATH...]"
    paths = click.argument("paths", nargs=-1, type=PATH, required=needs_paths, metavar=metavar)

    def decorate(handler: Handler) -> click.Command:
        @click.command(name)
        @functools.wraps(handler)
        def run(**values: Any) -> None:
            asking = {key.name: values.pop(key.name) for key in fields(LlmRequest) if llm}
            request = _take_request(values, LlmRequest(**asking))
            handler(request, **values)

        for add_to in (paths, *_LLM * llm, *_JSON * json, *_SCORING, *_OPINION * opinion, *_READING):
            add_to(run)
        return run

    return decorate


def _take_request(values: dict[str, Any], llm: LlmRequest) -> Request:
    take = values.pop
    stages = take("stages")
    source, *about = (take(f"opinion{part}", None) for part in ("", "_key", "_threshold", "_field"))
    if source is None and any(value is not None for value in about):
        raise click.UsageError("The --opinion-* options describe an opinion. Name it with --opinion.")
    return Request(
        **{name: take(name) for name in ("paths", "field", "preset", "match", "config", "annotations")},
        tolerance=take("tolerance"),
        stages=None if stages is None else parse_stages(stages),
        reviewer=take("reviewer"),
        blind=take("blind", False),
        opinion=None if source is None else OpinionRequest(source, *about),
        reading=ReadOptions(
            **{name: take(name) for name in READING_FLAGS}, group_key=take("group_key", None)
        ),
        llm=llm,
    )


def open_review(request: Request, *, warns: bool = True) -> "Review":
    """Load the data, and say on stderr what was chosen and, if it `warns`, what is wrong."""
    from stemreview import opening

    with loading() as progress:
        review = opening.open_review(request, progress)
    for note in review.notes:
        say(f"Note: {note}")
    if warns:
        warn(*review.warnings)
    return review
