"""WhatsApp's exported chat, from iOS or Android, in any locale.

The file names no chat, and a later export may start later or have other members, so nothing in it can stand for the
chat without drifting. A session is therefore a day: the one thing about a message that every export agrees on.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pu.importers.formats.shared.owner import owner_names
from pu.importers.formats.whatsapp.headers import MARKS, Header, header, moment, read_days
from pu.importers.formats.whatsapp.placeholders import NOTICE, spoken
from pu.importers.message import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import entry
from pu.importers.readers.source import Source
from pu.model.errors import PuError
from pu.text.encoding import unix_lines, whole_text

_TITLE_LINES = 5
_NAME_CHARACTERS = 100
_UNMARKED = str.maketrans("\u2011", "-", MARKS)
_LOG_LEVELS = re.compile(r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b")
_NOTICE_VERBS = re.compile(r" (?:changed (?:the|this) (?:subject|group)|created (?:the )?group|pinned a message)\b")


class _Turn(NamedTuple):
    header: Header
    speaker: str | None  # None for a notice.
    lines: list[str]


def recognises(probe: Probe) -> bool:
    if probe.name.endswith((".md", ".markdown", ".csv", ".tsv", ".json", ".jsonl", ".log")):
        return False
    title, turns = _turns(unix_lines(probe.head))
    speakers = [turn.speaker for turn in turns if turn.speaker]
    if not turns or len(title) > _TITLE_LINES or any(map(_LOG_LEVELS.search, speakers)):
        return False
    if "whatsapp" in probe.name or probe.name.endswith("_chat.txt") or "end-to-end encrypted" in probe.head[:500]:
        return True
    first = turns[0].header
    if first.layout in ("ios", "old ios") and "\u200e" not in probe.head:
        # A journal's entries can open in the same way, but blank lines part them and few titles have a colon.
        parted = all(not turn.lines[-1].strip() for turn in turns[:-1])
        if parted and (len(speakers) < len(turns) or re.match(r"\d{4}-", first.date)):
            return False
    return 3 * len(speakers) > len(turns) or len(speakers) > max(3, 2 * len(set(speakers)))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    title, turns = _turns(whole_text(source, options.encoding))
    if title and not turns:
        hint = "Use the text file that Export chat makes, or --format text to keep this one as a note."
        raise PuError("bad-format", f"No line of {source.name} starts like a WhatsApp message.", hint)
    days = read_days(source.name, (turn.header.date for turn in turns), options.date_order)
    said = [spoken("\n".join(lines), "ios" in found.layout) if speaker else NOTICE for found, speaker, lines in turns]
    # On iOS a notice carries the group's name, which is no speaker's.
    speakers = (turn.speaker for turn, words in zip(turns, said, strict=True) if turn.speaker and words != NOTICE)
    mine, notices = owner_names(source.name, options, speakers)
    yield from notices
    if title:
        yield Skipped("text before the first message")
    vague = 0
    for (found, speaker, _), words in zip(turns, said, strict=True):
        if isinstance(words, Skipped):
            yield words
            continue
        day = days[found.date]
        vague += not (day and found.clock)
        role = "user" if speaker in mine else "other"
        yield entry(words, moment(day, found.clock), session=f"whatsapp:{day or 'undated'}", speaker=speaker, role=role)
    if vague:
        yield Notice(
            f"In {source.name}, {vague:,} of the dates or times cannot be read; the words are kept without them."
        )


def _turns(text: str) -> tuple[list[str], list[_Turn]]:
    """The lines before the first header, and the rest. A header in another layout was pasted, and is text."""
    title: list[str] = []
    turns: list[_Turn] = []
    layout = None
    for line in text.split("\n"):
        if found := header(line, layout):
            layout = found.layout
            speaker, words = _speaker(found)
            turns.append(_Turn(found._replace(rest=""), speaker, [words]))
        elif turns:
            turns[-1].lines.append(line)
        elif line.strip():
            title.append(line)
    return title, turns


def _speaker(found: Header) -> tuple[str | None, str]:
    name, colon, words = found.rest.partition(": ")
    if not colon and name.endswith(":"):  # The words start on the next line.
        name, colon = name[:-1], ":"
    # A notice such as `Ann renamed the group to "Bees: spring"` has its colon inside the quotes.
    in_quotes = len(re.findall('["“”„«»「」]', name)) % 2
    if not colon or in_quotes or len(name) > _NAME_CHARACTERS or _NOTICE_VERBS.search(name):
        return None, found.rest
    name = " ".join(name.translate(_UNMARKED).split())
    return name.removeprefix("~").strip() or name or "unknown", words
