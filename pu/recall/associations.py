"""The graph that associations travel: entities, claims, captures, and the rare words of the best hits.

It is never stored. The edges of a node are worked out from the index when the walk reaches it.
"""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from math import log, sqrt
from typing import NamedTuple

from pu.facts.entities import mentions
from pu.facts.entities.links import links_of
from pu.facts.state import FactState
from pu.model.records import SHORT_ID, Capture
from pu.model.time import When
from pu.model.vocabulary import ME
from pu.recall import hits, learned_words
from pu.recall.rank import pagerank
from pu.recall.rank.pagerank import Node, Walk
from pu.store.index.postings import OPENS, Postings
from pu.text.tokenizer import terms

TOLERANCE = 0.002
GATE = 0.0003  # The least rank that is shown.
_READS = 48
_FAN = 5  # The latest claims and captures that one entity or word leads to are few; see `_damping`.
_WORDS = 6
_ORDINARY = 8  # A node with no more captures than this is not damped.
_COMMON = 64  # A word with more leads nowhere.
_SAME_TALK = 900_000_000

Steps = list[tuple[Node, float]]


class Association(NamedTuple):
    """A candidate, not an answer: something that the question leads to without sharing a word with it."""

    id: str
    text: str
    path: list[str]  # From what the question found, step by step, to this.
    type: str  # "capture" or "claim"
    label: str
    activation: float
    speaker: str | None = None  # These three are of a capture.
    role: str | None = None
    at: When | None = None

    def shortened(self, width: int) -> "Association":
        return self._replace(text=hits.clipped(self.text, width), path=[hits.clipped(s, width // 2) for s in self.path])


def _damping(captures: int, total: int) -> float:
    """The share of its mass that a node passes on. One that is in most captures says nothing about any."""
    if captures > max(total / 2, 3):
        return 0
    if captures <= _ORDINARY:
        return 1
    return sqrt(_ORDINARY / captures) * log(total / captures) / log(total / _ORDINARY)


def _shared(nodes: Sequence[Node], share: float) -> Steps:
    return [(node, share / len(nodes)) for node in nodes]


def _repeats(first: str, second: str) -> bool:
    """Whether one text has no word that the other lacks, as a claim and the words that it was typed in."""
    one, other = set(terms(first)), set(terms(second))
    return one <= other or other <= one


class Graph:
    def __init__(self, state: FactState, passages: dict[int, tuple[Capture, str]], asked: set[str]) -> None:
        """`passages` are those of the best hits; `asked` are the question's terms, which lead nowhere new."""
        self._state, self._view = state, state.view
        self._passages, self._asked = passages, asked
        self._has_entities = self._view.has("entity")
        self._labels: dict[Node, str] = {}
        self._links: dict[tuple[Node, Node], str] = {}
        self._postings: dict[str, Postings] = {}
        self._seeds: set[Node] = set()

    def walk(self, seeds: dict[Node, float]) -> Walk:
        self._seeds = set(seeds)
        return pagerank.walk(seeds, self.edges, TOLERANCE, _READS)

    def edges(self, node: Node) -> Steps:
        kinds = {"capture": self._capture, "word": self._word, "entity": self._entity, "claim": self._claim}
        return kinds[node[0]](node[1])

    def _visible(self, positions: Sequence[int]) -> list[Node]:
        return [("capture", str(position)) for position in positions if not self._view.is_hidden(position)]

    def _capture(self, key: str) -> Steps:
        from pu.facts.claims import salience

        position = int(key)
        if position not in self._passages:
            return []  # What was reached is shown, but does not lead further afield.
        capture, passage = self._passages[position]
        entities = mentions.named_in(self._state, passage) if self._has_entities else []
        claims = salience.resting_on(self._state, capture.id) if self._view.has_judgements() else []
        steps = _shared([("entity", entity.id) for entity in entities if entity.id != ME][:_WORDS], 0.3)
        steps += _shared([("claim", claim.id) for claim in claims if self._state.is_current(claim)][:_FAN], 0.15)
        columns = self._view.columns()
        beside = [
            other
            for other in (position - 1, position + 1)
            if 0 <= other < self._view.count
            and not columns.flags[max(other, position)] & OPENS
            and abs(columns.at[other] - columns.at[position]) <= _SAME_TALK
        ]
        steps += _shared(self._visible(beside), 0.02)
        # These lead on through their own nodes, and a field's name joins only the claims that were typed alike.
        declared = [name for entity in entities for name in entity.names] + [c.body.get("field", "") for c in claims]
        return steps + self._words(passage, position, self._asked.union(*map(terms, declared)))

    def _words(self, passage: str, position: int, passed: set[str]) -> Steps:
        least = 2 if self._view.count <= self._view.NEAR else 1  # In a large archive, its other uses may be far away.
        words = [
            w
            for w in learned_words.words_in(self._view, passage, position)
            if w.term not in passed and w.captures >= least
        ]
        weight = {word: (1 + 2 * word.name) / sqrt(word.captures if word.captures > 1 else 9) for word in words}
        best = sorted(weight, key=weight.__getitem__, reverse=True)[:_WORDS]
        self._postings |= self._view.postings_of([w.term for w in best if w.captures <= _COMMON])
        self._labels.update((("word", word.term), word.text) for word in best)
        total = max(sum(weight[word] for word in best), 1)
        return [(("word", word.term), 0.5 * weight[word] / total) for word in best]

    def _word(self, term: str) -> Steps:
        postings = self._postings.get(term, ())
        if len(postings) > _COMMON:
            return []
        captures = [("capture", str(posting >> 8)) for posting in postings]
        return _shared(captures, _damping(len(postings), self._view.size()[0]))

    def _entity(self, id: str) -> Steps:
        state, node = self._state, ("entity", id)
        entity = state.entity(id)
        if entity is None or (id == ME and node not in self._seeds):  # Everything is about the owner.
            return []
        # The captures that name a question's own entity are its hits already.
        names = [] if node in self._seeds else mentions.spoken_names(entity)
        holders = [mentions.holding(self._view, name) for name in names]
        holding = holders[0] if len(holders) == 1 else sorted(set().union(*holders))
        damping, is_named = _damping(len(holding), self._view.size()[0]), mentions.names_in(names)
        latest = self._view.captures(holding[-_FAN:]) if damping >= 0.02 else []
        captures = [capture.position for capture in latest if is_named(hits.words_of(capture))]
        orders = sorted(order for one in entity.ids for order in self._view.record_numbers(f"claim:{one}", 2 * _FAN))
        # Whether a value is current takes its field's whole history to tell, so no more are tried than are needed.
        latest_first = reversed(state.claim_states(self._view.records_at(orders)))
        claims = list(islice((c for c in latest_first if state.is_current(c) and state.claim_visible(c)), _FAN))[::-1]
        links = links_of(state, entity)[-50:] if self._view.has("link") else []
        self._links.update(((node, ("entity", link.entity_id)), link.label or "") for link in links)
        groups: list[tuple[list[Node], float, float]] = [
            ([("entity", link.entity_id) for link in links], 2, 1),
            ([("claim", claim.id) for claim in claims], 1, 1),
            (self._visible(captures), 1, damping),
        ]
        total = sum(weight for nodes, weight, _ in groups if nodes)
        through = max(damping, 0.1)
        return [
            step
            for nodes, weight, kept in groups
            if nodes
            for step in _shared(nodes, min(kept, through) * weight / total)
        ]

    def _claim(self, id: str) -> Steps:
        claim = self._state.claim(id)
        if claim is None:
            return []
        named = mentions.named_in(self._state, claim.value or "")
        entities = self._state.entities([*claim.body["entities"], *(entity.id for entity in named)])
        return _shared([("entity", entity.id) for entity in entities if entity.id != ME], 0.9)

    def associations(
        self, walk: Walk, passed: set[Node], allowed: Callable[[int], bool], most: int
    ) -> list[Association]:
        """The strongest captures and claims that were reached, no more than three through any one step."""
        found: list[Association] = []
        through: list[Node] = []
        reached = (
            n for n in walk.came_from if n[0] in ("capture", "claim") and n not in passed and walk.rank[n] >= GATE
        )
        for node in sorted(reached, key=lambda node: -round(walk.rank[node], 7)):
            step = walk.came_from[node]
            if len(found) == most:
                break
            start = walk.path(node)[0]
            if start[0] == "capture" and start not in passed:  # Its path would begin at a hit that is not shown.
                continue
            if through.count(step) < 3 and (node[0] == "claim" or allowed(int(node[1]))):
                association = self._association(walk, node, passed)
                if association and not any(_repeats(association.text, other.text) for other in found):
                    found.append(association)
                    through.append(step)
        return found

    def _association(self, walk: Walk, node: Node, passed: set[Node]) -> Association | None:
        steps = walk.path(node)
        if node[0] == "claim":
            found = self._of_claim(node[1], steps[-2], passed)
        else:
            found = self._of_capture(int(node[1]), steps[-2])
        if found is None:
            return None
        path = [self._label(steps[0])]
        for before, step in pairwise(steps):
            link = self._links.get((before, step))
            path.append(self._label(step) + (f" ({link})" if link else ""))
        return found._replace(path=path, activation=round(walk.rank[node], 5))

    def _of_claim(self, id: str, before: Node, passed: set[Node]) -> Association | None:
        state, claim = self._state, self._state.claim(id)
        if claim is None or claim.value is None or claim.body["layer"] != "fact" or claim.kind == "FLAG":
            return None
        sources = {("capture", str(self._view.position(quote["capture"]))) for quote in claim.quotes[:_FAN]}
        if sources & passed or (before in self._seeds and len(claim.body["entities"]) == 1):
            return None  # It repeats a hit, or is one more fact about the question's own subject.
        text = hits.clipped(hits.fact(state, claim).worded(), hits.WIDTH)
        return Association(claim.id, text, [], "claim", "candidate", 0)

    def _of_capture(self, position: int, before: Node) -> Association | None:
        from pu.facts.claims import salience

        state, capture = self._state, self._view.captures([position])[0]
        if capture.damaged or hits.superseded(state, capture)[0]:
            return None
        claims = salience.resting_on(state, capture.id) if self._view.has_judgements() else []
        if any(not c.in_force and c.quotes[0]["size"] == capture.size for c in claims):
            return None  # These are the words of a claim that does not hold.
        cues = terms(self._label(before)) if before[0] != "capture" else []
        text = hits.passage(capture, dict.fromkeys(cues, 1.0), hits.WIDTH * 2 // 3)
        label = "candidate, derived" if capture.role == "derived" else "candidate"
        return Association(capture.id, text, [], "capture", label, 0, capture.speaker, capture.role, capture.at)

    def _label(self, node: Node) -> str:
        kind, key = node
        if kind == "word":
            return self._labels[node]
        if kind == "entity":
            return "".join(entity.name for entity in self._state.entities([key]))
        if kind == "claim":
            return f"claim {key[:SHORT_ID]}"
        return f"capture {next(self._view.select('n = ?', (int(key),), text=False)).id[:SHORT_ID]}"
