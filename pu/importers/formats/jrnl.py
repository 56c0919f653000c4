"""jrnl's journal file in any time format, a day of a folder journal, and its JSON export."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from pu.importers.message import Item, Message, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, documents, entry, json_keys
from pu.importers.readers.source import Source, in_row
from pu.importers.readers.timestamps import Timestamps, machine_time
from pu.model.errors import PuError
from pu.model.time import When
from pu.text.encoding import unix_lines, whole_text

_BRACKETED = re.compile(r"\[([^][]{4,60})\](?:\s|$)")
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\s?[AaPp][Mm])?"
_BARE = re.compile(rf"([0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}\s{_CLOCK})(?:[ \xa0](?![AP]M\b)|$)")  # Version 1.
_ENCRYPTED = re.compile(r"gAAAAA[\w=-]{90,}\s*")
_PREAMBLE_LINES = 10


def recognises(probe: Probe) -> bool:
    if keys := json_keys(probe):
        return {"entries", "title", "body", "date", "time"} <= keys
    if probe.name.endswith((".csv", ".tsv", ".log", ".json", ".jsonl")):
        return False
    lines = unix_lines(probe.head).strip().split("\n")
    day = "2000-01-01" if re.fullmatch(r"[0-3][0-9]\.txt", probe.name) else None  # Any day: the probe has no folder.
    starts = [number for number, stamp in _stamps(lines, day).items() if _looks_dated(stamp[0])]
    if not starts:
        return bool(_ENCRYPTED.fullmatch(probe.head))
    bracketed = lines[starts[0]].startswith("[")
    if probe.name.endswith((".md", ".markdown")):
        return bracketed and starts[0] == 0 and len(starts) > 1
    # A log has a time on every line, and prose may have one anywhere.
    parted = sum(number == 0 or not lines[number - 1].strip() for number in starts)
    if not bracketed and 2 * parted <= len(starts):
        return False
    return starts[0] == 0 or ((len(starts) > 1 or bracketed) and starts[0] < _PREAMBLE_LINES)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = whole_text(source, options.encoding)
    if _ENCRYPTED.fullmatch(text):
        hint = "Run `jrnl --format json --file journal.json`, and import that file."
        raise PuError("encrypted", f"{source.name} is an encrypted journal.", hint)
    if re.match(r'\s*\{\s*"', text):
        for document in documents(source, options):
            if type(document) is not dict or type(document.get("entries")) is not list:
                hint = "Export it with `jrnl --format json`."
                raise PuError("bad-format", f"{source.name} has no list of entries.", hint)
            yield from map(_exported, document["entries"])
    else:
        yield from _entries(source.name, text.split("\n"), options)


def _entries(name: str, lines: list[str], options: ReadOptions) -> Iterator[Item]:
    folder = re.search(r"(?:^|[/\\])([0-9]{4})[/\\]([0-9]{2})[/\\]([0-9]{2})\.txt$", os.path.abspath(name))
    stamps = _stamps(lines, "-".join(folder.groups()) if folder else None)
    timestamps = Timestamps(options.date_order, lambda: (stamp for stamp, _ in stamps.values()))
    at: When | None = None
    body: list[str] = []
    unread = []
    for number, line in enumerate(lines):
        when = None
        if number in stamps:
            try:
                when = timestamps.read(stamps[number][0])
            except PuError as error:
                if "--date-order" in error.hint:
                    raise in_row(error, name, number + 1) from None
                unread += [number + 1] if re.search("[0-9]:[0-9]{2}", stamps[number][0]) else []
        if when is None or when.unit not in ("instant", "day"):
            body.append(line)
            continue
        if at or "".join(body).strip():
            yield entry("\n".join(body), at)
        at, body = when, [(" " + stamps[number][1].rstrip()).removesuffix(" *")]
    if at or "".join(body).strip():
        yield entry("\n".join(body), at)
    if unread:
        yield Notice(
            f"In {name}, the time on line {unread[0]} cannot be read ({len(unread):,} in all), so its text is kept with"
            " the entry before it. The export from `jrnl --format json` has no such doubt."
        )


def _stamps(lines: list[str], day: str | None) -> dict[int, tuple[str, str]]:
    """By line, what may be an entry's time, and its title. Once times have brackets, a bare one is text."""
    stamps = {}
    bracketed = False
    for number, line in enumerate(lines):
        if found := _BRACKETED.match(line) or (None if bracketed else _BARE.match(line)):
            stamp = f"{day} {found[1]}" if day and re.fullmatch(_CLOCK, found[1]) else found[1]
            if len(re.findall("[0-9]+", stamp)) > 1 and not re.fullmatch(_CLOCK, stamp):
                stamps[number] = stamp, line[found.end() :]
                bracketed = bracketed or (line[0] == "[" and _looks_dated(stamp))
    return stamps


def _looks_dated(stamp: str) -> bool:
    try:
        when = machine_time(stamp)
    except PuError as error:
        return error.code == "ambiguous-date"
    return when is not None and when.unit in ("instant", "day")


def _exported(record: Any) -> Message | Skipped:
    if type(record) is not dict:
        return MALFORMED
    try:
        at = machine_time(f"{record['date']} {record.get('time') or ''}") if record.get("date") else None
    except PuError:
        return UNDATABLE
    return entry("\n".join(part for part in (record.get("title"), record.get("body")) if type(part) is str), at)
