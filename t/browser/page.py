"""Drives headless Chromium through chromedriver, on the loopback address."""

import base64
import json
import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

ESCAPE = "\ue00c"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1300,800""".split()


class Page:
    def __init__(self, path):
        self.url = Path(path).absolute().as_uri()

    def __enter__(self):
        self.driver = subprocess.Popen(
            ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
        )
        port = next(
            m[1]
            for line in self.driver.stdout
            if (m := re.search(r"successfully on port (\d+)", line))
        )
        self.base = f"http://127.0.0.1:{port}/session"
        options = {
            "binary": os.environ.get("CHROMIUM") or shutil.which("chromium"),
            "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0),
        }
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        try:
            self.base += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
            self.call("/url", {"url": self.url})
        except Exception:
            self.driver.terminate()
            raise
        return self

    def __exit__(self, *_):
        try:
            errors = self.call("/se/log", {"type": "browser"})
            self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()
        assert not errors, errors

    def call(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.base + path, data, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=60
        ) as reply:
            return json.load(reply)["value"]

    def script(self, source, *arguments):
        return self.call("/execute/sync", {"script": source, "args": arguments})

    def text(self, element_id):
        return self.script("return document.getElementById(arguments[0]).textContent", element_id)

    def widths(self):
        """The frames that show, by name, with their widths in pixels."""
        return dict(
            self.script(
                """
            return [...document.getElementById('frames').children]
              .map((g) => [g.firstChild.textContent.replace(/ \\([^(]*$/, ''),
                           g.children[1].getBoundingClientRect().width])
              .filter(([, width]) => width).map(([name, width]) => [name, Math.round(width)])"""
            )
        )

    def click(self, id_or_name):
        element = self.script(
            """
            return document.getElementById(arguments[0])
              ?? [...document.getElementById('frames').children]
              .find((g) => g.firstChild.textContent.startsWith(arguments[0] + ' (')).children[1]""",
            id_or_name,
        )
        origin = {"type": "pointerMove", "origin": element, "x": 0, "y": 0}
        self.act(
            "pointer",
            [origin, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}],
        )

    def type(self, keys):
        self.act(
            "key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        )

    def act(self, device, actions):
        self.call("/actions", {"actions": [{"type": device, "id": device, "actions": actions}]})

    def use_scheme(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call(
            "/goog/cdp/execute",
            {"cmd": "Emulation.setEmulatedMedia", "params": {"features": features}},
        )

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("/screenshot")))
