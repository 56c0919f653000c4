"""jrnl's journal file in any time format, a day of a folder journal, and its JSON export."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pu.importers.formats.shared.json_files import documents, json_keys
from pu.importers.reader_types import ImportedMessage, Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, clean_message
from pu.importers.readers.source import Source, in_row
from pu.importers.readers.text_stream import unix_lines, whole_text
from pu.importers.readers.timestamps import Timestamps, machine_time, needs_date_order
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.model.time import When

_BRACKETED = re.compile(r"\[([^][]{4,60})\](?:\s|$)")
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\s?[AaPp][Mm])?"
_BARE = re.compile(rf"([0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}\s{_CLOCK})(?:[ \xa0](?![AP]M\b)|$)")  # Version 1.
_ENCRYPTED = re.compile(r"gAAAAA[\w=-]{90,}\s*")
_PREAMBLE_LINES = 10  # The first entry must start within so many lines.


class _Heading(NamedTuple):
    """A line that may open an entry."""

    time: str  # As written.
    title: str


def recognises(probe: Probe) -> bool:
    if keys := json_keys(probe.head):
        return {"entries", "title", "body", "date", "time"} <= keys
    if probe.name.endswith((".csv", ".tsv", ".log", ".json", ".jsonl")):
        return False
    lines = unix_lines(probe.head).strip().split("\n")
    # A folder journal names a file for its day of the month. The probe does not show the folders, so any date will do.
    day = "2000-01-01" if re.fullmatch(r"[0-3][0-9]\.txt", probe.name) else None
    starts = [index for index, heading in _headings(lines, day).items() if _looks_dated(heading.time)]
    if not starts:
        return bool(_ENCRYPTED.fullmatch(probe.head))
    bracketed = lines[starts[0]].startswith("[")
    if probe.name.endswith((".md", ".markdown")):
        return bracketed and starts[0] == 0 and len(starts) > 1
    # A log has a time on every line, and prose may have one anywhere. In a journal, most follow a blank line.
    after_blank = [index for index in starts if index == 0 or not lines[index - 1].strip()]
    if not bracketed and len(after_blank) <= len(starts) / 2:
        return False
    if starts[0] == 0:
        return True
    return (len(starts) > 1 or bracketed) and starts[0] < _PREAMBLE_LINES


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = whole_text(source, options.encoding)
    if _ENCRYPTED.fullmatch(text):
        hint = Message("importers.jrnl-encrypted")
        raise PuError("encrypted", f"{source.name} is an encrypted journal.", hint, path=source.name)
    if re.match(r'\s*\{\s*"', text):
        for document in documents(source, options):
            if type(document) is not dict or type(document.get("entries")) is not list:
                hint = Message("importers.jrnl-export-as-json")
                raise PuError("bad-format", f"{source.name} has no list of entries.", hint, path=source.name)
            yield from map(_json_entry, document["entries"])
    else:
        yield from _entries(source.name, text.split("\n"), options)


def _entries(name: str, lines: list[str], options: ReadOptions) -> Iterator[Item]:
    """The entries of a journal file. Each runs from a line with a readable time up to the next such line."""
    headings = _headings(lines, _day_in_path(name))
    timestamps = Timestamps(options.date_order, lambda: (heading.time for heading in headings.values()))
    at: When | None = None
    body: list[str] = []
    unreadable_lines = []
    for index, line in enumerate(lines):
        when = None
        if heading := headings.get(index):
            try:
                when = timestamps.read(heading.time)
            except PuError as error:
                if needs_date_order(error):
                    raise in_row(error, name, index + 1) from None
                if re.search("[0-9]:[0-9]{2}", heading.time):
                    unreadable_lines.append(index + 1)
        if when is None or when.unit not in ("instant", "day"):
            body.append(line)
            continue
        if at or "".join(body).strip():
            yield clean_message("\n".join(body), at)
        at = when
        # jrnl marks a starred entry with " *" after its title, which may be empty.
        body = [(" " + headings[index].title.rstrip()).removesuffix(" *")]
    if at or "".join(body).strip():
        yield clean_message("\n".join(body), at)
    if unreadable_lines:
        first, count = unreadable_lines[0], len(unreadable_lines)
        yield Notice(Message("importers.jrnl-unreadable-times", path=name, line=first, count=count))


def _day_in_path(name: str) -> str | None:
    """The day of a file in a folder journal, whose path ends like 2026/03/04.txt."""
    found = re.search(r"(?:^|[/\\])([0-9]{4})[/\\]([0-9]{2})[/\\]([0-9]{2})\.txt$", os.path.abspath(name))
    return "-".join(found.groups()) if found else None


def _headings(lines: list[str], day: str | None) -> dict[int, _Heading]:
    """The lines that may open an entry, by index. `day` is the date for those that give only a time of day."""
    headings = {}
    uses_brackets = False  # Once a date has stood in brackets, a bare one is ordinary text.
    for index, line in enumerate(lines):
        found = _BRACKETED.match(line) or (None if uses_brackets else _BARE.match(line))
        if found is None:
            continue
        time = f"{day} {found[1]}" if day and re.fullmatch(_CLOCK, found[1]) else found[1]
        may_hold_date = len(re.findall("[0-9]+", time)) > 1 and not re.fullmatch(_CLOCK, time)
        if may_hold_date:
            headings[index] = _Heading(time, title=line[found.end() :])
            uses_brackets = uses_brackets or (line.startswith("[") and _looks_dated(time))
    return headings


def _looks_dated(time: str) -> bool:
    try:
        when = machine_time(time)
    except PuError as error:
        return error.code == "ambiguous-date"
    return when is not None and when.unit in ("instant", "day")


def _json_entry(record: Any) -> ImportedMessage | Skipped:
    if type(record) is not dict:
        return MALFORMED
    try:
        at = machine_time(f"{record['date']} {record.get('time') or ''}") if record.get("date") else None
    except PuError:
        return UNDATABLE
    text = "\n".join(part for part in (record.get("title"), record.get("body")) if type(part) is str)
    return clean_message(text, at, tags=record.get("tags"))
