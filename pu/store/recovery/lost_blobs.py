"""Finding a pack again when the tombstone that renamed it is damaged, so that its other messages stay readable."""

from __future__ import annotations

import os
from functools import cached_property

from pu.model.records import Body
from pu.store import ledger
from pu.store.blobs import Reader
from pu.store.ledger import Segment


class StandIns:
    """Adds to the reader's `earlier`. A wrong guess is harmless, since each capture is checked by its own hash."""

    def __init__(self, reader: Reader, folder: str, segments: list[Segment]) -> None:
        self._reader, self._folder, self._segments = reader, folder, segments
        self._present: set[str] = set()

    @cached_property
    def _candidates(self) -> list[str]:
        """The blobs that no capture was written with. A sound ledger has no use for any."""
        named, damaged = set[str](), False
        for _, entry in ledger.walk(self._folder, self._segments):
            damaged |= bool(entry.problem)
            records = (body for transaction in entry.transactions for body in transaction.bodies)
            named.update(str(body.get("blob")) for body in records if isinstance(body, dict))
        return [name for name in self._reader.blobs.names() if name not in named] if damaged else []

    def find(self, capture: Body) -> None:
        reader, name = self._reader, capture["blob"]
        if name == capture["sha256"] or name in self._present:  # Only a pack is ever renamed.
            return
        place = (capture["start"], capture["size"], capture["sha256"])
        if os.path.exists(reader.blobs.path(name)):
            self._present.add(name)
        elif reader.read(name, *place) is None:
            for other in self._candidates:
                if reader.read(other, *place) is not None:
                    reader.earlier[name] = other
                    return
