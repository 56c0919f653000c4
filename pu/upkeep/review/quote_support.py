"""Review's checks of one claim against the words that it rests on. Each errs towards silence."""

import re
from collections.abc import Iterable, Iterator

from pu.facts.entities import mentions
from pu.facts.state import FactState
from pu.model.claims import ClaimState
from pu.model.entities import Entity
from pu.model.errors import quoted
from pu.model.names import field_key
from pu.model.vocabulary import ME, SOURCE_LAYERS
from pu.store.index import keys
from pu.text.tokenizer import fold, is_cjk, terms
from pu.upkeep.review import kinds, stance
from pu.upkeep.review.attribution import misattribution
from pu.upkeep.review.quotations import Doubt, Quotation, quotations_of
from pu.upkeep.review.word_lists import any_of, entries, in_either_language

_SUMMARY_OPENING = re.compile(rf"(?i)^\W*(?:{any_of('summary-opening')})")
_TENTATIVE = re.compile(f"(?i){in_either_language('tentative')}")
_CALENDAR_NAME = re.compile(any_of("calendar-name"))
_NAME_FIELDS = entries("name-field")
_SMALL_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?![\d,]|\.\d)")  # From 1 to 999, and no part of a longer one.
_CAPITALISED_WORD = re.compile(r"\b[A-Z]\w*")
_PROPER_NAME = re.compile(r"(?<= )[A-Z][a-z]{2,}(?: [A-Z]\w+)*")  # The first word of a text may be any word.
_MOST_SOURCE_CHARACTERS = 20_000
_SURE_ABOVE = 0.8  # A confidence.
# Two words are taken for forms of one if they begin with the same four letters, or one is the other's first three.
_SHORT_STEM, _LONG_STEM = 3, 4


def doubts(state: FactState, claim: ClaimState) -> Iterator[Doubt]:
    quotations = list(quotations_of(state, claim))
    if not quotations or not claim.value:
        return
    if doubt := _summary_as_quote(claim, quotations):
        yield doubt
    if claim.body["layer"] == "fact":
        for check in (_unsupported, _guess_as_fact, misattribution):
            if doubt := check(state, claim, claim.value, quotations):
                yield doubt


def _summary_as_quote(claim: ClaimState, quotations: list[Quotation]) -> Doubt | None:
    source_layer = claim.body["source_layer"]
    if source_layer in ("L2_VOICE", "AGENT_INFERENCE"):  # These do not claim to be anyone's exact words.
        return None
    sources = [quotation.source for quotation in quotations]
    if all(source.role == "derived" for source in sources):
        return Doubt("summary-as-quote", f"It is given as {source_layer}, but it quotes a paraphrase.")
    if ME in claim.body["entities"] and all(_SUMMARY_OPENING.match(source.text or "") for source in sources):
        return Doubt("summary-as-quote", "Its source speaks of the user from outside, as a summary does.")
    return None


def _guess_as_fact(state: FactState, claim: ClaimState, value: str, quotations: list[Quotation]) -> Doubt | None:
    def is_hedged(quotation: Quotation) -> bool:
        clauses = quotation.clauses_about(value)
        return bool(clauses) and all(map(stance.hedges, clauses))

    if SOURCE_LAYERS[claim.authority] == "AGENT_INFERENCE" and not claim.decisions:
        return Doubt("guess-as-fact", "It is an agent's inference, but it stands as a fact.")
    if claim.body["confidence"] > _SURE_ABOVE and all(map(is_hedged, quotations)) and not _TENTATIVE.search(value):
        clause = quotations[0].clauses_about(value)[0]
        only_softens_opinion = stance.stance_of(value).about_liking and "i think" in fold(clause)
        if not only_softens_opinion:
            return Doubt("guess-as-fact", f"It stands as a sure fact, but its words hedge: {quoted(clause)}.")
    return None


def _unsupported(state: FactState, claim: ClaimState, value: str, quotations: list[Quotation]) -> Doubt | None:
    def denies_value(quotation: Quotation) -> bool:
        clauses = quotation.clauses_about(value)
        return bool(clauses) and all(stance.opposes(value, clause) for clause in clauses)

    if any(quotation.own for quotation in quotations):
        return None
    if missing := _what_is_missing(state, claim, value, quotations):
        shown = " … ".join(quotation.text for quotation in quotations)
        return Doubt("unsupported", f"{missing} in its quote, {quoted(shown)}.")
    if all(map(denies_value, quotations)) and not stance.implies_no(claim.body.get("field", "")):
        clause = quotations[0].clauses_about(value)[0]
        return Doubt("unsupported", f"Its source says the opposite: {quoted(clause)}.")
    return None


