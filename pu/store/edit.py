"""Editing a capture, which appends a new version and leaves the old one as it is."""

from pu.model.errors import PuError, UsageError
from pu.model.messages import Message
from pu.model.records import Capture
from pu.store.capture_request import CaptureRequest, add_capture, checked
from pu.store.draft import Draft


def edit(draft: Draft, old: Capture, wanted: CaptureRequest) -> str:
    """Add a version of `old` with the text, date or privacy that is `wanted`, and return its id.

    If nothing would differ, nothing is added and the id is that of `old`.
    """
    wanted = checked(wanted)
    if old.media and wanted.data is not None:
        cause = f"{draft.view.short(old.id)} is an attachment, which has no text to edit."
        raise UsageError("usage", cause, "Only its date and its privacy can be changed.", id=old.id)
    has_new_text = wanted.data is not None and wanted.data != draft.view.data(old)
    has_new_date = wanted.at is not None and (old.at is None or wanted.at.encode() != old.at.encode())
    if has_new_text:
        return add_capture(draft, wanted._replace(corrects=old.id, name=old.name))["id"]
    if has_new_date or (wanted.private and not old.private):
        return _add_with_same_bytes(draft, old, wanted)
    return old.id


def check_was_seen(draft: Draft, latest: Capture, seen: Capture, new_data: bytes | None) -> None:
    """Refuse new words in place of words that their writer has not seen. Repeating an edit is harmless."""
    if latest.sha256 != seen.sha256 and new_data not in (None, draft.view.data(latest)):
        cause = f"{draft.view.short(seen.id)} has been edited since."
        raise PuError("stale", cause, "Read the latest version, and edit that.", id=seen.id, latest=latest.id)


def _add_with_same_bytes(draft: Draft, old: Capture, wanted: CaptureRequest) -> str:
    if old.media:  # It may be very large, so the new version points at the stored bytes.
        at = wanted.at or old.at
        return draft.add(
            "capture",
            blob=old.blob,
            start=old.start,
            size=old.size,
            sha256=old.sha256,
            at=at.encode() if at else None,
            session=old.session,
            speaker=old.speaker,
            role=old.role,
            private=wanted.private or old.private,
            corrects=old.id,
            derived_from=old.derived_from,
            name=old.name,
            via=old.via,
            media=old.media,
            attached_to=old.attached_to,
        )["id"]
    data = draft.view.data(old)
    if data is None:
        cause = f"The stored bytes of capture {old.id} are missing or changed."
        raise PuError("damaged", cause, Message("store.run-validate"), id=old.id)
    encoding = None if old.encoding == "utf-8" else old.encoding
    same = wanted._replace(data=data, corrects=old.id, encoding=encoding, name=old.name, masked=old.masked, via=old.via)
    return add_capture(draft, same)["id"]
