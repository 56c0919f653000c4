"""The text that QQ's message manager exports: one chat or all of them, each message under a time and a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pu.importers.formats.shared.accounts import owner_account
from pu.importers.formats.shared.owner import speaker_key
from pu.importers.formats.shared.qq_words import PATTERNS, reason_to_skip
from pu.importers.reader_types import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import UNDATABLE, clean_message
from pu.importers.readers.source import Source, in_row
from pu.importers.readers.text_stream import unix_lines, whole_text
from pu.importers.readers.timestamps import Timestamps, needs_date_order
from pu.model.errors import PuError

_RULE = r"={8,}"
_CHAT_HEAD = re.compile(
    rf"^(?:{_RULE}\n)?(?:{PATTERNS['group label']}[:：].*\n(?:{_RULE}\n)?)?"
    rf"{PATTERNS['chat label']}[:：](.*)\n(?:{_RULE}$)?",
    re.MULTILINE,
)
# The time is written as Windows is set to write it, which may be with a weekday or a 12-hour clock.
_HEADER = re.compile(
    r"(?P<day>[0-9]{1,4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,4}日?)(?:\s(?:星期|[周週]).)?\s"
    r"(?P<clock>(?:[上下]午\s?)?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\s[AP]M\b)?)(?:\s(?P<sender>.{0,200}))?"
)
_ACCOUNT = re.compile(r"(?:\(([0-9]{5,12})\)|<([^<>@\s]+@[^<>\s]+)>)$")
_RANK = re.compile(r"\A【[^【】]*】")  # A member's rank in a group, before their name.


class _Header(NamedTuple):
    """The line above a message."""

    time: str  # As written.
    name: str
    account: str | None  # A QQ number or an email address. Only a group's messages have one.


class _Message(NamedTuple):
    chat: str
    line: int
    header: _Header
    text: str


def recognises(probe: Probe) -> bool:
    head = unix_lines(probe.head).lstrip()
    if re.match(PATTERNS["title"], head) or _CHAT_HEAD.match(head):
        return True
    # Part of a group's export, cut from its title. A log has a time on its second line too.
    first, second, *_ = map(_header, f"{head}\n".split("\n", 2))
    return bool(first and first.account and not second)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    found = list(_messages(whole_text(source, options.encoding)))
    messages = [message for message in found if isinstance(message, _Message)]
    if not messages:
        hint = "In QQ's message manager, export a chat that has messages as a text file."
        raise PuError("bad-format", f"{source.name} holds no message in the layout of QQ.", hint, path=source.name)
    owner, notices = _find_owner(source.name, messages, options)
    yield from notices
    timestamps = Timestamps(options.date_order, lambda: (message.header.time for message in messages))
    for message in found:
        if isinstance(message, Skipped):
            yield message
            continue
        time, name, account = message.header
        if reason := reason_to_skip(message.text, name, account):
            yield reason
            continue
        try:
            at = timestamps.read(time)
        except PuError as error:
            if needs_date_order(error):
                raise in_row(error, source.name, message.line) from None
            yield UNDATABLE
            continue
        yield clean_message(
            message.text,
            at,
            session=f"qq:{message.chat}",
            speaker=name or account,
            role="user" if owner.wrote(message) else "other",
        )


class _Owner(NamedTuple):
    """How the owner appears as a sender. A name is used only for a message that has no account."""

    account: str | None
    given_name: str | None  # This and the next are as `speaker_key` gives them.
    names_in_groups: set[str]

    def wrote(self, message: _Message) -> bool:
        if message.header.account:
            return message.header.account == self.account
        name = speaker_key(message.header.name)
        return name == self.given_name or (name in self.names_in_groups and name != speaker_key(message.chat))


def _find_owner(file_name: str, messages: list[_Message], options: ReadOptions) -> tuple[_Owner, list[Notice]]:
    senders = dict.fromkeys((message.header.name, message.header.account) for message in messages)
    accounts: dict[str, list[str]] = {}
    for name, account in senders:
        if account and not reason_to_skip("", name, account):
            accounts.setdefault(account, []).extend([name] if name else [])
    # In a chat of two, the name has to serve as the account.
    names_in_groups = {speaker_key(name) for names in accounts.values() for name in names}
    for name, account in senders:
        if name and not account and speaker_key(name) not in names_in_groups and not reason_to_skip("", name, None):
            accounts[name] = []
    owner, notices = owner_account(file_name, options, accounts)
    if owner is None:
        return _Owner(None, None, set()), notices
    return _Owner(owner, speaker_key(options.me or ""), set(map(speaker_key, accounts[owner]))), notices


def _messages(text: str) -> Iterator[_Message | Skipped]:
    chat, start, line = "chat", 0, 1
    for head in _CHAT_HEAD.finditer(text):
        opens_file = start == 0 and not any(map(_header, text[: head.start()].split("\n")))
        if opens_file or head[0].startswith("="):  # Without its rule, a later one is part of a message.
            yield from _chat_messages(chat, text[start : head.start()].split("\n"), line)
            line += text.count("\n", start, head.end())
            chat, start = head[1].strip(), head.end()
    yield from _chat_messages(chat, text[start:].split("\n"), line)


def _chat_messages(chat: str, lines: list[str], first_line: int) -> Iterator[_Message | Skipped]:
    headers = {index: header for index, line in enumerate(lines) if (header := _header(line))}
    # QQ leaves a blank line above a header. Without that, an account or a known name, a line is someone's own words.
    certain = [index for index in headers if index == 0 or not lines[index - 1].strip() or headers[index].account]
    senders = {(headers[index].name, headers[index].account) for index in certain}
    has_lost_blank_lines = len(certain) <= 1
    starts = [
        index for index, header in headers.items() if (header.name, header.account) in senders or has_lost_blank_lines
    ]
    preamble = "".join(lines[: starts[0]] if starts else lines).strip()
    if preamble and not re.match(PATTERNS["title"], preamble):
        yield Skipped("text with no sender")
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield _Message(chat, first_line + start, headers[start], "\n".join(lines[start + 1 : end]).strip())


def _header(line: str) -> _Header | None:
    found = _HEADER.fullmatch(line.rstrip())
    if found is None:
        return None
    name, account = found["sender"] or "", None
    if suffix := _ACCOUNT.search(name):
        name, account = _RANK.sub("", name[: suffix.start()]), suffix[1] or suffix[2]
    return _Header(f"{found['day']} {found['clock']}", name.strip(), account)
