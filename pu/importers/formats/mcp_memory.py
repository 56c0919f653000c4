"""The knowledge graph of the reference MCP memory server. Nothing in it is anyone's own words."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from pu.importers.formats.shared.json_files import json_keys
from pu.importers.reader_types import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_label, clean_message
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import whole_text

_OBJECT = re.compile(r'\{\s*"')
_MOST_ATTEMPTS = 100  # To find a whole object within one damaged line.


def recognises(probe: Probe) -> bool:
    # The first line of a damaged file can be a fragment.
    keys = json_keys(probe.head) or json_keys(probe.head.partition("\n")[2])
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
            for record in _records(value):
                yield from _items(record)
        if not whole:
            damaged.append(number)
            yield Skipped("damaged")
    if damaged:
        where = "" if indented else f" on {len(damaged):,} of its lines, first on line {damaged[0]}"
        yield Notice(f"{source.name} is damaged{where}. Every record that is whole was read.")


def _records(value: dict[str, Any]) -> list[Any]:
    """The entities and relations of a whole graph; or else `value`, which is one of them."""
    lists = [value[key] for key in ("entities", "relations") if type(value.get(key)) is list]
    return [record for records in lists for record in records] if lists else [value]


def _objects(line: str) -> tuple[list[dict[str, Any]], bool]:
    """The whole JSON objects in `line`, and whether it holds nothing else."""
    decoder = json.JSONDecoder(strict=False)
    values = []
    gaps = []  # The text around the objects.
    position = last_end = failures = 0
    while failures < _MOST_ATTEMPTS and (opening := _OBJECT.search(line, position)):
        try:
            value, position = decoder.raw_decode(line, opening.start())
        except (ValueError, RecursionError):
            position = opening.end()
            failures += 1
        else:
            values.append(value)
            gaps.append(line[last_end : opening.start()])
            last_end = position
    gaps.append(line[last_end:])
    return values, not "".join(gaps).strip("[], \t\r\n\ufeff")


def _items(record: Any) -> Iterator[Item]:
    """A message for a relation, or one for each observation about an entity."""
    if type(record) is not dict:
        yield MALFORMED
        return
    relation = [clean_label(record.get(key)) for key in ("from", "relationType", "to")]
    if all(relation):
        yield clean_message(" ".join(map(str, relation)), role="derived")
        return
    name = clean_label(record.get("name"))
    observations = record.get("observations") or []
    if not name or type(observations) is not list:
        yield MALFORMED
        return
    if not observations:
        yield Skipped("entity with no observations")
    for observation in observations:
        if type(observation) is not str:
            yield MALFORMED
        elif observation.strip():
            yield clean_message(f"{name}: {observation.strip()}", role="derived")
        else:
            yield Skipped("empty")
