"""A map of the whole archive, to read before asking anything in particular."""

from typing import NamedTuple

from pu.facts import followups, timeline
from pu.facts.claims import proposals
from pu.facts.claims import salience as weights
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.time import When
from pu.model.vocabulary import ME
from pu.recall import hits, learned_words
from pu.recall.hits import Fact, Hit

BUDGET = 48_000
_ENTITIES = 40
_EVENTS = 40
_SAMPLES = 20
_CLAIMS = 150  # The latest of one entity that are looked at.


class Subject(NamedTuple):
    id: str
    name: str
    type: str | None
    claims: int


class Loop(NamedTuple):
    id: str
    type: str  # "followup", "proposal" or "flag"
    text: str
    due: When | None

    def shortened(self, width: int) -> "Loop":
        return self._replace(text=hits.clipped(self.text, 2 * width))


class Survey(NamedTuple):
    captures: int
    first: When | None  # When the earliest dated capture was said.
    last: When | None
    entities: list[Subject]
    state: list[Fact]  # What holds now, weightiest first.
    timeline: list[Fact]  # Sampled from every phase.
    loops: list[Loop]
    hypotheses: list[Fact]
    words: list[str]  # Names and words that recur.
    samples: list[Hit]  # Captures from evenly spread places.
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        return {"state": 3, "entities": 2, "loops": 2, "timeline": -1.5, "words": 1, "hypotheses": 0.3, "samples": -0.5}


def _is_guarded(state: FactState) -> bool:
    """Whether something is kept from this reader. A count would betray it, so only checked records count."""
    view = state.view
    return view.public and bool(view.hidden_runs() or view.private_entities or view.record_numbers("private-claim", 1))


def main_entities(state: FactState, most: int) -> tuple[list[tuple[Entity, int]], int]:
    """The owner, then the entities with the most claims and links, with those counts; and how many others there are."""
    view = state.view
    query = (
        "SELECT substr(key, -20), count(*) FROM subjects WHERE key > ?1 AND key < ?1 || 'g' AND +r <= ?2 GROUP BY key"
    )
    claims, links = (dict(view.db.execute(query, (kind, view.last_record))) for kind in ("claim:", "link:"))
    made = view.db.execute(
        "SELECT id FROM subjects JOIN records USING (r) WHERE key = 'type:entity' AND r <= ? ORDER BY r",
        (view.last_record,),
    )
    ids = sorted(
        (id for (id,) in made if id not in view.private_entities), key=lambda id: -claims.get(id, 0) - links.get(id, 0)
    )
    found = state.visible_entities(state.entities([ME, *ids[:most]]))
    counts = {entity.id: sum(claims.get(id, 0) for id in entity.ids) for entity in found}
    if _is_guarded(state):
        for entity in found:
            orders = [order for id in entity.ids for order in view.record_numbers(f"claim:{id}", _CLAIMS)]
            counts[entity.id] = sum(map(state.record_visible, view.records_at(orders)))
        found.sort(key=lambda entity: (entity.id != ME, -counts[entity.id], entity.name))
    return [(e, counts[e.id]) for e in found if e.id != ME or counts[ME]], max(len(ids) - most, 0)


def salient(state: FactState, entity: Entity, most: int = _CLAIMS) -> list[ClaimState]:
    """What holds about an entity and has not faded: its fields and latest statements, weightiest first."""
    view = state.view
    keys = [key for id in entity.ids for key in view.keys(f"field:{id}:")[:most]]
    orders = [order for id in entity.ids for order in view.record_numbers(f"claim:{id}", most)]
    query = (
        "SELECT r FROM subjects JOIN claims USING (r) WHERE key = ? AND salience = 3 AND r <= ? ORDER BY r DESC LIMIT ?"
    )
    orders += [r for id in entity.ids for (r,) in view.db.execute(query, (f"claim:{id}", view.last_record, most))]
    found = {claim.id: claim for claim in (*state.claims(*keys), *state.claim_states(view.records_at(orders)))}
    current = [
        c
        for c in found.values()
        if c.kind in ("PATCH", "ASSERT") and c.value and state.is_current(c) and state.claim_visible(c)
    ]
    weighed = [(weights.claim_salience(state, c), c.kind == "PATCH", c.record.order, c) for c in current]
    return [claim for salience, _, _, claim in sorted(weighed, reverse=True) if salience]


