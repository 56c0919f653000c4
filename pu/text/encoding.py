"""From a file's bytes to its text.

Almost any bytes decode as Windows-1252, and most as GB18030, so decoding without an error proves nothing. One of
those is chosen only if the result reads like the languages written in it; otherwise the user is asked.
"""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import BinaryIO, TextIO

from pu.importers.readers.source import Source, unreadable
from pu.model.errors import PuError, UsageError, quoted
from pu.model.limits import over_limit

RECORD_CHARACTERS = 256 << 20  # The most that is held in memory as one line or one JSON value.
_CHUNK = 1 << 18
_HINT = "Name its encoding, such as --encoding gb18030, cp1252, cp1251, big5 or shift_jis, or save it as UTF-8."
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"\x84\x31\x95\x33": "gb18030",
}
# Common characters and surnames from the rows of GB2312 where Korean's encoding has its syllables.
_COMMON_HANZI = frozenset("的了不你好吗们个来和到大地出会可能都对多看去很吧啊妈爸家见今明买吃饭李刘陈黄林美")
# Letters that tell of Central European or Turkish text read as Windows-1252, when one of each side appears.
_FOREIGN_MIXES = (("ýþð", "üçãâîìøèù"), ("šž", "èæìøïù"), ("ø", "ìù"))


@contextmanager
def open_text(source: Source, encoding: str | None = None, *, newline: str = "\n") -> Iterator[TextIO]:
    """The text of `source`, streamed, without its byte order mark and with no line ending changed.

    Lines end at LF, or with `newline=""` also at a lone CR. A byte order mark outranks `encoding`. Bytes that cannot
    be decoded raise a PuError naming the line.
    """
    codec = detect_encoding(source, encoding)
    mark = _mark(_head(source))
    with _opened(source) as stream:
        stream.read(len(mark))
        try:
            with io.TextIOWrapper(stream, codec, newline=newline) as text:
                yield text
        except UnicodeDecodeError:
            raise _undecodable(source, codec) from None


def whole_text(source: Source, encoding: str | None = None) -> str:
    """All of `source`, with LF for CRLF, and for CR where that is the only line ending."""
    with open_text(source, encoding) as stream:
        pieces, size = [], 0
        for piece in iter(partial(stream.read, _CHUNK), ""):
            pieces.append(piece)
            size += len(piece)
            if size > RECORD_CHARACTERS:
                raise over_limit(f"a file of this kind ({source.name})", RECORD_CHARACTERS, "Split it.")
    return unix_lines("".join(pieces))


def unix_lines(text: str) -> str:
    # CR CR LF is what a second conversion to Windows makes.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def lines(text: TextIO, name: str) -> Iterator[str]:
    """The lines of `text` with their endings. An endless one is refused before it fills the memory."""
    for line in iter(partial(text.readline, RECORD_CHARACTERS), ""):
        if len(line) == RECORD_CHARACTERS:
            raise over_limit(f"a line of {name}", RECORD_CHARACTERS, "Check that this is the file you meant.")
        yield line


def detect_encoding(source: Source, named: str | None = None) -> str:
    """The name of the codec that reads `source`, judged on the whole file unless it is marked or `named`."""
    head = _head(source)
    codec = _codec(named) if named else None
    if mark := _mark(head):
        return _MARKS[mark]
    if codec == "utf-16":
        return _utf16(head) or "utf-16-le"
    if codec:
        return {"utf-32": "utf-32-le", "utf-8-sig": "utf-8"}.get(codec, codec)
    wide = _utf16(head)
    # UTF-16 in an alphabet can also be valid UTF-8, but then most of its high bytes are control codes.
    high = head[wide == "utf-16-le" :: 2]
    if wide and 2 * sum(byte < 0x20 and byte not in b"\r\n" for byte in high) > len(high):
        return wide
    if _decodes(source, "utf-8"):
        return "utf-8"
    if wide and 10 * high.count(0) > len(high) and _decodes(source, wide):
        return wide
    # Chinese has few zeros, and 一 puts them on the wrong side, but its line feeds still show the byte order.
    orders = [
        order for order in ("utf-16-le", "utf-16-be") if re.search("[\r -~]\n|\n[ -~]", head.decode(order, "ignore"))
    ]
    if len(orders) == 1 and _decodes(source, orders[0]):
        return orders[0]
    if b"\0" in head and re.search(b"[\x01-\x08]", head):
        raise PuError("not-text", f"{source.name} is not a text file.", "Export it as CSV or JSON.")
    return _legacy_encoding(source)


def _codec(name: str) -> str:
    try:
        "".encode(name)  # Refuses codecs such as hex, which lookup accepts.
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        hint = "Use a name such as utf-8, utf-16, gb18030 or cp1252."
        raise UsageError("bad-encoding", f"There is no text encoding {quoted(name)}.", hint) from None


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    try:
        with source.open() as stream:
            yield stream
    except OSError as error:
        raise unreadable(source.name, error) from error


