"""What a careful reader would query in a sound archive, found by rules.

Each finding's fix is a command that runs as it is. Another way to settle it follows as a shell comment.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pu.facts import open_captures
from pu.facts.claims import proposals
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.errors import quoted
from pu.model.time import DAY, instant
from pu.model.vocabulary import ME
from pu.upkeep.findings import Finding
from pu.upkeep.review import contradictions, duplicates, quote_support

_OPEN_DAYS, _PROPOSAL_DAYS, _FLAG_DAYS = 7, 14, 30
_PILE, _OWNER_PILE = 5, 10
_MOST_CORRECTED = 10


class Corrected(NamedTuple):
    id: str
    subject: str
    times: int


class Review(NamedTuple):
    status: str  # "clean" or "warnings"
    findings: list[Finding]
    checked: dict[str, int]
    corrected: list[Corrected]  # What has been corrected most.


def _finding(code: str, kind: str, id: str, message: str, fix: str) -> Finding:
    return Finding(code, "warning", f"{kind} {id}", message, fix)


def _says(state: FactState, claim: ClaimState) -> str:
    names = [entity.name for entity in state.entities(claim.body["entities"][:1])]
    return quoted(f"{' · '.join(filter(None, (*names, claim.body.get('field'))))}: {claim.value or '(unset)'}", 80)


def _is_checked(state: FactState, claim: ClaimState) -> bool:
    """Whether the owner has looked at it, and said so in a note."""
    notes = (remark for remark in state.remarks_on(claim) if remark.kind == "ANNOTATE" and remark.authority == 0)
    return any((note.value or "").lower().startswith("checked") for note in notes)


def _revert_or_check(state: FactState, claim: ClaimState) -> str:
    short = state.view.short(claim.id)
    return f"pu revert {short}  # or, if it is right: pu note {short} checked"


def check_support(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for claim in current:
        if claim.kind in ("PATCH", "ASSERT") and not _is_checked(state, claim):
            for code, message in quote_support.doubts(state, claim):
                fix = _revert_or_check(state, claim)
                yield _finding(code, "claim", claim.id, f"{_says(state, claim)}. {message}", fix)


def check_hypotheses(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for guess, fact in contradictions.promoted_guesses(state, current):
        if not _is_checked(state, fact):
            ours, theirs = state.view.short(fact.id), state.view.short(guess.id)
            message = f"{_says(state, fact)} repeats the hypothesis {theirs} as a fact."
            fix = f"pu revert {ours}  # or, if it is now known: pu revert {theirs}"
            yield _finding("hypothesis-as-fact", "claim", fact.id, message, fix)


def check_contradictions(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for first, second in contradictions.among(state, current):
        if not _is_checked(state, second):
            a, b = state.view.short(first.id), state.view.short(second.id)
            message = f"{_says(state, first)} and {_says(state, second)} both stand."
            fix = f"pu revert {a}  # or: pu revert {b}; or, if both hold: pu note {b} checked"
            yield _finding("contradiction", "claim", second.id, message, fix)


def check_duplicates(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for first, second in duplicates.likely(state):
        both = f"{state.view.short(second.id)} {state.view.short(first.id)}"
        message = f"{quoted(first.name)} and {quoted(second.name)} may be one."
        fix = f'pu entity merge {both}  # or, if they differ: pu entity link {both} --as "is not"'
        yield _finding("duplicate-entities", "entity", second.id, message, fix)


def check_footprints(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    piles: Counter[str] = Counter()
    for claim in (claim for claim in current if claim.kind == "ASSERT"):
        ids = [entity.id for entity in state.entities(claim.body["entities"])]
        for id in [id for id in ids if id != ME] or ids:
            piles[id] = piles[id] + 1 if "footprint" in claim.body else 0
    for entity in state.entities(id for id, count in piles.items() if count >= (_OWNER_PILE if id == ME else _PILE)):
        message = f"There are {piles[entity.id]} footprints about {quoted(entity.name)}, and no statement since."
        fix = f'pu assert {"me" if entity.id == ME else state.view.short(entity.id)} "WHAT THEY ADD UP TO"'
        yield _finding("footprints", "entity", entity.id, message, fix)


def check_waiting(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    view = state.view
    for capture in open_captures.open_captures(view):
        if (days := (view.now - instant(capture.recorded)) // DAY) >= _OPEN_DAYS:
            message = f"{quoted(capture.text or capture.name, 80)} has been open for {days} days."
            fix = f'pu close {view.short(capture.id)} --reason "nothing new"'
            yield _finding("old-capture", "capture", capture.id, message, fix)
    for claim in (*proposals.waiting(state), *(claim for claim in current if claim.kind == "FLAG")):
        days, short = (view.now - claim.record.time) // DAY, view.short(claim.id)
        message = f"{_says(state, claim)} has waited for {days} days."
        if claim.state == "proposed" and days >= _PROPOSAL_DAYS:
            confirm = f"pu confirm {short}{' --force' * proposals.proposal(state, claim).stale}"
            yield _finding("old-proposal", "claim", claim.id, message, f"pu reject {short}  # or: {confirm}")
        elif days >= _FLAG_DAYS:
            yield _finding("old-flag", "claim", claim.id, message, f"pu resolve {short}")


def _corrections(state: FactState, claims: list[ClaimState]) -> list[Corrected]:
    """By field, statement or capture: how often the user's feedback or a correction said that it was wrong."""
    feedback = state.active(state.view.records("type:feedback"))
    ids = [record.body["target"] for record in feedback if record.body["verdict"] == "corrected"]
    told = set(ids)  # Putting right what the user said was wrong is not a second correction.
    found: dict[str, Corrected] = {}
    for id in [claim.id for claim in claims if claim.corrected_by and claim.id not in told] + ids:
        claim, capture = state.claim(id), state.view.capture(id)
        if claim or capture:
            key = (state.rivals(claim) or [_first_version(state, claim)])[0].id if claim else id
            subject = _says(state, claim) if claim else quoted(capture and (capture.text or capture.name), 80)
            found[key] = Corrected(id, subject, found[key].times + 1 if key in found else 1)
    return sorted(found.values(), key=lambda corrected: -corrected.times)


def _first_version(state: FactState, claim: ClaimState) -> ClaimState:
    while (old := state.claim(claim.body.get("corrects", ""))) and old.record.order < claim.record.order:
        claim = old
    return claim


def _still_wrong(state: FactState, corrected: list[Corrected]) -> Iterator[Finding]:
    for id, subject, times in (one for one in corrected if one.times > 1):
        claim, message = state.claim(id), f"{subject} was corrected {times} times, and still stands."
        if claim and state.is_current(claim) and not _is_checked(state, claim):
            yield _finding("often-corrected", "claim", id, message, _revert_or_check(state, claim))
        elif not claim and not state.view.related("corrects", id):
            fix = f'pu capture --corrects {state.view.short(id)} "WHAT IS RIGHT"'
            yield _finding("often-corrected", "capture", id, message, fix)


CHECKS = (check_support, check_hypotheses, check_contradictions, check_duplicates, check_footprints, check_waiting)


def review(state: FactState) -> Review:
    claims = [claim for claim in state.claims("type:claim") if state.claim_visible(claim)]
    current = [claim for claim in claims if state.is_current(claim)]
    corrected = _corrections(state, claims)
    findings = [*(finding for check in CHECKS for finding in check(state, current)), *_still_wrong(state, corrected)]
    checked = {"claims": len(claims), "entities": len(state.everyone()) - 1}
    return Review("warnings" if findings else "clean", findings, checked, corrected[:_MOST_CORRECTED])
