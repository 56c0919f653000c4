"""A snapshot's zip file: writing and sealing one, and reading one without trusting anything in it."""

from __future__ import annotations

import io
import os
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from itertools import chain as joined
from typing import IO

from pu.model.errors import NotFoundError, StorageError, quoted
from pu.model.time import utc
from pu.store import ledger, lines, platform
from pu.store.blobs import digest_of
from pu.store.lines import Head, Transaction
from pu.upkeep.backup import ledger_scan, manifest
from pu.upkeep.backup.manifest import Listed, Manifest

_SEAL = b"pu snapshot sha256:"
_SEAL_BYTES = len(_SEAL) + 64
# What zipfile raises at bytes that are not as they should be.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, RuntimeError, OverflowError)
# What a file manager, or pu itself, leaves in a folder that was unzipped and then zipped again.
_LITTER = re.compile(
    r"(.*/)?(__MACOSX/.*|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini|memory/(lock|index\.sqlite3(-journal)?))"
)
_ANOTHER = "Use another snapshot; `pu snapshot --list` shows them."


class Writer:
    """Fills a new file, readable by its owner alone. Only after `seal` is it a snapshot."""

    def __init__(self, path: str, created: int) -> None:
        self.listed: dict[str, Listed] = {}
        self._path = path
        self._date = min(max(utc(created).timetuple()[:6], (1980, 1, 1, 0, 0, 0)), (2107, 1, 1, 0, 0, 0))
        self._file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
        self._zip = zipfile.ZipFile(self._file, "w")
        self._zip.comment = bytes(_SEAL_BYTES)

    def add(self, name: str, pieces: Iterable[bytes], size: int) -> None:
        rest = iter(pieces)
        first = next(rest, b"")
        sample = first[: 1 << 16]
        info = zipfile.ZipInfo(name, self._date)
        info.create_system, info.file_size = 3, size
        info.external_attr = (stat.S_IFREG | (0o700 if name == manifest.CODE else 0o600)) << 16
        if len(zlib.compress(sample, 1)) < 0.9 * len(sample):  # Deflating photos and video takes long for nothing.
            info.compress_type = zipfile.ZIP_DEFLATED
        digest = sha256()
        with self._zip.open(info, "w") as member:
            for piece in joined([first], rest):
                digest.update(piece)
                member.write(piece)
        self.listed[name] = Listed(info.file_size, digest.hexdigest())

    def seal(self) -> None:
        """End the zip with a comment that holds the hash of every byte before it, and sync it."""
        self._zip.close()
        self._file.flush()
        end = self._file.seek(-_SEAL_BYTES, os.SEEK_END)
        self._file.write(_SEAL + digest_of(platform.chunks(self._path, 0, end)).encode())
        self._file.flush()
        platform.sync(self._file.fileno())

    def close(self) -> None:
        try:
            self._zip.close()
        finally:
            self._file.close()


