"""The files in a zip, read where they lie. Nothing is extracted, and no size that the zip states is trusted."""

from __future__ import annotations

import copy
import io
import struct
import sys
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, BinaryIO

from pu.importers.readers.source import Source, unreadable
from pu.model.errors import PuError, quoted

TOTAL_BYTES = 32 << 30
MEMBERS = 200_000
RATIO = 200  # Of expanded to compressed size.
RATIO_FREE_BYTES = 64 << 20  # Little enough to read, however well it packs.
MEMBER_SIGNATURE = b"PK\3\4"
SIGNATURES = (MEMBER_SIGNATURE, b"PK\5\6", b"PK\7\10")  # A zip starts with a member, or is empty, or was split.

_DIRECTORY_BYTES = 64 << 20
_CHUNK_BYTES = 1 << 16
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_MALFORMED = (zipfile.BadZipFile, struct.error, ValueError, NotImplementedError, OverflowError)  # From zipfile.
_UNZIP = "Unzip it yourself, and import the folder."


def members(source: Source) -> dict[str, Source]:
    """Each file of the zip by its POSIX path. One that is damaged, or longer than stated, fails as it is read."""
    listed = _ListedZip(source)
    _check_limits(source, listed.infos)
    found: dict[str, Source] = {}
    for info in listed.infos:
        path = _path(info)
        if not path or info.filename.endswith(("/", "\\")):
            continue
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise PuError("encrypted-zip", f"{source.name} is encrypted.", _UNZIP, path=source.name)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            cause = f"{source.name} is compressed by a method other than Deflate."
            raise PuError("bad-zip", cause, _UNZIP, path=source.name)
        if path in found:
            cause = f"{source.name} holds two files named {quoted(path)}."
            raise PuError("bad-zip", cause, _UNZIP, path=source.name, member=path)
        found[path] = Source(f"{source.name}/{path}", partial(listed.open, info), info.file_size)
    return found


def _check_limits(source: Source, infos: list[zipfile.ZipInfo]) -> None:
    if len(infos) > MEMBERS:
        raise _over_limit(source, f"the files in a zip is {MEMBERS:,}")
    total = sum(info.file_size for info in infos)
    if total > TOTAL_BYTES:
        raise _over_limit(source, f"a zip's expanded size is {TOTAL_BYTES >> 30} GiB")
    # The ratio is judged member by member, since padding could hide a few that expand greatly; and for the whole
    # zip, since members may share their compressed bytes.
    highly_compressed = sum(info.file_size for info in infos if info.file_size > RATIO * info.compress_size)
    if highly_compressed > RATIO_FREE_BYTES or total > max(RATIO_FREE_BYTES, RATIO * source.size):
        raise _over_limit(source, f"a zip's expansion is {RATIO} times its size")


def _path(info: zipfile.ZipInfo) -> str:
    """A member's name as a relative POSIX path that cannot lead out of the zip."""
    name = info.filename if info.flag_bits & _UTF8_NAME_FLAG else _redecoded(info.filename)
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _redecoded(name: str) -> str:
    """A name that zipfile read as CP437. macOS writes UTF-8 and Chinese Windows GB18030, without saying so."""
    with suppress(UnicodeError):
        return name.encode("cp437").decode("utf-8")
    with suppress(UnicodeError):
        chinese = name.encode("cp437").decode("gb18030")
        chinese.encode("gb2312")  # Fails for rare characters, which show that the name is not Chinese.
        return chinese
    return name


class _ListedZip:
    """A zip whose list of files is read once. Its members can be opened at any time, and it needs no closing."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._file = _ReopenedFile(source)
        try:
            with self._file.in_use():
                self._zip = zipfile.ZipFile(self._file)
        except (*_MALFORMED, OSError):
            raise _damaged(source, "its list of files is missing or cannot be read") from None
        self.infos = self._zip.infolist()

    def open(self, info: zipfile.ZipInfo) -> BinaryIO:
        return io.BufferedReader(_ChunkStream(self._checked_chunks(info)), _CHUNK_BYTES)

    def _checked_chunks(self, info: zipfile.ZipInfo) -> Generator[bytes, None, None]:
        """A member's bytes. Each way in which it can be damaged raises a PuError."""
        name = quoted(_path(info))
        size = 0
        try:
            with self._file.in_use(), self._open_member(info) as member:
                while chunk := member.read(_CHUNK_BYTES):
                    size += len(chunk)
                    if size > info.file_size:
                        raise _damaged(self._source, f"{name} expands past the size that the zip states for it")
                    yield chunk
        except (zipfile.BadZipFile, EOFError):  # Once a member is open, these mean a wrong checksum or a short file.
            raise _damaged(self._source, f"{name} does not match its checksum") from None
        except zlib.error:
            raise _damaged(self._source, f"{name} cannot be unpacked") from None
        except OSError as error:
            raise unreadable(self._source.name, error) from error
        if size < info.file_size:
            raise _damaged(self._source, f"{name} does not match its checksum")

    def _open_member(self, info: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile cuts a member off at its stated size. Without that bound, the caller can tell that it is longer.
        unbounded = copy.copy(info)
        unbounded.file_size = sys.maxsize
        if 0 <= info.header_offset < self._source.size:
            with suppress(*_MALFORMED):
                return self._zip.open(unbounded)
        raise _damaged(self._source, f"{quoted(_path(info))} cannot be unpacked")


class _ReopenedFile:
    """The file that zipfile reads. It is open only while in use, so that an import of many zips holds few handles."""

    _stream: BinaryIO

    def __init__(self, source: Source) -> None:
        self._source = source
        self._users = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if self._users == 0:
            self._stream = self._source.open()
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._users == 0:
                self._stream.close()

    def read(self, size: int = -1, /) -> bytes:
        # zipfile asks for the whole list of files in one read, so an absurd one is refused before it is in memory.
        if size > _DIRECTORY_BYTES:
            raise _over_limit(self._source, f"a zip's list of files is {_DIRECTORY_BYTES >> 20} MiB")
        return self._stream.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True


class _ChunkStream(io.RawIOBase):
    """A generator of bytes as a stream. Closing the stream closes the generator."""

    def __init__(self, chunks: Generator[bytes, None, None]) -> None:
        self._chunks = chunks
        self._pending = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # Python 3.10 has no type for a writable buffer.
        if size := self._pending.readinto(buffer):
            return size
        self._pending = io.BytesIO(next(self._chunks, b""))
        return self._pending.readinto(buffer)

    def close(self) -> None:
        self._chunks.close()
        super().close()


def _damaged(source: Source, problem: str) -> PuError:
    cause = f"The zip {source.name} is damaged or cut short: {problem}."
    return PuError("bad-zip", cause, "Download or export it again.", path=source.name)


def _over_limit(source: Source, limit: str) -> PuError:
    hint = "If you trust it, unzip it yourself and import the folder."
    return PuError("over-limit", f"The limit for {limit}, and {source.name} goes past it.", hint, path=source.name)
