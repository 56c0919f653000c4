"""`pu suggest`, and `pu capture` in a terminal, where it says what it noticed."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

from ..table import Cell, Row, megabytes, ratio
from ..workbench import interleaved, medians

NOTES = {
    "plain": "The rain kept up all afternoon, number {}.",
    "noticed": "My sister Jo lives in Lisbon, and her phone number is 937-555-{:04}.",
}


def in_terminal(bench, command):
    """What a command leaves on the screen of a pseudo-terminal."""
    screen, line = os.openpty()
    with subprocess.Popen(command, stdin=line, stdout=line, stderr=line, env=bench.env) as process:
        os.close(line)
        printed = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 65536):
                printed += chunk
    os.close(screen)
    if process.returncode:
        sys.exit(f"{command[1:]} exited with {process.returncode}: {printed!r}")
    return printed


def measure(bench):
    def capture(home, kind, number):
        printed = in_terminal(bench, bench.pu(home, "capture", NOTES[kind].format(number % 10_000)))
        if (b"Noticed" in printed) != (kind == "noticed"):
            sys.exit(f"A {kind} note was answered with {printed!r}.")

    sizes, usual = bench.sizes, bench.env
    bench.env = usual | {"XDG_CONFIG_HOME": str(bench.new_folder())}  # The person's own settings stay out of it.
    homes = {size: bench.archive(size) for size in sizes}
    jobs = {"floor": lambda _: bench.run(bench.floor)}
    for size in sizes:
        jobs["page", size] = lambda _, size=size: bench.run(bench.pu(homes[size], "suggest"))
        copy = bench.archive_copy(size)
        jobs |= {(kind, size): partial(capture, copy, kind) for kind in NOTES}
    took = medians(interleaved(jobs, bench.runs))
    bench.env = usual

    for kind, label, most in (
        ("plain", "`pu capture` in a terminal, nothing noticed", 2.5),
        ("noticed", "`pu capture` in a terminal, something noticed", 2.5),
        ("page", "`pu suggest`, the first page", 5),
    ):
        yield Row(f"{label} ÷ floor", [ratio(took[kind, size], took["floor"], most) for size in sizes], f"{most}×")
    each, peaks = {}, {}
    for size in sizes:
        start = time.perf_counter()
        peaks[size] = bench.peak_megabytes(bench.pu(homes[size], "suggest", "-n", 0, "--jsonl"))
        each[size] = (time.perf_counter() - start) / size
    cells = [Cell(f"{each[size] * 1000:.2f} ms", each[size] <= 1.25 * each[sizes[0]]) for size in sizes]
    yield Row("`pu suggest -n 0`, for each message", cells, "1.25× that at the smallest size")
    yield Row("`pu suggest -n 0`, peak memory", [megabytes(peaks[size], 200) for size in sizes], "200 MB")
