"""Files under sources/, each named by its SHA-256 and never changed."""

import os
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from pu.store import platform

_ABANDONED_SECONDS = 86_400


class Staged(NamedTuple):
    """A synced temporary file that is ready to become a blob."""

    path: str
    sha256: str
    size: int


def digest_of(pieces: Iterable[bytes]) -> str:
    digest = sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


class Blobs:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        return f"{self.folder}{os.sep}{name[:2]}{os.sep}{name}"

    def names(self) -> Iterator[str]:
        for prefix in platform.names(self.folder):
            if len(prefix) == 2:
                yield from (n for n in platform.names(os.path.join(self.folder, prefix)) if len(n) == 64)

    def is_sound(self, name: str) -> bool:
        try:
            return digest_of(platform.chunks(self.path(name))) == name
        except OSError:
            return False

    def stage(self, pieces: Iterable[bytes]) -> Staged:
        """Stream `pieces` to disk. This needs no lock, so a large attachment keeps no other writer waiting."""
        digest, size = sha256(), 0

        def counted() -> Iterator[bytes]:
            nonlocal size
            for piece in pieces:
                digest.update(piece)
                size += len(piece)
                yield piece

        platform.make_folder(self.folder)
        self._sweep()
        return Staged(platform.write_temporary(self.folder, counted()), digest.hexdigest(), size)

    def _sweep(self) -> None:
        """Remove the temporary files of writers that were killed. A recent one may still be in use."""
        for name in filter(platform.is_temporary, platform.names(self.folder)):
            path = os.path.join(self.folder, name)
            try:
                if time.time() - os.stat(path).st_mtime > _ABANDONED_SECONDS:
                    platform.discard(path)
            except FileNotFoundError:  # Its writer finished just now.
                continue

    def put(self, name: str, content: bytes | Staged) -> None:
        """Make the blob durable. A sound one of that name is left untouched; a damaged one is replaced."""
        path = self.path(name)
        if self.is_sound(name):
            platform.sync_folder(os.path.dirname(path))  # Its writer may have died before this step.
        elif isinstance(content, Staged):
            platform.move(content.path, path)
        else:
            self._sweep()
            platform.write_whole(path, [content], self.folder)


class Reader:
    """Reads ranges of blobs, checking each against its own hash."""

    def __init__(self, blobs: Blobs) -> None:
        self.blobs = blobs
        self.pending: dict[str, bytes | Staged] = {}  # Blobs of a transaction that is still being drafted.
        # What to read if a blob is missing. For one that a tombstone promises, it is the one that it replaces.
        self.earlier: dict[str, str] = {}
        self._name = ""
        self._descriptor = -1

    def read(self, name: str, start: int, size: int, digest: str, tried: tuple[str, ...] = ()) -> bytes | None:
        """The exact bytes, or None if they are missing or changed."""
        held = self.pending.get(name)
        if isinstance(held, bytes):
            return held[start : start + size]
        try:
            if name != self._name:
                self.close()
                path = held.path if held else self.blobs.path(name)
                self._descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
                self._name = name
            os.lseek(self._descriptor, start, os.SEEK_SET)
            data = os.read(self._descriptor, size)
        except (OSError, MemoryError, OverflowError):
            other, tried = self.earlier.get(name, name), (*tried, name)
            return None if other in tried else self.read(other, start, size, digest, tried)
        return data if sha256(data).hexdigest() == digest else None

    def close(self) -> None:
        if self._name:
            self._name = ""
            os.close(self._descriptor)
