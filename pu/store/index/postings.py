"""Which captures hold each term, packed so that a query reads them in bulk.

A posting is 32 bits. The top 24 are the capture's position, so a list of postings sorts by position. The low byte is
its shape: 3 bits for how often the term occurs, and 5 for the capture's length, each as a place in a table.

Other modules may take the length of a list and slice it. For anything else they use the operations here, which keep
loops in Python to a minimum.
"""

import sqlite3
import sys
from array import array
from binascii import crc32
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import TYPE_CHECKING

from pu.model.time import When

# The flags that `Builder.add` takes.
from pu.store.index.columns import ASSISTANT as ASSISTANT
from pu.store.index.columns import DERIVED as DERIVED
from pu.store.index.columns import PRIVATE as PRIVATE
from pu.store.index.columns import UNDATED, ColumnsBuilder, speaker_code, unpack
from pu.store.index.schema import in_groups, listed, malformed, marks, verified
from pu.text.dates.prose.prose_dates import in_message
from pu.text.tokenizer import terms

if TYPE_CHECKING:
    Postings = array[int]
else:  # Before Python 3.12, array takes no subscript.
    Postings = array

Span = tuple[int, int]  # A first position, and the one after the last.
ScoreTable = list[float]  # A score for each shape.

MAX_CAPTURES = 1 << 24
BLOCK = 14  # A stored row holds the postings of 2**14 positions, so that adding a capture rewrites little.

_SHAPE_BITS = 8
_LENGTH_BITS = 5
_POSTING_BYTES = 4
_SHAPE_BYTE = 0 if sys.byteorder == "little" else 3  # Its place among a posting's bytes.
_FREQUENCIES = (1, 2, 3, 4, 6, 9, 14, 24)  # A count is rounded down to one of these.
# A length in terms is rounded up to one of these.
_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 62, 78, 100, 130, 170, 220, 290, 380, 500, 700,
            1000, 1500, 2500, 5000, 20_000, 100_000)  # fmt: skip
_LAST_LENGTH = len(_LENGTHS) - 1
_TOP_FREQUENCY = _FREQUENCIES[-1]
_BITS_OF_COUNT = [max(bisect_right(_FREQUENCIES, count) - 1, 0) << _LENGTH_BITS for count in range(_TOP_FREQUENCY + 1)]

# These open terms that are not words of the text. No term of a text holds ASCII punctuation.
SPEAKER = "@"  # Then a term of the speaker's name.
_PERIOD = "#"  # Then a period that the text tells of: its first day in 7 digits, and how many more it has in 4.
_MOST_FURTHER_DAYS = 9999
_WEEK = 7

_PIECE_CHARACTERS = 1 << 18

_NEIGHBOUR_DISAGREES = """(
    SELECT NOT EXISTS (
        SELECT 1 FROM postings NOT INDEXED WHERE rowid = entry.rowid AND block = entry.block AND term = entry.term)
    FROM postings AS entry WHERE (block, term) {} (?1, ?2) ORDER BY {} LIMIT 1)"""
_NEIGHBOURS_DISAGREE = "SELECT {} OR {}".format(
    _NEIGHBOUR_DISAGREES.format("<", "block DESC, term DESC"), _NEIGHBOUR_DISAGREES.format(">=", "block, term")
)

# Going through a list is faster than searching it by bisection, while it has fewer postings than this for each search.
POSTINGS_PER_SEARCH = 10
_POSTINGS_PER_SPAN = 12
_POSTINGS_PER_HIDDEN_RUN = 8


def speaker_term(term: str) -> str:
    """The term under which a capture is posted if its speaker's name holds `term`."""
    return SPEAKER + term


def single(position: int, length: int) -> int:
    """The posting of a term that occurs once in a text of this length."""
    return position << _SHAPE_BITS | min(bisect_left(_LENGTHS, length), _LAST_LENGTH)


# Operations on lists of postings, which are in rising order.


def positions(postings: Postings) -> "array[int]":
    """The position in each posting."""
    # With the shapes zeroed, moving all the bytes along by one shifts every posting at once.
    data = bytearray(postings)
    data[_SHAPE_BYTE::_POSTING_BYTES] = bytes(len(postings))
    return array("I", data[1:] + data[:1] if sys.byteorder == "little" else data[-1:] + data[:-1])


