"""mem0's memories: from get_all(), the hosted API, OpenMemory or the coding-agent plugin. They are paraphrases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pu.importers.formats.shared.json_files import documents, json_keys
from pu.importers.reader_types import ImportedMessage, Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, clean_message
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import unix_lines, whole_text
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError

# The front matter before each memory in the plugin's Markdown export.
_BLOCK = re.compile(r"^---[ \t]*\n(id:.*\n(?:\w+:.*\n|[ \t]+\S.*\n){1,40})---[ \t]*$", re.MULTILINE)
_DEFAULT_PAGE_SIZES = (20, 100)  # What get_all() returns unless it is asked for more; 100 in earlier versions.


def recognises(probe: Probe) -> bool:
    if block := _BLOCK.match(unix_lines(probe.head).lstrip()):
        return {"created_at", "confidence", "categories"} <= _front_matter(block[1]).keys()
    keys = json_keys(probe.head)
    has_mem0_keys = keys & {"hash", "user_id", "results"} or ("text" not in keys and keys & {"id", "created_at"})
    if has_mem0_keys and re.search(r'"memory"\s*:\s*"', probe.head):
        return True
    if "memories" in keys and "content" in keys and keys & {"state", "app_id"}:
        return True
    # OpenMemory lists its apps and categories before its memories.
    return {"user", "apps", "owner_id"} <= keys or keys == {"results"}


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    text = whole_text(source, options.encoding)
    if text.lstrip().startswith("---"):
        before, *parts = _BLOCK.split(text)
        if before.strip():
            yield MALFORMED
        for values, body in zip(parts[::2], parts[1::2], strict=True):
            yield _item(_front_matter(values) | {"memory": body})
        return
    pages = documents(source, options)
    for page in pages:
        yield from _page(source.name, page, page is pages[-1])


def _page(name: str, page: Any, last: bool) -> Iterator[Item]:
    """The memories in one reply of the API: a list of them, an object around such a list, or a single one."""
    envelope = page if type(page) is dict else {}
    records = next((envelope[key] for key in ("results", "memories", "items") if key in envelope), page)
    if type(records) is dict and records is not page:
        yield from _page(name, records, last)
        return
    yield from map(_item, records if type(records) is list else [records])
    if type(envelope.get("relations")) is list:
        yield from map(_relation, envelope["relations"])
    is_unpaged_result = "results" in envelope and "next" not in envelope
    if last and envelope.get("next"):
        yield Notice(f"{name} is one page of several. Fetch the pages after it, and import those too.")
    elif is_unpaged_result and type(records) is list and len(records) in _DEFAULT_PAGE_SIZES:
        yield Notice(f"{name} has {len(records)} memories, which is where get_all() stops unless top_k is raised.")


def _front_matter(lines: str) -> dict[str, str]:
    return {key: value.strip().strip("\"'") for key, value in re.findall(r"(?m)^(\w+):(.*)", lines)}


def _item(record: Any) -> ImportedMessage | Skipped:
    if type(record) is not dict:
        return clean_message(record, role="derived") if type(record) is str else MALFORMED
    if record.get("state") == "deleted" or record.get("deleted_at") or record.get("event") == "DELETE":
        return Skipped("deleted")
    text = next((record[key] for key in ("memory", "content", "text", "data") if type(record.get(key)) is str), None)
    if text is None:
        return MALFORMED
    try:
        at = machine_time(record.get("created_at") or record.get("createdAt"))
    except PuError:
        return UNDATABLE
    return clean_message(text, at, ref=record.get("id"), role="derived")


def _relation(record: Any) -> ImportedMessage | Skipped:
    """An edge of mem0's graph memory."""
    edge = record if type(record) is dict else {}
    words = [edge.get("source"), edge.get("relationship"), edge.get("target") or edge.get("destination")]
    if any(type(word) is not str for word in words):
        return MALFORMED
    return clean_message(" ".join(map(str, words)), role="derived")
