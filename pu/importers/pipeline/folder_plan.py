"""Deciding for each file of a folder or zip which format it is read in, or why it is skipped."""

from __future__ import annotations

import re
from typing import NamedTuple

from pu.importers.formats.registry import FORMATS, NOTE_FORMATS
from pu.importers.pipeline.probe import (
    DATA_SUFFIXES,
    MEDIA_SUFFIXES,
    NOTE_SUFFIXES,
    PACKED_SUFFIXES,
    PROBE_BYTES,
    first_recognised,
    make_probe,
    manifest_error,
)
from pu.importers.pipeline.side_files import side_files
from pu.importers.reader_types import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.folder import Folder, is_vault_setting, parents, vault_folders
from pu.importers.readers.source import read_head
from pu.model.messages import Message

INNER_ZIP = "zip"  # In place of a format, for a zip that is to be read as a folder of its own.
UNKNOWN_FORMAT = Skipped("not a known format")
_SIDE_FILE = Skipped("side file of an export")
_LOGSEQ_BACKUP = re.compile("/logseq/(?:bak|version-files)/")
_NOT_TEXT = Skipped("not a text file")


class FolderPlan(NamedTuple):
    """Both are keyed by path. A file that is in both is skipped."""

    formats: dict[str, str]
    skipped: dict[str, list[Item]]  # The reason, and sometimes a notice.


def plan_folder(folder: Folder, archives: set[str], named_format: str | None, options: ReadOptions) -> FolderPlan:
    """`archives` are the paths of the pu archives inside the folder, and `named_format` is the person's choice."""
    plan = FolderPlan(formats={}, skipped={})
    vaults = vault_folders(folder.files)
    for path in folder.files:
        outcome = _by_path(folder, path, archives, vaults, named_format)
        if outcome is None:
            outcome = _by_content(folder, path, named_format, options)
        if isinstance(outcome, str):
            plan.formats[path] = outcome
        else:
            plan.skipped[path] = outcome
    side = set() if named_format in NOTE_FORMATS else side_files(folder, plan.formats)
    for path in side:
        plan.skipped[path] = [_SIDE_FILE]
    if named_format:
        _hold_to_format(plan, named_format, side)
    return plan


def _by_path(
    folder: Folder, path: str, archives: set[str], vaults: set[str], named_format: str | None
) -> str | list[Item] | None:
    """A file's format, or what is said of skipping it, if its path alone decides that."""
    name = path.lower()
    if archives.intersection(parents(path)):
        return [Skipped(Message("importers.skipped-archive-file"))]
    if _LOGSEQ_BACKUP.search(f"/{folder.name}/{path}"):
        return [Skipped("backup of a note")]
    if is_vault_setting(path):
        return "markdown"
    if vaults.intersection(parents(path)) and not name.endswith(NOTE_SUFFIXES) and named_format in (None, "markdown"):
        return [Skipped("attachment of a note")]
    if name.endswith(".zip") and not folder.zipped:
        return INNER_ZIP
    if name.endswith(PACKED_SUFFIXES):
        advice = f"{folder.files[path].name} is packed, and was not read. Unpack it, and import what it holds."
        return [Skipped("packed file"), Notice(advice)]
    if name.endswith(MEDIA_SUFFIXES):
        return [_NOT_TEXT]
    return None


def _by_content(folder: Folder, path: str, named_format: str | None, options: ReadOptions) -> str | list[Item]:
    """A file's format, or what is said of skipping it."""
    source = folder.files[path]
    probe = make_probe(source, read_head(source, PROBE_BYTES), options)
    if probe is None:
        return [_NOT_TEXT]
    if manifest := manifest_error(source, probe):
        was_downloaded = any("conversations" in other for other in folder.files)
        return [_SIDE_FILE] if was_downloaded else [_SIDE_FILE, Notice(str(manifest))]
    if format := _recognised_format(probe, named_format):
        return format
    # A part of ChatGPT's export that is too damaged to be recognised must fail, and not go unnoticed.
    if re.fullmatch(r"conversations(?:-[0-9]+)?\.json", probe.name):
        return "chatgpt"
    return [UNKNOWN_FORMAT]


def _recognised_format(probe: Probe, named_format: str | None) -> str | None:
    is_note = probe.name.endswith(NOTE_SUFFIXES)
    if named_format in NOTE_FORMATS:
        return named_format if is_note else None
    candidates = [format for format in FORMATS if format not in NOTE_FORMATS]
    if named_format:
        candidates.insert(0, named_format)
    return first_recognised(probe, candidates) or ("markdown" if is_note else None)


def _hold_to_format(plan: FolderPlan, named_format: str, side: set[str]) -> None:
    """Skip the files in other formats. If that leaves none, trust the person and read every likely file as named."""
    unknown = {path for path, items in plan.skipped.items() if items == [UNKNOWN_FORMAT]}
    for path, format in plan.formats.items():
        if path not in plan.skipped and format not in (named_format, INNER_ZIP):
            plan.skipped[path] = [Skipped("not in the format named")]
    if any(path not in plan.skipped for path in plan.formats):
        return
    for path in unknown.union(plan.formats) - side:
        if path.lower().endswith(NOTE_SUFFIXES + DATA_SUFFIXES) and not is_vault_setting(path):
            plan.formats[path] = named_format
            del plan.skipped[path]
