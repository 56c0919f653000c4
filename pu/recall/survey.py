"""A map of the whole archive, to read before asking anything in particular."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pu.facts import followups, timeline
from pu.facts.claims import proposals, salience
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.model.records import Capture
from pu.model.time import When
from pu.model.vocabulary import ME, ROLES, Kind, Layer
from pu.recall import hits
from pu.recall.hits import Fact, Hit
from pu.store.index import keys
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View

BUDGET = 48_000

# The most that each section holds, before any budget is applied.
_ENTITIES = 40
_FACTS = 80
_EVENTS = 40
_LOOPS = 40
_FLAGS = 20
_HYPOTHESES = 10
_WORDS = 25
_SPEAKERS = 12
_SAMPLES = 20

_LATEST_CLAIMS = 150  # How many of one entity's claims are looked at.
_LATEST_CLAIMS_OF_OTHERS = 30  # In a survey, of anyone but the owner.
_OWNER_FACTS_PER_OTHER = 4  # The owner gets this many facts for each one of anyone else's.
_FETCHED_PER_WANTED = 5  # Of flags and hypotheses at first, since many prove not to be current.
_EVENTS_CHECKED = 10 * _EVENTS  # How many are checked for privacy, when some may be hidden.
_PIVOTAL = 3  # The highest salience.
_CAPTURES_FOR_WORDS = 300
_TRIES_PER_SAMPLE = 4
_SAMPLE_WIDTH = 200


class Subject(NamedTuple):
    id: str
    name: str
    type: str | None
    claims: int


class Loop(NamedTuple):
    """Something that waits for the person."""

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
    speakers: Sequence[str] = ()  # Other than the owner and an assistant, those who said most first.

    def sections(self) -> dict[str, float]:
        """Each list's share of a budget, for `budget.fit`."""
        return {
            "state": 3,
            "entities": 2,
            "loops": 2,
            "timeline": -1.5,
            "words": 1,
            "hypotheses": 0.3,
            "samples": -0.5,
            "speakers": 1,
        }


