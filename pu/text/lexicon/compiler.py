"""Compiles the concept files in data/ into concepts.tsv, which is sorted so that it can be searched without parsing.

Run it after editing a concept file:

    python -m pu.text.lexicon.compiler

The table has two kinds of line. One for each concept: `[id`, its parents, its children, its neighbours, and its four
lists of phrase keys. And one for each word that begins a phrase: the word, then `|key=senses` for each such phrase.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from math import log, sqrt
from pathlib import Path
from typing import NamedTuple

from pu.text.lexicon.concepts import LISTS, MEMBERS, NAMES, TABLE, WORD_LISTS
from pu.text.lexicon.stopwords import STOP
from pu.text.words import joined, words

FOLDER = Path(__file__).parent
_HEADING = re.compile(r"\[([a-z0-9 '-]+)\](?: < (.+))?")
_ROW = re.compile(rf"({'|'.join(LISTS)}): (.+)")

# How much a word says of a concept, by the list that it is in. Cues and changes count 1.
_WEIGHT_IN_LIST = {NAMES: 2.0, MEMBERS: 0.7}
_MOST_NEIGHBOURS = 6
_LEAST_SIMILARITY = 0.03


class SourceConcept(NamedTuple):
    parents: list[str]
    lists: dict[str, list[list[str]]]  # Each list is of groups, whose entries mean the same.


def read_concepts(folder: Path = FOLDER / "data") -> dict[str, SourceConcept]:
    """The concepts of every file in a folder, by id. Raises ValueError, with the place, for a fault in one."""
    concepts: dict[str, SourceConcept] = {}
    for path in sorted(folder.glob("*.txt")):
        current = None
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if (heading := _HEADING.fullmatch(line.strip())) and heading[1] not in concepts:
                parents = [parent.strip() for parent in heading[2].split(",")] if heading[2] else []
                current = concepts[heading[1]] = SourceConcept(parents, {name: [] for name in LISTS})
            elif (row := _ROW.fullmatch(line.strip())) and current:
                current.lists[row[1]] += [[entry.strip() for entry in group.split("=")] for group in row[2].split(",")]
            elif line.strip() and not line.startswith("#"):
                raise ValueError(f"{path.name}, line {number}: this is neither a new [concept] nor one of its lists.")
    for id, concept in concepts.items():
        if unknown := [parent for parent in concept.parents if parent not in concepts]:
            raise ValueError(f"[{id}] has the parent {unknown[0]!r}, which is not a concept.")
    return concepts


def _stems(entry: str) -> tuple[str, ...]:
    """An entry's stems, or none if nothing is left to search for, as with "c++" and "a&e"."""
    stems = tuple(word.stem for word in words(entry))
    is_grammar = all(stem in STOP or (len(stem) == 1 and stem.isascii()) for stem in stems)
    is_chinese_word = len(stems) > 1 and not entry.isascii() and entry not in STOP
    return stems if is_chinese_word or not is_grammar else ()


def _neighbours(concepts: dict[str, SourceConcept]) -> defaultdict[str, list[str]]:
    """For each concept, those whose words are most like its own: by the cosine of their TF-IDF vectors."""
    vectors: dict[str, defaultdict[str, float]] = {}
    for id, concept in concepts.items():
        if id not in WORD_LISTS:
            vector = vectors[id] = defaultdict(float)
            for name, groups in concept.lists.items():
                for stems in filter(None, (_stems(entry) for group in groups for entry in group)):
                    for feature in {joined(stems), *(stem for stem in stems if stem not in STOP)}:
                        vector[feature] += _WEIGHT_IN_LIST.get(name, 1.0)
    holders = Counter(feature for vector in vectors.values() for feature in vector)
    by_feature = defaultdict(list)
    for id, vector in vectors.items():
        weights = {feature: sqrt(count) * log(len(vectors) / holders[feature]) for feature, count in vector.items()}
        length = sqrt(sum(weight**2 for weight in sorted(weights.values())))
        for feature, weight in weights.items():
            by_feature[feature].append((id, weight / length))
    similarity: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for feature in sorted(by_feature):
        for (id, weight), (other, other_weight) in permutations(by_feature[feature], 2):
            similarity[id][other] += weight * other_weight
    nearest: defaultdict[str, list[str]] = defaultdict(list)
    for id, others in similarity.items():
        ranked = sorted((-round(value, 4), other) for other, value in others.items() if value >= _LEAST_SIMILARITY)
        nearest[id] = [other for _, other in ranked[:_MOST_NEIGHBOURS]]
    return nearest


def _lines(concepts: dict[str, SourceConcept]) -> Iterator[str]:
    children = defaultdict(list)
    for id, concept in concepts.items():
        for parent in concept.parents:
            children[parent].append(id)
    neighbours = _neighbours(concepts)
    senses: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for id, concept in concepts.items():
        columns = [f"[{id}", ",".join(concept.parents), ",".join(children[id]), ",".join(neighbours[id])]
        for name in LISTS:
            groups = [dict.fromkeys(filter(None, map(_stems, group))) for group in concept.lists[name]]
            columns.append(",".join(dict.fromkeys("=".join(map(joined, group)) for group in groups if group)))
            for stems in {stems: None for group in groups for stems in group}:
                senses[stems[0]][joined(stems)].append(f"{LISTS.index(name)}{id}")
        yield "\t".join(columns)
    for first, phrases in senses.items():
        yield first + "\t" + "".join(f"|{key}={','.join(phrases[key])}" for key in sorted(phrases)) + "|"


def compiled() -> bytes:
    return b"\n" + b"".join(sorted(line.encode() + b"\n" for line in _lines(read_concepts())))


if __name__ == "__main__":
    try:
        (FOLDER / TABLE).write_bytes(compiled())
    except ValueError as error:
        sys.exit(str(error))
