"""What rules can tell of a short statement in English or Chinese: its topic, its stance, and whether it hedges."""

import re
from typing import NamedTuple

from pu.text.lexicon import synonyms
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import fold, is_cjk, terms

_CLAUSE_END = re.compile(
    r"(?i)[,;:!?，。；：！？\n]|\.(?!\w)| - |—|\b(?:but|and|because|so|since|though|although|while)\b"
    "|但是?|因为|所以|不过"
)
# These look like denials, and deny nothing that follows.
_IDIOMS = re.compile(
    r"\b(?:not only|not just|no doubt|no wonder|(?:ca|could|do)n['’]?t (?:stop|wait|believe|help|get enough)"
    r"|(?:can['’]?t|cannot) (?:live|do|go) without|never (?:been|felt) \w+er|never miss\w*)\b"
    "|不错|不仅|不但|不得不|差不多|对不起|不久|不少|不停|不断|不管|忍不住|不小心|离不开|没想到|没错|不得了|不好意思"
)
_DENIAL = re.compile(
    r"\b(?:\w+n['’]t|(?:do|does|did|is|ca)nt|cannot|not|never|no(?: longer)?|quit|stopped|g[ai]ves? up)\b"
    "|不再|不|没有?|戒"
)
_AVERSION = re.compile(r"\b(?:hat(?:e[sd]?|ing)|dislike[sd]?|detests?|loathes?|avoid(?:s|ed|ing)?)\b|讨厌|厌恶")
_LIKING = re.compile(r"\b(?:like[sd]?|love[sd]?|enjoy(?:s|ed)?|adores?|stand)\b|喜欢|喜爱|热爱|爱(?![人情尔丁])")
_TROUBLE = re.compile(r"allerg|intoleran|afraid|fear|without|free\b|avoid|过敏|怕|忌")
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|might|may (?:be|have)|could be|apparently|seems?|not sure|unsure"
    r"|i (?:think(?! (?:about|of))|guess|suspect|wonder|reckon))\b"
    "|(?<![不尽])可能(?!性)|也许|大概(?![0-9一二两三四五六七八九十半几])|好像|或许|估计|似乎|我猜|说不定"
)
_FILLER = re.compile(r"\b(?:any ?more|now|still|always|currently|again|either)\b|现在|已经|非常|特别|一直|其实")
_DOING = re.compile(r"\b(?:go(?:es)?|went|gets?|got|plays?|playing|works?|lives?|moved|eats?|drinks?)\b|[喝吃玩住]")


class Stance(NamedTuple):
    topic: frozenset[str]  # Its telling terms, without the words that say yes or no.
    against: bool
    feeling: bool  # It is about liking.


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]


def lead_in(before: str) -> str:
    """The end of `before` that belongs to the clause that follows it."""
    return _CLAUSE_END.split(before)[-1]


def _units(text: str) -> list[str]:
    """Words, and for Chinese single characters, so that no term spans two words."""
    return [t for t in terms(text) if t not in STOP and (len(t) == 1 or not any(map(is_cjk, t)))]


def _plain(text: str) -> str:
    return _FILLER.sub(" ", _IDIOMS.sub(" ", fold(text)))


def stance(text: str) -> Stance:
    plain = _plain(text)
    turns = len(_DENIAL.findall(plain)) + len(_AVERSION.findall(plain))
    topic = _HEDGE.sub(" ", plain)
    for pattern in (_DENIAL, _AVERSION, _LIKING):
        topic = pattern.sub(" ", topic)
    return Stance(frozenset(_units(topic)), turns % 2 == 1, bool(_LIKING.search(plain) or _AVERSION.search(plain)))


def gist(text: str) -> frozenset[str]:
    """Its topic without the commonest verbs, which "likes tea" shares with "likes coffee"."""
    return stance(_DOING.sub(" ", _plain(text))).topic or frozenset(_units(text))


def meanings(text: str) -> set[str]:
    """A text's terms, and those of its words' everyday synonyms."""
    return set(_units(" ".join([text, *(word for words in synonyms.same_in(text).values() for word in words)])))


def hedges(text: str) -> bool:
    return bool(_HEDGE.search(fold(text)))


def is_trouble(text: str) -> bool:
    """Whether it speaks of an allergy or a fear, which says no without a denial."""
    return bool(_TROUBLE.search(fold(text)))


def opposes(statement: str, clause: str) -> bool:
    """Whether a clause says no where a statement says yes, or the other way about."""
    ours, theirs, wanted = stance(statement), stance(clause), gist(statement)
    if ours.against == theirs.against or not wanted <= theirs.topic or is_trouble(f"{statement} {clause}"):
        return False
    if ours.feeling and theirs.feeling:
        return True
    if ours.against:  # "avoids milk" may well rest on "milk makes me ill".
        return ours.topic == theirs.topic or theirs.feeling
    turn = _DENIAL.search(_plain(clause))
    # "I moved to Berlin with no money" denies only the money.
    return bool(turn and wanted <= set(_units(_plain(clause)[turn.end() :])[: len(ours.topic) + 1]))
