"""Which earlier capture an edited note, entry or card is a new version of."""

from pu.importers.pipeline.prepare import File, Row
from pu.model.records import Capture
from pu.store.import_state import not_undone
from pu.store.index.keys import content_terms
from pu.store.index.schema import VARIABLES, marks
from pu.store.index.view import View

_NOTES = ("markdown", "text")


class Versions:
    def __init__(self, view: View, rows: list[Row], batch: str) -> None:
        self._view = view
        self._by_ref: dict[str | None, list[Capture]] = {}
        self._files: dict[str | None, set[tuple[str, str]]] = {}
        refs = list({fields["ref"] for _, _, _, fields, extra in rows if extra and "edited" in extra})
        for some in (refs[start : start + VARIABLES] for start in range(0, len(refs), VARIABLES)):
            for capture in view.select(f"ref IN ({marks(some)}) AND batch != ? AND {not_undone(view)}", (*some, batch)):
                self._by_ref.setdefault(capture.ref, []).append(capture)

    def _files_of(self, batch: str | None) -> set[tuple[str, str]]:
        """The format of each file of an import, with its name and with none."""
        if batch not in self._files:
            found = [r.body for r in self._view.records(f"batch:{batch}") if r.body["type"] == "file"]
            self._files[batch] = {(body["format"], name) for body in found for name in (body["name"], "")}
        return self._files[batch]

    def previous(self, file: File, name: str, row: Row) -> Capture | None:
        _, _, data, fields, _ = row
        for capture in reversed(self._by_ref.get(fields.get("ref"), ())):
            files = self._files_of(capture.batch)
            if capture.session != fields.get("session") or (file.format, "") not in files:
                continue
            # A note's path is its only id, and two folders may each have an Ideas.md.
            if file.format not in _NOTES or (file.format, name) in files or _alike(capture.text or "", data.decode()):
                return capture
        return None


def _alike(old: str, new: str) -> bool:
    before, after = set(content_terms(old)), set(content_terms(new))
    return 2 * len(before & after) >= min(len(before), len(after)) > 0
