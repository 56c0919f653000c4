"""Letting imported records fade when nothing has confirmed them for half a year."""

from typing import NamedTuple

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.claims import made_by
from pu.store.draft import Draft
from pu.store.import_state import batch_size, undone_batches
from pu.store.index import keys


class Fading(NamedTuple):
    batch: str
    captures: int
    claims: int


class Reweighted(NamedTuple):
    applied: bool
    captures: int  # How many fall to salience 0 now.
    claims: int
    batches: list[Fading]


def reweight(draft: Draft, applied: bool) -> Reweighted:
    """Draft a `weight` record for each old import in which something would fade that has not already."""
    view = draft.view
    state = FactState(view)
    undone = undone_batches(view)
    cutoff = view.now - salience.FADES_AFTER
    old_batches = [record.body["id"] for record in view.records(keys.BATCHES) if made_by(record) <= cutoff]
    counted = [
        Fading(batch, _captures_fading(state, batch), _claims_fading(state, batch))
        for batch in old_batches
        if batch not in undone
    ]
    batches = [fading for fading in counted if fading.captures or fading.claims]
    for fading in batches:
        draft.add("weight", batch=fading.batch)
    return Reweighted(
        applied=applied,
        captures=sum(fading.captures for fading in batches),
        claims=sum(fading.claims for fading in batches),
        batches=batches,
    )


def _captures_fading(state: FactState, batch: str) -> int:
    view = state.view
    last_faded = salience.last_fading(state, batch)
    referred_to = view.referred_to_in_batch(batch)
    # The captures that no record refers to all fade the first time, so they need not be looked at one by one.
    count = 0 if last_faded else batch_size(view, batch) - len(referred_to)
    for capture in referred_to:
        faded_already = last_faded and salience.capture_fades(state, capture, last_faded)
        if not faded_already and salience.capture_fades(state, capture, view.now):
            count += 1
    return count


def _claims_fading(state: FactState, batch: str) -> int:
    in_force = [claim for claim in state.claims(keys.in_batch(batch)) if claim.in_force]
    salient = [claim for claim in in_force if salience.claim_salience(state, claim)]
    return sum(1 for claim in salient if salience.claim_fades(state, claim, state.view.now))
