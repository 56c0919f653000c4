"""pu's own JSONL and CSV export. Each capture comes back with its id, its exact bytes and all its fields."""

import csv
import json
import os
from base64 import b64decode
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, cast

from pu.importers.reader_types import (
    CaptureFields,
    ExportedCapture,
    ImportedMessage,
    Item,
    Notice,
    Probe,
    ReadOptions,
    Skipped,
)
from pu.importers.readers import json_stream
from pu.importers.readers.source import Source, bad_row, bytes_source, file_source
from pu.importers.readers.text_stream import open_text
from pu.model import bodies, limits
from pu.model.errors import NotFoundError, PuError
from pu.model.messages import Message
from pu.model.time import decode_when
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
    "title",
    "tags",
    "file_name",
)
_MARK = "pu_export"  # The first key of each line of JSONL.
_RENAMED_FIELDS = {"id": "capture", "ref": "id", "at": "when"}  # The export's column for each of these fields.
_FIELDS_KEPT_AFTER_EDIT = ("role", "session", "speaker", "ref", "at", "private", "title", "tags", "file_name")
_HEADER_CHARACTERS = 4096
_CHUNK_BYTES = 1 << 20
_ID_CHARACTERS = 20


def _separator(line: str) -> str | None:
    """The separator, if `line` is the header of the CSV export."""
    return next((separator for separator in ",;\t" if separator.join(_HEADER) in line.replace('"', "").lower()), None)


def recognises(probe: Probe) -> bool:
    return probe.head.startswith(f'{{"{_MARK}": 1, ') or _separator(probe.head.partition("\n")[0]) is not None


def _rows(source: Source, options: ReadOptions) -> Iterator[tuple[int, Any]]:
    with open_text(source, options.encoding) as text:
        separator = _separator(text.readline(_HEADER_CHARACTERS))
    if separator is None:
        with open_text(source, options.encoding) as text:
            yield from json_stream.json_lines(text, source.name)
        return
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TEXT_BYTES))
    with open_text(source, options.encoding, newline="") as text:
        reader = csv.DictReader(text, delimiter=separator, strict=True)
        try:
            for row in reader:
                yield (
                    reader.line_num,
                    {column.lower(): unguarded(cell) for column, cell in row.items() if column and cell},
                )
        except csv.Error as error:
            raise _damaged(source, reader.line_num, f"this is not CSV ({error})") from None


def _attachment(source: Source, relative: str, digest: str) -> Source | None:
    """An attachment in the folder that the export wrote beside `source`. None if it is missing or has changed."""
    folder, name = os.path.split(relative.replace("\\", "/"))
    try:
        found = file_source(os.path.join(os.path.dirname(source.name), os.path.basename(folder), name))
    except NotFoundError:
        return None
    actual = sha256()
    with found.open() as stream:
        while piece := stream.read(_CHUNK_BYTES):
            actual.update(piece)
    return found if actual.hexdigest() == digest else None


def _capture_fields(row: dict[str, Any]) -> CaptureFields:
    """The fields of the capture in a row. A ValueError says how they could not be those of a capture."""
    fields = {name: row[name] for name in _FIELDS if row.get(name)}
    fields |= {name: True for name in ("private", "masked") if str(row.get(name)).lower() == "true"}
    fields |= {name: row[column] for name, column in _RENAMED_FIELDS.items() if row.get(column)}
    if type(fields.get("tags")) is str:  # A cell of CSV holds the list as JSON.
        fields["tags"] = json.loads(fields["tags"])
    if row.get("encoding", "utf-8") != "utf-8":
        fields["encoding"] = row["encoding"]
    # The check wants a whole body, so the fields that the writer will set are filled in for it.
    stand_ins = {"type": "capture", "salt": "", "blob": row["sha256"], "sha256": row["sha256"], "start": 0, "size": 0}
    if problem := bodies.fault(stand_ins | fields):
        raise ValueError(f"this capture {problem}")
    return cast(CaptureFields, fields)


def _fields_after_edit(fields: CaptureFields, data: bytes) -> CaptureFields:
    """For a text that was edited in the export. It becomes a new capture, which corrects the exported one."""
    edited = cast(CaptureFields, {name: value for name, value in fields.items() if name in _FIELDS_KEPT_AFTER_EDIT})
    # The id follows from the edit, so that importing the same file again adds nothing.
    edited["id"] = sha256(fields["id"].encode() + data).hexdigest()[:_ID_CHARACTERS]
    edited["corrects"] = fields["id"]
    return edited


def _item(source: Source, row: dict[str, Any]) -> Item:
    fields = _capture_fields(row)
    message = ImportedMessage(
        "", ref=fields.get("ref"), session=fields.get("session"), speaker=fields.get("speaker"), role=fields["role"]
    )
    if row.get("attachment"):
        attachment = _attachment(source, row["attachment"], row["sha256"])
        if attachment is None:
            return Skipped("attachment missing or changed")
        return message._replace(exported=ExportedCapture(fields, attachment))
    data = b64decode(row["base64"], validate=True) if row.get("base64") else (row.get("text") or "").encode()
    if not data:
        return Skipped("empty")
    if sha256(data).hexdigest() != row["sha256"]:
        if row.get("base64"):
            raise ValueError("these bytes do not match their hash")
        return message._replace(exported=ExportedCapture(_fields_after_edit(fields, data), data))
    if "media" in fields:
        return message._replace(exported=ExportedCapture(fields, bytes_source(fields.get("name", ""), data)))
    return message._replace(at=decode_when(fields.get("at")), exported=ExportedCapture(fields, data))


def _damaged(source: Source, line: int, problem: str) -> PuError:
    return bad_row(source.name, line, problem, Message("importers.damaged-pu-export"))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    edited = 0
    for line, row in _rows(source, options):
        try:
            item = _item(source, row) if row else Skipped("empty")
        except KeyError as error:
            raise _damaged(source, line, f"it has no {error.args[0]}") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise _damaged(source, line, str(error)) from None
        if isinstance(item, ImportedMessage) and item.exported and item.exported.fields["id"] != row["capture"]:
            edited += 1
        yield item
    if edited:
        yield Notice(f"{edited:,} texts in {source.name} differ from what was exported, and are taken as they stand.")
