"""CSV as people save it: any usual separator and line ending, under whatever title they gave it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple, TextIO

from pu.importers.readers.source import bad_row
from pu.model.errors import PuError
from pu.text.encoding import RECORD_CHARACTERS, lines

_SEPARATORS = ",;\t|"
_HEADER_LINES = 50
# Decoded text has no lone surrogates, so these can stand for what it must not be split at.
_NUL, _NO_SEPARATOR = "\ud800", "\ud801"
_QUOTING = 'Put double quotes around a cell that holds a separator or a line break, and write a quote in it as "".'


class Table(NamedTuple):
    header: list[str]  # Trimmed. Empty if the file is blank.
    line: int  # The header's.
    rows: Iterator[tuple[int, list[str]]]  # Each row's first line, and its cells exactly; it may have too few.


class _Header(NamedTuple):
    known: int  # How many of its names the caller knows.
    width: int  # How many of its cells are filled.
    offset: int
    separator: str


def read_table(text: TextIO, name: str, known: Callable[[list[str]], int], *, ragged: bool = False) -> Table:
    """The table in `text`, which was opened with `newline=""`.

    `known` counts the names that the caller knows in a row, or gives 0 if that row cannot be its header. If no row can,
    the likeliest header is returned for the caller to refuse. Blank rows and repeats of the header are passed.
    A row with more cells than the header is refused, unless the table is known to be `ragged`.
    """
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_CHARACTERS))
    rest = (line.replace("\0", _NUL) for line in lines(text, name))  # Python 3.10's csv refuses NUL.
    head = list(islice(rest, _HEADER_LINES))
    found = _find_header(head, known)
    if found is None:
        return Table([], 1, iter(()))
    head = head[found.offset :]
    spaced = _is_spaced(head, found.separator)
    records = _records(chain(head, rest), found.separator, spaced, name, found.offset + 1)
    line, cells = next(records)
    header = [cell.strip() for cell in cells]
    while header and not header[-1]:
        header.pop()
    return Table(header, line, _rows(records, cells, len(header), name, ragged))


def header_in(head: str, known: Callable[[list[str]], int]) -> list[str]:
    """The header of the table that starts with `head`, if `known` accepts one; else an empty list."""
    try:
        header = read_table(io.StringIO(head, newline=""), "", known).header
    except PuError:
        return []
    return header if known(header) else []


def column_key(name: str) -> str:
    """What is compared of a column's name: "Created At", created_at and createdAt are all `createdat`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def find_columns(header: Iterable[str], synonyms: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The position of each field that `header` has. A field's synonyms are column keys, the preferred one first."""
    names = list(header)
    keys = [column_key(name) for name in names]
    columns = {}
    for field, wanted in synonyms.items():
        key = next((key for key in wanted if key in keys), None)
        if key is not None:
            columns[field] = names.index(key) if key in names else keys.index(key)
    return columns


def _find_header(head: list[str], known: Callable[[list[str]], int]) -> _Header | None:
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', head[0], re.IGNORECASE) if head else None
    separators = declared[1] if declared and declared[1] not in '" \r' else _SEPARATORS
    widest = lone = None
    for offset in range(bool(declared), len(head)):
        row = max((_as_header(head[offset], offset, s, known) for s in separators), key=lambda row: row[:2])
        if row.width == 0:
            continue
        # One known word may be a title ("Message") or a value under an unknown header ("text"), so it needs more.
        stands_out = widest is None or widest.width == 1 or row.width > widest.width
        if row.known > 1 or (row.known and row.width > 1 and stands_out and lone is None):
            return row
        if row.known and stands_out and lone is None:
            lone = row
        if widest is None or row.width > widest.width:
            widest = row
    if lone and not any(separator in head[lone.offset] for separator in separators):
        return lone._replace(separator=_NO_SEPARATOR)
    return lone or widest


def _as_header(line: str, offset: int, separator: str, known: Callable[[list[str]], int]) -> _Header:
    reader = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader, [])]
    return _Header(known(cells), sum(map(bool, cells)) if line.strip(_SEPARATORS + '" \r\n') else 0, offset, separator)


def _is_spaced(head: list[str], separator: str) -> bool:
    """Whether the header and the first row are both typed as `a, b, c`, where the space is not part of the cell."""
    unquoted = re.sub('"[^"]*(?:"|$)', "", "".join(head))
    rows = [line.split(separator)[1:] for line in re.split("[\r\n]+", unquoted, maxsplit=2)[:2]]
    return all(any(row) and all(cell[:1] in ("", " ") for cell in row) for row in rows if row) and bool(rows[0])


def _records(
    source: Iterable[str], separator: str, spaced: bool, name: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(source, delimiter=separator, skipinitialspace=spaced, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        problem = "there is more after a closing quote" if "expected after" in str(error) else "a quote is never closed"
        raise bad_row(name, line, problem, _QUOTING) from None


def _rows(
    records: Iterator[tuple[int, list[str]]], header: list[str], width: int, name: str, ragged: bool
) -> Iterator[tuple[int, list[str]]]:
    repeats = (header, ["\ufeff" + header[0], *header[1:]]) if width > 1 else ()
    for line, cells in records:
        joined = "".join(cells)
        if not joined or joined.isspace() or cells in repeats:
            continue
        if len(cells) > width and not ragged and "".join(cells[width:]).strip():
            raise bad_row(name, line, f"the row has {len(cells)} cells, but the header names {width}", _QUOTING)
        yield line, [cell.replace(_NUL, "\0") for cell in cells] if _NUL in joined else cells
