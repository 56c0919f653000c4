"""Contacts, as vCard or as the CSV of Google, Outlook or a person's own spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pu.importers.formats.contacts import vcard
from pu.importers.formats.contacts.card import Contact, Detail, full_name, messages, place_in
from pu.importers.message import Item, Notice, Probe, ReadOptions, Skipped
from pu.importers.readers.csv_table import column_key, header_in, read_table
from pu.importers.readers.source import Source
from pu.importers.readers.timestamps import Timestamps
from pu.model.errors import PuError
from pu.model.names import FIELD_NAMES
from pu.text.encoding import RECORD_CHARACTERS, open_text, unix_lines, whole_text

_COLUMNS = {
    "name": "name fullname displayname contact contactname person 姓名 名字 联系人 名称",
    "given": "firstname givenname first forename 名",
    "middle": "middlename additionalname",
    "family": "lastname familyname surname last 姓 姓氏",
    "nickname": "nickname alias aliases 昵称 别名",
    "uid": "uid contactid",
    "employer": "organization organisation organizationname org companyname",
    "role": "organizationtitle profession",
    "department": "department organizationdepartment 部门",
    "phone": "mobile cell cellphone mobilenumber 手机 手机号码 移动电话 联系电话 住宅电话 商务电话 办公电话",
    "email": "mail 电子邮箱 电子邮件地址 邮件",
    "website": "webpage url web 网址 网页",
    "address": "addressformatted",
    "street": "street streetaddress addressstreet",
    "city": "addresscity town",
    "region": "state province region addressregion",
    "postcode": "postalcode postcode zip zipcode addresspostalcode 邮编",
    "country": "countryregion addresscountry",
    "anniversary": "anniversary",
    "fax": "fax 传真",
}
_FIELD_OF = {column_key(name): field for field, names in FIELD_NAMES.items() for name in names}
_FIELD_OF |= {key: field for field, keys in _COLUMNS.items() for key in keys.split()}
_NAMING = ("name", "given", "middle", "family", "nickname", "uid")
_ADDRESS = ("street", "city", "region", "postcode", "country")
_TELLING = frozenset(("phone", "email", "birthday", "employer", "address", "street"))
_MESSAGE_KEYS = frozenset(("text", "content", "message", "body", "msg", "内容", "消息内容", "消息", "正文"))
# What Outlook writes in a column that nobody filled in.
_UNFILLED = {"gender": "Unspecified", "priority": "Normal", "private": "False", "sensitivity": "Normal"}
_VCARD = re.compile(r"^[ \t]*BEGIN:VCARD", re.IGNORECASE | re.MULTILINE)


class _Column(NamedTuple):
    field: str | None
    place: str | None
    group: str  # Columns that describe one thing share it: "Phone 1 - Label" and "Phone 1 - Value".


def recognises(probe: Probe) -> bool:
    if probe.name.endswith((".md", ".markdown", ".json", ".jsonl")):
        return False
    if probe.name.endswith((".vcf", ".vcard")) or re.match(r"\s*BEGIN:VCARD", probe.head, re.IGNORECASE):
        return True
    tabular = probe.name.endswith((".csv", ".tsv"))
    # Prose can have "name, phone" on any line, so elsewhere the header must come first.
    header = header_in(probe.head if tabular else probe.head.lstrip().partition("\n")[0], _known)
    if _MESSAGE_KEYS.intersection(map(column_key, header)):
        return False
    fields = {column.field for column in _columns(header)}
    return bool(fields & _TELLING or (tabular and (len(fields - {None}) > 1 or (header and "contact" in probe.name))))


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    with source.open() as stream:
        head = stream.read(1 << 16)
    if not _VCARD.search(unix_lines(head.replace(b"\0", b"").decode("ascii", "ignore"))[:1000]):
        yield from _table(source, options)
        return
    cards = list(vcard.contacts(_card_text(source, options, head)))
    yield from messages(filter(None, cards))
    yield from [Skipped("card cut short")] * cards.count(None)


def _card_text(source: Source, options: ReadOptions, head: bytes) -> str:
    if options.encoding is None and source.size <= RECORD_CHARACTERS:
        with source.open() as stream:  # Some programs fold a line inside a character.
            data, folds = re.subn(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", stream.read())
        with suppress(UnicodeDecodeError):
            if folds:
                return unix_lines(data.decode("utf-8-sig"))
    try:
        return whole_text(source, options.encoding)
    except PuError as error:
        if options.encoding or error.code not in ("ambiguous-encoding", "bad-encoding"):
            raise
        if charset := re.search(rb"(?i);CHARSET=([\w-]+)", head):
            with suppress(PuError):
                return whole_text(source, charset[1].decode())
        raise


def _known(names: list[str]) -> int:
    fields = [column.field for column in _columns(names) if column.field]
    return len(fields) if {"name", "given", "family"}.intersection(fields) else 0


def _columns(header: list[str]) -> list[_Column]:
    keys = list(map(column_key, header))
    columns = []
    for name, key in zip(header, keys, strict=True):
        place = place_in(name)
        bare = re.sub("[0-9]+|value$", "", key)
        plain = re.sub("^(?:home|work|business|office|personal|other|primary|mobile|company|家庭|工作|公司)", "", bare)
        field = _FIELD_OF.get(bare) or _FIELD_OF.get(plain)
        if field in _NAMING and key not in _FIELD_OF:
            field = None
        if key == "title" and "jobtitle" in keys:  # Outlook's is Dr or Ms.
            field = None
        if numbered := re.fullmatch(r"(.* [0-9]+) - (.*)", name):
            field = "label" if numbered[2].lower() in ("type", "label") else field
            if field == "relationship":  # Google puts the relative's name there.
                field = "relative"
        columns.append(_Column(field, place, numbered[1].lower() if numbered else place or ""))
    return columns


def _table(source: Source, options: ReadOptions) -> Iterator[Item]:
    with open_text(source, options.encoding, newline="") as text:
        header, _, lines = read_table(text, source.name, _known)
        if header and not _known(header):
            hint = "Name its columns, such as Name, Phone and Email, or export the contacts as vCard."
            raise PuError("bad-format", f"{source.name} has no column of names.", hint)
        rows = [[unix_lines(cell).strip() for cell in cells] for _, cells in lines]
    columns = _columns(header)
    dated = [place for place, column in enumerate(columns) if column.field in ("birthday", "anniversary")]
    dates = [row[place] for row in rows for place in dated if place < len(row)]
    timestamps = Timestamps(options.date_order, lambda: dates)
    days = {}
    for written in dict.fromkeys(dates):
        try:
            # With two digits for the year, the century of a birth is a guess.
            when = timestamps.read(written) if re.search("[0-9]{4}", written) else None
        except PuError as error:
            if "--date-order" in error.hint or "spreadsheet" in error.cause:
                raise PuError(error.code, f"{source.name}: {error.cause}", error.hint) from None
        else:
            days[written] = when.calendar() if when else written
    yield from messages(_contact(header, columns, row, days) for row in rows)
    phones = [cell for row in rows for column, cell in zip(columns, row, strict=False) if column.field == "phone"]
    if any(map(_is_rounded, phones)):
        yield Notice(f"A spreadsheet rounded phone numbers in {source.name}, as in 1.38E+10. Those are not made facts.")


def _is_rounded(cell: str) -> bool:
    return bool(re.fullmatch(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+", cell))


def _contact(header: list[str], columns: list[_Column], row: list[str], days: dict[str, str]) -> Contact:
    cells = [
        (column, cell, f"{name}: {cell}" if name else cell)
        for name, column, cell in zip(header, columns, row, strict=False)
        if cell not in ("", "0/0/00", _UNFILLED.get(name.lower())) and name.lower() != "photo"
    ]
    lines = [line for _, _, line in cells]
    names = {column.field: cell for column, cell, _ in reversed(cells)}
    labels = {column.group: cell for column, cell, _ in cells if column.field == "label"}
    formatted = {column.group for column, _, _ in cells if column.field == "address"}
    details = []
    for index, (column, cell, line) in enumerate(cells):
        field, label = column.field, labels.get(column.group, "")
        place = column.place or place_in(label)
        if field == "street" and column.group not in formatted:
            parts = [n for n, (c, _, _) in enumerate(cells) if c.group == column.group and c.field in _ADDRESS]
            formatted.add(column.group)
            address = ", ".join(cells[n][1] for n in parts).replace("\n", ", ")
            details.append(Detail("address", place, address, "\n".join(lines[parts[0] : max(index, *parts) + 1])))
        elif field == "relative" and label.strip("* ").lower() == "spouse":
            details.append(Detail("spouse", None, cell, line))
        elif field and field not in (*_NAMING, "label", "relative", "street", "region", "postcode"):
            field = "fax" if field == "phone" and "fax" in label.lower() else field
            for value in cell.split(" ::: "):  # How Google joins several values.
                value = days.get(value, value) if field in ("birthday", "anniversary") else value
                if not _is_rounded(value):
                    details.append(Detail(field, place, value.replace("\n", ", "), line))
    given, middle, family = (names.get(part, "") for part in ("given", "middle", "family"))
    name = names.get("name", "")
    if not name or (family and not given and family not in name):  # The columns Name and Surname.
        name = full_name(given or name, middle, family)
    aliases = re.split("[,;，、]| ::: ", names.get("nickname", ""))
    aliases += [full_name(given, "", family)] if given and family else []
    return Contact("\n".join(lines), names.get("uid"), name, aliases, details)
