"""Commands run in the test's own folder, with their verdicts in `annotations` there."""

import json
import shlex

from click.testing import CliRunner

from stemreview.cli import commands


def run(*words):
    arguments = [*map(str, words), "--annotations", "annotations"]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


def run_json(*words):
    return json.loads(run(*words, "--json").stdout)


def printed_command(output):
    """The words after `stemreview` in the last command that some output offers."""
    return shlex.split(output.rpartition("  stemreview ")[2].splitlines()[0])
