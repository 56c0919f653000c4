"""Gathers the dates that each language's reader finds, joins ranges, and gives each a year."""

import re
from collections.abc import Callable
from datetime import date
from functools import cache, partial

from pu.model.package_data import read_word_lists
from pu.text.dates.spans import (
    CURRENT,
    YEARS,
    Days,
    Mention,
    Span,
    day,
    full_year,
    latest,
    months,
    occurrence,
    required,
    through,
)

# Full-width ASCII, dashes and traditional characters, as the readers spell them. Every replacement is one character,
# so that offsets hold.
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
# How many days "before" and "after" reach from a date, from a month or season, and from a year.
_REACH_FROM_DATE, _REACH_FROM_MONTH, _REACH_FROM_YEAR = 30, 90, 365
_SHORTEST_MONTH, _SHORTEST_YEAR = 28, 362  # Days in a span that counts as one.
_NAMED_REACHES = {"day": 1, "night": 1, "days": 7, "week": 7, "weekend": 7, "month": 31}  # "The week before".
_REACH_OF_AROUND = 3
_OLDEST_BARE_YEAR = 30  # Years back. An older number on its own, such as "1984", is likelier a title or a code.

# Characters.
_VERSION_CONTEXT, _BETWEEN_CONTEXT, _BEFORE_CONTEXT = 10, 12, 30  # How far before a date each such word is looked for.
_LONGEST_LINK = 19  # Between the two ends of a range.
_SHORTEST_PRODUCT_NAME = 6  # Longer than "on", "since" or "until".

_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


def scan(
    text: str, anchor: date | None, *, english_places: list[int], chinese: bool, numeric: bool, in_question: bool
) -> list[tuple[Span, int, int, bool]]:
    """Each date's days, its start and end in the text, and whether its year was left open.

    `english_places` are where the English cues start. `chinese` and `numeric` say what else to look for.
    """
    if not text.isascii():
        numeric = numeric or "２" in text
        text = text.translate(_RESPELLED)
    lower = text.lower()
    mentions = _numeric(lower, in_question) if numeric else []
    if english_places:
        from pu.text.dates.prose.english import english_mentions

        mentions += english_mentions(text, lower, english_places, anchor)
    if chinese:
        from pu.text.dates.prose.chinese import chinese_mentions

        mentions += chinese_mentions(lower, anchor)
    if len(mentions) > 1:
        mentions = _joined(lower, mentions)
    found = []
    for days, start, end, sure in mentions:
        if not (sure or (in_question and _is_bare_year(text, start, end, required(anchor)))):
            continue
        try:
            if in_question:
                today = required(anchor).toordinal()
                span = _widened(lower, latest(days, today) if callable(days) else days, start, end, today)
            else:
                span = occurrence(days, required(anchor), CURRENT) if callable(days) else days
        except ValueError:
            continue
        if 1 <= span[0] <= span[1] <= _LAST_DAY:
            found.append((span, start, end, callable(days)))
    return found


def _opens_with_unit(text: str) -> bool:
    return not text.isascii() and text.lstrip().startswith(_chinese_units())


@cache
def _chinese_units() -> tuple[str, ...]:
    return tuple(read_word_lists(__package__, "cue_words.txt")["chinese units"])


def _is_bare_year(question: str, start: int, end: int, today: date) -> bool:
    """Whether a number with no "in" before it is a year: a recent one that opens or ends the question."""
    number, before, after = question[start:end], question[:start].split(), question[end:]
    if not number.isdigit() or not 0 <= today.year - int(number) <= _OLDEST_BARE_YEAR:
        return False
    if not before:
        return not _opens_with_unit(after)
    follows_name = len(before) > 1 and before[-1][0].isupper() and before[-1] != "I"  # "Where is Office 2019".
    follows_figures = before[-1].rstrip("-./")[-1:].isdigit()  # "Call 555-2019".
    return not (follows_name or follows_figures) and not after.strip(" ?.!。")


def _numeric(text: str, in_question: bool) -> list[Mention]:
    """Dates in figures. One that reads both day first and month first is given both ways.

    A year and a month with no day are read only in a question. In a message they are as often a score or an amount.
    """
    found: list[Mention] = []
    for match in _pattern(_NUMERIC).finditer(text):
        one, mark, two, three, fourth = match.groups()
        start, end = match.span()
        before = text[max(0, start - _VERSION_CONTEXT) : start]
        follows_letter = before[-1:].isascii() and before[-1:].isalpha()
        if fourth or follows_letter or len(two) > 2 or len(one) > 4 or _names_version(before):
            continue
        if in_question and not three and _is_year_and_month(one, mark, two, before, text[end:]):
            found.append((months(int(one), int(two), 1), start, end, True))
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


