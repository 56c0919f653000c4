"""A Slack workspace's export: a folder for each conversation with a file for each day, and users.json above them."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain

from pu.importers.formats.shared.accounts import owner_account
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, message_time
from pu.importers.formats.shared.json_files import has_keys, records
from pu.importers.reader_types import Export, ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_label, clean_message
from pu.importers.readers.source import Source

_TIMESTAMP = r'"ts"\s*:\s*"[0-9]{9,10}\.[0-9]{6}"'
_DAY_FILE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}\.json"
_USER_FILES = ("users.json", "org_users.json")
_CHANNEL_FILES = ("channels.json", "groups.json")
# Slack writes the text of every other subtype: who joined, the new topic, a huddle, a deleted message.
_TYPED_SUBTYPES = ("", "me_message", "thread_broadcast", "reply_broadcast", "file_share", "file_comment")
_SLACKBOT = "USLACKBOT"
_OLD_UPLOAD = re.compile(r"\A<@[^<>]+> (?:uploaded|shared) a file: <[^<>]*>(?: and commented: )?")  # Until 2018.
_MARKUP = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")


class _Workspace:
    """The people and channels that an export names."""

    def __init__(self, files: Mapping[str, Source], options: ReadOptions) -> None:
        self.names: dict[str, list[str]] = {}  # By the user's id, the usual name first.
        self.channels: dict[str, str] = {}  # The name, by the channel's id.
        self.is_bot = {_SLACKBOT: True}  # By the id of each user of whom that is known.
        for path, source in files.items():
            if posixpath.basename(path) not in _USER_FILES + _CHANNEL_FILES:
                continue
            for record in map(as_object, records(source, options)):
                id = as_string(record.get("id"))
                if path.endswith(_CHANNEL_FILES):
                    self.channels[id] = as_string(record.get("name"))
                else:
                    self.add_user(id, record | as_object(record.get("profile")))
                    self.is_bot.setdefault(id, record.get("is_bot") is True)

    def add_user(self, id: str, profile: JsonObject) -> None:
        if not self.names.get(id):
            names = (clean_label(profile.get(key)) for key in ("real_name", "display_name", "name", "email"))
            self.names[id] = list(filter(None, names))

    def name(self, id: str) -> str | None:
        return next(iter(self.names.get(id, [])), None)


def recognises(probe: Probe) -> bool:
    has_message = has_keys(probe.head, "user|bot_id|subtype") and re.search(r'"type"\s*:\s*"message"', probe.head)
    return bool(has_message and re.search(_TIMESTAMP, probe.head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    files = {os.path.abspath(source.name).replace(os.sep, "/"): source}
    for _, items in read_export(Export(source.name, files, files), options):
        yield from items


def read_export(export: Export, options: ReadOptions) -> Iterator[tuple[str, Iterator[Item]]]:
    workspace = _Workspace(export.all_files, options)
    speakers: dict[str, None] = {}  # An ordered set.
    # A guest from another workspace is named only by the profile that some of their messages carry.
    for source in export.chats.values():
        for message in map(as_object, _messages(source, options)):
            workspace.add_user(_author(message), as_object(message.get("user_profile")))
            if _author(message) and not _reason_to_skip(message, workspace):
                speakers[_author(message)] = None
    owner, notices = owner_account(export.name, options, {id: workspace.names[id] for id in speakers})
    for path, source in export.chats.items():
        read_message = partial(_item, channel=_channel(path), workspace=workspace, owner=owner)
        yield path, chain(notices, map(read_message, _messages(source, options)))
        notices = []


def _messages(source: Source, options: ReadOptions) -> Iterator[object]:
    """The messages of a day's file, or of a page of history as Slack's API gives it."""
    for record in records(source, options):
        yield from as_list(record["messages"]) if "messages" in as_object(record) else [record]


def _channel(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.basename(folder) if re.fullmatch(_DAY_FILE, name) else name.removesuffix(".json")


def _author(message: JsonObject) -> str:
    return as_string(as_object(message.get("comment")).get("user") or message.get("user"))


def _reason_to_skip(message: JsonObject, workspace: _Workspace) -> Skipped | None:
    subtype = as_string(message.get("subtype"))
    # A person who posts through an app has a bot_id too, so the list of users decides where it can.
    if subtype == "bot_message" or workspace.is_bot.get(_author(message), bool(message.get("bot_id"))):
        return Skipped("written by a bot")
    return None if subtype in _TYPED_SUBTYPES else Skipped("notice")


def _item(message: object, channel: str, workspace: _Workspace, owner: str | None) -> Item:
    if type(message) is not dict:
        return MALFORMED
    if reason := _reason_to_skip(message, workspace):
        return reason
    written = as_string(as_object(message.get("comment")).get("comment") or message.get("text"))
    written = _OLD_UPLOAD.sub("", written)
    if not written.strip():
        return Skipped("media" if message.keys() & {"files", "file", "attachments"} else "empty")
    author, ts, thread = _author(message), clean_label(message.get("ts")), clean_label(message.get("thread_ts"))
    item = clean_message(
        _as_shown(written, workspace),
        message_time(message.get("ts")),
        ref=ts,
        session=f"slack:{channel}:{thread}" if thread else f"slack:{channel}",
        speaker=workspace.name(author) or author,
        role="user" if author == owner else "other",
    )
    if not isinstance(item, ImportedMessage):
        return item
    # The session and the names in the text change when a channel or a person is renamed, or a thread begins.
    unlabelled = _MARKUP.sub(r"<\1>", written)
    return item._replace(identity_text=f"{author} {ts} {unlabelled}")


def _as_shown(text: str, workspace: _Workspace) -> str:
    """The text with names for the ids in its mentions, and without the three escapes that Slack uses."""
    text = _MARKUP.sub(lambda markup: _markup_text(markup[1], markup[2] or "", workspace), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _markup_text(target: str, label: str, workspace: _Workspace) -> str:
    sigil, id = target[0], target[1:]
    if sigil == "@":
        return f"@{workspace.name(id) or label or id}"
    if sigil == "#":
        return f"#{label or workspace.channels.get(id) or id}"
    if sigil == "!":  # Such as @here, a group of users or a date.
        return label if label and label != id else f"@{id}"
    # Slack makes a link of a typed address, and labels it with what was typed.
    was_typed = label in (target, target.partition(":")[2].removeprefix("//"))
    return label if label and was_typed else f"{label} ({target})" if label else target
