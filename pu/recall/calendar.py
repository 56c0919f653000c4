"""The ways into the journal: the months and days in which something was said, the speakers and the imports."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import chain, filterfalse
from typing import NamedTuple

from pu.model.time import DAY, When, instant, local, utc
from pu.recall.browse import Period, said_moments
from pu.recall.journal import DIRECT, Selection
from pu.store.import_state import batch_size, undone_batches
from pu.store.index import keys
from pu.store.index.columns import UNDATED, speaker_code
from pu.store.index.view import View

_MOST_SPEAKERS = 100
_NO_SPEAKER = speaker_code(None)
_LONGEST_MONTH = timedelta(days=31)


class Calendar(NamedTuple):
    """How many captures were said when, by this computer's clock. Periods with none are left out."""

    months: list[Period]  # Oldest first.
    month: When | None  # The one that `days` are of.
    days: list[Period]
    undated: int


class ImportedSource(NamedTuple):
    batch: str
    recorded: datetime
    name: str | None  # Of one of its files.
    several_files: bool


class Filters(NamedTuple):
    """What the journal can be narrowed to."""

    speakers: list[str]  # Those who said most come first.
    sources: list[ImportedSource]  # Latest first.


def calendar(view: View, selection: Selection, within_month: int | None) -> Calendar:
    """Every month, and the days of the one that holds the instant `within_month`: by default, the latest up to now."""
    moments = said_moments(view, _positions(view, selection))
    undated = bisect_right(moments, UNDATED)
    dated = moments[undated:]
    if within_month is None and dated:
        up_to_now = bisect_right(dated, view.now + DAY)
        within_month = dated[max(up_to_now - 1, 0)]
    if within_month is None:
        return Calendar(months=[], month=None, days=[], undated=undated)
    month, month_end = _period_of(within_month, "month")
    in_month = dated[bisect_left(dated, month.first) : bisect_left(dated, month_end)]
    return Calendar(months=_counted(dated, "month"), month=month, days=_counted(in_month, "day"), undated=undated)


def _positions(view: View, selection: Selection) -> Iterable[int] | None:
    """Where the selected captures are, dated or not; None for all. An import's are known without a search."""
    if selection == Selection():
        return None
    if selection.speaker is None and selection.source and selection.source != DIRECT:
        return filterfalse(view.is_hidden, chain.from_iterable(view.batch_runs(selection.source)))
    return view.find_positions(selection.conditions()._replace(dated=False))


def _period_of(moment: int, unit: str) -> tuple[When, int]:
    """The local day or month that holds an instant, and the first instant after it. The offset may change within it."""
    start = local(utc(moment)).replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
    if unit == "month":
        start = start.replace(day=1)
    following = (start + _LONGEST_MONTH).replace(day=1) if unit == "month" else start + timedelta(days=1)
    return When(local(start), unit, zoned=False), instant(local(following))


def _counted(moments: list[int], unit: str) -> list[Period]:
    """How many of these sorted instants fall in each day or month. Empty years between them cost nothing."""
    periods = []
    start = 0
    while start < len(moments):
        period, period_end = _period_of(moments[start], unit)
        # A clock that is put back at midnight can show a day again after it has ended.
        end = bisect_left(moments, period_end, start + 1)
        periods.append(Period(period, end - start))
        start = end
    return periods


def filters(view: View) -> Filters:
    """An agent is shown no imports, since the names of files may be private."""
    return Filters(speakers=_main_speakers(view), sources=[] if view.public else _imported_sources(view))


def _main_speakers(view: View) -> list[str]:
    codes = view.columns().speaker.between(0, view.count)
    for run in view.hidden_runs():
        codes[run.start : run.stop] = array(codes.typecode, [_NO_SPEAKER]) * len(run)
    counts = Counter(codes)
    del counts[_NO_SPEAKER]
    a_position_of = dict(zip(codes, range(len(codes)), strict=True))
    examples = view.captures([a_position_of[code] for code, _ in counts.most_common(_MOST_SPEAKERS)], text=False)
    return [capture.speaker for capture in examples if capture.speaker]


def _imported_sources(view: View) -> list[ImportedSource]:
    undone = undone_batches(view)
    sources = []
    for record in reversed(view.records(keys.BATCHES)):
        batch = record.body["id"]
        if batch not in undone and batch_size(view, batch):
            files = view.records_at(view.record_numbers(keys.in_batch(batch), 2, also=[keys.FILES]))
            names = [file.body["name"] for file in files if file.body["type"] == "file"]
            sources.append(ImportedSource(batch, utc(record.latest), next(iter(names), None), len(names) > 1))
    return sources
