"""What a reader hands to the importer.

A format is one module with two functions: `recognises(probe) -> bool`, and `read(source, options)`, which yields a
`Message` for each message, a `Skipped` for each thing that is not one, and a `Notice` for what the person should know.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pu.importers.readers.source import Source
from pu.model.errors import UsageError
from pu.model.records import Body
from pu.model.time import When


class Card(NamedTuple):
    """A person, as a contact card describes them."""

    name: str
    aliases: list[str]
    fields: list[tuple[str, str, str]]  # A field, its value, and the words of the card's text that give it.


class Message(NamedTuple):
    text: str
    ref: str | None = None  # Its id in the file that it came from.
    session: str | None = None
    speaker: str | None = None
    role: str = "user"
    at: When | None = None
    folder: str | None = None  # The working directory of a coding session.
    card: Card | None = None
    exact: tuple[Body, bytes | Source] | None = None  # From pu's own export: the capture's fields, and its bytes.


class Skipped(NamedTuple):
    """Something in the file that is not a message. The summary counts these by reason."""

    reason: str


class Notice(NamedTuple):
    text: str


Item = Message | Skipped | Notice


DATE_ORDERS = ("dmy", "mdy", "ymd")


class RollCall:
    """What the chats of one import have shown of the owner's name. The owner may never speak in some of them."""

    def __init__(self) -> None:
        self.answered = False
        self.first_miss: UsageError | None = None

    def close(self) -> None:
        """Refuse a name that was looked for and is in no chat."""
        if self.first_miss and not self.answered:
            raise self.first_miss


class ReadOptions(NamedTuple):
    """Answers to what a file cannot say about itself."""

    me: str | None = None  # The owner's name among the speakers.
    encoding: str | None = None
    date_order: str | None = None  # One of DATE_ORDERS.
    everything: bool = False  # Take even what the file marks as not to be remembered.
    roll_call: RollCall | None = None  # Without one, `me` must speak in every chat.


class Probe(NamedTuple):
    name: str  # The file's name, without its folder, in lower case.
    head: str  # Its first 64 KiB or so, decoded as well as can be told, without a byte order mark.


class Reading(NamedTuple):
    """One file, and what its reader finds in it."""

    source: Source
    format: str
    items: Iterable[Item]
    path: str | None = None  # Within an imported folder or zip, beginning with that one's own name.
