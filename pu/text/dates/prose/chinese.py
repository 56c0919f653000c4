"""Reads Chinese dates in prose. They run from large to small, so each word narrows what came before it."""

from collections.abc import Mapping
from datetime import date
from typing import TypeVar

from pu.model.package_data import read_word_lists
from pu.text.dates import spans
from pu.text.dates.festivals import read_named_days
from pu.text.dates.spans import YEARS, Days, Mention, Span, required
from pu.text.dates.word_tables import numbered

_Value = TypeVar("_Value")

_LISTS = read_word_lists("pu.text.dates.prose", "chinese_words.txt")


def _labelled(label: str, heading: str) -> dict[str, tuple[str, int]]:
    """Each word of a list with its number, and with the unit or the kind of part that the number counts."""
    return {word: (label, number) for word, number in numbered(_LISTS[heading]).items()}


_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_NUMERALS = frozenset("0123456789〇零一二两三四五六七八九十")
_COUNT_STARTS = _NUMERALS | {"几", "半", "好"}
_WEEKS = ("周", "星期", "礼拜")
_MONTH_MARKS = ("月份", "月")
_DAY_MARKS = ("日", "号")
_RANGE_MARKS = ("到", "至", "-", "~")
_MOST_UNITS_AWAY = 199

_WEEKDAYS = numbered(_LISTS["weekdays"])
_UNITS = dict(entry.split("=") for entry in _LISTS["units"])
_STEPPED_UNITS = dict.fromkeys(_WEEKS, "week") | {"月": "month", "季度": "quarter"}
# A unit, and how many of it from the anchor's: 昨天, 去年, 上个月.
_RELATIVE = {
    prefix + measure + word: (unit, steps)
    for prefix, steps in numbered(_LISTS["steps"]).items()
    for measure in ("", "个", "一")
    for word, unit in _STEPPED_UNITS.items()
}
_RELATIVE |= _labelled("day", "days") | _labelled("year", "years")
_STRETCHES = numbered(_LISTS["before a length"])
_AWAY = numbered(_LISTS["after a length"])
_IN_YEAR = read_named_days("pu.text.dates.prose", "chinese_festivals.txt")
_EDGES = _labelled("edge", "edges")
_IN_MONTH = (
    _EDGES
    | _labelled("third", "thirds of a month")
    | _labelled("half", "halves of a month")
    | _labelled("week", "weeks of a month")
    | _labelled("weekend", "weekends of a month")
    | _labelled("day", "days of a month")
)
_EDGES_OF_THIS_MONTH = numbered(_LISTS["edges of this month"])

_OVERLAP_START = frozenset(_LISTS["overlap the start"])
_OVERLAP_END = tuple(_LISTS["overlap the end"])
_OVERLAP_WEEKDAY = tuple(_LISTS["overlap a weekday"])
_NOT_DATES = tuple(_LISTS["not dates"])

_LONGEST_WORD = 6  # Characters, in any of the tables.
# The first two characters of the words that can open a date, and the first character of any date.
_OPENINGS = frozenset(word[:2] for table in (_RELATIVE, _IN_YEAR, _EDGES_OF_THIS_MONTH) for word in table)
_FIRST_CHARACTERS = _COUNT_STARTS | {word[0] for word in (*_OPENINGS, *_STRETCHES, *_WEEKS)}


class _Cursor:
    """A place in a text. Each method moves past what it reads, and stays where it is if that does not come next."""

    __slots__ = ("anchor", "at", "text")

    def __init__(self, text: str, anchor: date | None) -> None:
        self.text, self.anchor, self.at = text, anchor, 0

    def _next_word(self) -> int:
        """Where the next word starts, which is after a space or 的 if there is one."""
        return self.at + 1 if self.text.startswith((" ", "的"), self.at) else self.at

    def take(self, table: Mapping[str, _Value]) -> _Value | None:
        """The value of the longest word of the table that comes next."""
        text = self.text
        at = self._next_word()
        for end in range(min(at + _LONGEST_WORD, len(text)), at, -1):
            if text[at:end] in table:
                self.at = end
                return table[text[at:end]]
        return None

    def numeral(self) -> str:
        """The run of digits or of Chinese numerals that comes next, which may be empty."""
        text = self.text
        start = end = self._next_word()
        # Figures and characters do not mix: 2024三月 is two numbers.
        while text[end : end + 1] in _NUMERALS and text[end].isascii() == text[start].isascii():
            end += 1
        if end > start:
            self.at = end
        return text[start:end]

    def skip(self, *words: str) -> bool:
        """Whether one of the words comes next, after a space if there is one."""
        at = self.at + 1 if self.text.startswith(" ", self.at) else self.at
        for word in words:
            if self.text.startswith(word, at):
                self.at = at + len(word)
                return True
        return False

    def number_before(self, most: int, *units: str) -> int:
        """The number from 1 to `most` that comes next with one of the units after it, or 0."""
        start = self.at
        number = _number(self.numeral())
        if 1 <= number <= most and self.skip(*units):
            return number
        self.at = start
        return 0


