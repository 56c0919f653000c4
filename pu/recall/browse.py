"""Looking through the archive: lists by the page, activity over time, and a quote in its place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from pu.facts import followups, timeline
from pu.facts.arguments import choice
from pu.facts.claims import proposals, salience
from pu.facts.claims.proposals import Proposal
from pu.facts.claims.result import Claim, present_all, targets_of
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.facts.timeline import Event
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.model.records import Capture
from pu.model.time import DAY, When, local, utc
from pu.model.vocabulary import LAYERS, ME, Layer
from pu.recall import hits, survey
from pu.recall.hits import Hit
from pu.recall.survey import Subject
from pu.store.index import keys
from pu.store.index.capture_queries import EVERY_CAPTURE
from pu.store.index.columns import UNDATED
from pu.store.index.view import View
from pu.text.tokenizer import fold

if TYPE_CHECKING:
    from pu.store.index.capture_queries import Relation

T = TypeVar("T")
PAGE = 40
_FIRST_DUE = 5
_LATELY_SETTLED = 10
_MOST_FLAGS = 10_000

# Activity is counted by day or by month if the archive spans no more days than these, and otherwise by year.
_LONGEST_BY_DAY, _LONGEST_BY_MONTH = 60, 6 * 365
_FEWEST_DAYS, _MOST_PERIODS = 30, 120

_SOURCE_CHARACTERS = 20_000  # How much of one capture is shown.
_LEAD_IN_CHARACTERS = 2000  # How much of that may come before the first quote, if the capture is longer.
_TURNS_EACH_SIDE = 2
_RELATIONS: "tuple[Relation, ...]" = ("attached_to", "corrects", "derived_from")


class Paged(Generic[T]):
    """One page of a list."""

    def __init__(self, items: list[T], more: bool) -> None:
        self.items = items
        self.more = more  # Whether there is a further page.

    def _asdict(self) -> dict[str, object]:
        """As a NamedTuple has, for `jsonable`. Before Python 3.11 a NamedTuple cannot be generic."""
        return {"items": self.items, "more": self.more}


class Period(NamedTuple):
    period: When
    captures: int


class Activity(NamedTuple):
    periods: list[Period]
    undated: int
    captures: int
    entities: int
    claims: int


class Agenda(NamedTuple):
    proposals: Paged[Proposal]
    flags: Paged[Claim]
    followups: Paged[Followup]
    open: Paged[Hit]  # Captures from which nothing has been derived yet.
    targets: Sequence[Claim] = ()  # The claims that the notes and doubts of this page are on.
    resolved: Sequence[Claim] = ()  # On the first page, the doubts that were resolved last.
    closed: Sequence[Followup] = ()  # On the first page, the follow-ups that were closed last.


class Backlog(NamedTuple):
    proposals: int
    flags: int
    open: int
    due: int
    first_due: list[Followup]


class Part(NamedTuple):
    """A stretch of a capture's text, which is marked if a claim quotes it."""

    text: str
    marked: bool


class SourceContext(NamedTuple):
    """A capture with what surrounds it."""

    capture: Capture  # Without its text, which is in `parts`.
    parts: list[Part]
    cut: bool  # Whether `parts` is only a stretch of a long text.
    claim: Claim | None  # The one whose quotes are marked; with none, all are.
    claims: list[Claim]
    related: dict[str, list[Capture]]  # By relation: its attachments, corrections and paraphrases.
    turns: list[Hit]


def paged(items: list[T], page: int) -> Paged[T]:
    """One page of a list. The first is page 0."""
    end = (page + 1) * PAGE
    return Paged(items[end - PAGE : end], more=len(items) > end)


def _needed_for(page: int) -> int:
    """How many items fill the pages up to this one, and show whether there is another."""
    return (page + 1) * PAGE + 1


def said_moments(view: View, positions: Iterable[int] | None = None) -> list[int]:
    """When the captures at these positions, or all that may be seen, were said; in order, with UNDATED for no date."""
    said_at = view.columns().at.between(0, view.count)
    if positions is not None:
        return sorted(said_at[position] for position in positions)
    for run in reversed(view.hidden_runs()):
        del said_at[run.start : run.stop]
    return sorted(said_at)


