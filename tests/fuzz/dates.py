"""Dates, typed and in prose. The first byte chooses the day on which the text is read."""

from datetime import date

from pu.model.errors import UsageError
from pu.model.time import decode_when, unstamp
from pu.text.dates import parse
from pu.text.dates.prose import prose_dates

DAYS = (date(2026, 5, 4), date(2024, 2, 29), date(2023, 12, 31), date(1970, 1, 1), date(2099, 1, 31))
TEXTS = """2024|2024-03|2024-03-01T12:30:05.25+08:00|0001-01-01T00:00Z|9999-12-31 23:59|03/04/2024|4.3.24 5:06 PM
March 5, 2024|5th of Mar|next Friday at noon|in 3 days|9999 years ago|last week|yesterday 9am|2024年3月5日 下午3点
三天后|下周五|上个月|去年春节|二〇二四年三月|农历八月十五|前年夏天以来|从3月到5月|2019年之前|上上周末|十年前的今天|明年年底
When did we meet, the summer before last?|between March 3 and 9 April 2020|since Christmas 2019|in the early 1990s
the first Monday of May 9999|two weeks after Easter 0001|Q3 2024|over the past 300 months|before 1 Jan 1000"""


def seeds():
    return [bytes([number]) + text.encode() for number, text in enumerate(TEXTS.replace("\n", "|").split("|"))]


def check(data):
    choice, text = sum(data[:1]), data[1:200].decode(errors="ignore")
    today = DAYS[choice % len(DAYS)]
    now = unstamp(f"{today}T12:00:00.000000Z")
    order, lean = (None, "dmy", "mdy")[choice % 3], (None, "past", "future")[choice // 3 % 3]
    try:
        when = parse.parse_when(text, now, order=order, lean=lean)
    except UsageError as error:
        assert error.code in ("bad-date", "ambiguous-date") and "\n" not in str(error)
    else:
        assert when.first <= when.last
        assert decode_when(when.encode()) == when
        assert parse.parse_when(when.iso()).first == when.first
    assert parse.date_order([text]) in (None, "dmy", "mdy")
    assert prose_dates.asks_when(text) in (True, False)
    for periods in (
        *(prose_dates.in_message(text, day) for day in (today, None)),
        prose_dates.in_question(text, today),
    ):
        assert all(found.first <= found.last and 0 <= found.start < found.end <= len(text) for found in periods)
        assert [found.start for found in periods] == sorted(found.start for found in periods)
