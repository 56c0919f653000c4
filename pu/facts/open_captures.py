"""A capture made in a session is open until something is derived from it, or a reason is given."""

from collections.abc import Sequence
from typing import NamedTuple

from pu.facts.claims.request import optional, required
from pu.model.records import Capture
from pu.store.draft import Draft
from pu.store.index.view import View


class Closed(NamedTuple):
    id: str
    changed: bool  # False if it was not open.


def underived(view: View) -> str:
    """An SQL condition on the captures table: nothing rests on this capture, and no reason is given."""
    return (
        "NOT EXISTS (SELECT 1 FROM subjects WHERE key IN ('source:' || captures.id, 'closed:' || captures.id)"
        f" AND r <= {view.last_record}) AND NOT EXISTS (SELECT 1 FROM relations"
        f" WHERE relation = 'derived_from' AND target = captures.id AND relations.n < {view.count})"
    )


def _open(view: View, condition: str, values: Sequence[object]) -> list[Capture]:
    made_in_session = f"n IN (SELECT n FROM relations WHERE relation = 'open' AND {condition})"
    return list(view.select(f"{made_in_session} AND {underived(view)}", values))


def open_captures(view: View, session: str | None = None) -> list[Capture]:
    if session is None:
        return _open(view, "1", ())
    return _open(view, "target = ?", (optional(session, "session"),))


def close_if_open(draft: Draft, capture: Capture, reason: str) -> bool:
    is_open = bool(_open(draft.view, "target = ? AND n = ?", (capture.session, capture.position)))
    if is_open:
        draft.add("close", capture=capture.id, reason=reason)
    return is_open


def close(draft: Draft, typed: str, reason: str) -> Closed:
    reason = required(reason, "reason", 'Say why nothing is derived from it, such as "nothing new".')
    capture = draft.view.named_capture(typed)
    return Closed(capture.id, close_if_open(draft, capture, reason))
