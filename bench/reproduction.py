"""What the two reproductions share: their options, `whyseq eval`, and Markdown tables."""

import argparse
import json
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Argument


@dataclass(frozen=True)
class Result:
    """One learner on one setup. Accuracies are percentages."""

    accuracy: float
    baseline: float
    seconds: float


Results = dict[tuple[str, str, str], Result]  # By learner, training set and test set.


def make_parser(description: str | None, repeats: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--whyseq", type=Path, default=ROOT / "build" / "whyseq")
    parser.add_argument("--repeats", type=int, default=repeats, help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=0, help="default: one a core")
    return parser


def run_whyseq(options: argparse.Namespace, *arguments: Argument) -> str:
    command = [str(part) for part in (options.whyseq, *arguments, "--threads", options.threads)]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode != 0:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}: {process.stderr}")
    return process.stdout


def evaluate(options: argparse.Namespace, learners: Iterable[str], *arguments: Argument) -> Results:
    report = run_whyseq(options, "eval", *arguments, "--learner", ",".join(learners), "--to=json")
    return {
        (row["learner"], Path(row["train"]).name, Path(row["test"]).name): Result(
            100 * row["accuracy"],
            100 * row["baseline"],
            row["learn_seconds"] + row["predict_seconds"],
        )
        for row in json.loads(report)["results"]
    }


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"**{title}**\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)
