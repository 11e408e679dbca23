"""Recording ten million calls as a whole process, beside uftrace."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Bench, Row

SOURCE = ROOT / "bench" / "peers" / "ten_million_calls.c"
CALLS = 10_000_001  # With main.
TARGET = 6


def build(bench: Bench, compiler: str, name: str, *flags: str | Path) -> Path:
    program = bench.scratch / name
    bench.time(compiler, "-O2", SOURCE, "-o", program, *flags)
    return program


def time_whyseq(bench: Bench, program: Path) -> float:
    runs = bench.scratch / "calls.txt"
    seconds = bench.run("record", "-o", runs, "--", program).seconds
    recorded = runs.read_bytes().count(b" ")
    runs.unlink()
    if recorded != CALLS:
        raise RuntimeError(f"recorded {recorded} of {CALLS} calls")
    return seconds


def time_uftrace(bench: Bench, program: Path) -> float:
    data = bench.scratch / "uftrace.data"
    seconds = bench.time("uftrace", "record", "-d", data, program).seconds
    shutil.rmtree(data)
    return seconds


def run(bench: Bench) -> Iterator[Row]:
    recorder = bench.whyseq.parent / "libwhyseq-record.a"
    repeats = 2 if bench.quick else 7
    for compiler in ("gcc", "clang"):
        ours = build(bench, compiler, "recorded", "-finstrument-functions", recorder)
        # uftrace gets whichever of its two ways is the faster.
        theirs = [
            build(bench, compiler, f"traced{flag}", flag)
            for flag in ("-finstrument-functions", "-pg")
        ]
        seconds = min(time_whyseq(bench, ours) for _ in range(repeats))
        peer = min(time_uftrace(bench, program) for program in theirs * repeats)
        yield Row(
            f"Record ten million calls, {compiler} (best of {repeats})",
            f"{seconds:.3f} s",
            f"uftrace {peer:.3f} s",
            peer / seconds,
            f"{TARGET}x",
            peer / seconds >= TARGET,
        )
