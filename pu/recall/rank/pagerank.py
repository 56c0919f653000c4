"""Personalized PageRank, computed around its seeds by pushing mass along edges. The rest of the graph is never read."""

from collections.abc import Callable, Mapping, Sequence
from heapq import heappop, heappush
from math import fsum
from typing import NamedTuple

Node = tuple[str, str]  # Its kind and its key.
Edges = Callable[[Node], Sequence[tuple[Node, float]]]

RESTART = 0.15  # The share of the mass that reaches a node which stays there, as its rank.
_ONWARD = 1 - RESTART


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
    """Spread the mass of `seeds` until no node holds more than `tolerance` that is not yet spread.

    `edges` gives the chance of each step from a node. If the chances add up to less than 1 the rest is lost, which
    is how a hub is damped. It is called once a node, for at most `most_reads` nodes, the most strongly reached first.
    """
    total = fsum(seeds.values())
    unspread = {node: weight / total for node, weight in seeds.items() if weight > 0}
    starts = set(unspread)
    path_strength = dict(unspread)  # The mass that the strongest single path brings to each node.
    rank: dict[Node, float] = {}
    came_from: dict[Node, Node] = {}
    edges_read: dict[Node, Sequence[tuple[Node, float]]] = {}
    # Ties in the queue go to the node that was met first. Ids are random, so they must not decide.
    order_met = {node: order for order, node in enumerate(unspread)}
    queue = sorted((-mass, order_met[node], node) for node, mass in unspread.items())
    while queue:
        _, _, node = heappop(queue)
        mass = unspread[node]
        if mass <= tolerance:
            continue
        if node not in edges_read:
            if most_reads is not None and len(edges_read) >= most_reads:
                continue
            edges_read[node] = edges(node)
        unspread[node] = 0
        rank[node] = rank.get(node, 0) + RESTART * mass
        for neighbour, chance in edges_read[node]:
            waiting = unspread[neighbour] = unspread.get(neighbour, 0) + _ONWARD * mass * chance
            order = order_met.setdefault(neighbour, len(order_met))
            # Strength falls along every path, so the steps back can never form a circle.
            strength = path_strength[node] * _ONWARD * chance
            if neighbour not in starts and strength > path_strength.get(neighbour, -1):
                path_strength[neighbour] = strength
                came_from[neighbour] = node
            if waiting > tolerance:
                heappush(queue, (-waiting, order, neighbour))
    for node, mass in unspread.items():  # A node would keep at least this share if the walk went on.
        rank[node] = rank.get(node, 0) + RESTART * mass
    return Walk(rank, came_from, error=_ONWARD * fsum(unspread.values()))
