"""The titles and tags of notes and journal entries whose captures were written without them.

They are read from the kept original whenever such a capture is indexed, so the ledger does not change.
"""

from __future__ import annotations

import json
import posixpath
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pu.model.errors import PuError
from pu.store.blobs import BlobReader
from pu.store.index.schema import State
from pu.text.encoding import detect_encoding
from pu.text.front_matter import NO_FRONT_MATTER, split_front_matter, title_in_path

if TYPE_CHECKING:
    from pu.model.record_types import CaptureBody, FileBody


class KeptOriginal:
    """The kept file of an import."""

    def __init__(self, file: FileBody, reader: BlobReader, state: State) -> None:
        self._is_note = file["format"] in ("markdown", "text")
        self._front_matter = NO_FRONT_MATTER
        self._tags_by_entry: dict[str, list[str]] = {}
        if file["format"] == "markdown":
            self._front_matter, _ = split_front_matter(_text_of(file, reader, state))
        elif file["format"] in ("dayone", "jrnl"):
            self._tags_by_entry = _tags_by_entry(_text_of(file, reader, state))

    def completed(self, body: CaptureBody, text: str) -> CaptureBody:
        """A capture from this file, with the name, title and tags that an import would now give it."""
        body = body.copy()
        if self._is_note and "ref" in body:
            body["file_name"] = posixpath.basename(body["ref"])
            if title := self._front_matter.title() or title_in_path(body["ref"]):
                body["title"] = title
        if tags := self._front_matter.tags() or self._tags_by_entry.get(body.get("ref", text)):
            body["tags"] = tags
        return body


def _text_of(file: FileBody, reader: BlobReader, state: State) -> str:
    """Empty if the file is damaged, or its encoding cannot be told."""
    data = reader.read(file["sha256"], 0, file["size"], file["sha256"])
    if data is None:
        state.note_unread(reader.blobs, file["sha256"])
        return ""
    try:
        text = data.decode(detect_encoding(data, None), "replace")
    except PuError:
        return ""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _tags_by_entry(export: str) -> dict[str, list[str]]:
    """The tags in a journal's JSON export, by Day One's id of each entry or else by its text."""
    entries: Any = None
    with suppress(ValueError, RecursionError):
        document = json.loads(export)
        entries = document.get("entries") if type(document) is dict else document
    found = {}
    for entry in entries if type(entries) is list else ():
        if type(entry) is dict and type(entry.get("tags")) is list:
            key = entry.get("uuid") or f"{entry.get('title') or ''}\n{entry.get('body') or ''}"
            found[str(key).strip()] = [
                tag.encode(errors="replace").decode() for tag in entry["tags"] if tag and type(tag) is str
            ]
    return found
