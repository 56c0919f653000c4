"""A warm `Archive.ask` against FTS5's top ten, on English messages."""

import sqlite3
from contextlib import closing

from pu import Archive
from pu.text.lexicon.stopwords import ENGLISH

from .. import fts5
from ..table import Cell, Row, duration, ratio
from ..workbench import interleaved, medians

NEEDS_FTS5 = True


def _compare(bench, size, home):
    """Each engine's median seconds, and the share of questions whose source message was in its top ten."""
    asked = [
        (" ".join(word for word in question.split() if word.lower() not in ENGLISH), source)
        for question, source in bench.questions(size, 5 * bench.runs, english_only=True)
    ]
    archive = Archive(home)
    pairs = ((row["id"], row["text"]) for row in bench.messages(size, english_only=True))
    found = {"pu": {}, "fts5": {}}
    with closing(sqlite3.connect(bench.keep(f"fts5-{size}", lambda path: fts5.build(path, pairs)))) as db:

        def ask_pu(n):
            found["pu"][asked[n]] = [hit.ref for hit in archive.ask(asked[n][0]).hits]

        def ask_fts5(n):
            found["fts5"][asked[n]] = [id for id, _ in fts5.top_ten(db, asked[n][0])]

        took = medians(interleaved({"pu": ask_pu, "fts5": ask_fts5}, len(asked), warm_up=len(asked)))
    shares = {name: sum(source in ids for (_, source), ids in top.items()) / len(top) for name, top in found.items()}
    return took, shares


def _target(size):
    """In a small archive FTS5 has next to nothing to do, while pu still ranks, walks and checks hashes."""
    return 1 if size >= 1_000_000 else 2 if size >= 100_000 else None


def rows(bench, homes):
    times, shares = zip(*(_compare(bench, size, home) for size, home in homes.items()), strict=True)
    yield Row("FTS5, warm top ten", [duration(took["fts5"]) for took in times])
    cells = [ratio(took["pu"], took["fts5"], _target(size)) for size, took in zip(bench.sizes, times, strict=True)]
    yield Row("Warm `Archive.ask` ÷ FTS5", cells, "2× at 100,000; 1× at 1,000,000")
    yield Row("Source message in the top ten: pu, FTS5", [Cell("{pu:.0%}, {fts5:.0%}".format(**s)) for s in shares])


def measure(bench):
    return rows(bench, {size: bench.archive(size, english_only=True) for size in bench.sizes})
