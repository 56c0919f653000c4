"""Dividing the pulled records other than captures among several writes, so that other writers get a turn."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import TYPE_CHECKING

from pu.model.bodies import references
from pu.upkeep.body_fields import values_of

if TYPE_CHECKING:
    from pu.model.record_types import Body

_RECORDS_PER_PORTION = 1000


def portions(records: list[Body], waiting_captures: Container[str]) -> Iterator[list[Body]]:
    """The records in order, in lists of about a thousand, or more if they belong together.

    A record stays with the decisions on it and its corrections, since conflicts are judged by how a claim ends up. The
    first list has every record that refers to one of the `waiting_captures`, which are written with it.
    """
    last_follower = {id: n for n, body in enumerate(records) for id in values_of(body, ("target", "corrects"))}
    referring = (n for n, body in enumerate(records) if any(id in waiting_captures for id in references(body)))
    start, earliest_end = 0, max(referring, default=0)
    for n, body in enumerate(records):
        earliest_end = max(earliest_end, last_follower.get(body["id"], n))
        if n >= earliest_end and n + 1 - start >= _RECORDS_PER_PORTION:
            yield records[start : n + 1]
            start = n + 1
    if start < len(records):
        yield records[start:]
