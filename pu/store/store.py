"""One archive on disk: the order of locking, recovery, blobs, ledger and index around each read and write."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from pu.model.errors import NotFoundError, PuError, StorageError
from pu.model.time import DAY
from pu.store import clock, ledger, platform
from pu.store.blobs import Blobs, Reader
from pu.store.index import schema
from pu.store.index.columns import ColumnCache
from pu.store.index.schema import INDEX_FAULTS, State
from pu.store.index.view import View
from pu.store.ledger import Segment

if TYPE_CHECKING:  # A read never loads the code that writes.
    from pu.store.draft import Draft

T = TypeVar("T")
Opened = tuple[sqlite3.Connection, State]
_READER_PATIENCE = 5.0


class Store:
    """Safe to share between threads and processes: each read or write opens the archive afresh."""

    def __init__(self, root: str, notify: Callable[[str], None], timeout: float) -> None:
        self.root = root
        self.memory = os.path.join(root, "memory")
        self.backups = os.path.join(root, "backups")
        self.blobs = Blobs(os.path.join(root, "sources"))
        self.index_path = os.path.join(self.memory, schema.NAME)
        self.restoring = os.path.join(self.memory, "restoring")
        self.spool = os.path.join(self.memory, "spool")
        self.notify = notify
        self.timeout = timeout
        self._column_cache: dict[object, ColumnCache] = {}  # What reads share for as long as the ledger's head stays.

    def exists(self) -> bool:
        return any(segment.size for segment in self.segments())

    def require(self) -> None:
        if not self.exists():
            self.take_spooled()
        if not self.exists():
            hint = "Check --home or PU_HOME; the first `pu capture` creates an archive."
            raise NotFoundError("no-archive", f"There is no archive at {self.root}.", hint)

    def segments(self) -> list[Segment]:
        with self.storage_errors("read"):
            found = ledger.segments(self.memory)
            if not os.access(self.restoring, os.F_OK):
                return found
            with self.locked():
                return ledger.segments(self.memory)

    def _finish_restore(self) -> None:
        """Nobody may use the files while a restore is half done. The caller holds the lock."""
        if os.access(self.restoring, os.F_OK):
            from pu.store.recovery import restore_swap

            restore_swap.finish(self)

    @contextmanager
    def storage_errors(self, verb: str) -> Iterator[None]:
        """The boundary where what the system refuses becomes a StorageError."""
        try:
            yield
        except OSError as error:
            raise platform.refusal(error, f"{verb} the archive at", self.root) from error
        except sqlite3.DatabaseError as error:
            cause = f"Cannot build an index for {self.root}: {error}."
            hint = "Check the free space there and in the temporary folder."
            raise StorageError("index-failed", cause, hint) from error

    def locked(self) -> platform.Lock:
        """Take the writers' lock; leaving the `with` block frees it."""
        lock = platform.Lock(os.path.join(self.memory, "lock"))
        if not lock.acquire(self.timeout):
            lock.__exit__()
            cause = f"Another pu has been writing to {self.root} for {self.timeout:g} seconds."
            raise StorageError("archive-busy", cause, "Try again when it has finished.")
        try:
            self._finish_restore()
        except BaseException:
            lock.__exit__()
            raise
        return lock

    def create_folders(self) -> None:
        for folder in (self.memory, self.blobs.folder, self.backups):
            platform.make_folder(folder)
            os.chmod(folder, 0o700)  # In a checkout they exist already.

    def read(self, job: Callable[[View], T], as_of: clock.Date | None = None) -> T:
        """Run `job` on the archive as it was recorded by `as_of`. Nothing is written but what was spooled."""

        def attempt(opened: Opened) -> T:
            view = self._view(opened, as_of)
            view.column_cache = self._column_cache
            try:
                return job(view)
            finally:
                view.reader.close()
                view.db.close()

        self.take_spooled()
        with self.storage_errors("read"):
            return self._on_sound_index(self._open_to_read, attempt)

    def write(self, job: Callable[[Draft], T], *, dry_run: bool = False, checked: bool = False) -> T:
        """Run `job` and append what it drafted. On return it is on disk; after an error, no part of a transaction is.

        `job` may be run more than once, so it must change nothing but its draft. A `checked` one cannot be
        refused by an empty archive.
        """
        with self.storage_errors("write to"):
            if not self.exists():
                self.take_spooled()
            if not self.exists():
                if dry_run or not checked:  # A refused request must not leave an empty archive behind.
                    draft, result = self._draft(self.private_index(rebuild=True), job)
                    draft.view.db.close()
                    if dry_run or not draft.lines:
                        return result
                self.create_folders()
            with self.locked():
                return self.write_locked(job, dry_run=dry_run)

    def write_locked(self, job: Callable[[Draft], T], *, dry_run: bool = False) -> T:
        """`write`, for a caller that holds the lock."""
        self.take_spooled(locked=True)
        return self.append(job, dry_run=dry_run)

    def take_spooled(self, *, locked: bool = False) -> None:
        """Capture the prompts that the hook had to spool, if that can be done at once. This never fails."""
        with suppress(OSError, PuError):
            if not platform.names(self.spool):
                return
            from pu.store import autocapture

            with platform.Lock(os.path.join(self.memory, "lock")) as lock:
                if locked or lock.acquire(0):
                    self._finish_restore()
                    self.create_folders()
                    autocapture.take_spooled(self)

    def append(self, job: Callable[[Draft], T], *, dry_run: bool = False) -> T:
        """`write_locked`, leaving the spool alone."""
        from pu.store.commit import commit

        draft, result = self._on_sound_index(self._open_locked, lambda opened: self._draft(opened, job))
        try:
            if draft.lines and not dry_run:
                commit(self, draft)
        finally:
            draft.view.db.close()
        return result

    def rebuild(self) -> State:
        """Make the index anew from the ledger and the blobs alone. The caller holds the lock."""
        schema.empty(self.index_path, self.timeout)
        db, state = self._sync_index(rebuild=True)
        db.close()
        if state.unfinished:
            self.erase()
        return state

    def _on_sound_index(self, open_shared: Callable[[bool], Opened], use: Callable[[Opened], T]) -> T:
        """Use the shared index; failing that, one rebuilt or copied; failing that, a new private one."""
        try:
            return use(open_shared(False))
        except INDEX_FAULTS as error:
            corrupt = not isinstance(error, sqlite3.Error) or schema.is_corrupt(error)
        try:
            return use(open_shared(True) if corrupt else self.private_index())
        except INDEX_FAULTS:
            return use(self.private_index(rebuild=True))

    def _view(self, opened: Opened, as_of: clock.Date | None = None) -> View:
        db, state = opened
        reader = Reader(self.blobs)
        try:
            now = max(clock.now(), state.head.time)
            view = View(db, state, reader, now, self.notify, clock.end_of(as_of, now))
        except BaseException:
            db.close()
            raise
        if state.damage:
            more = f" and {len(state.damage) - 1} more" if len(state.damage) > 1 else ""
            self.notify(f"The ledger is damaged ({state.damage[0]}{more}); the rest was read. Run `pu validate`.")
        if state.lost and state.lost[0] > state.head.seq:
            cause = f"The ledger ends at transaction {state.head.seq}, but it once reached {state.lost[0]}."
            self.notify(f"{cause} Run `pu validate`.")
        return view

    def _draft(self, opened: Opened, job: Callable[[Draft], T]) -> tuple[Draft, T]:
        from pu.store.draft import Draft

        view = self._view(opened)
        try:
            if view.state.head.time > clock.now() + DAY:
                self.notify("The ledger is more than a day ahead of the clock. Check this computer's date.")
            view.db.execute("PRAGMA cache_size = -32000")
            view.db.execute("BEGIN IMMEDIATE")
            draft = Draft(view)
            result = job(draft)
            draft.cut()
            return draft, result
        except BaseException:
            view.db.close()
            raise
        finally:
            view.reader.close()

    def _open_to_read(self, rebuild: bool) -> Opened:
        deadline = time.monotonic() + min(self.timeout, _READER_PATIENCE)
        while segments := self.segments():
            if not rebuild and (opened := self._index_if_current(segments)):
                return opened
            try:
                with platform.Lock(os.path.join(self.memory, "lock")) as lock:
                    if lock.acquire(0):
                        self._finish_restore()
                        opened = self._sync_index(rebuild=rebuild)
                        opened[0].execute("BEGIN")
                        schema.load_state(opened[0])  # Takes SQLite's read lock before the archive's is freed.
                        return opened
            except (OSError, sqlite3.OperationalError):  # A read-only folder or a full disk must not stop a read.
                break
            if time.monotonic() > deadline:
                break
            time.sleep(0.005)  # The lock's holder is bringing the index level.
        return self._open_unlocked(rebuild)

    def _open_unlocked(self, rebuild: bool) -> Opened:
        """A private index, made again if a restore replaced the ledger while it was being read."""
        for _ in range(2):  # No more, since some network file systems make up new inode numbers all the time.
            before = self._inodes()
            try:
                opened = self.private_index(rebuild=rebuild)
            except FileNotFoundError:
                if self._inodes() == before:
                    raise
                continue
            if self._inodes()[: len(before)] == before:
                return opened
            opened[0].close()
        return self.private_index(rebuild=rebuild)

    def _inodes(self) -> list[int]:
        """These tell a segment that was replaced from one that has grown."""
        try:
            return [os.stat(os.path.join(self.memory, segment.name)).st_ino for segment in self.segments()]
        except FileNotFoundError:
            return [-1]

    def _index_if_current(self, segments: list[Segment]) -> Opened | None:
        """The shared index, inside a read transaction, if it reflects these segments."""
        if not os.path.exists(self.index_path):
            return None
        db = schema.connect(self.index_path, min(self.timeout, _READER_PATIENCE))
        try:
            db.execute("BEGIN")
            state = schema.load_state(db)
        except BaseException:
            db.close()
            raise
        if state and state.reflects(segments):
            return db, state
        db.close()
        return None

    def _open_locked(self, rebuild: bool) -> Opened:
        try:
            db, state = self._sync_index(rebuild=rebuild)
        except (OSError, sqlite3.OperationalError) as error:
            if isinstance(error, sqlite3.Error) and schema.is_corrupt(error) and not rebuild:
                raise
            self._sync_tail(self.segments())
            return self.private_index(rebuild=rebuild)
        if not state.unfinished:
            return db, state
        db.close()
        self.erase()
        return self._sync_index(rebuild=False)

    def erase(self) -> None:
        """Take what tombstones name out of every file. The caller holds the lock."""
        from pu.store.recovery import erase

        erase.finish(self)
        self._sync_index(rebuild=True)[0].close()

    def _sync_tail(self, segments: list[Segment]) -> None:
        """A line whose writer died before syncing it must be durable before anything is answered from it."""
        if segments:
            platform.sync_file(os.path.join(self.memory, segments[-1].name))

    def _sync_index(self, *, rebuild: bool) -> Opened:
        """The shared index, brought level with the ledger. The caller holds the lock."""
        platform.touch(self.index_path)
        patience = min(self.timeout, _READER_PATIENCE)

        def start_again() -> sqlite3.Connection:
            schema.empty(self.index_path, patience)
            return schema.connect(self.index_path, patience)

        return self._catch_up(schema.connect(self.index_path, patience), start_again, rebuild, self._sync_tail)

    def private_index(self, *, rebuild: bool = False, segments: list[Segment] | None = None) -> Opened:
        """An index in a temporary file of this process, begun from a copy of the shared one where that can be had."""
        db = schema.connect("", 0)
        if not rebuild and os.path.exists(self.index_path):
            try:
                source = schema.connect(self.index_path, 0.2)
                try:
                    source.execute("BEGIN")
                    schema.load_state(source)  # Fails if the file is busy, where a backup would wait for ever.
                    source.backup(db)
                finally:
                    source.close()
            except INDEX_FAULTS:
                rebuild = True
        return self._catch_up(db, lambda: schema.connect("", 0), rebuild, lambda _: None, segments)

    def _catch_up(
        self,
        db: sqlite3.Connection,
        start_again: Callable[[], sqlite3.Connection],
        rebuild: bool,
        settle: Callable[[list[Segment]], None],
        segments: list[Segment] | None = None,
    ) -> Opened:
        reader = Reader(self.blobs)
        try:
            segments = self.segments() if segments is None else segments
            try:
                state = schema.load_state(db)
            except sqlite3.DatabaseError as error:
                if not schema.is_corrupt(error):
                    raise
                state = None
            if state and not rebuild and state.reflects(segments):
                return db, state
            from pu.store.index import sync

            self._column_cache.clear()
            settle(segments)
            if not state or rebuild or not sync.can_continue(state, self.memory, segments):
                db.close()
                db = start_again()
                state = schema.create(db, state)
            sync.catch_up(db, state, self.memory, segments, reader)
            return db, state
        except BaseException:
            db.close()
            raise
        finally:
            reader.close()
