"""The capture gate's rules for one clause: whether it is, or may be, about a person's life.

A word that is in no list may be about anything. So most rules work out an allowance, which is how many such words
the clause's words of work can account for, and doubt a clause that has more.

Throughout, `about_work` says that some clause of the prompt has a technical word or a work word.
"""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from pu.text.gate.word_kinds import GRAMMAR, has_academic_word

if TYPE_CHECKING:
    from pu.text.gate.clauses import Clause
    from pu.text.gate.word_kinds import WordKind

_LONGEST_CITED_CODE = 40
_NOUNS_AFTER_MY = 3
# One word of work may be there by chance. This many are not.
_SEVERAL = 2

# Evidence of work, where a work word counts as one.
_TECHNICAL_WEIGHT = 2
_AMBIGUOUS_WORK_WEIGHT = 0.5
_WORK_IN_A_PROGRAM_MESSAGE = 2

# Evidence against a technical clause, where an unknown word counts as one.
_LIFE_WORD_WEIGHT = 1.5
_TIME_WEIGHT = 2
_THIRD_PERSON_WEIGHT = 2
_SOME_EVIDENCE = 2
_STRONG_EVIDENCE = 3

# The most unknown words that each kind of clause may have and still be throwaway.
_UNKNOWN_IN_CASUAL_REQUEST = 2
_UNKNOWN_IN_CASUAL_STATEMENT = 1
_UNKNOWN_IN_SEARCH_TOPIC = 4
_UNKNOWN_IN_GENERAL_REQUEST = 7
_SPARE_IN_TECHNICAL_STATEMENT = 2  # Beyond those that its words of work account for.

_LIFE_KINDS: tuple[WordKind, ...] = ("ambiguous_personal", "everyday", "time")
# These make a footprint even of a technical subject, as does any phrase with "learning" in it.
_STUDYING = ("在学", "在研究", "looking into", "am studying")
_OPINION_OPENINGS = (["that", "is"], ["that", "looks"], ["that", "seems"], ["this", "looks"], ["this", "seems"])


def cited(clause: Clause, *kinds: WordKind) -> str | None:
    """The clause's first word of the first of these kinds that it has, as a verdict's reason shows it."""
    for kind in kinds:
        if text := clause.first.get(kind):
            return text[:_LONGEST_CITED_CODE] if kind == "technical" else text.replace("_", " ")
    return None


def reason_to_keep(clause: Clause) -> str | None:
    """What in this clause keeps the prompt in full, whatever its other clauses say."""
    if "personal" in clause.first:
        return f"personal: {cited(clause, 'personal')}"
    if clause.form == "standing_instruction":
        return "personal: a standing instruction"
    if "foreign" in clause.first:
        return "unsure: another language"
    if "first_person" in clause.first:
        for at, text in enumerate(clause.texts):
            if text == "my" and _is_personal_possession(clause, at + 1):
                return f"personal: my {clause.texts[at + 1]}"
    return None


def _is_personal_possession(clause: Clause, start: int) -> bool:
    """Whether the nouns after "my" are part of a person's life: "my driving test" is, and "my lmer model" is not."""
    nouns = list(takewhile(lambda kind: kind != "neutral", clause.kinds[start : start + _NOUNS_AFTER_MY]))
    if not nouns or "technical" in nouns or "work_word" in nouns:
        return False
    if nouns[0] == "unknown":
        return not clause.has_code and "ambiguous_work" not in nouns
    return nouns[0] in ("ambiguous_personal", "everyday")


def is_footprint(clause: Clause) -> bool:
    """Whether it shows what the person, and nobody else, is playing, reading, watching, learning or visiting."""
    cue = cited(clause, "footprint")
    if cue is None or clause.has("third_person"):
        return False
    return not clause.has("technical") or "learning" in cue or cue in _STUDYING


