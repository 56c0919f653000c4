"""Finding the current facts that answer a question.

A question is cut into units: its words and CJK characters, each weighted by how much it says. A claim scores by the
share of that weight which it answers, with the same word, with another word for it, or by being the value of a field
that the word points to, as "live" points to a city. It scores more if the question also repeats its value.
"""

from collections.abc import Iterable
from typing import NamedTuple

from pu.facts.claims import salience, search
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.names import field_key
from pu.model.vocabulary import ME, Layer
from pu.recall import cue_words
from pu.recall.question import Question, required_terms
from pu.recall.rank.date_match import DateMatcher
from pu.store.index.keys import content_terms
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms

# Bounds on the work that a long question or value can cause.
_MOST_CHARACTERS = 2000
_MOST_ENTITIES = 8
_MOST_TERMS = 64
_MOST_ALTERNATIVES = 32
_MOST_CUE_TERMS = 24
_CLAIMS_PER_SUBJECT = 30

# How many claims are fetched for each one that is wanted, since many prove not to be current or not to match.
_FETCHED_BY_WORDS, _FETCHED_BY_DATE, _FETCHED_BY_NAME, _FETCHED_BY_ANY_WORD = 4, 4, 2, 5

# The weight of a unit. That of an ordinary word is 1.
_CHARACTER_WEIGHT = 0.5
_LIGHT_FACTOR = 0.3  # For a word that fits any subject.
_LEAST_CUE_WEIGHT = 0.6  # A light word says more when it points to a field, though less than a subject does.

# How well a unit is answered. By the same word, it is 1.
_BY_CHARACTER = 0.5  # By one CJK character, which may be part of another word.
_FEW_TERMS = 2  # In a question of no more terms than this, a character counts as a word.
_LEAST_BY_ALTERNATIVE = 0.8
_AFTER_FIELD_FACTOR = 0.3  # If a field has answered it already: given the city, "live" brings up no live concert.

# The score of a claim.
_REPEATED_VALUE_WEIGHT = 0.5
_FIELD_BONUS = 0.3  # For the value of a field that the question points to.
_DATE_BONUS = 0.3  # For an event in a period that the question names.
_OLD_VALUE_FACTOR = 0.8  # For a field's current value, when it was an earlier one that matched.
_OTHER_SUBJECT_FACTOR = 0.6  # For a claim about someone whom the question does not name.
_PER_SALIENCE, _PER_FEEDBACK = 0.05, 0.1
_LEAST_SCORE = 0.4
_LEAST_SHARE_OF_BEST = 0.6

# Scores for a question that only names someone.
_STATEMENT_SCORE, _FIELD_SCORE, _NAMED_IN_VALUE_SCORE = 1, 1.2, 1.3

Scored = list[tuple[float, ClaimState]]


class _Wording(NamedTuple):
    """One way in which a claim may answer part of a question."""

    terms: tuple[str, ...]  # The claim must hold all of these.
    units: set[str]  # It then answers these units,
    quality: float  # and this well.


def _units_of(term: str) -> set[str]:
    """A term, and the characters of a CJK pair."""
    return {term} if term.isascii() else {term, *terms(term)}


def _weighted_units(text: str) -> dict[str, float]:
    """The words and CJK characters of a text, each with how much it says."""
    found = content_terms(text)
    weights: dict[str, float] = {}
    for term in found:
        is_pair = len(term) > 1 and (is_cjk(term[0]) or is_cjk(term[-1]))
        if not is_pair:
            weights[term] = _CHARACTER_WEIGHT if is_cjk(term) else 1.0
    for term in found:
        if term in LIGHT:
            for unit in weights.keys() & _units_of(term):
                weights[unit] *= 0 if term in ASKING else _LIGHT_FACTOR
    return {unit: weight for unit, weight in weights.items() if weight}


def _value_of(claim: ClaimState) -> str:
    return (claim.value or "")[:_MOST_CHARACTERS]


