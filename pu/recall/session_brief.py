"""What an agent should know as a conversation starts."""

from typing import NamedTuple

from pu.facts import followups
from pu.facts.claims import proposals as gate
from pu.facts.claims.proposals import Proposal
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.recall import hits, survey
from pu.recall.hits import Fact

_MOST = 24  # Of each kind. No more would fit in a brief.
_PROPOSALS = 8


class Brief(NamedTuple):
    today: When
    captures: int
    facts: list[Fact]  # About the owner, weightiest first. Evaluations and guesses are not among them.
    entities: list[str]
    due: list[Followup]
    proposals: list[Proposal]
    totals: dict[str, int]  # Of facts, due and proposals, before they were cut short.


def brief(state: FactState) -> Brief:
    view = state.view
    about = [c for me in state.entities([ME]) for c in survey.salient(state, me) if c.body["layer"] == "fact"]
    due = followups.due(state)
    waiting = [claim for claim in gate.waiting(state) if state.claim_visible(claim)]
    return Brief(
        When(local(utc(view.now)).replace(hour=0, minute=0, second=0, microsecond=0), "day"),
        view.count - sum(map(len, view.hidden_runs())),
        [hits.fact(state, claim) for claim in about[:_MOST]],
        [entity.name for entity, _ in survey.main_entities(state, _MOST // 2)[0] if entity.id != ME],
        due[:_MOST],
        [gate.proposal(state, claim) for claim in waiting[:_PROPOSALS]],
        {"facts": len(about), "due": len(due), "proposals": len(waiting)},
    )
