"""Appending the records that another copy of the archive has and this one lacks. The other is only read."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from pu.model import bodies
from pu.model.errors import NotFoundError, PuError
from pu.model.records import Body
from pu.model.time import stamp
from pu.model.vocabulary import ME
from pu.store import change_guard, ledger, platform
from pu.store.blobs import Reader, Staged
from pu.store.draft import Draft
from pu.store.import_state import Known, not_undone
from pu.store.index import sync
from pu.store.index.schema import State
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.backup import catalog, ledger_scan, snapshot
from pu.upkeep.forget import build_tombstone, request
from pu.upkeep.pull import conflicts

T = TypeVar("T")
_LOCAL = ("archive", "key", "hold", "tombstone")  # Tombstones go first, and by another way.
_EARLY = ("capture", "batch", "file")
_NAMING = ("entity", "name", "trait", "merge", "batch")  # An imported entity refers to its batch.
_PRIVATE_NAME = rb'\{"type":"(?:entity|trait)"[^\t]*"private":true'
_NEEDS = ("target", "entity", "into", "capture", "derived_from")
_TRANSACTION, _TRANSACTION_BYTES, _TURN = 1000, 4 << 20, 8
HELD = "already here"


class Pulled(NamedTuple):
    batch: None  # Records keep the batches that they were imported in.
    added: int
    skipped: int
    counts: dict[str, int]  # What was added, by type.
    reasons: dict[str, int]
    forgotten: int  # Tombstones that were new here.
    proposals: int  # Changes that met one made here, and wait for the person.
    damaged: int  # Places on the other side that could not be read. Pulling again takes them once they can be.
    dry_run: bool


class _Other:
    """The other archive, read straight from its files."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.segments = store.segments()
        found = list(sync.tombstones(State(), store.memory, self.segments))
        self.tombstones = [body for _, body in found]
        self.erased = bodies.erased_ids(self.tombstones)
        self._erasures = sync.Erasures(found)
        self.reader = Reader(store.blobs)
        self.reader.earlier = self._erasures.earlier()
        self.ids: set[str] = set()  # Of its records other than captures, as far as they have been read.
        self.held: set[str] = set()
        self.damaged = 0

    def has_private_names(self) -> bool:
        return any(re.search(_PRIVATE_NAME, raw) for raw in ledger_scan.raw_lines(self.store))

    def bodies(self) -> Iterator[Body]:
        archive, self.damaged = ME, 0
        for _, entry in ledger.walk(self.store.memory, self.segments):
            self.damaged += bool(entry.problem)
            for transaction in entry.transactions:
                origin = None
                for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                    if body is None or digest in self._erasures.digests:
                        continue
                    if bodies.fault(body):
                        self.damaged += 1
                        continue
                    if body["type"] == "capture":
                        body["blob"] = self._erasures.blob(body["blob"], transaction.head.seq)
                    else:
                        self.ids.add(body["id"])
                    if body["type"] == "archive":
                        archive = body["id"]
                    elif body["type"] == "hold":
                        (self.held.discard if "lifted" in body else self.held.add)(body["target"])
                    elif body["type"] not in _LOCAL:
                        origin = origin or {"archive": archive, "time": stamp(transaction.head.time)}
                        yield {"type": body["type"], **body, "origin": body.get("origin", origin)}


