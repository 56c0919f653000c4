"""The dates that a model gives for a capture. One such as "last year" counts from when the words were said."""

from pu.model.errors import PuError, UsageError, quoted
from pu.model.records import Capture
from pu.model.time import DAY, When
from pu.store import clock

_FAR_APART = 3660 * DAY  # Between two instants at which any relative date reads differently.


def as_said(date: clock.Date | None, source: Capture, now: int) -> When | None:
    """A claim's date. A relative one is never made more exact than the source's own, and is refused if it has none."""
    if not date:
        return None
    said = source.at
    if said is None:
        if _depends_on_the_day(date, now, now - _FAR_APART):
            cause = f"Those words have no date to count {quoted(date)} from."
            raise PuError("bad-date", cause, "Give a date with its year, or leave it out.", date=date)
        return clock.when(date, now, lean=None)
    if said.unit in ("instant", "day") or not _depends_on_the_day(date, said.first, said.last):
        return clock.when(date, said.first, lean=None)
    # Only the month or year of the words is known, so this is the approximate month or year of the date.
    middle = clock.when(date, (said.first + said.last) // 2, lean=None)
    assert middle is not None
    return clock.when(f"~{middle.start:%Y}" if said.unit == "year" else f"~{middle.start:%Y-%m}", now)


def due_as_said(date: clock.Date, source: Capture, now: int) -> When | None:
    """A follow-up's due date. It counts from now if the source has no date."""
    return clock.when(date, source.at.first if source.at else now, "future")


def _depends_on_the_day(date: clock.Date, one: int, other: int) -> bool:
    """Whether a date reads differently at two instants."""
    first = clock.when(date, one, lean=None)
    try:
        return first != clock.when(date, other, lean=None)
    except UsageError:  # "29 February" is no date in most years.
        return True