def _head(source: Source) -> bytes:
    with _opened(source) as stream:
        return stream.read(4096)


def _mark(head: bytes) -> bytes:
    return next((mark for mark in _MARKS if head.startswith(mark)), b"")


def _chunks(source: Source) -> Iterator[bytes]:
    with _opened(source) as stream:
        yield from iter(partial(stream.read, _CHUNK), b"")


def _utf16(head: bytes) -> str | None:
    """The byte order, if this may be UTF-16, which writes ASCII with a zero always on the same side."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) <= max(2 * min(even, odd), 1):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decodes(source: Source, codec: str) -> bool:
    try:
        for _ in codecs.iterdecode(_chunks(source), codec):
            pass
    except UnicodeDecodeError:
        return False
    return True


def _undecodable(source: Source, codec: str) -> PuError:
    line = 1
    decoder = codecs.getincrementaldecoder(codec)()
    for chunk in _chunks(source):
        state = decoder.getstate()
        try:
            line += decoder.decode(chunk).count("\n")
        except UnicodeDecodeError:
            decoder.setstate(state)
            with suppress(UnicodeDecodeError):
                for offset in range(len(chunk)):
                    line += decoder.decode(chunk[offset : offset + 1]).count("\n")
            break
    cause = f"{source.name}, line {line}: these bytes are not {codec}, so the file is damaged or in another encoding."
    return PuError("bad-encoding", cause, _HINT)


def _legacy_encoding(source: Source) -> str:
    fitting = []
    if _decodes(source, "gb18030") and _reads_as_chinese(_sample(source, "gb18030")):
        fitting.append("gb18030")
    # In true Windows-1252, accented letters do not happen to form UTF-8.
    partly_utf8 = not all(text.isascii() for text in codecs.iterdecode(_chunks(source), "utf-8", "ignore"))
    if not partly_utf8 and _decodes(source, "cp1252") and _reads_as_western(_sample(source, "cp1252")):
        fitting.append("cp1252")
    if len(fitting) == 1:
        return fitting[0]
    if not fitting and partly_utf8:
        raise _undecodable(source, "utf-8")
    raise PuError("ambiguous-encoding", f"{source.name} is not UTF-8, and its encoding cannot be told for sure.", _HINT)


def _sample(source: Source, codec: str) -> str:
    """The first stretches of text that are not plain ASCII."""
    sample = ""
    for text in codecs.iterdecode(_chunks(source), codec):
        if not text.isascii():
            sample += text
            if len(sample) >= _CHUNK:
                break
    return sample


def _reads_as_chinese(text: str) -> bool:
    """Chinese is mostly GB2312's punctuation and first-level characters; other text read as GB18030 is not."""
    characters = re.findall("[^\0-\x7f]", text)
    codes = [character.encode("gb18030") for character in characters]
    rows = [code[0] for code in codes if len(code) == 2 and code[1] >= 0xA1]
    hanzi = [row for row in rows if 0xB0 <= row <= 0xD7]
    usual = len(hanzi) + sum(0xA1 <= row <= 0xA3 for row in rows) + sum(len(code) == 4 for code in codes)
    if usual < 0.8 * len(codes):
        return False
    beyond_korean = sum(row > 0xC8 for row in hanzi)
    return 8 * beyond_korean >= len(hanzi) or 3 * sum(c in _COMMON_HANZI for c in characters) >= len(hanzi)


def _reads_as_western(text: str) -> bool:
    """Western text has its accents singly or in pairs among plain letters, and no symbols inside words."""
    letters = set(text.lower())
    if any(letters.intersection(one) and letters.intersection(other) for one, other in _FOREIGN_MIXES):
        return False
    if re.search("[A-Za-zÀ-ÿ][¡-¬®-³µ¶¸-º¼-¿ƒ†‡ˆ‰˜‚„]+[a-zß-ÿ]|[a-z][ŠŒŽŸ]", text):
        return False
    plain, odd = 0, len(re.findall("[\0-\x08\x0e-\x19]", text))
    for run in re.finditer("[^\0-\x7f]+", text):
        beside = text[run.start() - 1 : run.start()] + text[run.end() : run.end() + 1]
        accents = sum(character.isalpha() for character in run[0])
        if accents == 0:
            usual = len(run[0]) == 1 or not run[0].strip("\xa0‘’‚“”„«»‹›–—…•€£°")
        else:
            usual = accents <= 3 if any(map(str.isalpha, beside)) else run[0].strip("\xa0‘“«»”…") in "àáéèêíóåøÀÁÉÈÅºªµ"
        plain, odd = plain + usual, odd + (not usual)
    return odd * 20 <= plain
