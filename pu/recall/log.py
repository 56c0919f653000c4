"""Captures in the order that they were said."""

from itertools import islice
from typing import NamedTuple

from pu.model import limits
from pu.model.records import Capture
from pu.store.index.view import View


class Filter(NamedTuple):
    span: tuple[int, int] | None = None
    session: str | None = None
    speaker: str | None = None
    grep: str | None = None
    entity: str | None = None
    underived: bool = False


def log(view: View, wanted: Filter, limit: int) -> list[Capture]:
    """The latest `limit` captures that pass, or all for 0, oldest first. An undated one sorts as when recorded."""
    conditions: list[str] = ["1"]
    values: list[object] = []
    if wanted.span:
        conditions.append("at IS NOT NULL AND moment >= ? AND moment < ?")
        values += wanted.span
    if wanted.session is not None:
        conditions.append("session = ?")
        values.append(limits.label(wanted.session, "session"))
    if wanted.speaker is not None:
        speaker = limits.label(wanted.speaker, "speaker")
        conditions.append("(speaker = ? COLLATE NOCASE OR (? = 'me' AND role = 'user'))")
        values += [speaker, speaker]
    if wanted.underived:
        from pu.facts.open_captures import underived

        conditions.append(underived(view))
    if wanted.entity is None:
        found = view.select(" AND ".join(conditions), values, "moment DESC, n DESC")
    else:
        from pu.facts import replay
        from pu.facts.entities import mentions
        from pu.facts.state import FactState

        state = FactState(view)
        entities = replay.chosen(state, wanted.entity)
        found = (c for entity in entities for c in mentions.linked(state, entity, " AND ".join(conditions), (*values,)))
    if wanted.grep is not None:
        needle = wanted.grep.casefold()
        found = (capture for capture in found if needle in (capture.text or capture.name or "").casefold())
    return list(islice(found, limit or None))[::-1]
