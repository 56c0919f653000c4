"""Looking through the archive: lists by the page, activity over time, and a quote in its place."""

from bisect import bisect_left
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from pu.facts import followups, open_captures, timeline
from pu.facts.claims import proposals as gate
from pu.facts.claims import salience
from pu.facts.claims.proposals import Proposal
from pu.facts.claims.request import choice
from pu.facts.claims.result import Claim, present_all
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.facts.timeline import Event
from pu.model.claims import ClaimState
from pu.model.names import name_key
from pu.model.records import Capture
from pu.model.time import DAY, When, local, utc
from pu.model.vocabulary import LAYERS
from pu.recall import hits, survey
from pu.recall.hits import Hit
from pu.recall.survey import Subject
from pu.store.index.postings import UNDATED
from pu.store.index.view import View

T = TypeVar("T")
PAGE = 40
_DUE = 5
_FLAGS = 10_000
_SHOWN = 20_000  # Characters of one source.


class Paged(Generic[T]):
    """One page of a list."""

    def __init__(self, items: list[T], more: bool) -> None:
        self.items, self.more = items, more

    def _asdict(self) -> dict[str, object]:
        return vars(self)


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


class Backlog(NamedTuple):
    proposals: int
    flags: int
    open: int
    due: int
    first_due: list[Followup]


class Part(NamedTuple):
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
    return Paged(items[page * PAGE : (page + 1) * PAGE], len(items) > (page + 1) * PAGE)


def activity(view: View) -> Activity:
    """Captures by the day, month or year in which they were said, whichever gives a readable number of periods."""
    at = view.columns().at.between(0, view.count)
    said = (
        sorted(moment for position, moment in enumerate(at) if not view.is_hidden(position))
        if view.hidden_runs()
        else sorted(at)
    )
    undated = bisect_left(said, UNDATED + 1)
    periods: list[Period] = []
    if undated < len(said):
        days, first = (said[-1] - said[undated]) // DAY, local(utc(min(said[undated], said[-1] - 29 * DAY)))
        unit = "day" if days <= 60 else "month" if days <= 6 * 365 else "year"
        start = first.replace(hour=0, minute=0, second=0, microsecond=0)
        period = When(
            start if unit == "day" else start.replace(day=1, month=1 if unit == "year" else start.month), unit
        )
        while period.first <= said[-1]:
            periods.append(Period(period, bisect_left(said, period.last + 1) - bisect_left(said, period.first)))
            period = When(period.following(), unit)
    entities, claims = (len(view.record_numbers(f"type:{kind}")) for kind in ("entity", "claim"))
    return Activity(periods[-120:], undated, len(said), entities - len(view.private_entities), claims)


def directory(state: FactState, search: str, page: int) -> Paged[Subject]:
    """Entities with the most claims first; or by name, those with a name that holds `search`."""
    if wanted := name_key(search):
        keys = [key for key in state.view.keys("name:") if wanted in key[5:]][: (page + 1) * PAGE + 1]
        entities = sorted(state.visible_entities(state.filed_under(*keys)), key=lambda entity: name_key(entity.name))
        found = [
            (entity, sum(len(state.view.record_numbers(f"claim:{id}")) for id in entity.ids)) for entity in entities
        ]
    else:
        found = survey.main_entities(state, (page + 1) * PAGE + 1)[0]
    return paged([Subject(entity.id, entity.name, entity.type, count) for entity, count in found], page)


def events(state: FactState, layer: str, dated: bool, page: int) -> Paged[Event]:
    """The latest first. Those with no date are a list of their own."""
    where = "happened IS NOT NULL AND kind IN ('ASSERT', 'PATCH')" if dated else "happened IS NULL AND kind = 'ASSERT'"
    query = (
        f"SELECT r FROM claims WHERE {where} AND layer = ? AND +r <= ? ORDER BY happened DESC, r DESC LIMIT ? OFFSET ?"
    )
    layer = choice(layer, LAYERS, "layer")
    orders = [r for (r,) in state.view.db.execute(query, (layer, state.view.last_record, PAGE + 1, page * PAGE))]
    found = timeline.happenings(state, state.claim_states(state.view.records_at(orders[:PAGE])), layer)[not dated]
    return Paged([timeline.event(state, claim) for claim in reversed(found)], len(orders) > PAGE)


