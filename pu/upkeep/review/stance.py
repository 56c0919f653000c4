"""What rules can tell of a short statement in English or Chinese: its topic, its stance, and whether it hedges."""

import re
from typing import NamedTuple

from pu.text.lexicon import concepts, equivalents
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import fold, is_cjk, terms
from pu.text.words import words
from pu.upkeep.review.word_lists import any_of, in_either_language

_CLAUSE_END = re.compile(rf"(?i)[,;:!?，。；：！？\n]|\.(?!\w)| - |—|{in_either_language('conjunction')}")
_IDIOM = re.compile(in_either_language("idiom"))
_DENIAL = re.compile(in_either_language("denial"))
_AVERSION = re.compile(in_either_language("aversion"))
_LIKING = re.compile(in_either_language("liking"))
_IMPLIED_NO = re.compile(any_of("implied-no"))
_HEDGE = re.compile(in_either_language("hedge"))
_FILLER = re.compile(in_either_language("filler"))
_COMMON_VERB = re.compile(in_either_language("common-verb"))


class Stance(NamedTuple):
    topic: frozenset[str]  # Its content words, without those that say yes, no or maybe.
    negative: bool
    about_liking: bool  # Or about disliking.


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]


def unfinished_clause(text: str) -> str:
    """The end of a text, from where its last clause begins."""
    return _CLAUSE_END.split(text)[-1]


def _content_words(text: str) -> list[str]:
    """Terms other than stop words. Of Chinese, only single characters are given, as a pair may span two words."""
    return list(filter(_is_content, terms(text)))


def _is_content(term: str) -> bool:
    return term not in STOP and (len(term) == 1 or not any(map(is_cjk, term)))


def _simplified(text: str) -> str:
    """In lower case, without fillers and the idioms that only look like denials."""
    return _FILLER.sub(" ", _IDIOM.sub(" ", fold(text)))


def stance_of(text: str) -> Stance:
    simplified = _simplified(text)
    negations = len(_DENIAL.findall(simplified)) + len(_AVERSION.findall(simplified))
    topic = simplified
    for pattern in (_HEDGE, _DENIAL, _AVERSION, _LIKING):
        topic = pattern.sub(" ", topic)
    return Stance(
        topic=frozenset(_content_words(topic)),
        negative=negations % 2 == 1,  # In "does not dislike", two cancel out.
        about_liking=bool(_LIKING.search(simplified) or _AVERSION.search(simplified)),
    )


def key_words(text: str) -> frozenset[str]:
    """A text's topic without the commonest verbs, so that "drinks tea" has nothing in common with "drinks coffee"."""
    return stance_of(_COMMON_VERB.sub(" ", _simplified(text))).topic or frozenset(_content_words(text))


def words_and_synonyms(text: str) -> set[str]:
    """A text's content words, and those of its words' everyday synonyms."""
    synonyms = [key for phrase in concepts.segment(words(text)) for key in equivalents.of(phrase)]
    return {
        *_content_words(text),
        *(term for key in synonyms for term in equivalents.terms_of(key) if _is_content(term)),
    }


def hedges(text: str) -> bool:
    return bool(_HEDGE.search(fold(text)))


def implies_no(text: str) -> bool:
    """Whether a text speaks of something like an allergy or a fear, which says no without a denial."""
    return bool(_IMPLIED_NO.search(fold(text)))


def opposes(statement: str, clause: str) -> bool:
    """Whether a clause says no where a statement says yes, or the other way about."""
    of_statement, of_clause = stance_of(statement), stance_of(clause)
    wanted = key_words(statement)
    if of_statement.negative == of_clause.negative or not wanted <= of_clause.topic:
        return False
    if implies_no(f"{statement} {clause}"):
        return False
    if of_statement.about_liking and of_clause.about_liking:
        return True
    if of_statement.negative:  # "avoids milk" may well rest on "milk makes me ill".
        return of_statement.topic == of_clause.topic or of_clause.about_liking
    # A denial reaches only the few words after it: "I moved to Berlin with no money" denies only the money.
    simplified = _simplified(clause)
    denial = _DENIAL.search(simplified)
    if denial is None:
        return False
    reach = len(of_statement.topic) + 1
    return wanted <= set(_content_words(simplified[denial.end() :])[:reach])
