"""Taking words back: the one change to what is already written."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from pu.facts.state import FactState, looks_like_id
from pu.model.bodies import erased_ids
from pu.model.entities import Entity
from pu.model.errors import NotFoundError, PuError, StorageError, UsageError, quoted
from pu.model.message_identity import tombstone_digest
from pu.model.records import Body
from pu.model.vocabulary import ME
from pu.store import platform
from pu.store.draft import Draft, new_body
from pu.store.index.view import View
from pu.store.store import Store
from pu.upkeep.backup import snapshot as snapshots
from pu.upkeep.forget import build_tombstone
from pu.upkeep.forget.dependents import Doomed, captures_naming, records_naming, uses, wording

T = TypeVar("T")
_MOST_LISTED = 200
_SHORTEST_PREFIX = 6  # Of a forgotten id. A shorter word may fit one of a large import's by chance.
# These mean little apart from their targets, so they are counted and not listed.
INCIDENTAL = ("key", "decision", "close", "step", "evidence", "weight", "withdraw", "trait", "merge")


class Item(NamedTuple):
    id: str
    type: str
    text: str  # For what is erased, its opening, in a dry run only. For what stays, why it does.


class Forgotten(NamedTuple):
    applied: bool
    id: str
    counts: dict[str, int]  # Of all that is erased, by type. Empty if it was forgotten already.
    erased: list[Item]  # The first few hundred.
    kept: list[Item]  # What holds the same or related words, and stays.
    snapshots: list[str]  # These still hold the words.
    tombstone: str | None


def forget(store: Store, typed: str, *, apply: bool, mentioning: bool = False) -> Forgotten:
    """With `mentioning`, an entity takes along whatever names it."""

    def job(draft: Draft) -> tuple[Forgotten, Body]:
        result, tombstone = _plan(store, draft.view, typed, apply, mentioning)
        if result.counts:
            draft.extend([tombstone])
        return result, tombstone

    store.require()
    if apply:
        result, tombstone = _erase(store, job)
    else:
        result, tombstone = store.read(lambda view: _plan(store, view, typed, apply, mentioning))
    return result._replace(snapshots=snapshots.holding(store, erased_ids([tombstone])))


def carry(store: Store, tombstones: Iterable[Body], *, dry_run: bool = False) -> int:
    """Honour tombstones from another copy of the archive, and return how many were new here."""
    given = {body["id"]: body for body in tombstones}

    def unknown(view: View) -> list[Body]:
        held = {record.body["id"]: record.body for record in view.records("type:tombstone")}
        erased = erased_ids(held.values())
        # One that is held may have taken more along on the other side. What it adds comes as a tombstone of its own.
        new = [body for body in given.values() if any(one["id"] not in erased for one in body["erased"])]
        return [body | new_body("tombstone") if body["id"] in held else body for body in new]

    def job(draft: Draft) -> int:
        new = unknown(draft.view)
        draft.extend(_adopted(store, draft.view, new) if new else [])
        return len(new)

    count = len(store.read(unknown)) if given else 0
    if dry_run or not count:
        return count
    with store.storage_errors("write to"):
        store.create_folders()
    return _erase(store, job)


def _erase(store: Store, job: Callable[[Draft], T]) -> T:
    with store.storage_errors("write to"), store.locked():
        result = store.write_locked(job)
        try:
            store.erase()
        except OSError as error:
            refusal = platform.refusal(error, "finish forgetting in", store.root)
            hint = f"The words are hidden, but may still be on disk. {refusal.hint}"
            raise StorageError(refusal.code, refusal.cause, hint) from error
    return result


def _adopted(store: Store, view: View, foreign: list[Body]) -> list[Body]:
    """These tombstones as they must read here. The first also names whatever else goes with their records."""
    doomed = Doomed(view)
    for id in (erased["id"] for body in foreign for erased in body["erased"]):
        record = view.record(id)
        if record and record.body["type"] == "batch":  # Its captures are listed, each for itself.
            doomed.add_records([record])
        else:
            doomed.add(id)
    doomed.add_captures(view.capture(id, text=False) for id in _imported_here_too(view, foreign))
    plan = build_tombstone.plan(store, doomed)
    adopted = []
    for body in foreign:
        # Absent records stay listed, so that they are refused if they arrive later.
        erased = [one | {"digest": plan.digests.get(one["id"], one["digest"])} for one in body["erased"]]
        adopted.append(body | {"erased": erased, "blobs": []})
    listed = erased_ids(adopted)
    first = adopted[0]
    first["erased"] += [{"id": id, "digest": digest} for id, digest in plan.digests.items() if id not in listed]
    stops = [*first["identities"], *(tombstone_digest(first["pepper"], found) for found in plan.identities)]
    first.update(blobs=plan.moves, identities=list(dict.fromkeys(stops)))
    return adopted


def _imported_here_too(view: View, foreign: list[Body]) -> list[str]:
    """The same message has another id in each archive that imported it for itself."""
    stops: dict[str, set[str]] = {}
    for body in (body for body in foreign if body["identities"]):
        stops.setdefault(body["pepper"], set()).update(body["identities"])
    rows = view.db.execute("SELECT id, lower(hex(identity)) FROM captures WHERE identity NOT NULL") if stops else ()
    return [id for id, found in rows if any(tombstone_digest(pepper, found) in stops[pepper] for pepper in stops)]


def _plan(store: Store, view: View, typed: str, apply: bool, mentioning: bool) -> tuple[Forgotten, Body]:
    doomed, earlier = Doomed(view), view.records("type:tombstone")
    try:
        ids = _target(doomed.memory, typed)
    except NotFoundError:
        prefix = typed.strip().lower()
        for body in (record.body for record in earlier if len(prefix) >= _SHORTEST_PREFIX):
            if id := next((one["id"] for one in body["erased"] if one["id"].startswith(prefix)), None):
                return Forgotten(apply, id, {}, [], [], [], body["id"]), body
        raise
    entities = doomed.memory.entities(ids)
    if mentioning and not entities:
        raise UsageError("usage", f"{quoted(typed)} is not an entity.", "Leave out --mentions.")
    for id in ids:
        doomed.add(id)
    for entity in entities if mentioning else ():
        doomed.add_captures(captures_naming(doomed.memory, entity))
        doomed.add_records(records_naming(doomed.memory, entity))
    plan = build_tombstone.plan(store, doomed)
    if plan.harmed and snapshots.holding(store, set(doomed.captures)):
        cause = "Nothing was forgotten: other words in the same blob are damaged, and could not be mended afterwards."
        raise StorageError("damaged-blob", cause, "Run `pu validate --repair` first.")
    if view.state.damage:
        store.notify("A damaged record cannot be forgotten, and may hold these words. Try `pu validate --repair`.")
    pepper = earlier[0].body["pepper"] if earlier else os.urandom(16).hex()
    tombstone = new_body(
        "tombstone",
        erased=[{"id": id, "digest": digest} for id, digest in plan.digests.items()],
        blobs=plan.moves,
        pepper=pepper,
        identities=[tombstone_digest(pepper, found) for found in plan.identities],
    )
    counts = Counter(capture=len(doomed.captures)) + Counter(_kind(r.body) for r in doomed.records.values())
    erased = list(islice(_going(doomed, openings=not apply), _MOST_LISTED))
    kept = _staying(doomed, ids, plan.sharing)
    if _uncovers(doomed, entities, kept):
        store.notify("Some of what stays is private only through what goes, so agents may then see it.")
    result = Forgotten(apply, ids[0], dict(counts), erased, kept, [], tombstone["id"] if apply else None)
    return result, tombstone


def _uncovers(doomed: Doomed, entities: list[Entity], kept: list[Item]) -> bool:
    """A private entity hides what names it, and a private claim its sources, only for as long as it is there."""
    claims = (record.body for record in doomed.records.values() if record.body["type"] == "claim")
    sources = {quote["capture"] for body in claims if "private" in body for quote in body["quotes"]}
    hidden = (item for item in kept if item.id in sources or any(entity.private for entity in entities))
    return any((capture := doomed.view.capture(item.id, text=False)) and not capture.private for item in hidden)


def _target(state: FactState, typed: str) -> list[str]:
    """The ids that were named. A merged entity is all its parts."""
    view, entity = state.view, state.find_entity(typed)
    if not entity and not looks_like_id(typed.strip(), 1):
        entity = state.require_entity(typed)
    id = entity.id if entity else view.resolve(typed)
    entity, record = entity or state.entity(id), view.record(id)
    if entity and entity.id == ME:
        raise PuError("not-forgettable", "`me` is the archive's owner.", "Forget single claims or captures instead.")
    if record and record.body["type"] in ("archive", "tombstone"):
        hint = "Give a capture, a claim, an entity or an import's batch."
        raise PuError("not-forgettable", f"{quoted(typed)} is the archive's own {record.body['type']} record.", hint)
    if record and record.body["type"] in ("decision", "evidence") and view.record(record.body["target"]):
        whole = view.short(record.body["target"])
        raise PuError("not-forgettable", f"{quoted(typed)} is part of the history of {whole}.", "Forget that instead.")
    return entity.ids if entity else [id]


def _kind(body: Body) -> str:
    return "original" if body["type"] == "file" and "kept" in body else str(body["type"])


def _going(doomed: Doomed, *, openings: bool) -> Iterator[Item]:
    def opening(text: str) -> str:
        return " ".join(text[:300].split())[:100] if openings else ""

    for id, record in doomed.records.items():
        if record.body["type"] not in INCIDENTAL:
            names = [entity.name for entity in doomed.memory.entities(record.body.get("entities", ()))]
            yield Item(id, _kind(record.body), opening(" · ".join(filter(None, (*names, wording(record))))))
    for capture in doomed.captures.values():
        data = doomed.view.data(capture) if openings and not capture.media else None
        words = data[:1200].decode(capture.encoding, "replace") if data else capture.name or ""
        yield Item(capture.id, "capture", opening(words))


def _staying(doomed: Doomed, ids: list[str], sharing: list[str]) -> list[Item]:
    found: dict[str, Item] = {}
    for item in _related(doomed, ids, sharing):
        if item.id not in doomed and found.setdefault(item.id, item) and len(found) == _MOST_LISTED:
            break
    return list(found.values())


def _related(doomed: Doomed, ids: list[str], sharing: list[str]) -> Iterator[Item]:
    view, state = doomed.view, doomed.memory
    yield from (Item(id, "capture", "has the same bytes") for id in sharing)
    for record in view.records(*(f"source:{id}" for id in doomed.captures)):
        if record.body["type"] in ("claim", "evidence"):
            claim = record.body["target" if record.body["type"] == "evidence" else "id"]
            yield Item(claim, "claim", "also rests on other words")
    for body in (record.body for record in doomed.records.values()):
        sources = (quote["capture"] for quote in body.get("quotes", ()))
        yield from (Item(id, "capture", "was its source") for id in sources if view.position(id) is not None)
    for id in dict.fromkeys(id for record in doomed.records.values() for id in record.body.get("entities", ())):
        if [use.body["type"] for use in uses(view, id) if use.body["id"] not in doomed] == ["entity"]:
            yield Item(id, "entity", "is now only a name")
    query = "SELECT relation, id, target FROM relations JOIN captures USING (n) WHERE relation IN (?, ?)"
    for relation, id, target in view.db.execute(query, ("attached_to", "corrects")).fetchall():
        if target in doomed:
            yield Item(id, "capture", "corrects it" if relation == "corrects" else "is attached to it")
        elif id in doomed and relation == "corrects" and view.position(target) is not None:
            yield Item(target, "capture", "is its earlier version")
    for entity in state.entities(ids):
        yield from (Item(r.body["id"], r.body["type"], "names it") for r in records_naming(state, entity))
        yield from (Item(capture.id, "capture", "names it") for capture in captures_naming(state, entity))
