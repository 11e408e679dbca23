"""Times the batched prediction of the shared gru.py's network, with its input already in memory.

usage: gru_predict.py SHARED RUNS    Prints CPU seconds, at the best of several batch sizes.
"""

import importlib
import sys
import time


def main() -> None:
    shared, path = sys.argv[1:]
    sys.path.insert(0, f"{shared}/peers")
    peer = importlib.import_module("gru")
    peer.torch.set_num_threads(1)
    ids: dict[str, int] = {}
    cases, stops = peer.read(path, ids)
    # Its time does not depend on its weights, so it needs no training.
    model = peer.StepModel(len(ids) + 1)

    def seconds(size: int) -> float:
        start = time.process_time()
        for batch in zip(cases.split(size), stops.split(size), strict=True):
            peer.error(model, *batch)
        return time.process_time() - start

    print(min(seconds(size) for size in (256, 1024, 4096)))


if __name__ == "__main__":
    main()
