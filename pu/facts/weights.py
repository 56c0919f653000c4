"""How much a record matters now: its salience, what feedback has made of it, and whether it has faded."""

from typing import NamedTuple

from pu.facts import quoting
from pu.facts.memory import Memory
from pu.facts.requests import choice, optional, required
from pu.model.claims import Standing, made
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.records import Capture, Record
from pu.model.time import DAY
from pu.model.vocabulary import VERDICTS
from pu.store.draft import Draft

FADES_AFTER = 180 * DAY
NEUTRAL = 1  # The salience of a capture that nothing rests on.


class Noted(NamedTuple):
    id: str
    target: str
    verdict: str
    weight: int  # The target's standing with the user now, from -2 to 2.


def feedback_on(memory: Memory, id: str) -> list[Record]:
    return memory.active(r for r in memory.view.records(f"of:{id}") if r.body["type"] == "feedback")


def favour(feedback: list[Record]) -> int:
    """`helpful` and `missed` raise a record in recall, and `corrected` lowers it."""
    return max(-2, min(2, sum(-1 if record.body["verdict"] == "corrected" else 1 for record in feedback)))


def last_fading(memory: Memory, batch: str | None) -> int | None:
    """When `reweight` last let this import fade."""
    records = memory.active(memory.view.records(f"weight:{batch}")) if batch else []
    return made(records[-1])[0] if records else None


def _is_owned(claim: Standing) -> bool:
    """Whether the owner typed or confirmed it."""
    upheld = (record.body for record in claim.decisions if record.body["action"] in ("confirm", "restore"))
    return claim.authority == 0 or any(body["by"] not in ("policy", "evidence") for body in upheld)


def claim_fades(memory: Memory, claim: Standing, moment: int) -> bool:
    """Whether a fading at `moment` reaches this claim. Whatever confirms it after that brings it back."""
    recent = any(made(record)[0] > moment - FADES_AFTER for record in claim.evidence)
    return "batch" in claim.body and not _is_owned(claim) and not recent and not feedback_on(memory, claim.id)


def capture_fades(memory: Memory, capture: Capture, moment: int) -> bool:
    if capture.batch is None or feedback_on(memory, capture.id):
        return False
    recent = any(made(record)[0] > moment - FADES_AFTER for record in memory.view.records(f"source:{capture.id}"))
    return not recent and not any(map(_is_owned, resting_on(memory, capture.id)))


def claim_salience(memory: Memory, claim: Standing) -> int:
    faded = last_fading(memory, claim.body.get("batch"))
    return 0 if faded and claim_fades(memory, claim, faded) else int(claim.body["salience"])


def resting_on(memory: Memory, capture_id: str) -> list[Standing]:
    """The claims that quote a capture, at first or as later evidence."""
    records = memory.view.records(f"source:{capture_id}")
    ids = (r.body["target"] if r.body["type"] == "evidence" else r.body["id"] for r in records)
    return [claim for claim in map(memory.claim, dict.fromkeys(ids)) if claim and memory.shows(claim)]


def capture_salience(memory: Memory, capture: Capture, claims: list[Standing]) -> int:
    """That of the weightiest of `claims`, which rest on it."""
    faded = last_fading(memory, capture.batch)
    if faded and capture_fades(memory, capture, faded):
        return 0
    return max((claim_salience(memory, claim) for claim in claims if claim.in_force), default=NEUTRAL)


def add_feedback(draft: Draft, typed: str, verdict: str, quote: str, source: str | None, key: str | None) -> Noted:
    """Record what the user said about a capture or a claim. With no `source`, the quote is captured as theirs."""
    memory, view = Memory(draft.view), draft.view
    verdict, key = choice(verdict, VERDICTS, "verdict"), optional(key, "key")
    source = optional(source, "source")
    required(quote, "quote", "Feedback needs the user's own words.")
    target = view.resolve(typed)
    claim, capture = memory.claim(target), view.capture(target, text=False)
    if not capture and not (claim and memory.shows(claim)):
        raise NotFoundError("not-found", f"{quoted(typed)} is not a capture or a claim.", "Give an id from `pu ask`.")
    request = [target, verdict, quote, source]
    ids = draft.earlier_result(key, request)
    if ids is None:
        about = memory.entities(claim.body["entities"]) if claim else []
        private = bool(capture and capture.private) or bool(claim and "private" in claim.body)
        private |= any(entity.private for entity in about)
        said = view.named_capture(source) if source else None
        if said and said.role != "user":
            raise PuError("not-the-user", f"{view.short(said.id)} is not the user's words.", "Quote what they said.")
        if said and said.id == target:
            raise UsageError("usage", "A capture cannot be feedback on itself.", "Quote what the user said about it.")
        words = quoting.locate(view, said, quote) if said else quoting.own_words(draft, quote, private)
        # The same words about the same record count once, however often an agent reports them.
        given = ((r.body["id"], r.body["verdict"], r.body["quotes"]) for r in feedback_on(memory, target))
        ids = [id for id, *same in given if same == [verdict, [words]]]
        ids = ids or [draft.add("feedback", target=target, verdict=verdict, quotes=[words])["id"]]
        draft.name_write(key, request, ids)
    return Noted(ids[0], target, verdict, favour(feedback_on(Memory(view), target)))
