"""Writing a claim: its source, its entities, whether it is news, and whether it may apply unasked."""

from typing import NamedTuple

from pu.facts import open_captures
from pu.facts.claims import proposals, search
from pu.facts.claims import quotes as quoting
from pu.facts.claims.request import Request, checked, fingerprint
from pu.facts.claims.result import Claim, present, present_all, quotes
from pu.facts.entities import edit
from pu.facts.state import FactState, looks_like_id
from pu.model import fields
from pu.model.claims import ClaimState
from pu.model.errors import NotFoundError, PuError, quoted
from pu.model.names import name_key
from pu.model.records import Body, Capture, Record
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.store import clock
from pu.store.draft import Draft, new_body
from pu.store.index.keys import content_terms, statement_key


class Written(NamedTuple):
    id: str
    status: str
    outcome: str  # "new"; "evidence" or "known" for a claim that was there already; "rejected" if it stays so.
    claim: Claim | None  # None only if the caller may not see it.
    held: list[Claim]  # What the archive already held on the subject.
    remarks: list[str]


def write(draft: Draft, request: Request) -> Written:
    request = checked(request)
    asked = fingerprint(request._asdict())
    if earlier := draft.earlier_result(request.key, asked):
        return _result(draft, earlier[0], "known", [], [])
    remarks: list[str] = []
    sources = [draft.view.named_capture(id) for id, _ in request.sources]
    ranges = [quoting.locate(draft.view, s, quote) for s, (_, quote) in zip(sources, request.sources, strict=True)]
    body = _body(draft, request, sources, remarks)
    body["quotes"] = [quote for place, quote in enumerate(ranges) if quote not in ranges[:place]]
    state = FactState(draft.view)
    _check_speakers(state, body, sources)
    new = ClaimState(Record(draft.view.last_record + 1, draft.view.now, body))
    _check_dates(new)
    others = state.rivals(new) if new.kind == "PATCH" else _same_words(state, new)
    held = _held(state, new, others)
    known = _equal(state, new, others) or (_known_footprint(state, new) if request.footprint else None)
    if known and new.kind == "PATCH" and known.value != new.value and request.yes:
        known = None  # The owner wants it spelt this way.
    refused = None if known or request.yes else _rejected(state, new, others, request)
    if refused:
        id, outcome = refused.id, "rejected"
        remarks.append("This was rejected before, on the same words, so it stays rejected. --yes overrules that.")
    elif known:
        id, outcome = known.id, _add_evidence(draft, request, new, known)
        remarks += _not_taken(request, new, known)
        if known.state == "proposed" and (by := _let_through(state, request, new, others, known)):
            proposals.confirm(draft, known.id, force=True, by=by)
    else:
        _check_hypothesis(body, sources)
        id, outcome = new.id, "new"
        _add_claim(draft, request, new, others)
    if outcome in ("known", "rejected"):
        for source in sources:
            open_captures.close_if_open(draft, source, f"nothing new, see {id}")
    draft.name_write(request.key, asked, [id])
    return _result(draft, id, outcome, [claim for claim in held if claim.id != id], remarks)


def _result(draft: Draft, id: str, outcome: str, held: list[Claim], remarks: list[str]) -> Written:
    state = FactState(draft.view)
    standing = proposals.named_claim(state, id, hidden=True)
    claim = present(state, standing)
    if not state.claim_visible(standing):  # Even its status would tell an agent that it had guessed a private value.
        return Written(id, "PROPOSED", "new", None, [], [])
    remarks = remarks + proposals.why_not_current(state, standing)
    after = fields.winner(state.rivals(standing), standing.end) if standing.until else None
    if after and after.value == standing.value and after.start < standing.end and state.claim_visible(after):
        remarks.append("An earlier claim has the same value, and goes on after that. To end it: --unset --since DATE.")
    return Written(id, claim.status, outcome, claim, held, remarks)


