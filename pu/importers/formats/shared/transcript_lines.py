"""What the readers of coding transcripts share: lines that a running program may still be writing."""

from __future__ import annotations

import codecs
import io
import json
import os
import re
from collections.abc import Iterator
from functools import partial

from pu.importers.formats.shared.assistant_json import JsonObject, as_object
from pu.importers.reader_types import ReadOptions, Skipped
from pu.importers.readers.json_stream import json_records
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source, unreadable
from pu.importers.readers.text_stream import encoding_of, lines, open_text
from pu.model.errors import PuError

_UNDECODED = re.compile("[\udc80-\udcff]")  # What "surrogateescape" puts in place of bytes that cannot be decoded.
_START_BYTES = 256
_CHUNK_BYTES = 1 << 18


def records(source: Source, options: ReadOptions) -> Iterator[JsonObject | Skipped]:
    """Each line's object. A line that is damaged or half written is skipped, and the others are still read."""
    try:
        encoding = _encoding(source, options.encoding)
        errors = "replace" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        if _is_reformatted(source, encoding):
            with open_text(source, encoding) as whole:
                yield from (as_object(record) or MALFORMED for record in json_records(whole, source.name))
            return
        with source.open() as stream, io.TextIOWrapper(stream, encoding, errors, newline="") as text:
            for line in lines(text, source.name):
                content = line.strip("\ufeff\0 \t\r\n,")
                if not content:
                    continue
                if record := _record(content):
                    yield record
                else:
                    yield Skipped("damaged line" if line.endswith(("\r", "\n")) else "half-written last line")
    except OSError as error:
        raise unreadable(source.name, error) from error


def session_in_name(source: Source) -> str | None:
    """Most clients name a transcript for its session, which serves when no line does."""
    found = re.search("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", os.path.basename(source.name))
    return found[0] if found else None


def _is_reformatted(source: Source, encoding: str) -> bool:
    """Whether the lines were made into an array or indented, as by jq."""
    with source.open() as stream:
        return bool(re.match(r"\ufeff?\s*(?:\[|\{[ \t]*[\r\n])", stream.read(_START_BYTES).decode(encoding, "ignore")))


def _record(line: str) -> JsonObject | None:
    if not line.isascii() and _UNDECODED.search(line):
        return None
    try:
        return as_object(json.loads(line, strict=False)) or None
    except (ValueError, RecursionError):
        return None


def _encoding(source: Source, named: str | None) -> str:
    """As for any file, but UTF-8 stays UTF-8 when it ends inside a character or has a damaged stretch."""
    if named is None and _is_utf8_so_far(source):
        return "utf-8"
    try:
        return encoding_of(source, named)
    except PuError as error:
        if named is None and error.code == "bad-encoding":
            return "utf-8"
        raise


def _is_utf8_so_far(source: Source) -> bool:
    """Whether `source` is valid UTF-8, but for a last character that may be unfinished."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    with source.open() as stream:
        try:
            if "\0" in decoder.decode(stream.read(4)):  # UTF-16 or UTF-32.
                return False
            for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
                decoder.decode(chunk)
        except UnicodeDecodeError:
            return False
    return True
