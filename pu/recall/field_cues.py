"""The fields that a question points to, as "live" does to a city. field_cues.txt says what points to each."""

from collections.abc import Iterator
from functools import cache

from pu.model.package_data import read_word_lists
from pu.recall.topic import Topic
from pu.text.lexicon.concepts import NAMES
from pu.text.words import Markers

CONCEPT_MARK = "@"


@cache
def _cues() -> tuple[dict[str, str], Markers]:
    """The heading of each concept, and the further words under theirs."""
    concepts: dict[str, str] = {}
    further_words: dict[str, list[str]] = {}
    for heading, entries in read_word_lists(__package__, "field_cues.txt").items():
        for entry in entries:
            if entry.startswith(CONCEPT_MARK):
                concepts[entry[1:].replace("_", " ")] = heading
            else:
                further_words.setdefault(heading, []).append(entry)
    return concepts, Markers(further_words)


def pointed_to(topic: Topic) -> Iterator[tuple[str, range]]:
    """Each field that the topic points to, with the places of the words that do so. A field may come twice."""
    concepts, further_words = _cues()
    found = [(marker.label, range(marker.first, marker.stop)) for marker in further_words.find(topic.words)]
    for phrase in topic.phrases:
        named = [sense.concept for sense in phrase.senses if sense.listed_in == NAMES]
        found += [(concepts[id], range(phrase.first, phrase.stop)) for id in named if id in concepts]
    return ((field, places) for heading, places in found for field in heading.split())
