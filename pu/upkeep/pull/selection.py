"""Deciding which of the other archive's records a pull takes, and making their references fit this archive."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.facts.privacy.preserve import has_anything_private
from pu.model import bodies
from pu.store import change_guard
from pu.store.import_state import KnownMessages, undone_batches
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.body_fields import entities_of, quotes_of, values_of
from pu.upkeep.forget.build_tombstone import FileTally
from pu.upkeep.pull.other_archive import OtherArchive

if TYPE_CHECKING:
    from pu.model.record_types import Body, FileBody

ALREADY_HERE = "already here"
FORGOTTEN = "forgotten"
# A record means nothing without the records that these fields name.
_ESSENTIAL_REFERENCES = ("target", "entity", "into", "capture", "derived_from", "derivation")
# The fields that may hold the id of one capture or claim.
_SINGLE_REFERENCES = ("target", "capture", "corrects", "derived_from", "attached_to")


class Selection:
    """Ask it about the records in ledger order, since what it decides for one bears on those that refer to it."""

    def __init__(self, store: Store, other: OtherArchive) -> None:
        self._store = store
        self._other = other
        self._known = KnownMessages()
        self._local_ids: dict[str, str] = {}  # For a message that both sides imported, its id here by its id there.
        self._unavailable: set[str] = set()  # The records that are damaged there, or refer to one that is.
        store.read(self._read_this_archive)
        self._revealing_files = self._find_revealing_files() if self._forgotten else set()

    def _read_this_archive(self, view: View) -> None:
        self._present_ids = view.scans.all_ids()
        self._known.refresh(view)
        # An import that either side has undone will be undone here, and then no longer stands in for a later one.
        undone = undone_batches(view) | self._other.undone_batches
        self._ids_by_identity = dict(view.scans.identities(except_batches=undone))
        # The records that are forgotten here and not there. Those that rest on them are added as they are met.
        self._forgotten = self._known.erased - self._other.erased_ids
        self.watch = change_guard.ChangeGuard(view)
        self.has_anything_private = has_anything_private(view)

    def require_unchanged(self, view: View) -> None:
        """What to skip was decided at the start, so the pull stops once a forget or a restore may make that wrong."""
        if self.watch.forgot(view) or self.watch.went_back(view):
            raise change_guard.archive_changed("pull")

    def _was_forgotten(self, body: Body) -> bool:
        if "identity" in body and self._known.is_forgotten(bytes.fromhex(body["identity"])):
            return True
        return body["id"] in self._known.erased

    def _find_revealing_files(self) -> set[str]:
        """The other side's file records that it would erase on hearing what was forgotten here.

        This takes a pass of its own, since a file's record comes before its captures.
        """
        files: dict[str, FileBody] = {}
        tally = FileTally()
        for body in self._other.bodies():
            if body["type"] == "file":
                files[body["id"]] = body
            elif body["type"] == "capture":
                forgotten = self._was_forgotten(body)
                if forgotten:
                    tally.note_erased(body["sha256"], body.get("via"))
                if "file" in body:
                    tally.note_origin(body["file"], erased=forgotten)
        return set(tally.revealing(files))

    def reason_to_skip(self, body: Body) -> str | None:
        id = body["id"]
        if id in self._present_ids:
            return ALREADY_HERE
        if id in self._revealing_files or self._was_forgotten(body) or self._rests_on_forgotten(body):
            self._forgotten.add(id)
            return FORGOTTEN
        if "identity" in body and (id_here := self._ids_by_identity.get(bytes.fromhex(body["identity"]))):
            self._local_ids[id] = id_here
            return ALREADY_HERE
        if self._unavailable and not self._unavailable.isdisjoint(bodies.references(body)):
            self._unavailable.add(id)
            return "resting on what is damaged"
        return None

    def _rests_on_forgotten(self, body: Body) -> bool:
        if not self._forgotten:
            return False
        essential = values_of(body, _ESSENTIAL_REFERENCES) + entities_of(body)
        sources = [quote["capture"] for quote in quotes_of(body)]
        return not self._forgotten.isdisjoint(essential) or (bool(sources) and self._forgotten.issuperset(sources))

    def mark_taken(self, id: str) -> None:
        self._present_ids.add(id)

    def mark_unavailable(self, id: str) -> None:
        """Note that a record's bytes cannot be had this time, so that what refers to it waits for another pull."""
        self._unavailable.add(id)

    def localise(self, body: Body) -> Body:
        """Change a body so that it names each message by its id here, and return it.

        References to records that were skipped as forgotten are dropped, unless a tombstone here explains them.
        """
        if not self._local_ids and not self._forgotten:
            return body
        dropped = self._forgotten - self._known.erased
        self._localise_single_references(body, dropped)
        if "against" in body:
            body["against"] = [self._local_id(id) for id in body["against"] if id not in dropped]
        if "displaces" in body:
            body["displaces"] = [self._local_id(id) for id in body["displaces"] if id not in dropped]
        if "quotes" in body:
            kept = [quote for quote in body["quotes"] if quote["capture"] not in dropped]
            body["quotes"] = [quote | {"capture": self._local_id(quote["capture"])} for quote in kept]
        return body

    def _localise_single_references(self, body: object, dropped: set[str]) -> None:
        """The body is taken as a plain dictionary, since these fields are treated alike in every type of record."""
        assert isinstance(body, dict)
        for name in _SINGLE_REFERENCES:
            if body.get(name) in dropped:
                del body[name]
            elif body.get(name) in self._local_ids:
                body[name] = self._local_ids[body[name]]

    def _local_id(self, id: str) -> str:
        return self._local_ids.get(id, id)
