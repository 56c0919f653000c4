"""How near each capture is to the dates that a question names. Days are local, and counted as ordinals."""

from datetime import date
from itertools import islice
from math import exp

from pu.model.time import DAY, SECOND, local, utc
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.text.dates.prose.prose_dates import Period

_EPOCH_DAY = date(1970, 1, 1).toordinal()
_DAYS_IN_YEAR = 365.2425
_MOST_PERIODS = 4

# Nearness is 1 for a capture said within a period. People tell of a day soon after it, and plan it a little before.
_SAID_AFTER, _SAID_BEFORE = 0.6, 0.4
_MENTIONED = 0.7  # For a capture that tells of the period, whenever it was said.
_DECAY_DAYS = 7  # Nearness falls by a factor of e over this many days.
_FARTHEST_DAYS = 8 * _DECAY_DAYS

# With no year given, the latest such date is likeliest, but the same date of an earlier year may be meant.
_YEARS_TRIED = 10
_LIKELIEST, _EARLIER_YEAR = 1.0, 0.8

Reading = tuple[int, int, float]  # The first and last day that a period may mean, and how likely that is.


def _readings(period: Period) -> list[Reading]:
    found = [(period.first, period.last, _LIKELIEST)]
    if period.yearly:
        for years_back in range(1, _YEARS_TRIED):
            days_back = round(_DAYS_IN_YEAR * years_back)
            found.append((period.first - days_back, period.last - days_back, _EARLIER_YEAR))
    return found


class DateMatcher:
    def __init__(self, view: View, periods: list[Period]) -> None:
        self._view = view
        self._said_at = view.columns().at
        offset = local(utc(view.now)).utcoffset()
        offset_seconds = int(offset.total_seconds()) if offset else 0
        self._shift = _EPOCH_DAY * DAY + offset_seconds * SECOND  # Added to an instant, it makes whole days ordinals.
        self._readings = [reading for period in periods[:_MOST_PERIODS] for reading in _readings(period)]
        self._nearness_by_day: dict[int, float] = {}
        self._nearness_by_mention: dict[int, float] = {}  # By position.
        for first, last, likelihood in reversed(self._readings):  # Reversed, so that the first reading prevails.
            self._nearness_by_mention.update(dict.fromkeys(view.mentioning(first, last), likelihood * _MENTIONED))

    def nearness(self, position: int) -> float:
        """From 0 to 1, by when the capture was said and by the dates that it tells of."""
        day = (self._said_at[position] + self._shift) // DAY
        nearness = self._nearness_by_day.get(day)
        if nearness is None:
            nearness = self._nearness_by_day[day] = self._nearness_of_day(day)
        if position in self._nearness_by_mention:
            return max(nearness, self._nearness_by_mention[position])
        return nearness

    def _nearness_of_day(self, day: int) -> float:
        best = 0.0
        for first, last, likelihood in self._readings:
            if day > last:
                days_away, side = day - last, _SAID_AFTER
            elif day < first:
                days_away, side = first - day, _SAID_BEFORE
            else:
                days_away, side = 0, 1
            if days_away < _FARTHEST_DAYS:
                best = max(best, likelihood * side * exp(-days_away / _DECAY_DAYS))
        return best

    def _span(self, first_day: int, last_day: int) -> tuple[int, int]:
        return first_day * DAY - self._shift, (last_day + 1) * DAY - self._shift

    def likeliest_spans(self) -> list[tuple[int, int]]:
        """The likeliest reading of each period, from its first instant to the one after its last."""
        return [self._span(first, last) for first, last, likelihood in self._readings if likelihood == _LIKELIEST]

    def latest_within(self, most: int, longest_days: int | None) -> list[int]:
        """The latest `most` captures said in the periods of up to `longest_days`, and as many that tell of a period."""
        spans = [
            self._span(first, last)
            for first, last, _ in self._readings
            if longest_days is None or last - first < longest_days
        ]
        if not spans:
            return []
        said: list[int] = []
        for span in spans:
            said += islice(self._view.find_positions(CaptureFilter(said=span), "newest"), most - len(said))
        return said + sorted(self._nearness_by_mention)[-most:]
