"""Everyday words that mean the same, the members of everyday categories, and the words that point to a field.

The tables are searched as text, and only the few entries that begin like a word of the question are stemmed: stemming
them all would take longer than a command has.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from pu.text.lexicon.actions import ACTS
from pu.text.lexicon.categories import COMPOUNDS, FIELD_CUES, KINDS, PROBES
from pu.text.lexicon.leisure import LEISURE
from pu.text.lexicon.people_work_home import THINGS
from pu.text.lexicon.stopwords import STOP
from pu.text.stemmer import beginnings, stem
from pu.text.tokenizer import fold
from pu.text.tokenizer import terms as cut

LINES: dict[str, tuple[str, ...]] = {line: tuple(words.split()) for line, words in PROBES.items()}

_ENGLISH_BYTES = bytes(range(33, 128))
_LONGEST_CHINESE = 5
_CACHED_TERMS = 4096


class _Table:
    """Rows of entries. A row's entries before a `|` are looked up; those after it are only given.

    An indented line continues the row above, and `_` joins the words of a phrase.
    """

    def __init__(self, source: str, *, mutual: bool) -> None:
        self._source, self._mutual = source, mutual
        self.starting = lru_cache(_CACHED_TERMS)(self._starting)
        self.given = lru_cache(_CACHED_TERMS)(self._given)

    def _places(self, prefix: str) -> Iterator[tuple[int, str]]:
        """Each entry that is looked up and starts with `prefix`, with its place."""
        text, needle = self._text, b" " + prefix.encode("utf-8", "surrogatepass")
        at = text.find(needle)
        while at >= 0:
            end = text.find(b" ", at + 1)
            if text.find(b"|", text.rfind(b"\n", 0, at), at) < 0:
                yield at, text[at + 1 : end].decode()
            at = text.find(needle, end)

    @cached_property
    def _text(self) -> bytes:
        """A row to a line, with a space on both sides of every entry. Bytes are searched faster than wide text."""
        return self._source.encode().replace(b"\n   ", b"").replace(b"\n", b" \n ")

    @cached_property
    def chinese(self) -> frozenset[str]:
        """Every Chinese entry, whether looked up or only given."""
        return frozenset(self._text.translate(None, _ENGLISH_BYTES).decode().split())

    def _starting(self, term: str) -> dict[str, list[str]]:
        """The English entries whose first term is `term`, each with its terms."""
        if term in STOP or not term.isalpha():
            return {}
        found = {}
        for prefix in beginnings(term):
            for _, entry in self._places(prefix):
                if stem(entry.partition("_")[0]) == term:
                    found[entry] = cut(entry)
        return found

    def _given(self, *entries: str) -> tuple[str, ...]:
        """What the rows of these entries give, as plain text."""
        words: list[str] = []
        for entry in entries:
            for at in (at for at, found in self._places(entry) if found == entry):
                row = self._text[self._text.rfind(b"\n", 0, at) : self._text.find(b"\n", at)].decode()
                keys, _, rest = row.partition("|")
                words += [key for key in keys.split() if self._mutual and key not in entries] + rest.split()
        return tuple(word.replace("_", " ") for word in dict.fromkeys(words))


_SAME = _Table(THINGS + LEISURE + ACTS, mutual=True)
_KINDS = _Table(KINDS, mutual=False)
_FIELDS = _Table(FIELD_CUES, mutual=False)
_COMPOUNDS = frozenset(COMPOUNDS.split())


def same(term: str) -> list[str]:
    """Other words and phrases, as plain text in both languages, that mean what a tokenizer term means."""
    return _for_term(_SAME, term)


def same_in(text: str) -> dict[str, list[str]]:
    """Each entry that the text holds, spelled as in the table, with its synonyms. The longest match wins."""
    return _found_in(_SAME, text)


def kinds_in(text: str) -> dict[str, list[str]]:
    """Each category that the text names, with its common members and tell-tale words. A member gives nothing."""
    return _found_in(_KINDS, text)


def field_cues(terms: Iterable[str]) -> list[str]:
    """The canonical fields that a question's terms point to, once each."""
    asked = list(terms)
    # The 住 of 记住 says nothing of where anyone lives.
    inside = {char for term in asked if term in _COMPOUNDS for char in term}
    return list(dict.fromkeys(field for term in asked if term not in inside for field in _for_term(_FIELDS, term)))


def _for_term(table: _Table, term: str) -> list[str]:
    if not term.isascii():
        return list(table.given(term)) if term in table.chinese else []
    return list(table.given(*(entry for entry, parts in table.starting(term).items() if len(parts) == 1)))


def _found_in(table: _Table, text: str) -> dict[str, list[str]]:
    found = {}
    for entries in (*_english_in(table, text), *_chinese_in(table, text)):
        if words := table.given(*entries):
            found[entries[0].replace("_", " ")] = list(words)
    return found


def _english_in(table: _Table, text: str) -> Iterator[list[str]]:
    """For each match, the entries that share its terms, as "marry" and "marriage" do; one spelled as asked is first."""
    words = [term for term in cut(text) if term.isascii()]
    lower = text.lower()
    at = 0
    while at < len(words):
        starting = table.starting(words[at])
        fitting = {entry: len(parts) for entry, parts in starting.items() if words[at : at + len(parts)] == parts}
        size = max(fitting.values(), default=1)
        if fitting:
            longest = [entry for entry in fitting if fitting[entry] == size]
            yield sorted(longest, key=lambda entry: -len(entry) * (entry.replace("_", " ") in lower))
        at += size


def _chinese_in(table: _Table, text: str) -> Iterator[list[str]]:
    """Longer words take their characters first, wherever they are: 买 is not taken from 购买, nor 住 from 记住."""
    if text.isascii():
        return
    text = fold(text)
    free = [not char.isascii() for char in text]
    found = {}
    for size in range(_LONGEST_CHINESE, 0, -1):
        for at in range(len(text) - size + 1):
            word = text[at : at + size]
            if (word in table.chinese or word in _SAME.chinese or word in _COMPOUNDS) and all(free[at : at + size]):
                free[at : at + size] = [False] * size
                found[at] = word
    for _, word in sorted(found.items()):
        if word in table.chinese:
            yield [word]
        elif table is _KINDS and len(word) > 2 and word[-2:] in table.chinese:
            # 体育运动 is still 运动: a Chinese compound ends with its head.
            yield [word[-2:]]