def _typed(request: Request) -> str:
    if request.kind != "PATCH":
        return request.value or ""
    return f"{request.subject} {request.field} {'--unset' if request.value is None else request.value}"


def _body(draft: Draft, request: Request, sources: list[Capture], remarks: list[str]) -> Body:
    state, now = FactState(draft.view), draft.view.now
    target = _target(state, request)
    corrected = proposals.named_claim(state, request.corrects) if request.corrects else None
    since, until, on = (clock.when(date, now, None) for date in (request.since, request.until, request.on))
    said = sources[0].at if sources else When(local(utc(now)))
    private = request.private or any(source.private for source in sources)
    private |= any("private" in claim.body for claim in (target, corrected) if claim)
    if corrected and not (since or on):  # It was wrong all along, so the correction takes its dates.
        since, on, until = corrected.since, corrected.on, until or corrected.until
        said = corrected.said or When(utc(corrected.start))
    names = [*([] if target else [request.subject]), *request.about]
    if request.kind != "PATCH" and not sources:
        names += edit.at_names(request.value or "")
    ids = [edit.ensure(draft, name, remarks, private=private).id for name in names]
    dates = {"since": since, "until": until, "on": on, "said": said}
    body = new_body(
        "claim",
        kind=request.kind,
        status="PROPOSED",
        entities=list(dict.fromkeys([*(target.body["entities"] if target else ()), *ids])),
        field=None if target else request.field,
        value=request.value,
        target=target and target.id,
        layer=request.layer,
        source_layer=request.source_layer,
        confidence=request.confidence,
        salience=request.salience,
        footprint=request.footprint,
        **{name: date and date.encode() for name, date in dates.items()},
        basis=request.basis or ("stated" if since or on else None),
        phase=request.phase,
        corrects=corrected and corrected.id,
        against=[draft.view.resolve(id) for id in request.against] or None,
        private=private,
    )
    if corrected:
        _check_correction(FactState(draft.view), body, corrected)
    return body


def _target(state: FactState, request: Request) -> ClaimState | None:
    """The claim that a note or doubt is about, if it is not about an entity."""
    typed = request.subject
    if request.kind in ("PATCH", "ASSERT") or not looks_like_id(typed, 4) or state.find_entities(typed):
        return None
    try:
        return proposals.named_claim(state, typed)
    except NotFoundError:
        if looks_like_id(typed):
            raise
        return None  # A short word such as "cafe" is more likely a name.


def _check_correction(state: FactState, body: Body, old: ClaimState) -> None:
    short = state.view.short(old.id)
    if not old.in_force:
        raise PuError("bad-correction", f"{short} is not applied, so there is nothing to correct.", "See `pu history`.")
    rivals = state.field(body["entities"][0], body["field"]) if body["kind"] == "PATCH" else None
    if old.kind != body["kind"] or (rivals is not None and old.id not in [claim.id for claim in rivals]):
        hint = "A correction is the same kind of claim, about the same field. `pu revert` withdraws any other."
        raise PuError("bad-correction", f"{short} is about something else.", hint)


def _check_hypothesis(body: Body, sources: list[Capture]) -> None:
    if body["layer"] == "hypothesis" and len({source.id for source in sources}) < 2:
        hint = "Give --source and --quote twice, or use --layer unconfirmed."
        raise PuError("weak-hypothesis", "A hypothesis needs quotes from two different captures.", hint)


def _is_assistants(state: FactState, source: Capture | None) -> bool:
    """A paraphrase of an assistant's words is no better a source than they are."""
    seen = set()  # A damaged ledger can lead in a circle.
    while source and source.role == "derived" and source.derived_from and source.id not in seen:
        seen.add(source.id)
        source = state.view.capture(source.derived_from, text=False)
    return source is not None and source.role == "assistant"


