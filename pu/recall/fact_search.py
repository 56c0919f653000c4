"""The current facts that answer a question: those that account for most of it, or that it mostly repeats."""

from collections.abc import Iterable

from pu.facts.claims import salience, search
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.names import field_key
from pu.model.vocabulary import ME
from pu.recall.question import Question, telling_terms
from pu.recall.rank.date_match import Dating
from pu.store.index.keys import content_terms
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms

_OWNER = frozenset(("i", "me", "my", "mine", "myself", "we", "our", "我"))
_MOST_ENTITIES = 8
_LIGHT = 0.3
_CUE = 0.6
_SPENT = 0.3  # What is left of a word that a field has answered: after the city, "live" brings up no live concert.
_FIELD = 0.3  # The bonus of a field that the question points to.
_UNASKED = 0.6  # What a claim about someone whom the question does not name is worth.
_ENOUGH, _NEAR_BEST = 0.4, 0.6

Scored = list[tuple[float, ClaimState]]


def _units(text: str) -> dict[str, float]:
    """The words and CJK characters of a text, each with how much it says."""
    found = content_terms(text)
    units = {t: 0.5 if is_cjk(t) else 1.0 for t in found if len(t) == 1 or not (is_cjk(t[0]) or is_cjk(t[-1]))}
    for term in filter(LIGHT.__contains__, found):
        for unit in units.keys() & _parts(term):
            units[unit] *= _LIGHT * (term not in ASKING)
    return {unit: weight for unit, weight in units.items() if weight}


def _parts(term: str) -> set[str]:
    return {term} if term.isascii() else {term, *terms(term)}


class _Asked:
    """What a question asks about its subjects, and the terms by which a claim may answer each part."""

    def __init__(self, state: FactState, question: Question) -> None:
        self._state, text = state, question.plain[:2000]
        self.names = {term for entity in question.entities for name in entity.names for term in terms(name)}
        self.units = {unit: weight for unit, weight in _units(text).items() if unit not in self.names}
        own = [term for term in query_terms(text) if not self.units.keys().isdisjoint(_parts(term))][:64]
        # The terms that a claim must hold, the units that it then answers, and how well.
        self.ways: list[tuple[tuple[str, ...], set[str], float]]
        self.ways = [((term,), _parts(term), 0.5 if is_cjk(term) and len(own) > 2 else 1) for term in own]
        for word, others, worth in question.others[:32]:
            if parts := self.units.keys() & terms(word):
                self.ways += [(telling_terms(other), parts, max(worth, 0.8)) for other in others]
        self.cues: dict[str, set[str]] = {}  # For a field, the units that point to it.
        pointed = synonyms.field_cues(terms(text))
        for term in own[:24]:
            for field in (field for field in synonyms.field_cues([term]) if field in pointed):
                self.cues.setdefault(self._key(field), set()).update(self.units.keys() & _parts(term))
        self.spent: set[str] = set()

    def _key(self, field: str) -> str:
        return self._state.field_group(field)[0]

    def cue(self, claim: ClaimState) -> set[str]:
        return self.cues.get(self._key(claim.body["field"]), set()) if claim.kind == "PATCH" else set()

    def score(self, claim: ClaimState, by_field: bool) -> float:
        """The share of the question that a claim answers, and half the share of its value that the question holds."""
        value, field = (claim.value or "")[:2000], claim.body.get("field", "")
        held = set(terms(f"{field} {field_key(field)} {value}"))
        answered: dict[str, float] = {}
        repeated = held & self.names
        for needed, parts, worth in self.ways:
            if held.issuperset(needed):
                answered |= {part: max(answered.get(part, 0), worth) for part in parts}
                repeated.update(*map(_parts, needed if worth > 0.5 else ()))
        cue = self.cue(claim) if by_field or not repeated.isdisjoint(terms(value)) else set()
        answered |= {unit: 1 if cue else answered.get(unit, 0) * _SPENT for unit in cue | self.spent}
        # A light word that points to a field says more than it would elsewhere, but less than a subject does.
        units = self.units | {unit: max(self.units[unit], _CUE) for unit in self.spent | cue}
        share = sum(weight * answered.get(unit, 0) for unit, weight in units.items()) / sum(units.values())
        said = {unit: weight for unit, weight in _units(value).items() if unit not in self.spent}
        echo = sum(weight for unit, weight in said.items() if unit in repeated) / max(sum(said.values()), 1)
        return share + echo / 2 + _FIELD * (bool(cue) and share >= _ENOUGH) if share else 0


def _is_telling(state: FactState, claim: ClaimState, layers: tuple[str, ...]) -> bool:
    told = claim.value is not None and claim.body["layer"] in layers and claim.kind != "FLAG"
    return told and state.is_current(claim) and state.claim_visible(claim)


def _naming(state: FactState, asked: _Asked, question: Question, most: int) -> list[ClaimState]:
    """Claims that name the question's entities in their values, as the answer to "who works at Acme" does."""
    found = search.matching(state, dict.fromkeys(sorted(asked.names), 1.0), [], most)
    names = [set(terms(name)) for entity in question.entities for name in entity.names]
    return [claim for claim, _ in found if any(name <= set(terms((claim.value or "")[:2000])) for name in names)]


