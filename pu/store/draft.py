"""A write that is being put together. Nothing reaches the ledger until the store commits the draft."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from pu.model.bodies import fault
from pu.model.errors import PuError, quoted
from pu.model.records import Body
from pu.store import lines
from pu.store.blobs import Staged
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_factory import BodyFactory
from pu.store.index.writer import IndexWriter


def _new_body(record_type: str, /, **fields: object) -> Any:
    """A record with a fresh id and salt. Fields that are None or False are left out."""
    random = os.urandom(26).hex()
    body: dict[str, object] = {"type": record_type, "id": random[:20], "salt": random[20:]}
    for name, value in fields.items():
        if value is not None and value is not False:
            body[name] = value
    return body


new_body: BodyFactory = _new_body


class Draft:
    """Its `view` sees the records added so far, so that one step of a write can build on another."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.indexer = IndexWriter(view.db, view.state, view.reader)
        self.lines: list[tuple[bytes, list[str]]] = []  # Each with the blobs that must be on disk before it.
        self.landed = 0  # How many of them are on disk.
        self.needs_rebuild = False
        self.batch: str | None = None  # The import that new claims and entities belong to.
        self._bodies: list[Body] = []
        self._blobs: list[str] = []
        view.now = max(view.now, view.state.head.time + 1)

    def keep(self, content: bytes | Staged) -> str:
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

    def extend(self, bodies: list[Body]) -> None:
        if bodies and not self._bodies and not self.view.state.head.seq:
            bodies = [new_body("archive"), *bodies]
        for body in (body for body in bodies if "identity" not in body):  # An import's many are alike, and plain.
            if problem := fault(body):
                raise PuError(
                    "bad-record", f"This {body['type']} {problem}, so it was not written.", "Check the input."
                )
        if self.batch:
            bodies = [body | {"batch": self.batch} if body["type"] in ("claim", "entity") else body for body in bodies]
        self._bodies += bodies
        self.needs_rebuild |= any(body["type"] == "tombstone" for body in bodies)
        self.indexer.add(bodies, self.view.now)

    def cut(self) -> None:
        """End the transaction. What is added afterwards goes in another, which may fail alone."""
        if self._bodies:
            last = self.view.state.head
            line, head = lines.encode(last.seq + 1, self.view.now, last.hash, self._bodies)
            self.indexer.end(head)
            self.lines.append((line, self._blobs))
            self._bodies, self._blobs = [], []
            self.view.now += 1

    def earlier_result(self, key: str | None, request: object) -> list[str] | None:
        """The ids that the write named `key` gave, if it has been done. The same key for another request is refused."""
        for record in self.view.records(f"key:{key}") if key else ():
            if record.body["request"] != _fingerprint(record.body["salt"], request):
                hint = "Use a new key for new content."
                raise PuError("key-reused", f"The key {quoted(key)} already names a different write.", hint)
            return list(record.body["result"])
        return None

    def name_write(self, key: str | None, request: object, result: list[str]) -> None:
        if key:
            body = new_body("key", key=key, result=result)
            self.extend([body | {"request": _fingerprint(body["salt"], request)}])


def _fingerprint(salt: str, request: object) -> str:
    return sha256((salt + json.dumps(request, sort_keys=True)).encode()).hexdigest()
