"""The words of a Telegram message: its text, or else its rich text, its to-do list or its poll."""

from __future__ import annotations

from collections.abc import Iterator

from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string

# The keys under which a block of a rich message has a line of words, and those under which it has more blocks.
_LINE_KEYS = ("title", "text", "formula", "caption", "credit")
_BLOCK_KEYS = ("block", "blocks", "items", "rows", "cells")


def message_text(message: JsonObject) -> str:
    text = _spans(message.get("text")) or _spans(message.get("text_entities"))
    if text.strip():
        return text
    lines = list(_rich_lines(message.get("rich_message")))
    for key, heading in (("todo_list", "title"), ("poll", "question")):
        listing = as_object(message.get(key))
        lines += [_spans(listing.get(heading)), *map(_spans, as_list(listing.get("answers")))]
    return "\n".join(line for line in lines if line.strip())


def link_addresses(message: JsonObject) -> list[str]:
    """Where the message's links lead. The text has only the words that were shown for them."""
    if type(message.get("text")) is str and "rich_message" not in message:  # Plain text has none.
        return []
    return list(dict.fromkeys(_addresses([message.get(key) for key in ("text", "text_entities", "rich_message")])))


def _spans(value: object) -> str:
    """A text that is a string, a formatted span, or a list of those. A span's own text may be any of them again."""
    if type(value) in (str, int):
        return str(value)
    if type(value) is dict:
        return _spans(value.get("text", value.get("source")))  # A formula has only its source.
    return "".join(map(_spans, as_list(value)))


def _rich_lines(block: object) -> Iterator[str]:
    for each in as_list(block):
        yield from _rich_lines(each)
    for key, value in as_object(block).items():
        if key in _LINE_KEYS:
            yield _spans(value)
        elif key in _BLOCK_KEYS:
            yield from _rich_lines(value)


def _addresses(value: object) -> Iterator[str]:
    if address := as_string(as_object(value).get("href")):
        yield address
    for child in as_list(value) or as_object(value).values():
        yield from _addresses(child)
