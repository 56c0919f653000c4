"""Cuts text into the terms that are indexed and searched.

Text is first split into chunks at ASCII spaces and punctuation, which bytes methods do quickly. Most chunks are words
seen before and come from a cache. The rest are folded, spelled out as a string of character kinds, and cut by a small
pattern over that string. A pattern over the characters themselves would take too long to compile at each start.
"""

# Annotations are not postponed here: NamedTuple would then start the compiler, which costs a millisecond.
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from operator import add
from typing import NamedTuple

from pu.text.ansi import ESCAPE, blanked
from pu.text.lexicon.stopwords import DIVIDERS, STOP, UNDIVIDED
from pu.text.stemmer import stem

# Raise it whenever `terms` would answer differently for some text: an index of another version is rebuilt.
VERSION = 3
TERM_LENGTH = 64

_LONGEST_UNIT = 5  # Letters after a number, as in 93kg and 3weeks. One alone, as in 5k or 4b, is part of a name.
_CACHE_ENTRIES = 100_000
_CACHED_CHUNK_BYTES = 24
_LONGEST_NUMBER_IN_NAME = 2  # Digits, as in 3号线.

# Sets of characters, for `_within`. Each pair is the first code point of a range and one past its last.
# Scripts that are written without spaces between words.
_UNSPACED = (
    *(0x0E00, 0x0F00),  # Thai and Lao.
    *(0x1000, 0x10A0),  # Myanmar.
    *(0x1100, 0x1200),  # Jamo.
    *(0x1780, 0x1800),  # Khmer.
    *(0x3005, 0x3008),  # 々〆〇.
    *(0x3041, 0x3190),  # Kana, bopomofo and loose jamo.
    *(0x31F0, 0x3200),  # Small kana.
    *(0x3400, 0xA000),  # Han.
    *(0xAC00, 0xD800),  # Hangul.
    *(0xF900, 0xFB00),  # Compatibility Han.
    *(0xFF66, 0xFFDD),  # Half-width kana.
    *(0x20000, 0x40000),  # The Han planes.
)
# The marks that folding drops. Other marks are part of a word's spelling.
_DROPPED = (
    *(0x0300, 0x0370),  # Accents.
    *(0x0591, 0x05BE, 0x05BF, 0x05C0, 0x05C1, 0x05C3),  # Hebrew points.
    *(0x0640, 0x0641, 0x064B, 0x0660),  # The Arabic stretch and vowel points.
    *(0x1AB0, 0x1B00, 0x1DC0, 0x1E00, 0x20D0, 0x2100),  # More accents, and marks for symbols.
    *(0xFE00, 0xFE10),  # Variation selectors.
    *(0xFE20, 0xFE30),  # Halves of accents.
    *(0xE0100, 0xE01F0),  # More variation selectors.
)
# Decomposing would split a Thai vowel, join loose jamo into syllables, and glue "tm" to a name.
_UNFOLDED = (0x0E00, 0x0F00, 0x2120, 0x2121, 0x2122, 0x2123, 0x3131, 0x3190)
# Ranges rather than categories, so that an older Python cuts a newer emoji the same way. Skin tones are left out.
_EMOJI = (0x231A, 0x2400, 0x2600, 0x27C0, 0x2B00, 0x2B56, 0x1F000, 0x1F3FB, 0x1F400, 0x1FB00)
_COMMON_HAN = range(0x4E00, 0xA000)
_RARE_HAN = range(0x20000, 0x40000)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)  # Two of these make a country's flag.
_JOINING_JAMO = range(0x1160, 0x1200)  # The vowels and final consonants of a Hangul syllable.

