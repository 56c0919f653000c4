"""Words and names that the archive teaches, by how often they occur and where they begin and end."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from pu.store.index.view import View
from pu.text.dates.prose.prose_dates import TIME_TERMS
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms, tokens

_TERMS = 60  # Of one passage, that are looked up.
_COHESION = 0.2  # Two characters are a word if they stand together in this share of the rarer one's captures.
_SLICE = 1.5  # A pair is only a slice between words if one that overlaps it is this much commoner.


class Word(NamedTuple):
    text: str  # As it is written.
    term: str  # Its rarest term.
    captures: int  # How many hold it, among those counted.
    name: bool


def is_pair(term: str) -> bool:
    return len(term) == 2 and is_cjk(term[0]) and is_cjk(term[1])


def _is_plain(term: str) -> bool:
    return len(term) > 2 and not (term.isdigit() or is_cjk(term[0]) or is_cjk(term[-1]))


def _capitalised(text: str, start: int) -> bool:
    """Whether a capital letter here is not explained by the start of a sentence."""
    return text[start].isupper() and (text[max(start - 3, 0) : start].rstrip(" \"'“(") or ".")[-1] not in ".!?\n"


def words_in(view: View, text: str, position: int) -> list[Word]:
    """The words of a passage of the capture at `position`, counted among the captures near it in the ledger."""
    wanted = [term for term in query_terms(text) if is_pair(term) or _is_plain(term)]
    wanted = [term for term in wanted if term not in LIGHT and term not in TIME_TERMS][:_TERMS]
    characters = {character for term in wanted if is_pair(term) for character in term}
    counts = view.counts_near(position, [*wanted, *characters])
    known = set(wanted) - STOP
    found: dict[str, Word] = {}
    last: tuple[int, Word] | None = None  # The pair just before, and where it began.
    placed = [token for token in tokens(text) if token.term in known]
    pairs = {start: counts.get(term, 0) for term, start, _ in placed if is_pair(term)}
    for term, start, end in placed:
        count = counts.get(term, 0)
        if not is_pair(term):
            if term not in found or _capitalised(text, start):
                found[term] = Word(text[start:end], term, count, _capitalised(text, start))
        elif _SLICE * count < max(pairs.get(start - 1, 0), pairs.get(start + 1, 0)):
            continue
        elif count >= _COHESION * min(counts.get(character, 0) for character in term):
            word = Word(text[start:end], term, count, False)
            # Pairs that always come together are one longer word.
            if last and last[0] == start - 1 and last[1].captures == count > 1 and len(last[1].text) < 6:
                word = last[1]._replace(text=last[1].text + text[end - 1], name=True)
            found[word.term], last = word, (start, word)
    return list(found.values())


def _free_standing(texts: list[str]) -> Counter[str]:
    """Runs of two to four CJK characters that recur, hold together, and meet varied neighbours on both sides."""
    runs = ["".join(run) for text in texts for unspaced, run in groupby(text, is_cjk) if unspaced]
    counts = Counter(run[at : at + size] for run in runs for size in range(1, 6) for at in range(len(run) - size + 1))
    commonest: Counter[str] = Counter()  # For each run, the count of its likeliest extension by one character.
    for longer, count in counts.items():
        if count > 1:
            for part in (longer[1:], longer[:-1]):
                commonest[part] = max(commonest[part], count)
    words: Counter[str] = Counter()
    for word, count in counts.items():
        if count >= 3 and 2 <= len(word) <= 4 and commonest[word] <= 0.7 * count:
            held = all(count >= _COHESION * min(counts[word[:cut]], counts[word[cut:]]) for cut in range(1, len(word)))
            if (
                held
                and word not in LIGHT
                and word not in TIME_TERMS
                and word[-1] not in STOP
                and all(t in query_terms(word) for t in terms(word) if len(t) == 2)
            ):
                words[word] = count
    return words


def vocabulary(texts: Iterable[str], most: int) -> list[Word]:
    """The names and unspaced words that recur in these texts, commonest first."""
    sample = [text[:300] for text in texts]
    written: Counter[str] = Counter()
    names: set[str] = set()
    for text in sample:
        for term, start, end in tokens(text):
            if len(term) > 1 and term not in STOP and term not in TIME_TERMS and not is_cjk(term[0]):
                word = text[start:end].split("'")[0].split("’")[0]
                written[word] += 1
                if _capitalised(text, start):
                    names.add(word)
    found = [Word(w, terms(w)[0], written[w], True) for w in names if written[w] > max(3 * written[w.lower()], 1)]
    found += [
        Word(w, w[:2], count, False) for w, count in _free_standing([t for t in sample if not t.isascii()]).items()
    ]
    return sorted(found, key=lambda word: (-word.captures, word.text))[:most]


def from_archive(view: View, most: int, sample: int = 1500) -> list[Word]:
    """The vocabulary of a sample of captures that is spread evenly over the archive."""
    positions = range(0, view.count, view.count // sample + 1)
    return vocabulary((capture.text or "" for capture in view.captures(positions)), most)
