"""Fields that hold several values at once, such as allergies. A new value joins the others unless it replaces one.

All accepted values are kept together, and one that is replaced gets an end date. So the order of accepting does not
change which of them hold.
"""

from collections.abc import Iterator

from pu.derive.suggestions import changes, reading
from pu.facts.claims.build import build_claim
from pu.facts.claims.request import Request, checked
from pu.facts.state import FactState
from pu.model import fields
from pu.model.claims import ClaimState
from pu.model.names import name_key
from pu.model.time import When
from pu.model.vocabulary import ACCEPTED_SUGGESTION
from pu.store.draft import Draft


def kept_beside(rivals: list[ClaimState], new: ClaimState) -> list[str]:
    """The ids of the values that hold when a new one starts, and of the next, unless the owner made that a change."""
    kept = fields.holders(rivals, new.start)
    later = (claim for claim in rivals if claim.in_force and claim.start > new.start)
    following = min(later, key=lambda claim: claim.start, default=None)
    if following and (following.keeps or not following.displaces):
        kept.append(following)
    return [claim.id for claim in kept if claim.value is not None]


def end_replaced(draft: Draft, new: ClaimState) -> str:
    """End the earlier values that a new one replaces, and the new one if a later replaces it. Return its id then."""
    state = FactState(draft.view)
    reader = reading.Reader(state)
    others = [claim for claim in state.rivals(new) if claim.in_force and claim.id != new.id]
    for claim in others:
        if said := next(_replacements(reader, state, claim, by=new), None):
            _end(draft, claim, said, by=new)
    for claim in sorted(others, key=lambda claim: claim.start):
        if said := next(_replacements(reader, state, new, by=claim), None):
            return _end(draft, new, said, by=claim)
    return new.id


def _replacements(reader: reading.Reader, state: FactState, old: ClaimState, by: ClaimState) -> Iterator[When]:
    """When the notes behind one claim said that it takes the place of an earlier one."""
    if not (old.value and by.value and old.start < by.start < old.end) or name_key(old.value) == name_key(by.value):
        return
    for capture in filter(None, (state.view.capture(quote["capture"]) for quote in by.body["quotes"])):
        for mention in reader.mentions(capture):
            is_of_claim = mention.suggestion.field == by.body["field"] and mention.start == by.start
            if is_of_claim and changes.replaces(mention, name_key(old.value)):
                yield reading.said(capture)


def _end(draft: Draft, old: ClaimState, until: When, by: ClaimState) -> str:
    """Correct a claim with a copy that has an end date. The date is as private as the claim that gives it."""
    view = draft.view
    sources = [view.named_capture(quote["capture"]) for quote in old.body["quotes"]]
    request = Request(
        kind="PATCH",
        subject=old.body["entities"][0],
        value=old.value,
        field=old.body["field"],
        until=until,
        sources=[(source.id, source.text) for source in sources],
        source_layer=old.body["source_layer"],
        confidence=old.body["confidence"],
        salience=old.body["salience"],
        corrects=old.id,
        private="private" in by.body,
    )
    body = build_claim(draft, checked(request), sources, remarks=[]).body
    body["quotes"] = old.body["quotes"]  # The same words, where the request gave whole captures.
    draft.extend([body])
    draft.add("decision", target=body["id"], action="confirm", by="owner", reason=ACCEPTED_SUGGESTION)
    return body["id"]
