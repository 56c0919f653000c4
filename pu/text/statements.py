"""Reads a note clause by clause: whom each is about, and whether it states, wishes, plans, asks, denies or supposes.
A denial that tells of a change, as "I no longer drive" does, has a mood of its own: it ends something.

It goes by the marker words in statements.txt and by the lexicon's words for people. As in a diary, a sentence with no
subject is about the speaker.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from pu.model.package_data import read_word_lists
from pu.text import personal_names
from pu.text.lexicon import concepts
from pu.text.words import Marker, Markers, Word, words

if TYPE_CHECKING:
    from typing import Literal

    Mood = Literal["states", "wishes", "plans", "asks", "denies", "ends", "supposes"]

# Where a clause has the markers of several moods, the one that comes first here decides.
_MOODS = ("supposes", "asks", "wishes", "denies", "plans")
_SENTENCE_ENDS = frozenset(".!?;\n。！？；…")
_CLAUSE_ENDS = frozenset(",，:：(（)）[]【】—–")
_TITLES = frozenset(("dr", "mr", "mrs", "ms", "prof", "mt", "vs"))  # Their full stop ends no sentence.
_AND = frozenset(("and", "n", "和", "跟", "与"))
_LONE_JOKE = 4  # Words. A sentence this short with a marker of a joke is about the sentence before it.


class Subject(NamedTuple):
    """Someone other than the speaker, as places in the row of words."""

    first: int
    stop: int


class Clause(NamedTuple):
    first: int  # Places in the row of words.
    stop: int
    subject: Subject | None  # None for the speaker.
    mood: str  # A Mood.
    sentence: int  # Counts the sentences of the text.
    mood_from: int = 0  # A denial or a plan begins at this place. The words of the clause before it are stated.


class Reading(NamedTuple):
    text: str
    words: list[Word]
    clauses: list[Clause]

    def written(self, first: int, stop: int) -> str:
        """The text from one word up to another, as it stands."""
        return self.text[self.words[first].start : self.words[stop - 1].end]

    def clause_at(self, place: int) -> Clause:
        return next(clause for clause in self.clauses if place < clause.stop)

    def about(self, clause: Clause) -> str | None:
        """Whom a clause is about, as written; None for the speaker."""
        return self.written(*clause.subject) if clause.subject else None


@cache
def _markers() -> Markers:
    return Markers(read_word_lists(__package__, "statements.txt"))


def read(text: str, row: list[Word] | None = None) -> Reading:
    """`row` is `words(text)`, for a caller that has it already."""
    row = words(text) if row is None else row
    markers = {marker.first: marker for marker in _markers().find(row)}
    clauses: list[Clause] = []
    last_person: Subject | None = None
    for number, (first, stop) in enumerate(_sentences(text, row)):
        subject: Subject | None = None
        is_question = any(mark in _gap(text, row, stop) for mark in "?？")
        sentence_mood = "asks" if is_question else None
        for start, end in _clauses(text, row, markers, first, stop):
            labels = {markers[place].label for place in range(start, end) if place in markers}
            subject = _subject(text, row, markers, range(start, end), subject, last_person)
            last_person = subject or last_person
            if "supposes" in labels:
                sentence_mood = "supposes"
            mood = sentence_mood or next((mood for mood in _MOODS if mood in labels), "states")
            if mood in ("states", "denies") and _tells_of_an_end(mood, labels, row[end - 1]):
                mood = "ends"
            mood_from = _first_mood_marker(markers, range(start, end)) if mood in ("denies", "plans") else 0
            clauses.append(Clause(start, end, subject, mood, number, mood_from))
            if "jokes" in labels:
                joke_begins = number - 1 if stop - first <= _LONE_JOKE else number
                clauses = [
                    one._replace(mood="supposes", mood_from=0) if one.sentence >= joke_begins else one
                    for one in clauses
                ]
    return Reading(text, row, clauses)


def _first_mood_marker(markers: dict[int, Marker], clause: range) -> int:
    return next(place for place in clause if place in markers and markers[place].label in _MOODS)


def punctuation(text: str, row: Sequence[Word]) -> list[str]:
    """For each place in the row and the one after it: "." where a sentence begins, "," after a comma or the like."""
    marks = [""] * (len(row) + 1)
    for first, stop in _sentences(text, row):
        marks[first] = "."
        for place in range(first + 1, stop):
            if text[row[place - 1].end : row[place].start].strip() and _follows_a_comma(text, row, place):
                marks[place] = ","
    marks[-1] = "."
    return marks


def _tells_of_an_end(mood: str, labels: set[str], last_word: Word) -> bool:
    """Whether a clause says that something is no longer so: "not vegan any more", 不吃素了."""
    return "ends" in labels or (mood == "denies" and last_word.form == "了")


def _gap(text: str, row: Sequence[Word], place: int) -> str:
    """The punctuation and spaces before the word at `place`, or after the last word."""
    return text[row[place - 1].end : row[place].start if place < len(row) else len(text)]


def _sentences(text: str, row: Sequence[Word]) -> Iterator[tuple[int, int]]:
    first = 0
    for place in range(1, len(row)):
        gap = text[row[place - 1].end : row[place].start]
        if not gap or gap == " " or _SENTENCE_ENDS.isdisjoint(gap):
            continue
        is_inside_a_word = gap == "." and not row[place].unspaced  # As in 10.15 and example.com.
        if not is_inside_a_word and not (gap == ". " and _is_abbreviation(text, row, place - 1)):
            yield first, place
            first = place
    if row:
        yield first, len(row)


def _is_abbreviation(text: str, row: Sequence[Word], place: int) -> bool:
    """Whether the full stop after this word is that of "Dr. Rao", "no. 5" or "St. Mary's", unlike "9 Elm St. It"."""
    form, following = row[place].form, row[place + 1]
    if form == "no":
        return following.form[0].isdigit()
    if form == "st":
        return text[following.start].isupper() and not any(word.form.isdigit() for word in row[:place][-3:])
    return form in _TITLES


def _clauses(
    text: str, row: Sequence[Word], markers: dict[int, Marker], first: int, stop: int
) -> Iterator[tuple[int, int]]:
    for place in range(first + 1, stop):
        if _follows_a_comma(text, row, place) or _opens_a_clause(row, markers, first, place):
            yield first, place
            first = place
    yield first, stop


def _follows_a_comma(text: str, row: Sequence[Word], place: int) -> bool:
    gap = text[row[place - 1].end : row[place].start]
    is_inside_a_number = gap in (",", ":") and row[place].form[0].isdigit()
    return not _CLAUSE_ENDS.isdisjoint(gap) and not is_inside_a_number


def _opens_a_clause(row: Sequence[Word], markers: dict[int, Marker], first: int, place: int) -> bool:
    if place in markers:
        return markers[place].label == "conjunction"
    # "And" joins clauses when a pronoun follows it, except in a subject such as "Ana and I".
    following = markers.get(place + 1)
    has_new_subject = following is not None and following.label in ("self", "other")
    return row[place].form in ("and", "n") and has_new_subject and place - first > 2


def _subject(
    text: str,
    row: Sequence[Word],
    markers: dict[int, Marker],
    clause: range,
    previous: Subject | None,
    last_person: Subject | None,
) -> Subject | None:
    """Whom a clause is about. One that names nobody goes on about the subject of the clause before it."""
    place, subject = clause.start, previous
    while place < clause.stop:
        marker = markers.get(place)
        if marker and marker.label == "other":
            return last_person or Subject(marker.first, marker.stop)
        if marker and marker.label in ("self", "own"):
            subject = None
            if marker.label == "self" and not row[place].unspaced:
                break
        elif person := person_at(text, row, place):
            return None if _is_with_the_speaker(row, markers, person.stop) else person
        elif not marker or marker.label not in ("opener", "conjunction", "supposes"):
            break
        place = marker.stop if marker else place + 1
    return subject


def _is_with_the_speaker(row: Sequence[Word], markers: dict[int, Marker], place: int) -> bool:
    """Whether "and I" stands at this place."""
    following = markers.get(place + 1)
    return following is not None and following.label == "self" and row[place].form in _AND


def person_at(text: str, row: Sequence[Word], place: int) -> Subject | None:
    """The person who is mentioned at a place: by a word such as "sister" or 同事, by name, or by both."""
    phrase = concepts.longest_at(row, place)
    if phrase and concepts.is_kind_of(phrase, "person"):
        follows = phrase.stop < len(row) and len(_gap(text, row, phrase.stop)) <= 1
        name_stop = personal_names.name_at(text, row, phrase.stop) if follows else None
        return Subject(place, name_stop or phrase.stop)
    name_stop = personal_names.name_at(text, row, place)
    return Subject(place, name_stop) if name_stop else None
