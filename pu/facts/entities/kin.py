"""The words for a relative, which all name one entity: "my mother", "Mom" and 妈妈."""

from functools import cache
from typing import NamedTuple

from pu.model.names import name_key
from pu.model.package_data import read_text


class Kin(NamedTuple):
    words: list[str]  # All that mean this relative. The first stands for them.
    is_only_one: bool


@cache
def _lines_by_heading() -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    lines: list[list[str]] = []
    for line in read_text(__package__, "kin.txt").splitlines():
        if line.startswith("["):
            lines = found.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            lines.append(line.split(", "))
    return found


@cache
def _kin_by_word() -> dict[str, Kin]:
    return {
        word: Kin(words, is_only_one=heading == "one")
        for heading in ("one", "several")
        for words in _lines_by_heading()[heading]
        for word in words
    }


def kin_of(word: str) -> Kin | None:
    return _kin_by_word().get(name_key(word))


def names_of(kin: Kin) -> list[str]:
    """The keys of all the names by which the owner means this relative."""
    (possessives,), (doubtful,) = _lines_by_heading()["own"], _lines_by_heading()["doubtful"]
    prefixes = [f"{possessive} " if possessive.isascii() else possessive for possessive in possessives]
    alone = [word for word in kin.words if word not in doubtful]
    return alone + [prefix + word for prefix in prefixes for word in kin.words if prefix.isascii() == word.isascii()]


@cache
def _kin_by_name() -> dict[str, Kin]:
    return {name: kin for word, kin in _kin_by_word().items() if word == kin.words[0] for name in names_of(kin)}


def kin_meant(name: str) -> Kin | None:
    """The owner's relative whom a name stands for, as "my mum" does and "Ana's mum" does not."""
    return _kin_by_name().get(name_key(name))


def kin_words_in(text: str) -> list[str]:
    """The words for relatives in a text. Of two that overlap the longer counts, so "mother-in-law" is no mother."""
    from pu.facts.entities.name_matching import name_matcher

    key = name_key(text)
    found = [word for word in _kin_by_word() if word in key and name_matcher([word])(text)]
    return [word for word in found if not any(word != other and word in other for other in found)]