def position_at(postings: Postings, index: int) -> int:
    """The position in one posting of a list."""
    return postings[index] >> _SHAPE_BITS


def holds(postings: Postings, position: int) -> bool:
    """Whether the capture at this position is in the list."""
    index = bisect_left(postings, position << _SHAPE_BITS)
    return index < len(postings) and postings[index] >> _SHAPE_BITS == position


def score_table(score: Callable[[int, int], float]) -> ScoreTable:
    """Work out `score(frequency, length)` once for every shape that a posting can have."""
    return [score(frequency, length) for frequency in _FREQUENCIES for length in _LENGTHS]


def scored(postings: Postings, table: ScoreTable) -> Iterator[tuple[int, float]]:
    """The position in each posting, with the score of its shape."""
    shapes = postings.tobytes()[_SHAPE_BYTE::_POSTING_BYTES]
    return zip(positions(postings), map(table.__getitem__, shapes), strict=True)


def among(postings: Postings, wanted: Collection[int]) -> Postings:
    """The postings of the captures at these positions."""
    if len(postings) < POSTINGS_PER_SEARCH * len(wanted):
        return array("I", compress(postings, map(wanted.__contains__, positions(postings))))
    last = len(postings) - 1
    found = [
        nearest
        for position in wanted
        if (nearest := postings[bisect_left(postings, position << _SHAPE_BITS, 0, last)]) >> _SHAPE_BITS == position
    ]
    return array("I", sorted(found))


def within(postings: Postings, spans: Sequence[Span], wanted: Collection[int]) -> Postings:
    """The postings inside these rising spans, which do not overlap. `wanted` is the set of the same positions."""
    size = len(postings)
    if size < _POSTINGS_PER_SPAN * len(spans):
        return array("I", compress(postings, map(wanted.__contains__, positions(postings))))
    found, index = array("I"), 0
    for first, end in spans:
        index = bisect_left(postings, first << _SHAPE_BITS, index)
        while index < size and postings[index] >> _SHAPE_BITS < end:
            found.append(postings[index])
            index += 1
    return found


def counts_within(postings: Postings, spans: Iterable[Span]) -> Iterator[tuple[Span, int]]:
    """Each of these spans that has any postings, with how many."""
    size = len(postings)
    for span in spans:
        index = bisect_left(postings, span[0] << _SHAPE_BITS)
        if index < size and postings[index] >> _SHAPE_BITS < span[1]:
            yield span, bisect_left(postings, span[1] << _SHAPE_BITS, index) - index


def holding_all(lists: Iterable[Postings]) -> Postings:
    """The postings of the shortest list whose captures are in all the others."""
    rarest, *others = sorted(lists, key=len)
    if not others:
        return rarest
    shared = set(positions(rarest))
    for other in others:
        shared = set(positions(among(other, shared)))
    return among(rarest, shared)


def merged(lists: Sequence[Postings]) -> Postings:
    """The postings of all these lists as one. A capture has a posting for each list that it is in."""
    return lists[0] if len(lists) == 1 else array("I", sorted(chain(*lists)))


def truncate(postings: Postings, captures: int) -> None:
    """Drop the postings of all but the first `captures` positions."""
    del postings[bisect_left(postings, captures << _SHAPE_BITS) :]


def without(postings: Postings, runs: Sequence[range], hidden: bytearray) -> Postings:
    """The postings outside these rising runs. `hidden` has a 1 at each of the same positions, and may be short."""
    if len(postings) < _POSTINGS_PER_HIDDEN_RUN * len(runs):
        known = len(hidden)
        return array("I", compress(postings, [at >= known or not hidden[at] for at in positions(postings)]))
    kept, start = array("I"), 0
    for run in runs:
        kept += postings[start : bisect_left(postings, run.start << _SHAPE_BITS, start)]
        start = bisect_left(postings, run.stop << _SHAPE_BITS, start)
    return kept + postings[start:]


# Reading the stored rows.


def in_blocks(captures: int) -> str:
    """The SQL condition that a row is of a block that holds some of the first `captures` positions."""
    return f"block IN ({listed(range((captures >> BLOCK) + 1))})"


