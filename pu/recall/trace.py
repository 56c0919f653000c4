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
from pu.model.records import LAST, Capture
from pu.model.time import When, utc
from pu.model.vocabulary import ME
from pu.recall import hits, learned_words
from pu.recall import question as questions
from pu.recall.hits import Fact, Hit
from pu.recall.rank import ranker
from pu.store import clock
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.text.tokenizer import terms

_CAPTURES_EACH_SIDE = 3
_EVENTS_WITHIN, _EVENTS_EACH_SIDE = 12, 2
_PASSAGE_WIDTH, _CLUE_WIDTH = 240, 80
_SHORTEST_ID = 6

# For finding who and what the window names.
_CAPTURES_READ, _CHARACTERS_READ = 50, 2000
_MOST_ENTITIES, _MOST_WORDS = 12, 8

Point = tuple[int, int]  # A place in the order that captures were said: a moment, and a position to break a tie.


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
        """Each list's share of a budget, for `budget.fit`."""
        return {"window": 3, "entities": 2, "events": 2, "before": 1, "after": 1}


class _Window:
    """What a clue was taken for, and the captures that it leads to."""

    def __init__(self, kind: str, captures: list[Capture], weights: dict[str, float]) -> None:
        self.kind = kind
        self.captures = captures
        self.weights = weights  # Of the terms to show in each capture.
        self.entity: Entity | None = None  # Set if the clue names one.
        self.span: tuple[int, int] | None = None  # The first and last instant, if the clue is a date.
        self.left_out = 0


def trace(state: FactState, clue: str, most: int) -> Trace:
    """A window of up to `most` captures that a clue leads to, with the captures, events and names around it."""
    view = state.view
    clue = questions.checked(clue, "clue")
    window = _window(state, clue, most)
    links: list[Linked] = []
    events: list[ClaimState] = []
    if entity := window.entity:
        links = [Linked(link.entity, link.entity_id, link.label or "linked") for link in links_of(state, entity)]
        dated, _ = timeline.dated_and_undated(state, state.about(entity))
        events = dated[-_EVENTS_WITHIN:]

    before: list[Capture] = []
    after: list[Capture] = []
    if ends := _ends(window, events):
        (first_moment, first_position), (last_moment, last_position) = ends
        if not entity:
            start, end = window.span or (first_moment, last_moment)
            events = _events_near(state, start, end)
        before = view.said_before(first_moment, first_position, _CAPTURES_EACH_SIDE)
        after = view.said_after(last_moment, last_position, _CAPTURES_EACH_SIDE)
    listed_already = {link.id for link in links} | {entity.id if entity else ME}
    links += [named for named in _named_in(state, window.captures, events, clue) if named.id not in listed_already]

    def as_hits(captures: Iterable[Capture]) -> list[Hit]:
        return [hits.hit(state, capture, window.weights, _PASSAGE_WIDTH) for capture in captures if not capture.damaged]

    return Trace(
        clue=hits.clipped(clue, _CLUE_WIDTH),
        kind=window.kind,
        entities=links,
        events=[hits.fact(state, claim) for claim in events if claim.value is not None],
        before=as_hits(before),
        window=as_hits(window.captures),
        after=as_hits(after),
        left_out={"window": window.left_out} if window.left_out else {},
    )


def _window(state: FactState, clue: str, most: int) -> _Window:
    """Take the clue for the first of these that fits: an entity, a speaker, an id, a date, or words to search for."""
    view = state.view
    clue_weights = dict.fromkeys(terms(clue), 1.0)
    if entity := state.find_entity(clue):
        return _window_of_entity(state, entity, most)
    if said := _said_by(view, clue, most):
        both = {capture.id: capture for capture in said + _holding(view, clue, most)}
        return _Window("speaker", _in_order_said(both.values())[-most:], clue_weights)
    if capture := _capture_for_id(state, clue):
        return _Window("record", _around(view, capture, most), clue_weights)
    if period := _period(clue, view.now):
        return _window_of_period(view, period, most)
    if holding := _holding(view, clue, most):
        return _Window("words", _in_order_said(holding), clue_weights)
    question = questions.read(state, clue)
    best = [ranked.capture for ranked in ranker.rank(state, question, [], None, most).best if ranked.is_firm]
    return _Window("words" if best else "nothing", _in_order_said(best), ranker.term_weights(question))


def _holding(view: View, clue: str, most: int) -> list[Capture]:
    """The latest captures that hold the clue as it stands, as they would a name that was never declared."""
    holds_clue = mentions.name_matcher([clue])
    likely = view.find_captures(CaptureFilter(among=mentions.holding(view, clue)), "newest")
    return list(islice((capture for capture in likely if holds_clue(capture.searched)), most))


def _in_order_said(captures: Iterable[Capture]) -> list[Capture]:
    return sorted(captures, key=lambda capture: (hits.moment_of(capture), capture.position))