# What Unicode gives no decomposition for, or not the one a reader expects.
_RESPELLED = {"đ": "d", "ð": "d", "ø": "o", "ł": "l", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_RESPELLED |= {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "\u200b": " "}

# What follows the apostrophe of a contraction, and the words that it stands for.
_CLITICS = {"s": (), "m": ("am",), "re": ("are",), "ve": ("have",), "ll": ("will",), "d": ("would",)}
# What precedes the 't of an irregular negative, and the verb that it stands for.
_NEGATED = {"can": "can", "won": "will", "shan": "shall", "ain": "is"}

# Lowers ASCII letters, and blanks the rest of ASCII but for digits and the apostrophe.
_BLANKED = bytes(range(39)) + b"()*+,-./:;<=>?@[\\]^_`{|}~\x7f"
_CHUNK_BYTES = bytes.maketrans(_BLANKED, b" " * len(_BLANKED)).lower()

_CHUNK = r"[^\x00-&(-/:-@\[-`{-\x7f]+"
# These two match strings of kinds, which `_kind` explains. A piece is a run of CJK, a word, a flag or an emoji.
_PIECE = r"c[cm]*|w[wm]*(?:'w[wm]*)*|ff?|e"
# A letter and its marks. They are composed 30 at a time, since the time to sort a run of marks is quadratic.
_CLUSTER = r"[^m]?m{1,30}"

_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


class Token(NamedTuple):
    term: str
    start: int  # Offsets in the text as it was given, not as folded.
    end: int


def fold(text: str) -> str:
    """The text without differences of case, width or accent. Marks that spell, as in kana, Thai or Hindi, stay."""
    if text.isascii():
        return text.lower()
    text = text.translate(_FOLDED)
    if unicodedata.is_normalized("NFC", text):
        return text
    return "".join(part for part, _, _ in _composed(text))


def is_cjk(char: str) -> bool:
    """Whether this character is indexed alone and in pairs: Han, kana, Hangul, or a script without spaces, as Thai."""
    return len(char) == 1 and _within(_UNSPACED, ord(char)) and _KINDS[ord(char)] != " "


def terms(text: str) -> list[str]:
    """What is indexed for a text, in order, with repeats and stop words.

    No term holds whitespace, a control character or ASCII punctuation, or is longer than TERM_LENGTH.
    """
    if ESCAPE in text:  # Tested here, to save a call for every text that is indexed.
        text = blanked(text)
    chunks = text.encode("utf-8", "surrogatepass").translate(_CHUNK_BYTES).split()
    return list(chain.from_iterable(map(_TERMS.__getitem__, chunks)))


def tokens(text: str) -> Iterator[Token]:
    """The same terms as `terms`, each with its place. The terms of "didn't" or "93kg" all span the whole of it."""
    for match in _pattern(_CHUNK).finditer(blanked(text)):
        chunk = match[0]
        start, end = match.span()
        if chunk.isascii() and "'" not in chunk:
            for term in _TERMS[chunk.lower().encode()]:
                yield Token(term, start, end)
            continue
        folded, starts, ends = _folded_with_places(chunk)
        for term, first, last in _cut(folded):
            yield Token(term, start + starts[first], start + ends[last - 1])


def query_terms(text: str) -> list[str]:
    """What is searched for a question: its terms in order, once each, without those that would attract noise.

    Left out are stop words, pairs that reach into a function word, single letters of a kana, Hangul or Thai word, and
    a short number that is part of a name. A question made of nothing else keeps all its terms.
    """
    folded = fold(blanked(text))
    found = list(_cut(folded))
    function_words = _divider_places(folded)
    kept = [
        (term, start, end)
        for term, start, end in found
        if term not in STOP and (term in UNDIVIDED or function_words.isdisjoint(range(start, end)))
    ]
    # A short number is left out only if a pair that holds it is searched instead. A letter that was in any pair is
    # left out even if that pair was not kept, since it is then part of a word's ending.
    in_kept_pair, in_any_pair = _paired_places(kept), _paired_places(found)
    wanted = [
        term
        for term, start, _ in kept
        if not (start in in_kept_pair and term.isdigit() and len(term) <= _LONGEST_NUMBER_IN_NAME)
        and not (start in in_any_pair and _is_phonetic(term, folded[start - 1 : start]))
    ]
    return list(dict.fromkeys(wanted or (term for term, _, _ in found)))


def _divider_places(folded: str) -> set[int]:
    """The offsets that unambiguous function words cover."""
    if folded.isascii():
        return set()
    places: set[int] = set()
    for word in DIVIDERS:
        at = folded.find(word)
        while at >= 0:
            if len(word) > 1 or UNDIVIDED.isdisjoint((folded[at - 1 : at + 1], folded[at : at + 2])):
                places.update(range(at, at + len(word)))
            at = folded.find(word, at + 1)
    return places


def _paired_places(found: list[tuple[str, int, int]]) -> set[int]:
    """The offsets that CJK pairs cover."""
    spans = (range(start, end) for term, start, end in found if len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1])))
    return set(chain.from_iterable(spans))


