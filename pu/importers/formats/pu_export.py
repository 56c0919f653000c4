"""pu's own JSONL and CSV export. Each capture comes back with its id, its exact bytes and all its fields."""

import csv
import os
from base64 import b64decode
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from pu.importers.message import Item, Message, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers import json_stream
from pu.importers.readers.source import Source, bad_row, bytes_source, file_source
from pu.model import bodies, limits
from pu.model.errors import NotFoundError
from pu.model.time import decode_when
from pu.text import encoding
from pu.text.csv_safety import unguarded

_HEADER = ("text", "capture", "recorded", "sha256", "when")
_FIELDS = (
    "session",
    "speaker",
    "role",
    "identity",
    "corrects",
    "derived_from",
    "attached_to",
    "via",
    "tier",
    "name",
    "media",
)
_MARK = "pu_export"
_HINT = "Export again, or use --format plain to take the text as it stands."


def _separator(line: str) -> str | None:
    return next((gap for gap in ",;\t" if gap.join(_HEADER) in line.replace('"', "").lower()), None)


def recognises(probe: Probe) -> bool:
    return probe.head.startswith(f'{{"{_MARK}": 1, ') or _separator(probe.head.partition("\n")[0]) is not None


def _rows(source: Source, options: ReadOptions) -> Iterator[tuple[int, Any]]:
    with encoding.open_text(source, options.encoding) as text:
        separator = _separator(text.readline(4096))
    if separator is None:
        with encoding.open_text(source, options.encoding) as text:
            yield from json_stream.json_lines(text, source.name)
        return
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TEXT_BYTES))
    with encoding.open_text(source, options.encoding, newline="") as text:
        reader = csv.DictReader(text, delimiter=separator, strict=True)
        try:
            for row in reader:
                yield reader.line_num, {k.lower(): unguarded(v) for k, v in row.items() if k and v}
        except csv.Error as error:
            raise bad_row(source.name, reader.line_num, f"this is not CSV ({error})", _HINT) from None


def _attachment(source: Source, relative: str, digest: str) -> Source | None:
    """Only from the folder that the export wrote beside the file, and only if it is the same bytes."""
    folder, name = os.path.split(relative.replace("\\", "/"))
    try:
        found = file_source(os.path.join(os.path.dirname(source.name), os.path.basename(folder), name))
    except NotFoundError:
        return None
    actual = sha256()
    with found.open() as stream:
        while piece := stream.read(1 << 20):
            actual.update(piece)
    return found if actual.hexdigest() == digest else None


def _item(source: Source, row: dict[str, Any]) -> Item:
    fields = {name: row[name] for name in _FIELDS if row.get(name)}
    fields |= {name: True for name in ("private", "masked") if str(row.get(name)).lower() == "true"}
    fields |= {name: row[key] for name, key in (("id", "capture"), ("ref", "id"), ("at", "when")) if row.get(key)}
    fields |= {"encoding": row["encoding"]} if row.get("encoding", "utf-8") != "utf-8" else {}
    shape = {"type": "capture", "salt": "", "blob": row["sha256"], "sha256": row["sha256"], "start": 0, "size": 0}
    if problem := bodies.fault(shape | fields):
        raise ValueError(f"this capture {problem}")
    message = Message("", fields.get("ref"), fields.get("session"), fields.get("speaker"), fields["role"])
    if row.get("attachment"):
        found = _attachment(source, row["attachment"], row["sha256"])
        return message._replace(exact=(fields, found)) if found else Skipped("attachment missing or changed")
    data = b64decode(row["base64"], validate=True) if row.get("base64") else (row.get("text") or "").encode()
    if not data:
        return Skipped("empty")
    if sha256(data).hexdigest() != row["sha256"]:  # Edited since, so it is no longer that capture.
        if row.get("base64"):
            raise ValueError("these bytes do not match their hash")
        kept = {name: fields[name] for name in ("role", "session", "speaker", "ref", "at", "private") if name in fields}
        changed = sha256(row["capture"].encode() + data).hexdigest()
        return message._replace(exact=(kept | {"id": changed[:20], "corrects": row["capture"]}, data))
    if "media" in fields:
        return message._replace(exact=(fields, bytes_source(fields.get("name", ""), data)))
    return message._replace(at=decode_when(fields.get("at")), exact=(fields, data))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    edited = 0
    for line, row in _rows(source, options):
        try:
            item = _item(source, row) if row else Skipped("empty")
        except KeyError as error:
            raise bad_row(source.name, line, f"it has no {error.args[0]}", _HINT) from None
        except (ValueError, TypeError, AttributeError) as error:
            raise bad_row(source.name, line, str(error), _HINT) from None
        edited += isinstance(item, Message) and item.exact is not None and item.exact[0]["id"] != row["capture"]
        yield item
    if edited:
        yield Notice(f"{edited:,} texts in {source.name} differ from what was exported, and are taken as they stand.")
