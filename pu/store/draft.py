"""A write that is being put together. Nothing reaches the ledger until the store commits the draft."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from pu.model.bodies import fault
from pu.model.errors import PuError, quoted
from pu.model.hashing import sha256
from pu.model.messages import Message
from pu.model.time import stamp
from pu.store import clock, lines
from pu.store.blobs import Staged
from pu.store.index import keys
from pu.store.index.view import View
from pu.store.index.writer import IndexWriter

if TYPE_CHECKING:
    from pu.model.record_factory import BodyFactory
    from pu.model.record_types import Body

_ID_BYTES = 10
_SALT_BYTES = 16  # The salt keeps anyone from confirming a guess at a forgotten body by its digest.


def _new_body(record_type: str, /, **fields: object) -> Any:
    """A body with a fresh id and salt. Fields that are None or False are left out. `BodyFactory` gives its types."""
    random = os.urandom(_ID_BYTES + _SALT_BYTES)
    body: dict[str, object] = {"type": record_type, "id": random[:_ID_BYTES].hex(), "salt": random[_ID_BYTES:].hex()}
    for name, value in fields.items():
        if value is not None and value is not False:
            body[name] = value
    return body


new_body: BodyFactory = _new_body


class Draft:
    """The transactions of one write. Its `view` sees the records added so far, so one step can build on another."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.indexer = IndexWriter.for_view(view)
        # The line of each finished transaction, with the blobs that must be on disk before it.
        self.lines: list[tuple[bytes, list[str]]] = []
        self.committed = 0  # How many of them are on disk.
        self.needs_rebuild = False  # It holds a tombstone, so the index is to be made anew rather than added to.
        self.batch: str | None = None  # The import that new claims and entities belong to.
        self.reads_backlog = False  # New claims come from a model that goes through old captures.
        self._bodies: list[Body] = []  # Of the transaction that is still open.
        self._blobs: list[str] = []  # Likewise.
        view.now = clock.not_before(view.state.reading + 1, view.now)

    @property
    def _recorded(self) -> int:
        """The open transaction's recorded time, which rises with every transaction whatever the clock does."""
        return max(self.view.now, self.view.state.head.time + 1)

    def add_blob(self, content: bytes | Staged) -> str:
        """Store a blob along with the next transaction, and return its name."""
        name = content.sha256 if isinstance(content, Staged) else sha256(content).hexdigest()
        self.view.reader.pending[name] = content
        self._blobs.append(name)
        return name

    @property
    def add(self) -> BodyFactory:
        """Add a new record, as in `draft.add("close", capture=id, reason=reason)`, and return its body."""
        return self._add

    def _add(self, record_type: str, /, **fields: object) -> Any:
        body = _new_body(record_type, **fields)
        self.extend([body])
        return body

    def extend(self, bodies: Sequence[Body]) -> None:
        """Add records that were made elsewhere, such as by `new_body`. A malformed one raises `bad-record`."""
        archive_is_empty = not self._bodies and not self.view.state.head.seq
        if bodies and archive_is_empty:
            bodies = [new_body("archive"), *bodies]
        for body in bodies:
            # A capture with an identity is not checked: an import adds a great many, all made by the same code.
            if "identity" not in body and (problem := fault(body)):
                cause = f"This {body['type']} {problem}, so it was not written."
                raise PuError("bad-record", cause, "Check the input.", type=body["type"], problem=problem)
        if self.batch:
            bodies = [_in_batch(body, self.batch) for body in bodies]
        self._bodies += bodies
        if any(body["type"] == "tombstone" for body in bodies):
            self.needs_rebuild = True
        self.indexer.add(bodies, self._recorded, self.view.now)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A step that may be refused alone: if it raises `PuError`, its records are dropped. It must add no capture."""
        count = len(self._bodies)
        try:
            with self.indexer.savepoint():
                yield
        except PuError:
            del self._bodies[count:]
            self.view.clear_key_cache()
            raise

    def end_transaction(self) -> None:
        """End the transaction. What is added afterwards goes in another, which may fail alone."""
        if self._bodies:
            last = self.view.state.head
            if self._recorded != self.view.now:
                self.add("clock", time=stamp(self.view.now))
            line, head = lines.encode(last.seq + 1, self._recorded, last.hash, self._bodies)
            self.indexer.end(head, self.view.now)
            self.lines.append((line, self._blobs))
            self._bodies, self._blobs = [], []
            self.view.now += 1

    def earlier_result(self, key: str | None, request: object) -> list[str] | None:
        """The ids that the write with this idempotency key gave, or None if there has been no such write.

        `request` is JSON data that describes the write. If the key was used for another, this raises `key-reused`.
        """
        records = self.view.records(keys.write_named(key)) if key else []
        if not records:
            return None
        earlier = records[0].body
        if earlier["request"] != _fingerprint(earlier["salt"], request):
            cause = f"The key {quoted(key)} already names a different write."
            raise PuError("key-reused", cause, Message("store.key-reused"), key=key)
        return list(earlier["result"])

    def record_key(self, key: str | None, request: object, result: list[str]) -> None:
        """Record the idempotency key of this write, if it has one, so that `earlier_result` finds it on a retry."""
        if key:
            body = new_body("key", key=key, result=result, request="")
            body["request"] = _fingerprint(body["salt"], request)
            self.extend([body])


def _in_batch(body: Body, batch: str) -> Body:
    """A claim or an entity as part of an import. Any other record is returned as it is."""
    if body["type"] != "claim" and body["type"] != "entity":
        return body
    copy = body.copy()
    copy["batch"] = batch
    return copy


def _fingerprint(salt: str, request: object) -> str:
    return sha256((salt + json.dumps(request, sort_keys=True)).encode()).hexdigest()
