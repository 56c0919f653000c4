"""Turns the matches in one passage into findings. The heading of a rule says which checks its match must pass."""

from collections.abc import Iterator

from pu.derive.rules.finding import Finding
from pu.derive.rules.matcher import Match, holds, match_at, match_before, matches
from pu.derive.rules.passage import Passage
from pu.derive.rules.subjects import SPEAKER, owner_of, resolve, subject_of
from pu.model.time import When
from pu.text import personal_names

FIELDS = (
    *("city", "address", "employer", "role", "school", "partner", "manager", "birthday", "phone", "email"),
    *("allergy", "medication", "pet", "car", "diet"),
)
_ENTITY_TYPES = {
    **dict.fromkeys(("name", "partner", "manager"), "person"),
    **dict.fromkeys(("employer", "school"), "organization"),
    "city": "place",
}
_PRESUPPOSED = ("possessions", "details")
_FRAGMENT = 5  # Words. A follow-up this short, such as "results next week", needs the sentence before it.
_HEADING_MARKS = ("# ", "## ", "### ")
_CLOSING_MARKS = ".!?。！？"


def findings(passage: Passage, said: When | None) -> Iterator[Finding]:
    """What a passage states, perhaps more than once."""
    followed_up: set[int] = set()
    not_people: set[int] = set()
    for match in matches(passage):
        if passage.is_quoted(match.anchor):
            continue
        if match.heading in ("follow-ups", "deadlines", "appointments"):
            sentence = passage.sentence(match.anchor)
            if sentence.start not in followed_up and (followup := _followup(passage, match, sentence, said)):
                followed_up.add(sentence.start)
                yield followup
        elif match.heading == "names":
            yield from _entities(passage, match)
        else:
            for label, first, stop in match.captures:
                if label in FIELDS and _ENTITY_TYPES.get(label) != "person":
                    not_people.update(range(first, stop))
            yield from _stated(passage, match, said)
    for first, stop in personal_names.names_in(passage.text, passage.row):
        if first in not_people or passage.is_quoted(first):
            continue
        if _is_used_as_a_name(passage, first, stop) and _is_an_acquaintance(passage, first, stop):
            yield Finding("entity", *_quote(passage, first, stop), passage.name(first, stop), "person")


def _is_used_as_a_name(passage: Passage, first: int, stop: int) -> bool:
    """Whether a name is a person's here, unlike in "Griffin Road" and "at Wendy's"."""
    if holds(passage, "<after-no-name>", range(first + 1, stop if passage.marks[stop] else stop + 1)):
        return False
    if match_at(passage, "<word-like-name>", first) and not (
        match_before(passage, "<before-a-person>", first)
        or (not passage.marks[stop] and match_at(passage, "<after-a-person>", stop))
    ):
        return False
    return match_at(passage, "<name-position>", first) is not None


def _is_an_acquaintance(passage: Passage, first: int, stop: int) -> bool:
    """Whether a name may be of someone whom the speaker knows: not of a pet, an author or a character."""
    if match_before(passage, "<before-a-stranger>", first):
        return False
    if not passage.marks[stop] and match_at(passage, "<after-a-stranger>", stop):
        return False
    is_full_name = stop - first > 1 and not passage.row[first].unspaced
    is_titled = match_at(passage, "<title>", first) if is_full_name else None
    return not (is_full_name and not is_titled and holds(passage, "<fame>", passage.sentence(first)))


def _quote(passage: Passage, first: int, stop: int) -> tuple[int, int]:
    """The offsets of the sentences that hold these words, with the mark that closes the last."""
    start = passage.row[passage.sentence(first).start].start
    end = passage.row[passage.sentence(stop - 1).stop - 1].end
    return start, end + 1 if passage.text.startswith(tuple(_CLOSING_MARKS), end) else end


def _is_stated(passage: Passage, match: Match) -> bool:
    """A possession is taken for granted even by a plan or a denial: "my sister Jo will not come"."""
    sentence, clause = passage.sentence(match.anchor), passage.clause(match.anchor)
    if holds(passage, "<unreal>", range(sentence.start, match.stop if match.span("relation") else clause.stop)):
        return False
    reading = passage.reading.clause_at(match.anchor)
    if match.heading in _PRESUPPOSED:
        return reading.mood != "supposes" or bool(match.span("relation"))
    before, after = range(clause.start, match.stop), range(match.stop, clause.stop)
    if match.heading != "events" and (holds(passage, "<past>", before) or holds(passage, "<past-after>", after)):
        return False
    return reading.mood == "states" or reading.mood_from >= match.stop


