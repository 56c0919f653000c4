"""What the ledger holds, and a capture as the library returns it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Final, Generic, NamedTuple, TypeVar

from pu.model.time import When, iso_utc
from pu.model.vocabulary import Role

BodyType = TypeVar("BodyType", covariant=True)

SHORT_ID = 8  # How many characters of an id are usually shown.
LAST = "last"  # Typed in place of an id, it stands for the latest capture.
EXTRACTED_VIA = "reader:"  # Begins the `via` of an attachment's text. The name of what read it follows.


class Written(NamedTuple):
    """When a transaction was written. The three are equal unless the clock was wrong."""

    earliest: int
    latest: int
    reading: int  # What the clock showed.


class Record(Generic[BodyType]):
    """A stored body, with its place in the ledger. `pu.model.record_types` has the types of bodies."""

    __slots__ = ("body", "earliest", "latest", "order", "reading", "time")

    def __init__(self, order: int, time: int, body: BodyType, written: Written | None = None) -> None:
        self.order = order  # Its record number, which rises along the ledger.
        self.time = time  # Its recorded time, which only orders the ledger.
        self.earliest, self.latest, self.reading = written or (time, time, time)
        self.body: Final = body

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and (self.order, self.time, self.body) == (other.order, other.time, other.body)


class Capture(NamedTuple):
    """One message or attachment, kept byte for byte."""

    id: str
    text: str | None  # None for an attachment, and when the stored bytes are damaged.
    speaker: str | None
    role: Role
    at: When | None  # When it was said.
    recorded: datetime  # When pu stored it.
    session: str | None
    ref: str | None  # Its id in the system that it came from.
    sha256: str
    size: int
    blob: str  # The file under sources/ that holds its bytes.
    start: int  # Where in the blob they begin.
    position: int  # Counts captures in ledger order.
    private: bool
    batch: str | None  # The import that brought it.
    damaged: bool = False
    encoding: str = "utf-8"
    name: str | None = None  # The file that it came from.
    media: str | None = None  # Set for an attachment.
    attached_to: str | None = None
    corrects: str | None = None
    derived_from: str | None = None
    masked: bool = False  # Secrets were replaced before it was stored.
    via: str | None = None  # "hook", "agent" for words that an agent relayed, or such as "reader:tesseract".
    tier: str | None = None  # How the gate rated it, if it was captured automatically.
    corrected_by: str | None = None  # The id of the next version, if this is an old one.
    source_of: str | None = None  # In a list of captures: the claim or follow-up that these words were typed as.
    # These two are searched and shown beside the text, and are no part of it.
    title: str | None = None  # Of an imported note or mail.
    tags: Sequence[str] = ()
    file_name: str | None = None  # Of an imported note. It is searched too.
    path_hash: str | None = None  # Of the place on disk that a note or a card was imported from.

    @property
    def note_name(self) -> str | None:
        """The name of the file whose whole text this is, whether that was imported or captured."""
        return self.file_name or (None if self.media or self.extracted_by else self.name)

    @property
    def heading(self) -> str:
        """What it is searched by besides its text."""
        return heading(self.title, self.note_name, self.tags)

    @property
    def searched(self) -> str:
        """All that it is searched by: its heading and its text, or the name of an attachment."""
        return (self.name or "") if self.media else self.heading + (self.text or "")

    @property
    def extracted_by(self) -> str | None:
        """What read this text out of an attachment, if anything did."""
        return self.via.removeprefix(EXTRACTED_VIA) if self.via and self.via.startswith(EXTRACTED_VIA) else None


def heading(title: str | None, file_name: str | None, tags: Sequence[str]) -> str:
    """A title, a file's name and tags as paragraphs to put before a text. A name with no letter is left out."""
    if not (title or file_name or tags):
        return ""
    stem = (file_name or "").rpartition(".")[0] or file_name or ""
    parts = dict.fromkeys([title, stem if any(map(str.isalpha, stem)) else None, *tags])
    return "".join(f"{part}\n\n" for part in parts if part)


def jsonable(value: Any) -> Any:
    """A result of the library as plain JSON data. Field names are the keys; instants are UTC."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, When):
        return value.iso()
    if isinstance(value, datetime):
        return iso_utc(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    return [jsonable(item) for item in value]
