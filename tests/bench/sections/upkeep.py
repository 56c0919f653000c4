"""`pu validate`, `snapshot` and `restore`: their growth with the archive, and their memory."""

import os
import shutil

from ..table import Cell, Row, duration, megabytes

ROUNDS = 2
LINEAR = 1.25  # The most that the time for each message may grow, which allows for noise.
MOST_MEGABYTES = 200


def _processor_seconds():
    """Of finished children. These runs are too long for a busy spell to fall on both sizes alike."""
    times = os.times()
    return times.children_user + times.children_system


def _commands(bench, size):
    """The least seconds and the most memory of each command."""
    found = {}

    def weigh(name, home, *arguments):
        start = _processor_seconds()
        used = bench.peak_megabytes(bench.pu(home, *arguments))
        found.setdefault(name, []).append((_processor_seconds() - start, used))

    for _ in range(ROUNDS):
        home, new = bench.archive_copy(size), bench.new_folder()
        bench.run(bench.pu(home, "status"))
        weigh("validate", home, "validate", "--strict")
        weigh("snapshot", home, "snapshot")
        weigh("restore --apply", new, "restore", *home.glob("backups/*.zip"), "--apply")
        shutil.rmtree(home)
        shutil.rmtree(new)
    return {name: (min(took for took, _ in runs), max(used for _, used in runs)) for name, runs in found.items()}


def _growth(seconds, size, first_seconds, first_size):
    times = (seconds / size) / (first_seconds / first_size)
    return (
        duration(seconds) if size == first_size else Cell(f"{times:.2f}× ({duration(seconds).text})", times <= LINEAR)
    )


def measure(bench):
    results, first = {size: _commands(bench, size) for size in bench.sizes}, bench.sizes[0]
    for name, (baseline, _) in results[first].items():
        cells = [_growth(found[name][0], size, baseline, first) for size, found in results.items()]
        yield Row(f"`pu {name}`, CPU time a message ÷ that at the smallest size", cells, f"{LINEAR}×")
        cells = [
            megabytes(found[name][1], MOST_MEGABYTES if size <= 100_000 else None) for size, found in results.items()
        ]
        yield Row(f"`pu {name}`, peak memory", cells, f"{MOST_MEGABYTES} MB up to 100,000")
