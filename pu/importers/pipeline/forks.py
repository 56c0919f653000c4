"""Forked sessions. A fork's transcript begins with a copy of its parent's messages, and may not name the parent.

The copies have the fork's session, and so identities of their own. They are recognised by a fingerprint that leaves
the session out: among the files of the import, in whatever order they come, and else among the archive's captures.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from pu.importers.pipeline.prepare import ALREADY_CAPTURED, ALREADY_IMPORTED, ImportedFile, Row
from pu.model.records import Capture
from pu.model.time import decode_when
from pu.store.import_state import undone_batches
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.store.store import Store

# The hook and the transcript each take the time of a prompt for themselves.
_HOOK_MICROSECONDS = 5_000_000


class Forks:
    """For each fingerprint, the one session that has the message, and why a copy in another session is skipped."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._originals: dict[bytes, tuple[str | None, str]] = {}

    def without_stored(self, file: ImportedFile, groups: Iterable[list[Row]]) -> Iterator[Row]:
        """The new rows of a file that the archive does not hold under another session. The rest are counted."""
        for rows in groups:
            for row, original in zip(rows, self._store.read(partial(_stored_originals, rows=rows)), strict=True):
                if original is None:
                    yield row
                    continue
                file.skip_reasons[ALREADY_IMPORTED if original.batch else ALREADY_CAPTURED] += 1
                file.met.add(original.id)
        self._originals.update(file.known_originals)
        file.known_originals.clear()

    def without_copies(self, files: list[ImportedFile], rows: Iterable[Row]) -> Iterator[Row]:
        """The rows that no other session of the import has. Call it once every file has been read."""
        for row in rows:
            session = row.fields.get("session")
            if row.fingerprint:
                owner, reason = self._originals.setdefault(row.fingerprint, (session, ALREADY_IMPORTED))
                if owner != session:
                    files[row.file_number].skip_reasons[reason] += 1
                    continue
            yield row


def _stored_originals(view: View, rows: list[Row]) -> list[Capture | None]:
    undone = undone_batches(view)
    return [_stored_original(view, row, undone) for row in rows]


def _stored_original(view: View, row: Row, undone: set[str]) -> Capture | None:
    """A capture from another session that has this message's words and time."""
    at = decode_when(row.fields.get("at"))
    if not row.fingerprint or not at:
        return None
    about_then = CaptureFilter(said=(at.first - _HOOK_MICROSECONDS, at.first + _HOOK_MICROSECONDS))
    for capture in view.find_captures(about_then, "oldest", text=False):
        if capture.session == row.fields.get("session") or capture.role != row.fields["role"]:
            continue
        is_imported = capture.batch and capture.batch not in undone and capture.ref == row.fields.get("ref")
        if (is_imported or capture.via == "hook") and _words(view.data(capture) or b"") == _words(row.data):
            return capture
    return None


def _words(data: bytes) -> bytes:
    """The hook keeps the outer white space and the line endings that an import tidies."""
    return data.replace(b"\r\n", b"\n").strip()
