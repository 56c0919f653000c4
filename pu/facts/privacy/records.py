"""Which entities, claims, links, follow-ups and texts an agent may see. Ask through the methods of `FactState`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pu.model.entities import Entity
    from pu.model.record_types import Body, ClaimBody, FollowupBody, LinkBody
    from pu.model.records import Record
    from pu.store.index.view import View


def visible_entities(view: View, entities: Iterable[Entity]) -> list[Entity]:
    """An entity is withheld if it is private, or a private one was merged into it."""
    return [entity for entity in entities if view.private_entities.isdisjoint(entity.ids)]


def secret_test(private_entities: Iterable[Entity]) -> Callable[[str], bool]:
    """A test for whether a text is withheld, which it is if it holds any name of a private entity."""
    from pu.facts.entities.name_matching import name_matcher, searchable_names

    return name_matcher([name for entity in private_entities for name in searchable_names(entity)])


def agent_may_see(view: View, record: Record[Body], is_secret: Callable[[str | None], bool]) -> bool:
    """Whether a claim, link or follow-up gives away nothing private. An agent sees no other type of record."""
    body = record.body
    if "entities" not in body:
        return False
    if body["id"] in view.private_records:
        return False
    if "private" in body or not view.private_entities.isdisjoint(body["entities"]):
        return False
    if any(is_secret(text) for text in _free_texts(body)):
        return False
    if body["type"] == "claim":
        earlier_claims = _referred_to(view, body, before=record.order)
        if not all(agent_may_see(view, earlier, is_secret) for earlier in earlier_claims):
            return False
    return not _quotes_hidden_capture(view, body)


def _free_texts(body: ClaimBody | LinkBody | FollowupBody) -> list[str | None]:
    """The parts of a record in which a name could be written."""
    if body["type"] == "claim":
        return [body.get("value"), body.get("field"), body.get("phase")]
    if body["type"] == "link":
        return [body.get("label")]
    return [body["text"]]


def _referred_to(view: View, body: ClaimBody, before: int) -> list[Record[Body]]:
    """The claims that this one remarks on or corrects. Only earlier ones count, so following them always ends."""
    records = (view.record(id) for id in (body.get("target"), body.get("corrects")) if id is not None)
    return [record for record in records if record and record.order < before]


def _quotes_hidden_capture(view: View, body: ClaimBody | LinkBody | FollowupBody) -> bool:
    positions = (view.position(quote["capture"]) for quote in body.get("quotes", ()))
    return any(position is not None and view.is_hidden(position) for position in positions)
