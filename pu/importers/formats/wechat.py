"""WeChat chats, in the CSV of WeChatMsg, PyWxDump, WeFlow and exporters like them."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from pu.importers.formats.shared.owner import owner_names
from pu.importers.reader_types import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.csv_table import column_key, find_columns, header_in, read_table
from pu.importers.readers.sanitize import UNDATABLE, clean_message
from pu.importers.readers.source import Source, bad_row, in_row
from pu.importers.readers.text_stream import encoding_of, open_text
from pu.importers.readers.timestamps import Timestamps, is_spreadsheet_number, needs_date_order, on_local_clock
from pu.model.errors import PuError
from pu.model.package_data import read_word_lists
from pu.model.time import When
from pu.model.vocabulary import Role


class _Row(NamedTuple):
    """The cells of one message. A field is empty if the file has no column for it. wechat.txt names the columns."""

    text: str
    kind: str
    subkind: str
    sent: str  # Whether the owner sent it.
    time: str
    spelled_time: str  # The same time again, written out.
    ref: str
    room: str
    remark: str  # The owner's own name for a contact.
    nickname: str
    sender: str


class _Speakers(NamedTuple):
    """What a first pass over a file shows of who speaks in it."""

    has_sent_flags: bool  # Whether any row says if the owner sent it.
    partners: set[str]  # The names in the rows that the owner received.
    unflagged: set[str]  # The names in the rows that do not say.
    named_in_sender: bool  # In WeChatMsg's file of all chats, Remark names the chat and Sender the speaker.


_WORDS = read_word_lists(__package__, "wechat.txt")
_SYNONYMS = {field: _WORDS[f"column {field}"] for field in _Row._fields}
_SENT = dict.fromkeys(_WORDS["sent"], True) | dict.fromkeys(_WORDS["received"], False)
_TEXT_KINDS = ("", *_WORDS["text kinds"])
_NOTICE_KINDS = "|".join(_WORDS["notice kinds"])
_QUOTING_REPLY = ("49", "57")  # Its kind and subkind.
_XML_CHARACTERS = 100_000  # A reply's own words are looked for in so much of its XML.
_SPREADSHEET_ID_CHARACTERS = 16  # A spreadsheet keeps 15 digits of a number, beside its sign, and zeroes the rest.
_OWNER = "我"


def recognises(probe: Probe) -> bool:
    return bool(header_in(probe.head, _known_columns))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    encoding = encoding_of(source, options.encoding)
    timestamps = Timestamps(
        options.date_order,
        lambda: (time for _, row in _rows(source, encoding) for time in (row.time, row.spelled_time)),
    )
    speakers = _survey_speakers(source, encoding)
    own_names: set[str] = set()
    if not speakers.has_sent_flags:
        own_names, notices = owner_names(source.name, options, sorted(speakers.unflagged - {""}))
        yield from notices
    for line, row in _rows(source, encoding):
        text = _words(row)
        if isinstance(text, Skipped):
            yield text
            continue
        try:
            at = _time(row, timestamps)
        except PuError as error:
            # These are faults of the whole column, which the person can put right.
            if error.code == "ambiguous-date" or needs_date_order(error) or is_spreadsheet_number(error):
                raise in_row(error, source.name, line) from None
            yield UNDATABLE
            continue
        sent = _was_sent(row)
        if sent is None and row.sent and speakers.has_sent_flags:
            yield Skipped("unreadable sender flag")
            continue
        speaker, text = _speaker_and_text(row, sent, text, speakers)
        role: Role = "user" if sent or speaker in own_names else "other"
        session = f"wechat:{row.room or _day(at)}"
        yield clean_message(text, at, ref=_ref(row.ref), session=session, speaker=speaker, role=role)


def _survey_speakers(source: Source, encoding: str) -> _Speakers:
    partners, unflagged = set(), set()
    has_sent_flags = named_in_sender = False
    for _, row in _rows(source, encoding):
        sent = _was_sent(row)
        if sent is None:
            unflagged.add(_name(row))
        else:
            has_sent_flags = True
            if not sent:
                partners.add(_name(row))
        named_in_sender = named_in_sender or row.sender == _OWNER
    return _Speakers(has_sent_flags, partners, unflagged, named_in_sender)


def _was_sent(row: _Row) -> bool | None:
    return _SENT.get(_code(row.sent))


def _speaker_and_text(row: _Row, sent: bool | None, text: str, speakers: _Speakers) -> tuple[str, str]:
    """Who spoke, and the text without the line in which a group chat gives the member's id."""
    speaker = row.sender if speakers.named_in_sender and row.sender and sent is not None else _name(row)
    if sent:
        # Some exporters name the partner in every row of a chat, even those that the owner sent.
        return (speaker if speaker and speaker not in speakers.partners else _OWNER), text
    if member := re.match(r"(wxid_\w+):\r?\n", text):
        names_no_member = not speaker or "@chatroom" in speaker
        return (member[1] if names_no_member else speaker), text[member.end() :]
    return speaker, text


