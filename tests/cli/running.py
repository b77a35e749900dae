"""Running the commands in the test's own process."""

import csv
import json
import shlex
from pathlib import Path

from click.testing import CliRunner

from stemreview.cli import commands


def _called(words):
    return CliRunner().invoke(commands, [str(word) for word in words], catch_exceptions=False)


def run(*args, code=0):
    result = _called(args)
    assert result.exit_code == code, result.output
    return result


def run_json(*args):
    return json.loads(run(*args, "--json").stdout)


def invoke(*args):
    """With any exit code, and with verdicts in `annotations` of the test's folder wherever the data is."""
    return _called([*args, "--annotations", "annotations"])


def invoke_json(*args):
    return json.loads(invoke(*args, "--json").stdout)


def printed_command(output):
    """The words after `stemreview` in the last command that some output offers."""
    return shlex.split(output.rpartition("  stemreview ")[2].splitlines()[0])


def exported(*args):
    return [json.loads(line) for line in run("export", *args).stdout.split("\n") if line]


def verdicts(*args):
    return [row["verdict"] for row in exported(*args)]


def mark(data, item, verdict, *args):
    run("mark", data, "--item", item, "--verdict", verdict, *args)


def write_csv(name, *rows):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path
