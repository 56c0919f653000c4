"""Telling what the sender typed from what they quoted or forwarded.

A quotation is *marked* if each of its lines starts with ">", and then the sender may write between and below its
lines. Otherwise it is *history*: it starts at a divider, an attribution or copied headers, and runs to the end.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from pu.importers.formats.mail.patterns import pattern

_LONGEST_INTRODUCTION = 400  # Characters. A longer line is prose.
_WRAPPED_LINES = 3  # An attribution may be wrapped over so many.
_HEADER_LINES = 8  # Copied headers show their sender, date and subject within so many lines.
_LEAST_SIGNS = 2  # Besides a From line: a date, a subject, the sender's address, a recipient's.
_LEAST_HEADERS = 3  # So many labelled lines under a rule may be copied headers, in any language.

_ATTRIBUTION_ENDS = (":", "：", "--")
_DIVIDER = pattern("divider", r"(?<![-—])(?:-{2,}|—+)(?:\s|&nbsp;)*%s(?:\s|&nbsp;)*(?:-{2,}|—+)")
_BARE_DIVIDER = pattern("divider")
_FORWARD = pattern("forward", r"%s\s*[:：]")
_WROTE = pattern("wrote", r"%s\s*(?:[:：]|-{2,})$")
_LABEL = r"[*|\s]*%s\s*\*?\s*[:：|]"  # Gmail's plain text has stars for bold, and NetEase's has a table.
_FROM, _DATE, _SUBJECT = (pattern(f"{name} label", _LABEL) for name in ("from", "date", "subject"))
_ANY_LABEL = re.compile(r"[*|\s]*[^\W\d][^:：|]{0,24}[:：|]")
_ANSWERS_ARE_INLINE = pattern("answers are inline")
_RULE = re.compile(r"[-_—=]{4,}(?:[^-_—=]{1,40}[-_—=]{4,})?")
_ADDRESS = re.compile(r"[\w\"]@[\w-]+\.\w")
_BRACKETED_ADDRESS = re.compile(r"<\s*[^<>\s]+@[^<>]+>")
_DAY = re.compile(r"(?<![\d.a-z])(?:19|20)\d\d(?![\d@])|\b\d\d?[./-]\d\d?[./-]\d\d\b")
_TIME = re.compile(r"\d[:h]\d\d|\d\d\.\d\d")
_OWN_GREATER_THAN = re.compile(r">(?:\d+(?![\d.)、])|\d+\.\d|=|[_.]<)")  # ">50%" and ">_<", but not ">1. First".


class Split(NamedTuple):
    own: str
    has_quotation: bool
    mixed: str  # History that may hold words of the sender's, with nothing to show which. Usually empty.


def split(text: str, is_reply: bool) -> Split:
    """`is_reply` says whether the email's headers show it to be a reply or a forward."""
    lines = text.split("\n")
    own: list[str] = []
    uses_marks = _uses_marks(lines)
    has_quotation = False
    number = 0
    while number < len(lines):
        line = lines[number]
        if uses_marks and line.startswith(">"):
            has_quotation = True
            number += 1
            # The blank lines on both sides of a quotation become one.
            if own and not own[-1].strip() and number < len(lines) and not lines[number].strip():
                own.pop()
            continue
        if divider := _DIVIDER.search(line):  # QQ Mail may put it on the same line as the reply.
            own.append(line[: divider.start()])
        is_announced = bool(divider or _FORWARD.fullmatch(line.strip()))
        length = 1 if is_announced else _attribution_length(lines, number, is_reply)
        if length and _next_is_marked(lines, number + length):
            number += length
        elif length:
            # Without an address, "On 3 May 2024 at 9:00 the bank wrote:" may be a sentence of the sender's.
            has_address = bool(_ADDRESS.search(" ".join(lines[number : number + length])))
            return _with_history(own, lines[number:], is_certain=is_announced or (is_reply and has_address))
        elif _starts_headers(lines, number):
            return _with_history(own, lines[number:], is_certain=is_reply)
        elif is_reply and _starts_foreign_headers(lines, number):
            return _with_history(own, lines[number:], is_certain=False)
        else:
            own.append(line)
            number += 1
    return Split("\n".join(own).strip(), has_quotation, "")