def _what_is_missing(state: FactState, claim: ClaimState, value: str, quotations: list[Quotation]) -> str | None:
    """What of the value its sources lack, as the opening of a sentence that ends "in its quote"."""
    field = claim.body.get("field", "")
    quote_text = "\n".join(quotation.text for quotation in quotations)
    source_text = "\n".join(quotation.source.text or "" for quotation in quotations)[:_MOST_SOURCE_CHARACTERS]
    if claim.kind == "PATCH" and _is_another_number(value, source_text):
        return f"The number {value} is not"
    if any(map(is_cjk, value)) != any(map(is_cjk, quote_text)):  # These rules cannot judge a translation.
        return None

    entities = [*state.entities(claim.body["entities"]), *mentions.named_in(state, source_text)]
    speakers = [quotation.source.speaker or "" for quotation in quotations]
    known_names = " ".join([*_names(entities), *speakers])
    abbreviated = _is_abbreviated_in(value, source_text)
    if claim.kind != "PATCH" and not abbreviated:
        available = stance.words_and_synonyms(f"{source_text} {known_names}") | _user_synonyms(state, source_text)
        if name := _first_name_missing(value, available):
            return f"{quoted(name)} is not"

    if field_key(field) in _NAME_FIELDS and is_cjk(value[0]):
        # Pairs of characters are compared, since 北京 and 南京 share a single one.
        pairs = {term for term in terms(value) if len(term) == 2}
        return "It is not" if pairs and pairs.isdisjoint(terms(f"{quote_text} {known_names}")) else None

    value_words = stance.key_words(value) - set(terms(" ".join(_names(entities[:1]))))  # Less the subject's name.
    if abbreviated or not any(word.isalpha() for word in value_words):
        return None
    if _shares_a_word(state, value_words, quote_text) or _may_be_paraphrase(field, value, value_words, quote_text):
        return None
    return "No word of it is"


def _names(entities: Iterable[Entity]) -> list[str]:
    return [name for entity in entities for name in entity.names]


def _is_another_number(value: str, source_text: str) -> bool:
    """Whether the value is a small number, and the source has such numbers but not this one."""
    in_source = _SMALL_NUMBER.findall(source_text)
    return bool(in_source and _SMALL_NUMBER.fullmatch(value.strip())) and value.strip() not in in_source


def _is_abbreviated_in(value: str, source_text: str) -> bool:
    """Whether the source has the initials of the value's capitalised words, as "NYC" for "New York City"."""
    initials = "".join(word[0] for word in _CAPITALISED_WORD.findall(value)).lower()
    return len(initials) > 1 and mentions.holds(source_text, initials)


def _first_name_missing(value: str, available: set[str]) -> str | None:
    """The first proper name in the value of which no word is available."""
    for match in _PROPER_NAME.finditer(value):
        name = match[0]
        is_date = _CALENDAR_NAME.fullmatch(name.split()[0])  # A claim may spell out its source's "yesterday".
        if not is_date and available.isdisjoint(stance.words_and_synonyms(name)):
            return name
    return None


def _shares_a_word(state: FactState, value_words: frozenset[str], quote_text: str) -> bool:
    """Whether the quote has one of these words, a synonym of one, or another name of the same entity."""
    other_names = " ".join(_names(mentions.named_in(state, quote_text)))
    available = stance.words_and_synonyms(f"{quote_text} {other_names}") | _user_synonyms(state, quote_text)
    return not value_words.isdisjoint(available)


def _user_synonyms(state: FactState, text: str) -> set[str]:
    """The words that the archive's own lexicon gives as meaning the same as some word of the text."""
    groups = (record.body["words"] for record in state.active(state.view.records(keys.LEXICON)))
    matching = (words for words in groups if any(mentions.holds(text, word) for word in words))
    return stance.words_and_synonyms(" ".join(word for words in matching for word in words))


def _may_be_paraphrase(field: str, value: str, value_words: frozenset[str], quote_text: str) -> bool:
    """Whether the value may be the quote put another way, as "runner" is for "running", or "coffee" for "latte"."""
    stems = {word[:_LONG_STEM] for word in stance.stance_of(quote_text).topic if len(word) >= _SHORT_STEM}
    if any(word[:_SHORT_STEM] in stems or word[:_LONG_STEM] in stems for word in value_words):
        return True
    if kinds.names_an_example(quote_text, of=value) or kinds.names_an_example(value, of=quote_text):
        return True
    # "diet: vegetarian" rests on talk of eating, unless that names another diet.
    on_topic = not value[0].isupper() and not stance.words_and_synonyms(field).isdisjoint(terms(quote_text))
    return on_topic and not kinds.names_an_example(quote_text, of=field)
