"""Real processes to do harm to, and how much harm: STEMREVIEW_FAULTS=long asks for the full counts."""

import multiprocessing
import os
import resource
import signal
import sys
import warnings
from contextlib import contextmanager

LONG = os.environ.get("STEMREVIEW_FAULTS") == "long"
COMMAND = [sys.executable, "-m", "stemreview"]
FORK = multiprocessing.get_context("fork")

_NOBODY = 65534


@contextmanager
def child(work, *arguments):
    """Runs `work(send, *arguments)` in a fork, which starts in milliseconds. Yields it and what it sends."""
    reading, writing = FORK.Pipe(duplex=False)
    process = FORK.Process(target=work, args=(writing.send, *arguments))
    with warnings.catch_warnings():
        # The child touches nothing that the test runner's threads may hold.
        warnings.simplefilter("ignore", DeprecationWarning)
        process.start()
    writing.close()
    try:
        yield process, _messages(reading)
    finally:
        process.kill()
        process.join()
        reading.close()


def _messages(reading):
    while True:
        try:
            yield reading.recv()
        except EOFError:
            return


def outcome(work, *arguments):
    """The exit code of `work` in a child, and all that it sent."""
    with child(work, *arguments) as (process, messages):
        sent = list(messages)
        process.join()
        return process.exitcode, sent


def limit_files(size, *, fatal=False):
    """A write past this size fails as on a full disk or, if `fatal`, kills the process halfway through."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most if size is None else size, most))


def give_up_root(folder):
    """Permissions do not bind root. The folder goes to the new user, who may be unable to import more."""
    if os.geteuid() == 0:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, _NOBODY, _NOBODY)
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