def _sampled_events(state: FactState) -> tuple[list[ClaimState], int]:
    """An equal share from each phase of life, or each year where none is named; the pivotal ones first."""
    query = (
        "SELECT r, coalesce(phase, happened / 31556952000000), salience FROM claims"
        " WHERE happened IS NOT NULL AND layer = 'fact' AND salience > 0 AND +r <= ? ORDER BY happened, r"
    )
    phases: dict[object, list[tuple[int, int]]] = {}
    rows = state.view.db.execute(query, (state.view.last_record,)).fetchall()
    if _is_guarded(state):
        rows = rows[:: len(rows) // (10 * _EVENTS) + 1]
        shown = {
            record.order for record in state.view.records_at(row[0] for row in rows) if state.record_visible(record)
        }
        rows = [row for row in rows if row[0] in shown]
    for order, phase, salience in rows:
        phases.setdefault(phase, []).append((order, salience))
    turns = []
    for events in phases.values():
        spread = events[:: len(events) // _EVENTS + 1] + [event for event in events if event[1] == 3][:_EVENTS]
        best = sorted(dict.fromkeys(spread), key=lambda event: -event[1])
        turns += [(turn, -salience, order) for turn, (order, salience) in enumerate(best)]
    orders = [order for _, _, order in sorted(turns)[:_EVENTS]]
    dated = timeline.happenings(state, state.claim_states(state.view.records_at(orders)))[0]
    kept = [claim for claim in dated if claim.value is not None and weights.claim_salience(state, claim)]
    return kept, sum(map(len, phases.values())) - len(orders)


def of_kind(state: FactState, condition: str, most: int) -> list[ClaimState]:
    """The latest current claims that meet a condition on the index's table of claims."""
    view = state.view
    rows = view.db.execute(
        f"SELECT r FROM claims WHERE {condition} AND r <= ? ORDER BY r DESC LIMIT ?", (view.last_record, 5 * most)
    )
    found = state.claim_states(view.records_at([order for (order,) in rows]))
    return [claim for claim in reversed(found) if state.is_current(claim) and state.claim_visible(claim)][:most]


def loops(state: FactState) -> list[Loop]:
    doubts = of_kind(state, "kind = 'FLAG'", 20)
    found = [Loop(item.id, "followup", item.text, item.due) for item in followups.listed(state)]
    for kind, claims in (("proposal", proposals.waiting(state)), ("flag", doubts)):
        found += [Loop(claim.id, kind, hits.fact(state, claim).worded(), None) for claim in claims]
    return found


def _samples(state: FactState) -> list[Hit]:
    view, stride = state.view, state.view.count // _SAMPLES + 1
    chosen = []
    for start in range(0, view.count, stride):
        for capture in view.captures(range(start, min(start + min(stride, 4), view.count))):
            # One that a claim or a follow-up rests on is told by that, as it stands now.
            if (
                capture.text
                and capture.role != "assistant"
                and not view.records(f"source:{capture.id}")
                and weights.capture_salience(state, capture, [])
            ):
                chosen.append(capture)
                break
    chosen.sort(key=lambda capture: (capture.at or When(capture.recorded)).first)
    return [hits.hit(state, capture, {}, 200) for capture in chosen if not view.related("corrects", capture.id)]


def survey(memory: FactState) -> Survey:
    view = memory.view
    entities, more_entities = main_entities(memory, _ENTITIES)
    known = {entity.id: salient(memory, entity, _CLAIMS if entity.id == ME else 30) for entity, _ in entities}
    standing = {id: [c for c in claims if c.body["layer"] == "fact" and not c.on] for id, claims in known.items()}
    # The owner has four turns for each one of anyone else's.
    turns = sorted(
        (turn / (4 if id == ME else 1), n, c)
        for n, (id, some) in enumerate(standing.items())
        for turn, c in enumerate(some)
    )
    state = list({claim.id: claim for _, _, claim in turns}.values())
    events, more_events = _sampled_events(memory)
    open_loops = loops(memory)
    first, last = (
        next(view.select("at IS NOT NULL", (), order, text=False), None) for order in ("moment", "moment DESC")
    )
    more = {"entities": more_entities, "state": len(state[80:]), "timeline": more_events, "loops": len(open_loops[40:])}
    sample = view.captures(range(0, view.count, view.count // 300 + 1))
    fresh = (capture.text or "" for capture in sample if not weights.last_fading(memory, capture.batch))
    return Survey(
        view.size()[0],
        first.at if first else None,
        last.at if last else None,
        [Subject(e.id, e.name, e.type, count) for e, count in entities if known[e.id] or not _faded(memory, e)],
        [hits.fact(memory, claim) for claim in state[:80]],
        [hits.fact(memory, claim) for claim in events],
        open_loops[:40],
        [hits.fact(memory, claim) for claim in of_kind(memory, "layer = 'hypothesis'", 10)],
        [word.text for word in learned_words.vocabulary(fresh, 25)],
        _samples(memory),
        {name: count for name, count in more.items() if count},
    )


def _faded(state: FactState, entity: Entity) -> bool:
    record = state.view.record(entity.id)
    return bool(record and weights.last_fading(state, record.body.get("batch")))
