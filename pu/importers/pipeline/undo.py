"""Listing imports, and withdrawing one by appending. Its words stay on disk, and in every view of an earlier time."""

from datetime import datetime
from typing import NamedTuple

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.importers.pipeline import owner_name
from pu.model.errors import NotFoundError, quoted
from pu.model.messages import Message
from pu.model.time import utc
from pu.store.draft import Draft
from pu.store.import_state import batch_size, undone_batches
from pu.store.index import keys
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View


class Undone(NamedTuple):
    """What undoing an import withdrew."""

    batch: str
    captures: int  # Both are 0 if it had been undone already.
    claims: int
    dry_run: bool


class Original(NamedTuple):
    """A file that an import read."""

    name: str
    format: str
    sha256: str
    size: int
    path: str | None  # Where its copy is, if one was kept.


class Import(NamedTuple):
    batch: str
    recorded: datetime
    captures: int
    undone: bool
    files: list[Original]


def imports(view: View) -> list[Import]:
    """Every import, oldest first. An agent is shown none, since the names of files may be private."""
    if view.public:
        return []
    undone = undone_batches(view)
    originals = _originals_by_batch(view)
    found = []
    for record in view.records(keys.BATCHES):
        batch = record.body["id"]
        found.append(
            Import(
                batch=batch,
                recorded=utc(record.time),
                captures=batch_size(view, batch),
                undone=batch in undone,
                files=originals.get(batch, []),
            )
        )
    return found


def _originals_by_batch(view: View) -> dict[str, list[Original]]:
    found: dict[str, list[Original]] = {}
    for record in view.records(keys.FILES):
        body = record.body
        path = view.reader.blobs.path(body["sha256"]) if "kept" in body else None
        original = Original(
            name=body["name"], format=body["format"], sha256=body["sha256"], size=body["size"], path=path
        )
        found.setdefault(body["batch"], []).append(original)
    return found


def undo(draft: Draft, typed: str, dry_run: bool) -> Undone:
    """Withdraw the import whose id begins with `typed`, and the claims that rest on nothing else."""
    view = draft.view
    batch = view.resolve(typed)
    record = view.record(batch)
    if record is None or record.body["type"] != "batch":
        hint = Message("importers.not-a-batch")
        raise NotFoundError("not-found", f"{quoted(typed)} is not an import's batch.", hint, id=typed)
    if batch in undone_batches(view):
        return Undone(batch, captures=0, claims=0, dry_run=dry_run)
    claim_ids = _claims_resting_only_on(view, batch)
    for claim_id in claim_ids:
        draft.add("decision", target=claim_id, action="withdraw", by="owner", reason="its import was undone")
    owner_name.withdraw(draft, batch)
    draft.add("withdraw", batch=batch)
    return Undone(batch, captures=batch_size(view, batch), claims=len(claim_ids), dry_run=dry_run)


def _claims_resting_only_on(view: View, batch: str) -> list[str]:
    """The ids of the applied and proposed claims that quote this import, and no other capture that is still there."""
    state = FactState(view)
    quoted_captures = list(view.find_captures(CaptureFilter(batch=batch, quoted=True), text=False))
    claims = {claim.id: claim for capture in quoted_captures for claim in salience.claims_quoting(state, capture.id)}
    found = []
    for claim in claims.values():
        sources = filter(None, (view.capture(quote["capture"], text=False) for quote in claim.quotes))
        if claim.state in ("applied", "proposed") and all(source.batch == batch for source in sources):
            found.append(claim.id)
    return found
