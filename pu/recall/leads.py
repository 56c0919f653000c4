"""Names and months to explore from, for a question that matched nothing."""

from datetime import datetime, timezone

from pu.facts.state import FactState
from pu.model.claims import FOREVER
from pu.model.records import Capture
from pu.model.time import When, instant, local, utc
from pu.recall import hits
from pu.recall.question import Question
from pu.store.index import keys
from pu.store.index.view import View

_WORDS_TRIED = 12
_SHORTEST_WORD = 3
_MOST_NAMES = 5
_NAME_WIDTH = 40
_MOST_MONTHS = 4
_MOST_EARLIER_MONTHS = 3
_EARLIEST_DAY = 2  # As an ordinal. In some zones, the day before it begins outside the calendar.


def nearest_names(state: FactState, question: Question) -> list[str]:
    """The entities that the question names, then those with a name like one of its words, then the newest."""
    words = [word for word in question.text.split()[:_WORDS_TRIED] if len(word) >= _SHORTEST_WORD]
    similar = [entity for word in words for entity in state.similar_entities(word)]
    newest_ids = [record.body["id"] for record in reversed(state.view.latest_records(keys.ENTITIES, _MOST_NAMES))]
    newest = state.visible_entities(state.entities(newest_ids))
    names = list(dict.fromkeys(entity.name for entity in (*question.entities, *similar, *newest)))
    return [hits.clipped(name, _NAME_WIDTH) for name in names[:_MOST_NAMES]]


def nearest_months(view: View, question: Question) -> list[str]:
    """A few months in which something was said, on either side of the question's date or else of now."""
    centre = view.now
    if question.periods:
        day = datetime.fromordinal(max(question.periods[0].first, _EARLIEST_DAY))
        centre = instant(day.replace(tzinfo=timezone.utc))
    months: set[str] = set()
    moment = centre
    while len(months) < _MOST_EARLIER_MONTHS and (found := view.said_before(moment, FOREVER, 1)):
        month = _month_of(found[0])
        months.add(str(month))
        moment = month.first - 1
    moment = centre
    while len(months) < _MOST_MONTHS and (found := view.said_after(moment, -1, 1)):
        month = _month_of(found[0])
        months.add(str(month))
        moment = month.last + 1
    return sorted(months)


def _month_of(capture: Capture) -> When:
    said = local(utc(hits.moment_of(capture)))
    return When(said.replace(day=1, hour=0, minute=0, second=0, microsecond=0), "month")
