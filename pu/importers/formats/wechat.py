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
from pu.importers.message import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.csv_table import column_key, find_columns, header_in, read_table
from pu.importers.readers.sanitize import UNDATABLE, entry
from pu.importers.readers.source import Source, bad_row, in_row
from pu.importers.readers.timestamps import Timestamps, on_local_clock
from pu.model.errors import PuError
from pu.model.time import When
from pu.text.encoding import detect_encoding, open_text


class _Row(NamedTuple):
    """Each field's default lists the keys of the columns that can hold it."""

    text: str = "strcontent msg content 内容 消息内容"
    kind: str = "typename type localtype msgtype 类型 消息类型"
    subkind: str = "subtype"
    sent: str = "issender issend 是否发送"
    time: str = "createtime 时间 发送时间"
    spelled_time: str = "strtime formattedtime"
    ref: str = "msgsvrid serverid"
    room: str = "roomname strtalker"
    remark: str = "remark 备注"
    nickname: str = "nickname 昵称"
    sender: str = "sender talker 发送人 发送者"


_SYNONYMS = {field: keys.split() for field, keys in _Row()._asdict().items()}
_SIGNS = frozenset(("strcontent", "msgsvrid", "talker", "talkerid", "typename", "localid", "是否发送"))
_SENT = {"1": True, "true": True, "是": True, "0": False, "false": False, "否": False}
_TEXT_KINDS = ("", "1", "text", "文本", "文字", "文本消息")
_NOTICE_KINDS = "10000|10002|50$|system|系统|通知|撤回|拍一拍|通话"
_OWNER = "我"


def recognises(probe: Probe) -> bool:
    return bool(header_in(probe.head, _known))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    encoding = detect_encoding(source, options.encoding)
    timestamps = Timestamps(
        options.date_order,
        lambda: (time for _, row in _rows(source, encoding) for time in (row.time, row.spelled_time)),
    )
    names: dict[bool | None, set[str]] = {True: set(), False: set(), None: set()}
    by_sender = False  # In WeChatMsg's file of all chats, Remark names the chat and Sender the speaker.
    for _, row in _rows(source, encoding):
        names[_SENT.get(_code(row.sent))].add(_name(row))
        by_sender = by_sender or row.sender == _OWNER
    mine: set[str] = set()
    if not names[True] and not names[False]:
        mine, notices = owner_names(source.name, options, sorted(names[None] - {""}))
        yield from notices
    for line, row in _rows(source, encoding):
        text = _words(row)
        if isinstance(text, Skipped):
            yield text
            continue
        try:
            at = _time(row, timestamps)
        except PuError as error:
            if error.code == "ambiguous-date" or "date-order" in error.hint or "spreadsheet" in error.cause:
                raise in_row(error, source.name, line) from None
            yield UNDATABLE
            continue
        sent = _SENT.get(_code(row.sent))
        if sent is None and row.sent and (names[True] or names[False]):
            yield Skipped("unreadable sender flag")
            continue
        speaker = row.sender if by_sender and row.sender and sent is not None else _name(row)
        if sent and (not speaker or speaker in names[False]):  # It names the partner.
            speaker = _OWNER
        elif not sent and (member := re.match(r"(wxid_\w+):\r?\n", text)):
            speaker, text = member[1] if "@chatroom" in speaker or not speaker else speaker, text[member.end() :]
        role = "user" if sent or speaker in mine else "other"
        session = f"wechat:{row.room or _day(at)}"
        yield entry(text, at, ref=_ref(row.ref), session=session, speaker=speaker, role=role)


def _known(names: list[str]) -> int:
    columns, keys = find_columns(names, _SYNONYMS), set(map(column_key, names))
    signed = ("sent" in columns and keys & _SIGNS) or {"消息id", "类型", "发送人", "备注", "昵称"} <= keys
    return len(columns) if signed and "text" in columns else 0


def _rows(source: Source, encoding: str) -> Iterator[tuple[int, _Row]]:
    with open_text(source, encoding, newline="") as text:
        header, _, rows = read_table(text, source.name, _known, ragged=True)
        if header and not _known(header):
            hint = "Export it again as CSV from WeChatMsg, PyWxDump or WeFlow."
            raise PuError("bad-format", f"{source.name} has no header that a WeChat exporter writes.", hint)
        columns = find_columns(header, _SYNONYMS)
        places = [columns.get(field, -1) for field in _Row._fields]
        # Some versions of WeChatMsg write more columns than they name. Elsewhere, a comma was left unquoted.
        ragged = "spelled_time" in columns
        for line, cells in rows:
            if not ragged and "".join(cells[len(header) :]).strip():
                hint = "Put double quotes around a cell that holds a separator."
                raise bad_row(source.name, line, f"the row has more cells than the header's {len(header)}", hint)
            cells += [""] * (len(header) + 1)
            yield line, _Row(*[cells[place].strip() for place in places])


@lru_cache(maxsize=256)
def _code(cell: str) -> str:
    """A type or a flag, however a spreadsheet rewrote it: 1.0 and 1E+00 are 1."""
    with suppress(ValueError):
        return f"{float(cell.replace(',', '.')):g}"
    return cell.lower()


def _name(row: _Row) -> str:
    return row.remark or row.nickname or row.sender


def _words(row: _Row) -> str | Skipped:
    kind, text = _code(row.kind), row.text
    if text.startswith(('{"src"', '{"msg"')):  # Early PyWxDump wraps the words in JSON.
        with suppress(ValueError, RecursionError):
            if (wrapped := json.loads(text)).keys() == {"src", "msg"} and type(wrapped["msg"]) is str:
                text = wrapped["msg"]
    if kind in _TEXT_KINDS:
        return text
    if (kind, _code(row.subkind)) == ("49", "57") or "引用" in kind or kind in ("quote", "reply"):
        if text.startswith("<"):
            title = re.search(r"<title>(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))</title>", text[:100_000], re.DOTALL)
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
    """What stands for a chat that the file does not name. TalkerId does not last from one backup to the next."""
    return "undated" if at is None else at.iso()[:10] if at.zoned else at.calendar()


def _ref(cell: str) -> str | None:
    """A spreadsheet keeps 15 digits of an id, after which different messages can share one."""
    return cell if re.fullmatch("-?[1-9][0-9]*", cell) and not (len(cell) > 16 and cell.endswith("000")) else None
