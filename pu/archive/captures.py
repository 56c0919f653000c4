"""Keeping words, and reading them back exactly."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from pu.archive.base import Base, Path
from pu.model import limits
from pu.model.records import Capture
from pu.store import clock
from pu.store.clock import Date
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.facts.claims.result import Claim
    from pu.facts.entities.pages import EntityPage, Stored
    from pu.facts.followups import Followup
    from pu.store.draft import Draft


class Captures(Base):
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
        `key` returns the first call's capture. `@Name` in one's own note makes an entity.
        """
        from pu.facts.entities import edit
        from pu.store import captures

        name = None
        if file is not None:
            limits.only_one(text=text, file=file)
            text, name = captures.read_file(os.fspath(file)), captures.file_name(os.fspath(file))
        data = limits.encodable(text, "text") if isinstance(text, str) else text
        about = (session, speaker, role, private, corrects, derived_from)
        words = captures.CaptureRequest(data, clock.when(at, clock.now()), *about, _encoding(data), name)

        def name_entities(draft: Draft) -> None:
            if data and b"@" in data and file is None and speaker is None and role in (None, "user"):
                remarks[:] = edit.make_at_names(draft, data.decode(errors="replace"), private)

        for id in filter(None, (corrects, derived_from) if self._public else ()):
            self._read(partial(View.named_capture, typed=id))
        remarks: list[str] = []
        kept = captures.capture(self._store, words, _paths(attach), key, at, name_entities)[0]
        for remark in () if self._public else remarks:  # One may name a private entity.
            self._store.notify(remark)
        return kept

    def show(self, id: str, *, as_of: Date | None = None) -> Capture | Claim | EntityPage | Followup | Stored:
        """The record whose id begins with `id`."""
        from pu.facts.entities import pages

        return self._recall(lambda state: pages.show(state, id), as_of)

    def raw(self, id: str) -> bytes:
        """A capture's exact bytes, checked against its hash."""
        return b"".join(self.stream(id))

    def stream(self, id: str) -> Iterator[bytes]:
        """`raw` in pieces, for a large attachment."""
        from pu.store.captures import stored_bytes

        return stored_bytes(self._store, self._read(lambda view: view.named_capture(id)))

    def attachments(self, id: str) -> list[Capture]:
        """The attachments that were captured along with a text."""
        return self._read(lambda view: view.captures(view.related("attached_to", view.resolve(id))))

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
        entity: str | None = None,
        underived: bool = False,
        as_of: Date | None = None,
    ) -> list[Capture]:
        """The latest `n` captures that pass every filter, oldest first; all of them for 0."""
        from pu.recall import log
        from pu.recall.log import Filter

        limits.not_negative(n)
        rest = (session, speaker, grep, entity, underived)
        return self._read(lambda view: log.log(view, Filter(clock.span(since, until, view.now), *rest), n), as_of)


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
    from pu.importers.readers.source import bytes_source
    from pu.model.errors import PuError
    from pu.text.encoding import detect_encoding

    try:
        codec = detect_encoding(bytes_source("the text", data))
    except PuError:
        return None
    return None if codec.startswith("utf-8") else codec
