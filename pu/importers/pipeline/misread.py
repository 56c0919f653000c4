"""Refusing a chat that an earlier import took for a journal, a note or a plain table.

That import gave the messages other identities, so they would all be stored a second time.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from pu.importers.pipeline.originals import digest_of_source
from pu.importers.pipeline.prepare import ImportedFile
from pu.importers.reader_types import ImportedMessage, Item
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

_GENERAL_FORMATS = ("plain", "jrnl", "markdown", "text")
_DISTINCTIVE_BYTES = 12  # Two chats may well share a shorter line, such as "thanks".


class Misreadings:
    """The files that imports which still stand have read in a general format."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lines: dict[str, set[str]] = {}  # The distinctive lines of each batch that has been looked into.

    def checked(self, file: ImportedFile, items: Iterable[Item]) -> Iterator[Item]:
        """`items`, or an error if one of those files is this one, or has its name and a line of its words.

        The second case is a newer export of the same chat.
        """
        if same_size := self._by_size.get(file.source.size):
            digest = digest_of_source(file.source)
            for earlier in same_size:
                if earlier["sha256"] == digest:
                    raise self._refusal(file, earlier)
        namesakes = self._by_name.get(file_name(file.name), {}).values()
        suspects = [(earlier, self._lines_of(earlier["batch"])) for earlier in namesakes]
        for item in items:
            for earlier, lines in suspects:
                if isinstance(item, ImportedMessage) and not lines.isdisjoint(item.text.splitlines()):
                    raise self._refusal(file, earlier)
            yield item

    @cached_property
    def _files(self) -> list[FileBody]:
        return self._store.read(_general_files)

    @cached_property
    def _by_size(self) -> dict[int, list[FileBody]]:
        found: dict[int, list[FileBody]] = {}
        for body in self._files:
            found.setdefault(body["size"], []).append(body)
        return found

    @cached_property
    def _by_name(self) -> dict[str, dict[str, FileBody]]:
        """By a file's name without its folder, one such file of each batch."""
        found: dict[str, dict[str, FileBody]] = {}
        for body in self._files:
            found.setdefault(posixpath.basename(body["name"]), {})[body["batch"]] = body
        return found

    def _lines_of(self, batch: str) -> set[str]:
        if batch not in self._lines:
            self._lines[batch] = self._store.read(lambda view: _distinctive_lines(view, batch))
        return self._lines[batch]

    def _refusal(self, file: ImportedFile, earlier: FileBody) -> PuError:
        short = self._store.read(lambda view: view.short(earlier["batch"]))
        cause = (
            f"{file.source.name} was misread as {earlier['format']} by batch {short}, "
            "so importing it now would store its messages twice."
        )
        hint = Message("importers.undo-the-misreading", short=short)
        return PuError("misread-before", cause, hint, path=file.source.name, batch=earlier["batch"])


def _general_files(view: View) -> list[FileBody]:
    undone = undone_batches(view)
    bodies = (record.body for record in view.records(keys.FILES))
    return [body for body in bodies if body["format"] in _GENERAL_FORMATS and body["batch"] not in undone]


def _distinctive_lines(view: View, batch: str) -> set[str]:
    lines: set[str] = set()
    for capture in view.find_captures(CaptureFilter(batch=batch)):
        text = capture.text or ""
        with suppress(UnicodeError):  # Messenger's text, read as plain, has a character for each byte of UTF-8.
            text = text.encode("latin-1").decode()
        lines.update(line for line in text.splitlines() if len(line.encode()) >= _DISTINCTIVE_BYTES)
    return lines
