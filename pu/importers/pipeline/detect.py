"""From a file, a folder or a zip to the reader of each thing in it. Formats are told by content."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from pu.importers import formats
from pu.importers.formats.registry import FORMATS, GENERAL_FORMATS, NOTE_FORMATS
from pu.importers.pipeline.folder_plan import INNER_ZIP, UNKNOWN_FORMAT, FolderPlan, plan_folder
from pu.importers.pipeline.probe import (
    DATA_SUFFIXES,
    LEDGER_NAME,
    PACKED_SUFFIXES,
    PROBE_BYTES,
    first_recognised,
    make_probe,
    manifest_error,
)
from pu.importers.pipeline.refusals import binary_refusal, text_refusal
from pu.importers.reader_types import Export, Item, Notice, Probe, Reading, ReadOptions, Skipped
from pu.importers.readers import zip_file
from pu.importers.readers.folder import Folder, read_folder, read_zip
from pu.importers.readers.source import Source, bytes_source, file_source, read_head
from pu.model.errors import PuError, UsageError, quoted
from pu.model.messages import Message
from pu.model.package_data import read_word_lists

_LEDGER_IN_ARCHIVE = re.compile(rf"(?:^|/)memory/{LEDGER_NAME}$")


def readings(target: str | Source, format: str | None, options: ReadOptions) -> Iterator[Reading]:
    """A reading for each file of `target`, in sorted order, with a folder's notes last.

    A file that was named and cannot be imported is an error; one that was only found is `Skipped`, with the reason.
    Every reading's source can still be opened after the iteration ends.
    """
    named_format = None if format is None else format_named(format)
    if isinstance(target, str) and os.path.isdir(target):
        return _folder_readings(read_folder(target), target, named_format, options)
    source = file_source(target) if isinstance(target, str) else target
    head = read_head(source, PROBE_BYTES)
    if head.startswith(zip_file.SIGNATURES):
        if named_format is None and (refusal := binary_refusal(source, b"")):  # Some exports are zips by another name.
            raise refusal
        return _folder_readings(read_zip(source), source.name, named_format, options)
    probe = make_probe(source, head, options)
    if probe is None:
        raise binary_refusal(source, head) or _not_text(source)
    if named_format not in NOTE_FORMATS:
        _refuse_ledger_or_manifest(source, probe)
    return iter([_reading(source, named_format or _detected_format(source, probe), options)])


def format_named(name: str) -> str:
    """The key in FORMATS that a person means by `name`."""
    wanted = "".join(filter(str.isalnum, name.lower()))
    aliases = read_word_lists(formats.__name__, "aliases.txt")
    for format in FORMATS:
        if wanted == format.replace("-", "") or wanted in aliases.get(format, []):
            return format
    hint = f"Use one of {', '.join(FORMATS)}."
    raise UsageError("bad-format", f"There is no format {quoted(name)}.", hint, format=name)


def _reading(source: Source, format: str, options: ReadOptions, path: str | None = None) -> Reading:
    return Reading(source, format, FORMATS[format].load_reader().read(source, options), path)


def _skipped_reading(
    source: Source, items: list[Item], path: str | None = None, refusal: PuError | None = None
) -> Reading:
    """For a file that is not read. It has no messages, so its format is never used."""
    return Reading(source, "text", items, path, skipped=True, refusal=refusal)


def _not_text(source: Source) -> PuError:
    is_packed = source.name.lower().endswith(PACKED_SUFFIXES)
    hint = "Unpack it, or download it again." if is_packed else Message("importers.export-as-text")
    return PuError("not-text", f"{source.name} is neither a text file nor a zip.", hint, path=source.name)


def _use_pull(name: str, what: str) -> PuError:
    return PuError("use-pull", f"{name} is {what}.", Message("importers.use-pull"), path=name)


def _refuse_ledger_or_manifest(source: Source, probe: Probe) -> None:
    if re.fullmatch(LEDGER_NAME, probe.name):
        raise _use_pull(source.name, "part of a pu archive")
    if error := manifest_error(source, probe):
        raise error


def _detected_format(source: Source, probe: Probe) -> str:
    """The format of a file that the person named by itself."""
    format = _likeliest_format(probe)
    if format in (None, *GENERAL_FORMATS) and (refusal := text_refusal(source, probe, format)):
        raise refusal
    if format is None:
        hint = Message("importers.name-the-format", formats=", ".join(FORMATS))
        raise PuError("unknown-format", f"The format of {source.name} is not recognised.", hint, path=source.name)
    return format


def _likeliest_format(probe: Probe) -> str | None:
    if format := first_recognised(probe, (format for format in FORMATS if format != "text")):
        return format
    from pu.importers.formats.plain import is_json

    # Data of an unknown shape is not a note. The plain reader says what it lacks.
    if probe.name.endswith(DATA_SUFFIXES) or is_json(probe.head):
        return "plain"
    if first_recognised(probe, ["text"]):
        return "text"
    return None if probe.head.strip() else "plain"


def _folder_readings(folder: Folder, name: str, named_format: str | None, options: ReadOptions) -> Iterator[Reading]:
    """`name` is what errors call the folder or zip."""
    archives = {path[: ledger.start()] for path in folder.files if (ledger := _LEDGER_IN_ARCHIVE.search(path))}
    _refuse_unless_importable(folder, name, archives)
    plan = plan_folder(folder, archives, named_format, options)
    notes = {}  # They are read together, since a vault's settings and the order of its dates hold for all of them.
    for path, source in folder.files.items():
        full_path = f"{folder.name}/{path}"
        if path in plan.skipped:
            yield _skipped_reading(source, plan.skipped[path], full_path, plan.refusals.get(path))
        elif plan.formats[path] == "markdown":
            notes[path] = source
        elif plan.formats[path] == INNER_ZIP:
            yield from _inner_zip_readings(source, named_format, options)
        elif not FORMATS[plan.formats[path]].load_export_reader:
            yield _reading(source, plan.formats[path], options, full_path)
    yield from _export_readings(folder, name, plan, options)
    for path, reason in folder.unread.items():
        empty = bytes_source(os.path.join(name, path), b"")
        yield _skipped_reading(empty, [Skipped(reason)], f"{folder.name}/{path}")
    if notes:
        from pu.importers.formats.markdown import folder_notes

        yield from folder_notes(folder.name, notes, options)


def _export_readings(folder: Folder, name: str, plan: FolderPlan, options: ReadOptions) -> Iterator[Reading]:
    """The files of the formats that are read together, as when one file names the speakers of the others."""
    all_files = {f"{folder.name}/{path}": source for path, source in folder.files.items()}
    for format, treatment in FORMATS.items():
        if treatment.load_export_reader is None:
            continue
        paths = [
            f"{folder.name}/{path}"
            for path in plan.formats
            if plan.formats[path] == format and path not in plan.skipped
        ]
        if chats := {path: all_files[path] for path in paths}:
            for path, items in treatment.load_export_reader().read_export(Export(name, chats, all_files), options):
                yield Reading(chats[path], format, items, path)


def _refuse_unless_importable(folder: Folder, name: str, archives: set[str]) -> None:
    if "" in archives or any(re.fullmatch(LEDGER_NAME, path) for path in folder.files):
        raise _use_pull(name, "a snapshot of a pu archive" if folder.zipped else "a pu archive")
    if folder.zipped and ("[Content_Types].xml" in folder.files or "mimetype" in folder.files):
        raise PuError("not-text", f"{name} is an office document.", Message("importers.save-as-text"), path=name)
    if not folder.files and not folder.unread:
        raise PuError("no-file", f"{name} holds no files, apart from any hidden ones.", "Check the path.", path=name)


def _inner_zip_readings(source: Source, named_format: str | None, options: ReadOptions) -> Iterator[Reading]:
    """A zip that lies in a folder. If it is not an export at all, the rest of the folder is still wanted."""
    try:
        yield from _folder_readings(read_zip(source), source.name, named_format, options)
    except PuError as error:
        if error.code not in ("use-pull", "not-text", "no-file", "encrypted-zip"):
            raise
        notice = Message("importers.error-as-notice", error=error.cause, advice=error.hint)
        yield _skipped_reading(source, [UNKNOWN_FORMAT, Notice(notice)])
