import pytest

from pu.store import files, index


@pytest.fixture
def unsynced(monkeypatch):
    """Skips waiting for the drive, in tests that make thousands of writes and do not cut its power."""
    connect = index.connect

    def hurried(path, seconds):
        db = connect(path, seconds)
        try:
            db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
        except Exception:  # The store must meet a damaged index by itself.
            db.close()
            return connect(path, seconds)
        return db

    monkeypatch.setattr(files, "sync", lambda descriptor: None)
    monkeypatch.setattr(index, "connect", hurried)
