"""The plain form: JSONL, a JSON array or CSV with `text` and, optionally, `id`, `session`, `speaker`, `role`, `at`."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, TextIO

from pu.importers.formats.shared.owner import speaker_key
from pu.importers.reader_types import EarlierReading, ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.csv_table import column_key, find_columns, read_table
from pu.importers.readers.json_stream import json_array, json_lines, json_values
from pu.importers.readers.sanitize import without_surrogates
from pu.importers.readers.source import Source, bad_row, in_row
from pu.importers.readers.text_stream import encoding_of, open_text
from pu.importers.readers.timestamps import Timestamps
from pu.model import limits
from pu.model.errors import PuError, quoted
from pu.model.package_data import read_word_lists
from pu.model.vocabulary import ROLES, Role

_WORDS = read_word_lists(__package__, "plain.txt")
_FIELDS = ("text", "id", "session", "speaker", "other speaker", "sent", "role", "at", "time")
_SYNONYMS = {field: _WORDS[f"column {field}"] for field in _FIELDS}
_ROLE_OF_WORD = {word: role for role in ROLES for word in _WORDS[f"role {role}"]}
_ROLE_OF_SENT: dict[str, Role] = {**dict.fromkeys(_WORDS["sent"], "user"), **dict.fromkeys(_WORDS["received"], "other")}
_ROLE_OF_NAME: dict[str, Role] = {**_ROLE_OF_WORD, **dict.fromkeys(_WORDS["assistant names"], "assistant")}
_JSON_KINDS = {
    dict: "an object",
    list: "a list",
    bool: "true or false",
    float: "a number",
    int: "a number",
    str: "a string",
}
_TEXT_HINT = "Name the one that holds the words `text`."

_WRAPPERS = _WORDS["wrappers"]
_DEEPEST_TEXT_KEY = 4  # In objects, one inside another.
_LAST_HEADER_LINE = 10  # For a table in a file that is not named as one.
_START_CHARACTERS = 4096
_NAMES_SHOWN = 12

_LEADING_COMMENTS = r"^(?:(?:```|//|/\*|#).*\n\s*)+"
_OVER_SEVERAL_LINES = r'\{[ \t\r]*\n|.*[^}\s][ \t\r]*\n[ \t]+"'  # An object that does not end on its first line.
_ARRAY_START = r'\[\s*(?:[]["{]|[0-9]+\s*[],]|$)'
_OBJECT_START = r'\{\s*(?:["\'}]|\w+\s*:|$)'

_Row = tuple[int, Sequence[Any]]  # A line number, and a value or None for each of _FIELDS, in that order.


def recognises(probe: Probe) -> bool:
    """Whether this is JSON with a text key, or a table with a text column. Prose needs more to pass for a table."""
    if probe.name.endswith((".md", ".markdown")):
        return False
    if is_json(probe.head):
        return _has_text_key(probe.head)
    try:
        header, line, _ = read_table(io.StringIO(probe.head, newline=""), probe.name, _known_columns)
    except PuError:
        return False
    known = _known_columns(header)
    if probe.name.endswith((".csv", ".tsv")):
        return known > 0
    if known > 1:
        return line <= _LAST_HEADER_LINE
    return header == ["text"] and line == 1 and not probe.name.endswith(".txt")


def is_json(head: str) -> bool:
    """Whether a file that begins so is meant as JSON, as a note that begins with [[a link]] or [1] is not."""
    return bool(re.match(r"""\s*(?:\[\s*)?\{\s*["']|\s*\[\s*(?:"|\]\s*$)""", head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Each row of `source` in order, with its text exactly as written. The form is told from the content."""
    encoding = encoding_of(source, options.encoding)
    timestamps = Timestamps(options.date_order, lambda: _every_date(source, encoding))
    me = speaker_key(options.me) if options.me else None
    for line, (text, ref, session, speaker, other_speaker, sent, role, at, time) in _rows(source, encoding):
        try:
            text = _text(text)
            if not text or text.isspace():
                yield Skipped("empty")
                continue
            speaker = _speaker(speaker if other_speaker is None else other_speaker)
            role = _role(_label(role, "role"), None if sent is None else str(sent), speaker, me)
            if sent is not None and other_speaker is not None and role == "user":
                speaker = None  # Beside such a flag, a column like `handle` names the other party in every row.
            when = timestamps.read(_date_and_time(at, time))
            ref, session = _label(ref, "id"), _label(session, "session")
            message = ImportedMessage(text, ref, session, speaker, role or "user", when, role_presumed=role is None)
        except PuError as error:
            raise in_row(error, source.name, line) from None
        if other_speaker is not None and speaker:
            message = message._replace(earlier=(EarlierReading("plain", message._replace(speaker=None)),))
        yield message


def _every_date(source: Source, encoding: str) -> Iterator[object]:
    for _, (*_, at, time) in _rows(source, encoding):
        yield _date_and_time(at, time)


def _has_text_key(head: str) -> bool:
    """Whether a key for text is in an outermost object, or in one that only wrappers enclose.

    Anywhere else it is some program's data. `head` may end in mid-value, so it is scanned and not parsed.
    """
    open_keys: list[str] = []  # The latest key of each object that is open.
    for token in re.finditer(r'"(?P<string>(?:[^"\\]|\\.)*)"?(?P<colon>\s*:)?|[{}]', head):
        if token[0] == "{":
            open_keys.append("")
        elif token[0] == "}":
            del open_keys[-1:]
        elif token["colon"] and 0 < len(open_keys) <= _DEEPEST_TEXT_KEY:
            open_keys[-1] = column_key(token["string"])
            if open_keys[-1] in _SYNONYMS["text"] and all(key in _WRAPPERS for key in open_keys[:-1]):
                return True
    return False


def _rows(source: Source, encoding: str) -> Iterator[_Row]:
    with open_text(source, encoding) as text:
        # JSON under a comment or a code fence is refused as JSON, not puzzled over as CSV.
        start = re.sub(_LEADING_COMMENTS, "", _start(text))
    if re.match(_ARRAY_START, start):
        values = json_array
    elif re.match(_OBJECT_START, start):
        values = json_values if re.match(_OVER_SEVERAL_LINES, start) else json_lines
    else:
        with open_text(source, encoding, newline="") as text:
            yield from _table_rows(text, source.name)
        return
    with open_text(source, encoding) as text:
        yield from _json_rows(values(text, source.name), source.name)


def _start(text: TextIO) -> str:
    """The start of the text, from its first character that is not white space."""
    while chunk := text.read(_START_CHARACTERS):
        if chunk := chunk.lstrip():
            return chunk + text.read(_START_CHARACTERS)
    return ""


def _json_rows(values: Iterable[tuple[int, Any]], name: str) -> Iterator[_Row]:
    for line, value in values:
        if type(value) is not dict:
            problem = f"this is {_JSON_KINDS.get(type(value), 'null')}, not an object"
            raise bad_row(name, line, problem, 'Write each message like {"text": "Hello"}.')
        get_fields = _field_getter(tuple(value))
        if get_fields is not None:
            yield line, get_fields([*value.values(), None])
            continue
        yield from _wrapped_rows(value, name, line)


def _wrapped_rows(wrapper: dict[str, Any], name: str, line: int) -> Iterator[_Row]:
    """The messages in an object such as {"id": 7, "messages": [...]}. Its session or id is their default session."""
    messages = next((value for key, value in wrapper.items() if key.lower() in _WRAPPERS and type(value) is list), None)
    if messages is None:
        raise bad_row(name, line, f"there is no text key, only {_listed(wrapper)}", _TEXT_HINT)
    columns = find_columns(wrapper, _SYNONYMS)
    session_column = columns.get("session", columns.get("id"))
    default_session = None if session_column is None else list(wrapper.values())[session_column]
    for _, (text, ref, session, *rest) in _json_rows(((line, message) for message in messages), name):
        yield line, (text, ref, default_session if session is None else session, *rest)


def _table_rows(text: TextIO, name: str) -> Iterator[_Row]:
    header, header_line, rows = read_table(text, name, _known_columns)
    if not header:
        return
    get_fields = _field_getter(tuple(header))
    if get_fields is None:
        cause = f"{name} has no text column, only {_listed(header)}."
        raise PuError("no-text-column", cause, _TEXT_HINT, path=name, columns=header)
    text_column = find_columns(header, _SYNONYMS)["text"]
    if header.count(header[text_column]) > 1:
        raise bad_row(name, header_line, f"two columns are named {quoted(header[text_column])}", "Rename one.")
    padding = [None] * len(header)
    for line, cells in rows:
        if len(cells) <= text_column:
            hint = "Put double quotes around a cell that holds a line break, or delete the row."
            raise bad_row(name, line, "the row ends before its text column", hint)
        yield line, get_fields([*cells, *padding])


def _known_columns(names: list[str]) -> int:
    columns = find_columns(names, _SYNONYMS)
    # These do not make a line any likelier to be the header.
    return len(columns.keys() - {"other speaker", "sent"}) if "text" in columns else 0


@lru_cache(maxsize=256)
def _field_getter(names: tuple[str, ...]) -> Callable[[list[Any]], Sequence[Any]] | None:
    """A function that gives the values of `_FIELDS` in a row with these columns. None if no column holds text.

    The row must have a None added at its end, which is the value of each field that has no column.
    """
    columns = find_columns(names, _SYNONYMS)
    if "text" not in columns:
        return None
    if "at" in columns and column_key(names[columns["at"]]) not in _WORDS["dates without a time"]:
        columns.pop("time", None)
    if "speaker" in columns:
        columns.pop("other speaker", None)
    return itemgetter(*(columns.get(field, -1) for field in _FIELDS))


def _listed(names: Iterable[str]) -> str:
    shown = [quoted(name, 30) for name in names]
    if len(shown) > _NAMES_SHOWN:
        shown[_NAMES_SHOWN:] = ["…"]
    return ", ".join(shown) or "an empty object"


def _date_and_time(at: object, time: object) -> object:
    if time is None or time == "":
        return at
    if at is None or at == "":
        return time
    is_time_of_day = re.fullmatch(r"\D*[0-9]{1,2}(?:[:点].*|\D*)", str(time))
    return f"{at} {time}" if is_time_of_day else time  # A time column may hold the date as well.


def _text(value: object) -> str:
    if type(value) is list:
        value = "\n\n".join(filter(None, map(_block_text, value)))
    if type(value) is not str:
        if value is None:
            return ""
        if type(value) is int:
            return str(value)
        raise PuError("bad-row", f"The text is {_JSON_KINDS[type(value)]}, not a string.", "Write it as a JSON string.")
    value = without_surrogates(value)
    if len(value if value.isascii() else value.encode()) > limits.TEXT_BYTES:
        raise limits.over_limit("a text capture", limits.TEXT_BYTES, "Split it, or attach it as a file.")
    return value


def _block_text(block: object) -> str:
    """The words in one part of a list of content, as chat APIs write it. A picture or a tool call has none."""
    if type(block) is dict and ("text" in block or "type" in block):
        block = block.get("text") if block.get("type") in (None, "text", "input_text", "output_text") else None
    if block is not None and type(block) is not str:
        raise PuError("bad-row", f"A part of the text is {_JSON_KINDS[type(block)]}.", "Write it as a JSON string.")
    return block or ""


def _label(value: object, what: str) -> str | None:
    if value is None:
        return None
    if type(value) is str:
        if value.isascii() and len(value) <= limits.LABEL_BYTES:
            return value.strip() or None
        return limits.label(without_surrogates(value), what)
    if type(value) is int or type(value) is float:
        return limits.label(str(value).removesuffix(".0"), what)  # pandas writes whole numbers as 7.0.
    raise PuError("bad-row", f"The {what} is {_JSON_KINDS[type(value)]}.", "Write it as a string or a number.")


def _speaker(value: object) -> str | None:
    if type(value) is dict:
        value = next((value[key] for key in _WORDS["keys of a name"] if value.get(key)), value)
    return _label(value, "speaker")


@lru_cache(maxsize=256)
def _role(written_role: str | None, sent: str | None, speaker: str | None, me: str | None) -> Role | None:
    """The role that a row gives or implies; None if it may or may not be the owner's. `me` is a `speaker_key`."""
    if written_role is not None:
        if written_role.casefold() not in _ROLE_OF_WORD:
            hint = "Use user, assistant, other or derived, or rename the column if it means something else."
            raise PuError("bad-row", f"The role {quoted(written_role)} is not known.", hint, role=written_role)
        return _ROLE_OF_WORD[written_role.casefold()]
    if sent and (role := _ROLE_OF_SENT.get(sent.strip().casefold())):
        return role
    if not speaker:
        return None
    name = speaker_key(speaker)
    if name == me:
        return "user"
    return _ROLE_OF_NAME.get(name, "other" if me else None)
