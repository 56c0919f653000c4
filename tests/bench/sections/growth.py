"""An archive grown by single `Archive.capture` calls: 20,000, or as many as the largest size if that is fewer."""

import statistics
import time

from pu import Archive

from .. import corpus
from ..table import Cell, Row, duration, ratio
from ..workbench import interleaved, medians

CAPTURES = 20_000
SLOW_DOWN = 1.25
LONG_PAUSE = 0.25  # Seconds.


def measure(bench):
    count = min(CAPTURES, bench.sizes[-1])
    texts, part = [row["text"] for row in corpus.messages(count, f"notes {bench.seed}")], count // 20
    archive, seconds = Archive(bench.new_folder() / "archive"), []
    for text in texts:
        start = time.perf_counter()
        archive.capture(text)
        seconds.append(time.perf_counter() - start)
    first, last = statistics.median(seconds[:part]), statistics.median(seconds[-part:])
    usual, ranked = statistics.median(seconds), sorted(seconds[1:])  # The first makes the archive and loads the code.

    # The two above are minutes apart, so a drift in the machine's speed would pass for one in pu's.
    new = Archive(bench.new_folder() / "archive")
    jobs = {
        "new": lambda n: new.capture(texts[n] + " Again."),
        "grown": lambda n: archive.capture(texts[n] + " Again."),
    }
    took = medians(interleaved(jobs, part // 2))

    def row(measure, cell, target=""):
        return Row(measure, [cell, *[Cell("")] * (len(bench.sizes) - 1)], target)

    yield row(f"{count:,} single captures into a new archive, whatever the size: median", duration(usual))
    yield row(f"The last {part:,} ÷ the first {part:,}", ratio(last, first, SLOW_DOWN), f"{SLOW_DOWN}×")
    cell = ratio(took["grown"], took["new"], SLOW_DOWN)
    yield row("Further captures ÷ those into a new archive, taking turns", cell, f"{SLOW_DOWN}×")
    yield row("The 99.9th percentile ÷ median", ratio(ranked[len(ranked) * 999 // 1000], usual))
    yield row("The slowest ÷ median", ratio(ranked[-1], usual, LONG_PAUSE / usual), duration(LONG_PAUSE).text)
