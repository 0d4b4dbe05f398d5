"""Reads a flame graph from standard input, without a browser.

    svg.py boxes     prints x, row from the top, width and tooltip for each frame of the still image
    svg.py stacks    prints the data as folded text, from left to right
    svg.py moments   prints it with the slice of time, and any thread, as roots
"""

import json
import re
import sys
import xml.etree.ElementTree as xml

ROW_HEIGHT = 18


def boxes(part):
    top = min(float(frame[1].get("y")) for frame in part("frames"))
    for title, rect, *_ in part("frames"):
        row = round((float(rect.get("y")) - top) / ROW_HEIGHT)
        print(rect.get("x"), row, rect.get("width"), title.text)


def rows(part):
    names = ["[omitted]"] + [line[len("#rrggbb"):] for line in part("names").text.split("\n")[1:]]
    columns = json.loads(part("settings").text)["columns"]
    stack = []
    for row in json.loads(part("stacks").text, parse_float=str):
        stack[row[0]:] = (names[number] for number in row[1:-columns])
        yield ";".join(stack), row[-columns]


def stacks(part):
    for row in rows(part):
        print(*row)


def numbers(text):
    for digits in re.findall("[_-~]*[?-^]", text):
        yield sum((ord(digit) - 63) % 32 << 5 * place for place, digit in enumerate(digits))


def moments(part):
    time, all_rows = json.loads(part("settings").text)["time"], list(rows(part))
    threads = [f"{name};" for name in (part("threads").text or "").split("\n")[1:]] or [""]
    start, rest = time["start"], numbers(part("moments").text)
    for gap in rest:
        start, thread, row = start + gap * time["step"], threads[next(rest)], 0
        for _ in range(next(rest)):
            distance, has_count = divmod(next(rest), 2)
            row += distance
            weight = time["grain"] * (next(rest) if has_count else 1)
            print(f"time={start / 1e9:.3f}s;{thread}{all_rows[row][0]}", weight)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    document = xml.parse(sys.stdin.buffer)
    command = {"boxes": boxes, "stacks": stacks, "moments": moments}[sys.argv[1]]
    command(lambda name: document.find(f".//*[@id='{name}']"))
