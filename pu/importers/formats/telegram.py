"""Telegram Desktop's result.json, of one chat or of a whole account."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timezone
from typing import Any, NamedTuple

from pu.importers.formats.shared.json_files import documents, json_keys
from pu.importers.formats.shared.owner import owner_names
from pu.importers.formats.telegram_text import link_addresses, message_text
from pu.importers.reader_types import ImportedMessage, Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.json_stream import json_values
from pu.importers.readers.sanitize import LABEL_CHARACTERS, MALFORMED, UNDATABLE, clean_label, clean_message
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import whole_text
from pu.importers.readers.timestamps import machine_time
from pu.model.errors import PuError
from pu.model.time import When
from pu.model.vocabulary import Role

_CHAT_TYPE = r'"type"\s*:\s*"(?:(?:personal|bot)_chat|saved_messages|(?:private|public)_(?:group|supergroup|channel))"'
_MEDIA_KEYS = frozenset(("photo", "file", "media_type", "location_information", "contact_information", "rich_message"))
_ESCAPE = r"\\(?:x(?P<hex>[01][0-9A-Fa-f])|.)"

_TITLE_CHARACTERS = 999  # The export of a whole account names Telegram within so many characters of its start.
_ADDRESS_CHARACTERS = LABEL_CHARACTERS - len("links to ") - len(" (9999 not kept)")
_ZONE_STEP_SECONDS = 15 * 60  # Every time zone's offset is a multiple of this.

_Object = dict[str, Any]


class _Owner(NamedTuple):
    """How the owner appears as a sender. A name is used only for a message that has no id."""

    names: set[str]
    ids: set[str]


def recognises(probe: Probe) -> bool:
    keys = json_keys(probe.head)
    if "messages" in keys and (keys & {"date_unixtime", "text_entities"} or {"from_id", "date", "type"} <= keys):
        return True
    if "messages" in keys and re.search(_CHAT_TYPE, probe.head):
        return True
    # In a whole account, the contacts can fill the start of the file.
    if {"personal_information", "user_id"} <= keys:
        return True
    return {"about", "list"} <= keys and "Telegram" in probe.head[:_TITLE_CHARACTERS]


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    for document in _documents(source, options):
        chats = _chats(document)
        if not chats:
            hint = "In Telegram Desktop, export again as machine-readable JSON, with some chats ticked."
            raise PuError("bad-format", f"{source.name} holds no Telegram chat.", hint, path=source.name)
        owner, notices = _find_owner(source.name, document, chats, options)
        yield from notices
        for chat in chats:
            session = f"telegram:{clean_label(chat.get('id')) or clean_label(chat.get('name')) or 'chat'}"
            for message in chat["messages"]:
                yield _item(message, session, owner) if type(message) is dict else MALFORMED


def _documents(source: Source, options: ReadOptions) -> list[Any]:
    r"""Some versions of Telegram Desktop write a control character as \x0C, which JSON does not allow."""
    try:
        return documents(source, options)
    except PuError as error:
        if error.code != "bad-row":
            raise
    text = whole_text(source, options.encoding)
    text = re.sub(_ESCAPE, lambda escape: rf"\u00{escape['hex']}" if escape["hex"] else escape[0], text)
    return [value for _, value in json_values(io.StringIO(text), source.name)]


def _find_owner(
    file_name: str, document: Any, chats: list[_Object], options: ReadOptions
) -> tuple[_Owner, list[Notice]]:
    """By the account in the export, or else by the name that the person gave, or else by what the chats imply."""
    messages = [message for chat in chats for message in chat["messages"] if type(message) is dict]
    owner_id = _account_id(document)
    if owner_id is None and not options.me:
        owner_id = _implied_owner_id(chats)
    if owner_id is not None:
        own_names = (_sender(message) for message in messages if _user_id(message.get("from_id")) == owner_id)
        return _Owner(names=set(filter(None, own_names)), ids={owner_id}), []
    names, notices = owner_names(file_name, options, filter(None, map(_sender, messages)))
    own_ids = (_user_id(message.get("from_id")) for message in messages if _sender(message) in names)
    return _Owner(names=names, ids=set(filter(None, own_ids))), notices


def _chats(document: Any) -> list[_Object]:
    """The chats of an export, which is one chat, a list of them, or a whole account."""
    candidates = list(document) if type(document) is list else [document]
    if type(document) is dict:
        for key in ("chats", "left_chats"):
            section = document.get(key)
            listed = section.get("list") if type(section) is dict else section
            if type(listed) is list:
                candidates += listed
    return [chat for chat in candidates if type(chat) is dict and type(chat.get("messages")) is list]


def _account_id(document: Any) -> str | None:
    about = document.get("personal_information") if type(document) is dict else None
    return _user_id(about.get("user_id")) if type(about) is dict else None


def _implied_owner_id(chats: list[_Object]) -> str | None:
    """Saved Messages has the owner's id, and a chat of two has the id of the other person."""
    for chat in chats:
        chat_id = _user_id(chat.get("id"))
        senders = {_user_id(message.get("from_id")) for message in chat["messages"] if type(message) is dict} - {None}
        if chat.get("type") == "saved_messages" and chat_id in senders:
            return chat_id
        if chat.get("type") in ("personal_chat", "bot_chat") and chat_id in senders and len(senders) == 2:
            return (senders - {chat_id}).pop()
    return None


def _user_id(value: object) -> str | None:
    """A user's id, in which 1 and user1 are the same."""
    return (clean_label(value) or "").removeprefix("user") or None


def _sender(message: _Object) -> str | None:
    return clean_label(message.get("from")) or clean_label(message.get("from_id"))


def _item(message: _Object, session: str, owner: _Owner) -> ImportedMessage | Skipped:
    if message.get("type") == "service":
        return Skipped("notice")
    if message.get("type") == "unsupported":
        return Skipped("not exported by Telegram")
    text = message_text(message)
    if not text.strip():
        return Skipped("media" if _MEDIA_KEYS.intersection(message) else "empty")
    try:
        at = _time(message)
    except PuError:
        return UNDATABLE
    speaker, user = _sender(message), _user_id(message.get("from_id"))
    if "forwarded_from" in message:
        speaker, user = clean_label(message["forwarded_from"]) or "unknown", _user_id(message.get("forwarded_from_id"))
    is_owner = user in owner.ids if user else speaker in owner.names
    role: Role = "user" if is_owner else "other"
    links = _links_title(link_addresses(message))
    return clean_message(text, at, ref=message.get("id"), session=session, speaker=speaker, role=role, title=links)


def _links_title(addresses: list[str]) -> str | None:
    """The sender did not write the addresses in the text, so they stand beside it. None is cut short to fit."""
    if not addresses:
        return None
    kept: list[str] = []
    for address in addresses:
        if len(" ".join([*kept, address])) <= _ADDRESS_CHARACTERS:
            kept.append(address)
    left_out = [f"({len(addresses) - len(kept)} not kept)"] if len(kept) < len(addresses) else []
    return " ".join(["links to", *kept, *left_out])


def _time(message: _Object) -> When | None:
    """The instant if there is one, in the offset of the computer that made the export."""
    instant = machine_time(message.get("date_unixtime"))
    if instant is None:
        return machine_time(message.get("date"))
    with suppress(PuError, ValueError):
        if (clock := machine_time(message.get("date"))) and not clock.zoned:
            offset = clock.start.replace(tzinfo=timezone.utc) - instant.start
            if offset.total_seconds() % _ZONE_STEP_SECONDS == 0:
                return When(instant.start.astimezone(timezone(offset)))
    return instant
