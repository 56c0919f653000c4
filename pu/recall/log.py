"""Captures in the order that they were said."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pu.facts import typed_sources
from pu.model import limits
from pu.model.records import Capture
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View


class LogFilter(NamedTuple):
    """Conditions as the person gave them. One left at its default does not apply."""

    span: tuple[int, int] | None = None
    session: str | None = None
    speaker: str | None = None
    grep: str | None = None
    entity: str | None = None
    underived: bool = False


def log(view: View, wanted: LogFilter, limit: int) -> list[Capture]:
    """The latest `limit` captures that pass, or all for 0, oldest first. An undated one sorts as when recorded."""
    conditions = CaptureFilter(
        said=wanted.span,
        session=_label(wanted.session, "session"),
        speaker=_label(wanted.speaker, "speaker"),
        underived=wanted.underived,
    )
    if wanted.entity is None:
        found = view.find_captures(conditions, "newest")
    else:
        found = _about_entity(view, wanted.entity, conditions)
    if wanted.grep is not None:
        needle = wanted.grep.casefold()
        found = (capture for capture in found if needle in (capture.text or capture.name or "").casefold())
    return typed_sources.marked(view, list(islice(found, limit or None))[::-1])


def _label(given: str | None, what: str) -> str | None:
    """A blank label stays a condition, which no capture meets."""
    return None if given is None else limits.label(given, what) or ""


def _about_entity(view: View, name: str, conditions: CaptureFilter) -> Iterator[Capture]:
    from pu.facts import replay
    from pu.facts.entities import mentions
    from pu.facts.state import FactState

    state = FactState(view)
    entities = replay.select_entities(state, name)
    return (capture for entity in entities for capture in mentions.linked(state, entity, conditions))
