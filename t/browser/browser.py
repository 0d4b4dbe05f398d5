"""Drives a headless browser by WebDriver, on the loopback address.

    browser.py start    starts a browser, and prints its driver's process id and its session
    browser.py stop     ends the session in $SESSION

The browser is Chromium, unless FLAME_BROWSER is `firefox`, which needs geckodriver, or `webkit`,
which needs WebKitGTK's driver and a display, such as xvfb-run gives.
"""

import base64
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

BACKSPACE, ENTER, ESCAPE = "\ue003", "\ue007", "\ue00c"
SHIFT, CONTROL, ALT, END, HOME = "\ue008", "\ue009", "\ue00a", "\ue010", "\ue011"
LEFT, UP, RIGHT, DOWN = "\ue012", "\ue013", "\ue014", "\ue015"
BROWSER = os.environ.get("FLAME_BROWSER", "chromium")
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
    if BROWSER == "webkit":
        return ["WebKitWebDriver", "--host=127.0.0.1"], {}
    if BROWSER == "firefox":
        binary = shutil.which("firefox-esr") or shutil.which("firefox")
        options = {"binary": os.path.realpath(binary), "args": ["-headless"]}
        return ["geckodriver", "--allow-system-access"], {"moz:firefoxOptions": options}
    options = {
        "binary": os.environ.get("CHROMIUM") or shutil.which("chromium"),
        "args": CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0),
    }
    logs = {"browser": "SEVERE"}
    return ["chromedriver"], {"goog:chromeOptions": options, "goog:loggingPrefs": logs}


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def start():
    command, capabilities = driver_and_capabilities()
    capabilities["timeouts"] = {"script": 110_000}
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with tempfile.NamedTemporaryFile() as log:
        driver = subprocess.Popen([*command, f"--port={port}"], stdout=log, stderr=log)
        while not is_listening(port):
            assert driver.poll() is None, Path(log.name).read_text()
            time.sleep(0.05)
    base = f"http://127.0.0.1:{port}/session"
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

    def promise(self, expression, *arguments):
        source = f"({expression}).then(arguments[arguments.length - 1])"
        return self.call("/execute/async", {"script": source, "args": arguments})

    def settle(self):
        """Waits until events such as a resize have been handled, and the page drawn."""
        self.promise("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")

    def visit(self, url):
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": url})

    def navigate(self, way):
        """`way` is back, forward or refresh."""
        self.call(f"/{way}", {})
        self.settle()

    def errors(self):
        return self.call("/se/log", {"type": "browser"}) if BROWSER == "chromium" else []

    def act(self, device, actions, **parameters):
        name = parameters.get("pointerType", device)
        source = {"type": device, "id": name, "parameters": parameters, "actions": actions}
        self.call("/actions", {"actions": [source]})

    def type(self, keys, holding=""):
        steps = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        steps = [("keyDown", key) for key in holding] + steps + [("keyUp", key) for key in holding]
        self.act("key", [{"type": kind, "value": key} for kind, key in steps])

    def point(self, *steps, kind="mouse"):
        """Each step is a place to move to, or "Down" or "Up" for the button."""
        self.act(
            "pointer",
            [
                {"type": f"pointer{step}", "button": 0}
                if isinstance(step, str)
                else {"type": "pointerMove", "x": int(step[0]), "y": int(step[1]), "duration": 0}
                for step in steps
            ],
            pointerType=kind,
        )

    def resize(self, width, height, is_phone=False):
        """Sets the size of the page, not of the window. Only Chromium can act as a phone."""
        if BROWSER == "chromium":
            size = {"width": width, "height": height, "deviceScaleFactor": 3 if is_phone else 1}
            self.devtools("Emulation.setDeviceMetricsOverride", **size, mobile=is_phone)
        else:
            window = self.call("/window/rect")
            inner = self.script("return [innerWidth, innerHeight]")
            border = window["width"] - inner[0], window["height"] - inner[1]
            self.call("/window/rect", {"width": width + border[0], "height": height + border[1]})
        self.settle()

    def use_scheme(self, scheme):
        if BROWSER == "firefox":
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
