"""What each view of the page asks of the library, and what its buttons do."""

from collections.abc import Callable, Mapping
from typing import Any

from pu.archive import Archive
from pu.model.errors import NotFoundError, UsageError, quoted
from pu.recall.browse import paged

Query = Mapping[str, str]
Reports = Callable[[bool], dict[str, Any]]  # Given whether to check again.
_OPENING = 400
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


class Views:
    def __init__(self, archive: Archive, reports: Reports) -> None:
        self._archive, self._reports = archive, reports

    def data(self, view: str, query: Query) -> object:
        if view not in VIEWS:
            raise NotFoundError("not-found", f"There is no view {quoted(view)}.", "Go back to the overview.")
        return VIEWS[view](self, query)

    def overview(self, query: Query) -> object:
        archive = self._archive
        return {"activity": archive.activity(), "backlog": archive.backlog(), "entities": archive.directory().items[:8]}

    def status(self, query: Query) -> object:
        """Apart from the overview, which need not wait while every blob is weighed."""
        status = self._archive.status()
        snapshot = status.last_snapshot and status.last_snapshot.created
        return {"size": sum(status.bytes.values()), "last_snapshot": snapshot}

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
        openings = [
            capture._asdict() | {"text": text[:_OPENING], "start": 0, "length": len(text)}
            for capture in card.captures
            for text in [capture.text or capture.name or ""]
        ]
        claims = {layer: paged(some[::-1], _page(query)) for layer, some in card.claims.items()}
        # As pairs, so that no key of an answer is ever the user's text.
        return card._asdict() | {"claims": claims, "captures": openings, "shared": list(card.shared.items())}

    def source(self, query: Query) -> object:
        return self._archive.setting(query.get("id", ""), claim=query.get("claim"))

    def waiting(self, query: Query) -> object:
        return self._archive.agenda(_page(query))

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
        page, found = _page(query), self._reports("again" in query)
        made = (name for name in ("validation", "review") if name in found)
        return found | {name: found[name] | {"findings": paged(found[name]["findings"], page)} for name in made}

    def act(self, action: str, id: str, force: bool) -> object:
        if action not in ACTIONS:
            raise NotFoundError("not-found", f"There is no action {quoted(action)}.", "Reload the page.")
        return ACTIONS[action](self._archive, id, force)


VIEWS: dict[str, Callable[[Views, Query], object]] = {
    name: getattr(Views, name)
    for name in (
        "overview",
        "status",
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
