"""From what an export holds, which may be anything, to a message that the archive can keep."""

from __future__ import annotations

import re
from typing import Any

from pu.importers.message import Message, Probe, ReadOptions, Skipped
from pu.importers.readers.json_stream import json_values, mended
from pu.importers.readers.source import Source
from pu.model import limits
from pu.model.time import When
from pu.text.encoding import open_text

UNDATABLE = Skipped("unreadable date")
MALFORMED = Skipped("malformed")
_LABEL_CHARACTERS = limits.LABEL_BYTES // 4


def entry(
    text: str,
    at: When | None = None,
    *,
    ref: object = None,
    session: object = None,
    speaker: object = None,
    role: str = "user",
) -> Message | Skipped:
    """A message with its text trimmed, LF for CRLF, and its time cut to the second; or why there is none."""
    text = mended(text.replace("\r\n", "\n").strip())
    if not text:
        return Skipped("empty")
    if 4 * len(text) > limits.TEXT_BYTES and len(text.encode()) > limits.TEXT_BYTES:
        return Skipped(f"over the limit of {limits.TEXT_BYTES >> 20} MiB")
    if at and at.start.microsecond:
        at = at._replace(start=at.start.replace(microsecond=0))
    nameless = role if role in ("user", "assistant") else None
    return Message(text, label(ref), label(session), label(speaker) or nameless, role, at)


def label(value: object) -> str | None:
    """A string or a whole number as a label within the limit. None for a blank, or for anything else."""
    if type(value) is not str and type(value) is not int:
        return None
    return mended(str(value).strip()[:_LABEL_CHARACTERS]) or None


def documents(source: Source, options: ReadOptions) -> list[Any]:
    """The JSON values of a file: one, or several where exports were joined."""
    with open_text(source, options.encoding) as text:
        return [value for _, value in json_values(text, source.name)]


def json_keys(probe: Probe) -> set[str]:
    """The keys, at any depth, in the start of a JSON file. Empty for any other file."""
    return set(re.findall(r'"(\w{1,40})"\s*:', probe.head)) if opens_object(probe.head) else set()


def opens_object(head: str) -> bool:
    """Whether `head` opens a JSON object, or an array of them."""
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', head))
