"""Follow-ups as iCalendar (RFC 5545). They are events, since most calendars pass over to-dos."""

from collections.abc import Iterator
from datetime import timedelta

from pu import __version__
from pu.facts.followups import Followup
from pu.model.time import When, utc

_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_CONTROL_CHARACTERS = [chr(code) for code in (*range(0x20), 0x7F)]
_ESCAPES = str.maketrans(
    {character: "" for character in _CONTROL_CHARACTERS if character != "\t"}
    | {"\n": "\\n", "\\": "\\\\", ";": "\\;", ",": "\\,"}
)
_INSTANT_FORMAT = "%Y%m%dT%H%M%SZ"
_LONGEST_LINE_BYTES = 75
_DAYS_IN_EVERY_MONTH = 28


def calendar(followups: list[Followup], now: int) -> bytes:
    events = (line for followup in followups for line in _event(followup, now))
    lines = ("BEGIN:VCALENDAR", "VERSION:2.0", f"PRODID:-//pu//pu {__version__}//EN", *events, "END:VCALENDAR")
    return b"".join(map(_wrapped, lines))


def _wrapped(line: str) -> bytes:
    """A long line is continued on lines that begin with a space. It is never cut inside a character."""
    lines = [b""]
    for character in map(str.encode, line):
        if len(lines[-1]) + len(character) > _LONGEST_LINE_BYTES:
            lines.append(b" ")
        lines[-1] += character
    return b"\r\n".join(lines) + b"\r\n"


def _event(followup: Followup, now: int) -> Iterator[str]:
    due = followup.due
    yield "BEGIN:VEVENT"
    yield f"UID:{followup.id}@pu"
    yield f"DTSTAMP:{utc(now):{_INSTANT_FORMAT}}"
    if due.unit == "instant":
        yield f"DTSTART:{utc(due.first):{_INSTANT_FORMAT}}"
    else:
        yield f"DTSTART;VALUE=DATE:{due.start:%Y%m%d}"
        yield f"DTEND;VALUE=DATE:{due.start + timedelta(days=1):%Y%m%d}"
    if followup.every:
        yield f"RRULE:{_recurrence_rule(followup.every, due)}"
    yield f"SUMMARY:{followup.text.translate(_ESCAPES)}"
    if description := _description(followup):
        yield f"DESCRIPTION:{description.translate(_ESCAPES)}"
    yield "TRANSP:TRANSPARENT"  # It does not make its owner busy.
    yield "END:VEVENT"


def _recurrence_rule(every: str, due: When) -> str:
    count, unit = every.split()
    rule = f"FREQ={_FREQUENCIES[unit]};INTERVAL={count}"
    if unit == "month" and due.unit != "instant" and due.start.day > _DAYS_IN_EVERY_MONTH:
        # A plain monthly rule skips the months that lack the day. This one takes their last day.
        days = ",".join(str(day) for day in range(_DAYS_IN_EVERY_MONTH, due.start.day + 1))
        rule += f";BYMONTHDAY={days};BYSETPOS=-1"
    return rule


def _description(followup: Followup) -> str:
    lines = []
    if followup.context and followup.context != followup.text:
        lines.append(followup.context)
    if followup.about:
        lines.append(f"About: {', '.join(followup.about)}")
    return "\n".join(lines)
