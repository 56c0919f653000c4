"""One capture that is to be written: what is known about it, how that is checked, and the record that it becomes."""

from typing import TYPE_CHECKING, NamedTuple, cast

from pu.model import limits
from pu.model.errors import PuError, UsageError, quoted
from pu.model.messages import Message
from pu.model.records import Capture
from pu.model.time import When, local, utc
from pu.model.vocabulary import ROLES, Role
from pu.store.blobs import Staged
from pu.store.draft import Draft

if TYPE_CHECKING:
    from pu.model.record_types import CaptureBody


class CaptureRequest(NamedTuple):
    """What is to be captured, and what is known about it. `pu.model.records.Capture` explains the fields."""

    data: bytes | None  # None when there are only attachments.
    at: When | None = None  # None for now, or for the date of what it corrects.
    session: str | None = None
    speaker: str | None = None
    role: str | None = None
    private: bool = False
    corrects: str | None = None  # An id, or the start of one.
    derived_from: str | None = None  # Likewise.
    encoding: str | None = None  # None for UTF-8.
    name: str | None = None
    ref: str | None = None
    identity: str | None = None  # From `pu.model.message_identity`, in hexadecimal.
    masked: bool = False
    via: str | None = None
    tier: str | None = None


def checked(request: CaptureRequest) -> CaptureRequest:
    """The same request with its labels trimmed. One that cannot be kept raises an error."""
    if request.data is not None:
        if len(request.data) > limits.TEXT_BYTES:
            raise limits.over_limit("a text capture", limits.TEXT_BYTES, Message("store.text-too-long"))
        if not request.data.decode(request.encoding or "utf-8", "replace").lstrip("\ufeff").strip():
            raise PuError("empty", "There is nothing to capture: the text is empty.", "Type or pipe in some words.")
    if request.role not in (None, *ROLES):
        hint = f"Use one of {', '.join(ROLES)}."
        raise UsageError("bad-role", f"There is no role {quoted(request.role)}.", hint, role=request.role)
    return request._replace(
        session=limits.label(request.session, "session"),
        speaker=limits.label(request.speaker, "speaker"),
        ref=limits.label(request.ref, "ref"),
    )


def add_capture(
    draft: Draft,
    request: CaptureRequest,
    attached: Staged | None = None,
    *,
    media: str | None = None,
    attached_to: str | None = None,
    id: str | None = None,
) -> "CaptureBody":
    """Add one capture to a draft: the `attached` file if there is one, and otherwise the request's text.

    A capture that it corrects or is derived from must exist, and makes it private if that one is. A correction keeps
    the date, speaker, role, session, title, tags and source of what it corrects, where the request gives none.
    """
    corrected = draft.view.named_capture(request.corrects) if request.corrects else None
    source = draft.view.named_capture(request.derived_from) if request.derived_from else None
    content = attached or request.data or b""
    blob = draft.add_blob(content)
    role = _role(request, corrected)
    is_open = request.session is not None and role != "derived"  # Inheriting a session leaves nothing to close.
    if corrected:
        request = request._replace(
            at=request.at or corrected.at,
            session=request.session or corrected.session,
            speaker=request.speaker or corrected.speaker,
        )
    else:
        request = request._replace(at=request.at or When(local(utc(draft.view.now))))
    inherited_source = corrected.derived_from if corrected and role == "derived" else None
    return draft.add(
        "capture",
        id=id,
        blob=blob,
        start=0,
        size=content.size if isinstance(content, Staged) else len(content),
        sha256=blob,  # It has the blob to itself, and a blob is named by its hash.
        at=request.at.encode() if request.at else None,
        session=request.session,
        speaker=request.speaker,
        role=role,
        private=request.private or any(other.private for other in (corrected, source) if other),
        corrects=corrected.id if corrected else None,
        derived_from=source.id if source else inherited_source,
        encoding=request.encoding,
        name=request.name,
        file_name=corrected.file_name if corrected else None,
        title=corrected.title if corrected else None,
        tags=list(corrected.tags) if corrected and corrected.tags else None,
        ref=request.ref,
        identity=request.identity,
        masked=request.masked,
        via=request.via,
        tier=request.tier,
        open=is_open,
        media=media,
        attached_to=attached_to,
    )


def _role(request: CaptureRequest, corrected: Capture | None) -> Role:
    if request.role:
        return cast(Role, request.role)  # `checked` refuses any other text.
    if request.derived_from:
        return "derived"
    if request.speaker == "assistant":
        return "assistant"
    if corrected is None or (request.speaker and corrected.speaker == "assistant"):
        return "user"
    return corrected.role
