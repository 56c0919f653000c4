"""Notes in Markdown, alone or in a folder such as an Obsidian vault. Each note is one message."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pu.importers.formats.shared.note_dates import day_of, written_date, year_last
from pu.importers.message import Item, Message, Notice, Probe, Reading, ReadOptions, Skipped
from pu.importers.readers.sanitize import entry, label
from pu.importers.readers.source import Source, file_source
from pu.importers.readers.timestamps import Timestamps
from pu.model.errors import PuError, quoted
from pu.text.encoding import detect_encoding, whole_text

_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
_SETTINGS = ("daily-notes.json", "templates.json")
_DATE_KEYS = ("date", "created", "createdat", "datecreated", "creationdate", "createddate", "日期", "创建时间")


class _Vault(NamedTuple):
    daily_pattern: str | None = None
    daily_template: str = ""
    template_folder: str = ""


def recognises(probe: Probe) -> bool:
    return probe.name.endswith(_SUFFIXES)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """One note. Inside an Obsidian vault it has the ref and the date that importing the whole vault gives it."""
    return read_note(source, options, markdown=True)


def read_note(source: Source, options: ReadOptions, *, markdown: bool) -> Iterator[Item]:
    path, vault = _place(source.name)
    timestamps = Timestamps(options.date_order, tuple)
    yield from _note(source, path, whole_text(source, options.encoding), vault, timestamps, markdown)


def notes(root_name: str, files: dict[str, Source], options: ReadOptions) -> Iterator[Reading]:
    """A reading for each note among `files`, whose keys are paths below the root. Dot folders are passed over."""
    roots = {path.partition(".obsidian/")[0] for path in files if "/.obsidian/" in "/" + path}
    vaults = {root: _vault([files.get(f"{root}.obsidian/{name}") for name in _SETTINGS]) for root in sorted(roots)}
    paths = sorted(path for path in files if "/." not in "/" + path and not path.lower().endswith(".json"))
    # A zip wraps its vault in a folder, which must not make the same notes look new.
    wrapper = next((root for root in roots if len(roots) == 1 and all(path.startswith(root) for path in paths)), "")

    def dates() -> Iterator[object]:
        yield from map(year_last, paths)
        for path in paths:
            with suppress(PuError):
                yield _front_date(split_front_matter(_text_among_others(files[path], options))[0])

    timestamps = Timestamps(options.date_order, dates)

    def items(path: str, markdown: bool) -> Iterator[Item]:
        try:
            text = _text_among_others(files[path], options)
        except PuError as error:
            if error.code != "not-text":
                raise
            yield Skipped("not text")
            return
        root = max((root for root in vaults if path.startswith(root)), key=len, default="")
        for item in _note(files[path], path[len(root) :], text, vaults.get(root, _Vault()), timestamps, markdown):
            yield item._replace(ref=label(path[len(wrapper) :])) if isinstance(item, Message) else item

    for path in paths:
        markdown = path.lower().endswith(_SUFFIXES)
        yield Reading(files[path], "markdown" if markdown else "text", items(path, markdown), f"{root_name}/{path}")


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The top-level values of the front matter, and the text after it. Prose between two rules is not front matter."""
    found = re.match(
        r"\n*(?:---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)|\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+)[ \t]*(?:\n|$)", text
    )
    if found is None:
        return {}, text
    values = {}
    for line in (found[1] or found[2] or "").split("\n"):
        if pair := re.match(r"""["']?(\w[^:="']{0,60})["']? ?[:=](.*)""", line):
            values[re.sub(r"[\W_]", "", pair[1].lower())] = pair[2].partition(" #")[0].strip().strip("\"'[]")
        elif line.strip() and not line.startswith("#") and not (values and line[0] in " \t-]}"):
            return {}, text
    return (values, text[found.end() :]) if values or not (found[1] or "").strip() else ({}, text)


def _note(source: Source, path: str, text: str, vault: _Vault, dates: Timestamps, markdown: bool) -> Iterator[Item]:
    if _is_template(path, text, vault):
        yield Skipped("template")
        return
    values, text = split_front_matter(text) if markdown else ({}, text)
    if "excalidrawplugin" in values:
        yield Skipped("drawing")
        return
    written = _front_date(values)
    try:
        at = (day_of(path, vault.daily_pattern, dates) or written_date(written, dates)) if text.strip() else None
    except PuError as error:
        raise PuError(error.code, f"{source.name}: {error.cause}", error.hint) from None
    if at is None and written and text.strip():
        yield Notice(f"{source.name} is kept without a date: {quoted(written)} cannot be read as one.")
    yield entry(text, at, ref=path)


def _front_date(values: dict[str, str]) -> str | None:
    return next((values[key] for key in _DATE_KEYS if re.search("[0-9]", values.get(key, ""))), None)


def _is_template(path: str, text: str, vault: _Vault) -> bool:
    if path.removesuffix(".md") == vault.daily_template or path.startswith(vault.template_folder + "/"):
        return True
    return bool(re.search("(?:^|/)[^/a-z]*(?:templates?|模板)/", path.lower())) and ("{{" in text or "<%" in text)


def _text_among_others(source: Source, options: ReadOptions) -> str:
    """--encoding is for the notes that need it, and must not garble those beside them that are in UTF-8."""
    with suppress(PuError):
        if options.encoding and detect_encoding(source) == "utf-8":
            return whole_text(source, "utf-8")
    return whole_text(source, options.encoding)


def _place(name: str) -> tuple[str, _Vault]:
    """A file's path within the vault around it, and that vault; or just its name."""
    path = folder = os.path.abspath(name)
    while os.path.isfile(path) and folder != (folder := os.path.dirname(folder)):
        if os.path.isdir(os.path.join(folder, ".obsidian")):
            settings = [os.path.join(folder, ".obsidian", each) for each in _SETTINGS]
            vault = _vault([file_source(each) if os.path.isfile(each) else None for each in settings])
            return os.path.relpath(path, folder).replace(os.sep, "/"), vault
    return os.path.basename(name), _Vault()


def _vault(settings: list[Source | None]) -> _Vault:
    daily, templates = map(_strings, settings)
    return _Vault(daily.get("format"), daily.get("template", "").removesuffix(".md"), templates.get("folder", ""))


def _strings(settings: Source | None) -> dict[str, str]:
    """Settings only refine the reading, so damaged ones count as none."""
    with suppress(PuError, ValueError, RecursionError):
        if settings and type(values := json.loads(whole_text(settings))) is dict:
            return {key: value.strip("/") for key, value in values.items() if type(value) is str}
    return {}
