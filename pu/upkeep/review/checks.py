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
from pu.model.messages import Message
from pu.model.time import DAY, instant
from pu.model.vocabulary import ME, SOURCE_LAYERS
from pu.store.index import keys
from pu.upkeep.findings import Finding
from pu.upkeep.review import contradictions, duplicates, quote_support

# After how many days of waiting each is reported.
_OPEN_CAPTURE_DAYS = 7
_PROPOSAL_DAYS = 14
_FLAG_DAYS = 30
# How many footprints in a row call for a statement that sums them up.
_FOOTPRINTS_ABOUT_OTHERS = 5
_FOOTPRINTS_ABOUT_OWNER = 10
_CORRECTED_OFTEN = 2
_MOST_CORRECTED_LISTED = 10
_QUOTE_WIDTH = 80


class Corrected(NamedTuple):
    id: str
    subject: str
    times: int


class Review(NamedTuple):
    status: str  # "clean" or "warnings"
    findings: list[Finding]
    checked: dict[str, int]
    corrected: list[Corrected]  # What has been corrected most.


def review(state: FactState) -> Review:
    claims = [claim for claim in state.claims(keys.CLAIMS) if state.claim_visible(claim)]
    current = [claim for claim in claims if state.is_current(claim)]
    corrected = _count_corrections(state, claims)
    findings = [finding for check in CHECKS for finding in check(state, current)]
    findings += _often_corrected(state, corrected)
    return Review(
        status="warnings" if findings else "clean",
        findings=findings,
        checked={"claims": len(claims), "entities": len(state.everyone()) - 1},  # The owner is not counted.
        corrected=corrected[:_MOST_CORRECTED_LISTED],
    )


def _warning(code: str, record_type: str, id: str, message: str, fix: str, beside: str | None = None) -> Finding:
    """`beside` is the id of a second record, with which this one is compared."""
    return Finding(code, "warning", f"{record_type} {id}", message, fix, [beside, id] if beside else [id])


def _described(state: FactState, claim: ClaimState) -> str:
    """A claim as a message shows it: 'Mira · city: Berlin'."""
    names = [entity.name for entity in state.entities(claim.body["entities"][:1])]
    subject = " · ".join(filter(None, [*names, claim.body.get("field")]))
    return quoted(f"{subject}: {claim.value or '(unset)'}", _QUOTE_WIDTH)


def _is_marked_checked(state: FactState, claim: ClaimState) -> bool:
    """Whether the owner has looked at a claim, and said so in a note that begins with "checked"."""
    notes = [remark for remark in state.remarks_on(claim) if remark.kind == "ANNOTATE"]
    owner_notes = [note for note in notes if SOURCE_LAYERS[note.authority] == "USER_DIRECT"]
    return any((note.value or "").lower().startswith("checked") for note in owner_notes)


def _revert_or_mark_checked(state: FactState, claim: ClaimState) -> str:
    id = state.view.short(claim.id)
    return f"pu revert {id}  # or, if it is right: pu note {id} checked"