def chinese_mentions(text: str, anchor: date | None) -> list[Mention]:
    """The dates in a text, in order."""
    found: list[Mention] = []
    cursor = _Cursor(text, anchor)
    done = 0
    for start in [at for at, char in enumerate(text) if char in _FIRST_CHARACTERS]:
        if start < done or (start and text[start - 1 : start + 1] in _OVERLAP_START):
            continue
        cursor.at = start
        try:
            days = _date(cursor)
        except ValueError:
            done = cursor.at
            continue
        if days is not None:
            done = cursor.at
            found.append((days, start, done, True))
        elif text[start] in _NUMERALS:
            # The rest of a number is not a number, and the 周三 of 一周三次 is not a day.
            cursor.at = start
            cursor.numeral()
            done = cursor.at + 1 if text.startswith(_WEEKS, cursor.at) else cursor.at
    return found


def _number(numeral: str) -> int:
    """二〇二四 is read digit by digit and 二十四 by tens. What is no number is 0."""
    if not numeral or len(numeral) > 4:
        return 0
    if numeral.isascii():
        return int(numeral)
    tens, ten, ones = numeral.translate(_DIGITS).partition("十")
    if ten:
        return int((tens or "1") + (ones or "0")) if len(tens) <= 1 and len(ones) <= 1 and ones != "十" else 0
    return int(tens) if len(tens) in (1, 4) else 0


def _date(cursor: _Cursor) -> Days | None:
    """The date that starts at the cursor, if one does."""
    text, start = cursor.text, cursor.at
    if text[start : start + 2] in _OPENINGS and not text.startswith(_NOT_DATES, start):
        if relative := cursor.take(_RELATIVE):
            unit, steps = relative
            return None if text.startswith(_OVERLAP_END, cursor.at - 1) else _relative(cursor, unit, steps)
        if yearly := cursor.take(_IN_YEAR):
            return yearly
        if (index := cursor.take(_EDGES_OF_THIS_MONTH)) is not None:
            return spans.part(spans.shifted(required(cursor.anchor), "month", 0), "edge", index)
    if text[start] in _COUNT_STARTS:
        return _from_number(cursor)
    if cursor.skip(*_WEEKS):
        week = spans.shifted(required(cursor.anchor), "week", 0)
        days = _in_week(cursor, week)
        return None if days == week else days
    return _stretch(cursor)


def _stretch(cursor: _Cursor) -> Span | None:
    """A length of time that runs from the anchor: 最近三天, 未来两周."""
    text, start = cursor.text, cursor.at
    direction = cursor.take(_STRETCHES)
    if direction is None:
        return None
    least, most = _count(cursor)
    unit = cursor.take(_UNITS)
    if not least or not unit:
        return None
    if text[start] == "前":
        if text[start + 1] not in "几两":
            return None  # 前三天 is as often the first three days of something.
        if unit == "day":
            most = 7  # 前两天 is "the other day", and not two days by the calendar.
    return spans.stretch(required(cursor.anchor), unit, most, direction)


def _count(cursor: _Cursor) -> tuple[float, float]:
    """The least and most that a count may mean, or zeros."""
    if cursor.skip("几", "好几"):
        return 2, 7 if cursor.text.startswith("天", cursor.at) else 5
    if cursor.skip("半"):
        return 0.5, 0.5
    numeral = cursor.numeral()
    if len(numeral) == 2 and not numeral.isascii() and "十" not in numeral:  # 两三 is "two or three".
        least, most = _number(numeral[0]), _number(numeral[1])
        return (least, most) if most == least + 1 else (0, 0)
    return _number(numeral), _number(numeral)


