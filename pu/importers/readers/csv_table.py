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
from pu.importers.readers.text_stream import RECORD_CHARACTERS, lines
from pu.model.errors import PuError

_SEPARATORS = ",;\t|"
_HEADER_LINES = 50  # The header is looked for among so many lines, since a title may stand above it.
_HEADER_CHARACTERS = 10_000
# Decoded text has no lone surrogates, so these two can never clash with what a file holds.
_NUL = "\ud800"  # Takes the place of NUL during parsing, because Python 3.10's csv refuses NUL.
_NO_SEPARATOR = "\ud801"  # The separator of a table with one column, whose cells are never split.
_QUOTING = 'Put double quotes around a cell that holds a separator or a line break, and write a quote in it as "".'


CountKnown = Callable[[list[str]], int]  # See `read_table`.


class Table(NamedTuple):
    header: list[str]  # Trimmed. Empty if the file is blank.
    line: int  # The header's.
    rows: Iterator[tuple[int, list[str]]]  # Each row's first line, and its cells exactly; it may have too few.


class _Header(NamedTuple):
    """A line, split at one separator, that may be the header."""

    known: int  # How many of its names the caller knows.
    width: int  # How many of its cells are filled.
    offset: int  # How many lines stand above it.
    separator: str


def read_table(text: TextIO, name: str, known: CountKnown, *, ragged: bool = False) -> Table:
    """The table in `text`, which was opened with `newline=""`.

    `known` counts the names that the caller knows in a row, or gives 0 if that row cannot be its header. If no row can,
    the likeliest header is returned for the caller to refuse. Blank rows and repeats of the header are left out.
    A row with more cells than the header is refused, unless the table is known to be `ragged`.
    """
    csv.field_size_limit(max(csv.field_size_limit(), RECORD_CHARACTERS))
    rest = (line.replace("\0", _NUL) for line in lines(text, name))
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


def header_in(head: str, known: CountKnown) -> list[str]:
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


def _find_header(head: list[str], known: CountKnown) -> _Header | None:
    """The likeliest header among the first lines of a table. None if they are all blank."""
    separators, first_offset = _separators(head)
    widest: _Header | None = None
    single: _Header | None = None  # The first line that is wide enough and has just one known name.
    for offset in range(first_offset, len(head)):
        splits = (_as_header(head[offset], offset, separator, known) for separator in separators)
        row = max(splits, key=lambda split: (split.known, split.width))
        if row.width == 0:
            continue
        if row.known > 1:
            return row
        # One known name may be a title ("Message") or a value under an unknown header ("text"). It counts only if
        # no line above it could be the header instead.
        wide_enough = widest is None or widest.width == 1 or row.width > widest.width
        if row.known and wide_enough and single is None:
            if row.width > 1:
                return row
            single = row
        if widest is None or row.width > widest.width:
            widest = row
    if single and not any(separator in head[single.offset] for separator in separators):
        return single._replace(separator=_NO_SEPARATOR)
    return single or widest


def _separators(head: list[str]) -> tuple[str, int]:
    """The separators to try, and how many lines to pass first. Excel declares one in a first line such as `sep=;`."""
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', head[0], re.IGNORECASE) if head else None
    if declared is None:
        return _SEPARATORS, 0
    usable = declared[1] not in '" \r'
    return (declared[1] if usable else _SEPARATORS), 1


def _as_header(line: str, offset: int, separator: str, known: CountKnown) -> _Header:
    reader = csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader, [])]
    is_blank = not line.strip(_SEPARATORS + '" \r\n')
    width = 0 if is_blank else len([cell for cell in cells if cell])
    return _Header(known(cells), width, offset, separator)


def _is_spaced(head: list[str], separator: str) -> bool:
    """Whether the header and the first row are both typed as `a, b, c`, where the space is not part of the cell."""
    unquoted = re.sub('"[^"]*(?:"|$)', "", "".join(head))
    first_two_lines = re.split("[\r\n]+", unquoted, maxsplit=2)[:2]
    later_cells = [line.split(separator)[1:] for line in first_two_lines]  # A first cell follows no separator.
    if not later_cells[0]:
        return False
    return all(any(cells) and all(cell[:1] in ("", " ") for cell in cells) for cells in later_cells if cells)


def _records(
    source: Iterable[str], separator: str, spaced: bool, name: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of each row, the header included."""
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
    # Where files were joined, the header comes again, perhaps after a byte order mark.
    repeats = (header, ["\ufeff" + header[0], *header[1:]]) if width > 1 else ()
    for line, cells in records:
        joined = "".join(cells)
        if not joined or joined.isspace() or cells in repeats:
            continue
        if len(cells) > width and not ragged and "".join(cells[width:]).strip():
            raise bad_row(name, line, f"the row has {len(cells)} cells, but the header names {width}", _QUOTING)
        yield line, [cell.replace(_NUL, "\0") for cell in cells] if _NUL in joined else cells
