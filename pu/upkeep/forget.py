"""Taking words back: the one change to what is already written."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from pu.facts import mentions
from pu.facts.memory import Memory
from pu.model.errors import NotFoundError, PuError, StorageError, quoted
from pu.model.identity import peppered
from pu.model.records import Body, Capture
from pu.model.vocabulary import ME
from pu.store import erasing, files, ledger
from pu.store.blobs import digest_of
from pu.store.draft import Draft, new_body
from pu.store.store import Store
from pu.store.view import View
from pu.upkeep.dependents import Doomed

_LISTED = 200
_FORGETTABLE = ("claim", "entity", "batch", "followup", "link", "name", "lexicon", "feedback")
_UNLISTED = ("key", "decision", "close", "step", "evidence", "weight", "withdraw", "trait")


class Item(NamedTuple):
    id: str
    type: str
    text: str  # For what is erased, its opening, in a dry run only. For what stays, why it does.


class Forgotten(NamedTuple):
    applied: bool
    id: str
    counts: dict[str, int]  # Of all that is erased, by type.
    erased: list[Item]  # The first few hundred.
    kept: list[Item]  # What holds the same or related words, and stays.
    snapshots: list[str]  # These still hold the words.
    tombstone: str | None


def _opening(text: str | None) -> str:
    return " ".join((text or "")[:300].split())[:100]


def _target(memory: Memory, typed: str) -> list[str]:
    """The ids that were named. A merged entity is all its parts."""
    view, entity = memory.view, memory.one_called(typed)
    if entity and entity.id == ME:
        raise PuError("not-forgettable", "`me` is the archive's owner.", "Forget single claims or captures instead.")
    if entity:
        return entity.ids
    id = view.resolve(typed)
    record = view.record(id)
    if record and record.body["type"] not in _FORGETTABLE:
        hint = "Give a capture, a claim, an entity or an import's batch."
        raise PuError("not-forgettable", f"{quoted(typed)} is a {record.body['type']} record.", hint)
    return [id]


def _tombstone_of(view: View, typed: str) -> tuple[str, Body] | None:
    prefix = typed.strip().lower()
    for record in view.records("type:tombstone") if len(prefix) >= 6 else ():
        for erased in record.body["erased"]:
            if erased["id"].startswith(prefix):
                return erased["id"], record.body
    return None


def _digests(store: Store, doomed: Doomed) -> tuple[list[Body], list[str]]:
    """Each doomed record's id and digest, and the captures' identities. Imported files that would tell go too."""
    erased: list[Body] = []
    identities: list[str] = []
    file_records: dict[str, tuple[str, Body]] = {}
    losing: set[str] = set()  # Files that lose a capture.
    keeping: set[str] = set()
    for _, entry in ledger.walk(store.memory, store.segments()):
        for transaction in entry.transactions:
            for digest, body in zip(transaction.digests, transaction.bodies, strict=True):
                if not isinstance(body, dict) or not isinstance(body.get("id"), str):
                    continue
                if body["id"] in doomed:
                    erased.append({"id": body["id"], "digest": digest})
                    identities += [body["identity"]] if "identity" in body else []
                elif body.get("type") == "file" and doomed.view.record(body["id"]):
                    file_records[body["id"]] = digest, body
                if body.get("type") == "capture" and "file" in body:
                    (losing if body["id"] in doomed else keeping).add(body["file"])
    formats = {record.body["format"] for id in losing if (record := doomed.view.record(id))}
    for id, (digest, body) in file_records.items():
        # A kept export that repeated earlier messages may hold these too, in a form that no search would find.
        holds = "kept" in body and (id in losing or ("repeats" in body and body["format"] in formats))
        if holds or (id in losing and id not in keeping):
            doomed.add_records([doomed.view.record(id)])
            erased.append({"id": id, "digest": digest})
    return erased, identities


def _moves(store: Store, doomed: Doomed) -> tuple[list[Body], list[Item]]:
    """For each blob that other captures also use, its zeroed copy; and the captures that have the same bytes."""
    by_blob: dict[str, list[Capture]] = {}
    for capture in doomed.captures.values():
        by_blob.setdefault(capture.blob, []).append(capture)
    hashes = {capture.sha256 for capture in doomed.captures.values()}
    others: dict[str, set[tuple[int, int]]] = {}
    twins = []
    query = "SELECT id, lower(hex(blob)), start, size, lower(hex(sha256)) FROM captures ORDER BY n"
    for id, blob, start, size, digest in doomed.view.db.execute(query) if by_blob else ():
        if id not in doomed.captures:
            if blob in by_blob:
                others.setdefault(blob, set()).add((start, size))
            if digest in hashes:
                twins.append(Item(id, "capture", "has the same bytes"))
    moves = []
    for blob, staying in others.items():
        ranges = sorted([c.start, c.size] for c in by_blob[blob] if (c.start, c.size) not in staying)
        if ranges and os.path.exists(store.blobs.path(blob)):
            moves.append(
                {"old": blob, "new": digest_of(erasing.zeroed(store.blobs.path(blob), ranges)), "zeroed": ranges}
            )
    return moves, twins


def _tombstone(store: Store, doomed: Doomed) -> tuple[Body, list[Item]]:
    doomed.close()
    erased, identities = _digests(store, doomed)
    moves, twins = _moves(store, doomed)
    earlier = doomed.view.records_at(doomed.view.orders("type:tombstone", 1))
    pepper = earlier[0].body["pepper"] if earlier else os.urandom(16).hex()
    stops = [peppered(pepper, found) for found in identities]
    return new_body("tombstone", erased=erased, blobs=moves, pepper=pepper, identities=stops), twins


def _staying(doomed: Doomed, ids: list[str]) -> Iterable[Item]:
    view, memory = doomed.view, doomed.memory
    for record in view.records(*(f"source:{id}" for id in doomed.captures)):
        if record.body["type"] == "claim" and record.body["id"] not in doomed:
            yield Item(record.body["id"], "claim", "also rests on other words")
    for record in doomed.records.values():
        for quote in record.body.get("quotes", ()):
            if quote["capture"] not in doomed and view.position(quote["capture"]) is not None:
                yield Item(quote["capture"], "capture", "was its source")
    for id in islice(doomed.captures, _LISTED):
        for relation, why in (("attached_to", "is attached to it"), ("corrects", "corrects it")):
            yield from (
                Item(c.id, "capture", why) for c in view.captures(view.related(relation, id)) if c.id not in doomed
            )
    for entity in memory.entities(ids):
        yield from (
            Item(c.id, "capture", "names it")
            for c in islice(mentions.linked(memory, entity), 2 * _LISTED)
            if c.id not in doomed
        )


def _listed(doomed: Doomed, openings: bool) -> Iterable[Item]:
    for id, record in doomed.records.items():
        body = record.body
        words = " ".join(str(body[name]) for name in ("name", "field", "value", "text", "label") if name in body)
        if body["type"] not in _UNLISTED:
            yield Item(id, "original" if "kept" in body else body["type"], _opening(words) * openings)
    for capture in doomed.captures.values():
        data = doomed.view.data(capture) if openings and not capture.media else None
        words = data[:1200].decode(capture.encoding, "replace") if data else capture.name or ""
        yield Item(capture.id, "capture", _opening(words) * openings)


def _erase(store: Store, job: Callable[[Draft], None]) -> None:
    with store.doing("write to"), store.locked():
        store.write_locked(job)
        try:
            store.erase()
        except OSError as error:
            refusal = files.refusal(error, "finish forgetting in", store.root)
            hint = f"The words are hidden, but may still be on disk. {refusal.hint}"
            raise StorageError(refusal.code, refusal.cause, hint) from error


def forget(store: Store, typed: str, *, apply: bool, mentioning: bool = False) -> Forgotten:
    """With `mentioning`, an entity takes along every capture that names it."""
    from pu.upkeep import snapshots

    store.require()
    outcome: list[tuple[Forgotten, Body]] = []

    def plan(view: View) -> Body | None:
        doomed = Doomed(view)
        try:
            ids = _target(doomed.memory, typed)
        except NotFoundError:
            if not (earlier := _tombstone_of(view, typed)):
                raise
            outcome[:] = [(Forgotten(apply, earlier[0], {}, [], [], [], earlier[1]["id"]), earlier[1])]
            return None
        for id in ids:
            doomed.add(id)
        for entity in doomed.memory.entities(ids) if mentioning else ():
            doomed.add_captures(mentions.linked(doomed.memory, entity))
        tombstone, twins = _tombstone(store, doomed)
        counts = Counter(record.body["type"] for record in doomed.records.values()) + Counter(
            capture=len(doomed.captures)
        )
        erased = list(islice(_listed(doomed, not apply), _LISTED))
        kept = list({item.id: item for item in (*_staying(doomed, ids), *twins)}.values())[:_LISTED]
        result = Forgotten(
            apply, ids[0], dict(sorted(counts.items())), erased, kept, [], tombstone["id"] if apply else None
        )
        outcome[:] = [(result, tombstone)]
        return tombstone

    if apply:
        _erase(store, lambda draft: draft.extend(list(filter(None, [plan(draft.view)]))))
    else:
        store.read(plan)
    result, tombstone = outcome[0]
    return result._replace(snapshots=snapshots.holding(store, {erased["id"] for erased in tombstone["erased"]}))


def carry(store: Store, tombstones: Iterable[Body]) -> int:
    """Honour tombstones from another copy of the archive, and return how many were new here."""
    carried = 0
    for foreign in tombstones:

        def job(draft: Draft, foreign: Body = foreign) -> None:
            doomed = Doomed(draft.view)
            for erased in foreign["erased"]:
                # An import is forgotten by its captures, which are listed; an entity takes what was said of it here.
                record = draft.view.record(erased["id"])
                if record and record.body["type"] == "batch":
                    doomed.add_records([record])
                else:
                    doomed.add(erased["id"])
            ours, _ = _tombstone(store, doomed)
            # Absent records stay listed, so that they are refused if they arrive later.
            erased_here = ours["erased"] + [erased for erased in foreign["erased"] if erased["id"] not in doomed]
            draft.extend([foreign | {"erased": erased_here, "blobs": ours["blobs"]}])

        if not store.read(lambda view, id=foreign["id"]: view.record(id)):  # type: ignore[misc]
            store.create_folders()
            _erase(store, job)
            carried += 1
    return carried
