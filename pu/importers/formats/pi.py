"""A Pi session: a header line, then entries that form a tree. Every branch is read, since all of them were said."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.text.client_prompts import typed_in_pi
from pu.text.memory_frame import without_recalled


def recognises(probe: Probe) -> bool:
    # Other programs' logs have entries of the type "message" too, so the header is required.
    return has_keys(probe.head, "id", "cwd") and bool(re.search(r'"type"\s*:\s*"session"', probe.head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    session, folder = transcript_lines.session_in_name(source), None
    typed_for: dict[str, str] = {}  # By the text of an expanded template, as pu's extension notes it.
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
        elif line.get("type") == "session":
            session, folder = first_label(line.get("id"), session), as_string(line.get("cwd")) or None
        elif line.get("customType") == "pu-typed":
            note = as_object(line.get("data"))
            typed_for[as_string(note.get("sent"))] = as_string(note.get("typed"))
        elif line.get("type") == "message":
            yield _message(line, session, folder, typed_for)


def _message(
    line: JsonObject, session: str | None, folder: str | None, typed_for: dict[str, str]
) -> ImportedMessage | Skipped:
    message = as_object(line.get("message"))
    role, content = assistant_json.chat_role(message.get("role")), message.get("content")
    if role is None:
        return assistant_json.TOOL_TRAFFIC if message.get("role") == "toolResult" else assistant_json.FROM_PROGRAM
    if type(content) not in (str, list):
        return MALFORMED
    blocks = assistant_json.text_blocks(content)
    if not blocks:
        return assistant_json.TOOL_TRAFFIC if role == "assistant" and as_list(content) else assistant_json.NO_TEXT
    kept = [without_recalled(typed_in_pi(typed_for.get(block, block)) if role == "user" else block) for block in blocks]
    if not any(map(str.strip, kept)):
        return assistant_json.FROM_PROGRAM
    text = "\n\n".join(filter(str.strip, kept))
    return assistant_json.chat_message(text, role, first_label(line.get("id")), session, line.get("timestamp"), folder)