def reason_for_doubt(clause: Clause, *, about_work: bool) -> str | None:
    """Why a clause that has words may be about a person's life; None if it is technical or throwaway."""
    if clause.form == "program_message":
        return _doubt_of_program_message(clause)
    if about_work and clause.texts[:-1] in (["got"], ["but", "got"]) and clause.has("number"):
        return None  # The second half of "Expected 4, got 5".
    if clause.has("technical"):
        return _doubt_of_technical(clause)
    if clause.has("third_person"):
        return f"personal: {cited(clause, 'third_person')}"

    # The word that shows the person to be speaking of themselves: "I", or a verb that has dropped it.
    self_reference = cited(clause, "first_person")
    if self_reference is None and clause.form == "dropped_subject":
        self_reference = clause.texts[0]
    is_request = clause.form in ("question", "errand")

    if _is_casual(clause, is_request=is_request, about_self=self_reference is not None):
        return None
    life_word = _life_word(clause, impersonal_request=is_request and not self_reference)
    if life_word and not _work_outweighs_life(clause, about_work):
        return f"personal: {life_word}"
    if self_reference:
        return None if _is_about_own_work(clause, about_work) else f"personal: {self_reference}"
    if is_request:
        return None if _is_general_request(clause, about_work) else "unsure: not a general question"
    if _is_about_a_thing(clause, about_work) or _is_search_topic(clause):
        return None
    return "unsure: neither technical nor throwaway"


def _doubt_of_program_message(clause: Clause) -> str | None:
    """The label alone proves nothing: "Warning: long rant ahead"."""
    life = clause.count(*_LIFE_KINDS)
    if not life and not clause.unknown:
        return None
    work = _TECHNICAL_WEIGHT * clause.count("technical") + _work_weight(clause)
    return None if work - life >= _WORK_IN_A_PROGRAM_MESSAGE else "unsure: mostly not technical"


def _work_weight(clause: Clause) -> float:
    return clause.count("work_word") + _AMBIGUOUS_WORK_WEIGHT * clause.count("ambiguous_work")


def _doubt_of_technical(clause: Clause) -> str | None:
    """A technical word does not account for a clause that is mostly about something else."""
    technical, work = clause.count("technical"), clause.count("work_word", "ambiguous_work")
    allowance = _TECHNICAL_WEIGHT * technical + work

    life_words = clause.count("ambiguous_personal", "everyday", "footprint")
    life = _LIFE_WORD_WEIGHT * life_words
    if clause.has("time"):
        life += _TIME_WEIGHT
    if clause.has("third_person"):
        life += _THIRD_PERSON_WEIGHT
    evidence = life + clause.unknown

    person = cited(clause, "first_person", "third_person")
    if person is None and clause.form == "dropped_subject" and life_words and not clause.has_code:
        person = clause.texts[0]
    if person is None:
        is_prose = clause.form in ("statement", "dropped_subject") and not clause.has_code
        too_much = evidence > allowance + _SPARE_IN_TECHNICAL_STATEMENT
        return "unsure: mostly not technical" if is_prose and too_much else None

    # The more there is of a life beside the person, the less the words of work account for.
    if not life:
        is_personal = evidence > allowance
    elif evidence >= _STRONG_EVIDENCE:
        is_personal = evidence > technical + work / 2
    else:
        is_personal = evidence >= _SOME_EVIDENCE and evidence > technical + work
    return f"personal: {person}" if is_personal else None


def _is_casual(clause: Clause, *, is_request: bool, about_self: bool) -> bool:
    """Whether it is little more than something asked in passing: "what should I get for lunch", "weather today"."""
    if not clause.has("casual_request"):
        return False
    if clause.has("ambiguous_personal") and len(clause.words) != 2:  # Two words are a look-up: "meaning of life".
        return False
    if is_request:
        return clause.unknown <= _UNKNOWN_IN_CASUAL_REQUEST
    return not about_self and clause.unknown <= _UNKNOWN_IN_CASUAL_STATEMENT


def _life_word(clause: Clause, *, impersonal_request: bool) -> str | None:
    """The word that most suggests a person's life. Everyday words do not count in a question that anyone might ask."""
    has_pronoun = clause.says("you", "your") or any(text.endswith("_i") for text in clause.texts)  # "How do I".
    if has_pronoun or not impersonal_request:
        return cited(clause, *_LIFE_KINDS)
    if clause.has("work_word"):
        return cited(clause, "ambiguous_personal")
    return cited(clause, "ambiguous_personal", "time")


def _work_outweighs_life(clause: Clause, about_work: bool) -> bool:
    """Whether the clause's words of work account for those that suggest a life, as in "the parent node"."""
    work, life = clause.count("work_word"), clause.count(*_LIFE_KINDS)
    life_and_unknown = life + 1 if clause.unknown else life
    if about_work and clause.form != "dropped_subject" and not clause.has("first_person", "time"):
        describes_behaviour = work >= life_and_unknown and not clause.is_past
        only_ambiguous = clause.has("ambiguous_work") and not clause.unknown and not clause.has("everyday")
        if describes_behaviour or (only_ambiguous and not clause.says("was")):
            return True
    return work > (life_and_unknown if clause.has("first_person") else life)


