"""Which attachments have been read. Each reading leaves a `close` record that names its reader and its outcome.

The mark is apart from the text, so that text which was forgotten is not extracted again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pu.model.records import Capture
from pu.store.import_state import undone_batches
from pu.store.index import keys
from pu.store.index.view import View

if TYPE_CHECKING:
    from pu.store.draft import Draft

Outcome = Literal["text extracted", "no text", "failed"]
EXTRACTED: Outcome = "text extracted"


class ReadMarks:
    """The readings of some attachments, other than those that were undone."""

    def __init__(self, view: View, attachments: list[Capture]) -> None:
        self.extracted: set[str] = set()  # The ids of the attachments that gave text.
        self.tried: dict[str, set[str]] = {}  # By attachment, the key of each reader that has had it.
        undone = undone_batches(view)
        for record in view.records(*(keys.closing(attachment.id) for attachment in attachments)):
            mark = record.body
            if "reader" in mark and mark.get("batch") not in undone:
                self.tried.setdefault(mark["capture"], set()).add(mark["reader"])
                if mark["reason"] == EXTRACTED:
                    self.extracted.add(mark["capture"])


def add_mark(draft: Draft, attachment: Capture, reader_key: str, outcome: Outcome, batch: str) -> None:
    draft.add("close", capture=attachment.id, reason=outcome, reader=reader_key, batch=batch)


def count_read_in(view: View, batch: str) -> int:
    """How many attachments a batch has read; 0 if it is a batch of something else."""
    records = view.records(keys.in_batch(batch))
    return len({record.body["capture"] for record in records if record.body["type"] == "close"})


def count_unread(view: View) -> int:
    """How many attachments no reader has had yet."""
    attachments = view.attachments()
    return len(attachments) - len(ReadMarks(view, attachments).tried)
