"""Exploring TodoMVC in Chromium, beside random runs, and running a generated suite there."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Bench, Row
from suites.suites import compare_errors, execute, executed_pairs, learn, read_lines, run_pair_suite

EXAMPLE = ROOT / "examples" / "browser"
RUNNER = ["node", str(EXAMPLE / "runner.js")]


def execute_random(bench: Bench, part: str, count: int) -> Path:
    """Executes again the random tests of examples/gui, of which about half run to their end."""
    lines = (ROOT / "examples" / "gui" / f"todomvc.{part}.txt").read_text().splitlines()[:count]
    tests = bench.scratch / f"random-{part}.jsonl"
    tests.write_text("".join(json.dumps({"events": line.split()[:-2]}) + "\n" for line in lines))
    return execute(bench, RUNNER, tests)


def run(bench: Bench) -> Iterator[Row]:
    bench.time("npm", "ci", "--prefix", EXAMPLE, "--no-audit", "--no-fund")
    budgets = (500,) if bench.quick else (500, 2000)
    fresh = execute_random(bench, "test", 1000)
    random_lines = execute_random(bench, "train", budgets[-1]).read_text().splitlines(True)
    events = (EXAMPLE / "events.txt").read_text()
    explored, random = bench.scratch / "explored.txt", bench.scratch / "random.jsonl"
    for budget in budgets:
        command = shlex.join(RUNNER)
        bench.run(
            "explore", "--run", command, "--events", events, "--budget", budget, "-o", explored
        )
        random.write_text("".join(random_lines[:budget]))
        model = learn(bench, explored)
        yield compare_errors(
            f"Explore TodoMVC in Chromium, {budget} runs of up to 20 steps",
            bench.error_percent(model, fresh),
            bench.error_percent(learn(bench, random), fresh),
        )
    results = run_pair_suite(bench, model, RUNNER, 10)
    ran, random_ran = (
        sum(result["verdict"] == "pass" for result in tests) / len(tests)
        for tests in (results, read_lines(fresh))
    )
    pairs, all_pairs = len(executed_pairs(results)), len(events.split()) ** 2
    yield Row(
        f"Pair suite in Chromium, after exploring {budgets[-1]} runs",
        f"{ran:.1%} of {len(results)} tests run, covering {pairs} of {all_pairs} pairs",
        f"random tests {random_ran:.1%}",
        target="95%",
        met=ran >= 0.95,
    )
