"""Whether a new claim says what the archive already holds, or what the owner has already turned down."""

from pu.facts.claims import search
from pu.facts.claims.request import CheckedRequest, typed_words
from pu.facts.claims.result import quotes
from pu.facts.state import FactState
from pu.model import fields
from pu.model.claims import ClaimState
from pu.model.errors import PuError
from pu.model.names import name_key
from pu.store.index import keys
from pu.store.index.keys import content_terms


def comparable_claims(state: FactState, new: ClaimState) -> list[ClaimState]:
    """The claims of any status that `new` could repeat: the values of its field, or else claims with its words."""
    if new.kind == "PATCH":
        return state.rivals(new)
    entities = state.entities(new.body["entities"])
    subject_ids = entities[0].ids if entities else []
    found = state.claims(*(keys.statement(id, new.value or "") for id in subject_ids))
    return [claim for claim in found if _category(claim) == _category(new)]


def _category(claim: ClaimState) -> tuple[str | None, ...]:
    """What two claims must share before their words are worth comparing."""
    return claim.kind, claim.body["layer"], claim.body.get("target"), claim.body.get("field")


def find_known(
    state: FactState, request: CheckedRequest, new: ClaimState, comparable: list[ClaimState]
) -> ClaimState | None:
    """The applied or waiting claim that makes `new` unnecessary, if there is one."""
    repeated = [
        claim
        for claim in comparable
        if _says_the_same(state, claim, new) and _stands_for(state, claim, new, comparable)
    ]
    # One with the very same spelling is preferred, and then one that is applied.
    known = min(repeated, key=lambda claim: (claim.value != new.value, not claim.in_force), default=None)
    if known is None and request.footprint:
        known = _covering_footprint(state, new)
        if known is None:
            _refuse_second_footprint(state, new)
    if known and request.yes and is_respelling(new, known):
        return None  # The owner insists on the new spelling, which takes a claim of its own.
    return known


def is_respelling(new: ClaimState, known: ClaimState) -> bool:
    """Whether a repeat of a field's value differs from it, as it may in case, width or spacing."""
    return new.kind == "PATCH" and known.value != new.value


def same_dates(first: ClaimState, second: ClaimState) -> bool:
    return _dates(first) == _dates(second)


def _dates(claim: ClaimState) -> list[tuple[str, bool] | None]:
    return [(date.iso(), date.approximate) if date else None for date in (claim.since, claim.until, claim.on)]


def _is_dated(claim: ClaimState) -> bool:
    return bool(claim.since or claim.until or claim.on)


def _says_the_same(state: FactState, old: ClaimState, new: ClaimState) -> bool:
    """Whether `new` adds nothing to the value, entities and dates of `old`, whatever has become of `old`."""
    if (old.value is None) != (new.value is None):
        return False
    if name_key(old.value or "") != name_key(new.value or ""):
        return False
    # A correction repeats only the very same correction, since it may be meant to mend the spelling.
    if "corrects" in new.body and (old.body.get("corrects") != new.body["corrects"] or old.value != new.value):
        return False
    if not _entity_ids(state, new) <= _entity_ids(state, old):
        return False
    if _is_dated(new):
        return same_dates(new, old)
    # With no date, a value repeats the one held. But an undated event may be another event of the same kind.
    return old.on is None


def _entity_ids(state: FactState, claim: ClaimState) -> set[str]:
    return {entity.id for entity in state.entities(claim.body["entities"])}


def _stands_for(state: FactState, old: ClaimState, new: ClaimState, comparable: list[ClaimState]) -> bool:
    """Whether `old`, which says the same, already has the effect that `new` asks for, or will once it is confirmed."""
    is_patch = new.kind == "PATCH"

    def would_hold_now(claim: ClaimState) -> bool:
        return fields.would_hold(comparable, claim, state.on) if is_patch else claim.covers(state.on)

    if old.state == "proposed":
        # An undated claim asks to hold now. A proposal is no substitute if it would not, while the new claim would.
        return _is_dated(new) or would_hold_now(old) or not would_hold_now(new)
    if _is_dated(new):
        return old in fields.holders(comparable, old.start) if is_patch else old.in_force
    if state.is_current(old):
        return True
    # Old words that are read a second time are not news, unless they would now win the field back.
    is_reread = old.in_force and bool(new.quotes) and all(quote in old.quotes for quote in new.quotes)
    return is_reread and not (is_patch and would_hold_now(new))


def _covering_footprint(state: FactState, footprint: ClaimState) -> ClaimState | None:
    """A current claim about the same entity that has all the words of a footprint, which then adds nothing."""
    words = set(content_terms(footprint.value or ""))
    for claim in search.alike(state, footprint):
        if words <= set(content_terms(f"{claim.body.get('field', '')} {claim.value}")):
            return claim
    return None


def _refuse_second_footprint(state: FactState, footprint: ClaimState) -> None:
    for quote in footprint.quotes:
        if any("footprint" in claim.body for claim in state.claims(keys.quoting(quote["capture"]))):
            cause = "That capture has its one footprint already."
            raise PuError("second-footprint", cause, "Leave this one out.", id=quote["capture"])


def find_rejected(
    state: FactState, request: CheckedRequest, new: ClaimState, comparable: list[ClaimState]
) -> ClaimState | None:
    """The claim that said the same on the strength of the same words, and was rejected, reverted or corrected."""
    words = {quote for _, quote in request.sources} or {typed_words(request)}
    for claim in reversed(comparable):  # The latest verdict counts: the owner may have overruled a rejection since.
        has_verdict = claim.state not in ("proposed", "expired", "withdrawn")
        if not has_verdict or not _says_the_same(state, claim, new):
            continue
        if words <= {quote.text for quote in quotes(state.view, claim.quotes)}:
            return None if claim.in_force else claim
    return None