class _Pull:
    def __init__(self, store: Store, other: _Other, dry_run: bool) -> None:
        self.store, self.other, self.dry_run = store, other, dry_run
        self.counts: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.known = Known()
        self.twins: dict[str, str] = {}  # For a message that was imported on both sides, its id here.
        self.gone: set[str] = set()  # Forgotten here, or resting on what is.
        self.absent: set[str] = set()  # Not to be had this time.
        self.ids: set[str] = set()
        self._taken_first: set[str] = set()
        self._by_identity: dict[bytes, str] | None = None
        store.read(self._look)
        self.telling = self._telling_files() if self.gone else set()

    def _look(self, view: View) -> None:
        self.ids = {id for (id,) in view.db.execute("SELECT id FROM captures UNION ALL SELECT id FROM records")}
        self.known.refresh(view)
        self.gone = self.known.erased - self.other.erased
        self._watch = change_guard.Watch(view)
        self._has_private_names = bool(view.record_numbers("private", 1))

    def _is_forgotten(self, body: Body) -> bool:
        by_identity = "identity" in body and self.known.is_forgotten(bytes.fromhex(body["identity"]))
        return by_identity or body["id"] in self.known.erased

    def _telling_files(self) -> set[str]:
        """The other side's files that it would erase on hearing what was forgotten here. Each precedes its captures."""
        records, going, losing, keeping = {}, set(), set[str](), set[str]()
        for body in self.other.bodies():
            if body["type"] == "file":
                records[body["id"]] = body
            elif body["type"] == "capture":
                if forgotten := self._is_forgotten(body):
                    going.add((body["sha256"], body.get("via")))
                if "file" in body:
                    (losing if forgotten else keeping).add(body["file"])
        return set(build_tombstone.telling_files(records, going, losing, keeping))

    def _require_unchanged(self, view: View) -> None:
        """What to skip was decided at the start, so the pull stops once that may be wrong."""
        if self._watch.forgot(view) or self._watch.went_back(view):
            raise change_guard.changed("pull")

    def _commit(self, job: Callable[[Draft], T]) -> T:
        def guarded(draft: Draft) -> tuple[T, View]:
            self._require_unchanged(draft.view)
            return job(draft), draft.view

        result, view = self.store.write(guarded, dry_run=self.dry_run, checked=True)
        self._watch.reach(view)
        return result

    def _twin(self, found: bytes) -> str:
        def index(view: View) -> dict[bytes, str]:
            self._require_unchanged(view)
            return dict(
                view.db.execute(f"SELECT identity, id FROM captures WHERE identity NOT NULL AND {not_undone(view)}")
            )

        if self._by_identity is None:
            self._by_identity = self.store.read(index)
        return self._by_identity[found]

    def _reason_to_skip(self, body: Body) -> str | None:
        if body["id"] in self.ids:
            return HELD
        found = bytes.fromhex(body["identity"]) if "identity" in body else None
        quoted = [quote["capture"] for quote in body.get("quotes", ())]
        needed = [*(body[name] for name in _NEEDS if name in body), *body.get("entities", ())]
        forgotten = body["id"] in self.telling or self._is_forgotten(body)
        if forgotten or not self.gone.isdisjoint(needed) or (quoted and self.gone.issuperset(quoted)):
            self.gone.add(body["id"])
            return "forgotten"
        if found and found in self.known.held:
            self.twins[body["id"]] = self._twin(found)
            return HELD
        if self.absent and not self.absent.isdisjoint(bodies.references(body)):
            self.absent.add(body["id"])
            return "resting on what is damaged"
        return None

    def _localised(self, body: Body) -> Body:
        """Its references lead to the twins here, and not to what was passed over with no tombstone to explain it."""
        lost = self.gone - self.known.erased if self.gone else set()
        for name in ("target", "capture", "corrects", "derived_from", "attached_to"):
            if body.get(name) in lost:
                del body[name]
            elif body.get(name) in self.twins:
                body[name] = self.twins[body[name]]
        for name in (name for name in ("against", "displaces") if name in body):
            body[name] = [self.twins.get(id, id) for id in body[name] if id not in lost]
        if "quotes" in body:
            kept = (quote for quote in body["quotes"] if quote["capture"] not in lost)
            body["quotes"] = [quote | {"capture": self.twins.get(quote["capture"], quote["capture"])} for quote in kept]
        return body

    def _content(self, body: Body) -> bytes | Staged | None:
        """A capture's words or a kept original, checked; None if they are missing or changed."""
        other = self.other
        if body["type"] == "capture" and "media" not in body:
            return other.reader.read(body["blob"], body["start"], body["size"], body["sha256"])
        if not other.store.blobs.is_sound(body["sha256"]):
            return None
        return b"" if self.dry_run else self.store.blobs.stage(platform.chunks(other.store.blobs.path(body["sha256"])))

    def take_names_first(self) -> None:
        """A private entity hides the captures that name it, so it must be here before an agent could see those."""
        if self.dry_run or not (self._has_private_names or self.other.has_private_names()):
            return
        naming, new = set(), []
        for body in self.other.bodies():
            if body["type"] in _NAMING or (body["type"] == "decision" and body["target"] in naming):
                naming.add(body["id"])
                if not self._reason_to_skip(body):
                    new.append(self._localised(body))
        self.take_records(new)
        self._taken_first = {body["id"] for body in new}

    def take_captures(self) -> list[Body]:
        """Write the captures, and return the other records. Those go in one transaction, with their conflicts."""
        later: list[Body] = []
        turn: list[list[tuple[Body, bytes | Staged]]] = [[]]
        size = 0
        try:
            for body in (body for body in self.other.bodies() if body["id"] not in self._taken_first):
                reason = self._reason_to_skip(body)
                content: bytes | Staged = b""
                if not reason and (body["type"] == "capture" or "kept" in body):
                    found = self._content(body)
                    if found is None:
                        reason = "damaged or not yet copied"
                        self.absent.add(body["id"])
                        self.other.damaged += 1
                    content = found or b""
                if reason:
                    self.reasons[reason] += 1
                    continue
                self.ids.add(body["id"])
                if body["type"] not in _EARLY:
                    later.append(self._localised(body))
                    continue
                turn[-1].append((self._localised(body) if self.twins or self.gone else body, content))
                size += len(content) if isinstance(content, bytes) else 0
                if len(turn[-1]) >= _TRANSACTION or size >= _TRANSACTION_BYTES:
                    if len(turn) >= _TURN:
                        self._write(turn)
                    turn.append([])
                    size = 0
            self._write(turn)
        finally:
            _discard(turn)
        return later

    def _write(self, turn: list[list[tuple[Body, bytes | Staged]]]) -> None:
        def job(draft: Draft) -> list[Body]:
            added = []
            for group in turn:
                new = [(dict(body), content) for body, content in group if not _is_here(draft.view, body["id"])]
                texts = [(body, data) for body, data in new if isinstance(data, bytes) and body["type"] == "capture"]
                blob, start = draft.keep(b"\n".join(data for _, data in texts)) if texts else None, 0
                for body, data in texts:
                    body.update(blob=blob, start=start)
                    start += len(data) + 1
                for staged in (content for _, content in new if isinstance(content, Staged)):
                    draft.keep(staged)
                draft.extend([body for body, _ in new])
                draft.cut()
                added += [body for body, _ in new]
            return added

        planned = [body for group in turn for body, _ in group]
        added = planned if self.dry_run or not planned else self._commit(job)
        self.counts.update(body["type"] for body in added)
        _discard(turn)
        turn.clear()

    def take_records(self, later: list[Body]) -> int:
        def job(draft: Draft) -> tuple[list[Body], int]:
            new = [body for body in later if not draft.view.record(body["id"])]
            draft.extend(new)
            conflicts.join_namesakes(draft, new, self.other.ids)
            holds = conflicts.hold_conflicts(draft, new, self.other.ids, self.other.held)
            conflicts.lift_settled(draft)
            return new, holds

        new, holds = self._commit(job) if later else ([], 0)
        self.counts.update(body["type"] for body in new)
        return holds


