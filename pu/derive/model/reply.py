"""Finding the items in a model's reply, and checking their shape. Nothing here reads the archive."""

import json
import re
from typing import Any, NamedTuple

from pu.facts.remember_request import ClaimInput, FollowupInput, LinkInput, Mention
from pu.model import limits
from pu.model.errors import PuError, quoted
from pu.text.memory_frame import without_recalled

_OBJECT_START = re.compile(r'\{\s*"')
_ITEM_START = re.compile(r'\{\s*"capture"\s*:\s*"?(\w*)')
_END_OF_THINKING = re.compile(r"^\s*(?:</think>|\.\.\.done thinking\.)", re.MULTILINE)
_MOST_FALSE_STARTS = 1000  # Each costs a pass over the reply.
_MOST_IN_A_LIST = 200

Part = Mention | ClaimInput | LinkInput | FollowupInput
# The lists of an item, in the order that they are recorded, with the type of their entries.
PARTS: dict[str, type[Part]] = {
    "entities": Mention,
    "claims": ClaimInput,
    "links": LinkInput,
    "followups": FollowupInput,
}
_LISTS_OF_TEXT = ("cues", "aliases", "about", "against")
_OTHER_TYPES = {"unset": (bool,), "footprint": (bool,), "confidence": (int, float), "salience": (int,)}


class Broken(NamedTuple):
    """What began as an item, and is cut off or is not JSON."""

    capture: str


def items_in(reply: str) -> list[object]:
    """The objects with a `capture`, wherever they stand: in an array, on lines, in a code fence or among prose.

    A model's thinking aloud and an echo of the prompt's captures are passed over.
    """
    text = _END_OF_THINKING.split(without_recalled(reply), 1)[-1]
    decoder = json.JSONDecoder(strict=False)
    found: list[object] = []
    place = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, place)):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            value, end = {}, start.end()
            if item_start := _ITEM_START.match(text, start.start()):
                found.append(Broken(item_start[1]))
        if "capture" in value:
            found.append(value)
            place = end
        else:  # It may be a wrapper, with the items inside it.
            false_starts += 1
            place = start.end()
    return found


def bad_reply(cause: str, hint: str = "") -> PuError:
    return PuError("bad-reply", cause, hint)


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise bad_reply(f"{name} is not a list.")
    if len(value) > _MOST_IN_A_LIST:
        raise bad_reply(f"{name} has more than {_MOST_IN_A_LIST} entries.")
    return value


def as_text(value: object, name: str) -> str:
    """A whole number is forgiven, since a model often writes 2019 for "2019"."""
    if type(value) not in (str, int):
        raise bad_reply(f"{name} is not text.")
    limits.encodable(str(value), name)
    return str(value)


def checked_value(value: Any, name: str) -> Any:
    """The value of the key `name`, which is refused if it is of the wrong type."""
    if name in _LISTS_OF_TEXT:
        return [as_text(entry, f"An entry of {name}") for entry in as_list(value, name)]
    if name == "evidence":
        sources = [_checked_object(entry, ("capture", "quote"), ("capture", "quote")) for entry in as_list(value, name)]
        return [(source["capture"], source["quote"]) for source in sources]
    if name not in _OTHER_TYPES:
        return as_text(value, name)
    if type(value) not in _OTHER_TYPES[name]:
        raise bad_reply(f"{name} cannot be {quoted(value)}.")
    return value


def _checked_object(value: object, allowed: tuple[str, ...], required: tuple[str, ...]) -> dict[str, Any]:
    """A key that is null counts as left out."""
    if not isinstance(value, dict):
        raise bad_reply("It is not an object.")
    given = {name: entry for name, entry in value.items() if entry is not None}
    if unknown := [name for name in given if name not in allowed]:
        raise bad_reply(f"It takes no {quoted(unknown[0])}.")
    if missing := [name for name in required if name not in given]:
        raise bad_reply(f"It has no {missing[0]}.")
    return {name: checked_value(entry, name) for name, entry in given.items()}


def part(list_name: str, value: object) -> Part:
    """One entry of a list in PARTS."""
    record = PARTS[list_name]
    required = tuple(name for name in record._fields if name not in record._field_defaults)
    return record(**_checked_object(value, record._fields, required))
