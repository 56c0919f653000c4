"""What a careful reader would query in a sound archive, found by rules.

Each finding's fix is a command that runs as it is. Another way to settle it follows as a shell comment.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pu.facts import open_captures
from pu.facts.claims import proposals
from pu.facts.state import Memory
from pu.model.claims import Standing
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


def _says(memory: Memory, claim: Standing) -> str:
    names = [entity.name for entity in memory.entities(claim.body["entities"][:1])]
    return quoted(f"{' · '.join(filter(None, (*names, claim.body.get('field'))))}: {claim.value or '(unset)'}", 80)


def _is_checked(memory: Memory, claim: Standing) -> bool:
    """Whether the owner has looked at it, and said so in a note."""
    notes = (remark for remark in memory.remarks_on(claim) if remark.kind == "ANNOTATE" and remark.authority == 0)
    return any((note.value or "").lower().startswith("checked") for note in notes)


def _revert_or_check(memory: Memory, claim: Standing) -> str:
    short = memory.view.short(claim.id)
    return f"pu revert {short}  # or, if it is right: pu note {short} checked"


def check_support(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for claim in current:
        if claim.kind in ("PATCH", "ASSERT") and not _is_checked(memory, claim):
            for code, message in quote_support.doubts(memory, claim):
                fix = _revert_or_check(memory, claim)
                yield _finding(code, "claim", claim.id, f"{_says(memory, claim)}. {message}", fix)


def check_hypotheses(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for guess, fact in contradictions.promoted_guesses(memory, current):
        if not _is_checked(memory, fact):
            ours, theirs = memory.view.short(fact.id), memory.view.short(guess.id)
            message = f"{_says(memory, fact)} repeats the hypothesis {theirs} as a fact."
            fix = f"pu revert {ours}  # or, if it is now known: pu revert {theirs}"
            yield _finding("hypothesis-as-fact", "claim", fact.id, message, fix)


def check_contradictions(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for first, second in contradictions.among(memory, current):
        if not _is_checked(memory, second):
            a, b = memory.view.short(first.id), memory.view.short(second.id)
            message = f"{_says(memory, first)} and {_says(memory, second)} both stand."
            fix = f"pu revert {a}  # or: pu revert {b}; or, if both hold: pu note {b} checked"
            yield _finding("contradiction", "claim", second.id, message, fix)


def check_duplicates(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for first, second in duplicates.likely(memory):
        both = f"{memory.view.short(second.id)} {memory.view.short(first.id)}"
        message = f"{quoted(first.name)} and {quoted(second.name)} may be one."
        fix = f'pu entity merge {both}  # or, if they differ: pu entity link {both} --as "is not"'
        yield _finding("duplicate-entities", "entity", second.id, message, fix)


def check_footprints(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    piles: Counter[str] = Counter()
    for claim in (claim for claim in current if claim.kind == "ASSERT"):
        ids = [entity.id for entity in memory.entities(claim.body["entities"])]
        for id in [id for id in ids if id != ME] or ids:
            piles[id] = piles[id] + 1 if "footprint" in claim.body else 0
    for entity in memory.entities(id for id, count in piles.items() if count >= (_OWNER_PILE if id == ME else _PILE)):
        message = f"There are {piles[entity.id]} footprints about {quoted(entity.name)}, and no statement since."
        fix = f'pu assert {"me" if entity.id == ME else memory.view.short(entity.id)} "WHAT THEY ADD UP TO"'
        yield _finding("footprints", "entity", entity.id, message, fix)


def check_waiting(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    view = memory.view
    for capture in open_captures.open_captures(view):
        if (days := (view.now - instant(capture.recorded)) // DAY) >= _OPEN_DAYS:
            message = f"{quoted(capture.text or capture.name, 80)} has been open for {days} days."
            fix = f'pu close {view.short(capture.id)} --reason "nothing new"'
            yield _finding("old-capture", "capture", capture.id, message, fix)
    for claim in (*proposals.waiting(memory), *(claim for claim in current if claim.kind == "FLAG")):
        days, short = (view.now - claim.record.time) // DAY, view.short(claim.id)
        message = f"{_says(memory, claim)} has waited for {days} days."
        if claim.state == "proposed" and days >= _PROPOSAL_DAYS:
            confirm = f"pu confirm {short}{' --force' * proposals.proposal(memory, claim).stale}"
            yield _finding("old-proposal", "claim", claim.id, message, f"pu reject {short}  # or: {confirm}")
        elif days >= _FLAG_DAYS:
            yield _finding("old-flag", "claim", claim.id, message, f"pu resolve {short}")


def _corrections(memory: Memory, claims: list[Standing]) -> list[Corrected]:
    """By field, statement or capture: how often the user's feedback or a correction said that it was wrong."""
    feedback = memory.active(memory.view.records("type:feedback"))
    ids = [record.body["target"] for record in feedback if record.body["verdict"] == "corrected"]
    told = set(ids)  # Putting right what the user said was wrong is not a second correction.
    found: dict[str, Corrected] = {}
    for id in [claim.id for claim in claims if claim.corrected_by and claim.id not in told] + ids:
        claim, capture = memory.claim(id), memory.view.capture(id)
        if claim or capture:
            key = (memory.rivals(claim) or [_first_version(memory, claim)])[0].id if claim else id
            subject = _says(memory, claim) if claim else quoted(capture and (capture.text or capture.name), 80)
            found[key] = Corrected(id, subject, found[key].times + 1 if key in found else 1)
    return sorted(found.values(), key=lambda corrected: -corrected.times)


def _first_version(memory: Memory, claim: Standing) -> Standing:
    while (old := memory.claim(claim.body.get("corrects", ""))) and old.record.order < claim.record.order:
        claim = old
    return claim


def _still_wrong(memory: Memory, corrected: list[Corrected]) -> Iterator[Finding]:
    for id, subject, times in (one for one in corrected if one.times > 1):
        claim, message = memory.claim(id), f"{subject} was corrected {times} times, and still stands."
        if claim and memory.is_current(claim) and not _is_checked(memory, claim):
            yield _finding("often-corrected", "claim", id, message, _revert_or_check(memory, claim))
        elif not claim and not memory.view.related("corrects", id):
            fix = f'pu capture --corrects {memory.view.short(id)} "WHAT IS RIGHT"'
            yield _finding("often-corrected", "capture", id, message, fix)


CHECKS = (check_support, check_hypotheses, check_contradictions, check_duplicates, check_footprints, check_waiting)


def review(memory: Memory) -> Review:
    claims = [claim for claim in memory.claims("type:claim") if memory.shows(claim)]
    current = [claim for claim in claims if memory.is_current(claim)]
    corrected = _corrections(memory, claims)
    findings = [*(finding for check in CHECKS for finding in check(memory, current)), *_still_wrong(memory, corrected)]
    checked = {"claims": len(claims), "entities": len(memory.everyone()) - 1}
    return Review("warnings" if findings else "clean", findings, checked, corrected[:_MOST_CORRECTED])
