"""Finding the word that a mistyped one was meant to be.

Only a word that is neither in the archive nor in the lexicon is taken for a typo. Any other is what was meant, and a
guess at it would invent hits.
"""

from collections.abc import Iterator
from string import ascii_lowercase

from pu.facts.state import FactState
from pu.model.names import edit_distance
from pu.store.index import keys, postings
from pu.store.index.view import View
from pu.text.lexicon import concepts
from pu.text.lexicon.stopwords import STOP
from pu.text.lexicon.weak_words import LIGHT
from pu.text.words import Word, words

_SHORTEST_WORD, _LONGEST_WORD = 4, 24
_LONG_WORD = 8  # From this length a word may have two typos, and below it one.
_MOST_TYPOS = 2
_LONGEST_ENDING = 5  # Of a word, beyond its stem.
_SHORTEST_LEXICON_TYPO = 6  # A shorter word is one typo away from too many of the lexicon's.

# Bounds on the work that one question can cause.
_MOST_WORDS = 3
_STRETCHES_SEARCHED = 4  # Of `View.NEAR` captures each, from the latest back.
_TERMS_TRIED = 6
_CAPTURES_READ = 3
_CHARACTERS_READ = 5000

# GB 2312 lists its 3,755 commonest characters by pronunciation, so a character's homophones stand near it.
_COMMON_ROWS, _ROW_LENGTH, _FIRST_CELL = range(0xB0, 0xD8), 94, 0xA1
_HOMOPHONE_REACH = 18


def respell(state: FactState, text: str, unknown: list[str]) -> dict[str, str]:
    """For the words of `text` whose terms are `unknown` to the index, the words that were probably meant."""
    row = words(text)
    in_lexicon = {place for phrase in concepts.segment(row) if len(phrase.key) > 1 for place in range(*phrase[1:3])}
    doubtful = [word for place, word in enumerate(row) if place not in in_lexicon and _may_be_typo(word, unknown)]
    found = {}
    for word in sorted(doubtful, key=lambda word: not text[word.start].isupper())[:_MOST_WORDS]:
        typed = text[word.start : word.end].replace("’", "'").partition("'")[0]
        if not state.visible_entities(state.find_entities(typed)) and (meant := _word_meant(state, typed, word.stem)):
            found[typed] = meant
    return found | dict(_characters_meant(state.view, text, row, unknown, in_lexicon))


def _may_be_typo(word: Word, unknown: list[str]) -> bool:
    has_likely_shape = _SHORTEST_WORD <= len(word.form) <= _LONGEST_WORD and word.form.isalpha()
    return has_likely_shape and word.stem in unknown and word.stem not in LIGHT and not concepts.senses(word.stem)


def _allowed_typos(typed: str) -> int:
    return _MOST_TYPOS if len(typed) >= _LONG_WORD else 1


def _typos_in_stem(term: str, typed: str, stem: str) -> int:
    """How far a term is from the stem of a typed word. A typo may keep the stemmer from cutting, so its start is tried too."""
    most = _allowed_typos(typed)
    could_be_its_stem = _SHORTEST_WORD < len(term) <= len(typed) <= len(term) + _LONGEST_ENDING
    return min(edit_distance(term, start, most) for start in (stem, typed, typed[: len(term)] * could_be_its_stem))


def _word_meant(state: FactState, typed: str, stem: str) -> str | None:
    """The nearest spelling in the archive, in an entity's name, or else in the lexicon."""
    folded = words(typed)[0].form
    most = _allowed_typos(folded)
    spellings = [*_entity_words(state, stem), *_spellings_in_captures(state.view, folded, stem)]
    typos = {spelling: edit_distance(words(spelling)[0].form, folded, most) for spelling in spellings}
    close = [spelling for spelling in spellings if typos[spelling] <= most]
    if close:
        return min(close, key=typos.__getitem__)
    # The archive may hold another form of the word, and the lexicon a word that the archive has a synonym for.
    others = spellings + (concepts.words_beginning(folded[:2]) if len(folded) >= _SHORTEST_LEXICON_TYPO else [])
    near = (
        other for other in others if len(stem) > _SHORTEST_WORD and edit_distance(words(other)[0].stem, stem, 1) <= 1
    )
    return next(near, None)


