"""Recording what the user said about a capture or a claim."""

from typing import TYPE_CHECKING, NamedTuple

from pu.facts.arguments import choice, optional, required
from pu.facts.claims import quotes
from pu.facts.claims.salience import feedback_on, feedback_weight
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.messages import Message
from pu.model.records import Capture
from pu.model.vocabulary import VERDICTS, FeedbackVerdict
from pu.store.draft import Draft
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.model.record_types import QuoteRange


class Noted(NamedTuple):
    id: str
    target: str
    verdict: FeedbackVerdict
    weight: int  # What all the feedback on the target now comes to, from -2 to 2.


def add(draft: Draft, typed: str, verdict: str, quote: str, source: str | None, key: str | None) -> Noted:
    """Record what the user said about a capture or a claim. With no `source`, the quote is captured as theirs."""
    view = draft.view
    verdict = choice(verdict, VERDICTS, "verdict")
    key = optional(key, "key")
    source = optional(source, "source")
    required(quote, "quote", "Feedback needs the user's own words.")

    state = FactState(view)
    target = view.resolve(typed)
    claim, capture = state.claim(target), view.capture(target, text=False)
    if not capture and not (claim and state.claim_visible(claim)):
        cause = f"{quoted(typed)} is not a capture or a claim."
        raise NotFoundError("not-found", cause, Message("facts.not-a-feedback-target"), id=typed)

    request = [target, verdict, quote, source]
    ids = draft.earlier_result(key, request)
    if ids is None:
        if source:
            words = _locate_users_words(view, source, quote, target)
        else:
            words = quotes.own_words(draft, quote, _is_private(state, claim, capture))
        # The same words about the same record count once, however often an agent reports them.
        ids = _same_feedback(state, target, verdict, words)
        if not ids:
            ids = [draft.add("feedback", target=target, verdict=verdict, quotes=[words])["id"]]
        draft.record_key(key, request, ids)
    return Noted(ids[0], target, verdict, weight=feedback_weight(feedback_on(FactState(view), target)))


def _is_private(state: FactState, claim: ClaimState | None, capture: Capture | None) -> bool:
    if claim:
        return "private" in claim.body or any(entity.private for entity in state.entities(claim.body["entities"]))
    return capture is not None and capture.private


def _locate_users_words(view: View, source_id: str, quote: str, target: str) -> "QuoteRange":
    source = view.named_capture(source_id)
    if source.role != "user":
        cause = f"{view.short(source.id)} is not the user's words."
        raise PuError("not-the-user", cause, "Quote what they said.", id=source.id)
    if source.id == target:
        cause = "A capture cannot be feedback on itself."
        raise UsageError("usage", cause, "Quote what the user said about it.", id=source.id)
    return quotes.locate(view, source, quote)


def _same_feedback(state: FactState, target: str, verdict: FeedbackVerdict, words: "QuoteRange") -> list[str]:
    bodies = (record.body for record in feedback_on(state, target))
    return [body["id"] for body in bodies if body["verdict"] == verdict and body["quotes"] == [words]]
