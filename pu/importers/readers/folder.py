"""The files of a folder or zip: which there are, and which only accompany an export."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import BinaryIO, NamedTuple

from pu.importers.readers import zip_file
from pu.importers.readers.source import Source, file_source, unreadable

SETTINGS = ".obsidian"
_LITTER = ("__MACOSX", "node_modules", "Thumbs.db", "desktop.ini")
_CLIENT_HOMES = (".claude", ".codex")


class Folder(NamedTuple):
    name: str
    files: dict[str, Source]  # By relative POSIX path, sorted.
    zipped: bool
    unread: dict[str, str]  # The reason for each entry that is neither a file nor a folder to walk.


class _Layout(NamedTuple):
    """What an export has beside its messages."""

    marks: str = ""  # Files that show that the folder is the export's, and holds nothing else of the person's.
    folders: str = ""  # Subfolders of attachments and of what the program wrote.


_LAYOUTS = {
    "chatgpt": _Layout("user.json chat.html export_manifest.json message_feedback.json shared_conversations.json"),
    "claude-ai": _Layout("users.json projects.json", "light_metadata projects"),
    "claude-code": _Layout("", "subagents tool-results memory session-memory"),
    "codex": _Layout(),
    "telegram": _Layout("", "files chats contacts lists"),
    "dayone": _Layout("", "photos videos audios pdfs"),
    "whatsapp": _Layout("_chat.txt"),
}


def walked(root: str) -> Folder:
    """The files under `root`. Links to folders are not followed, so there is no loop and no way out of it."""
    files, unread, pending = {}, {}, [(root, "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = prefix + _encodable(entry.name)
                    if entry.is_dir(follow_symlinks=False):
                        if entry.name == SETTINGS or not _is_hidden(entry.name):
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
    return Folder(name, _sorted(files), False, dict(sorted(unread.items())))


def unzipped(source: Source) -> Folder:
    """The files of a zip. A folder that was zipped whole is named as it was, whatever the zip is called."""
    files = {path: member for path, member in zip_file.members(source).items() if not _is_litter(path)}
    name = os.path.splitext(os.path.basename(source.name))[0]
    tops = {path.partition("/")[0] for path in files}
    if len(tops) == 1 and all("/" in path for path in files):
        name, files = tops.pop(), {path.partition("/")[2]: member for path, member in files.items()}
    wanted = {path: member for path, member in files.items() if _is_wanted(path)}
    return Folder(_encodable(name), _sorted(wanted), True, {})


def side_files(folder: Folder, formats: Mapping[str, str | None]) -> set[str]:
    """The paths that only accompany an export, given each file's format.

    An uploaded document, a tool's output or an agent's own notes would otherwise be taken for the person's words.
    """
    names = {path.lower() for path in folder.files}
    owned = {""} if folder.name in _CLIENT_HOMES else set()
    attached: dict[str, set[str]] = {}
    for path, format in formats.items():
        if format is None or format not in _LAYOUTS:
            continue
        home, layout = posixpath.dirname(path), _LAYOUTS[format]
        marked = any(posixpath.join(home.lower(), mark) in names for mark in layout.marks.split())
        if marked or (format == "whatsapp" and "whatsapp" in posixpath.basename(home or folder.name).lower()):
            owned.add(home)
        if format == "claude-code":  # A project's other folders outlive its transcripts.
            home = posixpath.dirname(home)
        attached.setdefault(home, set()).update(layout.folders.split())
    return {
        path
        for path in folder.files
        for home in parents(path)
        if formats.get(path) not in _LAYOUTS
        and (home in owned or not attached.get(home, set()).isdisjoint(path[len(home) :].split("/")[:-1]))
    }


def parents(path: str) -> Iterator[str]:
    """The folders that hold `path`, from the nearest to the top, which is ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def vaults(paths: Iterable[str]) -> set[str]:
    return {posixpath.dirname(posixpath.dirname(path)) for path in paths if is_setting(path)}


def is_setting(path: str) -> bool:
    return path.split("/")[-2:-1] == [SETTINGS] and path.endswith(".json")


def _is_wanted(path: str) -> bool:
    return not any(map(_is_hidden, path.split("/")[: -2 if is_setting(path) else None]))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _LITTER


def _is_litter(path: str) -> bool:
    return path.startswith("__MACOSX/") or _is_hidden(posixpath.basename(path))


def _sorted(files: dict[str, Source]) -> dict[str, Source]:
    return {path: files[path] for path in sorted(files, key=lambda path: path.split("/"))}


def _encodable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _open(path: str) -> BinaryIO:
    return file_source(path).open()
