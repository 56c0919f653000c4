"""What the rules report."""

from typing import NamedTuple

from pu.model.time import When


class Finding(NamedTuple):
    kind: str  # entity, field, relation, event or followup.
    start: int  # The quote, in characters of the text: a sentence or a clause.
    end: int
    entity: str | None = None  # None for the speaker; else the name or kin word as written.
    type: str | None = None  # For an entity: person, place or organization.
    field: str | None = None
    value: str | None = None  # A substring of the text. For a relation, what the entity is to the speaker.
    on: When | None = None  # An event's date.
    due: When | None = None  # A follow-up's date.
    replaces: str | None = None  # The value that this one is said to take the place of, or "" if that is not named.