def _seed(block: int, term: str) -> int:
    """What a row's checksum starts from."""
    return crc32(term.encode(), block)


def _checked_rows(db: sqlite3.Connection, where: str, values: Sequence[object]) -> Iterator[tuple[int, str, bytes]]:
    """The block, term and data of some rows, by rising block."""
    query = f"SELECT block, term, data, crc FROM postings WHERE {where} ORDER BY block"
    for block, term, data, checksum in db.execute(query, values):
        if not isinstance(term, str) or not isinstance(block, int):
            raise malformed()
        yield block, term, verified(data, _seed(block, term), checksum)


def _check_absent(db: sqlite3.Connection, keys: Iterable[tuple[int, str]]) -> None:
    """Check that these blocks and terms have no row, rather than one that a flipped bit in `postings_by_term` hides.

    A search for such a row ends next to its damaged entry, which then disagrees with the table.
    """
    for key in keys:
        if db.execute(_NEIGHBOURS_DISAGREE, key).fetchone()[0]:
            raise malformed()


def read(db: sqlite3.Connection, wanted: Sequence[str], captures: int) -> dict[str, Postings]:
    """The postings of each term, from the blocks that hold the first `captures` positions."""
    pieces: dict[str, list[bytes]] = {term: [] for term in wanted}
    # Only the last block's missing rows are checked. Checking every block's slows a large archive's search by 8%.
    absent = {(captures >> BLOCK, term) for term in pieces}
    for some in in_groups(list(pieces)):
        where = f"{in_blocks(captures)} AND term IN ({marks(some)})"
        for block, term, data in _checked_rows(db, where, some):
            pieces.setdefault(term, []).append(data)
            absent.discard((block, term))
    _check_absent(db, absent)
    return {term: unpack("I", rows) for term, rows in pieces.items()}


