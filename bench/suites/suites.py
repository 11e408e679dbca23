"""Generated suites and exploration, on simulated GUIs and real graphs.

Every coverage figure is counted here from the tests themselves, not taken from whyseq's report.
"""

import json
import runpy
import shlex
import sys
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from harness import ROOT, Bench, Row

Pair = tuple[str, str]
LENGTH = 12


def simulated_runner(bench: Bench, program: str) -> list[str]:
    script = ROOT / "bench" / "peers" / "simulated_runner.py"
    return [sys.executable, str(script), str(bench.shared / "simulate.py"), program]


def execute(bench: Bench, runner: list[str], tests: Path) -> Path:
    """Pipes JSON Lines through a runner, which answers with the events and their verdict."""
    results = tests.with_suffix(".results.jsonl")
    bench.time("sh", "-c", f"{shlex.join(runner)} < {shlex.quote(str(tests))}", output=results)
    return results


def read_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def executed_pairs(results: Iterable[Any]) -> set[Pair]:
    return {
        pair
        for result in results
        for pair in pairwise(result["events"][: result["step"] - 1 if "step" in result else None])
    }


def learn(bench: Bench, runs: Path) -> Path:
    model = runs.with_suffix(".model.json")
    bench.run("learn", runs, "-o", model, "--no-validate")
    return model


def run_pair_suite(bench: Bench, model: Path, runner: list[str], length: int) -> list[Any]:
    suite = bench.scratch / "suite.jsonl"
    cover = ("--cover", "adjacent:2", "--length", length)
    bench.run("generate", "--model", model, *cover, "--to", "jsonl", "-o", suite)
    return read_lines(execute(bench, runner, suite))


def possible_pairs(bench: Bench, program: str) -> set[Pair]:
    """By a breadth-first search of the real program's states."""
    application = runpy.run_path(str(bench.shared / "simulate.py"))["App"](
        *map(int, program.split(":"))
    )
    events = range(application.events)
    operations = {"set": (0, 1), "clear": (0, 0), "toggle": (-1, 1), "up": (1, 1), "down": (1, -1)}

    def successors(state: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
        for event in events:
            if all(state[variable] for variable in application.guards[event]):
                values = list(state)
                for variable, operation in application.effects[event]:
                    factor, offset = operations[operation]
                    value = factor * values[variable] + offset
                    values[variable] = min(max(value, 0), application.top[variable])
                yield event, tuple(values)

    pairs: set[Pair] = set()
    layer = seen = {tuple(application.start)}
    for _ in range(LENGTH - 1):
        steps = {step for state in layer for step in successors(state)}
        pairs |= {(str(one), str(two)) for one, state in steps for two, _ in successors(state)}
        layer = {state for _, state in steps} - seen
        seen = seen | layer
    return pairs


def pair_suite(bench: Bench, program: str) -> Row:
    model = learn(bench, bench.simulate(program, 3000, 10, 1))
    results = run_pair_suite(bench, model, simulated_runner(bench, program), LENGTH)
    possible = possible_pairs(bench, program)
    ran = sum(result["verdict"] == "pass" for result in results) / len(results)
    covered = len(executed_pairs(results)) / len(possible)
    most_tests = 1.5 * len(possible) / (LENGTH - 1)
    return Row(
        f"Pair suite for simulated GUI {program}, learned from 3,000 runs",
        f"{ran:.1%} of {len(results)} tests run, covering {covered:.1%} of {len(possible)} pairs",
        target=f"98%, 98%, at most {most_tests:.0f} tests",
        met=min(ran, covered) >= 0.98 and len(results) <= most_tests,
    )


def compare_errors(job: str, explored: float, random: float) -> Row:
    return Row(
        job,
        f"{explored:.2f}% misjudged",
        f"random runs of 10 steps {random:.2f}%",
        random / explored if explored else None,
        "2x",
        2 * explored <= random,
    )


def exploration(bench: Bench, program: str) -> Iterator[Row]:
    runs = bench.scratch / f"explored-{program.replace(':', '_')}.txt"
    events = ",".join(map(str, range(int(program.split(":")[0]))))
    command = shlex.join(simulated_runner(bench, program))
    fresh = bench.simulate(program, 10000, 10, 2)
    for budget in (500,) if bench.quick else (500, 2000):
        bench.run("explore", "--run", command, "--events", events, "--budget", budget, "-o", runs)
        yield compare_errors(
            f"Explore simulated GUI {program}, {budget} runs of up to 20 steps",
            bench.error_percent(learn(bench, runs), fresh),
            bench.error_percent(learn(bench, bench.simulate(program, budget, 10, 1)), fresh),
        )


def graphwalker_coverage(graph: Path, tests: list[Any]) -> tuple[int, int]:
    (model,) = json.loads(graph.read_text())["models"]
    edges = {edge["id"]: edge for edge in model["edges"]}
    covered = set()
    for steps in tests:
        path = [edges[step["id"]] for step in steps if step["id"] in edges]
        if path[0]["id"] != model["startElementId"] or any(
            one["targetVertexId"] != two["sourceVertexId"] for one, two in pairwise(path)
        ):
            raise RuntimeError(f"a test leaves {graph.name}")
        covered |= {edge["id"] for edge in path}
    return len(covered), len(edges)


def efg_coverage(graph: Path, tests: list[Any]) -> tuple[int, int]:
    root = ElementTree.parse(graph).getroot()
    initial = {event.findtext("EventId"): event.findtext("Initial") for event in root.iter("Event")}
    edges = {
        (source, target)
        for source, row in zip(initial, root.iter("Row"), strict=True)
        for target, cell in zip(initial, row, strict=True)
        if cell.text != "0"
    }
    covered = executed_pairs(tests)
    if covered - edges or any(initial[test["events"][0]] != "true" for test in tests):
        raise RuntimeError(f"a test leaves {graph.name}")
    return len(covered), len(edges)


def edge_coverage(bench: Bench) -> Iterator[Row]:
    for name, form, count in (
        ("graphwalker/project/json/SuperLarge.json", "altwalker", graphwalker_coverage),
        ("guitar-efg/terpspreadsheet.EFG", "jsonl", efg_coverage),
    ):
        graph, suite = bench.data(f"public/{name}"), bench.scratch / "edges.jsonl"
        timing = bench.run("generate", "--graph", graph, "--to", form, repeats=3, output=suite)
        tests = read_lines(suite)
        covered, edges = count(graph, tests)
        yield Row(
            f"Edge coverage of {graph.name}",
            f"{timing.seconds:.2f} s; {covered} of {edges} edges in {len(tests)} tests",
            target="about 1 s",
            met=timing.seconds <= 1 and covered == edges,
        )


def run(bench: Bench) -> Iterator[Row]:
    for seed in range(1, 3 if bench.quick else 6):
        yield pair_suite(bench, f"30:{seed}")
    yield from edge_coverage(bench)
    for program in ("30:6", "100:5") if bench.quick else ("30:6", "100:5", "100:6"):
        yield from exploration(bench, program)
