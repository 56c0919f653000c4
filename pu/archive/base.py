"""What every method of the library goes through: the store, and the view that a caller may have."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pu.store import clock, location
from pu.store.clock import Date
from pu.store.store import Store

if TYPE_CHECKING:
    from pu.facts.state import FactState
    from pu.store.draft import Draft
    from pu.store.index.view import View

T = TypeVar("T")
Path = str | os.PathLike[str]


class Base:
    def __init__(
        self, path: Path | None = None, *, notify: Callable[[str], None] | None = None, timeout: float = 30.0
    ) -> None:
        self.path = location.locate(path)
        self.notices: list[str] = []
        self._store = Store(self.path, notify or self._collect, timeout)
        self._public = False

    def __repr__(self) -> str:
        return f"Archive({self.path!r})"

    def _collect(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _read(self, job: Callable[[View], T], as_of: Date | None = None) -> T:
        from pu.facts import privacy

        return self._store.read(lambda view: job(privacy.restrict(view, public=self._public)), as_of)

    def _recall(self, job: Callable[[FactState], T], as_of: Date | None = None, on: Date | None = None) -> T:
        from pu.facts.state import FactState

        return self._read(lambda view: job(FactState(view, clock.end_of(on, view.now))), as_of)

    def _write(self, job: Callable[[Draft], T], *, dry_run: bool = False) -> T:
        from pu.facts import privacy

        def restricted(draft: Draft) -> T:
            privacy.restrict(draft.view, public=self._public)
            return job(draft)

        return self._store.write(restricted, dry_run=dry_run)

    def exists(self) -> bool:
        return self._store.exists()
