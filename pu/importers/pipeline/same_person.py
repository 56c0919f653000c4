"""The evidence that a contact card is of the same person as an earlier one. A name alone is none."""

import re

from pu.importers.reader_types import Card
from pu.model.records import Capture

_EMAIL = re.compile(r"[\w.+'-]+@[\w.-]*\w")
_NUMBER = re.compile(r"[0-9][0-9 ()./-]*")
_FEWEST_PHONE_DIGITS = 5  # A shorter number is an extension or a service, which many people share.
_FEWEST_LOCAL_DIGITS = 7  # So many must agree if only one of two numbers has its country or area code.
_SHORTEST_GLOBAL_UID = 16  # A shorter one may be a row's number, which another address book gives to someone else.


def is_same_person(card: Card, earlier: Capture) -> bool:
    """Whether the two have a UID, an email address or a phone number in common.

    For a card that has none of these, the same name at the same employer will do.
    """
    text = (earlier.text or "").casefold()
    if not (card.uid or _values(card, "email") or _values(card, "phone") or card.has_namesake):
        employers = {name.casefold() for name in _values(card, "employer")}
        return card.name == earlier.ref and any(value.strip() in employers for value in re.split("[:;\n]", text))
    if card.uid and card.uid == earlier.ref:
        has_same_name = all(part in text for part in card.name.casefold().split())
        if has_same_name or len(card.uid) >= _SHORTEST_GLOBAL_UID:
            return True
    if any(email.casefold() in _EMAIL.findall(text) for email in _values(card, "email")):
        return True
    numbers = list(map(_digits, _NUMBER.findall(text)))
    return any(_is_same_number(_digits(phone), number) for phone in _values(card, "phone") for number in numbers)


def _values(card: Card, kind: str) -> list[str]:
    """Those of all the fields of one kind, such as "phone" and "phone (work)"."""
    return [value for field, value, _ in card.fields if field.partition(" ")[0] == kind]


def _digits(number: str) -> str:
    """Without the zeros that are dialled first."""
    return re.sub("[^0-9]", "", number).lstrip("0")


def _is_same_number(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if shorter == longer:
        return len(shorter) >= _FEWEST_PHONE_DIGITS
    return len(shorter) >= _FEWEST_LOCAL_DIGITS and longer.endswith(shorter)
