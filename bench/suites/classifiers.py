"""The papers' classifiers as whole processes on one thread, beside LIBSVM and FANN."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from harness import ROOT, SIEMENS, Argument, Bench, Row, Timing

SCHEDULE = "schedule-v3-assert"
FEATURES = "--features=x0,x1,x2,x3,x4"
GRID = [(2.0**c, 2.0**gamma) for c in range(-5, 16, 2) for gamma in range(-15, 4, 2)]
Table = list[tuple[str, list[float]]]  # A label and a vector for each run.


@dataclass(frozen=True)
class Traces:
    """schedule-v3-assert, and for the peers its varying columns, scaled as whyseq scales them."""

    train: Path
    test: Path
    train_table: Table
    test_table: Table


def export(bench: Bench, runs: Path, train: Path) -> Table:
    rows = [
        line.split(",")
        for line in bench.run("features", runs, "--like", train, FEATURES).stdout.splitlines()[1:]
    ]
    return [
        (
            "1" if verdict == "pass" else "-1",
            [math.copysign(math.sqrt(abs(value)), value) for value in map(int, cells)],
        )
        for _, verdict, *cells in rows
    ]


def read_traces(bench: Bench) -> Traces:
    train, test = bench.siemens(SCHEDULE)
    tables = [export(bench, runs, train) for runs in (train, test)]
    columns = enumerate(zip(*(vector for _, vector in tables[0]), strict=True))
    spans = [(index, min(values), max(values) - min(values)) for index, values in columns]
    train_table, test_table = (
        [
            (label, [(vector[index] - least) / span for index, least, span in spans if span])
            for label, vector in table
        ]
        for table in tables
    )
    return Traces(train, test, train_table, test_table)


def write_libsvm(path: Path, table: Table) -> Path:
    with open(path, "w") as out:
        for label, vector in table:
            print(label, *(f"{at}:{x:g}" for at, x in enumerate(vector, 1) if x), file=out)
    return path


def write_fann(path: Path, table: Table) -> Path:
    with open(path, "w") as out:
        print(len(table), len(table[0][1]), 1, file=out)
        for label, vector in table:
            print(*(f"{value:g}" for value in vector), label, file=out)
    return path


def learn(bench: Bench, runs: Path, learner: str, *more: Argument, repeats: int = 1) -> Timing:
    options = ["-o", bench.scratch / "model", "--learner", learner, "--threads=1"]
    return bench.run("learn", runs, *more, *map(str, options), repeats=repeats)


def accuracy(bench: Bench, runs: Path) -> float:
    """Of the model that was learned last."""
    return 100 - bench.error_percent(bench.scratch / "model", runs)


def speed_row(job: str, ours: float, name: str, theirs: float, target: int) -> Row:
    times = [
        f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms" for value in (ours, theirs)
    ]
    ratio = theirs / ours
    return Row(job, times[0], f"{name} {times[1]}", ratio, f"{target}x", ratio >= target)


def svm_rows(bench: Bench, traces: Traces) -> Iterator[Row]:
    train = write_libsvm(bench.scratch / "train.svm", traces.train_table)
    test = write_libsvm(bench.scratch / "test.svm", traces.test_table)
    # The sample holds each gamma once, with a different C.
    points = (
        [GRID[(4 * gamma + 3) % 11 * 10 + gamma] for gamma in range(10)] if bench.quick else GRID
    )
    peer = len(GRID) * mean(
        bench.time("svm-train", "-q", "-v", 5, "-c", c, "-g", gamma, train).seconds
        for c, gamma in points
    )
    ours = learn(bench, traces.train, "svm", FEATURES, repeats=5).seconds
    sample = f", LIBSVM estimated from {len(points)}" if bench.quick else ""
    yield speed_row(f"SVM grid search, 110 points{sample}", ours, "LIBSVM", peer, 300)
    right = accuracy(bench, traces.test)
    yield Row(
        f"Its accuracy on {SCHEDULE}", f"{right:.1f}%", "thesis 94%", None, "93%", right >= 93
    )

    c, gamma, theirs = 8, 2**-7, bench.scratch / "libsvm.model"
    peer = bench.time("svm-train", "-c", c, "-g", gamma, train, theirs, repeats=3).seconds
    ours = learn(bench, traces.train, f"svm:c={c}:gamma={gamma}", FEATURES, repeats=9).seconds
    yield speed_row("One SVM fit (ours also validates it)", ours, "svm-train", peer, 10)
    peer = bench.time("svm-predict", test, theirs, bench.scratch / "labels", repeats=3).seconds
    model = bench.scratch / "model"
    ours = bench.run("predict", model, traces.test, "--threads=1", repeats=9).seconds
    yield speed_row("SVM prediction (ours with reasons)", ours, "svm-predict", peer, 10)


def epoch_seconds(bench: Bench, runs: Path, learner: str) -> float:
    one, many = (
        learn(
            bench,
            runs,
            f"{learner}:patience=0:epochs={epochs}",
            FEATURES,
            "--no-validate",
            repeats=3,
        ).cpu_seconds  # As FANN's are.
        for epochs in (1, 501)
    )
    return (many - one) / 500


def net_rows(bench: Bench, traces: Traces) -> Iterator[Row]:
    fann = bench.compile(ROOT / "bench" / "peers" / "fann_epochs.c", "-lfloatfann", "-lm")
    train = write_fann(bench.scratch / "train.fann", traces.train_table)
    test = write_fann(bench.scratch / "test.fann", traces.test_table)
    seeds = range(1, 2 if bench.quick else 4)
    for units, epochs, target in ((3, 300, 3), (64, 100, 10)):
        learner, job = f"net:layers={units}-{units}-{units}", f"3 hidden layers of {units}"
        peer = [bench.time(fann, train, test, units, epochs, seed).stdout.split() for seed in seeds]
        ours = epoch_seconds(bench, traces.train, learner)
        yield speed_row(f"An epoch, {job}", ours, "FANN", min(float(s) for s, _ in peer), target)
        accuracies = []
        for seed in seeds:
            learn(bench, traces.train, learner, FEATURES, f"--seed={seed}")
            accuracies.append(accuracy(bench, traces.test))
        right, theirs = mean(accuracies), 100 * mean(float(share) for _, share in peer)
        yield Row(
            f"Accuracy, {job} (seeds: {len(seeds)})",
            f"{right:.1f}%",
            f"FANN {theirs:.1f}%",
            target="no lower",
            met=right >= theirs,
        )


def mean_f1(bench: Bench, learner: str) -> float:
    scores = []
    for name in SIEMENS:
        train, test = bench.siemens(name)
        learn(bench, train, learner)
        scores.append(bench.f1(bench.scratch / "model", test))
    return mean(scores)


def ensemble_row(bench: Bench) -> Row:
    members = {learner: mean_f1(bench, learner) for learner in ("svm", "svm:tune=false", "net")}
    ours = mean_f1(bench, "ensemble:combine=weighted")  # These are its default members.
    return Row(
        "Mean F1 of `weighted` on the Siemens sets",
        f"{ours:.3f}",
        ", ".join(f"{learner} {score:.3f}" for learner, score in members.items()),
        target="no lower",
        met=ours >= max(members.values()),
    )


def memory_row(bench: Bench, job: str, runs: Path, learner: str) -> Row:
    timing = learn(bench, runs, learner)
    figure = f"{timing.peak_megabytes:.0f} MB, {timing.seconds:.1f} s"
    return Row(f"`{learner}` on {job}", figure, target="2 GB", met=timing.peak_megabytes < 2000)


def run(bench: Bench) -> Iterator[Row]:
    traces = read_traces(bench)
    yield from svm_rows(bench, traces)
    yield from net_rows(bench, traces)
    yield ensemble_row(bench)
    for learner in ("svm", "net"):
        yield memory_row(bench, "1,000 events", bench.simulate("1000:1", 5000, 20, 1), learner)
    program, length = ("cmpd", 20) if bench.quick else ("10:1", 14)
    runs = bench.simulate(program, 100_000, length, 1)
    yield memory_row(bench, f"100,000 distinct runs of the simulated {program}", runs, "svm")
