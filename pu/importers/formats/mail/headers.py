"""What an email's headers say: who wrote it and when, its subject and its thread.

Headers are parsed with the `compat32` policy. The newer one is many times slower, and raises on malformed headers.
"""

from __future__ import annotations

import email.errors
import email.header
import email.utils
import re
from contextlib import suppress
from datetime import timezone
from email.parser import BytesHeaderParser
from typing import NamedTuple

from pu.importers.formats.mail.charsets import decoded
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError
from pu.model.time import When, local

_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s+(?==\?))?)+", re.IGNORECASE)
_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_NAME_THEN_ADDRESS = re.compile(r"""(?P<name>"(?:[^"\\]|\\.)*"\s*|[^<]*)<(?P<address>[^<>]*)>""")
_ADDRESS_THEN_NAME = re.compile(r"(?P<address>[^(]*)\((?P<name>.*)\)")
_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_YEARS = range(1970, 2200)  # A date outside these comes from a broken clock.


class Person(NamedTuple):
    name: str  # Empty if the email gives only the address.
    address: str  # In lower case.


class Headers:
    """The headers of one email. `encoding` is the person's answer for bytes whose charset is not declared."""

    def __init__(self, block: bytes, mail: bytearray, encoding: str | None) -> None:
        fields = BytesHeaderParser().parsebytes(block).raw_items()
        self._values = {name.lower(): value for name, value in reversed(list(fields))}
        self._encoding = encoding
        # Some programs write headers unencoded, in the charset of the text.
        charset = None if block.isascii() else _CHARSET.search(mail)
        self._charset = charset[1].decode() if charset else None
        self.sender = self._person(self.raw("from"))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def raw(self, name: str) -> str:
        """A header on one line, with its encoded words as they are. Empty if there is none."""
        value = self._values.get(name, "")
        if not value.isascii():
            value = self._text(value.encode("ascii", "surrogateescape"), self._charset)
        return " ".join(value.split())

    def text(self, name: str) -> str:
        return self._with_words_decoded(self.raw(name))

    def recipients(self) -> list[Person]:
        listed = ",".join(self.raw(name) for name in ("to", "cc", "bcc", "delivered-to"))
        return [self._person(one) for one in re.findall(r'(?:"[^"]*"|[^,;])+', listed)]

    def message_id(self) -> str | None:
        return self._first_id("message-id") or self.raw("message-id") or None

    def thread(self) -> str | None:
        """The id of the thread's first email. It rests on this email alone, so it is the same in every file."""
        return self._first_id("references") or self._first_id("in-reply-to") or self.message_id()

    def date(self) -> When | None:
        value = self.raw("date")
        try:
            moment = email.utils.parsedate_to_datetime(value)
        except (ValueError, OverflowError, IndexError):
            with suppress(PuError):
                return machine_time(value)
            return None
        if moment.year not in _YEARS:
            return None
        if "-0000" in value:  # UTC, from a sender who withholds their zone.
            moment = moment.replace(tzinfo=timezone.utc)
        return When(moment) if moment.tzinfo else When(local(moment), zoned=False)

    def _first_id(self, name: str) -> str | None:
        found = _MESSAGE_ID.search(self.raw(name))
        return found[1].replace(" ", "") if found else None

    def _person(self, value: str) -> Person:
        """`email.utils.parseaddr` gives nothing for a name with a bare comma or @, in some versions of Python."""
        if "@" not in value:  # The address may be encoded together with the name.
            value = self._with_words_decoded(value)
        parts = _NAME_THEN_ADDRESS.match(value.strip()) or _ADDRESS_THEN_NAME.match(value)
        name, address = (parts["name"], parts["address"]) if parts else ("", value)
        name = self._with_words_decoded(email.utils.unquote(name.strip()))
        return Person(name.strip("'\" "), address.strip().lower())

    def _with_words_decoded(self, value: str) -> str:
        return _ENCODED_WORDS.sub(self._decode_words, value)

    def _decode_words(self, words: re.Match[str]) -> str:
        """Neighbouring words are decoded together, since a character may be split between two."""
        try:
            runs = email.header.decode_header(words[0])
        except email.errors.HeaderParseError:
            return words[0]
        return "".join(run if isinstance(run, str) else self._text(run, charset) for run, charset in runs)

    def _text(self, data: bytes, charset: str | None) -> str:
        return decoded(data, charset, self._encoding) or data.decode(errors="replace")
