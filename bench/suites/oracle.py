"""Learning a test oracle: F1 and speed beside LightGBM, the exported monitor, and scaling."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness import ROOT, SIEMENS, Bench, Row, Timing

BRANCHES = ("schedule-v3-branches", "tcas-v28-branches")


def lightgbm(bench: Bench, train: Path, test: Path) -> tuple[float, float]:
    """Its F1, and the CPU seconds that it takes to read and judge the test file."""
    driver = ROOT / "bench" / "peers" / "boosted_trees_timed.py"
    result = json.loads(bench.time(bench.python, driver, bench.shared, train, test).stdout)
    return result["f1"], result["predict_seconds"]


def siemens(bench: Bench) -> Iterator[Row]:
    model, output = bench.scratch / "oracle.json", bench.scratch / "predicted"
    scores, peer_scores, seconds, speedups = {}, {}, {}, {}
    for name in SIEMENS + BRANCHES:
        train, test = bench.siemens(name)
        seconds[name] = bench.run("learn", train, "-o", model).seconds
        scores[name] = bench.f1(model, test)
        peer_scores[name], peer_seconds = lightgbm(bench, train, test)
        own = bench.run("predict", model, test, "--threads", 1, repeats=5, output=output)
        speedups[name] = peer_seconds / own.seconds, own.seconds, peer_seconds
        beats = scores[name] > peer_scores[name] if name in BRANCHES else None
        yield Row(
            f"F1 on {name}",
            f"{scores[name]:.3f}",
            f"LightGBM {peer_scores[name]:.3f}",
            target="above LightGBM" if name in BRANCHES else "",
            met=beats,
        )
    score, peer_score = (mean(each[name] for name in SIEMENS) for each in (scores, peer_scores))
    yield Row(
        "Mean F1 on the eight function traces",
        f"{score:.3f}",
        f"LightGBM {peer_score:.3f}",
        target="0.77, goal 0.85",
        met=score >= 0.77,
    )
    slowest = max(seconds[name] for name in SIEMENS)
    yield Row("Learn the slowest of them", f"{slowest:.1f} s", target="5 s", met=slowest <= 5)
    # The test file of tot_info-v7 is so small that starting the process is all there is to time.
    ratio, own_seconds, peer_seconds = min(speedups[name] for name in SIEMENS[:-1])
    yield Row(
        "Predict with the default oracle, one thread, worst of the seven large test files",
        f"{1000 * own_seconds:.0f} ms",
        f"LightGBM {1000 * peer_seconds:.0f} ms",
        ratio,
        "10x",
        ratio >= 10,
    )


def monitors(bench: Bench) -> Iterator[Row]:
    model, source = bench.scratch / "rules.json", bench.scratch / "monitor.c"
    agreed = total = 0
    for name in SIEMENS:
        train, test = bench.siemens(name)
        bench.run("learn", train, "-o", model, "--learner", "rules", "--no-validate")
        bench.run("explain", model, "--to", "c", output=source)
        program = bench.compile(source, "-DRUN_MONITOR_MAIN")
        monitored = bench.time("sh", "-c", '"$0" < "$1"', program, test).stdout.splitlines()
        predicted = bench.run("predict", model, test).stdout.splitlines()
        for line, columns in zip(monitored, (row.split("\t") for row in predicted), strict=True):
            agreed += line == f"{columns[1]}\t{columns[3] or 0}"
            total += 1
    yield Row(
        "C monitor gives predict's verdict and step",
        f"{agreed:,} of {total:,} runs",
        target="all",
        met=agreed == total,
    )


def rules_speed(bench: Bench) -> Iterator[Row]:
    train, test = bench.siemens("schedule-v3-assert")
    model, many = bench.scratch / "rules.json", bench.scratch / "many.txt"
    text = test.read_text() * 20
    many.write_text(text)
    bench.run("learn", train, "-o", model, "--learner", "rules", "--no-validate")
    output = bench.scratch / "predicted"
    own = bench.run("predict", model, many, "--threads", 1, repeats=3, output=output).seconds
    peer = bench.time("wc", "-w", many, repeats=3).seconds
    yield Row(
        f"Predict {len(text) / 1e6:.0f} MB with failure rules, one thread",
        f"{own:.2f} s, {1e9 * own / text.count(' '):.0f} ns a step with reading",
        f"wc -w {peer:.2f} s",
        peer / own,
        "2x",
        peer / own >= 2,
    )


def hdfs(bench: Bench) -> Iterator[Row]:
    train, test, unseen = (bench.scratch / f"hdfs-{part}.txt" for part in ("train", "test", "new"))
    for name, path in (("train", train), ("valid", test)):
        table = bench.data(f"public/hdfs-logdeep-robust/robust_log_{name}.csv")
        bench.run("convert", table, "--fail-value", 1, "--to", "runs", output=path)
    known = {line.partition(":")[2] for line in train.read_text().splitlines()}
    lines = [line for line in test.read_text().splitlines() if line.partition(":")[2] not in known]
    unseen.write_text("\n".join(lines) + "\n")
    model = bench.scratch / "oracle.json"
    bench.run("learn", train, "-o", model)
    score = bench.f1(model, test)
    peer = f"LightGBM {lightgbm(bench, train, test)[0]:.3f}"
    yield Row("F1 on HDFS", f"{score:.4f}", peer, target="0.998", met=score >= 0.998)
    yield Row(
        f"F1 on the {len(lines)} HDFS rows that are not in training",
        f"{bench.f1(model, unseen):.4f}",
        f"LightGBM {lightgbm(bench, train, unseen)[0]:.3f}",
    )


def inseparable(bench: Bench) -> Iterator[Row]:
    hadoop: list[str | Path] = ["--from", "csv", "--header", "id,events"]
    for name, verdict in (("train", "pass"), ("test_normal", "pass"), ("test_abnormal", "fail")):
        path = bench.data(f"public/logs-ait/hadoop_loghub/hadoop_{name}")
        hadoop += [path, "--verdict", f"{path}={verdict}"]
    for name, arguments in (("tcas-v10", bench.siemens("tcas-v10")[:1]), ("Hadoop", hadoop)):
        timing = bench.run("learn", *arguments, "-o", bench.scratch / "oracle.json")
        said = "cannot separate" in timing.stderr and "F1" not in timing.stdout
        yield Row(
            f"Learn {name}, whose events cannot separate the verdicts",
            f"{'says so' if said else 'does not say so'}; {describe(timing)}",
            target="says so",
            met=said,
        )


def planted(bench: Bench, runs: int, length: int, events: int, seed: int) -> Path:
    """Random events, and a few of open, close and use: use fails if close came after open."""
    path = bench.scratch / f"planted-{runs}-{length}-{events}-{seed}.txt"
    generator = random.Random(seed)
    names = [f"e{number}" for number in range(events - 3)]
    with path.open("w") as out:
        for _ in range(runs):
            run = generator.choices(names, k=length)
            closed = failed = False
            for place in sorted(generator.sample(range(length), 6)):
                event = run[place] = generator.choices(("open", "close", "use"), (4, 1, 2))[0]
                closed = event == "close" or (closed and event != "open")
                failed |= closed and event == "use"
            out.write(f"{'fail' if failed else 'pass'}: {' '.join(run)}\n")
    return path


def describe(timing: Timing) -> str:
    return f"{timing.seconds:.1f} s, {timing.peak_megabytes:.0f} MB"


def scaling(bench: Bench) -> Iterator[Row]:
    model = bench.scratch / "oracle.json"
    usual = bench.run("learn", planted(bench, 1000, 100, 20, 1), "-o", model)
    yield Row("Learn 1,000 runs of 100 steps with a planted fault", describe(usual))
    for change, runs, length in (("runs", 10_000, 100), ("length", 1000, 1000)):
        timing = bench.run("learn", planted(bench, runs, length, 20, 1), "-o", model)
        growth = max(timing.seconds / usual.seconds, timing.peak_megabytes / usual.peak_megabytes)
        text = f"{describe(timing)}: {growth:.1f} times"
        yield Row(f"Ten times the {change}", text, target="12 times", met=growth <= 12)
    timing = bench.run("learn", planted(bench, 100_000, 50, 1000, 1), "-o", model)
    yield Row(
        "100,000 runs of 50 steps over 1,000 events",
        f"{describe(timing)}, F1 {bench.f1(model, planted(bench, 2000, 50, 1000, 2)):.3f}",
        target="about 60 s, 2 GB",
        met=timing.seconds <= 75 and timing.peak_megabytes <= 2048,
    )
    if not bench.quick:
        timing = bench.run("learn", planted(bench, 20, 1_000_000, 20, 1), "-o", model)
        yield Row("20 runs of a million steps", describe(timing))


def run(bench: Bench) -> Iterator[Row]:
    for part in (siemens, monitors, rules_speed, hdfs, inseparable, scaling):
        yield from part(bench)
