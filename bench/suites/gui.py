"""Blocked steps: error and speed of auto and recurrent beside a PyTorch GRU, and their scaling."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from gui_runs import GUIS, PROGRAMS, gui_files, simulated_guis_row, simulated_trial
from harness import ROOT, Argument, Bench, Row, Timing

RECURRENT = ("--learner", "recurrent", "--no-validate", "--threads", 1)


@dataclass(frozen=True)
class Result:
    errors: list[float]  # Percent, on the test and the long file.
    seconds: float

    def describe(self) -> str:
        return " / ".join(f"{error:.1f}%" for error in self.errors)


def learn(bench: Bench, runs: Path, *options: Argument) -> tuple[Path, Timing]:
    model = bench.scratch / "gui.json"
    return model, bench.run("learn", runs, "-o", model, *options)


def whyseq(bench: Bench, name: str, *options: Argument) -> Result:
    train, *tests = gui_files(bench, name)
    model, timing = learn(bench, train, *options)
    return Result([bench.error_percent(model, test) for test in tests], timing.seconds)


def pytorch(bench: Bench, name: str) -> Result:
    """The time is that of its training loop alone."""
    script = bench.shared / "peers" / "gru.py"
    *errors, seconds = bench.time(bench.python, script, *gui_files(bench, name)).stdout.split()
    return Result([float(error) for error in errors], float(seconds.removesuffix("s")))


def mean_error(results: list[Result]) -> float:
    return mean(error for result in results for error in result.errors)


def speed_row(job: str, own: list[Result], peers: list[Result], target: float) -> Row:
    """For the GUI on which whyseq's lead is smallest."""
    seconds, peer_seconds = max(
        ((one.seconds, other.seconds) for one, other in zip(own, peers, strict=True)),
        key=lambda pair: pair[0] / pair[1],
    )
    ratio = peer_seconds / seconds
    peer = f"PyTorch {peer_seconds:.1f} s"
    return Row(job, f"{seconds:.2f} s", peer, ratio, f"{target:g}x", ratio >= target)


def real_guis(bench: Bench) -> Iterator[Row]:
    peers = [pytorch(bench, name) for name in GUIS]
    autos = [whyseq(bench, name, "--threads", 2) for name in GUIS]
    singles = [whyseq(bench, name, *RECURRENT) for name in GUIS]
    for name, auto, peer in zip(GUIS, autos, peers, strict=True):
        job = f"Error of auto on {name}, length 10 / 20"
        yield Row(job, auto.describe(), f"PyTorch {peer.describe()}")
    peer_error = mean_error(peers)
    for learner, results, limit, target in (
        ("auto", autos, 2.8, "2.8%, goal 1.9%"),
        ("recurrent", singles, peer_error, "PyTorch's"),
    ):
        error = mean_error(results)
        yield Row(
            f"Mean error of {learner} on the six GUI files",
            f"{error:.2f}%",
            f"PyTorch {peer_error:.2f}%",
            peer_error / error,
            target,
            error <= limit,
        )
    yield speed_row("Train one GRU, one thread, worst GUI", singles, peers, 3)
    yield speed_row("Train all of auto, two threads, worst GUI", autos, peers, 1)


def prediction_speed(bench: Bench) -> Iterator[Row]:
    train, test, _ = gui_files(bench, "todomvc")
    many, output = bench.scratch / "many.txt", bench.scratch / "predicted"
    many.write_text(test.read_text() * 100)
    driver = ROOT / "bench" / "peers" / "gru_predict.py"
    peer = float(bench.time(bench.python, driver, bench.shared, many).stdout)
    for learner in ("recurrent", "auto"):
        model, _ = learn(bench, train, "--learner", learner, "--no-validate")
        for label, options in (("without", ["--no-reasons"]), ("with", [])):
            own = bench.run(
                "predict", model, many, "--threads", 1, *options, repeats=3, output=output
            ).seconds
            targeted = learner == "recurrent"
            yield Row(
                f"Predict 100,000 runs with {learner}, {label} reasons, one thread",
                f"{own:.2f} s, with reading and writing",
                f"PyTorch {peer:.2f} s, without",
                peer / own,
                "2x" if targeted else "",
                peer / own >= 2 if targeted else None,
            )


def paper_programs(bench: Bench) -> Iterator[Row]:
    errors, readable = [], 0
    for program in PROGRAMS:
        model, _ = learn(bench, bench.simulate(program, 400, 10, 1))
        for length in (5, 20):
            errors.append(bench.error_percent(model, bench.simulate(program, 2000, length, 2)))
        explanation = json.loads(bench.run("explain", model, "--to", "json").stdout)
        readable += explanation["learner"] == "rules"
    yield Row(
        "The paper's seven programs with auto, worst error at lengths 5 and 20",
        f"{max(errors):.2f}%; rules alone decide {readable} of them",
        target="0%",
        met=max(errors) == 0,
    )


def simulated_guis(bench: Bench) -> Iterator[Row]:
    yield simulated_guis_row(bench, "auto", learn, range(1, 4 if bench.quick else 11))


def describe(timing: Timing) -> str:
    return f"{timing.seconds:.2f} s, {timing.peak_megabytes:.0f} MB"


def tenfold_row(job: str, usual: Timing, larger: Timing) -> Row:
    growth = max(larger.seconds / usual.seconds, larger.peak_megabytes / usual.peak_megabytes)
    text = f"{describe(usual)}, then {describe(larger)}: {growth:.1f} times"
    return Row(job, text, target="12 times", met=growth <= 12)


def scaling(bench: Bench) -> Iterator[Row]:
    _, usual = learn(bench, bench.simulate("100:1", 5000, 10, 1))
    for change, runs, length in (("runs", 50_000, 10), ("length", 5000, 100)):
        _, larger = learn(bench, bench.simulate("100:1", runs, length, 1))
        yield tenfold_row(f"Ten times the {change} of a simulated GUI with auto", usual, larger)
    train, few = gui_files(bench, "todomvc")[0], bench.scratch / "few.txt"
    few.write_text("".join(train.read_text().splitlines(keepends=True)[:200]))
    timings = (learn(bench, path)[1] for path in (few, train))
    yield tenfold_row("200, then 2,000 runs of todomvc with auto", *timings)
    timing, error = simulated_trial(bench, learn, "1000:1", 100_000)
    yield Row(
        "100,000 GUI runs over 1,000 events with auto",
        f"{describe(timing)}, error {error:.2f}%",
        target="about 60 s, 2 GB",
        met=timing.seconds <= 75 and timing.peak_megabytes <= 2048,
    )


def run(bench: Bench) -> Iterator[Row]:
    for part in (real_guis, prediction_speed, paper_programs, simulated_guis, scaling):
        yield from part(bench)
