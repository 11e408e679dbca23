"""Runs whyseq beside its peers and prints the figures as Markdown tables."""

import argparse
import importlib
import sys
import tempfile
import time
import traceback
from pathlib import Path

from harness import ROOT, Bench, Row

SUITES = sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
HEADINGS = ["Job", "whyseq", "Peer or baseline", "Ratio", "Target"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument("--whyseq", type=Path, default=ROOT / "build" / "whyseq")
    parser.add_argument(
        "--shared", type=Path, default=ROOT.parent / "shared", help="the folder of data and peers"
    )
    parser.add_argument(
        "--peer", action="append", default=[], metavar="NAME=PATH", help="a peer built by hand"
    )
    parser.add_argument("--quick", action="store_true", help="fewer repeats and samples")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"there is no suite {unknown[0]}; there are: {', '.join(SUITES)}")
    return arguments


def cells_of(row: Row) -> list[str]:
    ratio = "" if row.ratio is None else f"{row.ratio:.{1 if row.ratio < 100 else 0}f}x"
    target = row.target + (" (**short**)" if row.met is False else "")
    return [row.job, row.whyseq, row.peer, ratio, target]


def format_table(rows: list[list[str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in zip(HEADINGS, *rows, strict=True) if any(column[1:])]
    lines = [f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)]
    return "\n".join([*lines[:1], "|---" * len(columns) + "|", *lines[1:]])


def run_suite(name: str, arguments: argparse.Namespace) -> None:
    suite = importlib.import_module(f"suites.{name}")
    peers = {key: Path(path) for key, path in (peer.split("=", 1) for peer in arguments.peer)}
    print(f"\n### {(suite.__doc__ or name).splitlines()[0].rstrip('.')}\n")
    with tempfile.TemporaryDirectory() as scratch:
        whyseq, shared = arguments.whyseq.resolve(), arguments.shared.resolve()
        rows = suite.run(Bench(whyseq, shared, Path(scratch), peers, arguments.quick))
        print(format_table([cells_of(row) for row in rows]), flush=True)


def main() -> int:
    arguments = parse_arguments()
    failures = 0
    for name in arguments.suites or SUITES:
        start = time.monotonic()
        try:
            run_suite(name, arguments)
        except (RuntimeError, OSError):
            traceback.print_exc()
            failures += 1
        print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
