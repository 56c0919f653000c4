"""The dashboard as one read-only file. It holds what the server would answer, at every stop of each slider."""

import json
import os
from base64 import b64encode
from collections import deque
from collections.abc import Iterator
from hashlib import sha256
from itertools import combinations
from typing import Any, NamedTuple

from pu.archive import Archive
from pu.dashboard import assets, checks
from pu.dashboard.views import Views, image_type
from pu.model.errors import PuError
from pu.model.records import jsonable
from pu.model.vocabulary import LAYERS
from pu.store import location, platform

_FIRST_VIEWS = ("overview", "status", "waiting", "entities", "checks", "captures")
_MARK = '<meta name="generator" content="pu dashboard">'
_PAGES = 10  # Of each list.
_ANSWERS = 20_000
_PICTURE_BYTES, _ALL_PICTURES = 4 << 20, 64 << 20

Request = tuple[str, dict[str, str]]


class Written(NamedTuple):
    path: str
    size: int
    complete: bool  # False if the archive has more than the page holds.


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(item)


def _onward(view: str, query: dict[str, str], data: Any) -> Iterator[Request]:
    """Where the page can go from this answer."""
    if view == "stops":
        yield from (("entity", query | {"clock": clock, "at": at}) for clock, moments in data.items() for at in moments)
    for found in _objects(data):
        ids = [*found.get("entity_ids", ()), *([found["id"]] if {"name", "type"} <= found.keys() else ())]
        yield from ((view, {"id": id}) for id in ids for view in ("entity", "stops"))
        yield from (("card", {"a": a, "b": b}) for a, b in combinations(sorted(found.get("entity_ids", ())), 2))
        for neighbour in found.get("neighbours", ()):
            yield "card", dict(zip("ab", sorted((found["entity"]["id"], neighbour["id"])), strict=True))
        yield from (("source", {"id": quote["capture"], "claim": found["id"]}) for quote in found.get("quotes", ()))
        if "role" in found:
            ids = [found.get(name) for name in ("capture", "id", "derived_from", "corrects", "attached_to")]
            yield from (("source", {"id": id}) for id in ids if id)


class _Crawl:
    def __init__(self, archive: Archive) -> None:
        *_, reports = checks.reports(archive)
        self.archive, self.views = archive, Views(archive, lambda again: reports)
        self.answers: dict[str, Any] = {}
        self.shared: dict[str, int] = {}  # Each claim as JSON. One that many frames show is stored once.
        self.pictures: dict[str, str] = {}
        self.complete = True
        self._room = _ALL_PICTURES

    def _packed(self, value: Any) -> Any:
        if isinstance(value, dict) and "quotes" in value:
            return {"$": self.shared.setdefault(json.dumps(value, ensure_ascii=False), len(self.shared))}
        if isinstance(value, dict):
            return {key: self._packed(item) for key, item in value.items()}
        return [self._packed(item) for item in value] if isinstance(value, list) else value

    def _picture(self, capture: dict[str, Any]) -> None:
        if not (capture["media"] or "").startswith("image/") or capture["id"] in self.pictures:
            return
        if capture["size"] > min(_PICTURE_BYTES, self._room):
            self.complete = False
        elif kind := image_type(data := self.archive.raw(capture["id"])):
            self.pictures[capture["id"]] = f"data:{kind};base64,{b64encode(data).decode()}"
            self._room -= len(data)

    def run(self) -> None:
        queue: deque[Request] = deque((view, {}) for view in _FIRST_VIEWS)
        queue.extend(("timeline", {"layer": layer}) for layer in LAYERS)
        while queue:
            view, query = queue.popleft()
            key = view + "?" + "&".join(f"{name}={query[name]}" for name in sorted(query))
            if key in self.answers:
                continue
            if len(self.answers) >= _ANSWERS:
                self.complete = False
                break
            try:
                data = jsonable(self.views.data(view, query))
                if view == "source":
                    self._picture(data["capture"])
            except PuError as error:
                data = {"error": {"code": error.code, "message": str(error)}}
            self.answers[key] = self._packed(data)
            queue.extend(_onward(view, query, data))
            if "at" not in query and any(found.get("more") for found in _objects(data)):
                page = int(query.get("page", 0)) + 1
                self.complete &= page < _PAGES
                queue.extend([(view, query | {"page": str(page)})] if page < _PAGES else [])


def _allowed(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _is_replaceable(path: str) -> bool:
    """Whether nothing is lost by writing there: it is empty, or an earlier export."""
    try:
        if not os.path.isfile(path):
            return not os.path.exists(path)
        with open(path, "rb") as file:
            opening = file.read(1024)
    except OSError as error:
        raise platform.refusal(error, "read", path) from error
    return not opening or _MARK.encode() in opening


def export(archive: Archive, to: str) -> Written:
    path = location.absolute(to)
    if location.is_within(path, [os.path.join(archive.path, folder) for folder in ("memory", "sources")]):
        raise PuError("bad-path", f"{path} is inside the archive.", "Export to another place.")
    if not _is_replaceable(path):
        raise PuError("exists", f"{path} is there already, and is not an earlier export.", "Choose another name.")
    crawl = _Crawl(archive)
    crawl.run()
    held = {"answers": crawl.answers, "shared": list(map(json.loads, crawl.shared)), "pictures": crawl.pictures}
    # With no "<" in it, nothing in the data can end its element.
    data = json.dumps(held, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    style, script = assets.read("style.css"), assets.script()
    policy = f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)};"
    policy += " img-src data:; base-uri 'none'; form-action 'none'"
    head = f'{_MARK}<meta http-equiv="Content-Security-Policy" content="{policy}"><style>{style}</style>'
    page = assets.document(
        head, f'<script id="held" type="application/json">{data}</script><script>{script}</script>'
    ).encode()
    try:
        platform.write_whole(path, [page])
    except OSError as error:
        raise platform.refusal(error, "write", path) from error
    return Written(path, len(page), crawl.complete)
