"""Entities whose names suggest that they are one. Mark and Mary, or Berlin and Berlin Marathon, are not."""

import re
from collections.abc import Iterator

from pu.facts.state import FactState
from pu.model.entities import Entity
from pu.model.vocabulary import ME
from pu.text.lexicon import synonyms
from pu.text.tokenizer import fold, is_cjk

_TRIMMINGS = re.compile(
    r"^(?:the|dr|mr|mrs|ms|prof)\b|\b(?:inc|ltd|llc|corp|corporation|co|gmbh|company)\W*$|(?<=\w\w)(?:市|省|有限公司|公司)$"
)
_RESPELLINGS = (("ph", "f"), ("c", "k"), ("y", "i"), (r"(?<=[aeiout])h", ""), (r"([a-z])\1", r"\1"))
_SLIP_LENGTH = 6
_NOT_SURNAMES = re.compile(r"[ivx]+|.*\d.*|.|[js]r|two|three|airport|station|street|university|tower|wall|times|watch")


def _words(name: str) -> list[str]:
    return re.findall(r"[\w+#]+", _TRIMMINGS.sub("", fold(name))) or [fold(name)]


def _spellings(words: list[str]) -> set[str]:
    """Keys that agree if two names differ only in spacing, word order, or a spelling that sounds the same."""
    sounded = []
    for word in words:
        for pattern, replacement in _RESPELLINGS if len(word) > 2 and word.strip("ivx") else ():
            word = re.sub(pattern, replacement, word)
        sounded.append(word)
    return {"".join(words), " ".join(sorted(sounded))}


def _slips(words: list[str]) -> Iterator[str]:
    """The name with an inner letter of a long word dropped, or two swapped."""
    for place, word in enumerate(words):
        for at in range(1, len(word) - 1) if len(word) >= _SLIP_LENGTH and word.isascii() and word.isalpha() else ():
            swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :]] * (at < len(word) - 2)
            for slip in (word[:at] + word[at + 1 :], *swapped):
                yield "".join([*words[:place], slip, *words[place + 1 :]])


def _given_name(entity: Entity, words: list[str]) -> str | None:
    """What a person with this full name may be called for short."""
    if entity.type not in (None, "person"):
        return None
    if len(words) == 1 and len(words[0]) == 3 and all(map(is_cjk, words[0])):
        return words[0][1:] if entity.type or words[0][0] in "王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁" else None
    if len(words) != 2 or _NOT_SURNAMES.fullmatch(words[1]):
        return None
    is_place = words[0] in synonyms.kinds_in("city")["city"]
    return words[0] if entity.type or not (is_place or synonyms.same_in(words[1])) else None


def _candidates(everyone: list[Entity]) -> Iterator[tuple[Entity, Entity]]:
    names = [(entity, _words(name)) for entity in everyone for name in entity.names]
    spelt: dict[str, list[Entity]] = {}
    written: dict[str, list[Entity]] = {}
    for entity, words in names:
        written.setdefault("".join(words), []).append(entity)
        for key in sorted(_spellings(words)):
            yield from ((other, entity) for other in spelt.get(key, [])[:3])
            spelt.setdefault(key, []).append(entity)
    bearers: dict[str, dict[str, Entity]] = {}
    for entity, words in names:
        yield from ((entity, other) for slip in _slips(words) for other in written.get(slip, ()))
        if given := _given_name(entity, words):
            bearers.setdefault(given, {})[entity.id] = entity
    for given, found in bearers.items():
        full, *namesakes = found.values()
        if not namesakes:  # Of two Sams, there is no telling which is meant.
            yield from ((full, short) for short in written.get(given, ()) if short.type in (None, "person"))


def likely(state: FactState) -> Iterator[tuple[Entity, Entity]]:
    """Each pair once. Two that are linked are known to be two."""
    told: set[frozenset[str]] = set()
    for first, second in _candidates([entity for entity in state.everyone() if entity.id != ME]):
        pair = frozenset((first.id, second.id))
        if len(pair) == 2 and pair not in told and len({first.type, second.type} - {None}) < 2:
            told.add(pair)
            links = state.active(state.view.records(*(f"link:{id}" for id in first.ids)))
            if not any(id in second.ids for link in links for id in link.body["entities"]):
                yield first, second
