"""Drives a headless browser by WebDriver, on the loopback address.

    browser.py start    starts a browser, and prints its driver's process id and its session
    browser.py stop     ends the session in $SESSION

The browser is Chromium, or Firefox if FLAME_BROWSER is `firefox`, which needs geckodriver.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

BACKSPACE, ENTER, CONTROL, ESCAPE = "\ue003", "\ue007", "\ue009", "\ue00c"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"
IS_FIREFOX = os.environ.get("FLAME_BROWSER") == "firefox"
CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run
--disable-background-networking --disable-component-update --disable-sync""".split()


def call(url, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(request, timeout=120) as reply:
            return json.load(reply)["value"]
    except urllib.error.HTTPError as error:
        raise RuntimeError(json.load(error)["value"]["message"]) from None


def driver_and_capabilities():
    if IS_FIREFOX:
        binary = shutil.which("firefox-esr") or shutil.which("firefox")
        options = {"binary": os.path.realpath(binary), "args": ["-headless"]}
        return ["geckodriver", "--port=0", "--allow-system-access"], {"moz:firefoxOptions": options}
    options = {
        "binary": os.environ.get("CHROMIUM") or shutil.which("chromium"),
        "args": CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0),
    }
    logs = {"browser": "SEVERE"}
    return ["chromedriver", "--port=0"], {"goog:chromeOptions": options, "goog:loggingPrefs": logs}


def start():
    command, capabilities = driver_and_capabilities()
    with tempfile.NamedTemporaryFile() as log:
        driver = subprocess.Popen(command, stdout=log, stderr=log)
        announcement = re.compile(r"(?:successfully on port |Listening on 127.0.0.1:)(\d+)")
        while not (port := announcement.search(Path(log.name).read_text())):
            assert driver.poll() is None, Path(log.name).read_text()
            time.sleep(0.05)
    base = f"http://127.0.0.1:{port[1]}/session"
    try:
        session = call(base, {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]
    except Exception:
        driver.terminate()
        raise
    print(driver.pid, f"{base}/{session}")


class Browser:
    def call(self, path, body=None, method=None):
        return call(os.environ["SESSION"] + path, body, method)

    def devtools(self, command, **parameters):
        return self.call("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def script(self, source, *arguments):
        return self.call("/execute/sync", {"script": source, "args": arguments})

    def settle(self):
        """Waits until events such as a resize have been handled, and the page drawn."""
        source = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        self.call("/execute/async", {"script": source, "args": []})

    def visit(self, url):
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": url})

    def navigate(self, way):
        """`way` is back, forward or refresh."""
        self.call(f"/{way}", {})
        self.settle()

    def errors(self):
        return [] if IS_FIREFOX else self.call("/se/log", {"type": "browser"})

    def act(self, device, actions):
        self.call("/actions", {"actions": [{"type": device, "id": device, "actions": actions}]})

    def type(self, keys, holding=""):
        steps = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        steps = [("keyDown", key) for key in holding] + steps + [("keyUp", key) for key in holding]
        self.act("key", [{"type": kind, "value": key} for kind, key in steps])

    def point(self, *steps):
        """Each step is a place to move to, or "Down" or "Up" for the button."""
        self.act(
            "pointer",
            [
                {"type": f"pointer{step}", "button": 0}
                if isinstance(step, str)
                else {"type": "pointerMove", "x": int(step[0]), "y": int(step[1]), "duration": 0}
                for step in steps
            ],
        )

    def resize(self, width, height):
        if IS_FIREFOX:
            self.call("/window/rect", {"width": width, "height": height})
        else:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.devtools("Emulation.setDeviceMetricsOverride", **metrics)
        self.settle()

    def use_scheme(self, scheme):
        if IS_FIREFOX:
            setting = "layout.css.prefers-color-scheme.content-override", int(scheme == "light")
            self.call("/moz/context", {"context": "chrome"})
            self.script("Services.prefs.setIntPref(...arguments)", *setting)
            self.call("/moz/context", {"context": "content"})
        else:
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.devtools("Emulation.setEmulatedMedia", features=features)
        self.settle()

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("/screenshot")))


if __name__ == "__main__":
    start() if sys.argv[1] == "start" else Browser().call("", method="DELETE")
