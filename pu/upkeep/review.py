"""What a careful reader would query in a sound archive, found by rules. Each finding says what would settle it."""

import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from pu.facts import closing, gate
from pu.facts.memory import Memory
from pu.facts.shapes import quotes
from pu.model.claims import Standing
from pu.model.entities import Entity
from pu.model.errors import quoted
from pu.model.names import edit_distance, name_key
from pu.model.time import DAY, instant
from pu.model.vocabulary import ME
from pu.store.subjects import content_terms
from pu.text.tokenizer import fold, terms
from pu.upkeep import support
from pu.upkeep.findings import Finding

_OPEN_DAYS, _PROPOSAL_DAYS, _FLAG_DAYS = 7, 14, 30
_PILE, _OWNER_PILE = 5, 10
_LIKING = dict.fromkeys(terms("like love enjoy 喜欢 爱"), False) | dict.fromkeys(
    terms("hate dislike detest 讨厌"), True
)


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
    return quoted(f"{' · '.join(filter(None, (*names, claim.body.get('field'))))}: {claim.value}", 80)


def _vouched_for(memory: Memory, claim: Standing) -> bool:
    """Whether the owner has remarked on it, which shows that they have looked."""
    return any(remark.kind == "ANNOTATE" and remark.authority == 0 for remark in memory.remarks_on(claim))


