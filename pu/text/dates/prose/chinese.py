"""Reads Chinese dates in prose. They run from large to small, so each word narrows what came before it."""

from collections.abc import Mapping
from datetime import date
from typing import TypeVar

from pu.text.dates import spans
from pu.text.dates.festivals import festival, fixed
from pu.text.dates.spans import YEARS, Days, Mention, Span, Yearly, known

_Value = TypeVar("_Value")


def _table(*rows: tuple[str, _Value]) -> dict[str, _Value]:
    return {word: value for words, value in rows for word in words.split()}


_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_NUMERALS = frozenset("0123456789〇零一二两三四五六七八九十")
_WEEKS = ("周", "星期", "礼拜")
_WEEKDAYS = dict(zip("一二三四五六日天", (0, 1, 2, 3, 4, 5, 6, 6), strict=True))
_STEPS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_UNITS = _table(("天", "day"), ("周 星期 礼拜 个星期 个礼拜", "week"), ("个月 个多月", "month"), ("年 年多", "year"))
_RELATIVE = {
    prefix + measure + word: (unit, steps)
    for prefix, steps in _STEPS.items()
    for measure in ("", "个", "一")
    for word, unit in (*((week, "week") for week in _WEEKS), ("月", "month"), ("季度", "quarter"))
} | _table(
    ("大前天", ("day", -3)),
    ("前天 前晚", ("day", -2)),
    ("昨天 昨日 昨晚 昨夜 昨早", ("day", -1)),
    ("今天 今日 今晚 今夜 今早", ("day", 0)),
    ("明天 明日 明晚 明早", ("day", 1)),
    ("后天", ("day", 2)),
    ("大后天", ("day", 3)),
    ("大前年", ("year", -3)),
    ("前年", ("year", -2)),
    ("去年", ("year", -1)),
    ("今年", ("year", 0)),
    ("明年", ("year", 1)),
    ("后年", ("year", 2)),
)
_STRETCHES = _table(("最近 过去 过去的 近 这 前", -1), ("未来 接下来 接下来的", 1))
_AWAY = _table(("前 以前 之前", -1), ("后 以后 之后", 1))
_IN_YEAR: dict[str, Yearly] = _table(
    ("春天 春季", spans.each_year(3, 3)),
    ("夏天 夏季", spans.each_year(6, 3)),
    ("秋天 秋季", spans.each_year(9, 3)),
    ("冬天 冬季", spans.each_year(12, 3)),
    ("暑假", spans.each_year(7, 2)),
    ("寒假", fixed(1, 15, 45)),
    ("上半年", spans.each_year(1, 6)),
    ("下半年", spans.each_year(7, 6)),
    ("年初", spans.each_year(1, 2)),
    ("年中", spans.each_year(5, 4)),
    ("年底 年末", spans.each_year(11, 2)),
    *((f"第{a}季度 {a}季度 第{b}季度 {b}季度", spans.each_year(3 * b - 2, 3)) for b, a in enumerate("一二三四", 1)),
    ("元旦", fixed(1, 1)),
    ("元旦假期 元旦期间", fixed(1, 1, 3)),
    ("跨年夜", fixed(12, 31, 2)),
    ("情人节", fixed(2, 14)),
    ("五一 劳动节 五一假期", fixed(5, 1, 5)),
    ("儿童节", fixed(6, 1)),
    ("国庆 国庆节 国庆假期 十一假期 十一长假 十一期间", fixed(10, 1, 7)),
    ("万圣节", fixed(10, 31)),
    ("平安夜", fixed(12, 24)),
    ("圣诞 圣诞节", fixed(12, 24, 3)),
    ("春节 过年 春节假期", festival("spring", -1, 6)),
    ("除夕 大年三十", festival("spring", -1, -1)),
    ("大年初一", festival("spring")),
    ("元宵节", festival("spring", 14, 14)),
    ("七夕 七夕节", festival("qixi")),
    ("重阳节", festival("chongyang")),
    *(
        row
        for word, name in (("清明", "qingming"), ("端午", "dragon boat"), ("中秋", "mid-autumn"))
        for row in (
            (f"{word} {word}节", festival(name)),
            # The three days off may lie on either side of the day.
            (f"{word}假期 {word}节假期 {word}期间 {word}节期间 {word}小长假", festival(name, -2, 2)),
        )
    ),
)
_EDGES = _table(("初", ("edge", 0)), ("底 末", ("edge", -1)))
_IN_MONTH = _EDGES | _table(
    ("上旬 月初", ("third", 0)),
    ("中旬 月中", ("third", 1)),
    ("下旬 月底 月末", ("third", -1)),
    ("上半月", ("half", 0)),
    ("下半月", ("half", 1)),
    ("最后一周", ("week", -1)),
    ("最后一天", ("day", -1)),
    *((f"第{numeral}周", ("week", index)) for index, numeral in enumerate("一二三四")),
    *((f"第{numeral}个周末", ("weekend", index)) for index, numeral in enumerate("一二三四")),
)
_BARE_MONTH_PARTS = _table(("月初", 0), ("月底 月末", -1))

