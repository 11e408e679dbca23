"""LightGBM on n-gram counts, as in the shared boosted_trees.py, with its prediction timed.

usage: boosted_trees_timed.py SHARED TRAIN TEST
"""

import importlib
import json
import sys
import time


def main() -> None:
    shared, train, test = sys.argv[1:]
    sys.path.insert(0, f"{shared}/peers")
    peer = importlib.import_module("boosted_trees")
    read, read_times = peer.read, []

    def timed_read(path: str) -> object:
        read_times.append(time.process_time())
        return read(path)

    def report(line: str) -> None:
        seconds = time.process_time() - read_times[-1]
        print(json.dumps({"f1": float(line.split()[0]), "predict_seconds": seconds}))

    # The script reads the test file last and then prints its F1, so these two bracket predicting.
    vars(peer).update(read=timed_read, print=report)
    sys.argv[1:] = [train, test]
    peer.main()


if __name__ == "__main__":
    main()
