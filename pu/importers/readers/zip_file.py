"""The files in a zip, read where they lie. Nothing is extracted, and no size that the zip states is trusted."""

from __future__ import annotations

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from pu.importers.readers.source import Source, unreadable
from pu.model.errors import PuError, quoted

TOTAL_BYTES = 32 << 30
MEMBERS = 200_000
RATIO = 200
RATIO_FREE_BYTES = 64 << 20  # Little enough to read, however well it packs.
SIGNATURES = (b"PK\3\4", b"PK\5\6", b"PK\7\10")

_DIRECTORY_BYTES = 64 << 20
_CHUNK = 1 << 16
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNZIP = "Unzip it yourself, and import the folder."


def members(source: Source) -> dict[str, Source]:
    """Each file of the zip by its POSIX path. One that is damaged, or longer than stated, fails as it is read."""
    try:
        with _Directory(source) as stream, zipfile.ZipFile(stream) as opened:
            listed = opened.infolist()
    except (zipfile.BadZipFile, struct.error, ValueError, NotImplementedError, OverflowError, OSError):
        raise _damaged(source, "its list of files is missing or cannot be read") from None
    _check_limits(source, listed)
    found: dict[str, Source] = {}
    for info in listed:
        path = _path(info)
        if not path or info.filename.endswith(("/", "\\")):
            continue
        if info.flag_bits & _ENCRYPTED:
            raise PuError("encrypted-zip", f"{source.name} is encrypted.", _UNZIP)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PuError("bad-zip", f"{source.name} is compressed by a method other than Deflate.", _UNZIP)
        if path in found:
            raise PuError("bad-zip", f"{source.name} holds two files named {quoted(path)}.", _UNZIP)
        found[path] = Source(f"{source.name}/{path}", partial(_open, source, info), info.file_size)
    return found


class _Directory(io.BufferedReader):
    """What zipfile lists from. It reads the whole list at once, so an absurd one is refused before that."""

    def __init__(self, source: Source) -> None:
        stream: Any = source.open()
        super().__init__(stream)
        self._source = source

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _DIRECTORY_BYTES:
            raise _over_limit(self._source, f"a zip's list of files is {_DIRECTORY_BYTES >> 20} MiB")
        return super().read(size)


def _check_limits(source: Source, listed: list[zipfile.ZipInfo]) -> None:
    if len(listed) > MEMBERS:
        raise _over_limit(source, f"the files in a zip is {MEMBERS:,}")
    total = sum(info.file_size for info in listed)
    if total > TOTAL_BYTES:
        raise _over_limit(source, f"a zip's expanded size is {TOTAL_BYTES >> 30} GiB")
    # Members may share their bytes, so the whole is judged too; and padding must not hide the members that swell.
    swollen = sum(info.file_size for info in listed if info.file_size > RATIO * info.compress_size)
    if swollen > RATIO_FREE_BYTES or total > max(RATIO_FREE_BYTES, RATIO * source.size):
        raise _over_limit(source, f"a zip's expansion is {RATIO} times its size")


def _path(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:  # macOS and Chinese Windows write their own encodings without saying so.
        for encoding, letters in (("utf-8", "utf-8"), ("gb18030", "gb2312")):
            with suppress(UnicodeError):
                decoded = name.encode("cp437").decode(encoding)
                decoded.encode(letters)
                name = decoded
                break
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _open(source: Source, info: zipfile.ZipInfo) -> BinaryIO:
    return io.BufferedReader(_Member(source, info), _CHUNK)


class _Member(io.RawIOBase):
    """Has its own handle on the zip, so that it can be opened at any time without listing the zip again."""

    def __init__(self, source: Source, info: zipfile.ZipInfo) -> None:
        self._stream = source.open()
        self._pieces = _checked(source, info, self._stream)
        self._piece = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._piece = self._piece or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._piece))
        buffer[:size], self._piece = self._piece[:size], self._piece[size:]
        return size

    def close(self) -> None:
        with suppress(AttributeError):  # The zip itself could not be opened.
            self._stream.close()
        super().close()


def _checked(source: Source, info: zipfile.ZipInfo, stream: BinaryIO) -> Iterator[bytes]:
    name, size, checksum = quoted(_path(info)), 0, 0
    try:
        pieces = _stored(stream, info, source.size)
        for piece in _inflated(pieces) if info.compress_type == zipfile.ZIP_DEFLATED else pieces:
            size, checksum = size + len(piece), zlib.crc32(piece, checksum)
            if size > info.file_size:
                raise _damaged(source, f"{name} expands past the size that the zip states for it")
            yield piece
    except (zlib.error, struct.error, zipfile.BadZipFile):
        raise _damaged(source, f"{name} cannot be unpacked") from None
    except OSError as error:
        raise unreadable(source.name, error) from error
    if (size, checksum) != (info.file_size, info.CRC):
        raise _damaged(source, f"{name} does not match its checksum")


def _stored(stream: BinaryIO, info: zipfile.ZipInfo, zip_size: int) -> Iterator[bytes]:
    if not 0 <= info.header_offset < zip_size:
        raise zipfile.BadZipFile
    stream.seek(info.header_offset)
    signature, name_size, extra_size = _LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))
    if signature != SIGNATURES[0]:
        raise zipfile.BadZipFile
    stream.seek(name_size + extra_size, io.SEEK_CUR)
    left = info.compress_size
    while left and (piece := stream.read(min(left, _CHUNK))):
        left -= len(piece)
        yield piece


def _inflated(pieces: Iterator[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    for piece in pieces:
        while not inflater.eof and (inflated := inflater.decompress(piece, _CHUNK)):
            yield inflated
            piece = inflater.unconsumed_tail
        if inflater.eof:
            return


def _damaged(source: Source, problem: str) -> PuError:
    cause = f"The zip {source.name} is damaged or cut short: {problem}."
    return PuError("bad-zip", cause, "Download or export it again.")


def _over_limit(source: Source, limit: str) -> PuError:
    hint = "If you trust it, unzip it yourself and import the folder."
    return PuError("over-limit", f"The limit for {limit}, and {source.name} goes past it.", hint)
