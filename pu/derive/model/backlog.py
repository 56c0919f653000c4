"""The captures that no model has read yet, in the order that they were said."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from pu.derive.model.prompt import CAPTURE_CHARACTERS
from pu.model.records import Capture
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View

BATCH_CAPTURES = 25  # With its reply, a batch of notes then fits a context of 8,000 tokens.
_CHARACTERS_PER_CAPTURE = 480  # A batch of longer captures has fewer.

Span = tuple[int, int] | None


class Unread(NamedTuple):
    captures: list[Capture]
    total: int  # Of all that are unread.


def positions(view: View, span: Span) -> list[int]:
    return list(view.find_positions(CaptureFilter(said=span, unread=True), "oldest"))


def page(view: View, span: Span, count: int, offset: int) -> Unread:
    unread = positions(view, span)
    return Unread(view.captures(islice(unread, offset, offset + count if count else None)), len(unread))


def batch(view: View, span: Span, among: Iterable[int], most: int) -> list[Capture]:
    """The first of these captures that are still unread, as many as suit a prompt for `most`."""
    room = max(most, BATCH_CAPTURES) * _CHARACTERS_PER_CAPTURE
    chosen: list[Capture] = []
    for capture in view.find_captures(CaptureFilter(said=span, unread=True, among=list(among)), "oldest"):
        if capture.text is None:  # It is damaged, and the view has said so.
            continue
        room -= min(len(capture.text), CAPTURE_CHARACTERS)
        if len(chosen) == most or (chosen and room < 0):
            break
        chosen.append(capture)
    return chosen
