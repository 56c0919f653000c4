"""Review's checks of one claim against the words that it rests on."""

import re
from collections.abc import Iterator

from pu.facts import mentions
from pu.facts.memory import Memory
from pu.facts.shapes import Quote
from pu.model.claims import Standing
from pu.model.errors import quoted
from pu.model.vocabulary import ME
from pu.store.subjects import content_terms
from pu.text import synonyms
from pu.text.tokenizer import is_cjk, terms

Doubt = tuple[str, str]  # A finding's code and message.

_DENIALS = frozenset(("not", "never", "no", "nor", "不", "没"))
_FIRST_PERSON = frozenset(("i", "my", "me", "我"))
_OTHERS = frozenset(terms("he she they him her them his their it its you your we our 他 她 它 你 您"))
_HEDGE = (
    r"(?i)\b(maybe|perhaps|probably|possibly|might|apparently|seems?|not sure|i (think|guess|suspect|wonder))\b"
    "|可能|也许|大概|好像|或许|估计|似乎"
)
_REPORTED = r"(?i)^\W*((the )?user('s|\s+(is|was|has|had|\w+(s|ed)))\b|summary\s*:|用户|总结[:：])"


def denied(text: str) -> set[str]:
    """The words that stand just after a denial."""
    found: set[str] = set()
    for clause in re.split(r"[,.;!?，。；！？\n]| but ", text):
        words = [term for term in terms(clause) if len(term) == 1 or not is_cjk(term[0])]
        for place, word in enumerate(words):
            if word in _DENIALS:
                found.update(content_terms(" ".join(words[place + 1 : place + 5]))[:2])
    return found


def summary_as_quote(memory: Memory, claim: Standing, quotes: list[Quote]) -> Iterator[Doubt]:
    if claim.body["source_layer"] in ("L2_VOICE", "AGENT_INFERENCE"):  # These do not claim to be anyone's exact words.
        return
    if all(quote.role == "derived" for quote in quotes):
        yield "summary-as-quote", f"It is given as {claim.body['source_layer']}, but it quotes a paraphrase."
    elif all(quote.role == "user" and re.match(_REPORTED, quote.text or "") for quote in quotes):
        yield "summary-as-quote", "Its quote speaks of the user from outside, as a summary does."


def unsupported(memory: Memory, claim: Standing, quotes: list[Quote]) -> Iterator[Doubt]:
    value, words = claim.value or "", "\n".join(quote.text or "" for quote in quotes)
    if claim.body["layer"] != "fact" or any(quote.text is None for quote in quotes):
        return
    named = [name for entity in mentions.named_in(memory, words) for name in entity.names]
    meant = [other for others in synonyms.same_in(words).values() for other in others]
    heard = set(terms(" ".join([words, *named, *meant])))
    subjects = {
        term for entity in memory.entities(claim.body["entities"][:1]) for term in terms(" ".join(entity.names))
    }
    said = [term for term in content_terms(value) if term not in subjects]
    translated = any(map(is_cjk, value)) != any(map(is_cjk, words))  # Words cannot tell a right translation.
    if said and heard.isdisjoint(said) and not translated:
        yield "unsupported", f"No word of it is in its quote, {quoted(words)}."
    elif denied(words).intersection(said) and _DENIALS.isdisjoint(terms(value)):
        yield "unsupported", f"Its quote denies it: {quoted(words)}."


def guess_as_fact(memory: Memory, claim: Standing, quotes: list[Quote]) -> Iterator[Doubt]:
    if claim.body["layer"] != "fact":
        return
    if claim.authority == 4:
        yield "guess-as-fact", "It is an agent's inference, but it stands as a fact."
    elif claim.body["confidence"] > 0.8 and all(re.search(_HEDGE, quote.text or "") for quote in quotes):
        yield "guess-as-fact", f"It stands as a sure fact, but its words hedge: {quoted(quotes[0].text)}."


def miscredited(memory: Memory, claim: Standing, quotes: list[Quote]) -> Iterator[Doubt]:
    entities = memory.entities(claim.body["entities"])
    source = memory.view.capture(quotes[0].capture)
    if len(claim.quotes) > 1 or "own" in claim.quotes[0] or len(entities) != 1 or not source or not source.text:
        return
    subject, spoken = entities[0], set(terms(quotes[0].text or ""))
    is_subject = mentions.names_in(mentions.spoken_names(subject))
    by_subject = is_subject(source.speaker or "") or (subject.id == ME and source.role == "user")
    personal = not _FIRST_PERSON.isdisjoint(spoken) and _OTHERS.isdisjoint(spoken)
    others = [
        e
        for e in mentions.named_in(memory, quotes[0].text or "")
        if e.id != subject.id and not mentions.holds(claim.value or "", e.name)
    ]
    if is_subject(source.text) or source.role in ("derived", "assistant") or claim.body["source_layer"] == "L2_FORM":
        return
    # "My sister is a nurse" may well be about someone else. In Chinese, 我 opens such a sentence too.
    if personal and not by_subject and (terms(quotes[0].text or "")[:1] == ["i"] or subject.id == ME):
        speaker = source.speaker or "you"
        yield "wrong-speaker", f"It is about {subject.name}, but in its quote {speaker} spoke in the first person."
    elif others and _FIRST_PERSON.isdisjoint(spoken) and _OTHERS.isdisjoint(spoken):
        yield "wrong-entity", f"It is about {subject.name}, but its quote names only {others[0].name}."


CHECKS = (summary_as_quote, unsupported, guess_as_fact, miscredited)
