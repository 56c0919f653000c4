"""`pu derive --apply` with ten cues for every message, and `pu ask` on the result."""

import json
import random
import sys
import time

import pu

from ..table import Row, duration, ratio
from ..workbench import interleaved, medians

CUES = 10
LINEAR = 1.2  # The most that the time for each message may grow.
MOST_FLOORS = 3


def _reply(bench, home):
    """Each cue is the opening of another message, so that cues are as varied and as common as questions' words."""
    captures, chance = pu.Archive(home).log(0), random.Random(bench.seed)
    phrases = [" ".join(capture.text.split()[:2])[: 20 if capture.text.isascii() else 4] for capture in captures]
    path = bench.new_folder() / "reply.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for capture in captures:
            print(json.dumps({"capture": capture.id, "cues": chance.sample(phrases, CUES)}), file=file)
    return path


def _apply(bench, home, size):
    reply = _reply(bench, home)
    start = time.perf_counter()
    read = json.loads(bench.run(bench.pu(home, "derive", "--json", "--apply", reply)))["read"]
    if read < 0.99 * size:  # A cue that looks like a secret is refused.
        sys.exit(f"pu recorded cues for {read:,} of the {size:,} messages.")
    return time.perf_counter() - start


def _ask(bench, home, size):
    questions, plain = bench.questions(size, bench.runs), bench.archive(size)
    jobs = {
        "floor": lambda number: bench.run(bench.floor),
        "without": lambda number: bench.run(bench.pu(plain, "ask", questions[number % len(questions)][0])),
        "with": lambda number: bench.run(bench.pu(home, "ask", questions[number % len(questions)][0])),
    }
    return medians(interleaved(jobs, bench.runs))


def measure(bench):
    sizes = bench.sizes
    homes = {size: bench.archive_copy(size) for size in sizes}
    first, *rest = (_apply(bench, homes[size], size) for size in sizes)
    cells = [ratio(took, first, LINEAR * size / sizes[0]) for size, took in zip(sizes[1:], rest, strict=True)]
    yield Row("`pu derive --apply` ÷ its time at the smallest size", [duration(first), *cells], "linear")
    times = [_ask(bench, homes[size], size) for size in sizes]
    yield Row("`pu ask` without cues ÷ the floor", [ratio(one["without"], one["floor"]) for one in times])
    cells = [ratio(one["with"], one["floor"], MOST_FLOORS) for one in times]
    yield Row("`pu ask` with cues on every message ÷ the floor", cells, f"{MOST_FLOORS}×")
