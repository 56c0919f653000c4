"""What each view of the page asks of the library, and what its buttons do."""

from collections.abc import Callable, Mapping
from threading import Lock, Thread
from typing import Any

from pu.archive import Archive
from pu.model.errors import NotFoundError, PuError, UsageError, quoted
from pu.recall.browsing import PAGE, paged

Query = Mapping[str, str]
_BY = "dashboard"


def _page(query: Query) -> int:
    text = query.get("page") or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 8):
        raise UsageError("usage", f"There is no page {quoted(text)}.", "Give a whole number.")
    return int(text)


def image_type(head: bytes) -> str | None:
    """By its first bytes, never by its name. SVG is left out: it can hold script."""
    for opening, kind in ((b"\x89PNG\r\n\x1a\n", "png"), (b"\xff\xd8\xff", "jpeg"), (b"GIF8", "gif")):
        if head.startswith(opening):
            return f"image/{kind}"
    return "image/webp" if head[:4] + head[8:12] == b"RIFFWEBP" else None


class Checks:
    """Validating reads the whole archive, so it runs beside the page, which asks again until it is done."""

    def __init__(self, archive: Archive) -> None:
        self._archive, self._lock = archive, Lock()
        self._thread: Thread | None = None
        self._head: str | None = None
        self._found: dict[str, Any] = {}

    def run(self) -> None:
        try:
            self._found = {"validation": self._archive.validate(), "review": self._archive.review()}
        except PuError as error:
            self._found = {"failure": str(error)}

    def latest(self, head: str | None, *, again: bool = False, patience: float = 0.05) -> dict[str, Any]:
        with self._lock:
            if not (self._thread and self._thread.is_alive()) and (again or head != self._head or not self._found):
                self._head, self._thread = head, Thread(target=self.run, daemon=True)
                self._thread.start()
            thread = self._thread
        if thread:
            thread.join(patience)
        return self._found | {"running": bool(thread and thread.is_alive())}


class Views:
    def __init__(self, archive: Archive, patience: float = 0.02) -> None:
        self._archive, self._checks, self._patience = archive, Checks(archive), patience

    def data(self, view: str, query: Query) -> object:
        if view not in VIEWS:
            raise NotFoundError("not-found", f"There is no view {quoted(view)}.", "Go back to the overview.")
        return VIEWS[view](self, query)

    def overview(self, query: Query) -> object:
        archive = self._archive
        status = archive.status()
        waiting = {
            "proposals": len(archive.pending()),
            "flags": len(archive.open_flags()),
            "open": len(archive.check()),
        }
        entities = archive.directory().items[:8]
        return {
            "status": status,
            "activity": archive.activity(),
            "waiting": waiting,
            "due": archive.due()[:PAGE],
            "entities": entities,
        }

    def entities(self, query: Query) -> object:
        return self._archive.directory(query.get("q", ""), _page(query))

    def entity(self, query: Query) -> object:
        at = query.get("at") or None
        clocks = {"on": at} if query.get("clock") == "valid" else {"as_of": at}
        return {"dossier": self._archive.dossier(query.get("id", ""), page=_page(query), **clocks)}

    def stops(self, query: Query) -> object:
        return self._archive.stops(query.get("id", ""))

    def card(self, query: Query) -> object:
        card = self._archive.card(query.get("a", ""), query.get("b", ""))
        captures = [capture._replace(text=capture.text and capture.text[:400]) for capture in card.captures]
        return card._replace(claims={layer: some[-PAGE:] for layer, some in card.claims.items()}, captures=captures)

    def source(self, query: Query) -> object:
        return self._archive.setting(query.get("id", ""), claim=query.get("claim"))

    def waiting(self, query: Query) -> object:
        archive, page = self._archive, _page(query)
        lists: dict[str, list[Any]] = {
            "proposals": archive.pending(),
            "flags": archive.open_flags(),
            "followups": archive.followups(),
        }
        return {name: paged(items, page) for name, items in lists.items()}

    def timeline(self, query: Query) -> object:
        layer, page = query.get("layer", "fact"), _page(query)
        return {
            name: self._archive.events(layer=layer, dated=name == "dated", page=page) for name in ("dated", "undated")
        }

    def captures(self, query: Query) -> object:
        return self._archive.latest(_page(query))

    def ask(self, query: Query) -> object:
        return self._archive.ask(query.get("q", ""))

    def checks(self, query: Query) -> object:
        found = self._checks.latest(self._archive.status().head, again="again" in query, patience=self._patience)
        reports = {name: found[name] for name in ("validation", "review") if name in found}
        return found | {
            name: {"status": r.status, "checked": r.checked, "findings": paged(r.findings, _page(query))}
            for name, r in reports.items()
        }

    def act(self, action: str, id: str, force: bool) -> object:
        if action not in ACTIONS:
            raise NotFoundError("not-found", f"There is no action {quoted(action)}.", "Reload the page.")
        return ACTIONS[action](self._archive, id, force)


VIEWS: dict[str, Callable[[Views, Query], object]] = {
    name: getattr(Views, name)
    for name in (
        "overview",
        "entities",
        "entity",
        "stops",
        "card",
        "source",
        "waiting",
        "timeline",
        "captures",
        "ask",
        "checks",
    )
}
ACTIONS: dict[str, Callable[[Archive, str, bool], object]] = {
    "confirm": lambda archive, id, force: archive.confirm(id, force=force, by=_BY),
    "reject": lambda archive, id, _: archive.reject(id, by=_BY),
    "revert": lambda archive, id, _: archive.revert(id, by=_BY),
    "resolve": lambda archive, id, _: archive.resolve(id, by=_BY),
    "close": lambda archive, id, _: archive.close_followup(id),
}
