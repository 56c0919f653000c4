"""Turning a contact card into claims about a person."""

import re
from typing import TYPE_CHECKING

from pu.facts.claims import write
from pu.facts.claims.request import Request
from pu.facts.entities import edit
from pu.facts.state import FactState
from pu.importers.pipeline.same_person import is_same_person
from pu.importers.reader_types import Card
from pu.model.entities import Entity
from pu.model.errors import PuError
from pu.model.messages import Message
from pu.model.records import Capture
from pu.store.draft import Draft
from pu.store.import_state import undone_batches

if TYPE_CHECKING:
    from pu.model.record_types import CaptureBody

_DAY = re.compile("(?:[0-9]{4}|-)-[0-9]{2}-[0-9]{2}")
_MOST_NAMESAKES = 12  # A name on more cards is a label, such as "Spam", and comparing them all would be slow.
_SALIENCE = 1  # A detail from an address book is worth keeping, but is no event in the person's life.


def add_claims(draft: Draft, card: Card, capture: "CaptureBody") -> tuple[list[str], str | None]:
    """Claim each field of a card, quoting its capture. A value that differs from the one held is only proposed.

    Returns the statuses of the new claims, and a notice if the card has a namesake or could not all be claimed.
    """
    state = FactState(draft.view)
    named = [entity for entity in state.find_entities(card.name) if entity.type in (None, "person")]
    people = named if len(named) >= _MOST_NAMESAKES else _who_it_may_be(state, card, capture.get("corrects"), named)
    if len(people) > 1:
        return [], f"{card.name} fits more than one person, so that card is kept without claims."
    statuses: list[str] = []
    notice = None
    private = "private" in capture
    try:
        if named and not people:
            person = edit.add_namesake(draft, card.name, "person", private)
            new, known = draft.view.short(person.id), draft.view.short(named[0].id)
            notice = Message("importers.contact-has-namesake", contact=card.name, new=new, known=known)
            name = person.id
        else:
            name = people[0].id if people else card.name
        # An alias that is another person's name would make that name ambiguous.
        aliases = [alias for alias in card.aliases if not state.find_entities(alias)]
        # A private card must not hide a person who is known already.
        person = edit.add(draft, name, "person", aliases, private and not named).entity
        for field, value, quote in card.fields:
            request = Request(
                kind="PATCH",
                subject=person.id,
                value=value,
                field=field,
                sources=[(capture["id"], quote)],
                source_layer="L2_FORM",
                salience=_SALIENCE,
            )
            written = write.write(draft, request)
            if written.outcome == "new":
                statuses.append(written.status)
    except PuError as error:
        return statuses, Message("importers.contact-partly-claimed", contact=card.name, error=error.cause)
    return statuses, notice


def _who_it_may_be(state: FactState, card: Card, corrects: str | None, named: list[Entity]) -> list[Entity]:
    """Of the people with a card's name, those whom evidence ties it to, or else those who have no card yet."""
    tied, without_card = [], []
    for person in named:
        earlier_cards = _cards_of(state, person)
        if not earlier_cards:
            without_card.append(person)
        elif any(earlier.id == corrects for earlier in earlier_cards):
            return [person]
        elif any(is_same_person(card, earlier) for earlier in earlier_cards) and not _has_other_birthday(
            state, person, card
        ):
            tied.append(person)
    return tied or without_card


def _cards_of(state: FactState, person: Entity) -> list[Capture]:
    """The imported cards that claims about a person quote."""
    evidence = [record.body for claim in state.about(person) for record in claim.evidence]
    ids = {quote["capture"] for body in evidence if body["source_layer"] == "L2_FORM" for quote in body["quotes"]}
    undone = undone_batches(state.view)
    return [
        capture for capture in map(state.view.capture, ids) if capture and capture.batch and capture.batch not in undone
    ]


def _has_other_birthday(state: FactState, person: Entity, card: Card) -> bool:
    """A parent and a child may share a name and a phone. A birthday with no year agrees with any year."""
    claim = state.current_values(person).get("birthday")
    held = claim.value if claim and claim.value else ""
    days = (held, next((value for field, value, _ in card.fields if field == "birthday"), ""))
    if not all(map(_DAY.fullmatch, days)):
        return False
    shorter, longer = sorted((day.lstrip("-") for day in days), key=len)
    return not longer.endswith(shorter)
