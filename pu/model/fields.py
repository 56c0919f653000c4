"""Which claim holds a field at each valid time, and what a new one would do to that.

Every function takes the claims of one field of one entity. A claim is "undated" if it has no `since` of its own, so
that it starts when it was said.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pu.model.claims import FOREVER, ClaimState
from pu.model.time import SECOND


class Effect(NamedTuple):
    displaces: list[str]  # The claims that would lose the field at some valid time, or be corrected.
    changes: bool  # Whether a value that is set, or unset on purpose, would become another.


def _correction_chain(claim: ClaimState, by_id: dict[str, ClaimState]) -> list[ClaimState]:
    """A claim, the one that it corrects, and so on, for as long as they have the same start.

    A correction that keeps the start of the old claim takes over its rank too.
    """
    chain = [claim]
    while (old := by_id.get(chain[-1].body.get("corrects", ""))) and old.start == claim.start and old not in chain:
        chain.append(old)
    return chain


def contenders(claims: Sequence[ClaimState], on: int) -> list[ClaimState]:
    """The claims in force that cover `on`, weakest first: by start, then by when they were applied.

    An undated claim ranks below a claim that names it as displaced, even if that one starts earlier.
    """
    by_id = {claim.id: claim for claim in claims}
    chains = [_correction_chain(claim, by_id) for claim in claims if claim.in_force and claim.covers(on)]
    undated_starts = {member.id: member.start for chain in chains if chain[0].since is None for member in chain}
    displaced_by_earlier = {
        id for claim, *_ in chains for id in claim.displaces if undated_starts.get(id, -FOREVER) > claim.start
    }

    def strength(chain: list[ClaimState]) -> tuple[bool, int, tuple[int, int], tuple[int, int]]:
        claim, original = chain[0], chain[-1]
        keeps_its_rank = displaced_by_earlier.isdisjoint(member.id for member in chain)
        return keeps_its_rank, claim.start, original.applied, claim.applied

    return [chain[0] for chain in sorted(chains, key=strength)]


def winner(claims: Sequence[ClaimState], on: int) -> ClaimState | None:
    """The claim that holds the field at `on`."""
    ranked = contenders(claims, on)
    return ranked[-1] if ranked else None


def holders(claims: Sequence[ClaimState], on: int) -> list[ClaimState]:
    """The `winner` at `on`, after any other values that the owner chose to keep together with it."""
    ranked = contenders(claims, on)
    if not ranked or not any(claim.keeps for claim in claims):
        return ranked[-1:]
    together = _kept_together(claims, ranked[-1])
    strongest_by_value = {claim.value: claim for claim in ranked if claim.id in together}
    return [claim for claim in ranked if strongest_by_value.get(claim.value) is claim]


def _kept_together(claims: Sequence[ClaimState], member: ClaimState) -> set[str]:
    """The ids of a claim and of all that a chain of keeping and correcting joins to it.

    The chain may pass through claims that are no longer in force, so that reverting one value leaves the others.
    """
    pairs = [{claim.id, kept} for claim in claims for kept in claim.keeps]
    pairs += [{claim.id, claim.body["corrects"]} for claim in claims if "corrects" in claim.body]
    together = {member.id}
    while joined := [pair for pair in pairs if len(pair & together) == 1]:
        together.update(*joined)
    return together


def successors(ranked: Sequence[ClaimState]) -> dict[str, ClaimState]:
    """By id, the claim that took over from each of the `contenders` but the last.

    That is the next stronger one, unless a claim that starts earlier names it as displaced.
    """
    displacers = {id: claim for claim in reversed(ranked) for id in claim.displaces}
    found = {}
    for weaker, stronger in pairwise(ranked):
        displacer = displacers.get(weaker.id)
        found[weaker.id] = displacer if displacer and displacer.start < weaker.start else stronger
    return found


def _as_if_applied(claims: Sequence[ClaimState], new: ClaimState) -> list[ClaimState]:
    """The claims as they would be if `new` were applied now, with a copy of `new` last. No argument is changed."""
    from copy import copy  # Only a write needs it.

    corrected = next((claim for claim in claims if claim.in_force and claim.id == new.body.get("corrects")), None)
    others = [claim for claim in claims if claim is not corrected and claim.id != new.id]
    others_in_force = [claim for claim in others if claim.in_force]
    if corrected and corrected.start == new.start:
        # `new` only takes the old claim's place, so it displaces no more than that one did.
        by_id = {claim.id: claim for claim in claims}
        displaced = [
            claim
            for claim in others_in_force
            if claim.since is None
            and claim.start > new.start
            and any(member.id in corrected.displaces for member in _correction_chain(claim, by_id))
        ]
    else:
        displaced = _undated_claims_displaced(others_in_force, new)

    if corrected:
        retired = copy(corrected)
        retired.corrected_by = new.id
        others.append(retired)
    applied = copy(new)
    applied.state = "applied"
    applied.applied = (FOREVER, 0)  # Later than every other claim.
    applied.displaces = [claim.id for claim in displaced]
    return [*others, applied]


def _undated_claims_displaced(claims: Sequence[ClaimState], new: ClaimState) -> list[ClaimState]:
    """The undated claims that were said while `new` holds.

    One is left out if a dated claim that starts after `new` covers it, since `new` is then older history. So is
    one that was said after the words of a claim from the backlog, since those words could not know of it.
    """
    later = [claim for claim in claims if claim.start > new.start]
    dated = [claim for claim in later if claim.since]
    if new.said and "backlog" in new.body:
        later = [claim for claim in later if claim.start <= new.said.last + SECOND]  # Times may be rounded down.
    return [
        claim
        for claim in later
        if claim.since is None and new.covers(claim.start) and not any(other.covers(claim.start) for other in dated)
    ]


def would_hold(claims: Sequence[ClaimState], new: ClaimState, on: int) -> bool:
    """Whether `new` would hold the field at `on` if it were applied now."""
    after = _as_if_applied(claims, new)
    return after[-1] in holders(after, on)


def effect(claims: Sequence[ClaimState], new: ClaimState) -> Effect:
    """What applying `new` now would do to a field with these claims."""
    others = [claim for claim in claims if claim.in_force and claim.id != new.id]
    after = _as_if_applied(claims, new)
    corrected = {claim.id for claim in others if claim.id == new.body.get("corrects")}
    displaced = {*corrected, *after[-1].displaces}
    changes = bool(corrected)
    # The holder can change only where some claim starts or ends.
    boundaries = {moment for claim in (*others, new) for moment in (claim.start, claim.end)}
    for moment in filter(new.covers, boundaries):
        new_holders = holders(after, moment)
        for old_holder in holders(claims, moment):
            if old_holder not in new_holders:
                displaced.add(old_holder.id)
                changes |= all(holder.value != old_holder.value for holder in new_holders)
    return Effect([claim.id for claim in others if claim.id in displaced], changes)


def is_stale(claims: Sequence[ClaimState], proposal: ClaimState) -> bool:
    """Whether the field has changed since a proposal was made.

    It has if the proposal would now displace other claims than it named, or if a later claim has displaced one of them.
    """
    named = set(proposal.displaces)
    if set(effect(claims, proposal).displaces) != named:
        return True
    return any(
        claim.in_force and claim.applied > proposal.applied and not named.isdisjoint(claim.displaces)
        for claim in claims
    )
