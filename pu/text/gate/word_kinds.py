"""Gives each word of a clause its kind, from the lists under words/. Those files say what each kind means."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from pu.model.package_data import read_word_lists

if TYPE_CHECKING:
    WordKind = Literal[
        # Evidence of a person's life.
        "personal",
        "ambiguous_personal",
        "everyday",
        "time",
        "first_person",
        "third_person",
        "footprint",
        # Evidence of work.
        "technical",
        "work_word",
        "ambiguous_work",
        # What is said to an assistant about anything.
        "question_phrase",
        "errand",
        "casual_request",
        "conversation",
        "neutral",
        "number",
        # What the gate cannot read: another language, or an English word or Chinese character that is in no list.
        "foreign",
        "unknown",
        "unknown_character",
    ]

# The lists of each language. A word that is in two of them takes the kind that comes later here.
_ENGLISH_PRECEDENCE: "tuple[WordKind, ...]" = (
    *("foreign", "errand", "work_word", "ambiguous_work", "technical", "neutral", "everyday", "question_phrase"),
    *("casual_request", "time", "first_person", "third_person", "ambiguous_personal", "footprint", "personal"),
)
_CHINESE_PRECEDENCE: "tuple[WordKind, ...]" = (
    *("work_word", "ambiguous_work", "technical", "neutral", "number", "conversation", "everyday", "errand"),
    *("casual_request", "question_phrase", "time", "first_person", "third_person", "ambiguous_personal"),
    *("footprint", "personal"),
)

_LONGEST_ENTRY = 5  # Words in an English phrase, or characters in a Chinese word.
_SHORTEST_INFLECTED_STEM = 3
_SHORTEST_DERIVED_STEM = 4
_INFLECTIONS = ("s", "es", "ed", "ing", "ly", "er")
_PREFIXES = ("re", "un", "pre", "auto", "sub", "multi")
# Replaced in this order, so the irregular ones come before the endings that they hold.
_CONTRACTIONS = {
    "’": "'",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'ve": " have",
    "'ll": " will",
    "'re": " are",
    "'d": " would",
    "let's": "let us",
    "it's": "it is",
    "that's": "that is",
    "'s": "",
}
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", " "))


class Word:
    """A word, or a listed phrase with `_` between its words."""

    __slots__ = ("kind", "text")

    def __init__(self, text: str, kind: "WordKind") -> None:
        self.text = text
        self.kind = kind


def _read(name: str) -> dict[str, list[str]]:
    return read_word_lists("pu.text.gate", f"words/{name}.txt")


def _kinds_by_word(lists: dict[str, list[str]], precedence: "tuple[WordKind, ...]") -> "dict[str, WordKind]":
    kinds: dict[str, WordKind] = {}
    for kind in precedence:
        kinds.update(dict.fromkeys(lists[kind], kind))
    return kinds


GRAMMAR = {heading: frozenset(words) for heading, words in _read("grammar").items()}

_ENGLISH_LISTS = _read("english") | _read("computing")
_ENGLISH = _kinds_by_word(_ENGLISH_LISTS, _ENGLISH_PRECEDENCE)
# Many of these take another kind ("sort" is a work word), and still open an errand.
ERRAND_VERBS = frozenset(_ENGLISH_LISTS["errand"])
_PRONOUNS = frozenset((*_ENGLISH_LISTS["first_person"], *_ENGLISH_LISTS["third_person"], "im", "ive"))
_ADVERBS = GRAMMAR["adverbs"]
_WITHOUT_APOSTROPHE = dict(entry.replace("_", " ").split("=") for entry in GRAMMAR["contractions"])


@cache
def _chinese() -> "dict[str, WordKind]":
    return _kinds_by_word(_read("chinese"), _CHINESE_PRECEDENCE)


@cache
def _academic() -> tuple[frozenset[str], list[str]]:
    lists = _read("academic")
    return frozenset(lists["english"]), lists["chinese"]


def english_words(latin: str) -> Iterator[Word]:
    """The words of a text that holds no Chinese. At each place, the longest listed phrase counts as one word."""
    words = [word for word in _spelled_out(latin) if word not in _ADVERBS and "_" not in word]
    at = 0
    while at < len(words):
        for size in range(min(_LONGEST_ENTRY, len(words) - at), 0, -1):
            phrase = "_".join(words[at : at + size])
            if kind := _ENGLISH.get(phrase):
                break
        yield Word(phrase, kind or _kind_of_unlisted(phrase))
        at += size


def _spelled_out(latin: str) -> list[str]:
    """The words in lower case, without punctuation, and with contractions written in full."""
    lowered = latin.lower()
    if "'" in lowered or "’" in lowered:
        for short, full in _CONTRACTIONS.items():
            lowered = lowered.replace(short, full)
    words = lowered.translate(_PUNCTUATION_TO_SPACES).split()
    return " ".join([_WITHOUT_APOSTROPHE.get(word, word) for word in words]).split()


def _kind_of_unlisted(word: str) -> "WordKind":
    if not word.isascii():
        return "foreign" if len(word) > 1 else "neutral"  # A single letter is a symbol, such as π.
    if not word.isalpha():
        return "number"
    if kind := _kind_of_inflected(word):
        return kind
    if _is_derived_from_work_word(word):
        return "ambiguous_work"
    names_an_exception = word.endswith(("error", "exception")) and word != "terror"
    return "technical" if names_an_exception else "unknown"


def _kind_of_inflected(word: str) -> "WordKind | None":
    """The kind of the listed word that this is a regular form of. Pronouns and foreign words have no such forms."""
    if word.endswith(("ies", "ied")):
        kind = _ENGLISH.get(word[:-3] + "y")
        if kind and kind not in ("foreign", "first_person"):
            return kind
    for ending in _INFLECTIONS:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < _SHORTEST_INFLECTED_STEM:
            continue
        undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
        for form in (stem, stem + "e", undoubled):
            kind = _ENGLISH.get(form)
            if kind is None or kind in ("foreign", "first_person", "third_person"):
                continue
            # Only words of work keep their sense with -er, as "sort" does in "sorter".
            if ending != "er" or kind in ("work_word", "ambiguous_work"):
                return kind
    return None


def _is_derived_from_work_word(word: str) -> bool:
    """Whether it is a word of work with a prefix or with -able, such as "unindent" or "sortable"."""
    stems = {word.removeprefix(prefix) for prefix in _PREFIXES}
    if word.endswith("able"):
        stem = word.removesuffix("able")
        stems |= {stem, stem + "e"}
    return any(
        len(stem) >= _SHORTEST_DERIVED_STEM and _ENGLISH.get(stem) in ("work_word", "technical") for stem in stems
    )


def chinese_words(han: str) -> Iterator[Word]:
    """The words in runs of Chinese characters: at each place the longest that is listed, or else one character."""
    if not han:
        return
    kinds = _chinese()
    for run in han.split():
        covered = 0
        for at in range(len(run)):
            for size in range(min(_LONGEST_ENTRY, len(run) - at), 0, -1):
                if kind := kinds.get(run[at : at + size]):
                    break
            # A personal word counts even when the word before it took its first character.
            if at >= covered or (kind == "personal" and at + size > covered):
                yield Word(run[at : at + size], kind or "unknown_character")
                covered = at + size


def has_personal_pronoun(text: str) -> bool:
    return not _PRONOUNS.isdisjoint(text.lower().translate(_PUNCTUATION_TO_SPACES).split())


def has_academic_word(texts: list[str]) -> bool:
    """Whether one of a clause's words, or a run of them, belongs to the vocabulary of reference books."""
    english, chinese = _academic()
    singulars = (text.removesuffix("s") for text in texts)
    pairs = map("_".join, pairwise(texts))
    if not english.isdisjoint((*texts, *singulars, *pairs)):
        return True
    joined = "".join(texts)
    return any(term in joined for term in chinese)
