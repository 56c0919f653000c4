"""The checks for writes that were made under a wrong clock."""

from __future__ import annotations

from collections.abc import Iterator

from pu.facts import followups
from pu.facts.state import FactState
from pu.model.messages import Message
from pu.model.records import Capture
from pu.model.time import DAY, When, local, utc
from pu.store.index import keys
from pu.store.index.view import View
from pu.upkeep.findings import Finding

_TOLERANCE = DAY  # A clock that was off by less is not reported.
_IDS_LISTED = 5


def check_clock(view: View) -> Iterator[Finding]:
    """Warn while the last write lies in the future, or something still has a date that a wrong clock gave it."""
    if view.state.reading > view.now + _TOLERANCE:
        message = f"The last write is dated {_day(view.state.reading)}, but this computer's date is {_day(view.now)}."
        fix = "Check this computer's date. If it is right, the next write settles this."
        yield Finding("clock-ahead", "warning", "memory/", message, fix)
    for times in view.dating.doubted():
        if _clock_error(view, times.start):
            yield from _misdated_notes(view, times)
    yield from _misdated_followups(view)


def _clock_error(view: View, recorded: int) -> int:
    """The least by which the clock was ahead at a transaction, or negative if behind. A small error counts as 0."""
    earliest, latest, reading = view.dating.written(recorded)
    error = reading - min(max(reading, earliest), latest)
    return error if abs(error) > _TOLERANCE else 0


def _misdated_notes(view: View, times: range) -> Iterator[Finding]:
    earliest, latest, reading = view.dating.written(times.start)

    def is_dated_by_clock(capture: Capture) -> bool:
        return capture.at is not None and not capture.batch and abs(capture.at.first - reading) <= _TOLERANCE

    latest_versions = map(view.latest_version, filter(is_dated_by_clock, view.captures_recorded(times)))
    if ids := dict.fromkeys(capture.id for capture in latest_versions if is_dated_by_clock(capture)):
        written = f"between {_day(earliest)} and {_day(latest)}" if earliest else f"by {_day(latest)}"
        message = f"Dated {_day(reading)} by the clock, but written {written}: {', '.join(map(view.short, ids))}."
        first_ids = list(ids)[:_IDS_LISTED]
        yield Finding("misdated", "warning", "memory/", message, Message("upkeep.redate-notes"), first_ids)


def _misdated_followups(view: View) -> Iterator[Finding]:
    """Those whose due date may have been counted from a clock that was ahead, so that they would not come due."""
    if not view.dating.doubted():
        return
    for record in view.records(keys.FOLLOWUPS):
        if _clock_error(view, record.time) <= 0:
            continue
        reading = record.reading
        for followup in followups.among(FactState(view), [record]):
            if followup.due.last >= reading:
                id, due = view.short(followup.id), followup.due.day()
                message = f"Follow-up {id} is due on {due}, and was added while the clock showed {_day(reading)}."
                yield Finding("misdated", "warning", "memory/", message, Message("upkeep.redate-followups"))


def _day(moment: int) -> str:
    return When(local(utc(moment))).day()