# Words that end with the first character of a date word, or start with its last: 以前天天 holds no 前天.
_OTHER_WORDS = """
    以前 之前 目前 当前 提前 从前 面前 眼前 以后 之后 然后 最后 背后 如今 至今 过去 失去 马上 晚上 早上 加上 以上 网上
    路上 一下 以下 剩下 日本 基本 成本 版本 聪明 发明 证明 不过 超过 通过 经过 度过 附近 将近 接近 每周 每星 每礼 每个
"""
_ENDS_ANOTHER = frozenset(_OTHER_WORDS.split())
_STARTS_ANOTHER = ("周围", "周边", "周期", "周年", "月饼", "月亮", "月球", "年级", "年轻", "年龄", "年代", "日本")
_NOT_DATES = ("五一路", "五一广场", "清明上河", "年初中", "年中国", "过年龄")

_LONGEST = 6
_OPENINGS = frozenset(word[:2] for table in (_RELATIVE, _IN_YEAR, _BARE_MONTH_PARTS) for word in table)
_FIRSTS = _NUMERALS | {word[0] for word in (*_OPENINGS, *_STRETCHES, *_WEEKS)} | {"几", "半", "好"}


class _Cursor:
    __slots__ = ("anchor", "at", "text")

    def __init__(self, text: str, anchor: date | None) -> None:
        self.text, self.anchor, self.at = text, anchor, 0

    def take(self, table: Mapping[str, _Value], longest: int = 3) -> _Value | None:
        """Passes the longest word of the table that comes next, after a space or 的 if there is one."""
        text = self.text
        at = self.at + text.startswith((" ", "的"), self.at)
        for end in range(min(at + longest, len(text)), at, -1):
            if text[at:end] in table:
                self.at = end
                return table[text[at:end]]
        return None

    def numeral(self) -> str:
        text = self.text
        start = end = self.at + text.startswith((" ", "的"), self.at)
        # Figures and characters do not mix: 2024三月 is two numbers.
        while text[end : end + 1] in _NUMERALS and text[end].isascii() == text[start].isascii():
            end += 1
        if end > start:
            self.at = end
        return text[start:end]

    def skip(self, *words: str) -> bool:
        at = self.at + self.text.startswith(" ", self.at)
        for word in words:
            if self.text.startswith(word, at):
                self.at = at + len(word)
                return True
        return False

    def numbered(self, most: int, *units: str) -> int:
        """Passes a number from 1 to `most` with one of the units after it, or stays and gives 0."""
        start = self.at
        number = _number(self.numeral())
        if 1 <= number <= most and self.skip(*units):
            return number
        self.at = start
        return 0


def mentions(text: str, anchor: date | None) -> list[Mention]:
    found: list[Mention] = []
    cursor = _Cursor(text, anchor)
    done = 0
    for start in [at for at, char in enumerate(text) if char in _FIRSTS]:
        if start < done or (start and text[start - 1 : start + 1] in _ENDS_ANOTHER):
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
            done = cursor.at + text.startswith(_WEEKS, cursor.at)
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
    text, start = cursor.text, cursor.at
    if text[start : start + 2] in _OPENINGS and not text.startswith(_NOT_DATES, start):
        if relative := cursor.take(_RELATIVE, 5):
            return None if text.startswith(_STARTS_ANOTHER, cursor.at - 1) else _relative(cursor, *relative)
        if yearly := cursor.take(_IN_YEAR, _LONGEST):
            return yearly
        if (index := cursor.take(_BARE_MONTH_PARTS)) is not None:
            return spans.part(spans.shifted(known(cursor.anchor), "month", 0), "edge", index)
    if text[start] in _NUMERALS or text[start] in "几半好":
        return _from_number(cursor)
    if cursor.skip(*_WEEKS):
        week = spans.shifted(known(cursor.anchor), "week", 0)
        days = _in_week(cursor, week)
        return None if days == week else days
    direction = cursor.take(_STRETCHES, 4)
    if direction is None:
        return None
    least, most = _count(cursor)
    unit = cursor.take(_UNITS)
    if not least or not unit or (text[start] == "前" and text[start + 1] not in "几两"):
        return None  # 前三天 is as often the first three days of something.
    # 前两天 is "the other day", and not two days by the calendar.
    return spans.stretch(known(cursor.anchor), unit, 7 if text[start] == "前" and unit == "day" else most, direction)


