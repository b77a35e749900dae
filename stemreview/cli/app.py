"""`review`: the app, or the scoreboard where there is no terminal for it."""

import os
import sys

import click

from stemreview.cli import options
from stemreview.project import Request


def _complete_filter(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    # The app's first frame must not wait for the review to be imported.
    from stemreview.review import FILTERS

    return options.completing(FILTERS)(context, parameter, typed)


@options.command("review", opinion=True, llm=True)
@click.option(
    "--only", default="fails", metavar="FILTER", shell_complete=_complete_filter, help="First filter."
)
@click.option("--sample", is_flag=True, help="Start in sample mode: rows in random order, and an estimate.")
@options.by
@options.seed
@options.blind
@click.option("--theme", type=click.Choice(["dark", "light"]), envvar="STEMREVIEW_THEME", help="Colours.")
def review_command(
    request: Request, *, only: str, sample: bool, seed: int, theme: str | None, as_json: bool
) -> None:
    """Open the app. This is the default command.

    Where there is no terminal, it prints the scoreboard.

    \b
    Examples:
      stemreview data/
      stemreview results.csv --preset squad --only risky
    """
    if as_json or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        from stemreview.cli.scores import print_scores
        from stemreview.review import filter_name

        filter_name(only)
        print_scores(request, "json" if as_json else "text")
        return
    # Under Kitty's key protocol, Textual reads a phrase from an input method as stray keystrokes.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    from stemreview.tui import Launch, run

    sys.exit(run(Launch(request, only, sample, seed, theme)))
