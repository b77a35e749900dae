"""Headless Chromium and Firefox behind one small interface. Each speaks its own protocol, with no library."""

import base64
import json
import os
import select
import shutil
import socket
import subprocess
import time
import unicodedata
from itertools import count

import pytest

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

_PATIENCE_SECONDS = 120
_HEIGHT = 900

_CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--remote-debugging-pipe"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
# Chromium reads commands from descriptor 3, and answers on 4.
_WITH_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'

# Marionette itself switches off updates and telemetry. Port 0 makes it choose a free one on loopback.
_FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}
# Firefox, unlike Chromium, would outlive a test run that is killed.
_ENDED_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []
# A window is otherwise never as narrow as a phone.
_FIREFOX_WINDOW_STYLE = ":root { min-width: 0 !important } #navigator-toolbox { display: none !important }"


def _program(*names):
    """Without the program the test is skipped, or fails where it is required."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    stop = pytest.fail if os.environ.get("STEMREVIEW_REQUIRE_BROWSER") else pytest.skip
    return stop(f"no {names[0]} on PATH")


def choose(page, name, value):
    """Sets one of the report's filters, and returns the headings of the rows."""
    page.run(
        f"Object.assign(document.forms.filters.elements.{name}, {{value: {json.dumps(value)}}})"
        ".dispatchEvent(new Event('input', {bubbles: true}))"
    )
    return page.words(".row h3")


