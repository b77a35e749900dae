"""Ctrl+C and signals end the real app and restore its terminal, whatever it is doing."""

import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal
from tests.faults.processes import COMMAND
from tests.store.reviews import logged
from tests.support import write_records

DATA = Path("run.jsonl")
CTRL_C, CTRL_P = "\x03", "\x10"


def write_data(count):
    write_records(DATA, [(f"r{number}", f"p{number}") for number in range(count)])


def write_slow_data(stages):
    """Each text takes a fraction of the time limit, so the pattern runs for minutes and never times out."""
    Path("stemreview.toml").write_text(f"stages = {stages}\n[stage.slow]\npattern = '^(a+)+b'\n")
    write_records(DATA, [("r", "p"), *[(f"{'a' * 21}{number}",) * 2 for number in range(4000)]])


@contextmanager
def app(ready="#1 FAIL"):
    with Terminal([*COMMAND, DATA]) as terminal:
        terminal.wait_for(ready)
        yield terminal
        assert terminal.wait_for_exit() in (0, 130)
        assert terminal.is_restored
        assert not [word for word in (b"Traceback", b"Warning:", b"Exception") if word in terminal.raw]


def test_ctrl_c_in_a_text_box_keeps_what_was_saved():
    write_data(3)
    with app() as terminal:
        terminal.send("mn")
        terminal.wait_for("Note on #2")
        terminal.send("half a note" + CTRL_C)
    assert [event["verdict"] for event in logged()] == ["unacceptable"]


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_in_a_burst_of_keys(number):
    write_data(300)
    with app() as terminal:
        terminal.send("mn\r" * 100)
        terminal.wait_for("saved")
        terminal.signal(number)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "keys", "shown"),
    [
        pytest.param(3, "f", "Filter run", id="a menu"),
        pytest.param(3, "b", "open rows", id="a group"),
        pytest.param(3, CTRL_P, "Search for commands", id="the palette"),
        pytest.param(50_000, "1", "nfkc off", id="scoring"),
        pytest.param(50_000, "bmS", "Searching pipelines", id="suggesting"),
        pytest.param(50_000, "e3\r", "Exporting", id="exporting"),
    ],
)
def test_ctrl_c_in_a_dialog_or_long_work(rows, keys, shown):
    write_data(rows)
    with app() as terminal:
        terminal.send(keys)
        terminal.wait_for(shown)
        terminal.send(CTRL_C)


@pytest.mark.slow
def test_ctrl_c_while_loading():
    write_data(200_000)
    with app("Reading") as terminal:
        terminal.send(CTRL_C)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="/proc lists no children")
def test_ctrl_c_while_a_pattern_backtracks_at_opening():
    def has_child(_text):
        return any(path.read_text() for path in Path(f"/proc/{terminal.process.pid}/task").glob("*/children"))

    write_slow_data(["slow"])
    with app("Reading") as terminal:
        terminal.wait_until(has_child)
        terminal.send(CTRL_C)


@pytest.mark.slow
def test_ctrl_c_while_a_pattern_holds_up_the_keys():
    write_slow_data([])
    with app() as terminal:
        terminal.send("m")
        terminal.wait_for("1 saved")
        terminal.send("p " + CTRL_C * 3)
        assert terminal.wait_for_exit() == 130
        assert terminal.raw.count(b"The pipeline was not saved") == 1
    assert len(logged()) == 1
