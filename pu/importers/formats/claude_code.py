"""A Claude Code transcript. Most lines in the user's role are not the person's, so only known shapes are taken."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.model.vocabulary import Role
from pu.text.client_prompts import typed_in_claude_code
from pu.text.memory_frame import without_recalled

_BOOKKEEPING_TYPES = "summary|file-history-snapshot|queue-operation|last-prompt|permission-mode|custom-title|ai-title"
_GENERATED_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def recognises(probe: Probe) -> bool:
    head = probe.head
    has_messages = has_keys(head, "parentUuid|isSidechain|leafUuid") or has_keys(head, "sessionId", "uuid", "message")
    if has_messages:
        return bool(re.search(r'"type"\s*:', head))
    # A transcript may start with a long run of lines that are not messages.
    return has_keys(head, "sessionId|messageId") and bool(re.search(rf'"type"\s*:\s*"(?:{_BOOKKEEPING_TYPES})"', head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    session, folder = transcript_lines.session_in_name(source), None
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
            continue
        session = first_label(line.get("sessionId"), line.get("session_id"), session)
        folder = as_string(line.get("cwd")) or folder
        if (
            line.get("type") in ("user", "assistant")
            or as_object(line.get("attachment")).get("type") == "queued_command"
        ):
            yield _message(line, session, folder)


def _message(line: JsonObject, session: str | None, folder: str | None) -> ImportedMessage | Skipped:
    queued = as_object(line.get("attachment"))  # A prompt that was typed while the agent was busy.
    message = as_object(line.get("message"))
    if line.get("isSidechain"):
        return Skipped("from a subagent")
    if _is_generated(line) or _is_generated(queued) or message.get("model") == "<synthetic>":
        return assistant_json.FROM_PROGRAM
    content = queued.get("prompt") if queued else message.get("content", line.get("message"))
    if type(content) not in (str, list):
        return MALFORMED
    role: Role = "assistant" if line.get("type") == "assistant" else "user"
    blocks = assistant_json.text_blocks(content)
    if not blocks:
        only_media = all(as_object(block).get("type") in ("image", "document", "text") for block in as_list(content))
        return assistant_json.NO_TEXT if only_media else assistant_json.TOOL_TRAFFIC
    kept = [without_recalled(typed_in_claude_code(block) if role == "user" else block) for block in blocks]
    if not any(map(str.strip, kept)):
        return assistant_json.FROM_PROGRAM
    text = "\n\n".join(filter(str.strip, kept))
    return assistant_json.chat_message(
        text, role, first_label(line.get("uuid")), session, line.get("timestamp"), folder
    )


def _is_generated(part: JsonObject) -> bool:
    """Whether a line, or its attachment, is marked as written by the program and not by the person or the model."""
    return (
        any(map(part.get, _GENERATED_FLAGS))
        or part.get("commandMode") not in (None, "prompt")
        or as_object(part.get("origin")).get("kind") not in (None, "human", "user")
    )
