"""What the readers of typed dates share: the names of months and weekdays, and one spelling for all input."""

from __future__ import annotations

import re
from datetime import date
from typing import NamedTuple

MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
WEEKDAY = "mon(?:day)?|tue(?:s(?:day)?)?|wed(?:nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?"
MONTHS = {name[:3]: number for number, name in enumerate(MONTH.split("|"), 1)}
WEEKDAYS = {name[:3]: number for number, name in enumerate(WEEKDAY.split("|"))}

_FOLDED = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # Full-width ASCII.
    **str.maketrans("‐‑–−〜週點時號後個約兩禮這鐘", "----~周点时号后个约两礼这钟", "\u200e\u200f\ufeff"),
}
_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_CHINESE_WEEKDAYS = dict(zip("一二三四五六日天", [*WEEKDAYS, "sun"], strict=True))


class CalendarPeriod(NamedTuple):
    start: date
    unit: str  # day, week, month, season or year.


def fold(text: str) -> str:
    """Lower case, single spaces and ASCII digits; 周五 is "fri", 今晚 is 今天晚上 and noon is 12:00."""
    if not text.isascii():
        text = text.translate(_FOLDED)
        text = re.sub("(?:周|星期|礼拜)([一二三四五六日天])", lambda m: f" {_CHINESE_WEEKDAYS[m[1]]} ", text)
        text = re.sub("([今昨明])([早晚])上?", r"\1天\2上", text)
        text = re.sub("[〇零一二两三四五六七八九十]+", _arabic, text)
    text = " ".join(text.lower().split())
    return re.sub(r"\b(?:12 )?noon\b", "12:00", text) if "noon" in text else text


def _arabic(numeral: re.Match[str]) -> str:
    """二〇二四 is read digit by digit and 二十四 by tens. 两三, "two or three", is no number and is left."""
    digits = numeral[0].translate(_DIGITS)
    if "十" not in digits:
        return digits if len(digits) in (1, 4) or digits.startswith("0") else numeral[0]
    tens, _, ones = digits.partition("十")
    if len(tens) <= 1 and len(ones) <= 1 and ones != "十":
        return (tens or "1") + (ones or "0")
    return numeral[0]
