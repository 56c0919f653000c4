"""A Codex rollout. Each message is there twice: as an event, and as a response item among injected text.

Events are preferred. Only the newest layout gives messages ids, so none is used: speaker, time and occurrence
identify a message alike in every layout.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import Fields, fields, label, listed, string
from pu.importers.message import Item, Message, Probe, ReadOptions, Skipped
from pu.importers.readers.source import Source
from pu.text.client_prompts import typed_in_codex
from pu.text.memory_frame import without_recalled

_EVENT_ROLES = {"usermessage": "user", "agentmessage": "assistant"}


def recognises(probe: Probe) -> bool:
    head = probe.head
    if assistant_json.has_keys(head, "payload"):
        return bool(re.search(r'"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)"', head))
    # The first layout: a header line, then bare response items.
    return assistant_json.has_keys(head, "record_type|instructions", "timestamp") and bool(
        re.search(r'"record_type"\s*:\s*"state"|"type"\s*:\s*"input_text"', head)
    )


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    header: Fields = {}
    session, folder = transcript_lines.session_in_name(source), None
    responses: list[Item] | None = []  # Held until the file proves to have events, or to have none.
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
            continue
        kind, payload = line.get("type"), fields(line.get("payload", line))
        if kind in ("session_meta", "turn_context") or (kind is None and "id" in line):
            folder = string(payload.get("cwd")) or folder
            if not header and kind != "turn_context":  # A fork goes on to repeat its parent's header.
                header, session = payload, label(payload.get("id"), payload.get("session_id"), session)
                if "subagent" in fields(header.get("source")) or header.get("thread_source") == "subagent":
                    yield Skipped("from a subagent")
                    return
            continue
        at = line.get("timestamp", header.get("timestamp"))
        if kind == "event_msg" and (event := _event(payload)):
            if responses and event[0] == "user":
                yield from _finished_turns(responses)
            responses = None
            yield _message(*event, session, at, folder)
        elif responses is not None and kind in ("response_item", "message") and (response := _response(payload)):
            folder = folder or _folder_in(payload)
            responses.append(_message(*response, session, at, folder))
    yield from responses or ()


def _event(payload: Fields) -> tuple[str, list[str]] | None:
    item = fields(payload.get("item")) if payload.get("type") == "item_completed" else payload
    role = _EVENT_ROLES.get(string(item.get("type")).lower().replace("_", ""))
    if role is None or item.get("kind") in ("environment_context", "user_instructions"):
        return None
    return role, assistant_json.texts(item.get("content") or item.get("message") or item.get("text"))


def _response(payload: Fields) -> tuple[str, list[str]] | None:
    if payload.get("type") != "message" or payload.get("role") not in ("user", "assistant"):
        return None
    content = payload.get("content")
    kinds = listed(fields(payload.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds"))
    if payload["role"] == "user" and kinds and len(kinds) == len(listed(content)):
        content = [block for block, kind in zip(listed(content), kinds, strict=True) if string(kind)[:5] == "user."]
    return payload["role"], assistant_json.texts(content)


def _folder_in(payload: Fields) -> str | None:
    """The first layout names the working directory only in the context that it gives the model."""
    for block in assistant_json.texts(payload.get("content")):
        named = re.search(r"(?:<cwd>|Current working directory: )([^<\n]+)", block)
        if named and block.startswith("<environment_context>"):
            return named[1]
    return None


def _finished_turns(responses: list[Item]) -> list[Item]:
    """Of a session begun without events and resumed with them, the part that no event repeats."""
    answers = [n for n, item in enumerate(responses, 1) if isinstance(item, Message) and item.role == "assistant"]
    return responses[: max(answers, default=0)]


def _message(role: str, blocks: list[str], session: str | None, at: object, folder: str | None) -> Message | Skipped:
    kept = [without_recalled(typed_in_codex(block) if role == "user" else block) for block in blocks]
    if blocks and not any(map(str.strip, kept)):
        return assistant_json.NOTICE
    return assistant_json.said("\n\n".join(filter(str.strip, kept)), role, None, session, at, folder)