def activity(view: View) -> Activity:
    """Captures by the day, month or year in which they were said, whichever gives a readable number of periods."""
    moments = said_moments(view)
    undated = bisect_right(moments, UNDATED)
    up_to_now = bisect_right(moments, view.now + DAY)  # A note dated in the future must not stretch the chart.
    periods: list[Period] = []
    if undated < up_to_now:
        period = _first_period(moments[undated], moments[up_to_now - 1])
        while period.first <= moments[up_to_now - 1]:
            periods.append(Period(period, bisect_right(moments, period.last) - bisect_left(moments, period.first)))
            period = When(period.following(), period.unit)
    return Activity(
        periods=periods[-_MOST_PERIODS:],
        undated=undated,
        captures=len(moments),
        entities=len(view.record_numbers(keys.ENTITIES)) - len(view.private_entities),
        claims=len(view.record_numbers(keys.CLAIMS)),
    )


def _first_period(earliest: int, latest: int) -> When:
    """The day, month or year from which activity between these instants is counted."""
    start = local(utc(min(earliest, latest - (_FEWEST_DAYS - 1) * DAY)))
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    days = (latest - earliest) // DAY
    if days <= _LONGEST_BY_DAY:
        return When(midnight, "day")
    if days <= _LONGEST_BY_MONTH:
        return When(midnight.replace(day=1), "month")
    return When(midnight.replace(month=1, day=1), "year")


def directory(state: FactState, search: str, page: int) -> Paged[Subject]:
    """Entities with the most claims first; or by name, those with a name that holds `search`, accents aside."""
    if wanted := fold(name_key(search)):
        names = [name for name in state.view.name_keys() if wanted in fold(name)][: _needed_for(page)]
        entities = state.visible_entities(state.filed_under(*map(keys.named, names)))
        entities.sort(key=lambda entity: name_key(entity.name))
        if wanted in OWNER_NAMES:
            entities = state.entities([ME, *(entity.id for entity in entities)])
        found = [(entity, _claim_count(state.view, entity)) for entity in entities]
    else:
        found, _ = survey.main_entities(state, _needed_for(page))
    return paged([Subject(entity.id, entity.name, entity.type, count) for entity, count in found], page)


def _claim_count(view: View, entity: Entity) -> int:
    return sum(len(view.record_numbers(keys.claims_about(id))) for id in entity.ids)


def events(state: FactState, layer: str, dated: bool, page: int) -> Paged[Event]:
    """The latest first. Those with no date are a list of their own."""
    standing = _standing_events(state, choice(layer, LAYERS, "layer"), dated, _needed_for(page))
    on_page = paged(list(islice(standing, _needed_for(page))), page)
    return Paged([timeline.event(state, claim) for claim in on_page.items], on_page.more)


def _standing_events(state: FactState, layer: Layer, dated: bool, at_a_time: int) -> Iterator[ClaimState]:
    """The events that hold and may be seen, latest first. The index also lists those that were reverted or rejected."""
    skip = 0
    while numbers := state.view.events(layer, dated=dated, limit=at_a_time, skip=skip):
        claims = state.claim_states(state.view.records_at(numbers))
        with_date, without_date = timeline.dated_and_undated(state, claims, layer)
        yield from reversed(with_date if dated else without_date)
        skip += at_a_time


def _page_of_captures(state: FactState, positions: list[int], page: int) -> Paged[Hit]:
    """The opening words of each capture on one page of these."""
    on_page = paged(positions, page)
    return Paged([hits.hit(state, capture, {}) for capture in state.view.captures(on_page.items)], on_page.more)


def latest(state: FactState, page: int) -> Paged[Hit]:
    """Captures, the latest said first."""
    positions = islice(state.view.find_positions(EVERY_CAPTURE, "recent"), _needed_for(page))
    return _page_of_captures(state, list(positions), page)


