"""Recognising mail. Nearly every import asks this module, so the email parser is loaded only to read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.reader_types import Item, Probe, ReadOptions
from pu.importers.readers.source import Source

_HEADERS = r"\s*(From .*\n)?((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+)"
# A note may begin with From, To and Subject. Only a mail program writes these.
_MACHINE_HEADERS = frozenset(("message-id", "received", "mime-version", "return-path", "content-type"))


def recognises(probe: Probe) -> bool:
    start = re.match(_HEADERS, probe.head)
    if not start or probe.name.endswith((".md", ".markdown", ".mht", ".mhtml")):
        return False
    names = {line.partition(":")[0].lower() for line in start[2].split("\n")}
    if probe.name.endswith((".eml", "mbox")):
        return True
    if start[1]:
        return {"from", "date"} <= names or not names.isdisjoint(_MACHINE_HEADERS)
    return "from" in names and not names.isdisjoint(_MACHINE_HEADERS)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    from pu.importers.formats.mail.messages import read_messages

    return read_messages(source, options)