def _window_of_entity(state: FactState, entity: Entity, most: int) -> _Window:
    latest_first = list(islice(mentions.linked(state, entity), most))
    weights = {term: 1.0 for name in mentions.searchable_names(entity) for term in terms(name)}
    window = _Window("entity", latest_first[::-1], weights)
    window.entity = entity
    return window


def _window_of_period(view: View, period: When, most: int) -> _Window:
    within = CaptureFilter(said=(period.first, period.local_last + 1))
    window = _Window("date", list(islice(view.find_captures(within, "oldest"), most)), {})
    window.span = period.first, period.local_last
    window.left_out = sum(1 for _ in view.find_positions(within, "oldest")) - len(window.captures)
    return window


def _said_by(view: View, name: str, most: int) -> list[Capture]:
    """The latest captures of the speaker with this name."""
    latest = view.captures(mentions.spoken_by(view, name)[-most:])
    return [capture for capture in latest if name_key(capture.speaker or "") == name_key(name)]


def _capture_for_id(state: FactState, clue: str) -> Capture | None:
    """The capture whose id begins with the clue, or the first that such a claim quotes."""
    if clue.lower() == LAST:
        return state.view.named_capture(clue)
    ids = state.view.ids(clue.lower()) if looks_like_id(clue, _SHORTEST_ID) else []
    if len(ids) != 1:
        return None
    claim = state.claim(ids[0])
    if claim and state.claim_visible(claim) and claim.quotes:
        return state.view.capture(claim.quotes[0]["capture"])
    return state.view.capture(ids[0])


def _period(clue: str, now: int) -> When | None:
    """The period that the clue names, if any. An instant stands for its whole day."""
    try:
        when = clock.when(clue, now)
    except UsageError as error:
        if error.code == "ambiguous-date":
            raise
        return None
    if when and when.unit == "instant":
        return When(when.start.replace(hour=0, minute=0, second=0, microsecond=0), "day")
    return when


def _around(view: View, capture: Capture, most: int) -> list[Capture]:
    """Up to `most` captures with this one in the middle: in the order said, or in the ledger's if it is undated."""
    earlier, later = (most - 1) // 2, most // 2
    if capture.at is None:
        first = capture.position - earlier
        return view.captures(range(max(first, 0), min(first + most, view.count)))
    moment, position = capture.at.first, capture.position
    return [*view.said_before(moment, position, earlier), capture, *view.said_after(moment, position, later)]


def _ends(window: _Window, events: list[ClaimState]) -> tuple[Point, Point] | None:
    """Where the window begins and ends in time: by its dated captures, or else by its period or its entity's events."""
    if points := [(capture.at.first, capture.position) for capture in window.captures if capture.at]:
        return min(points), max(points)
    span = (_start_of(events[0]), _start_of(events[-1])) if events else window.span
    if span is None:
        return None
    first, last = span
    return (first, -1), (last, FOREVER)  # These positions lie before and after any other.


def _start_of(event: ClaimState) -> int:
    return (timeline.date_of(event) or When(utc(event.start))).first


def _events_near(state: FactState, first: int, last: int) -> list[ClaimState]:
    """The dated facts from one instant to another, with the nearest few before and after."""
    view = state.view
    numbers = [
        *view.claims_dated(-FOREVER, first, _EVENTS_EACH_SIDE, latest_first=True, layer="fact"),
        *view.claims_dated(first, last + 1, _EVENTS_WITHIN, layer="fact"),
        *view.claims_dated(last + 1, FOREVER, _EVENTS_EACH_SIDE, layer="fact"),
    ]
    dated, _ = timeline.dated_and_undated(state, state.claim_states(view.records_at(numbers)))
    return dated


def _named_in(state: FactState, captures: list[Capture], events: list[ClaimState], clue: str) -> list[Linked]:
    """The entities that these captures and events name, commonest first, and then other words that recur in them."""
    texts = [hits.searched_text(capture)[:_CHARACTERS_READ] for capture in captures[:_CAPTURES_READ]]
    counts = Counter(entity.id for text in texts for entity in mentions.named_in(state, text))
    counts.update(entity.id for claim in events for entity in state.entities(claim.body["entities"]))
    commonest = [id for id, _ in counts.most_common(_MOST_ENTITIES) if id != ME]
    entities = state.visible_entities(state.entities(commonest))
    found = [Linked(entity.name, entity.id, f"named {counts[entity.id]}×") for entity in entities]

    names = [clue, *(name for entity in entities for name in entity.names)]
    name_terms = {term for name in names for term in terms(name)}
    words = [word for word in learned_words.vocabulary(texts, _MOST_WORDS) if word.term not in name_terms]
    return found + [Linked(word.text, None, f"recurs {word.captures}×") for word in words]
