"""What the archive already holds of a suggestion: a record that says the same, or the owner's dismissal."""

from functools import cached_property
from typing import TYPE_CHECKING

from pu.derive.suggestions import people
from pu.derive.suggestions.changes import Value
from pu.derive.suggestions.reading import Mention, said, subject_of
from pu.derive.suggestions.suggestion import Suggestion
from pu.facts.state import FactState
from pu.model.claims import FOREVER, ClaimState
from pu.model.entities import Entity
from pu.model.names import name_key
from pu.model.time import decode_when
from pu.store.index import keys

if TYPE_CHECKING:
    from pu.model.record_types import DismissalBody, FollowupBody


class Known:
    """It caches what it looks up, so make a new one after adding to a draft."""

    def __init__(self, state: FactState) -> None:
        self.state = state
        self._entities: dict[str, list[Entity]] = {}

    def entities(self, name: str) -> list[Entity]:
        if name not in self._entities:
            self._entities[name] = people.find(self.state, name)
        return self._entities[name]

    def _ids(self, name: str) -> list[str]:
        return [id for entity in self.entities(name) for id in entity.ids]

    @cached_property
    def _dismissals(self) -> "dict[str, list[DismissalBody]]":
        found: dict[str, list[DismissalBody]] = {}
        for record in self.state.active(self.state.view.records(keys.DISMISSALS)):
            found.setdefault(record.body["digest"], []).append(record.body)
        return found

    def dismissals(self, mention: Mention) -> "list[DismissalBody]":
        """Those of the same statement, in any capture that this view may see."""
        same = self._dismissals.get(mention.digest, ())
        return [body for body in same if self.state.view.capture(body["target"], text=False)]

    def record_id(self, mention: Mention) -> str | None:
        """The entity, link, event or follow-up that says the same. One that was taken back counts: it was decided."""
        suggestion = mention.suggestion
        if suggestion.kind == "entity":
            return next(iter(self._ids(subject_of(suggestion))), None)
        if suggestion.kind == "relation":
            return self._link_id(suggestion)
        return self._event_id(suggestion) if suggestion.kind == "event" else self._followup_id(mention)

    def _link_id(self, suggestion: Suggestion) -> str | None:
        speaker_ids, label = self._ids(suggestion.speaker), people.word_key(suggestion.value or "")
        for record in self.state.view.records(*map(keys.links_of, self._ids(subject_of(suggestion)))):
            is_same = (
                record.body["entities"][0] in speaker_ids and people.word_key(record.body.get("label", "")) == label
            )
            if is_same and self.state.record_visible(record):
                return record.body["id"]
        return None

    def _event_id(self, suggestion: Suggestion) -> str | None:
        statements = (keys.statement(id, suggestion.value or "") for id in self._ids(subject_of(suggestion)))
        for claim in self.state.claims(*statements):
            is_same_date = str(claim.on) == str(suggestion.on)
            if is_same_date and claim.state not in ("expired", "withdrawn") and self.state.claim_visible(claim):
                return claim.id
        return None

    @cached_property
    def _followups(self) -> "dict[str, list[FollowupBody]]":
        found: dict[str, list[FollowupBody]] = {}
        for record in filter(self.state.record_visible, self.state.view.records(keys.FOLLOWUPS)):
            found.setdefault(name_key(record.body["text"]), []).append(record.body)
        return found

    def _followup_id(self, mention: Mention) -> str | None:
        """The same words with no date are a new follow-up if they were said after the earlier one fell due."""
        suggestion = mention.suggestion
        for followup in self._followups.get(name_key(suggestion.value or ""), ()):
            due = decode_when(followup["due"])
            assert due is not None
            is_same_day = due.calendar() == suggestion.due.calendar() if suggestion.due else due.last >= mention.start
            if is_same_day or any(quote["capture"] == suggestion.capture for quote in followup["quotes"]):
                return followup["id"]
        return None

    def field_claims(self, suggestion: Suggestion) -> list[ClaimState]:
        """The visible claims of any status for the field that a suggestion would set."""
        entities = self.entities(subject_of(suggestion))
        claims = (claim for entity in entities for claim in self.state.field(entity.id, suggestion.field or ""))
        return list(filter(self.state.claim_visible, claims))

    def field_values(self, mentions: list[Mention]) -> list[Value]:
        """The mentions of one field, together with its claims and dismissals."""
        view = self.state.view
        values = [
            Value(mention.start, mention.position, name_key(mention.suggestion.value or ""), "mentioned", mention)
            for mention in mentions
        ]
        for mention in {mention.digest: mention for mention in mentions}.values():
            key = name_key(mention.suggestion.value or "")
            captures = (view.capture(body["target"], text=False) for body in self.dismissals(mention))
            values += [Value(said(capture).first, capture.position, key, "refused") for capture in captures if capture]
        for claim in self.field_claims(mentions[0].suggestion):
            if claim.state not in ("expired", "withdrawn"):
                position = view.position(claim.quotes[0]["capture"]) if claim.quotes else None
                stands = claim.in_force or claim.state == "proposed"
                place = FOREVER if position is None else position
                values.append(
                    Value(claim.start, place, name_key(claim.value or ""), "claimed" if stands else "refused")
                )
        return values
