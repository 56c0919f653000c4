"""Review's checks of one claim against the words that it rests on. Each errs towards silence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pu.facts.claims.result import quotes
from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.errors import quoted
from pu.model.names import field_key
from pu.model.records import Capture
from pu.model.vocabulary import ME
from pu.text.lexicon import synonyms
from pu.text.tokenizer import fold, is_cjk, terms
from pu.upkeep.review import stance

Doubt = tuple[str, str]  # A finding's code and message.

_REACH = 300  # Bytes before a quote that are read for the start of its clause.
_NAME_FIELDS = ("city", "employer", "hometown", "country", "school", "spouse")
_REPORTED = re.compile(
    r"(?i)^\W*(?:the user\b(?! (?:interface|experience|manual|guide|stor|test|research))|user(?:['’]s| (?:is|was|has"
    r"|had|(?:mention|state|report|like|love|prefer|live|work|want|enjoy|dislike|move)(?:s|e?d)|sa(?:ys|id))\b)"
    r"|(?:summary|tl;?dr)\s*:|in summary\b"
    "|该?用户(?:表示|说|提到|称|不?喜欢|住|是|在|对|有|想|希望|已|的)|(?:总结|摘要)[:：])"
)
_SPEAKS_OF_SELF = re.compile(r"(?i)^\W*(?:(?:also|well|yes|now|today|yesterday|honestly) )?i\b|^\W*我(?!们)")
_KIN = (
    r"\b(?:mother|mom|mum|father|dad|sister|brother|wife|husband|partner|son|daughter|friend|boss|colleague|aunt|uncle"
    r"|cousin|neighbou?r|grand(?:ma|pa|mother|father)|girlfriend|boyfriend|roommate|cat|dog)\b"
    "|妈|爸|母亲|父亲|姐|妹|哥|弟|老婆|老公|儿子|女儿|朋友|同事|老板|室友|奶奶|爷爷|外婆|外公|猫|狗"
)
_SPEAKS_OF_KIN = re.compile(rf"(?i)^\W*(?:my |我的?)(?:{_KIN})")
_PRONOUNS = frozenset(terms("he she they him her them his their it its you your we our us 他 她 它 你 您 们"))
_FIRST_PERSON = frozenset(("i", "my", "me", "我"))
_OPEN_ENDED = re.compile(r"(?i)\b(?:might|may|consider\w*|think\w*|wonder\w*|unsure|suspects?)\b|考虑|觉得|认为|怀疑")


class Heard(NamedTuple):
    text: str  # The quote.
    clauses: list[str]  # With the start of the first put back, since a quote may leave out a "not" or a "maybe".
    source: Capture
    own: bool


def doubts(state: FactState, claim: ClaimState) -> Iterator[Doubt]:
    heard = list(_heard(state, claim))
    if heard and claim.value:
        yield from _summary_as_quote(claim, heard)
        for check in (_unsupported, _guess_as_fact, _miscredited) if claim.body["layer"] == "fact" else ():
            yield from check(state, claim, claim.value, heard)


def _heard(state: FactState, claim: ClaimState) -> Iterator[Heard]:
    own = {quote["capture"] for quote in claim.quotes if "own" in quote}
    for quote in quotes(state.view, claim.quotes):
        source = state.view.capture(quote.capture)
        if source and quote.text:
            before = (state.view.data(source) or b"")[max(quote.start - _REACH, 0) : quote.start]
            whole = stance.lead_in(before.decode(source.encoding, "ignore")) + quote.text
            yield Heard(quote.text, stance.clauses(whole), source, source.id in own)


def _bearing_on(value: str, heard: Heard) -> list[str]:
    """The clauses that have most of the value's words."""
    wanted = stance.gist(value)
    shared = [len(wanted & stance.meanings(clause)) for clause in heard.clauses]
    return [clause for clause, count in zip(heard.clauses, shared, strict=True) if count == max(shared)]


