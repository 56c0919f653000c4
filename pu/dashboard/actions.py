"""What the page's buttons do. Each function here serves POST /api/ACTION."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pu.archive import Archive
from pu.model.errors import NotFoundError, PuError, UsageError, quoted

_DECIDED_BY = "dashboard"
_SHORT_BODY_BYTES = 4096
_LIST_BODY_BYTES = 64 << 10
_NOTE_BODY_BYTES = 2 << 20  # page/write.js has the same limit, to say so before a note is sent.


class Body:
    """The JSON object that was posted. A value that is missing or of the wrong type is refused when it is read."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values

    def text(self, name: str) -> str:
        value = self._values.get(name)
        if not isinstance(value, str):
            raise UsageError("usage", f"The request has no text as its {name}.", "Reload the page.", argument=name)
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self._values.get(name) is None else self.text(name)

    def optional_texts(self, name: str) -> list[str] | None:
        value = self._values.get(name)
        if value is None or (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            return value
        raise UsageError("usage", f"The request has no list as its {name}.", "Reload the page.", argument=name)

    def flag(self, name: str) -> bool:
        return self._values.get(name) is True

    @property
    def id(self) -> str:
        """An id that is all digits may have been sent as a number."""
        id = self._values.get("id")
        return str(id) if isinstance(id, int) else self.text("id")


class Action(NamedTuple):
    run: Callable[[Archive, Body], object]
    max_body_bytes: int = _SHORT_BODY_BYTES
    needs_whole_archive: bool = False  # It writes as the owner, so it is refused while what is private is left out.


def _act(archive: Archive, body: Body) -> object:
    seen, replacing = body.optional_text("seen"), body.optional_texts("replacing")
    return archive.act(body.text("action"), body.id, seen=seen, replacing=replacing, by=_DECIDED_BY)


def _capture(archive: Archive, body: Body) -> object:
    kept = archive.capture(body.text("text"), private=body.flag("private"), key=body.optional_text("key"))
    return {"id": kept.id}


def _edit(archive: Archive, body: Body) -> object:
    """The new words are `text`, or else the exact bytes of the capture `like`, which is how an edit is undone."""
    like = body.optional_text("like")
    words = body.text("text") if like is None else archive.raw(like)
    return {"id": archive.edit(body.id, words, if_latest=True).id}


def _accept(archive: Archive, body: Body) -> object:
    return archive.accept(body.id, value=body.optional_text("value"), due=body.optional_text("due"))[0]


ACTIONS = {
    "act": Action(_act, _LIST_BODY_BYTES),
    "capture": Action(_capture, _NOTE_BODY_BYTES, needs_whole_archive=True),
    "edit": Action(_edit, _NOTE_BODY_BYTES, needs_whole_archive=True),
    "private": Action(lambda archive, body: {"id": archive.edit(body.id, private=True).id}, needs_whole_archive=True),
    "accept": Action(_accept, _LIST_BODY_BYTES, needs_whole_archive=True),
    "dismiss": Action(lambda archive, body: archive.dismiss(body.id)[0], needs_whole_archive=True),
    # These do not say what state they saw. They are kept for scripts; the page uses "act".
    "confirm": Action(lambda archive, body: archive.confirm(body.id, force=body.flag("force"), by=_DECIDED_BY)),
    "reject": Action(lambda archive, body: archive.reject(body.id, by=_DECIDED_BY)),
    "revert": Action(lambda archive, body: archive.revert(body.id, by=_DECIDED_BY)),
    "resolve": Action(lambda archive, body: archive.resolve(body.id, by=_DECIDED_BY)),
    "close": Action(lambda archive, body: archive.close_followup(body.id)),
}


def max_body_bytes(name: str) -> int:
    return ACTIONS[name].max_body_bytes if name in ACTIONS else _SHORT_BODY_BYTES


def run(archive: Archive, name: str, body: Body, *, public: bool) -> object:
    if name not in ACTIONS:
        raise NotFoundError("not-found", f"There is no action {quoted(name)}.", "Reload the page.", action=name)
    if public and ACTIONS[name].needs_whole_archive:
        cause = "This dashboard leaves out what is private, so it writes no notes."
        raise PuError("owner-only", cause, "Use one that shows the whole archive.", job=name)
    return ACTIONS[name].run(archive, body)
