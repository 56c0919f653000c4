"""The library's face. Each method imports the code for its job when it is first called."""

from __future__ import annotations

from pu.archive.agents import Agents
from pu.archive.captures import Captures
from pu.archive.claims import Claims
from pu.archive.entities import Entities
from pu.archive.recall import Reads
from pu.archive.upkeep import Care


class Archive(Captures, Claims, Entities, Reads, Agents, Care):
    """A person's memory, kept in one folder. Any number of threads and processes may use it at once.

    Making one touches no file; the first write creates the folder. Every failure is a `PuError`. Remarks that are
    not failures, such as a damaged line that was passed over, go to `notify`, or else collect in `notices`.
    """

    def for_agent(self) -> Archive:
        """The same archive with everything private left out."""
        other = object.__new__(Archive)
        vars(other).update(vars(self), _public=True)
        return other
