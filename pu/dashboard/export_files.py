"""The attachments in an exported page. Each is base64 in elements of its own, which are read only when it is shown."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Literal

from pu.archive import Archive
from pu.dashboard.views import image_type
from pu.model.records import Capture

FileState = Literal["held", "damaged", "left out"]


def file_states(archive: Archive, attachments: Iterable[Capture], most_bytes: int | None) -> dict[str, FileState]:
    """What becomes of each attachment, by its SHA-256. The smallest come first, so that the fewest are left out."""
    states: dict[str, FileState] = {}
    held_bytes = 0
    for capture in sorted(attachments, key=lambda capture: (capture.size, -capture.position)):
        if capture.sha256 in states:
            continue
        if most_bytes is not None and held_bytes + capture.size > most_bytes:
            states[capture.sha256] = "left out"
        elif archive.is_damaged(capture.id):
            states[capture.sha256] = "damaged"
        else:
            states[capture.sha256] = "held"
            held_bytes += capture.size
    return states


def file_elements(archive: Archive, capture: Capture) -> Iterator[bytes]:
    """An element for each piece of the file, since a browser limits the length of one string.

    Only a picture keeps its media type. Anything else can then only be saved, and cannot run in the page.
    """
    media_type = None
    for piece in archive.stream(capture.id):
        media_type = media_type or image_type(piece) or "application/octet-stream"
        opening = f'<script type="text/plain" data-file="{capture.sha256}" data-type="{media_type}">'
        yield opening.encode() + b64encode(piece) + b"</script>"
