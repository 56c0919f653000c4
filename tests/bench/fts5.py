"""The yardstick: SQLite's FTS5, with its English stemmer and its own BM25."""

import sqlite3
from contextlib import closing


def available():
    with closing(sqlite3.connect(":memory:")) as db:
        return ("ENABLE_FTS5",) in db.execute("PRAGMA compile_options").fetchall()


def build(path, pairs):
    """Index pairs of an id and a text in a new file, in one transaction."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE VIRTUAL TABLE messages USING fts5(id UNINDEXED, text, tokenize = 'porter unicode61')")
        db.executemany("INSERT INTO messages VALUES (?, ?)", pairs)


def top_ten(db, question):
    query = " OR ".join(f'"{word}"' for word in question.split())
    return db.execute("SELECT id, text FROM messages WHERE messages MATCH ? ORDER BY rank LIMIT 10", [query]).fetchall()
