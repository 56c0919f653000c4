"""Notes whose text the archive has, but which have since been given another title or more tags."""

from pu.importers.reader_types import CaptureFields
from pu.model.message_identity import identity
from pu.model.records import heading
from pu.store.index import keys
from pu.store.index.view import View
from pu.store.store import Store
from pu.text.tokenizer import terms


class Retitled:
    """A message's identity leaves out its title and tags, so such a note needs a second one to be a new version."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._headings: dict[str, dict[bytes, str]] = {}  # By format, and then by identity. Read when first needed.

    def new_identity(self, format: str, held_identity: bytes, fields: CaptureFields) -> bytes | None:
        """None unless the title and tags in `fields` have a word by which the held capture cannot be found."""
        new = heading(fields.get("title"), fields.get("file_name"), fields.get("tags", ()))
        if not new:
            return None
        if format not in self._headings:
            self._headings[format] = self._store.read(lambda view: _headings_in_format(view, format))
        old = self._headings[format].get(held_identity)
        if old is None or old == new or set(terms(new)) <= set(terms(old)):
            return None
        return identity(format, None, held_identity.hex(), None, None, new.encode())


def _headings_in_format(view: View, format: str) -> dict[bytes, str]:
    """Of the captures that were imported together with a file in this format. No others can get a new version."""
    batches = {record.body["batch"] for record in view.records(keys.FILES) if record.body["format"] == format}
    return {digest: found for batch in batches for digest, found in view.scans.headings(batch)}
