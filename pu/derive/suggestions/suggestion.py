"""A suggestion as the library returns it."""

from typing import Literal, NamedTuple

from pu.model.time import When

SuggestionKind = Literal["entity", "field", "relation", "event", "followup"]
KINDS: tuple[SuggestionKind, ...] = ("entity", "field", "relation", "event", "followup")


class Suggestion(NamedTuple):
    """Something that a capture states. It is no fact until the owner accepts it."""

    id: str
    kind: SuggestionKind
    capture: str
    ref: str | None
    quote: str
    entity: str  # "me", a speaker's name, or a name or kin word as written.
    type: str | None  # Of an entity.
    field: str | None
    value: str | None  # For a relation, what the entity is to the speaker.
    on: When | None  # An event's date.
    due: When | None
    at: When | None  # When the words were said.
    speaker: str  # "me" for the owner, and empty if it is not known who spoke.
    private: bool
    stale: bool  # A follow-up whose day is long past.


class Suggestions(NamedTuple):
    suggestions: list[Suggestion]
    total: int  # How many wait in the captures that were read.
    complete: bool  # False if older captures were left unread, so that more may wait.


class Settled(NamedTuple):
    """What came of accepting or dismissing a suggestion."""

    id: str  # Of the claim, link, entity, follow-up or dismissal.
    status: Literal["accepted", "dismissed"]
    changed: bool  # False if the archive held that record already.
    suggestion: Suggestion
    remarks: list[str]
