"""Finding the words that a model meant to quote, when its copy differs in case, width, spacing or quotation marks.

What is found is always a stretch of the source, so a stored quote stays the source's own bytes.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from pu.model.package_data import read_text
from pu.text.passage import SENTENCE_END
from pu.text.tokenizer import is_cjk, terms

_LONGEST_FORGIVEN = 4000  # Characters. A longer quote must be exact, since its pattern would be slow to compile.
_CHARACTERS_COMPARED = 200_000  # How much of a text is searched for the nearest passage.
_PASSAGE = r"(?s).{1,240}(?:\s|$)|.{1,240}"  # A long sentence is offered in pieces, cut at a space if it has any.
_ELLIPSIS = r"(?:…|\.\.\.)"


@cache
def _lookalikes() -> dict[str, str]:
    lines = (line.split() for line in read_text(__package__, "lookalikes.txt").splitlines() if not line.startswith("#"))
    return {mark: marks[0] for marks in lines for mark in marks}


def _levelled(text: str) -> str:
    """The text with one form for each character and its lookalikes. Every character keeps its offset."""
    lookalikes = _lookalikes()
    table = {}
    for character in set(text):
        plain = unicodedata.normalize("NFKC", character).casefold()
        plain = plain if len(plain) == 1 else character
        table[ord(character)] = lookalikes.get(plain, lookalikes.get(character, plain))
    return text.translate(table)


def _is_spaced_word(token: str) -> bool:
    return token.isalnum() and not is_cjk(token)


def _pattern(quote: str) -> str:
    """Spacing may differ anywhere, except that it must part the same words: "now here" is not "nowhere"."""
    pieces = []
    previous = ""
    for space, token in re.findall(r"(\s*)(\.\.\.|\S)", quote.strip()):
        if _is_spaced_word(previous) and _is_spaced_word(token):
            pieces.append(r"\s+" if space else "")
        elif previous:
            pieces.append(r"\s*")
        pieces.append(_ELLIPSIS if token in ("…", "...") else re.escape(token))
        previous = token
    return "".join(pieces)


def as_written(quote: str, text: str) -> str | None:
    """The first stretch of `text` that `quote` is a copy of, or None. An exact copy is preferred."""
    if quote in text:
        return quote
    if len(quote) > _LONGEST_FORGIVEN or quote.isspace():
        return None
    levelled_text = _levelled(text)
    # An accent may be part of its letter in one text, and a character of its own in the other.
    for form in dict.fromkeys((quote, unicodedata.normalize("NFC", quote), unicodedata.normalize("NFD", quote))):
        if match := re.search(_pattern(_levelled(form)), levelled_text):
            return text[match.start() : match.end()]
    return None


def nearest_passage(quote: str, texts: Iterable[str]) -> str | None:
    """The sentence of these texts that shares most words with `quote`; None if none shares any."""
    wanted = set(terms(quote))
    passages = (
        passage.strip()
        for text in texts
        for sentence in re.sub(SENTENCE_END, "\\g<0>\0", text[:_CHARACTERS_COMPARED]).split("\0")
        for passage in re.findall(_PASSAGE, sentence)
    )
    nearest = max(passages, key=lambda passage: len(wanted.intersection(terms(passage))), default="")
    return None if wanted.isdisjoint(terms(nearest)) else nearest