def _known_columns(names: list[str]) -> int:
    """How many of these columns are known, or 0 if they are not the header of a WeChat export."""
    columns = find_columns(names, _SYNONYMS)
    keys = set(map(column_key, names))
    has_distinctive_column = "sent" in columns and not keys.isdisjoint(_WORDS["distinctive columns"])
    is_wechat = has_distinctive_column or keys.issuperset(_WORDS["chinese header"])
    return len(columns) if is_wechat and "text" in columns else 0


def _rows(source: Source, encoding: str) -> Iterator[tuple[int, _Row]]:
    with open_text(source, encoding, newline="") as text:
        header, _, rows = read_table(text, source.name, _known_columns, ragged=True)
        if header and not _known_columns(header):
            hint = "Export it again as CSV from WeChatMsg, PyWxDump or WeFlow."
            cause = f"{source.name} has no header that a WeChat exporter writes."
            raise PuError("bad-format", cause, hint, path=source.name)
        columns = find_columns(header, _SYNONYMS)
        positions = [columns.get(field, -1) for field in _Row._fields]
        # Some versions of WeChatMsg write more columns than they name. Elsewhere, a comma was left unquoted.
        ragged = "spelled_time" in columns
        for line, cells in rows:
            if not ragged and "".join(cells[len(header) :]).strip():
                hint = "Put double quotes around a cell that holds a separator."
                raise bad_row(source.name, line, f"the row has more cells than the header's {len(header)}", hint)
            cells += [""] * (
                len(header) + 1
            )  # For a short row, and for the fields at position -1, which have no column.
            yield line, _Row._make([cells[position].strip() for position in positions])


@lru_cache(maxsize=256)
def _code(cell: str) -> str:
    """A type or a flag, however a spreadsheet rewrote it: 1.0 and 1E+00 are 1."""
    with suppress(ValueError):
        return f"{float(cell.replace(',', '.')):g}"
    return cell.lower()


def _name(row: _Row) -> str:
    return row.remark or row.nickname or row.sender


def _words(row: _Row) -> str | Skipped:
    """What the speaker typed, or why the row has no such words."""
    kind, text = _code(row.kind), row.text
    if text.startswith(('{"src"', '{"msg"')):  # Early PyWxDump wraps the words in JSON.
        with suppress(ValueError, RecursionError):
            if (wrapped := json.loads(text)).keys() == {"src", "msg"} and type(wrapped["msg"]) is str:
                text = wrapped["msg"]
    if kind in _TEXT_KINDS:
        return text
    if (kind, _code(row.subkind)) == _QUOTING_REPLY or "引用" in kind or kind in ("quote", "reply"):
        if text.startswith("<"):
            title = re.search(r"<title>(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))</title>", text[:_XML_CHARACTERS], re.DOTALL)
            text = (title[1] or html.unescape(title[2] or "")) if title else ""
        # What is quoted was said by someone else, and has its own row.
        return re.split(r"\n\[?引用[]:：]", text)[0].strip() or Skipped("quoted reply without its text")
    return Skipped("notice" if re.search(_NOTICE_KINDS, kind) else "media")


def _time(row: _Row, timestamps: Timestamps) -> When | None:
    try:
        at = timestamps.read(row.time)
    except PuError:
        if not row.spelled_time:
            raise
        at = None
    return on_local_clock(at or timestamps.read(row.spelled_time))


def _day(at: When | None) -> str:
    """The day, which serves as the session where a file names no chat. TalkerId changes with each backup, so cannot."""
    if at is None:
        return "undated"
    return at.iso()[: len("YYYY-MM-DD")] if at.zoned else at.calendar()


def _ref(cell: str) -> str | None:
    """A message's id, unless a spreadsheet has rounded it, after which different messages can share one."""
    was_rounded = len(cell) > _SPREADSHEET_ID_CHARACTERS and cell.endswith("000")
    return cell if re.fullmatch("-?[1-9][0-9]*", cell) and not was_rounded else None
