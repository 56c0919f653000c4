"""Keeping words and attachments, byte for byte."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from typing import BinaryIO, NamedTuple

from pu.model import limits
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.model.records import Body, Capture
from pu.model.time import When, local, utc
from pu.model.vocabulary import ROLES
from pu.store import platform
from pu.store.blobs import Staged, digest_of
from pu.store.draft import Draft
from pu.store.store import Store

_TOO_LONG = "Split it, or keep it whole as an attachment with --attach."


class CaptureRequest(NamedTuple):
    """What is to be captured, and what is known about it."""

    data: bytes | None  # None when there are only attachments.
    at: When | None = None  # None for now.
    session: str | None = None
    speaker: str | None = None
    role: str | None = None
    private: bool = False
    corrects: str | None = None
    derived_from: str | None = None
    encoding: str | None = None  # None for UTF-8.
    name: str | None = None
    ref: str | None = None
    identity: str | None = None
    masked: bool = False
    via: str | None = None
    tier: str | None = None


def checked(words: CaptureRequest) -> CaptureRequest:
    """The same words with their labels trimmed, or the reason why they cannot be kept."""
    if words.data is not None:
        if len(words.data) > limits.TEXT_BYTES:
            raise limits.over_limit("a text capture", limits.TEXT_BYTES, _TOO_LONG)
        if not words.data.decode(words.encoding or "utf-8", "replace").lstrip("\ufeff").strip():
            raise PuError("empty", "There is nothing to capture: the text is empty.", "Type or pipe in some words.")
    if words.role not in (None, *ROLES):
        raise UsageError("bad-role", f"There is no role {quoted(words.role)}.", f"Use one of {', '.join(ROLES)}.")
    return words._replace(
        session=limits.label(words.session, "session"),
        speaker=limits.label(words.speaker, "speaker"),
        ref=limits.label(words.ref, "ref"),
    )


def _open(path: str) -> BinaryIO:
    try:
        return open(path, "rb")
    except (FileNotFoundError, ValueError):
        raise NotFoundError("no-file", f"There is no file {quoted(path, 200)}.", "Check the path.") from None
    except OSError as error:
        raise platform.refusal(error, "read", path) from error


def read_limited(stream: BinaryIO) -> bytes:
    """A text to capture. Reading stops just past the limit, so an endless stream is refused quickly."""
    return stream.read(limits.TEXT_BYTES + 1)


def read_file(path: str) -> bytes:
    with _open(path) as stream:
        try:
            return read_limited(stream)
        except OSError as error:
            raise platform.refusal(error, "read", path) from error


def file_name(path: str) -> str:
    """The last part of a path, as text that the ledger can hold."""
    return os.fsencode(os.path.basename(path)).decode(errors="replace")


def check_attachment(path: str) -> None:
    """Refuse what can be refused before a byte is copied."""
    if os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode):
        return  # Opening a pipe to look, and closing it, would end its writer.
    with _open(path) as stream:
        status = os.fstat(stream.fileno())
    if not stat.S_ISREG(status.st_mode):
        raise PuError("not-a-file", f"{quoted(path, 200)} is a device, not a file.", "Name a file.")
    if not status.st_size:
        raise _empty_attachment(path)
    _check_size(status.st_size)


def _empty_attachment(path: str) -> PuError:
    return PuError("empty", f"The attachment {quoted(path, 200)} is empty.", "Check that it was saved.")


def _check_size(size: int) -> None:
    if size > limits.ATTACHMENT_BYTES:
        raise limits.over_limit("an attachment", limits.ATTACHMENT_BYTES, "Capture a note of where it is kept.")


def _attachment_pieces(path: str) -> Iterator[bytes]:
    size = 0
    with _open(path) as stream:
        try:
            while piece := stream.read(platform.CHUNK):
                size += len(piece)
                _check_size(size)
                yield piece
        except OSError as error:
            raise platform.refusal(error, "read", path) from error
    if not size:
        raise _empty_attachment(path)


def stage_attachment(store: Store, path: str) -> Staged:
    pieces = _attachment_pieces(path)
    first = next(pieces)  # Before any folder is made, so that an empty pipe leaves none behind.
    return store.blobs.stage(chain([first], pieces))


def add_words(draft: Draft, words: CaptureRequest, attached: Staged | None = None, **more: object) -> Body:
    """Add one capture to a draft. What it corrects or is derived from must exist, and passes on its privacy."""
    corrects, source = (draft.view.named_capture(id) if id else None for id in (words.corrects, words.derived_from))
    content = attached or words.data or b""
    blob = draft.keep(content)
    role = words.role or ("derived" if source else "assistant" if words.speaker == "assistant" else "user")
    fields = words._asdict() | {
        "at": (words.at or When(local(utc(draft.view.now)))).encode(),
        "role": role,
        "private": words.private or any(other.private for other in (corrects, source) if other),
        "corrects": corrects and corrects.id,
        "derived_from": source and source.id,
        "open": words.session is not None and role != "derived",
    }
    del fields["data"]
    size = content.size if isinstance(content, Staged) else len(content)
    return draft.add("capture", blob=blob, start=0, size=size, sha256=blob, **fields, **more)


def capture(
    store: Store,
    words: CaptureRequest,
    attach: Sequence[str] = (),
    key: str | None = None,
    said: object = None,
    then: Callable[[Draft], None] = lambda draft: None,
) -> list[Capture]:
    """Keep the words and each attachment, all or nothing, along with whatever `then` adds to the draft.

    `said` is the date as typed, which a retry repeats.
    """
    if words.data is None and not attach:
        words = words._replace(data=b"")
    for what, given in (("key", key), ("id to correct", words.corrects), ("id to derive from", words.derived_from)):
        if given is not None and not limits.label(given, what):  # As from a script whose variable is unset.
            raise UsageError("usage", f"The {what} is empty.", "Give one, or leave it out.")
    words, key = checked(words), limits.label(key, "key")
    for path in attach:
        check_attachment(path)
    for id in filter(None, (words.corrects, words.derived_from) if attach else ()):
        store.read(lambda view, id=id: view.named_capture(id))  # type: ignore[misc]
    staged: list[Staged] = []

    def job(draft: Draft) -> list[Capture]:
        request = key and [
            words.data and sha256(words.data).hexdigest(),
            [attachment.sha256 for attachment in staged],
            str(said),
            # By name and only where set, so that a key stays good when a later version has more fields.
            {name: value for name, value in words._replace(data=None, at=None, name=None)._asdict().items() if value},
        ]
        ids = draft.earlier_result(key, request)
        if ids is None:
            ids = [] if words.data is None else [add_words(draft, words)["id"]]
            note = ids[0] if ids else None
            for path, attachment in zip(attach, staged, strict=True):
                about = words._replace(name=file_name(path), encoding=None, corrects=None if note else words.corrects)
                ids.append(add_words(draft, about, attachment, media=media_type(path), attached_to=note)["id"])
            then(draft)
            draft.name_write(key, request, ids)
        return [draft.view.named_capture(id) for id in ids]

    try:
        with store.storage_errors("write to"):
            staged.extend(stage_attachment(store, path) for path in attach)
        return store.write(job, checked=not (words.corrects or words.derived_from))
    finally:
        for attachment in staged:
            platform.discard(attachment.path)


def media_type(path: str) -> str:
    import mimetypes

    # A new table holds only Python's own types, so the answer is the same on every computer.
    extension = os.path.splitext(path)[1].lower()
    known = mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp", ".m4a": "audio/mp4"}
    return known.get(extension, "application/octet-stream")


def stored_bytes(store: Store, capture: Capture) -> Iterator[bytes]:
    """The exact bytes, in pieces. They are checked before the first is given."""
    path = store.blobs.path(capture.blob)
    if not os.path.exists(path):  # A forget was cut off before it had copied the blob.
        path = store.blobs.path(store.read(lambda view: view.state.earlier.get(capture.blob, capture.blob)))
    try:
        digest = digest_of(platform.chunks(path, capture.start, capture.size))
    except FileNotFoundError:
        digest = digest_of([])
    except OSError as error:
        raise platform.refusal(error, "read", path) from error
    if digest != capture.sha256:
        cause = f"The stored bytes of capture {capture.id} are missing or changed ({path})."
        raise PuError("damaged", cause, "Run `pu validate`.")
    return platform.chunks(path, capture.start, capture.size)