def _is_phonetic(term: str, before: str) -> bool:
    """Whether a term is one character that stands for a sound. A Han character stands for a meaning."""
    if not is_cjk(term):
        return False
    if "가" <= term <= "힣":
        # A Korean word's first syllable may be the whole noun, and the rest its particle.
        return is_cjk(before)
    return term < "\u3400"  # Kana, Thai and the rest all come before Han.


def _within(edges: tuple[int, ...], code: int) -> bool:
    """Whether a code point is in one of the ranges whose starts and ends alternate in `edges`."""
    return bisect_right(edges, code) % 2 == 1


def _fold_character(code: int) -> str:
    char = chr(code)
    if char in _RESPELLED:
        return _RESPELLED[char]
    if code in _COMMON_HAN or _within(_UNFOLDED, code):
        return char
    category = unicodedata.category(char)
    if category == "Cf":  # Invisible, such as a soft hyphen.
        return ""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    folded = "".join(_RESPELLED.get(part, part) for part in parts if not _within(_DROPPED, ord(part)))
    if category == "Nd":  # A digit of any script.
        return str(unicodedata.digit(char))
    # The space keeps 1½ from reading as 11/2.
    return " " + folded if "⁄" in folded[1:] else unicodedata.normalize("NFC", folded)


def _kind(code: int) -> str:
    """One letter for the kind of a character.

    It is c for CJK, w for part of a word, m for a mark that joins the character before it, e for an emoji and f for
    half of a flag. An apostrophe stands for itself, and anything else is a space.
    """
    if code in _COMMON_HAN or code in _RARE_HAN:
        return "c"
    if code == ord("'"):
        return "'"
    if _within(_EMOJI, code):
        return "f" if code in _FLAG_LETTERS else "e"
    category = unicodedata.category(chr(code))[0]
    if category == "M" or code in _JOINING_JAMO:
        return "m"
    if category not in "LN":
        return " "
    return "c" if _within(_UNSPACED, code) else "w"


class _CharacterTable(dict[int, str]):
    """A table for str.translate that works out each character when it is first met."""

    def __init__(self, compute: Callable[[int], str]) -> None:
        self._compute = compute

    def __missing__(self, code: int) -> str:
        if len(self) >= _CACHE_ENTRIES:
            self.clear()
        value = self[code] = self._compute(code)
        return value


class _ChunkTerms(dict[bytes, tuple[str, ...]]):
    """The terms of a chunk. Short chunks recur and are remembered; a long one is usually a Chinese sentence."""

    def __missing__(self, chunk: bytes) -> tuple[str, ...]:
        text = chunk.decode("utf-8", "surrogatepass")
        found = _word_terms(text) if chunk.isalnum() else tuple(_folded_terms(fold(text)))
        if len(chunk) <= _CACHED_CHUNK_BYTES:
            if len(self) >= _CACHE_ENTRIES:
                self.clear()
            self[chunk] = found
        return found


_FOLDED = _CharacterTable(_fold_character)
_KINDS = _CharacterTable(_kind)
_TERMS = _ChunkTerms()


