"""Contacts in a table: the CSV of Google, Outlook or a person's own spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pu.importers.formats.contacts.card import (
    MOST_PREFERRED,
    NOT_PREFERRED,
    WORDS,
    Contact,
    Detail,
    contact_messages,
    full_name,
    place_in,
)
from pu.importers.reader_types import Item, Notice, Probe, ReadOptions
from pu.importers.readers.csv_table import column_key, header_in, read_table
from pu.importers.readers.source import Source, in_file
from pu.importers.readers.text_stream import open_text, unix_lines
from pu.importers.readers.timestamps import Timestamps, is_spreadsheet_number, needs_date_order
from pu.model.errors import PuError
from pu.model.names import FIELD_NAMES
from pu.model.package_data import read_word_lists

_FIELD_OF = {column_key(name): field for field, names in FIELD_NAMES.items() for name in names}
_FIELD_OF |= {key: field for field, keys in read_word_lists(__package__, "columns.txt").items() for key in keys}
_COLUMN_PREFIX = f"^(?:{'|'.join(WORDS['column prefixes'])})"
_QUALIFIERS = frozenset(WORDS["preferred columns"] + WORDS["column qualifiers"])
_OUTLOOK_DEFAULTS = dict(entry.split("=") for entry in WORDS["outlook defaults"])
_OUTLOOK_NO_DATE = "0/0/00"
_LEAP_YEAR = 2000  # Every day of the calendar is in it.
_GOOGLE_SEPARATOR = " ::: "  # Between several values in one cell.

_NAME_FIELDS = ("name", "given", "middle", "family", "nickname", "uid")
_ADDRESS_FIELDS = ("street", "city", "region", "postcode", "country")
_DATE_FIELDS = ("birthday", "anniversary")
_DISTINCTIVE_FIELDS = frozenset(("phone", "email", "birthday", "employer", "address", "street"))
_DATE_PARTS = tuple(f"{field} {part}" for field in _DATE_FIELDS for part in ("year", "month", "day"))
# These only add to another field.
_NOT_DETAILS = (*_NAME_FIELDS, *_DATE_PARTS, "label", "relative", "street", "region", "postcode")
_NO_WHOLE_DATE = re.compile("[0-9]{1,2}|[0./-]+")  # A day by itself, or the zeros that Outlook writes for no date.


class _Column(NamedTuple):
    field: str | None
    place: str | None  # Such as work or mobile.
    group: str  # Columns that describe one thing share it: "Phone 1 - Label" and "Phone 1 - Value".
    is_preferred: bool = False


class _Cell(NamedTuple):
    column: _Column
    value: str
    line: str  # As it stands in the card's text: "Phone: 555 0100".


def recognises(probe: Probe) -> bool:
    named_as_table = probe.name.endswith((".csv", ".tsv"))
    # Prose can have "name, phone" on any line, so in other files the header must come first.
    searched = probe.head if named_as_table else probe.head.lstrip().partition("\n")[0]
    header = header_in(searched, _known_columns)
    if not header or any(column_key(name) in WORDS["message columns"] for name in header):
        return False
    fields = {column.field for column in _columns(header) if column.field}
    if fields & _DISTINCTIVE_FIELDS:
        return True
    return named_as_table and (len(fields) > 1 or "contact" in probe.name)


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    with open_text(source, options.encoding, newline="") as text:
        table = read_table(text, source.name, _known_columns)
        if table.header and not _known_columns(table.header):
            hint = "Name its columns, such as Name, Phone and Email, or export the contacts as vCard."
            raise PuError("bad-format", f"{source.name} has no column of names.", hint, path=source.name)
        rows = [[unix_lines(cell).strip() for cell in cells] for _, cells in table.rows]
    columns = _columns(table.header)
    days = _read_days(source.name, _values_of(_DATE_FIELDS, columns, rows), options)
    name_is_family_name = all(column.field != "family" for column in columns)  # As with the columns Vorname and Name.
    filled_rows = (_filled_cells(table.header, columns, row) for row in rows)
    yield from contact_messages(_contact(cells, days, name_is_family_name) for cells in filled_rows)
    if any(map(_is_rounded, _values_of(("phone",), columns, rows))):
        yield Notice(f"A spreadsheet rounded phone numbers in {source.name}, as in 1.38E+10. Those are not made facts.")


def _known_columns(names: list[str]) -> int:
    """How many of these columns are known, or 0 if none holds a person's name."""
    fields = [column.field for column in _columns(names) if column.field]
    return len(fields) if {"name", "given", "family"}.intersection(fields) else 0


