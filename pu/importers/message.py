"""What a reader hands to the importer."""

from __future__ import annotations

from typing import NamedTuple

from pu.model.time import When


class Message(NamedTuple):
    text: str
    ref: str | None = None  # Its id in the file that it came from.
    session: str | None = None
    speaker: str | None = None
    role: str = "user"
    at: When | None = None


class Skipped(NamedTuple):
    """Something in the file that is not a message. The summary counts these by reason."""

    reason: str


class ReadOptions(NamedTuple):
    """Answers to what a file cannot say about itself."""

    me: str | None = None  # The owner's name among the speakers.
    encoding: str | None = None
    date_order: str | None = None  # "dmy" or "mdy"
