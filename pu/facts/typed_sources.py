"""Captures that were made only to be the source of a claim or follow-up, because it was typed without one."""

from pu.model.records import Capture
from pu.store.index import keys
from pu.store.index.view import View


def record_typed_as(view: View, capture_id: str) -> str | None:
    """The id of the claim or follow-up that a capture was made for; None for an ordinary capture."""
    for record in view.records(keys.quoting(capture_id)):
        body = record.body
        if body["type"] != "feedback" and any(
            quote["capture"] == capture_id and "own" in quote for quote in body["quotes"]
        ):
            return body["target"] if body["type"] == "evidence" else body["id"]
    return None


def marked(view: View, captures: list[Capture]) -> list[Capture]:
    """The same captures, with `source_of` filled in."""
    quoted = view.keys_in_use([keys.quoting(capture.id) for capture in captures])
    return [
        capture._replace(source_of=record_typed_as(view, capture.id)) if keys.quoting(capture.id) in quoted else capture
        for capture in captures
    ]
