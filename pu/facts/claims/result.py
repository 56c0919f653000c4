"""A claim as the library returns it: with its status worked out, its names looked up and its quotes read."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from pu.facts.state import FactState
from pu.model import claims
from pu.model.claims import ClaimState
from pu.model.time import When, utc
from pu.model.vocabulary import Action, Basis, Kind, Layer, Role, SourceLayer, Status
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import QuoteRange


class Quote(NamedTuple):
    capture: str
    text: str | None  # None if the source is an attachment, or is damaged.
    start: int  # A range of the capture's bytes.
    size: int
    speaker: str | None
    role: Role
    at: When | None
    relayed: bool  # An agent supplied the source's words; pu did not capture them itself.
    damaged: bool = False  # The source's stored words are missing or changed.


class Decision(NamedTuple):
    id: str
    action: Action
    by: str
    reason: str | None
    recorded: datetime


class Remark(NamedTuple):
    """A note or a doubt on a claim."""

    id: str
    text: str


class Claim(NamedTuple):
    id: str
    kind: Kind
    status: Status
    current: bool  # Whether it holds at the valid time asked about.
    entity: str  # The first of `entities`.
    entities: list[str]
    entity_ids: list[str]
    field: str | None
    value: str | None  # A field's value, None to unset it, or the text of a statement, note or doubt.
    quote: str | None  # The first of `quotes`.
    quotes: list[Quote]
    layer: Layer
    source_layer: SourceLayer
    confidence: float
    salience: int
    footprint: bool
    since: When | None
    until: When | None
    on: When | None
    said: When | None  # When its source was said. A claim with no date of its own reads "as of" this.
    precision: str
    basis: Basis | None
    phase: str | None
    recorded: datetime
    target: str | None
    corrects: str | None
    against: list[str]
    displaces: list[str]
    superseded_by: str | None
    reason: str | None  # Why it is rejected or resolved.
    decisions: list[Decision]
    flags: list[Remark]
    notes: list[Remark]
    relayed: bool
    private: bool

    def dates(self) -> str:
        """Such as "since 2024-03", "as of 2026-01-05" or "~2019"; empty if nothing is known."""
        if self.on:
            text = self.on.day()
        elif self.since:
            text = f"since {self.since.day()}"
        else:  # A value is known to have held when it was mentioned. An event may have happened at any time.
            text = f"as of {(self.said or When(self.recorded)).day()}" if self.kind == "PATCH" else ""
        return f"{text} until {self.until.day()}".lstrip() if self.until else text


def quotes(view: View, ranges: "Iterable[QuoteRange]") -> list[Quote]:
    """Quotes read from their sources. One whose source is forgotten, or hidden from this view, is left out."""
    found = []
    for quote in ranges:
        source = view.capture(quote["capture"], text=False)
        if source is None:
            continue
        start, size = quote["start"], quote["size"]
        data = None if source.media else view.data(source)
        quoted_bytes = data[start : start + size] if data else None
        found.append(
            Quote(
                capture=source.id,
                text=quoted_bytes.decode(source.encoding, "replace") if quoted_bytes else None,
                start=start,
                size=size,
                speaker=source.speaker,
                role=source.role,
                at=source.at,
                relayed=source.via == "agent",
                damaged=data is None and not source.media,
            )
        )
    return found


def _decisions(state: FactState, claim: ClaimState) -> list[Decision]:
    return [
        Decision(
            id=record.body["id"],
            action=record.body["action"],
            by=record.body["by"],
            reason=state.redact(record.body.get("reason")),
            recorded=utc(record.latest),
        )
        for record in claim.decisions
    ]


def _reason(claim: ClaimState) -> str | None:
    if claim.corrected_by:
        return "corrected"
    if claim.resolved:
        return "resolved"
    return claim.state if claim.state in ("rejected", "reverted", "withdrawn") else None


def present(state: FactState, claim: ClaimState) -> Claim:
    """The caller must know that the view may show this claim. `present_all` checks that itself."""
    body = claim.body
    rivals = state.rivals(claim)
    first_of_field = rivals[0] if rivals else claim  # A field is shown under the name that it was first given.
    entities = state.entities(body["entities"])
    read_quotes = quotes(state.view, claim.quotes)
    remarks = state.remarks_on(claim)
    date = claim.on or claim.since
    successor = state.successor(claim)
    return Claim(
        id=claim.id,
        kind=claim.kind,
        status=claims.status(claim, state.on, state.winner(claim)),
        current=state.is_current(claim),
        entity=entities[0].name if entities else "(forgotten)",
        entities=[entity.name for entity in entities],
        entity_ids=[entity.id for entity in entities],
        field=first_of_field.body.get("field"),
        value=claim.value,
        quote=read_quotes[0].text if read_quotes else None,
        quotes=read_quotes,
        layer=body["layer"],
        source_layer=body["source_layer"],
        confidence=body["confidence"],
        salience=body["salience"],
        footprint="footprint" in body,
        since=claim.since,
        until=claim.until,
        on=claim.on,
        said=claim.said,
        precision="unknown" if date is None else date.precision.replace("instant", "day"),
        basis=body.get("basis"),
        phase=body.get("phase"),
        recorded=utc(claim.record.latest),
        target=body.get("target"),
        corrects=body.get("corrects"),
        against=list(dict.fromkeys(id for record in claim.evidence for id in record.body.get("against", ()))),
        displaces=[id for id in claim.displaces if id not in claim.keeps],
        superseded_by=successor.id if successor else claim.corrected_by,
        reason=_reason(claim),
        decisions=_decisions(state, claim),
        flags=[Remark(remark.id, remark.value or "") for remark in remarks if remark.kind == "FLAG"],
        notes=[Remark(remark.id, remark.value or "") for remark in remarks if remark.kind == "ANNOTATE"],
        relayed=bool(read_quotes) and read_quotes[0].relayed,
        private="private" in body or any(entity.private for entity in entities),
    )


def targets_of(state: FactState, remarks: Iterable[Claim]) -> list[Claim]:
    """The claims that these notes and doubts are on, each once."""
    ids = dict.fromkeys(remark.target for remark in remarks if remark.target)
    return present_all(state, filter(None, map(state.claim, ids)))


def present_all(state: FactState, found: Iterable[ClaimState]) -> list[Claim]:
    """Those of these claims that the view may show."""
    return [present(state, claim) for claim in found if state.claim_visible(claim)]