def _follows_product(before: str) -> bool:
    name = before.split()[-1] if before.strip() else ""
    return name.isascii() and name.isalpha() and len(name) >= _SHORTEST_PRODUCT_NAME


def _is_year_and_month(one: str, mark: str, two: str, before: str, after: str) -> bool:
    is_version = mark == "." and len(two) == 1 and _follows_product(before)
    return int(one) in YEARS and 1 <= int(two) <= 12 and not is_version and not _opens_with_unit(after)


def _readings(one: str, mark: str, two: str, three: str, before: str) -> list[tuple[int, int, int]]:
    """Each possible year, month and day; the year is 0 if there is none."""
    first, second = int(one), int(two)
    if len(one) == 4:
        # "PyCharm 2024.1.2" is a version, and 2024.1.2 in Chinese is a date.
        is_version = mark == "." and len(two + three) < 4 and _follows_product(before)  # 2024.01.02 is a date anywhere.
        return [(first, second, int(three))] if first in YEARS and 1 <= len(three) <= 2 and not is_version else []
    if len(three) == 4 and int(three) in YEARS:
        year = int(three)
    elif len(three) == 2 and mark == "/":
        year = full_year(int(three))
    elif not three and mark == "/" and f" {before}".endswith(" on "):
        year = 0
    else:
        return []
    day_first, month_first = (year, second, first), (year, first, second)
    return [day_first] if mark == "." or first == second else [day_first, month_first]


def _joined(text: str, mentions: list[Mention]) -> list[Mention]:
    """In order, with the two ends of a range as one, and without a mention that lies inside another."""
    mentions.sort(key=lambda mention: (mention[1], -mention[2]))
    kept = mentions[:1]
    for mention in mentions[1:]:
        days, start, end, sure = mention
        earlier, opening, closing, was_sure = kept[-1]
        if start < closing:
            if (start, end) == (opening, closing):  # Two readings of the same figures.
                kept.append(mention)
            continue
        link = text[closing:start].strip().removesuffix(" the") if start - closing <= _LONGEST_LINK else ""
        if link not in _RANGE_WORDS and link not in _PAIR_WORDS:
            kept.append(mention)
            continue
        lead = text[max(0, opening - _BETWEEN_CONTEXT) : opening].removesuffix("the ")
        between = lead.endswith("between ") or text.startswith(("之间", "期间"), end)
        if link in _PAIR_WORDS and not between:
            # In "June and July", either being surely a date makes the other one. A comma proves nothing.
            kept[-1] = (earlier, opening, closing, was_sure or (sure and link != ","))
            kept.append((days, start, end, sure or (was_sure and link != ",")))
            continue
        sure_range = sure or was_sure or between or link != "to"  # "April to June" may be two people.
        try:
            kept[-1] = (through(earlier, days), opening, end, sure_range)
        except ValueError:
            kept.append(mention)
    return kept


def _widened(text: str, span: Span, start: int, end: int, today: int) -> Span:
    """The days that a question means by a span with "before", "after" or "since" beside it."""
    first, last = span
    before = f" {text[max(0, start - _BEFORE_CONTEXT) : start]}".removesuffix("the ").rstrip()
    after = text[end : end + 4].lstrip()
    if before.endswith(" since") or after.startswith(("以来", "至今", "到现在")):
        return first, max(last, today)
    if before.endswith(" around") or after.startswith(("前后", "左右")):
        return first - _REACH_OF_AROUND, last + _REACH_OF_AROUND
    lead, _, word = before.rpartition(" ")
    length = last - first + 1
    reach = _NAMED_REACHES.get(lead.rpartition(" ")[2]) or _usual_reach(length)
    # "Before 5 March" may mean earlier on that day, but "before March" leaves March out.
    short = length < _SHORTEST_MONTH
    if before.endswith(_BEFORE) or after.startswith(("之前", "以前", "前")):
        return max(1, first - reach), last if short or word in ("until", "till") else first - 1
    if word in ("after", "following") or after.startswith(("之后", "以后", "过后", "后")):
        return first if short else last + 1, last + reach
    return span


def _usual_reach(length: int) -> int:
    if length >= _SHORTEST_YEAR:
        return _REACH_FROM_YEAR
    return _REACH_FROM_MONTH if length >= _SHORTEST_MONTH else _REACH_FROM_DATE
