"""Records by their ids, in the brief forms in which lists show them."""

from collections.abc import Iterable
from typing import NamedTuple

from pu.facts.claims.result import Claim, present_all
from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.recall import hits
from pu.recall.hits import Hit


class LookedUp(NamedTuple):
    captures: list[Hit]
    claims: list[Claim]
    entities: list[Entity]


def look_up(state: FactState, ids: Iterable[str]) -> LookedUp:
    """An id that names none of these three, or one that the view may not show, is passed over."""
    found = LookedUp([], [], [])
    for id in dict.fromkeys(ids):
        if capture := state.view.capture(id):
            found.captures.append(hits.hit(state, capture, {}))
        elif claim := state.claim(id):
            found.claims.extend(present_all(state, [claim]))
        else:
            found.entities.extend(state.visible_entities(state.entities([id])))
    return found