def _composed(text: str) -> Iterator[tuple[str, int, int]]:
    """The text in parts, each with its span. A letter and its marks are a part of their own, and are composed."""
    done = 0
    for match in _pattern(_CLUSTER).finditer(text.translate(_KINDS)):
        start, end = match.span()
        yield text[done:start], done, start
        yield unicodedata.normalize("NFC", text[start:end]), start, end
        done = end
    yield text[done:], done, len(text)


def _folded_with_places(text: str) -> tuple[str, list[int], list[int]]:
    """`fold(text)`, and for each of its characters where in `text` it starts and ends."""
    parts = [_FOLDED[ord(char)] for char in text]
    starts = [place for place, part in enumerate(parts) for _ in part]
    # A dropped accent belongs to the letter before it.
    ends = [max(start + 1, following) for start, following in zip(starts, [*starts[1:], len(text)], strict=False)]
    loose = "".join(parts)
    if unicodedata.is_normalized("NFC", loose):
        return loose, starts, ends
    folded, new_starts, new_ends = [], [], []
    for part, first, last in _composed(loose):
        same = part == loose[first:last]
        folded.append(part)
        new_starts += starts[first:last] if same else [starts[first]] * len(part)
        new_ends += ends[first:last] if same else [ends[last - 1]] * len(part)
    return "".join(folded), new_starts, new_ends


def _word_terms(word: str) -> tuple[str, ...]:
    """One term for a plain word, two for a number with its unit, and at least one for a word with apostrophes."""
    if "'" not in word:
        unit = word.lstrip("0123456789")
        if unit != word and len(word) <= TERM_LENGTH and 1 < len(unit) <= _LONGEST_UNIT and unit.isalpha():
            return word.removesuffix(unit), stem(unit)
        return (stem(word[:TERM_LENGTH]),)
    head, *rest = word.split("'")
    if rest[0] == "t" and len(head) > 1 and head.endswith("n"):
        head, rest[0] = _NEGATED.get(head, head[:-1]), "not"
    words = chain([head], *(_CLITICS.get(part, (part,)) for part in rest))
    return tuple(stem(part[:TERM_LENGTH]) for part in words)


def _cached_terms(word: str) -> tuple[str, ...]:
    return _TERMS[word.encode()] if word.isascii() and word.isalnum() else _word_terms(word)


def _folded_terms(folded: str) -> list[str]:
    """The terms of `_cut` without their places, which lets a run of CJK be paired with no loop in Python."""
    kinds = folded.translate(_KINDS)
    found: list[str] = []
    last_end, last_kind = -1, ""
    for match in _pattern(_PIECE).finditer(kinds):
        start, end = match.span()
        piece, kind = folded[start:end], kinds[start]
        if kind == "c":
            # Each character, and between every two of them their pair.
            new = [""] * (2 * len(piece) - 1)
            new[::2] = piece
            new[1::2] = map(add, piece, piece[1:])
        else:
            new = list(_cached_terms(piece)) if kind == "w" else [piece]
        if start == last_end and last_kind + kind in ("cw", "wc"):
            found.append(_pair(found[-1], new[0]))
        found += new
        last_end, last_kind = end, kind
    return found


def _cut(folded: str) -> Iterator[tuple[str, int, int]]:
    """Each term of a folded text with its span there."""
    kinds = folded.translate(_KINDS)
    last_term, last_start, last_end, last_kind = "", -1, -1, ""
    for match in _pattern(_PIECE).finditer(kinds):
        start, end = match.span()
        piece, kind = folded[start:end], kinds[start]
        if kind == "c":
            units = [(char, place, place + 1) for place, char in enumerate(piece, start)]
        else:
            units = [(term, start, end) for term in (_cached_terms(piece) if kind == "w" else (piece,))]
        for term, start, end in units:
            if start == last_end and last_kind + kind in ("cc", "cw", "wc"):
                yield _pair(last_term, term), last_start, end
            yield term, start, end
            last_term, last_start, last_end, last_kind = term, start, end, kind


def _pair(left: str, right: str) -> str:
    """The pair of two touching terms, one of which is a single character."""
    return left[: TERM_LENGTH - 1] + right[: TERM_LENGTH - 1]
