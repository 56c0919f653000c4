"""The answers that an exported page holds ready: those about entities, claims and the archive as a whole.

They are found by following each link from the first views, and each position of each entity's time slider.
"""

import json
from collections import deque
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from pu.archive import Archive
from pu.dashboard import checks
from pu.dashboard.page_json import error_json, result_json
from pu.dashboard.views import Views
from pu.model.errors import PuError
from pu.model.vocabulary import LAYERS, ME

_FIRST_VIEWS = ("overview", "status", "waiting", "entities", "checks", "filters")

Request = tuple[str, dict[str, str]]  # A view and its query.


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Every JSON object in `value`, at any depth."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
            waiting.extend(item.values())
        elif isinstance(item, list):
            waiting.extend(item)


def _entity_requests(id: str) -> list[Request]:
    return [("entity", {"id": id}), ("stops", {"id": id})]


def _linked_requests(item: dict[str, Any]) -> Iterator[Request]:
    """The page of each entity that an object is or names, and the card of each pair."""
    about = item.get("entity_ids", [])
    is_entity = "name" in item and "type" in item
    for id in [*about, item["id"]] if is_entity else about:
        yield from _entity_requests(id)
    for a, b in combinations(sorted(about), 2):
        yield "card", {"a": a, "b": b}
    for neighbour in item.get("neighbours", ()):
        a, b = sorted((item["entity"]["id"], neighbour["id"]))
        yield "card", {"a": a, "b": b}


def _answer_key(view: str, query: dict[str, str]) -> str:
    """The name under which an answer is stored. `storedAnswer` in page/exported.js must build the same."""
    return view + "?" + "&".join(f"{name}={query[name]}" for name in sorted(query))


class Answers:
    """Gathers every answer about the present, and then those about past moments until a limit is met."""

    def __init__(self, archive: Archive) -> None:
        *_, final_reports = checks.reports(archive)
        self._views = Views(archive, lambda again: final_reports)
        self._present: deque[Request] = deque()
        self._past: deque[Request] = deque()
        self._asked: set[str] = set()
        self.by_key: dict[str, object] = {}
        self.shared_claims: dict[str, int] = {}  # The number of each distinct claim, by its JSON.

    def gather(self, most_past: int | None) -> int:
        """Returns the number of entities of which some past moment is left out."""
        for view in _FIRST_VIEWS:
            self._ask((view, {}))
        for layer in LAYERS:
            self._ask(("timeline", {"layer": layer}))
        for request in _entity_requests(ME):
            self._ask(request)
        past_gathered = 0
        while self._present or (self._past and past_gathered != most_past):
            if self._present:
                self._answer(*self._present.popleft())
            else:
                self._answer(*self._past.popleft())
                past_gathered += 1
        return len({query["id"] for _, query in self._past})

    def share_claims(self, value: object) -> object:
        """`value` with each claim replaced by {"$": its number}, so that one that many answers show is stored once."""
        if isinstance(value, dict) and "quotes" in value:
            claim = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
            if claim not in self.shared_claims:
                self.shared_claims[claim] = len(self.shared_claims)
                self._follow_links(value)
            return {"$": self.shared_claims[claim]}
        if isinstance(value, dict):
            return {key: self.share_claims(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.share_claims(item) for item in value]
        return value

    def _ask(self, request: Request) -> None:
        key = _answer_key(*request)
        if key not in self._asked:
            self._asked.add(key)
            (self._past if "at" in request[1] else self._present).append(request)

    def _follow_links(self, value: object) -> None:
        for item in _objects(value):
            for request in _linked_requests(item):
                self._ask(request)

    def _answer(self, view: str, query: dict[str, str]) -> None:
        key = _answer_key(view, query)
        try:
            answer: Any = self.share_claims(result_json(self._views.data(view, query)))
        except PuError as error:
            self.by_key[key] = error_json(error)
            return
        self.by_key[key] = answer
        self._follow_links(answer)
        if any(item.get("more") for item in _objects(answer)):
            self._ask((view, query | {"page": str(int(query.get("page", 0)) + 1)}))
        if view == "stops":
            for clock in ("recorded", "valid"):
                for moment in answer[clock]:
                    self._ask(("entity", query | {"clock": clock, "at": moment}))
