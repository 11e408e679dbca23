"""What the suites `gui` and `rules` share: the recorded GUIs, and trials on simulated ones."""

from collections.abc import Callable
from pathlib import Path
from statistics import mean

from harness import Bench, Row, Timing

GUIS = ("todomvc", "tinymce", "leaflet")
# The paper's programs with their constraints, as `rules` words them. Events count from 0.
PROGRAMS = {
    "disb": {"0 is never available"},
    "reqs": {"2 needs an earlier 1"},
    "2cons": {"1 is blocked right after 0"},
    "2excl": {"1 is blocked for good after 0"},
    "3cons": {"2 is blocked right after 0 1"},
    "3excl": {"2 is blocked for good after 0 1"},
    "cmpd": {"1 is blocked right after 0", "3 is blocked right after 1 2", "4 needs an earlier 2"},
}

# Learns from a file of runs, and gives the model's file and what that took.
Learn = Callable[[Bench, Path], tuple[Path, Timing]]


def gui_files(bench: Bench, name: str) -> list[Path]:
    return [bench.data(f"gui/{name}.{part}.txt") for part in ("train", "test", "long")]


def simulated_trial(bench: Bench, learn: Learn, gui: str, runs: int) -> tuple[Timing, float]:
    """Learns the GUI "EVENTS:SEED" at length 10. Gives the percent error at length 20."""
    model, timing = learn(bench, bench.simulate(gui, runs, 10, 1))
    return timing, bench.error_percent(model, bench.simulate(gui, 3000, 20, 2))


def simulated_guis_row(bench: Bench, learner: str, learn: Learn, seeds: range) -> Row:
    errors = [simulated_trial(bench, learn, f"100:{seed}", 5000)[1] for seed in seeds]
    return Row(
        f"Error of {learner} at twice the length on {len(errors)} simulated GUIs of 100 events",
        f"worst {max(errors):.2f}%, mean {mean(errors):.2f}%",
        target="0.5%",
        met=max(errors) <= 0.5,
    )
