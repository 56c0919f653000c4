"""Listing imports, and withdrawing one by appending. Its words stay on disk, and in every earlier `--as-of`."""

from datetime import datetime
from typing import NamedTuple

from pu.facts.claims import salience
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, quoted
from pu.model.time import utc
from pu.store.draft import Draft
from pu.store.import_state import batch_size, undone_batches
from pu.store.index.view import View


class Undone(NamedTuple):
    batch: str
    captures: int  # Both are 0 if it had been undone already.
    claims: int
    dry_run: bool


class Original(NamedTuple):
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
    undone = undone_batches(view)
    files: dict[str, list[Original]] = {}
    for body in (record.body for record in view.records("type:file")):
        path = view.reader.blobs.path(body["sha256"]) if "kept" in body else None
        files.setdefault(body["batch"], []).append(
            Original(body["name"], body["format"], body["sha256"], body["size"], path)
        )
    batches = ((record.body["id"], record.time) for record in view.records("type:batch") if not view.public)
    return [Import(id, utc(time), batch_size(view, id), id in undone, files.get(id, [])) for id, time in batches]


def undo(draft: Draft, typed: str, dry_run: bool) -> Undone:
    view, state = draft.view, FactState(draft.view)
    batch = view.resolve(typed)
    record = view.record(batch)
    if record is None or record.body["type"] != "batch":
        raise NotFoundError("not-found", f"{quoted(typed)} is not an import's batch.", "`pu import --list` shows them.")
    if batch in undone_batches(view):
        return Undone(batch, 0, 0, dry_run)
    cited = "EXISTS (SELECT 1 FROM subjects WHERE key = 'source:' || captures.id)"
    sources = [capture.id for capture in view.select(f"batch = ? AND {cited}", (batch,), text=False)]
    withdrawn = 0
    for claim in {claim.id: claim for id in sources for claim in salience.resting_on(state, id)}.values():
        standing = filter(None, (view.capture(quote["capture"], text=False) for quote in claim.quotes))
        if claim.state in ("applied", "proposed") and all(capture.batch == batch for capture in standing):
            draft.add("decision", target=claim.id, action="withdraw", by="owner", reason="its import was undone")
            withdrawn += 1
    draft.add("withdraw", batch=batch)
    return Undone(batch, batch_size(view, batch), withdrawn, dry_run)
