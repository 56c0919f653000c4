"""What the notes hold where nothing has been declared: speakers, recurring names, and the notes about any word.

All of it is looked up when it is asked for. None of it is stored, and none of it is a fact.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from pu.facts import typed_sources
from pu.facts.entities import mentions
from pu.facts.state import FactState, looks_like_id
from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.model.records import Capture
from pu.model.time import When
from pu.model.vocabulary import ME
from pu.store.index.capture_queries import EVERY_CAPTURE, CaptureFilter
from pu.store.index.keys import content_terms
from pu.store.index.view import View
from pu.text.dates.prose.prose_dates import TIME_TERMS

NO_ID = ""  # The id of an entity that stands in for an undeclared name.

_CAPTURES_SAMPLED = 600  # Names are looked for in so many captures, spread evenly over the archive.
_CHARACTERS_READ = 600
_LEAST_MENTIONS = 2  # A name recurs if it is in this many of the sampled captures.
_MOST_NAMES = 20


class SeenName(NamedTuple):
    """A speaker, or a name that recurs in the notes, which no entity has."""

    name: str
    spoke: int  # How many captures it is the speaker of.
    mentioned: int  # How many captures hold its words.


class NotesSummary(NamedTuple):
    captures: int
    first: When | None  # When the earliest dated one was said.
    last: When | None
    names: list[SeenName]


def find(state: FactState, typed: str) -> Entity:
    """The entity with this name or id, or else a stand-in with `NO_ID` if a visible note has that speaker or word."""
    if state.find_entity(typed) is None and not looks_like_id(typed):
        stand_in = Entity(id=NO_ID, name=typed.strip(), type=None, aliases=[], private=False, merged=[])
        if next(captures_of(state, stand_in), None):
            return stand_in
    return state.require_entity(typed)


def text_matcher(entity: Entity) -> Callable[[str], bool]:
    """A test for whether a text names an entity. An undeclared word counts in any form: "climbed" for "climbing"."""
    names_it = mentions.name_matcher(mentions.searchable_names(entity))
    if entity.id != NO_ID or not content_terms(entity.name):
        return names_it
    return lambda text: names_it(text) or mentions.holds(text, entity.name)


def captures_of(state: FactState, entity: Entity, wanted: CaptureFilter = EVERY_CAPTURE) -> Iterator[Capture]:
    """The captures that name an entity, are quoted about it or were said by it; the latest said first."""
    positions, is_about = _candidates(state, entity)
    return filter(is_about, state.view.find_captures(wanted._replace(among=positions), "recent"))


def captures_of_both(state: FactState, one: Entity, other: Entity) -> Iterator[Capture]:
    """Those that are among the `captures_of` each. The owner is linked to everything that they said."""
    if ME in (one.id, other.id):
        # The filter also passes a speaker who is called "me" and has another role.
        by_me = captures_of(state, other if one.id == ME else one, CaptureFilter(speaker="me"))
        return (capture for capture in by_me if capture.role == "user")
    ones, is_about_one = _candidates(state, one)
    others, is_about_other = _candidates(state, other)
    found = state.view.find_captures(CaptureFilter(among=ones & others), "newest")
    return (capture for capture in found if is_about_one(capture) and is_about_other(capture))


def _candidates(state: FactState, entity: Entity) -> tuple[set[int], Callable[[Capture], bool]]:
    """The positions of the captures that may be among the `captures_of` an entity, and the test for each."""
    naming, quoted = mentions.candidates(state, entity)
    names = mentions.searchable_names(entity)
    spoken = {position for name in names for position in mentions.spoken_by(state.view, name)}
    names_it = text_matcher(entity)

    def is_about(capture: Capture) -> bool:
        return capture.position in quoted or names_it(capture.searched) or names_it(capture.speaker or "")

    return naming | quoted | spoken, is_about


def dated_notes(state: FactState, entity: Entity | None, span: tuple[int, int] | None) -> Iterator[Capture]:
    """What people said or noted on a known date, about an entity or about anything; the latest first."""
    view = state.view
    wanted = CaptureFilter(said=span, dated=True)
    if entity is None:
        found = view.find_captures(wanted, "newest")
    elif entity.id == ME:
        found = view.find_captures(wanted._replace(speaker="me"), "newest")
    else:
        found = captures_of(state, entity, wanted)
    return (capture for capture in found if _is_note(view, capture))


def _is_note(view: View, capture: Capture) -> bool:
    """Whether these are a person's own words, which were not corrected since, nor typed as a claim."""
    if capture.role not in ("user", "other") or view.related("corrects", capture.id):
        return False
    return typed_sources.record_typed_as(view, capture.id) is None


def seen_names(state: FactState) -> list[SeenName]:
    """The commonest speakers, and then the commonest names of people and places, that are not declared."""
    view = state.view
    sample = view.captures(range(0, view.count, view.count // _CAPTURES_SAMPLED + 1))
    notes = [capture for capture in sample if _is_note(view, capture)]
    speakers = Counter(note.speaker for note in notes if note.speaker and note.role == "other")
    named = Counter(name for note in notes for name in _names_in((note.text or "")[:_CHARACTERS_READ]))
    candidates = [name for name, _ in speakers.most_common()]
    candidates += [name for name, count in named.most_common() if count >= _LEAST_MENTIONS]

    spellings: dict[str, str] = {}
    for name in candidates:
        spellings.setdefault(name_key(name), name)
    unknown = (name for key, name in spellings.items() if key not in OWNER_NAMES and not state.find_entities(name))
    found = [
        SeenName(name, spoke=len(mentions.spoken_by(view, name)), mentioned=len(mentions.holding(view, name)))
        for name in islice(unknown, _MOST_NAMES)
    ]
    return sorted(found, key=lambda seen: (seen.spoke, seen.mentioned), reverse=True)


def _names_in(text: str) -> list[str]:
    """The people and places that a text names, each once, as they are written. A month or a weekday is neither."""
    from pu.text import personal_names
    from pu.text.words import words

    row = words(text)
    names = [name for name in personal_names.people_and_places(text, row) if name.key not in TIME_TERMS]
    written = (text[row[name.first].start : row[name.stop - 1].end] for name in names)
    return list(dict.fromkeys(name.replace("’", "'").removesuffix("'s") for name in written))


def summary(state: FactState) -> NotesSummary | None:
    """How many captures this view has, over what time and about whom; None if it has none."""
    view = state.view
    count, _ = view.size()
    if not count:
        return None
    first = next(view.find_captures(CaptureFilter(dated=True), "oldest", text=False), None)
    last = next(view.find_captures(CaptureFilter(dated=True), "newest", text=False), None)
    return NotesSummary(count, first.at if first else None, last.at if last else None, seen_names(state))
