"""Finding a blob again when the tombstone that renamed it is damaged.

An import packs many messages into one blob. Forgetting one of them replaces the blob by a copy under a new name, which
only the tombstone records. Without this search, damage to that one line would make all the other messages unreadable.
"""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from pu.store import ledger
from pu.store.blobs import BlobReader
from pu.store.ledger import Segment

if TYPE_CHECKING:
    from pu.model.record_types import CaptureBody


class LostBlobFinder:
    """Tells a reader where else to look. A wrong guess is harmless, since each capture is checked by its own hash."""

    def __init__(self, reader: BlobReader, folder: str, segments: list[Segment]) -> None:
        self._reader = reader
        self._folder = folder
        self._segments = segments
        self._known_to_exist: set[str] = set()

    @cached_property
    def _candidates(self) -> list[str]:
        """The blobs that no capture was written with; none if the ledger is sound, since no tombstone is then lost."""
        named: set[str] = set()
        ledger_is_damaged = False
        for _, entry in ledger.walk(self._folder, self._segments):
            if entry.problem:
                ledger_is_damaged = True
            for transaction in entry.transactions:
                named.update(str(body.get("blob")) for body in transaction.bodies if isinstance(body, dict))
        if not ledger_is_damaged:
            return []
        return [name for name in self._reader.blobs.names() if name not in named]

    def find(self, capture: CaptureBody) -> None:
        """If the capture's blob is missing and another holds its bytes, note that one in the reader's `earlier`."""
        name = capture["blob"]
        # A blob that holds just one capture is never renamed.
        if name == capture["sha256"] or name in self._known_to_exist:
            return
        if os.path.exists(self._reader.blobs.path(name)):
            self._known_to_exist.add(name)
        elif not self._can_read(capture, name):
            for candidate in self._candidates:
                if self._can_read(capture, candidate):
                    self._reader.earlier[name] = candidate
                    return

    def _can_read(self, capture: CaptureBody, blob: str) -> bool:
        return self._reader.read(blob, capture["start"], capture["size"], capture["sha256"]) is not None
