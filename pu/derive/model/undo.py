"""Taking back a derivation by appending. A view of an earlier time still shows what it made."""

from typing import NamedTuple

from pu.facts import followups
from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, quoted
from pu.model.messages import Message
from pu.store.draft import Draft
from pu.store.index import keys

_REASON = "its derivation was undone"


class Retracted(NamedTuple):
    """What undoing a derivation took back."""

    batch: str
    captures: int  # Unread again. All the counts are 0 if it had been undone already.
    claims: int
    kept: int  # Claims that stay, because the owner confirmed them or something else has come to support them.
    dry_run: bool


def undo(draft: Draft, typed: str, dry_run: bool) -> Retracted:
    """Cues stop counting, claims are withdrawn, links, aliases and types reverted, and follow-ups closed."""
    view = draft.view
    derivation = view.resolve(typed)
    record = view.record(derivation)
    if record is None or record.body["type"] != "derivation":
        cause = f"{quoted(typed)} is not a derivation's batch."
        raise NotFoundError("not-found", cause, Message("derive.not-a-derivation"), id=typed)
    if view.has(keys.retraction_of(derivation)):
        return Retracted(derivation, captures=0, claims=0, kept=0, dry_run=dry_run)

    state = FactState(view)
    readings = [reading.body for reading in view.records(keys.readings_in(derivation))]
    made_ids = dict.fromkeys(id for reading in readings for id in reading.get("made", ()))
    made = [found for found in map(view.record, made_ids) if found]  # One may have been forgotten.
    live = [claim for claim in state.claim_states(made) if claim.state in ("applied", "proposed")]
    withdrawn = [
        claim
        for claim in live
        if not salience.owner_stands_behind(claim) and all(source.body["id"] in made_ids for source in claim.evidence)
    ]
    reverted = state.active(one for one in made if one.body["type"] in ("link", "name", "trait"))
    still_open = followups.among(state, made)

    for claim in withdrawn:
        draft.add("decision", target=claim.id, action="withdraw", by="owner", reason=_REASON)
    for one in reverted:
        draft.add("decision", target=one.body["id"], action="revert", by="owner", reason=_REASON)
    for followup in still_open:
        draft.add("step", target=followup.id, action="close", reason=_REASON)
    draft.add("retraction", derivation=derivation)
    captures = len({reading["target"] for reading in readings})
    return Retracted(derivation, captures, claims=len(withdrawn), kept=len(live) - len(withdrawn), dry_run=dry_run)
