"""The numbers kept about each capture are read a chunk at a time."""

import sqlite3
from contextlib import closing

import pytest
from faults import index_file, write_rows

pytestmark = pytest.mark.usefixtures("unsynced")
LENGTHS = [1 + number % 7 for number in range(2100)]


@pytest.fixture
def store(archive, tmp_path):
    archive.import_files(write_rows(tmp_path / "rows.jsonl", [{"text": "tea " * length} for length in LENGTHS]))
    return archive._store


@pytest.mark.parametrize(("start", "stop"), [(0, 0), (0, 2100), (5, 1024), (1023, 1025), (1024, 2048), (2099, 2100)])
def test_a_stretch_is_the_same_wherever_the_chunks_end(store, start, stop):
    assert store.read(lambda view: view.columns().length[1500]) == LENGTHS[1500]
    assert list(store.read(lambda view: view.columns().length.between(start, stop))) == LENGTHS[start:stop]


def test_a_chunk_that_was_read_is_read_again_after_a_write(archive, store):
    assert store.read(lambda view: view.columns().length[2099]) == 7
    archive.capture("one more cup")
    assert store.read(lambda view: view.columns().length[2100]) == 3


@pytest.mark.parametrize("harm", ["DELETE FROM columns", "UPDATE columns SET length = substr(length, 1, 10)"])
def test_a_chunk_that_is_missing_or_short_has_the_index_rebuilt(store, home, harm):
    with closing(sqlite3.connect(index_file(home))) as db, db:
        db.execute(f"{harm} WHERE chunk = 1")
    assert store.read(lambda view: view.columns().length[1500]) == LENGTHS[1500]
