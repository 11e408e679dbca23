"""The rules learner alone: real GUIs, the paper's programs, simulated GUIs and a large file."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from gui_runs import GUIS, PROGRAMS, gui_files, simulated_guis_row, simulated_trial
from harness import Bench, Row, Timing


def learn(bench: Bench, runs: Path, seed: int = 0) -> tuple[Path, Timing]:
    model = bench.scratch / "rules.json"
    options = ("--learner", "rules", "--no-validate", "--threads", 1, "--seed", seed)
    return model, bench.run("learn", runs, "-o", model, *options)


def real_guis(bench: Bench) -> Iterator[Row]:
    seeds = range(1 if bench.quick else 5)
    by_seed: list[list[float]] = [[] for _ in seeds]
    for name in GUIS:
        train, *tests = gui_files(bench, name)
        seconds = []
        for seed in seeds:
            model, timing = learn(bench, train, seed)
            seconds.append(timing.cpu_seconds)
            by_seed[seed] += [bench.error_percent(model, test) for test in tests]
        short, long = (mean(errors[place] for errors in by_seed) for place in (-2, -1))
        yield Row(
            f"Error of rules on {name}, length 10 / 20, mean of {len(seeds)} seeds",
            f"{short:.1f}% / {long:.1f}%; learned in {mean(seconds):.1f} CPU s",
        )
    means = [mean(errors) for errors in by_seed]
    yield Row(
        "Mean error of rules on the six GUI files",
        f"{means[0]:.2f}%; {min(means):.2f}% to {max(means):.2f}% over {len(seeds)} seeds",
        target="4.5%",
        met=max(means) <= 4.5,
    )


def paper_programs(bench: Bench) -> Iterator[Row]:
    errors, worded = [], []
    for program, constraints in PROGRAMS.items():
        tests = [bench.simulate(program, 2000, length, 100) for length in (5, 20)]
        for seed in range(1 if bench.quick else 5):
            model, _ = learn(bench, bench.simulate(program, 400, 10, seed))
            errors += [bench.error_percent(model, test) for test in tests]
            rules = json.loads(bench.run("explain", model, "--to", "json").stdout)["rules"]
            worded.append({rule["sentence"] for rule in rules} == constraints)
    yield Row(
        "The paper's seven programs with rules, worst error at lengths 5 and 20",
        f"{max(errors):.2f}%; {sum(worded)} of {len(worded)} models state the paper's constraints",
        target="0%",
        met=max(errors) == 0 and all(worded),
    )


def simulated_guis(bench: Bench) -> Iterator[Row]:
    yield simulated_guis_row(bench, "rules", learn, range(61, 64 if bench.quick else 81))


def large_file(bench: Bench) -> Iterator[Row]:
    timing, error = simulated_trial(bench, learn, "1000:1", 100_000)
    yield Row(
        "Learn rules from 100,000 runs over 1,000 events, one thread",
        f"{timing.cpu_seconds:.1f} CPU s, {timing.peak_megabytes:.0f} MB; {error:.2f}% error",
        target="60 s, 2 GB",
        met=timing.cpu_seconds <= 60 and timing.peak_megabytes <= 2000,
    )


def run(bench: Bench) -> Iterator[Row]:
    for part in (real_guis, paper_programs, simulated_guis, large_file):
        yield from part(bench)
