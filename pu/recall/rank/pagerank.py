"""Personalized PageRank, computed around its seeds by pushing mass along edges. The rest of the graph is never read."""

from collections.abc import Callable, Mapping, Sequence
from heapq import heappop, heappush
from math import fsum
from typing import NamedTuple

Node = tuple[str, str]  # Its kind and its key.
Edges = Callable[[Node], Sequence[tuple[Node, float]]]

RESTART = 0.15


class Walk(NamedTuple):
    rank: dict[Node, float]
    came_from: dict[Node, Node]  # Each node's step back along its strongest path. Seeds have none.
    error: float  # No more than this is missing from all the ranks together, and none is too high.

    def path(self, node: Node) -> list[Node]:
        """From a seed to `node`."""
        steps = [node]
        while steps[-1] in self.came_from:
            steps.append(self.came_from[steps[-1]])
        return steps[::-1]


def walk(seeds: Mapping[Node, float], edges: Edges, tolerance: float, most_reads: int | None = None) -> Walk:
    """Spread `seeds` until no node holds more than `tolerance` of unspread mass.

    `edges` gives the chance of each step from a node; what they leave of 1 is lost, which is how a hub is damped. It
    is called once a node, for at most `most_reads` nodes, the most strongly reached first.
    """
    total = fsum(seeds.values())
    residue = {node: weight / total for node, weight in seeds.items() if weight > 0}
    strength = dict(residue)
    starts = set(residue)
    rank: dict[Node, float] = {}
    came_from: dict[Node, Node] = {}
    known: dict[Node, Sequence[tuple[Node, float]]] = {}
    order = {node: place for place, node in enumerate(residue)}  # Ties go to the node met first, never to an id.
    queue = sorted((-mass, order[node], node) for node, mass in residue.items())
    while queue:
        node = heappop(queue)[2]
        mass = residue[node]
        if mass <= tolerance or (node not in known and most_reads is not None and len(known) >= most_reads):
            continue
        if node not in known:
            known[node] = edges(node)
        residue[node] = 0
        rank[node] = rank.get(node, 0) + RESTART * mass
        for other, chance in known[node]:
            held = residue[other] = residue.get(other, 0) + (1 - RESTART) * mass * chance
            place = order.setdefault(other, len(order))
            # Strength falls along every path, so a step back can never lead round in a circle.
            if other not in starts and strength[node] * (1 - RESTART) * chance > strength.get(other, -1):
                strength[other], came_from[other] = strength[node] * (1 - RESTART) * chance, node
            if held > tolerance:
                heappush(queue, (-held, place, other))
    for node, mass in residue.items():  # A node keeps at least this share of what has reached it.
        rank[node] = rank.get(node, 0) + RESTART * mass
    return Walk(rank, came_from, (1 - RESTART) * fsum(residue.values()))