def _open_flags(state: FactState) -> list[ClaimState]:
    return survey.of_kind(state, "kind = 'FLAG'", _FLAGS)


def _open_positions(view: View) -> list[int]:
    opened = "n IN (SELECT n FROM relations WHERE relation = 'open')"
    query = f"SELECT n FROM captures WHERE {opened} AND +n < ? AND {open_captures.underived(view)} ORDER BY n DESC"
    return [position for (position,) in view.db.execute(query, (view.count,)) if not view.is_hidden(position)]


def _openings(state: FactState, positions: Paged[int]) -> Paged[Hit]:
    return Paged([hits.hit(state, capture, {}) for capture in state.view.captures(positions.items)], positions.more)


def agenda(state: FactState, page: int) -> Agenda:
    proposals, flags = paged(gate.waiting(state), page), paged(_open_flags(state), page)
    return Agenda(
        Paged([gate.proposal(state, claim) for claim in proposals.items], proposals.more),
        Paged(present_all(state, flags.items), flags.more),
        paged(followups.listed(state), page),
        _openings(state, paged(_open_positions(state.view), page)),
    )


def backlog(state: FactState) -> Backlog:
    due = followups.due(state)
    return Backlog(
        len(gate.waiting(state)), len(_open_flags(state)), len(_open_positions(state.view)), len(due), due[:_DUE]
    )


def latest(state: FactState, page: int) -> Paged[Hit]:
    found = islice(state.view.select(order="moment DESC, n DESC", text=False), (page + 1) * PAGE + 1)
    return _openings(state, paged([capture.position for capture in found], page))


def _parts(data: bytes, encoding: str, ranges: list[tuple[int, int]]) -> tuple[list[Part], bool]:
    parts, done = [], 0
    for start, end in (*sorted(ranges), (len(data), len(data))):
        start = max(start, done)
        parts += [
            Part(data[done:start].decode(encoding, "replace"), False),
            Part(data[start:end].decode(encoding, "replace"), True),
        ]
        done = max(start, end)
    parts = [part for part in parts if part.text]
    if sum(len(part.text) for part in parts) <= _SHOWN:
        return parts, False
    if len(parts) > 1 and not parts[0].marked:  # A long text is shown from a little before the first quote.
        parts[0] = Part(parts[0].text[-_SHOWN // 10 :], False)
    room, kept = _SHOWN, []
    for part in parts:
        kept += [part._replace(text=part.text[:room])] if room > 0 else []
        room -= len(part.text)
    return kept, True


def setting(state: FactState, typed: str, claim_id: str | None) -> SourceContext:
    view = state.view
    capture = view.named_capture(typed)
    resting = salience.resting_on(state, capture.id)
    claims = present_all(state, resting[-PAGE:])
    chosen = next(iter(present_all(state, (claim for claim in resting if claim.id == claim_id))), None)
    quotes = [
        quote for claim in ([chosen] if chosen else claims) for quote in claim.quotes if quote.capture == capture.id
    ]
    data = b"" if capture.media else view.data(capture) or b""
    parts, cut = _parts(data, capture.encoding, [(quote.start, quote.start + quote.size) for quote in quotes])
    relations = ("attached_to", "corrects", "derived_from")
    related = {
        name: [c._replace(text=None) for c in view.captures(view.related(name, capture.id)[:PAGE])]
        for name in relations
    }
    session = (capture.session, capture.position)
    around = [*view.select("session = ? AND n < ?", session, "n DESC LIMIT 2")][::-1]
    around += view.select("session = ? AND n > ?", session, "n LIMIT 2")
    return SourceContext(
        capture._replace(text=None),
        parts,
        cut,
        chosen,
        claims,
        related,
        [hits.hit(state, turn, {}) for turn in around],
    )
