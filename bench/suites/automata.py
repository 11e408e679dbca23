"""L* beside AALpy, and state merging beside FlexFringe.

Give --peer flexfringe=PROGRAM and --peer aalpy=FOLDER (its source; it needs python3-pydot).
"""

import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from abbadingo import write_problem
from harness import ROOT, Bench, Row, Timing

GREEDY_PROBLEMS = [f"n64_m{strings}_s{seed}" for strings in (4456, 3478) for seed in (1, 2)]
SPARSE_PROBLEMS = [f"n64_m{strings}_s{seed}" for strings in (2499, 1521) for seed in (1, 2)]
LARGE_PROBLEMS = ["n128_m10723_s1", "n256_m36992_s1", "k20_n32_m20000_s1"]
CONTEST_STATES = {"1": 63, "4": 68, "a": 61, "r": 499}
UNSOLVED_STATES = {"7": 65, "8": 125, "9": 267}
BLUE_FRINGE = """[default]
heuristic-name = evidence_driven
data-name = edsm_data
sinkson = 0
lowerbound = 0
printwhite = 0
extend = 1
largestblue = 0
"""


def model_file(bench: Bench) -> Path:
    return bench.scratch / "automaton.json"


def learn(bench: Bench, runs: Path, *options: str, repeats: int = 1) -> Timing:
    return bench.run("learn", runs, "-o", model_file(bench), *options, repeats=repeats)


def merge(bench: Bench, runs: Path, repeats: int = 1) -> tuple[Timing, int]:
    """Trains edsm, and gives the number of states too."""
    timing = learn(bench, runs, "--learner", "edsm", repeats=repeats)
    return timing, int(timing.stderr.split("An automaton of ")[1].split()[0])


def accuracy(bench: Bench, test: str) -> float:
    return 100 - bench.error_percent(model_file(bench), bench.data(test))


def taught_by_models(bench: Bench) -> Iterator[Row]:
    runs = bench.data("siemens/schedule-v3-assert.train.txt")
    for teacher, repair in (("svm", "true"), ("net", "true"), ("svm", "false")):
        settings = ("--set", f"teacher={teacher}", "--set", f"repair={repair}")
        seconds = learn(bench, runs, "--learner", "lstar", *settings).seconds
        right = accuracy(bench, "siemens/schedule-v3-assert.test.txt")
        targeted = (teacher, repair) == ("svm", "true")
        yield Row(
            f"`lstar` on schedule-v3-assert, teacher={teacher}, repair={repair}",
            f"{right:.1f}% in {seconds:.1f} s",
            target="90% in 10 s" if targeted else "",
            met=right >= 90 and seconds <= 10 if targeted else None,
        )


