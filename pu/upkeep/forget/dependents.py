"""What has to go when a record is forgotten, so that nothing is left that rests only on it."""

from collections.abc import Iterable, Iterator

from pu.facts.entities import edit, mentions
from pu.facts.state import FactState
from pu.model.claims import made
from pu.model.entities import Entity
from pu.model.records import Capture, Record
from pu.model.time import instant
from pu.model.vocabulary import ME
from pu.store.index.keys import content_terms
from pu.store.index.view import View

_WORDED = ("name", "field", "alias", "value", "text", "label", "reason", "phase")
_OTHERS_WITH_WORDS = ("followup", "step", "link", "lexicon", "close")


def wording(record: Record) -> str:
    """The words that a record holds itself, as against those that it quotes."""
    body = record.body
    return " ".join([*(str(body[name]) for name in _WORDED if name in body), *body.get("words", ())])


def uses(view: View, entity: str) -> list[Record]:
    """An entity's own record, and all that is filed with it."""
    return view.records(*(f"{kind}:{entity}" for kind in ("entity", "claim", "link", "followup")))


def captures_naming(state: FactState, entity: Entity) -> Iterator[Capture]:
    """Those that name an entity, are quoted about it, or have it as their speaker."""
    yield from mentions.linked(state, entity)
    names = mentions.spoken_names(entity)
    spoken = sorted({position for name in names for position in mentions.spoken_by(state.view, name)})
    yield from (
        capture for capture in state.view.captures(spoken) if entity in state.find_entities(capture.speaker or "")
    )


def records_naming(state: FactState, entity: Entity) -> list[Record]:
    """Those that have one of its names in their words, as "my sister is Mira" has."""
    names = mentions.spoken_names(entity)
    keys = [f"term:{term}" for name in names for term in content_terms(name)]
    is_named = mentions.names_in(names)
    found = state.view.records(*keys, *(f"type:{kind}" for kind in _OTHERS_WITH_WORDS))
    return [record for record in found if is_named(wording(record))]


class Doomed:
    """The captures and other records that one forget erases."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.memory = FactState(view)
        self.captures: dict[str, Capture] = {}
        self.records: dict[str, Record] = {}
        self._new: list[str] = []
        self._entities: set[str] = set()  # Those that may have been made only for what is going.

    def __contains__(self, id: str) -> bool:
        return id in self.captures or id in self.records

    def add_captures(self, captures: Iterable[Capture | None]) -> None:
        for capture in captures:
            if capture and capture.id not in self:
                self.captures[capture.id] = capture._replace(text=None)
                self._new.append(capture.id)

    def add_records(self, records: Iterable[Record | None]) -> None:
        for record in records:
            if record and record.body["id"] not in self:
                self.records[record.body["id"]] = record
                self._new.append(record.body["id"])

    def add(self, id: str) -> None:
        """One record with what is part of it: an entity's claims and names, or an import's captures."""
        view, record = self.view, self.view.record(id)
        if record is None:
            self.add_captures([view.capture(id, text=False)])
            return
        self.add_records([record])
        if record.body["type"] == "entity":
            self.add_records(uses(view, id))
        elif record.body["type"] == "batch":
            self.add_captures(view.select("batch = ?", (id,), text=False))
            # Its claims and entities go only if nothing else has come to rest on them.
            own = view.records(f"batch:{id}", f"weight:{id}")
            self.add_records(r for r in own if r.body["type"] in ("file", "link", "withdraw", "weight"))
            self._entities.update(r.body["id"] for r in own if r.body["type"] == "entity")

    def close(self) -> None:
        """Add whatever depends on what has been added, until nothing more does."""
        view = self.view
        query = "SELECT target FROM relations WHERE relation = 'derived_from'"
        paraphrased = {target for (target,) in view.db.execute(query)}
        while self._new:
            ids, self._new = self._new, []
            following = view.records(*(f"{kind}:{id}" for id in ids for kind in ("of", "closed")))
            self.add_records(record for record in following if self._follows(record))
            for record in view.records(*(f"source:{id}" for id in ids if id in self.captures)):
                self._add_unless_quoted_elsewhere(record)
            for id in ids:
                if id in paraphrased:
                    self.add_captures(view.captures(view.related("derived_from", id)))
                if id in self.records:
                    self._add_own_sources(self.records[id])
                self._entities.update(self._entities_made_by(id))
            if not self._new:
                self._add_bare_entities()
        # A key's fingerprint would let a guess at the words be tested.
        moments = self._moments()
        keys = view.records(*view.keys("key:"))
        self.add_records(r for r in keys if r.time in moments or any(id in self for id in r.body["result"]))

    def _follows(self, record: Record) -> bool:
        """A decision, remark or feedback goes with its target. A correction stands by itself."""
        return any(record.body[name] in self for name in ("target", "capture") if name in record.body)

    def _is_bare(self, record: Record) -> bool:
        return all(q["capture"] in self or self.view.position(q["capture"]) is None for q in record.body["quotes"])

    def _add_unless_quoted_elsewhere(self, record: Record) -> None:
        kind = record.body["type"]
        if kind != "claim" and self._is_bare(record):
            self.add_records([record])
        claim = self.memory.claim(record.body["target"] if kind == "evidence" else record.body["id"])
        if claim and all(map(self._is_bare, claim.evidence)):
            self.add_records([claim.record])

    def _add_own_sources(self, record: Record) -> None:
        for quote in record.body.get("quotes", ()):
            if "own" in quote and all(r.body["id"] in self for r in self.view.records(f"source:{quote['capture']}")):
                self.add_captures([self.view.capture(quote["capture"], text=False)])

    def _entities_made_by(self, id: str) -> list[str]:
        if id in self.records:
            return list(self.records[id].body.get("entities", ()))
        capture = self.captures[id]
        data = None if capture.batch or capture.media else self.view.data(capture)
        names = edit.at_names((data or b"").decode(errors="replace"))
        return [part for name in names for entity in self.memory.find_entities(name) for part in entity.ids]

    def _moments(self) -> set[int]:
        """When the transactions that lose a record were written."""
        moments = {instant(capture.recorded) for capture in self.captures.values()}
        return moments | {record.time for record in self.records.values()}

    def _add_bare_entities(self) -> None:
        """An entity that was made only for what is going holds its words too, in its name."""
        moments = self._moments() | {made(record)[0] for record in self.records.values()}
        positions = {capture.position for capture in self.captures.values()}
        for id in sorted(self._entities - {ME}):
            record = self.view.record(id)
            if not record or id in self or not (made(record)[0] in moments or record.body.get("batch", "") in self):
                continue
            rest = [use for use in uses(self.view, id) if use.body["id"] not in self]
            unused = all(
                use.body["type"] in ("entity", "name", "trait") and made(use)[0] == made(record)[0] for use in rest
            )
            if unused and positions.issuperset(mentions.holding(self.view, record.body["name"])):
                self.add_records(rest)
