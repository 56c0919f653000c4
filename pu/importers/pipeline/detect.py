"""From a file, a folder or a zip to the reader of each thing in it. Formats are told by content."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

from pu.importers.formats import plain
from pu.importers.formats.registry import FORMATS
from pu.importers.message import Item, Notice, Probe, Reading, ReadOptions, Skipped
from pu.importers.readers import folder as folders
from pu.importers.readers import zip_file
from pu.importers.readers.folder import Folder
from pu.importers.readers.source import Source, bytes_source, file_source, unreadable
from pu.model.errors import PuError, UsageError, quoted
from pu.text.encoding import detect_encoding

_HEAD_BYTES = 64 << 10
_SPELLINGS = {
    "chatgpt": "openai gpt",
    "claude-ai": "claude anthropic",
    "codex": "codexcli",
    "mcp-memory": "mcp memory",
    "mem0": "openmemory",
    "wechat": "weixin 微信 wechatcsv",
    "contacts": "contact vcard vcf",
    "jrnl": "journal",
    "markdown": "md obsidian vault notes",
    "plain": "csv tsv json jsonl ndjson",
    "text": "txt plaintext",
}
_NOTES = (".md", ".markdown", ".txt")
_DATA = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_PACKED = (".zip", ".gz", ".tgz", ".zst", ".bz2", ".xz", ".7z", ".rar", ".tar")
_MEDIA = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".mp3", ".m4a", ".wav", ".opus", ".mp4", ".mov", ".pdf")
_LEDGER = re.compile(r"(?:^|/)memory/ledger-[0-9]{6}\.jsonl$")
_ATTACH = "To keep it as it is, attach it with `pu capture --attach`."


def readings(target: str | Source, format: str | None, options: ReadOptions) -> Iterator[Reading]:
    """A reading for each file of `target`, in sorted order, with a folder's notes last.

    A file that was named and cannot be imported is an error; one that was only found is `Skipped`, with the reason.
    Every reading's source can still be opened after the iteration ends.
    """
    format = None if format is None else format_named(format)
    if isinstance(target, str) and os.path.isdir(target):
        return _folder_readings(folders.walked(target), target, format, options)
    source = file_source(target) if isinstance(target, str) else target
    head = _head(source)
    if head.startswith(zip_file.SIGNATURES):
        return _folder_readings(folders.unzipped(source), source.name, format, options)
    format = _format_of_named(source, _probe(source, head, options), format)
    return iter([Reading(source, format, _reader(format).read(source, options))])


def format_named(name: str) -> str:
    """The key in FORMATS that a person means by `name`."""
    wanted = "".join(filter(str.isalnum, name.lower()))
    for format in FORMATS:
        if wanted == format.replace("-", "") or wanted in _SPELLINGS.get(format, "").split():
            return format
    raise UsageError("bad-format", f"There is no format {quoted(name)}.", f"Use one of {', '.join(FORMATS)}.")


def _reader(format: str) -> Any:
    return import_module(f"pu.importers.formats.{FORMATS[format].module}")


def _head(source: Source) -> bytes:
    try:
        with source.open() as stream:
            return stream.read(_HEAD_BYTES)
    except OSError as error:
        raise unreadable(source.name, error) from error


def _probe(source: Source, head: bytes, options: ReadOptions) -> Probe | None:
    """None if the file is not text. An encoding that is in doubt is left for the reader to ask about."""
    text = None
    if options.encoding is None and b"\0" not in head:
        with suppress(UnicodeDecodeError):
            text = codecs.getincrementaldecoder("utf-8")().decode(head)
    if text is None:
        text = head.decode(_encoding(source.name, head, options), "replace")
    controls = len(re.findall("[\0-\x08\x0e-\x1a\x1c-\x1f]", text[:4096]))
    if text.startswith("%PDF-") or (controls > 2 and controls * 25 > len(text[:4096])):
        return None
    return Probe(os.path.basename(source.name).lower(), text.removeprefix("\ufeff"))


def _encoding(name: str, head: bytes, options: ReadOptions) -> str:
    for cut in range(4 if len(head) == _HEAD_BYTES else 1):  # The head may end inside a character.
        try:
            return detect_encoding(bytes_source(name, head[: len(head) - cut]), options.encoding)
        except PuError as error:
            if isinstance(error, UsageError):
                raise
    return "utf-8"


def _recognised(probe: Probe, formats: Iterable[str]) -> str | None:
    return next((format for format in formats if _reader(format).recognises(probe)), None)


def _format_of_named(source: Source, probe: Probe | None, format: str | None) -> str:
    if probe is None:
        packed = source.name.lower().endswith(_PACKED)
        hint = "Unpack it, or download it again." if packed else f"Export it as text, CSV or JSON. {_ATTACH}"
        raise PuError("not-text", f"{source.name} is neither a text file nor a zip.", hint)
    if format not in ("text", "markdown"):
        if re.fullmatch(r"ledger-[0-9]{6}\.jsonl", probe.name):
            raise _use_pull(source.name, "part of a pu archive")
        if manifest := _manifest_error(source, probe):
            raise manifest
    format = format or _recognised(probe, (format for format in FORMATS if format != "text"))
    if format:
        return format
    # Data of an unknown shape is not a note. The plain reader says what it lacks.
    if probe.name.endswith(_DATA) or plain.is_json(probe.head):
        return "plain"
    if _recognised(probe, ["text"]):
        return "text"
    if not probe.head.strip():
        return "plain"
    hint = f"Name it with --format: {', '.join(FORMATS)}. {_ATTACH}"
    raise PuError("unknown-format", f"The format of {source.name} is not recognised.", hint)


def _manifest_error(source: Source, probe: Probe) -> PuError | None:
    if not (probe.head.lstrip().startswith("{") and '"data_files"' in probe.head and '"export_url"' in probe.head):
        return None
    names = re.findall(r'"filename"\s*:\s*"(conversations[\w.-]{0,40})"', probe.head) or ["the zip of conversations"]
    cause = f"{source.name} is the manifest of a Claude.ai export, and holds only links."
    return PuError("manifest", cause, f"Download {', '.join(names)} from the export_url in it, and import that.")


def _use_pull(name: str, what: str) -> PuError:
    return PuError("use-pull", f"{name} is {what}.", "Bring its records in with `pu pull`.")


def _folder_readings(folder: Folder, shown: str, format: str | None, options: ReadOptions) -> Iterator[Reading]:
    archives = {path[: found.start()] for path in folder.files if (found := _LEDGER.search(path))}
    if "" in archives or any(re.fullmatch(r"ledger-[0-9]{6}\.jsonl", path) for path in folder.files):
        raise _use_pull(shown, "a snapshot of a pu archive" if folder.zipped else "a pu archive")
    if folder.zipped and ("[Content_Types].xml" in folder.files or "mimetype" in folder.files):
        raise PuError("not-text", f"{shown} is an office document.", f"Save it as text or CSV. {_ATTACH}")
    if not folder.files and not folder.unread:
        raise PuError("no-file", f"{shown} holds no files, apart from any hidden ones.", "Check the path.")
    formats, passed = _sorted_out(folder, archives, format, options)
    notes = {}
    for path, source in folder.files.items():
        inside = f"{folder.name}/{path}"
        if path in passed:
            yield Reading(source, "text", passed[path], inside)
        elif formats[path] == "markdown":
            notes[path] = source
        elif formats[path] == "zip":
            yield from _inner_readings(source, format, options)
        else:
            yield Reading(source, formats[path], _reader(formats[path]).read(source, options), inside)
    for path, reason in folder.unread.items():
        yield Reading(bytes_source(os.path.join(shown, path), b""), "text", [Skipped(reason)], f"{folder.name}/{path}")
    if notes:
        yield from _reader("markdown").notes(folder.name, notes, options)


def _inner_readings(source: Source, format: str | None, options: ReadOptions) -> Iterator[Reading]:
    """A zip that lies in a folder. If it is not an export at all, the rest of the folder is still wanted."""
    try:
        yield from _folder_readings(folders.unzipped(source), source.name, format, options)
    except PuError as error:
        if error.code not in ("use-pull", "not-text", "no-file", "encrypted-zip"):
            raise
        yield Reading(source, "text", [Skipped("not a known format"), Notice(str(error))])


def _sorted_out(
    folder: Folder, archives: set[str], format: str | None, options: ReadOptions
) -> tuple[dict[str, str], dict[str, list[Item]]]:
    """The format of each file to read, which may be "zip", and what is said of each of the others."""
    formats: dict[str, str] = {}
    passed: dict[str, list[Item]] = {}
    unknown = []
    vaults = folders.vaults(folder.files)
    for path, source in folder.files.items():
        name, homes = path.lower(), set(folders.parents(path))
        if homes & archives:
            passed[path] = [Skipped("part of a pu archive, for `pu pull`")]
        elif folders.is_setting(path):
            formats[path] = "markdown"
        elif homes & vaults and not name.endswith(_NOTES) and format in (None, "markdown"):
            passed[path] = [Skipped("attachment of a note")]
        elif name.endswith(".zip") and not folder.zipped:
            formats[path] = "zip"
        elif name.endswith(_PACKED):
            advice = f"{source.name} is packed, and was not read. Unpack it, and import what it holds."
            passed[path] = [Skipped("packed file"), Notice(advice)]
        elif name.endswith(_MEDIA) or (probe := _probe(source, _head(source), options)) is None:
            passed[path] = [Skipped("not a text file")]
        elif manifest := _manifest_error(source, probe):
            alone = not any("conversations" in other for other in folder.files)
            passed[path] = [Skipped("side file of an export"), *[Notice(str(manifest))] * alone]
        elif found := _format_of_found(probe, format):
            formats[path] = found
        elif re.fullmatch(r"conversations(?:-[0-9]+)?\.json", probe.name):  # A damaged shard must not go unnoticed.
            formats[path] = "chatgpt"
        else:
            unknown.append(path)
            passed[path] = [Skipped("not a known format")]
    side = folders.side_files(folder, formats) if format not in ("markdown", "text") else set()
    passed |= {path: [Skipped("side file of an export")] for path in side}
    if format:
        for path in formats.keys() - passed.keys():
            if formats[path] not in (format, "zip"):
                passed[path] = [Skipped("not in the format named")]
        if formats.keys() <= passed.keys():  # The person knows better than `recognises` does.
            for path in {*unknown, *formats} - side:
                if path.lower().endswith(_NOTES + _DATA) and not folders.is_setting(path):
                    formats[path] = format
                    del passed[path]
    return formats, passed


def _format_of_found(probe: Probe, format: str | None) -> str | None:
    is_note = probe.name.endswith(_NOTES)
    if format in ("markdown", "text"):
        return format if is_note else None
    others = [other for other in FORMATS if other not in ("markdown", "text")]
    return _recognised(probe, [format, *others] if format else others) or ("markdown" if is_note else None)
