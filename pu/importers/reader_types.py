"""What passes between the import pipeline and the reader of a format.

A reader is a module with two functions: `recognises(probe) -> bool`, and `read(source, options)`, which yields an
`ImportedMessage` for each message, a `Skipped` for each thing that is not one, and a `Notice` for what the person
should know. `formats/registry.py` lists the readers.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypedDict

from pu.importers.readers.source import Source
from pu.model.errors import UsageError
from pu.model.time import When
from pu.model.vocabulary import Role

CardField = tuple[str, str, str]  # A field, its value, and the words of the card's text that give it.


class Card(NamedTuple):
    """A person, as a contact card describes them."""

    name: str
    aliases: list[str]
    fields: list[CardField]
    uid: str | None = None
    has_namesake: bool = False  # Another card of its file has the same name.


class CaptureFields(TypedDict, total=False):
    """The part of a capture's stored body that comes from the imported file. The writer adds the rest."""

    role: Role
    at: str
    session: str
    speaker: str
    ref: str
    masked: Literal[True]
    tier: str
    title: str
    tags: list[str]
    file_name: str
    path_hash: str
    # Only pu's own export has these.
    id: str
    identity: str
    private: Literal[True]
    encoding: str
    name: str
    media: str
    via: str
    corrects: str
    derived_from: str
    attached_to: str


class ExportedCapture(NamedTuple):
    """A capture from pu's own export, which is written back as it was."""

    fields: CaptureFields
    content: bytes | Source  # A Source for an attachment.


class ImportedMessage(NamedTuple):
    text: str
    ref: str | None = None  # Its id in the file that it came from.
    session: str | None = None
    speaker: str | None = None
    role: Role = "user"
    at: When | None = None
    folder: str | None = None  # The working directory of a coding session.
    card: Card | None = None
    exported: ExportedCapture | None = None  # If set, it is stored in place of the text and the other fields.
    # These two are searched and shown beside the text, and are no part of it or of the message's identity.
    title: str | None = None  # Such as a note's title or a mail's subject.
    tags: tuple[str, ...] = ()


class Skipped(NamedTuple):
    """Something in the file that is not a message. The summary counts these by reason."""

    reason: str


class Notice(NamedTuple):
    """A sentence that is shown to the person after the import."""

    text: str


Item = ImportedMessage | Skipped | Notice


DATE_ORDERS = ("dmy", "mdy", "ymd")


class OwnerSearch:
    """Whether any chat of one import has a speaker with the owner's name. The owner need not speak in all of them."""

    def __init__(self) -> None:
        self.found = False
        self.first_error: UsageError | None = None  # About the first chat that has no such speaker.

    def check(self) -> None:
        """Once every file has been read, refuse a name that was looked for and is in no chat."""
        if self.first_error and not self.found:
            raise self.first_error


class ReadOptions(NamedTuple):
    """Answers to what a file cannot say about itself."""

    me: str | None = None  # The owner's name among the speakers.
    encoding: str | None = None
    date_order: str | None = None  # One of DATE_ORDERS.
    everything: bool = False  # Take even what the file marks as not to be remembered.
    owner_search: OwnerSearch | None = None  # Without one, `me` must speak in every chat.


class Probe(NamedTuple):
    """As much of a file as a reader needs to recognise its format."""

    name: str  # The file's name, without its folder, in lower case.
    head: str  # Its first 64 KiB or so, decoded as well as can be told, without a byte order mark.


class Reading(NamedTuple):
    """One file, and what its reader finds in it."""

    source: Source
    format: str
    items: Iterable[Item]
    path: str | None = None  # Within an imported folder or zip, beginning with that one's own name.