def agenda(state: FactState, page: int) -> Agenda:
    """One page of each kind of thing that waits for the person."""
    waiting = paged(proposals.waiting(state), page)
    flags = paged(survey.open_flags(state, _MOST_FLAGS), page)
    listed = [proposals.proposal(state, claim) for claim in waiting.items]
    doubts = present_all(state, flags.items)
    resolved = _lately_resolved(state) if page == 0 else []
    open_followups, closed = followups.open_and_closed(followups.listed(state, closed=True))
    return Agenda(
        proposals=Paged(listed, waiting.more),
        flags=Paged(doubts, flags.more),
        followups=paged(open_followups, page),
        open=_page_of_captures(state, state.view.open_positions()[::-1], page),
        targets=targets_of(state, [*(proposal.claim for proposal in listed), *doubts, *resolved]),
        resolved=resolved,
        closed=closed[:_LATELY_SETTLED] if page == 0 else [],
    )


def _lately_resolved(state: FactState) -> list[Claim]:
    doubts = state.claim_states(state.view.records_at(state.view.latest_claims(_MOST_FLAGS, kind="FLAG")))
    resolved = [doubt for doubt in doubts if doubt.resolved and state.claim_visible(doubt)]
    resolved.sort(key=lambda doubt: doubt.decisions[-1].order, reverse=True)
    return present_all(state, resolved[:_LATELY_SETTLED])


def backlog(state: FactState) -> Backlog:
    """How much of each kind waits for the person."""
    due = followups.due(state)
    return Backlog(
        proposals=len(proposals.waiting(state)),
        flags=len(survey.open_flags(state, _MOST_FLAGS)),
        open=len(state.view.open_positions()),
        due=len(due),
        first_due=due[:_FIRST_DUE],
    )


def source_context(state: FactState, typed_id: str, claim_id: str | None, whole: bool = False) -> SourceContext:
    """A capture with the quotes of one claim marked in it, or else those of all the claims that rest on it."""
    view = state.view
    capture = view.named_capture(typed_id)
    resting = salience.claims_quoting(state, capture.id)
    claims = present_all(state, resting[-PAGE:])
    chosen = present_all(state, [claim for claim in resting if claim.id == claim_id])
    quoted_ranges = [
        (quote.start, quote.start + quote.size)
        for claim in chosen or claims
        for quote in claim.quotes
        if quote.capture == capture.id
    ]
    data = b"" if capture.media else view.data(capture) or b""
    parts = _split_at_quotes(data, capture.encoding, quoted_ranges)
    is_too_long = not whole and sum(len(part.text) for part in parts) > _SOURCE_CHARACTERS
    related: dict[str, list[Capture]] = {}
    for relation in _RELATIONS:
        others = view.captures(view.related(relation, capture.id)[:PAGE])
        related[relation] = [other._replace(text=None) for other in others]
    before, after = view.session_neighbours(capture, _TURNS_EACH_SIDE)
    return SourceContext(
        capture=capture._replace(text=None),
        parts=_from_first_quote(parts) if is_too_long else parts,
        cut=is_too_long,
        claim=chosen[0] if chosen else None,
        claims=claims,
        related=related,
        turns=[hits.hit(state, turn, {}) for turn in before + after],
    )


def _split_at_quotes(data: bytes, encoding: str, quoted_ranges: list[tuple[int, int]]) -> list[Part]:
    """The text in parts, with those inside these ranges of bytes marked. The ranges may overlap."""
    pieces: list[tuple[bytes, bool]] = []
    done = 0
    for start, end in sorted(quoted_ranges):
        start = max(start, done)
        pieces += [(data[done:start], False), (data[start:end], True)]
        done = max(start, end)
    pieces.append((data[done:], False))
    parts = [Part(piece.decode(encoding, "replace"), marked) for piece, marked in pieces]
    return [part for part in parts if part.text]


def _from_first_quote(parts: list[Part]) -> list[Part]:
    """As much of a long text as is shown, starting a little before its first quote."""
    first, *rest = parts
    if rest and not first.marked:
        first = first._replace(text=first.text[-_LEAD_IN_CHARACTERS:])
    kept = []
    room = _SOURCE_CHARACTERS
    for part in (first, *rest):
        if room <= 0:
            break
        kept.append(part._replace(text=part.text[:room]))
        room -= len(part.text)
    return kept
