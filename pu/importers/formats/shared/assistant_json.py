"""What the readers of chats with an assistant share: JSON whose every field may be missing or of another type."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from pu.importers.message import Item, Message, ReadOptions, Skipped
from pu.importers.readers.json_stream import json_records, mended
from pu.importers.readers.sanitize import MALFORMED, entry, opens_object
from pu.importers.readers.source import Source
from pu.importers.readers.timestamps import Timestamps
from pu.model import limits
from pu.model.errors import PuError
from pu.model.time import When, local
from pu.text.encoding import open_text

Fields = dict[str, Any]

NO_TEXT = Skipped("no text")
TOOL = Skipped("tool traffic or reasoning")
NOTICE = Skipped("written by the program")

_TIMESTAMPS = Timestamps("mdy", tuple)


def has_keys(head: str, *patterns: str) -> bool:
    """Whether `head` opens a JSON object, or an array of them, and has a key that matches each pattern."""
    return opens_object(head) and all(re.search(rf'"(?:{pattern})"\s*:', head) for pattern in patterns)


def conversations(source: Source, options: ReadOptions, reader: Callable[[Fields], Iterator[Item]]) -> Iterator[Item]:
    """What `reader` finds in each conversation, of which one is in memory at a time."""
    with open_text(source, options.encoding) as text:
        for record in json_records(text, source.name):
            for conversation in listed(fields(record).get("conversations")) or [record]:
                yield from reader(conversation) if type(conversation) is dict else [MALFORMED]


def fields(value: object) -> Fields:
    return value if type(value) is dict else {}


def listed(value: object) -> list[Any]:
    return value if type(value) is list else []


def string(value: object) -> str:
    return value if type(value) is str else ""


def label(*values: object) -> str | None:
    """The first of `values` that can serve as an id."""
    for value in values:
        if type(value) in (str, int) and (text := str(value).strip()) and len(text) <= limits.LABEL_BYTES // 4:
            return mended(text)
    return None


def texts(content: object) -> list[str]:
    """The text blocks of a message's content, which may also be one string or one block."""
    found = []
    for block in content if type(content) is list else [content]:
        if string(fields(block).get("type", "text")).lower() in ("text", "input_text", "output_text"):
            found.append(string(block) or string(fields(block).get("text")))
    return [text for text in found if text.strip()]


def moment(value: object) -> When | None:
    """To the second, in this computer's offset, so that it falls on the person's own day. None if it is no time."""
    if type(value) not in (str, int, float):
        return None
    try:
        when = _TIMESTAMPS.read(value)
        if when is None or when.unit != "instant":
            return when
        return When(local(when.start.replace(microsecond=0)))
    except (PuError, OverflowError, ValueError):
        return None


def said(
    text: str, role: str, ref: str | None, session: str | None, at: object, folder: str | None = None
) -> Message | Skipped:
    if not text or text.isspace():
        return NO_TEXT
    item = entry(text, moment(at), ref=ref, session=session, role=role)
    return item._replace(folder=folder) if folder and isinstance(item, Message) else item
