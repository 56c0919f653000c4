"""The dashboard as one read-only file.

The file holds the server's answer to every request that the page can make, found by following each link from the
first views and each position of each entity's time slider.
"""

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
from pu.dashboard.page_json import error_json, result_json
from pu.dashboard.views import Views, image_type
from pu.model.errors import PuError
from pu.model.vocabulary import LAYERS
from pu.store import location, platform

_FIRST_VIEWS = ("overview", "status", "waiting", "entities", "checks", "captures")
_GENERATOR_TAG = '<meta name="generator" content="pu dashboard">'
_TAG_SEARCH_BYTES = 1024  # An earlier export has the tag within this many bytes of its start.
_MAX_PAGES = 10  # Of each list.
_MAX_ANSWERS = 20_000
_MAX_PICTURE_BYTES = 4 << 20
_MAX_TOTAL_PICTURE_BYTES = 64 << 20
_CAPTURE_ID_KEYS = ("capture", "id", "derived_from", "corrects", "attached_to")

Request = tuple[str, dict[str, str]]  # A view and its query.


class Written(NamedTuple):
    path: str
    size: int
    complete: bool  # False if the archive has more than the page holds.


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Every JSON object in `value`, at any depth."""
    if isinstance(value, dict):
        yield value
        for item in value.values():
            yield from _objects(item)
    elif isinstance(value, list):
        for item in value:
            yield from _objects(item)


def _linked_requests(view: str, query: dict[str, str], answer: Any) -> Iterator[Request]:
    """The requests that the page can make from this answer, apart from its next page."""
    if view == "stops":
        for clock, moments in answer.items():
            for moment in moments:
                yield "entity", query | {"clock": clock, "at": moment}
    for item in _objects(answer):
        yield from _entity_requests(item)
        yield from _source_requests(item)


def _entity_requests(item: dict[str, Any]) -> Iterator[Request]:
    """The page of each entity that an object is or names, and the card of each pair."""
    about = item.get("entity_ids", [])
    is_entity = "name" in item and "type" in item
    for id in [*about, item["id"]] if is_entity else about:
        yield "entity", {"id": id}
        yield "stops", {"id": id}
    for a, b in combinations(sorted(about), 2):
        yield "card", {"a": a, "b": b}
    for neighbour in item.get("neighbours", ()):
        a, b = sorted((item["entity"]["id"], neighbour["id"]))
        yield "card", {"a": a, "b": b}


def _source_requests(item: dict[str, Any]) -> Iterator[Request]:
    """The source view of each capture that an object is, quotes or refers to."""
    for quote in item.get("quotes", ()):
        yield "source", {"id": quote["capture"], "claim": item["id"]}
    if "role" in item:  # Only what has a speaker has a role: a capture, a hit, a quote.
        for key in _CAPTURE_ID_KEYS:
            if id := item.get(key):
                yield "source", {"id": id}


def _answer_key(view: str, query: dict[str, str]) -> str:
    """The name under which an answer is stored. `exportedAnswer` in page/api.js must build the same."""
    return view + "?" + "&".join(f"{name}={query[name]}" for name in sorted(query))


class _Crawler:
    """Gathers answers and pictures, nearest to the first views first, until there are no more or a limit is met."""

    def __init__(self, archive: Archive) -> None:
        *_, final_reports = checks.reports(archive)
        self._archive = archive
        self._views = Views(archive, lambda again: final_reports)
        self._picture_bytes_left = _MAX_TOTAL_PICTURE_BYTES
        self.answers: dict[str, object] = {}
        self.shared_claims: dict[str, int] = {}  # The number of each distinct claim, by its JSON.
        self.pictures: dict[str, str] = {}  # A data URL for each, by its capture's id.
        self.complete = True

    def run(self) -> None:
        queue: deque[Request] = deque((view, {}) for view in _FIRST_VIEWS)
        queue.extend(("timeline", {"layer": layer}) for layer in LAYERS)
        while queue:
            view, query = queue.popleft()
            key = _answer_key(view, query)
            if key in self.answers:
                continue
            if len(self.answers) >= _MAX_ANSWERS:
                self.complete = False
                break
            answer = self._fetch(view, query)
            self.answers[key] = self._share_claims(answer)
            queue.extend(_linked_requests(view, query, answer))
            # Of an entity at a past moment, only the first page is kept.
            if "at" not in query and any(item.get("more") for item in _objects(answer)):
                next_page = int(query.get("page", 0)) + 1
                if next_page < _MAX_PAGES:
                    queue.append((view, query | {"page": str(next_page)}))
                else:
                    self.complete = False

    def _fetch(self, view: str, query: dict[str, str]) -> object:
        try:
            answer = result_json(self._views.data(view, query))
            if view == "source":
                self._keep_picture(answer["capture"])
        except PuError as error:
            return error_json(error)
        return answer

    def _share_claims(self, value: object) -> object:
        """`value` with each claim replaced by {"$": its number}, so that one that many answers show is stored once."""
        if isinstance(value, dict) and "quotes" in value:
            claim = json.dumps(value, ensure_ascii=False)
            return {"$": self.shared_claims.setdefault(claim, len(self.shared_claims))}
        if isinstance(value, dict):
            return {key: self._share_claims(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._share_claims(item) for item in value]
        return value

    def _keep_picture(self, capture: dict[str, Any]) -> None:
        if not (capture["media"] or "").startswith("image/") or capture["id"] in self.pictures:
            return
        if capture["size"] > min(_MAX_PICTURE_BYTES, self._picture_bytes_left):
            self.complete = False
            return
        data = self._archive.raw(capture["id"])
        if media_type := image_type(data):
            self.pictures[capture["id"]] = f"data:{media_type};base64,{b64encode(data).decode()}"
            self._picture_bytes_left -= len(data)


def _csp_hash(text: str) -> str:
    """The source that allows exactly this script or style in a Content-Security-Policy."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _is_replaceable(path: str) -> bool:
    """Whether nothing is lost by writing there: it is empty, or an earlier export."""
    try:
        if not os.path.isfile(path):
            return not os.path.exists(path)
        with open(path, "rb") as file:
            start = file.read(_TAG_SEARCH_BYTES)
    except OSError as error:
        raise platform.storage_error(error, "read", path) from error
    return not start or _GENERATOR_TAG.encode() in start


