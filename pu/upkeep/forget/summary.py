"""Telling the person what a forget erases, and what related words it leaves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from pu.store.index import keys
from pu.upkeep.body_fields import entities_of, quotes_of
from pu.upkeep.forget.dependents import ErasureSet, captures_naming, own_words, records_about, records_naming

if TYPE_CHECKING:
    from pu.model.record_types import Body

# These types of record mean little apart from their targets, so they are counted and not listed.
INCIDENTAL = ("key", "decision", "close", "step", "evidence", "weight", "withdraw", "trait", "merge", "dismissal")
NAMES_IT = "names it"  # Why a record that names a forgotten entity is listed as staying.
_MOST_LISTED = 200
_OPENING_READ = 300  # How many characters of a record are read, of which white space is then squeezed out.
_OPENING_SHOWN = 100
_MOST_BYTES_PER_CHARACTER = 4


class Item(NamedTuple):
    id: str
    type: str
    text: str  # For what is erased, its opening, in a dry run only. For what stays, why it is listed.


def counts(erasing: ErasureSet) -> dict[str, int]:
    """How many records of each type are erased."""
    types = ["capture"] * len(erasing.captures) + [_shown_type(record.body) for record in erasing.records.values()]
    return dict(Counter(types))


def _shown_type(body: Body) -> str:
    return "original" if body["type"] == "file" and "kept" in body else body["type"]


def erased_items(erasing: ErasureSet, *, with_openings: bool) -> list[Item]:
    """The first few hundred of the records that are erased."""
    return list(islice(_erased_items(erasing, with_openings), _MOST_LISTED))


def _erased_items(erasing: ErasureSet, with_openings: bool) -> Iterator[Item]:
    def opening(text: str) -> str:
        return " ".join(text[:_OPENING_READ].split())[:_OPENING_SHOWN] if with_openings else ""

    for id, record in erasing.records.items():
        if record.body["type"] not in INCIDENTAL:
            names = [entity.name for entity in erasing.state.entities(entities_of(record.body))]
            text = " · ".join(filter(None, [*names, own_words(record)]))
            yield Item(id, _shown_type(record.body), opening(text))
    for capture in erasing.captures.values():
        data = erasing.view.data(capture) if with_openings and not capture.media else None
        if data:
            text = data[: _OPENING_READ * _MOST_BYTES_PER_CHARACTER].decode(capture.encoding, "replace")
        else:
            text = capture.name or ""
        yield Item(capture.id, "capture", opening(text))


def kept_items(erasing: ErasureSet, named_ids: list[str], sharing: list[str]) -> list[Item]:
    """The first few hundred of the records that stay, and hold the same or related words.

    `named_ids` are those that the person asked to forget, and `sharing` the captures with some of the same bytes.
    """
    found: dict[str, Item] = {}
    for item in _related(erasing, named_ids, sharing):
        if item.id not in erasing:
            found.setdefault(item.id, item)
            if len(found) == _MOST_LISTED:
                break
    return list(found.values())


def _related(erasing: ErasureSet, named_ids: list[str], sharing: list[str]) -> Iterator[Item]:
    """Each record that is related to an erased one, perhaps more than once, and perhaps erased itself."""
    for id in sharing:
        yield Item(id, "capture", "has the same bytes")
    yield from _related_by_quotes(erasing)
    yield from _emptied_entities(erasing)
    yield from _related_captures(erasing)
    for entity in erasing.state.entities(named_ids):
        for record in records_naming(erasing.state, entity):
            yield Item(record.body["id"], record.body["type"], NAMES_IT)
        for capture in captures_naming(erasing.state, entity):
            yield Item(capture.id, "capture", NAMES_IT)


def _related_by_quotes(erasing: ErasureSet) -> Iterator[Item]:
    for quoting in erasing.view.records(*map(keys.quoting, erasing.captures)):
        if quoting.body["type"] == "claim":
            yield Item(quoting.body["id"], "claim", "also rests on other words")
        elif quoting.body["type"] == "evidence":
            yield Item(quoting.body["target"], "claim", "also rests on other words")
    for record in erasing.records.values():
        for quote in quotes_of(record.body):
            if erasing.view.position(quote["capture"]) is not None:
                yield Item(quote["capture"], "capture", "was its source")


def _emptied_entities(erasing: ErasureSet) -> Iterator[Item]:
    for id in dict.fromkeys(id for record in erasing.records.values() for id in entities_of(record.body)):
        remaining = [record.body for record in records_about(erasing.view, id) if record.body["id"] not in erasing]
        if [body["type"] for body in remaining] == ["entity"]:
            yield Item(id, "entity", "is now only a name")


def _related_captures(erasing: ErasureSet) -> Iterator[Item]:
    for relation, id, target in erasing.view.scans.relations("attached_to", "corrects"):
        if target in erasing:
            yield Item(id, "capture", "corrects it" if relation == "corrects" else "is attached to it")
        elif id in erasing and relation == "corrects" and erasing.view.position(target) is not None:
            yield Item(target, "capture", "is its earlier version")