def _is_about_own_work(clause: Clause, about_work: bool) -> bool:
    """Whether what the person says of themselves is only about the work in hand or about the conversation."""
    work, ambiguous, unknown = clause.count("work_word"), clause.count("ambiguous_work"), clause.unknown
    if unknown and work < _SEVERAL and clause.says("will", "should"):
        return False  # A plan or a choice, with too little to say that it is about the work.
    if work + ambiguous == 1 and clause.says("a") and clause.says("need", "want"):
        return False  # "I need a reset" may well be a figure of speech.

    converses = clause.has("conversation") or clause.says(*GRAMMAR["conversation verbs"])  # "I meant".
    points = clause.has("conversation") or clause.says(*GRAMMAR["pointers"])  # "That one".
    if work >= _SEVERAL or (work and not clause.has_name):
        allowance = _work_weight(clause)
        if converses:
            allowance += 1
        elif work + ambiguous < _SEVERAL:
            allowance -= 1
        return unknown <= allowance
    if about_work and converses and not clause.has_name:
        allowance = ambiguous if ambiguous >= _SEVERAL else ambiguous - 1
        if points:
            allowance += 1
        return unknown <= allowance
    if unknown:
        return False
    if converses:
        return points
    return about_work and ambiguous >= (1 if points else _SEVERAL) and not clause.says("was")


def _is_general_request(clause: Clause, about_work: bool) -> bool:
    """Whether a question or an errand is one that anyone might put to a reference book or a tool."""
    if clause.unknown > _UNKNOWN_IN_GENERAL_REQUEST:
        return False
    if about_work or not clause.unknown:
        return True
    # A question about "you" is put to a person, and one in 吗 that opens with no subject has often dropped its 我.
    opens_with_subject = clause.kinds[0] == "unknown_character" and not {"是", "会"}.isdisjoint(clause.texts[1:5])
    has_dropped_subject = clause.says("吗") and not opens_with_subject
    return not clause.says("you", "your") and not has_dropped_subject


def _is_about_a_thing(clause: Clause, about_work: bool) -> bool:
    """Whether a statement about nobody is a bare reply, or tells how something behaves."""
    work, ambiguous, unknown = clause.count("work_word"), clause.count("ambiguous_work"), clause.unknown
    opener, opening, length = clause.texts[0], clause.texts[:2], len(clause.words)
    if work:
        if opening in (["it", "is"], ["that", "is"]) and length == 3:
            return False  # "It's terminal".
        allowance: float = 2 * work + ambiguous
        return unknown <= (allowance - 1 if clause.has_name else allowance)
    if opener in ("nothing", "everything") and length > 1 and not about_work:
        return False  # "Nothing helps".
    if opener in GRAMMAR["reply openers"] and not unknown:
        return True
    if opening in _OPINION_OPENINGS and length == 3 and unknown == 1 and not clause.has_name:
        return True  # "That's misleading" is about the answer just given. "It is" may be about anything.

    passes_judgement = clause.says("is", "are")
    if about_work and not clause.has_name:
        if clause.is_past:
            return unknown <= _AMBIGUOUS_WORK_WEIGHT * ambiguous
        allowance = ambiguous + 1 if ambiguous >= _SEVERAL else ambiguous
        # "It stalls" goes on about the thing before it; "it is benign" may be about anything.
        if opener in GRAMMAR["continuations"] and not passes_judgement:
            allowance += 1
        return unknown <= allowance
    if ambiguous:
        # Personal news is in the past tense or passes judgement: "the test went well", "class is awful".
        may_be_news = clause.is_past or clause.has_name or (passes_judgement and ambiguous < _SEVERAL)
        return not may_be_news and unknown < ambiguous
    # Away from work, a number in a sentence may be an age, a price or a score.
    reports_a_number = clause.has("number") and length >= 3 and not about_work
    return not unknown and not reports_a_number


def _is_search_topic(clause: Clause) -> bool:
    """Whether a statement about nobody is a question put as to a search engine: "atomic mass of helium"."""
    if clause.is_past or clause.unknown > _UNKNOWN_IN_SEARCH_TOPIC or clause.has(*_LIFE_KINDS):
        return False
    inner_words = clause.texts[1:-1]
    is_arithmetic = clause.has("number") and not clause.unknown and ("plus" in inner_words or "minus" in inner_words)
    return is_arithmetic or clause.has("casual_request") or has_academic_word(clause.texts)