def _entity_words(state: FactState, stem: str) -> list[str]:
    if not state.view.has(keys.ENTITIES):
        return []
    similar = [term for term in state.view.name_terms(stem[0]) if edit_distance(term, stem, _MOST_TYPOS) <= _MOST_TYPOS]
    entities = state.visible_entities(state.filed_under(*map(keys.names_holding, similar[:_TERMS_TRIED])))
    return [word for entity in entities for name in entity.names for word in name.split() if words(word)]


def _with_another_opening(stem: str) -> list[str]:
    """The terms that differ from a stem by one typo in its first two letters."""
    found = [stem[1:], stem[0] + stem[2:], stem[1] + stem[0] + stem[2:], stem[0] + stem[2:3] + stem[1] + stem[3:]]
    for letter in ascii_lowercase:
        found += [letter + stem, letter + stem[1:], stem[0] + letter + stem[1:], stem[0] + letter + stem[2:]]
    return found


def _spellings_in_captures(view: View, typed: str, stem: str) -> Iterator[str]:
    """How the archive writes the terms, and the speakers' names, that are near a stem. Commoner ones come first."""
    speaker = postings.speaker_term("")
    for position in range(view.count - 1, -1, -view.NEAR)[:_STRETCHES_SEARCHED]:
        terms = view.terms_near(position, stem[:2]) + _with_another_opening(stem)
        terms += [term.removeprefix(speaker) for term in view.terms_near(position, speaker + stem[0])]
        typos = {term: _typos_in_stem(term, typed, stem) for term in terms}
        near = [term for term in typos if typos[term] <= _allowed_typos(typed)]
        counts = view.counts_near(position, [*near, *map(postings.speaker_term, near)])
        for posted in sorted(counts, key=lambda term: (typos[term.removeprefix(speaker)], -counts[term], term))[
            :_TERMS_TRIED
        ]:
            for capture in view.captures(postings.positions(view.postings(posted)[-_CAPTURES_READ:])):
                text = ((capture.speaker if posted.startswith(speaker) else capture.text) or "")[:_CHARACTERS_READ]
                written = (
                    text[word.start : word.end] for word in words(text) if word.stem == posted.removeprefix(speaker)
                )
                yield from (spelling.replace("’", "'").partition("'")[0] for spelling in written)
        if counts:
            return


def _homophones(character: str) -> str:
    """Common characters that sound like this one, among some that do not."""
    code = character.encode("gb2312", "ignore")
    if len(code) != 2 or code[0] not in _COMMON_ROWS:
        return ""
    place = (code[0] - _COMMON_ROWS.start) * _ROW_LENGTH + code[1] - _FIRST_CELL
    places = sorted(range(max(place - _HOMOPHONE_REACH, 0), place + _HOMOPHONE_REACH), key=lambda at: abs(at - place))
    cells = (divmod(at, _ROW_LENGTH) for at in places[1:])
    return "".join(
        bytes((_COMMON_ROWS.start + row, _FIRST_CELL + cell)).decode("gb2312", "ignore") for row, cell in cells
    )


def _characters_meant(
    view: View, text: str, row: list[Word], unknown: list[str], in_lexicon: set[int]
) -> Iterator[tuple[str, str]]:
    """Chinese words in which one character was typed for another of the same sound: 压金 for 押金.

    The mended word must be in the archive. One of two characters must be in the lexicon as well, as it could be chance.
    """
    tried = 0
    for place, word in enumerate(row):
        before, after = text[max(word.start - 1, 0) : word.start], text[word.end : word.end + 1]
        pairs = [pair for pair in (before + word.form, word.form + after) if pair in unknown and len(pair) == 2]
        if not word.unspaced or place in in_lexicon or word.form in STOP or not pairs or tried == 2 * _MOST_WORDS:
            continue
        tried += 1
        others = _homophones(word.form)
        held = view.counts_near(view.count - 1, [pair for other in others for pair in (before + other, other + after)])
        for other in others:
            left, right = before + other in held and before != "", other + after in held and after != ""
            if left and right:
                yield before + word.form + after, before + other + after
            elif left and place - 1 not in in_lexicon and concepts.senses(before + other):
                yield before + word.form, before + other
            elif right and place + 1 not in in_lexicon and concepts.senses(other + after):
                yield word.form + after, other + after
            else:
                continue
            break