class _ClaimScorer:
    """What a question asks about its subjects, and how well a claim answers that."""

    def __init__(self, state: FactState, question: Question) -> None:
        self._state = state
        text = question.plain[:_MOST_CHARACTERS]
        self.name_terms = {term for entity in question.entities for name in entity.names for term in terms(name)}
        self.units = {unit: weight for unit, weight in _weighted_units(text).items() if unit not in self.name_terms}
        own_terms = [term for term in query_terms(text) if self.units.keys() & _units_of(term)][:_MOST_TERMS]
        self.wordings = self._wordings(own_terms, question)
        self.cues = self._cues(own_terms, text)  # For a field's key, the units that point to it.
        self.answered_by_field: set[str] = set()  # The units that point to a field whose value has been found.

    def _wordings(self, own_terms: list[str], question: Question) -> list[_Wording]:
        found = []
        for term in own_terms:
            is_part_of_word = is_cjk(term) and len(own_terms) > _FEW_TERMS
            found.append(_Wording((term,), _units_of(term), _BY_CHARACTER if is_part_of_word else 1))
        for alternatives in question.alternatives[:_MOST_ALTERNATIVES]:
            if units := self.units.keys() & terms(alternatives.word):
                quality = max(alternatives.worth, _LEAST_BY_ALTERNATIVE)
                found += [_Wording(required_terms(other), units, quality) for other in alternatives.others]
        return found

    def _cues(self, own_terms: list[str], text: str) -> dict[str, set[str]]:
        fields_of_whole_text = synonyms.field_cues(terms(text))
        cues: dict[str, set[str]] = {}
        for term in own_terms[:_MOST_CUE_TERMS]:
            for field in synonyms.field_cues([term]):
                if field in fields_of_whole_text:
                    cues.setdefault(self._field_key(field), set()).update(self.units.keys() & _units_of(term))
        return cues

    def _field_key(self, field: str) -> str:
        """The key that all the names of a field share."""
        return self._state.field_group(field)[0]

    def units_pointing_to(self, claim: ClaimState) -> set[str]:
        """The units of the question that point to the field which this claim sets."""
        return self.cues.get(self._field_key(claim.body["field"]), set()) if claim.kind == "PATCH" else set()

    def score(self, claim: ClaimState, *, found_by_field: bool) -> float:
        """0 if it answers nothing. `found_by_field` is for the value of a subject's field that is pointed to."""
        value = _value_of(claim)
        answered, repeated = self._match_words(claim)
        # Anyone else's field counts only if the question holds some of its value, as "who lives in Oslo" does.
        field_counts = found_by_field or not repeated.isdisjoint(terms(value))
        pointing = self.units_pointing_to(claim) if field_counts else set()
        share = self._share_answered(answered, pointing)
        if not share:
            return 0
        score = share + _REPEATED_VALUE_WEIGHT * self._share_repeated(value, repeated)
        return score + _FIELD_BONUS if pointing and share >= _LEAST_SCORE else score

    def _match_words(self, claim: ClaimState) -> tuple[dict[str, float], set[str]]:
        """How well the claim's words answer each unit of the question, and its own units that the question repeats."""
        field = claim.body.get("field", "")
        claim_terms = set(terms(f"{field} {field_key(field)} {_value_of(claim)}"))
        answered: dict[str, float] = {}
        repeated = claim_terms & self.name_terms
        for wording in self.wordings:
            if not claim_terms.issuperset(wording.terms):
                continue
            for unit in wording.units:
                answered[unit] = max(answered.get(unit, 0), wording.quality)
            if wording.quality > _BY_CHARACTER:
                for term in wording.terms:
                    repeated |= _units_of(term)
        return answered, repeated

    def _share_answered(self, by_words: dict[str, float], pointing: set[str]) -> float:
        """The share of the question's weight that a claim answers, by its words and by being the field pointed to."""
        answered, weights = dict(by_words), dict(self.units)
        for unit in pointing | self.answered_by_field:
            answered[unit] = 1 if pointing else by_words.get(unit, 0) * _AFTER_FIELD_FACTOR
            weights[unit] = max(weights[unit], _LEAST_CUE_WEIGHT)
        return sum(weight * answered.get(unit, 0) for unit, weight in weights.items()) / sum(weights.values())

    def _share_repeated(self, value: str, repeated: set[str]) -> float:
        """The share of a value's weight that the question repeats."""
        weights = {unit: w for unit, w in _weighted_units(value).items() if unit not in self.answered_by_field}
        return sum(weight for unit, weight in weights.items() if unit in repeated) / max(sum(weights.values()), 1)


