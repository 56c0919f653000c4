"""Looking at the start of one file: whether it is text, and which reader recognises it."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from pu.importers.formats.registry import FORMATS
from pu.importers.reader_types import Probe, ReadOptions
from pu.importers.readers.source import Source
from pu.model.errors import PuError, UsageError
from pu.model.package_data import read_word_lists
from pu.text.encoding import detect_encoding

PROBE_BYTES = 64 << 10
LEDGER_NAME = r"ledger-[0-9]{6}\.jsonl"

_SUFFIXES = read_word_lists(__package__, "suffixes.txt")
NOTE_SUFFIXES = tuple(_SUFFIXES["notes"])
DATA_SUFFIXES = tuple(_SUFFIXES["data"])
PACKED_SUFFIXES = tuple(_SUFFIXES["packed"])
MEDIA_SUFFIXES = tuple(_SUFFIXES["media"])

_LONGEST_CHARACTER_BYTES = 4
_CONTROL_CODE = "[\0-\x08\x0e-\x1a\x1c-\x1f]"  # All but white space and the escape that colours a terminal.
_CHECKED_CHARACTERS = 4096
_STRAY_CONTROLS = 2  # So many are allowed in any text, however short.
_CHARACTERS_PER_CONTROL = 25  # Text has at least so many characters for each control code.


def make_probe(source: Source, head: bytes, options: ReadOptions) -> Probe | None:
    """What readers are shown of a file whose first `PROBE_BYTES` are `head`. None if the file is not text."""
    text = _decoded(head, options.encoding)
    if _is_binary(text):
        return None
    return Probe(os.path.basename(source.name).lower(), text.removeprefix("\ufeff"))


def first_recognised(probe: Probe, formats: Iterable[str]) -> str | None:
    """The first of `formats` whose reader recognises the file. The readers after it are not loaded."""
    return next((format for format in formats if FORMATS[format].load_reader().recognises(probe)), None)


def manifest_error(source: Source, probe: Probe) -> PuError | None:
    """The error for the file of download links that Claude.ai sends in place of an export; None for any other."""
    head = probe.head
    if not (head.lstrip().startswith("{") and '"data_files"' in head and '"export_url"' in head):
        return None
    names = re.findall(r'"filename"\s*:\s*"(conversations[\w.-]{0,40})"', head) or ["the zip of conversations"]
    cause = f"{source.name} is the manifest of a Claude.ai export, and holds only links."
    hint = f"Download {', '.join(names)} from the export_url in it, and import that."
    return PuError("manifest", cause, hint, path=source.name)


def _decoded(head: bytes, named: str | None) -> str:
    """`head` as well as it can be decoded. An encoding that is in doubt is left for the reader to ask about."""
    if named is None and b"\0" not in head:
        with suppress(UnicodeDecodeError):
            return codecs.getincrementaldecoder("utf-8")().decode(head)
    # The head of a longer file may end inside a character, so it is also tried without its last few bytes.
    cuts = range(_LONGEST_CHARACTER_BYTES) if len(head) == PROBE_BYTES else [0]
    for cut in cuts:
        try:
            codec = detect_encoding(head[: len(head) - cut], named)
        except UsageError:
            raise
        except PuError:
            continue
        return head.decode(codec, "replace")
    return head.decode("utf-8", "replace")


def _is_binary(text: str) -> bool:
    start = text[:_CHECKED_CHARACTERS]
    controls = len(re.findall(_CONTROL_CODE, start))
    many_controls = controls > _STRAY_CONTROLS and controls * _CHARACTERS_PER_CONTROL > len(start)
    return many_controls or text.startswith("%PDF-")
