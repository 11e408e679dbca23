"""Streaming prediction, beside `wc -w` on the same file."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import Argument, Bench, Row

FILE_BYTES = 60_000_000


def large_run_file(bench: Bench, sample: Path) -> Path:
    """The sample's runs drawn at random, so that no branch predictor learns their order."""
    lines = bench.run("convert", sample).stdout.splitlines(keepends=True)
    count = FILE_BYTES * len(lines) // sum(map(len, lines))
    path = bench.scratch / "large.txt"
    path.write_text("".join(random.Random(0).choices(lines, k=count)))
    return path


def beside_wc(bench: Bench, name: str, model: Path, runs: Path, *options: str) -> Row:
    """The commands take turns and the ratio is a median, so that a busy spell favours neither."""
    command: list[Argument] = ["predict", model, runs, *options, "--threads"]
    predict = partial(bench.run, *command, output=Path("/dev/null"))
    rounds = [
        (bench.time("env", "LC_ALL=C.UTF-8", "wc", "-w", runs), predict(1), predict(2))
        for _ in range(3 if bench.quick else 11)
    ]
    peer, one, two = (median(each.seconds for each in kind) for kind in zip(*rounds, strict=True))
    ratio = median(theirs.seconds / ours.seconds for theirs, ours, _ in rounds)
    return Row(
        f"60 MB, {name}",
        f"{one:.3f} s, {rounds[0][1].peak_megabytes:.0f} MB; two threads {two:.3f} s",
        f"`wc -w` {peer:.3f} s",
        ratio,
        "2x",
        ratio >= 2,
    )


def through_a_pipe(bench: Bench, model: Path, runs: Path) -> Row:
    copies = 8 if bench.quick else 84
    script = 'for _ in $(seq "$1"); do cat "$2"; done | "$3" predict "$4" | wc -l'
    small, large = (
        bench.time("bash", "-o", "pipefail", "-c", script, "-", count, runs, bench.whyseq, model)
        for count in (1, copies)
    )
    return Row(
        f"{copies * FILE_BYTES / 1e9:.1f} GB through a pipe, {int(large.stdout):,} runs",
        f"{large.seconds:.1f} s, {large.peak_megabytes:.0f} MB",
        f"60 MB through the pipe: {small.peak_megabytes:.0f} MB",
        target="constant memory",
        met=large.peak_megabytes < 1.5 * small.peak_megabytes,
    )


def run(bench: Bench) -> Iterator[Row]:
    model = bench.scratch / "model.json"

    def given(stem: str, suffix: str = ".txt") -> tuple[Path, Path]:
        return bench.data(f"{stem}.train{suffix}"), bench.data(f"{stem}.test{suffix}")

    def simulated(program: str) -> tuple[Path, Path]:
        return bench.simulate(program, 3000, 10, 1), bench.simulate(program, 20_000, 10, 2)

    rules, edsm = ["--learner", "rules"], ["--learner", "edsm"]
    lstar = ["--learner", "lstar", "--set", "teacher=rules"]
    for name, (train, test), options in [
        ("an automaton, strings of 0 and 1", given("automata/n64_m4456_s1", ""), edsm),
        ("an automaton, strings of 0 to 19", given("automata/k20_n32_m20000_s1", ""), edsm),
        ("an automaton, traces of schedule", given("siemens/schedule-v3-assert"), edsm),
        ("an automaton, TinyMCE", given("gui/tinymce"), lstar),
        ("an automaton, TodoMVC", given("gui/todomvc"), edsm),
        ("an automaton, a simulated GUI of the events 0 to 99", simulated("100:7"), edsm),
        ("an automaton, the GUI paper's cmpd, of the events 0 to 4", simulated("cmpd"), edsm),
        ("rules, traces of replace", given("siemens/replace-v12"), rules),
        ("rules, traces of tot_info", given("siemens/tot_info-v7"), rules),
        ("rules, a simulated GUI of the events 0 to 29", simulated("30:7"), rules),
        ("rules, a simulated GUI of the events 0 to 99", simulated("100:7"), rules),
        ("rules, the GUI paper's cmpd, of the events 0 to 4", simulated("cmpd"), rules),
        ("rules, the GUI paper's 3excl, of the events 0 to 4", simulated("3excl"), rules),
        ("rules, TinyMCE", given("gui/tinymce"), rules),
    ]:
        bench.run("learn", train, "-o", model, "--no-validate", *options)
        runs = large_run_file(bench, test)
        row = beside_wc(bench, name, model, runs)
        yield row
        if not row.met and options != rules:
            yield beside_wc(bench, "the same with `--no-reasons`", model, runs, "--no-reasons")
    yield through_a_pipe(bench, model, runs)