def _check_speakers(state: FactState, body: Body, sources: list[Capture]) -> None:
    about_owner = ME in [entity.id for entity in state.entities(body["entities"])]
    stating = body["layer"] == "fact" and body["kind"] in ("PATCH", "ASSERT")
    if stating and about_owner and any(_is_assistants(state, source) for source in sources):
        hint = "Quote the user's own words, or record it in the layer `unconfirmed`."
        raise PuError("assistant-source", "An assistant's words cannot be the source of a fact about the user.", hint)


def _check_dates(new: ClaimState) -> None:
    if new.end <= new.start and new.since:
        raise PuError(
            "bad-date", "--until is not later than --since.", "--until is the first day that it did not hold."
        )
    if new.end <= new.start:
        hint = "Say when it began with --since; to say that a value simply ended, use --unset."
        raise PuError("bad-date", f"--until {new.until} is past, and there is no --since.", hint)


def _same_words(state: FactState, new: ClaimState) -> list[ClaimState]:
    ids = [id for subject in state.entities(new.body["entities"])[:1] for id in subject.ids]
    found = state.claims(*(statement_key(id, new.value or "") for id in ids))
    alike = ("kind", "layer", "target", "field")
    return [claim for claim in found if all(claim.body.get(name) == new.body.get(name) for name in alike)]


def _dates(claim: ClaimState) -> list[tuple[str, bool] | None]:
    return [(date.iso(), date.approximate) if date else None for date in (claim.since, claim.until, claim.on)]


def _says_the_same(state: FactState, claim: ClaimState, new: ClaimState) -> bool:
    if (claim.value is None) != (new.value is None) or name_key(claim.value or "") != name_key(new.value or ""):
        return False
    if "corrects" in new.body and (claim.body.get("corrects"), claim.value) != (new.body["corrects"], new.value):
        return False
    ours, theirs = ({entity.id for entity in state.entities(c.body["entities"])} for c in (new, claim))
    # With no date, a value repeats the one held. An undated event may be another of the same kind.
    return ours <= theirs and (_dates(new) == _dates(claim) or not (any(_dates(new)) or claim.on))


def _equal(state: FactState, new: ClaimState, others: list[ClaimState]) -> ClaimState | None:
    """The current or pending claim that says the same."""
    dated, patch = bool(new.since or new.until or new.on), new.kind == "PATCH"

    def would_hold(claim: ClaimState) -> bool:
        return fields.would_hold(others, claim, state.on) if patch else claim.covers(state.on)

    def stands(claim: ClaimState) -> bool:
        if claim.state == "proposed":  # It is not what an undated claim asks for, if only that one would hold now.
            return dated or would_hold(claim) or not would_hold(new)
        if dated:
            return fields.winner(others, claim.start) is claim if patch else claim.in_force
        # Old words that are read a second time are not news, even if the value has been superseded since.
        reread = claim.in_force and bool(new.quotes) and all(quote in claim.quotes for quote in new.quotes)
        return state.is_current(claim) or (reread and not (patch and would_hold(new)))

    same = [claim for claim in others if _says_the_same(state, claim, new) and stands(claim)]
    return min(same, key=lambda claim: (claim.value != new.value, not claim.in_force), default=None)


def _not_taken(request: Request, new: ClaimState, known: ClaimState) -> list[str]:
    """What a repeat asked for that the known claim does not take on."""
    remarks = []
    if new.kind == "PATCH" and known.value != new.value:
        remarks.append(f"It stays spelt {quoted(known.value)}. To change the spelling, add --yes.")
    if request.private and "private" not in known.body:
        remarks.append("This was recorded before without --private, so agents can still see it.")
    return remarks


def _known_footprint(state: FactState, new: ClaimState) -> ClaimState | None:
    words = set(content_terms(new.value or ""))
    for claim in search.alike(state, new):
        if words <= set(content_terms(f"{claim.body.get('field', '')} {claim.value}")):
            return claim
    if any("footprint" in c.body for quote in new.quotes for c in state.claims(f"source:{quote['capture']}")):
        raise PuError("second-footprint", "That capture has its one footprint already.", "Leave this one out.")
    return None


