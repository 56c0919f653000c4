"""Claude.ai's export. It does not mark which branch of a conversation was chosen, so all of them are read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import Fields, fields, label, listed, string
from pu.importers.message import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source

_ROLES = {"human": "user", "user": "user", "assistant": "assistant"}
_PLACEHOLDER = re.compile(
    r"```\s*(?:This block is not supported on your current device yet|Viewing artifacts created via [^`\n]*)\.\s*```\n?"
)


def recognises(probe: Probe) -> bool:
    return assistant_json.has_keys(probe.head, "chat_messages")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(source, options, _conversation)


def _conversation(conversation: Fields) -> Iterator[Item]:
    session = label(conversation.get("uuid"), conversation.get("id"))
    messages = listed(conversation.get("chat_messages"))
    if not messages:
        yield Skipped("conversation with no messages")
    for message in map(fields, messages):
        sender = string(message.get("sender") or message.get("role")).strip().lower()
        if sender not in _ROLES:
            yield assistant_json.NOTICE if sender == "system" else MALFORMED
            continue
        ref = label(message.get("uuid"), message.get("id"))
        yield assistant_json.said(
            _text(message, _ROLES[sender]), _ROLES[sender], ref, session, message.get("created_at")
        )


def _text(message: Fields, role: str) -> str:
    content, flat = message.get("content"), string(message.get("text"))
    spoken = [string(block.get("text")) for block in map(fields, listed(content)) if block.get("type") == "voice_note"]
    if blocks := assistant_json.texts(content) or list(filter(None, spoken)):
        return "\n\n".join(blocks)
    if role == "user":
        return flat
    # Beside blocks of other kinds, an assistant's flat text is its reasoning.
    others = any(fields(block).get("type") != "text" for block in listed(content))
    return "" if others else _PLACEHOLDER.sub("", flat)
