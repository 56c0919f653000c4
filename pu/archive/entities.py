"""Entities, what holds about them at any moment, and what is still open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.model.records import Capture
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.claims.result import Claim
    from pu.facts.entities.edit import Named
    from pu.facts.entities.pages import Card, EntityPage
    from pu.facts.followups import Followup
    from pu.facts.open_captures import Closed
    from pu.facts.replay import Replay
    from pu.facts.sql import Rows
    from pu.facts.state import FactState
    from pu.facts.timeline import Timeline
    from pu.model.entities import Entity


class Entities(Base):
    def replay(
        self,
        entity: str | None = None,
        *,
        as_of: Date | None = None,
        on: Date | None = None,
        changed_since: Date | None = None,
    ) -> Replay:
        """The whole picture of one entity or all: what held at `on`, by what had been recorded at `as_of`."""
        from pu.facts import replay

        return self._recall(
            lambda state: replay.replay(state, entity, clock.end_of(changed_since, state.view.now)), as_of, on
        )

    def history(
        self, entity: str, field: str | None = None, *, as_of: Date | None = None, on: Date | None = None
    ) -> list[Claim]:
        """Every claim ever made about an entity or one of its fields, whatever became of it."""
        from pu.facts import replay

        return self._recall(lambda state: replay.history(state, entity, field), as_of, on)

    def timeline(
        self,
        entity: str | None = None,
        *,
        since: Date | None = None,
        until: Date | None = None,
        phase: str | None = None,
        layer: str = "fact",
        n: int = 0,
        as_of: Date | None = None,
    ) -> Timeline:
        """Events and dated changes in order, with undated ones apart; the latest `n` of each, or all for 0."""
        from pu.facts import timeline

        limits.not_negative(n)

        def job(state: FactState) -> Timeline:
            span = clock.span(since, until, state.view.now)
            return timeline.timeline(state, entity, span, phase, layer, slice(-n, None))

        return self._recall(job, as_of)

    def add_entity(
        self, name: str, *, type: str | None = None, aliases: Sequence[str] = (), private: bool = False
    ) -> Named:
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.add(draft, name, type, aliases, private))

    def alias(self, entity: str, *aliases: str) -> Named:
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.alias(draft, entity, aliases))

    def rename(self, entity: str, name: str) -> Named:
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.rename(draft, entity, name))

    def set_type(self, entity: str, type: str) -> Named:
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.retype(draft, entity, type))

    def link(self, first: str, second: str, label: str | None = None) -> Named:
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.link(draft, first, second, label))

    def merge(self, entity: str, into: str) -> Named:
        """Make `entity` part of `into`. All their names go on working."""
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.merge(draft, entity, into))

    def alias_field(self, field: str, alias: str) -> str | None:
        """Make two field names one field. Returns an id to revert it by, or None if they were one already."""
        from pu.facts.entities import edit

        return self._write(lambda draft: edit.alias_field(draft, field, alias))

    def entities(
        self,
        *,
        type: str | None = None,
        where: Mapping[str, str] | None = None,
        as_of: Date | None = None,
        on: Date | None = None,
    ) -> list[Entity]:
        from pu.facts.entities import pages

        return self._recall(lambda state: pages.listed(state, type, where or {}), as_of, on)

    def entity(self, name: str, *, as_of: Date | None = None, on: Date | None = None) -> EntityPage:
        """An entity's whole picture, with the latest captures that are linked to it."""
        from pu.facts.entities import pages

        return self._recall(lambda state: pages.page(state, state.require_entity(name)), as_of, on)

    def card(self, first: str, second: str, *, as_of: Date | None = None, on: Date | None = None) -> Card:
        """What two entities share."""
        from pu.facts.entities import pages

        return self._recall(lambda state: pages.card(state, first, second), as_of, on)

    def add_followup(
        self,
        text: str,
        due: Date,
        *,
        about: Sequence[str] = (),
        source: str | None = None,
        quote: str | None = None,
        every: str | None = None,
        private: bool = False,
        key: str | None = None,
    ) -> Followup:
        from pu.facts import followups
        from pu.facts.followups import Loop

        loop = Loop(text, due, about, source, quote, every, private, key)
        return self._write(lambda draft: followups.add(draft, loop))

    def followups(self, *, closed: bool = False, as_of: Date | None = None) -> list[Followup]:
        from pu.facts import followups

        return self._recall(lambda state: followups.listed(state, closed=closed), as_of)

    def due(self) -> list[Followup]:
        """The follow-ups that are overdue or fall due within three days."""
        from pu.facts import followups

        return self._recall(followups.due)

    def snooze(self, id: str, until: Date = "tomorrow") -> Followup:
        from pu.facts import followups

        return self._write(lambda draft: followups.snooze(draft, id, until))

    def close_followup(
        self, id: str, *, reason: str | None = None, stop: bool = False, key: str | None = None
    ) -> Followup:
        """Close it. One that repeats moves on to its next date instead, unless it is to `stop`."""
        from pu.facts import followups

        return self._write(lambda draft: followups.close(draft, id, reason, stop, key))

    def close(self, capture: str, reason: str) -> Closed:
        """Say why nothing is derived from a session's capture."""
        from pu.facts import open_captures

        return self._write(lambda draft: open_captures.close(draft, capture, reason))

    def check(self, session: str | None = None) -> list[Capture]:
        """The captures that are still open, in one session or in all."""
        from pu.facts import open_captures

        return self._read(lambda view: open_captures.open_captures(view, session))

    def sql(self, query: str, *, as_of: Date | None = None, on: Date | None = None) -> Rows:
        """Run one SELECT over the tables that docs/sql.md describes."""
        from pu.facts import sql

        return self._recall(lambda state: sql.run(state, query), as_of, on)
