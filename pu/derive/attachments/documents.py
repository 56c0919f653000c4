"""The text of plain files, web pages and emails."""

from __future__ import annotations

import email
import email.policy
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.message import EmailMessage
from html.parser import HTMLParser
from typing import IO

from pu.model import limits
from pu.model.errors import PuError
from pu.model.package_data import read_word_lists
from pu.text.encoding import HEAD_BYTES, detect_encoding

MAX_DOCUMENT_BYTES = 64 << 20
_TAGS = {name: frozenset(tags) for name, tags in read_word_lists(__package__, "html_tags.txt").items()}
_META_CHARSET = re.compile(rb"""<meta[^<>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CODECS_OF_LABEL = {
    label: codecs.split() for codecs, labels in read_word_lists(__package__, "charsets.txt").items() for label in labels
}
_EMAIL_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def decode(data: bytes, declared: str | None = None) -> str:
    """Bytes as text, with none replaced. Valid UTF-8 outweighs a declared encoding, which is often out of date."""
    if not data.isascii() and _is_utf8(data):
        declared = None
    names: Sequence[str | None] = codecs_of(declared) if declared else (None,)
    for name in names:
        codec = detect_encoding(data, name)
        with suppress(UnicodeError):
            return data.decode(codec).removeprefix("\ufeff")
    raise PuError("bad-encoding", f"It is damaged, or in another encoding than {codec}.", encoding=codec)


def codecs_of(label: str) -> list[str]:
    """The codecs to try, in order, for a page or an email that declares this charset."""
    return _CODECS_OF_LABEL.get(label.lower(), [label])


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _read_whole(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise limits.over_limit("a document", MAX_DOCUMENT_BYTES, "Attach it in parts.")
    return data


def plain_text(stream: IO[bytes]) -> str:
    return decode(_read_whole(stream))


def html_text(stream: IO[bytes]) -> str:
    data = _read_whole(stream)
    declared = _META_CHARSET.search(data[:HEAD_BYTES])
    return VisibleText().read(decode(data, declared[1].decode() if declared else None))


def tidy_lines(text: str) -> str:
    """Without the empty lines and runs of spaces that markup leaves behind."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


class VisibleText(HTMLParser):
    """Collects the text that a browser would show."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden_by: str | None = None  # The open element whose content is not shown.
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _TAGS["hidden"]:
            self._hidden_by = self._hidden_by or tag
        elif tag == "pre":
            self._preformatted = True
        elif tag == "img" and (description := dict(attrs).get("alt")):
            self.handle_data(f" {description} ")
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = None
        elif tag == "pre":
            self._preformatted = False
        self._separate(tag)

    def _separate(self, tag: str) -> None:
        if tag in _TAGS["block"]:
            self.pieces.append("\n")
        elif tag in _TAGS["cell"]:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.pieces.append(data if self._preformatted else re.sub(r"\s+", " ", data))

    def read(self, html: str) -> str:
        try:
            self.feed(html)
            self.close()
        except (AssertionError, ValueError):  # The parser's answer to a malformed declaration or character number.
            raise PuError("unreadable", "Its HTML is malformed.") from None
        return tidy_lines("".join(self.pieces))


def email_text(stream: IO[bytes]) -> str:
    """An email's main headers and its text, with that of forwarded emails. Of other files in it, only the names."""
    data = _read_whole(stream)
    try:
        message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
        return "\n".join(_email_lines(message)).strip()
    except (RecursionError, ValueError, LookupError, AttributeError, TypeError):  # From malformed headers or nesting.
        raise PuError("unreadable", "It is not a well-formed email.") from None


def _email_lines(part: EmailMessage) -> Iterator[str]:
    if headers := [f"{name}: {part[name]}" for name in _EMAIL_HEADERS if part[name]]:
        yield from (*headers, "")
    if name := part.get_filename():
        yield f"[{name}]"
    content = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if isinstance(content, list):
        inner = [one for one in content if isinstance(one, EmailMessage)]
        texts = ["\n".join(_email_lines(one)) for one in inner]
        if part.get_content_subtype() == "alternative":  # Each says the same, unless it only points to another.
            texts = sorted(texts, key=len)[-1:]
        yield from texts
    elif isinstance(content, bytes) and part.get_content_type() in ("text/plain", "text/html"):
        text = decode(content, part.get_content_charset())
        yield VisibleText().read(text) if part.get_content_subtype() == "html" else "\n".join(text.splitlines())
