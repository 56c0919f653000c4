"""Telegram Desktop's result.json, of one chat or of a whole account."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from typing import Any

from pu.importers.formats.shared.owner import owner_names
from pu.importers.message import Item, Message, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, UNDATABLE, documents, entry, json_keys, label
from pu.importers.readers.source import Source
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError
from pu.model.time import When

_CHAT_TYPE = r'"type"\s*:\s*"(?:(?:personal|bot)_chat|saved_messages|(?:private|public)_(?:group|supergroup|channel))"'
_MEDIA_KEYS = frozenset(("photo", "file", "media_type", "location_information", "contact_information", "poll"))

_Object = dict[str, Any]


def recognises(probe: Probe) -> bool:
    keys = json_keys(probe)
    if "messages" in keys and (keys & {"date_unixtime", "text_entities"} or {"from_id", "date", "type"} <= keys):
        return True
    if "messages" in keys and re.search(_CHAT_TYPE, probe.head):
        return True
    # In a whole account, the contacts can fill the start of the file.
    return {"personal_information", "user_id"} <= keys or ({"about", "list"} <= keys and "Telegram" in probe.head[:999])


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for document in documents(source, options):
        chats = _chats(document)
        if not chats:
            hint = "In Telegram Desktop, export again as machine-readable JSON, with some chats ticked."
            raise PuError("bad-format", f"{source.name} holds no Telegram chat.", hint)
        messages = [message for chat in chats for message in chat["messages"] if type(message) is dict]
        owner = _account(document)
        if owner is None and not options.me:
            owner = _implied_owner(chats)
        if owner is None:
            names, notices = owner_names(source.name, options, filter(None, map(_sender, messages)))
            yield from notices
            ids = {_user(message.get("from_id")) for message in messages if _sender(message) in names} - {None}
        else:
            ids = {owner}
            names = {name for each in messages if _user(each.get("from_id")) == owner and (name := _sender(each))}
        for chat in chats:
            session = f"telegram:{label(chat.get('id')) or label(chat.get('name')) or 'chat'}"
            for message in chat["messages"]:
                yield _item(message, session, names, ids) if type(message) is dict else MALFORMED


def _chats(document: Any) -> list[_Object]:
    found = document if type(document) is list else [document]
    for key in ("chats", "left_chats") if type(document) is dict else ():
        part = document.get(key)
        listed = part.get("list") if type(part) is dict else part
        found += listed if type(listed) is list else []
    return [chat for chat in found if type(chat) is dict and type(chat.get("messages")) is list]


def _account(document: Any) -> str | None:
    about = document.get("personal_information") if type(document) is dict else None
    return _user(about.get("user_id")) if type(about) is dict else None


def _implied_owner(chats: list[_Object]) -> str | None:
    """Saved Messages has the owner's id, and a chat of two has the id of the other person."""
    for chat in chats:
        chat_id = _user(chat.get("id"))
        senders = {_user(message.get("from_id")) for message in chat["messages"] if type(message) is dict} - {None}
        if chat.get("type") == "saved_messages" and chat_id in senders:
            return chat_id
        if chat.get("type") in ("personal_chat", "bot_chat") and chat_id in senders and len(senders) == 2:
            return (senders - {chat_id}).pop()
    return None


def _user(value: object) -> str | None:
    """A user's id, in which 1 and user1 are the same."""
    return (label(value) or "").removeprefix("user") or None


def _sender(message: _Object) -> str | None:
    return label(message.get("from")) or label(message.get("from_id"))


def _item(message: _Object, session: str, names: set[str], ids: set[str | None]) -> Message | Skipped:
    if message.get("type") == "service":
        return Skipped("notice")
    text = _text(message.get("text")) or _text(message.get("text_entities"))
    if not text.strip():
        return Skipped("media" if _MEDIA_KEYS.intersection(message) else "empty")
    try:
        at = _time(message)
    except PuError:
        return UNDATABLE
    speaker, user = _sender(message), _user(message.get("from_id"))
    if "forwarded_from" in message:
        speaker, user = label(message["forwarded_from"]) or "unknown", _user(message.get("forwarded_from_id"))
    role = "user" if (user in ids if user else speaker in names) else "other"
    return entry(text, at, ref=message.get("id"), session=session, speaker=speaker, role=role)


def _text(value: object) -> str:
    parts = [part.get("text") if type(part) is dict else part for part in (value if type(value) is list else [value])]
    return "".join(str(part) for part in parts if type(part) in (str, int))


def _time(message: _Object) -> When | None:
    """The instant if there is one, in the offset of the computer that made the export."""
    instant = machine_time(message.get("date_unixtime"))
    if instant is None:
        return machine_time(message.get("date"))
    with suppress(PuError, ValueError):
        if (clock := machine_time(message.get("date"))) and not clock.zoned:
            offset = clock.start.replace(tzinfo=timezone.utc) - instant.start
            if offset.total_seconds() % 900 == 0:
                return When(instant.start.astimezone(timezone(offset)))
    return instant
