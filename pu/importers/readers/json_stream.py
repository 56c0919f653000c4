"""Strict JSON, read one record at a time. NaN, a repeated key and deep nesting are refused, with the line."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from math import isinf
from typing import Any, NoReturn, TextIO

from pu.importers.readers.source import bad_row
from pu.importers.readers.text_stream import RECORD_CHARACTERS, lines
from pu.model.errors import PuError, quoted
from pu.model.limits import JSON_DEPTH, over_limit

_CHUNK = 1 << 20
_LONGEST_TOKEN = 16  # Apart from strings, a token that is cut short fails this close to the cut.
_SPACE = " \t\r\n"
_NOT_SPACE = re.compile(f"[^{_SPACE}]")
_TRAILING_COMMA = "JSON allows no comma before a closing bracket"
_BRACKETS_PER_LEVEL = 2  # A text with no room for so many brackets need not be searched for deep nesting.
_HINT = "Mend it there, or export the file again."


class _Refused(ValueError):
    """Something that Python's json would let through."""


def parse_json(text: str, name: str, line: int = 1) -> Any:
    """The one value in `text`, which starts on `line` of the file `name`."""
    try:
        value = _STRICT.decode(text)
    except (ValueError, RecursionError) as error:
        raise _parse_error(error, name, line, 0) from None
    if len(text) > _BRACKETS_PER_LEVEL * JSON_DEPTH and _deeper_than(JSON_DEPTH, value):
        raise _too_deep(name, line)
    return value


def json_lines(text: TextIO, name: str) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. Blank lines are ignored, as is a byte order mark where files were joined."""
    for number, line in enumerate(lines(text, name), 1):
        if line := line.lstrip("\ufeff").strip(_SPACE):
            yield number, parse_json(line, name, number)


def json_array(text: TextIO, name: str) -> Iterator[tuple[int, Any]]:
    """Each element of a top-level array with the line where it starts, holding little more than one in memory."""
    window = _Window(text, name)
    yield from _elements(window, name)
    if window.peek():
        raise bad_row(name, window.line, "there is more after the end of the JSON array", _HINT)


def json_records(text: TextIO, name: str) -> Iterator[Any]:
    """The records of a program's export: the elements of arrays, or values that follow one another.

    Nobody can mend such a file by hand, so NaN, a repeated key and a raw control character are let through.
    """
    window = _Window(text, name, _LENIENT)
    while start := window.peek():
        values = _elements(window, name) if start == "[" else [window.value(JSON_DEPTH)]
        for _, value in values:
            yield value


def _elements(window: _Window, name: str) -> Iterator[tuple[int, Any]]:
    """The first line and the value of each element of the array that starts at the window's position."""
    window.expect("[", "a JSON array should start here")
    if window.peek() != "]":
        yield window.value(JSON_DEPTH - 1)
        while window.peek() != "]":
            window.expect(",", "a comma or ] should be here")
            line = window.line
            if window.peek() == "]":
                raise bad_row(name, line, _TRAILING_COMMA, _HINT)
            yield window.value(JSON_DEPTH - 1)
    window.expect("]", "the array should end here")


def json_values(text: TextIO, name: str) -> Iterator[tuple[int, Any]]:
    """Values that follow one another over any number of lines, as jq prints them, each with its first line."""
    window = _Window(text, name)
    while window.peek():
        yield window.value(JSON_DEPTH)


