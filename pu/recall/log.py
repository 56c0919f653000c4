"""Captures in the order that they were said, and the conversations that they belong to."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pu.facts import typed_sources
from pu.model import limits
from pu.model.records import Capture
from pu.model.time import When
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View

_OPENING_CHARACTERS = 200


class LogFilter(NamedTuple):
    """Conditions as the person gave them. One left at its default does not apply."""

    span: tuple[int, int] | None = None
    session: str | None = None
    speaker: str | None = None
    grep: str | Sequence[str] | None = None  # Texts that must all be there.
    entity: str | None = None
    underived: bool = False


class Session(NamedTuple):
    """One conversation."""

    session: str
    captures: int  # Old versions are not counted.
    first: When | None  # When its first capture was said.
    last: When | None
    speakers: list[str]  # Those who are named, in the order that they first spoke.
    opening: str  # The start of its first capture.


def log(view: View, wanted: LogFilter, limit: int) -> list[Capture]:
    """The latest `limit` captures that pass, or all for 0, oldest first.

    One that is undated, or dated in the future, sorts as when it was recorded.
    """
    return typed_sources.marked(view, list(islice(_newest_first(view, wanted, text=True), limit or None))[::-1])


def sessions(view: View, wanted: LogFilter, limit: int) -> list[Session]:
    """The latest `limit` conversations, or all for 0, each summed up from its captures that pass."""
    found: dict[str, Session] = {}
    first_positions: dict[str, int] = {}
    for capture in _newest_first(view, wanted, text=bool(wanted.grep)):
        name = capture.session
        is_beyond_limit = name not in found and 0 < limit <= len(found)
        if name is None or capture.corrected_by or is_beyond_limit:
            continue
        later = found.get(name) or Session(name, captures=0, first=None, last=capture.at, speakers=[], opening="")
        speakers = list(dict.fromkeys(filter(None, [capture.speaker, *later.speakers])))
        found[name] = later._replace(captures=later.captures + 1, first=capture.at, speakers=speakers)
        first_positions[name] = capture.position
    openings = (_words(first).strip()[:_OPENING_CHARACTERS] for first in view.captures(first_positions.values()))
    return [session._replace(opening=opening) for session, opening in zip(found.values(), openings, strict=True)][::-1]


def _words(capture: Capture) -> str:
    return capture.text or capture.name or ""


def _newest_first(view: View, wanted: LogFilter, *, text: bool) -> Iterator[Capture]:
    conditions = CaptureFilter(
        said=wanted.span,
        session=_label(wanted.session, "session"),
        speaker=_label(wanted.speaker, "speaker"),
        underived=wanted.underived,
    )
    if wanted.entity is None:
        found = view.find_captures(conditions, "recent", text=text)
    else:
        found = _about_entity(view, wanted.entity, conditions)
    if wanted.grep:
        needles = [needle.casefold() for needle in ([wanted.grep] if isinstance(wanted.grep, str) else wanted.grep)]
        found = (capture for capture in found if all(needle in _words(capture).casefold() for needle in needles))
    return found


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
