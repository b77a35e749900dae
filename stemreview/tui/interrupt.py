"""Ending the app on Ctrl+C or a signal, whatever it is doing.

Ctrl+C is a key, which waits its turn while the event loop is busy, as it is under a slow regular expression.
Python also waits for a thread that is still working. So if the app has not ended a second later, an alarm
restores the terminal and ends the process. Logs, configs and exports are written to survive that.
"""

import atexit
import os
import signal

from textual import events
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

_GRACE_SECONDS = 1
_INTERRUPTED = 130


class InterruptibleDriver(LinuxDriver):
    _is_stopping = _is_closed = False

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        signal.signal(signal.SIGINT, self._stop)
        signal.signal(signal.SIGTERM, self._stop)
        signal.signal(signal.SIGALRM, self._end_process)
        # Python drops its signal handlers before it frees a large dataset.
        atexit.register(signal.alarm, 0)

    def process_message(self, message: Message) -> None:
        """Textual calls this in the thread that reads keys, which a busy event loop does not hold up."""
        if isinstance(message, events.Key) and message.key == "ctrl+c":
            self._set_alarm()
        super().process_message(message)

    def close(self) -> None:
        self._is_closed = True
        super().close()

    def _set_alarm(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            signal.alarm(_GRACE_SECONDS)

    def _stop(self, *_: object) -> None:
        if self._is_closed:
            self._end_process()
        self._set_alarm()
        self._loop.call_soon_threadsafe(self._app.exit, None, _INTERRUPTED)

    def _end_process(self, *_: object) -> None:
        if not self._is_closed:
            self.stop_application_mode()
            self.close()
        self._app.say_farewell()  # type: ignore[attr-defined]
        os._exit(_INTERRUPTED)
