"""Which claim holds a field at each valid time, and what a new one would do to that."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from pu.model.claims import FOREVER, Standing


class Effect(NamedTuple):
    displaces: list[str]  # The claims that would lose the field at some valid time, or be corrected.
    changes: bool  # Whether a value that is set, or unset on purpose, would become another.


def winner(claims: Sequence[Standing], on: int) -> Standing | None:
    """Of one field's claims, the one that holds at `on`: the latest start, then the later applied.

    One with no date of its own yields to a change that was applied against it, even if that starts earlier.
    """
    covering = [claim for claim in claims if claim.in_force and claim.covers(on)]
    starts = {claim.id: claim.start for claim in covering if claim.since is None}
    yielding = {id for claim in covering for id in claim.displaces if starts.get(id, -FOREVER) > claim.start}
    return max((c for c in covering if c.id not in yielding), key=lambda c: (c.start, c.applied), default=None)


def effect(claims: Sequence[Standing], new: Standing) -> Effect:
    """What applying `new` now would do to a field with these claims."""
    others = [claim for claim in claims if claim.in_force and claim.id != new.id]
    corrected = next((claim for claim in others if claim.id == new.body.get("corrects")), None)
    rest = [claim for claim in others if claim is not corrected]
    trial = copy(new)
    trial.state, trial.applied = "applied", (FOREVER, 0)
    # A correction that keeps the old claim's dates only takes its place.
    in_place = corrected is not None and corrected.start == new.start
    trial.displaces = corrected.displaces if corrected and in_place else [c.id for c in _overtaken(rest, new)]
    displaced, changes = {corrected.id} if corrected else set(), corrected is not None
    # Only a claim that is in force when the new one starts, or starts later, can be affected.
    for moment in {moment for c in (*others, new) for moment in (c.start, c.end) if new.covers(moment)}:
        before = winner(others, moment)
        if before and (after := winner([*rest, trial], moment)) is not before:
            displaced.add(before.id)
            changes |= after is None or after.value != before.value
    if corrected and in_place:
        displaced.update(trial.displaces)
    return Effect([claim.id for claim in others if claim.id in displaced], changes)


def _overtaken(claims: Sequence[Standing], new: Standing) -> list[Standing]:
    """The undated claims heard after `new` starts, unless a dated one in between shows that `new` is older history."""
    later = [claim for claim in claims if claim.start > new.start]
    return [
        claim
        for claim in later
        if claim.since is None
        and new.covers(claim.start)
        and not any(other.since and other.covers(claim.start) for other in later)
    ]


def is_stale(claims: Sequence[Standing], proposal: Standing) -> bool:
    """Whether the claims that a proposal named are no longer the ones that it would displace, as they were."""
    named = set(proposal.displaces)
    if set(effect(claims, proposal).displaces) != named:
        return True
    return any(
        claim.in_force and claim.applied > proposal.applied and not named.isdisjoint(claim.displaces)
        for claim in claims
    )
