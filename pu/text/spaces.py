"""Spaces other than ASCII's, which editors, web pages and input methods put in: no-break, thin, wide, invisible."""

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate

# Unicode's space separators, the zero-width space, two marks of direction, the word joiner and the byte order mark.
_UNUSUAL = r"\xa0\u1680\u2000-\u200a\u202f\u205f\u3000\u200b\u200e\u200f\u2060\ufeff"
_RUN = rf"( ?[{_UNUSUAL}][ {_UNUSUAL}]*)"


def has_unusual(text: str) -> bool:
    return not text.isascii() and re.search(_RUN, text) is not None


def made_ordinary(text: str) -> tuple[str, Callable[[int], int]]:
    """`text` with a space for each run that has an unusual one, and a function from offsets in that to `text`'s."""
    pieces = re.split(_RUN, text)
    between, runs = pieces[::2], pieces[1::2]
    space_offsets = [end - 1 for end in accumulate(len(piece) + 1 for piece in between[:-1])]
    dropped = [0, *accumulate(len(run) - 1 for run in runs)]
    return " ".join(between), lambda place: place + dropped[bisect_left(space_offsets, place)]
