"""Whether a name or a phrase occurs in a text. Nothing here reads the archive."""

from collections.abc import Callable

from pu.model.entities import Entity
from pu.model.names import OWNER_NAMES, name_key
from pu.text.ansi import blanked
from pu.text.lexicon.stopwords import STOP
from pu.text.tokenizer import fold, is_cjk, terms


def searchable_names(entity: Entity) -> list[str]:
    """The names to look for in a text. "me" and its like are left out, since every speaker calls themselves that."""
    return [name for name in entity.names if name_key(name) not in OWNER_NAMES]


def name_matcher(names: list[str]) -> Callable[[str], bool]:
    """A test for whether a text holds one of these names as whole words."""
    # A name that is also a function word, such as Will, counts only as it is written.
    exact_names = [name for name in names if STOP.issuperset(terms(name))]
    folded_names = [" ".join(fold(name).split()) for name in names if name not in exact_names]
    spacing_matters = any(" " in name for name in folded_names)

    def test(text: str) -> bool:
        text = blanked(text)
        folded_text = fold(text)
        if spacing_matters:
            folded_text = " ".join(folded_text.split())
        if any(_occurs_whole(name, text) for name in exact_names):
            return True
        return any(_occurs_whole(name, folded_text) for name in folded_names)

    return test


def _occurs_whole(name: str, text: str) -> bool:
    """Whether `name` is in `text` other than as part of a longer word."""
    start = text.find(name) if name else -1
    while start >= 0:
        end = start + len(name)
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        if not _in_one_word(before, name[0]) and not _in_one_word(name[-1], after):
            return True
        start = text.find(name, start + 1)
    return False


def _in_one_word(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word. In Chinese, a word may end after any character."""
    return all(character.isalnum() and not is_cjk(character) for character in (left, right))


def is_single_cjk(term: str) -> bool:
    """Chinese is indexed both by single characters and by pairs. The pairs say more, so singles are often left out."""
    return len(term) == 1 and is_cjk(term)


def holds(text: str, phrase: str) -> bool:
    """Whether `text` has the words of `phrase` one after another, in any of their forms."""
    keep_singles = len(phrase) == 1

    def joined_terms(words: str) -> str:
        return " ".join(term for term in terms(words) if keep_singles or not is_single_cjk(term))

    wanted = joined_terms(phrase)
    return bool(wanted) and f" {wanted} " in f" {joined_terms(text)} "
