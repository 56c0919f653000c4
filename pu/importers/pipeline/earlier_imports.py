"""Files that an earlier import read in another format. Their messages have other identities, and would be doubled.

Such a file is skipped, with a notice of the batch to undo. It is known by its bytes or, if it has grown since, by its
name together with its messages. If that batch was private and has been undone, the file's messages stay private.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from pu.importers.formats.registry import FORMATS, GENERAL_FORMATS, NOTE_FORMATS
from pu.importers.pipeline.originals import digest_of_source
from pu.importers.pipeline.prepare import ALREADY_IMPORTED, ImportedFile, Row
from pu.importers.pipeline.probe import PROBE_BYTES, make_probe
from pu.importers.reader_types import ImportedMessage, ReadOptions
from pu.importers.readers.source import file_source, read_head
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.store.captures import file_name
from pu.store.import_state import undone_batches
from pu.store.index import keys
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.model.record_types import FileBody

    _Said = tuple[str | None, str]  # A message's date as the ledger writes it, and its text.

AWAITING_UNDO = "in a file that was imported in another format"
_DISTINCTIVE_BYTES = 12  # Two chats may well share a shorter line, such as "thanks".
_CONCLUSIVE_RUN = 3  # Two chats do not have so many different distinctive messages in a row in common.


class EarlierImports:
    """The files of all earlier imports, with which each file of this one is compared."""

    def __init__(self, store: Store, once_private: set[str]) -> None:
        """The identities of the messages that must stay private are added to `once_private`."""
        self._store = store
        self._once_private = once_private
        self._undone = store.read(undone_batches)
        self._by_size: dict[int, list[FileBody]] = {}
        self._general_by_name: dict[str, list[FileBody]] = {}  # By the name without its folder.
        for body in store.read(lambda view: [record.body for record in view.records(keys.FILES)]):
            if body["batch"] in self._undone and "private" not in body:
                continue
            self._by_size.setdefault(body["size"], []).append(body)
            if body["format"] in GENERAL_FORMATS:
                self._general_by_name.setdefault(posixpath.basename(body["name"]), []).append(body)
        self._skipped: dict[str, list[tuple[ImportedFile, FileBody]]] = {}  # By the batch to undo.
        self._stored = cache(self._read_stored)

    def without_doubles(self, file: ImportedFile, rows: Iterable[Row], options: ReadOptions) -> Iterable[Row]:
        """The new rows of a file, or none of them if an import that still stands read it in another format."""
        same_bytes, namesakes = self._same_bytes(file), self._namesakes(file)
        if not same_bytes and not namesakes:
            return rows
        rows = list(rows)
        matches = same_bytes or (body for body in namesakes if rows and self._has_grown_from(body, file, rows, options))
        for earlier in matches:
            if earlier["batch"] in self._undone:
                self._once_private.update(row.identity.hex() for row in rows)
                continue
            self._skipped.setdefault(earlier["batch"], []).append((file, earlier))
            if rows:
                file.skip_reasons[ALREADY_IMPORTED if same_bytes else AWAITING_UNDO] += len(rows)
            file.masked = 0
            file.notices.clear()  # They tell of messages that are not added.
            return []
        return rows

    def notices(self) -> Iterator[str]:
        """One for each batch that keeps files of this import out."""
        for batch, skipped in self._skipped.items():
            file, earlier = skipped[0]
            yield Message(
                "importers.imported-otherwise",
                path=file.source.name + (f", with {len(skipped) - 1:,} more," if len(skipped) > 1 else ""),
                earlier="one undated entry" if earlier["format"] == file.format else earlier["format"],
                format=file.format,
                short=self._short(batch),
            )
            if "private" in earlier:
                yield Message("importers.earlier-import-was-private", short=self._short(batch))

    def _short(self, batch: str) -> str:
        return self._store.read(lambda view: view.short(batch))

    def _same_bytes(self, file: ImportedFile) -> list[FileBody]:
        """The records of these same bytes in another format, unless they are imported in this format as well."""
        same_size = self._by_size.get(file.source.size, [])
        if all(_alike(body["format"], file.format) for body in same_size):
            return []
        digest = digest_of_source(file.source)
        same = [body for body in same_size if body["sha256"] == digest]
        if any(_alike(body["format"], file.format) and body["batch"] not in self._undone for body in same):
            return []
        return [body for body in same if not _alike(body["format"], file.format)]

    def _namesakes(self, file: ImportedFile) -> list[FileBody]:
        """The files of this name that may have been misread, the latest first. A note has none.

        They were read in another, general format, or as a journal whose dates were not understood.
        """
        if file.format in NOTE_FORMATS or not self._general_by_name:
            return []
        same_name = self._general_by_name.get(file_name(file.name), [])
        return [body for body in reversed(same_name) if body["format"] != file.format or file.format == "jrnl"]

    def _has_grown_from(self, earlier: FileBody, file: ImportedFile, rows: list[Row], options: ReadOptions) -> bool:
        """Whether the rows repeat an earlier file. Its kept original shows that best, if there is one."""
        if earlier["format"] == file.format and (
            ALREADY_IMPORTED in file.skip_reasons or not self._stored(earlier["batch"]).has_undated
        ):
            return False
        if "kept" in earlier and self._store.blobs.is_sound(earlier["sha256"]):
            original = self._store.blobs.path(earlier["sha256"])
            return _repeats_original(rows, original, file, options)
        return earlier["format"] not in NOTE_FORMATS and self._stored(earlier["batch"]).are_repeated_by(rows)

    def _read_stored(self, batch: str) -> _StoredMessages:
        def read(view: View) -> _StoredMessages:
            captures = view.find_captures(CaptureFilter(batch=batch))
            return _StoredMessages((capture.at and capture.at.encode(), capture.text or "") for capture in captures)

        return self._store.read(read)


def _alike(format: str, other: str) -> bool:
    """Notes are told apart by their paths, so two of them may well have the same bytes."""
    return format == other or (format in NOTE_FORMATS and other in NOTE_FORMATS)


def _repeats_original(rows: list[Row], path: str, file: ImportedFile, options: ReadOptions) -> bool:
    """Whether the original at `path` is in the format of `file` too, and half of its messages are among the rows.

    An ordinary note is in no such format, whatever has been added to it since.
    """
    from pu.text.masking import mask

    original = file_source(path)._replace(name=file.source.name)
    reader = FORMATS[file.format].load_reader()
    probe = make_probe(original, read_head(original, PROBE_BYTES), options)
    if not probe or not reader.recognises(probe):
        return False
    new = {(row.fields.get("at"), row.data.decode()) for row in rows}
    for date_order in [options.date_order] if options.date_order else ["dmy", "mdy"]:  # It may be too short to tell.
        with suppress(PuError):
            items = reader.read(original, options._replace(me=None, owner_search=None, date_order=date_order))
            old = [(item.at and item.at.encode(), item.text) for item in items if isinstance(item, ImportedMessage)]
            repeated = sum((at, text) in new or (at, mask(text)) in new for at, text in old)
            if repeated and repeated >= len(old) / 2:
                return True
    return False


class _StoredMessages:
    """The messages of an earlier batch, in which nothing says which of its files each came from."""

    def __init__(self, messages: Iterable[_Said]) -> None:
        self._said = {(at, _last_line(text)) for at, text in messages}
        self.has_undated = any(at is None for at, _ in self._said)
        self._lines = {line for _, line in self._said if _is_distinctive(line)}

    def are_repeated_by(self, rows: list[Row]) -> bool:
        """Whether the rows have one of them with its time, or of the distinctive ones, several in a row or most."""
        shared: set[str] = set()
        run: set[str] = set()
        for row in rows:
            at, line = row.fields.get("at"), _last_line(row.data.decode())
            if line in self._lines:
                shared.add(line)
                run.add(line)
            elif _is_distinctive(line):
                run.clear()
            if (at and "T" in at and (at, line) in self._said) or len(run) >= _CONCLUSIVE_RUN:
                return True
        return len(shared) > len(self._lines) / 2


def _last_line(text: str) -> str:
    """What two readings of a message have in common, since one of them may begin with the speaker's name."""
    with suppress(UnicodeError):  # Messenger's text, read as plain, has a character for each byte of UTF-8.
        text = text.encode("latin-1").decode()
    return text.strip().rpartition("\n")[2]


def _is_distinctive(line: str) -> bool:
    return len(line.encode()) >= _DISTINCTIVE_BYTES