def _of_the_dates(state: FactState, question: Question, most: int) -> list[ClaimState]:
    view = state.view
    query = "SELECT r FROM claims WHERE happened >= ? AND happened < ? AND +r <= ? ORDER BY happened DESC, r LIMIT ?"
    spans = Dating(view, question.periods).moments()
    orders = [r for span in spans for (r,) in view.db.execute(query, (*span, view.last_record, most))]
    return state.claim_states(view.records_at(orders))


def _by_words(state: FactState, question: Question, asked: _Asked, subjects: list[Entity], most: int) -> Scored:
    cued = {unit for units in asked.cues.values() for unit in units}
    # "Where does my sister live" is not about the owner's city.
    people = {term for word in synonyms.LINES["people"] for term in telling_terms(word)}
    of_another = any(people.issuperset(needed) and not parts & cued for needed, parts, _ in asked.ways)
    holders = question.entities[:_MOST_ENTITIES] or ([] if of_another else subjects)
    if not subjects and cued == asked.units.keys():
        holders = state.entities([ME])
    fields = [c for one in holders for key in asked.cues for c in state.field(one.id, key)[-1:]]
    fields = [c for c in map(state.winner, fields) if c and c.value is not None and state.claim_visible(c)]
    asked.spent = {unit for claim in fields for unit in asked.cue(claim)}
    words = {term: worth for needed, _, worth in reversed(asked.ways) for term in needed}
    found = [claim for claim, _ in search.matching(state, words, question.entities[:_MOST_ENTITIES], 4 * most)]
    scored = [(asked.score(claim, True), claim) for claim in fields]
    for claim in filter(state.claim_visible, found + _naming(state, asked, question, 2 * most)):
        score = asked.score(claim, False)
        if claim.kind == "PATCH" and claim.in_force and not state.is_current(claim):
            claim, score = state.winner(claim) or claim, score * 0.8  # Asked about an old value, give the new one.
        scored.append((score, claim))
    return scored


def facts(state: FactState, question: Question, layers: tuple[str, ...], most: int) -> tuple[list[ClaimState], bool]:
    """Best first, and whether they answer the question's words. One that only names someone gets what is known."""
    from pu.recall import survey

    asked = _Asked(state, question)
    subjects = question.entities[:_MOST_ENTITIES] + state.entities([ME] * bool(_OWNER & set(terms(question.text))))
    events = _of_the_dates(state, question, 4 * most) if question.periods else []
    if asked.units and not (question.periods and LIGHT.issuperset(query_terms(question.plain))):
        scored = _by_words(state, question, asked, subjects, most)
        scored = [(score + _FIELD * bool(score and claim in events), claim) for score, claim in scored]
    elif question.periods:
        named = question.entities
        scored = [(1, claim) for claim in events if not named or _is_about(state, claim, named)]
    else:
        subjects = question.entities[:_MOST_ENTITIES] or subjects
        known = [claim for entity in subjects for claim in survey.salient(state, entity, 30)]
        scored = [(1.2 if claim.kind == "PATCH" else 1, claim) for claim in known]
        scored += [(1.3, claim) for claim in _naming(state, asked, question, 2 * most)]
    return _best(state, scored, subjects, layers, most), bool(asked.units)


def holding(state: FactState, words: Iterable[str], about: list[Entity], layer: str, most: int) -> list[ClaimState]:
    """The current claims of one layer that hold any of these words."""
    needs = [telling_terms(word) for word in words]
    found = search.matching(state, {term: 1.0 for needed in needs for term in needed}, about, 5 * most)
    texts = ((claim, set(terms(f"{claim.body.get('field', '')} {claim.value or ''}"[:2000]))) for claim, _ in found)
    return _best(state, [(1, claim) for claim, held in texts if any(map(held.issuperset, needs))], [], (layer,), most)


def _is_about(state: FactState, claim: ClaimState, subjects: list[Entity]) -> bool:
    return any(entity in subjects for entity in state.entities(claim.body["entities"]))


def _best(
    state: FactState, scored: Scored, subjects: list[Entity], layers: tuple[str, ...], most: int
) -> list[ClaimState]:
    ranked: dict[str, tuple[float, int, ClaimState]] = {}
    for score, claim in sorted(scored, key=lambda pair: pair[0]):
        score *= 1 if not subjects or _is_about(state, claim, subjects) else _UNASKED
        if score >= _ENOUGH and _is_telling(state, claim, layers):
            favour = salience.favour(salience.feedback_on(state, claim.id))
            score *= 1 + 0.05 * salience.claim_salience(state, claim) + 0.1 * favour
            ranked[claim.id] = round(score, 5), claim.record.order, claim
    best = sorted(ranked.values(), reverse=True)[:most]
    return [claim for score, _, claim in best if score >= _NEAR_BEST * best[0][0]]
