"""Writes small JFR files, sound or not. As a program, it writes the folded text on its input."""

import struct
import sys

HEADER_SIZE = 68
LINES_PER_CHUNK = 4000

# A field is NAME:TYPE, with * before the type for a key into its pool, and [] for an array.
TYPES = {
    "long": "",
    "boolean": "",
    "java.lang.String": "",
    "java.lang.Class": "name:java.lang.String",
    "jdk.types.Method": "type:*java.lang.Class name:java.lang.String",
    "jdk.types.StackFrame": "method:*jdk.types.Method",
    "jdk.types.StackTrace": "truncated:boolean frames:[]jdk.types.StackFrame",
    "jdk.ExecutionSample": "stackTrace:*jdk.types.StackTrace",
}
SETTING_TYPE = {"jdk.ActiveSetting": "id:long name:java.lang.String value:java.lang.String"}


def varint(value):
    low = []
    while value > 127 and len(low) < 8:
        low.append(value & 127 | 128)
        value >>= 7
    return bytes(low + [value])


def string(text):
    return b"\3" + varint(len(text)) + text


def array(items):
    return varint(len(items)) + b"".join(items)


def event(type_id, fields):
    """Its size is padded to four bytes, as the JDK often does."""
    body = varint(type_id) + fields
    size = len(body) + 4
    return bytes(size >> shift & 127 | (shift < 21) << 7 for shift in (0, 7, 14, 21)) + body


def metadata(types, ids):
    strings = {}

    def element(tag, attributes, children=()):
        texts = [tag, *(str(text) for pair in attributes.items() for text in pair)]
        tag, *rest = (varint(strings.setdefault(text, len(strings))) for text in texts)
        return tag + varint(len(attributes)) + b"".join(rest) + array(children)

    def field(text):
        name, kind = text.split(":")
        attributes = {"name": name, "class": ids.get(kind.lstrip("[]*"), 999)}
        if "*" in kind:
            attributes["constantPool"] = "true"
        if "[]" in kind:
            attributes["dimension"] = 1
        return element("field", attributes)

    classes = [
        element("class", {"name": name, "id": ids[name]}, [field(text) for text in fields.split()])
        for name, fields in types.items()
    ]
    root = element("root", {}, [element("metadata", {}, classes)])
    return event(0, b"\0\0\0" + array([string(text.encode()) for text in strings]) + root)


def type_ids(types):
    return {name: 20 + index for index, name in enumerate(types)}


def setting(types, event_type, name, value):
    """An entry for the events of chunk()."""
    fields = varint(type_ids(types)[event_type]) + string(name.encode()) + string(value.encode())
    return "jdk.ActiveSetting", fields, 1


def chunk(pools, events, types=TYPES, frequency=10**9):
    """`pools` has a list of values for each type's name, whose keys count from 1."""
    ids = type_ids(types)
    constants = [
        varint(ids.get(name, 999))
        + array([varint(key) + value for key, value in enumerate(values, 1)])
        for name, values in pools.items()
    ]
    samples = b"".join(event(ids[name], fields) * count for name, fields, count in events)
    checkpoint, description = event(1, b"\0\0\0\0" + array(constants)), metadata(types, ids)
    first = HEADER_SIZE + len(samples)
    last = first + len(checkpoint)
    numbers = last + len(description), first, last, 0, 0, 0, frequency
    header = struct.pack(">4sHH7QI", b"FLR", 2, 1, *numbers, 1)
    return header + samples + checkpoint + description


def stacks_chunk(lines):
    methods, traces, events = {}, [], []
    for line in lines:
        stack, weight = line.rsplit(None, 1)
        names = stack.split(b";")[::-1]
        for name in names:
            if name not in methods:
                methods[name] = varint(len(methods) + 1)
        traces.append(b"\0" + array([methods[name] for name in names]))
        events.append(("jdk.ExecutionSample", varint(len(traces)), int(weight)))
    named = [b"\0" + string(name) for name in methods]
    return chunk({"jdk.types.Method": named, "jdk.types.StackTrace": traces}, events)


if __name__ == "__main__":
    text = sys.stdin.buffer.readlines()
    for start in range(0, len(text) or 1, LINES_PER_CHUNK):
        sys.stdout.buffer.write(stacks_chunk(text[start:][:LINES_PER_CHUNK]))
