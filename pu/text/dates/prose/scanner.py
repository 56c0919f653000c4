"""Gathers the dates that each language's reader finds, joins ranges, and gives each a year."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache, partial

from pu.text.dates.spans import YEARS, Days, Mention, Span, day, known, latest, occurrence, through

# Every replacement is one character, so that offsets hold.
_RESPELLED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "‐‑–—−〜’\u00a0\u3000İ週號後個兩禮這節慶誕聖幾間陽過來現兒", "-----~'  I周号后个两礼这节庆诞圣几间阳过来现儿"
)
# The look behind keeps a long run of digits from being tried at each of them.
_NUMERIC = r"([0-9](?<![0-9]{2})[0-9]*)([-./])([0-9]+)(?:\2([0-9]+))?([-./][0-9])?"
_VERSION_WORDS = ("version", "release", "build", "v", "版本", "版本号", "$", "€", "£", "¥", "#", "=")

_RANGE_WORDS = frozenset(("-", "~", "to", "until", "till", "through", "thru", "到", "至", "一直到"))
_PAIR_WORDS = frozenset(("and", "or", ",", "/", "和", "与", "跟"))
_BEFORE = (" before", " prior to", " leading up to", " until", " till")
_LAST_DAY = date.max.toordinal()
# How far "before" and "after" reach, in days, from less than a month, from a month or season, and from a year.
_NEAR, _MIDDLING, _FAR = 30, 90, 365
_REACHES = {"day": 1, "night": 1, "days": 7, "week": 7, "weekend": 7, "month": 31}
_AROUND = 3

_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


def scan(
    text: str, places: list[int], chinese: bool, numeric: bool, anchor: date | None, asking: bool
) -> list[tuple[int, int, int, int, bool]]:
    """The fields of each Period. `places` are those of English key words; the flags say what else to look for."""
    if not text.isascii():
        numeric = numeric or "２" in text
        text = text.translate(_RESPELLED)
    lower = text.lower()
    mentions = _numeric(lower) if numeric else []
    if places:
        mentions += _english()(text, lower, places, anchor)
    if chinese:
        mentions += _chinese()(lower, anchor)
    if len(mentions) > 1:
        mentions = _joined(lower, mentions)
    found = []
    for days, start, end, sure in mentions:
        if not sure:
            continue
        try:
            span = _dated(days, known(anchor), asking) if callable(days) else days
            if asking:
                span = _widened(lower, span, start, end, known(anchor).toordinal())
        except ValueError:
            continue
        if 1 <= span[0] <= span[1] <= _LAST_DAY:
            found.append((*span, start, end, callable(days)))
    return found


@cache
def _english() -> Callable[[str, str, list[int], date | None], list[Mention]]:
    from pu.text.dates.prose.english import mentions

    return mentions


@cache
def _chinese() -> Callable[[str, date | None], list[Mention]]:
    from pu.text.dates.prose.chinese import mentions

    return mentions


def _dated(days: Callable[[int], Span], anchor: date, asking: bool) -> Span:
    return latest(days, anchor.toordinal()) if asking else occurrence(days, anchor, 0)


def _numeric(text: str) -> list[Mention]:
    """Dates in figures. One that reads both day first and month first is given both ways."""
    found: list[Mention] = []
    for match in _pattern(_NUMERIC).finditer(text):
        one, mark, two, three, more = match.groups()
        start, end = match.span()
        before = text[max(0, start - 10) : start]
        glued = before[-1:].isascii() and before[-1:].isalpha()
        if more or glued or len(two) > 2 or len(one) > 4 or _names_version(before):
            continue
        for year, month, number in _readings(one, mark, two, three or "", before):
            try:
                days: Days = day(year, month, number) if year else partial(day, month=month, number=number)
            except ValueError:
                continue
            found.append((days, start, end, True))
    return found


def _names_version(before: str) -> bool:
    before = before.rstrip(" :")
    return before.endswith(_VERSION_WORDS) and not (before[-1] == "v" and before[-2:-1].isalpha())


def _readings(one: str, mark: str, two: str, three: str, before: str) -> list[tuple[int, int, int]]:
    """Each possible year, month and day; the year is 0 if there is none."""
    first, second = int(one), int(two)
    if len(one) == 4:
        # "PyCharm 2024.1.2" is a version, and 2024.1.2 in Chinese is a date.
        name = before.split()[-1] if before.strip() else ""
        version = mark == "." and len(two + three) < 4 and name.isascii() and name.isalpha() and len(name) > 5
        return [(first, second, int(three))] if first in YEARS and 1 <= len(three) <= 2 and not version else []
    if len(three) == 4 and int(three) in YEARS:
        year = int(three)
    elif len(three) == 2 and mark == "/":
        year = int(three) + (2000 if three < "70" else 1900)
    elif not three and mark == "/" and f" {before}".endswith(" on "):
        year = 0
    else:
        return []
    readings = [(year, second, first)]
    return readings if mark == "." or first == second else [*readings, (year, first, second)]


def _joined(text: str, mentions: list[Mention]) -> list[Mention]:
    """In order, with the two ends of a range as one, and without a mention that lies inside another."""
    mentions.sort(key=lambda mention: (mention[1], -mention[2]))
    kept = mentions[:1]
    for mention in mentions[1:]:
        days, start, end, sure = mention
        earlier, opening, closing, was_sure = kept[-1]
        if start < closing:
            if (start, end) == (opening, closing):
                kept.append(mention)
            continue
        link = text[closing:start].strip().removesuffix(" the") if start - closing < 20 else ""
        if link not in _RANGE_WORDS and link not in _PAIR_WORDS:
            kept.append(mention)
            continue
        lead = text[max(0, opening - 12) : opening].removesuffix("the ")
        between = lead.endswith("between ") or text.startswith(("之间", "期间"), end)
        if link in _PAIR_WORDS and not between:
            kept[-1] = (earlier, opening, closing, was_sure or (sure and link != ","))
            kept.append((days, start, end, sure or (was_sure and link != ",")))
            continue
        try:
            kept[-1] = (through(earlier, days), opening, end, sure or was_sure or between or link != "to")
        except ValueError:
            kept.append(mention)
    return kept


def _widened(text: str, span: Span, start: int, end: int, today: int) -> Span:
    """The days that a question means by a span with "before", "after" or "since" beside it."""
    first, last = span
    before = f" {text[max(0, start - 30) : start]}".removesuffix("the ").rstrip()
    after = text[end : end + 4].lstrip()
    if before.endswith(" since") or after.startswith(("以来", "至今", "到现在")):
        return first, max(last, today)
    if before.endswith(" around") or after.startswith(("前后", "左右")):
        return first - _AROUND, last + _AROUND
    lead, _, word = before.rpartition(" ")
    short = last - first < 27
    reach = _REACHES.get(lead.rpartition(" ")[2], _NEAR if short else _FAR if last - first > 360 else _MIDDLING)
    if before.endswith(_BEFORE) or after.startswith(("之前", "以前", "前")):
        return max(1, first - reach), last if short or word in ("until", "till") else first - 1
    if word in ("after", "following") or after.startswith(("之后", "以后", "过后", "后")):
        return first if short else last + 1, last + reach
    return span
