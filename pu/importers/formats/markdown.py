"""Notes in Markdown, alone or in a folder such as an Obsidian vault. Each note is one message."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pu.importers.formats.shared.note_dates import day_of, written_date, year_last
from pu.importers.reader_types import ImportedMessage, Item, Notice, Probe, Reading, ReadOptions, Skipped
from pu.importers.readers.sanitize import clean_label, clean_message
from pu.importers.readers.source import Source, file_source, in_file
from pu.importers.readers.text_stream import encoding_of, whole_text
from pu.importers.readers.timestamps import Timestamps
from pu.model.errors import PuError, quoted
from pu.text.front_matter import KEYS, NO_FRONT_MATTER, FrontMatter, split_front_matter, title_in_path

_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
_SETTINGS_FILES = ("daily-notes.json", "templates.json")
_ONLY_BULLETS = re.compile(r"[-*\s]*")  # Logseq writes one bullet in a page that was only opened.
_UNTYPED_KEYS = frozenset(KEYS["date"] + KEYS["tags"] + KEYS["bookkeeping"])


class _Vault(NamedTuple):
    """The settings of an Obsidian vault that bear on reading its notes."""

    daily_pattern: str | None = None
    daily_template: str = ""
    template_folder: str = ""


def recognises(probe: Probe) -> bool:
    return probe.name.endswith(_SUFFIXES)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """One note. Inside an Obsidian vault it has the ref and the date that importing the whole vault gives it."""
    return read_note(source, options, markdown=True)


def read_note(source: Source, options: ReadOptions, *, markdown: bool) -> Iterator[Item]:
    path, vault = _locate(source.name)
    timestamps = Timestamps(options.date_order)
    yield from _note(source, path, whole_text(source, options.encoding), vault, timestamps, markdown)


def folder_notes(root_name: str, files: dict[str, Source], options: ReadOptions) -> Iterator[Reading]:
    """A reading for each note among `files`, whose keys are paths below the root. Dot folders are passed over."""
    roots = {path.partition(".obsidian/")[0] for path in files if "/.obsidian/" in "/" + path}
    vaults = {
        root: _read_vault([files.get(f"{root}.obsidian/{name}") for name in _SETTINGS_FILES]) for root in sorted(roots)
    }
    paths = sorted(path for path in files if "/." not in "/" + path and not path.lower().endswith(".json"))
    # A zip wraps its vault in a folder, which must not make the same notes look new.
    only_root = next(iter(roots)) if len(roots) == 1 else ""
    wrapper = only_root if all(path.startswith(only_root) for path in paths) else ""

    def dates() -> Iterator[object]:
        yield from map(year_last, paths)
        for path in paths:
            with suppress(PuError):
                yield _front_date(split_front_matter(_text_in_folder(files[path], options))[0])

    timestamps = Timestamps(options.date_order, dates)

    def items(path: str, markdown: bool) -> Iterator[Item]:
        try:
            text = _text_in_folder(files[path], options)
        except PuError as error:
            if error.code != "not-text":
                raise
            yield Skipped("not text")
            return
        # Vaults may nest, and the innermost holds the note.
        root = max((root for root in vaults if path.startswith(root)), key=len, default="")
        for item in _note(files[path], path[len(root) :], text, vaults.get(root, _Vault()), timestamps, markdown):
            yield item._replace(ref=clean_label(path[len(wrapper) :])) if isinstance(item, ImportedMessage) else item

    for path in paths:
        markdown = path.lower().endswith(_SUFFIXES)
        yield Reading(files[path], "markdown" if markdown else "text", items(path, markdown), f"{root_name}/{path}")


def _note(source: Source, path: str, text: str, vault: _Vault, dates: Timestamps, markdown: bool) -> Iterator[Item]:
    """The note whose `path` within its vault is given. A date in the path outranks one in the front matter."""
    if _is_template(path, text, vault):
        yield Skipped("template")
        return
    front, text = split_front_matter(text) if markdown else (NO_FRONT_MATTER, text)
    if "excalidrawplugin" in front.lines:
        yield Skipped("drawing")
        return
    if _ONLY_BULLETS.fullmatch(text):
        if not _has_properties(front):
            yield Skipped("empty")
            return
        text = front.written
    written = _front_date(front)
    try:
        at = day_of(path, vault.daily_pattern, dates) or written_date(written, dates)
    except PuError as error:
        raise in_file(error, source.name) from None
    if at is None and written:
        yield Notice(f"{source.name} is kept without a date: {quoted(written)} cannot be read as one.")
    yield clean_message(text, at, ref=path, title=front.title() or title_in_path(path), tags=front.tags())


def _has_properties(front: FrontMatter) -> bool:
    """Whether the person filled in any property, beyond those that each new note is given."""
    return any(re.search(r"\w", "".join(lines)) for key, lines in front.lines.items() if key not in _UNTYPED_KEYS)


def _front_date(front: FrontMatter) -> str | None:
    return next(
        (front.value(key) for key in KEYS["date"] if key in front.lines and re.search("[0-9]", front.value(key))), None
    )


def _is_template(path: str, text: str, vault: _Vault) -> bool:
    if path.removesuffix(".md") == vault.daily_template or path.startswith(vault.template_folder + "/"):
        return True
    in_templates_folder = re.search("(?:^|/)[^/a-z]*(?:templates?|模板)/", path.lower()) is not None
    has_placeholders = "{{" in text or "<%" in text
    return in_templates_folder and has_placeholders


def _text_in_folder(source: Source, options: ReadOptions) -> str:
    """The text of one of many notes. An encoding that the person named must not garble those that are in UTF-8."""
    with suppress(PuError):
        if options.encoding and encoding_of(source) == "utf-8":
            return whole_text(source, "utf-8")
    return whole_text(source, options.encoding)


def _locate(name: str) -> tuple[str, _Vault]:
    """A file's path within the vault around it, and that vault; or just its name."""
    path = folder = os.path.abspath(name)
    while os.path.isfile(path) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        if os.path.isdir(os.path.join(folder, ".obsidian")):
            settings = [os.path.join(folder, ".obsidian", each) for each in _SETTINGS_FILES]
            vault = _read_vault([file_source(each) if os.path.isfile(each) else None for each in settings])
            return os.path.relpath(path, folder).replace(os.sep, "/"), vault
    return os.path.basename(name), _Vault()


def _read_vault(settings: list[Source | None]) -> _Vault:
    """`settings` has a source for each of `_SETTINGS_FILES`, or None where the vault lacks that file."""
    daily, templates = map(_string_settings, settings)
    return _Vault(
        daily_pattern=daily.get("format"),
        daily_template=daily.get("template", "").removesuffix(".md"),
        template_folder=templates.get("folder", ""),
    )


def _string_settings(settings: Source | None) -> dict[str, str]:
    """Settings only refine the reading, so damaged ones count as none."""
    with suppress(PuError, ValueError, RecursionError):
        if settings and type(values := json.loads(whole_text(settings))) is dict:
            return {key: value.strip("/") for key, value in values.items() if type(value) is str}
    return {}
