"""What a forget or a restore has done between the writes of a job that takes the lock many times."""

from pu.model.errors import PuError
from pu.store.index.view import View


def changed(job: str) -> PuError:
    return PuError("archive-changed", f"A forget or restore ran during the {job}.", f"{job.capitalize()} again.")


class Watch:
    def __init__(self, view: View) -> None:
        self._tombstones = len(view.record_numbers("type:tombstone"))
        self.reach(view)

    def reach(self, view: View) -> None:
        """Note how far the ledger goes. The job does so with the view of each draft that has landed."""
        self._time = view.state.head.time

    def forgot(self, view: View) -> bool:
        """Whether anything has been forgotten since the job began."""
        return len(view.record_numbers("type:tombstone")) != self._tombstones

    def went_back(self, view: View) -> bool:
        """Whether the ledger has lost a transaction that the job saw or wrote."""
        return (
            bool(self._time) and not view.db.execute("SELECT 1 FROM commits WHERE time = ?", (self._time,)).fetchone()
        )
