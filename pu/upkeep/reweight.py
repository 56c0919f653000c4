"""Letting imported records fade when nothing has confirmed them for half a year."""

from typing import NamedTuple

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.claims import made
from pu.store.draft import Draft
from pu.store.import_state import batch_size, undone_batches


class Fading(NamedTuple):
    batch: str
    captures: int
    claims: int


class Reweighted(NamedTuple):
    applied: bool
    captures: int  # How many fall to salience 0 now.
    claims: int
    batches: list[Fading]


def _fading(state: FactState, batch: str) -> Fading:
    """What of one import would fade now, and has not already."""
    view, now, before = state.view, state.view.now, salience.last_fading(state, batch)
    inside = "n IN (SELECT c.n FROM runs JOIN captures c ON c.n BETWEEN first AND last WHERE runs.batch = ?)"
    noticed = "EXISTS (SELECT 1 FROM subjects WHERE key IN ('source:' || captures.id, 'of:' || captures.id))"
    cited = list(view.select(f"{inside} AND {noticed}", (batch,), text=False))
    captures = 0 if before else batch_size(view, batch) - len(cited)
    for capture in cited:
        captures += salience.capture_fades(state, capture, now) and not (
            before and salience.capture_fades(state, capture, before)
        )
    claims = [
        claim for claim in state.claims(f"batch:{batch}") if claim.in_force and salience.claim_salience(state, claim)
    ]
    return Fading(batch, captures, sum(salience.claim_fades(state, claim, now) for claim in claims))


def reweight(draft: Draft, applied: bool) -> Reweighted:
    view = draft.view
    state, undone = FactState(view), undone_batches(view)
    old = [r.body["id"] for r in view.records("type:batch") if made(r)[0] <= view.now - salience.FADES_AFTER]
    found = [_fading(state, batch) for batch in old if batch not in undone]
    found = [fading for fading in found if fading.captures or fading.claims]
    for fading in found:
        draft.add("weight", batch=fading.batch)
    return Reweighted(applied, sum(f.captures for f in found), sum(f.claims for f in found), found)
