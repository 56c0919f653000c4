"""Querying the archive with read-only SQL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.store.clock import Date

if TYPE_CHECKING:
    from pu.facts.sql import Rows


class SqlMethods(Base):
    def sql(self, query: str, *, as_of: Date | None = None, on: Date | None = None) -> Rows:
        """Run one SELECT over the tables that docs/sql.md describes.

        Args:
            query: The statement.
            as_of: Read only what had been recorded by then.
            on: Give what held at this date; by default at `as_of`, or now.

        Returns:
            The names of the columns, and the rows.

        Raises:
            PuError: `ambiguous-date`, `bad-date`, `bad-sql`, `read-only`, `usage`.
        """
        from pu.facts import sql

        return self._read_facts(lambda state: sql.run(state, query), as_of, on)
