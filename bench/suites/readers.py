"""Reading and writing runs beside Python's csv and json modules; input past a limit."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from harness import ROOT, Bench, Row, Timing

PEER = ROOT / "bench" / "peers" / "python_readers.py"
EVENTS = [f"{verb}_{noun}" for verb in ("open", "save", "copy", "zoom") for noun in "abcdefghij"]
LENGTH = 20
TARGET = 2
MOST_GROWTH = 12


def runs(count: int) -> Iterator[tuple[str, str, list[str]]]:
    chooser = random.Random(1)
    for number in range(count):
        yield f"test-{number}", chooser.choice(["pass", "fail"]), chooser.choices(EVENTS, k=LENGTH)


def steps(count: int) -> Iterator[str]:
    """A quarter of the events of as many runs, for formats that spend a record on each."""
    return (event for _, _, events in runs(count // 4) for event in events)


def run_file(count: int) -> Iterator[str]:
    return (f"{name} {verdict}: {' '.join(events)}\n" for name, verdict, events in runs(count))


def table(count: int, quote: str = "") -> Iterator[str]:
    yield "id,verdict,events\n"
    for name, verdict, events in runs(count):
        yield f"{name},{verdict},{quote}{' '.join(events)}{quote}\n"


def event_log(count: int) -> Iterator[str]:
    """About fifty cases are open at a time."""
    chooser, start = random.Random(2), datetime.fromisoformat("2024-01-01 00:00:00+01:00")
    yield "case,activity,timestamp\n"
    for row, event in enumerate(steps(count)):
        yield f"case-{row // LENGTH + chooser.randrange(50)},{event},{start + timedelta(0, row)}\n"


def json_lines(count: int) -> Iterator[str]:
    for name, verdict, events in runs(count):
        yield json.dumps({"id": name, "verdict": verdict, "events": events}) + "\n"


def trace(count: int) -> Iterator[str]:
    yield '{"traceEvents":[{"ts":0,"ph":"M","pid":1,"name":"process_name"}'
    for row, name in enumerate(steps(count)):
        yield f',\n{{"ts":{4e8 + row / 8:.3f},"ph":"{"BE"[row % 2]}","pid":1,"name":"{name}"}}'
    yield "]}\n"


def playwright(count: int) -> Iterator[str]:
    specs = []
    for name, verdict, events in runs(count // 8):
        listed = [{"title": event, "duration": 12} for event in events]
        result = {"status": f"{verdict}ed", "errors": [], "retry": 0, "steps": listed}
        specs.append({"title": name, "tests": [{"results": [result]}]})
    yield json.dumps({"suites": [{"specs": specs}]}, indent=2)


def walk(count: int) -> Iterator[str]:
    return (f"{'ev'[row % 2]}_{name}" for row, name in enumerate(steps(count)))


def altwalker(count: int) -> Iterator[str]:
    yield json.dumps([{"id": name, "name": name, "modelName": "Editor"} for name in walk(count)])


def graphwalker(count: int) -> Iterator[str]:
    return (f'{{"currentElementName":"{name}"}}\n' for name in walk(count))


@dataclass(frozen=True)
class Job:
    title: str
    file_name: str
    make: Callable[[int], Iterator[str]]
    peer_job: str
    to: str = "runs"


JOBS = [
    Job("Read CSV", "runs.csv", table, "read_csv"),
    Job("Read quoted CSV", "runs.csv", lambda count: table(count, '"'), "read_csv"),
    Job("Read an event log", "log.csv", event_log, "read_event_log"),
    Job("Read JSON Lines", "runs.jsonl", json_lines, "read_json_lines"),
    Job("Read a Chrome trace", "trace.json", trace, "read_trace"),
    Job("Read a Playwright report", "report.json", playwright, "read_playwright"),
    Job("Read AltWalker steps", "altwalker.json", altwalker, "read_altwalker"),
    Job("Read a GraphWalker path", "graphwalker.json", graphwalker, "read_graphwalker"),
    Job("Write CSV", "runs.txt", run_file, "write_csv", "csv"),
    Job("Write JSON Lines", "runs.txt", run_file, "write_json_lines", "jsonl"),
]


def convert(bench: Bench, job: Job, count: int, repeats: int) -> tuple[Path, Timing]:
    path = bench.scratch / job.file_name
    with path.open("w") as file:
        file.writelines(job.make(count))
    return path, bench.run("convert", path, "--to", job.to, repeats=repeats)


def compare(bench: Bench, job: Job) -> Row:
    count, repeats = (100_000, 2) if bench.quick else (200_000, 3)
    _, small = convert(bench, job, count // 10, repeats)
    path, ours = convert(bench, job, count, repeats)
    peer = bench.time(bench.python, PEER, job.peer_job, path, repeats=repeats)
    if ours.stdout != peer.stdout:
        raise RuntimeError(f"{job.title}: whyseq and Python disagree")
    ratio = peer.seconds / ours.seconds
    slower, larger = ours.seconds / small.seconds, ours.peak_megabytes / small.peak_megabytes
    return Row(
        f"{job.title}, {path.stat().st_size / 1e6:.0f} MB",
        f"{ours.seconds:.3f} s, {ours.peak_megabytes:.0f} MB; "
        f"{slower:.1f}x the time and {larger:.1f}x the memory of a tenth",
        f"Python {peer.seconds:.3f} s, {peer.peak_megabytes:.0f} MB",
        ratio,
        f"{TARGET}x; growth {MOST_GROWTH}x",
        ratio >= TARGET and max(slower, larger) <= MOST_GROWTH,
    )


def refusals(bench: Bench) -> Iterator[Row]:
    """Each time is of the whole command, reading up to the limit included."""
    inputs: list[tuple[str, str, Callable[[], str]]] = [
        ("65,535 distinct events", "txt", lambda: "".join(f"e{n}\n" for n in range(10**6))),
        ("4 KiB", "txt", lambda: "pass: " + "x" * 10**7),
        ("100 million events", "txt", lambda: "pass:" + " a" * 101_000_000),
        ("100 million events", "csv", lambda: "id,events\nt," + " a" * 101_000_000),
        ("256 MB", "csv", lambda: "id,events\nt," + "open " * 52_000_000),
        ("256 MB", "jsonl", lambda: '{"events":[' + '"a",' * 65_000_000),
    ]
    capped = 'ulimit -v 1000000; "$@"; test $? = 2'
    for limit, extension, make in inputs:
        path = bench.scratch / f"large.{extension}"
        path.write_text(make())
        timing = bench.time("sh", "-c", capped, "sh", bench.whyseq, "stats", path)
        path.unlink()
        met = limit in timing.stderr and timing.seconds < 1
        job = f"Refuse a .{extension} file past the limit of {limit}, in 1 GB"
        yield Row(job, f"{timing.seconds:.2f} s", target="1 s", met=met)


def run(bench: Bench) -> Iterator[Row]:
    for job in JOBS:
        yield compare(bench, job)
    yield from refusals(bench)
