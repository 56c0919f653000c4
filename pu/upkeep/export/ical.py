"""Follow-ups as iCalendar (RFC 5545). They are events, since most calendars pass over to-dos."""

from collections.abc import Iterator
from datetime import timedelta

from pu import __version__
from pu.facts.followups import Followup
from pu.model.time import utc

_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_ESCAPES = dict.fromkeys((*range(9), *range(11, 32), 127), "") | {ord(c): "\\" + c for c in "\\;,"} | {10: "\\n"}
_INSTANT = "%Y%m%dT%H%M%SZ"


def _folded(line: str) -> bytes:
    """At most 75 bytes a line, and never cut inside a character."""
    lines = [b""]
    for character in map(str.encode, line):
        if len(lines[-1]) + len(character) > 75:
            lines.append(b" ")
        lines[-1] += character
    return b"\r\n".join(lines) + b"\r\n"


def _event(followup: Followup, now: int) -> Iterator[str]:
    due = followup.due
    yield from ("BEGIN:VEVENT", f"UID:{followup.id}@pu", f"DTSTAMP:{utc(now):{_INSTANT}}")
    if due.unit == "instant":
        yield f"DTSTART:{utc(due.first):{_INSTANT}}"
    else:
        yield from (
            f"DTSTART;VALUE=DATE:{due.start:%Y%m%d}",
            f"DTEND;VALUE=DATE:{due.start + timedelta(days=1):%Y%m%d}",
        )
    if followup.every:
        count, unit = followup.every.split()
        # A plain monthly rule skips the months that lack the day; this takes their last.
        days = ",".join(map(str, range(28, due.start.day + 1)))
        late = (
            f";BYMONTHDAY={days};BYSETPOS=-1"
            if unit == "month" and due.unit != "instant" and due.start.day > 28
            else ""
        )
        yield f"RRULE:FREQ={_FREQUENCIES[unit]};INTERVAL={count}{late}"
    yield f"SUMMARY:{followup.text.translate(_ESCAPES)}"
    about = f"About: {', '.join(followup.about)}" if followup.about else ""
    if details := "\n".join(filter(None, (followup.context if followup.context != followup.text else "", about))):
        yield f"DESCRIPTION:{details.translate(_ESCAPES)}"
    yield from ("TRANSP:TRANSPARENT", "END:VEVENT")


def calendar(followups: list[Followup], now: int) -> bytes:
    events = (line for followup in followups for line in _event(followup, now))
    lines = ("BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:-//pu//pu {__version__}//EN", *events, "END:VCALENDAR")
    return b"".join(map(_folded, lines))
