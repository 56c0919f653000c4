"""A contact card as a message, whichever kind of file it came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pu.importers.message import Card, Message, Skipped
from pu.importers.readers.sanitize import entry, label
from pu.model.names import name_key

_PLACES = {
    "mobile": "mobile cell iphone 手机",
    "work": "work business office company 工作 公司 单位 商务",
    "home": "home personal 家庭 住宅",
    "other": "other 其他",
}
_PLACE_OF = {word: place for place, words in _PLACES.items() for word in words.split()}


class Detail(NamedTuple):
    field: str
    place: str | None  # Such as work or mobile.
    value: str
    quote: str


class Contact(NamedTuple):
    text: str
    uid: str | None
    name: str  # Empty for a company, a group, or a number with no name.
    aliases: list[str]
    details: list[Detail]


def place_in(words: str) -> str | None:
    """Work, home, mobile or other, if a label or a header says so."""
    found = {_PLACE_OF.get(word) for word in re.findall("[a-z]+|[^\0-\x7f]{2}", words.lower())}
    return next((place for place in _PLACES if place in found), None)


def full_name(given: str, middle: str, family: str) -> str:
    if re.fullmatch("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+", given + middle + family):
        return family + middle + given
    return " ".join(f"{given} {middle} {family}".split())


def messages(contacts: Iterable[Contact]) -> Iterator[Message | Skipped]:
    """A message for each contact. Namesakes get different refs, so that one card is not taken to correct another."""
    cards: dict[str, dict[str, int]] = {}
    for contact in contacts:
        name = label(" ".join(contact.name.split())) if any(map(str.isalpha, contact.name)) else None
        ref = label(contact.uid) or name or next((detail.value for detail in contact.details), None)
        if ref is None:
            yield Skipped("card with no name or details")
            continue
        namesakes = cards.setdefault(ref, {})
        number = namesakes.setdefault(contact.text, len(namesakes) + 1)
        item = entry(contact.text, ref=ref if number == 1 else f"{ref[:1000]} ({number})", role="other")
        if name and isinstance(item, Message):
            aliases = {name_key(alias): alias for alias in map(label, contact.aliases) if alias}
            aliases.pop(name_key(name), None)
            item = item._replace(card=Card(name, list(aliases.values()), _fields(contact.details, item.text)))
        yield item


def _fields(details: list[Detail], text: str) -> list[tuple[str, str, str]]:
    fields: dict[str, tuple[str, str, str]] = {}
    seen = set()
    counts: Counter[str] = Counter()
    for field, place, written, quote in details:
        value, quote = label(" ".join(written.split())), quote.strip()
        if not value or (field, value) in seen or quote not in text:
            continue
        seen.add((field, value))
        # Plain `address` and `city` mean where the person lives.
        away = place == "work" and field in ("address", "city", "country")
        name = f"{field} ({place})" if place and (away or field in fields) else field
        counts[name] += 1
        name += f" {counts[name]}" * (counts[name] > 1)
        fields[name] = name, value, quote
    return list(fields.values())
