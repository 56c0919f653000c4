"""Import, reindex, capture and ask on English messages with entities and claims; meant for --sizes 100000 1000000."""

import os
import shutil
import statistics
import sys
import time

from pu.store.store import Store

from .. import claims
from ..table import Cell, Row, duration, megabytes, ratio
from . import commands, query

NEEDS_FTS5 = True
LINEAR = 1.2  # The most that the time for each message may grow.
MOST_MEGABYTES = 500


def _weighed(bench, home, *arguments):
    os.sync()  # Or this command would pay for flushing what the last one wrote.
    start = time.perf_counter()
    used = bench.peak_megabytes(bench.pu(home, *arguments))
    return time.perf_counter() - start, used


def _build(bench, size):
    """An archive, with the seconds and megabytes of each import and reindex. The short ones are repeated."""
    source, home = bench.messages_file(size, english_only=True), bench.new_folder() / "archive"
    rounds = range(3 if size <= 100_000 else 1)
    imports = []
    for _ in rounds:
        shutil.rmtree(home, ignore_errors=True)
        imports.append(_weighed(bench, home, "import", source))
    claims.add(home, size, bench.seed)
    return home, {"import": imports, "reindex": [_weighed(bench, home, "reindex") for _ in rounds]}


def _contents(home, size):
    def count(view):
        return view.count, len(view.record_numbers("type:entity")), len(view.record_numbers("type:claim"))

    captures, entities, claimed = Store(str(home), sys.exit, 30).read(count)
    if captures != size:
        sys.exit(f"pu kept {captures:,} of the {size:,} messages.")
    used = sum(path.stat().st_size for path in home.rglob("*"))
    return Cell(f"{entities:,} entities, {claimed:,} claims"), megabytes(used / 1e6)


def measure(bench):
    sizes, homes, runs = bench.sizes, {}, {}
    # A small import first, so that no timed one compiles bytecode.
    bench.import_into(bench.new_folder() / "archive", bench.messages_file(100, english_only=True), 100)
    for size in sizes:
        homes[size], runs[size] = _build(bench, size)
    counts, disk = zip(*(_contents(homes[size], size) for size in sizes), strict=True)
    yield Row("Beside the messages", list(counts))
    yield Row("The archive on disk, with its index", list(disk))
    for name in ("import", "reindex"):
        first, *rest = (statistics.median(took for took, _ in runs[size][name]) for size in sizes)
        cells = [ratio(took, first, LINEAR * size / sizes[0]) for size, took in zip(sizes[1:], rest, strict=True)]
        yield Row(f"`pu {name}` ÷ its time at the smallest size", [duration(first), *cells], "12× for 10× the messages")
        cells = [megabytes(max(used for _, used in runs[size][name]), MOST_MEGABYTES) for size in sizes]
        yield Row(f"`pu {name}`, peak memory", cells, f"{MOST_MEGABYTES} MB")
    yield from query.rows(bench, homes)
    os.sync()
    yield from commands.rows(bench, homes, homes, english_only=True)
