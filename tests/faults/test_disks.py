"""Full disks, read-only folders, interrupted saves and closed pipes."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from stemreview.errors import WriteError
from stemreview.export.formats import FORMATS, export
from tests.cli.running import invoke
from tests.faults.processes import COMMAND, give_up_root, limit_files, outcome
from tests.store.reviews import ANNOTATIONS, LOG, NO, YES, judge, marks, opened
from tests.support import write_records

DATA = Path("run.jsonl")
ROWS = [("貓", "狗"), ("魚", "鳥")]


def attempt(action, *arguments):
    try:
        action(*arguments)
    except WriteError as error:
        return str(error)
    return "saved"


def judge_through_a_fault(send, begin, end):
    review = opened(DATA)
    before = LOG.read_bytes()
    begin()
    send(attempt(judge, review, 1, NO))
    send((marks(review), LOG.read_bytes() == before))
    end()
    send(attempt(judge, review, 1, NO))


def assert_refused_then_saved(reason, begin, end):
    code, [error, after, retry] = outcome(judge_through_a_fault, begin, end)
    assert error.startswith(f"Nothing was saved: cannot write to annotations ({reason})")
    assert (code, after, retry) == (0, (["acceptable", "none"], True), "saved")
    review = opened(DATA)
    assert (marks(review), review.warnings) == (["acceptable", "unacceptable"], [])


@pytest.mark.parametrize("room", [0, 1, 200])
def test_a_full_disk_leaves_the_row_unjudged_and_the_log_as_it_was(room):
    judge(opened(write_records(DATA, ROWS)), 0, YES)
    size = LOG.stat().st_size
    assert_refused_then_saved("File too large", lambda: limit_files(size + room), lambda: limit_files(None))


@pytest.fixture
def reachable(monkeypatch):
    """A folder with data that another user can reach, unlike the test's own."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.chdir(folder)
        monkeypatch.setenv("HOME", folder)
        write_records(DATA, ROWS)
        yield Path(folder)


def set_modes(folder, log):
    ANNOTATIONS.chmod(0o755)
    LOG.chmod(log)
    ANNOTATIONS.chmod(folder)


def test_a_folder_turned_read_only_leaves_the_row_unjudged(reachable):
    def begin():
        give_up_root(reachable)
        set_modes(0o555, 0o444)

    judge(opened(DATA), 0, YES)
    assert_refused_then_saved("Permission denied", begin, lambda: set_modes(0o755, 0o644))


@pytest.mark.parametrize(
    ("words", "modes", "code", "message"),
    [
        ("score", (0o555, 0o444), 0, ""),
        ("score", (0o755, 0o000), 0, "its verdicts are missing. Check its permissions"),
        ("score", (0o000, 0o644), 0, "its verdicts are missing. Check its permissions"),
        ("mark --item 2 --verdict unsure", (0o555, 0o444), 2, "Make it writable"),
        ("mark --item 2 --verdict unsure --reviewer new", (0o555, 0o644), 2, "Make it writable"),
        ("export -o annotations/out.csv", (0o555, 0o644), 2, "Permission denied"),
    ],
)
def test_commands_without_permission_say_so(reachable, words, modes, code, message):
    def work(send):
        give_up_root(reachable)
        set_modes(*modes)
        result = invoke(*words.split(), DATA)
        set_modes(0o755, 0o644)
        send((result.exit_code, result.stderr))

    judge(opened(DATA), 0, YES)
    assert invoke(*words.split(), DATA).exit_code == 0  # This imports all that the child needs.
    (ANNOTATIONS / "new.verdicts.jsonl").unlink(missing_ok=True)
    before = {path: path.read_bytes() for path in ANNOTATIONS.iterdir()}
    _, [(exit_code, stderr)] = outcome(work)
    assert (exit_code, len(stderr.splitlines())) == (code, bool(message))
    assert message in stderr
    assert {path: path.read_bytes() for path in ANNOTATIONS.iterdir()} == before


def assert_old_files_survive(save, fatal):
    def work(send):
        limit_files(20, fatal=fatal)
        send(attempt(save))

    def files():
        found = (path for path in Path().rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in found if not (fatal and path.suffix == ".tmp")}

    before = files()
    code, sent = outcome(work)
    assert (code, ["cannot write" in message for message in sent]) == (
        (-signal.SIGXFSZ, []) if fatal else (0, [True])
    )
    assert files() == before


@pytest.mark.medium
@pytest.mark.parametrize("fatal", [False, True], ids=["disk full", "killed"])
@pytest.mark.parametrize("name", FORMATS)
def test_an_interrupted_export_leaves_the_old_file_whole(name, fatal):
    review, target = opened(write_records(DATA, ROWS)), Path("out", f"old{FORMATS[name].suffix}")
    export(review, name, target)
    judge(review, 0, YES)
    assert_old_files_survive(lambda: export(review, name, target), fatal)


@pytest.mark.parametrize("fatal", [False, True], ids=["disk full", "killed"])
def test_an_interrupted_config_save_leaves_the_old_file_whole(fatal):
    review = opened(write_records(DATA, ROWS))
    review.save_pipeline()
    review.set_pipeline(review.pipeline.toggled("lower"))
    assert_old_files_survive(review.save_pipeline, fatal)
    assert "lower" in opened(DATA).pipeline.stages


@pytest.mark.slow
@pytest.mark.parametrize(("target", "kind"), [(DATA, "an input"), (LOG, "a verdict log")])
def test_an_export_onto_an_input_or_a_log_is_refused(target, kind):
    judge(opened(write_records(DATA, ROWS)), 0, YES)
    before = target.read_bytes()
    done = subprocess.run([*COMMAND, "export", DATA, "-o", target], capture_output=True, text=True)
    assert (done.returncode, target.read_bytes()) == (2, before)
    assert f"is {kind}" in done.stderr


@pytest.fixture
def exporting():
    """An export that has begun and waits for its reader, as it is far larger than a pipe holds."""
    write_records(DATA, ROWS * 5000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A runner in the background ignores Ctrl+C, which its children would inherit.
    with subprocess.Popen(
        [*COMMAND, "export", DATA], **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert process.stdout.readline().startswith(b'{"contestant":"run"')
        yield process


@pytest.mark.slow
def test_a_closed_pipe_ends_an_export_quietly(exporting):
    exporting.stdout.close()
    assert (exporting.stderr.read(), exporting.wait()) == (b"", 0)


@pytest.mark.slow
def test_ctrl_c_ends_a_command_with_one_word(exporting):
    exporting.send_signal(signal.SIGINT)
    exporting.stdout.read()
    assert (exporting.stderr.read(), exporting.wait()) == (b"Interrupted.\n", 130)


@pytest.mark.slow
@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="this system has no /dev/full")
def test_results_sent_to_a_full_disk_are_an_error():
    write_records(DATA, ROWS)
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "export", DATA], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "No space left" in done.stderr
