"""Claude.ai's export. It does not mark which branch of a conversation was chosen, so all of them are read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import EarlierReading, ImportedMessage, Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_message, without_surrogates
from pu.importers.readers.source import Source
from pu.model.messages import Message
from pu.model.vocabulary import Role

_ROLES: dict[str, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
_PASTE_NAME = re.compile(r"(?:paste(?:-[0-9]+)?\.txt)?")  # A long paste is an attachment with this name, or none.
_PLACEHOLDER = re.compile(
    r"```\s*(?:This block is not supported on your current device yet|Viewing artifacts created via [^`\n]*)\.\s*```\n?"
)


def recognises(probe: Probe) -> bool:
    if has_keys(probe.head, "chat_messages"):
        return True
    return has_keys(probe.head, "messages", "uuid") and bool(re.search(r'(?i)"sender"\s*:\s*"\s*human\s*"', probe.head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(source, options, partial(_conversation, with_pastes=options.everything))


def _conversation(conversation: JsonObject, with_pastes: bool) -> Iterator[Item]:
    session = first_label(conversation.get("uuid"), conversation.get("id"))
    messages = as_list(conversation.get("chat_messages", conversation.get("messages")))
    if not messages:
        yield Skipped("conversation with no messages")
    for message in map(as_object, messages):
        sender = as_string(message.get("sender") or message.get("role")).strip().lower()
        if sender not in _ROLES:
            yield assistant_json.FROM_PROGRAM if sender == "system" else MALFORMED
            continue
        ref = first_label(message.get("uuid"), message.get("id"))
        role = _ROLES[sender]
        item = assistant_json.chat_message(_text(message, role), role, ref, session, message.get("created_at"))
        if "chat_messages" not in conversation and isinstance(item, ImportedMessage):
            item = item._replace(earlier=(_as_plain(item, message),))
        yield item
        for number, text in enumerate(_pastes(message), 1):
            if with_pastes:
                at = assistant_json.message_time(message.get("created_at"))
                paste_ref = ref and f"{ref}/paste-{number}"
                yield clean_message(text, at, ref=paste_ref, session=session, speaker="pasted text", role="other")
            else:
                yield Skipped("pasted text")
                yield Notice(Message("importers.pasted-text-left-out"))


def _as_plain(item: ImportedMessage, message: JsonObject) -> EarlierReading:
    """Earlier releases took an export with the key "messages" for the plain form, and kept its flat text untrimmed."""
    return EarlierReading("plain", item._replace(text=without_surrogates(as_string(message.get("text"))) or item.text))


def _pastes(message: JsonObject) -> list[str]:
    attachments = map(as_object, as_list(message.get("attachments")))
    pastes = (each for each in attachments if _PASTE_NAME.fullmatch(as_string(each.get("file_name"))))
    return [text for paste in pastes if (text := as_string(paste.get("extracted_content")))]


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
