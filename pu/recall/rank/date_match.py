"""How near each capture is to the dates that a question names."""

from datetime import date
from math import exp

from pu.model.time import DAY, SECOND, local, utc
from pu.store.index.postings import UNDATED
from pu.store.index.view import View
from pu.text.dates.prose.prose_dates import Period

_EPOCH = date(1970, 1, 1).toordinal()
_AFTER, _BEFORE, _MENTIONED = 0.6, 0.4, 0.7  # People tell of a day soon after it, and plan it a little before.
_FADING_DAYS = 7
_EARLIER_YEARS, _EARLIER_YEAR = 10, 0.8


class Dating:
    def __init__(self, view: View, periods: list[Period]) -> None:
        self._view, self._at = view, view.columns().at
        offset = local(utc(view.now)).utcoffset()
        self._shift = _EPOCH * DAY + (int(offset.total_seconds()) if offset else 0) * SECOND
        # With no year given, the latest such date is likeliest, but any year's may be meant.
        self._spans = [
            (
                period.first - round(365.2425 * back),
                period.last - round(365.2425 * back),
                _EARLIER_YEAR if back else 1.0,
            )
            for period in periods[:4]
            for back in range(_EARLIER_YEARS if period.yearly else 1)
        ]
        self._days: dict[int, float] = {}
        self.mentioning: dict[int, float] = {}
        for first, last, worth in reversed(self._spans):
            self.mentioning.update(dict.fromkeys(view.mentioning(first, last), worth * _MENTIONED))

    def _of_day(self, day: int) -> float:
        best = 0.0
        for first, last, worth in self._spans:
            away = max(first - day, day - last, 0)
            if away < 8 * _FADING_DAYS:
                side = 1 if not away else _AFTER if day > last else _BEFORE
                best = max(best, worth * side * exp(-away / _FADING_DAYS))
        self._days[day] = best
        return best

    def nearness(self, position: int) -> float:
        """From 0 to 1, by when it was said and by the dates that it tells of."""
        day = (self._at[position] + self._shift) // DAY
        near = self._days[day] if day in self._days else self._of_day(day)
        return max(near, self.mentioning[position]) if position in self.mentioning else near

    def moments(self) -> list[tuple[int, int]]:
        """The likeliest reading of each named period, from its first instant to the one after its last."""
        return [(a * DAY - self._shift, (b + 1) * DAY - self._shift) for a, b, worth in self._spans if worth == 1]

    def within(self, longest: int, most: int) -> list[int]:
        """The latest captures said in, or telling of, the named periods of up to `longest` days."""
        query = (
            "SELECT n FROM captures WHERE moment >= ? AND moment < ? AND +n < ? ORDER BY moment DESC, n DESC LIMIT ?"
        )
        found: list[int] = []
        for first, last, _ in (span for span in self._spans if span[1] - span[0] < longest):
            span = (first * DAY - self._shift, (last + 1) * DAY - self._shift)
            rows = self._view.db.execute(query, (*span, self._view.count, most - len(found)))
            found += [n for (n,) in rows if self._at[n] != UNDATED]
        return found + (sorted(self.mentioning)[-most:] if any(b - a < longest for a, b, _ in self._spans) else [])