def _rejected(state: FactState, new: ClaimState, others: list[ClaimState], request: Request) -> ClaimState | None:
    words = {quote for _, quote in request.sources} or {_typed(request)}
    for claim in reversed(others):  # The latest verdict counts: the owner may have overruled a rejection since.
        decided = claim.state not in ("proposed", "expired", "withdrawn") and _says_the_same(state, claim, new)
        if decided and words <= {quote.text for quote in quotes(state.view, claim.quotes)}:
            return None if claim.in_force else claim
    return None


def _held(state: FactState, new: ClaimState, others: list[ClaimState]) -> list[Claim]:
    if new.kind == "PATCH":
        live = [claim for claim in others if claim.in_force or claim.state == "proposed"]
        return present_all(state, sorted(live, key=lambda claim: (state.is_current(claim), claim.start))[-5:])
    target = state.claim(new.body["target"]) if "target" in new.body else None
    doubted = state.field(new.body["entities"][0], new.body["field"]) if "field" in new.body else []
    return present_all(
        state, [target] if target else list(filter(state.is_current, doubted)) or search.alike(state, new)[:5]
    )


def _own_source(draft: Draft, request: Request, new: ClaimState) -> list[Body]:
    """The claim's quotes. If it has none, the typed words become its source."""
    if new.body["quotes"]:
        return list(new.body["quotes"])
    private = "private" in new.body or any(e.private for e in FactState(draft.view).entities(new.body["entities"]))
    role = "derived" if request.source_layer == "AGENT_INFERENCE" else None  # A guess is nobody's words.
    return [quoting.own_words(draft, _typed(request), private, role)]


def _add_evidence(draft: Draft, request: Request, new: ClaimState, known: ClaimState) -> str:
    fresh = [] if request.footprint else [q for q in _own_source(draft, request, new) if q not in known.quotes]
    doubts = {id for record in known.evidence for id in record.body.get("against", ())}
    if not fresh and doubts.issuperset(new.body.get("against", ())):
        return "known"
    weight = {name: new.body.get(name) for name in ("source_layer", "confidence", "against")}
    draft.add("evidence", target=known.id, quotes=fresh, **weight)
    return "evidence"


def _effect(others: list[ClaimState], claim: ClaimState) -> fields.Effect:
    return fields.effect(others, claim) if claim.kind == "PATCH" else fields.Effect([], "corrects" in claim.body)


def _let_through(
    state: FactState, request: Request, new: ClaimState, others: list[ClaimState], proposal: ClaimState
) -> str | None:
    """Who applies a proposal on the strength of this request, if anyone does. It may be the request's own claim."""
    if request.yes:
        return "owner"
    if not proposals.is_sure(new) or "corrects" in proposal.body or _dates(proposal) != _dates(new):
        return None
    effect = _effect(others, proposal)
    if not effect.changes:  # It waited only because it was unsure, and this would have applied at once.
        return "evidence"
    return "policy" if proposals.policy_allows(state, new, [c for c in others if c.id in effect.displaces]) else None


def _add_claim(draft: Draft, request: Request, new: ClaimState, others: list[ClaimState]) -> None:
    body = new.body
    if new.kind == "PATCH" and new.value is None and not any(claim.in_force for claim in others):
        raise PuError("nothing-to-unset", f"{quoted(request.subject)} has no {request.field}.", "See `pu replay`.")
    effect = _effect(others, new)
    body["quotes"] = _own_source(draft, request, new)
    if effect.displaces:
        body["displaces"] = effect.displaces
    if proposals.is_sure(new) and not effect.changes:
        body["status"] = "APPLIED"
    draft.extend([body])
    if body["status"] == "PROPOSED" and (by := _let_through(FactState(draft.view), request, new, others, new)):
        draft.add("decision", target=new.id, action="confirm", by=by)
