"""The files of a folder or zip, without the hidden ones and those that a system leaves behind."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from pu.importers.readers import zip_file
from pu.importers.readers.source import Source, file_source, unreadable

_VAULT_SETTINGS = ".obsidian"  # The only hidden folder that is read. Its parent is an Obsidian vault.
_SYSTEM_NAMES = ("__MACOSX", "node_modules", "Thumbs.db", "desktop.ini")


class Folder(NamedTuple):
    name: str
    files: dict[str, Source]  # By relative POSIX path, sorted.
    zipped: bool
    unread: dict[str, str]  # The reason for each entry that is neither a file nor a folder to walk.


def read_folder(root: str) -> Folder:
    """The files under `root`. Links to folders are not followed, so there is no loop and no way out of it."""
    files: dict[str, Source] = {}
    unread: dict[str, str] = {}
    pending = [(root, "")]  # Each folder still to be listed, with its path below the root.
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = prefix + _encodable(entry.name)
                    if entry.is_dir(follow_symlinks=False):
                        if entry.name == _VAULT_SETTINGS or not _is_hidden(entry.name):
                            pending.append((entry.path, path + "/"))
                    elif not _is_wanted(path):
                        continue
                    elif os.path.isfile(entry.path):
                        files[path] = Source(_encodable(entry.path), partial(_open, entry.path), entry.stat().st_size)
                    else:
                        unread[path] = "link to a folder" if os.path.isdir(entry.path) else "not a file"
        except OSError as error:
            raise unreadable(folder, error) from error
    name = _encodable(os.path.basename(os.path.abspath(root)))
    return Folder(name, _sorted_by_path(files), zipped=False, unread=dict(sorted(unread.items())))


def read_zip(source: Source) -> Folder:
    """The files of a zip. A folder that was zipped whole is named as it was, whatever the zip is called."""
    files = {path: member for path, member in zip_file.members(source).items() if not _is_system_file(path)}
    name = os.path.splitext(os.path.basename(source.name))[0]
    top_names = {path.partition("/")[0] for path in files}
    if len(top_names) == 1 and all("/" in path for path in files):
        name = top_names.pop()
        files = {path.partition("/")[2]: member for path, member in files.items()}
    wanted = {path: member for path, member in files.items() if _is_wanted(path)}
    return Folder(_encodable(name), _sorted_by_path(wanted), zipped=True, unread={})


def parents(path: str) -> Iterator[str]:
    """The folders that hold `path`, from the nearest to the top, which is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def vault_folders(paths: Iterable[str]) -> set[str]:
    return {posixpath.dirname(posixpath.dirname(path)) for path in paths if is_vault_setting(path)}


def is_vault_setting(path: str) -> bool:
    return path.split("/")[-2:-1] == [_VAULT_SETTINGS] and path.endswith(".json")


def _is_wanted(path: str) -> bool:
    """Whether no part of `path` is hidden, apart from the settings folder of a vault."""
    parts = path.split("/")
    if is_vault_setting(path):
        parts = parts[:-2]
    return not any(map(_is_hidden, parts))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_NAMES


def _is_system_file(path: str) -> bool:
    return path.startswith("__MACOSX/") or _is_hidden(posixpath.basename(path))


def _sorted_by_path(files: dict[str, Source]) -> dict[str, Source]:
    return {path: files[path] for path in sorted(files, key=lambda path: path.split("/"))}


def _encodable(name: str) -> str:
    """`name` with an escape for each byte of it that was not valid in the file system's encoding."""
    return name.encode(errors="backslashreplace").decode()


def _open(path: str) -> BinaryIO:
    return file_source(path).open()
