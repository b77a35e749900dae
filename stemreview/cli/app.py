"""`review`: the app, or the scoreboard where there is no terminal for it."""

import os
import sys

import click

from stemreview.cli import options
from stemreview.project import Request
from stemreview.review import FILTERS, filter_name


@click.command("review")
@options.with_request(opinion=True)
@click.option(
    "--only",
    default="fails",
    metavar="FILTER",
    shell_complete=options.completing(FILTERS),
    help="First filter.",
)
@click.option("--sample", is_flag=True, help="Start in sample mode: rows in random order, and an estimate.")
@options.seed
@options.blind
@click.option("--theme", type=click.Choice(["dark", "light"]), envvar="STEMREVIEW_THEME", help="Colours.")
@options.as_json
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
    name = filter_name(only)
    if as_json or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        from stemreview.cli.scores import print_scores

        print_scores(request, as_json=as_json)
        return
    # Under Kitty's key protocol, Textual reads a phrase from an input method as stray keystrokes.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    from stemreview.tui.app import run
    from stemreview.tui.launch import Launch

    sys.exit(run(Launch(request, name, sample, seed, theme)))