def facts(state: FactState, question: Question, layer: Layer, most: int) -> tuple[list[ClaimState], bool]:
    """The current claims of one layer that answer a question, best first; and whether it asks anything in particular.

    A question that only names a period gets its events, and one that only names someone gets what is known of them.
    """
    scorer = _ClaimScorer(state, question)
    named = question.entities[:_MOST_ENTITIES]
    owner = state.entities([ME]) if cue_words.mentions_owner(question.text) else []
    subjects = named + owner
    events = _events_in_periods(state, question, _FETCHED_BY_DATE * most) if question.periods else []
    asks_only_about_period = bool(question.periods) and LIGHT.issuperset(query_terms(question.plain))
    scored: Scored
    if scorer.units and not asks_only_about_period:
        scored = [
            (score + _DATE_BONUS if score and claim in events else score, claim)
            for score, claim in _scored_by_words(state, question, scorer, subjects, most)
        ]
    elif question.periods:
        scored = [(1, claim) for claim in events if not named or _is_about(state, claim, question.entities)]
    else:
        subjects = named or owner
        scored = _known_about(state, subjects)
        naming = _naming_in_value(state, question, scorer.name_terms, _FETCHED_BY_NAME * most)
        scored += [(_NAMED_IN_VALUE_SCORE, claim) for claim in naming]
    return _best(state, scored, subjects, layer, most), bool(scorer.units)


def holding_any(
    state: FactState, words: Iterable[str], about: list[Entity], layer: Layer, most: int
) -> list[ClaimState]:
    """The current claims of one layer that hold any of these words; only about these entities, if any are given."""
    phrases = [required_terms(word) for word in words]
    weights = {term: 1.0 for phrase in phrases for term in phrase}
    scored: Scored = []
    for claim, _ in search.matching(state, weights, about, _FETCHED_BY_ANY_WORD * most):
        text = f"{claim.body.get('field', '')} {claim.value or ''}"
        claim_terms = set(terms(text[:_MOST_CHARACTERS]))
        if any(claim_terms.issuperset(phrase) for phrase in phrases):
            scored.append((1, claim))
    return _best(state, scored, [], layer, most)


def _scored_by_words(
    state: FactState, question: Question, scorer: _ClaimScorer, subjects: list[Entity], most: int
) -> Scored:
    """The values of the fields that the question points to, and the claims that share words with it."""
    field_values = _current_values(state, _field_holders(state, question, scorer, subjects), scorer.cues)
    scorer.answered_by_field = {unit for claim in field_values for unit in scorer.units_pointing_to(claim)}
    scored = [(scorer.score(claim, found_by_field=True), claim) for claim in field_values]

    # Reversed, so that a term which is in several wordings keeps the quality of the first.
    weights = {term: wording.quality for wording in reversed(scorer.wordings) for term in wording.terms}
    matching = search.matching(state, weights, question.entities[:_MOST_ENTITIES], _FETCHED_BY_WORDS * most)
    found = [claim for claim, _ in matching]
    found += _naming_in_value(state, question, scorer.name_terms, _FETCHED_BY_NAME * most)
    for claim in filter(state.claim_visible, found):
        score = scorer.score(claim, found_by_field=False)
        is_old_value = claim.kind == "PATCH" and claim.in_force and not state.is_current(claim)
        if is_old_value:
            scored.append((score * _OLD_VALUE_FACTOR, state.winner(claim) or claim))
        else:
            scored.append((score, claim))
    return scored


