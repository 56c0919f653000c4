"""Taking everything out. JSONL and CSV hold every capture exactly, and import again without loss."""

import csv
import io
import json
import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from pu.facts import followups
from pu.facts.state import FactState
from pu.model.errors import PuError, UsageError, quoted
from pu.model.records import Capture, jsonable
from pu.model.time import When, utc
from pu.store import change_guard, clock, location, platform
from pu.store.captures import stored_bytes
from pu.store.index.view import View
from pu.store.lines import on_one_line
from pu.store.store import Store
from pu.text.csv_safety import guarded

Read = Callable[[Callable[[View], Any], clock.Date | None], Any]

COLUMNS = (
    *("id", "session", "speaker", "role", "at", "text", "capture", "recorded", "sha256", "when", "identity"),
    *("private", "masked", "corrects", "derived_from", "attached_to", "via", "tier", "name", "media", "encoding"),
    *("base64", "attachment"),
)
_FORMATS = {"jsonl": "jsonl", "json": "jsonl", "ndjson": "jsonl", "csv": "csv", "ics": "ics", "ical": "ics"}
_FORMATS |= {"icalendar": "ics", "markdown": "markdown", "md": "markdown", "obsidian": "markdown"}
_PAGE = 2000


class Exported(NamedTuple):
    path: str | None  # None for a stream.
    format: str
    counts: dict[str, int]
    notices: list[str]


class Source:
    """The archive at one moment, read a page at a time so that no writer waits for a slow reader."""

    def __init__(self, store: Store, read: Read, as_of: clock.Date | None) -> None:
        self.store, self._read = store, read
        moment, self.count, self._removals = read(
            lambda view: (view.now, view.count, view.record_numbers("type:tombstone")), as_of
        )
        self._moment = When(utc(moment))
        self.counts: dict[str, int] = {}
        self.notices: list[str] = []

    def read(self, job: Callable[[View], Any]) -> Any:
        def checked(view: View) -> Any:
            if view.record_numbers("type:tombstone") != self._removals or view.count != self.count:
                raise change_guard.changed("export")
            return job(view)

        return self._read(checked, self._moment)

    def tally(self, what: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1

    def captures(self, positions: list[int] | range) -> Iterator[tuple[Capture, bytes | None]]:
        """Each with its identity. A damaged one is left out, with a notice."""

        def page(view: View, some: Iterable[int]) -> list[tuple[Capture, bytes | None]]:
            identities = dict(
                view.db.execute(f"SELECT n, identity FROM captures WHERE n IN ({','.join(map(str, some))})")
            )
            return [(capture, identities[capture.position]) for capture in view.captures(some)]

        for start in range(0, len(positions), _PAGE):
            for capture, found in self.read(lambda view, start=start: page(view, positions[start : start + _PAGE])):  # type: ignore[misc]
                if capture.damaged:
                    self.notices.append(f"Capture {capture.id} is damaged, and was left out.")
                else:
                    self.tally("capture")
                    yield capture, found

    def copy(self, capture: Capture, folder: str) -> str:
        """Write an attachment into `folder`, and return its name there."""
        ending = os.path.splitext(capture.name or "")[1][:12]
        name = capture.id + (ending if ending[1:].isalnum() and ending.isascii() else "")
        platform.write_whole(os.path.join(folder, name), stored_bytes(self.store, capture))
        self.tally("attachment")
        return name


def _rows(source: Source, path: str | None, is_csv: bool) -> Iterator[dict[str, Any]]:
    source.counts["capture"] = 0
    for capture, found in source.captures(range(source.count)):
        at = capture.at
        row = jsonable(capture) | {"id": capture.ref, "capture": capture.id, "identity": found and found.hex()}
        # `at` is for any reader; `when` is the ledger's own form, which keeps the offset and the precision.
        row |= {"at": at and (at.start.isoformat() if at.unit == "instant" else str(at)), "when": at and at.encode()}
        text = capture.text or ""
        plain = capture.encoding == "utf-8" and "\ufffd" not in text and not (is_csv and "\0" in text)
        if capture.media and path:
            row["attachment"] = f"{os.path.basename(path)}.files/{source.copy(capture, path + '.files')}"
        elif capture.media or not plain:
            row["base64"] = b64encode(b"".join(stored_bytes(source.store, capture))).decode()
        yield {name: row.get(name) for name in COLUMNS}


def _json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    for row in rows:
        line = json.dumps(
            {"pu_export": 1} | {k: v for k, v in row.items() if v or k in COLUMNS[:6]}, ensure_ascii=False
        )
        yield on_one_line(line).encode() + b"\n"


def _csv_lines(rows: Iterable[dict[str, Any]], marked: bool) -> Iterator[bytes]:
    def cell(value: object) -> str:
        return guarded(value.replace("\0", "␀")) if isinstance(value, str) else "true" if value else ""

    # Without the byte order mark, Excel reads a file in the local code page.
    yield ("\ufeff" * marked + ",".join(COLUMNS) + "\r\n").encode()
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(cell, row.values()))
        yield line.getvalue().encode()


def _format(named: str | None, path: str | None) -> str:
    ending = os.path.splitext(path or "")[1][1:].lower()
    wanted = named or ending or ("markdown" if path else "jsonl")
    if wanted.lower() not in _FORMATS:
        raise UsageError(
            "usage", f"There is no export format {quoted(wanted)}.", "Use --format jsonl, csv, markdown or ics."
        )
    return _FORMATS[wanted.lower()]


def export(
    store: Store,
    read: Read,
    to: str | os.PathLike[str] | BinaryIO,
    named: str | None,
    as_of: clock.Date | None,
    force: bool,
) -> Exported:
    path = location.absolute(to) if isinstance(to, (str, os.PathLike)) else None
    format, source = _format(named, path), Source(store, read, as_of)
    if path and location.is_within(path, [store.memory, store.blobs.folder]):
        raise PuError("bad-path", f"{path} is inside the archive.", "Export to another place.")
    if path and not force and (platform.names(path) or (os.path.isfile(path) and os.path.getsize(path))):
        raise PuError("exists", f"{path} is there already.", "Choose another name, or add --force.")
    if format == "markdown" and not path:
        raise UsageError("usage", "Markdown is written as a folder.", "Name one.")
    if format == "ics":
        from pu.upkeep.export.ical import calendar

        loops, now = source.read(lambda view: (followups.listed(FactState(view)), view.now))
        source.counts["follow-up"] = len(loops)
        pieces: Iterable[bytes] = [calendar(loops, now)]
    else:
        pieces = (
            _csv_lines(_rows(source, path, True), bool(path))
            if format == "csv"
            else _json_lines(_rows(source, path, False))
        )
    if not isinstance(to, (str, os.PathLike)):
        to.writelines(pieces)
    elif path:
        try:
            if format == "markdown":
                from pu.upkeep.export.markdown import write_vault

                write_vault(source, path)
            else:
                platform.write_whole(path, pieces)
        except OSError as error:
            raise platform.refusal(error, "write", path) from error
    return Exported(path, format, source.counts, source.notices[:20])