def mentioning(db: sqlite3.Connection, first_day: int, last_day: int, captures: int) -> Postings:
    """The postings, in no order, of the captures that tell of a period which overlaps these days.

    A period is too vague to count if it is longer than a week, and over a quarter longer than the days asked about.
    """
    longest = max((last_day - first_day) * 5 // 4, _WEEK)
    where = f"{in_blocks(captures)} AND term >= ? AND term < ?"
    bounds = (f"{_PERIOD}{max(first_day - longest, 0):07}", f"{_PERIOD}{last_day + 1:07}")
    pieces = []
    for _, term, data in _checked_rows(db, where, bounds):
        start, further_days = int(term[1:8]), int(term[8:])
        if start + further_days >= first_day and further_days <= longest:
            pieces.append(data)
    return unpack("I", pieces)


def _blocks_near(position: int, captures: int) -> str:
    """The SQL condition for the block of `position`, and for the one before if that block is the last."""
    block = position >> BLOCK
    return f"block IN ({listed([block - 1, block] if block == captures >> BLOCK else [block])})"


def terms_near(db: sqlite3.Connection, start: str, position: int, captures: int) -> list[str]:
    where = f"{_blocks_near(position, captures)} AND term >= ?1 AND term < ?1 || char(1114111)"
    return [term for (term,) in db.execute(f"SELECT DISTINCT term FROM postings WHERE {where}", (start,))]


def count_near(
    db: sqlite3.Connection,
    wanted: Sequence[str],
    position: int,
    captures: int,
    visible: Callable[[Postings], Postings] | None,
) -> dict[str, int]:
    """How many captures hold each term in the blocks near `position`.

    `visible` gives those of a row's postings that the reader may see. Without it, the rows' lengths are enough.
    """
    column = "data" if visible else "length(data)"
    counts: dict[str, int] = {}
    for some in in_groups(wanted):
        query = (
            f"SELECT term, {column} FROM postings WHERE {_blocks_near(position, captures)} AND term IN ({marks(some)})"
        )
        for term, value in db.execute(query, some):
            count = len(visible(unpack("I", [value]))) if visible else value // _POSTING_BYTES
            if count:
                counts[term] = counts.get(term, 0) + count
    return counts


# Writing.


def _count_terms(text: str) -> tuple[Counter[str], int]:
    """How often each term occurs, and the total. A long text is cut up, so that its terms are never all in memory."""
    if len(text) <= _PIECE_CHARACTERS:
        found = terms(text)
        return Counter(found), len(found)
    counts: Counter[str] = Counter()
    start = 0
    while start < len(text):
        end = start + _PIECE_CHARACTERS
        last_gap = max(text.rfind(gap, start + _PIECE_CHARACTERS // 2, end) for gap in " \n。")
        if last_gap >= 0:
            end = last_gap + 1
        counts.update(terms(text[start:end]))
        start = end
    return counts, counts.total()


def cut_back(db: sqlite3.Connection, captures: int) -> None:
    """Keep the postings of only the first `captures` positions. A term that is left with none loses its row."""
    block = captures >> BLOCK
    db.execute("DELETE FROM postings WHERE block > ?", (block,))
    first_dropped = (captures << _SHAPE_BITS).to_bytes(_POSTING_BYTES, "big")
    for _, term, data in list(_checked_rows(db, f"block = ? AND {_last_posting()} >= ?", (block, first_dropped))):
        kept = unpack("I", [data])
        truncate(kept, captures)
        if kept:
            values = (kept, crc32(kept, _seed(block, term)), block, term)
            db.execute("UPDATE postings SET data = ?, crc = ? WHERE block = ? AND term = ?", values)
        else:
            db.execute("DELETE FROM postings WHERE block = ? AND term = ?", (block, term))


def _last_posting() -> str:
    """SQL for the bytes of a row's last posting, highest first, so that they compare as the number does."""
    from_end = range(1, _POSTING_BYTES + 1)
    places = from_end if sys.byteorder == "little" else reversed(from_end)
    return f"CAST({' || '.join(f'substr(data, -{place}, 1)' for place in places)} AS BLOB)"


class Builder:
    """Collects postings and columns in memory. The stored rows are the same wherever the flushes fall."""

    def __init__(self, db: sqlite3.Connection, position: int) -> None:
        self._db = db
        self._first = position  # Of the first capture that is not yet stored.
        self._position = position  # Of the next capture.
        self._postings: defaultdict[str, Postings] = defaultdict(lambda: array("I"))
        self._columns = ColumnsBuilder(db, position)
        self._speakers: dict[str | None, tuple[int, list[str]]] = {}  # The code and the terms of each name.

    def add(self, text: str, when: When | None, session: str | None, speaker: str | None, flags: int) -> int:
        """Add the next capture, and return its length in terms. `flags` may hold PRIVATE, ASSISTANT and DERIVED."""
        counts, length = _count_terms(text)
        postings = self._postings
        once = single(self._position, length)
        for term, count in counts.items():
            if count == 1:
                postings[term].append(once)
            else:
                postings[term].append(once | _BITS_OF_COUNT[count if count < _TOP_FREQUENCY else _TOP_FREQUENCY])

        if speaker not in self._speakers:
            name_terms = dict.fromkeys(terms(speaker or ""))
            self._speakers[speaker] = speaker_code(speaker), [speaker_term(term) for term in name_terms]
        code, speaker_terms = self._speakers[speaker]
        for term in speaker_terms:
            postings[term].append(once)

        day_said = when.start.date() if when and when.unit in ("instant", "day") else None
        for first, last in dict.fromkeys([(period.first, period.last) for period in in_message(text, day_said)]):
            is_day_said = day_said is not None and first == last == day_said.toordinal()
            if not is_day_said:  # A search for that day finds the capture by its own date.
                postings[f"{_PERIOD}{first:07}{min(last - first, _MOST_FURTHER_DAYS):04}"].append(once)

        self._columns.add(text, counts, length, when.first if when else UNDATED, session, code, flags)
        self._position += 1
        if self._position % (1 << BLOCK) == 0:
            self.flush()
        return length

    def flush(self) -> None:
        """Append what was collected to the stored rows. It is all of one block, since `add` flushes at each end."""
        if self._position == self._first:
            return
        block = self._first >> BLOCK
        self._db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?, ?) ON CONFLICT(block, term)"
            " DO UPDATE SET data = CAST(data || excluded.data AS BLOB), crc = crc32(excluded.data, crc)",
            (
                (block, term, crc32(data := bytearray(self._postings[term]), _seed(block, term)), data)
                for term in sorted(self._postings)
            ),
        )
        self._columns.flush()
        self._first = self._position
        self._postings.clear()