def _html(crawler: _Crawler) -> str:
    contents = {
        "answers": crawler.answers,
        "shared": [json.loads(claim) for claim in crawler.shared_claims],
        "pictures": crawler.pictures,
    }
    # With no "<" in it, nothing in the data can end its element.
    data = json.dumps(contents, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    style, script = assets.style(), assets.script()
    policy = (
        f"default-src 'none'; script-src {_csp_hash(script)}; style-src {_csp_hash(style)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    head = f'{_GENERATOR_TAG}<meta http-equiv="Content-Security-Policy" content="{policy}"><style>{style}</style>'
    tail = f'<script id="held" type="application/json">{data}</script><script>{script}</script>'
    return assets.document(head, tail)


def export(archive: Archive, to: str) -> Written:
    """Write the page to the file `to`. It replaces only an empty file or an earlier export."""
    path = location.absolute(to)
    if location.is_within(path, [os.path.join(archive.path, folder) for folder in ("memory", "sources")]):
        raise PuError("bad-path", f"{path} is inside the archive.", "Export to another place.", path=path)
    if not _is_replaceable(path):
        cause = f"{path} is there already, and is not an earlier export."
        raise PuError("exists", cause, "Choose another name.", path=path)
    crawler = _Crawler(archive)
    crawler.run()
    page = _html(crawler).encode()
    try:
        platform.write_whole(path, [page])
    except OSError as error:
        raise platform.storage_error(error, "write", path) from error
    return Written(path, len(page), crawler.complete)