def _count(cursor: _Cursor) -> tuple[float, float]:
    """The least and most that a count may mean, or zeros."""
    if cursor.skip("几", "好几"):
        return 2, 7 if cursor.text.startswith("天", cursor.at) else 5
    if cursor.skip("半"):
        return 0.5, 0.5
    numeral = cursor.numeral()
    if len(numeral) == 2 and not numeral.isascii() and "十" not in numeral:
        least, most = _number(numeral[0]), _number(numeral[1])
        return (least, most) if most == least + 1 else (0, 0)
    return _number(numeral), _number(numeral)


def _from_number(cursor: _Cursor) -> Days | None:
    text, start = cursor.text, cursor.at
    if start and text[start - 1] in ".第" and (text[start - 1] == "第" or text[start - 2 : start - 1].isdigit()):
        return None
    least, most = _count(cursor)
    if not least:
        return None
    number, after = int(least), cursor.at
    if number in YEARS:
        return _in_year(cursor, number) if cursor.skip("年") and not text.startswith("代", cursor.at) else None
    if (unit := cursor.take(_UNITS)) and (direction := cursor.take(_AWAY, 2)) and number < 200:
        return spans.away(known(cursor.anchor), unit, least, most, direction)
    cursor.at = after
    if after - start == 2 and text[start].isascii() and cursor.skip("年"):
        # 23年 alone is as often a length of time.
        year = number + (2000 if number < 70 else 1900)
        return _in_month(cursor, spans.months(year, month)) if (month := cursor.numbered(12, "月份", "月")) else None
    if least != number or most > 12 or least < most - 1:
        return None
    if cursor.skip("到", "至", "-", "~") and (last := cursor.numbered(12, "月份", "月")) > number:
        return spans.each_year(number, last - number + 1)
    cursor.at = after
    if not cursor.skip("月份", "月") or text.startswith(_STARTS_ANOTHER, cursor.at - 1):
        return None
    return _in_month(cursor, spans.each_year(number, int(most) - number + 1))


def _relative(cursor: _Cursor, unit: str, steps: int) -> Days:
    anchor = known(cursor.anchor)
    if unit == "year":
        # In January, 今年冬天 is the winter that began last year.
        winter = not steps and anchor.month <= 2 and cursor.text.startswith(("冬", "的冬"), cursor.at)
        return _in_year(cursor, anchor.year + steps - winter)
    span = spans.shifted(anchor, unit, steps)
    return _in_week(cursor, span) if unit == "week" else _in_month(cursor, span) if unit == "month" else span


def _in_year(cursor: _Cursor, year: int) -> Days:
    if yearly := cursor.take(_IN_YEAR, _LONGEST):
        return yearly(year)
    if month := cursor.numbered(12, "月份", "月"):
        return _in_month(cursor, spans.months(year, month))
    start = cursor.at
    if (month := cursor.numbered(12, "到", "至", "-", "~")) and (last := cursor.numbered(12, "月份", "月")) > month:
        return spans.months(year, month, last - month + 1)
    cursor.at = start
    whole = spans.months(year, 1, 12)
    edge = None if cursor.text.startswith("初中", start) else cursor.take(_EDGES, 1)
    return spans.part(whole, *edge) if edge else whole


def _in_month(cursor: _Cursor, month: Days) -> Days:
    start = cursor.at
    numeral = cursor.numeral()
    first = last = _number(numeral)
    if 1 <= first <= 31:
        marked = cursor.skip("日", "号")
        end = cursor.at
        if cursor.skip("到", "至", "-", "~") and (later := cursor.numbered(31, "日", "号")) > first:
            last, marked, end = later, True, cursor.at
        following = cursor.text[end : end + 1]
        if marked or (numeral.isascii() and not following.isalnum() and following not in (".", ":", "%")):
            cursor.at = end
            return spans.changed(month, lambda span: _days_of(span, first, last))
    cursor.at = start
    if not cursor.text.startswith("初中", start) and (piece := cursor.take(_IN_MONTH, 5)):
        return spans.changed(month, lambda span: spans.part(span, *piece))
    return month


def _days_of(month: Span, first: int, last: int) -> Span:
    if month[0] + last - 1 > month[1]:
        raise ValueError("the month is too short")
    return month[0] + first - 1, month[0] + last - 1


def _in_week(cursor: _Cursor, week: Span) -> Span:
    if cursor.skip("末", "周末", "的周末"):
        return week[0] + 5, week[1]
    start = cursor.at
    repeated = cursor.skip(*_WEEKS, "的周")
    number = _WEEKDAYS.get(cursor.text[cursor.at : cursor.at + 1])
    # 上周一直 is "all last week", and 这周天气 is this week's weather.
    other = cursor.text.startswith(("一直", "一共", "一起", "一定", "天气", "天天", "日程", "三次"), cursor.at)
    if number is None or (other and not repeated):
        cursor.at = start
        return week
    cursor.at += 1
    return week[0] + number, week[0] + number