def _summary_as_quote(claim: ClaimState, heard: list[Heard]) -> Iterator[Doubt]:
    if claim.body["source_layer"] in ("L2_VOICE", "AGENT_INFERENCE"):  # These do not claim to be anyone's exact words.
        return
    if all(one.source.role == "derived" for one in heard):
        yield "summary-as-quote", f"It is given as {claim.body['source_layer']}, but it quotes a paraphrase."
    elif ME in claim.body["entities"] and all(_REPORTED.match(one.source.text or "") for one in heard):
        yield "summary-as-quote", "Its source speaks of the user from outside, as a summary does."


def _unsupported(state: FactState, claim: ClaimState, value: str, heard: list[Heard]) -> Iterator[Doubt]:
    if any(one.own for one in heard):
        return
    words, field = " … ".join(one.text for one in heard), claim.body.get("field", "")
    if missing := _missing(state, claim, value, heard):
        yield "unsupported", f"{missing} in its quote, {quoted(words)}."
    elif all(_denies(value, one) for one in heard) and not stance.is_trouble(field):
        yield "unsupported", f"Its source says the opposite: {quoted(_bearing_on(value, heard[0])[0])}."


def _denies(value: str, heard: Heard) -> bool:
    clauses = _bearing_on(value, heard)
    return bool(clauses) and all(stance.opposes(value, clause) for clause in clauses)


def _missing(state: FactState, claim: ClaimState, value: str, heard: list[Heard]) -> str | None:
    """What of the value its source lacks, as the opening of a sentence."""
    words, sources = "\n".join(one.text for one in heard), "\n".join(one.source.text or "" for one in heard)[:20_000]
    numbers, told = (set(re.findall(r"(?<![\d.,])[1-9]\d{0,2}(?![\d,]|\.\d)", text)) for text in (value, sources))
    if claim.kind == "PATCH" and value.strip() in numbers - told and told:
        return f"The number {value} is not"
    if any(map(is_cjk, value)) != any(map(is_cjk, words)):  # Words cannot tell a right translation.
        return None
    entities = [*state.entities(claim.body["entities"]), *mentions.named_in(state, sources)]
    names = " ".join([*(name for e in entities for name in e.names), *(one.source.speaker or "" for one in heard)])
    around = stance.meanings(f"{sources} {names}") | _own_synonyms(state, sources)
    initials = "".join(word[0] for word in re.findall(r"\b[A-Z]\w*", value)).lower()
    abbreviated = len(initials) > 1 and mentions.holds(sources, initials)
    for name in re.findall(r"(?<= )[A-Z][a-z]{2,}(?: [A-Z]\w+)*", "" if claim.kind == "PATCH" else value):
        if not (stance.meanings(name) & around or abbreviated or _is_calendar(name.split()[0])):
            return f"{quoted(name)} is not"
    said = stance.gist(value) - {term for e in entities[:1] for term in terms(" ".join(e.names))}
    if field_key(claim.body.get("field", "")) in _NAME_FIELDS and is_cjk(value[0]):
        pairs = {term for term in terms(value) if len(term) == 2}  # 北京 and 南京 share a character.
        return "It is not" if pairs and pairs.isdisjoint(terms(f"{words} {names}")) else None
    linked = " ".join(name for entity in mentions.named_in(state, words) for name in entity.names)
    near = stance.meanings(f"{words} {linked}") | _own_synonyms(state, words)
    if not any(term.isalpha() for term in said) or not said.isdisjoint(near) or _are_akin(claim, value, words, said):
        return None
    return None if abbreviated else "No word of it is"


def _is_calendar(name: str) -> bool:
    """A claim may spell out the date that its source gives as "yesterday"."""
    return bool(re.fullmatch(r"\w+day|\w+uary|\w+ber|March|April|May|June|July|August", name))


def _own_synonyms(state: FactState, text: str) -> set[str]:
    entries = (record.body["words"] for record in state.active(state.view.records("type:lexicon")))
    held = (words for words in entries if any(mentions.holds(text, word) for word in words))
    return stance.meanings(" ".join(word for words in held for word in words))