def check_support(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for claim in (claim for claim in current if claim.kind in ("PATCH", "ASSERT") and claim.value):
        found, short = quotes(memory.view, claim.quotes), memory.view.short
        for check in support.CHECKS if found and not _vouched_for(memory, claim) else ():
            for code, message in check(memory, claim, found):
                fix = f"pu revert {short(claim.id)}; or, if it is right: pu note {short(claim.id)} checked"
                yield _finding(code, "claim", claim.id, f"{_says(memory, claim)}. {message}", fix)


def _by_subject(memory: Memory, claims: list[Standing]) -> dict[str, list[Standing]]:
    groups: dict[str, list[Standing]] = {}
    for claim in claims:
        for entity in memory.entities(claim.body["entities"][:1]):
            groups.setdefault(entity.id, []).append(claim)
    return groups


def check_hypotheses(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    for claims in _by_subject(memory, [claim for claim in current if claim.kind in ("PATCH", "ASSERT")]).values():
        guesses = [(c, set(content_terms(c.value or ""))) for c in claims if c.body["layer"] == "hypothesis"]
        for fact in (claim for claim in claims if guesses and claim.body["layer"] == "fact"):
            words = set(content_terms(fact.value or ""))
            for guess, guessed in guesses:
                if guess.record.order < fact.record.order and len(words & guessed) >= 0.6 * len(words | guessed) > 0:
                    ours, theirs = memory.view.short(fact.id), memory.view.short(guess.id)
                    message = f"{_says(memory, fact)} repeats the hypothesis {theirs} as a fact."
                    fix = f"pu revert {ours}; or, if it is now known: pu revert {theirs}"
                    yield _finding("hypothesis-as-fact", "claim", fact.id, message, fix)


def _stance(claim: Standing) -> tuple[frozenset[str], bool]:
    """What a statement is about, and whether it says no to that."""
    words = [
        term
        for term in content_terms((claim.value or "").replace("no longer", "not"))
        if len(term) == 1 or term.isascii()
    ]
    against = bool(support.denied(claim.value or "")) != any(_LIKING.get(term) for term in terms(claim.value or ""))
    return frozenset("like" if term in _LIKING else term for term in words), against


def check_contradictions(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    def clash(first: Standing, second: Standing) -> Finding:
        a, b = memory.view.short(first.id), memory.view.short(second.id)
        message = f"{_says(memory, first)} and {_says(memory, second)} both stand."
        return _finding("contradiction", "claim", second.id, message, f"pu revert {a}; or: pu revert {b}")

    statements = [
        claim for claim in current if claim.kind == "ASSERT" and claim.body["layer"] == "fact" and not claim.on
    ]
    for claims in _by_subject(memory, statements).values():
        seen: dict[tuple[frozenset[str], bool], Standing] = {}
        for claim in claims:
            about, against = _stance(claim)
            if about and (about, not against) in seen:
                yield clash(seen[about, not against], claim)
            seen[about, against] = claim
    for claim in (claim for claim in current if claim.kind == "PATCH"):
        # After a merge or a field alias, two values may meet that nobody ever chose between.
        displaced = {id for rival in memory.rivals(claim) for id in rival.displaces}
        for rival in memory.rivals(claim):
            unrelated = rival.id not in displaced and not (rival.since and claim.since and rival.start != claim.start)
            apart = (rival.body["entities"][0], name_key(rival.body["field"])) != (
                claim.body["entities"][0],
                name_key(claim.body["field"]),
            )
            if (
                unrelated
                and apart
                and rival.in_force
                and rival.covers(memory.on)
                and rival.value != claim.value
                and not rival.since
            ):
                yield clash(rival, claim)


def _alike(first: str, second: str) -> bool:
    words, others = set(first.split()), set(second.split())
    close = (
        min(len(first), len(second)) >= 4
        and not any(map(str.isdigit, first + second))
        and edit_distance(first, second, 1) <= 1
    )
    return close or words <= others or others <= words or first.replace(" ", "") == second.replace(" ", "")


def check_duplicates(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    buckets: dict[str, list[tuple[str, Entity]]] = {}
    for entity in (entity for entity in memory.everyone() if entity.id != ME):
        for name in dict.fromkeys(fold(name_key(name)) for name in entity.names):
            for key in {name[:2], name[-3:]}:  # One slip leaves the beginning or the end as it was.
                buckets.setdefault(key, []).append((name, entity))
    told: set[tuple[str, str]] = set()
    for bucket in buckets.values():
        ordered = sorted(bucket, key=lambda item: item[0])
        pairs = combinations(bucket, 2) if len(bucket) <= 40 else pairwise(ordered)
        for (name, a), (other, b) in pairs:
            if (
                a.id == b.id
                or (a.id, b.id) in told
                or (a.type and b.type and a.type != b.type)
                or not _alike(name, other)
            ):
                continue
            told |= {(a.id, b.id), (b.id, a.id)}
            links = memory.active(memory.view.records(*(f"link:{id}" for id in a.ids)))
            if not any(id in b.ids for link in links for id in link.body["entities"]):
                both = f"{memory.view.short(b.id)} {memory.view.short(a.id)}"
                fix = f"pu entity merge {both}; or, if they differ: pu entity link {both} --as 'is not'"
                yield _finding(
                    "duplicate-entities", "entity", b.id, f"{quoted(a.name)} and {quoted(b.name)} may be one.", fix
                )


def check_footprints(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    piles: Counter[str] = Counter()
    for claim in (claim for claim in current if claim.kind == "ASSERT"):
        ids = [entity.id for entity in memory.entities(claim.body["entities"])]
        for id in [id for id in ids if id != ME] or ids:
            piles[id] = piles[id] + 1 if "footprint" in claim.body else 0
    for entity in memory.entities(id for id, count in piles.items() if count >= (_OWNER_PILE if id == ME else _PILE)):
        message = f"There are {piles[entity.id]} footprints about {quoted(entity.name)}, and no statement since."
        fix = f"pu assert {shlex.quote(entity.name)} 'what they add up to'"
        yield _finding("footprints", "entity", entity.id, message, fix)


def check_waiting(memory: Memory, current: list[Standing]) -> Iterator[Finding]:
    view = memory.view
    for capture in closing.open_captures(view):
        if (days := (view.now - instant(capture.recorded)) // DAY) >= _OPEN_DAYS:
            fix = f"pu close {view.short(capture.id)} --reason 'nothing new'"
            yield _finding("old-capture", "capture", capture.id, f"It has been open for {days} days.", fix)
    for claim in (*gate.waiting(memory), *(claim for claim in current if claim.kind == "FLAG")):
        days, short = (view.now - claim.record.time) // DAY, view.short(claim.id)
        message = f"{_says(memory, claim)} has waited for {days} days."
        if claim.state == "proposed" and days >= _PROPOSAL_DAYS:
            yield _finding("old-proposal", "claim", claim.id, message, f"pu confirm {short}; or: pu reject {short}")
        elif days >= _FLAG_DAYS:
            yield _finding("old-flag", "claim", claim.id, message, f"pu resolve {short}")


def most_corrected(memory: Memory, claims: list[Standing]) -> list[Corrected]:
    """By field, statement or capture: how often the user's feedback or a correction said that it was wrong."""
    feedback = memory.active(memory.view.records("type:feedback"))
    ids = [record.body["target"] for record in feedback if record.body["verdict"] == "corrected"]
    found: dict[str, Corrected] = {}
    for id in ids + [claim.id for claim in claims if claim.corrected_by]:
        claim, capture = memory.claim(id), memory.view.capture(id)
        if claim or capture:
            key = (memory.rivals(claim) or [claim])[0].id if claim else id
            subject = _says(memory, claim) if claim else quoted(capture and (capture.text or capture.name), 80)
            found[key] = Corrected(id, subject, found[key].times + 1 if key in found else 1)
    return sorted(found.values(), key=lambda corrected: -corrected.times)[:10]


CHECKS = (check_support, check_hypotheses, check_contradictions, check_duplicates, check_footprints, check_waiting)


def review(memory: Memory) -> Review:
    claims = memory.claims("type:claim")
    current = [claim for claim in claims if memory.is_current(claim)]
    findings = [finding for check in CHECKS for finding in check(memory, current)]
    corrected = most_corrected(memory, claims)
    for id, subject, times in corrected:
        standing = memory.claim(id)
        if times > 1 and (standing is None or memory.is_current(standing)):
            short = memory.view.short(id)
            fix = f"pu revert {short}" if standing else f"pu capture --corrects {short} 'what is right'"
            if standing or not memory.view.related("corrects", id):
                findings.append(
                    _finding("often-corrected", "record", id, f"{subject} was corrected {times} times.", fix)
                )
    checked = {"claims": len(claims), "entities": len(memory.everyone()) - 1}
    return Review("warnings" if findings else "clean", findings, checked, corrected)
