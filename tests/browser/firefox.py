"""Drives headless Firefox over Marionette, its own remote control, on loopback."""

import base64
import contextlib
import json
import os
import socket
import subprocess
import time

from tests.browser.browser import PATIENCE_SECONDS, Browser

_PREFERENCES = {
    # Any free port, which Firefox then writes into its profile.
    "marionette.port": 0,
    # No host is looked up, and the services that would ask for one are off.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "extensions.getAddons.cache.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    # One process for all pages starts sooner.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "general.smoothScroll": False,
}
# WebDriver's code points.
_KEYS = {
    **{"Tab": "\ue004", "Enter": "\ue006", "Control": "\ue009", "Escape": "\ue00c"},
    **{"PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011"},
    **{"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"},
}
# A window cannot be as narrow as a phone, but the page within it can.
_SET_UP = """
    const [width, height, dark] = arguments;
    Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override", dark ? 0 : 1);
    gBrowser.selectedBrowser.style.cssText =
      `min-width: 0; min-height: 0; width: ${width}px; height: ${height}px`;
"""
_TAKE_ERRORS = """
    const errors = Services.console.getMessageArray().filter(
      (e) => e instanceof Ci.nsIScriptError && e.category === "content javascript"
             && !(e.flags & e.warningFlag) && e.sourceName.startsWith("file:"));
    Services.console.reset();
    return errors.map((e) => e.message);
"""


class Firefox(Browser):
    def __init__(self, program, profile):
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines))
        flags = "--headless --no-remote --marionette --remote-allow-system-access".split()
        self._process = subprocess.Popen(
            [program, *flags, "--profile", profile],
            env={
                "PATH": os.environ["PATH"],
                "HOME": str(profile),
                "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
                "MOZ_HEADLESS_WIDTH": "1440",
                "MOZ_HEADLESS_HEIGHT": "1200",
            },
        )
        try:
            self._socket = socket.create_connection(("127.0.0.1", self._port(profile)))
            self._socket.settimeout(PATIENCE_SECONDS)
            self._answers = self._socket.makefile("rb")
            self._receive()
            self._call("WebDriver:NewSession")
            self._call("WebDriver:SetWindowRect", x=0, y=0, width=1440, height=1200)
        except BaseException:
            self._process.kill()
            raise

    def _port(self, profile):
        written = profile / "MarionetteActivePort"
        for _ in range(PATIENCE_SECONDS * 10):
            assert self._process.poll() is None, "Firefox has ended"
            with contextlib.suppress(FileNotFoundError, ValueError):
                return int(written.read_text())
            time.sleep(0.1)
        raise TimeoutError("Firefox does not listen")

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        assert not error, error
        return (result or {}).get("value")

    def _receive(self):
        length = b""
        while (byte := self._answers.read(1)) != b":":
            assert byte, "Firefox has ended"
            length += byte
        return json.loads(self._answers.read(int(length)))

    def _in_its_window(self, script, *arguments):
        self._call("Marionette:SetContext", value="chrome")
        try:
            return self._call("WebDriver:ExecuteScript", script=script, args=arguments)
        finally:
            self._call("Marionette:SetContext", value="content")

    def _act(self, kind, actions):
        self._call(
            "WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def close(self):
        self._call("Marionette:Quit", flags=["eForceQuit"])
        self._answers.close()
        self._socket.close()
        self._process.wait(PATIENCE_SECONDS)

    def open(self, url, width=1280, height=1000, scheme="light"):
        self._in_its_window(_SET_UP, width, height, scheme == "dark")
        for step in ("about:blank", url):
            self._call("WebDriver:Navigate", url=step)

    def reload(self):
        self._call("WebDriver:Refresh")

    def evaluate(self, expression):
        return self._call("WebDriver:ExecuteScript", script=f"return ({expression})", args=[])

    def click_at(self, x, y):
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicks])

    def press(self, *keys, control=False):
        held = ["Control"] * control
        strokes = [
            *(("keyDown", key) for key in held),
            *((kind, key) for key in keys for kind in ("keyDown", "keyUp")),
            *(("keyUp", key) for key in held),
        ]
        self._act("key", [{"type": kind, "value": _KEYS.get(key, key)} for kind, key in strokes])

    def names_of_role(self, role):
        ids = [next(iter(found.values())) for found in self.each("[role], select", "e")]
        own = [each for each in ids if self._call("WebDriver:GetComputedRole", id=each) == role]
        return [self._call("WebDriver:GetComputedLabel", id=each).strip() for each in own]

    def screenshot(self):
        self.settle()
        return base64.b64decode(self._call("WebDriver:TakeScreenshot", full=False, scroll=False))

    def errors(self):
        return self._in_its_window(_TAKE_ERRORS)
