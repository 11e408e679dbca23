"""A whyseq runner for a Mealy machine in DOT. usage: mealy_runner.py MACHINE.dot

A run passes unless its last output is the machine's commonest.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

EDGE = re.compile(r'(\w+) -> (\w+)\s*\[label=(?:"([^/"]+)/(.*)"|<(.*)<br />(.*)>)\]')
State = tuple[str, bool]  # The node, and whether a run that ends there passes.


class Machine:
    def __init__(self, path: Path) -> None:
        text = path.read_text()
        self.start: State = (re.findall(r"__start0 -> (\w+)", text)[0], True)
        edges = {
            (source, event.strip()): (target, (output or html_output).strip())
            for source, target, events, output, html_events, html_output in EDGE.findall(text)
            for event in (events or html_events).split(" | ")
            if source != "__start0"
        }
        commonest = Counter(output for _, output in edges.values()).most_common(1)[0][0]
        self.moves = {key: (target, output != commonest) for key, (target, output) in edges.items()}
        self.events = sorted({event for _, event in edges})

    def walk(self, state: State, events: Iterable[str]) -> State:
        for event in events:
            state = self.moves[state[0], event]
        return state


def main() -> None:
    machine = Machine(Path(sys.argv[1]))
    for line in sys.stdin:
        _, passes = machine.walk(machine.start, json.loads(line)["events"])
        print('{"verdict":"pass"}' if passes else '{"verdict":"fail"}', flush=True)


if __name__ == "__main__":
    main()