class _Window:
    """A buffer over a text stream, which holds the value being parsed and counts the lines before it."""

    def __init__(self, text: TextIO, name: str, decoder: json.JSONDecoder | None = None) -> None:
        self._text, self._name, self._decoder = text, name, decoder or _STRICT
        self._buffer, self._position = "", 0
        self.line = 1

    def peek(self) -> str:
        """Move to the next character that is not a space and return it; "" at the end."""
        while (found := _NOT_SPACE.search(self._buffer, self._position)) is None:
            self._advance(len(self._buffer))
            if not self._extend():
                return ""
        self._advance(found.start())
        return found[0]

    def expect(self, character: str, problem: str) -> None:
        found = self.peek()
        if found != character:
            raise bad_row(self._name, self.line, problem if found else "the JSON is cut short", _HINT)
        self._position += 1

    def value(self, depth: int) -> tuple[int, Any]:
        """Parse the next value, which may nest `depth` levels, and return its first line and the value."""
        self.peek()
        line = self.line
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._position)
            except (ValueError, RecursionError) as error:
                if _may_be_cut(error) and self._extend():
                    continue
                raise _parse_error(error, self._name, line, self._position) from None
            # A value that ends near the end of the buffer may be a number with more digits still to be read.
            if end + _LONGEST_TOKEN < len(self._buffer) or not self._extend():
                break
        if end - self._position > _BRACKETS_PER_LEVEL * depth and _deeper_than(depth, value):
            raise _too_deep(self._name, line)
        self._advance(end)
        return line, value

    def _advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _extend(self) -> bool:
        """Read on, at least doubling what is pending so that a long value is parsed only a few times."""
        pending = len(self._buffer) - self._position
        if pending >= RECORD_CHARACTERS:
            raise over_limit(f"a JSON value ({self._name}, line {self.line})", RECORD_CHARACTERS, "Split it.")
        more = self._text.read(max(_CHUNK, pending))
        if more:
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)


def _may_be_cut(error: Exception) -> bool:
    """Whether parsing may have failed only because the buffer ends inside the value."""
    return isinstance(error, json.JSONDecodeError) and (
        error.msg.startswith("Unterminated string") or error.pos + _LONGEST_TOKEN >= len(error.doc)
    )


def _parse_error(error: Exception, name: str, line: int, start: int) -> PuError:
    """The error for a value that starts on `line`, at offset `start` of what was parsed."""
    if isinstance(error, RecursionError):
        return _too_deep(name, line)
    if not isinstance(error, json.JSONDecodeError):
        return bad_row(name, line, str(error) if isinstance(error, _Refused) else "a number is too long", _HINT)
    position = error.pos
    rest = error.doc[position : position + 80]
    if error.msg.startswith("Unterminated string") or not rest:
        problem = "the JSON is cut short"
    elif error.msg.startswith("Invalid control"):
        problem = f"a JSON string holds a raw {quoted(rest[0])}, which must be escaped"
    elif error.msg == "Extra data":
        problem = "there is more after the end of the JSON value"
    elif "trailing comma" in error.msg or (rest[0] in "]}" and error.doc[:position].rstrip().endswith(",")):
        problem = _TRAILING_COMMA
        position = error.doc.rindex(",", 0, error.pos + 1)  # Python 3.13 points at the comma, others at the bracket.
    else:
        problem = "this is not valid JSON, at " + quoted(rest.partition("\n")[0], 30)
    return bad_row(name, line + error.doc.count("\n", start, position), problem, _HINT)


def _too_deep(name: str, line: int) -> PuError:
    cause = f"{name}, line {line}: the limit for JSON nesting is {JSON_DEPTH} levels, and this goes deeper."
    return PuError("over-limit", cause, "Check that this is the file you meant.", path=name, line=line)


def _deeper_than(depth: int, value: Any) -> bool:
    """Whether objects and arrays nest more than `depth` levels. It goes level by level, without recursion."""
    level = [value] if type(value) in (dict, list) else []
    for _ in range(depth):
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
    return bool(level)


def _object_with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise _Refused(f"the key {quoted(key)} appears twice in one object")
            seen.add(key)
    return members


def _finite_float(text: str) -> float:
    number = float(text)
    if isinf(number):
        raise _Refused(f"the number {quoted(text)} is too large")
    return number


def _refuse_constant(text: str) -> NoReturn:
    raise _Refused(f"{text} is not a JSON value")


_STRICT = json.JSONDecoder(
    object_pairs_hook=_object_with_unique_keys, parse_float=_finite_float, parse_constant=_refuse_constant
)
_LENIENT = json.JSONDecoder(strict=False)
