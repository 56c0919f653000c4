"""Where the speaker's name ends in the first line of a WhatsApp message."""

from __future__ import annotations

import re

from pu.importers.formats.shared.owner import is_phone_number
from pu.importers.formats.whatsapp.headers import DIRECTION_MARKS

_NAME_CHARACTERS = 100
_UNSPACED_NAME_WORDS = 4  # Before a colon with no space after it, more words are a notice and not a name.
_TO_PLAIN_NAME = str.maketrans("\u2011", "-", DIRECTION_MARKS)
_NOTICE_VERBS = re.compile(r" (?:changed (?:the|this) (?:subject|group)|created (?:the )?group|pinned a message)\b")
_UNSPACED = re.compile(r"(?P<name>[^:：]*[^:：\s])(?::(?! |//|$)|：)(?P<words>.*)")


def split_speaker(line: str) -> tuple[str | None, str]:
    """The speaker, who is None in a notice, and the rest of a line such as `Ann: Hello`."""
    name, colon, words = line.partition(": ")
    if not colon and name.endswith(":"):  # The words start on the next line.
        name, colon = name[:-1], ":"
    speaker = _as_name(name) if colon else None
    return (speaker, words) if speaker else (None, line)


def unspaced_speakers(lines: list[str], speakers: list[str | None]) -> dict[int, tuple[str, str]]:
    """By index, the speaker and words of each line such as `Ann:Hello`. `speakers` are what `split_speaker` found.

    A name may itself hold a colon, as `Work:Ann` does. So the part before one is a speaker only if it speaks
    elsewhere in the chat, or opens a line that has no other speaker and mentions none, or if the chat has such
    a line and no ordinary one.
    """
    found = {
        index: split
        for index, (line, speaker) in enumerate(zip(lines, speakers, strict=True))
        if (speaker is None or ":" in speaker or "：" in speaker) and (split := _split_unspaced(line))
    }
    names = set(filter(None, speakers))
    with_colons = [name for name in names if ":" in name or "：" in name]
    found = {i: split for i, split in found.items() if speakers[i] or not any(name in lines[i] for name in with_colons)}
    unspaced_names = {name for index, (name, _) in found.items() if speakers[index] is None}
    if unspaced_names and len(names) == len(with_colons):
        return found
    names |= unspaced_names
    return {index: split for index, split in found.items() if split[0] in names}


def _split_unspaced(line: str) -> tuple[str, str] | None:
    found = _UNSPACED.match(line)
    name = found and _as_name(found["name"])
    if not found or not name:
        return None
    in_time_of_day = re.search(r" \d\d?$", name) and re.match(r"\d\d\b", found["words"])
    is_prose = in_time_of_day or len(name.split()) > _UNSPACED_NAME_WORDS
    return None if is_prose and not is_phone_number(name) else (name, found["words"])


def _as_name(text: str) -> str | None:
    """What stands before a colon, as a name; None if it is the start of a notice."""
    # A notice such as `Ann renamed the group to "Bees: spring"` has its colon inside the quotes.
    in_quotes = len(re.findall('["“”„«»「」]', text)) % 2 == 1
    if in_quotes or len(text) > _NAME_CHARACTERS or _NOTICE_VERBS.search(text):
        return None
    name = " ".join(text.translate(_TO_PLAIN_NAME).split())
    # A tilde marks a name that is not in the phone's contacts.
    return name.removeprefix("~").strip() or name or "unknown"