def _columns(header: list[str]) -> list[_Column]:
    has_job_title = "jobtitle" in map(column_key, header)
    columns = [_column(name, has_job_title) for name in header]
    fields = {column.field for column in columns}
    # "Birth Day" is spelt like "Birthday", and only a column for the month tells them apart.
    split_dates = [field for field in _DATE_FIELDS if f"{field} month" in fields and f"{field} day" not in fields]
    return [
        column._replace(field=f"{column.field} day") if column.field in split_dates else column for column in columns
    ]


def _field_among_qualifiers(words: list[str]) -> str | None:
    """The field in a name such as "Email Home", "Fax Number" or "Telefon (privat)"."""
    unqualified = [word for word in words if word not in _QUALIFIERS]
    without_place = [word for word in unqualified if not place_in(word)]
    return _FIELD_OF.get(column_key("".join(unqualified))) or _FIELD_OF.get(column_key("".join(without_place)))


def _column(name: str, has_job_title: bool) -> _Column:
    key = column_key(name)
    unnumbered = re.sub("[0-9]+|value$", "", key)
    field = _FIELD_OF.get(unnumbered) or _FIELD_OF.get(re.sub(_COLUMN_PREFIX, "", unnumbered))
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    field = field or _field_among_qualifiers(words)
    if field in _NAME_FIELDS and key not in _FIELD_OF:  # A column such as "Business Name" does not name the person.
        field = None
    if key == "title" and has_job_title:  # Outlook's Title is Dr or Ms.
        field = None
    place = place_in(name)
    numbered = re.fullmatch(r"(?P<group>.* [0-9]+) - (?P<part>.*)", name)  # Google's "Phone 1 - Value".
    if numbered is None:
        return _Column(
            field, place, group=place or "", is_preferred=any(word in WORDS["preferred columns"] for word in words)
        )
    if numbered["part"].lower() in ("type", "label"):
        field = "label"
    elif field == "relationship":  # Google puts the relative's name there.
        field = "relative"
    return _Column(field, place, group=numbered["group"].lower())


def _values_of(fields: tuple[str, ...], columns: list[_Column], rows: list[list[str]]) -> list[str]:
    return [value for row in rows for column, value in zip(columns, row, strict=False) if column.field in fields]


def _read_days(name: str, dates: list[str], options: ReadOptions) -> dict[str, str]:
    """The day that each of a file's dates means, written year first. One that cannot be read is left out."""
    timestamps = Timestamps(options.date_order, lambda: dates)
    days = {}
    for written in dict.fromkeys(dates):
        if not re.search("[0-9]{4}", written):  # With two digits for the year, the century of a birth is a guess.
            continue
        try:
            when = timestamps.read(written)
        except PuError as error:
            if needs_date_order(error) or is_spreadsheet_number(error):
                raise in_file(error, name) from None
            continue
        if when:
            days[written] = when.calendar()
    return days


