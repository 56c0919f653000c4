"""The captures as JSON Lines or CSV. Both hold every capture exactly, and import again without loss."""

import csv
import io
import json
import os
from base64 import b64encode
from collections.abc import Iterator

from pu.model.records import Capture, jsonable
from pu.store.captures import stored_bytes
from pu.store.lines import on_one_line
from pu.text.csv_safety import guarded
from pu.upkeep.export.source import Source

_MAIN_COLUMNS = ("id", "session", "speaker", "role", "at", "text")  # A JSON line has these even when they are empty.
COLUMNS = (
    *_MAIN_COLUMNS,
    *("capture", "recorded", "sha256", "when", "identity", "private", "masked"),
    *("corrects", "derived_from", "attached_to", "via", "tier", "name", "media", "encoding", "base64", "attachment"),
    *("title", "tags", "file_name"),
)
_BYTE_ORDER_MARK = "\ufeff"
_REPLACEMENT_CHARACTER = "\ufffd"


def json_lines(source: Source, path: str | None) -> Iterator[bytes]:
    """`path` is where the lines will be written, or None for a stream."""
    for row in _rows(source, path, for_csv=False):
        filled = {name: value for name, value in row.items() if value or name in _MAIN_COLUMNS}
        line = json.dumps({"pu_export": 1, **filled}, ensure_ascii=False)
        yield on_one_line(line).encode() + b"\n"


def csv_lines(source: Source, path: str | None) -> Iterator[bytes]:
    """`path` is where the lines will be written, or None for a stream."""
    mark = _BYTE_ORDER_MARK if path else ""  # Without it, Excel reads a file in the local code page.
    yield f"{mark}{','.join(COLUMNS)}\r\n".encode()
    for row in _rows(source, path, for_csv=True):
        line = io.StringIO()
        csv.writer(line).writerow(map(_cell, row.values()))
        yield line.getvalue().encode()


def _cell(value: object) -> str:
    if isinstance(value, str):
        return guarded(value.replace("\0", "␀"))
    if isinstance(value, list) and value:
        return json.dumps(value, ensure_ascii=False)
    return "true" if value else ""


def _rows(source: Source, path: str | None, *, for_csv: bool) -> Iterator[dict[str, object]]:
    """Attachments are copied into a folder beside `path`. In a stream, they go in their rows."""
    source.counts["capture"] = 0
    for capture, identity in source.captures(range(source.capture_count)):
        row: dict[str, object] = jsonable(capture)
        row |= {"id": capture.ref, "capture": capture.id, "identity": identity.hex() if identity else None}
        if at := capture.at:
            # `at` is for any reader; `when` is the ledger's own form, which keeps the offset and the precision.
            row["at"] = at.start.isoformat() if at.unit == "instant" else str(at)
            row["when"] = at.encode()
        if capture.media and path:
            name = source.copy_attachment(capture, f"{path}.files")
            row["attachment"] = f"{os.path.basename(path)}.files/{name}"
        elif capture.media or not _text_is_exact(capture, for_csv):
            row["base64"] = b64encode(b"".join(stored_bytes(source.store, capture))).decode()
        yield {name: row.get(name) for name in COLUMNS}


def _text_is_exact(capture: Capture, for_csv: bool) -> bool:
    """Whether the capture's bytes can be had again from the text in its row."""
    text = capture.text or ""
    return capture.encoding == "utf-8" and _REPLACEMENT_CHARACTER not in text and not (for_csv and "\0" in text)
