"""Whether a small job stays small at ten times the size, and whether a capture lands during a reindex."""

import subprocess
import time

from .. import long_field
from ..table import Cell, Row, duration, ratio
from ..workbench import interleaved, medians

SMALL_JOB = 1.5
LONG_FIELD = 12
VALUES = 2_000
ROUNDS = 7
WARM_UP = 2


def measure(bench):
    cells = [_small_jobs(bench, size) for size in bench.sizes]
    for name in cells[0]:
        yield Row(f"{name} ÷ the same at a tenth of the size", [cell[name] for cell in cells], f"{SMALL_JOB}×")

    padding = [Cell("")] * (len(bench.sizes) - 1)
    long, short = (long_field.jobs(long_field.build(bench.new_folder() / "archive", n)) for n in (VALUES, VALUES // 10))
    for name in long:
        took = medians(interleaved({"long": long[name], "short": short[name]}, ROUNDS))
        measured = f"`{name}` in a running process: a field of {VALUES:,} dated values ÷ one of {VALUES // 10}"
        yield Row(measured, [ratio(took["long"], took["short"], LONG_FIELD), *padding], f"{LONG_FIELD}×")

    cells = [_captures_during_reindex(bench, size) for size in bench.sizes]
    yield Row("The slowest `pu capture` during a `pu reindex`", cells, "all land")


def _small_jobs(bench, size):
    def jobs(home):
        texts = [f"A note to forget, number {number}." for number in range(ROUNDS + WARM_UP)]
        notes = [bench.run(bench.pu(home, "capture", text)).decode().strip() for text in texts]
        return {
            "Forgetting a recent typed note": lambda _: bench.run(bench.pu(home, "forget", notes.pop(), "--apply")),
            "`sql` with `limit 1`": lambda _: bench.run(bench.pu(home, "sql", "select * from captures limit 1")),
        }

    large, small = jobs(bench.archive_copy(size)), jobs(bench.archive_copy(size // 10))
    took = {name: medians(interleaved({"large": large[name], "small": small[name]}, ROUNDS, WARM_UP)) for name in large}
    return {name: ratio(seconds["large"], seconds["small"], SMALL_JOB) for name, seconds in took.items()}


def _captures_during_reindex(bench, size):
    home, seconds = bench.archive_copy(size), []
    quiet = {"env": bench.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(bench.pu(home, "reindex"), **quiet) as reindex:
        while not seconds or reindex.poll() is None:
            start = time.perf_counter()
            subprocess.run(bench.pu(home, "capture", f"Typed during the reindex, {len(seconds)}."), **quiet)
            seconds.append(time.perf_counter() - start)
    landed = len(bench.run(bench.pu(home, "log", "-n", 0, "--grep", "during the reindex", "--jsonl")).splitlines())
    text = f"{duration(max(seconds)).text}; {landed} of {len(seconds)} landed"
    return Cell(text, landed == len(seconds) and reindex.returncode == 0)
