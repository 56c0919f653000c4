"""Deciding for each file of a folder or zip which format it is read in, or why it is skipped."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from pu.importers.formats.registry import FORMATS, GENERAL_FORMATS, NOTE_FORMATS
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
from pu.importers.pipeline.refusals import binary_refusal, text_refusal
from pu.importers.pipeline.side_files import side_files
from pu.importers.pipeline.unsupported import layout_of
from pu.importers.reader_types import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.folder import Folder, is_vault_setting, parents, vault_folders
from pu.importers.readers.source import read_head
from pu.model.errors import PuError
from pu.model.messages import Message

INNER_ZIP = "zip"  # In place of a format, for a zip that is to be read as a folder of its own.
UNKNOWN_FORMAT = Skipped("not a known format")
_SIDE_FILE = Skipped("side file of an export")
_LOGSEQ_BACKUP = re.compile("/logseq/(?:bak|version-files)/")
_NOT_TEXT = Skipped("not a text file")


class FolderPlan(NamedTuple):
    """All are keyed by path. A file that has a format and is among the skipped is skipped."""

    formats: dict[str, str]
    skipped: dict[str, list[Item]]  # The reason, and sometimes a notice.
    refusals: dict[str, PuError]  # For those of the skipped that are known not to be readable.


def plan_folder(folder: Folder, archives: set[str], named_format: str | None, options: ReadOptions) -> FolderPlan:
    """`archives` are the paths of the pu archives inside the folder, and `named_format` is the person's choice."""
    plan = FolderPlan(formats={}, skipped={}, refusals={})
    vaults = vault_folders(folder.files)
    for path in folder.files:
        by_path = _by_path(folder, path, archives, vaults, named_format)
        outcome = by_path or _by_content(folder, path, named_format, options)
        if isinstance(outcome, str):
            plan.formats[path] = outcome
        elif isinstance(outcome, PuError):
            plan.refusals[path] = outcome
        else:
            plan.skipped[path] = outcome
    _skip_refused(plan)
    layouts = {path: layout for path, refusal in plan.refusals.items() if (layout := layout_of(refusal))}
    side = set() if named_format in NOTE_FORMATS else side_files(folder, plan.formats | layouts)
    for path in side:
        plan.skipped[path] = [_SIDE_FILE]
        plan.refusals.pop(path, None)
    if named_format:
        _hold_to_format(plan, named_format, side)
    return plan


def _skip_refused(plan: FolderPlan) -> None:
    """Skip the refused files. An unsupported export has one notice for all its files, and its README is no note."""
    exports = set()
    for path, refusal in plan.refusals.items():
        export = refusal.facts.get("export")
        plan.skipped[path] = [Skipped("in an unsupported export" if export else "chat in an unknown format")]
        if export not in exports:
            plan.skipped[path].append(
                Notice(Message("importers.error-as-notice", error=refusal.cause, advice=refusal.hint))
            )
        if export:
            exports.add(export)
            readmes = (posixpath.join(parent, "README.txt") for parent in parents(path))
            plan.skipped.update({readme: [_SIDE_FILE] for readme in readmes if readme in plan.formats})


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


def _by_content(
    folder: Folder, path: str, named_format: str | None, options: ReadOptions
) -> str | list[Item] | PuError:
    """A file's format, or what is said of skipping it, or why it is refused."""
    source = folder.files[path]
    head = read_head(source, PROBE_BYTES)
    probe = make_probe(source, head, options)
    if probe is None:
        return binary_refusal(source, head) or [_NOT_TEXT]
    if manifest := manifest_error(source, probe):
        was_downloaded = any("conversations" in other for other in folder.files)
        return [_SIDE_FILE] if was_downloaded else [_SIDE_FILE, Notice(str(manifest))]
    format = _recognised_format(probe, named_format)
    if not named_format and format in (None, *GENERAL_FORMATS) and (refusal := text_refusal(source, probe, format)):
        return refusal
    if format:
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
