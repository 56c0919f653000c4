"""The reader of contacts. It tells a vCard file from a table, and leaves the parsing to `vcard.py` or `table.py`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from pu.importers.formats.contacts import table, vcard
from pu.importers.formats.contacts.card import contact_messages
from pu.importers.reader_types import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import RECORD_CHARACTERS, unix_lines, whole_text
from pu.model.errors import PuError

_HEAD_BYTES = 1 << 16
_PREAMBLE_CHARACTERS = 1000  # The first card must begin within so many characters.
_CARD_START = re.compile(r"^[ \t]*BEGIN:VCARD", re.IGNORECASE | re.MULTILINE)
_FOLD_INSIDE_CHARACTER = rb"\r?\n[ \t](?=[\x80-\xbf])"  # A folded line that goes on with a later byte of UTF-8.


def recognises(probe: Probe) -> bool:
    if probe.name.endswith((".md", ".markdown", ".json", ".jsonl")):
        return False
    if probe.name.endswith((".vcf", ".vcard")) or re.match(r"\s*BEGIN:VCARD", probe.head, re.IGNORECASE):
        return True
    return table.recognises(probe)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    with source.open() as stream:
        head = stream.read(_HEAD_BYTES)
    if not _is_vcard(head):
        yield from table.read(source, options)
        return
    cards = list(vcard.contacts(_vcard_text(source, options, head)))
    yield from contact_messages(filter(None, cards))
    yield from (Skipped("card cut short") for card in cards if card is None)


def _is_vcard(head: bytes) -> bool:
    # Without its zero bytes, the ASCII in UTF-16 reads like that of any other encoding.
    text = unix_lines(head.replace(b"\0", b"").decode("ascii", "ignore"))
    return bool(_CARD_START.search(text[:_PREAMBLE_CHARACTERS]))


def _vcard_text(source: Source, options: ReadOptions, head: bytes) -> str:
    """The text of the file. Where its encoding cannot be told, the charset that its first cards name is tried."""
    if options.encoding is None and source.size <= RECORD_CHARACTERS:
        with source.open() as stream:
            rejoined, folds = re.subn(_FOLD_INSIDE_CHARACTER, b"", stream.read())
        if folds:
            with suppress(UnicodeDecodeError):
                return unix_lines(rejoined.decode("utf-8-sig"))
    try:
        return whole_text(source, options.encoding)
    except PuError as error:
        if options.encoding or error.code not in ("ambiguous-encoding", "bad-encoding"):
            raise
        if charset := re.search(rb"(?i);CHARSET=([\w-]+)", head):
            with suppress(PuError):
                return whole_text(source, charset[1].decode())
        raise
