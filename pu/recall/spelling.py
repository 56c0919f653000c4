"""Finding the name that a misspelt word was meant to be. Other words are left alone: a guess would invent hits."""

from pu.facts.state import FactState
from pu.model.names import edit_distance
from pu.store.index.postings import SPEAKER
from pu.text.lexicon import synonyms
from pu.text.lexicon.weak_words import LIGHT
from pu.text.tokenizer import fold, tokens

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_MOST_WORDS = 2


def _slips(term: str) -> list[str]:
    """The terms one slip away that begin with the same letter."""
    cuts = [(term[:at], term[at:]) for at in range(1, len(term) + 1)]
    found = [head + tail[1:] for head, tail in cuts] + [head + tail[1::-1] + tail[2:] for head, tail in cuts]
    found += [head + letter + tail[skip:] for head, tail in cuts for letter in _LETTERS for skip in (0, 1)]
    return [slip for slip in dict.fromkeys(found) if slip != term and len(slip) >= 3]


def _name(state: FactState, typed: str, term: str) -> str | None:
    view, word = state.view, fold(typed)

    def is_close(name: str) -> bool:
        return edit_distance(fold(name), word, most := 1 + (len(word) >= 8)) <= most

    slips = _slips(term)
    keys = [key for key in view.keys(f"name-term:{term[0]}") if edit_distance(key[10:], term, 2) <= 2]
    names = [name for entity in state.visible_entities(state.filed_under(*keys[:20])) for name in entity.names]
    if known := next((part for name in names for part in name.split() if is_close(part)), None):
        return known
    # A capital says that a name was meant, which is worth a look through the whole archive.
    places = range(view.count - 1, -1, -view.NEAR)[: 8 if typed[0].isupper() else 1]
    for place in places:
        counts = view.counts_near(place, slips) | view.counts_near(place, [SPEAKER + slip for slip in slips])
        for slip in sorted(counts, key=lambda slip: (-counts[slip], slip))[:4]:
            sample = view.captures(posting >> 8 for posting in view.postings(slip)[-3:])
            texts = [(capture.speaker if slip[0] == SPEAKER else capture.text) or "" for capture in sample]
            written = [
                text[t.start : t.end] for text in texts for t in tokens(text[:5000]) if t.term == slip.lstrip(SPEAKER)
            ]
            names = [name.split("'")[0].split("’")[0] for name in written]
            if names and (slip[0] == SPEAKER or all(name[0].isupper() for name in names)) and is_close(names[0]):
                return names[0]
    return None


def respell(state: FactState, text: str, unknown: list[str]) -> dict[str, str]:
    """For words of `text` whose terms are in no capture, the names that are a slip away."""
    typed = {t.term: text[t.start : t.end].split("'")[0].split("’")[0] for t in tokens(text) if t.term in unknown}
    wanted = [term for term in typed if len(term) <= 16 and term not in LIGHT and not synonyms.same(term)]
    wanted = [term for term in wanted if not state.visible_entities(state.find_entities(typed[term]))]
    wanted.sort(key=lambda term: not typed[term][0].isupper())
    names = {typed[term]: _name(state, typed[term], term) for term in wanted[:_MOST_WORDS]}
    return {word: name for word, name in names.items() if name}