def _field_holders(state: FactState, question: Question, scorer: _ClaimScorer, subjects: list[Entity]) -> list[Entity]:
    """Whose fields the question points to."""
    if question.entities:
        return question.entities[:_MOST_ENTITIES]
    pointing = {unit for units in scorer.cues.values() for unit in units}
    if not subjects:  # A question that is nothing but a field, such as "address?", is about the owner.
        return state.entities([ME]) if pointing == scorer.units.keys() else []
    # "Where does my sister live" says "my", but is not about the owner's city.
    words_for_people = {term for word in synonyms.LINES["people"] for term in required_terms(word)}
    is_about_another = any(
        words_for_people.issuperset(wording.terms) and wording.units.isdisjoint(pointing) for wording in scorer.wordings
    )
    return [] if is_about_another else subjects


def _current_values(state: FactState, entities: list[Entity], fields: Iterable[str]) -> list[ClaimState]:
    values = []
    for entity in entities:
        for field in fields:
            history = state.field(entity.id, field)
            current = state.winner(history[-1]) if history else None
            if current and current.value is not None and state.claim_visible(current):
                values.append(current)
    return values


def _naming_in_value(state: FactState, question: Question, name_terms: set[str], most: int) -> list[ClaimState]:
    """Claims that name the question's entities in their values, as the answer to "who works at Acme" does."""
    names = [set(terms(name)) for entity in question.entities for name in entity.names]
    found = search.matching(state, dict.fromkeys(sorted(name_terms), 1.0), [], most)
    return [claim for claim, _ in found if any(name.issubset(terms(_value_of(claim))) for name in names)]


def _events_in_periods(state: FactState, question: Question, most: int) -> list[ClaimState]:
    """The latest claims that are dated within each period that the question names."""
    view = state.view
    numbers = []
    for start, end in DateMatcher(view, question.periods).likeliest_spans():
        numbers += view.claims_dated(start, end, most, latest_first=True)
    return state.claim_states(view.records_at(numbers))


def _known_about(state: FactState, subjects: list[Entity]) -> Scored:
    from pu.recall import survey

    known = [claim for entity in subjects for claim in survey.salient(state, entity, _CLAIMS_PER_SUBJECT)]
    return [(_FIELD_SCORE if claim.kind == "PATCH" else _STATEMENT_SCORE, claim) for claim in known]


def _is_about(state: FactState, claim: ClaimState, subjects: list[Entity]) -> bool:
    return any(entity in subjects for entity in state.entities(claim.body["entities"]))


def _may_be_given(state: FactState, claim: ClaimState, layer: Layer) -> bool:
    states_something = claim.value is not None and claim.kind != "FLAG"
    return states_something and claim.body["layer"] == layer and state.is_current(claim) and state.claim_visible(claim)


def _best(state: FactState, scored: Scored, subjects: list[Entity], layer: Layer, most: int) -> list[ClaimState]:
    """The claims that score enough, and nearly as much as the best. Of equal scores, the later claim comes first."""
    ranked: dict[str, tuple[float, int, ClaimState]] = {}
    # In rising order, so that a claim which was found twice keeps its higher score.
    for score, claim in sorted(scored, key=lambda pair: pair[0]):
        if subjects and not _is_about(state, claim, subjects):
            score *= _OTHER_SUBJECT_FACTOR
        if score >= _LEAST_SCORE and _may_be_given(state, claim, layer):
            feedback = salience.feedback_weight(salience.feedback_on(state, claim.id))
            score *= 1 + _PER_SALIENCE * salience.claim_salience(state, claim) + _PER_FEEDBACK * feedback
            ranked[claim.id] = round(score, 5), claim.record.order, claim
    best = sorted(ranked.values(), reverse=True)[:most]
    if not best:
        return []
    top_score = best[0][0]
    return [claim for score, _, claim in best if score >= _LEAST_SHARE_OF_BEST * top_score]
