"""The library's face. Each method imports the code for its job when it is first called."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO

from pu.model import limits
from pu.model.records import Capture
from pu.store import clock, home
from pu.store.clock import Date
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.importers.batch import Imported, Progress
    from pu.recall.ask import Answer
    from pu.upkeep.findings import Report
    from pu.upkeep.status import Status

Path = str | os.PathLike[str]


class Archive:
    """A person's memory, kept in one folder. Any number of threads and processes may use it at once.

    Making one touches no file; the first write creates the folder. Every failure is a `PuError`. Remarks that are
    not failures, such as a damaged line that was passed over, go to `notify`, or else collect in `notices`.
    """

    def __init__(
        self, path: Path | None = None, *, notify: Callable[[str], None] | None = None, timeout: float = 30.0
    ) -> None:
        self.path = home.locate(path)
        self.notices: list[str] = []
        self._store = Store(self.path, notify or self._collect, timeout)

    def __repr__(self) -> str:
        return f"Archive({self.path!r})"

    def _collect(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def exists(self) -> bool:
        return self._store.exists()

    def capture(
        self,
        text: str | bytes | None = None,
        *,
        file: Path | None = None,
        attach: Sequence[Path] = (),
        at: Date | None = None,
        session: str | None = None,
        speaker: str | None = None,
        role: str | None = None,
        key: str | None = None,
        private: bool = False,
        corrects: str | None = None,
        derived_from: str | None = None,
    ) -> Capture:
        """Keep `text` or the contents of `file` verbatim, with any attachments. On return it survives a crash.

        Returns the text's capture, or the first attachment's if there is no text. Repeating a call with the same
        `key` returns the first call's capture.
        """
        from pu.store import capturing

        name = None
        if file is not None:
            limits.only_one(text=text, file=file)
            text, name = capturing.read_file(os.fspath(file)), capturing.file_name(os.fspath(file))
        data = limits.encodable(text, "text") if isinstance(text, str) else text
        about = (session, speaker, role, private, corrects, derived_from)
        words = capturing.Words(data, clock.when(at, clock.now()), *about, _encoding(data), name)
        return capturing.capture(self._store, words, _paths(attach), key, at)[0]

    def show(self, id: str) -> Capture:
        """The record whose id begins with `id`."""
        return self._store.read(lambda view: view.named_capture(id))

    def raw(self, id: str) -> bytes:
        """A capture's exact bytes, checked against its hash."""
        return b"".join(self.stream(id))

    def stream(self, id: str) -> Iterator[bytes]:
        """`raw` in pieces, for a large attachment."""
        from pu.store.capturing import stored_bytes

        return stored_bytes(self._store, self._store.read(lambda view: view.named_capture(id)))

    def attachments(self, id: str) -> list[Capture]:
        """The attachments that were captured along with a text."""
        return self._store.read(lambda view: view.captures(view.related("attached_to", view.resolve(id))))

    def short_ids(self, ids: Iterable[str]) -> dict[str, str]:
        """For each id, the short prefix that names no other record."""
        wanted = list(ids)
        return self._store.read(lambda view: {id: view.short(id) for id in wanted})

    def log(
        self,
        n: int = 20,
        *,
        since: Date | None = None,
        until: Date | None = None,
        session: str | None = None,
        speaker: str | None = None,
        grep: str | None = None,
        as_of: Date | None = None,
    ) -> list[Capture]:
        """The latest `n` captures that pass every filter, oldest first; all of them for 0."""
        from pu.recall.log import Filter, log

        limits.not_negative(n)
        return self._store.read(
            lambda view: log(view, Filter(clock.span(since, until, view.now), session, speaker, grep), n), as_of
        )

    def ask(
        self,
        question: str,
        n: int = 10,
        *,
        since: Date | None = None,
        until: Date | None = None,
        as_of: Date | None = None,
    ) -> Answer:
        """The `n` captures that best match a question, each with its matching passage."""
        from pu.recall.ask import ask

        limits.not_negative(n)
        return self._store.read(lambda view: ask(view, question, n, clock.span(since, until, view.now)), as_of)

    def import_files(
        self,
        paths: Path | BinaryIO | Sequence[Path | BinaryIO],
        *,
        me: str | None = None,
        encoding: str | None = None,
        date_order: str | None = None,
        private: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Add the messages in these files that the archive lacks. A malformed file is refused before any is written."""
        from pu.importers import batch, plain
        from pu.importers.message import ReadOptions
        from pu.importers.source import bytes_source, file_source

        options = ReadOptions(me, encoding, date_order)
        sources = [
            file_source(os.fspath(path)) if isinstance(path, (str, os.PathLike)) else bytes_source("stdin", path.read())
            for path in (paths if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths])
        ]
        readings = (batch.Reading(source, "plain", plain.read(source, options)) for source in sources)
        return batch.run(self._store, readings, private=private, dry_run=dry_run, progress=progress)

    def status(self) -> Status:
        from pu.upkeep.status import status

        return self._store.read(lambda view: status(self._store, view))

    def reindex(self) -> int:
        """Build the index anew from the ledger and the blobs, and return the number of captures in it."""
        self._store.require()
        with self._store.doing("write to"), self._store.locked():
            return self._store.rebuild().captures

    def validate(self) -> Report:
        """Check the whole archive, and change nothing."""
        from pu.upkeep.validate import validate

        return validate(self._store)


def _paths(paths: Path | Sequence[Path]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, (str, os.PathLike)) else [os.fspath(path) for path in paths]


def _encoding(data: bytes | None) -> str | None:
    """How to read bytes that are not UTF-8, if they clearly say. They are stored unchanged either way."""
    if data is None or len(data) > limits.TEXT_BYTES:
        return None
    try:
        if "\0" not in data.decode():
            return None
    except UnicodeDecodeError:
        pass
    from pu.importers.decoding import detect_encoding
    from pu.importers.source import bytes_source
    from pu.model.errors import PuError

    try:
        codec = detect_encoding(bytes_source("the text", data))
    except PuError:
        return None
    return None if codec.startswith("utf-8") else codec
