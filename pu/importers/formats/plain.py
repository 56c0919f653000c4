"""The plain form: JSONL, a JSON array or CSV with `text` and, optionally, `id`, `session`, `speaker`, `role`, `at`."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, TextIO

from pu.importers.formats.shared.owner import listing, speaker_key
from pu.importers.message import Item, Message, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.csv_table import column_key, find_columns, read_table
from pu.importers.readers.json_stream import json_array, json_lines, json_values, mended
from pu.importers.readers.source import Source, bad_row, in_row
from pu.importers.readers.timestamps import Timestamps
from pu.model import limits
from pu.model.errors import PuError, quoted
from pu.text.encoding import detect_encoding, open_text

_NAMES = {
    "text": "text content message body msg messagetext messagebody utterance 内容 消息内容 消息 正文 文本",
    "id": "id ref messageid msgid uuid 消息id 编号 序号",
    "session": "session sessionid conversation conversationid thread threadid chat chatid channel 会话 对话",
    "speaker": "speaker speakername author sender sendername from username user name 发言人 说话人 发送人 发送者 作者",
    "role": "role 角色",
    "at": "at timestamp datetime createdat created createtime sentat sent ts when date 日期时间 发送时间 创建时间 日期",
    "time": "time 时间",  # The time of day beside a date, or else the date itself.
}
_SYNONYMS = {field: names.split() for field, names in _NAMES.items()}
_ROLE_WORDS = {
    "user": "user human me self owner 用户 我",
    "assistant": "assistant ai bot chatbot agent model gpt chatgpt claude 助手 机器人",
    "other": "other system developer tool function 其他 系统 对方",
    "derived": "derived",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_KINDS = {dict: "an object", list: "a list", bool: "true or false", float: "a number", int: "a number", str: "a string"}
_TEXT_HINT = "Name the one that holds the words `text`."

_WRAPPERS = ("messages", "conversations", "conversation", "turns", "history", "data", "items", "rows", "records")
_ARRAY = r'\[\s*(?:[]["{]|[0-9]+\s*[],]|$)'
_OBJECT = r'\{\s*(?:["\'}]|\w+\s*:|$)'

_Row = tuple[int, Sequence[Any]]  # A line number, and a value or None for each of _NAMES.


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
    return (known > 1 and line <= 10) or (header == ["text"] and line == 1 and not probe.name.endswith(".txt"))


def is_json(head: str) -> bool:
    """Whether a file that begins so is meant as JSON, as a note that begins with [[a link]] or [1] is not."""
    return bool(re.match(r"""\s*(?:\[\s*)?\{\s*["']|\s*\[\s*(?:"|\]\s*$)""", head))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    """Each row of `source` in order, with its text exactly as written. The form is told from the content."""
    encoding = detect_encoding(source, options.encoding)
    timestamps = Timestamps(options.date_order, lambda: (_moment(*row[5:]) for _, row in _rows(source, encoding)))
    me = speaker_key(options.me) if options.me else None
    guessed: dict[str, str] = {}  # The role of each speaker whose rows give none.
    for line, (text, ref, session, speaker, role, at, time) in _rows(source, encoding):
        try:
            text = _text(text)
            if not text or text.isspace():
                yield Skipped("empty")
                continue
            speaker, given = _label(speaker, "speaker"), _label(role, "role")
            role = _role(given, speaker, me)
            if me and speaker and not given:
                guessed[speaker] = role
            when = timestamps.read(_moment(at, time))
            yield Message(text, _label(ref, "id"), _label(session, "session"), speaker, role, when)
        except PuError as error:
            raise in_row(error, source.name, line) from None
    # It is not refused: without --me, every speaker here would be taken for the owner.
    if "other" in guessed.values() and "user" not in guessed.values():
        cause = f"Nobody in {source.name} is called {quoted(options.me)}, so no speaker there is taken for you."
        yield Notice(f"{cause} To credit yours, undo this import and pass --me with one of: {listing(list(guessed))}.")


def _has_text_key(head: str) -> bool:
    """Whether it is in an outermost object, or one that only wrappers enclose. Deeper, it is some program's data."""
    keys: list[str] = []  # The latest in each open object.
    for token in re.finditer(r'"((?:[^"\\]|\\.)*)"?(\s*:)?|[{}]', head):
        if token[0] == "{":
            keys.append("")
        elif token[0] == "}":
            del keys[-1:]
        elif token[2] and 0 < len(keys) <= 4:
            keys[-1] = column_key(token[1])
            if keys[-1] in _SYNONYMS["text"] and all(key in _WRAPPERS for key in keys[:-1]):
                return True
    return False


def _rows(source: Source, encoding: str) -> Iterator[_Row]:
    with open_text(source, encoding) as text:
        # JSON under a comment or a code fence is refused as JSON, not puzzled over as CSV.
        start = re.sub(r"^(?:(?:```|//|/\*|#).*\n\s*)+", "", _start(text))
    if re.match(_ARRAY, start):
        values = json_array
    elif re.match(_OBJECT, start):
        values = json_values if re.match(r'\{[ \t\r]*\n|.*[^}\s][ \t\r]*\n[ \t]+"', start) else json_lines
    else:
        with open_text(source, encoding, newline="") as text:
            yield from _table_rows(text, source.name)
        return
    with open_text(source, encoding) as text:
        yield from _json_rows(values(text, source.name), source.name)


def _start(text: TextIO) -> str:
    while chunk := text.read(4096):
        if chunk := chunk.lstrip():
            return chunk + text.read(4096)
    return ""


def _json_rows(values: Iterable[tuple[int, Any]], name: str) -> Iterator[_Row]:
    for line, value in values:
        if type(value) is not dict:
            problem = f"this is {_KINDS.get(type(value), 'null')}, not an object"
            raise bad_row(name, line, problem, 'Write each message like {"text": "Hello"}.')
        pick = _picker(tuple(value))
        if pick is not None:
            yield line, pick([*value.values(), None])
            continue
        inner = next((value[key] for key in value if key.lower() in _WRAPPERS and type(value[key]) is list), None)
        if inner is None:
            raise bad_row(name, line, f"there is no text key, only {_listed(value)}", _TEXT_HINT)
        about = find_columns(value, _SYNONYMS)
        named = [*value.values(), None][about.get("session", about.get("id", -1))]
        for _, (text, ref, session, *rest) in _json_rows(((line, each) for each in inner), name):
            yield line, (text, ref, named if session is None else session, *rest)


def _table_rows(text: TextIO, name: str) -> Iterator[_Row]:
    header, header_line, rows = read_table(text, name, _known_columns)
    if not header:
        return
    pick = _picker(tuple(header))
    if pick is None:
        raise PuError("no-text-column", f"{name} has no text column, only {_listed(header)}.", _TEXT_HINT)
    text_column = find_columns(header, _SYNONYMS)["text"]
    if header.count(header[text_column]) > 1:
        raise bad_row(name, header_line, f"two columns are named {quoted(header[text_column])}", "Rename one.")
    padding = [None] * len(header)
    for line, cells in rows:
        if len(cells) <= text_column:
            hint = "Put double quotes around a cell that holds a line break, or delete the row."
            raise bad_row(name, line, "the row ends before its text column", hint)
        yield line, pick([*cells, *padding])


def _known_columns(names: list[str]) -> int:
    columns = find_columns(names, _SYNONYMS)
    return len(columns) if "text" in columns else 0


@lru_cache(maxsize=256)
def _picker(names: tuple[str, ...]) -> Callable[[list[Any]], Sequence[Any]] | None:
    """What takes the fields from a row with these columns and a None after them. None if there is no text."""
    columns = find_columns(names, _SYNONYMS)
    if "text" not in columns:
        return None
    if "at" in columns and column_key(names[columns["at"]]) not in ("date", "日期"):
        columns.pop("time", None)
    return itemgetter(*(columns.get(field, -1) for field in _NAMES))


def _listed(names: Iterable[str]) -> str:
    shown = [quoted(name, 30) for name in names]
    return ", ".join(shown[:12]) + ", …" * (len(shown) > 12) or "an empty object"


def _moment(at: object, time: object) -> object:
    if time is None or time == "":
        return at
    if at is None or at == "":
        return time
    # A time column may itself hold the whole moment.
    return f"{at} {time}" if re.fullmatch(r"\D*[0-9]{1,2}(?:[:点].*|\D*)", str(time)) else time


def _text(value: object) -> str:
    if type(value) is list:
        value = "\n\n".join(filter(None, map(_block, value)))
    if type(value) is not str:
        if value is None or type(value) is int:
            return "" if value is None else str(value)
        raise PuError("bad-row", f"The text is {_KINDS[type(value)]}, not a string.", "Write it as a JSON string.")
    value = mended(value)
    if len(value if value.isascii() else value.encode()) > limits.TEXT_BYTES:
        raise limits.over_limit("a text capture", limits.TEXT_BYTES, "Split it, or attach it as a file.")
    return value


def _block(block: object) -> str:
    """The words in one part of a list of content, as chat APIs write it. A picture or a tool call has none."""
    if type(block) is dict and ("text" in block or "type" in block):
        block = block.get("text") if block.get("type") in (None, "text", "input_text", "output_text") else None
    if block is not None and type(block) is not str:
        raise PuError("bad-row", f"A part of the text is {_KINDS[type(block)]}.", "Write it as a JSON string.")
    return block or ""


def _label(value: object, what: str) -> str | None:
    if value is None:
        return None
    if type(value) is str:
        if value.isascii() and len(value) <= limits.LABEL_BYTES:
            return value.strip() or None
        return limits.label(mended(value), what)
    if type(value) is int or type(value) is float:
        return limits.label(str(value).removesuffix(".0"), what)  # pandas writes whole numbers as 7.0.
    raise PuError("bad-row", f"The {what} is {_KINDS[type(value)]}.", "Write it as a string or a number.")


@lru_cache(maxsize=256)
def _role(given: str | None, speaker: str | None, me: str | None) -> str:
    if given is not None:
        if given.casefold() not in _ROLES:
            hint = "Use user, assistant, other or derived, or rename the column if it means something else."
            raise PuError("bad-row", f"The role {quoted(given)} is not known.", hint)
        return _ROLES[given.casefold()]
    name = speaker and speaker_key(speaker)
    if name == "assistant":
        return "assistant"
    return "other" if me and name and name != me else "user"
