"""A Claude Code transcript. Most lines in the user's role are not the person's, so only known shapes are taken."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import Fields, fields, label, listed, string
from pu.importers.message import Item, Message, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.text.client_prompts import typed_in_claude_code
from pu.text.memory_frame import without_recalled

_BOOKKEEPING = "summary|file-history-snapshot|queue-operation|last-prompt|permission-mode|custom-title|ai-title"
_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def recognises(probe: Probe) -> bool:
    head = probe.head
    if assistant_json.has_keys(head, "parentUuid|isSidechain|leafUuid") or assistant_json.has_keys(
        head, "sessionId", "uuid", "message"
    ):
        return bool(re.search(r'"type"\s*:', head))
    return assistant_json.has_keys(head, "sessionId|messageId") and bool(
        re.search(rf'"type"\s*:\s*"(?:{_BOOKKEEPING})"', head)
    )


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    session, folder = transcript_lines.session_in_name(source), None
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
            continue
        session = label(line.get("sessionId"), line.get("session_id"), session)
        folder = string(line.get("cwd")) or folder
        if line.get("type") in ("user", "assistant") or fields(line.get("attachment")).get("type") == "queued_command":
            yield _message(line, session, folder)


def _message(line: Fields, session: str | None, folder: str | None) -> Message | Skipped:
    queued = fields(line.get("attachment"))
    message = fields(line.get("message"))
    if line.get("isSidechain"):
        return Skipped("from a subagent")
    if _is_generated(line) or _is_generated(queued) or message.get("model") == "<synthetic>":
        return assistant_json.NOTICE
    content = queued.get("prompt") if queued else message.get("content", line.get("message"))
    if type(content) not in (str, list):
        return MALFORMED
    role = "assistant" if line.get("type") == "assistant" else "user"
    blocks = assistant_json.texts(content)
    if not blocks:
        pictures = all(fields(block).get("type") in ("image", "document", "text") for block in listed(content))
        return assistant_json.NO_TEXT if pictures else assistant_json.TOOL
    kept = [without_recalled(typed_in_claude_code(block) if role == "user" else block) for block in blocks]
    if not any(map(str.strip, kept)):
        return assistant_json.NOTICE
    text = "\n\n".join(filter(str.strip, kept))
    return assistant_json.said(text, role, label(line.get("uuid")), session, line.get("timestamp"), folder)


def _is_generated(part: Fields) -> bool:
    return (
        any(map(part.get, _FLAGS))
        or part.get("commandMode") not in (None, "prompt")
        or fields(part.get("origin")).get("kind") not in (None, "human", "user")
    )
