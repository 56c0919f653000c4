"""Checks of what records say: quotes lie in their sources, references lead somewhere, and decisions were legal."""

from collections.abc import Iterator
from itertools import chain
from sys import intern

from pu.facts.claims.proposals import is_sure
from pu.facts.state import FactState
from pu.model import fields
from pu.model.bodies import SHAPES, references
from pu.model.claims import PROPOSAL_LIFE, ClaimState
from pu.model.records import Body, Record
from pu.model.vocabulary import ME
from pu.store.index.view import View
from pu.upkeep.findings import Finding

_AT_ONCE = 2000
_FIX = "No pu writes this. Restore a snapshot from before it, or `pu forget` the record or its claim."
_KINDS = {"entity": "entity", "into": "entity", "capture": "capture", "corrects": "claim", "batch": "batch"}
_TARGETS = {"claim": "claim", "evidence": "claim", "step": "followup"}


def _in_turns(view: View, key: str | None = None) -> Iterator[list[Record]]:
    """All the records, or those under a key, a few thousand at a time."""
    orders = range(1, view.last_record + 1) if key is None else view.record_numbers(key)[::-1]
    for start in range(0, len(orders), _AT_ONCE):
        yield view.records_at(orders[start : start + _AT_ONCE])


def _fault(code: str, id: str, message: str) -> Finding:
    return Finding(code, "error", f"record {id}", message, _FIX)


def _kinds_wanted(body: Body) -> Iterator[tuple[str, str]]:
    """The ids in a body that must be of one type, each with that type."""
    yield from ((quote["capture"], "capture") for quote in body.get("quotes", ()))
    yield from ((id, "entity") for id in body.get("entities", ()))
    yield from ((id, "claim") for id in body.get("displaces", ()))
    wanted = _KINDS | ({"target": _TARGETS[body["type"]]} if body["type"] in _TARGETS else {})
    yield from ((body[name], kind) for name, kind in wanted.items() if name in body)


def _known(view: View) -> Iterator[list[Body]]:
    """A later version's types may use a familiar field in another way."""
    return ([record.body for record in records if record.body["type"] in SHAPES] for records in _in_turns(view))


def check_references(view: View) -> Iterator[Finding]:
    kinds: dict[str, str | None] = {ME: "entity"}
    in_captures = ((id, "capture") for (id,) in view.db.execute("SELECT id FROM captures"))
    in_records = ((r.body["id"], intern(r.body["type"])) for records in _in_turns(view) for r in records)
    for id, kind in chain(in_captures, in_records):
        if id in kinds:
            yield _fault("duplicate-id", id, "Two records have this id.")
        kinds.setdefault(id, kind)
    for record in view.records("type:tombstone"):
        kinds.update((erased["id"], None) for erased in record.body["erased"])
    by_captures = view.db.execute(
        "SELECT id, target, 'capture' FROM relations JOIN captures USING (n) WHERE relation != 'open' UNION ALL"
        " SELECT min(id), batch, 'batch' FROM captures WHERE batch NOT NULL GROUP BY batch"
    )
    by_records = (
        (body["id"], target, kind)
        for body in chain.from_iterable(_known(view))
        for target, kind in (dict.fromkeys(references(body)) | dict(_kinds_wanted(body))).items()
    )
    for id, target, wanted in chain(by_captures, by_records):
        if target not in kinds:
            yield _fault("dangling-reference", id, f"It names {target}, which is neither here nor forgotten.")
        elif wanted and kinds[target] not in (wanted, None):
            yield _fault("dangling-reference", id, f"It takes the {kinds[target]} {target} for the type {wanted}.")


def check_quotes(view: View) -> Iterator[Finding]:
    for body in chain.from_iterable(_known(view)):
        if body["type"] in ("claim", "feedback") and not body["quotes"]:
            yield _fault("quote-not-in-source", body["id"], f"This {body['type']} quotes nothing.")
        for quote in body.get("quotes", ()):
            source = view.capture(quote["capture"], text=False)
            if source and not (quote["size"] and quote["start"] + quote["size"] <= source.size):
                yield _fault("quote-not-in-source", body["id"], f"Its quote does not lie within {source.id}.")


def _unasked(state: FactState, claim: ClaimState) -> Iterator[Finding]:
    """A claim that replaced a value as it was written. One that was pulled was written among other rivals."""
    if claim.kind != "PATCH" or claim.body["status"] != "APPLIED" or claim.decisions or "origin" in claim.body:
        return
    if _needs_a_yes(claim) or not any(rival.record.order < claim.record.order for rival in state.rivals(claim)):
        return
    new = ClaimState(claim.record)
    if fields.effect(FactState(state.view.before(claim.record)).rivals(new), new).changes:
        # Not an error, which would stop snapshots: pu itself writes this while the older value's line is damaged.
        fix = f"`pu revert {claim.id}` withdraws it. To keep it, run that twice."
        yield Finding("unasked-change", "warning", f"record {claim.id}", "It changed a field without your yes.", fix)


def _needs_a_yes(claim: ClaimState) -> bool:
    return not is_sure(claim) or "corrects" in claim.body


def _illegal(claim: ClaimState, decisions: list[Record]) -> Iterator[Finding]:
    if claim.body["status"] == "APPLIED" and _needs_a_yes(claim):
        yield _fault("illegal-transition", claim.id, "This claim was applied, where it could only be proposed.")
    if claim.kind == "PATCH" and claim.body["layer"] != "fact":
        yield _fault("illegal-transition", claim.id, "Only a fact may set a field.")
    if claim.body["layer"] == "hypothesis" and len({quote["capture"] for quote in claim.body["quotes"]}) < 2:
        yield _fault("illegal-transition", claim.id, "This hypothesis does not quote two captures.")
    # Decisions made on two computers may cross; the later one then has no effect, and that is no fault.
    for record in decisions if not any("origin" in record.body for record in decisions) else ():
        late = record.body["action"] == "confirm" and record.time >= claim.record.time + PROPOSAL_LIFE
        if record not in claim.decisions or late:
            message = f"Claim {claim.id} was in no state for this {record.body['action']}."
            yield _fault("illegal-transition", record.body["id"], message)


def check_transitions(view: View) -> Iterator[Finding]:
    last_forget = max(view.record_numbers("type:tombstone", 1), default=0)
    for records in _in_turns(view, "type:claim"):
        decisions: dict[str, list[Record]] = {}
        for record in view.records(*(f"of:{record.body['id']}" for record in records)):
            if record.body["type"] == "decision":
                decisions.setdefault(record.body["target"], []).append(record)
        state = FactState(view)
        for claim in state.claim_states(records):
            yield from _illegal(claim, decisions.get(claim.id, []))
            if claim.record.order > last_forget:  # That may have taken a rival with the same value.
                yield from _unasked(state, claim)


def check_forgetting(view: View) -> Iterator[Finding]:
    if view.state.unfinished:
        message = "A forget was cut off: its words are hidden, but still on disk."
        fix = "Any write finishes it, as does `pu reindex`."
        yield Finding("unfinished-forget", "warning", "memory/", message, fix)


CHECKS = (check_references, check_quotes, check_transitions, check_forgetting)
