"""The versions of a capture, each of which corrects the one before."""

from pu.model.records import Capture
from pu.store.index.view import View


def versions(view: View, typed_id: str, most: int) -> list[Capture]:
    """The latest version, and then each that it goes back to."""
    found = [view.latest_version(view.named_capture(typed_id))]
    while len(found) < most and found[-1].corrects and (earlier := view.capture(found[-1].corrects)):
        found.append(earlier)
    return found
