"""Turning a contact card into claims about a person."""

from pu.facts.claims import write
from pu.facts.claims.request import Request
from pu.facts.entities import edit
from pu.facts.state import FactState
from pu.importers.reader_types import Card
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.store.draft import Draft

_SALIENCE = 1  # A detail from an address book is worth keeping, but is no event in the person's life.


def add_claims(draft: Draft, card: Card, capture_id: str, *, private: bool) -> tuple[list[str], str | None]:
    """Claim each field of a card, quoting its capture. A value that differs from the one held is only proposed.

    Returns the statuses of the new claims, and a notice if some of the card could not be claimed.
    """
    people = [entity for entity in FactState(draft.view).find_entities(card.name) if entity.type in (None, "person")]
    if len(people) > 1:
        return [], f"{card.name} fits more than one person, so that card is kept without claims."
    statuses: list[str] = []
    try:
        # A private card must not hide a person who is known already.
        person = edit.add(draft, card.name, "person", card.aliases, private and not people).entity
        for field, value, quote in card.fields:
            request = Request(
                kind="PATCH",
                subject=person.id,
                value=value,
                field=field,
                sources=[(capture_id, quote)],
                source_layer="L2_FORM",
                salience=_SALIENCE,
            )
            written = write.write(draft, request)
            if written.outcome == "new":
                statuses.append(written.status)
    except PuError as error:
        return statuses, Message("importers.contact-partly-claimed", contact=card.name, error=error.cause)
    return statuses, None
