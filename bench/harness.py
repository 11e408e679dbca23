"""What every benchmark suite shares: running commands, finding data and peers, and result rows.

A suite is a module in bench/suites with `def run(bench: Bench) -> Iterator[Row]`.
"""

import json
import lzma
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Argument = str | int | float | Path
# The Siemens sets whose events are function entries.
SIEMENS = (
    "schedule-v3",
    "schedule-v3-assert",
    "schedule-v2",
    "print_tokens-v5",
    "print_tokens2-v4",
    "print_tokens2-v6",
    "replace-v12",
    "tot_info-v7",
)


@dataclass(frozen=True)
class Row:
    """One line of the table of figures."""

    job: str
    whyseq: str
    peer: str = ""
    ratio: float | None = None  # How many times better whyseq is.
    target: str = ""
    met: bool | None = None


@dataclass(frozen=True)
class Timing:
    """One whole process."""

    seconds: float  # Wall clock.
    cpu_seconds: float
    peak_megabytes: float
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Bench:
    whyseq: Path
    shared: Path  # Holds data/, peers/ and simulate.py.
    scratch: Path
    peers: Mapping[str, Path]
    quick: bool  # Take fewer repeats and samples, and say so in the row.
    python: Path = Path(sys.executable)  # Has torch, lightgbm and scikit-learn.

    def peer_path(self, name: str) -> Path | None:
        """Where --peer NAME=PATH said a peer is that no package installs."""
        return self.peers.get(name)

    def data(self, name: str) -> Path:
        """A file under data/, such as "siemens/replace-v12.train.txt"; unpacked if it is xz."""
        path = self.shared / "data" / name
        if path.exists():
            return path
        unpacked = self.scratch / path.name
        if not unpacked.exists():
            unpacked.write_bytes(lzma.decompress(Path(f"{path}.xz").read_bytes()))
        return unpacked

    def siemens(self, name: str) -> tuple[Path, Path]:
        """The training file and the test file of a Siemens set."""
        return self.data(f"siemens/{name}.train.txt"), self.data(f"siemens/{name}.test.txt")

    def simulate(self, program: str, runs: int, length: int, seed: int) -> Path:
        """A file of simulated GUI runs."""
        path = self.scratch / f"simulated-{program.replace(':', '_')}-{runs}-{length}-{seed}.txt"
        if not path.exists():
            script = self.shared / "simulate.py"
            self.time(self.python, script, program, runs, length, seed, output=path)
        return path

    def compile(self, source: Path, *flags: Argument) -> Path:
        """Builds a C program, such as a peer's driver."""
        program = self.scratch / source.stem
        self.time("cc", "-O2", source, "-o", program, *flags)
        return program

    def time(self, *command: Argument, repeats: int = 1, output: Path | None = None) -> Timing:
        """The quickest of `repeats` runs. Standard output goes to `output` if that is given."""
        timings = [self._time_once(command, output) for _ in range(repeats)]
        return min(timings, key=lambda timing: timing.seconds)

    def run(self, *arguments: Argument, repeats: int = 1, output: Path | None = None) -> Timing:
        """Times the whyseq command."""
        return self.time(self.whyseq, *arguments, repeats=repeats, output=output)

    def verdicts(self, runs: Path) -> list[str]:
        """The recorded verdicts of a file in any format."""
        lines = self.run("convert", runs, "--to", "jsonl").stdout.splitlines()
        return [json.loads(line).get("verdict", "unknown") for line in lines]

    def predictions(self, model: Path, runs: Path) -> list[str]:
        lines = self.run("predict", model, runs, "--no-reasons").stdout.splitlines()
        return [line.split("\t")[1] for line in lines]

    def error_percent(self, model: Path, runs: Path) -> float:
        pairs = list(zip(self.verdicts(runs), self.predictions(model, runs), strict=True))
        return 100 * sum(recorded != predicted for recorded, predicted in pairs) / len(pairs)

    def f1(self, model: Path, runs: Path) -> float:
        """F1 of the runs that do not pass."""
        bad = [verdict in ("fail", "blocked") for verdict in self.verdicts(runs)]
        flagged = [verdict in ("fail", "blocked") for verdict in self.predictions(model, runs)]
        caught = sum(one and other for one, other in zip(bad, flagged, strict=True))
        return 2 * caught / (sum(bad) + sum(flagged))

    def _time_once(self, command: tuple[Argument, ...], output: Path | None) -> Timing:
        stdout, stderr, usage = (self.scratch / name for name in (".stdout", ".stderr", ".usage"))
        # GNU time, because a child of this process would inherit its peak memory.
        timed = ["/usr/bin/time", "-f", "%U %S %M", "-o", str(usage), *map(str, command)]
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
        with open(output or stdout, "wb") as out, open(stderr, "wb") as err:
            start = time.perf_counter()
            status = subprocess.call(
                timed, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=environment
            )
            seconds = time.perf_counter() - start
        messages = stderr.read_text(errors="replace")
        if status != 0:
            raise RuntimeError(f"{' '.join(map(str, command))} exited {status}: {messages}")
        user, system, kilobytes = map(float, usage.read_text().split())
        text = "" if output else stdout.read_text(errors="replace")
        return Timing(seconds, user + system, kilobytes / 1024, text, messages)
