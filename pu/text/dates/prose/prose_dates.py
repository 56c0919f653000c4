"""Finds dates inside running text, in English and Chinese.

Most texts hold no date, so this module only looks for words that a date cannot do without. The scanners are imported
when one is seen, and read only the text around it.
"""

# Annotations are not postponed here: NamedTuple would then start the compiler, which costs a millisecond.
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Callable

MOST_PERIODS = 8
MOST_CHARACTERS = 20_000

# Tokenizer terms, so English words are stems.
TIME_TERMS = frozenset(
    """
    yesterda today tonight tomorrow ago last next recent lately earlier day week weekend fortnight month year
    morning afternoon evening night spring summer autumn winter christmas easter thanksgiv halloween
    monday tuesday wednesda thursday friday saturda sunday
    januar februar april june july august septemb octob novemb decemb
    今天 昨天 前天 明天 后天 今晚 昨晚 明晚 今早 明早 今日 昨日 那天 当天 早上 上午 中午 下午 晚上 最近 刚才 刚刚
    上周 下周 本周 这周 周末 星期 礼拜 周一 周二 周三 周四 周五 周六 周日 个月 本月 上月 下月 月初 月底 月份
    今年 去年 前年 明年 年初 年底 天前 周前 月前 年前 春天 夏天 秋天 冬天 春节 元旦 清明 端午 中秋 国庆
    1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月
    """.split()  # noqa: SIM905
)

_KEY_WORDS = frozenset(
    b"""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
    mon tue tues wed thu thur thurs fri sat sun yesterday today tonight tomorrow night morning afternoon evening
    ago day days week weeks weekend month months quarter year years spring summer autumn fall winter
    christmas xmas easter thanksgiving halloween valentine valentines festival 0000 q0
    """.split()
)
# Words so common that they count only after certain others.
_KEY_PHRASES = {
    b"night": (b"last night",),
    b"day": (b"other day", b"day from", b"day back", b"in a day"),
    **{word: (b"this " + word,) for word in (b"morning", b"afternoon", b"evening")},
}
_KEY_CHARACTERS = frozenset("天日年月周週期拜晚早季节節旦庆慶秋午明夕诞誕假五２")

# Lowers letters, makes every digit a zero and blanks the rest.
_OUTLINE = (b" " * 48 + b"0" * 10 + b" " * 7 + (bytes(range(97, 123)) + b" " * 6) * 2).ljust(256)

_WHEN_PHRASES = (" how long ago ", " how long since ", " how long has it been ", " how recently ", " since when ")
_WHEN_UNITS = ("day", "date", "dates", "week", "weekend", "month", "year", "season", "time", "weekday")
_AUXILIARIES = "did do does was were is are am will would has have had should shall can could s exactly"
_WHEN_CHINESE = (
    "什么时候 什麼時候 啥时候 什么时间 什麼時間 何时 何時 哪天 哪一天 哪年 哪一年 哪个月 哪個月 哪月 哪一周 哪周"
    " 几号 幾號 几月 幾月 几点 幾點 周几 週幾 星期几 星期幾 礼拜几 多久以前 多久之前 多久前 几时 什么日子 什么日期"
    " 日期是 具体日期 具体时间"
)
_NOT_WHEN_CHINESE = ("任何", "几号线", "几号楼", "几点建议", "哪几点")


class Period(NamedTuple):
    first: int  # Days as date.toordinal() counts them, both included.
    last: int
    start: int  # Offsets in the text.
    end: int
    yearly: bool  # No year was given or implied, so the same days of another year may be meant.


def in_message(text: str, anchor: date | None) -> list[Period]:
    """The periods that a message written on `anchor` names, in order; the answer depends on nothing else.

    A date with no year is the nearest such date. With no anchor, only dates that give their year are found.
    """
    return _periods(text, anchor, False)


def in_question(text: str, today: date) -> list[Period]:
    """The periods that a question names, in order. A date with no year is the latest that has begun by `today`.

    "Before" and "after" give the 30 days beside a date and the date itself, the 90 days beside a month or season, or
    the year beside a year. "Since" runs up to `today`.
    """
    return _periods(text, today, True)


def asks_when(question: str) -> bool:
    """Whether the answer is a time. "What did she say when we met?" does not ask for one."""
    if not question.isascii():
        for phrase in _NOT_WHEN_CHINESE:
            question = question.replace(phrase, " ")
        if any(phrase in question for phrase in _WHEN_CHINESE.split()):
            return True
    words = question.encode("ascii", "replace").translate(_OUTLINE).decode().split()
    line = f" {' '.join(words)} "
    if any(phrase in line for phrase in _WHEN_PHRASES) or (" how many " in line and " ago " in line):
        return True
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in ("what", "which") and after in _WHEN_UNITS:
            return True
        if word == "when" and (after in ("", *_AUXILIARIES.split()) or before in ("remember", "recall", "know", "me")):
            return True
    # "When I was ill, who came?" opens with a clause, and asks something else.
    opens = words[:1] == ["when"] and {"what", "who", "where", "why", "how", "which"}.isdisjoint(words)
    return (opens and "," not in question) or (words[:1] == ["what"] and " the date " in line)


@cache
def _scanner() -> "Callable[[str, list[int], bool, bool, date | None, bool], list[tuple[int, int, int, int, bool]]]":
    from pu.text.dates.prose.scanner import scan

    return scan


def _periods(text: str, anchor: date | None, asking: bool) -> list[Period]:
    text = text[:MOST_CHARACTERS]
    outline = text.encode("ascii", "replace").translate(_OUTLINE)
    keys = _KEY_WORDS.intersection(outline.split())
    chinese = not text.isascii() and not _KEY_CHARACTERS.isdisjoint(text)
    numeric = (b"0000" in keys or "/" in text) and b"0 0" in outline
    places = _places(b" %b " % outline, keys) if keys else []
    if not (places or chinese or numeric):
        return []
    return list(map(Period._make, _scanner()(text, places, chinese, numeric, anchor, asking)[:MOST_PERIODS]))


def _places(padded: bytes, keys: frozenset[bytes]) -> list[int]:
    """Where the key words start in the text, in order."""
    places = []
    for key in keys:
        for phrase in _KEY_PHRASES.get(key) or (key,):
            needle = b" %b " % phrase
            at = padded.find(needle)
            while at >= 0:
                places.append(at)
                at = padded.find(needle, at + 1)
    return sorted(places)
