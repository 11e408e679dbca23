"""What `whyseq convert` does, with Python's csv and json modules: python_readers.py JOB FILE.

It checks nothing and quotes no name, which only makes it quicker.
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter
from typing import TextIO


def read_csv(file: TextIO) -> Iterator[str]:
    rows = csv.reader(file)
    next(rows)
    return (f"{name} {verdict}: {' '.join(events.split())}\n" for name, verdict, events in rows)


def read_event_log(file: TextIO) -> Iterator[str]:
    rows = csv.reader(file)
    next(rows)
    cases = defaultdict(list)
    for case, event, time in rows:
        cases[case].append((datetime.fromisoformat(time), event))
    for case, steps in cases.items():
        steps.sort(key=itemgetter(0))
        yield f"{case} unknown: {' '.join(map(itemgetter(1), steps))}\n"


def read_json_lines(file: TextIO) -> Iterator[str]:
    runs = map(json.loads, file)
    return (f"{run['id']} {run['verdict']}: {' '.join(run['events'])}\n" for run in runs)


def read_trace(file: TextIO) -> Iterator[str]:
    beginnings = [event for event in json.load(file)["traceEvents"] if event["ph"] == "B"]
    beginnings.sort(key=itemgetter("ts"))
    yield f"trace unknown: {' '.join(map(itemgetter('name'), beginnings))}\n"


def read_playwright(file: TextIO) -> Iterator[str]:
    for spec in json.load(file)["suites"][0]["specs"]:
        result = spec["tests"][0]["results"][-1]
        verdict = "pass" if result["status"] == "passed" else "fail"
        yield f"{spec['title']} {verdict}: {' '.join(map(itemgetter('title'), result['steps']))}\n"


def read_altwalker(file: TextIO) -> Iterator[str]:
    names = (step["name"] for step in json.load(file))
    yield f"altwalker unknown: {' '.join(name for name in names if name[0] == 'e')}\n"


def read_graphwalker(file: TextIO) -> Iterator[str]:
    names = (json.loads(line)["currentElementName"] for line in file)
    yield f"graphwalker unknown: {' '.join(name for name in names if name[0] == 'e')}\n"


def write_csv(file: TextIO) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "verdict", "events"])
    writer.writerows(
        (words[0], words[1][:-1], " ".join(words[2:])) for words in map(str.split, file)
    )


def write_json_lines(file: TextIO) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for words in map(str.split, file):
        print(encode({"id": words[0], "verdict": words[1][:-1], "events": words[2:]}))


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8", newline="") as source:
        sys.stdout.writelines(globals()[sys.argv[1]](source) or ())
