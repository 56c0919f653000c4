"""What an agent should know as a conversation starts."""

from typing import NamedTuple

from pu.facts import followups
from pu.facts.claims import proposals
from pu.facts.claims.proposals import Proposal
from pu.facts.followups import Followup
from pu.facts.state import FactState
from pu.model.time import When, local, utc
from pu.model.vocabulary import ME
from pu.recall import hits, survey
from pu.recall.hits import Fact

# No more than these would fit in a brief.
_MOST_FACTS = 24
_MOST_ENTITIES = 12
_MOST_DUE = 24
_MOST_PROPOSALS = 8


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
    about_owner = [claim for owner in state.entities([ME]) for claim in survey.salient(state, owner)]
    facts = [claim for claim in about_owner if claim.body["layer"] == "fact"]
    entities, _ = survey.main_entities(state, _MOST_ENTITIES)
    due = followups.due(state)
    waiting = [claim for claim in proposals.waiting(state) if state.claim_visible(claim)]
    midnight = local(utc(view.now)).replace(hour=0, minute=0, second=0, microsecond=0)
    return Brief(
        today=When(midnight, "day"),
        captures=view.count - sum(map(len, view.hidden_runs())),
        facts=[hits.fact(state, claim) for claim in facts[:_MOST_FACTS]],
        entities=[entity.name for entity, _ in entities if entity.id != ME],
        due=due[:_MOST_DUE],
        proposals=[proposals.proposal(state, claim) for claim in waiting[:_MOST_PROPOSALS]],
        totals={"facts": len(facts), "due": len(due), "proposals": len(waiting)},
    )
