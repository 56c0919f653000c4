"""Whole-process `pu import` against FTS5's indexing, on short English messages."""

import shutil

from .. import fts5
from ..table import Row, duration, ratio
from ..workbench import interleaved, medians

NEEDS_FTS5 = True


def _compare(bench, size):
    source = bench.messages_file(size, english_only=True)
    pairs = [(row["id"], row["text"]) for row in bench.messages(size, english_only=True)]
    folder = bench.new_folder()
    jobs = {
        "pu": lambda n: bench.import_into(folder / f"pu-{n}", source, size),
        "fts5": lambda n: fts5.build(folder / f"fts5-{n}", pairs),
    }
    took = medians(interleaved(jobs, 3, warm_up=0))
    shutil.rmtree(folder)
    return took


def measure(bench):
    # A small import first, so that no timed one compiles bytecode.
    bench.import_into(bench.new_folder(), bench.messages_file(100, english_only=True), 100)
    times = {size: _compare(bench, size) for size in bench.sizes}
    yield Row("FTS5, indexing", [duration(took["fts5"]) for took in times.values()])
    cells = [ratio(took["pu"], took["fts5"], 15 if size == 100_000 else None) for size, took in times.items()]
    yield Row("`pu import` ÷ FTS5", cells, "15× at 100,000")
