"""Reading the facts over time: what held at a moment, how it came to, and when things happened."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model import limits
from pu.store import clock
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.claims.result import Claim
    from pu.facts.replay import Replay
    from pu.facts.state import FactState
    from pu.facts.timeline import Timeline


class HistoryMethods(Base):
    def replay(
        self,
        entity: str | None = None,
        *,
        as_of: Date | None = None,
        on: Date | None = None,
        changed_since: Date | None = None,
    ) -> Replay:
        """Give what held at `on`, by what had been recorded at `as_of`.

        Args:
            entity: An entity's name, alias or id; None for every entity.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.
            changed_since: Compare with how things stood at this date.

        Returns:
            Each entity's state; with `changed_since`, also the `changes`. Where no fact holds, `notes` says what the
            captures hold.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `no-entity`.
        """
        from pu.facts import replay

        def job(state: FactState) -> Replay:
            return replay.replay(state, entity, clock.end_of(changed_since, state.view.now))

        return self._read_facts(job, as_of, on)

    def history(
        self, entity: str, field: str | None = None, *, as_of: Date | None = None, on: Date | None = None
    ) -> list[Claim]:
        """List every claim ever made about an entity, whatever became of it.

        Args:
            entity: An entity's name, alias or id.
            field: Only this field.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.

        Returns:
            The claims, each with its status, quotes and decisions.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `no-entity`.
        """
        from pu.facts import replay

        return self._read_facts(lambda state: replay.history(state, entity, field), as_of, on)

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
        """List events and dated changes in the order that they happened.

        Args:
            entity: An entity's name, alias or id; None for every entity.
            since: Only what happened from this date on.
            until: Only what happened up to the end of this date.
            phase: Only this phase of life.
            layer: "fact", "evaluation", "explanation", "hypothesis" or "unconfirmed".
            n: Only the latest so many of each list; 0 for all.
            as_of: Read only what had been recorded by then.

        Returns:
            The dated `events`, and the `undated` ones apart. Where there is no dated event, dated `notes`: the
            latest 20, unless `n` or a period is given.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `bad-number`, `no-entity`, `usage`.
        """
        from pu.facts import timeline

        limits.not_negative(n)

        def job(state: FactState) -> Timeline:
            span = clock.span(since, until, state.view.now)
            return timeline.timeline(state, entity, span, phase, layer, n)

        return self._read_facts(job, as_of)
