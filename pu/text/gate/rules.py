"""The capture gate's verdict on a whole prompt.

A prompt that is wrongly skipped is lost for ever. So it is skipped only when every clause in it is accounted for as
technical or throwaway, and one clause that is not keeps the whole.
"""

# Annotations are not postponed here: NamedTuple would then start the compiler, which costs a millisecond.
from itertools import pairwise
from typing import NamedTuple

from pu.text.gate.clause_rules import cited, is_footprint, reason_for_doubt, reason_to_keep
from pu.text.gate.clauses import Clause, read_clause, split_clauses
from pu.text.gate.word_kinds import GRAMMAR, Word

CLOSE_READING = 100_000  # Characters of distinct clauses. A text that has more is kept unread.
LIGHT = 200  # The most characters in a footprint. A longer text says more than that, and is kept in full.

_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_ACKNOWLEDGEMENTS = frozenset("👍👌🙏✅。？！，…\ufe0f")
_MOST_DIGITS_IN_A_CHOICE = 2
_WORDS_IN_AN_OBJECT = 8  # How far past "I like this" its object is looked for.
_WORK = ("technical", "work_word")


class Verdict(NamedTuple):
    tier: str  # full, footprint or skip
    reasons: tuple[str, ...]


def judge(text: str) -> Verdict:
    """The tier of any text, with the evidence for it. The time that it takes is linear in the length, or less."""
    clauses: list[Clause] = []
    seen: set[bytes] = set()
    characters_read = 0
    for clause_text in split_clauses(text):
        # Clauses that differ only in their digits, as the lines of a log do, are read once.
        shape = clause_text.encode(errors="replace").translate(_DIGITS_TO_ZERO)
        if shape in seen:
            continue
        seen.add(shape)
        characters_read += len(clause_text)
        if characters_read > CLOSE_READING:
            return Verdict("full", ("unsure: too long to read closely",))
        clause = _in_context(read_clause(clause_text))
        if reason := reason_to_keep(clause):
            return Verdict("full", (reason,))
        clauses.append(clause)
    # The "of" in "15% of 80" is part of the sum.
    if any(word.kind != "number" and word.text != "of" for clause in clauses for word in clause.words):
        return _judge_clauses(clauses, len(text))
    return _judge_wordless(text)


def _judge_wordless(text: str) -> Verdict:
    """A menu choice, a sum or a thumbs-up is throwaway. A telephone number, a date or a weeping face is not."""
    only_plain_signs = all(char.isascii() or char.isspace() or char in _ACKNOWLEDGEMENTS for char in set(text))
    is_choice = sum(map(text.count, "0123456789")) <= _MOST_DIGITS_IN_A_CHOICE
    is_sum = "*" in text or " + " in text or "% of" in text
    if only_plain_signs and ":(" not in text and (is_choice or is_sum):
        return Verdict("skip", ("throwaway: no words",))
    return Verdict("full", ("unsure: no words",))


def _judge_clauses(clauses: list[Clause], length: int) -> Verdict:
    """The verdict on a prompt of `length` characters, none of whose clauses is plainly personal."""
    work_term = _first_work_term(clauses)
    footprint = next((cited(clause, "footprint") for clause in clauses if is_footprint(clause)), None)
    for clause in clauses:
        if not clause.words or (footprint and _belongs_to_footprint(clause)):
            continue
        if doubt := reason_for_doubt(clause, about_work=work_term is not None):
            return Verdict("full", (doubt,))
    if footprint:
        return Verdict("footprint" if length <= LIGHT else "full", (f"footprint: {footprint}",))
    if work_term:
        return Verdict("skip", (f"technical: {work_term}", "nothing personal"))
    form = next((clause.form for clause in clauses if clause.form in ("question", "errand")), "reply")
    return Verdict("skip", (f"throwaway: {form}", "nothing personal"))


def _first_work_term(clauses: list[Clause]) -> str | None:
    """The prompt's first technical word, or failing that its first work word."""
    for clause in clauses:
        if "technical" in clause.first:
            return cited(clause, "technical")
    return next((cited(clause, "work_word") for clause in clauses if "work_word" in clause.first), None)


def _belongs_to_footprint(clause: Clause) -> bool:
    """In a prompt that has a footprint, a clause about nobody is taken for more of the same."""
    return is_footprint(clause) or not clause.has("first_person", "third_person", "ambiguous_personal", "everyday")


def _in_context(clause: Clause) -> Clause:
    """The clause with another kind for each word that only seems personal, as the words around it show."""
    words = clause.words.copy()
    for at, (word, following) in enumerate(pairwise(clause.words)):
        if word.kind == "personal":
            if following.text in GRAMMAR["data labels"] and "_" not in word.text:  # "A birthday field".
                words[at] = Word(word.text, "neutral")
            elif _is_said_of_the_work(words, at, word):
                words[at] = Word(word.text, "conversation")
        elif word.text in ("by", "per") and following.text in GRAMMAR["grouping units"]:  # "Group them by month".
            kinds = {other.kind for other in words}
            if "first_person" not in kinds or not kinds.isdisjoint(_WORK):
                words[at + 1] = Word(following.text, "ambiguous_work")
        elif word.text == "we" and at == 1 and _is_polite_errand(clause):
            words[at] = Word(word.text, "neutral")
    if _asks_for_public_fact(clause):
        words = [Word(word.text, "unknown") if word.text in GRAMMAR["public fact words"] else word for word in words]
    if _asks_about_a_word(words):
        words = [Word(word.text, "casual_request" if word.text in GRAMMAR["lookups"] else "neutral") for word in words]
    return clause if words == clause.words else clause.with_words(words)


def _is_said_of_the_work(words: list[Word], at: int, word: Word) -> bool:
    """Whether the personal word at `at` has work for its object: "we moved to Postgres", "I like this approach"."""
    following = words[at + 1]
    if word.text.endswith(("moved_to", "moving_to")) and following.kind == "technical":
        return True
    if word.text not in GRAMMAR["tastes"] or following.text not in GRAMMAR["taste objects"]:
        return False
    liked = words[at + 2 : at + 2 + _WORDS_IN_AN_OBJECT]
    nothing_but_work = all(other.kind in (*_WORK, "ambiguous_work", "neutral") for other in liked)
    return nothing_but_work and any(other.kind in _WORK or other.text in GRAMMAR["choices"] for other in liked)


def _is_polite_errand(clause: Clause) -> bool:
    """Whether a clause whose second word is "we" is like "can we rename it", and unlike "can we afford it"."""
    return clause.texts[0] in ("can", "could") and clause.kinds[2] in (*_WORK, "errand") and not clause.has_name


def _asks_for_public_fact(clause: Clause) -> bool:
    """Whether it asks for a well-known date or count: "when did Beethoven die", "how many weeks in a year"."""
    if clause.form != "question" or clause.has("first_person", "third_person") or clause.says("you", "your"):
        return False
    return clause.texts[0] in ("how_many", "when", "who") and (clause.has_name or clause.texts[-3:-1] == ["in", "a"])


def _asks_about_a_word(words: list[Word]) -> bool:
    """Whether it asks about a single word, and so does not use it: "synonym for sad", "高兴的近义词"."""
    meaningful = [word.text for word in words if word.kind != "neutral" and word.text != "what_is"]
    return len(meaningful) == 2 and not GRAMMAR["lookups"].isdisjoint(meaningful)
