"""Putting a draft on disk: blobs first, then its line, then the index."""

from __future__ import annotations

import os
import sqlite3
from typing import TYPE_CHECKING

from pu.store import ledger, platform
from pu.store.draft import Draft

if TYPE_CHECKING:
    from pu.store.store import Store


def commit(store: Store, draft: Draft) -> None:
    """Append each of the draft's transactions. One that fails leaves nothing behind."""
    state = draft.view.state
    first = not store.exists()
    name = _open_segment(store, draft)
    for line, blobs in draft.lines:
        if state.progress(name)["end"] >= ledger.SEGMENT_BYTES:
            name = ledger.following(name)
        path = os.path.join(store.memory, name)
        new = [blob for blob in blobs if not os.path.exists(store.blobs.path(blob))]
        try:
            for blob in blobs:
                store.blobs.put(blob, draft.view.reader.pending[blob])
            platform.append(path, line)
        except platform.UnsettledError:
            raise
        except OSError:
            for blob in new:
                platform.discard(store.blobs.path(blob))
            if name not in state.segments:
                platform.discard(path)
            raise
        draft.landed += 1
        state.note_read(name, line)
    if first:
        store.notify(f"Created an archive at {store.root}.")
    # The write is safe now. An index that misses it is noticed, and catches up, at the next read.
    try:
        for segment in ledger.segments(store.memory)[-draft.landed - 1 :]:
            state.note_seen(segment)
        if not draft.needs_rebuild:
            draft.indexer.commit()
    except (OSError, sqlite3.Error, UnicodeDecodeError, MemoryError):
        return


def _open_segment(store: Store, draft: Draft) -> str:
    """The segment to append to, which ends with a whole line."""
    state = draft.view.state
    segments = state.segments
    if not segments:
        return ledger.following(None)
    name = next(reversed(segments))
    end, path = segments[name]["end"], os.path.join(store.memory, name)
    if segments[name]["size"] > end:
        kept = ledger.set_aside(store.memory, name, end)
        store.notify(f"The ledger ended in a torn line, from a write that was cut off. It is set aside in {kept}.")
        if state.lost and state.lost[0] == state.head.seq - len(draft.lines) + 1:
            state.lost = None  # What was missing is this fragment, and it has now been reported.
    if end and b"".join(platform.chunks(path, end - 1, 1)) != b"\n":
        return ledger.following(name)  # Its last newline is damaged, and a line added there would run into it.
    return name
