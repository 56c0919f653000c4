"""Reading a question: its intent, its topic, its dates and the people that it names; and fetching what matches it."""

from typing import NamedTuple

from pu.facts.state import FactState
from pu.model import limits
from pu.model.entities import Entity
from pu.model.errors import UsageError
from pu.model.time import local, utc
from pu.model.vocabulary import ME
from pu.recall import topic as topics
from pu.recall.matches import FAINT, WEAK, Found, Match, Search
from pu.recall.topic import OwnerGroup, Topic
from pu.store.index import keys
from pu.store.index.columns import speaker_code
from pu.store.index.postings import Postings
from pu.text import intent as intents
from pu.text.dates.prose import prose_dates
from pu.text.dates.prose.prose_dates import Period
from pu.text.intent import Framing
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import ASKING, LIGHT
from pu.text.tokenizer import is_cjk, query_terms, terms
from pu.text.words import Word

# Beyond so many captures, less is tried for a question: faint relations would be slow to look up and would hardly
# reach the top, and each capture that is read costs a seek.
LARGE_ARCHIVE = 30_000

_MAIN_WEIGHT = 0.12  # The least share of the topic that a main word has.
_CHARACTER = 0.8  # What one CJK character is worth, beside 1 for a word.
_BRIEF_TOPIC = 2.0  # Words.
_MOST_TERMS = 64
_MOST_CHARACTERS = 2000  # Of a question, that are read for its intent and topic.
_SHORTEST_DATE_WORD = 3
_MAIN_SPEAKER_SHARE = 0.1  # Of all captures.


class Question(NamedTuple):
    text: str
    plain: str  # Its text without dates and frames, and with typos put right.
    intent: str | None  # A `pu.text.intent.Intent`.
    answer_kind: str | None
    time_order: str | None  # Which end of a thread is wanted; see `pu.recall.rank.time_order`.
    welcomes_plans: bool  # It asks when something is or will be, which a plan answers as well as a statement does.
    is_keywords: bool  # It is only words to look up, and is not put as a question.
    topic: Topic
    weights: dict[int, float]  # For each word of the topic that can be found, by place, its share of the whole.
    found: list[Found]
    terms: dict[str, float]  # Every term that is looked for, with what it is worth.
    matches: list[Match]
    main_postings: list[Postings]  # Of each of its own words that says something about the subject.
    light_postings: list[Postings]  # Of its other own words, such as "thing".
    weak_postings: list[Postings]  # Of its words of asking and of dates, which may yet be meant as words.
    periods: list[Period]
    speakers: set[int]  # The codes of the speakers that it is about.
    entities: list[Entity]
    respelt: dict[str, str]
    cued: list[Found]  # As `found` and `matches`, but in the cues that a model gave the captures.
    cue_matches: list[Match]

    @property
    def main_places(self) -> list[int]:
        """The words that a capture must tell of to cover the whole topic. A light word such as "go" is not one."""
        main = [
            place for place, weight in self.weights.items() if weight >= _MAIN_WEIGHT and self.topic.says_much(place)
        ]
        return main or list(self.weights)

    @property
    def reads_turns_as_notes(self) -> bool:
        """Whether it asks in a few words for the latest or first of something in the owner's life: "where do I work".

        The answer is then one statement, and the conversation around a turn says little.
        """
        is_brief = sum(self.topic.worth.values()) <= _BRIEF_TOPIC
        return is_brief and self.is_about_owner and self.time_order in ("now", "last", "first")

    @property
    def is_about_owner(self) -> bool:
        """Whether it names nobody else."""
        return not (self.topic.people or self.speakers or any(entity.type == "person" for entity in self.entities))


def checked(text: str, what: str = "question") -> str:
    """`text` trimmed. It is refused if it is empty, too long, or not valid Unicode."""
    if len(limits.encodable(text, what)) > limits.QUESTION_BYTES:
        raise limits.over_limit(f"a {what}", limits.QUESTION_BYTES, "Use fewer words.")
    if not text.strip():
        raise UsageError("empty", f"The {what} is empty.", "Give some words to look for.", what=what)
    return text.strip()


