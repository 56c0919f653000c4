"""Files that an earlier import read in another format. Their messages have other identities, and would be doubled."""

from __future__ import annotations

from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from pu.importers.formats.registry import NOTE_FORMATS
from pu.importers.readers.source import Source
from pu.store import platform
from pu.store.import_state import undone_batches
from pu.store.index import keys
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.importers.reader_types import Reading


class EarlierFile(NamedTuple):
    """A file as an earlier import recorded it."""

    batch: str
    format: str
    sha256: str
    undone: bool
    private: bool


class EarlierFiles:
    """The files of all earlier imports."""

    def __init__(self, view: View) -> None:
        undone = undone_batches(view)
        self._by_size: dict[int, list[EarlierFile]] = {}
        for record in view.records(keys.FILES):
            body = record.body
            file = EarlierFile(
                batch=body["batch"],
                format=body["format"],
                sha256=body["sha256"],
                undone=body["batch"] in undone,
                private="private" in body,
            )
            self._by_size.setdefault(body["size"], []).append(file)

    def in_other_formats(self, reading: Reading) -> list[EarlierFile]:
        """The records of these same bytes in another format, unless they are imported in this format as well."""
        same_size = self._by_size.get(reading.source.size, [])
        if all(_alike(file.format, reading.format) for file in same_size):
            return []
        digest = _digest(reading.source)
        same = [file for file in same_size if file.sha256 == digest]
        if any(_alike(file.format, reading.format) and not file.undone for file in same):
            return []
        return [file for file in same if not _alike(file.format, reading.format)]


def _alike(format: str, other: str) -> bool:
    """Notes are told apart by their paths, so two of them may well have the same bytes."""
    return format == other or (format in NOTE_FORMATS and other in NOTE_FORMATS)


def _digest(source: Source) -> str:
    digest = sha256()
    with source.open() as stream:
        for chunk in iter(partial(stream.read, platform.CHUNK), b""):
            digest.update(chunk)
    return digest.hexdigest()
