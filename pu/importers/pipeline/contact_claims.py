"""Turning a contact card into claims about a person."""

from pu.facts.claims import write
from pu.facts.claims.request import Request
from pu.facts.entities import edit
from pu.facts.state import FactState
from pu.importers.message import Card
from pu.model.errors import PuError
from pu.store.draft import Draft


def claim(draft: Draft, card: Card, capture: str, private: bool) -> tuple[list[str], list[str]]:
    """Returns the statuses of the new claims, and remarks. A value that differs from the one held is only proposed."""
    people = [entity for entity in FactState(draft.view).find_entities(card.name) if entity.type in (None, "person")]
    if len(people) > 1:
        return [], [f"{card.name} fits more than one person, so that card is kept without claims."]
    statuses, remarks = [], []
    try:
        # A private card must not hide a person who is known already.
        person = edit.add(draft, card.name, "person", card.aliases, private and not people).entity
        for field, value, quote in card.fields:
            request = Request("PATCH", person.id, value, field, sources=[(capture, quote)], source_layer="L2_FORM")
            written = write.write(draft, request._replace(salience=1))
            statuses += [written.status] * (written.outcome == "new")
    except PuError as error:
        remarks.append(f"The card of {card.name} is kept, but not all of it became claims: {error.cause}")
    return statuses, remarks
