import json
import os
import pty
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest

from stemreview.cli.exporting import export_command
from tests.cli.running import invoke, run
from tests.support import SAMPLE, write_records

pytestmark = pytest.mark.medium

EXPORT = [sys.executable, "-m", "stemreview", "export"]
EXAMPLES = [line.strip() for line in export_command.help.splitlines() if "stemreview export" in line]


def on_terminal(*words):
    """The exit code, what reached the terminal, and stderr."""
    ours, theirs = pty.openpty()
    with subprocess.Popen([*EXPORT, *map(str, words)], stdout=theirs, stderr=subprocess.PIPE) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
        os.close(ours)
        return process.wait(), shown.decode().replace("\r\n", "\n"), process.stderr.read().decode()


@pytest.mark.parametrize("words", [(), ("-o", "-")])
def test_the_default_is_every_row_as_jsonl_on_stdout(words):
    result = invoke("export", SAMPLE, *words)
    rows = [json.loads(line) for line in result.stdout_bytes.splitlines()]
    assert (result.exit_code, result.stderr, list(Path().iterdir())) == (0, "", [])
    assert (len(rows), sum(row["passed"] for row in rows)) == (240, 123)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_run(example):
    Path("data").symlink_to(SAMPLE)
    result = invoke(*shlex.split(example)[1:])
    assert result.exit_code == 0
    assert result.stdout or result.stderr.startswith("Wrote ")


def test_the_suffix_chooses_unless_the_format_is_named():
    result = invoke("export", SAMPLE, "-o", "new/a.csv", "--only", "fails")
    assert (result.stdout, result.stderr) == ("", "Wrote 117 rows to new/a.csv\n")
    assert Path("new/a.csv").read_text(encoding="utf-8-sig").startswith("contestant,item,")
    invoke("export", SAMPLE, "-o", "b.csv", "--format", "jsonl")
    assert Path("b.csv").read_bytes().startswith(b"{")


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (("--format", "result"), "Name their folder with -o"),
        (("--only", "wrong"), "Choose one of: fails"),
        (("--format", "pdf"), "'jsonl', 'csv'"),
        (("-o", "me.verdicts.jsonl"), "Choose another path"),
    ],
)
def test_bad_usage_exits_2_with_the_remedy(words, remedy):
    result = invoke("export", SAMPLE, *words)
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (2, "", [])
    assert remedy in result.stderr


def test_a_cut_cell_is_a_warning():
    path = write_records(Path("long.jsonl"), [("a", "b" * 40_000)])
    assert "Warning: Cells cut" in invoke("export", path, "-o", "out.xlsx").stderr


def test_a_blind_export_hides_the_verdicts_of_others():
    path = write_records(Path("one.jsonl"), [("a", "b")])
    invoke("mark", path, "--item", "1", "--verdict", "acceptable", "--reviewer", "second")
    verdicts = [json.loads(invoke("export", path, *words).stdout)["verdict"] for words in ((), ("--blind",))]
    assert verdicts == ["acceptable", None]


def test_an_edited_workbook_imports_again():
    path = write_records(Path("odd.jsonl"), [("0042", "=42"), ("a", "b\r\n\x1b"), ("c", "d" * 40_000)])
    invoke("export", path, "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    for cell in book.active["I"][1:]:
        cell.value = "unacceptable"
    book.save("out.xlsx")
    assert invoke("import", "out.xlsx", path).exit_code == 0
    assert len(invoke("export", path, "--only", "model_error").stdout_bytes.splitlines()) == 3


@pytest.mark.parametrize(
    "format", ["jsonl", *(pytest.param(name, marks=pytest.mark.slow) for name in ("csv", "xlsx", "html"))]
)
def test_a_closed_pipe_ends_quietly(format):
    command = [*EXPORT, SAMPLE, "--field", "all", "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_workbook_goes_down_a_pipe_but_not_to_a_terminal():
    Path("out.xlsx").write_bytes(subprocess.check_output([*EXPORT, SAMPLE, "--format", "xlsx"]))
    assert openpyxl.load_workbook("out.xlsx").active.max_row == 241
    code, shown, said = on_terminal(SAMPLE, "--format", "xlsx")
    assert (code, shown) == (2, "")
    assert "Name a file with -o" in said


@pytest.mark.parametrize("words", [(), ("--format", "csv"), ("--format", "csv", "-o", "/dev/stdout")])
def test_text_cannot_steer_a_terminal(words):
    code, shown, _ = on_terminal(write_records(Path("odd.jsonl"), [("a", "\x1b[2J\x9b1m\u202e\r貓")]), *words)
    assert code == 0
    assert "‹CSI›1m‹RLO›" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "redirection",
    [
        "- >> all.jsonl",
        "/dev/stdout >> all.jsonl",
        "/dev/stdout | cat >> all.jsonl",
        "/dev/stderr 2>> all.jsonl",
        "/dev/fd/7 7>> all.jsonl",
        "link >> all.jsonl",
    ],
)
def test_a_descriptor_is_written_where_the_shell_left_it(redirection):
    data = write_records(Path("one.jsonl"), [("a", "b")])
    Path("link").symlink_to("/dev/stdout")
    Path("all.jsonl").write_text("earlier\n")
    subprocess.run(["sh", "-c", f'"$@" -o {redirection}', "sh", *EXPORT, data], check=True)
    assert Path("all.jsonl").read_text() == "earlier\n" + run("export", data).stdout


def test_stdout_appended_to_an_input_is_refused():
    path = write_records(Path("one.jsonl"), [("a", "b")])
    before = path.read_bytes()
    with path.open("ab") as stream:
        done = subprocess.run([*EXPORT, path], stdout=stream, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, path.read_bytes()) == (2, before)
    assert "is an input" in done.stderr


def test_a_suffix_that_names_no_format_is_answered_with_the_one_written():
    assert "as jsonl" in invoke("export", SAMPLE, "-o", "labels.tsv").stderr
    assert "as jsonl" not in invoke("export", SAMPLE, "-o", "labels.jsonl").stderr
