"""From what an export holds, which may be anything, to a message that the archive can keep."""

from __future__ import annotations

import re

from pu.importers.reader_types import ImportedMessage, Skipped
from pu.model import limits
from pu.model.time import When
from pu.model.vocabulary import Role

UNDATABLE = Skipped("unreadable date")
MALFORMED = Skipped("malformed")
_MOST_BYTES_PER_CHARACTER = 4  # In UTF-8.
LABEL_CHARACTERS = limits.LABEL_BYTES // _MOST_BYTES_PER_CHARACTER
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean_message(
    text: str,
    at: When | None = None,
    *,
    ref: object = None,
    session: object = None,
    speaker: object = None,
    role: Role = "user",
    title: object = None,
    tags: object = (),
) -> ImportedMessage | Skipped:
    """A message with its text trimmed, LF for CRLF, and its time cut to the second; or why there is none."""
    text = without_surrogates(text.replace("\r\n", "\n").strip())
    if not text:
        return Skipped("empty")
    may_be_too_long = _MOST_BYTES_PER_CHARACTER * len(text) > limits.TEXT_BYTES
    if may_be_too_long and len(text.encode()) > limits.TEXT_BYTES:
        return Skipped(f"over the limit of {limits.TEXT_BYTES >> 20} MiB")
    if at and at.start.microsecond:
        at = at._replace(start=at.start.replace(microsecond=0))
    default_speaker = role if role in ("user", "assistant") else None
    message = ImportedMessage(
        text, clean_label(ref), clean_label(session), clean_label(speaker) or default_speaker, role, at
    )
    return message._replace(title=_one_line(title), tags=_clean_tags(tags)) if title or tags else message


def _one_line(value: object) -> str | None:
    return clean_label(" ".join(value.split()) if type(value) is str else value)


def _clean_tags(tags: object) -> tuple[str, ...]:
    if not isinstance(tags, list | tuple):
        return ()
    return tuple(dict.fromkeys(filter(None, map(_one_line, tags))))


def without_surrogates(text: str) -> str:
    """`text` with U+FFFD for each half of a surrogate pair, which a JSON escape can write and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clean_label(value: object) -> str | None:
    """A string or a whole number as a label within the limit. None for a blank, or for anything else."""
    if type(value) is not str and type(value) is not int:
        return None
    return without_surrogates(str(value).strip()[:LABEL_CHARACTERS]) or None