def taught_exactly(bench: Bench) -> Iterator[Row]:
    generator = random.Random(1)
    rows = [[generator.randrange(bound) for bound in [2] + [1000] * 10] for _ in range(1000)]
    target = bench.scratch / "target.txt"
    target.write_text("1000 10\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows))
    build = bench.whyseq.parent
    flags = [f"-I{ROOT / 'include'}", f"-L{build}", f"-Wl,-rpath,{build}", "-lwhyseq"]
    teacher = bench.compile(ROOT / "bench/peers/exact_teacher.c", *flags)
    _, queries, seconds = map(float, bench.time(teacher, target, repeats=3).stdout.split())
    job = "L*, random DFA of 1,000 states and 10 events"
    aalpy = bench.peer_path("aalpy")
    if not aalpy:
        yield Row(job, f"{seconds:.3f} s, {queries:,.0f} queries", "AALpy was not given")
        return
    driver = ("/usr/bin/python3", ROOT / "bench/peers/aalpy_learn.py", aalpy, target)
    peers = [bench.time(*driver, algorithm).stdout.split() for algorithm in ("kv", "rs")]
    fastest, fewest = min(float(peer[2]) for peer in peers), int(peers[0][1])
    ratio = fastest / seconds
    yield Row(
        f"{job}: CPU", f"{seconds:.3f} s", f"AALpy {fastest:.2f} s", ratio, "10x", ratio >= 10
    )
    yield Row(
        f"{job}: queries",
        f"{queries:,.0f}",
        f"AALpy's Kearns-Vazirani {fewest:,}",
        fewest / queries,
        "no more",
        queries <= fewest,
    )


def run_flexfringe(bench: Bench, program: Path, problem: str) -> tuple[Timing, float]:
    """Its blue-fringe's cost and accuracy."""
    runs, settings = bench.scratch / "flexfringe.dat", bench.scratch / "blue-fringe.ini"
    shutil.copyfile(bench.data(f"automata/{problem}.train"), runs)
    settings.write_text(BLUE_FRINGE)
    timing = bench.time("env", "-C", bench.scratch, program.resolve(), "--ini", settings, runs)
    machine = json.loads(Path(f"{runs}.ff.final.json").read_text())
    edges = {(edge["source"], edge["name"]): edge["target"] for edge in machine["edges"]}
    counts = {str(node["id"]): node["data"]["final_counts"] or {} for node in machine["nodes"]}
    tests = bench.data(f"automata/{problem}.test").read_text().splitlines()[1:]
    passing = str(machine["types"].index("1"))
    right = 0
    for label, _, *events in map(str.split, tests):
        state = "-1"
        for event in events:
            state = edges.get((state, event), "")
        right += (counts.get(state, {}).get(passing, 0) > 0) == (label == "1")
    return timing, 100 * right / len(tests)


def beside_flexfringe(bench: Bench, problem: str, ours: Timing) -> Iterator[Row]:
    program = bench.peer_path("flexfringe")
    if not program:
        yield Row(
            f"`edsm` {problem}: memory", f"{ours.peak_megabytes:.1f} MB", "FlexFringe was not given"
        )
        return
    theirs, right = run_flexfringe(bench, program, problem)
    speed, thrift = theirs.seconds / ours.seconds, theirs.peak_megabytes / ours.peak_megabytes
    peer = f"FlexFringe {theirs.seconds:.2f} s ({right:.1f}%)"
    yield Row(f"`edsm` {problem}: time", f"{ours.seconds:.3f} s", peer, speed, "10x", speed >= 10)
    memory, peer = f"{ours.peak_megabytes:.1f} MB", f"FlexFringe {theirs.peak_megabytes:.0f} MB"
    yield Row(f"`edsm` {problem}: memory", memory, peer, thrift, "10x", thrift >= 10)


def given_problems(bench: Bench) -> Iterator[Row]:
    for problem in GREEDY_PROBLEMS + SPARSE_PROBLEMS + LARGE_PROBLEMS:
        greedy = problem in GREEDY_PROBLEMS
        timing, states = merge(bench, bench.data(f"automata/{problem}.train"), 3 if greedy else 1)
        right = accuracy(bench, f"automata/{problem}.test")
        yield Row(
            f"`edsm` {problem}",
            f"{right:.1f}%, {states} states, {timing.seconds:.2f} s",
            target="99% in 15 s",
            met=right >= 99 and timing.seconds <= 15,
        )
        if greedy:
            yield from beside_flexfringe(bench, problem, timing)


def fresh_problems(bench: Bench) -> Iterator[Row]:
    """The eight given problems are two of each size. These say what another eight would give."""
    train, test = bench.scratch / "fresh.train", bench.scratch / "fresh.test"
    count, expected = 4 if bench.quick else 30, 0.0
    for strings in (4456, 3478, 2499, 1521):
        rights, slowest = [], 0.0
        for seed in range(count):
            write_problem(64, strings, seed, train, test)
            slowest = max(slowest, merge(bench, train)[0].seconds)
            rights.append(100 - bench.error_percent(model_file(bench), test))
        solved, near = (sum(right >= bar for right in rights) for bar in (99, 95))
        expected += 2 * solved / count
        yield Row(
            f"`edsm` on {count} new problems of 64 states and {strings:,} strings",
            f"{solved} reach 99%, {near} reach 95%; at most {slowest:.1f} s",
            target="15 s",
            met=slowest <= 15,
        )
    yield Row(
        "`edsm`: solved of eight new problems, two of each size",
        f"{expected:.1f} on average",
        target="7",
        met=expected >= 7,
    )


def wrong_labels(bench: Bench) -> Iterator[Row]:
    for problem in GREEDY_PROBLEMS[:2]:
        _, clean_states = merge(bench, bench.data(f"automata/{problem}.train"))
        timing, states = merge(bench, bench.data(f"automata/{problem}.noisy"))
        right = accuracy(bench, f"automata/{problem}.test")
        yield Row(
            f"`edsm` {problem}, 1% wrong labels",
            f"{right:.1f}%, {states} states ({clean_states} when clean), {timing.seconds:.1f} s",
            target="99%",
            met=right >= 99,
        )


def long_run(bench: Bench) -> Row:
    generator = random.Random(1)
    header, rest = bench.data("automata/n64_m4456_s1.train").read_text().split("\n", 1)
    events = " ".join(generator.choices("01", k=1_000_000))
    runs = bench.scratch / "long-run.txt"
    runs.write_text(f"{int(header.split()[0]) + 1} 2\n{rest}1 1000000 {events}\n")
    timing, states = merge(bench, runs)
    return Row(
        "`edsm` n64_m4456_s1 and a run of a million events",
        f"{timing.peak_megabytes:.0f} MB, {states} states, {timing.seconds:.1f} s",
        target="500 MB",
        met=timing.peak_megabytes < 500,
    )


def contest_problems(bench: Bench) -> Iterator[Row]:
    for name, true_states in (CONTEST_STATES | ({} if bench.quick else UNSOLVED_STATES)).items():
        timing, states = merge(bench, bench.data(f"public/abbadingo/train.{name}"))
        doubt = ", which it doubts" if "hardly shorter" in timing.stderr else ""
        targeted = name in CONTEST_STATES
        yield Row(
            f"`edsm` Abbadingo problem {name} ({true_states} states)",
            f"{states} states{doubt}, {timing.seconds:.2f} s",
            target="within 10%" if targeted else "",
            met=abs(states - true_states) <= true_states / 10 if targeted else None,
        )


def run(bench: Bench) -> Iterator[Row]:
    yield from taught_by_models(bench)
    yield from taught_exactly(bench)
    yield from given_problems(bench)
    yield from fresh_problems(bench)
    yield from wrong_labels(bench)
    yield long_run(bench)
    yield from contest_problems(bench)
