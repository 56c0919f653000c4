"""Words and names that the archive teaches, by how often they occur and where they begin and end.

Chinese and Japanese are written without spaces, so the index holds their characters and each pair of neighbours.
Counting tells which of those pairs are words.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from pu.store.index.view import View
from pu.text import personal_names
from pu.text.dates.prose.prose_dates import TIME_TERMS
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms, tokens
from pu.text.words import words as row_of

_COHESION = 0.2  # Two parts make a word if they stand together in this share of the rarer one's uses.

# For the vocabulary of many texts.
_CAPTURES_SAMPLED = 1500
_CHARACTERS_READ = 300  # Of each text.
_LONGEST_UNSPACED_WORD = 4
_LEAST_USES = 3
_MOST_SHARE_OF_ONE_NEIGHBOUR = 0.7  # A run that has the same neighbour more often is part of a longer word.
_CAPITALISED_RATIO = 3  # A name is written with a capital over this many times as often as without.
_USES_READ = 3  # How many uses of a capitalised word are read, to see whether it is a name.
_CONTEXT = 30  # Characters on each side of one.

_LOOK_BACK = 3  # Characters before a word in which the end of a sentence is looked for.


class Word(NamedTuple):
    text: str  # As it is written.
    term: str  # Its rarest term.
    captures: int  # How many hold it, among those counted.
    name: bool


def is_pair(term: str) -> bool:
    """Whether a term is two CJK characters."""
    return len(term) == 2 and is_cjk(term[0]) and is_cjk(term[1])


def before_apostrophe(word: str) -> str:
    """The "Mira" of "Mira's"."""
    return word.split("'")[0].split("’")[0]


def _looks_like_name(text: str, start: int) -> bool:
    """Whether the word at `start` has a capital that the start of a sentence does not explain."""
    if not text[start].isupper():
        return False
    before = text[max(start - _LOOK_BACK, 0) : start].rstrip(" \"'“(")
    return bool(before) and before[-1] not in ".!?\n"


def from_archive(view: View, most: int) -> list[Word]:
    """The vocabulary of a sample of captures that is spread evenly over the archive."""
    positions = range(0, view.count, view.count // _CAPTURES_SAMPLED + 1)
    return vocabulary((capture.text or "" for capture in view.captures(positions)), most)


def vocabulary(texts: Iterable[str], most: int) -> list[Word]:
    """The names and unspaced words that recur in these texts, commonest first."""
    openings = [text[:_CHARACTERS_READ] for text in texts]
    found = _names(openings) + _unspaced_words([text for text in openings if not text.isascii()])
    return sorted(found, key=lambda word: (-word.captures, word.text))[:most]


def _names(texts: list[str]) -> list[Word]:
    """The names of people, places and organisations that recur, and are seldom in lower case."""
    uses: Counter[str] = Counter()
    places: dict[str, list[tuple[str, int]]] = {}  # Where each capitalised word stands: a text, and an offset in it.
    for text in texts:
        for term, start, end in tokens(text):
            if len(term) > 1 and term not in STOP and term not in TIME_TERMS and not is_cjk(term[0]):
                word = before_apostrophe(text[start:end])
                uses[word] += 1
                if len(word) > 1 and word[0].isupper():
                    places.setdefault(word, []).append((text, start))

    found: dict[str, Word] = {}
    for word, where in places.items():
        if uses[word] <= max(_CAPITALISED_RATIO * uses[word.lower()], 1):
            continue
        inside_sentence_first = sorted(where, key=lambda use: not _looks_like_name(*use))
        if name := next(filter(None, (_name_around(*use) for use in inside_sentence_first[:_USES_READ])), None):
            # "San" is given as "San Diego", but "Ana" as "Ana Silva" only if she is mostly called so.
            whole_uses = sum(text.count(name) for text in texts) if name != word else uses[word]
            is_part = personal_names.name_at(word, row_of(word), 0) is None
            if is_part or 2 * whole_uses > uses[word]:
                found[name] = Word(name, terms(word)[0], whole_uses, name=True)
            else:
                found[word] = Word(word, terms(word)[0], uses[word], name=True)
    return [word for word in found.values() if word.captures > 1]


def _name_around(text: str, offset: int) -> str | None:
    """The whole name that the word at this offset is part of. An unknown word that opens a sentence is none."""
    start = max(offset - _CONTEXT, 0)
    nearby = text[start : offset + _CONTEXT]
    row = row_of(nearby)
    for name in personal_names.people_and_places(nearby, row):
        first, last = row[name.first].start, row[name.stop - 1].end
        if first <= offset - start < last:
            is_known = name.senses or personal_names.name_at(nearby, row, name.first)
            return before_apostrophe(nearby[first:last]) if is_known or _looks_like_name(text, offset) else None
    return None


def _unspaced_words(texts: list[str]) -> list[Word]:
    """Short runs of CJK characters that recur, hold together, and meet varied neighbours on both sides."""
    stretches = ["".join(run) for text in texts for unspaced, run in groupby(text, is_cjk) if unspaced]
    sizes = range(1, _LONGEST_UNSPACED_WORD + 2)  # One longer than a word, so that its neighbours are counted.
    uses = Counter(
        stretch[at : at + size] for stretch in stretches for size in sizes for at in range(len(stretch) - size + 1)
    )
    with_commonest_neighbour: Counter[str] = Counter()
    for longer, count in uses.items():
        if count > 1:
            for run in (longer[1:], longer[:-1]):
                with_commonest_neighbour[run] = max(with_commonest_neighbour[run], count)

    words = []
    for run, count in uses.items():
        if count < _LEAST_USES or not 1 < len(run) <= _LONGEST_UNSPACED_WORD:
            continue
        has_varied_neighbours = with_commonest_neighbour[run] <= _MOST_SHARE_OF_ONE_NEIGHBOUR * count
        holds_together = all(count >= _COHESION * min(uses[run[:cut]], uses[run[cut:]]) for cut in range(1, len(run)))
        if has_varied_neighbours and holds_together and _is_content_word(run):
            words.append(Word(run, run[:2], count, name=personal_names.name_at(run, row_of(run), 0) == len(run)))
    return words


def _is_content_word(run: str) -> bool:
    """Whether a run of CJK characters says something about a subject, and a search would use every pair in it."""
    if run in LIGHT or run in TIME_TERMS or run[-1] in STOP:
        return False
    searched = query_terms(run)
    return all(term in searched for term in terms(run) if len(term) == 2)
