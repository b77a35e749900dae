"""The command line. Results go to stdout and everything else to stderr."""

import io
import os
import sys
from importlib import import_module

import click

from stemreview.cli.output import say
from stemreview.errors import StemreviewError
from stemreview.version import __version__

_COMMANDS = {
    "review": "app",
    "score": "scores",
    "stages": "scores",
    "causes": "causes",
    "mark": "verdicts",
    "log": "verdicts",
    "undo": "verdicts",
    "import": "importing",
    "export": "exporting",
    "check": "audit",
    "suggest": "suggesting",
    "compare": "comparing",
    "agreement": "audit",
    "sample": "sampling",
    "judge": "judging",
    "tune": "tuning",
}
"""Each command's module, which has it as `<name>_command` and is imported only when it is wanted."""


class _Commands(click.Group):
    """Runs `review` when the first word is no command, and turns users' errors into exit code 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), f"{cmd_name}_command"
        )
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*_COMMANDS, *ctx.help_option_names, "--version"):
            if not ctx.resilient_parsing:
                _refuse_typo(args)
            args = ["review", *args]
        return super().parse_args(ctx, args)

    def shell_complete(
        self, ctx: click.Context, incomplete: str
    ) -> list["click.shell_completion.CompletionItem"]:
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except StemreviewError as error:
            say(f"Error: {error}")
            ctx.exit(2)
        except KeyboardInterrupt:
            say("Interrupted.")
            ctx.exit(130)
        except OSError as error:
            # Python flushes stdout again as it exits, which must not fail a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(0)
            say(f"Error: {error.filename or 'the output'}: {error.strerror}. Check the path and the disk.")
            ctx.exit(2)


def _refuse_typo(args: list[str]) -> None:
    word = args[0]
    if len(args) > 1 and word.isalpha() and not os.path.lexists(word):
        from difflib import get_close_matches

        for near in get_close_matches(word, _COMMANDS, n=1, cutoff=0.7):
            raise click.UsageError(f"{word!r} is neither a command nor a path. Did you mean {near!r}?")


@click.group(
    cls=_Commands,
    name="stemreview",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[COMMAND] PATH...",
)
@click.version_option(__version__, prog_name="stemreview")
def commands() -> None:
    """Settle whose fault each exact-match failure is: the model's, or the scorer's.

    \b
    Examples:
      stemreview data/          open the app
      stemreview score data/    print the scoreboard
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    commands(prog_name="stemreview")
