"""English stems. Any change to what `stem` returns needs a new tokenizer.VERSION.

A word first loses its inflection, which takes all its forms to one base; only then are derivational endings taken off
that base. So the forms of a word stay together however much or little is taken in the second step.
"""

from __future__ import annotations

from pu.model.package_data import read_word_lists
from pu.text.lexicon.stopwords import ENGLISH

_LISTS = read_word_lists("pu.text", "stemmer_words.txt")
_IRREGULAR_FORMS = {word: forms for word, *forms in (entry.split(":") for entry in _LISTS["irregular"])}
WORD_OF_FORM = {form: word for word, forms in _IRREGULAR_FORMS.items() for form in forms}
_UNINFLECTED = frozenset(_LISTS["uninflected"]) | ENGLISH
_UNDERIVED = frozenset(_LISTS["underived"])

# Derivational endings of a base, which has already lost its silent e, and what replaces each. Some may follow one
# syllable (kind-ness). The rest need two (adopt-ion, but not not-ion).
_AFTER_ONE_SYLLABLE = {
    "iness": "y",
    "ness": "",
    "iful": "y",
    "ful": "",
    "ily": "y",
    "bly": "bl",
    "ly": "",
    "ment": "",
    "ical": "ic",
    "ation": "at",
    "ational": "at",
    "ator": "at",
    "tional": "tion",
    "ality": "al",
    "bility": "bl",
}
_DROPPED_AFTER_TWO_SYLLABLES = "al anc ancy enc ency ant ent er ic abl ibl ism ist at ity ous iv iz is y"
_AFTER_TWO_SYLLABLES = dict.fromkeys(_DROPPED_AFTER_TWO_SYLLABLES.split(), "") | {"tion": "t", "sion": "s"}
_ENDINGS = _AFTER_ONE_SYLLABLE | _AFTER_TWO_SYLLABLES
_LONGEST_ENDING = max(map(len, _ENDINGS))
_SHORTEST_STEM = 3

# Turns vowels into v and consonants into c. A y is left for `_shape`, since it is a vowel only after a consonant.
_SOUNDS = bytes.maketrans(b"aeioubcdfghjklmnpqrstvwxz", b"v" * 5 + b"c" * 20)


def stem(word: str) -> str:
    """The stem of a folded word. One that is not plain English letters comes back as it is, except that 8th is 8.

    Stop words are their own stems, and no other word is given a stop word's: "outing" is not "out".
    """
    if not (word.isascii() and word.isalpha()):
        return word[:-2] if word.endswith(("st", "nd", "rd", "th")) and word[:-2].isdigit() else word
    word = WORD_OF_FORM.get(word, word)
    if len(word) <= _SHORTEST_STEM or word in _UNINFLECTED:
        return word
    singular = _singular(word)
    singular = WORD_OF_FORM.get(singular, singular)
    if singular in _UNINFLECTED:
        return word if singular in ENGLISH else singular
    root = _root(_base(singular))
    return singular if root in ENGLISH else root


def beginnings(term: str) -> list[str]:
    """Prefixes, one of which starts every word whose stem is `term`: a way to find them without stemming a text."""
    prefix = term[:-1] if len(term) > 2 and term.endswith(("e", "y", "bl")) else term
    families = (forms for word, forms in _IRREGULAR_FORMS.items() if word.startswith(prefix) and stem(word) == term)
    return [prefix, *(form for forms in families for form in forms if not form.startswith(prefix))]


def _shape(word: str) -> bytes:
    """The word as consonants and vowels: "play" is b"ccvc"."""
    shape = word.encode().translate(_SOUNDS)
    if b"y" in shape:
        return shape.replace(b"cy", b"cv").replace(b"y", b"c")
    return shape


def _syllables(word: str) -> int:
    """How many groups of vowels are followed by a consonant."""
    return _shape(word).count(b"vc")


def _needs_e(word: str) -> bool:
    """Whether an e after this tells two words apart, as in hop and hope, Tim and time."""
    shape = _shape(word.replace("qu", "q"))
    return shape == b"vc" or (shape.endswith(b"cvc") and shape.count(b"v") == 1 and word[-1] not in "wxy")


def _singular(word: str) -> str:
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "sis")) else word


def _base(word: str) -> str:
    """What a singular word shares with its -ed and -ing forms."""
    if word.endswith("eed"):
        return word[:-1] if word.endswith(("agreed", "teed")) else word
    body = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if body == word or b"v" not in _shape(body):
        return _without_e(word)
    if word.endswith("ied") or (len(body) == 2 and body[1] == "u"):
        return _without_e(body + "e")  # "Tried" and "tries" meet at "trie", and "sued" is "sue".
    has_doubled_consonant = len(body) > _SHORTEST_STEM and body[-1] == body[-2] and body[-1] in "bdgmnprtv"
    if has_doubled_consonant:
        return body[:-1]
    if _needs_e(body):
        return body + "e"
    return _base(body) if body.endswith("eed") else _single_l(body)


def _without_e(word: str) -> str:
    """The word without a silent e that tells it from no other word. A final -ie becomes -y."""
    if len(word) <= _SHORTEST_STEM or word.endswith("ee"):
        return word
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith("e") and not _needs_e(word[:-1]) else _single_l(word)


def _single_l(word: str) -> str:
    """Reduces a final ll in a long word, so that "travelled" meets "traveled". "Fill" keeps both."""
    return word[:-1] if word.endswith("ll") and _syllables(word) > 1 else word


def _root(base: str) -> str:
    """The base with its derivational endings taken off, the longest that fits first."""
    while base not in _UNDERIVED:
        for size in range(min(_LONGEST_ENDING, len(base) - _SHORTEST_STEM), 0, -1):
            ending = base[-size:]
            if ending in _ENDINGS and (shorter := _without_ending(base, ending)):
                base = shorter
                break
        else:
            break
    return base


def _without_ending(base: str, ending: str) -> str | None:
    """The base of the word that this one is derived from, or None if the ending is only part of its spelling."""
    body, replacement = base.removesuffix(ending), _ENDINGS[ending]
    # The replacement of these endings belongs to the last syllable of the verb: "creat-ion", "adopt-ion".
    counted = body + replacement if ending in ("tion", "sion", "ation", "ator") else body
    if _syllables(counted) < (1 if ending in _AFTER_ONE_SYLLABLE else 2):
        return None
    if ending == "ly" and body[-1] in "aiopu" and not body.endswith("eep"):  # "Apply" and "reply", but not "deeply".
        return None
    if ending == "ment" and len(body) <= _SHORTEST_STEM:  # "Comment".
        return None
    return _base(body + replacement)
