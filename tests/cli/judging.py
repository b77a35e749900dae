"""Running the commands on small tables of verdicts and opinions."""

import csv
import json
from pathlib import Path

from click.testing import CliRunner

from stemreview.cli import commands


def run(*args, code=0):
    result = CliRunner().invoke(commands, [str(each) for each in args], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def run_json(*args):
    return json.loads(run(*args, "--json").stdout)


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