class Snapshot:
    """An open snapshot whose names and sizes agree with its manifest. Use `opened`."""

    def __init__(self, path: str, source: zipfile.ZipFile) -> None:
        self.path = path
        self._zip = source
        self._reading: set[IO[bytes]] = set()
        self._members = self._safe_members()
        self.manifest = self._manifest()
        for name, info in self._members.items():
            listed = self.manifest.files.get(name)
            if listed is None and name != manifest.NAME:
                raise self.refusal(f"it holds {quoted(name)}, which its manifest does not list")
            if listed and listed.size != info.file_size:
                raise self.refusal(f"{name} has {info.file_size:,} bytes, and its manifest says {listed.size:,}")
        if missing := self.manifest.files.keys() - self._members.keys():
            raise self.refusal(f"it lacks {min(missing)}")

    def close(self) -> None:
        """The zip's file stays open for as long as a member does, as after an error in the middle of one."""
        for member in self._reading:
            member.close()

    def refusal(self, reason: str) -> StorageError:
        return _refusal(self.path, reason)

    def _safe_members(self) -> dict[str, zipfile.ZipInfo]:
        """By name, less the one folder that holds everything if it was zipped by hand."""
        members = {}
        for info in self._zip.infolist():
            name = info.orig_filename.replace("\\", "/").removeprefix("./")
            if name.startswith("/") or ".." in name.split("/") or name[1:2] == ":" or "\0" in name:
                raise self.refusal(f"the path {quoted(info.orig_filename)} leads outside it")
            if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
                raise self.refusal(f"{quoted(name)} is a link or a device")
            if name in members:
                raise self.refusal(f"it holds {quoted(name)} twice")
            if not name or name.endswith("/") or _LITTER.fullmatch(name):
                continue
            if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self.refusal(f"{quoted(name)} is encrypted, or compressed with something other than deflate")
            members[name] = info
        found = [name for name in members if name.rpartition("/")[2] == manifest.NAME]
        if not found:
            raise self.refusal(f"it has no {manifest.NAME}, so it is not a snapshot")
        folder = min(found, key=len).removesuffix(manifest.NAME)
        if stray := [name for name in members if not name.startswith(folder)]:
            raise self.refusal(f"it holds {quoted(stray[0])}, which its manifest does not list")
        return {name.removeprefix(folder): info for name, info in members.items()} if folder else members

    def _manifest(self) -> Manifest:
        if self._members[manifest.NAME].file_size > (4 << 20) + 512 * len(self._members):
            raise self.refusal("its manifest is far larger than its files call for")
        data = b"".join(self._pieces(manifest.NAME))
        try:
            return manifest.decode(data)
        except ValueError as error:
            raise self.refusal(f"its manifest {error}") from error

    def _pieces(self, name: str, *, by_line: bool = False) -> Iterator[bytes]:
        try:
            with self._zip.open(self._members[name]) as member:
                self._reading.add(member)
                if by_line:
                    yield from io.BufferedReader(member, 1 << 16)  # type: ignore[type-var]
                else:
                    yield from iter(lambda: member.read(platform.CHUNK), b"")
                self._reading.discard(member)
        except (*_ZIP_FAULTS, OSError, MemoryError) as error:
            raise self.refusal(f"{name} cannot be read") from error

    def read(self, name: str, *, by_line: bool = False) -> Iterator[bytes]:
        """A listed file, never longer than is listed. If it does not match its hash, the error comes at its end."""
        digest, size = sha256(), 0
        for piece in self._pieces(name, by_line=by_line):
            digest.update(piece)
            size += len(piece)
            yield piece
        if (size, digest.hexdigest()) != self.manifest.files[name]:
            raise self.refusal(f"{name} does not match its hash")

    def transactions(self) -> Iterator[Transaction]:
        """The whole ledger, which must be sound."""
        head = Head()
        for name in self.manifest.segments:
            for entry in ledger.entries(self.read(name, by_line=True), head, last=False):
                if entry.problem:
                    raise self.refusal(f"its ledger is damaged at {name}:{entry.line}")
                head = entry.transactions[0].head
                yield entry.transactions[0]

    def readable_lines(self) -> Iterator[tuple[str, bytes]]:
        """Each line with its segment's name, unchecked. Damage ends only the segment that it is in."""
        for name in self.manifest.segments:
            with suppress(StorageError):
                for raw in self._pieces(name, by_line=True):
                    yield name.removeprefix("memory/"), raw

    def sound_lines(self, holding: bytes) -> Iterator[Transaction]:
        """Those with these bytes in them that their own hashes vouch for, even if the snapshot is damaged."""
        return filter(None, (lines.decode(raw) for _, raw in self.readable_lines() if holding in raw))

    def check_seal(self) -> bool:
        """Whether it is as pu wrote it, rather than zipped again by hand. A broken seal is refused."""
        comment, size = self._zip.comment, os.path.getsize(self.path)
        ending = b"".join(platform.chunks(self.path, max(size - len(comment) - 2, 0)))
        whole = ending == struct.pack("<H", len(comment)) + comment
        # No one changed byte can spoil both halves of a seal, and so pass it off as someone's own comment.
        if whole and not comment.startswith(_SEAL) and not re.search(rb"[0-9a-f]{64}\Z", comment):
            return False
        if not whole or comment != _SEAL + digest_of(platform.chunks(self.path, 0, size - len(comment))).encode():
            hint = "Use another snapshot, or unzip this one and zip it again: it is usable if its manifest holds."
            raise _refusal(self.path, "it has changed since it was written", hint)
        return True

    def check(self) -> None:
        """That no byte has changed. For a sealed one this is quick, since it was verified when it was written."""
        if not self.check_seal():
            self.verify()

    def verify(self) -> ledger_scan.Contents:
        """Check the seal, every file's hash, the chain, and that no blob that the ledger needs is absent."""
        self.check_seal()
        listed = self.manifest
        found = ledger_scan.contents(self.transactions())
        tombstones = [body["id"] for body in found.tombstones]
        if (found.archive, found.head, tombstones) != (listed.archive, listed.head, listed.tombstones):
            raise self.refusal("its ledger is not the one that its manifest describes")
        if missing := found.blobs.difference(listed.blobs):
            raise self.refusal(f"it lacks the blob {quoted(min(missing), 64)}")
        for name in listed.files:
            if not name.startswith("memory/"):
                for _ in self.read(name):
                    pass
        return found

    def write_to(self, root: str) -> None:
        """Put its ledger and blobs in a folder durably, checking each against its hash once more."""
        for name in self.manifest.files:
            if "/" in name:
                platform.write_whole(os.path.join(root, *name.split("/")), self.read(name))


def _refusal(path: str, reason: str, hint: str = _ANOTHER) -> StorageError:
    return StorageError("bad-snapshot", f"The snapshot {path} cannot be used: {reason}.", hint)


@contextmanager
def opened(path: str) -> Iterator[Snapshot]:
    if not os.path.exists(path):
        raise NotFoundError("no-snapshot", f"There is no snapshot at {path}.", "`pu snapshot --list` shows them.")
    if not os.path.isfile(path):
        raise _refusal(path, "it is not a file", "Name a snapshot's zip file.")
    try:
        source = zipfile.ZipFile(path)
    except _ZIP_FAULTS as error:
        raise _refusal(path, "it is not a zip file, or is damaged or cut short") from error
    except OSError as error:
        raise platform.refusal(error, "read", path) from error
    with source, closing(Snapshot(path, source)) as snapshot:
        yield snapshot
