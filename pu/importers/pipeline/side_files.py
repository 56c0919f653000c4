"""The files of a folder that only accompany an export.

An uploaded document, a tool's output or an agent's own notes would otherwise be taken for the person's words.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping

from pu.importers.readers.folder import Folder, parents
from pu.model.package_data import read_word_lists

_LISTS = read_word_lists(__package__, "side_files.txt")


def side_files(folder: Folder, formats: Mapping[str, str]) -> set[str]:
    """The paths of the side files, given the format of each file that was recognised."""
    exports = {path: format for path, format in formats.items() if format in _LISTS["exports"]}
    export_folders = _export_folders(folder, exports)
    side_subfolders = _side_subfolders(exports)

    def is_side_file(path: str) -> bool:
        for parent in parents(path):
            folders_between = path[len(parent) :].split("/")[:-1]
            if parent in export_folders or side_subfolders.get(parent, set()).intersection(folders_between):
                return True
        return False

    return {path for path in folder.files if path not in exports and is_side_file(path)}


def _export_folders(folder: Folder, exports: dict[str, str]) -> set[str]:
    """The folders that hold an export and nothing else of the person's. The top folder is ""."""
    lower_paths = {path.lower() for path in folder.files}
    found = {""} if folder.name in _LISTS["client homes"] else set()
    for path, format in exports.items():
        parent = posixpath.dirname(path)
        markers = _LISTS.get(f"{format} markers", [])
        has_marker = any(posixpath.join(parent.lower(), marker) in lower_paths for marker in markers)
        named_by_whatsapp = format == "whatsapp" and "whatsapp" in posixpath.basename(parent or folder.name).lower()
        # Takeout writes a web page beside each note. Its list of labels has a name in the person's language.
        has_web_page = format == "keep" and f"{posixpath.splitext(path)[0]}.html" in folder.files
        if has_marker or named_by_whatsapp or has_web_page:
            found.add(parent)
        if format == "gemini" and posixpath.basename(parent) == "chats":
            found.update(_gemini_folders(folder, project=posixpath.dirname(parent)))
    return found


def _gemini_folders(folder: Folder, project: str) -> list[str]:
    """Gemini CLI keeps a folder for each project in its `tmp`, with plans, tool output and a second log of prompts."""
    above = posixpath.dirname(project)
    if project and posixpath.basename(above or folder.name) == "tmp":
        return [above]
    return [project] if posixpath.join(project, "logs.json") in folder.files else []


def _side_subfolders(exports: dict[str, str]) -> dict[str, set[str]]:
    """By folder, the names of the subfolders at any depth below it that hold only side files."""
    found: dict[str, set[str]] = {}
    for path, format in exports.items():
        parent = posixpath.dirname(path)
        if format == "claude-code":
            # A neighbouring project may still have its notes and tool output after its transcripts were deleted.
            parent = posixpath.dirname(parent)
        found.setdefault(parent, set()).update(_LISTS.get(f"{format} subfolders", []))
    return found