def _is_here(view: View, id: str) -> bool:
    return view.position(id) is not None or view.record(id) is not None


def _discard(turn: list[list[tuple[Body, bytes | Staged]]]) -> None:
    for content in (content for group in turn for _, content in group if isinstance(content, Staged)):
        platform.discard(content.path)


def _pull_folder(store: Store, root: str, dry_run: bool) -> Pulled:
    source = Store(root, store.notify, store.timeout)
    if not source.exists():
        hint = "Name another archive's folder or a snapshot. `pu import` reads other files."
        raise NotFoundError("no-archive", f"There is no archive or snapshot at {root}.", hint)
    if os.path.exists(store.root) and os.path.samefile(root, store.root):
        raise PuError("same-archive", f"{root} is this archive.", "Name the other computer's copy, or its snapshot.")
    with source.storage_errors("read"):
        other = _Other(source)
        try:
            # First, so that words forgotten there are not brought here a moment before they are erased.
            forgotten = request.carry(store, other.tombstones, dry_run=dry_run)
            job = _Pull(store, other, dry_run)
            job.take_names_first()
            proposals = job.take_records(job.take_captures())
        finally:
            other.reader.close()
    counts, reasons = dict(sorted(job.counts.items())), dict(sorted(job.reasons.items()))
    return Pulled(
        None, job.counts.total(), job.reasons.total(), counts, reasons, forgotten, proposals, other.damaged, dry_run
    )


def pull(store: Store, path: str, *, dry_run: bool) -> Pulled:
    """`path` is an archive's folder, a snapshot, or a folder of snapshots, of which the newest is taken."""
    if os.path.isdir(path) and not Store(path, store.notify, store.timeout).exists():
        # One that is still being copied has no manifest yet, and is passed over.
        path = next((one.path for one in catalog.known(catalog.zips(path), None)), path)
    if not os.path.isfile(path):
        return _pull_folder(store, path, dry_run)
    with tempfile.TemporaryDirectory(prefix="pu-") as scratch:
        snapshot.unpack(path, os.path.join(scratch, "archive"))
        return _pull_folder(store, os.path.join(scratch, "archive"), dry_run)
