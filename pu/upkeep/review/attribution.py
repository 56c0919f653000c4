"""Whether a claim credits its words to the wrong speaker or the wrong entity. The rules err towards silence."""

import re

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.errors import quoted
from pu.model.records import Capture
from pu.model.vocabulary import ME, SOURCE_LAYERS
from pu.text.tokenizer import fold, terms
from pu.upkeep.review import stance
from pu.upkeep.review.quotations import Doubt, Quotation
from pu.upkeep.review.word_lists import any_of, entries, in_either_language

_RELATIVE = re.compile(f"(?i){in_either_language('relative')}")
_OPENS_WITH_MY_RELATIVE = re.compile(rf"(?i)^\W*(?:my |我的?)(?:{in_either_language('relative')})")
_OPENS_WITH_I = re.compile(rf"(?i)^\W*(?:(?:{any_of('before-i')}) )?i\b|^\W*我(?!们)")
_OTHER_PRONOUNS = frozenset(terms(" ".join(entries("other-pronoun"))))
_FIRST_PERSON = frozenset(("i", "my", "me", "我"))


def misattribution(state: FactState, claim: ClaimState, value: str, quotations: list[Quotation]) -> Doubt | None:
    """A doubt about a claim with one subject, if every clause that it rests on raises one."""
    subjects = state.entities(claim.body["entities"])
    if len(subjects) != 1 or any(quotation.own for quotation in quotations):
        return None
    doubts = [
        _doubt_about_clause(state, claim, subjects[0], quotation.source, clause)
        for quotation in quotations
        for clause in quotation.clauses_about(value)
    ]
    return doubts[0] if doubts and all(doubts) else None


def _doubt_about_clause(
    state: FactState, claim: ClaimState, subject: Entity, source: Capture, clause: str
) -> Doubt | None:
    if source.role == "assistant" and SOURCE_LAYERS[claim.authority] == "USER_DIRECT":
        return Doubt("wrong-speaker", "It is given as USER_DIRECT, but it quotes an assistant.")
    if source.role in ("derived", "assistant") or _gives_no_ground_for_doubt(claim, subject, clause):
        return None
    speaker = _speaker(state, source)
    said_by_subject = speaker is not None and speaker.id == subject.id
    opening = f"It is about {subject.name}, but"
    if relative := _OPENS_WITH_MY_RELATIVE.match(clause):
        if said_by_subject and _leaves_out_relative(state, claim, clause):
            return Doubt("wrong-entity", f"{opening} its quote is about {quoted(relative[0])}.")
        return None
    if _OPENS_WITH_I.match(clause) and not said_by_subject and subject.type in (None, "person"):
        if subject.id != ME and _RELATIVE.search(clause):  # "I have a sister who is a nurse."
            return None
        who = source.speaker or ("you" if speaker else "someone else")
        return Doubt("wrong-speaker", f"{opening} in its quote {who} spoke in the first person.")
    if other := _other_subject(state, claim, subject, clause):
        return Doubt("wrong-entity", f"{opening} its quote is about {other.name}.")
    return None


def _gives_no_ground_for_doubt(claim: ClaimState, subject: Entity, clause: str) -> bool:
    """Whether a clause names the subject, has a pronoun that may stand for it, or has none of the claim's words."""
    clause_terms = set(terms(clause))
    names_subject = mentions.name_matcher(mentions.searchable_names(subject))
    return (
        names_subject(clause)
        or not _OTHER_PRONOUNS.isdisjoint(clause_terms)
        or stance.key_words(claim.value or "").isdisjoint(clause_terms)
    )


def _speaker(state: FactState, source: Capture) -> Entity | None:
    """None for someone whom the archive does not know."""
    known = state.find_entities(source.speaker or "")
    if source.role == "user" and (source.batch or not known):
        return state.entity(ME)
    return known[0] if known else None


def _claim_words(claim: ClaimState) -> str:
    return f"{claim.body.get('field', '')} {claim.value}"


def _leaves_out_relative(state: FactState, claim: ClaimState, clause: str) -> bool:
    """Whether a claim gives the speaker what the clause says only of a relative, as from "my sister is a nurse"."""
    claim_words = _claim_words(claim)
    speaks_of_self_too = not _FIRST_PERSON.isdisjoint(terms(clause)[1:])  # The first term is the opening "my".
    if speaks_of_self_too or _RELATIVE.search(claim_words):
        return False
    return claim.kind == "PATCH" or not mentions.named_in(state, claim_words)


def _other_subject(state: FactState, claim: ClaimState, subject: Entity, clause: str) -> Entity | None:
    """An entity of the subject's type whose name opens the clause, and which the claim does not name."""
    if not _FIRST_PERSON.isdisjoint(terms(clause)):
        return None
    for other in mentions.named_in(state, clause):
        opens_clause = any(fold(clause).lstrip("@{").startswith(fold(name)) for name in other.names)
        same_type = other.type == subject.type or {other.type, subject.type} == {None, "person"}
        if opens_clause and same_type and not any(mentions.holds(_claim_words(claim), name) for name in other.names):
            return other
    return None
