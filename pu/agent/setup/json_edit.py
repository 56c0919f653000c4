"""Editing JSON in place, so that every byte outside the edit stays as its owner wrote it.

Comments and trailing commas, which some clients allow, are read past and kept.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from pu.model import limits

Path = Sequence[str | int]  # Keys and positions, from the top.
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TRAILING_COMMA = r",(?=\s*[\]}])"
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A member of an object or an element of an array, with its offsets in the text."""

    key: str | int
    start: int  # In an object, this is where the key starts.
    value_start: int
    end: int


def _blanked(text: str, pattern: str) -> str:
    """`text` with spaces for each match outside a string, so that all else keeps its offset and its line."""
    return re.sub(f"({_STRING})|{pattern}", lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _without_comments(text: str) -> str:
    return _blanked(text, _COMMENT)


def _plain(text: str) -> str:
    """`text` as plain JSON, with spaces for its comments and trailing commas."""
    return _blanked(_without_comments(text), _TRAILING_COMMA)


def load(text: str) -> dict[str, Any]:
    """As `load_plain`, but comments and trailing commas are allowed."""
    with suppress(ValueError):
        return load_plain(text)
    return load_plain(_plain(text))


def load_plain(text: str) -> dict[str, Any]:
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


def _skip_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object or array that opens here, and where it closes."""
    members: list[_Member] = []
    offset = _skip_space(text, opening + 1)
    while text[offset] not in "]}":
        key: str | int = len(members)
        start = offset
        if text[opening] == "{":
            key, offset = _DECODER.raw_decode(text, offset)
            colon = _skip_space(text, offset)
            offset = _skip_space(text, colon + 1)
        _, end = _DECODER.raw_decode(text, offset)
        members.append(_Member(key, start, value_start=offset, end=end))
        offset = _skip_space(text, end)
        if text[offset] == ",":
            offset = _skip_space(text, offset + 1)
    return members, offset


def _find_member(members: list[_Member], key: str | int) -> _Member | None:
    """The member with this key. If the key is written twice this is the last, which is the one clients read."""
    return next((member for member in reversed(members) if member.key == key), None)


def _indent_at(text: str, offset: int) -> str:
    """The white space that begins the line holding `offset`."""
    start = text.rfind("\n", 0, offset) + 1
    return text[start : _skip_space(text, start)]


def _format_value(text: str, value: object, indent: str | None) -> str:
    """`value` as JSON in the file's own indentation and line ends; on one line if `indent` is None."""
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace("\n", newline(text) + indent)


def _indent_unit(text: str) -> str:
    """One level of the file's indentation."""
    indented = re.search(r'\n([ \t]+)"', text)
    return indented[1] if indented else "  "


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def put(text: str, path: Path, value: object) -> str:
    """Set what is at `path`, making the containers on the way. A position past an array's end appends."""
    plain = _plain(text)
    if not plain.strip():
        after_comment = newline(text) if text.strip() and not text.endswith("\n") else ""
        return put(text + after_comment + "{}" + newline(text), path, value)
    opening = _skip_space(plain, 0)
    for depth, key in enumerate(path):
        members, closing = _members(plain, opening)
        member = _find_member(members, key)
        if member is None:
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _append_member(text, opening, members, closing, key, value)
        opening = member.value_start
    assert member is not None
    spans_lines = "\n" in text[member.value_start : member.end]
    indent = _indent_at(text, member.start) if spans_lines else None
    return text[: member.value_start] + _format_value(text, value, indent) + text[member.end :]


def _append_member(text: str, opening: int, members: list[_Member], closing: int, key: str | int, value: object) -> str:
    """Add a last member to the container between `opening` and `closing`, laid out like the others."""
    label = json.dumps(key) + ": " if isinstance(key, str) else ""
    content_end = len(text[:closing].rstrip())  # After the last member, its comma, and any comments that follow.
    if not members:
        outer = _indent_at(text, opening)
        indent = outer + _indent_unit(text)
        inside = newline(text) + indent + label + _format_value(text, value, indent) + newline(text) + outer
        return text[:content_end] + inside + text[closing:]
    last = members[-1]
    tail = text[last.end : content_end]
    if "\n" in text[opening : members[0].start] or "//" in tail:
        indent = _indent_at(text, last.start)
        addition = newline(text) + indent + label + _format_value(text, value, indent)
    else:
        addition = " " + label + _format_value(text, value, None)
    if "," in _without_comments(tail):
        return text[:content_end] + addition + "," + text[content_end:]
    return text[: last.end] + "," + tail + addition + text[content_end:]


def delete(text: str, path: Path) -> str:
    """Take out the member at `path`, which must exist, with one comma. The comments around it stay."""
    plain = _plain(text)
    opening = _skip_space(plain, 0)
    for key in path:
        container = opening
        members, closing = _members(plain, container)
        member = _find_member(members, key)
        assert member is not None
        opening = member.value_start
    assert member is not None
    number = members.index(member)
    is_last = member == members[-1]
    start = members[number - 1].end if number else container + 1
    end = closing if is_last else members[number + 1].start
    before, after = text[start : member.start], text[member.end : end]
    if "," in _without_comments(after):
        after = _without_comma(after)
    else:
        before = _without_comma(before)
    return text[:start] + _joined_gaps(before, after, is_first=number == 0, is_last=is_last) + text[end:]


def _without_comma(gap: str) -> str:
    """What stands between two members, less the comma that separates them."""
    offset = _without_comments(gap).find(",")
    return gap if offset < 0 else gap[:offset] + gap[offset + 1 :]


def _joined_gaps(before: str, after: str, *, is_first: bool, is_last: bool) -> str:
    """What is left of the white space and comments on both sides of a member that is taken out."""
    if is_first and not (before + after).strip():
        return "" if is_last else before
    # A line comment would swallow whatever came to stand after it on its line.
    if "//" in before and not after.startswith(("\n", "\r\n")):
        return before + after
    return before.rstrip() + after
