"""Editing JSON in place, so that every byte outside the edit stays as its owner wrote it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from pu.model import limits

Place = Sequence[str | int]  # Keys and positions, from the top.
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    key: str | int
    start: int  # Of its key, in an object.
    value: int
    end: int


def load(text: str) -> dict[str, Any]:
    """The object that `text` holds; an empty one for a blank text. Raises ValueError with the reason if it is not."""

    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word} is not JSON")

    try:
        found = json.loads(text, parse_constant=refuse) if text.strip(" \t\r\n") else {}
    except json.JSONDecodeError as error:
        problem = "JSON has no comments" if text.startswith(("//", "/*", "#"), error.pos) else error.msg.lower()
        raise ValueError(f"line {error.lineno}, column {error.colno}: {problem}") from None
    except RecursionError:
        raise ValueError(f"it is nested more than {limits.JSON_DEPTH} deep") from None
    if not isinstance(found, dict):
        raise ValueError("it is not a JSON object")
    return found


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _members(text: str, opening: int) -> tuple[list[Member], int]:
    """The members of the object or array that opens here, and where it closes."""
    members: list[Member] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        key: str | int = len(members)
        start = at
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _skip(text, _skip(text, at) + 1)
        members.append(Member(key, start, at, _DECODER.raw_decode(text, at)[1]))
        at = _skip(text, members[-1].end)
        if text[at] == ",":
            at = _skip(text, at + 1)
    return members, at


def _last(members: list[Member], key: str | int) -> Member | None:
    """Of a key that is written twice, clients read the last."""
    return next((member for member in reversed(members) if member.key == key), None)


def _margin(text: str, at: int) -> str:
    start = text.rfind("\n", 0, at) + 1
    return text[start : _skip(text, start)]


def _spelt(text: str, value: object, margin: str | None) -> str:
    """`value` in the file's own indentation and line ends; on one line if there is no margin."""
    if margin is None:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False, indent=_step(text)).replace("\n", newline(text) + margin)


def _step(text: str) -> str:
    indented = re.search(r'\n([ \t]+)"', text)
    return indented[1] if indented else "  "


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def put(text: str, place: Place, value: object) -> str:
    """Set what is at `place`, making the containers on the way. A position past an array's end appends."""
    if not text.strip():
        text += "{}" + newline(text)
    opening = _skip(text, 0)
    for depth, key in enumerate(place):
        members, closing = _members(text, opening)
        member = _last(members, key)
        if member is None:
            for inner in reversed(place[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _added(text, opening, members, closing, key, value)
        opening = member.value
    assert member is not None
    margin = _margin(text, member.start) if "\n" in text[member.value : member.end] else None
    return text[: member.value] + _spelt(text, value, margin) + text[member.end :]


def _added(text: str, opening: int, members: list[Member], closing: int, key: str | int, value: object) -> str:
    label = json.dumps(key) + ": " if isinstance(key, str) else ""
    if not members:
        outer = _margin(text, opening)
        margin = outer + _step(text)
        inside = newline(text) + margin + label + _spelt(text, value, margin) + newline(text) + outer
        return text[: opening + 1] + inside + text[closing:]
    last = members[-1]
    if "\n" in text[opening : members[0].start]:
        margin = _margin(text, last.start)
        addition = newline(text) + margin + label + _spelt(text, value, margin)
    else:
        addition = " " + label + _spelt(text, value, None)
    return text[: last.end] + "," + addition + text[last.end :]


def delete(text: str, place: Place) -> str:
    """Take out the member at `place`, which must exist."""
    opening = _skip(text, 0)
    for key in place:
        container = opening
        members, closing = _members(text, container)
        member = _last(members, key)
        assert member is not None
        opening = member.value
    assert member is not None
    number = members.index(member)
    if len(members) == 1:
        return text[: container + 1] + text[closing:]
    if number:
        return text[: members[number - 1].end] + text[member.end :]
    return text[: member.start] + text[members[1].start :]