def _is_rounded(value: str) -> bool:
    """Whether a spreadsheet has rewritten a long number, as 1.38E+10."""
    return bool(re.fullmatch(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+", value))


def _filled_cells(header: list[str], columns: list[_Column], row: list[str]) -> list[_Cell]:
    cells = []
    for name, column, value in zip(header, columns, row, strict=False):
        is_unfilled = value in ("", _OUTLOOK_NO_DATE, _OUTLOOK_DEFAULTS.get(name.lower()))
        if not is_unfilled and name.lower() != "photo":
            cells.append(_Cell(column, value, line=f"{name}: {value}" if name else value))
    return cells


def _contact(cells: list[_Cell], days: dict[str, str], name_is_family_name: bool) -> Contact:
    first = {cell.column.field: cell.value for cell in reversed(cells)}  # The first value of each field.
    given, middle, family = (first.get(part, "") for part in ("given", "middle", "family"))
    name = first.get("name", "")
    name_is_given_name = family and not given and family not in name  # As with the columns Name and Surname.
    if not name or name_is_given_name:
        name = full_name(given or name, middle, family)
    elif given and name_is_family_name and given not in name:
        name = full_name(given, middle, name)
    aliases = re.split(f"[,;，、]|{_GOOGLE_SEPARATOR}", first.get("nickname", ""))
    if given and family:
        aliases.append(full_name(given, "", family))
    text = "\n".join(cell.line for cell in cells)
    return Contact(text, first.get("uid"), name, aliases, list(_details(cells, days)))


def _details(cells: list[_Cell], days: dict[str, str]) -> Iterator[Detail]:
    labels = {cell.column.group: cell.value for cell in cells if cell.column.field == "label"}
    cells = [_as_street(cell) if _is_street_line(cell, cells) else cell for cell in cells]
    groups_with_address = {cell.column.group for cell in cells if cell.column.field == "address"}
    for cell in cells:
        field, group = cell.column.field, cell.column.group
        label = labels.get(group, "")
        is_preferred = cell.column.is_preferred or label.startswith("* ")  # Google's mark for the primary value.
        place = cell.column.place or place_in(label)
        if field == "street" and group not in groups_with_address:
            groups_with_address.add(group)
            yield _address_from_parts(cells, group, place)
        elif field == "relative" and label.strip("* ").lower() == "spouse":
            yield Detail("spouse", None, cell.value, cell.line)
        elif field and field not in _NOT_DETAILS:
            if field == "phone" and "fax" in label.lower():
                field = "fax"
            for written in cell.value.split(_GOOGLE_SEPARATOR):
                value = days.get(written, written) if field in _DATE_FIELDS else written
                if not _is_rounded(value) and not (field in _DATE_FIELDS and _NO_WHOLE_DATE.fullmatch(value)):
                    preference = MOST_PREFERRED if is_preferred else NOT_PREFERRED
                    yield Detail(field, place, value.replace("\n", ", "), cell.line, preference)
    for field in _DATE_FIELDS:
        yield from _date_from_parts(cells, field)


def _is_street_line(cell: _Cell, cells: list[_Cell]) -> bool:
    """Whether a column such as "Home Address" holds only part of one: it lacks the city that stands beside it."""
    if cell.column.field != "address":
        return False
    group = [other for other in cells if other.column.group == cell.column.group]
    has_street = any(other.column.field == "street" for other in group)
    return not has_street and any(other.column.field == "city" and other.value not in cell.value for other in group)


def _as_street(cell: _Cell) -> _Cell:
    return cell._replace(column=cell.column._replace(field="street"))


def _date_from_parts(cells: list[_Cell], field: str) -> Iterator[Detail]:
    """The date that three columns give, or like --03-05 without its year. Nothing unless they make a real day."""
    indexes = [index for index, cell in enumerate(cells) if (cell.column.field or "").startswith(f"{field} ")]
    parts = {cells[index].column.field: cells[index].value for index in indexes}
    year, month, day = (parts.get(f"{field} {part}", "") for part in ("year", "month", "day"))
    has_year = re.fullmatch("[0-9]{4}", year)
    try:
        whole = date(int(year) if has_year else _LEAP_YEAR, int(month), int(day))
    except (ValueError, OverflowError):
        return
    yield Detail(field, None, whole.isoformat() if has_year else f"--{whole:%m-%d}", _lines_spanning(cells, indexes))


def _lines_spanning(cells: list[_Cell], indexes: list[int]) -> str:
    return "\n".join(cell.line for cell in cells[indexes[0] : indexes[-1] + 1])


def _address_from_parts(cells: list[_Cell], group: str, place: str | None) -> Detail:
    """One address from a group's street, city and the like. It quotes every line from the first part to the last."""
    indexes = [
        index for index, cell in enumerate(cells) if cell.column.group == group and cell.column.field in _ADDRESS_FIELDS
    ]
    address = ", ".join(cells[index].value for index in indexes).replace("\n", ", ")
    return Detail("address", place, address, _lines_spanning(cells, indexes))
