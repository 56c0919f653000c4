"""Checks of what records say: quotes lie in their sources, references lead somewhere, and decisions were legal."""

from collections.abc import Iterator
from itertools import chain

from pu.facts.gate import is_sure
from pu.facts.memory import Memory
from pu.model.bodies import references
from pu.model.claims import PROPOSAL_LIFE, Standing
from pu.model.records import Record
from pu.model.vocabulary import ME
from pu.store.view import View
from pu.upkeep.findings import Finding

_AT_ONCE = 2000
_FIX = "No pu writes this. Restore a snapshot from before it, or `pu forget` the record."


def in_turns(view: View, key: str | None = None) -> Iterator[list[Record]]:
    """All the records, or those under a key, a few thousand at a time."""
    orders = range(1, view.last_record + 1) if key is None else view.orders(key)[::-1]
    for start in range(0, len(orders), _AT_ONCE):
        yield view.records_at(orders[start : start + _AT_ONCE])


def _fault(code: str, id: str, message: str) -> Finding:
    return Finding(code, "error", f"record {id}", message, _FIX)


def check_references(view: View) -> Iterator[Finding]:
    known = {ME}
    for (id,) in view.db.execute("SELECT id FROM captures UNION ALL SELECT id FROM records"):
        if id in known:
            yield _fault("duplicate-id", id, "Two records have this id.")
        known.add(id)
    known.update(erased["id"] for record in view.records("type:tombstone") for erased in record.body["erased"])
    query = "SELECT id, target FROM relations JOIN captures USING (n) WHERE relation != 'open'"
    named = [
        *view.db.execute(query),
        *view.db.execute("SELECT min(id), batch FROM captures WHERE batch NOT NULL GROUP BY batch"),
    ]
    by_records = ((r.body["id"], other) for records in in_turns(view) for r in records for other in references(r.body))
    for id, target in chain(named, by_records):
        if target not in known:
            yield _fault("dangling-reference", id, f"It names {target}, which is neither here nor forgotten.")


def check_quotes(view: View) -> Iterator[Finding]:
    for record in (record for records in in_turns(view) for record in records):
        if record.body["type"] == "claim" and not record.body["quotes"]:
            yield _fault("quote-not-in-source", record.body["id"], "This claim quotes nothing.")
        for quote in record.body.get("quotes", ()):
            source = view.capture(quote["capture"], text=False)
            if source and not (quote["size"] and quote["start"] + quote["size"] <= source.size):
                yield _fault("quote-not-in-source", record.body["id"], f"Its quote does not lie within {source.id}.")


def _illegal(claim: Standing, decisions: list[Record]) -> Iterator[Finding]:
    if claim.body["status"] == "APPLIED" and (not is_sure(claim) or "corrects" in claim.body):
        yield _fault("illegal-transition", claim.id, "This claim was applied, where it could only be proposed.")
    if claim.kind == "PATCH" and claim.body["layer"] != "fact":
        yield _fault("illegal-transition", claim.id, "Only a fact may set a field.")
    # Decisions made on two computers may cross; the later one then has no effect, and that is no fault.
    for record in decisions if not any("origin" in record.body for record in decisions) else ():
        late = record.body["action"] == "confirm" and record.time >= claim.record.time + PROPOSAL_LIFE
        if record not in claim.decisions or late:
            message = f"Claim {claim.id} was in no state for this {record.body['action']}."
            yield _fault("illegal-transition", record.body["id"], message)


def check_transitions(view: View) -> Iterator[Finding]:
    for records in in_turns(view, "type:claim"):
        decisions: dict[str, list[Record]] = {}
        for record in view.records(*(f"of:{record.body['id']}" for record in records)):
            if record.body["type"] == "decision":
                decisions.setdefault(record.body["target"], []).append(record)
        for claim in Memory(view).standings(records):
            yield from _illegal(claim, decisions.get(claim.id, []))


def check_forgetting(view: View) -> Iterator[Finding]:
    if view.state.unfinished:
        message = "A forget was cut off: its words are hidden, but still on disk."
        yield Finding(
            "unfinished-forget", "warning", "memory/", message, "Any write finishes it, as does `pu reindex`."
        )


CHECKS = (check_references, check_quotes, check_transitions, check_forgetting)