def _stated(passage: Passage, match: Match, said: When | None) -> Iterator[Finding]:
    if match.span("who") or match.span("speaker") or match.span("pronoun"):
        who = resolve(passage, match)
    elif match.heading in _PRESUPPOSED:
        who = owner_of(passage, match.first, is_detail=match.heading == "details")
    else:
        who = subject_of(passage, match.first)
    if who is None or not _is_stated(passage, match):
        return
    quote = _quote(passage, match.first, match.stop)
    yield from _entities(passage, match)
    for label, first, stop in match.captures:
        if label in FIELDS:
            is_name = _ENTITY_TYPES.get(label) == "person" or label == "pet"
            value = passage.name(first, stop) if is_name else passage.written(first, stop)
            yield Finding(
                "field", *quote, who or None, field=label, value=value, replaces=_replaced(passage, first, stop)
            )
    relation, name = match.span("relation"), match.span("name")
    if relation and name:
        if who == SPEAKER:
            yield Finding("relation", *quote, passage.name(*name), value=passage.name(*relation))
        for field in ("partner", "manager"):
            word = match_at(passage, f"<{field}-word>", relation[0])
            if word and word.stop == relation[1]:
                yield Finding("field", *quote, who or None, field=field, value=passage.name(*name))
    if match.heading == "events":
        yield from _event(passage, match, who, said)


def _replaced(passage: Passage, first: int, stop: int) -> str | None:
    """What the value in these words takes the place of, as in "from X to Y". It is "" if that goes unnamed."""
    wording = match_at(passage, "<replacing-after>", stop) if not passage.marks[stop] else None
    if wording := wording or match_before(passage, "<replacing-before>", first):
        old = wording.span("old")
        return passage.written(*old) if old else ""
    return None


def _entities(passage: Passage, match: Match) -> Iterator[Finding]:
    for label, first, stop in match.captures:
        if label in _ENTITY_TYPES:
            name = passage.name(first, stop) if _ENTITY_TYPES[label] == "person" else passage.written(first, stop)
            yield Finding("entity", *_quote(passage, first, stop), name, _ENTITY_TYPES[label])


def _event(passage: Passage, match: Match, who: str, said: When | None) -> Iterator[Finding]:
    from pu.derive.rules import dates

    on = dates.happened(passage, passage.sentence(match.anchor), said) if said else None
    if on or not said:
        clause = passage.written(passage.clause(match.first).start, passage.clause(match.stop - 1).stop)
        yield Finding("event", *_quote(passage, match.first, match.stop), who or None, value=clause, on=on)


def _is_heading(passage: Passage, sentence: range) -> bool:
    """Whether a sentence only names what follows it, as "# To do", "Reminders:" and a diary's date do."""
    if passage.text.lstrip().startswith(_HEADING_MARKS) or passage.text.rstrip().endswith((":", "：")):
        return True
    place = sentence.start
    while place < sentence.stop and (word := match_at(passage, "<heading-word>|<digits>", place)):
        place = word.stop
    return place >= sentence.stop and len(sentence) == len(passage.row)


def _followup(passage: Passage, match: Match, sentence: range, said: When | None) -> Finding | None:
    from pu.derive.rules import dates

    start, end = _quote(passage, match.anchor, match.anchor + 1)
    if passage.text[end - 1] in "?？" or holds(passage, "<unreal>|<idle>", sentence):
        return None
    if _is_heading(passage, sentence):
        return None
    if holds(passage, "<done>", passage.clause(match.anchor)) and match.heading != "follow-ups":
        return None
    due = dates.upcoming(passage, sentence, said, is_deadline=match.heading != "appointments") if said else None
    if not due and match.heading != "follow-ups":
        return None
    if len(sentence) <= _FRAGMENT and sentence.start:
        start = _quote(passage, sentence.start - 1, sentence.start)[0]
    return Finding("followup", start, end, value=passage.text[start:end].rstrip(_CLOSING_MARKS), due=due)
