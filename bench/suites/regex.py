"""Grammar induction on the GUI paper's seven programs, beside the paper's own algorithm."""

from collections.abc import Iterator
from statistics import mean

from harness import Bench, Row

# The real constraints, as `explain` spells them.
CONSTRAINTS = {
    "disb": {"0"},
    "reqs": {"^ [^1]* 2"},
    "2cons": {"0 1"},
    "2excl": {"0 .* 1"},
    "3cons": {"0 1 2"},
    "3excl": {"0 1 .* 2"},
    "cmpd": {"0 1", "1 2 3", "^ [^2]* 4"},
}
AS_IN_PAPER = ("--set", "prefixes=false", "--set", "widen=false", "--set", "prune=false")
LENGTHS = (20, 5)


class Outcome:
    """One setting of the learner on every program, from 650 runs of length 20."""

    def __init__(self, bench: Bench, seeds: range, *settings: str) -> None:
        self.seconds: list[float] = []
        self.accuracies: dict[int, list[float]] = {length: [] for length in LENGTHS}
        self.exact = 0
        model = bench.scratch / "regex.json"
        for program, constraint in CONSTRAINTS.items():
            for seed in seeds:
                train = bench.simulate(program, 650, 20, seed)
                learning = bench.run("learn", train, "--learner", "regex", "-o", model, *settings)
                self.seconds.append(learning.seconds)
                for length, accuracies in self.accuracies.items():
                    test = bench.simulate(program, 1000, length, 1000 + seed)
                    accuracies.append(100 - bench.error_percent(model, test))
                lines = bench.run("explain", model).stdout.splitlines()
                found = {line.split(" it matches ")[1] for line in lines if " it matches " in line}
                self.exact += found == constraint


def run(bench: Bench) -> Iterator[Row]:
    seeds = range(1 if bench.quick else 3)
    own, paper = Outcome(bench, seeds), Outcome(bench, seeds, *AS_IN_PAPER)
    count = len(own.seconds)
    yield Row(
        f"regex: the slowest of {count} trainings on 650 runs of length 20",
        f"{max(own.seconds):.3f} s",
        f"the paper's rewrites alone {max(paper.seconds):.3f} s",
        target="about 1 s",
        met=max(own.seconds) <= 1,
    )
    for length in LENGTHS:
        yield Row(
            f"regex: mean accuracy at length {length}",
            f"{mean(own.accuracies[length]):.1f}%",
            f"the paper's rewrites alone {mean(paper.accuracies[length]):.1f}%",
            target="90%",
            met=mean(own.accuracies[length]) >= 90,
        )
    yield Row(
        "regex: models that are exactly the real constraint",
        f"{own.exact} of {count}",
        f"the paper's rewrites alone {paper.exact} of {count}",
    )
