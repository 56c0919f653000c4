"""Recall in reverse: from a person, place, date or record to what surrounds it."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pu.facts import timeline
from pu.facts.entities import mentions
from pu.facts.entities.links import links_of
from pu.facts.state import FactState, looks_like_id
from pu.model.claims import FOREVER, ClaimState
from pu.model.entities import Entity
from pu.model.errors import UsageError
from pu.model.names import name_key
from pu.model.records import Capture
from pu.model.time import When, decode_when, local, utc
from pu.model.vocabulary import ME
from pu.recall import hits, learned_words
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.rank import ranker
from pu.store import clock
from pu.text.tokenizer import terms

_BESIDE = 3
_WIDTH = 240
_EVENTS = 12


class Linked(NamedTuple):
    name: str
    id: str | None  # None for a name that was only learned from the captures.
    how: str


class Trace(NamedTuple):
    clue: str
    kind: str  # What the clue was taken for: "entity", "speaker", "date", "record", "words", or else "nothing".
    entities: list[Linked]
    events: list[Fact]  # In and around the window.
    before: list[Hit]  # To browse further, trace the id of the first of these or of the last of `after`.
    window: list[Hit]
    after: list[Hit]
    left_out: dict[str, int]

    def sections(self) -> dict[str, float]:
        return {"window": 3, "entities": 2, "events": 2, "before": 1, "after": 1}


def _moment(capture: Capture) -> int:
    return (capture.at or When(capture.recorded)).first


def _start(event: ClaimState) -> int:
    return (timeline.date_of(event) or When(utc(event.start))).first


def _beside(state: FactState, mark: tuple[int, int], later: bool, most: int) -> list[Capture]:
    """The dated captures next to a moment and position, in time order."""
    sign, order = (">", "moment, n") if later else ("<", "moment DESC, n DESC")
    found = list(islice(state.view.select(f"(moment, n) {sign} (?, ?) AND at IS NOT NULL", mark, order), most))
    return found if later else found[::-1]


def events_near(state: FactState, first: int, last: int, most: int) -> list[ClaimState]:
    """The dated facts between two instants, with the nearest few before and after."""
    view, orders = state.view, []
    for condition, values, order, count in (
        ("happened < ?", [first], "DESC", _BESIDE - 1),
        ("happened BETWEEN ? AND ?", [first, last], "", most),
        ("happened > ?", [last], "", _BESIDE - 1),
    ):
        where = f"{condition} AND +r <= ? AND layer = 'fact'"
        query = f"SELECT r FROM claims WHERE {where} ORDER BY happened {order}, r LIMIT ?"
        orders += [r for (r,) in view.db.execute(query, (*values, view.last_record, count))]
    return timeline.happenings(state, state.claim_states(view.records_at(orders)))[0]


def _company(state: FactState, captures: list[Capture], events: list[ClaimState], clue: str) -> list[Linked]:
    """Who and what these captures and events name, commonest first."""
    texts = [hits.words_of(capture)[:2000] for capture in captures[:50]]
    counts = Counter(entity.id for text in texts for entity in mentions.named_in(state, text))
    counts.update(entity.id for claim in events for entity in state.entities(claim.body["entities"]))
    entities = state.visible_entities(state.entities(id for id, _ in counts.most_common(12) if id != ME))
    found = [Linked(entity.name, entity.id, f"named {counts[entity.id]}×") for entity in entities]
    known = {term for name in (clue, *(name for entity in entities for name in entity.names)) for term in terms(name)}
    words = (word for word in learned_words.vocabulary(texts, 8) if word.term not in known)
    return found + [Linked(word.text, None, f"recurs {word.captures}×") for word in words]


def _around(state: FactState, capture: Capture, most: int) -> list[Capture]:
    if capture.at is None:  # When it was recorded says nothing of what came before it.
        first = capture.position - (most - 1) // 2
        return state.view.captures(range(max(first, 0), min(first + most, state.view.count)))
    mark = (_moment(capture), capture.position)
    return [*_beside(state, mark, False, (most - 1) // 2), capture, *_beside(state, mark, True, most // 2)]


def _date(clue: str, now: int) -> When | None:
    try:
        when = clock.when(clue, now)
    except UsageError as error:
        if error.code == "ambiguous-date":
            raise
        return None
    if when and when.unit == "instant":
        return When(when.start.replace(hour=0, minute=0, second=0, microsecond=0), "day")
    return when


def _record(state: FactState, clue: str) -> Capture | None:
    ids = state.view.ids(clue.lower()) if looks_like_id(clue, 6) else []
    claim = state.claim(ids[0]) if len(ids) == 1 else None
    if claim and state.claim_visible(claim) and claim.quotes:
        return state.view.capture(claim.quotes[0]["capture"])
    return state.view.capture(ids[0]) if len(ids) == 1 else None


def _spoken(state: FactState, clue: str, most: int) -> list[Capture]:
    """The latest words of the speaker with this name, in time order."""
    latest = state.view.captures(mentions.spoken_by(state.view, clue)[-most:])
    return sorted((capture for capture in latest if name_key(capture.speaker or "") == name_key(clue)), key=_moment)


def _of_entity(state: FactState, entity: Entity) -> tuple[list[Linked], list[ClaimState]]:
    links = [Linked(link.entity, link.entity_id, link.label or "linked") for link in links_of(state, entity)]
    return links, timeline.happenings(state, state.about(entity))[0][-_EVENTS:]


def trace(state: FactState, clue: str, most: int) -> Trace:
    view, clue = state.view, questions.checked(clue, "clue")
    weights, left_out = dict.fromkeys(terms(clue), 1.0), {}
    links: list[Linked] = []
    events: list[ClaimState] | None = None
    span: tuple[int, int] | None = None
    if entity := state.find_entity(clue):
        kind, (links, events) = "entity", _of_entity(state, entity)
        weights = {term: 1.0 for name in mentions.spoken_names(entity) for term in terms(name)}
        window = list(islice(mentions.linked(state, entity), most))[::-1]
    elif spoken := _spoken(state, clue, most):
        kind, window = "speaker", spoken
    elif capture := _record(state, clue):
        kind, window = "record", _around(state, capture, most)
    elif when := _date(clue, view.now):
        kind, weights, span = "date", {}, (when.first, when.local_last)
        inside = "moment BETWEEN ? AND ? AND at IS NOT NULL"
        window = list(islice(view.select(inside, span, "moment, n"), most))
        total = sum(
            not view.is_hidden(n)
            for (n,) in view.db.execute(f"SELECT n FROM captures WHERE {inside} AND +n < ?", (*span, view.count))
        )
        left_out = {"window": total - len(window)} if total > len(window) else {}
    else:
        question = questions.read(state, clue)
        best, weights = ranker.rank(state, question, [], None, 1).best, ranker.term_weights(question)
        kind, window = ("words", _around(state, best[0].capture, most)) if best else ("nothing", [])
    marks = [(_moment(capture), capture.position) for capture in window if capture.at]
    if events and not marks:
        span = _start(events[0]), _start(events[-1])
    marks = sorted(marks) or ([(span[0], -1), (span[1], FOREVER)] if span else [])
    if events is None:
        events = events_near(state, *(span or (marks[0][0], marks[-1][0])), _EVENTS) if marks else []
    linked = {link.id for link in links} | {entity.id if entity else ME}
    links += [other for other in _company(state, window, events, clue) if other.id not in linked]
    before = _beside(state, marks[0], False, _BESIDE) if marks else []
    after = _beside(state, marks[-1], True, _BESIDE) if marks else []

    def shown(captures: Iterable[Capture]) -> list[Hit]:
        return [hits.hit(state, capture, weights, _WIDTH) for capture in captures if not capture.damaged]

    facts = [hits.fact(state, claim) for claim in events if claim.value is not None]
    return Trace(hits.clipped(clue, 80), kind, links, facts, shown(before), shown(window), shown(after), left_out)


def leads_for(state: FactState, question: questions.Question) -> tuple[list[str], list[str]]:
    """The entities and months nearest to a question that matched nothing."""
    view = state.view
    close = [entity for word in question.text.split()[:12] if len(word) > 2 for entity in state.close_to(word)]
    latest = state.visible_entities(
        state.entities(r.body["id"] for r in view.records_at(view.record_numbers("type:entity", 5))[::-1])
    )
    names = list(dict.fromkeys(entity.name for entity in (*question.entities, *close, *latest)))[:5]
    moment = view.now
    if question.periods:
        day = utc(0).fromordinal(max(question.periods[0].first, 2)).isoformat()
        moment = (decode_when(f"{day}+00:00") or When(utc(moment))).first
    months: list[str] = []
    for later in (False, True):
        mark = moment
        while len(months) < 3 + later and (found := _beside(state, (mark, -1 if later else FOREVER), later, 1)):
            month = When(
                local(utc(_moment(found[0]))).replace(day=1, hour=0, minute=0, second=0, microsecond=0), "month"
            )
            months += [] if str(month) in months else [str(month)]
            mark = month.last + 1 if later else month.first - 1
    return [hits.clipped(name, 40) for name in names], sorted(months)
