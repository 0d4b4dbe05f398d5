"""Reads a flame graph from standard input, without a browser.

    svg.py boxes     prints x, row from the top, width and tooltip for each frame of the still image
    svg.py stacks    prints the data as folded text, from left to right
"""

import json
import sys
import xml.etree.ElementTree as xml

ROW_HEIGHT = 18


def boxes(part):
    top = min(float(frame[1].get("y")) for frame in part("frames"))
    for title, rect, *_ in part("frames"):
        row = round((float(rect.get("y")) - top) / ROW_HEIGHT)
        print(rect.get("x"), row, rect.get("width"), title.text)


def stacks(part):
    names = ["[omitted]"] + [line[len("#rrggbb"):] for line in part("names").text.split("\n")[1:]]
    columns = json.loads(part("settings").text)["columns"]
    stack = []
    for row in json.loads(part("stacks").text, parse_float=str):
        stack[row[0]:] = (names[number] for number in row[1:-columns])
        print(";".join(stack), row[-columns])


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    document = xml.parse(sys.stdin.buffer)
    command = {"boxes": boxes, "stacks": stacks}[sys.argv[1]]
    command(lambda name: document.find(f".//*[@id='{name}']"))
