"""Which claim holds a field at each valid time, and what a new one would do to that.

Every function takes the claims of one field of one entity. A claim is "undated" if it has no `since` of its own, so
that it starts when it was said.
"""

from bisect import bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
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


def _spells(claims: Sequence[ClaimState]) -> list[tuple[int, int, ClaimState]]:
    """From when and until when each claim in force competes for the field, weakest first.

    Claims rank by start, then by when they were applied. But while a claim that starts earlier and names an undated one
    as displaced holds, the undated one ranks below all others. So it may have two spells, one after the other.
    """
    by_id = {claim.id: claim for claim in claims}
    in_force = [claim for claim in claims if claim.in_force]
    displaced_until: dict[str, int] = {}
    for claim in in_force:
        for id in claim.displaces:
            if id in by_id and by_id[id].start > claim.start:
                displaced_until[id] = max(claim.end, displaced_until.get(id, -FOREVER))

    def strength(chain: list[ClaimState]) -> tuple[int, tuple[int, int], tuple[int, int]]:
        claim, original = chain[0], chain[-1]
        return claim.start, original.applied, claim.applied

    demoted, ranked = [], []
    for chain in sorted((_correction_chain(claim, by_id) for claim in in_force), key=strength):
        claim = chain[0]
        ranks_from = claim.start
        if claim.since is None:
            ranks_from = max(ranks_from, *(displaced_until.get(member.id, -FOREVER) for member in chain))
            demoted.append((claim.start, min(ranks_from, claim.end), claim))
        ranked.append((ranks_from, claim.end, claim))
    return [(start, end, claim) for start, end, claim in demoted + ranked if start < end]


def contenders(claims: Sequence[ClaimState], on: int) -> list[ClaimState]:
    """The claims in force that cover `on`, weakest first."""
    return [claim for start, end, claim in _spells(claims) if start <= on < end]


def winner(claims: Sequence[ClaimState], on: int) -> ClaimState | None:
    """The claim that holds the field at `on`."""
    ranked = contenders(claims, on)
    return ranked[-1] if ranked else None


def holders(claims: Sequence[ClaimState], on: int) -> list[ClaimState]:
    """The `winner` at `on`, after any other values that the owner chose to keep together with it."""
    return next(holders_at_each(claims, [on]))


def holders_at_each(claims: Sequence[ClaimState], moments: Iterable[int]) -> Iterator[list[ClaimState]]:
    """The `holders` at each of these rising moments, found in one sweep through time."""
    spells = _spells(claims)  # A spell's place in this list is its rank.
    groups = _kept_together(claims)
    spells_by_group: dict[str, list[tuple[int, int, ClaimState]]] = {}
    for spell in spells:
        if group := groups.get(spell[2].id):
            spells_by_group.setdefault(group, []).append(spell)
    to_begin = sorted(((start, rank) for rank, (start, _, _) in enumerate(spells)), reverse=True)
    begun: list[int] = []  # Ranks, rising. One that has ended is dropped only when it is the strongest.
    for moment in moments:
        while to_begin and to_begin[-1][0] <= moment:
            insort(begun, to_begin.pop()[1])
        while begun and spells[begun[-1]][1] <= moment:
            begun.pop()
        strongest = [spells[rank][2] for rank in begun[-1:]]
        if strongest and (group := groups.get(strongest[0].id)):
            together = [claim for start, end, claim in spells_by_group[group] if start <= moment < end]
            strongest_by_value = {claim.value: claim for claim in together}
            strongest = [claim for claim in together if strongest_by_value[claim.value] is claim]
        yield strongest


def _kept_together(claims: Sequence[ClaimState]) -> dict[str, str]:
    """For each claim that a chain of keeping and correcting joins to others, an id that stands for them all.

    The chain may pass through claims that are no longer in force, so that reverting one value leaves the others.
    """
    pairs = [(claim.id, kept) for claim in claims for kept in claim.keeps]
    if not pairs:
        return {}
    pairs += [(claim.id, claim.body["corrects"]) for claim in claims if "corrects" in claim.body]
    joined: dict[str, list[str]] = {}
    for one, other in pairs:
        joined.setdefault(one, []).append(other)
        joined.setdefault(other, []).append(one)
    groups: dict[str, str] = {}
    for first in joined:
        to_visit = [first]
        while to_visit:
            if (id := to_visit.pop()) not in groups:
                groups[id] = first
                to_visit += joined[id]
    return groups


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
    dated = sorted((claim.start, claim.end) for claim in later if claim.since)
    latest_ends = [-FOREVER, *accumulate((end for _, end in dated), max)]  # Of none, of the first, of the first two...

    def is_covered_by_dated(moment: int) -> bool:
        return latest_ends[bisect_right(dated, (moment, FOREVER))] > moment

    if new.said and "backlog" in new.body:
        later = [claim for claim in later if claim.start <= new.said.last + SECOND]  # Times may be rounded down.
    undated = [claim for claim in later if claim.since is None]
    return [claim for claim in undated if new.covers(claim.start) and not is_covered_by_dated(claim.start)]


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
    moments = sorted(filter(new.covers, boundaries))
    for old_holders, new_holders in zip(holders_at_each(claims, moments), holders_at_each(after, moments), strict=True):
        for old_holder in old_holders:
            if old_holder not in new_holders:
                displaced.add(old_holder.id)
                changes |= all(holder.value != old_holder.value for holder in new_holders)
    return Effect([claim.id for claim in others if claim.id in displaced], changes)


def is_stale(claims: Sequence[ClaimState], proposal: ClaimState) -> bool:
    """Whether the field has changed since a proposal was made.

    It has if the proposal would now displace other claims than it named, or if a later claim has changed one of them.
    """
    named = set(proposal.displaces)
    if set(effect(claims, proposal).displaces) != named:
        return True
    values = {claim.id: claim.value for claim in claims}
    later = [claim for claim in claims if claim.in_force and claim.applied > proposal.applied]
    return any(id in named and values.get(id) != claim.value for claim in later for id in claim.displaces)
