"""WhatsApp's exported chat, from iOS or Android, in any locale.

The file names no chat, and a later export may start later or have other members, so nothing in it identifies the chat
from one export to the next. A session is therefore a day, which every export agrees on.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pu.importers.formats.shared.owner import owner_names
from pu.importers.formats.whatsapp.date_order import read_days
from pu.importers.formats.whatsapp.headers import UNMARKED_LAYOUT, Header, message_time, parse_header
from pu.importers.formats.whatsapp.placeholders import IOS_MARK, NOTICE, own_words
from pu.importers.formats.whatsapp.speakers import split_speaker, unspaced_speakers
from pu.importers.reader_types import EarlierReading, ImportedMessage, Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import clean_message
from pu.importers.readers.source import Source
from pu.importers.readers.text_stream import unix_lines, whole_text
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.model.vocabulary import Role

_TITLE_LINES = 5  # The most that may stand before the first message.
_OPENING_CHARACTERS = 500  # A chat's notice about encryption is within so many characters of its start.
_MIN_SPOKEN_SHARE = 1 / 3  # Of the posts. The others are notices.
_FEW_MESSAGES = 3
_MESSAGES_PER_SPEAKER = 2
_LOG_LEVELS = re.compile(r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b")


class _Post(NamedTuple):
    """A header and the lines under it: a message, or a notice by the app."""

    header: Header
    speaker: str | None  # None for a notice.
    lines: list[str]
    misread: _Post | None = None  # As earlier releases split it, where they took part of the words for the name.


def recognises(probe: Probe) -> bool:
    if probe.name.endswith((".md", ".markdown", ".csv", ".tsv", ".json", ".jsonl", ".log")):
        return False
    title, posts = _split_posts(unix_lines(probe.head))
    speakers = [post.speaker for post in posts if post.speaker]  # One for each message.
    if not posts or len(title) > _TITLE_LINES or any(map(_LOG_LEVELS.search, speakers)):
        return False
    named_as_chat = "whatsapp" in probe.name or probe.name.endswith("_chat.txt")
    if named_as_chat or "end-to-end encrypted" in probe.head[:_OPENING_CHARACTERS]:
        return True
    if posts[0].header.layout == UNMARKED_LAYOUT:
        return False
    if IOS_MARK not in probe.head and _looks_like_journal(posts):
        return False
    if len(speakers) / len(posts) > _MIN_SPOKEN_SHARE:
        return True
    # A group's chat can be mostly notices, but the same few people speak in it again and again.
    return len(speakers) > max(_FEW_MESSAGES, _MESSAGES_PER_SPEAKER * len(set(speakers)))


def _looks_like_journal(posts: list[_Post]) -> bool:
    """A journal's entries can open as messages from iOS do, but blank lines part them and few titles have a colon."""
    first = posts[0].header
    if first.layout not in ("ios", "old ios"):
        return False
    parted_by_blank_lines = all(not post.lines[-1].strip() for post in posts[:-1])
    some_lack_speaker = not all(post.speaker for post in posts)
    has_iso_date = re.match(r"\d{4}-", first.date) is not None
    return parted_by_blank_lines and (some_lack_speaker or has_iso_date)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    title, posts = _split_posts(whole_text(source, options.encoding))
    if title and not posts:
        cause = f"No line of {source.name} starts like a WhatsApp message."
        raise PuError("bad-format", cause, Message("importers.not-whatsapp"), path=source.name)
    days = read_days(source.name, (post.header.date for post in posts), options.date_order)
    texts = [_text(post) for post in posts]
    # On iOS a notice carries the group's name, which is no speaker's.
    speakers = (post.speaker for post, text in zip(posts, texts, strict=True) if post.speaker and text != NOTICE)
    own_names, notices = owner_names(source.name, options, speakers)
    yield from notices
    if title:
        yield Skipped("text before the first message")
    unreadable_times = 0
    for post, text in zip(posts, texts, strict=True):
        if isinstance(text, Skipped):
            yield text
            continue
        day, clock = days[post.header.date], post.header.clock
        if day is None or clock is None:
            unreadable_times += 1
        role: Role = "user" if post.speaker in own_names else "other"
        session = f"whatsapp:{day or 'undated'}"
        item = clean_message(text, message_time(day, clock), session=session, speaker=post.speaker, role=role)
        yield _with_earlier_reading(item, post.misread) if post.misread and isinstance(item, ImportedMessage) else item
    if unreadable_times:
        yield Notice(
            f"In {source.name}, {unreadable_times:,} of the dates or times cannot be read;"
            " the words are kept without them."
        )


def _with_earlier_reading(message: ImportedMessage, misread: _Post) -> ImportedMessage:
    text = _text(misread)
    if isinstance(text, Skipped):
        return message
    earlier = message._replace(speaker=misread.speaker, text=text.strip())
    return message._replace(earlier=(EarlierReading("whatsapp", earlier),))


def _text(post: _Post) -> str | Skipped:
    if not post.speaker:
        return NOTICE
    return own_words("\n".join(post.lines), from_ios="ios" in post.header.layout)


def _split_posts(text: str) -> tuple[list[str], list[_Post]]:
    """The lines before the first header, and the rest."""
    title, posts = _posts_in_layout(text, None)
    # `20:15:11 Ann: Hello` can pass for a time with a word such as "pm", and then a notice.
    if not posts or posts[0].header.layout == "old ios":
        unmarked_title, unmarked = _posts_in_layout(text, UNMARKED_LAYOUT)
        if _spoken(unmarked) > _spoken(posts):
            return unmarked_title, unmarked
    return title, posts


def _spoken(posts: list[_Post]) -> int:
    return sum(1 for post in posts if post.speaker)


def _posts_in_layout(text: str, layout: str | None) -> tuple[list[str], list[_Post]]:
    """With no layout, that of the first header. A header in another layout was pasted, and is text."""
    title: list[str] = []
    posts: list[_Post] = []
    first_lines = []
    for line in text.split("\n"):
        if found := parse_header(line, layout):
            layout = found.layout
            speaker, words = split_speaker(found.rest)
            first_lines.append(found.rest)
            posts.append(_Post(found._replace(rest=""), speaker, [words]))
        elif posts:
            posts[-1].lines.append(line)
        elif line.strip():
            title.append(line)
    for index, (speaker, words) in unspaced_speakers(first_lines, [post.speaker for post in posts]).items():
        post = posts[index]
        posts[index] = _Post(post.header, speaker, [words, *post.lines[1:]], misread=post if post.speaker else None)
    return title, posts