class Browser:
    """One tab. A subclass gives `open`, `reload`, `run`, `tab`, `pdf`, `faults` and `close`.

    `run` takes one expression, and awaits it.
    """

    def texts(self, selector):
        """The text of each matching element that is drawn, as a reader sees it."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"{nodes}.filter(node => node.checkVisibility()).map(node => node.innerText)")

    def words(self, selector):
        return [" ".join(text.split()) for text in self.texts(selector)]

    def settle(self):
        """Waits until the page has handled its events and been drawn."""
        self.run("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done())))")

    def click(self, selector):
        self.run(f"document.querySelector({json.dumps(selector)}).click()")
        self.settle()

    def go(self, steps):
        """Goes back or forward within the page."""
        self.run(f"new Promise((done) => (onpopstate = () => done(), history.go({steps})))")
        self.settle()

    def printed(self):
        """The text of the page as it is printed, line by line."""
        command = [_program("pdftotext"), "-layout", "-", "-"]
        text = subprocess.run(command, input=self.pdf(), capture_output=True, check=True).stdout.decode()
        return unicodedata.normalize("NFKC", text)  # Firefox prints "fi" as a ligature.


class Chromium(Browser):
    """Driven through its DevTools pipe, which opens no port."""

    def __init__(self, profile):
        program = _program("chromium", "chromium-browser", "google-chrome")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [
            "sh",
            "-c",
            _WITH_PIPES,
            "sh",
            program,
            *_CHROMIUM_FLAGS,
            *as_root,
            f"--user-data-dir={profile}",
        ]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._ids, self._unread, self._session, self._events = count(1), b"", {}, []
        tab = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")
        self.send("Page.setLifecycleEventsEnabled", enabled=True)

    def close(self):
        """Chromium quits when its pipe closes."""
        self._process.stdin.close()
        _wait_for(self._process)
        self._process.stdout.close()

    def send(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != message["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE_SECONDS)[0], "Chromium is silent"
            chunk = self._process.stdout.read(1 << 20)
            assert chunk, "Chromium has quit"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def open(self, url, *, width=1200, scheme="light", media="", scripts=True):
        size = {"width": width, "height": _HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.send("Emulation.setEmulatedMedia", media=media, features=features)
        self.send("Emulation.setScriptExecutionDisabled", value=not scripts)
        # Coming from a blank page, an address that differs only in its fragment is loaded anew.
        self._load("Page.navigate", url="about:blank")
        self._load("Page.navigate", url=url)

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        """An earlier page may report its load late, so a navigation waits for its own loader's."""
        self._events.clear()
        loader = self.send(method, **params).get("loaderId")
        while not any(
            event["name"] == "load" and loader in (None, event["loaderId"])
            for event in self._reported("Page.lifecycleEvent")
        ):
            self._receive()

    def _reported(self, method):
        return [event["params"] for event in self._events if event["method"] == method]

    def run(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def tab(self, *, back=False):
        key = {"key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": 8 * back}
        for kind in ("rawKeyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, **key)
        self.settle()

    def pdf(self):
        return base64.b64decode(self.send("Page.printToPDF")["data"])

    def faults(self):
        """The page's errors, and its requests for anything but itself."""
        own = self.run("location.href").partition("#")[0]
        asked = (event["request"]["url"] for event in self._reported("Network.requestWillBeSent"))
        errors = self._reported("Runtime.exceptionThrown") + self._reported("Log.entryAdded")
        return errors + [url for url in asked if url not in (own, "data:,")]


class Firefox(Browser):
    """Driven through Marionette, whose messages are JSON after their length."""

    def __init__(self, profile):
        program = _program("firefox", "firefox-esr")
        lines = (
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX_PREFERENCES.items()
        )
        (profile / "user.js").write_text("".join(lines))
        (profile / "chrome").mkdir()
        (profile / "chrome/userChrome.css").write_text(_FIREFOX_WINDOW_STYLE)
        command = [
            *_ENDED_WITH_PARENT,
            program,
            "--headless",
            "--marionette",
            "--no-remote",
            "--profile",
            profile,
        ]
        self._process = subprocess.Popen(command, env={**os.environ, "HOME": str(profile)})
        try:
            address = "127.0.0.1", self._port(profile / "MarionetteActivePort")
            with socket.create_connection(address, _PATIENCE_SECONDS) as connection:
                self._stream, self._ids = connection.makefile("rwb"), count(1)
            self._receive()
            self.send("WebDriver:NewSession")
            self.send("WebDriver:SetTimeouts", script=_PATIENCE_SECONDS * 1000)
        except BaseException:
            self._process.kill()
            raise

    def _port(self, file):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (file.exists() and (port := file.read_text())):
            assert self._process.poll() is None, "Firefox has quit"
            assert time.monotonic() < deadline, "Firefox is silent"
            time.sleep(0.05)
        return int(port)

    def close(self):
        try:
            with self._stream:
                self.send("Marionette:Quit")
        finally:
            _wait_for(self._process)

    def send(self, method, **params):
        number = next(self._ids)
        message = json.dumps([0, number, method, params]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        # The answer to a command that timed out may still come, and must not fail the tests after it.
        while (answer := self._receive())[1] != number:
            pass
        _, _, error, result = answer
        assert error is None, error
        return result

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox has quit"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def open(self, url, *, width=1200):
        self.send("WebDriver:Navigate", url="about:blank")
        self.send("WebDriver:SetWindowRect", width=width, height=_HEIGHT)
        self.send("WebDriver:Navigate", url=url)
        self.run(
            "window.errors = [], addEventListener('error', (event) => window.errors.push(event.message))"
        )
        # The page learns its window's size a little later on a busy machine.
        wait = f"innerWidth === {width} ? done() : setTimeout(wait, 20, done)"
        self.run(f"new Promise(function wait(done) {{ {wait} }})")

    def reload(self):
        self.send("WebDriver:Refresh")

    def run(self, script):
        return self.send("WebDriver:ExecuteScript", script=f"return ({script})", args=[])["value"]

    def tab(self, *, back=False):
        keys = "\ue008\ue004" if back else "\ue004"  # WebDriver's Shift and Tab
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
        self.send("WebDriver:PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])
        self.settle()

    def pdf(self):
        return base64.b64decode(self.send("WebDriver:Print")["value"])

    def faults(self):
        """The errors since the page was loaded."""
        return self.run("window.errors ?? []")


def _wait_for(process):
    try:
        process.wait(_PATIENCE_SECONDS)
    finally:
        process.kill()