def check_support(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for claim in current:
        if claim.kind in ("PATCH", "ASSERT") and not _is_marked_checked(state, claim):
            for doubt in quote_support.doubts(state, claim):
                message = f"{_described(state, claim)}. {doubt.message}"
                yield _warning(doubt.code, "claim", claim.id, message, _revert_or_mark_checked(state, claim))


def check_hypotheses(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for hypothesis, fact in contradictions.hypotheses_repeated_as_facts(state, current):
        if not _is_marked_checked(state, fact):
            fact_id, hypothesis_id = state.view.short(fact.id), state.view.short(hypothesis.id)
            message = f"{_described(state, fact)} repeats the hypothesis {hypothesis_id} as a fact."
            fix = f"pu revert {fact_id}  # or, if it is now known: pu revert {hypothesis_id}"
            yield _warning("hypothesis-as-fact", "claim", fact.id, message, fix, beside=hypothesis.id)


def check_contradictions(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for earlier, later in contradictions.among(state, current):
        if not _is_marked_checked(state, later):
            earlier_id, later_id = state.view.short(earlier.id), state.view.short(later.id)
            message = f"{_described(state, earlier)} and {_described(state, later)} both stand."
            fix = f"pu revert {earlier_id}  # or: pu revert {later_id}; or, if both hold: pu note {later_id} checked"
            yield _warning("contradiction", "claim", later.id, message, fix, beside=earlier.id)


def check_duplicates(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for first, second in duplicates.likely(state):
        message = f"{quoted(first.name)} and {quoted(second.name)} may be one."
        fix = Message("upkeep.merge-or-link", entity=state.view.short(second.id), into=state.view.short(first.id))
        yield _warning("duplicate-entities", "entity", second.id, message, fix, beside=first.id)


def check_footprints(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    """Entities with many footprints since the last ordinary statement about them."""
    in_a_row: Counter[str] = Counter()
    for claim in current:
        if claim.kind != "ASSERT":
            continue
        ids = [entity.id for entity in state.entities(claim.body["entities"])]
        others = [id for id in ids if id != ME]
        for id in others or ids:  # It counts for the owner only if it is about nobody else.
            in_a_row[id] = in_a_row[id] + 1 if "footprint" in claim.body else 0
    many = [
        id
        for id, count in in_a_row.items()
        if count >= (_FOOTPRINTS_ABOUT_OWNER if id == ME else _FOOTPRINTS_ABOUT_OTHERS)
    ]
    for entity in state.entities(many):
        message = f"There are {in_a_row[entity.id]} footprints about {quoted(entity.name)}, and no statement since."
        subject = "me" if entity.id == ME else state.view.short(entity.id)
        yield _warning("footprints", "entity", entity.id, message, f'pu assert {subject} "WHAT THEY ADD UP TO"')


def check_open_captures(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    for capture in open_captures.open_captures(state.view):
        days = (state.view.now - instant(capture.recorded)) // DAY
        if days >= _OPEN_CAPTURE_DAYS:
            message = f"{quoted(capture.text or capture.name, _QUOTE_WIDTH)} has been open for {days} days."
            fix = Message("upkeep.close-capture", id=state.view.short(capture.id))
            yield _warning("old-capture", "capture", capture.id, message, fix)


def check_waiting_claims(state: FactState, current: list[ClaimState]) -> Iterator[Finding]:
    """Proposals and flags that have waited long for an answer."""
    flags = [claim for claim in current if claim.kind == "FLAG"]
    for claim in [*proposals.waiting(state), *flags]:
        days = (state.view.now - claim.record.latest) // DAY
        id = state.view.short(claim.id)
        message = f"{_described(state, claim)} has waited for {days} days."
        if claim.state == "proposed" and days >= _PROPOSAL_DAYS:
            stale = proposals.proposal(state, claim).stale
            fix = Message("upkeep.reject-or-force", id=id) if stale else f"pu reject {id}  # or: pu confirm {id}"
            yield _warning("old-proposal", "claim", claim.id, message, fix)
        elif days >= _FLAG_DAYS:
            yield _warning("old-flag", "claim", claim.id, message, f"pu resolve {id}")


CHECKS = (
    check_support,
    check_hypotheses,
    check_contradictions,
    check_duplicates,
    check_footprints,
    check_open_captures,
    check_waiting_claims,
)


def _count_corrections(state: FactState, claims: list[ClaimState]) -> list[Corrected]:
    """For each field, statement or capture, how often feedback or a correction said that it was wrong. Most first."""
    feedback = state.active(state.view.records(keys.FEEDBACK))
    by_feedback = [record.body["target"] for record in feedback if record.body["verdict"] == "corrected"]
    counted_already = set(by_feedback)  # Putting right what the user said was wrong is not a second correction.
    by_correction = [claim.id for claim in claims if claim.corrected_by and claim.id not in counted_already]
    found: dict[str, Corrected] = {}
    for id in by_correction + by_feedback:
        if claim := state.claim(id):
            group, subject = _first_version(state, claim).id, _described(state, claim)
        elif capture := state.view.capture(id):
            group, subject = id, quoted(capture.text or capture.name, _QUOTE_WIDTH)
        else:
            continue
        times_before = found[group].times if group in found else 0
        found[group] = Corrected(id, subject, times_before + 1)
    return sorted(found.values(), key=lambda corrected: -corrected.times)


def _first_version(state: FactState, claim: ClaimState) -> ClaimState:
    """The first value of a claim's field or, for a statement, the version with which its corrections began."""
    if rivals := state.rivals(claim):
        return rivals[0]
    while (older := state.claim(claim.body.get("corrects", ""))) and older.record.order < claim.record.order:
        claim = older
    return claim


def _often_corrected(state: FactState, corrected: list[Corrected]) -> Iterator[Finding]:
    for id, subject, times in corrected:
        if times < _CORRECTED_OFTEN:
            continue
        claim = state.claim(id)
        message = f"{subject} was corrected {times} times, and still stands."
        if claim and state.is_current(claim) and not _is_marked_checked(state, claim):
            yield _warning("often-corrected", "claim", id, message, _revert_or_mark_checked(state, claim))
        elif not claim and not state.view.related("corrects", id):
            fix = Message("upkeep.correct-capture", id=state.view.short(id))
            yield _warning("often-corrected", "capture", id, message, fix)
