"""A flame graph in the browser, read as a user reads it, and folded-top's figures to compare."""

import re
import subprocess
from collections import namedtuple
from pathlib import Path

from browser import Browser

Box = namedtuple("Box", "text left top width height ink fill")
SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}


class Page(Browser):
    def __init__(self, path="graph.svg", width=1020, height=800):
        self.visit(Path(path).absolute().as_uri())
        self.resize(width, height)

    def text(self, element_id):
        return self.script("return document.getElementById(arguments[0]).textContent", element_id)

    def boxes(self, selector):
        """The elements that show."""
        source = """
            return [...document.querySelectorAll(arguments[0])].map((element) => {
              const { left, top, width, height } = element.getBoundingClientRect();
              const { color, backgroundColor } = getComputedStyle(element);
              return [element.textContent, left, top, width, height, color, backgroundColor];
            })"""
        return [Box(*box) for box in self.script(source, selector) if box[3]]

    def frames(self):
        """Those that are wide enough for a label."""
        return self.boxes("#labels div")

    def widths(self):
        return {frame.text: round(frame.width) for frame in self.frames()}

    def place(self, target):
        """The middle of #ID, or of the first frame or row with this label."""
        if target.startswith("#"):
            box = self.boxes(target)[0]
        else:
            box = next(box for box in self.boxes("#labels div, .row .name") if box.text == target)
        return box.left + box.width / 2, box.top + box.height / 2

    def click(self, target):
        self.point(self.place(target), "Down", "Up")

    def search_all(self, queries, is_pattern=False):
        """Puts each query in at once, as pasting does, and returns what the page says of each."""
        source = """(async ([queries, isPattern]) => {
            const [input, regex, matched] = document.querySelectorAll("#search, #regex, #matched");
            const said = [];
            if (regex.getAttribute("aria-pressed") !== `${isPattern}`) regex.click();
            input.focus();
            for (const query of queries) {
              input.value = query;
              input.dispatchEvent(new Event("input"));
              while (matched.ariaBusy === "true") await new Promise((go) => setTimeout(go));
              said.push(matched.textContent);
            }
            return said;
          })(arguments)"""
        return self.promise(source, queries, is_pattern)

    def search(self, query, is_pattern=False):
        return self.search_all([query], is_pattern)[0]

    def open_at(self, fragment):
        self.visit(self.call("/url").partition("#")[0] + "#" + fragment)

    def chosen(self):
        """The name and the figures at the foot of the page."""
        return [box.text for box in self.boxes("#name, #details div")]

    def table(self, element_id):
        """Scrolls a list to its end, and returns the figures for each whole name."""
        source = """
            const table = document.getElementById(arguments[0]);
            for (let height = 0; height !== table.scrollHeight; ) {
              table.scrollTop = height = table.scrollHeight;
              table.dispatchEvent(new Event("scroll"));
            }
            const figures = (row) => [...row.children].slice(0, -1).map((cell) => cell.textContent);
            return [...table.querySelectorAll(".row")].map((row) => [row.title, figures(row)])"""
        return dict(self.script(source, element_id))

    def exact_table(self):
        """Self and total for each function in the list, from the tips of its figures."""
        self.table("functionTable")
        source = """
            const weight = (cell) => parseFloat(cell.title.replaceAll(",", ""));
            return [...document.querySelectorAll("#functionTable .row")]
              .map((row) => [row.title, weight(row.children[0]), weight(row.children[2])])"""
        return {name: (own, total) for name, own, total in self.script(source)}

    def drag_time(self, *parts, kind="mouse"):
        """Drags through these parts of the strip's width."""
        (strip,) = self.boxes("#strip")
        first, *rest = ((strip.left + part * strip.width, strip.top + 10) for part in parts)
        self.point(first, "Down", *rest, "Up", kind=kind)
        self.settle()

    def threads(self):
        source = "return [...document.querySelectorAll('option')].map((option) => option.text)"
        return [text.rpartition(" (")[0] for text in self.script(source)[1:]]

    def choose_thread(self, name):
        source = """
            const menu = document.getElementById("thread");
            menu.selectedIndex = arguments[0];
            menu.dispatchEvent(new Event("change"))"""
        self.script(source, self.threads().index(name) + 1 if name else 0)

    def pixels(self, element_id):
        """The colours on a canvas, as #rrggbbaa, each with its number of pixels."""
        source = """
            const canvas = document.getElementById(arguments[0]);
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const counts = {};
            for (let view = new DataView(data.buffer), at = 0; at < data.length; at += 4) {
              const colour = "#" + view.getUint32(at).toString(16).padStart(8, "0");
              if (data[at + 3]) counts[colour] = (counts[colour] || 0) + 1;
            }
            return counts"""
        return self.script(source, element_id)


def same(actual, expected):
    assert actual == expected, f"{actual!r} is not {expected!r}"


def top(*arguments, may_fail=False):
    """Self and total for each name, in folded-top's order."""
    command = ["folded-top", *arguments]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=not may_fail).stdout
    rows = (line.split("\t") for line in lines.splitlines())
    return {name: (float(own), float(total)) for own, total, name in rows}


def exactly(name):
    """A regular expression for this name alone."""
    return "^" + re.sub(r"[^\w /-]", r"\\\g<0>", name) + "$"


def share(part, whole):
    """Rounded as JavaScript rounds a half."""
    return f"{100 * part / whole * (1 + 1e-12):.2f}%"


def seconds(text):
    number, _, symbol = text.partition(" ")
    return float(number.replace(",", "")) * SECONDS.get(symbol, 0)


def contrast(first, second):
    """WCAG's ratio, for two CSS colours of the form rgb(R, G, B)."""

    def luminance(colour):
        parts = (int(part) / 255 for part in re.findall(r"\d+", colour))
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    dark, light = sorted(map(luminance, (first, second)))
    return light / dark
