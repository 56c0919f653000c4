"""The graph that associations travel: entities, claims, captures, and the people and places that the best hits name.

It is never stored. The edges of a node are worked out from the index when the walk reaches it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise
from math import exp, log, sqrt

from pu.facts.entities import mentions
from pu.facts.entities.links import links_of
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.records import SHORT_ID, Capture
from pu.model.vocabulary import ME
from pu.recall import hits
from pu.recall.hits import Association
from pu.recall.question import Question
from pu.recall.rank import pagerank
from pu.recall.rank.bm25 import PositionFilter
from pu.recall.rank.pagerank import Node, Walk
from pu.recall.rank.ranker import Ranked, Ranking
from pu.recall.topic import key_terms
from pu.store.index import keys, postings
from pu.store.index.postings import Postings
from pu.text import personal_names
from pu.text.lexicon.expansion import BROADER, RELATED
from pu.text.tokenizer import terms
from pu.text.words import words

_MOST_SEEDS, _MOST_SEED_ENTITIES = 2, 4
_TOLERANCE = 0.002
_MOST_NODES_READ = 48

# How many edges of one kind a node has at most.
_MOST_ENTITIES = 6
_MOST_NAMES = 6
_MOST_CLAIMS = 5
_MOST_CAPTURES = 5
_MOST_LINKS = 50
_CLAIMS_FETCHED = 2 * _MOST_CLAIMS  # Some will prove not to be current.

# The chance of a step from a capture to each kind of node, and from a claim to its entities.
_TO_NAMES, _TO_ENTITIES, _TO_CLAIMS = 0.5, 0.3, 0.15
_FROM_CLAIM = 0.9
# An entity's mass is divided among those of its links, claims and captures that exist, in these proportions.
_LINKS_WEIGHT, _CLAIMS_WEIGHT, _CAPTURES_WEIGHT = 2, 1, 1

# A name or an entity that is in many captures is damped: it passes on only part of its mass.
_MOST_UNDAMPED = 8
_NEVER_A_MAJORITY = 3  # In a tiny archive, so few captures do not count as most of it.
_MOST_CAPTURES_OF_NAME = 24  # A commoner name leads nowhere.
_LEAST_DAMPING_TO_READ = 0.02  # Below this, an entity's captures are not worth reading.
_LEAST_DAMPING_OF_RECORDS = 0.1  # For an entity's links and claims, which were stated and so mean more.

# What is shown.
_MOST_SHOWN = 3
_LEAST_RANK = 0.0003
_MOST_THROUGH_ONE_NODE = 2
_QUOTES_CHECKED = 5
_PASSAGE_WIDTH = hits.WIDTH * 2 // 3

Steps = list[tuple[Node, float]]  # Nodes, each with the chance of stepping to it.


def associate(
    state: FactState, question: Question, ranking: Ranking, facts: list[ClaimState], allowed: PositionFilter | None
) -> list[Association]:
    """A few things that the question leads to: by the people and places of its best hits, or by a concept."""
    shown = {capture_node(ranked.capture.position) for ranked in ranking.best}
    shown.update(("claim", claim.id) for claim in facts)
    typed_sources = {state.view.position(id) for claim in facts for id in claim.typed_sources}

    def may_be_association(position: int) -> bool:
        # A capture that holds one of the question's words is not an association, only a lesser hit.
        is_lesser_hit = any(postings.holds(holders, position) for holders in question.main_postings)
        return not is_lesser_hit and position not in typed_sources and (allowed is None or allowed(position))

    graph, walk = _walk(state, question, [ranked for ranked in ranking.best[:_MOST_SEEDS] if ranked.is_firm])
    found = graph.associations(walk, shown, may_be_association, _MOST_SHOWN)
    by_concept = filter(None, (_by_concept(state, question, ranked) for ranked in ranking.passed_over))
    new = (one for one in by_concept if all(one.id != other.id for other in found))
    return [*found, *islice(new, _MOST_THROUGH_ONE_NODE)][:_MOST_SHOWN]


def _walk(state: FactState, question: Question, leaders: list[Ranked]) -> "tuple[Graph, Walk]":
    """Walk from the leading hits, each by its score, and from the question's entities, which weigh as much."""
    seeds = {capture_node(ranked.capture.position): exp(ranked.score - leaders[0].score) for ranked in leaders}
    if entities := question.entities[:_MOST_SEED_ENTITIES]:
        share = max(sum(seeds.values()), 1) / len(entities)
        seeds |= {("entity", entity.id): share for entity in entities}
    passages = {ranked.capture.position: (ranked.capture, ranked.match.text) for ranked in leaders}
    graph = Graph(state, passages, set(question.terms))
    return graph, graph.walk(seeds)