def _are_akin(claim: ClaimState, value: str, words: str, said: frozenset[str]) -> bool:
    """Whether the value may be the quote put another way, as "runner" is for "running", or "coffee" for "latte"."""

    def members(text: str) -> list[str]:
        return [member for found in synonyms.kinds_in(text).values() for member in found]

    stems = {term[:4] for term in stance.stance(words).topic if len(term) > 2}
    if any(term[:3] in stems or term[:4] in stems for term in said):
        return True
    if any(mentions.holds(a, member) for a, b in ((words, value), (value, words)) for member in members(b)):
        return True
    # "diet: vegetarian" rests on talk of eating, unless that names another diet.
    field = claim.body.get("field", "")
    on_topic = not value[0].isupper() and not stance.meanings(field).isdisjoint(terms(words))
    return on_topic and not any(mentions.holds(words, member) for member in members(field))


def _guess_as_fact(state: FactState, claim: ClaimState, value: str, heard: list[Heard]) -> Iterator[Doubt]:
    def hedged(one: Heard) -> bool:
        clauses = _bearing_on(value, one)
        return bool(clauses) and all(map(stance.hedges, clauses))

    if claim.authority == 4 and not claim.decisions:
        yield "guess-as-fact", "It is an agent's inference, but it stands as a fact."
    elif claim.body["confidence"] > 0.8 and all(map(hedged, heard)) and not _OPEN_ENDED.search(value):
        words = _bearing_on(value, heard[0])[0]
        if not (stance.stance(value).feeling and "i think" in fold(words)):  # That only softens an opinion.
            yield "guess-as-fact", f"It stands as a sure fact, but its words hedge: {quoted(words)}."


def _miscredited(state: FactState, claim: ClaimState, value: str, heard: list[Heard]) -> Iterator[Doubt]:
    entities = state.entities(claim.body["entities"])
    if len(entities) == 1 and not any(one.own for one in heard):
        # One source that fits is enough.
        found = [_credit(state, claim, entities[0], one, c) for one in heard for c in _bearing_on(value, one)]
        yield from filter(None, found[:1] if all(found) else ())


def _speaker(state: FactState, source: Capture) -> Entity | None:
    """None for someone whom the archive does not know."""
    known = state.find_entities(source.speaker or "")
    if source.role == "user" and (source.batch or not known):
        return state.entity(ME)
    return known[0] if known else None


def _credit(state: FactState, claim: ClaimState, subject: Entity, heard: Heard, clause: str) -> Doubt | None:
    source, said = heard.source, f"{claim.body.get('field', '')} {claim.value}"
    if source.role == "assistant" and claim.authority == 0:
        return "wrong-speaker", "It is given as USER_DIRECT, but it quotes an assistant."
    spoken = set(terms(clause))
    if (
        source.role in ("derived", "assistant")
        or mentions.names_in(mentions.spoken_names(subject))(clause)
        or not _PRONOUNS.isdisjoint(spoken)
        or stance.gist(claim.value or "").isdisjoint(spoken)
    ):
        return None
    speaker, about = _speaker(state, source), f"It is about {subject.name}, but"
    by_subject = speaker is not None and speaker.id == subject.id
    if kin := _SPEAKS_OF_KIN.match(clause):
        own_field = by_subject and not re.search(f"(?i){_KIN}", said) and _FIRST_PERSON.isdisjoint(terms(clause)[1:])
        unnamed = not mentions.named_in(state, said) or claim.kind == "PATCH"
        return ("wrong-entity", f"{about} its quote is about {quoted(kin[0])}.") if own_field and unnamed else None
    if _SPEAKS_OF_SELF.match(clause) and not by_subject and subject.type in (None, "person"):
        if subject.id != ME and re.search(f"(?i){_KIN}", clause):  # "I have a sister who is a nurse."
            return None
        who = source.speaker or ("you" if speaker else "someone else")
        return "wrong-speaker", f"{about} in its quote {who} spoke in the first person."
    for other in mentions.named_in(state, clause) if _FIRST_PERSON.isdisjoint(spoken) else ():
        leads = any(fold(clause).lstrip("@{").startswith(fold(name)) for name in other.names)
        alike = other.type == subject.type or {other.type, subject.type} == {None, "person"}
        if leads and alike and not any(mentions.holds(said, name) for name in other.names):
            return "wrong-entity", f"{about} its quote is about {other.name}."
    return None
