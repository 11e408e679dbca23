"""Learns the automaton in a file with AALpy, given shortest counterexamples.

Usage: aalpy_learn.py AALPY_FOLDER FILE kv|rs. The file and the output are as for exact_teacher.c.
"""

import importlib
import sys
import time
from pathlib import Path


def main() -> None:
    folder, path, algorithm = sys.argv[1:]
    sys.path.insert(0, folder)
    aalpy = importlib.import_module("aalpy")
    header, *rows = [list(map(int, line.split())) for line in Path(path).read_text().splitlines()]
    target = aalpy.Dfa.from_state_setup(
        {state: (bool(row[0]), dict(enumerate(row[1:]))) for state, row in enumerate(rows)}
    )
    events = list(range(header[1]))
    system = aalpy.AutomatonSUL(target)
    teacher = aalpy.PerfectKnowledgeEqOracle(events, system, target)
    learn = aalpy.run_KV if algorithm == "kv" else aalpy.run_Lstar
    start = time.process_time()
    learned, report = learn(
        events, system, teacher, "dfa", cex_processing="rs", return_data=True, print_level=0
    )
    print(learned.size, report["queries_learning"], time.process_time() - start)


if __name__ == "__main__":
    main()