def _from_number(cursor: _Cursor) -> Days | None:
    """A date that opens with a number: 2024年3月, 三天前, 23年5月, 3到5月 or 3月5日."""
    text, start = cursor.text, cursor.at
    is_ordinal = text.endswith("第", 0, start)
    is_fraction = text.endswith(".", 0, start) and text[start - 2 : start - 1].isdigit()
    if is_ordinal or is_fraction:
        return None
    least, most = _count(cursor)
    if not least:
        return None
    number, after = int(least), cursor.at
    if number in YEARS:
        return _in_year(cursor, number) if cursor.skip("年") and not text.startswith("代", cursor.at) else None
    if (unit := cursor.take(_UNITS)) and (direction := cursor.take(_AWAY)) and number <= _MOST_UNITS_AWAY:
        return spans.away(required(cursor.anchor), unit, least, most, direction)
    cursor.at = after
    if after - start == 2 and text[start].isascii() and cursor.skip("年"):
        # 23年 alone is as often a length of time.
        month = cursor.number_before(12, *_MONTH_MARKS)
        return _in_month(cursor, spans.months(spans.full_year(number), month)) if month else None
    if least != number or most > 12 or least < most - 1:
        return None  # 半, 几 and 13 are not months.
    if cursor.skip(*_RANGE_MARKS) and (last := cursor.number_before(12, *_MONTH_MARKS)) > number:
        return spans.each_year(number, last - number + 1)
    cursor.at = after
    if not cursor.skip(*_MONTH_MARKS) or text.startswith(_OVERLAP_END, cursor.at - 1):
        return None
    return _in_month(cursor, spans.each_year(number, int(most) - number + 1))


def _relative(cursor: _Cursor, unit: str, steps: int) -> Days:
    anchor = required(cursor.anchor)
    if unit == "year":
        # In January, 今年冬天 is the winter that began last year.
        if steps == 0 and anchor.month <= 2 and cursor.text.startswith(("冬", "的冬"), cursor.at):
            steps = -1
        return _in_year(cursor, anchor.year + steps)
    span = spans.shifted(anchor, unit, steps)
    if unit == "week":
        return _in_week(cursor, span)
    return _in_month(cursor, span) if unit == "month" else span


def _in_year(cursor: _Cursor, year: int) -> Days:
    """The part of a year that the next words name, or the whole of it."""
    if yearly := cursor.take(_IN_YEAR):
        return yearly(year)
    if month := cursor.number_before(12, *_MONTH_MARKS):
        return _in_month(cursor, spans.months(year, month))
    start = cursor.at
    month = cursor.number_before(12, *_RANGE_MARKS)
    if month and (last := cursor.number_before(12, *_MONTH_MARKS)) > month:
        return spans.months(year, month, last - month + 1)
    cursor.at = start
    whole = spans.months(year, 1, 12)
    edge = None if cursor.text.startswith("初中", start) else cursor.take(_EDGES)  # 初中 is a school.
    return spans.part(whole, *edge) if edge else whole


def _in_month(cursor: _Cursor, month: Days) -> Days:
    """The part of a month that the next words name, or the whole of it."""
    start = cursor.at
    numeral = cursor.numeral()
    first = last = _number(numeral)
    if 1 <= first <= 31:
        marked = cursor.skip(*_DAY_MARKS)
        end = cursor.at
        if cursor.skip(*_RANGE_MARKS) and (later := cursor.number_before(31, *_DAY_MARKS)) > first:
            last, marked, end = later, True, cursor.at
        following = cursor.text[end : end + 1]
        stands_alone = numeral.isascii() and not following.isalnum() and following not in (".", ":", "%")
        if marked or stands_alone:
            cursor.at = end
            return spans.changed(month, lambda span: _days_of(span, first, last))
    cursor.at = start
    if not cursor.text.startswith("初中", start) and (piece := cursor.take(_IN_MONTH)):
        return spans.changed(month, lambda span: spans.part(span, *piece))
    return month


def _days_of(month: Span, first: int, last: int) -> Span:
    if month[0] + last - 1 > month[1]:
        raise ValueError("the month is too short")
    return month[0] + first - 1, month[0] + last - 1


def _in_week(cursor: _Cursor, week: Span) -> Span:
    """The day or the weekend of a week that the next words name, or the whole of it."""
    if cursor.skip("末", "周末", "的周末"):
        return week[0] + 5, week[1]
    start = cursor.at
    repeated = cursor.skip(*_WEEKS, "的周")  # As in 上周的周三.
    number = _WEEKDAYS.get(cursor.text[cursor.at : cursor.at + 1])
    is_another_word = not repeated and cursor.text.startswith(_OVERLAP_WEEKDAY, cursor.at)
    if number is None or is_another_word:
        cursor.at = start
        return week
    cursor.at += 1
    return week[0] + number, week[0] + number