def _with_history(own: list[str], history: list[str], is_certain: bool) -> Split:
    while own and (not own[-1].strip() or _RULE.fullmatch(own[-1].strip()) or _BARE_DIVIDER.fullmatch(own[-1].strip())):
        own.pop()
    text = "\n".join(own).strip()
    may_hold_own_words = not is_certain or _ANSWERS_ARE_INLINE.search(text) or _is_marked_below_headers(history)
    return Split(text, True, "\n".join(history) if may_hold_own_words else "")


def _is_marked_below_headers(history: list[str]) -> bool:
    """Whether the earlier email is marked after all, and someone wrote between or below its lines."""
    body = [line for line in history[1:] if line.strip() and not _ANY_LABEL.match(line.replace(">", "0"))]
    return bool(body) and body[0].startswith(">") and not all(line.startswith(">") for line in body)


def _uses_marks(lines: list[str]) -> bool:
    """Whether ">" marks quotations in this email, and is not just something that the sender typed."""
    marked = [line for line in lines if line.startswith(">")]
    if not all(map(_OWN_GREATER_THAN.match, marked)):
        return True
    return bool(marked) and any(_WROTE.search(line.strip()) for line in lines)


def _filled_lines(lines: list[str], start: int, most: int) -> list[str]:
    filled = (lines[number] for number in range(start, len(lines)) if lines[number].strip())
    return list(islice(filled, most))


def _next_is_marked(lines: list[str], start: int) -> bool:
    return any(line.startswith(">") for line in _filled_lines(lines, start, 1))


def _attribution_length(lines: list[str], start: int, is_reply: bool) -> int:
    """How many lines from `start` say who wrote what follows, as "On 2 March 2024, Ann wrote:" does. 0 if none do."""
    joined = lines[start].strip()
    if len(joined) > _LONGEST_INTRODUCTION:
        return 0
    has_day = bool(_DAY.search(joined))
    is_stamped = has_day and bool(_TIME.search(joined))
    length = 1
    while (
        is_stamped
        and not joined.endswith(_ATTRIBUTION_ENDS)
        and length < _WRAPPED_LINES
        and start + length < len(lines)
    ):
        following = lines[start + length].strip()
        if not following or following.startswith(">") or (_DAY.search(following) and _TIME.search(following)):
            break
        joined += " " + following
        length += 1
    if not joined.endswith(_ATTRIBUTION_ENDS):
        return 0
    has_address, says_wrote = bool(_ADDRESS.search(joined)), bool(_WROTE.search(joined))
    if says_wrote and (is_stamped or has_address):
        return length
    if is_reply and is_stamped and _BRACKETED_ADDRESS.search(joined):  # In any language.
        return length
    return length if is_reply and says_wrote and has_day and _next_is_marked(lines, start + length) else 0


def _starts_headers(lines: list[str], start: int) -> bool:
    """Whether the headers of an earlier email were copied here. A journey also has From, To and Date."""
    line = lines[start]
    if not (_FROM.match(line) or _DATE.match(line) or _SUBJECT.match(line)):
        return False
    block = _filled_lines(lines, start, _HEADER_LINES)
    sender = next((line for line in block if _FROM.match(line)), None)
    if sender is None:
        return False
    # Only headers may come before the sender, so that the last line of a reply is not taken for the first of them.
    before = block[: block.index(sender)]
    if not all(map(_ANY_LABEL.match, before)) or (before and not lines[start + 1].strip()):
        return False
    addressed = [line for line in block if _ANY_LABEL.match(line) and _ADDRESS.search(line)]
    has_recipient = any(line != sender for line in addressed)
    signs = [any(map(_DATE.match, block)), any(map(_SUBJECT.match, block)), sender in addressed, has_recipient]
    return signs.count(True) >= _LEAST_SIGNS


def _starts_foreign_headers(lines: list[str], start: int) -> bool:
    """Whether a rule stands above what look like copied headers, in a language that patterns.txt lacks."""
    if not _RULE.fullmatch(lines[start].strip()):
        return False
    block = _filled_lines(lines, start + 1, _LEAST_HEADERS)
    if len(block) < _LEAST_HEADERS or not all(map(_ANY_LABEL.match, block)) or any(map(_FROM.match, block)):
        return False
    return any(map(_ADDRESS.search, block)) and any(_DAY.search(line) and _TIME.search(line) for line in block)
