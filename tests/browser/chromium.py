"""Drives headless Chromium over its DevTools pipe, with real key presses and clicks."""

import base64
import json
import os
import select
import subprocess

_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --remote-debugging-pipe""".split()

_KEY_CODES = {
    **{"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34, "End": 35},
    **{"Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40},
}
_CONTROL = 2
_PATIENCE_SECONDS = 60


class Chromium:
    """A browser with one tab. An error in a page's script fails the call that follows it."""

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
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        """Chromium ends when its pipe closes."""
        self._process.communicate(timeout=_PATIENCE_SECONDS)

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
            assert select.select([pipe], [], [], _PATIENCE_SECONDS)[0], "Chromium does not answer"
            chunk = os.read(pipe.fileno(), 1 << 20)
            assert chunk, "Chromium has ended"
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self._events.append(message)
        return message

    def _seen(self, method):
        return [event["params"] for event in self._events if event.get("method") == method]

    def open(self, url, width=1280, height=1000, scheme="light"):
        """Loads a page afresh, even if only the URL's fragment is new."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        for step in ("about:blank", url):
            self._events.clear()
            self.call("Page.navigate", url=step)
            while not self._seen("Page.loadEventFired"):
                self._receive()

    def requests(self):
        """Returns the URLs that the page has asked for."""
        return [sent["request"]["url"] for sent in self._seen("Network.requestWillBeSent")]

    def evaluate(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        """Waits until the page has been drawn."""
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def each(self, selector, expression):
        """Returns an expression's value for each element `e` that matches."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{matches}.map(e => {expression})")

    def one(self, selector, expression):
        [value] = self.each(selector, expression)
        return value

    def texts(self, selector):
        """Returns the text that each match shows, on one line."""
        return [" ".join(text.split()) for text in self.each(selector, "e.innerText")]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def click(self, selector):
        self.one(selector, "e.scrollIntoView({block: 'nearest', inline: 'nearest'})")
        box = self.one(selector, "e.getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at)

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

    def choose(self, selector, label):
        """Walks a select to an option with the arrow keys."""
        labels = self.each(f"{selector} option", "e.text")
        steps = labels.index(label) - self.one(selector, "(e.focus(), e.selectedIndex)")
        self.press(*["ArrowDown" if steps > 0 else "ArrowUp"] * abs(steps))

    def screenshot(self):
        self.settle()
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
