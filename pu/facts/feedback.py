"""Recording what the user said about a capture or a claim."""

from typing import NamedTuple

from pu.facts.claims import quotes
from pu.facts.claims.request import choice, optional, required
from pu.facts.claims.salience import favour, feedback_on
from pu.facts.state import FactState
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.vocabulary import VERDICTS
from pu.store.draft import Draft


class Noted(NamedTuple):
    id: str
    target: str
    verdict: str
    weight: int  # The target's standing with the user now, from -2 to 2.


def add(draft: Draft, typed: str, verdict: str, quote: str, source: str | None, key: str | None) -> Noted:
    """Record what the user said about a capture or a claim. With no `source`, the quote is captured as theirs."""
    state, view = FactState(draft.view), draft.view
    verdict, key = choice(verdict, VERDICTS, "verdict"), optional(key, "key")
    source = optional(source, "source")
    required(quote, "quote", "Feedback needs the user's own words.")
    target = view.resolve(typed)
    claim, capture = state.claim(target), view.capture(target, text=False)
    if not capture and not (claim and state.claim_visible(claim)):
        raise NotFoundError("not-found", f"{quoted(typed)} is not a capture or a claim.", "Give an id from `pu ask`.")
    request = [target, verdict, quote, source]
    ids = draft.earlier_result(key, request)
    if ids is None:
        about = state.entities(claim.body["entities"]) if claim else []
        private = bool(capture and capture.private) or bool(claim and "private" in claim.body)
        private |= any(entity.private for entity in about)
        said = view.named_capture(source) if source else None
        if said and said.role != "user":
            raise PuError("not-the-user", f"{view.short(said.id)} is not the user's words.", "Quote what they said.")
        if said and said.id == target:
            raise UsageError("usage", "A capture cannot be feedback on itself.", "Quote what the user said about it.")
        words = quotes.locate(view, said, quote) if said else quotes.own_words(draft, quote, private)
        # The same words about the same record count once, however often an agent reports them.
        given = ((r.body["id"], r.body["verdict"], r.body["quotes"]) for r in feedback_on(state, target))
        ids = [id for id, *same in given if same == [verdict, [words]]]
        ids = ids or [draft.add("feedback", target=target, verdict=verdict, quotes=[words])["id"]]
        draft.name_write(key, request, ids)
    return Noted(ids[0], target, verdict, favour(feedback_on(FactState(view), target)))
