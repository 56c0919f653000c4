"""Day One's JSON export."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from typing import Any
from zoneinfo import ZoneInfo

from pu.importers.message import Item, Message, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, documents, entry, json_keys
from pu.importers.readers.source import Source
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError
from pu.model.time import When

_MOMENT = re.compile(r"!\[[^][\n]*\]\(dayone-moment:[^()\s]*\)")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ESCAPE = re.compile(rf"\\({_PUNCTUATION})")


def recognises(probe: Probe) -> bool:
    keys = json_keys(probe)
    if "entries" in keys and keys & {"creationDate", "richText", "creationDevice"}:
        return True
    return keys == {"metadata", "version", "entries"}


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for document in documents(source, options):
        records = document.get("entries") if type(document) is dict else document
        if type(records) is not list:
            raise PuError("bad-format", f"{source.name} has no list of entries.", "Export it from Day One as JSON.")
        yield from map(_item, records)


def _item(record: Any) -> Message | Skipped:
    if type(record) is not dict:
        return MALFORMED
    try:
        at = _in_zone(machine_time(record.get("creationDate")), record.get("timeZone"))
    except PuError:
        return UNDATABLE
    written, rich = record.get("text"), _rich_text(record.get("richText"))
    if type(written) is not str or not written.strip():
        return entry(rich, at, ref=record.get("uuid"))
    text = _MOMENT.sub("", re.sub(rf"(?m)^{_MOMENT.pattern}$\n{{0,2}}", "", written))
    if not text.strip():
        return Skipped("media")
    # Android escapes nothing, so its backslashes are the writer's. The rich text, where there is one, shows the same.
    if "android" not in str(record.get("creationOSName")).lower() and rich.count("\\") < text.count("\\"):
        text = _ESCAPE.sub(r"\1", text)
    return entry(text, at, ref=record.get("uuid"))


def _rich_text(value: Any) -> str:
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        parts = (json.loads(value) if type(value) is str else value)["contents"]
        return "".join(part["text"] for part in parts if type(part) is dict and type(part.get("text")) is str)
    return ""


def _in_zone(at: When | None, name: object) -> When | None:
    """The same instant on the writer's clock, if this computer knows that zone."""
    if at and at.zoned and type(name) is str:
        with suppress(KeyError, ValueError, OSError, ImportError, TypeError):
            offset = at.start.astimezone(ZoneInfo(name)).utcoffset()
            if offset is not None and not offset.seconds % 60:
                return When(at.start.astimezone(timezone(offset)))
    return at