def survey(state: FactState, span: tuple[int, int] | None = None) -> Survey:
    """`span` narrows the captures and the timeline. What holds now and what is open belong to no period."""
    view = state.view
    positions = list(view.find_positions(CaptureFilter(said=span))) if span else range(view.count)
    sample = view.captures(positions[:: len(positions) // _CAPTURES_FOR_WORDS + 1])
    unfaded = [capture for capture in sample if not salience.last_fading(state, capture.batch)]
    entities, more_entities = main_entities(state, _ENTITIES)
    known = {
        entity.id: salient(state, entity, _LATEST_CLAIMS if entity.id == ME else _LATEST_CLAIMS_OF_OTHERS)
        for entity, _ in entities
    }
    facts = _undated_facts_in_rotation(known)
    events, more_events = _sampled_events(state, span)
    loops = _open_loops(state)
    first = next(view.find_captures(CaptureFilter(said=span, dated=True), "oldest", text=False), None)
    last = next(view.find_captures(CaptureFilter(said=span, dated=True), "newest", text=False), None)
    left_out = {
        "entities": more_entities,
        "state": len(facts[_FACTS:]),
        "timeline": more_events,
        "loops": len(loops[_LOOPS:]),
    }
    return Survey(
        captures=len(positions) if span else view.size()[0],
        first=first.at if first else None,
        last=last.at if last else None,
        entities=[
            Subject(entity.id, entity.name, entity.type, count)
            for entity, count in entities
            if known[entity.id] or not _has_faded(state, entity)
        ],
        state=[hits.fact(state, claim) for claim in facts[:_FACTS]],
        timeline=[hits.fact(state, claim) for claim in events],
        loops=loops[:_LOOPS],
        hypotheses=[hits.fact(state, claim) for claim in hypotheses(state, _HYPOTHESES)],
        words=_recurring_words(unfaded),
        samples=_samples(state, positions),
        left_out={section: count for section, count in left_out.items() if count},
        speakers=_speakers(state, unfaded),
    )


def _hides_something(view: View) -> bool:
    """Whether anything is kept from this reader. If so, a count must not include it, or the count would betray it."""
    return view.public and bool(view.hidden_runs() or view.private_entities or view.has(keys.PRIVATE_CLAIMS))


def _latest_claim_numbers(view: View, entity: Entity, most: int) -> list[int]:
    return [number for id in entity.ids for number in view.record_numbers(keys.claims_about(id), most)]


def main_entities(state: FactState, most: int) -> tuple[list[tuple[Entity, int]], int]:
    """The entities with the most claims and links, each with its number of claims; and how many others there are.

    The owner comes first, and is left out if there are no claims about them.
    """
    view = state.view
    claims, links = view.claim_counts(), view.link_counts()
    ids = [id for id in view.entity_ids() if id not in view.private_entities]
    ids.sort(key=lambda id: claims.get(id, 0) + links.get(id, 0), reverse=True)
    found = state.visible_entities(state.entities([ME, *ids[:most]]))
    if _hides_something(view):
        counts = {entity.id: _visible_claim_count(state, entity) for entity in found}
        found.sort(key=lambda entity: (entity.id != ME, -counts[entity.id], entity.name))
    else:
        counts = {entity.id: sum(claims.get(id, 0) for id in entity.ids) for entity in found}
    counted = [(entity, counts[entity.id]) for entity in found if entity.id != ME or counts[ME]]
    return counted, max(len(ids) - most, 0)


def _visible_claim_count(state: FactState, entity: Entity) -> int:
    records = state.view.claims_at(_latest_claim_numbers(state.view, entity, _LATEST_CLAIMS))
    return len([record for record in records if state.record_visible(record)])


def salient(state: FactState, entity: Entity, most: int = _LATEST_CLAIMS) -> list[ClaimState]:
    """What holds about an entity and has not faded: by salience, then fields before statements, then latest first.

    It looks at `most` each of the entity's fields, its latest claims and its pivotal ones.
    """
    view = state.view
    fields = [keys.field_of(id, field) for id in entity.ids for field in list(view.field_keys(id))[:most]]
    numbers = _latest_claim_numbers(view, entity, most)
    numbers += [number for id in entity.ids for number in view.pivotal_claims_about(id, most)]
    found = {claim.id: claim for claim in state.claims(*fields) + state.claim_states(view.records_at(numbers))}
    saliences = {
        claim: salience.claim_salience(state, claim)
        for claim in found.values()
        if claim.kind in ("PATCH", "ASSERT") and claim.value and state.is_current(claim) and state.claim_visible(claim)
    }
    unfaded = [claim for claim in saliences if saliences[claim]]
    return sorted(
        unfaded, key=lambda claim: (saliences[claim], claim.kind == "PATCH", claim.record.order), reverse=True
    )


def open_flags(state: FactState, most: int) -> list[ClaimState]:
    """The doubts that are not resolved, latest first."""
    return _latest_current(state, most, kind="FLAG")


def hypotheses(state: FactState, most: int) -> list[ClaimState]:
    """The current hypotheses, latest first."""
    return _latest_current(state, most, layer="hypothesis")


def _latest_current(
    state: FactState, most: int, kind: Kind | None = None, layer: Layer | None = None
) -> list[ClaimState]:
    """It looks further and further back, until it has enough or there are no more."""
    fetched = _FETCHED_PER_WANTED * most
    while True:
        numbers = state.view.latest_claims(fetched, kind=kind, layer=layer)
        found = state.claim_states(state.view.records_at(numbers))
        current = [claim for claim in reversed(found) if state.is_current(claim) and state.claim_visible(claim)]
        if len(current) >= most or len(numbers) < fetched:
            return current[:most]
        fetched *= _FETCHED_PER_WANTED


def _undated_facts_in_rotation(claims_by_entity: dict[str, list[ClaimState]]) -> list[ClaimState]:
    """The facts that are not events, taken from each entity in rotation, so that a cut list still covers them all."""
    placed = []
    for entity_number, (id, claims) in enumerate(claims_by_entity.items()):
        per_round = _OWNER_FACTS_PER_OTHER if id == ME else 1
        facts = [claim for claim in claims if claim.body["layer"] == "fact" and not claim.on]
        placed += [(nth / per_round, entity_number, claim) for nth, claim in enumerate(facts)]
    return list({claim.id: claim for _, _, claim in sorted(placed)}.values())


def _sampled_events(state: FactState, span: tuple[int, int] | None) -> tuple[list[ClaimState], int]:
    """An equal share of events from each phase of life, the pivotal ones first; and how many others there are."""
    phases = _events_by_phase(state, span)
    placed = []
    for saliences in phases:
        numbers = list(saliences)
        evenly_spread = numbers[:: len(numbers) // _EVENTS + 1]
        pivotal = [number for number in numbers if saliences[number] == _PIVOTAL][:_EVENTS]
        best_first = sorted(dict.fromkeys(evenly_spread + pivotal), key=saliences.__getitem__, reverse=True)
        placed += [(nth, -saliences[number], number) for nth, number in enumerate(best_first)]
    chosen = [number for _, _, number in sorted(placed)[:_EVENTS]]
    dated, _ = timeline.dated_and_undated(state, state.claim_states(state.view.records_at(chosen)))
    kept = [claim for claim in dated if claim.value is not None and salience.claim_salience(state, claim)]
    return kept, sum(map(len, phases)) - len(chosen)


def _events_by_phase(state: FactState, span: tuple[int, int] | None) -> list[dict[int, int]]:
    """For each phase, or each year where none is named, its events' saliences by record number, in order of date."""
    view = state.view
    events = view.dated_facts_by_phase()
    if span:
        within = set(view.claims_dated(*span, len(events), layer="fact"))
        events = [(number, phase, level) for number, phase, level in events if number in within]
    if _hides_something(view):
        events = events[:: len(events) // _EVENTS_CHECKED + 1]
        records = view.claims_at(number for number, _, _ in events)
        visible = {record.order for record in records if state.record_visible(record)}
        events = [(number, phase, level) for number, phase, level in events if number in visible]
    phases: dict[str | int, dict[int, int]] = {}
    for number, phase, level in events:
        phases.setdefault(phase, {})[number] = level
    return list(phases.values())


def _open_loops(state: FactState) -> list[Loop]:
    found = [Loop(item.id, "followup", item.text, item.due) for item in followups.listed(state)]
    for kind, claims in (("proposal", proposals.waiting(state)), ("flag", open_flags(state, _FLAGS))):
        found += [Loop(claim.id, kind, hits.fact(state, claim).worded(), due=None) for claim in claims]
    return found


def _recurring_words(captures: list[Capture]) -> list[str]:
    from pu.recall import learned_words

    return [word.text for word in learned_words.vocabulary((capture.text or "" for capture in captures), _WORDS)]


def _speakers(state: FactState, captures: list[Capture]) -> list[str]:
    counts = Counter(capture.speaker for capture in captures if capture.speaker and capture.role != "assistant")
    others = [name for name, _ in counts.most_common() if name_key(name) not in (*OWNER_NAMES, *ROLES)]
    return [name for name in others if not state.is_secret(name)][:_SPEAKERS]


def _samples(state: FactState, positions: Sequence[int]) -> list[Hit]:
    """A capture from each of some evenly spread places among these, in the order that they were said."""
    view = state.view
    stride = len(positions) // _SAMPLES + 1
    chosen = []
    for start in range(0, len(positions), stride):
        tried = view.captures(positions[start : start + min(stride, _TRIES_PER_SAMPLE)])
        if capture := next((capture for capture in tried if _suits_as_sample(state, capture)), None):
            chosen.append(capture)
    uncorrected = [capture for capture in chosen if not view.related("corrects", capture.id)]
    return [hits.hit(state, capture, {}, _SAMPLE_WIDTH) for capture in sorted(uncorrected, key=hits.moment_of)]


def _suits_as_sample(state: FactState, capture: Capture) -> bool:
    if not capture.text or capture.role == "assistant":
        return False
    # If a claim or a follow-up quotes it, the survey gives that instead, as it stands now.
    if state.view.has(keys.quoting(capture.id)):
        return False
    return salience.capture_salience(state, capture, []) > 0


def _has_faded(state: FactState, entity: Entity) -> bool:
    """Whether the entity came with an import that has been allowed to fade."""
    record = state.view.record(entity.id)
    return bool(record and salience.last_fading(state, record.body.get("batch")))
