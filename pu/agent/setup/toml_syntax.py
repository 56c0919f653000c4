"""Finding the statements of a TOML text, so that some can be edited and the rest left alone."""

from __future__ import annotations

import json
import re
import sys
from typing import Any, Literal, NamedTuple, NoReturn

Key = tuple[str, ...]

# The tokens of TOML 1.0.
_CONTROL = r"\x00-\x08\x0a-\x1f\x7f"
_ESCAPE = r'\\(?:[btnfr"\\]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})'
_COMMENT = rf"#[^{_CONTROL}]*"
_BLANK = re.compile(r"[ \t]*")
_GAP = re.compile(rf"(?:[ \t]|\r?\n|{_COMMENT})*")  # White space, line ends and comments.
_LINE_END = re.compile(rf"[ \t]*(?:{_COMMENT})?(?:\r?\n|\Z)")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_STRING = re.compile(rf""""(?:[^"\\{_CONTROL}]|{_ESCAPE})*"|'[^'{_CONTROL}]*'""")
_MULTILINE_STRING = re.compile(rf'"""(?:[^\\]|{_ESCAPE}|\\[ \t]*\r?\n)*?"{{3,5}}' + r"|'''.*?'{3,5}", re.DOTALL)
_DIGITS = r"[0-9](?:_?[0-9])*"
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
_DATE_TIME = rf"[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:[Tt ]{_TIME}(?:[Zz]|[+-][0-9]{{2}}:[0-9]{{2}})?)?"
_PREFIXED_INTEGER = r"0x[0-9A-Fa-f_]+|0o[0-7_]+|0b[01_]+"
_DECIMAL = rf"[+-]?(?:0|(?=[1-9]){_DIGITS})(?:\.{_DIGITS})?(?:[eE][+-]?{_DIGITS})?"
_SCALAR = re.compile(rf"true|false|[+-]?(?:inf|nan)|{_DATE_TIME}|{_TIME}|{_PREFIXED_INTEGER}|{_DECIMAL}")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}


class Statement(NamedTuple):
    """A table's header, or one `key = value`."""

    key: Key  # From the top of the document.
    kind: Literal["table", "array", "value"]  # "array" is the header of an array of tables.
    start: int  # Of its first line.
    end: int  # Past its last line.
    value_span: tuple[int, int] = (0, 0)
    value: Any = None  # Strings and arrays are read; anything else is None.


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.offset = text, 0

    def fail(self, problem: str) -> NoReturn:
        line = self.text.count("\n", 0, self.offset) + 1
        raise ValueError(f"line {line}: {problem}")

    def take(self, pattern: re.Pattern[str]) -> str | None:
        """Move past the pattern and return its text, if it comes next."""
        found = pattern.match(self.text, self.offset)
        if not found:
            return None
        self.offset = found.end()
        return found[0]

    def accept(self, mark: str) -> bool:
        """Move past `mark`, if it comes next."""
        found = self.text.startswith(mark, self.offset)
        if found:
            self.offset += len(mark)
        return found

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            self.fail(f"expected {mark}")

    def key(self) -> Key:
        parts: list[str] = []
        while not parts or self.accept("."):
            self.take(_BLANK)
            if quoted := self.take(_STRING):
                parts.append(_string_value(quoted, quote_length=1))
            else:
                parts.append(self.take(_BARE_KEY) or self.fail("expected a key"))
            self.take(_BLANK)
        return tuple(parts)

    def string(self, pattern: re.Pattern[str], quote_length: int) -> str:
        written = self.take(pattern) or self.fail("a string is not closed, or has a bad escape")
        return _string_value(written, quote_length)

    def value(self) -> Any:
        """Move past a value. Return it if it is a string or an array, and otherwise None."""
        if self.text.startswith(('"""', "'''"), self.offset):
            return self.string(_MULTILINE_STRING, quote_length=3)
        if self.text.startswith(('"', "'"), self.offset):
            return self.string(_STRING, quote_length=1)
        if self.accept("["):
            return self.items("]")
        if self.accept("{"):
            self.items("}")
        elif not self.take(_SCALAR):
            self.fail("expected a value")
        return None

    def items(self, closing: str) -> list[Any]:
        """The values of an array or an inline table, whose opening bracket has been read."""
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
        """The next statement. `table` is the key of the last header."""
        start = self.text.rfind("\n", 0, self.offset) + 1
        if self.accept("["):
            is_array = self.accept("[")
            key = self.key()
            self.expect("]]" if is_array else "]")
            return Statement(key, "array" if is_array else "table", start, end=self.line_end())
        key = table + self.key()
        self.expect("=")
        self.take(_BLANK)
        value_start = self.offset
        value = self.value()
        value_span = (value_start, self.offset)
        return Statement(key, "value", start, end=self.line_end(), value_span=value_span, value=value)

    def line_end(self) -> int:
        """Move past the end of the line, and return the new offset."""
        if self.take(_LINE_END) is None:
            self.fail("expected the end of the line")
        return self.offset


def _string_value(text: str, quote_length: int) -> str:
    """What a TOML string stands for, given as it is written, with its quotation marks."""

    def unescaped(found: re.Match[str]) -> str:
        letter, digits = found[0][1], found[0][2:]
        if letter in "uU":
            return chr(int(digits, 16))
        return _ESCAPED.get(letter, "")  # A backslash at the end of a line stands for nothing.

    inner = re.sub(r"\A\r?\n", "", text[quote_length:-quote_length])
    return inner if text[0] == "'" else re.sub(rf"{_ESCAPE}|\\\s+", unescaped, inner)


class _DefinedKeys:
    """The keys that a document has defined so far, in order to refuse one that is defined twice."""

    def __init__(self) -> None:
        # How each was defined: by a statement of that kind, or as a parent of a header ("implied") or of a dotted key.
        self._kinds: dict[Key, Literal["table", "array", "value", "implied", "dotted"]] = {}

    def add(self, statement: Statement) -> bool:
        """Note the statement's key. False if it clashes with an earlier one."""
        key = statement.key
        if statement.kind == "array" and self._kinds.get(key) == "array":  # Each of its tables starts afresh.
            self._kinds = {other: kind for other, kind in self._kinds.items() if other[: len(key)] != key}
        parents = [key[:depth] for depth in range(1, len(key))]
        names_implied_table = statement.kind == "table" and self._kinds.get(key) == "implied"
        is_repeated = key in self._kinds and not names_implied_table
        is_inside_value = any(self._kinds.get(parent) == "value" for parent in parents)
        if is_repeated or is_inside_value:
            return False
        for parent in parents:
            self._kinds.setdefault(parent, "dotted" if statement.kind == "value" else "implied")
        self._kinds[key] = statement.kind
        return True


def scan(text: str) -> list[Statement]:
    """Every statement, in order. Raises ValueError with the reason if the text is not TOML."""
    scanner = _Scanner(text)
    statements: list[Statement] = []
    table: Key = ()
    defined = _DefinedKeys()
    try:
        scanner.take(_GAP)
        while scanner.offset < len(text):
            statement = scanner.statement(table)
            if not defined.add(statement):
                scanner.offset = statement.start
                scanner.fail(f"{'.'.join(statement.key)} is defined twice")
            if statement.kind != "value":
                table = statement.key
            statements.append(statement)
            scanner.take(_GAP)
        if sys.version_info >= (3, 11):  # The standard library's parser finds the faults that this scanner lets by.
            import tomllib

            tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return statements


def format_value(value: str | list[str]) -> str:
    """A string or a list of strings as TOML. That is the same as JSON, except that TOML must escape DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
