"""Random problems made as the Abbadingo One contest made its own."""

import math
import random
from pathlib import Path

TEST_STRINGS = 1800


def depth_of(edges: list[tuple[int, int]]) -> int:
    seen, frontier, depth = {0}, {0}, -1
    while frontier:
        frontier = {target for state in frontier for target in edges[state]} - seen
        seen |= frontier
        depth += 1
    return depth


def write_problem(states: int, strings: int, seed: int, train: Path, test: Path) -> None:
    """About `states` of the target's states are reachable. No test string is a training string."""
    generator = random.Random(f"{states} {strings} {seed}")
    drawn, depth = states * 5 // 4, 2 * int(math.log2(states)) - 2
    edges = [(0, 0)]
    while depth_of(edges) != depth:
        edges = [(generator.randrange(drawn), generator.randrange(drawn)) for _ in range(drawn)]
    labels = [generator.randrange(2) for _ in range(drawn)]
    lines = []
    # After its leading 1, each number spells a string of up to depth + 5 events.
    for number in generator.sample(range(1, 2 ** (depth + 6)), strings + TEST_STRINGS):
        events, state = f"{number:b}"[1:], 0
        for event in events:
            state = edges[state][int(event)]
        lines.append(" ".join([str(labels[state]), str(len(events)), *events]) + "\n")
    train.write_text(f"{strings} 2\n" + "".join(lines[:strings]))
    test.write_text(f"{TEST_STRINGS} 2\n" + "".join(lines[strings:]))
