"""A whyseq runner for a simulated GUI. usage: simulated_runner.py SIMULATE_PY EVENTS:SEED"""

import json
import runpy
import sys


def main() -> None:
    application = runpy.run_path(sys.argv[1])["App"](*map(int, sys.argv[2].split(":")))
    for line in sys.stdin:
        events = json.loads(line)["events"]
        stop = application.first_blocked([int(event) for event in events])
        answer = {"verdict": "blocked", "step": stop + 1} if stop < len(events) else {}
        print(json.dumps({"events": events, "verdict": "pass", **answer}), flush=True)


if __name__ == "__main__":
    main()
