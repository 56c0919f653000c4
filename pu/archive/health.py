"""What a display of the archive's health needs beside the checks themselves. Nothing here writes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pu.archive.base import Base
from pu.model.errors import PuError

if TYPE_CHECKING:
    from pu.recall.look_up import LookedUp


class HealthMethods(Base):
    def fingerprint(self) -> str:
        """Identify the present state of the archive's files, without reading them.

        Returns:
            A digest that changes when a file that `validate` checks is written, added or removed.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.upkeep.fingerprint import fingerprint

        # Reading first brings the index level, which would otherwise change it just afterwards.
        return self._read(lambda view: view.state.head.hash) + fingerprint(self._store)

    def is_damaged(self, id: str) -> bool:
        """Check one capture's stored bytes against their hash.

        Args:
            id: The capture's id.

        Returns:
            True if they are missing or changed.

        Raises:
            PuError: `ambiguous-id`, `not-found`.
        """
        from pu.store.captures import stored_bytes

        try:
            stored_bytes(self._store, self._read(lambda view: view.named_capture(id)))
        except PuError as error:
            if error.code != "damaged":
                raise
            return True
        return False

    def look_up(self, ids: Iterable[str]) -> LookedUp:
        """Look up several records at once, such as the `records` of a finding.

        Args:
            ids: Whole ids. One that is not that of a capture, a claim or an entity is passed over.

        Returns:
            The captures' opening words, the claims and the entities, each in the order given.

        Raises:
            PuError: Only the codes that `Archive` lists for every method.
        """
        from pu.recall.look_up import look_up

        wanted = list(ids)
        return self._read_facts(lambda state: look_up(state, wanted))
