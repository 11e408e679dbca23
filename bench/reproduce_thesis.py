"""Prints the thesis's Tables 6.1 to 6.12 as whyseq measures them, beside the thesis's figures."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT, Bench
from reproduction import Results, evaluate, make_parser, print_table

SIZES = ["200", "400", "600", "800", "1000"]
PLAIN_LSTAR = "lstar:repair=false:queries=10000"
CLASSIFIERS = {
    "net": "neural network",
    "svm:tune=false": "SVM",
    "svm": "SVM with the grid search",
    f"{PLAIN_LSTAR}:teacher=net": "L* taught by the network",
    f"{PLAIN_LSTAR}:teacher=svm": "L* taught by the SVM",
}
COMBINERS = {f"ensemble:combine={name}": name for name in ("max", "sum", "weighted", "product")}
SETTINGS = [
    "features=x0,x1,x2,x3,x4",
    "svm.scale=range",
    "net.scale=range",
    "net.layers=3,3,3",
    "net.networks=1",
    "ensemble.scores=false",
    f"ensemble.members={','.join(CLASSIFIERS)}",
]


@dataclass(frozen=True)
class Subject:
    """A program, and the thesis's figures for it: a line a learner, a number a size."""

    name: str
    traces: list[str]
    first_table: int
    combiner_table: int
    accuracies: list[str]
    seconds: list[str]  # Of the classifiers. 1800 is its time limit.
    differences: str


TCAS = Subject(
    "tcas",
    ["tcas-v10", "tcas-v28", "tcas-v28-branches"],
    1,
    11,
    [
        "98.8 98.8 99.2 99.4 100",
        "94 94 100 100 100",
        "100 100 100 100 100",
        "94 100 100 100 92",
        "100 100 100 100 100",
        *["100 100 100 100 100"] * 3,
        "? 91 28.5 28.5 28.5",
    ],
    [
        "0.168 0.262 0.31 0.389 0.413",
        "0.109 0.156 0.284 0.293 0.301",
        "6.1 6.3 17.8 26.4 35.2",
        "1800 63.8 18.9 1240 1800",
        "114 77.2 1393 111 261",
    ],
    """\
- The thesis's 100% on tcas is not reproduced. With an event for each function entry, passing and
  failing tests give the same few traces, so no classifier can beat the majority baseline. Branch
  events hardly change that. The thesis placed its own events, and does not list them.
- Its product falls to 28.5%. Ours stays near the baseline, because our members nearly always all
  vote to pass.
""",
)
SCHEDULE = Subject(
    "schedule",
    ["schedule-v3", "schedule-v3-assert"],
    6,
    12,
    [
        "88.6 89.6 90.95 91.05 90.4",
        "89.6 88.5 89.5 89 90",
        "90.5 92 94 94 91.5",
        "82 88.8 23 80.5 61.5",
        "41 89 33.5 88.5 43.5",
        "90.5 92 94 94 91.5",
        "90 89 91 93.5 92",
        "91.5 92 94 94 92",
        "? 88.5 63 77.5 56",
    ],
    ["1.1 2.5 3.9 4.8 5.7", "0.21 0.44 0.77 1.1 1.5", "17 49 99 165 249", *["1800 " * 5] * 2],
    """\
- schedule-v3-assert is the set to compare with: as in the thesis, a broken assertion also fails a
  run. On schedule-v3 only the output does; few runs fail, and an accuracy near the thesis's is
  merely the majority baseline.
- There the network and the SVMs land within several points of the thesis, mostly below it. Its
  events, scaling and window are not stated, and 200 test runs leave two points of noise a repeat.
- The thesis's L* ran out of its 30 minutes every time and kept its last hypothesis. Ours
  stops at 10,000 queries and keeps the hypothesis that validates best, but is as unreliable: the
  teacher guesses on short runs unlike any that it saw. whyseq's default also repairs a hypothesis
  against the recorded runs, which the thesis does not do.
- The thesis's weights come from accuracies that may be those on its test runs: its maximum equals
  its best classifier at every size. Ours come from validation, so `max` can pick a worse member.
- The product is the parity of the bad votes, and flips whenever one of five members dissents.
- Times are for learning and predicting, and the thesis's are from a computer of 2011.
""",
)


def measure(options: argparse.Namespace, bench: Bench, traces: str) -> Results:
    return evaluate(
        options,
        [*CLASSIFIERS, *COMBINERS, "lstar"],
        *bench.siemens(traces),
        *(f"--set={setting}" for setting in SETTINGS),
        f"--counts={','.join(SIZES)}",
        "--test-count=200",
        f"--repeats={options.repeats}",
    )


def print_classifier(subject: Subject, measured: list[Results], index: int, learner: str) -> None:
    rows = []
    theirs = zip(subject.accuracies[index].split(), subject.seconds[index].split(), strict=True)
    for size, (accuracy, seconds) in zip(SIZES, theirs, strict=True):
        ours = [results[learner, size, "held out"] for results in measured]
        rows.append(
            [size, f"{accuracy}, " + ("timed out" if seconds == "1800" else f"{seconds} s")]
            + [f"{one.accuracy:.1f} ({one.baseline:.1f}), {one.seconds:.3f} s" for one in ours]
        )
    name = CLASSIFIERS.get(learner, "again, with the defaults of `lstar`")
    title = f"Table 6.{subject.first_table + index}: {subject.name}, {name}"
    print_table(title, ["Runs", "Thesis", *subject.traces], rows)


def print_combiners(subject: Subject, measured: list[Results]) -> None:
    rows = []
    for index, size in enumerate(SIZES):
        theirs = [line.split()[index] for line in subject.accuracies[len(CLASSIFIERS) :]]
        row = [size, " / ".join(theirs)]
        for results in measured:
            ours = [results[learner, size, "held out"] for learner in COMBINERS]
            accuracies = " / ".join(f"{one.accuracy:.1f}" for one in ours)
            row.append(f"{accuracies} ({ours[0].baseline:.1f})")
        rows.append(row)
    title = f"Table 6.{subject.combiner_table}: {subject.name}, {' / '.join(COMBINERS.values())}"
    print_table(title, ["Runs", "Thesis", *subject.traces], rows)


def main() -> None:
    parser = make_parser(__doc__, repeats=10)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="holds data/")
    options = parser.parse_args()
    if not (options.shared / "data" / "siemens").is_dir():
        parser.error(f"no Siemens traces in {options.shared}/data/siemens; give --shared")
    print(
        f"Percent right on 200 test runs, mean of {options.repeats} repeats, with the majority\n"
        "baseline in brackets. A ? is missing from our copy of the thesis.\n"
    )
    for subject in (TCAS, SCHEDULE):
        with TemporaryDirectory() as scratch:
            bench = Bench(options.whyseq, options.shared, Path(scratch), {}, quick=False)
            measured = [measure(options, bench, traces) for traces in subject.traces]
        for index, learner in enumerate(CLASSIFIERS):
            print_classifier(subject, measured, index, learner)
        print_classifier(subject, measured, len(CLASSIFIERS) - 1, "lstar")
        print_combiners(subject, measured)
        print(subject.differences)


if __name__ == "__main__":
    main()
