"""Google Keep, as Takeout exports it: a JSON file for each note."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from pu.importers.formats.shared.json_files import documents, has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, clean_message
from pu.importers.readers.source import Source
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError

_NOTE_KEYS = ("userEditedTimestampUsec", "createdTimestampUsec", "textContent", "listContent")


def recognises(probe: Probe) -> bool:
    # The times come after the text, so in a long note they lie beyond the probe.
    marks = "isTrashed|isPinned|isArchived"
    return has_keys(probe.head, "userEditedTimestampUsec") or has_keys(probe.head, marks, "|".join(_NOTE_KEYS))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for document in documents(source, options):
        for note in document if type(document) is list else [document]:
            if type(note) is not dict or not any(key in note for key in _NOTE_KEYS):
                hint = "Export Keep from takeout.google.com, and import the zip."
                raise PuError("bad-format", f"{source.name} is not a note from Google Keep.", hint, path=source.name)
            yield _item(note, os.path.basename(source.name))


def _item(note: dict[str, Any], file_name: str) -> ImportedMessage | Skipped:
    if note.get("isTrashed") is True:
        return Skipped("in the trash")
    title, written = note.get("title") or "", note.get("textContent") or ""
    if type(title) is not str or type(written) is not str:
        return MALFORMED
    created = note.get("createdTimestampUsec")
    try:
        at = machine_time(created or note.get("userEditedTimestampUsec") or None)
    except PuError:
        return UNDATABLE
    lines = [written] if written.strip() else []
    for item in _having(note.get("listContent"), "text"):
        lines.append(f"- [{'x' if item.get('isChecked') else ' '}] {item['text']}")
    # A link that was shared to Keep is not in the text. The title and summary beside it are the page's words.
    links = [link["url"] for link in _having(note.get("annotations"), "url")]
    text = "\n".join(lines + [link for link in links if not any(link in line for line in lines)])
    if not text and not title.strip() and note.get("attachments"):
        return Skipped("media")
    # A note has no id, and the file of an untitled one is renamed at each edit.
    ref = f"{created} {title}" if created else file_name
    labels = [label["name"] for label in _having(note.get("labels"), "name")]
    # In a note with nothing else, the title is all that the person wrote.
    return clean_message(text or title, at, ref=ref, title=title if text else None, tags=labels)


def _having(records: object, key: str) -> list[dict[str, Any]]:
    """The objects in a list that have some text under `key`."""
    listed = records if type(records) is list else []
    return [each for each in listed if type(each) is dict and type(each.get(key)) is str and each[key].strip()]
