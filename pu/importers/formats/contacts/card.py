"""A contact card as a message, whichever kind of file it came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pu.importers.reader_types import Card, CardField, ImportedMessage, Skipped
from pu.importers.readers.sanitize import clean_label, clean_message
from pu.model.names import name_key
from pu.model.package_data import read_word_lists

WORDS = read_word_lists(__package__, "words.txt")
_PLACES = [heading.removeprefix("place ") for heading in WORDS if heading.startswith("place ")]
_PLACE_OF = {word: place for place in _PLACES for word in WORDS[f"place {place}"]}
MOST_PREFERRED, NOT_PREFERRED = 1, 101
_NUMBERED_REF_CHARACTERS = 1000  # Leaves room for the number within the limit for a label.


class Detail(NamedTuple):
    field: str
    place: str | None  # Such as work or mobile.
    value: str
    quote: str  # The part of the card's text that gives it.
    preference: int = NOT_PREFERRED  # As vCard's PREF: 1 is the most preferred.


class Contact(NamedTuple):
    text: str
    uid: str | None
    name: str  # Empty for a company, a group, or a number with no name.
    aliases: list[str]
    details: list[Detail]


def place_in(words: str) -> str | None:
    """Work, home, mobile or other, if a label or a header says so."""
    # Chinese has no spaces, so it is cut into words of two characters.
    found = {_PLACE_OF.get(word) for word in re.findall("[a-zà-ÿ]+|[^\0-\xff]{2}", words.lower())}
    return next((place for place in _PLACES if place in found), None)


def full_name(given: str, middle: str, family: str) -> str:
    """A name in its usual order: Chinese, Japanese and Korean put the family name first, with no spaces."""
    if re.fullmatch("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+", given + middle + family):
        return family + middle + given
    return " ".join(f"{given} {middle} {family}".split())


def contact_messages(contacts: Iterable[Contact]) -> Iterator[ImportedMessage | Skipped]:
    """A message for each contact. Namesakes get different refs, so that one card is not taken to correct another."""
    cards: dict[str, dict[str, int]] = {}  # By ref, the number of each different text that has it.
    contacts = list(contacts)
    name_counts = Counter(name_key(name) for name, _ in {(contact.name, contact.text) for contact in contacts})
    for contact in contacts:
        name = clean_label(" ".join(contact.name.split())) if any(map(str.isalpha, contact.name)) else None
        ref = clean_label(contact.uid) or name or next((detail.value for detail in contact.details), None)
        if ref is None:
            yield Skipped("card with no name or details")
            continue
        namesakes = cards.setdefault(ref, {})
        number = namesakes.setdefault(contact.text, len(namesakes) + 1)
        if number > 1:
            ref = f"{ref[:_NUMBERED_REF_CHARACTERS]} ({number})"
        item = clean_message(contact.text, ref=ref, role="other")
        if name and isinstance(item, ImportedMessage):
            aliases = {name_key(alias): alias for alias in map(clean_label, contact.aliases) if alias}
            own_aliases = [alias for key, alias in aliases.items() if key not in name_counts]
            fields = _fields(contact.details, item.text)
            has_namesake = name_counts[name_key(name)] > 1
            item = item._replace(card=Card(name, own_aliases, fields, clean_label(contact.uid), has_namesake))
        yield item


def _fields(details: list[Detail], text: str) -> list[CardField]:
    """The details under field names that are all different, such as "phone", "phone (work)" and "phone (work) 2".

    The most preferred value of each kind gets the plain name.
    """
    fields: dict[str, CardField] = {}
    seen = set()
    counts: Counter[str] = Counter()
    for field, place, written, quote, _ in sorted(details, key=lambda detail: detail.preference):
        value, quote = clean_label(" ".join(written.split())), quote.strip()
        if not value or (field, value) in seen or quote not in text:
            continue
        seen.add((field, value))
        # Plain `address` and `city` mean where the person lives.
        is_workplace = place == "work" and field in ("address", "city", "country")
        name = f"{field} ({place})" if place and (is_workplace or field in fields) else field
        counts[name] += 1
        if counts[name] > 1:
            name = f"{name} {counts[name]}"
        fields[name] = name, value, quote
    return list(fields.values())
