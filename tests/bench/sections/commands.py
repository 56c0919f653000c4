"""Whole-process `pu capture` and `pu ask` against the floor, and the memory that `pu ask` takes."""

import sys

from .. import corpus
from ..table import Cell, Row, duration, megabytes, ratio
from ..workbench import interleaved, medians


def rows(bench, to_read, to_write, *, english_only=False):
    """Both hold the folder of an archive for each size."""
    sizes = bench.sizes
    notes = [row["text"] for row in corpus.messages(bench.runs + 2, f"notes {bench.seed}")]
    asks = {
        size: [bench.pu(home, "ask", text) for text, _ in bench.questions(size, bench.runs, english_only=english_only)]
        for size, home in to_read.items()
    }

    def ask(command):
        if bench.run(command).startswith(b"No words matched"):
            sys.exit(f"pu found nothing for {command[-1]!r}, whose words are in the archive.")

    jobs = {"floor": lambda n: bench.run(bench.floor)}
    for size, home in to_write.items():
        jobs["capture", size] = lambda n, home=home: bench.run(bench.pu(home, "capture", notes[n]))
        jobs["ask", size] = lambda n, commands=asks[size]: ask(commands[n % len(commands)])
    took = medians(interleaved(jobs, bench.runs))
    floor = took["floor"]

    yield Row("The floor", [duration(floor)] * len(sizes))
    yield Row("`pu capture` ÷ floor", [ratio(took["capture", size], floor, 2) for size in sizes], "2×")
    growth = [took["capture", size] / took["capture", sizes[0]] for size in sizes[1:]]
    cells = [Cell(""), *(Cell(f"{times:.2f}×", times <= 1.1) for times in growth)]
    yield Row("`pu capture` ÷ its time at the smallest size", cells, "1.1×")
    cells = [ratio(took["ask", size], floor, 2.5 if size <= 100_000 else 3) for size in sizes]
    yield Row("`pu ask` ÷ floor", cells, "2.5×; 3× above 100,000")
    peaks = {size: max(map(bench.peak_megabytes, asks[size][:12])) for size in sizes}
    cells = [megabytes(peaks[size], 60) for size in sizes]
    yield Row("`pu ask`, peak memory", cells, "60 MB")


def measure(bench):
    sizes = bench.sizes
    return rows(bench, {n: bench.archive(n) for n in sizes}, {n: bench.archive_copy(n) for n in sizes})
