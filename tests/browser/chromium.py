"""Drives headless Chromium over its DevTools pipe."""

import base64
import json
import os
import select
import subprocess

from tests.browser.browser import PATIENCE_SECONDS, Browser

_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --remote-debugging-pipe""".split()

_KEY_CODES = {
    **{"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35},
    **{"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40},
}
_CONTROL = 2


class Chromium(Browser):
    def __init__(self, program, profile):
        flags = [*_FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium takes commands on descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >&2 </dev/null', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Its socket goes in TMPDIR, and Bazel's is too long a path for a socket.
            env={"PATH": os.environ["PATH"], "HOME": str(profile)},
        )
        self._unread = b""
        self._calls = 0
        self._session = {}
        self._events = []
        self._errors = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        """Chromium ends when its pipe closes."""
        self._process.communicate(timeout=PATIENCE_SECONDS)

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            pipe = self._process.stdout
            assert select.select([pipe], [], [], PATIENCE_SECONDS)[0], "Chromium does not answer"
            chunk = os.read(pipe.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        if message.get("method") == "Runtime.exceptionThrown":
            self._errors.append(message["params"]["exceptionDetails"])
        self._events.append(message)
        return message

    def _seen(self, method):
        return [event["params"] for event in self._events if event.get("method") == method]

    def open(self, url, width=1280, height=1000, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        for step in ("about:blank", url):
            self._load("Page.navigate", url=step)

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        self._events.clear()
        self.call(method, **params)
        while not self._seen("Page.loadEventFired"):
            self._receive()

    def errors(self):
        self.evaluate("0")
        errors, self._errors = self._errors, []
        return errors

    def requests(self):
        """Returns the URLs that the page has asked for."""
        return [sent["request"]["url"] for sent in self._seen("Network.requestWillBeSent")]

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def press(self, *keys, control=False):
        for key in keys:
            event = {
                "key": key,
                "windowsVirtualKeyCode": _KEY_CODES.get(key, 0),
                "modifiers": _CONTROL * control,
            }
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def names_of_role(self, role):
        nodes = self.call("Accessibility.getFullAXTree")["nodes"]
        return [node["name"]["value"].strip() for node in nodes if node["role"]["value"] == role]

    def screenshot(self):
        self.settle()
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
