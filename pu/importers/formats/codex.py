"""A Codex rollout. Each message is there twice: as an event, and as a response item among injected text.

Events are preferred. Only the newest layout gives messages ids, so none is used: speaker, time and occurrence
identify a message alike in every layout.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.source import Source
from pu.model.vocabulary import Role
from pu.text.client_prompts import typed_in_codex
from pu.text.memory_frame import without_recalled

_EVENT_ROLES: dict[str, Role] = {"usermessage": "user", "agentmessage": "assistant"}


class _Utterance(NamedTuple):
    role: Role
    blocks: list[str]


def recognises(probe: Probe) -> bool:
    head = probe.head
    if has_keys(head, "payload"):
        return bool(re.search(r'"type"\s*:\s*"(?:session_meta|response_item|event_msg|turn_context)"', head))
    # The first layout: a header line, then bare response items.
    return has_keys(head, "record_type|instructions", "timestamp") and bool(
        re.search(r'"record_type"\s*:\s*"state"|"type"\s*:\s*"input_text"', head)
    )


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    header: JsonObject = {}
    session, folder = transcript_lines.session_in_name(source), None
    # Response items are used only if the file has no events, so they are held back. None after the first event.
    responses: list[Item] | None = []
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
            continue
        kind, payload = line.get("type"), as_object(line.get("payload", line))
        is_first_layout_header = kind is None and "id" in line
        if kind in ("session_meta", "turn_context") or is_first_layout_header:
            folder = as_string(payload.get("cwd")) or folder
            if not header and kind != "turn_context":  # A fork goes on to repeat its parent's header.
                header = payload
                session = first_label(payload.get("id"), payload.get("session_id"), session)
                if "subagent" in as_object(header.get("source")) or header.get("thread_source") == "subagent":
                    yield Skipped("from a subagent")
                    return
            continue
        at = line.get("timestamp", header.get("timestamp"))
        if kind == "event_msg" and (event := _event(payload)):
            if responses and event.role == "user":
                yield from _finished_turns(responses)
            responses = None
            yield _message(event, session, at, folder)
        elif responses is not None and kind in ("response_item", "message") and (response := _response(payload)):
            folder = folder or _folder_in(payload)
            responses.append(_message(response, session, at, folder))
    yield from responses or ()


def _event(payload: JsonObject) -> _Utterance | None:
    item = as_object(payload.get("item")) if payload.get("type") == "item_completed" else payload
    role = _EVENT_ROLES.get(as_string(item.get("type")).lower().replace("_", ""))
    if role is None or item.get("kind") in ("environment_context", "user_instructions"):
        return None
    return _Utterance(role, assistant_json.text_blocks(item.get("content") or item.get("message") or item.get("text")))


def _response(payload: JsonObject) -> _Utterance | None:
    role = assistant_json.chat_role(payload.get("role"))
    if payload.get("type") != "message" or role is None:
        return None
    content = payload.get("content")
    # Where Codex says what kind each block of a prompt is, only the kinds "user.*" are the person's words.
    kinds = as_list(as_object(payload.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds"))
    if role == "user" and kinds and len(kinds) == len(as_list(content)):
        blocks_with_kinds = zip(as_list(content), kinds, strict=True)
        content = [block for block, kind in blocks_with_kinds if as_string(kind).startswith("user.")]
    return _Utterance(role, assistant_json.text_blocks(content))


def _folder_in(payload: JsonObject) -> str | None:
    """The first layout names the working directory only in the context that it gives the model."""
    for block in assistant_json.text_blocks(payload.get("content")):
        named = re.search(r"(?:<cwd>|Current working directory: )([^<\n]+)", block)
        if named and block.startswith("<environment_context>"):
            return named[1]
    return None


def _finished_turns(responses: list[Item]) -> list[Item]:
    """The responses up to the assistant's last answer.

    In a session that began without events and was resumed with them, the events repeat only what comes after that.
    """
    end = 0
    for count, item in enumerate(responses, 1):
        if isinstance(item, ImportedMessage) and item.role == "assistant":
            end = count
    return responses[:end]


def _message(utterance: _Utterance, session: str | None, at: object, folder: str | None) -> ImportedMessage | Skipped:
    role, blocks = utterance
    kept = [without_recalled(typed_in_codex(block) if role == "user" else block) for block in blocks]
    if blocks and not any(map(str.strip, kept)):
        return assistant_json.FROM_PROGRAM
    return assistant_json.chat_message("\n\n".join(filter(str.strip, kept)), role, None, session, at, folder)
