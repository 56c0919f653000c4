"""Instants, and dates that remember how exactly they are known.

An instant is a whole number of microseconds since 1970 in UTC, so that comparing is exact on every machine.
"""

from datetime import datetime, timedelta, timezone
from typing import NamedTuple

SECOND = 1_000_000
DAY = 86_400 * SECOND
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MICROSECOND = timedelta(microseconds=1)
_ISO_LENGTHS = {"year": len("2024"), "month": len("2024-03"), "season": len("2024-03")}


def instant(moment: datetime) -> int:
    return (moment - EPOCH) // _MICROSECOND


def utc(moment: int) -> datetime:
    return EPOCH + timedelta(microseconds=moment)


def stamp(moment: int) -> str:
    """Fixed-width UTC, as the ledger stores recorded time."""
    return utc(moment).isoformat(timespec="microseconds").removesuffix("+00:00") + "Z"


def unstamp(text: str) -> int:
    """The instant that `stamp` wrote. Python 3.10 cannot read the closing Z."""
    return instant(datetime.fromisoformat(text[:-1] + "+00:00"))


def iso_utc(moment: datetime) -> str:
    """UTC for JSON output: the fraction is left out when it is zero."""
    return moment.astimezone(timezone.utc).isoformat().removesuffix("+00:00") + "Z"


def local(moment: datetime) -> datetime:
    """`moment` with this computer's UTC offset at that time. A naive one is read as local wall-clock time."""
    try:
        offset = moment.astimezone().utcoffset()
    except (OSError, OverflowError, ValueError):  # Windows has no local time before 1970.
        offset = datetime(2000, 1, 2).astimezone().utcoffset()
    # Offsets from before standard time have seconds, which ISO 8601 cannot write.
    zone = timezone(timedelta(minutes=round((offset or timedelta()).total_seconds() / 60)))
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


class When(NamedTuple):
    """A moment or a calendar period, in the UTC offset where it was named."""

    start: datetime  # Its first instant, with a fixed offset.
    unit: str = "instant"  # instant, day, week, month, season or year.
    approximate: bool = False
    zoned: bool = True  # False if no offset was given, so that the local one was assumed.

    @property
    def first(self) -> int:
        """Its first instant."""
        return instant(self.start)

    @property
    def last(self) -> int:
        """Its last instant, in its own offset."""
        return self.first if self.unit == "instant" else instant(self.following()) - 1

    @property
    def local_last(self) -> int:
        """Its last instant on this computer's clock, whose offset may change within the period."""
        if self.unit == "instant" or self.zoned:
            return self.last
        return instant(local(self.following().replace(tzinfo=None))) - 1

    @property
    def precision(self) -> str:
        """Its unit, or "approximate". A week or a season is approximate, being shown as its first day or month."""
        return "approximate" if self.approximate or self.unit in ("week", "season") else self.unit

    def following(self) -> datetime:
        """The first instant after the period."""
        start = self.start
        if self.unit == "year":
            return start.replace(year=start.year + 1)
        if self.unit in ("month", "season"):
            years, month = divmod(start.month - 1 + (3 if self.unit == "season" else 1), 12)
            return start.replace(year=start.year + years, month=month + 1)
        return start + timedelta(days=7 if self.unit == "week" else 1)

    def calendar(self) -> str:
        """The date to the unit that is known: 2024, 2024-03 or 2024-03-05."""
        return self.start.date().isoformat()[: _ISO_LENGTHS.get(self.unit)]

    def iso(self) -> str:
        """For JSON: an instant in UTC, or a period as its calendar date."""
        return iso_utc(self.start) if self.unit == "instant" else self.calendar()

    def __str__(self) -> str:
        return f"~{self.calendar()}" if self.precision == "approximate" else self.calendar()

    def day(self) -> str:
        """For people: the date without its time. An instant that was given in UTC falls on the local day."""
        in_utc = self.unit == "instant" and not self.start.utcoffset()
        return str(self._replace(start=local(self.start)) if in_utc else self)

    def encode(self) -> str:
        """The ledger's form: the start with its offset, then a word for each way that it is not an exact instant."""
        if self.unit == "season":  # The ledger has no such unit.
            return self._replace(unit="month", approximate=True).encode()
        text = self.start.isoformat()
        if self.unit != "instant":
            text += " " + self.unit
        if self.approximate:
            text += " approximate"
        if not self.zoned:
            text += " local"
        return text


def decode_when(text: str | None) -> When | None:
    """The date that `When.encode` wrote."""
    if text is None:
        return None
    start, *words = text.split(" ")
    unit = words[0] if words and words[0] in ("day", "week", "month", "year") else "instant"
    approximate, zoned = "approximate" in words, "local" not in words
    return When(datetime.fromisoformat(start), unit, approximate, zoned)
