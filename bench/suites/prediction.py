"""Streaming prediction, beside `wc -w` on the same file."""

import random
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row

FILE_BYTES = 60_000_000


def large_run_file(bench: Bench, sample: Path) -> Path:
    """The sample's runs drawn at random, so that no branch predictor learns their order."""
    lines = bench.run("convert", sample).stdout.splitlines(keepends=True)
    count = FILE_BYTES * len(lines) // sum(map(len, lines))
    path = bench.scratch / "large.txt"
    path.write_text("".join(random.Random(0).choices(lines, k=count)))
    return path


def beside_wc(bench: Bench, name: str, model: Path, runs: Path, *options: str) -> Iterator[Row]:
    discard = Path("/dev/null")
    peer = bench.time("env", "LC_ALL=C.UTF-8", "wc", "-w", runs, repeats=5).seconds
    one, two = (
        bench.run("predict", model, runs, *options, "--threads", threads, repeats=5, output=discard)
        for threads in (1, 2)
    )
    yield Row(
        f"60 MB, {name}",
        f"{one.seconds:.3f} s, {one.peak_megabytes:.0f} MB; two threads {two.seconds:.3f} s",
        f"`wc -w` {peer:.3f} s",
        peer / one.seconds,
        "2x",
        peer / one.seconds >= 2,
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
    gui = ("gui/tinymce.train.txt", "gui/tinymce.test.txt")
    binary = ("automata/n64_m4456_s1.train", "automata/n64_m4456_s1.test")
    traces = ("siemens/replace-v12.train.txt", "siemens/replace-v12.test.txt")
    for name, (train, test), options in [
        ("an automaton, strings of 0 and 1", binary, ["--learner", "edsm"]),
        ("an automaton, TinyMCE", gui, ["--learner", "lstar", "--set", "teacher=rules"]),
        ("rules, traces of replace", traces, ["--learner", "rules"]),
        ("rules, TinyMCE", gui, ["--learner", "rules"]),
    ]:
        bench.run("learn", bench.data(train), "-o", model, "--no-validate", *options)
        runs = large_run_file(bench, bench.data(test))
        yield from beside_wc(bench, name, model, runs)
        if "lstar" in options:  # No rule gives these reasons, so each is searched for.
            yield from beside_wc(bench, f"{name}, `--no-reasons`", model, runs, "--no-reasons")
    yield through_a_pipe(bench, model, runs)
