"""Putting pu into a client's files and taking it out again, all files or none.

A receipt among pu's settings remembers what set-up made and where it kept each copy.
"""

from __future__ import annotations

import codecs
import errno
import json
import os
import stat
import sys
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from pu.agent.setup import clients
from pu.agent.setup.config_entries import Entry, Skill, is_bare
from pu.model.errors import PuError
from pu.store import platform

_UNTOUCHED = "No file was changed."


class Change(NamedTuple):
    path: str
    action: str  # "create", "change", "delete" or "keep"
    added: list[str]  # pu's own entries. The rest of a config may hold secrets, and is never shown.
    removed: list[str]
    copy: str | None  # Where the file is kept as it was.


class Setup(NamedTuple):
    client: str
    home: str
    applied: bool
    changes: list[Change]


class _Write(NamedTuple):
    path: str
    old: bytes | None  # None for no file.
    new: bytes | None


def _read(path: str) -> bytes | None:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise PuError("bad-config", f"{path} is not a file. {_UNTOUCHED}", "Move it away and try again.")
        return b"".join(platform.chunks(path))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise platform.refusal(error, "read", path) from error


def _text(data: bytes | None) -> str:
    with suppress(UnicodeDecodeError):
        if b"\0" not in (data or b""):
            return (data or b"").decode("utf-8-sig")
    raise ValueError("it is not saved as UTF-8")


def _encoded(text: str, like: bytes | None) -> bytes:
    return codecs.BOM_UTF8 * (like or b"").startswith(codecs.BOM_UTF8) + text.encode()


class _Receipt:
    def __init__(self) -> None:
        self.path = os.path.join(platform.user_folder("config"), "setup.json")
        self.old = _read(self.path)
        self.copies: dict[str, str | None] = {}  # By config file; None if set-up made it.
        self.folders: list[str] = []  # That set-up made.
        # Without a readable receipt, pu's entries are still known by their shape.
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            saved: Any = json.loads(self.old or b"")
            copies = {path: copy for path, copy in saved["copies"].items() if copy is None or copy.startswith(path)}
            self.copies, self.folders = copies, [folder for folder in saved["folders"] if isinstance(folder, str)]

    def note_folders(self, path: str) -> None:
        folder = os.path.dirname(os.path.realpath(path))
        while not os.path.lexists(folder) and folder not in self.folders:
            self.folders.append(folder)
            folder = os.path.dirname(folder)

    def write(self) -> _Write:
        saved = json.dumps({"copies": self.copies, "folders": self.folders}, indent=2) + "\n"
        return _Write(self.path, self.old, saved.encode() if self.copies else None)


def _plan_adding(path: str, entry: Entry, receipt: _Receipt) -> list[_Write]:
    old = _read(path)
    new = _encoded(entry.add(_text(old)), None if isinstance(entry, Skill) else old)
    if new == old:
        return []
    receipt.note_folders(path)
    if old is None:
        receipt.copies[path] = None
    elif path not in receipt.copies:
        receipt.copies[path] = copy = _copy_name(path)
        return [_Write(copy, None, old), _Write(path, old, new)]
    return [*_rescue(path, entry, old), _Write(path, old, new)]


