"""Chooses the part of a text to show for a search.

Tokenising is too slow for a long text, so it is searched best first. A stretch is worth at most the weight of the terms
that a quick scan finds in it; the most promising stretch is split again, and only short ones are tokenised.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from math import fsum
from typing import NamedTuple
from unicodedata import category

from pu.text.ansi import blanked
from pu.text.stemmer import beginnings, stem
from pu.text.tokenizer import TERM_LENGTH, Token, fold, is_cjk, tokens

_SHORT_STRETCH = 512  # Characters. A stretch of this length is tokenised rather than split.
_PARTS = 64  # How many parts a longer stretch is split into.
# Once this many stretches have been opened, the best window so far is taken.
_MOST_OPENED = 96
# A stretch shorter than this is folded in the ordinary way, since looking for a quicker one would cost more.
_LONG_STRETCH = 16 * _SHORT_STRETCH
_LAST_LATIN = "\u024f"
# Characters times terms that one scan may cost. Past it, the lightest terms take no part in choosing the place.
_SCAN_BUDGET = 64 << 20
_FEWEST_TERMS = 64

_ASCII = bytes(range(128))
# Lowers ASCII letters, keeps digits and turns every other byte into a space.
_WORD_BYTES = bytes(byte if byte < 128 and chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
# Han and its usual punctuation, which folding cannot turn into part of a word.
_PLAIN_HAN = "[\u4e00-\u9fff\u3001\u3002\uff0c]+"
SENTENCE_END = r"[.!?][\"')”’]*\s+|[。！？\n][”」』]*\s*"


class Passage(NamedTuple):
    start: int
    end: int
    marks: tuple[tuple[int, int], ...]  # Where the matched terms are, as offsets in the text, in order and merged.


class _Window(NamedTuple):
    weight: float
    start: int
    end: int


def best_passage(text: str, weights: Mapping[str, float], width: int) -> Passage:
    """The window of at most `width` characters that holds the greatest weight of distinct terms.

    It is the whole text if that fits, and the opening if nothing matches. Its edges fall between sentences or words
    where there is room. In a text with very many near misses the search is cut short, and gives the best it has seen.
    """
    text, width = blanked(text), max(width, 0)
    weights = {term: weight for term, weight in weights.items() if weight > 0}
    if len(text) <= max(width, _SHORT_STRETCH):
        matches = _matches(text, weights, 0, len(text))
        start, end = 0, len(text)
        if len(text) > width:
            start, end = _widened(text, _heaviest(matches, weights, width), width)
    else:
        start, end = _widened(text, _search(text, weights, width), width)
        matches = _matches(text, weights, start, end)
    return Passage(start, end, _merged(match for match in matches if start <= match.start and match.end <= end))


def _matches(text: str, weights: Mapping[str, float], start: int, end: int) -> list[Token]:
    """The wanted tokens that lie within a span, ordered by their ends."""
    if not weights:
        return []
    # Read to the ends of the words at either edge, or half a word could pass for a whole one.
    first, last = start, end
    while first > max(0, start - TERM_LENGTH) and not _is_edge(text, first):
        first -= 1
    while last < min(len(text), end + TERM_LENGTH) and not _is_edge(text, last):
        last += 1
    found = (Token(term, first + a, first + b) for term, a, b in tokens(text[first:last]) if term in weights)
    return sorted((token for token in found if start <= token.start and token.end <= end), key=lambda token: token.end)


def _heaviest(matches: list[Token], weights: Mapping[str, float], width: int) -> _Window:
    """The first of the heaviest groups of matches that fit in `width`; empty, at the opening, if there is none."""
    best = _Window(0.0, 0, 0)
    latest: dict[str, int] = {}  # Where each term that is still in reach last began.
    for term, start, end in matches:
        latest[term] = start
        latest = {held: at for held, at in latest.items() if end - at <= width}
        weight = fsum(weights[held] for held in latest)
        if weight > best.weight:
            best = _Window(weight, min(latest.values()), end)
    return best


def _search(text: str, weights: Mapping[str, float], width: int) -> _Window:
    """The heaviest window of a long text."""
    heaviest_first = sorted(weights, key=lambda term: (-weights[term], term))
    scanned = heaviest_first[: max(_FEWEST_TERMS, _SCAN_BUDGET // len(text))]
    needles = {term: _needles(term) for term in scanned}
    short = max(_SHORT_STRETCH, 2 * width)
    best = _Window(0.0, 0, 0)
    # An entry is the most that a stretch can weigh, its depth, its start and end, and the terms that it seems to hold.
    # The first two are negated, so the heaviest comes first, and then the deepest, which reaches a window early.
    queue = [(-fsum(weights.values()), 0, 0, len(text), scanned)]
    opened = 0
    while queue:
        negated_weight, negated_depth, start, end, held = heappop(queue)
        if -negated_weight <= best.weight or (opened >= _MOST_OPENED and best.weight):
            break
        opened += 1
        if end - start <= short + width:
            window = _heaviest(_matches(text, weights, start, end), weights, width)
            best = window if window.weight > best.weight else best
            continue
        if opened >= _MOST_OPENED:
            # Nothing has been reached yet: go straight down from here, and leave the other stretches.
            queue.clear()
        step = max(short, (end - start) // _PARTS)
        for first in range(start, end - width, step):
            # Parts overlap by a window, so every window lies whole in one of them.
            last = min(end, first + step + width)
            if found := list(_terms_held(text[first:last], held, needles)):
                heappush(queue, (-fsum(weights[term] for term in found), negated_depth - 1, first, last, found))
    return best


def _needles(term: str) -> list[str]:
    """What to scan for: how the words of an ASCII term begin, or the part of another term that stemming left alone."""
    if term.isascii():
        return [" " + prefix for prefix in beginnings(term)]
    if is_cjk(term[0]) or is_cjk(term[-1]):
        return [term.strip("abcdefghijklmnopqrstuvwxyz")]
    return [term]


def _terms_held(stretch: str, wanted: list[str], needles: Mapping[str, list[str]]) -> Iterator[str]:
    """The wanted terms that a stretch seems to hold."""
    folded = _roughly_folded(stretch)
    words = f" {folded} ".encode("ascii", "replace").translate(_WORD_BYTES).decode()
    for term in wanted:
        if any(_has_word(words, needle, term) if term.isascii() else needle in folded for needle in needles[term]):
            yield term


def _has_word(words: str, needle: str, term: str) -> bool:
    """Whether one of the space-separated words that begin with `needle` has `term` as its stem."""
    others = set()
    at = words.find(needle)
    while at >= 0:
        end = words.find(" ", at + 1)
        word = words[at + 1 : end]
        if word not in others and (word == term or stem(word[:TERM_LENGTH]) == term):
            return True
        others.add(word)
        at = words.find(needle, end)
    return False


def _roughly_folded(stretch: str) -> str:
    """Folded, except that ASCII may keep its case. Quick when few distinct characters need folding."""
    if stretch.isascii():
        return stretch
    if len(stretch) < _LONG_STRETCH:
        return fold(stretch)
    beyond_ascii = stretch.encode("utf-8", "replace").translate(None, _ASCII).decode()
    unusual = "".join(set(re.sub(_PLAIN_HAN, "", beyond_ascii)))
    # Beyond Latin, letters are many, and they and their marks may compose.
    if any(char > _LAST_LATIN and category(char)[0] in "LM" and fold(char) for char in unusual):
        return fold(stretch)
    for char in unusual:
        stretch = stretch.replace(char, fold(char))
    return stretch.lower() if any(map(str.isalpha, unusual)) else stretch


def _widened(text: str, window: _Window, width: int) -> tuple[int, int]:
    """The window widened to at most `width`, from a sentence's start and to a sentence's end if they are in reach."""
    spare = width - (window.end - window.start)
    earliest = max(0, window.start - spare)
    # A third of the room goes before the matches, or more when the text ends soon after them.
    start = max(0, min(window.start - spare // 3, len(text) - width))
    openings = _sentence_starts(text, earliest, window.start)
    if earliest == 0:
        openings.insert(0, 0)
    if openings:
        start = min(openings, key=lambda opening: abs(opening - start))
    else:
        start = next((at for at in range(start, window.start) if _is_edge(text, at)), window.start)
    end = min(len(text), start + width)
    if end < len(text):
        earliest_end = max(window.end, start + width // 2)
        closings = _sentence_starts(text, earliest_end, end)
        edges = (at for at in range(end, max(window.end, start + 1) - 1, -1) if _is_edge(text, at))
        end = closings[-1] if closings else next(edges, end)
    while start < window.start and text[start].isspace():
        start += 1
    while end > max(start, window.end) and text[end - 1].isspace():
        end -= 1
    return start, end


def _sentence_starts(text: str, start: int, end: int) -> list[int]:
    return [start + match.end() for match in re.finditer(SENTENCE_END, text[start:end])]


def _is_edge(text: str, at: int) -> bool:
    """Whether a cut before this offset leaves every word whole."""
    if at == 0:
        return True
    before, after = text[at - 1], text[at]
    if before.isspace() or after.isspace():
        return True
    if _is_attached(after):
        return False
    return not all((char.isalnum() and not is_cjk(char)) or _is_attached(char) for char in (before, after))


def _is_attached(char: str) -> bool:
    """Apostrophes, marks and invisible joiners belong to the character before them."""
    return char in "'’" or category(char) in ("Mn", "Mc", "Me", "Cf")


def _merged(matches: Iterable[Token]) -> tuple[tuple[int, int], ...]:
    """The spans of the matches in order, with those that touch or overlap as one."""
    marks: list[tuple[int, int]] = []
    for start, end in sorted((match.start, match.end) for match in matches):
        if marks and start <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return tuple(marks)
