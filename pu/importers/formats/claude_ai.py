"""Claude.ai's export. It does not mark which branch of a conversation was chosen, so all of them are read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.model.vocabulary import Role

_ROLES: dict[str, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
_PLACEHOLDER = re.compile(
    r"```\s*(?:This block is not supported on your current device yet|Viewing artifacts created via [^`\n]*)\.\s*```\n?"
)


def recognises(probe: Probe) -> bool:
    return has_keys(probe.head, "chat_messages")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(source, options, _conversation)


def _conversation(conversation: JsonObject) -> Iterator[Item]:
    session = first_label(conversation.get("uuid"), conversation.get("id"))
    messages = as_list(conversation.get("chat_messages"))
    if not messages:
        yield Skipped("conversation with no messages")
    for message in map(as_object, messages):
        sender = as_string(message.get("sender") or message.get("role")).strip().lower()
        if sender not in _ROLES:
            yield assistant_json.FROM_PROGRAM if sender == "system" else MALFORMED
            continue
        ref = first_label(message.get("uuid"), message.get("id"))
        role = _ROLES[sender]
        yield assistant_json.chat_message(_text(message, role), role, ref, session, message.get("created_at"))


def _text(message: JsonObject, role: Role) -> str:
    """The words of a message: its blocks of text, or else its voice notes, or else its `text` field."""
    content, flat_text = message.get("content"), as_string(message.get("text"))
    voice_notes = [
        as_string(block.get("text")) for block in map(as_object, as_list(content)) if block.get("type") == "voice_note"
    ]
    if blocks := assistant_json.text_blocks(content) or list(filter(None, voice_notes)):
        return "\n\n".join(blocks)
    if role == "user":
        return flat_text
    # Beside blocks of other kinds, an assistant's flat text is its reasoning.
    has_other_blocks = any(as_object(block).get("type") != "text" for block in as_list(content))
    return "" if has_other_blocks else _PLACEHOLDER.sub("", flat_text)
