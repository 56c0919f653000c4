"""The current facts that answer a question."""

from pu.facts import search, weights
from pu.facts.memory import Memory
from pu.model.claims import Standing
from pu.model.vocabulary import ME
from pu.recall.question import Question
from pu.store.subjects import content_terms
from pu.text import synonyms
from pu.text.tokenizer import is_cjk, terms

_OWNER = frozenset(("i", "me", "my", "mine", "myself", "我"))
_CUED = 6.0  # What a field scores when the question points to it, as "live" does to city.
_NEAR_BEST = 0.45


def facts(memory: Memory, question: Question, layers: tuple[str, ...], most: int) -> list[Standing]:
    """Best first. A question that only names someone is answered by what is known of them."""
    view = memory.view
    if not view.orders("type:claim", 1):
        return []
    asked = terms(question.text)
    subjects = question.entities[:8] or memory.entities([ME] if _OWNER.intersection(asked) else [])
    names = {term for entity in question.entities for name in entity.names for term in terms(name)}
    names.update(term for wrong in question.respelt for term in terms(wrong))
    weak = {term for match in question.matches if not match.enough for term in match.terms}
    words = {t: worth * (0.3 if is_cjk(t) else 1) for t, worth in question.terms.items() if t not in names | weak}
    scores: dict[str, tuple[float, Standing]] = {}

    def add(claim: Standing, score: float) -> None:
        if claim.kind == "PATCH" and not memory.is_current(claim):  # Asked about an old value, give the new one.
            claim, score = memory.winner(claim) or claim, score * 0.7 * claim.in_force
        telling = claim.value is not None and claim.body["layer"] in layers and claim.kind != "FLAG"
        if score and telling and memory.is_current(claim) and memory.shows(claim):
            scores[claim.id] = scores.get(claim.id, (0, claim))[0] + score, claim

    everyone = [*subjects, *memory.entities([ME] if _OWNER.intersection(asked) else [])]
    for claim, score in search.matching(memory, words, question.entities[:8], 4 * most):
        add(claim, score)
    for claim, score in search.matching(memory, dict.fromkeys(sorted(names), 0.5), [], 2 * most):
        # It names the entity in its value: "who works at Acme".
        if question.entities and not any(e in question.entities for e in memory.entities(claim.body["entities"][:1])):
            add(claim, score)
    cued = [*synonyms.field_cues(asked), *content_terms(question.text)[:12]]
    for entity in subjects or everyone:
        for place, field in enumerate(dict.fromkeys(cued)):
            for claim in filter(memory.is_current, memory.field(entity.id, field)):
                add(claim, _CUED - min(place, 4) * 0.2)
    if not any(term not in names and not is_cjk(term) for term in content_terms(question.text)):
        for entity in subjects:
            for claim in memory.standings(
                view.records_at(o for id in entity.ids for o in view.orders(f"claim:{id}", 60))
            ):
                add(claim, memory.is_current(claim) * (2.5 if claim.kind == "PATCH" else 2))
    return _best(memory, list(scores.values()), [entity.id for entity in everyone], most)


def _best(memory: Memory, scored: list[tuple[float, Standing]], about: list[str], most: int) -> list[Standing]:
    ranked = []
    for score, claim in scored:
        theirs = not about or any(entity.id in about for entity in memory.entities(claim.body["entities"]))
        favour = weights.favour(weights.feedback_on(memory, claim.id))
        weight = (1 if theirs else 0.6) * (1 + 0.1 * weights.claim_salience(memory, claim) + 0.2 * favour)
        ranked.append((round(score * weight, 5), claim.record.order, claim))
    ranked.sort(reverse=True)
    return [claim for score, _, claim in ranked[:most] if score >= _NEAR_BEST * ranked[0][0]]