def _by_concept(state: FactState, question: Question, ranked: Ranked) -> Association | None:
    """A capture that tells of the concept that the question's words belong to, though not of those words."""
    capture, worth = ranked.capture, question.topic.worth
    related = [one for one in ranked.match.occurrences if one.relation in (BROADER, RELATED)]
    places = {place for one in related for place in one.asked} & worth.keys()
    if sum(worth[place] for place in places) <= sum(worth.values()) / 2 or hits.superseded(state, capture)[0]:
        return None
    step = max(related, key=lambda one: (len(one.asked), one.rarity))
    return Association(
        id=capture.id,
        text=hits.passage(capture, dict.fromkeys(key_terms(step.key), 1.0), _PASSAGE_WIDTH),
        path=[question.topic.written(step.asked), step.concept or step.key, f"capture {capture.id[:SHORT_ID]}"],
        type="capture",
        label="candidate, derived" if capture.role == "derived" else "candidate",
        activation=_LEAST_RANK,
        speaker=capture.speaker,
        role=capture.role,
        at=capture.at,
        private=capture.private,
    )


def capture_node(position: int) -> Node:
    return "capture", str(position)


def _damping(captures: int, total: int) -> float:
    """The share of its mass that a node in so many captures passes on. One that is in most says nothing about any."""
    if captures > max(total / 2, _NEVER_A_MAJORITY):
        return 0
    if captures <= _MOST_UNDAMPED:
        return 1
    return sqrt(_MOST_UNDAMPED / captures) * log(total / captures) / log(total / _MOST_UNDAMPED)


def _evenly(nodes: Sequence[Node], chance: float) -> Steps:
    return [(node, chance / len(nodes)) for node in nodes]


def _entity_nodes(entities: Iterable[Entity]) -> list[Node]:
    """The owner is left out: everything is about the owner."""
    return [("entity", entity.id) for entity in entities if entity.id != ME]


def _repeats(first: str, second: str) -> bool:
    """Whether either text has only words of the other, as with a claim and the capture that it quotes."""
    first_terms, second_terms = set(terms(first)), set(terms(second))
    return first_terms <= second_terms or second_terms <= first_terms


