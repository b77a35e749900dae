"""What the commands that ask a model share: the progress bar, the dry run and the closing counts."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from stemreview.cli import options
from stemreview.cli.output import say, show, warn
from stemreview.figures import counted
from stemreview.llm import Client, Server, SetupError, Watcher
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
        if client.asked > client.failures.total():
            say("The replies so far are saved. The same command asks only for the rest.")
        raise
    finally:
        _report(client)


def _report(client: Client) -> None:
    if any(client.usage):
        say(f"Used {client.usage.input:,} input and {client.usage.output:,} output tokens.")
    elif client.asked > client.failures.total():
        say("The server did not say how many tokens were used.")
    commonest = client.failures.most_common(_REASONS_SHOWN)
    warn(*(f"{counted(count, 'request')} failed: {reason}." for reason, count in commonest))
    if others := client.failures.total() - sum(count for _, count in commonest):
        warn(f"{others:,} more failed for other reasons.")


def show_request(client: Client, prompt: str) -> None:
    """The message is printed as text, since JSON would put it all on one line."""
    settings = {name: value for name, value in client.body(prompt).items() if name != "messages"}
    show(f"POST {client.server.url}/chat/completions")
    show(json.dumps(settings, ensure_ascii=False))
    show()
    show(prompt)
