"""Messenger and Instagram chats: the JSON of Meta's download, and of Messenger's end-to-end encrypted storage."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from pu.importers.formats.shared.assistant_json import JsonObject, as_object, as_string, message_time
from pu.importers.formats.shared.json_files import chat_objects, has_keys
from pu.importers.formats.shared.owner import owner_names
from pu.importers.reader_types import Export, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_label, clean_message
from pu.importers.readers.source import Source
from pu.model.package_data import read_phrase_lists
from pu.model.vocabulary import Role

_SENDER = "\0"  # Takes the place of the sender's name in a text, so that one pattern serves for all senders.
_EMOJI = r"[^\w\s]{1,12}"
_LONGEST_PHRASE = 300
_NOTICE_TYPES = ("Call", "Subscribe", "Unsubscribe")
_MEDIA_KEYS = ("photos", "videos", "audio_files", "files", "gifs", "sticker", "share", "media")


def recognises(probe: Probe) -> bool:
    return (
        has_keys(probe.head, "messages", "sender_name", "timestamp_ms")
        or has_keys(probe.head, "participants", "messages", "thread_path|threadName")
        or has_keys(probe.head, "participants", "messages", "senderName", "isUnsent")
    )


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    files = {source.name: source}
    for _, items in read_export(Export(source.name, files, files), options):
        yield from items


def read_export(export: Export, options: ReadOptions) -> Iterator[tuple[str, Iterator[Item]]]:
    senders = (
        _sender(as_object(message))
        for source in export.chats.values()
        for chat in chat_objects(source, options, "Messenger or Instagram")
        for message in chat["messages"]
    )
    own_names, notices = owner_names(export.name, options, filter(None, senders))
    for path in sorted(export.chats, key=_oldest_part_first):
        yield path, chain(notices, _items(export.chats[path], options, own_names))
        notices = []


def _oldest_part_first(path: str) -> tuple[str, int]:
    """A long chat is split into numbered files, of which message_1.json is the newest."""
    part = re.fullmatch(r"message_([0-9]{1,9})\.json", posixpath.basename(path))
    return posixpath.dirname(path), -int(part[1]) if part else 0


def _items(source: Source, options: ReadOptions, own_names: set[str]) -> Iterator[Item]:
    for chat in chat_objects(source, options, "Messenger or Instagram"):
        session = f"messenger:{_thread(chat)}"
        # The download lists the newest first, and so two messages with one time must change places as well.
        messages = chat["messages"] if "threadName" in chat else reversed(chat["messages"])
        for message in sorted(messages, key=lambda message: _timestamp(as_object(message))):
            yield _item(message, session, own_names) if type(message) is dict else MALFORMED


def _thread(chat: JsonObject) -> str:
    """What names a chat in every export. Archiving or renaming it changes all of its path but the id at the end."""
    if path := as_string(chat.get("thread_path")):
        return posixpath.basename(path).rpartition("_")[2]
    # The number after an encrypted chat's name only counts the chats of one export.
    name = re.sub(r"_[0-9]+$", "", as_string(chat.get("threadName")))
    return name or _repaired(as_string(chat.get("title"))) or "chat"


def _timestamp(message: JsonObject) -> float:
    value = message.get("timestamp_ms", message.get("timestamp"))
    return value if isinstance(value, (int, float)) else 0


def _sender(message: JsonObject) -> str | None:
    return clean_label(_repaired(as_string(message.get("sender_name"))) or message.get("senderName"))


def _repaired(text: str) -> str:
    """The download escapes each byte of UTF-8 as if it were a character. Text that is not so written is left alone."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _item(message: JsonObject, session: str, own_names: set[str]) -> Item:
    if message.get("is_unsent") or message.get("isUnsent"):
        return Skipped("deleted")
    if message.get("type") in _NOTICE_TYPES or "call_duration" in message:
        return Skipped("notice")
    text = (_repaired(as_string(message.get("content"))) or as_string(message.get("text"))).strip()
    if not text:
        return Skipped("media" if any(map(message.get, _MEDIA_KEYS)) else "empty")
    sender = _sender(message)
    if reason := _reason_written_by_app(text, sender):
        return Skipped(reason)
    time = message.get("timestamp_ms", message.get("timestamp"))
    role: Role = "user" if sender in own_names else "other"
    return clean_message(text, message_time(time), ref=time, session=session, speaker=sender, role=role)


def _reason_written_by_app(text: str, sender: str | None) -> str | None:
    """Why to skip a text that the app wrote in the sender's name. Nothing but its wording sets it apart."""
    if len(text) > _LONGEST_PHRASE:
        return None
    if sender:
        for name in (sender, sender.split()[0]):
            if text.startswith(name):
                text = _SENDER + text.removeprefix(name)
                break
    return next((reason for reason, phrases in _phrases().items() if phrases.fullmatch(text)), None)


@cache
def _phrases() -> dict[str, re.Pattern[str]]:
    """The lists of messenger.txt by reason. Compiling them late spares the import of any other format."""
    return {
        reason: re.compile("|".join(phrases).replace("SENDER", _SENDER).replace("EMOJI", _EMOJI))
        for reason, phrases in read_phrase_lists(__package__, "messenger.txt").items()
    }
