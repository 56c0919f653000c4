"""Cutting a file into its emails, one at a time. The standard `mailbox` module cannot read a zip's member or a pipe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from pu.importers.readers.source import Source, read_head, unreadable
from pu.importers.readers.text_stream import lines, open_text
from pu.text.encoding import HEAD_BYTES, byte_order_mark

MAIL_BYTES = 32 << 20  # Of one email, so much is read. Parsing takes several times that in memory.
_LINE_BYTES = 1 << 20  # A longer line is read in pieces.
_SEPARATOR = b"From "
_ESCAPED_SEPARATOR = re.compile(rb">+From ")
_HEADER_LINE = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*"
_HEADER_LINES = re.compile(rb"(?:%s)*" % _HEADER_LINE)
# Not every program escapes a sentence that starts with "From ", so a separator is known by the headers after it.
_SURE_HEADER = re.compile(rb"^(?:From|Message-ID|Received|X-Mozilla-Status|X-GM-THRID):", re.IGNORECASE | re.MULTILINE)


def is_mbox(source: Source) -> bool:
    return next((line for line in _lines(source) if line.strip()), b"").startswith(_SEPARATOR)


def emails(source: Source) -> Iterator[bytearray]:
    """Each email of an mbox, or the only one of an .eml file. One over `MAIL_BYTES` is cut off just past that."""
    if not is_mbox(source):
        whole = bytearray()
        for line in _lines(source):
            if len(whole) <= MAIL_BYTES and (whole or line.strip()):
                whole += line
        yield whole
        return
    mail = None
    for from_line, section in _sections(source):
        if mail is None or _SURE_HEADER.search(header_block(section)):
            if mail is not None:
                yield mail
            mail = section
        elif len(mail) <= MAIL_BYTES:
            mail += from_line + section
    if mail is not None:
        yield mail


def header_block(mail: bytearray) -> bytes:
    match = _HEADER_LINES.match(mail)
    return bytes(match[0]) if match else b""


def _sections(source: Source) -> Iterator[tuple[bytes, bytearray]]:
    """Each line that starts with "From ", and what follows it up to the next, with mbox's escapes undone."""
    from_line, section = b"", bytearray()
    for line in _lines(source):
        if line.startswith(_SEPARATOR):
            if from_line:
                yield from_line, section
            from_line, section = line, bytearray()
        elif len(section) <= MAIL_BYTES:
            section += line[1:] if _ESCAPED_SEPARATOR.match(line) else line
    yield from_line, section


def _lines(source: Source) -> Iterator[bytes]:
    """The lines as bytes, since each email has its own charset. A file that was saved as UTF-16 is given as UTF-8."""
    head = read_head(source, HEAD_BYTES)
    if byte_order_mark(head) or b"\0" in head[: len(_SEPARATOR)]:
        with open_text(source) as text:
            yield from map(str.encode, lines(text, source.name))
        return
    try:
        with source.open() as stream:
            yield from iter(partial(stream.readline, _LINE_BYTES), b"")
    except OSError as error:
        raise unreadable(source.name, error) from error