def read(state: FactState, text: str) -> Question:
    view = state.view
    periods = prose_dates.in_question(text, local(utc(view.now)).date())
    if text.isdigit() and view.postings(text):  # A bare number that a note holds may be a code, and no year.
        periods = []
    undated = _without_periods(text, periods)
    framing = intents.read(undated[:_MOST_CHARACTERS])
    plain = framing.topic + undated[_MOST_CHARACTERS:]
    if not periods and STOP.issuperset(query_terms(plain)):  # A question that is all frame is searched as it stands.
        plain, framing = undated, framing._replace(intent=None)
    date_words = [term for period in periods for term in query_terms(text[period.start : period.end])]
    own_terms = _own_terms(plain, text)
    search = Search(view, _initial_worth(own_terms, date_words))

    respelt: dict[str, str] = {}
    if unknown := [term for term in own_terms if search.is_unknown(term)]:
        from pu.recall.spelling import respell

        respelt = respell(state, plain, unknown)
    if respelt:
        for typed, meant in respelt.items():
            plain = plain.replace(typed, meant)
        own_terms = _own_terms(plain, plain)
        search = Search(view, _initial_worth(own_terms, date_words))

    entities, owner_groups = _owner_vocabulary(state, plain)
    speaker_shares = search.speakers_named(plain)
    term_shares = {term: share for name, share in speaker_shares.items() for term in terms(name)}
    topic = topics.read(plain[:_MOST_CHARACTERS], owner_groups, faint_too=view.count <= LARGE_ARCHIVE)
    found = search.find_stand_ins(topic)
    cued = search.find_in_cues(topic)
    only_speakers = not periods and all(word.stem in term_shares for word in _findable(topic, found + cued))
    lone_characters = {key for one in found if one.relation not in FAINT for key in one.concepts}
    own_matches = search.own_matches(lone_characters, term_shares, only_speakers=only_speakers)
    matches = own_matches + search.stand_in_matches(topic, found)
    intent = _intent(framing, topic, periods)
    return Question(
        text=text,
        plain=plain,
        intent=intent,
        time_order=_time_order(intent, framing, topic, periods),
        welcomes_plans=framing.answer_kind == "time" and not framing.is_past and intent is None,
        is_keywords=intent is None and not framing.is_question,
        answer_kind=framing.answer_kind,
        topic=topic,
        weights=_weights(topic, found + cued, search),
        found=found,
        terms=search.worth,
        matches=[match for match in matches if match.postings and match.weight],
        main_postings=[match.postings for match in own_matches if _is_main(match)],
        light_postings=[match.postings for match in own_matches if _is_whole_word(match) and not _is_main(match)],
        weak_postings=[match.postings for match in own_matches if _is_weak_word(match)],
        periods=periods,
        speakers=_speakers_asked_about(speaker_shares, plain),
        entities=entities,
        respelt=respelt,
        cued=cued,
        cue_matches=[match for match in search.cue_matches(topic, cued) if match.weight],
    )


def _without_periods(text: str, periods: list[Period]) -> str:
    """`text` with spaces in place of its dates."""
    for period in periods:
        text = text[: period.start] + " " * (period.end - period.start) + text[period.end :]
    return text


def _own_terms(plain: str, whole: str) -> list[str]:
    """The terms of what is left of a question. If only stop words are left, they count only if the whole is such."""
    found = query_terms(plain)[:_MOST_TERMS]
    return [] if STOP.issuperset(found) and not STOP.issuperset(query_terms(whole)) else found


def _initial_worth(own_terms: list[str], date_words: list[str]) -> dict[str, float]:
    """What each term of the question is worth."""
    worth = {term: _CHARACTER if is_cjk(term) else 1.0 for term in own_terms}
    if not ASKING.issuperset(worth):
        worth |= {term: WEAK for term in worth if term in ASKING}
    # The words of a date are searched too, since a text may hold it in a form that is not read as a date.
    for term in date_words[:_MOST_TERMS]:
        if term not in worth and term.isascii() and len(term) >= _SHORTEST_DATE_WORD:
            worth[term] = WEAK
    return worth


