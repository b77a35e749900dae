"""What the commands that ask a model share: the announcement, dry run, progress bar and counts."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, warn
from stemreview.export import Json
from stemreview.figures import counted
from stemreview.files import short
from stemreview.llm import CachedClient, Client, Forecast, Server, SetupError, Watcher
from stemreview.review import Review

_REASONS_SHOWN = 3

dry_run: options.Decorator = click.option(
    "--dry-run", is_flag=True, help="Say what would be sent, print the first request, and stop."
)
writer_model: options.Decorator = click.option(
    "--writer-model", metavar="NAME", help="Model that rewrites the prompt. Default: --model."
)
rounds: options.Decorator = options.count("--rounds", 10, "Prompts to try, with the first.", least=1)


class _Bar(Watcher):
    """Shown on a terminal only, and erased when its requests are done."""

    def start(self, total: int) -> None:
        columns = ("Asking", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        console = Console(stderr=True)
        self._progress = Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty())
        self._task = self._progress.add_task("", total=total)
        self._progress.start()

    def advance(self) -> None:
        self._progress.advance(self._task)

    def finish(self) -> None:
        if not self._progress.disable:
            self._progress.stop()


@contextmanager
def open_client(review: Review) -> Iterator[Client]:
    """However the work ends, says what it used and what failed."""
    client = Client(Server.find(review.request.llm, review.workspace.config), _Bar())
    try:
        yield client
    except (KeyboardInterrupt, SetupError):
        if client.answered:
            say("The replies so far are saved. The same command asks only for the rest.")
        raise
    finally:
        _report(client)


def _report(client: Client) -> None:
    if client.answered:
        say(str(client.usage))
    commonest = client.failures.most_common(_REASONS_SHOWN)
    warn(*(f"{counted(count, 'request')} failed: {reason}." for reason, count in commonest))
    if others := client.failures.total() - sum(count for _, count in commonest):
        warn(f"{others:,} more failed for other reasons.")


def announce(client: Client, what: str, dry_run: bool) -> None:
    """A real run first checks what can be checked without a request."""
    if not dry_run:
        client.server.check_ready()
    say(f"{'Would send' if dry_run else 'Sending'} {what}")


def say_reused(cache: CachedClient) -> None:
    """Without this note, a second run would seem to have reproduced the first independently."""
    if cache.cached:
        say(f"Replies reused from {short(cache.path)}: {cache.cached:,}. Delete it to ask afresh.")


def show_dry_run(
    client: Client, forecast: Forecast, prompts: Sequence[str], report: Json, as_json: bool
) -> None:
    """Prints the first request. Its message is printed as text, since JSON would put it all on one line."""
    first = client.body(prompts[0]) if prompts else None
    if as_json:
        show_json({**report, **forecast._asdict(), "first_request": first})
    elif first:
        del first["messages"]
        show(f"POST {client.server.url}/chat/completions")
        show(json.dumps(first, ensure_ascii=False))
        show()
        show(prompts[0])


def counts(client: Client, cached: int) -> Json:
    """The keys that every command's JSON has."""
    return {
        "asked": client.asked,
        "cached": cached,
        "failed": client.failures.total(),
        "tokens": client.usage._asdict(),
    }
