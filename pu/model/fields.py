"""Which claim holds a field at each valid time, and what a new one would do to that."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pu.model.claims import FOREVER, ClaimState


class Effect(NamedTuple):
    displaces: list[str]  # The claims that would lose the field at some valid time, or be corrected.
    changes: bool  # Whether a value that is set, or unset on purpose, would become another.


def _line(claim: ClaimState, by_id: dict[str, ClaimState]) -> list[ClaimState]:
    """A claim, then those whose place it has: a correction that keeps the old claim's start keeps its rank too."""
    line = [claim]
    while (old := by_id.get(line[-1].body.get("corrects", ""))) and old.start == claim.start and old not in line:
        line.append(old)
    return line


def contenders(claims: Sequence[ClaimState], on: int) -> list[ClaimState]:
    """Of one field's claims, those that cover `on`, weakest first: by start, then by when they were applied.

    One with no date of its own yields to a change that was applied against it, even if that starts earlier.
    """
    by_id = {claim.id: claim for claim in claims}
    lines = [_line(claim, by_id) for claim in claims if claim.in_force and claim.covers(on)]
    starts = {old.id: old.start for line in lines if line[0].since is None for old in line}
    yielding = {id for claim, *_ in lines for id in claim.displaces if starts.get(id, -FOREVER) > claim.start}
    lines.sort(
        key=lambda line: (yielding.isdisjoint(c.id for c in line), line[0].start, line[-1].applied, line[0].applied)
    )
    return [line[0] for line in lines]


def winner(claims: Sequence[ClaimState], on: int) -> ClaimState | None:
    """The claim that holds the field at `on`."""
    return next(reversed(contenders(claims, on)), None)


def successors(ranked: Sequence[ClaimState]) -> dict[str, ClaimState]:
    """For each of the `contenders` but the last, the one that took over from it."""
    early = {id: claim for claim in reversed(ranked) for id in claim.displaces}
    return {
        weaker.id: early[weaker.id] if weaker.id in early and early[weaker.id].start < weaker.start else stronger
        for weaker, stronger in pairwise(ranked)
    }


def _trial(claims: Sequence[ClaimState], new: ClaimState) -> list[ClaimState]:
    """A field's claims as they would be if `new` were applied now. It comes last."""
    from copy import copy  # Only a write needs it.

    corrected = next((c for c in claims if c.in_force and c.id == new.body.get("corrects")), None)
    rest = [claim for claim in claims if claim is not corrected and claim.id != new.id]
    trial = copy(new)
    trial.state, trial.applied = "applied", (FOREVER, 0)
    overtaken = _overtaken([claim for claim in rest if claim.in_force], new)
    if corrected:
        retired = copy(corrected)
        retired.corrected_by = new.id
        if corrected.start == new.start:  # It only takes the old claim's place.
            by_id = {claim.id: claim for claim in claims}
            undated = (c for c in rest if c.in_force and c.since is None and c.start > new.start)
            overtaken = [c for c in undated if any(old.id in corrected.displaces for old in _line(c, by_id))]
        rest.append(retired)
    trial.displaces = [claim.id for claim in overtaken]
    return [*rest, trial]


def would_hold(claims: Sequence[ClaimState], new: ClaimState, on: int) -> bool:
    after = _trial(claims, new)
    return winner(after, on) is after[-1]


def effect(claims: Sequence[ClaimState], new: ClaimState) -> Effect:
    """What applying `new` now would do to a field with these claims."""
    others = [claim for claim in claims if claim.in_force and claim.id != new.id]
    trial = _trial(claims, new)
    corrected = {claim.id for claim in others if claim.id == new.body.get("corrects")}
    displaced, changes = {*corrected, *trial[-1].displaces}, bool(corrected)
    # The holder can change only where some claim starts or ends.
    for moment in {moment for c in (*others, new) for moment in (c.start, c.end) if new.covers(moment)}:
        before = winner(claims, moment)
        if before and (after := winner(trial, moment)) is not before:
            displaced.add(before.id)
            changes |= after is None or after.value != before.value
    return Effect([claim.id for claim in others if claim.id in displaced], changes)


def _overtaken(claims: Sequence[ClaimState], new: ClaimState) -> list[ClaimState]:
    """The undated claims heard after `new` starts, unless a dated one in between shows that `new` is older history."""
    later = [claim for claim in claims if claim.start > new.start]
    dated = [claim for claim in later if claim.since]
    return [
        claim
        for claim in later
        if claim.since is None and new.covers(claim.start) and not any(other.covers(claim.start) for other in dated)
    ]


def is_stale(claims: Sequence[ClaimState], proposal: ClaimState) -> bool:
    """Whether the claims that a proposal named are no longer the ones that it would displace, as they were."""
    named = set(proposal.displaces)
    if set(effect(claims, proposal).displaces) != named:
        return True
    return any(
        claim.in_force and claim.applied > proposal.applied and not named.isdisjoint(claim.displaces)
        for claim in claims
    )