def _owner_vocabulary(state: FactState, text: str) -> tuple[list[Entity], list[OwnerGroup]]:
    """The entities that a text names; and groups of their names, of the owner's own words and of their links."""
    entities: list[Entity] = []
    groups: list[OwnerGroup] = []
    if state.view.has(keys.ENTITIES):
        from pu.facts.entities import mentions

        named = mentions.named_in(state, text) + mentions.relatives_in(state, text)
        entities = list({entity.id: entity for entity in named}.values())
        groups += [OwnerGroup(mentions.searchable_names(entity)) for entity in entities]
    if state.view.has(keys.LEXICON):
        from pu.recall import owner_lexicon

        groups += [OwnerGroup(entry.words, entry.members, entry.cues) for entry in owner_lexicon.entries(state)]
    if state.view.has(keys.LINKS) and not entities:
        from pu.facts.entities.links import links_of

        # If the owner's girlfriend is Ana, a note that names Ana tells of "my girlfriend".
        links = [link for owner in state.entities([ME]) for link in links_of(state, owner)]
        groups += [OwnerGroup([link.label], [link.entity]) for link in links if link.outward and link.label]
    return entities, groups


def _findable(topic: Topic, found: list[Found]) -> list[Word]:
    places = {place for one in found if one.relation not in FAINT for place in one.places}
    return [topic.words[place] for place in places & topic.worth.keys()]


def _intent(framing: Framing, topic: Topic, periods: list[Period]) -> str | None:
    if periods and not topic.has_subject():
        return "period"
    # "Where do I live" asks about the present, though it does not say so.
    is_about_present = topic.names_a_state() and not framing.is_past and not periods and framing.answer_kind != "time"
    # So does "rent" alone, but not a string of keywords that happens to hold it.
    is_asked = framing.is_question or topic.is_one_phrase()
    return framing.intent or ("now" if is_about_present and is_asked else None)


def _time_order(intent: str | None, framing: Framing, topic: Topic, periods: list[Period]) -> str | None:
    if intent in ("now", "last", "first", "outcome"):
        return intent
    if periods or intent == "all" or (intent is None and not framing.is_question):
        return None
    if intent == "who":
        return "now" if topic.names_a_state() and not framing.is_past else None
    return None if framing.is_past else "present"


def _weights(topic: Topic, found: list[Found], search: Search) -> dict[int, float]:
    """Each word's share of the topic, by how much it says and by how few captures tell of it."""
    weights = {}
    for place, worth in topic.worth.items():
        counts = [len(one.postings) for one in found if place in one.places and one.relation not in FAINT]
        is_faintly_found = any(place in one.places for one in found)
        # A speaker's name has lost its worth as a word if they said much of the archive.
        as_word = search.worth.get(topic.words[place].stem, 1) if not topic.words[place].unspaced else 1
        if counts or is_faintly_found:
            weights[place] = worth * as_word * search.rarity(sum(counts) or 3)
    total = sum(weights.values()) or 1
    return {place: weight / total for place, weight in weights.items() if weight}


def _is_whole_word(match: Match) -> bool:
    return bool(match.sufficient and match.postings and match.terms)


def _is_weak_word(match: Match) -> bool:
    return bool(match.terms and match.weight and not match.sufficient and match.terms[0].isascii())


def _is_main(match: Match) -> bool:
    return _is_whole_word(match) and match.terms[0] not in LIGHT


def _speakers_asked_about(shares: dict[str, float], text: str) -> set[int]:
    """The codes of these speakers. Of those who talk a lot, a question is usually about the first that it names."""
    main_speakers = [name for name, share in shares.items() if share > _MAIN_SPEAKER_SHARE]
    asked = terms(text)
    main_speakers.sort(key=lambda name: min((asked.index(term) for term in terms(name) if term in asked), default=0))
    return {speaker_code(name) for name in shares if name not in main_speakers[1:]}
