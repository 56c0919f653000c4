"""A text as a row of words, and phrases as keys. Chinese has no spaces, so there each character is one word."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from pu.text.tokenizer import fold, is_cjk, terms, tokens

# Plain text is cut by this pattern, which is several times quicker than the tokenizer's own offsets.
_PLAIN_WORD = r"[0-9A-Za-z]+(?:['’][A-Za-z]+)?|[^\x00-\x7f]"
_CACHED_STEMS = 8192
_FIRST_HAN, _LAST_HAN = "\u4e00", "\u9fff"
_PLAIN_PUNCTUATION = frozenset("，。！？、；：“”‘’（）《》【】「」…—–～·　￥£€")


class Word(NamedTuple):
    form: str  # In lower case, without accents. A contraction gives two words: "didn't" is "did" and "not".
    stem: str  # Its term in the index.
    start: int
    end: int
    unspaced: bool  # Whether it is one character of a script without spaces.


@cache
def _plain_word() -> re.Pattern[str]:
    return re.compile(_PLAIN_WORD)


@lru_cache(_CACHED_STEMS)
def _stem(word: str) -> str:
    return terms(word)[0]


def words(text: str) -> list[Word]:
    found = []
    for match in _plain_word().finditer(text):
        written, (start, end) = match[0], match.span()
        if _FIRST_HAN <= written <= _LAST_HAN:
            found.append(Word(written, written, start, end, True))
        elif written.isascii() and written.isalpha():
            found.append(Word(written.lower(), _stem(written), start, end, False))
        elif written[0].isascii():  # A contraction, or a word with digits, may be more than one term.
            found += [Word(term, term, start, end, False) for term in terms(written)]
        elif written not in _PLAIN_PUNCTUATION:
            return _words_of_any_script(text)
    return found


def _words_of_any_script(text: str) -> list[Word]:
    found = []
    for term, start, end in tokens(text):
        is_pair = len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1]))
        if not is_pair:
            form = fold(text[start:end])
            found.append(Word(term if "'" in form else form, term, start, end, is_cjk(term)))
    return found


def joined(parts: Iterable[str]) -> str:
    """The key of a phrase: its words with spaces between them, except between two unspaced characters."""
    key, after_unspaced = "", False
    for part in parts:
        unspaced = is_cjk(part)
        key += part if not key or (unspaced and after_unspaced) else " " + part
        after_unspaced = unspaced
    return key


def phrase_key(phrase: str) -> str:
    """The key by which a phrase is matched in any inflection."""
    return joined(word.stem for word in words(phrase))


def growing_keys(row: Sequence[Word], first: int, *, stems: bool = True) -> Iterator[tuple[str, int]]:
    """The key of each longer phrase that begins at `first`, with the place after its last word.

    A phrase does not run across punctuation, beyond one character such as a hyphen or a space.
    """
    key = row[first].stem if stems else row[first].form
    yield key, first + 1
    for place in range(first + 1, len(row)):
        before, word = row[place - 1], row[place]
        touching = before.unspaced and word.unspaced
        if word.start - before.end > (0 if touching else 1):
            return
        key += ("" if touching else " ") + (word.stem if stems else word.form)
        yield key, place + 1


class Marker(NamedTuple):
    label: str
    first: int  # Places in the row of words.
    stop: int


class Markers:
    """A small table of phrases that are matched as they are written, since their tense matters."""

    _LONGEST = 8  # Words.

    def __init__(self, phrases_by_label: Mapping[str, Iterable[str]]) -> None:
        """In a phrase, `_` stands for a space."""
        self._labels = {
            phrase.replace("_", " "): label for label, phrases in phrases_by_label.items() for phrase in phrases
        }
        self._openings = {key.partition(" ")[0] if key[0].isascii() else key[0] for key in self._labels}

    def at(self, row: Sequence[Word], first: int) -> Marker | None:
        """The longest phrase that begins at a place."""
        longest = None
        if row[first].form in self._openings:
            for key, stop in growing_keys(row, first, stems=False):
                if key in self._labels:
                    longest = Marker(self._labels[key], first, stop)
                if stop - first == self._LONGEST:
                    break
        return longest

    def find(self, row: Sequence[Word]) -> list[Marker]:
        """The phrases in a row of words, from left to right and without overlap."""
        found: list[Marker] = []
        for place, word in enumerate(row):
            is_free = not found or place >= found[-1].stop
            if word.form in self._openings and is_free and (marker := self.at(row, place)):
                found.append(marker)
        return found
