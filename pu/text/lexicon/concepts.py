"""Looking up the concept lexicon. docs/lexicon.md describes its files, and compiler.py the table that is read here.

The table is searched as sorted bytes. Only the lines that a question needs are ever decoded.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from pu.model.package_data import read_bytes
from pu.text.words import Word, growing_keys

TABLE = "concepts.tsv"
LISTS = ("names", "members", "cues", "changes")
NAMES, MEMBERS, CUES, CHANGES = LISTS
# These only list words that pu must recognise. Their entries have nothing to do with each other.
GIVEN_NAME, WORD_LIKE_NAME = "given name", "word-like given name"
WORD_LISTS = (GIVEN_NAME, WORD_LIKE_NAME, "other word", "shorthand")

_CACHED_LINES = 8192


class Sense(NamedTuple):
    """One place where a phrase stands in the lexicon."""

    concept: str
    listed_in: str  # One of LISTS.


class Phrase(NamedTuple):
    """A phrase of the lexicon that was found in a row of words."""

    key: str
    first: int
    stop: int
    senses: tuple[Sense, ...]


class Concept(NamedTuple):
    id: str
    parents: list[str]
    children: list[str]
    neighbours: list[str]  # Concepts that share words with it, nearest first.
    lists: dict[str, str]  # As in the table: `,` parts groups, and `=` the keys of a group, which mean the same.

    def keys(self, listed_in: str) -> list[str]:
        packed = self.lists[listed_in]
        return packed.replace("=", ",").split(",") if packed else []

    def equivalents(self, key: str, listed_in: str) -> list[str]:
        """The keys that are listed as meaning the same as this one, itself included."""
        groups = (group.split("=") for group in self.lists[listed_in].split(",") if key in group)
        return [other for group in groups if key in group for other in group]


@cache
def _table() -> bytes:
    return read_bytes(__package__, TABLE)


def _first_line_from(start: bytes) -> int:
    """Where the first line begins that does not sort before `start`. The table opens with a line break."""
    table = _table()
    low, high = 1, len(table)
    while low < high:
        line = table.rfind(b"\n", 0, (low + high) // 2) + 1
        if table[line : line + len(start)] < start:
            low = table.index(b"\n", line) + 1
        else:
            high = line
    return low


@lru_cache(_CACHED_LINES)
def _line(head: str) -> str:
    """What follows `head` and a tab on its line, or nothing."""
    table, start = _table(), head.encode("utf-8", "surrogatepass") + b"\t"
    line = _first_line_from(start)
    return table[line + len(start) : table.index(b"\n", line)].decode() if table.startswith(start, line) else ""


@lru_cache(_CACHED_LINES)
def concept(id: str) -> Concept:
    parents, children, neighbours, *lists = _line(f"[{id}").split("\t")
    return Concept(
        id,
        parents=parents.split(",") if parents else [],
        children=children.split(",") if children else [],
        neighbours=neighbours.split(",") if neighbours else [],
        lists=dict(zip(LISTS, lists, strict=True)),
    )


@lru_cache(_CACHED_LINES)
def lineage(id: str) -> frozenset[str]:
    """A concept and all the broader ones that it is a kind or a part of."""
    return frozenset([id]).union(*map(lineage, concept(id).parents))


def _senses_in(line: str, key: str) -> tuple[Sense, ...]:
    start = line.find(f"|{key}=")
    if start < 0:
        return ()
    packed = line[start + len(key) + 2 : line.index("|", start + 1)]
    return tuple([Sense(sense[1:], LISTS[int(sense[0])]) for sense in packed.split(",")])


def senses(key: str) -> tuple[Sense, ...]:
    """Where the phrase with this key stands in the lexicon."""
    return _senses_in(_line(key.partition(" ")[0]) or _line(key[:1]), key)


def phrases_at(row: Sequence[Word], first: int) -> Iterator[Phrase]:
    """The phrases of the lexicon that begin at one word, shortest first."""
    line = _line(row[first].stem)
    for key, stop in growing_keys(row, first):
        if f"|{key}" not in line:
            return
        if found := _senses_in(line, key):
            yield Phrase(key, first, stop, found)


def longest_at(row: Sequence[Word], first: int) -> Phrase | None:
    return max(phrases_at(row, first), key=lambda phrase: phrase.stop, default=None)


def segment(row: Sequence[Word]) -> list[Phrase]:
    """The phrases in a row of words, in order. Longer ones take their words first: 住 is not taken from 记住."""
    everywhere = [phrase for first in range(len(row)) for phrase in phrases_at(row, first)]
    chosen: list[Phrase] = []
    taken: set[int] = set()
    for phrase in sorted(everywhere, key=lambda phrase: phrase.first - phrase.stop):
        if taken.isdisjoint(range(phrase.first, phrase.stop)):
            taken.update(range(phrase.first, phrase.stop))
            chosen.append(phrase)
    return sorted(chosen, key=lambda phrase: phrase.first)


def is_kind_of(phrase: Phrase, category: str) -> bool:
    """Whether a phrase names something of a category, as "mum" does a person. A mere cue does not."""
    return any(sense.listed_in in (NAMES, MEMBERS) and category in lineage(sense.concept) for sense in phrase.senses)


def words_beginning(start: str) -> list[str]:
    """The stems that begin a phrase of the lexicon and start with these letters."""
    table = _table()
    lines = table[_first_line_from(start.encode()) : _first_line_from(start.encode() + b"\xff")]
    return [line[: line.index(b"\t")].decode() for line in lines.splitlines()]
