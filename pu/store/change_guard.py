"""Noticing a forget or a restore that ran during a long job, such as an import, which frees the lock between writes."""

from pu.model.errors import PuError
from pu.store.index import keys
from pu.store.index.view import View


def archive_changed(job: str) -> PuError:
    """The error that stops the `job` ("import" or "pull")."""
    cause = f"A forget or restore ran during the {job}."
    return PuError("archive-changed", cause, f"{job.capitalize()} again.", job=job)


class ChangeGuard:
    """Made from a view at the start of a job, and asked with a fresh view before each of its writes."""

    def __init__(self, view: View) -> None:
        self._tombstone_count = len(view.record_numbers(keys.TOMBSTONES))
        self._head_time = view.state.head.time

    def note_head(self, view: View) -> None:
        """Note the ledger's last transaction. Call this with the view of each draft that has been committed."""
        self._head_time = view.state.head.time

    def forgot(self, view: View) -> bool:
        """Whether anything has been forgotten since the job began."""
        return len(view.record_numbers(keys.TOMBSTONES)) != self._tombstone_count

    def went_back(self, view: View) -> bool:
        """Whether the ledger has lost a transaction that the job saw or wrote."""
        return self._head_time != 0 and not view.has_transaction(self._head_time)
