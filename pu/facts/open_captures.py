"""A capture made in a session is open until something is derived from it, or a reason is given."""

from typing import NamedTuple

from pu.facts.arguments import optional, required
from pu.model.records import Capture
from pu.store.draft import Draft
from pu.store.index.view import View


class Closed(NamedTuple):
    id: str
    changed: bool  # False if it was not open.


def open_captures(view: View, session: str | None = None) -> list[Capture]:
    """The open captures of one session, or of all, in ledger order."""
    return view.captures(view.open_positions(optional(session, "session")))


def close_if_open(draft: Draft, capture: Capture, reason: str) -> bool:
    """Record why nothing is derived from a capture, and say whether it was open."""
    is_open = draft.view.is_open(capture.position)
    if is_open:
        draft.add("close", capture=capture.id, reason=reason)
    return is_open


def close(draft: Draft, typed: str, reason: str) -> Closed:
    reason = required(reason, "reason", 'Say why nothing is derived from it, such as "nothing new".')
    capture = draft.view.named_capture(typed)
    return Closed(capture.id, close_if_open(draft, capture, reason))
