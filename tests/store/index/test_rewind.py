"""Forgetting a recent record rewinds the index. That must be as thorough as a rebuild, at a fraction of the work."""

import random
import sqlite3
from contextlib import closing

import pytest
from counting import calls
from faults import findings, index_file, write_rows
from forgetting import traces

from pu import Archive
from pu.store import ledger
from pu.store.index import postings, schema
from pu.store.recovery import erase

pytestmark = pytest.mark.usefixtures("unsynced")


def rows(home):
    with closing(sqlite3.connect(index_file(home))) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: sorted(map(repr, db.execute(f"SELECT * FROM {name}"))) for name in tables}


def imported(archive, path, count):
    archive.import_files(write_rows(path, [{"text": f"note {path.stem} w{n}"} for n in range(count)]))
    return archive


def test_ten_times_the_messages_take_no_more_work_to_forget_a_note(tmp_path):
    def work(count):
        archive = imported(Archive(tmp_path / str(count)), tmp_path / f"{count}.jsonl", count)
        archive.forget(archive.capture("this loads the code").id, apply=True)
        note = archive.capture("I pawned the quokka")
        return calls(lambda: archive.forget(note.id, apply=True))

    assert work(3000) <= 1.5 * work(300)


@pytest.mark.parametrize("seed", range(3))
def test_a_rewound_index_equals_a_rebuilt_one_and_holds_no_word(archive, home, tmp_path, monkeypatch, clock, seed):
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 20_000)
    monkeypatch.setattr(postings, "BLOCK", 9)
    monkeypatch.setattr(erase, "finish", lambda files: pytest.fail("The whole ledger was read."))
    connect = schema.connect

    def connect_without_secure_delete(path, seconds):  # Only some builds of SQLite have it on from the start.
        db = connect(path, seconds)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(schema, "connect", connect_without_secure_delete)
    chance, secrets, undone = random.Random(seed), {}, []
    imported(archive, tmp_path / "first.jsonl", 1000)
    for number in range(25):
        if seed and number > 10:
            clock(f"2040-01-01T{chance.choice([1, 5, 9]):02}:{number}:00Z")
        words = [f"w{chance.randrange(1000)}zq{number}x{place}k" for place in range(chance.choice([3, 200]))]
        note = archive.capture(" ".join(words), session=f"zq{number}xs", speaker=f"zq{number}xp")
        archive.set("me", f"field{number}", words[0], sources=[(note.id, words[0])])
        secrets[note.id] = f"zq{number}x"
        derived = archive.apply_derivation([{"capture": note.id, "cues": [f"zq{number}xcue", "shared cue"]}])
        if number % 4 == 0:
            undone.append(derived.batch)
        elif number % 4 == 2:
            archive.undo_derivation(undone.pop())
        if number % 10 == 0:
            imported(archive, tmp_path / f"later{number}.jsonl", 30)
    clock("2040-01-02T00:00:00Z")
    for id in chance.sample(sorted(secrets), 8):
        assert "memory/index.sqlite3" in traces(home, secrets[id])
        archive.forget(id, apply=True)
        assert traces(home, secrets[id]) == []
    with closing(sqlite3.connect(index_file(home))) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    rewound = rows(home)
    archive.reindex()
    assert (rewound, findings(archive)) == (rows(home), [])
