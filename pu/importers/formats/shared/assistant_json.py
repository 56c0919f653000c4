"""What the readers of chats with an assistant share: JSON whose every field may be missing or of another type."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from pu.importers.reader_types import ImportedMessage, Item, ReadOptions, Skipped
from pu.importers.readers.json_stream import json_records
from pu.importers.readers.sanitize import LABEL_CHARACTERS, MALFORMED, clean_message, without_surrogates
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import open_text
from pu.importers.readers.timestamps import Timestamps
from pu.model.errors import PuError
from pu.model.time import When, local
from pu.model.vocabulary import Role

JsonObject = dict[str, Any]

NO_TEXT = Skipped("no text")
TOOL_TRAFFIC = Skipped("tool traffic or reasoning")
FROM_PROGRAM = Skipped("written by the program")

_TIMESTAMPS = Timestamps("mdy")


def conversations(
    source: Source, options: ReadOptions, reader: Callable[[JsonObject], Iterator[Item]]
) -> Iterator[Item]:
    """What `reader` finds in each conversation, of which one is in memory at a time."""
    with open_text(source, options.encoding) as text:
        for record in json_records(text, source.name):
            for conversation in as_list(as_object(record).get("conversations")) or [record]:
                yield from reader(conversation) if type(conversation) is dict else [MALFORMED]


def as_object(value: object) -> JsonObject:
    return value if type(value) is dict else {}


def as_list(value: object) -> list[Any]:
    return value if type(value) is list else []


def as_string(value: object) -> str:
    return value if type(value) is str else ""


def first_label(*values: object) -> str | None:
    """The first of `values` that can serve as an id."""
    for value in values:
        if type(value) in (str, int) and (text := str(value).strip()) and len(text) <= LABEL_CHARACTERS:
            return without_surrogates(text)
    return None


def chat_role(value: object) -> Role | None:
    """The role, if `value` is one of the two that speak in a chat."""
    if value == "user":
        return "user"
    return "assistant" if value == "assistant" else None


def text_blocks(content: object) -> list[str]:
    """The text blocks of a message's content, which may also be one string or one block."""
    found = []
    for block in content if type(content) is list else [content]:
        if as_string(as_object(block).get("type", "text")).lower() in ("text", "input_text", "output_text"):
            found.append(as_string(block) or as_string(as_object(block).get("text")))
    return [text for text in found if text.strip()]


def message_time(value: object) -> When | None:
    """A time to the second, in this computer's zone so that it falls on the person's own day. None if unreadable."""
    if type(value) not in (str, int, float):
        return None
    try:
        when = _TIMESTAMPS.read(value)
        if when is None or when.unit != "instant":
            return when
        return When(local(when.start.replace(microsecond=0)))
    except (PuError, OverflowError, ValueError):
        return None


def chat_message(
    text: str, role: Role, ref: str | None, session: str | None, at: object, folder: str | None = None
) -> ImportedMessage | Skipped:
    """The message with these words, or why there is none. `at` is its time as the JSON gives it."""
    if not text or text.isspace():
        return NO_TEXT
    item = clean_message(text, message_time(at), ref=ref, session=session, role=role)
    return item._replace(folder=folder) if folder and isinstance(item, ImportedMessage) else item
