"""The text of Word (.docx) and OpenDocument (.odt) files, which are both XML in a zip."""

from __future__ import annotations

import re
import zipfile
import zlib
from typing import IO, NamedTuple
from xml.parsers import expat

from pu.derive.attachments.documents import MAX_DOCUMENT_BYTES, tidy_lines
from pu.model import limits
from pu.model.errors import PuError

# Python cannot expand the other methods a piece at a time, and neither format allows them.
_COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class _Format(NamedTuple):
    """Where a format keeps its words. Elements are named without their namespace."""

    main_part: str
    other_parts: str  # A pattern for the parts that hold notes, headers and footers.
    text: tuple[str, ...]  # The elements whose characters are the document's words.
    line_breaks: tuple[str, ...]
    characters: dict[str, str]  # The elements that stand for a character.
    skipped: tuple[str, ...]  # Deleted text, and second copies for older programs.


_DOCX = _Format(
    main_part="word/document.xml",
    other_parts=r"word/(footnotes|endnotes|comments|header\d*|footer\d*)\.xml",
    text=("t",),
    line_breaks=("p", "br", "cr"),
    characters={"tab": " ", "ptab": " ", "noBreakHyphen": "-"},
    skipped=("del", "moveFrom", "Fallback"),
)
_ODT = _Format(
    main_part="content.xml",
    other_parts=r"styles\.xml",
    text=("p", "h"),
    line_breaks=("p", "h", "line-break"),
    characters={"tab": " ", "s": " "},
    skipped=("tracked-changes", "note-citation", "creator", "date-string", "binary-data"),
)


def docx_text(stream: IO[bytes]) -> str:
    return _text(stream, _DOCX)


def odt_text(stream: IO[bytes]) -> str:
    return _text(stream, _ODT)


def _text(stream: IO[bytes], format: _Format) -> str:
    try:
        with zipfile.ZipFile(stream) as package:
            others = [part for part in package.infolist() if re.fullmatch(format.other_parts, part.filename)]
            parts = [package.getinfo(format.main_part), *others]
            # zipfile gives no more of a part than its declared size, so this bounds a zip that lies about it too.
            if sum(part.file_size for part in parts) > MAX_DOCUMENT_BYTES:
                raise limits.over_limit("a document once expanded", MAX_DOCUMENT_BYTES, "Attach it in parts.")
            if any(part.compress_type not in _COMPRESSION_METHODS for part in parts):
                raise zipfile.BadZipFile
            collector = _TextCollector(format)
            for part in parts:
                with package.open(part) as xml:
                    collector.parser().ParseFile(xml)
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError):
        raise PuError("unreadable", "It is damaged, has a password, or is not what its name says.") from None
    return tidy_lines("".join(collector.pieces))


class _TextCollector:
    def __init__(self, format: _Format) -> None:
        self.pieces: list[str] = []
        self._format = format
        self._open_text = 0  # How many elements that hold words are open.
        self._open_skipped = 0

    def parser(self) -> expat.XMLParserType:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda name, attributes: self._element(name, opens=True)
        parser.EndElementHandler = lambda name: self._element(name, opens=False)
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = _refuse_entity
        return parser

    def _element(self, qualified_name: str, *, opens: bool) -> None:
        name = qualified_name.rpartition(":")[2]
        step = 1 if opens else -1
        if name in self._format.skipped:
            self._open_skipped += step
        if name in self._format.text:
            self._open_text += step
        if self._open_skipped:
            return
        if name in self._format.line_breaks:
            self.pieces.append("\n")
        elif opens and name in self._format.characters:
            self.pieces.append(self._format.characters[name])

    def _characters(self, text: str) -> None:
        if self._open_text and not self._open_skipped:
            self.pieces.append(text)


def _refuse_entity(*declaration: object) -> None:
    """No word processor declares an entity, and a few nested ones can expand to gigabytes."""
    raise PuError("unreadable", "It declares XML entities, which could expand without limit.")