def _copy_name(path: str) -> str:
    names = (f"{path}.before-pu" + (f"-{number}" if number > 1 else "") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _rescue(path: str, entry: Entry, old: bytes | None) -> list[_Write]:
    """A skill is replaced or deleted whole, so what its owner changed in it would be lost without a fresh copy."""
    edited = old is not None and isinstance(entry, Skill) and entry.is_edited(_text(old))
    return [_Write(_copy_name(path), None, old)] if edited else []


def _plan_removing(path: str, entry: Entry, receipt: _Receipt) -> list[_Write]:
    old = _read(path)
    made = path in receipt.copies and receipt.copies[path] is None
    copy = receipt.copies.pop(path, None)
    kept = _read(copy) if copy else None
    text, before = _text(old), ""
    with suppress(ValueError):  # A copy that has been spoilt is no guide.
        entry.listed(_text(kept))
        before = _text(kept)
    left = entry.withdraw(text, before)
    new: bytes | None = _encoded(left, old)
    if left == text:
        new = old
    elif kept is not None and before == _text(kept) == entry.withdraw(before, before) and _undoes(entry, left, before):
        new = kept
    elif is_bare(left) and (made or isinstance(entry, Skill)):
        new = None
    writes = [*_rescue(path, entry, old), _Write(path, old, new)] if new != old else []
    # If the config itself has gone, the copy may be all that is left of it.
    return writes + ([_Write(copy, kept, None)] if copy and kept is not None and old is not None else [])


def _undoes(entry: Entry, left: str, before: str) -> bool:
    """Whether nothing but set-up has changed the file, though withdrawing may have left other white space."""
    try:
        return left == entry.withdraw(entry.add(before), before)
    except ValueError:
        return False


def _store(path: str, data: bytes | None) -> None:
    """Replace a file at the end of its links, keeping its permissions and its owner."""
    target = os.path.realpath(path)
    if data is None:
        os.remove(target)
        return
    platform.make_folder(os.path.dirname(target))
    temporary = platform.write_temporary(os.path.dirname(target), [data])
    try:
        if os.path.exists(target):
            status = os.stat(target)
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(temporary, status.st_uid, status.st_gid)
            os.chmod(temporary, stat.S_IMODE(status.st_mode))
        platform.move(temporary, target)
    finally:
        platform.discard(temporary)


def _carry_out(writes: list[_Write], folders: list[str]) -> None:
    done: list[_Write] = []
    try:
        for write in writes:
            if _read(write.path) != write.old:
                cause = f"{write.path} was changed by another program just now. {_UNTOUCHED}"
                raise PuError("config-busy", cause, "Try again.")
            done.append(write)
            try:
                if write.old is not None and not os.access(write.path, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                _store(write.path, write.new)
            except OSError as error:
                raise platform.refusal(error, "write", write.path) from error
    except BaseException:
        for write in reversed(done):
            with suppress(OSError, PuError):
                if _read(write.path) == write.new:
                    _store(write.path, write.old)
        raise
    finally:
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # It stays while anything is in it.
                os.rmdir(folder)


def _change(path: str, entry: Entry, writes: list[_Write]) -> Change:
    """Listing the new text's entries also proves that it can still be parsed."""
    write = next((write for write in writes if write.path == path), None)
    if write is None:
        return Change(path, "keep", [], [], None)
    old, new = entry.listed(_text(write.old)), entry.listed(_text(write.new))
    action = "create" if write.old is None else "delete" if write.new is None else "change"
    copy = next((other.path for other in writes if other.path != path and other.new is not None), None)
    return Change(path, action, new, old, copy)


def set_up(client: str, root: str, *, remove: bool = False, dry_run: bool = False) -> Setup:
    """Make a client use the archive at `root`, or with `remove` undo that. After an error, no file has changed."""
    receipt = _Receipt()
    writes: list[_Write] = []
    changes = []
    for path, entry in clients.entries(client, root).items():
        try:
            planned = (_plan_removing if remove else _plan_adding)(path, entry, receipt)
            changes.append(_change(path, entry, planned))
        except ValueError as error:
            cause = f"Cannot edit {path}: {error}. {_UNTOUCHED}"
            raise PuError("bad-config", cause, "Mend that file and try again.") from error
        writes += planned
    if receipt.copies:
        receipt.note_folders(receipt.path)
    note = receipt.write()
    if note.new != note.old:  # It is there for as long as anything that it describes.
        writes = [*writes, note] if remove else [note, *writes]
    if not dry_run:
        _carry_out(writes, receipt.folders)
    return Setup(client, root, not dry_run, changes)
