"""WeChat chats in WeFlow's JSON, in its detailed layout or its compact one, which lists the senders apart."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, message_time
from pu.importers.formats.shared.json_files import chat_objects, has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_label, clean_message
from pu.importers.readers.source import Source
from pu.model.package_data import read_word_lists

_WORDS = read_word_lists(__package__, "wechat.txt")
_NOTICE_KINDS = re.compile("|".join(_WORDS["notice kinds"]))
_QUOTING_KIND = "引用消息"
_QUOTATION_START = "[引用 "  # A reply is written as: its own words[引用 name：the words that it quotes]
_TRANSCRIPTION_START = "[语音转文字]"


def recognises(probe: Probe) -> bool:
    """A picture of the chat may fill the start of the file, so that no message is seen."""
    return has_keys(probe.head, "session", "wxid", "weflow|senderUsername")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for chat in chat_objects(source, options, "WeFlow"):
        session = f"wechat:{clean_label(as_object(chat.get('session')).get('wxid')) or 'chat'}"
        senders = {
            clean_label(sender.get("senderID")): sender for sender in map(as_object, as_list(chat.get("senders")))
        }
        for message in chat["messages"]:
            yield _item(message, session, senders) if type(message) is dict else MALFORMED


def _item(message: JsonObject, session: str, senders: dict[str | None, JsonObject]) -> Item:
    text = _words(message)
    if isinstance(text, Skipped):
        return text
    sender = senders.get(clean_label(message.get("senderID")), {})
    account = clean_label(message.get("senderUsername") or sender.get("wxid"))
    name = clean_label(message.get("senderDisplayName") or sender.get("displayName"))
    at = message_time(message.get("createTime")) or message_time(message.get("formattedTime"))
    was_sent = message.get("isSend") in (1, "1")
    item = clean_message(text, at, session=session, speaker=name or account, role="user" if was_sent else "other")
    if not isinstance(item, ImportedMessage):
        return item
    # localId only counts the messages of one export, and a name changes whenever the contact is renamed.
    return item._replace(identity_text=f"{item.session} {account} {at and at.iso()} {item.text}")


def _words(message: JsonObject) -> str | Skipped:
    """What the sender typed or said, or why the message has no such words."""
    kind, text = (clean_label(message.get("type")) or "").lower(), as_string(message.get("content"))
    if kind == _QUOTING_KIND or message.get("quotedContent"):
        own_words = text.partition(_QUOTATION_START)[0].strip()
        return Skipped("quoted reply without its text") if own_words in ("", f"[{_QUOTING_KIND}]") else own_words
    if kind in _WORDS["text kinds"]:
        return text
    if text.startswith(_TRANSCRIPTION_START):
        return text.removeprefix(_TRANSCRIPTION_START)
    return Skipped("notice" if _NOTICE_KINDS.search(kind) else "media")
