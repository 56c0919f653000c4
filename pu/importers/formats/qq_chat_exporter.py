"""QQChatExporter's JSON: one file for a chat, or a manifest with the messages in a folder of JSON lines."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import chain

from pu.importers.formats.shared.accounts import owner_account
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, message_time
from pu.importers.formats.shared.json_files import has_keys, records
from pu.importers.formats.shared.qq_words import reason_to_skip
from pu.importers.reader_types import Export, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_label, clean_message
from pu.importers.readers.source import Source

_MANIFEST = "manifest.json"


def recognises(probe: Probe) -> bool:
    if has_keys(probe.head, "chatInfo", "metadata") and "QQChatExporter" in probe.head:
        return True
    has_sender = has_keys(probe.head, "sender", "uin", "uid", "timestamp")
    return has_sender and bool(re.search(r'"content"\s*:\s*\{', probe.head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    files = {source.name: source}
    for _, items in read_export(Export(source.name, files, files), options):
        yield from items


def read_export(export: Export, options: ReadOptions) -> Iterator[tuple[str, Iterator[Item]]]:
    accounts: dict[str, list[str]] = {}  # The senders in the chats that do not name their owner.
    for path in export.chats:
        for chat, message in _messages(export, path, options):
            account, names = _sender(as_object(message))
            if account and not _own_accounts(chat):
                known = accounts.setdefault(account, [])
                known += [name for name in names if name not in known]
    owner, notices = owner_account(export.name, options, accounts)
    for path in export.chats:
        yield path, chain(notices, (_item(message, chat, owner) for chat, message in _messages(export, path, options)))
        notices = []


def _messages(export: Export, path: str, options: ReadOptions) -> Iterator[tuple[JsonObject, object]]:
    """Each message of a file, after the description of its chat."""
    manifest = export.chats.get(posixpath.join(posixpath.dirname(posixpath.dirname(path)), _MANIFEST))
    described: JsonObject = {}
    for record in records(manifest, options) if manifest else []:
        described = as_object(as_object(record).get("chatInfo"))
    for record in records(export.chats[path], options):
        if "chatInfo" in as_object(record):
            yield from ((as_object(record["chatInfo"]), message) for message in as_list(record.get("messages")))
        else:
            yield described, record


def _own_accounts(chat: JsonObject) -> set[str]:
    return set(filter(None, (clean_label(chat.get("selfUin")), clean_label(chat.get("selfUid")))))


def _sender(message: JsonObject) -> tuple[str | None, list[str]]:
    """The sender's QQ number, or else their id, and their names with the usual one first."""
    sender = as_object(message.get("sender"))
    names = (clean_label(sender.get(key)) for key in ("name", "nickname", "groupCard", "remark"))
    return clean_label(sender.get("uin")) or clean_label(sender.get("uid")), list(filter(None, names))


def _item(message: object, chat: JsonObject, owner: str | None) -> Item:
    if type(message) is not dict or type(message.get("content")) is not dict:
        return MALFORMED
    if message.get("system") or message.get("isSystemMessage"):
        return Skipped("notice")
    if message.get("recalled") or message.get("isRecalled"):
        return Skipped("deleted")
    account, names = _sender(message)
    name = names[0] if names else account or ""
    text = _own_words(message["content"])
    if isinstance(text, Skipped):
        return text
    if reason := reason_to_skip(text, name, account):
        return reason
    sender_ids = {account, clean_label(as_object(message.get("sender")).get("uid"))} - {None}
    is_owner = not sender_ids.isdisjoint(_own_accounts(chat) or {owner})
    return clean_message(
        text,
        message_time(message.get("timestamp")),
        ref=message.get("id") or message.get("messageId"),
        session=f"qq:{clean_label(chat.get('name')) or 'chat'}",
        speaker=name,
        role="user" if is_owner else "other",
    )


def _own_words(content: JsonObject) -> str | Skipped:
    """The text without what a reply quotes, which is written before it as [回复 name: words]."""
    text = as_string(content.get("text")).strip()
    elements = {as_string(element.get("type")): element for element in map(as_object, as_list(content.get("elements")))}
    if "forward" in elements or content.get("multiForward"):
        return Skipped("forwarded chat")
    reply = as_object(content.get("reply") or elements.get("reply", {}).get("data"))
    if not text.startswith("[回复") or not (reply or "reply" in elements):
        return text
    # The quoted words may have brackets and lines of their own, so they are the surest sign of where they end.
    quoted = as_string(reply.get("content"))
    ending = next((ending for ending in (quoted and f"{quoted}]", "]\n") if ending and ending in text), "]")
    return text.partition(ending)[2].strip()
