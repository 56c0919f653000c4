"""One session as `opencode export` prints it.

A fork gives new ids to the messages that it copies, so none is used: time and occurrence identify a message.
"""

from __future__ import annotations

from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.text.memory_frame import without_recalled


def recognises(probe: Probe) -> bool:
    return has_keys(probe.head, "info", "projectID|sessionID", "directory|parts")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(source, options, _session)


def _session(export: JsonObject) -> Iterator[Item]:
    info = as_object(export.get("info"))
    if info.get("parentID"):
        yield Skipped("from a subagent")
        return
    for message in as_list(export.get("messages")):
        yield _message(as_object(message), first_label(info.get("id")), as_string(info.get("directory")))


def _message(message: JsonObject, session: str | None, folder: str) -> ImportedMessage | Skipped:
    info, parts = as_object(message.get("info")), as_list(message.get("parts"))
    role = assistant_json.chat_role(info.get("role"))
    if role is None:
        return MALFORMED
    if not assistant_json.text_blocks(parts):
        return assistant_json.TOOL_TRAFFIC if role == "assistant" else assistant_json.NO_TEXT
    said = [part for part in map(as_object, parts) if not part.get("synthetic") and not part.get("ignored")]
    # On a slash command's template, pu's plugin notes what was typed.
    notes = [note for part in said if (note := as_object(as_object(part.get("metadata")).get("pu")))]
    blocks = assistant_json.text_blocks(notes[0].get("typed") if notes else said)
    text = "\n\n".join(filter(str.strip, map(without_recalled, blocks)))
    is_compaction_summary = info.get("summary") is True  # A prompt has an object under this key.
    if not text or is_compaction_summary:
        return assistant_json.FROM_PROGRAM
    return assistant_json.chat_message(text, role, None, session, as_object(info.get("time")).get("created"), folder)
