"""The knowledge graph of the reference MCP memory server. Nothing in it is anyone's own words."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from pu.importers.message import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, entry, json_keys, label
from pu.importers.readers.source import Source
from pu.text.encoding import whole_text

_OBJECT = re.compile(r'\{\s*"')
_MOST_ATTEMPTS = 100  # To find a whole object within one damaged line.


def recognises(probe: Probe) -> bool:
    # The first line of a damaged file can be a fragment.
    keys = json_keys(probe) or (json_keys(probe._replace(head=probe.head.partition("\n")[2])))
    if probe.name.endswith((".md", ".markdown")) or keys & {"text", "content", "message"}:
        return False
    return {"name", "entityType", "observations"} <= keys or {"from", "to", "relationType"} <= keys


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Every observation and relation that can be recovered, with a notice of the lines that are damaged."""
    text = whole_text(source, options.encoding)
    indented = re.match(r"\s*[\[{][ \t]*\n", text)
    damaged = []
    for number, line in enumerate([text] if indented else text.split("\n"), 1):
        values, whole = _objects(line)
        for value in values:
            parts = [value[key] for key in ("entities", "relations") if type(value.get(key)) is list]
            for record in [record for part in parts for record in part] if parts else [value]:
                yield from _items(record)
        if not whole:
            damaged.append(number)
            yield Skipped("damaged")
    if damaged:
        where = "" if indented else f" on {len(damaged):,} of its lines, first on line {damaged[0]}"
        yield Notice(f"{source.name} is damaged{where}. Every record that is whole was read.")


def _objects(line: str) -> tuple[list[dict[str, Any]], bool]:
    """The objects in `line`, and whether they are all of it."""
    decoder = json.JSONDecoder(strict=False)
    values, rest = [], []
    position = done = failures = 0
    while failures < _MOST_ATTEMPTS and (start := _OBJECT.search(line, position)):
        try:
            value, position = decoder.raw_decode(line, start.start())
        except (ValueError, RecursionError):
            position, failures = start.end(), failures + 1
        else:
            values.append(value)
            rest.append(line[done : start.start()])
            done = position
    return values, not ("".join(rest) + line[done:]).strip("[], \t\r\n\ufeff")


def _items(record: Any) -> Iterator[Item]:
    if type(record) is not dict:
        yield MALFORMED
    elif all(relation := [label(record.get(key)) for key in ("from", "relationType", "to")]):
        yield entry(" ".join(map(str, relation)), role="derived")
    elif (name := label(record.get("name"))) and type(observations := record.get("observations") or []) is list:
        if not observations:
            yield Skipped("entity with no observations")
        for observation in observations:
            if type(observation) is str:
                yield entry(observation.strip() and f"{name}: {observation.strip()}", role="derived")
            else:
                yield MALFORMED
    else:
        yield MALFORMED
