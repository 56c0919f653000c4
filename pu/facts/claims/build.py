"""Building a new claim from a request: its quotes, entities and dates, and the checks that need the archive."""

from typing import TYPE_CHECKING, NamedTuple

from pu.facts.claims import proposals, quotes
from pu.facts.claims.request import CheckedRequest
from pu.facts.entities import edit
from pu.facts.state import FactState, looks_like_id
from pu.model.claims import ClaimState
from pu.model.errors import NotFoundError, PuError
from pu.model.messages import Message
from pu.model.records import Capture, Record
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.store import clock
from pu.store.draft import Draft, new_body
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import QuoteRange

_SHORTEST_ID_PREFIX = 4


class _Dates(NamedTuple):
    since: When | None
    until: When | None
    on: When | None
    said: When | None


def build_claim(draft: Draft, request: CheckedRequest, sources: list[Capture], remarks: list[str]) -> ClaimState:
    """The claim as a proposal, not yet added to the draft. `sources` are the captures that the request quotes.

    Entities that it names for the first time are added to the draft, and what is to be said of them to `remarks`.
    """
    view = draft.view
    ranges = _locate_quotes(view, request, sources)
    state = FactState(view)
    target = _target_claim(state, request)
    corrected = proposals.named_claim(state, request.corrects) if request.corrects else None
    dates = _dates(request, sources, corrected, view.now)
    private = (
        request.private
        or any(source.private for source in sources)
        or any("private" in claim.body for claim in (target, corrected) if claim)
    )
    entity_ids = _entity_ids(draft, request, target, remarks, private=private)
    body = new_body(
        "claim",
        kind=request.kind,
        status="PROPOSED",
        entities=entity_ids,
        field=None if target else request.field,
        value=request.value,
        target=target.id if target else None,
        layer=request.layer,
        source_layer=request.source_layer,
        confidence=request.confidence,
        salience=request.salience,
        footprint=request.footprint,
        backlog=draft.reads_backlog,
        since=_encoded(dates.since),
        until=_encoded(dates.until),
        on=_encoded(dates.on),
        said=_encoded(dates.said),
        basis=request.basis or ("stated" if dates.since or dates.on else None),
        phase=request.phase,
        corrects=corrected.id if corrected else None,
        against=[view.resolve(id) for id in request.against] or None,
        private=private,
        quotes=ranges,
    )
    new = ClaimState(Record(view.last_record + 1, view.now, body))

    state = FactState(view)  # This one sees the entities that were just made.
    if corrected:
        _check_correction(state, new, corrected)
    _check_speakers(state, new, sources)
    _check_dates(new)
    return new


def _locate_quotes(view: View, request: CheckedRequest, sources: list[Capture]) -> "list[QuoteRange]":
    """Where each quote is in its source. One that is given twice counts once."""
    ranges: list[QuoteRange] = []
    for source, (_, quote) in zip(sources, request.sources, strict=True):
        found = quotes.locate(view, source, quote)
        if found not in ranges:
            ranges.append(found)
    return ranges


def _target_claim(state: FactState, request: CheckedRequest) -> ClaimState | None:
    """The claim that a note or doubt is about, if it is not about an entity."""
    subject = request.subject
    if request.kind in ("PATCH", "ASSERT"):
        return None
    if not looks_like_id(subject, _SHORTEST_ID_PREFIX) or state.find_entities(subject):
        return None
    try:
        return proposals.named_claim(state, subject)
    except NotFoundError:
        if looks_like_id(subject):
            raise
        return None  # A short word such as "cafe" is more likely a name.


def _dates(request: CheckedRequest, sources: list[Capture], corrected: ClaimState | None, now: int) -> _Dates:
    since = clock.when(request.since, now, lean=None)
    until = clock.when(request.until, now, lean=None)
    on = clock.when(request.on, now, lean=None)
    if corrected and not (since or on):  # The old claim was wrong all along, so the correction takes its dates.
        return _Dates(
            since=corrected.since,
            until=until or corrected.until,
            on=corrected.on,
            said=corrected.said or When(utc(corrected.start)),
        )
    return _Dates(since, until, on, said=sources[0].at if sources else When(local(utc(now))))


def _encoded(date: When | None) -> str | None:
    return date.encode() if date else None


def _entity_ids(
    draft: Draft, request: CheckedRequest, target: ClaimState | None, remarks: list[str], *, private: bool
) -> list[str]:
    """The entities that the claim is about, its subject first. A remark on a claim is about that claim's entities."""
    names = list(request.about) if target else [request.subject, *request.about]
    if request.kind != "PATCH" and not request.sources:  # An @Name counts only in words that were typed as the claim.
        names += edit.at_names(request.value or "")
    inherited = target.body["entities"] if target else []
    named = [edit.ensure(draft, name, remarks, private=private).id for name in names]
    return list(dict.fromkeys(inherited + named))


def _check_correction(state: FactState, new: ClaimState, old: ClaimState) -> None:
    short = state.view.short(old.id)
    if not old.in_force:
        cause = f"{short} is not applied, so there is nothing to correct."
        raise PuError("bad-correction", cause, Message("facts.nothing-to-correct"), id=old.id)
    is_other_field = new.kind == "PATCH" and all(rival.id != old.id for rival in state.rivals(new))
    if old.kind != new.kind or is_other_field:
        cause = f"{short} is about something else."
        raise PuError("bad-correction", cause, Message("facts.unrelated-correction"), id=old.id)


def _check_speakers(state: FactState, new: ClaimState, sources: list[Capture]) -> None:
    is_about_owner = any(entity.id == ME for entity in state.entities(new.body["entities"]))
    states_fact = new.body["layer"] == "fact" and new.kind in ("PATCH", "ASSERT")
    if not (states_fact and is_about_owner):
        return
    for source in sources:
        if _comes_from_assistant(state.view, source):
            cause = "An assistant's words cannot be the source of a fact about the user."
            hint = "Quote the user's own words, or record it in the layer `unconfirmed`."
            raise PuError("assistant-source", cause, hint, id=source.id)


def _comes_from_assistant(view: View, source: Capture | None) -> bool:
    """Whether these are an assistant's words, or a paraphrase that leads back to them."""
    seen = set()  # A damaged ledger can lead in a circle.
    while source and source.role == "derived" and source.derived_from and source.id not in seen:
        seen.add(source.id)
        source = view.capture(source.derived_from, text=False)
    return source is not None and source.role == "assistant"


def _check_dates(new: ClaimState) -> None:
    if new.start < new.end:
        return
    until = str(new.until)
    if new.since:
        cause, hint = Message("facts.until-before-since"), Message("facts.meaning-of-until")
        raise PuError("bad-date", cause, hint, since=str(new.since), until=until)
    raise PuError("bad-date", Message("facts.until-is-past", until=until), Message("facts.give-since-or-unset"))
