"""recording.py FORMAT: writes one small recording as that profiler would.

There is a sample every 100 ms. A function's line is ten times the length of its name.
"""

import json
import sys

import jfr

SAMPLES = [("ui", "main;a"), ("io", "run;bb"), ("ui", "main;ccc"), ("ui", "main;a")]
NAMES = ["main", "a", "run", "bb", "ccc"]
THREADS = ["ui", "io"]


def line(name):
    return 10 * len(name)


def leaf_first(stack):
    return stack.split(";")[::-1]


def perf():
    return "".join(
        f"{thread} {1 + THREADS.index(thread)} 50.{i}00000: 100000000 cpu-clock:\n"
        + "".join(f"\t10 {name} (/app)\n  app.c:{line(name)}\n" for name in leaf_first(stack))
        + "\n"
        for i, (thread, stack) in enumerate(SAMPLES)
    )


def cpuprofile():
    parents = {"main": 1, "run": 1, "a": 2, "ccc": 2, "bb": 4}
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}}] + [
        {
            "id": 2 + i,
            "parent": parents[name],
            "callFrame": {"functionName": name, "url": "app.c", "lineNumber": line(name) - 1},
        }
        for i, name in enumerate(NAMES)
    ]
    samples = [2 + NAMES.index(leaf_first(stack)[0]) for _, stack in SAMPLES]
    times = {"startTime": 7000000, "endTime": 7400000, "timeDeltas": [0] + [100000] * 3}
    return json.dumps({"nodes": nodes, "samples": samples, **times})


def stackprof():
    raw = [n for _, stack in SAMPLES for n in (2, *map(NAMES.index, stack.split(";")), 1)]
    frames = {i: {"name": n, "file": "app.c", "line": line(n)} for i, n in enumerate(NAMES)}
    times = {"interval": 100000, "raw_timestamp_deltas": [100000] * 4}
    return json.dumps({"mode": "wall", "raw": raw, "frames": frames, **times})


def xctrace():
    frame = '<frame name="{}"><source line="{}"><path>app.c</path></source></frame>'
    rows = "".join(
        f'<row><sample-time>{i * 10**8}</sample-time><thread fmt="{thread}"/>'
        "<weight>100000000</weight><backtrace>"
        + "".join(frame.format(name, line(name)) for name in leaf_first(stack))
        + "</backtrace></row>"
        for i, (thread, stack) in enumerate(SAMPLES)
    )
    return f'<trace-query-result><schema name="time-profile"/>{rows}</trace-query-result>'


def sample():
    rows = [(0, 3, "ui"), (1, 3, "main"), (2, 2, "a"), (2, 1, "ccc")]
    rows += [(0, 1, "io"), (1, 1, "run"), (2, 1, "bb")]
    graph = "".join(
        f"    {'  ' * depth}{count} {name}"
        + (f"  (in app) + 4  [0x10]  app.c:{line(name)}\n" if depth else "\n")
        for depth, count, name in rows
    )
    title = "Analysis of sampling app (pid 1) every 100 milliseconds"
    return f"{title}\nCall graph:\n{graph}\nBinary Images:\n"


def threads():
    frame = "\tat {}(app.c:{})\n"
    return "\n".join(
        f'"{thread}" tid=0x1\n' + "".join(frame.format(n, line(n)) for n in leaf_first(stack))
        for thread, stack in SAMPLES
    )


def own_samples(thread):
    return [(i, stack.split(";")) for i, (name, stack) in enumerate(SAMPLES) if name == thread]


def trace():
    """V8's samples. Each thread's profile ends 100 ms after its last."""
    events = []
    for tid, thread in enumerate(THREADS):
        profile, own = json.loads(cpuprofile()), own_samples(thread)
        profile["samples"] = [profile["samples"][i] for i, _ in own]
        profile["timestamps"] = [7000000 + 100000 * i for i, _ in own]
        profile["endTime"] = profile["timestamps"][-1] + 100000
        del profile["timeDeltas"]
        place = {"pid": 1, "tid": tid, "ts": 0}
        events.append({"name": "thread_name", "ph": "M", "args": {"name": thread}, **place})
        events.append({"name": "CpuProfile", "args": {"data": {"cpuProfile": profile}}, **place})
    return json.dumps({"traceEvents": events})


def speedscope():
    profiles = [
        {
            "type": "sampled",
            "name": thread,
            "unit": "milliseconds",
            "samples": [list(map(NAMES.index, stack)) for _, stack in own_samples(thread)],
            "weights": [100] * len(own_samples(thread)),
        }
        for thread in THREADS
    ]
    frames = [{"name": name, "file": "app.c", "line": line(name)} for name in NAMES]
    return json.dumps({"shared": {"frames": frames}, "profiles": profiles})


def flight_recording():
    types = {
        **jfr.TYPES,
        **jfr.SETTING_TYPE,
        "java.lang.Thread": "javaName:java.lang.String",
        "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:long",
        "jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread "
        "stackTrace:*jdk.types.StackTrace",
    }
    pools = {
        "java.lang.Thread": [jfr.string(name.encode()) for name in THREADS],
        "jdk.types.Method": [b"\0" + jfr.string(name.encode()) for name in NAMES],
        "jdk.types.StackTrace": [
            b"\0" + jfr.array([bytes([1 + NAMES.index(n), line(n)]) for n in leaf_first(stack)])
            for _, stack in SAMPLES
        ],
    }
    events = [
        ("jdk.ExecutionSample", jfr.varint(i * 10**8) + bytes([1 + THREADS.index(t), 1 + i]), 1)
        for i, (t, _) in enumerate(SAMPLES)
    ]
    period = jfr.setting(types, "jdk.ExecutionSample", "period", "100 ms")
    return jfr.chunk(pools, events[::-1] + [period], types)


if sys.argv[1] == "jfr":
    sys.stdout.buffer.write(flight_recording())
else:
    sys.stdout.write(globals()[sys.argv[1]]())
