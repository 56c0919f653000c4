"""Reading a source as text: streamed, line by line or whole, and never more of it than fits in memory."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TextIO

from pu.importers.readers.source import Source, read_head, unreadable
from pu.model.limits import over_limit
from pu.text.encoding import HEAD_BYTES, byte_order_mark, detect_encoding, undecodable

RECORD_CHARACTERS = 256 << 20  # The most that is held in memory as one line, one JSON value or one whole file.
_CHUNK_CHARACTERS = 1 << 18


def encoding_of(source: Source, named: str | None = None) -> str:
    """`detect_encoding`, with a failure to read the source reported as a PuError."""
    try:
        return detect_encoding(source, named)
    except OSError as error:
        raise unreadable(source.name, error) from error


@contextmanager
def open_text(source: Source, encoding: str | None = None, *, newline: str = "\n") -> Iterator[TextIO]:
    """The text of `source`, streamed, without its byte order mark and with no line ending changed.

    Lines end at LF, or with `newline=""` also at a lone CR. A byte order mark outranks `encoding`. Bytes that cannot
    be decoded raise a PuError naming the line.
    """
    codec = encoding_of(source, encoding)
    mark = byte_order_mark(read_head(source, HEAD_BYTES))
    try:
        with source.open() as stream:
            stream.read(len(mark))
            try:
                with io.TextIOWrapper(stream, codec, newline=newline) as text:
                    yield text
            except UnicodeDecodeError:
                raise undecodable(source, codec) from None
    except OSError as error:
        raise unreadable(source.name, error) from error


def whole_text(source: Source, encoding: str | None = None) -> str:
    """All of `source`, with the line endings of `unix_lines`."""
    pieces = []
    size = 0
    with open_text(source, encoding) as stream:
        for piece in iter(partial(stream.read, _CHUNK_CHARACTERS), ""):
            pieces.append(piece)
            size += len(piece)
            if size > RECORD_CHARACTERS:
                raise over_limit(f"a file of this kind ({source.name})", RECORD_CHARACTERS, "Split it.")
    return unix_lines("".join(pieces))


def unix_lines(text: str) -> str:
    """`text` with LF for CRLF, and for CR where that is the only line ending."""
    if "\n" not in text:
        return text.replace("\r", "\n")
    # CR CR LF is what a second conversion to Windows makes.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n")


def lines(text: TextIO, name: str) -> Iterator[str]:
    """The lines of `text` with their endings. An endless one is refused before it fills the memory."""
    for line in iter(partial(text.readline, RECORD_CHARACTERS), ""):
        if len(line) == RECORD_CHARACTERS:
            raise over_limit(f"a line of {name}", RECORD_CHARACTERS, "Check that this is the file you meant.")
        yield line
