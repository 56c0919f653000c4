"""The colour codes in pasted terminal output. Each ends in a letter, which would pass for the start of a word."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

ESCAPE = "\x1b"
_CODE = r"(\x1b\[[0-9;:]{0,40}[mK])"  # grep follows each colour with K, which clears the line.


def blanked(text: str) -> str:
    """`text` with spaces for its colour codes, so that every offset stays."""
    return re.sub(_CODE, lambda code: " " * len(code[0]), text) if ESCAPE in text else text


def removed(text: str) -> tuple[str, Callable[[int], int]]:
    """`text` as a terminal shows it, and a function from an offset in that to the offset in `text`."""
    pieces = re.split(_CODE, text)
    shown, codes = pieces[::2], pieces[1::2]
    ends = list(accumulate(map(len, shown)))
    skipped = [0, *accumulate(map(len, codes))]
    return "".join(shown), lambda place: place + skipped[bisect_right(ends, place)]
