"""Runs one reader on a text, for the tests of the chat, journal, memory and contact formats."""

import json
from pathlib import Path

from pu.importers.reader_types import ImportedMessage, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.source import bytes_source

SAMPLES = Path(__file__).parent / "fixtures" / "formats"


def items(reader, content, name="file", **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    data = content.encode() if isinstance(content, str) else content
    return list(reader.read(bytes_source(name, data), ReadOptions(**options)))


def messages(found):
    return [item for item in found if isinstance(item, ImportedMessage)]


def skipped(found):
    return [item.reason for item in found if isinstance(item, Skipped)]


def notices(found):
    return [item.text for item in found if isinstance(item, Notice)]


def shown(at):
    if at is None or at.zoned or at.unit != "instant":
        return at and at.iso()
    return at.start.replace(tzinfo=None).isoformat()


def rows(found, *fields):
    return [tuple(shown(m.at) if field == "at" else getattr(m, field) for field in fields) for m in messages(found)]


def recognised(reader, content, name="file.txt"):
    return reader.recognises(Probe(name, content if isinstance(content, str) else json.dumps(content)))
