"""The text of an email's body, in which each line that the email marks as quoted starts with ">"."""

from __future__ import annotations

import re
from email.message import Message
from email.parser import BytesFeedParser

from pu.derive.attachments.documents import VisibleText
from pu.importers.formats.mail.charsets import decoded
from pu.importers.formats.mail.patterns import pattern

_FEED_BYTES = 1 << 16
_QUOTING_ELEMENT = pattern("quoting element")
_NO_BORDER = re.compile(r"border\s*:\s*(?:none|0)(?!.*border-left)", re.IGNORECASE)
_RULE = "_" * 32  # A horizontal rule, as Outlook writes it in plain text.
_PLACEHOLDER_CHARACTERS = 200  # A plain text shorter than this that speaks of HTML only points to the other form.
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


class UnreadableBody(Exception):
    """Its argument is the reason under which the email is counted."""


UNKNOWN_ENCODING = "unknown encoding"


class Body:
    def __init__(self, mail: bytearray, encoding: str | None) -> None:
        self.attachments = 0
        self._encoding = encoding
        parser = BytesFeedParser()
        for start in range(0, len(mail), _FEED_BYTES):  # In pieces, which takes far less memory.
            parser.feed(bytes(mail[start : start + _FEED_BYTES]))
        self.text = self._text_of(parser.close())
        if self.text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
            raise UnreadableBody("encrypted")

    def _text_of(self, part: Message) -> str:
        kind = part.get_content_type()
        if kind in _ENCRYPTED_TYPES:
            raise UnreadableBody("encrypted")
        if kind == "multipart/alternative" and part.is_multipart():
            return self._best_alternative(_inner_parts(part))
        if kind.startswith("multipart/"):
            if not part.is_multipart():
                raise UnreadableBody("malformed")
            return "\n".join(filter(None, map(self._text_of, _inner_parts(part))))
        is_file = part.get_filename() or part.get_content_disposition() == "attachment"
        if is_file or kind not in ("text/plain", "text/html"):
            self.attachments += 1
            return ""
        text = self._decoded(part)
        if kind == "text/html":
            return _MailHtml().read(text)
        if str(part.get_param("format")).lower() == "flowed":
            return _unwrapped(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        return text

    def _best_alternative(self, parts: list[Message]) -> str:
        """The plain text, unless the HTML has what that lacks: the words, or the marks of what is quoted."""
        plain = next((part for part in parts if part.get_content_type() == "text/plain"), None)
        rich = next((part for part in parts if part.is_multipart() or part.get_content_type() == "text/html"), None)
        text = self._text_of(plain) if plain else ""
        if rich is None:
            return text
        is_placeholder = not text.strip() or (len(text) < _PLACEHOLDER_CHARACTERS and "HTML" in text)
        is_half_converted = "&nbsp;" in text  # As QQ Mail's is.
        if is_placeholder or is_half_converted or ("\n>" not in "\n" + text and _has_blockquote(rich)):
            return self._text_of(rich) or text
        self.attachments += sum(part.get_content_maintype() not in ("text", "multipart") for part in rich.walk())
        return text

    def _decoded(self, part: Message) -> str:
        text = decoded(_content(part), part.get_content_charset(), self._encoding)
        if text is None:
            raise UnreadableBody(UNKNOWN_ENCODING)
        return re.sub(r"\r+\n?", "\n", text)


def _inner_parts(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _has_blockquote(rich: Message) -> bool:
    pages = (_content(part) for part in rich.walk() if part.get_content_type() == "text/html")
    return any(b"<blockquote" in page.lower() for page in pages)


def _unwrapped(text: str, delete_space: bool) -> str:
    """Text in format=flowed (RFC 3676), where a line that ends in a space goes on in the next."""
    pieces: list[str] = []
    for line in text.split("\n"):
        if line.startswith(">"):
            pieces += ["\n", line, "\n"] if pieces and pieces[-1] != "\n" else [line, "\n"]
            continue
        if not line.startswith(" >"):  # That space shows that the sender typed the ">".
            line = line.removeprefix(" ")
        if line.endswith(" ") and line != "-- ":
            pieces.append(line[:-1] if delete_space else line)
        else:
            pieces += [line, "\n"]
    return "".join(pieces)


class _MailHtml(VisibleText):
    """The visible text, with ">" before each line of a quoting element."""

    def __init__(self) -> None:
        super().__init__()
        self._quote_tag = ""
        self._depth = 0  # How many elements named `_quote_tag` are open, from the quoting one inwards.
        self._quote_start = 0  # Among the pieces.
        self._in_title = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_title = tag == "title"
        if not self._depth and _is_quoting(tag, {name: value or "" for name, value in attrs}):
            self._quote_tag, self._quote_start, self._depth = tag, len(self.pieces), 1
        elif self._depth and tag == self._quote_tag:
            self._depth += 1
        super().handle_starttag(tag, attrs)
        if tag == "hr":
            self.pieces.append(_RULE + "\n")

    def handle_endtag(self, tag: str) -> None:
        self._in_title = False
        if self._depth and tag == self._quote_tag:
            self._depth -= 1
            if not self._depth:
                self._mark_quote()
        super().handle_endtag(tag)

    def handle_data(self, data: str) -> None:
        if not self._in_title:
            super().handle_data(data)

    def close(self) -> None:
        super().close()
        if self._depth:
            self._mark_quote()

    def _mark_quote(self) -> None:
        lines = "".join(self.pieces[self._quote_start :]).splitlines()
        self.pieces[self._quote_start :] = ["\n", *(f"> {line}\n" for line in lines if line.strip())]


def _is_quoting(tag: str, attributes: dict[str, str]) -> bool:
    if tag == "blockquote":  # Without a border, it is how Gmail indents the sender's own text.
        return attributes.get("type") == "cite" or not _NO_BORDER.search(attributes.get("style", ""))
    return bool(_QUOTING_ELEMENT.search(f"{attributes.get('class')} {attributes.get('id')}"))
