"""Which earlier capture an edited note, entry or card is a new version of."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.importers.formats.registry import NOTE_FORMATS
from pu.importers.pipeline.prepare import Row
from pu.model.records import Capture
from pu.store.import_state import undone_batches
from pu.store.index import keys
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import FileBody

_MIN_SHARED_TERMS = 0.5  # As a share of the terms of the shorter text.


class Versions:
    """The captures of other imports that have the same refs as some rows."""

    def __init__(self, view: View, rows: list[Row], batch_id: str) -> None:
        self._view = view
        self._by_ref: dict[str | None, list[Capture]] = {}
        self._names_by_batch: dict[str, dict[str, set[str]]] = {}
        refs = list({row.fields["ref"] for row in rows})
        for capture in view.imported_with_refs(refs, except_batches={batch_id, *undone_batches(view)}):
            self._by_ref.setdefault(capture.ref, []).append(capture)

    def previous(self, row: Row, file: FileBody) -> Capture | None:
        """The latest capture with the row's ref and session that was imported in the format of the row's `file`."""
        for capture in reversed(self._by_ref.get(row.fields["ref"], [])):
            if capture.batch is None or capture.session != row.fields.get("session"):
                continue
            names = self._file_names(capture.batch).get(file["format"])
            if not names:
                continue
            if file["format"] not in NOTE_FORMATS:
                return capture
            # A note's ref is only its path, and two folders may each have an Ideas.md.
            if file["name"] in names or _share_most_terms(capture.text or "", row.data.decode()):
                return capture
        return None

    def _file_names(self, batch_id: str) -> dict[str, set[str]]:
        """The names of the files of an import, by format."""
        if batch_id not in self._names_by_batch:
            names: dict[str, set[str]] = {}
            for record in self._view.records(keys.in_batch(batch_id)):
                body = record.body
                if body["type"] == "file":
                    names.setdefault(body["format"], set()).add(body["name"])
            self._names_by_batch[batch_id] = names
        return self._names_by_batch[batch_id]


def _share_most_terms(old: str, new: str) -> bool:
    old_terms, new_terms = set(keys.content_terms(old)), set(keys.content_terms(new))
    shorter = min(len(old_terms), len(new_terms))
    return shorter > 0 and len(old_terms & new_terms) >= _MIN_SHARED_TERMS * shorter
