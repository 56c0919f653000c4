"""Recognising an export in JSON by its keys, and loading one whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pu.importers.reader_types import ReadOptions
from pu.importers.readers.json_stream import json_records, json_values
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import open_text
from pu.model.errors import PuError


def documents(source: Source, options: ReadOptions) -> list[Any]:
    """The JSON values of a file: one, or several where exports were joined."""
    with open_text(source, options.encoding) as text:
        return [value for _, value in json_values(text, source.name)]


def records(source: Source, options: ReadOptions) -> Iterator[Any]:
    """The elements of a file's array, or the values that follow one another in it, one in memory at a time."""
    with open_text(source, options.encoding) as text:
        yield from json_records(text, source.name)


def chat_objects(source: Source, options: ReadOptions, exporter: str) -> Iterator[dict[str, Any]]:
    """The `records` of a file, each of which must be an object with a list of messages."""
    for record in records(source, options):
        if type(record) is not dict or type(record.get("messages")) is not list:
            hint = f"Export the chat again from {exporter}, as JSON."
            raise PuError("bad-format", f"{source.name} has no list of messages.", hint, path=source.name)
        yield record


def json_keys(head: str) -> set[str]:
    """The keys, at any depth, in the start of a JSON file. Empty for any other file."""
    return set(re.findall(r'"(\w{1,40})"\s*:', head)) if _opens_object(head) else set()


def has_keys(head: str, *patterns: str) -> bool:
    """Whether `head` opens a JSON object, or an array of them, and has a key that matches each pattern."""
    return _opens_object(head) and all(re.search(rf'"(?:{pattern})"\s*:', head) for pattern in patterns)


def _opens_object(head: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', head))
