"""Rebuilds the GUI paper's programs and suites, and prints the results of its Figures 3 to 10."""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from reproduction import Result, Results, evaluate, make_parser, print_table, run_whyseq

# Each program's events, from 1, and what a test ends with when its last step is blocked.
PROGRAMS = {
    "disb": (3, "1"),
    "reqs": (3, "^[^2]*3"),
    "2cons": (3, "12"),
    "2excl": (3, "1.*2"),
    "3cons": (4, "123"),
    "3excl": (5, "12.*3"),
    "cmpd": (5, "12|234|^[^3]*5"),
}
SUITES = ["t2k5", "t2k10", "t2k15", "t2k20", "t3k5", "t3k10"]
ARRAYS_IN_SUITE = 5
SHARES = ["10%", "20%", "30%", "40%", "50%"]
PAPERS_SVM = "svm:scale=standard:c=1:gamma=0.5"


@dataclass(frozen=True)
class Method:
    name: str
    learner: str
    figures: tuple[str, str]  # For questions 1 and 2.
    transfer_share: int = 30


METHODS = [
    Method("Basic", f"{PAPERS_SVM}:features=basic", ("Figure 3", "Figure 7")),
    Method("Pairwise", f"{PAPERS_SVM}:features=pairwise", ("Figure 4", "Figure 8")),
    Method("Full Pairwise", f"{PAPERS_SVM}:features=full-pairwise", ("Figure 5", "Figure 9")),
    Method("regex", "regex:prefixes=false:widen=false:prune=false", ("Figure 6", "Figure 10"), 10),
    Method("regex with its defaults", "regex", ("Not in the paper", "Not in the paper"), 10),
    Method("auto", "auto", ("Not in the paper", "Not in the paper")),
]

DIFFERENCES = """\
- The paper's programs and suites are not public. These are a reconstruction from its text, and our
  copy has no values for its figures, so only its summaries can be compared: mostly 75% or more for
  the SVMs, close to 80% for the grammars from 10% of a suite, and above 70% across lengths.
- The paper gives no baseline. Most long tests are blocked, so always answering the commonest
  verdict already reaches those figures on the long suites; its SVM adds little to that.
- The paper could run its grammar induction only on 10% of t2k5 and t2k10. `regex` runs here on
  everything, with the paper's two rewrites and its objective, and with no pruning. Its defaults,
  and `auto`, do better partly because they also learn from each step before a blocked one.
- Where no training test passes, whyseq's SVM learns from the steps before the blocked ones. The
  paper's would call every test blocked.
"""


@dataclass
class Tally:
    """Results over all programs and repeats."""

    cells: dict[tuple[str, str, str], list[Result]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, results: Results, suite: str | None = None) -> None:
        for (learner, train, test), result in results.items():
            self.cells[learner, train, suite or test].append(result)

    def print(self, title: str, learner: str, trains: list[str]) -> None:
        def row(name: str, columns: list[list[float]]) -> list[str]:
            means = [mean(column) for column in columns]
            return [name, *(f"{value:.1f}" for value in [*means, mean(means)])]

        rows = [
            row(train, [[one.accuracy for one in self.cells[learner, train, s]] for s in SUITES])
            for train in trains
        ]
        baselines = [
            [one.baseline for train in trains for one in self.cells[learner, train, suite]]
            for suite in SUITES
        ]
        print_table(title, ["Trained on", *SUITES, "Mean"], [*rows, row("Majority", baselines)])


def execute(program: str, events: list[str]) -> str:
    """The test as a line of the paper's files."""
    test = "".join(events)
    for index in range(len(test)):
        if re.search(f"({PROGRAMS[program][1]})$", test[: index + 1]):
            return f"{' '.join(events)} F {index}\n"
    return f"{' '.join(events)} T {len(events)}\n"


def build_suite(options: argparse.Namespace, program: str, path: Path, repeat: int) -> None:
    strength, length = path.name[1:].split("k")
    events = ",".join(str(event + 1) for event in range(PROGRAMS[program][0]))
    request = ["generate", f"--events={events}", f"--cover=array:{strength}", f"--length={length}"]
    arrays = [
        run_whyseq(options, *request, f"--seed={repeat * ARRAYS_IN_SUITE + array}")
        for array in range(ARRAYS_IN_SUITE)
    ]
    tests = [line.split() for line in "".join(arrays).splitlines()]
    path.write_text("".join(execute(program, test) for test in tests))


def measure(options: argparse.Namespace, paths: list[Path], curves: Tally, transfer: Tally) -> None:
    learners = [method.learner for method in METHODS]
    shares = ",".join(SHARES).replace("%", "")
    for path in paths:
        curves.add(evaluate(options, learners, path, "--no-shuffle", "--shares", shares), path.name)
    for method in METHODS:
        plan = ["--no-shuffle", "--transfer=files", f"--shares={method.transfer_share}"]
        transfer.add(evaluate(options, [method.learner], *paths, *plan))


def main() -> None:
    options = make_parser(__doc__, repeats=10).parse_args()
    curves, transfer, sizes = Tally(), Tally(), []
    with TemporaryDirectory() as scratch:
        for repeat in range(options.repeats):
            for program in PROGRAMS:
                suites = [name for name in SUITES if program != "3excl" or name.startswith("t3")]
                paths = [Path(scratch, name) for name in suites]
                for path in paths:
                    build_suite(options, program, path, repeat)
                    sizes.append(path.read_text().count("\n"))
                measure(options, paths, curves, transfer)
    print(
        f"Percent right on the tests not trained on, mean of the programs and {options.repeats} "
        f"repeats.\nSuites hold {min(sizes)} to {max(sizes)} tests (the paper: 55 to 1,303).\n"
    )
    for method in METHODS:
        title = f"{method.figures[0]}: {method.name}, by the share of the suite that trains"
        curves.print(title, method.learner, SHARES)
    for method in METHODS:
        title = f"{method.figures[1]}: {method.name}, from {method.transfer_share}% of each suite"
        transfer.print(title, method.learner, SUITES)
    print(DIFFERENCES)


if __name__ == "__main__":
    main()
