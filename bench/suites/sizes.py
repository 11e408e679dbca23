"""Every learner and command by size of input."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Argument, Bench, Row, Timing

LEARNERS = ["auto", "rules", "recurrent", "svm", "net", "regex", "lstar", "edsm", "ensemble"]
TIME_LIMIT = 30


def long_runs(bench: Bench) -> Path:
    """The usual runs, and a passing and a blocked one of a million steps each."""
    usual = bench.simulate("30:11", 2000, 10, 1)
    short_runs = [line.split() for line in usual.read_text().splitlines()]
    blocked = {run[int(run[-1])] for run in short_runs if run[-2] == "F"}
    free = sorted({event for run in short_runs for event in run[:-2]} - blocked)
    steps = " ".join(random.Random(0).choices(free, k=1_000_000))
    path = bench.scratch / "long.txt"
    ending = f"{steps} T 1000000\n{steps} {min(blocked)} F 1000000\n"
    path.write_text(usual.read_text() + ending)
    return path


def inputs(bench: Bench) -> dict[str, Path]:
    return {
        "tiny": bench.simulate("30:11", 30, 5, 1),
        "usual": bench.simulate("30:11", 2000, 10, 1),
        "tenfold": bench.simulate("30:11", 20000, 10, 1),
        "wide": bench.simulate("1000:11", 5000, 10, 1),
        "long": long_runs(bench),
    }


def cell(timing: Timing) -> str:
    stopped = " (stopped)" if "stopped early" in timing.stderr else ""
    return f"{timing.seconds:.2f} s{stopped} {timing.peak_megabytes:.0f} MB"


def size_row(job: str, timings: dict[str, Timing]) -> Row:
    usual, tenfold = timings["usual"], timings["tenfold"]
    growth = max(tenfold.seconds / usual.seconds, tenfold.peak_megabytes / usual.peak_megabytes)
    cells = "; ".join(f"{size} {cell(timing)}" for size, timing in timings.items())
    return Row(job, cells, f"tenfold costs {growth:.1f}x usual")


def time_learner(bench: Bench, learner: str, files: dict[str, Path]) -> Iterator[Row]:
    options: list[Argument] = ["--learner", learner, "--no-validate", "--time-limit", TIME_LIMIT]
    learning, predicting = {}, {}
    for size, runs in files.items():
        model = bench.scratch / f"{learner}-{size}.json"
        learning[size] = bench.run("learn", runs, "-o", model, *options)
        predicting[size] = bench.run("predict", model, runs)
    yield size_row(f"`learn`, {learner}", learning)
    yield size_row(f"`predict`, {learner}", predicting)


def time_commands(bench: Bench, files: dict[str, Path]) -> Iterator[Row]:
    commands = [
        "stats RUNS",
        "convert RUNS",
        "features RUNS --features basic,pairwise --to libsvm",
        "eval RUNS --learner rules --folds 2",
        "predict MODEL RUNS --rank",
        "explain MODEL",
        "explain MODEL --to html",
        "explain MODEL --to c",
        "diff MODEL MODEL",
        "generate --model MODEL --cover events",
    ]
    for command in commands:
        timings = {}
        for size, runs in files.items():
            names = {"RUNS": runs, "MODEL": bench.scratch / f"rules-{size}.json"}
            timings[size] = bench.run(*(names.get(word, word) for word in command.split()))
        yield size_row(f"`{command}`", timings)


def time_library(bench: Bench, files: dict[str, Path]) -> Iterator[Row]:
    build = bench.whyseq.parent
    flags = [f"-I{ROOT / 'include'}", f"-L{build}", f"-Wl,-rpath,{build}", "-lwhyseq"]
    program = bench.compile(ROOT / "bench" / "library_calls.c", *flags)
    calls = {size: json.loads(bench.time(program, runs).stdout) for size, runs in files.items()}
    for call in calls["usual"]:
        cells = "; ".join(f"{size} {1000 * times[call]:.1f} ms" for size, times in calls.items())
        growth = calls["tenfold"][call] / calls["usual"][call]
        yield Row(f"C API, rules: {call}", cells, f"tenfold costs {growth:.1f}x usual")


def run(bench: Bench) -> Iterator[Row]:
    files = inputs(bench)
    for learner in LEARNERS:
        yield from time_learner(bench, learner, files)
    yield from time_commands(bench, files)
    yield from time_library(bench, files)