class Graph:
    """A node's kind is "capture", "name", "entity" or "claim". Its key is a position, the key of a phrase, or an id."""

    def __init__(self, state: FactState, passages: dict[int, tuple[Capture, str]], question_terms: set[str]) -> None:
        """`passages` are those of the best hits, by position. The question's terms lead nowhere new."""
        self._state = state
        self._view = state.view
        self._passages = passages
        self._question_terms = question_terms
        self._seeds: set[Node] = set()
        self._spellings: dict[str, str] = {}  # By term.
        self._postings: dict[str, Postings] = {}
        self._link_labels: dict[tuple[Node, Node], str] = {}

    def walk(self, seeds: dict[Node, float]) -> Walk:
        self._seeds = set(seeds)
        return pagerank.walk(seeds, self._edges, _TOLERANCE, _MOST_NODES_READ)

    def _edges(self, node: Node) -> Steps:
        kind, key = node
        if kind == "capture":
            return self._from_capture(int(key))
        if kind == "name":
            return self._from_name(key)
        if kind == "entity":
            return self._from_entity(key)
        return self._from_claim(key)

    def _capture_nodes(self, positions: Iterable[int]) -> list[Node]:
        return [capture_node(position) for position in positions if not self._view.is_hidden(position)]

    def _claims_resting_on(self, capture: Capture) -> list[ClaimState]:
        if not self._view.has_judgements():
            return []
        from pu.facts.claims import salience

        return salience.claims_quoting(self._state, capture.id)

    def _from_capture(self, position: int) -> Steps:
        if position not in self._passages:
            return []  # Only the best hits lead on. Any other capture is where a path ends.
        capture, passage = self._passages[position]
        entities = mentions.named_in(self._state, passage) if self._view.has(keys.ENTITIES) else []
        claims = self._claims_resting_on(capture)
        current_claims = [("claim", claim.id) for claim in claims if self._state.is_current(claim)]
        # Names lead on through their entities' nodes, and a field's name would join only claims that were typed alike.
        names = [name for entity in entities for name in entity.names]
        fields = [claim.body.get("field", "") for claim in claims]
        skipped_terms = self._question_terms.union(*map(terms, names + fields))
        return [
            *_evenly(_entity_nodes(entities)[:_MOST_ENTITIES], _TO_ENTITIES),
            *_evenly(current_claims[:_MOST_CLAIMS], _TO_CLAIMS),
            *self._to_names(passage, skipped_terms),
        ]

    def _to_names(self, passage: str, skipped_terms: set[str]) -> Steps:
        """Steps to the people and places that a passage names, and that another capture names too. Rarer ones lead."""
        row = words(passage)
        names = [name for name in personal_names.people_and_places(passage, row) if name.key not in skipped_terms]
        by_term = self._view.postings_of([term for name in names for term in key_terms(name.key)])
        weights = {}
        for name in names:
            holders = self._postings[name.key] = postings.holding_all(by_term[term] for term in key_terms(name.key))
            written = passage[row[name.first].start : row[name.stop - 1].end]
            self._spellings[name.key] = written.replace("’", "'").removesuffix("'s")
            if len(holders) > 1:
                weights[name.key] = 1 / sqrt(len(holders))
        best = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_NAMES]
        total = max(sum(weights[key] for key in best), 1)
        return [(("name", key), _TO_NAMES * weights[key] / total) for key in best]

    def _from_name(self, term: str) -> Steps:
        holders = self._postings.get(term)
        if not holders or len(holders) > _MOST_CAPTURES_OF_NAME:
            return []
        captures = [capture_node(position) for position in postings.positions(holders)]
        return _evenly(captures, _damping(len(holders), self._view.size()[0]))

    def _from_entity(self, id: str) -> Steps:
        node = ("entity", id)
        is_seed = node in self._seeds
        entity = self._state.entity(id)
        if entity is None or (id == ME and not is_seed):
            return []
        # The captures that name one of the question's own entities are its hits already.
        captures, damping = self._captures_naming([] if is_seed else mentions.searchable_names(entity))
        claims = [("claim", claim.id) for claim in self._latest_current_claims(entity)]
        links = links_of(self._state, entity)[-_MOST_LINKS:] if self._view.has(keys.LINKS) else []
        linked = [("entity", link.entity_id) for link in links]
        self._link_labels.update(((node, ("entity", link.entity_id)), link.label or "") for link in links)

        record_damping = max(damping, _LEAST_DAMPING_OF_RECORDS)
        groups = [
            (linked, _LINKS_WEIGHT, record_damping),
            (claims, _CLAIMS_WEIGHT, record_damping),
            (captures, _CAPTURES_WEIGHT, damping),
        ]
        total = sum(weight for nodes, weight, _ in groups if nodes)
        steps: Steps = []
        for nodes, weight, passed_on in groups:
            if nodes:
                steps += _evenly(nodes, passed_on * weight / total)
        return steps

    def _captures_naming(self, names: list[str]) -> tuple[list[Node], float]:
        """The latest captures that hold one of these names, and the damping for how many do."""
        by_name = [mentions.holding(self._view, name) for name in names]
        holders = by_name[0] if len(by_name) == 1 else sorted(set().union(*by_name))
        damping = _damping(len(holders), self._view.size()[0])
        if damping < _LEAST_DAMPING_TO_READ:
            return [], damping
        holds_name = mentions.name_matcher(names)
        latest = self._view.captures(holders[-_MOST_CAPTURES:])
        naming = [capture.position for capture in latest if holds_name(capture.searched)]
        return self._capture_nodes(naming), damping

    def _latest_current_claims(self, entity: Entity) -> list[ClaimState]:
        """Oldest first."""
        state, view = self._state, self._view
        numbers = [n for id in entity.ids for n in view.record_numbers(keys.claims_about(id), _CLAIMS_FETCHED)]
        latest_first = reversed(state.claim_states(view.records_at(numbers)))
        # Whether a value is current takes its field's whole history to tell, so no more are tried than are needed.
        current = (claim for claim in latest_first if state.is_current(claim) and state.claim_visible(claim))
        return list(islice(current, _MOST_CLAIMS))[::-1]

    def _from_claim(self, id: str) -> Steps:
        claim = self._state.claim(id)
        if claim is None:
            return []
        named_in_value = [entity.id for entity in mentions.named_in(self._state, claim.value or "")]
        entities = self._state.entities(claim.body["entities"] + named_in_value)
        return _evenly(_entity_nodes(entities), _FROM_CLAIM)

    def associations(
        self, walk: Walk, shown: set[Node], allowed: Callable[[int], bool], most: int
    ) -> list[Association]:
        """The strongest claims and `allowed` captures that were reached, other than the hits and facts `shown`."""
        reached = [
            node
            for node in walk.came_from
            if node[0] in ("capture", "claim") and node not in shown and walk.rank[node] >= _LEAST_RANK
        ]
        found: list[Association] = []
        found_through: Counter[Node] = Counter()
        for node in sorted(reached, key=lambda node: -round(walk.rank[node], 7)):
            if len(found) == most:
                break
            kind, key = node
            start, previous = walk.path(node)[0], walk.came_from[node]
            begins_at_unshown_hit = start[0] == "capture" and start not in shown
            if begins_at_unshown_hit or found_through[previous] >= _MOST_THROUGH_ONE_NODE:
                continue
            if kind == "capture" and not allowed(int(key)):
                continue
            association = self._association(walk, node, shown)
            if association and not any(_repeats(association.text, other.text) for other in found):
                found.append(association)
                found_through[previous] += 1
        return found

    def _association(self, walk: Walk, node: Node, shown: set[Node]) -> Association | None:
        kind, key = node
        previous = walk.came_from[node]
        found = self._of_claim(key, previous, shown) if kind == "claim" else self._of_capture(int(key), previous)
        if found is None:
            return None
        return found._replace(path=self._described(walk.path(node)), activation=round(walk.rank[node], 5))

    def _of_claim(self, id: str, previous: Node, shown: set[Node]) -> Association | None:
        claim = self._state.claim(id)
        if claim is None or claim.value is None or claim.body["layer"] != "fact" or claim.kind == "FLAG":
            return None
        sources = [self._view.position(quote["capture"]) for quote in claim.quotes[:_QUOTES_CHECKED]]
        repeats_a_hit = any(position is not None and capture_node(position) in shown for position in sources)
        is_only_about_subject = previous in self._seeds and len(claim.body["entities"]) == 1
        if repeats_a_hit or is_only_about_subject:
            return None
        text = hits.clipped(hits.fact(self._state, claim).worded(), hits.WIDTH)
        return Association(id=claim.id, text=text, path=[], type="claim", label="candidate", activation=0)

    def _of_capture(self, position: int, previous: Node) -> Association | None:
        capture = self._view.captures([position])[0]
        if capture.damaged or hits.superseded(self._state, capture)[0]:
            return None
        for claim in self._claims_resting_on(capture):
            if not claim.in_force and claim.quotes[0]["size"] == capture.size:
                return None  # The whole capture is the words of a claim that does not hold.
        terms_to_show = [] if previous[0] == "capture" else terms(self._label(previous))
        return Association(
            id=capture.id,
            text=hits.passage(capture, dict.fromkeys(terms_to_show, 1.0), _PASSAGE_WIDTH),
            path=[],
            type="capture",
            label="candidate, derived" if capture.role == "derived" else "candidate",
            activation=0,
            speaker=capture.speaker,
            role=capture.role,
            at=capture.at,
            private=capture.private,
        )

    def _described(self, path: list[Node]) -> list[str]:
        """Each node's label, with that of the link which led to it."""
        labels = [self._label(path[0])]
        for previous, node in pairwise(path):
            link = self._link_labels.get((previous, node))
            labels.append(f"{self._label(node)} ({link})" if link else self._label(node))
        return labels

    def _label(self, node: Node) -> str:
        kind, key = node
        if kind == "name":
            return self._spellings[key]
        if kind == "entity":
            entity = self._state.entity(key)
            return entity.name if entity else ""
        if kind == "claim":
            return f"claim {key[:SHORT_ID]}"
        capture = self._view.captures([int(key)], text=False)[0]
        return f"capture {capture.id[:SHORT_ID]}"
