"""Looking through the archive a page at a time, as the dashboard does. Nothing here writes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.entities.audit import ChangePoints, Dossier
    from pu.facts.timeline import Event
    from pu.recall.browse import Activity, Agenda, Backlog, Paged, SourceContext
    from pu.recall.hits import Hit
    from pu.recall.survey import Subject


class BrowseMethods(Base):
    def dossier(
        self, entity: str, *, page: int = 0, as_of: Date | None = None, on: Date | None = None, stops: bool = False
    ) -> Dossier | None:
        """Look up an entity for an audit: each field's values over time, and the claims that were turned down.

        Args:
            entity: An entity's name, alias or id.
            page: Which page, counting from 0.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.
            stops: Also give what the method `stops` does, which is quicker than a second call.

        Returns:
            One page of that; None if the entity was not yet known at `as_of`.

        Raises:
            PuError: `ambiguous-date`, `ambiguous-entity`, `bad-date`, `no-entity`.
        """
        from pu.facts.entities import audit

        return self._read_facts(lambda state: audit.dossier(state, entity, page, stops=stops), as_of, on)

    def stops(self, entity: str) -> ChangePoints:
        """List the moments at which an entity's state changes.

        Args:
            entity: An entity's name, alias or id.

        Returns:
            The moments in recorded time, for `as_of`, and those in valid time, for `on`.

        Raises:
            PuError: `ambiguous-entity`, `no-entity`.
        """
        from pu.facts.entities import audit

        return self._read_facts(lambda state: audit.change_points(state, state.require_entity(entity)))

    def agenda(self, page: int = 0) -> Agenda:
        """List what waits for the person.

        Args:
            page: Which page, counting from 0.

        Returns:
            One page of each kind of thing that waits.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import browse

        return self._read_facts(lambda state: browse.agenda(state, page))

    def backlog(self) -> Backlog:
        """Count what waits for the person.

        Returns:
            A number for each kind of thing that waits.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import browse

        return self._read_facts(browse.backlog)

    def head(self) -> str:
        """Identify the archive's present state.

        Returns:
            The hash of the last transaction, which changes with every write.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        return self._read(lambda view: view.state.head.hash)

    def activity(self) -> Activity:
        """Count how much was said over time.

        Returns:
            The number of captures in each day, month or year.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import browse

        return self._read(browse.activity)

    def directory(self, search: str = "", page: int = 0) -> Paged[Subject]:
        """List entities by the page.

        Args:
            search: Only those whose name holds this text.
            page: Which page, counting from 0.

        Returns:
            One page, those with the most claims first.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import browse

        return self._read_facts(lambda state: browse.directory(state, search, page))

    def events(self, *, layer: str = "fact", dated: bool = True, page: int = 0) -> Paged[Event]:
        """List the timeline by the page.

        Args:
            layer: "fact", "evaluation", "explanation", "hypothesis" or "unconfirmed".
            dated: False gives the statements that have no date instead.
            page: Which page, counting from 0.

        Returns:
            One page, latest first.

        Raises:
            PuError: `usage`.
        """
        from pu.recall import browse

        return self._read_facts(lambda state: browse.events(state, layer, dated, page))

    def latest(self, page: int = 0) -> Paged[Hit]:
        """List captures by the page.

        Args:
            page: Which page, counting from 0.

        Returns:
            One page of their opening words, latest first.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall import browse

        return self._read_facts(lambda state: browse.latest(state, page))

    def setting(self, capture: str, *, claim: str | None = None, whole: bool = False) -> SourceContext:
        """Look up a capture in its context.

        Args:
            capture: The capture's id.
            claim: The whole id of a claim, to mark only that claim's quotes.
            whole: Give all of a long text, and not 20,000 characters from near its first quote.

        Returns:
            Its text with the quoted words marked, the claims that rest on it and the captures around it.

        Raises:
            PuError: `ambiguous-id`, `not-found`.
        """
        from pu.recall import browse

        return self._read_facts(lambda state: browse.source_context(state, capture, claim, whole))
