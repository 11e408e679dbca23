"""L* through a runner, on machines learned from real TLS, MQTT and TCP implementations."""

import json
import re
import shlex
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from harness import ROOT, Bench, Row
from peers.mealy_runner import Machine, State

Word = tuple[str, ...]
BUDGET = 1_000_000


def access_words(machine: Machine) -> dict[State, Word]:
    words: dict[State, Word] = {machine.start: ()}
    queue = [machine.start]
    for state in queue:
        for event in machine.events:
            successor = machine.walk(state, [event])
            if successor not in words:
                words[successor] = (*words[state], event)
                queue.append(successor)
    return words


def characterise(machine: Machine, states: list[State]) -> tuple[list[Word], int]:
    """Suffixes that tell all different states apart, and how many of those there are."""

    def classes(suffixes: list[Word]) -> int:
        return len({tuple(machine.walk(state, word)[1] for word in suffixes) for state in states})

    suffixes: list[Word] = [()]
    count = classes(suffixes)
    for suffix in suffixes:
        for event in machine.events:
            if (more := classes([*suffixes, (event, *suffix)])) > count:
                suffixes.append((event, *suffix))
                count = more
    return suffixes, count


def count_misjudged(bench: Bench, machine: Machine, model: Path, words: list[Word]) -> int:
    tests = bench.scratch / "conformance.jsonl"
    tests.write_text("".join(json.dumps({"events": word}) + "\n" for word in words))
    return sum(
        (verdict == "pass") != machine.walk(machine.start, word)[1]
        for word, verdict in zip(words, bench.predictions(model, tests), strict=True)
    )


def recover(bench: Bench, path: Path) -> Row:
    runs, model = bench.scratch / f"{path.stem}.txt", bench.scratch / "automaton.json"
    runner = shlex.join([sys.executable, str(ROOT / "bench/peers/mealy_runner.py"), str(path)])
    options = ("--learner", "lstar", "--budget", BUDGET, "-o", runs, "--save-model", model)
    report = bench.run("explore", "--run", runner, "--graph", path, *options).stderr
    states, queries = map(int, re.findall(r"learned (\d+) states from (\d+) queries", report)[0])
    # Chow's W method: with no more states than the target, passing it proves equivalence.
    machine = Machine(path)
    access = access_words(machine)
    suffixes, minimal = characterise(machine, list(access))
    steps: list[Word] = [(), *((event,) for event in machine.events)]
    words = [way + step + suffix for way, step, suffix in product(access.values(), steps, suffixes)]
    wrong = count_misjudged(bench, machine, model, words)
    exact = states == minimal and not wrong
    outcome = "exact" if exact else f"misses {wrong} of {len(words)} conformance tests"
    return Row(
        f"L* through a runner: {path.parent.name} {path.stem}",
        f"{states} of {minimal} states, {outcome}; {queries:,} queries",
        target="exact",
        met=exact,
    )


def run(bench: Bench) -> Iterator[Row]:
    for path in sorted((bench.shared / "data/public/dot-models").glob("*/*.dot")):
        if not bench.quick or path.stat().st_size < 8000:
            yield recover(bench, path)
