"""Finding the statements of a TOML text, so that some can be edited and the rest left alone."""

from __future__ import annotations

import json
import re
import sys
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

Key = tuple[str, ...]

_FULL_PARSER = "tomllib"  # In the standard library from Python 3.11.
_CONTROL = r"\x00-\x08\x0a-\x1f\x7f"
_ESCAPE = r'\\(?:[btnfr"\\]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})'
_COMMENT = rf"#[^{_CONTROL}]*"
_BLANK = re.compile(r"[ \t]*")
_GAP = re.compile(rf"(?:[ \t]|\r?\n|{_COMMENT})*")
_LINE_END = re.compile(rf"[ \t]*(?:{_COMMENT})?(?:\r?\n|\Z)")
_BARE = re.compile(r"[A-Za-z0-9_-]+")
_STRING = re.compile(rf""""(?:[^"\\{_CONTROL}]|{_ESCAPE})*"|'[^'{_CONTROL}]*'""")
_LONG_STRING = re.compile(rf'"""(?:[^\\]|{_ESCAPE}|\\[ \t]*\r?\n)*?"{{3,5}}' + r"|'''.*?'{3,5}", re.DOTALL)
_DIGITS = r"[0-9](?:_?[0-9])*"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
_SCALAR = re.compile(
    rf"true|false|[+-]?(?:inf|nan)|[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:[Tt ]{_TIME}(?:[Zz]|[+-][0-9]{{2}}:[0-9]{{2}})?)?"
    rf"|{_TIME}|0x[0-9A-Fa-f_]+|0o[0-7_]+|0b[01_]+|[+-]?(?:0|(?=[1-9]){_DIGITS})(?:\.{_DIGITS})?(?:[eE][+-]?{_DIGITS})?"
)
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}


class Statement(NamedTuple):
    """A table's header, or one `key = value`."""

    key: Key  # From the top of the document.
    kind: str  # "table", "array" (of tables) or "value"
    start: int  # Of its first line.
    end: int  # Past its last line.
    span: tuple[int, int] = (0, 0)  # Of the value.
    value: Any = None  # Strings and arrays are read; anything else is None.


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def fail(self, problem: str) -> NoReturn:
        line = self.text.count("\n", 0, self.at) + 1
        raise ValueError(f"line {line}: {problem}")

    def take(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found and found[0]

    def accept(self, mark: str) -> bool:
        found = self.text.startswith(mark, self.at)
        self.at += len(mark) * found
        return found

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            self.fail(f"expected {mark}")

    def key(self) -> Key:
        parts: list[str] = []
        while not parts or self.accept("."):
            self.take(_BLANK)
            quoted = self.take(_STRING)
            parts.append(_unquoted(quoted, 1) if quoted else self.take(_BARE) or self.fail("expected a key"))
            self.take(_BLANK)
        return tuple(parts)

    def value(self) -> Any:
        if self.text.startswith(('"""', "'''"), self.at):
            return _unquoted(self.take(_LONG_STRING) or self.fail("a string is not closed, or has a bad escape"), 3)
        if self.text.startswith(('"', "'"), self.at):
            return _unquoted(self.take(_STRING) or self.fail("a string is not closed, or has a bad escape"), 1)
        if self.accept("["):
            return self.items("]")
        if self.accept("{"):
            self.items("}")
        elif not self.take(_SCALAR):
            self.fail("expected a value")
        return None

    def items(self, closing: str) -> list[Any]:
        found: list[Any] = []
        while True:
            self.take(_GAP)
            if self.accept(closing):
                return found
            if closing == "}":
                self.key()
                self.expect("=")
                self.take(_BLANK)
            found.append(self.value())
            self.take(_GAP)
            if not self.accept(","):
                self.expect(closing)
                return found

    def statement(self, table: Key) -> Statement:
        start = self.text.rfind("\n", 0, self.at) + 1
        if self.accept("["):
            repeated = self.accept("[")
            found = Statement(self.key(), "array" if repeated else "table", start, 0)
            self.expect("]]" if repeated else "]")
        else:
            key = table + self.key()
            self.expect("=")
            self.take(_BLANK)
            first, value = self.at, self.value()
            found = Statement(key, "value", start, 0, (first, self.at), value)
        if self.take(_LINE_END) is None:
            self.fail("expected the end of the line")
        return found._replace(end=self.at)


def _unquoted(text: str, marks: int) -> str:
    def unescaped(found: re.Match[str]) -> str:
        return chr(int(found[0][2:], 16)) if found[0][1] in "uU" else _ESCAPED.get(found[0][1], "")

    inner = re.sub(r"\A\r?\n", "", text[marks:-marks])
    return inner if text[0] == "'" else re.sub(rf"{_ESCAPE}|\\\s+", unescaped, inner)


def scan(text: str) -> list[Statement]:
    """Every statement, in order. Raises ValueError with the reason if the text is not TOML."""
    scanner = _Scanner(text)
    statements: list[Statement] = []
    table: Key = ()
    defined: dict[Key, str] = {}
    try:
        while scanner.take(_GAP) is not None and scanner.at < len(text):
            found = scanner.statement(table)
            key = found.key
            if found.kind == defined.get(key) == "array":  # Each of its tables has keys of its own.
                defined = {other: kind for other, kind in defined.items() if other[: len(key)] != key}
            parents = [key[:depth] for depth in range(1, len(key))]
            reopened = defined.get(key) == "implied" and found.kind == "table"
            if (key in defined and not reopened) or "value" in map(defined.get, parents):
                scanner.at = found.start
                scanner.fail(f"{'.'.join(key)} is defined twice")
            for parent in parents:
                defined.setdefault(parent, "dotted" if found.kind == "value" else "implied")
            defined[key] = found.kind
            table = table if found.kind == "value" else key
            statements.append(found)
        if _FULL_PARSER in sys.stdlib_module_names:
            import_module(_FULL_PARSER).loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return statements


def spelt(value: str | list[str]) -> str:
    """JSON's strings and arrays of them are TOML's too, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
