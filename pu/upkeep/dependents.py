"""What has to go when a record is forgotten, so that nothing is left that rests only on it."""

from collections.abc import Iterable

from pu.facts import mentions, naming
from pu.facts.memory import Memory
from pu.model.claims import made
from pu.model.records import Capture, Record
from pu.model.time import instant
from pu.model.vocabulary import ME
from pu.store.view import View


class Doomed:
    def __init__(self, view: View) -> None:
        self.view = view
        self.memory = Memory(view)
        self.captures: dict[str, Capture] = {}
        self.records: dict[str, Record] = {}
        self._new: list[str] = []

    def __contains__(self, id: str) -> bool:
        return id in self.captures or id in self.records

    def add_captures(self, captures: Iterable[Capture | None]) -> None:
        for capture in captures:
            if capture and capture.id not in self:
                self.captures[capture.id] = capture
                self._new.append(capture.id)

    def add_records(self, records: Iterable[Record | None]) -> None:
        for record in records:
            if record and record.body["id"] not in self:
                self.records[record.body["id"]] = record
                self._new.append(record.body["id"])

    def add(self, id: str) -> None:
        """One record with what is part of it: an entity's claims and names, or an import's captures."""
        view = self.view
        self.add_captures([view.capture(id, text=False)])
        record = view.record(id)
        self.add_records([record])
        if record and record.body["type"] == "batch":
            runs = "EXISTS (SELECT 1 FROM runs WHERE runs.batch = ? AND n BETWEEN first AND last)"
            self.add_captures(view.select(f"batch = ? AND {runs}", (id, id), text=False))
            # Its claims and entities go only if nothing else has come to rest on them.
            own = view.records(f"batch:{id}", f"weight:{id}")
            self.add_records(r for r in own if r.body["type"] in ("file", "withdraw", "weight"))
        elif record and record.body["type"] == "entity":
            self.add_records(view.records(*(f"{kind}:{id}" for kind in ("entity", "claim", "link", "followup"))))

    def close(self) -> None:
        """Add whatever depends on what has been added, until nothing more does."""
        view = self.view
        while self._new:
            ids, self._new = self._new, []
            self.add_records(
                r for r in view.records(*(f"{k}:{id}" for id in ids for k in ("of", "closed"))) if self._follows(r)
            )
            for record in view.records(*(f"source:{id}" for id in ids if id in self.captures)):
                self._unless_quoted_elsewhere(record)
            derived = {
                target for (target,) in view.db.execute("SELECT target FROM relations WHERE relation = 'derived_from'")
            }
            for id in ids:
                if id in derived:
                    self.add_captures(view.captures(view.related("derived_from", id)))
                for quote in self.records[id].body.get("quotes", ()) if id in self.records else ():
                    if "own" in quote and all(r.body["id"] in self for r in view.records(f"source:{quote['capture']}")):
                        self.add_captures([view.capture(quote["capture"], text=False)])
            if not self._new:
                self._add_bare_entities()
        self.add_records(r for r in view.records("type:key") if any(id in self for id in r.body["result"]))

    def _follows(self, record: Record) -> bool:
        """A decision, remark or feedback goes with its target. A correction stands by itself."""
        return any(record.body[name] in self for name in ("target", "capture") if name in record.body)

    def _unless_quoted_elsewhere(self, record: Record) -> None:
        def is_bare(one: Record) -> bool:
            return all(q["capture"] in self or self.view.position(q["capture"]) is None for q in one.body["quotes"])

        kind = record.body["type"]
        if kind != "claim" and is_bare(record):
            self.add_records([record])
        claim = self.memory.claim(record.body["target"] if kind == "evidence" else record.body["id"])
        if claim and all(map(is_bare, claim.evidence)):
            self.add_records([claim.record])

    def _add_bare_entities(self) -> None:
        """An entity that was made only for what is going holds its words too, in its name."""
        view = self.view
        moments = {made(record)[0] for record in self.records.values()}
        moments.update(instant(capture.recorded) for capture in self.captures.values())
        named = {id for record in self.records.values() for id in record.body.get("entities", ())}
        for capture in (capture for capture in self.captures.values() if capture.batch is None and not capture.media):
            text = (view.data(capture) or b"").decode(errors="replace")
            named.update(entity.id for name in naming.at_names(text) for entity in self.memory.called(name))
        positions = {capture.position for capture in self.captures.values()}
        for id in sorted(named - {ME}):
            record = view.record(id)
            if not record or id in self or (made(record)[0] not in moments and record.time not in moments):
                continue
            uses = view.records(*(f"{kind}:{id}" for kind in ("entity", "claim", "link", "followup")))
            made_with = [
                use
                for use in uses
                if use.body["type"] in ("entity", "name", "trait") and made(use)[0] == made(record)[0]
            ]
            if all(use.body["id"] in self or use in made_with for use in uses) and positions.issuperset(
                mentions.holding(view, record.body["name"])
            ):
                self.add_records(made_with)
